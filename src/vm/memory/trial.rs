//! Trial moves, which are made in place and then undone step by step.
//!
//! This is quicker than a lookahead, which copies the state. A trial move changes only where pieces
//! stand and their kinds, and moving a piece leaves the zones as they are.

use super::{ANY_WIDTH, Memory};
use crate::model::{NONE, Word};
use crate::vm::fault::FaultKind;

/// How to take back one step of a trial move.
#[derive(Clone, Copy)]
pub enum Undo {
    /// The piece goes back to this cell, or off the board if that is `NONE`.
    Move { piece: Word, cell: Word },
    /// The piece gets this kind back.
    Kind { piece: Word, kind: Word },
}

impl Memory {
    /// Puts a piece on a cell, whether it is on the board or off it.
    pub fn trial_put(&mut self, piece: Word, to: Word) -> Result<(), FaultKind> {
        if self.would_move(piece, to)? {
            let cell = self.cell_of(piece);
            self.undo_log.push(Undo::Move { piece, cell });
            self.relocate::<ANY_WIDTH>(piece, cell, to);
        }
        Ok(())
    }

    pub fn trial_set_kind(&mut self, piece: Word, new_kind: Word) {
        if piece != NONE {
            let kind = self.kind_of(piece);
            self.undo_log.push(Undo::Kind { piece, kind });
            self.set_kind(piece, new_kind);
        }
    }

    /// Takes steps back, newest first, until the undo log has only `length` left.
    #[inline(never)]
    pub fn undo_trial<const B: usize>(&mut self, length: usize) {
        while self.undo_log.len() > length
            && let Some(undo) = self.undo_log.pop()
        {
            match undo {
                Undo::Move { piece, cell } => self.relocate::<B>(piece, self.cell_of(piece), cell),
                Undo::Kind { piece, kind } => self.set_kind(piece, kind),
            }
        }
    }
}
