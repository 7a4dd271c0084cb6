//! Several pieces on one cell.
//!
//! Only the top of a pile is the cell's occupant, so movement and every set of cells work as they
//! do without piles. The others are buried: each is linked from the one above it.

use std::iter::successors;

use super::history::mix;
use super::{ANY_WIDTH, Memory};
use crate::model::{Bits, NONE, Word};
use crate::vm::bytecode::PileLayout;

/// What a buried piece's place is in the hash. It has the level, so that order counts.
fn buried_key(cell: Word, level: Word) -> u64 {
    mix(mix(2, cell as u64), level as u64) | 1
}

impl Memory {
    /// The cell that a piece is on, even under others.
    pub fn place_of(&self, piece: Word) -> Word {
        match self.layout.piles {
            Some(piles) => self.words[piles.cells.at(piece)],
            None => self.cell_of(piece),
        }
    }

    /// The pieces on a cell, from the bottom.
    pub fn pile(&self, cell: Word) -> Vec<Word> {
        let mut pile: Vec<Word> = self.downwards(cell).collect();
        pile.reverse();
        pile
    }

    /// The pieces on a cell, from the top.
    pub fn downwards(&self, cell: Word) -> impl Iterator<Item = Word> {
        self.down_from(self.occupant(cell))
    }

    /// How many pieces a piece on the board lies on.
    pub fn level_of(&self, piece: Word) -> Word {
        self.down_from(self.under(piece)).count() as Word
    }

    fn down_from(&self, piece: Word) -> impl Iterator<Item = Word> {
        let pieces = successors(Some(piece), |&upper| Some(self.under(upper)));
        pieces.take_while(|&piece| piece != NONE)
    }

    fn under(&self, piece: Word) -> Word {
        if self.layout.piles.is_none() || self.place_of(piece) == NONE {
            return NONE;
        }
        self.words[self.layout.piece_stacks.below.at(piece)]
    }

    /// Puts a piece that is nowhere on top of whatever a cell holds.
    pub(super) fn push_on_pile(&mut self, piles: PileLayout, piece: Word, cell: Word) {
        let covered = self.occupant(cell);
        let height = self.words[piles.heights.at(cell)];
        if covered != NONE {
            self.relocate::<ANY_WIDTH>(covered, cell, NONE);
            self.add_to_hash(covered, buried_key(cell, height - 1));
        }
        self.relocate::<ANY_WIDTH>(piece, NONE, cell);
        self.words[self.layout.piece_stacks.below.at(piece)] = covered;
        self.words[piles.cells.at(piece)] = cell;
        self.words[piles.heights.at(cell)] = height + 1;
        self.flip_in_piles(piles, piece);
    }

    /// Takes the top piece off a cell that has one, and gives it.
    fn pop_from_pile(&mut self, piles: PileLayout, cell: Word) -> Word {
        let piece = self.occupant(cell);
        let uncovered = self.under(piece);
        let height = self.words[piles.heights.at(cell)] - 1;
        self.relocate::<ANY_WIDTH>(piece, cell, NONE);
        self.words[self.layout.piece_stacks.below.at(piece)] = NONE;
        self.words[piles.cells.at(piece)] = NONE;
        self.words[piles.heights.at(cell)] = height;
        self.flip_in_piles(piles, piece);
        if uncovered != NONE {
            self.add_to_hash(uncovered, buried_key(cell, height - 1).wrapping_neg());
            self.relocate::<ANY_WIDTH>(uncovered, NONE, cell);
        }
        piece
    }

    fn flip_in_piles(&mut self, piles: PileLayout, piece: Word) {
        self.sets.plane_of::<ANY_WIDTH>(piece)[piles.pieces.index()] ^= Bits::bit(piece);
    }

    /// Does something while a piece that is on the board is on top of its pile. The pieces that
    /// lay on it are then put back, in their order.
    pub(super) fn while_uncovered(
        &mut self,
        piles: PileLayout,
        piece: Word,
        work: impl FnOnce(&mut Memory),
    ) {
        let cell = self.place_of(piece);
        let mut lifted = Vec::new();
        while self.occupant(cell) != piece {
            lifted.push(self.pop_from_pile(piles, cell));
        }
        self.fuel -= lifted.len() as i64;
        work(self);
        for &upper in lifted.iter().rev() {
            self.push_on_pile(piles, upper, cell);
        }
    }

    /// Takes a piece that is on the board out of its pile, which closes up.
    pub(super) fn take_from_pile(&mut self, piles: PileLayout, piece: Word) {
        let cell = self.place_of(piece);
        self.while_uncovered(piles, piece, |memory| {
            memory.pop_from_pile(piles, cell);
        });
    }
}
