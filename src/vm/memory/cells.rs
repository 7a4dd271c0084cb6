//! Moves pieces on, onto and off the board, so that every way of finding them stays true.
//!
//! These are most of what a move costs. Many processors let no load pass a store whose address is
//! not yet known, so each method works all its addresses out before it writes anything.
//!
//! A method that is generic over `B` is given the width of the board, or `ANY_WIDTH`.

use super::keys::{cell_key, piece_key};
use super::{ANY_WIDTH, Memory};
use crate::model::{BitSet, Bits, NONE, Word};
use crate::vm::bytecode::{Layout, SetAddress};

/// The sets of cells that change when a piece of one kind and owner comes or goes.
struct Occupancy {
    flipped: [SetAddress; 4],
    /// The set that answers for an absent player, which a piece that is nobody's must not mark.
    of_nobody: SetAddress,
}

impl Occupancy {
    #[inline(always)]
    fn of(layout: &Layout, kind: Word, owner: Word) -> Occupancy {
        let of_kind = layout.kind_cells.at(kind);
        let of_owner = layout.owner_cells.at(owner);
        Occupancy {
            flipped: [of_kind, of_owner, layout.empty, layout.occupied],
            of_nobody: layout.owner_cells.at(NONE),
        }
    }

    #[inline(always)]
    fn flip(&self, plane: &mut [u64], bits: u64) {
        for set in self.flipped {
            plane[set.index()] ^= bits;
        }
        plane[self.of_nobody.index()] = 0;
    }
}

impl Memory {
    /// Moves a piece from its cell to an empty one. It comes from nowhere if `from` is `NONE`, and
    /// goes nowhere if `to` is.
    #[inline(always)]
    pub fn relocate<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        self.relocate_as::<B>(piece, [self.kind_of(piece), self.owner_of(piece)], from, to);
    }

    /// Does what `relocate` does, for a piece whose kind and owner are at hand.
    #[inline(always)]
    pub fn relocate_as<const B: usize>(
        &mut self,
        piece: Word,
        [kind, owner]: [Word; 2],
        from: Word,
        to: Word,
    ) {
        let Layout {
            cell_of,
            occupant,
            hash,
            ..
        } = self.layout;
        let occupancy = Occupancy::of(&self.layout, kind, owner);
        let hash_change =
            piece_key(kind, owner).wrapping_mul(cell_key(to).wrapping_sub(cell_key(from)));
        if from == NONE {
            self.use_piece(piece);
        }
        if from == NONE || to == NONE {
            self.placement_changed();
        }

        let words = &mut *self.words.0;
        let first_plane = self.sets.plane_mut(0);
        first_plane[hash.index()] = first_plane[hash.index()].wrapping_add(hash_change);
        words[cell_of.at(piece).index()] = to;
        if from != NONE {
            words[occupant.at(from).index()] = NONE;
        }
        if to != NONE {
            words[occupant.at(to).index()] = piece;
        }

        if B == 1 {
            occupancy.flip(first_plane, BitSet::<1>::of([from, to]).0[0]);
            return;
        }
        for cell in [from, to] {
            if cell != NONE {
                occupancy.flip(self.sets.plane_of::<B>(cell), Bits::bit(cell));
            }
        }
    }

    /// Takes the pieces off some cells of a board without piles.
    #[inline(always)]
    pub fn clear_cells<const B: usize>(&mut self, cells: BitSet<B>) {
        let occupied = self.sets.read(self.layout.occupied);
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
            hash,
            ..
        } = self.layout;
        let cells = cells.intersection(self.sets.read(self.layout.occupied));
        let mut new_hash = self.sets.read::<1>(hash).0[0];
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
        self.sets.write(hash, BitSet([new_hash]));
        self.placement_changed();
    }
}
