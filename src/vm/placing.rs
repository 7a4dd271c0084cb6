//! Reading and setting up a position from outside the rules: its pieces, zones, luck and past.

use super::engine::Engine;
use super::fault::{Fault, RunResult};
use super::memory::{ChanceState, ChanceUsed, History};
use crate::model::{Bits, Cell, KindId, NOBODY, NONE, Word};
use crate::vm::Layout;

/// One piece that has been made. Its kind, its owner and its cell can each be `NONE`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceState {
    pub kind: Word,
    pub owner: Word,
    pub cell: Word,
    /// How many pieces it lies on.
    pub level: Word,
}

impl Engine {
    /// How many piece numbers have been given out in this round.
    pub fn pieces_made(&self) -> Word {
        self.word(Layout::MADE)
    }

    pub fn piece(&self, piece: Word) -> PieceState {
        PieceState {
            kind: self.memory.kind_of(piece),
            owner: self.memory.owner_of(piece),
            cell: self.memory.place_of(piece),
            level: self.memory.level_of(piece),
        }
    }

    /// The pieces on a cell, from the bottom.
    pub fn pile(&self, cell: Word) -> Vec<Word> {
        self.memory.pile(cell)
    }

    /// The pieces on a cell, from the top.
    pub fn downwards(&self, cell: Word) -> impl Iterator<Item = Word> {
        self.memory.downwards(cell)
    }

    /// The piece on a cell or on top of its pile, or `NONE`.
    pub fn occupant(&self, cell: Word) -> Word {
        self.memory.occupant(cell)
    }

    /// Takes every piece out of play, and then makes the pieces from number 0 be these.
    pub fn set_pieces(&mut self, pieces: &[PieceState]) -> RunResult {
        for piece in 0..self.pieces_made() {
            self.memory.lift_piece(piece);
        }
        for (number, piece) in (0..).zip(pieces) {
            let program = &self.program;
            let renewed = self
                .memory
                .renew_piece(program, number, piece.kind, piece.owner);
            renewed.map_err(Fault::without_site)?;
        }
        let mut from_lowest: Vec<(Word, &PieceState)> = (0..).zip(pieces).collect();
        from_lowest.sort_by_key(|(_, piece)| piece.level);
        for (number, piece) in from_lowest {
            let placed = self.memory.put_on_cell(number, piece.cell);
            placed.map_err(Fault::without_site)?;
        }
        // A piece with no kind has marked its cell in the set that answers for an absent kind.
        self.write_set(Layout::KIND_CELLS.at(NONE), Bits::EMPTY);
        Ok(())
    }

    /// Clears the board but for one piece of the first seat's, to see how it moves.
    pub fn show_alone(&mut self, kind: KindId, cell: Cell) -> RunResult {
        self.set_pieces(&[])?;
        let made = self.memory.make_piece(&self.program, kind.word(), 0);
        let piece = made.map_err(Fault::without_site)?;
        self.memory
            .put_on_cell(piece, cell.word())
            .map_err(Fault::without_site)
    }

    /// Makes a piece that is not yet anywhere, if it has a kind and an owner and there is room.
    pub fn make_piece(&mut self, kind: Word, owner: Word) -> Option<Word> {
        let can_be_nobodys = self.program.components.has_neutral_pieces;
        let owner = if owner == NONE && can_be_nobodys {
            NOBODY
        } else {
            owner
        };
        match self.memory.make_piece(&self.program, kind, owner) {
            Ok(NONE) | Err(_) => None,
            Ok(piece) => Some(piece),
        }
    }

    /// Gives a piece another kind and owner, and puts it on a cell, or else out of play.
    pub fn rearrange(&mut self, piece: Word, state: PieceState) -> RunResult {
        self.memory.lift_piece(piece);
        self.disguise(piece, state.kind, state.owner);
        self.memory
            .put_on_cell(piece, state.cell)
            .map_err(Fault::without_site)
    }

    /// Gives a piece another kind and owner where it stands.
    pub fn disguise(&mut self, piece: Word, kind: Word, owner: Word) {
        self.memory.set_kind(piece, kind);
        self.memory
            .set_owner(&self.program.components, piece, owner);
        self.memory.mark_all_dirty();
    }

    /// What a zone holds, top first.
    pub fn stacked(&self, zone: Word) -> Vec<Word> {
        self.memory.stacked(&self.program, zone).collect()
    }

    /// Makes a zone hold just these, top first. Whatever else it held is then out of play.
    pub fn restack(&mut self, zone: Word, items: &[Word]) {
        self.memory.restack(&self.program, zone, items);
    }

    pub fn chance_used(&self) -> ChanceUsed {
        self.memory.chance.state.used()
    }

    /// Goes on with a seed's luck, from where that much of it has been used.
    pub fn set_chance(&mut self, seed: u64, used: ChanceUsed) {
        self.memory.chance.state = ChanceState::after(seed, used);
    }

    /// The hash of each position that `repeats` has counted, oldest first.
    pub fn past_positions(&self) -> Vec<u64> {
        self.past_positions_after(0)
    }

    /// How many positions `repeats` has counted.
    pub fn past_position_count(&self) -> usize {
        self.word(self.memory.layout.history_length) as usize
    }

    /// The hash of each position that `repeats` has counted, but for the first `skipped`.
    pub fn past_positions_after(&self, skipped: usize) -> Vec<u64> {
        let length = self.past_position_count();
        self.memory.history.hashes(skipped, length)
    }

    /// Puts back what [`Self::past_positions_after`] gave, after another line of play has been
    /// counted in its place.
    pub fn put_back_past_positions(&mut self, skipped: usize, hashes: &[u64]) {
        self.memory.history.truncate(skipped);
        for &hash in hashes {
            self.memory.history.record(hash);
        }
    }

    /// Makes `repeats` count from here. Whatever is counted next writes over the history.
    pub fn forget_past_positions(&mut self) {
        self.write_word(self.memory.layout.history_length, 0);
    }

    pub fn set_past_positions(&mut self, hashes: &[u64]) {
        self.memory.history = History::default();
        for &hash in hashes {
            self.memory.history.record(hash);
        }
        self.write_word(self.memory.layout.history_length, hashes.len() as Word);
    }
}
