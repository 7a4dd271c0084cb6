//! The rewrite rules for the machine's routines. Constant arguments are folded, and geometry that
//! is fixed becomes a pattern or a table.

use std::rc::Rc;

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, set, word};
use crate::model::{Bits, NONE, Offset, Word, limits};
use crate::vm::{Pattern, Routine, RoutineValue, SetInputs};

/// A join is not written out as a chain of appends that would be this deep, so that a long list
/// stays a shallow tree.
const APPEND_DEPTH_LIMIT: usize = 32;

impl Builder<'_> {
    pub(super) fn simplify_routine(&self, routine: Routine, arguments: &[Node]) -> Option<Node> {
        if let (Routine::Join, [front, back]) = (routine, arguments) {
            return self.simplify_join(front, back);
        }
        if let (Routine::Multiply, [a, b]) = (routine, arguments)
            && let Some(product) = simplify_multiply(a, b)
        {
            return Some(product);
        }
        if let Some(constant) = self.evaluate_routine(routine, arguments) {
            return Some(constant);
        }
        if !self.optimised {
            return None;
        }
        self.simplify_geometry(routine, arguments)
    }

    /// join(list, [a, b])  =>  append(append(list, a), b)
    fn simplify_join(&self, front: &Node, back: &Node) -> Option<Node> {
        let items = self.known_members(back)?;
        if front.depth + items.len() >= APPEND_DEPTH_LIMIT {
            return None;
        }
        Some(self.append_all(front, &items))
    }

    /// A list, with each of `items` appended in turn.
    pub fn append_all(&self, list: &Node, items: &[Node]) -> Node {
        let mut list = list.clone();
        for item in items {
            list = self.routine(Routine::Append, [&list, item]);
        }
        list
    }

    /// distance(a1, c1)  =>  2
    fn evaluate_routine(&self, routine: Routine, arguments: &[Node]) -> Option<Node> {
        if can_be_blocked(routine, arguments) || !arguments.iter().all(Node::is_constant) {
            return None;
        }

        // As in the machine, each argument has its place in both banks, and is read from one.
        let mut words = [0; 4];
        for (register, argument) in words.iter_mut().zip(arguments) {
            if let Some(value) = argument.word() {
                *register = value;
            }
        }
        let mut sets = [Bits::EMPTY; 2];
        for (register, argument) in sets.iter_mut().zip(arguments) {
            if let Some(members) = argument.set() {
                *register = members;
            }
        }

        let sets = SetInputs {
            arguments: sets,
            occupied: Bits::EMPTY,
        };
        match routine.evaluate(self.components, words, &sets) {
            Ok(Some(RoutineValue::Word(result))) => Some(word(result)),
            Ok(Some(RoutineValue::Set(result))) => Some(set(result)),
            Ok(Some(RoutineValue::Nothing) | None) => None,
            // The fault is left for play to meet.
            Err(_) => None,
        }
    }

    fn simplify_geometry(&self, routine: Routine, arguments: &[Node]) -> Option<Node> {
        let tiling = self.components.board.tiling;
        match (routine, arguments) {
            // slide(from, {north}, 2, seat)  =>  reach(pattern, from, seat)
            (Routine::Slide, [from, directions, range, seat]) => {
                let leaps = tiling.steps(directions.set()?);
                let pattern = pattern_of(leaps, range.word()?);
                Some(self.op(NodeKind::Reach(pattern), [from, seat]))
            }
            // ride(from, 1, 2, 1)  =>  reach(pattern, from, none)
            (Routine::Ride, [from, a, b, range]) => {
                let leaps = tiling.leaps(a.word()?, b.word()?);
                let pattern = pattern_of(leaps, range.word()?);
                Some(self.op(NodeKind::Reach(pattern), [from, &word(NONE)]))
            }
            // row(2, seat)  =>  table(row(2, none), row(2, White), row(2, Black))[seat]
            (Routine::Line, [number, axis, seat]) if number.is_constant() => {
                let mut lines = Vec::new();
                for viewer in NONE..self.components.players.len() as Word {
                    lines.push(self.routine(Routine::Line, [number, axis, &word(viewer)]));
                }
                Some(self.table(lines, seat))
            }
            // from_my_side(a1, seat)  =>  table(from_my_side(a1, none), ..)[seat]
            (Routine::Counterpart, [cell, seat]) if cell.is_constant() => {
                let mut cells = Vec::new();
                for viewer in NONE..self.components.players.len() as Word {
                    cells.push(self.routine(Routine::Counterpart, [cell, &word(viewer)]));
                }
                Some(self.table(cells, seat))
            }
            _ => None,
        }
    }
}

fn simplify_multiply(a: &Node, b: &Node) -> Option<Node> {
    // 0 * x  =>  0, in either order
    for (factor, other) in [(a, b), (b, a)] {
        if factor.word() == Some(0) && other.effects.is_pure() {
            return Some(word(0));
        }
    }
    // 1 * x  =>  x, in either order
    for (factor, other) in [(a, b), (b, a)] {
        if factor.word() == Some(1) {
            return Some(other.clone());
        }
    }
    None
}

/// Whether a routine may go more than one leap, and so depends on where the pieces stand.
pub(super) fn can_be_blocked(routine: Routine, arguments: &[Node]) -> bool {
    match (routine, arguments) {
        (Routine::Slide, [_, _, range, _]) | (Routine::Ride, [_, _, _, range]) => {
            range.word() != Some(1)
        }
        _ => false,
    }
}

/// The pattern that repeats each leap up to `range` times. It is sorted, so that patterns which
/// mean the same are equal.
fn pattern_of(leaps: Vec<Offset>, range: Word) -> Rc<Pattern> {
    if range <= 0 {
        return Rc::new(Pattern::new());
    }
    let range = range.min(limits::MEMBERS as Word);
    let mut pattern: Pattern = leaps.into_iter().map(|leap| (leap, range)).collect();
    pattern.sort_unstable();
    Rc::new(pattern)
}
