//! Emits a chain of tests of one value against constants as a jump table.
//!
//! `if kind = Pawn then .. else if kind in {Rook, Queen} then .. else ..` is such a chain.

use super::Emitter;
use super::nodes::Destination;
use crate::compile::ir::{Node, NodeKind};
use crate::model::{Bits, Word};
use crate::vm::{Label, Op, TableIndex};

/// A shorter chain than this is as quick to test in order.
const FEWEST_ARMS: usize = 3;
/// The table has an instruction for every value up to the highest tested, so that must be small.
const HIGHEST_CASE: Word = 63;

/// A chain of tests of one value against constants.
pub struct SwitchChain<'n> {
    subject: &'n Node,
    arms: Vec<SwitchArm<'n>>,
    otherwise: &'n Node,
}

/// What a chain does for some values, unless an earlier arm has them too.
struct SwitchArm<'n> {
    values: Bits,
    body: &'n Node,
}

/// A condition that holds when `subject` is one of `values`.
struct CaseTest<'n> {
    subject: &'n Node,
    values: Bits,
}

/// The chain that starts at an `If` node, if it is long enough to be worth a table.
pub fn as_switch(node: &Node) -> Option<SwitchChain<'_>> {
    let (NodeKind::If, [first_condition, ..]) = (&node.kind, &node.children[..]) else {
        return None;
    };
    let subject = as_case_test(first_condition)?.subject;

    let mut arms = Vec::new();
    let mut rest = node;
    while let (NodeKind::If, [condition, then, otherwise]) = (&rest.kind, &rest.children[..])
        && let Some(test) = as_case_test(condition)
        && test.subject == subject
    {
        arms.push(SwitchArm {
            values: test.values,
            body: then,
        });
        rest = otherwise;
    }

    if arms.len() < FEWEST_ARMS {
        return None;
    }
    Some(SwitchChain {
        subject,
        arms,
        otherwise: rest,
    })
}

fn as_case_test(condition: &Node) -> Option<CaseTest<'_>> {
    let test = match (&condition.kind, &condition.children[..]) {
        (NodeKind::Equal(_), [subject, value]) if let Some(value @ 0..) = value.word() => {
            let values = Bits::of([value]);
            CaseTest { subject, values }
        }
        (NodeKind::Contains, [values, subject]) => {
            let values = values.set()?;
            CaseTest { subject, values }
        }
        _ => return None,
    };
    let fits_table = (0..=HIGHEST_CASE).contains(&test.values.highest());
    if test.subject.effects.has_side_effects || !fits_table {
        return None;
    }
    Some(test)
}

impl Emitter<'_, '_> {
    /// Emits a jump straight to the arm that applies, and then the arms.
    pub fn emit_switch(&mut self, switch: &SwitchChain, destination: Destination) {
        let mut arm_labels = Vec::new();
        for _ in &switch.arms {
            arm_labels.push(self.new_label());
        }
        let otherwise_label = self.new_label();
        let end = self.new_label();
        self.emit_jump_table(switch, &arm_labels, otherwise_label);

        for (arm, label) in switch.arms.iter().zip(arm_labels) {
            self.place_label(label);
            self.emit_in_scope(arm.body, destination);
            self.push(Op::Jump { label: end });
        }
        self.place_label(otherwise_label);
        self.emit_in_scope(switch.otherwise, destination);
        self.push(Op::Jump { label: end });
        self.place_label(end);
    }

    fn emit_jump_table(&mut self, switch: &SwitchChain, arm_labels: &[Label], otherwise: Label) {
        let mut count = 0;
        for arm in &switch.arms {
            count = count.max(arm.values.highest() + 1);
        }
        let value = self.emit_word(switch.subject);
        self.push(Op::Switch {
            value,
            count: TableIndex(count as u16),
        });

        for value in 0..count {
            let has_value = |arm: &SwitchArm| arm.values.contains(value);
            let label = match switch.arms.iter().position(has_value) {
                Some(index) => arm_labels[index],
                None => otherwise,
            };
            self.push(Op::Case { label });
        }
        // One more case takes every value that is outside the table.
        self.push(Op::Case { label: otherwise });
    }
}
