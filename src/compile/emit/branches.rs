//! Emits `if`, and turns conditions into jumps.
//!
//! `and`, `or` and `not` are all `If` nodes in the IR, so short-circuiting is done here too.

use super::Emitter;
use super::nodes::Destination;
use super::switches::as_switch;
use crate::compile::ir::{Node, NodeKind};
use crate::types::Fold;
use crate::vm::{Bank, Label, Op, SetAddress};

/// A jump that is taken if a condition has one outcome. Otherwise the code falls through.
#[derive(Clone, Copy)]
pub struct Branch {
    /// The outcome for which the jump is taken.
    pub jumps_if: bool,
    pub label: Label,
}

impl Branch {
    pub fn if_true(label: Label) -> Branch {
        Branch {
            jumps_if: true,
            label,
        }
    }

    pub fn if_false(label: Label) -> Branch {
        Branch {
            jumps_if: false,
            label,
        }
    }

    /// Whether the jump is taken, if the condition is a constant.
    fn is_taken_for(self, condition: &Node) -> Option<bool> {
        let holds = condition.word()? != 0;
        Some(holds == self.jumps_if)
    }
}

/// The operands of a union or a difference such as `usual + (if condition then members else {})`.
pub struct RareChange<'n> {
    usual: &'n Node,
    condition: &'n Node,
    members: &'n Node,
}

impl Emitter<'_, '_> {
    /// Emits an `If` node, as a statement or for its value.
    pub fn emit_if(&mut self, node: &Node, to: u16) {
        if let Some(statement) = self.as_skippable(node) {
            self.emit_skippable(node, statement);
        } else if let Some(switch) = as_switch(node) {
            self.emit_switch(&switch, Destination::Register(to));
        } else {
            let children = &node.children;
            self.emit_if_else(&children[0], &children[1], &children[2], to);
        }
    }

    /// Emits a choice between two arms.
    pub fn emit_if_else(&mut self, condition: &Node, then: &Node, otherwise: &Node, to: u16) {
        debug_assert_eq!(
            then.bank, otherwise.bank,
            "both arms of a choice go to one place"
        );
        let destination = Destination::Register(to);
        let second_arm = self.new_label();
        let end = self.new_label();
        if then.is_nothing() {
            // With the empty arm last, the jump over it is removed in the end.
            self.emit_branch(condition, Branch::if_true(second_arm));
            self.emit_arms(otherwise, second_arm, then, end, destination);
        } else {
            self.emit_branch(condition, Branch::if_false(second_arm));
            self.emit_arms(then, second_arm, otherwise, end, destination);
        }
        self.place_label(end);
    }

    /// Emits `first`, which goes on to `end`, and then `second` at its label.
    fn emit_arms(
        &mut self,
        first: &Node,
        second_label: Label,
        second: &Node,
        end: Label,
        destination: Destination,
    ) {
        self.emit_in_scope(first, destination);
        self.push(Op::Jump { label: end });
        self.place_label(second_label);
        self.emit_in_scope(second, destination);
    }

