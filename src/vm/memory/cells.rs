//! Moves pieces on, onto and off the board, so that every way of finding them stays true.
//!
//! These are most of what a move costs. Many processors let no load pass a store whose address is
//! not yet known, so each method works all its addresses out before it writes anything.
//!
//! A method that is generic over `B` is given the width of the board, or `ANY_WIDTH`.

use super::banks::Planes;
use super::keys::{cell_key, piece_key};
use super::{ANY_WIDTH, Memory};
use crate::model::{BitSet, Bits, NONE, Word};
use crate::vm::bytecode::{BANK, Layout, SetAddress, WordAddress};

/// All that changes when one piece moves, worked out before any of it is written.
struct Relocation {
    piece: Word,
    from: Word,
    to: Word,
    /// Where the piece's cell is kept.
    its_cell: WordAddress,
    /// The sets of cells that it leaves and joins.
    sets: [SetAddress; 4],
    /// The set that answers for an absent player, which a piece that is nobody's must not mark.
    of_nobody: SetAddress,
    hash_change: u64,
}

impl Relocation {
    #[inline(always)]
    fn new(
        layout: &Layout,
        piece: Word,
        [kind, owner]: [Word; 2],
        [from, to]: [Word; 2],
    ) -> Relocation {
        let of_kind = Layout::KIND_CELLS.at(kind);
        let of_owner = layout.owner_cells.at(owner);
        let mut hash_change = 0;
        if !layout.is_unhashed {
            let place_change = cell_key(to).wrapping_sub(cell_key(from));
            hash_change = piece_key(kind, owner).wrapping_mul(place_change);
        }
        Relocation {
            piece,
            from,
            to,
            its_cell: layout.cell_of.at(piece),
            sets: [of_kind, of_owner, Layout::EMPTY, Layout::OCCUPIED],
            of_nobody: layout.owner_cells.at(NONE),
            hash_change,
        }
    }

    #[inline(always)]
    fn apply<const B: usize>(&self, words: &mut [Word; BANK], planes: &mut Planes) {
        let hash = &mut planes.holding::<1>(0)[Layout::HASH.index()];
        *hash = hash.wrapping_add(self.hash_change);
        if B == 1 {
            self.flip(
                planes.holding::<1>(0),
                BitSet::<1>::EMPTY.with(self.from).with(self.to).0[0],
            );
        }
        if B > 1 && self.from != NONE {
            self.flip(planes.holding::<B>(self.from), Bits::bit(self.from));
        }
        if B > 1 && self.to != NONE {
            self.flip(planes.holding::<B>(self.to), Bits::bit(self.to));
        }

        words[self.its_cell.index()] = self.to;
        if self.from != NONE {
            words[Layout::OCCUPANT.at(self.from).index()] = NONE;
        }
        if self.to != NONE {
            words[Layout::OCCUPANT.at(self.to).index()] = self.piece;
        }
    }

    #[inline(always)]
    fn flip(&self, plane: &mut [u64], bits: u64) {
        for index in 0..self.sets.len() {
            plane[self.sets[index].index()] ^= bits;
        }
        plane[self.of_nobody.index()] = 0;
    }
}

impl Memory {
    /// Moves a piece from its cell to an empty one. It comes from nowhere if `from` is `NONE`, and
    /// goes nowhere if `to` is.
    #[inline(always)]
    pub fn relocate<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        let features = [self.kind_of(piece), self.owner_of(piece)];
        let relocation = Relocation::new(&self.layout, piece, features, [from, to]);
        if from == NONE {
            self.use_piece(piece);
        }
        if from == NONE || to == NONE {
            self.placement_changed();
        }
        relocation.apply::<B>(&mut self.words.0, &mut self.sets.planes());
    }

    /// Makes a piece with the next number, of which there must be one. It stands on a cell that was
    /// empty, or is nowhere if that is `NONE`.
    #[inline(always)]
    pub fn make_fresh_piece<const B: usize>(
        &mut self,
        kind: Word,
        owner: Word,
        cell: Word,
    ) -> Word {
        let piece = self.words[Layout::MADE];
        let relocation = Relocation::new(&self.layout, piece, [kind, owner], [NONE, cell]);
        let its_kind = self.layout.kind_of.at(piece);
        let its_owner = self.layout.owner_of.at(piece);
        let of_kind = self.layout.kind_pieces.at(kind);
        let of_owner = self.layout.owner_pieces.at(owner);
        self.use_piece(piece);
        self.placement_changed();

        let words = &mut *self.words.0;
        let mut planes = self.sets.planes();
        words[Layout::MADE.index()] = piece + 1;
        words[its_kind.index()] = kind;
        words[its_owner.index()] = owner;
        let plane = planes.holding_piece(piece);
        plane[of_kind.index()] |= Bits::bit(piece);
        plane[of_owner.index()] |= Bits::bit(piece);
        if cell != NONE {
            relocation.apply::<B>(words, &mut planes);
        }
        piece
    }

    /// Takes the pieces off some cells of a board without piles.
    #[inline(always)]
    pub fn clear_cells<const B: usize>(&mut self, cells: BitSet<B>) {
        let occupied = self.sets.read(Layout::OCCUPIED);
        for cell in cells.intersection(occupied).members() {
            self.relocate::<B>(self.occupant(cell), cell, NONE);
        }
    }

    /// Gives a player the pieces on some cells of a board without piles.
    #[inline(always)]
    pub fn claim_cells<const B: usize>(&mut self, cells: BitSet<B>, owner: Word) {
        let Layout {
            owner_of,
            owner_cells,
            owner_pieces,
            ..
        } = self.layout;
        let cells = cells.intersection(self.sets.read(Layout::OCCUPIED));
        let mut new_hash = self.sets.read::<1>(Layout::HASH).0[0];
        for cell in cells.members() {
            let piece = self.occupant(cell);
            let kind = self.kind_of(piece);
            let old_owner = self.owner_of(piece);
            let key_change = piece_key(kind, owner).wrapping_sub(piece_key(kind, old_owner));
            new_hash = new_hash.wrapping_add(key_change.wrapping_mul(cell_key(cell)));

            self.words[owner_of.at(piece)] = owner;
            let plane = self.sets.plane_of::<B>(cell);
            plane[owner_cells.at(old_owner).index()] &= !Bits::bit(cell);
            plane[owner_cells.at(owner).index()] |= Bits::bit(cell);
            let plane = self.sets.plane_of::<ANY_WIDTH>(piece);
            plane[owner_pieces.at(old_owner).index()] &= !Bits::bit(piece);
            plane[owner_pieces.at(owner).index()] |= Bits::bit(piece);
        }
        if !self.layout.is_unhashed {
            self.sets.write(Layout::HASH, BitSet([new_hash]));
        }
        self.placement_changed();
    }
}
