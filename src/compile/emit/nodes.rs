//! Chooses how to emit each kind of node, and emits sequences, bindings and assignments.

use super::Emitter;
use super::branches::Branch;
use super::connections::as_flood_pass;
use super::registers::NO_REGISTER;
use crate::compile::ir::{Node, NodeKind, Slot, Var, truth};
use crate::model::Site;
use crate::types::Fold;
use crate::vm::{Bank, SetAddress};

/// How many registers a sequence may hold on to, in the hope of reusing their values, before it
/// frees them. Without a limit, a long sequence would use up the bank.
const MOST_REGISTERS_KEPT: usize = 100;

/// What is to be done with a node's value.
#[derive(Clone, Copy)]
pub enum Destination {
    /// The value is written to this address.
    Register(u16),
    /// The value is a truth, and decides a jump.
    Branch(Branch),
}

impl Emitter<'_, '_> {
    /// Emits a node so that its value ends up at `to`. If `to` is part of the state, it is written
    /// only once the value is complete.
    pub fn emit_into(&mut self, node: &Node, to: u16) {
        if let Some(from) = self.locate(node) {
            self.emit_copy(node.bank, to, from);
            return;
        }
        self.emit_computation(node, to);
        self.registers.invalidate(node.effects.writes);
    }

    /// Emits a node that has no value.
    pub fn emit_statement(&mut self, node: &Node) {
        debug_assert_eq!(
            node.bank,
            Bank::Nothing,
            "a statement has nowhere to put a value"
        );
        self.emit_into(node, NO_REGISTER);
    }

    /// Emits a node that may not run, so that nothing after it relies on what it computes.
    pub fn emit_in_scope(&mut self, node: &Node, destination: Destination) {
        let scope = self.registers.enter_scope();
        self.emit_to(node, destination);
        self.registers.leave_scope(&scope);
    }

    /// Emits a statement that may not run, or may not run to its end.
    pub fn emit_statement_in_scope(&mut self, node: &Node) {
        let scope = self.registers.enter_scope();
        self.emit_statement(node);
        self.registers.leave_scope(&scope);
    }

    fn emit_to(&mut self, node: &Node, destination: Destination) {
        match destination {
            Destination::Register(to) => self.emit_into(node, to),
            Destination::Branch(branch) => self.emit_branch(node, branch),
        }
    }

