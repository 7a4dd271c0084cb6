//! A position that stands in for the state while a value is worked out before play.

use super::evaluation::Evaluated;
use crate::compile::ir::Slot;
use crate::compile::plan::EngineSlots;
use crate::model::{Bits, NONE, Word};
use crate::vm::Bank;

/// One piece of the first seat's, among others of its kind. The enemies are the second seat's.
#[derive(Clone, Copy)]
pub struct MadeUpBoard {
    pub kind: Word,
    pub cell: Word,
    /// The piece's own cell is among them.
    pub friends: Bits,
    pub enemies: Bits,
}

impl MadeUpBoard {
    /// The number of the piece that is tried. Each other has the number of its cell, plus 1.
    pub const PIECE: Word = 0;

    pub fn occupied(&self) -> Bits {
        self.friends.union(self.enemies)
    }

    /// What a slot holds at an index. A variable of the rules holds 0, or nothing.
    pub(super) fn load(
        &self,
        slots: &EngineSlots,
        cells: Bits,
        slot: Slot,
        index: Word,
    ) -> Evaluated {
        if slot.bank == Bank::Set {
            return Evaluated::Set(self.load_set(slots, cells, slot, index));
        }
        let is_for_piece = [
            slots.place_of(),
            slots.cell_of,
            slots.kind_of,
            slots.owner_of,
        ]
        .contains(&slot);
        let cell = if index == Self::PIECE {
            self.cell
        } else {
            index - 1
        };
        Evaluated::Word(match slot {
            _ if slot == slots.occupant => self.occupant(index),
            _ if !is_for_piece => 0,
            _ if index == NONE => NONE,
            _ if slot == slots.kind_of => self.kind,
            _ if slot == slots.owner_of => self.enemies.contains(cell).into(),
            _ => cell,
        })
    }

    fn occupant(&self, cell: Word) -> Word {
        if cell == self.cell {
            Self::PIECE
        } else if self.occupied().contains(cell) {
            cell + 1
        } else {
            NONE
        }
    }

    fn load_set(&self, slots: &EngineSlots, cells: Bits, slot: Slot, index: Word) -> Bits {
        match index {
            _ if slot == slots.empty => cells.difference(self.occupied()),
            _ if slot == slots.occupied => self.occupied(),
            _ if slot == slots.kind_cells && index == self.kind => self.occupied(),
            0 if slot == slots.owner_cells => self.friends,
            1 if slot == slots.owner_cells => self.enemies,
            _ => Bits::EMPTY,
        }
    }
}
