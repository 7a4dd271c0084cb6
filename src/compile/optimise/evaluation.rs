//! Works out a value that follows from a few inputs alone, before play.

use rustc_hash::FxHashMap;

use super::routines::can_be_blocked;
use super::{Builder, MadeUpBoard, neutral};
use crate::compile::ir::{Node, NodeKind, Slot, Var};
use crate::compile::lower::Function;
use crate::model::{Bits, Word};
use crate::types::Fold;
use crate::vm::{Bank, Routine, RoutineValue, SetInputs};

/// The evaluator recurses as the rules do, on the compiler's own stack.
const DEEPEST_EVALUATION: usize = 150;
/// A routine that goes through the cells of the board takes about as long as so many nodes.
const STEPS_OF_A_ROUTINE: usize = 40;

/// A word or a set.
#[derive(Clone, Copy, PartialEq)]
pub enum Evaluated {
    Word(Word),
    Set(Bits),
}

/// Why a value could not be worked out.
pub enum NotEvaluated {
    /// It depends on this variable, or on this read of the state.
    Needs(Node),
    /// It would be a fault, or take too long, or is of a kind that is not worked out before play.
    Impossible,
}

type Evaluation<T> = Result<T, NotEvaluated>;

pub struct Evaluator<'e, 'a> {
    builder: &'e Builder<'a>,
    functions: &'e [Function],
    /// The values that the root's variables and reads are taken to have.
    pub inputs: Vec<(Node, Word)>,
    /// The position that every read of the state sees, if there is one.
    pub board: Option<MadeUpBoard>,
    /// The variables that are bound, innermost last. A parameter may stand for an input that is
    /// not known, which matters only if it is used.
    bound: Vec<(Var, Result<Evaluated, Node>)>,
    routine_results: FxHashMap<(Routine, [Word; 4]), Evaluated>,
    pub steps_left: usize,
    depth: usize,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(builder: &'e Builder<'a>, functions: &'e [Function], steps: usize) -> Self {
        Evaluator {
            builder,
            functions,
            inputs: Vec::new(),
            board: None,
            bound: Vec::new(),
            routine_results: FxHashMap::default(),
            steps_left: steps,
            depth: 0,
        }
    }

    pub fn value(&mut self, node: &Node) -> Evaluation<Evaluated> {
        self.spend(1)?;
        if self.depth == DEEPEST_EVALUATION {
            return Err(NotEvaluated::Impossible);
        }
        let bound_before = self.bound.len();
        self.depth += 1;
        let value = self.value_by_kind(node);
        self.depth -= 1;
        self.bound.truncate(bound_before);
        value
    }

