//! Shapes of code that can be emitted with fewer instructions than their parts would take.

use super::Emitter;
use crate::compile::ir::{Bank, Node, NodeKind, Var, ZONES, var};
use crate::model::{BitSet, Bits, Word};
use crate::vm::{Op, SetAddress, TableIndex, WordAddress};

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
    let (subject, values) = match (&condition.kind, &condition.children[..]) {
        (NodeKind::Equal(_), [subject, value]) => (
            subject,
            Bits::of([value.word().filter(|&value| value >= 0)?]),
        ),
        (NodeKind::Contains, [values, subject]) => (subject, values.set()?),
        _ => return None,
    };
    (!subject.effects.has_side_effects && (0..=HIGHEST_CASE).contains(&values.highest()))
        .then_some((subject, values))
}

pub fn cases(node: &Node) -> Option<Cases<'_>> {
    let subject = case(
        node.children
            .first()
            .filter(|_| node.kind == NodeKind::If)?,
    )?
    .0;
    let mut cases = Cases {
        subject,
        arms: Vec::new(),
        otherwise: node,
    };
    while let (NodeKind::If, [condition, then, otherwise]) =
        (&cases.otherwise.kind, &cases.otherwise.children[..])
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
        .children
        .first()
        .filter(|_| matches!(members.kind, NodeKind::Fold(crate::types::Fold::Union, _)))?;
    (matches!(source.kind, NodeKind::Load(_))
        && source.bank == Bank::Set
        && !source.effects.has_side_effects)
        .then_some(source)
}

/// The zone, if a loop only puts each card of a set into one.
pub fn zone_for_all<'n>(member: Var, cards: &Node, step: &'n Node) -> Option<&'n Node> {
    match (&step.kind, &step.children[..]) {
        _ if cards.bank != Bank::Set
            || cards.kind == NodeKind::StartingWith
            || cards.effects.has_side_effects =>
        {
            None
        }
        (NodeKind::At(_), [inner]) => zone_for_all(member, cards, inner),
        (NodeKind::PutCard, [card, zone]) if *card == var(member) && !zone.mentions(member) => {
            (zone.effects.is_pure() && zone.effects.reads & ZONES == 0).then_some(zone)
        }
        _ => None,
    }
}

/// What every round of a loop works out first, and gets the same for.
fn invariants<'n>(node: &'n Node, is_settled: &impl Fn(&Node) -> bool, found: &mut Vec<&'n Node>) {
    let is_test = matches!(
        node.kind,
        NodeKind::If
            | NodeKind::Less
            | NodeKind::Equal(_)
            | NodeKind::Contains
            | NodeKind::Any
            | NodeKind::Fold(crate::types::Fold::Any, _)
    );
    // Each of these is part of the instruction that uses it.
    let is_fused = matches!(
        node.kind,
        NodeKind::Singleton | NodeKind::StartingWith | NodeKind::Numbers
    );
    let parts = match node.kind {
        _ if node.bank != Bank::Nothing && !is_test && !is_fused && is_settled(node) => {
            return found.push(node);
        }
        NodeKind::Lookahead { .. } | NodeKind::Catch | NodeKind::While => 0,
        NodeKind::If | NodeKind::Fold(..) | NodeKind::For(_) => 1,
        _ => node.children.len(),
    };
    node.children[..parts]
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
        let value = WordAddress(self.value(subject));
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
            count: TableIndex(count as u16),
        });
        for value in 0..=count {
            self.push(Op::Case {
                label: labels[arms
                    .iter()
                    .position(|(values, _)| values.contains(value))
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
            let is_outer = node.free_vars.iter().all(|id| whole.free_vars.contains(id));
            is_outer
                && node.effects.is_pure()
                && node.effects.lookahead_writes == 0
                && node.effects.reads & whole.effects.writes == 0
        };
        let mut found = Vec::new();
        for part in whole.children[1..]
            .iter()
            .filter(|_| self.lowerer.builder.optimised)
        {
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
        let is_seldom = |part: &Node| part.kind == NodeKind::If && part.children[2].is_empty_set();
        let [usual, seldom] = &node.children[..] else {
            return false;
        };
        let (usual, seldom) = if is_seldom(seldom) || node.kind == NodeKind::Difference {
            (usual, seldom)
        } else {
            (seldom, usual)
        };
        if !is_seldom(seldom)
            || node.effects.has_side_effects
            || !self.is_private(Bank::Set, to)
            || self.standing(seldom).is_some()
        {
            return false;
        }
        let end = self.label();
        self.into(usual, to);
        self.jump(&seldom.children[0], false, end);
        self.sometimes(|it| {
            let (to, b) = (SetAddress(to), SetAddress(it.value(&seldom.children[1])));
            it.push(if node.kind == NodeKind::Union {
                Op::Union { to, a: to, b }
            } else {
                Op::Difference { to, a: to, b }
            });
        });
        self.place(end);
        true
    }
}
