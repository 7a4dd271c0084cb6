//! Trial moves, which are made in place and then undone step by step.
//!
//! This is quicker than a lookahead, which copies the state. A trial move changes only which pieces
//! stand where, and moving a piece leaves the zones as they are.

use super::{ANY_WIDTH, Memory};
use crate::model::{NONE, Word};
use crate::vm::bytecode::Program;
use crate::vm::fault::FaultKind;

/// How to take back one step of a trial move.
#[derive(Clone, Copy)]
pub enum Undo {
    /// The piece goes back to this cell, or off the board if that is `NONE`.
    Move { piece: Word, cell: Word },
    /// The piece gets this kind back.
    Kind { piece: Word, kind: Word },
    /// The newest piece has not been made.
    Make,
    /// A removed piece, whose number was used again, gets its kind and its owner back.
    Renew {
        piece: Word,
        kind: Word,
        owner: Word,
    },
}

impl Memory {
    /// Puts a piece on a cell, whether it is on the board or off it.
    pub fn trial_put(&mut self, piece: Word, to: Word) -> Result<(), FaultKind> {
        if self.would_move(piece, to)? {
            self.trial_relocate::<ANY_WIDTH>(piece, to);
        }
        Ok(())
    }

    /// Moves a piece to an empty cell, or off the board where `to` is `NONE`.
    #[inline(always)]
    pub fn trial_relocate<const B: usize>(&mut self, piece: Word, to: Word) {
        let cell = self.cell_of(piece);
        self.undo_log.push(Undo::Move { piece, cell });
        self.relocate::<B>(piece, cell, to);
    }

    pub fn trial_make(
        &mut self,
        program: &Program,
        kind: Word,
        owner: Word,
    ) -> Result<Word, FaultKind> {
        let undo = match self.removed_piece() {
            Some(piece) if !self.has_fresh_piece(program) => Undo::Renew {
                piece,
                kind: self.kind_of(piece),
                owner: self.owner_of(piece),
            },
            _ => Undo::Make,
        };
        let piece = self.make_piece(program, kind, owner)?;
        if piece != NONE {
            self.undo_log.push(undo);
        }
        Ok(piece)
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
                Undo::Make => self.unmake_newest_piece(),
                Undo::Renew { piece, kind, owner } => self.give_features(piece, kind, owner),
            }
        }
    }
}
