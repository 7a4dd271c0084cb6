//! Emits the code that is run and then undone: lookahead, trial moves, and catching a fault.
//!
//! A lookahead saves the whole state, and brings it back. A trial move only changes where pieces
//! stand, so it is made in place and undone step by step.

use super::Emitter;
use super::branches::Branch;
use super::nodes::Destination;
use crate::compile::ir::Node;
use crate::vm::{Op, WordAddress};

impl Emitter<'_, '_> {
    /// Emits `value` as it would be after `steps`, which may change anything.
    pub fn emit_lookahead(&mut self, whole: &Node, steps: &Node, value: &Node, to: u16) {
        // If the steps end the round, the machine goes on from here.
        let after_steps = self.new_label();
        let result = self.registers.allocate_for(whole);
        self.push(Op::BeginLookahead { label: after_steps });
        self.emit_statement_in_scope(steps);
        self.place_label(after_steps);
        self.registers.invalidate(whole.effects.lookahead_writes);

        self.emit_in_scope(value, Destination::Register(result));
        self.push(Op::EndLookahead {});
        self.emit_copy(whole.bank, to, result);
    }

    /// Emits `value` as it would be after a trial move.
    pub fn emit_trial(&mut self, whole: &Node, steps: &Node, value: &Node, to: u16) {
        let result = self.working_register(whole, to);
        let since = self.emit_trial_move(whole, steps);
        self.emit_in_scope(value, Destination::Register(result));
        self.push(Op::UndoTrial { since });
        self.emit_copy(whole.bank, to, result);
    }

    /// Branches on `condition` as it would be after a trial move, which is undone on both paths.
    pub fn emit_branch_on_trial(
        &mut self,
        whole: &Node,
        steps: &Node,
        condition: &Node,
        branch: Branch,
    ) {
        let taken = self.new_label();
        let end = self.new_label();
        let since = self.emit_trial_move(whole, steps);
        let inner_branch = Branch {
            jumps_if: branch.jumps_if,
            label: taken,
        };
        self.emit_in_scope(condition, Destination::Branch(inner_branch));
        self.push(Op::UndoTrial { since });
        self.push(Op::Jump { label: end });

        self.place_label(taken);
        self.push(Op::UndoTrial { since });
        self.push(Op::Jump {
            label: branch.label,
        });
        self.place_label(end);
    }

    /// Makes a trial move, and gives the register that tells `UndoTrial` how far to go back.
    fn emit_trial_move(&mut self, whole: &Node, steps: &Node) -> WordAddress {
        let since = self.registers.allocate_word();
        self.push(Op::BeginTrial { to: since });
        self.emit_statement_in_scope(steps);
        self.registers.invalidate(whole.effects.lookahead_writes);
        since
    }

    /// Emits `value`, with `fallback` to stand in for it if computing it is a fault.
    pub fn emit_catch(&mut self, value: &Node, fallback: &Node, to: u16) {
        let caught = self.new_label();
        let end = self.new_label();
        let result = self.registers.allocate_for(value);
        self.push(Op::Try { label: caught });
        self.emit_in_scope(value, Destination::Register(result));
        self.push(Op::EndTry {});
        self.push(Op::Jump { label: end });

        self.place_label(caught);
        self.emit_in_scope(fallback, Destination::Register(result));
        self.place_label(end);
        self.emit_copy(value.bank, to, result);
    }
}