    fn spend(&mut self, steps: usize) -> Evaluation<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 {
            Err(NotEvaluated::Impossible)
        } else {
            Ok(())
        }
    }

    fn word(&mut self, node: &Node) -> Evaluation<Word> {
        match self.value(node)? {
            Evaluated::Word(word) => Ok(word),
            Evaluated::Set(_) => Err(NotEvaluated::Impossible),
        }
    }

    fn set(&mut self, node: &Node) -> Evaluation<Bits> {
        match self.value(node)? {
            Evaluated::Set(set) => Ok(set),
            Evaluated::Word(_) => Err(NotEvaluated::Impossible),
        }
    }

    fn value_by_kind(&mut self, node: &Node) -> Evaluation<Evaluated> {
        match (&node.kind, &node.children[..]) {
            (&NodeKind::Var(name), _) => {
                match self.bound.iter().rev().find(|(bound, _)| *bound == name) {
                    Some((_, value)) => value.clone().map_err(NotEvaluated::Needs),
                    None => self.input(node),
                }
            }
            (&NodeKind::Load(slot), index) if self.board.is_some() => {
                let index = match index {
                    [index] => self.word(index)?,
                    _ => 0,
                };
                self.load(slot, index)
            }
            (NodeKind::Load(_), _) if !self.bound.iter().any(|&(name, _)| node.mentions(name)) => {
                self.input(node)
            }
            (NodeKind::Table(values), [index]) => {
                let entry = values.get((self.word(index)? + 1) as usize);
                self.value(entry.ok_or(NotEvaluated::Impossible)?)
            }
            (NodeKind::At(_), [inner]) => self.value(inner),
            (NodeKind::If, [condition, then, otherwise]) => {
                let holds = self.word(condition)? != 0;
                self.value(if holds { then } else { otherwise })
            }
            (&NodeKind::Let(name), [value, body]) => {
                let value = self.value(value)?;
                self.bound.push((name, Ok(value)));
                self.value(body)
            }
            (&NodeKind::Fold(fold, member), [source, guard, value]) => {
                self.fold(fold, member, [source, guard, value])
            }
            (NodeKind::Call { function, .. }, arguments) => {
                self.call(self.functions.get(function.index()), arguments)
            }
            (&NodeKind::Routine(routine), arguments) => self.routine(routine, arguments),
            _ if node.bank == Bank::Set => self.set_by_kind(node).map(Evaluated::Set),
            _ => self.word_by_kind(node).map(Evaluated::Word),
        }
    }

    fn input(&self, node: &Node) -> Evaluation<Evaluated> {
        match self.inputs.iter().find(|(input, _)| input == node) {
            Some(&(_, word)) => Ok(Evaluated::Word(word)),
            None => Err(NotEvaluated::Needs(node.clone())),
        }
    }

    fn load(&self, slot: Slot, index: Word) -> Evaluation<Evaluated> {
        let board = self.board.as_ref().ok_or(NotEvaluated::Impossible)?;
        let cells = self.builder.components.board.cells;
        Ok(board.load(self.builder.slots, cells, slot, index))
    }

    fn word_by_kind(&mut self, node: &Node) -> Evaluation<Word> {
        let word = match (&node.kind, &node.children[..]) {
            (&NodeKind::Word(word), _) => Some(word),
            (NodeKind::Add, [a, b]) => self.word(a)?.checked_add(self.word(b)?),
            (NodeKind::Subtract, [a, b]) => self.word(a)?.checked_sub(self.word(b)?),
            (NodeKind::Less, [a, b]) => Some((self.word(a)? < self.word(b)?).into()),
            (NodeKind::Equal(_), [a, b]) => Some((self.word(a)? == self.word(b)?).into()),
            (NodeKind::Contains, [set, member]) => {
                Some(self.set(set)?.contains(self.word(member)?).into())
            }
            (NodeKind::Any, [set]) => Some((!self.set(set)?.is_empty()).into()),
            (NodeKind::Count, [set]) => Some(self.set(set)?.count() as Word),
            (NodeKind::First, [set]) => Some(self.set(set)?.lowest()),
            (NodeKind::Next, [from, set, steps]) => Some(
                self.set(set)?
                    .step_cyclic(self.word(from)?, self.word(steps)?),
            ),
            _ => None,
        };
        word.ok_or(NotEvaluated::Impossible)
    }

    fn set_by_kind(&mut self, node: &Node) -> Evaluation<Bits> {
        let set = match (&node.kind, &node.children[..]) {
            (NodeKind::Set(members), _) => Some(**members),
            (NodeKind::Union, [a, b]) => Some(self.set(a)?.union(self.set(b)?)),
            (NodeKind::Intersection, [a, b]) => Some(self.set(a)?.intersection(self.set(b)?)),
            (NodeKind::Difference, [a, b]) => Some(self.set(a)?.difference(self.set(b)?)),
            (NodeKind::Singleton, [member]) => Some(Bits::of([self.word(member)?])),
            (&NodeKind::Gather(array), [indices]) if self.board.is_some() => {
                let mut gathered = Bits::EMPTY;
                for index in self.set(indices)?.members() {
                    if let Evaluated::Set(entry) = self.load(array, index)? {
                        gathered = gathered.union(entry);
                    }
                }
                Some(gathered)
            }
            (NodeKind::Reach(pattern), [from, seat]) => {
                let from = self.set(from)?;
                self.spend(pattern.len() * from.count() as usize)?;
                self.builder.landings(pattern, from, self.word(seat)?)
            }
            _ => None,
        };
        set.ok_or(NotEvaluated::Impossible)
    }

    fn fold(
        &mut self,
        fold: Fold,
        member: Var,
        [source, guard, value]: [&Node; 3],
    ) -> Evaluation<Evaluated> {
        let mut total = self.value(&neutral(fold))?;
        let mut is_first = true;
        for item in self.members(source)? {
            self.bound.push((member, Ok(Evaluated::Word(item))));
            let found = if self.word(guard)? == 0 {
                None
            } else {
                Some(self.value(value)?)
            };
            self.bound.pop();

            total = match (fold, total, found) {
                (_, _, None) | (Fold::Any, _, Some(Evaluated::Word(0))) => continue,
                (Fold::Any | Fold::First, _, Some(found)) => return Ok(found),
                (Fold::Union, Evaluated::Set(a), Some(Evaluated::Set(b))) => {
                    Evaluated::Set(a.union(b))
                }
                (Fold::Max | Fold::Min, _, Some(found)) if is_first => found,
                (Fold::Max, Evaluated::Word(a), Some(Evaluated::Word(b))) => {
                    Evaluated::Word(a.max(b))
                }
                (Fold::Min, Evaluated::Word(a), Some(Evaluated::Word(b))) => {
                    Evaluated::Word(a.min(b))
                }
                (Fold::Sum, Evaluated::Word(a), Some(Evaluated::Word(b)))
                    if let Some(sum) = a.checked_add(b) =>
                {
                    Evaluated::Word(sum)
                }
                _ => return Err(NotEvaluated::Impossible),
            };
            is_first = false;
        }
        Ok(total)
    }

    /// What a loop goes through, in order.
    fn members(&mut self, source: &Node) -> Evaluation<Vec<Word>> {
        if source.bank == Bank::Set {
            return Ok(self.set(source)?.members().collect());
        }
        if let (NodeKind::Numbers, [low, high]) = (&source.kind, &source.children[..]) {
            let numbers = self.word(low)?..=self.word(high)?;
            self.spend(numbers.size_hint().0)?;
            return Ok(numbers.collect());
        }
        let items = self
            .builder
            .known_members(source)
            .ok_or(NotEvaluated::Impossible)?;
        items.iter().map(|item| self.word(item)).collect()
    }

    fn call(&mut self, function: Option<&Function>, arguments: &[Node]) -> Evaluation<Evaluated> {
        let Some(Function {
            parameters,
            body: Some(body),
            ..
        }) = function
        else {
            return Err(NotEvaluated::Impossible);
        };
        let mut passed = Vec::with_capacity(arguments.len());
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let is_only_read = argument.effects.is_pure();
            match self.value(argument) {
                Ok(value) => passed.push((parameter, Ok(value))),
                Err(NotEvaluated::Needs(input)) if is_only_read => {
                    passed.push((parameter, Err(input)))
                }
                Err(reason) => return Err(reason),
            }
        }
        self.bound.extend(passed);
        self.value(body)
    }

    fn routine(&mut self, routine: Routine, arguments: &[Node]) -> Evaluation<Evaluated> {
        if can_be_blocked(routine, arguments) && self.board.is_none() {
            return Err(NotEvaluated::Impossible);
        }
        let mut words = [0; 4];
        let mut sets = SetInputs::NONE;
        if let Some(board) = &self.board {
            sets.occupied = board.occupied();
        }
        for (index, argument) in arguments.iter().enumerate() {
            match self.value(argument)? {
                Evaluated::Word(word) => words[index] = word,
                Evaluated::Set(set) => sets.arguments[index] = set,
            }
        }

        // Finding a row or a rectangle goes through the whole board, and the same few are wanted often.
        let is_slow = matches!(routine, Routine::Line | Routine::Rectangle);
        if is_slow {
            if let Some(&known) = self.routine_results.get(&(routine, words)) {
                return Ok(known);
            }
            self.spend(STEPS_OF_A_ROUTINE)?;
        }
        let result = match routine.evaluate(self.builder.components, words, &sets) {
            Ok(Some(RoutineValue::Word(word))) => Evaluated::Word(word),
            Ok(Some(RoutineValue::Set(set))) => Evaluated::Set(set),
            Ok(Some(RoutineValue::Nothing) | None) | Err(_) => {
                return Err(NotEvaluated::Impossible);
            }
        };
        if is_slow {
            self.routine_results.insert((routine, words), result);
        }
        Ok(result)
    }
}
