//! Turns a value that follows from a few inputs alone into a table of them.
//!
//! Rules that work a board's geometry out by rows and columns then cost one lookup.

use super::Builder;
use super::evaluation::{Evaluated, Evaluator, NotEvaluated};
use crate::compile::ir::{Node, NodeKind, Var, ZONES, set, var, word};
use crate::compile::lower::Function;
use crate::model::{Bits, NONE, Type, Word};
use crate::vm::Routine;

/// How many nodes may be evaluated for all of a program's tables, which takes a few milliseconds.
pub(super) const EVALUATION_BUDGET: usize = 600_000;
/// One table may take only this much of that, so that a hopeless one leaves some for the rest.
const MOST_STEPS_FOR_A_TABLE: usize = 200_000;
/// How many entries all tables of several inputs may have, well within a bank.
pub(super) const ENTRY_BUDGET: usize = 12_000;
const MOST_ENTRIES: usize = 2_400;
const MOST_INPUTS: usize = 3;

/// Something that a table is looked up by.
struct TableInput {
    node: Node,
    /// Its values, with the one that stands in for being absent first.
    values: Vec<Word>,
}

impl Builder<'_> {
    /// The constant that a node gives for each value of `name`, absent first, if it depends on
    /// nothing else.
    pub fn tabulate(&self, node: &Node, name: Var) -> Option<Vec<Node>> {
        if !self.optimised || !node.depends_only_on(name) || !node.effects.is_pure() {
            return None;
        }
        let mut inputs = vec![self.as_table_input(var(name))?];
        let entries = self.evaluate_for_all(node, &mut inputs, &[])?;
        Some(entries.into_iter().map(constant).collect())
    }

    /// A value as a lookup, if it follows from a few variables or reads that have few values.
    pub fn as_lookup(&self, node: &Node, functions: &[Function]) -> Option<Node> {
        if !self.optimised || node.effects.has_side_effects || node.effects.has_lookahead() {
            return None;
        }
        let mut inputs = Vec::new();
        let entries = self.evaluate_for_all(node, &mut inputs, functions)?;
        self.entry_budget
            .set(self.entry_budget.get().checked_sub(entries.len())?);
        Some(self.lookup(&inputs, &entries))
    }

    /// The value for each combination of the inputs, of which the last varies fastest. Any further
    /// input that turns out to be needed is added.
    fn evaluate_for_all(
        &self,
        node: &Node,
        inputs: &mut Vec<TableInput>,
        functions: &[Function],
    ) -> Option<Vec<Evaluated>> {
        let allowed = self.evaluation_budget.get().min(MOST_STEPS_FOR_A_TABLE);
        let mut evaluator = Evaluator::new(self, functions, allowed);
        let entries = loop {
            match evaluate_each(&mut evaluator, node, inputs) {
                Ok(entries) => break Some(entries),
                Err(NotEvaluated::Needs(input))
                    if let Some(input) = self.as_table_input(input.clone()) =>
                {
                    inputs.push(input)
                }
                Err(_) => break None,
            }
        };
        let spent = allowed - evaluator.steps_left;
        self.evaluation_budget
            .set(self.evaluation_budget.get() - spent);
        entries
    }

    fn as_table_input(&self, node: Node) -> Option<TableInput> {
        let ty = match node.kind {
            NodeKind::Var(name) => name.ty,
            NodeKind::Load(slot) if node.effects.is_pure() => {
                self.plan
                    .arrays
                    .iter()
                    .find(|it| it.slot() == slot && !it.is_packed)?
                    .ty
            }
            _ => return None,
        };
        let Type::One(sort) = ty else {
            return None;
        };
        let size = self.components.size(sort) as Word;
        // The engine's arrays for zones hold cards too, whatever their type says.
        let is_mistyped = node.effects.reads & ZONES != 0;
        if size == 0 || is_mistyped {
            return None;
        }
        // A sort with no absent value still needs the first entry, and repeats its lowest there.
        let lowest = if sort.can_be_absent() { NONE } else { 0 };
        let values = (NONE..size).map(|value| value.max(lowest)).collect();
        Some(TableInput { node, values })
    }

    /// The code that looks some entries up. An input that makes no difference is left out, and one
    /// that makes only one is a choice between two tables.
    fn lookup(&self, inputs: &[TableInput], entries: &[Evaluated]) -> Node {
        let (input, rest) = match inputs {
            [] => return constant(entries[0]),
            [only] => return self.table(entries.iter().copied().map(constant), &only.node),
            [input, rest @ ..] => (input, rest),
        };
        let rows: Vec<_> = entries.chunks(entries.len() / input.values.len()).collect();
        let Some(&other) = rows.iter().find(|&&row| row != rows[0]) else {
            return self.lookup(rest, rows[0]);
        };
        if rows.iter().all(|&row| row == rows[0] || row == other) {
            let values = (NONE..).zip(&rows).filter(|&(_, &row)| row == other);
            let is_other =
                self.contains(&set(Bits::of(values.map(|(value, _)| value))), &input.node);
            return self.if_else(
                &is_other,
                &self.lookup(rest, other),
                &self.lookup(rest, rows[0]),
            );
        }

        let place_of =
            |input: &TableInput| self.table((0..input.values.len() as Word).map(word), &input.node);
        let mut index = place_of(input);
        for later in rest {
            let size = word(later.values.len() as Word);
            index = self.routine(Routine::Pair, [&index, &place_of(later), &size]);
        }
        // The index is never absent, so any entry will do for that.
        self.table(
            entries[..1].iter().chain(entries).copied().map(constant),
            &index,
        )
    }
}

fn evaluate_each(
    evaluator: &mut Evaluator,
    node: &Node,
    inputs: &mut [TableInput],
) -> Result<Vec<Evaluated>, NotEvaluated> {
    let count: usize = inputs.iter().map(|input| input.values.len()).product();
    if inputs.len() > MOST_INPUTS || count > MOST_ENTRIES {
        return Err(NotEvaluated::Impossible);
    }
    inputs.sort_by_key(|input| input.values.len());
    evaluator.inputs = inputs
        .iter()
        .map(|input| (input.node.clone(), NONE))
        .collect();

    let mut entries = Vec::with_capacity(count);
    for number in 0..count {
        let mut digits = number;
        for (input, (_, value)) in inputs.iter().zip(&mut evaluator.inputs).rev() {
            *value = input.values[digits % input.values.len()];
            digits /= input.values.len();
        }
        entries.push(evaluator.value(node)?);
    }
    Ok(entries)
}

fn constant(value: Evaluated) -> Node {
    match value {
        Evaluated::Word(value) => word(value),
        Evaluated::Set(members) => set(members),
    }
}
