//! The instructions that make a trial move, and undo it.

use super::control::is_full;
use super::dispatch::{Cpu, Next};
use crate::model::{NONE, Word};
use crate::vm::bytecode::{SetAddress, WordAddress};
use crate::vm::memory::Undo;

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn begin_trial(&mut self, to: WordAddress) {
        self.write_word(to, self.memory.undo_log.len() as Word);
    }

    #[inline(always)]
    pub fn trial_put(&mut self, piece: WordAddress, cell: WordAddress) -> Next {
        let piece = self.word(piece);
        let to = self.word(cell);
        if piece == NONE || !self.memory.is_empty_cell::<W>(to) || is_full(&self.memory.undo_log) {
            return Next::SlowPath;
        }
        self.memory.trial_relocate::<W>(piece, to);
        Next::Step
    }

    #[inline(always)]
    pub fn trial_remove(&mut self, piece: WordAddress) -> Next {
        let piece = self.word(piece);
        if self.memory.cell_of(piece) == NONE {
            return Next::Step;
        }
        if is_full(&self.memory.undo_log) {
            return Next::SlowPath;
        }
        self.memory.trial_relocate::<W>(piece, NONE);
        Next::Step
    }

    #[inline(always)]
    pub fn trial_clear(&mut self, cells: SetAddress) {
        for cell in self.set(cells).intersection(self.occupied()).members() {
            self.memory
                .trial_relocate::<W>(self.memory.occupant(cell), NONE);
        }
    }

    #[inline(always)]
    pub fn trial_make(&mut self, to: WordAddress, kind: WordAddress, owner: WordAddress) -> Next {
        let kind = self.word(kind);
        let owner = self.word(owner);
        if !self.can_make_quickly(kind, owner) || is_full(&self.memory.undo_log) {
            return Next::SlowPath;
        }
        self.memory.undo_log.push(Undo::Make);
        let piece = self.memory.make_fresh_piece::<W>(kind, owner, NONE);
        self.write_word(to, piece);
        Next::Step
    }

    #[inline(always)]
    pub fn undo_trial(&mut self, since: WordAddress) {
        self.memory.undo_trial::<W>(self.word(since) as usize);
    }
}
