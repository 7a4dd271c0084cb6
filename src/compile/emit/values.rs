//! Finds an address for a node's value, and emits code only if the value is not already somewhere.
//!
//! Constants, variables and the state share the banks with the registers, so an instruction can
//! read any of them where it is.

use super::Emitter;
use crate::compile::ir::{Node, NodeKind, StateParts, word};
use crate::model::Word;
use crate::vm::{Bank, Op, SetAddress, WordAddress};

/// An entry of an array or of a constant table, which some instructions can read for themselves.
pub struct ArrayEntry<'n> {
    pub array: u16,
    pub index: &'n Node,
}

impl Emitter<'_, '_> {
    /// The address at which a node's value can be read without emitting anything. A constant is
    /// given its address the first time that it is asked for.
    pub fn locate(&mut self, node: &Node) -> Option<u16> {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Word(_) | NodeKind::Set(_), _) => Some(self.registers.intern_constant(node)),
            (NodeKind::Var(var), _) => self.registers.register_of(*var),
            (NodeKind::Load(slot), []) => Some(slot.address),
            (NodeKind::Load(slot), [index]) if let Some(index) = index.word() => {
                Some(slot.address.wrapping_add(index as u16))
            }
            _ if node.effects.has_side_effects => None,
            _ => self.registers.register_holding(node),
        }
    }

    /// Whether a node's value can be read without emitting anything.
    pub fn is_available(&mut self, node: &Node) -> bool {
        self.locate(node).is_some()
    }

    /// Gives the address of a node's value, which it computes into a new register if need be.
    pub fn emit_value(&mut self, node: &Node) -> u16 {
        if let Some(address) = self.locate(node) {
            return address;
        }
        let register = self.registers.allocate_for(node);
        self.emit_into(node, register);
        self.registers.remember_value(node, register);
        register
    }

    /// Emits a node whose value is a word, and gives its address.
    pub fn emit_word(&mut self, node: &Node) -> WordAddress {
        WordAddress(self.emit_value(node))
    }

    /// Emits a node whose value is a set, and gives its address.
    pub fn emit_set(&mut self, node: &Node) -> SetAddress {
        SetAddress(self.emit_value(node))
    }

    /// The address of a constant word.
    pub fn word_constant(&mut self, value: Word) -> WordAddress {
        WordAddress(self.registers.intern_constant(&word(value)))
    }

    /// Emits a node, and gives an address that keeps its value even after `writes`.
    pub fn emit_stable_value(&mut self, node: &Node, writes: StateParts) -> u16 {
        let address = self.emit_value(node);
        let is_in_state =
            matches!(node.kind, NodeKind::Load(_)) && node.children.iter().all(Node::is_constant);
        if is_in_state && node.effects.reads & writes != 0 {
            return self.emit_fresh_copy(node, address);
        }
        address
    }

    /// Emits nodes in order, so that none of their values is changed by computing a later one.
    pub fn emit_operands(&mut self, operands: &[Node]) -> Vec<u16> {
        let mut addresses = Vec::with_capacity(operands.len());
        for (index, operand) in operands.iter().enumerate() {
            let mut later_writes = 0;
            for later in &operands[index + 1..] {
                later_writes |= later.effects.writes;
            }
            addresses.push(self.emit_stable_value(operand, later_writes));
        }
        addresses
    }

    /// Emits two sets whose intersection is the node, for an instruction that intersects its
    /// operands anyway. A node that is best computed whole is given twice.
    pub fn emit_as_intersection(&mut self, node: &Node) -> (SetAddress, SetAddress) {
        let is_worth_splitting = node.kind == NodeKind::Intersection
            && !self.is_available(node)
            && self.as_masked_shift(node).is_none();
        if is_worth_splitting {
            let operands = self.emit_operands(&node.children);
            return (SetAddress(operands[0]), SetAddress(operands[1]));
        }
        let whole = self.emit_set(node);
        (whole, whole)
    }

    /// The entry that a node reads, unless its value is available already.
    pub fn as_unread_entry<'n>(&mut self, node: &'n Node) -> Option<ArrayEntry<'n>> {
        if node.effects.has_side_effects || self.is_available(node) {
            return None;
        }
        let [index] = &node.children[..] else {
            return None;
        };
        let array = match &node.kind {
            NodeKind::Load(slot) => slot.address,
            NodeKind::Table(values) => self.registers.intern_table(values),
            _ => return None,
        };
        Some(ArrayEntry { array, index })
    }

    /// A register in which to build a node's value in several steps, on its way to `to`.
    pub fn working_register(&mut self, node: &Node, to: u16) -> u16 {
        if self.registers.is_temporary(node.bank, to) {
            to
        } else {
            self.registers.allocate_for(node)
        }
    }

    /// Copies a node's value, which is at `from`, into a new register.
    pub fn emit_fresh_copy(&mut self, node: &Node, from: u16) -> u16 {
        let to = self.registers.allocate_for(node);
        self.emit_copy(node.bank, to, from);
        to
    }

    /// Copies a value, unless there is none or it is already in place.
    pub fn emit_copy(&mut self, bank: Bank, to: u16, from: u16) {
        if bank != Bank::Nothing && to != from {
            self.push(copy_op(bank, to, from));
        }
    }

    /// Copies a word, unless it is already in place.
    pub fn emit_word_copy(&mut self, to: WordAddress, from: WordAddress) {
        self.emit_copy(Bank::Word, to.0, from.0);
    }
}

/// The instruction that copies a word or a set.
pub fn copy_op(bank: Bank, to: u16, from: u16) -> Op {
    debug_assert_ne!(bank, Bank::Nothing, "a statement has no value to copy");
    if bank == Bank::Set {
        Op::CopySet {
            to: SetAddress(to),
            from: SetAddress(from),
        }
    } else {
        Op::Copy {
            to: WordAddress(to),
            from: WordAddress(from),
        }
    }
}
