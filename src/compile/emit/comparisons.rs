//! Chooses the conditional jump for each simple test.
//!
//! Where the machine has a jump that also does an operand's work, that is chosen: `count(set) = 1`
//! is one `IfOne`, and not a `Count` and an `IfEqual`.

use super::Emitter;
use super::branches::Branch;
use super::values::ArrayEntry;
use crate::compile::ir::{Node, NodeKind};
use crate::vm::{Op, SetAddress, WordAddress};

impl Emitter<'_, '_> {
    /// Computes a truth, and branches on it.
    pub fn emit_branch_on_value(&mut self, condition: &Node, branch: Branch) {
        let label = branch.label;
        let a = self.emit_word(condition);
        let b = self.word_constant(0);
        let if_true = Op::IfUnequal { a, b, label };
        let if_false = Op::IfEqual { a, b, label };
        self.push_branch(branch, if_true, if_false);
    }

    /// Branches on whether two words are equal.
    pub fn emit_branch_on_equal(&mut self, operands: &[Node], branch: Branch) {
        let label = branch.label;
        let left = &operands[0];
        let right = &operands[1];
        if left.kind == NodeKind::Count && right.word() == Some(1) {
            let set = self.emit_set(&left.children[0]);
            let if_true = Op::IfOne { set, label };
            let if_false = Op::IfNotOne { set, label };
            self.push_branch(branch, if_true, if_false);
            return;
        }
        if let Some(entry) = self.as_entry_read_after(left, right) {
            self.emit_branch_on_entry_equal(entry, right, branch);
            return;
        }

        let addresses = self.emit_operands(operands);
        let a = WordAddress(addresses[0]);
        let b = WordAddress(addresses[1]);
        let if_true = Op::IfEqual { a, b, label };
        let if_false = Op::IfUnequal { a, b, label };
        self.push_branch(branch, if_true, if_false);
    }

    fn emit_branch_on_entry_equal(&mut self, entry: ArrayEntry, value: &Node, branch: Branch) {
        let label = branch.label;
        let array = WordAddress(entry.array);
        let index = self.emit_word(entry.index);
        let value = self.emit_word(value);
        let if_true = Op::IfEntryIs {
            array,
            index,
            value,
            label,
        };
        let if_false = Op::IfEntryIsNot {
            array,
            index,
            value,
            label,
        };
        self.push_branch(branch, if_true, if_false);
    }

    /// Branches on whether one number is less than another.
    pub fn emit_branch_on_less(&mut self, operands: &[Node], branch: Branch) {
        let label = branch.label;
        let addresses = self.emit_operands(operands);
        let a = WordAddress(addresses[0]);
        let b = WordAddress(addresses[1]);
        let if_true = Op::IfLess { a, b, label };
        let if_false = Op::IfNotLess { a, b, label };
        self.push_branch(branch, if_true, if_false);
    }

    /// Branches on whether a set has a member.
    pub fn emit_branch_on_contains(&mut self, operands: &[Node], branch: Branch) {
        if let Some(entry) = self.as_entry_read_after(&operands[0], &operands[1]) {
            self.emit_branch_on_entry_contains(entry, &operands[1], branch);
            return;
        }

        let label = branch.label;
        let addresses = self.emit_operands(operands);
        let set = SetAddress(addresses[0]);
        let member = WordAddress(addresses[1]);
        let if_true = Op::IfContains { set, member, label };
        let if_false = Op::IfLacks { set, member, label };
        self.push_branch(branch, if_true, if_false);
    }

    fn emit_branch_on_entry_contains(&mut self, entry: ArrayEntry, member: &Node, branch: Branch) {
        let label = branch.label;
        let array = SetAddress(entry.array);
        let index = self.emit_word(entry.index);
        let member = self.emit_word(member);
        let if_true = Op::IfEntryContains {
            array,
            index,
            member,
            label,
        };
        let if_false = Op::IfEntryLacks {
            array,
            index,
            member,
            label,
        };
        self.push_branch(branch, if_true, if_false);
    }

    /// Branches on whether a set has any member.
    pub fn emit_branch_on_any(&mut self, set: &Node, branch: Branch) {
        let label = branch.label;
        // Taking away one member is left to `Remove`, which need not make a set of it.
        let is_subset_test = set.kind == NodeKind::Difference
            && set.children[1].kind != NodeKind::Singleton
            && !self.is_available(set);
        if is_subset_test {
            let addresses = self.emit_operands(&set.children);
            let a = SetAddress(addresses[0]);
            let b = SetAddress(addresses[1]);
            let if_true = Op::IfNotSubset { a, b, label };
            let if_false = Op::IfSubset { a, b, label };
            self.push_branch(branch, if_true, if_false);
            return;
        }

        // The machine can jump if an entry is empty, but has no jump for the opposite.
        if !branch.jumps_if
            && let Some(entry) = self.as_unread_entry(set)
        {
            let index = self.emit_word(entry.index);
            self.push(Op::IfEntryEmpty {
                array: SetAddress(entry.array),
                index,
                label,
            });
            return;
        }

        let (a, b) = self.emit_as_intersection(set);

        let if_true = Op::IfOverlap { a, b, label };
        let if_false = Op::IfDisjoint { a, b, label };
        self.push_branch(branch, if_true, if_false);
    }

    /// The entry that `read` reads, if reading it can wait until `other` has been computed.
    fn as_entry_read_after<'n>(&mut self, read: &'n Node, other: &Node) -> Option<ArrayEntry<'n>> {
        if other.effects.has_side_effects {
            return None;
        }
        self.as_unread_entry(read)
    }

    /// Pushes whichever of two opposite jumps the branch calls for.
    fn push_branch(&mut self, branch: Branch, if_true: Op, if_false: Op) {
        self.push(if branch.jumps_if { if_true } else { if_false });
    }
}
