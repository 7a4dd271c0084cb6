//! Notes which way each simple condition goes, and how near it came to going the other way. The
//! explorer steers by these notes.
//!
//! A simple condition is one that `and`, `or` and `not` do not build from others.

use super::{Env, Lowerer};
use crate::compile::Note;
use crate::compile::ir::{Node, NodeKind, word};
use crate::model::{Sort, Span, Type};
use crate::types::{Builtin, Term, TermKind};
use crate::vm::Routine;

/// What the note of a condition tells, after whether it held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Measure {
    /// There are no more values.
    Nothing,
    /// The two sides of a `<`, `<=`, `>` or `>=`, with the side that `<` would have first.
    Order,
    /// The two sides of a `==` or a `!=` between values that have an order.
    Equality,
    /// How many members keep a set or a list from being empty, or two sets from being equal; then 0.
    Size,
}

/// A comparison, with its two sides as words.
struct Comparison {
    holds: Node,
    sides: [Node; 2],
}

impl Lowerer<'_> {
    /// Where a term is written, if it is a simple condition that the program takes note of.
    pub(super) fn branch_at(&self, term: &Term) -> Option<Span> {
        if !self.mode.notes_branches || term.ty != Type::TRUTH {
            return None;
        }
        let (core, _) = without_own_negations(term);
        let is_compound = matches!(
            *core.kind,
            TermKind::Builtin(Builtin::And | Builtin::Or | Builtin::Not, _)
        );
        if is_compound { None } else { term.span }
    }

    /// A condition that notes how it has gone. A constant stays one, for the optimiser to act on.
    pub(super) fn noted_branch(&mut self, span: Span, term: &Term, env: &Env) -> Node {
        let (core, is_negated) = without_own_negations(term);
        let as_written = |lowerer: &Self, holds: Node| {
            if is_negated {
                lowerer.builder.not(&holds)
            } else {
                holds
            }
        };

        let measure = measure_of(core);
        if let TermKind::Builtin(builtin, operands) = &*core.kind
            && measure != Measure::Nothing
        {
            return self.let_terms_in(operands, env, |lowerer, values| {
                let comparison = lowerer.comparison(*builtin, operands[0].ty, values);
                let holds = as_written(lowerer, comparison.holds);
                lowerer.with_note(Note::Branch(span, measure), &holds, &comparison.sides)
            });
        }
        let holds = self.term_by_kind(core, env);
        let holds = as_written(self, holds);
        self.with_note(Note::Branch(span, measure), &holds, &[])
    }

    /// One of the builtins that `measure_of` has a measure for, given the type of its operands.
    fn comparison(&self, builtin: Builtin, ty: Type, values: &[Node]) -> Comparison {
        let builder = &self.builder;
        let size_of = |collection: &Node| match ty {
            Type::List(_) => builder.routine(Routine::Length, [collection]),
            _ => builder.op(NodeKind::Count, [collection]),
        };
        let first = &values[0];
        let Some(second) = values.get(1) else {
            return Comparison {
                holds: builder.has_members(first, ty),
                sides: [size_of(first), word(0)],
            };
        };

        let holds = match builtin {
            Builtin::Less => builder.op(NodeKind::Less, [first, second]),
            _ => builder.identical(first, second, ty),
        };
        let mut sides = [first.clone(), second.clone()];
        if ty.is_set() {
            let in_either = builder.union(first, second);
            let in_both = builder.intersection(first, second);
            sides = [size_of(&builder.difference(&in_either, &in_both)), word(0)];
        }
        Comparison { holds, sides }
    }

    fn with_note(&mut self, note: Note, holds: &Node, sides: &[Node]) -> Node {
        if holds.word().is_some() {
            return holds.clone();
        }
        self.let_in(holds, Type::TRUTH, |lowerer, holds| {
            let mut values = vec![holds];
            values.extend(sides);
            let noted = lowerer.note(note, &values);
            lowerer.builder.sequence([noted, holds.clone()])
        })
    }
}

/// A condition without the negations that are part of its own spelling, as in `!=` or `is empty`,
/// and whether they reverse it.
fn without_own_negations(term: &Term) -> (&Term, bool) {
    let mut core = term;
    let mut is_negated = false;
    while let TermKind::Builtin(Builtin::Not, operands) = &*core.kind
        && operands[0].span.is_none_or(|span| Some(span) == term.span)
    {
        core = &operands[0];
        is_negated = !is_negated;
    }
    (core, is_negated)
}

fn measure_of(condition: &Term) -> Measure {
    let TermKind::Builtin(builtin, operands) = &*condition.kind else {
        return Measure::Nothing;
    };
    match (builtin, operands.first().map(|operand| operand.ty)) {
        (Builtin::Less, Some(Type::One(_))) => Measure::Order,
        (Builtin::Equal, Some(Type::One(Sort::Number | Sort::Enum(_)))) => Measure::Equality,
        (Builtin::Equal, Some(Type::Set(_))) => Measure::Size,
        (Builtin::Any, Some(Type::Set(_) | Type::List(_))) => Measure::Size,
        _ => Measure::Nothing,
    }
}