    /// Emits a condition as a jump, without keeping its value.
    pub fn emit_branch(&mut self, condition: &Node, branch: Branch) {
        let is_available = self.is_available(condition);
        if let Some(is_taken) = branch.is_taken_for(condition) {
            if is_taken {
                let label = branch.label;
                self.push(Op::Jump { label });
            }
            return;
        }
        if is_available {
            self.emit_branch_on_value(condition, branch);
            return;
        }

        let destination = Destination::Branch(branch);
        match (&condition.kind, &condition.children[..]) {
            _ if let Some(runs) = self.as_any_runs(condition) => {
                self.emit_branch_on_runs(&runs, branch)
            }
            (NodeKind::If, _) if let Some(switch) = as_switch(condition) => {
                self.emit_switch(&switch, destination)
            }
            (NodeKind::If, [test, then, otherwise]) => {
                self.emit_branch_on_if(test, then, otherwise, branch)
            }
            (NodeKind::Fold(..), _)
                if let Some(narrowed) = self.lowerer.builder.narrow_by_entries(condition) =>
            {
                self.emit_branch(&narrowed, branch)
            }
            (NodeKind::Fold(Fold::Any, member), [source, guard, value]) => {
                self.emit_branch_on_search(condition, *member, [source, guard, value], branch)
            }
            (NodeKind::Lookahead { is_trial: true }, [steps, value]) => {
                self.emit_branch_on_trial(condition, steps, value, branch)
            }
            (NodeKind::Equal(_), operands) => self.emit_branch_on_equal(operands, branch),
            (NodeKind::Less, operands) => self.emit_branch_on_less(operands, branch),
            (NodeKind::Contains, operands) => self.emit_branch_on_contains(operands, branch),
            (NodeKind::Any, [set]) => self.emit_branch_on_any(set, branch),
            (NodeKind::Sequence, [steps @ .., last]) => {
                self.emit_sequence(steps, last, destination)
            }
            (NodeKind::At(site), [inner]) => self.emit_at_site(*site, inner, destination),
            (NodeKind::Let(var), [value, body]) => self.emit_let(*var, value, body, destination),
            _ => self.emit_branch_on_value(condition, branch),
        }
    }

    /// Branches on `if test then .. else ..`. An arm that is a constant needs no code, since `test`
    /// can jump straight to where that arm would lead.
    fn emit_branch_on_if(&mut self, test: &Node, then: &Node, otherwise: &Node, branch: Branch) {
        let destination = Destination::Branch(branch);
        let end = self.new_label();
        let target = |is_taken| if is_taken { branch.label } else { end };

        if let Some(is_taken) = branch.is_taken_for(then) {
            self.emit_branch(test, Branch::if_true(target(is_taken)));
            self.emit_in_scope(otherwise, destination);
        } else if let Some(is_taken) = branch.is_taken_for(otherwise) {
            self.emit_branch(test, Branch::if_false(target(is_taken)));
            self.emit_in_scope(then, destination);
        } else {
            let second_arm = self.new_label();
            self.emit_branch(test, Branch::if_false(second_arm));
            self.emit_arms(then, second_arm, otherwise, end, destination);
        }
        self.place_label(end);
    }

    /// The operands of a union or a difference, if one of them is empty unless a condition holds
    /// and the result can be built up in `to`.
    pub fn as_rare_change<'n>(&self, node: &'n Node, to: u16) -> Option<RareChange<'n>> {
        let is_rare = |set: &Node| set.kind == NodeKind::If && set.children[2].is_empty_set();
        let (usual, rare) = match (&node.kind, &node.children[..]) {
            (NodeKind::Difference, [usual, rare]) if is_rare(rare) => (usual, rare),
            (NodeKind::Union, [usual, rare] | [rare, usual]) if is_rare(rare) => (usual, rare),
            _ => return None,
        };
        if node.effects.has_side_effects
            || !self.registers.is_temporary(Bank::Set, to)
            || self.registers.register_holding(rare).is_some()
        {
            return None;
        }
        Some(RareChange {
            usual,
            condition: &rare.children[0],
            members: &rare.children[1],
        })
    }

    /// Adds or takes away a set that is mostly empty, at the cost of one test while it is.
    pub fn emit_rare_change(&mut self, node: &Node, change: RareChange, to: u16) {
        let end = self.new_label();
        self.emit_into(change.usual, to);
        self.emit_branch(change.condition, Branch::if_false(end));

        let scope = self.registers.enter_scope();
        let to = SetAddress(to);
        let b = self.emit_set(change.members);
        if node.kind == NodeKind::Union {
            self.push(Op::Union { to, a: to, b });
        } else {
            self.push(Op::Difference { to, a: to, b });
        }
        self.registers.leave_scope(&scope);
        self.place_label(end);
    }
}