    /// Emits a node whose value is not available anywhere yet.
    fn emit_computation(&mut self, node: &Node, to: u16) {
        if self.lowerer.builder.optimised && self.emit_fused_statement(node) {
            return;
        }
        let destination = Destination::Register(to);
        match (&node.kind, &node.children[..]) {
            (NodeKind::Fold(..), _)
                if let Some(narrowed) = self.lowerer.builder.narrow_by_entries(node) =>
            {
                self.emit_into(&narrowed, to)
            }
            (NodeKind::Sequence, []) => {}
            (NodeKind::Sequence, [steps @ .., last]) => {
                self.emit_sequence(steps, last, destination)
            }
            (NodeKind::At(site), [inner]) => self.emit_at_site(*site, inner, destination),
            (NodeKind::Let(var), [value, body]) => self.emit_let(*var, value, body, destination),
            (NodeKind::Store(slot), [value]) => self.emit_assignment(*slot, slot.address, value),
            (NodeKind::Store(slot), [index, value]) if let Some(index @ 0..) = index.word() => {
                self.emit_assignment(*slot, slot.address + index as u16, value)
            }

            (NodeKind::If, [_, _, _]) => self.emit_if(node, to),
            (NodeKind::Union | NodeKind::Difference, _)
                if let Some(operands) = self.as_rare_change(node, to) =>
            {
                self.emit_rare_change(node, operands, to)
            }
            // The machine tests only by jumping, so a test's value is a choice between two truths.
            (kind, _) if is_test(kind) => self.emit_if_else(node, &truth(true), &truth(false), to),

            (NodeKind::While, [condition, body]) => self.emit_while(node, condition, body),
            (NodeKind::For(member), [source, body]) => self.emit_for(node, *member, source, body),
            (NodeKind::Fold(fold, member), [source, guard, value]) => {
                self.emit_fold(node, *fold, *member, [source, guard, value], to)
            }
            (NodeKind::Spread(frontier), [start, more])
                if let Some(pass) = as_flood_pass(&self.lowerer.builder, *frontier, more) =>
            {
                let flood = self.fuse_flood(start, &pass, SetAddress(to));
                self.push(flood);
            }
            (NodeKind::Spread(frontier), [start, more]) => {
                self.emit_spread(node, *frontier, [start, more], to)
            }
            (NodeKind::Numbers, _) => self.emit_number_list(node, to),

            (NodeKind::Lookahead { is_trial: true }, [steps, value]) => {
                self.emit_trial(node, steps, value, to)
            }
            (NodeKind::Lookahead { is_trial: false }, [steps, value]) => {
                self.emit_lookahead(node, steps, value, to)
            }
            (NodeKind::Catch, [value, fallback]) => self.emit_catch(value, fallback, to),
            (NodeKind::Once, [value]) => self.emit_once(value, to),
            (NodeKind::InCases(cases), [code]) => self.emit_in_cases(cases, code),
            (NodeKind::Call { function, .. }, _) => self.emit_call(node, *function, to),

            (&NodeKind::Offer { of, slot, more }, [first, second, members]) => {
                self.emit_offer(of, slot, more, [first, second], members)
            }
            (NodeKind::NotePinned(action), [cells]) => {
                let pinned = self.pinned_cells_of(*action);
                self.emit_into(cells, pinned.0);
            }
            (NodeKind::OfferShift(offered, leap), [cells, seat]) => {
                self.emit_offer_shift(*offered, *leap, cells, seat)
            }
            (NodeKind::OfferReach(offered, pattern), [cells, seat, mask]) => {
                self.emit_offer_reach(*offered, pattern, cells, seat, mask)
            }
            _ => self.emit_instruction(node, to),
        }
    }

    /// Emits some steps for their effects, and then `last` for its value.
    pub fn emit_sequence(&mut self, steps: &[Node], last: &Node, destination: Destination) {
        let scope = self.registers.enter_scope();
        for step in steps {
            let unused = self.registers.allocate_for(step);
            self.emit_into(step, unused);
            if self.registers.allocated_in(&scope) > MOST_REGISTERS_KEPT {
                self.registers.leave_scope(&scope);
            }
        }
        self.emit_to(last, destination);
    }

    /// Emits a node whose instructions are to be blamed on a site in the rules.
    pub fn emit_at_site(&mut self, site: Site, inner: &Node, destination: Destination) {
        let outer = self.origin;
        self.origin = Some(self.program.origins.len());
        self.program.origins.push((site, outer));
        self.emit_to(inner, destination);
        self.origin = outer;
    }

    /// Emits `body` with `var` standing for a value, which is computed first.
    pub fn emit_let(&mut self, var: Var, value: &Node, body: &Node, destination: Destination) {
        let body_writes = body.effects.writes | body.effects.lookahead_writes;
        let register = self.emit_stable_value(value, body_writes);
        let shadowed = self.registers.bind(var, register);
        self.emit_to(body, destination);
        self.registers.unbind(shadowed);
    }

    /// Emits a store to an address of `slot` that is known before play.
    fn emit_assignment(&mut self, slot: Slot, address: u16, value: &Node) {
        // A question's answer must not be written where an aside could see it coming.
        let may_ask = value.effects.has_side_effects && value.kind != NodeKind::RecordPosition;
        if may_ask {
            let from = self.emit_value(value);
            self.emit_copy(value.bank, address, from);
        } else {
            self.emit_into(value, address);
        }
        self.emit_mark_dirty(slot);
    }
}

/// Whether a kind of node gives a truth that the machine can only jump on.
pub fn is_test(kind: &NodeKind) -> bool {
    matches!(
        kind,
        NodeKind::Less
            | NodeKind::Equal(_)
            | NodeKind::Contains
            | NodeKind::Any
            | NodeKind::Fold(Fold::Any, _)
    )
}
