//! Shapes of code that can be emitted with fewer instructions than their parts would take.

use super::Emitter;
use crate::compile::ir::{Bank, Form, Node, Var, ZONES, var};
use crate::model::{BitSet, Bits, Word};
use crate::vm::{Entry, Op, SetAt, WordAt};

const FEWEST_CASES: usize = 3;
const HIGHEST_CASE: Word = 63;

/// A chain of tests of one value against constants.
pub struct Cases<'n> {
    subject: &'n Node,
    arms: Vec<(Bits, &'n Node)>,
    otherwise: &'n Node,
}

/// What a condition tests, and the values for which it holds.
fn case(condition: &Node) -> Option<(&Node, Bits)> {
    let (subject, values) = match (&condition.form, &condition.parts[..]) {
        (Form::Equal(_), [subject, value]) => (
            subject,
            Bits::of([value.word().filter(|&value| value >= 0)?]),
        ),
        (Form::Has, [values, subject]) => (subject, values.set()?),
        _ => return None,
    };
    (!subject.does.acts && (0..=HIGHEST_CASE).contains(&values.highest()))
        .then_some((subject, values))
}

pub fn cases(node: &Node) -> Option<Cases<'_>> {
    let subject = case(node.parts.first().filter(|_| node.form == Form::If)?)?.0;
    let mut cases = Cases {
        subject,
        arms: Vec::new(),
        otherwise: node,
    };
    while let (Form::If, [condition, then, otherwise]) =
        (&cases.otherwise.form, &cases.otherwise.parts[..])
        && let Some((_, values)) = case(condition).filter(|(other, _)| *other == subject)
    {
        cases.arms.push((values, then));
        cases.otherwise = otherwise;
    }
    (cases.arms.len() >= FEWEST_CASES).then_some(cases)
}

/// The stored set from whose members a set is gathered. While that is empty, so is this.
pub fn gathered_from(members: &Node) -> Option<&Node> {
    let source = members
        .parts
        .first()
        .filter(|_| matches!(members.form, Form::Fold(crate::types::Fold::Union, _)))?;
    (matches!(source.form, Form::Load(_)) && source.bank == Bank::Set && !source.does.acts)
        .then_some(source)
}

/// The zone, if a loop only puts each card of a set into one.
pub fn zone_for_all<'n>(member: Var, cards: &Node, step: &'n Node) -> Option<&'n Node> {
    match (&step.form, &step.parts[..]) {
        _ if cards.bank != Bank::Set || cards.form == Form::StartingWith || cards.does.acts => None,
        (Form::At(_), [inner]) => zone_for_all(member, cards, inner),
        (Form::PutCard, [card, zone]) if *card == var(member) && !zone.mentions(member) => {
            (zone.does.is_harmless() && zone.does.reads & ZONES == 0).then_some(zone)
        }
        _ => None,
    }
}

/// What every round of a loop works out first, and gets the same for.
fn invariants<'n>(node: &'n Node, is_settled: &impl Fn(&Node) -> bool, found: &mut Vec<&'n Node>) {
    let is_test = matches!(
        node.form,
        Form::If
            | Form::Less
            | Form::Equal(_)
            | Form::Has
            | Form::Any
            | Form::Fold(crate::types::Fold::Any, _)
    );
    // Each of these is part of the instruction that uses it.
    let is_fused = matches!(node.form, Form::Single | Form::StartingWith | Form::Numbers);
    let parts = match node.form {
        _ if node.bank != Bank::Nothing && !is_test && !is_fused && is_settled(node) => {
            return found.push(node);
        }
        Form::Imagine { .. } | Form::Catch | Form::While => 0,
        Form::If | Form::Fold(..) | Form::For(_) => 1,
        _ => node.parts.len(),
    };
    node.parts[..parts]
        .iter()
        .for_each(|part| invariants(part, is_settled, found));
}

impl Emitter<'_, '_> {
    /// Jumps straight to the arm that applies.
    pub fn switch(
        &mut self,
        Cases {
            subject,
            arms,
            otherwise,
        }: Cases,
        mut arm: impl FnMut(&mut Self, &Node),
    ) {
        let value = WordAt(self.value(subject));
        let (labels, end) = (
            Vec::from_iter((0..=arms.len()).map(|_| self.label())),
            self.label(),
        );
        let count = arms
            .iter()
            .map(|(values, _)| values.highest() + 1)
            .max()
            .unwrap_or(0);
        self.push(Op::Switch {
            value,
            count: Entry(count as u16),
        });
        for value in 0..=count {
            self.push(Op::Case {
                label: labels[arms
                    .iter()
                    .position(|(values, _)| values.has(value))
                    .unwrap_or(arms.len())],
            });
        }
        for (label, node) in labels
            .into_iter()
            .zip(arms.into_iter().map(|(_, node)| node).chain([otherwise]))
        {
            self.place(label);
            self.sometimes(|it| arm(it, node));
            self.push(Op::Jump { label: end });
        }
        self.place(end);
    }

    /// Works out before a loop's first round what all of its rounds would.
    pub fn hoist(&mut self, whole: &Node) {
        let is_settled = |node: &Node| {
            let is_outer = node.free.iter().all(|id| whole.free.contains(id));
            is_outer
                && node.does.is_harmless()
                && node.does.imagines == 0
                && node.does.reads & whole.does.writes == 0
        };
        let mut found = Vec::new();
        for part in whole.parts[1..].iter().filter(|_| self.lowerer.b.optimised) {
            invariants(part, &is_settled, &mut found);
            // A fold's value is worked out only where its guard holds.
            if !part.is_constant() {
                break;
            }
        }
        found
            .into_iter()
            .take(16)
            .for_each(|node| _ = self.value(node));
    }

    /// Whether a register can be written before the value for it is complete.
    pub fn is_private(&self, bank: Bank, register: u16) -> bool {
        let end = self.lowerer.plan.layout.registers_end;
        usize::from(register)
            >= if bank == Bank::Set {
                end.sets
            } else {
                end.words
            }
    }

    /// Adding or taking away something that is mostly empty costs one test while it is.
    pub fn seldom(&mut self, node: &Node, to: u16) -> bool {
        let is_seldom = |part: &Node| part.form == Form::If && part.parts[2].is_vacant();
        let [usual, seldom] = &node.parts[..] else {
            return false;
        };
        let (usual, seldom) = if is_seldom(seldom) || node.form == Form::Minus {
            (usual, seldom)
        } else {
            (seldom, usual)
        };
        if !is_seldom(seldom)
            || node.does.acts
            || !self.is_private(Bank::Set, to)
            || self.standing(seldom).is_some()
        {
            return false;
        }
        let end = self.label();
        self.into(usual, to);
        self.jump(&seldom.parts[0], false, end);
        self.sometimes(|it| {
            let (to, b) = (SetAt(to), SetAt(it.value(&seldom.parts[1])));
            it.push(if node.form == Form::Union {
                Op::Union { to, a: to, b }
            } else {
                Op::Minus { to, a: to, b }
            });
        });
        self.place(end);
        true
    }
}
