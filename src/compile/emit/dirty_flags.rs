//! Skips a test that last found nothing to do, until something that it reads has changed.
//!
//! Each such test has a dirty flag. `IfClean` jumps over the test while its flag is clean, and
//! otherwise cleans the flag and runs it. Every write to what the test reads marks the flag dirty.

use std::collections::HashMap;

use super::Emitter;
use super::dependencies::{SkippableStatement, is_slow, make_skippable};
use super::nodes::Destination;
use super::registers::NO_REGISTER;
use crate::compile::ir::{BOARD, IDENTITY, Node, NodeKind, Slot, ZONES};
use crate::vm::{Bank, DirtyFlags, Op};

/// A mark that has no flags, and so does nothing.
pub const EMPTY_MARK: Op = Op::MarkDirty {
    flags: DirtyFlags(0),
};

/// The dirty flags that have been given out, and the instructions that may have to mark them.
#[derive(Default)]
pub struct DirtyFlagTable {
    /// For each flag, from the lowest bit up, the slots that its test depends on.
    dependencies: Vec<Vec<Slot>>,
    /// The flag of each statement. A hook is copied into every action, and what one copy has found
    /// holds for all, so the copies share a flag.
    statement_flags: HashMap<Node, DirtyFlags>,
    writes: Vec<SlotWrite>,
    /// Whether the code being emitted is inside a statement that has a flag already.
    is_inside_skippable: bool,
}

/// An instruction that must mark dirty whatever depends on a slot.
struct SlotWrite {
    position: usize,
    slot: Slot,
}

impl DirtyFlagTable {
    /// The next flag to be given out, unless all are taken.
    fn next_flag(&self) -> Option<DirtyFlags> {
        let index = self.dependencies.len() as u32;
        1u64.checked_shl(index).map(DirtyFlags)
    }

    /// The flags of the tests that depend on any slot for which `is_changed` holds.
    fn flags_depending_on(&self, is_changed: &dyn Fn(&Slot) -> bool) -> DirtyFlags {
        let mut flags = 0;
        for (index, slots) in self.dependencies.iter().enumerate() {
            if slots.iter().any(is_changed) {
                flags |= 1 << index;
            }
        }
        DirtyFlags(flags)
    }
}

impl Emitter<'_, '_> {
    /// A `For` or an `If` made ready to be skipped while it is clean, if it can be and that pays.
    pub fn as_skippable(&self, node: &Node) -> Option<SkippableStatement> {
        let table = &self.dirty_flags;
        if !self.lowerer.builder.optimised || table.is_inside_skippable {
            return None;
        }
        let is_loop = matches!(node.kind, NodeKind::For(_));
        let is_worth_trying = is_loop || node.bank == Bank::Nothing && is_slow(&node.children[0]);
        if !is_worth_trying || !node.free_vars.is_empty() {
            return None;
        }

        let flag = match table.statement_flags.get(node) {
            Some(&shared) => shared,
            None => table.next_flag()?,
        };
        make_skippable(self.lowerer, node, flag)
    }

    /// Emits what `as_skippable` made of `original`.
    pub fn emit_skippable(&mut self, original: &Node, skippable: SkippableStatement) {
        let flag = skippable.flag;
        let table = &mut self.dirty_flags;
        if !table.statement_flags.contains_key(original) {
            table.statement_flags.insert(original.clone(), flag);
            table.dependencies.push(skippable.dependencies);
        }

        let end = self.new_label();
        self.push(Op::IfClean { label: end, flag });
        self.dirty_flags.is_inside_skippable = true;
        self.emit_in_scope(&skippable.statement, Destination::Register(NO_REGISTER));
        self.dirty_flags.is_inside_skippable = false;
        self.place_label(end);
    }

    /// Emits a value that is cached until moves are next offered, if there is a flag left for it.
    pub fn emit_once(&mut self, value: &Node, to: u16) {
        let Some(flag) = self.dirty_flags.next_flag() else {
            self.emit_into(value, to);
            return;
        };
        // No write marks this flag dirty. The machine does, each time that it offers moves.
        self.dirty_flags.dependencies.push(Vec::new());
        self.program.reading_offers.0 |= flag.0;

        let cache = self.registers.reserve_for(value);
        let end = self.new_label();
        self.push(Op::IfClean { label: end, flag });
        let scope = self.registers.enter_scope();
        let computed = self.emit_value(value);
        self.emit_copy(value.bank, cache, computed);
        self.registers.leave_scope(&scope);

        self.place_label(end);
        self.emit_copy(value.bank, to, cache);
    }

    /// Marks dirty every test that depends on a slot. If none turns out to, the mark is removed.
    pub fn emit_mark_dirty(&mut self, slot: Slot) {
        self.record_next_as_write(slot);
        self.push(EMPTY_MARK);
    }

    /// Notes that the next instruction must mark dirty every test that depends on a slot. Which
    /// tests those are is not known until the whole program has been emitted.
    pub fn record_next_as_write(&mut self, slot: Slot) {
        let position = self.next_position();
        self.dirty_flags.writes.push(SlotWrite { position, slot });
    }

    /// Tells each write, and the machine's own moving of pieces and cards, which flags to mark.
    pub fn resolve_dirty_flags(&mut self) {
        let table = &self.dirty_flags;
        let is_placement = |slot: &Slot| slot.parts & (BOARD | IDENTITY | ZONES) != 0;
        self.program.reading_placement = table.flags_depending_on(&is_placement);

        for write in &table.writes {
            let flags = table.flags_depending_on(&|slot| *slot == write.slot);
            match &mut self.program.code[write.position] {
                Op::Store { flags: marked, .. }
                | Op::StoreSet { flags: marked, .. }
                | Op::AddToEntry { flags: marked, .. }
                | Op::MarkDirty { flags: marked } => *marked = flags,
                other => debug_assert!(false, "{other:?} was recorded as a write"),
            }
        }
    }
}
