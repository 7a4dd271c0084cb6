//! Making, moving and changing pieces, so that every way of finding them stays true.
//!
//! A method that is generic over `B` is given the width of the board, or [`ANY_WIDTH`].

use super::history::mix;
use super::{ANY_WIDTH, Memory};
use crate::model::{Bits, Components, NOBODY, NONE, Word};
use crate::vm::bytecode::{Program, SetAddress, WordAddress};
use crate::vm::fault::FaultKind;

/// Odd numbers that look random, as in Zobrist hashing: for cells, then seats, then kinds.
static KEYS: [u64; 2048] = {
    let mut keys = [0; 2048];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = mix(mix(0, index as u64), 0) | 1;
        index += 1;
    }
    keys
};
const FIRST_SEAT_KEY: Word = 1000;
const FIRST_KIND_KEY: Word = 1024;

#[inline(always)]
fn key(index: Word) -> u64 {
    KEYS[index as usize % KEYS.len()]
}

pub(super) fn zone_key(zone: Word) -> u64 {
    mix(mix(1, zone as u64), 1) | 1
}

/// The owner that a piece gets when rules ask for one, unless they have asked for nothing. An
/// absent player is such a nothing, except for a kind that is neutral.
fn owner_asked_for(components: &Components, kind: Word, owner: Word) -> Option<Word> {
    let is_neutral = || {
        components
            .kinds
            .get(kind as usize)
            .is_some_and(|kind| kind.is_neutral)
    };
    match owner {
        NOBODY => Some(NONE),
        NONE if !is_neutral() => None,
        _ => Some(owner),
    }
}

/// A piece's kind or its owner, as the engine keeps it.
#[derive(Clone, Copy)]
struct PieceFeature {
    /// For each piece, its value.
    values: WordAddress,
    /// For each value, the pieces that have it.
    holders: SetAddress,
}

impl Memory {
    #[inline(always)]
    pub fn occupant(&self, cell: Word) -> Word {
        self.words[self.layout.occupant.at(cell)]
    }

    #[inline(always)]
    pub fn cell_of(&self, piece: Word) -> Word {
        self.words[self.layout.cell_of.at(piece)]
    }

    #[inline(always)]
    pub fn kind_of(&self, piece: Word) -> Word {
        self.words[self.layout.kind_of.at(piece)]
    }

    #[inline(always)]
    pub fn owner_of(&self, piece: Word) -> Word {
        self.words[self.layout.owner_of.at(piece)]
    }

    #[inline(always)]
    fn zone_of(&self, piece: Word) -> Word {
        self.words[self.layout.piece_stacks.zone.at(piece)]
    }

    #[inline(always)]
    pub fn is_nowhere(&self, piece: Word) -> bool {
        self.cell_of(piece) == NONE && self.zone_of(piece) == NONE
    }

    #[inline(always)]
    pub fn is_empty_cell<const B: usize>(&self, cell: Word) -> bool {
        self.sets.contains::<B>(self.layout.empty, cell)
    }

    /// Adds a piece's key, times the key of a place, to the hash. A negated key takes it out.
    ///
    /// The hash is a sum and not an exclusive or, so that like pieces in one zone do not cancel.
    #[inline(always)]
    pub(super) fn add_to_hash(&mut self, piece: Word, place_key: u64) {
        let owner_key = key(FIRST_SEAT_KEY + self.owner_of(piece));
        let kind_key = key(FIRST_KIND_KEY + self.kind_of(piece));
        let term = owner_key.wrapping_mul(kind_key).wrapping_mul(place_key);
        let mut hash = self.sets.read::<1>(self.layout.hash);
        hash.0[0] = hash.0[0].wrapping_add(term);
        self.sets.write(self.layout.hash, hash);
    }

    /// Flips some bits, in the word that has `cell`, of each set that says where a piece stands.
    #[inline(always)]
    fn flip_cells<const B: usize>(&mut self, piece: Word, cell: Word, bits: u64) {
        let of_kind = self.layout.kind_cells.at(self.kind_of(piece));
        let of_owner = self.layout.owner_cells.at(self.owner_of(piece));
        let plane = self.sets.plane_of::<B>(cell);
        plane[of_kind.index()] ^= bits;
        plane[of_owner.index()] ^= bits;
        // A piece that is nobody's has just marked the set that answers for an absent player.
        plane[self.layout.owner_cells.at(NONE).index()] = 0;
        plane[self.layout.empty.index()] ^= bits;
        plane[self.layout.occupied.index()] ^= bits;
    }

    /// Moves a piece from its cell to an empty one, and leaves the hash as it is.
    #[inline(always)]
    pub fn move_unhashed<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        self.words[self.layout.cell_of.at(piece)] = to;
        self.words[self.layout.occupant.at(from)] = NONE;
        self.words[self.layout.occupant.at(to)] = piece;
        if B == 1 {
            self.flip_cells::<B>(piece, from, Bits::bit(from) | Bits::bit(to));
        } else {
            self.flip_cells::<B>(piece, from, Bits::bit(from));
            self.flip_cells::<B>(piece, to, Bits::bit(to));
        }
    }

    /// Puts a piece that is off the board on an empty cell, and leaves the hash as it is.
    #[inline(always)]
    pub(super) fn enter_unhashed<const B: usize>(&mut self, piece: Word, cell: Word) {
        self.use_piece(piece);
        self.words[self.layout.cell_of.at(piece)] = cell;
        self.words[self.layout.occupant.at(cell)] = piece;
        self.flip_cells::<B>(piece, cell, Bits::bit(cell));
        self.placement_changed();
    }

    /// Takes a piece off its cell, and leaves the hash as it is.
    #[inline(always)]
    pub fn leave_unhashed<const B: usize>(&mut self, piece: Word, cell: Word) {
        self.words[self.layout.cell_of.at(piece)] = NONE;
        self.words[self.layout.occupant.at(cell)] = NONE;
        self.flip_cells::<B>(piece, cell, Bits::bit(cell));
        self.placement_changed();
    }

    /// Moves a piece from its cell to an empty one.
    #[inline(always)]
    pub fn move_piece<const B: usize>(&mut self, piece: Word, from: Word, to: Word) {
        self.add_to_hash(piece, key(to).wrapping_sub(key(from)));
        self.move_unhashed::<B>(piece, from, to);
    }

    /// Puts a piece that is nowhere on an empty cell.
    #[inline(always)]
    pub fn enter_board<const B: usize>(&mut self, piece: Word, cell: Word) {
        self.enter_unhashed::<B>(piece, cell);
        self.add_to_hash(piece, key(cell));
    }

    #[inline(always)]
    pub(super) fn leave_board(&mut self, piece: Word, cell: Word) {
        self.leave_unhashed::<ANY_WIDTH>(piece, cell);
        self.add_to_hash(piece, key(cell).wrapping_neg());
    }

    /// Takes a piece off its cell or out of its zone, so that it is nowhere.
    #[inline(never)]
    pub fn lift_piece(&mut self, piece: Word) {
        if let Some(piles) = self.layout.piles
            && self.place_of(piece) != NONE
        {
            self.take_from_pile(piles, piece);
            return;
        }
        let cell = self.cell_of(piece);
        if cell != NONE {
            self.leave_board(piece, cell);
            return;
        }
        let zone = self.unstack::<ANY_WIDTH>(self.layout.piece_stacks, piece);
        if zone != NONE {
            self.add_to_hash(piece, zone_key(zone).wrapping_neg());
        }
    }

    /// Whether putting a piece on a cell changes anything. It is a fault if another stands there.
    pub fn would_move(&self, piece: Word, cell: Word) -> Result<bool, FaultKind> {
        if piece == NONE || cell == NONE || cell == self.cell_of(piece) {
            return Ok(false);
        }
        if !self.is_empty_cell::<ANY_WIDTH>(cell) {
            return Err(FaultKind::CellTaken(cell));
        }
        Ok(true)
    }

    /// Puts a piece on a cell, from wherever it is.
    pub fn put_on_cell(&mut self, piece: Word, cell: Word) -> Result<(), FaultKind> {
        if let Some(piles) = self.layout.piles {
            if piece != NONE && cell != NONE {
                self.lift_piece(piece);
                self.push_on_pile(piles, piece, cell);
            }
        } else if self.would_move(piece, cell)? {
            self.lift_piece(piece);
            self.enter_board::<ANY_WIDTH>(piece, cell);
        }
        Ok(())
    }

    #[inline(always)]
    fn kind_feature(&self) -> PieceFeature {
        PieceFeature {
            values: self.layout.kind_of,
            holders: self.layout.kind_pieces,
        }
    }

    #[inline(always)]
    fn owner_feature(&self) -> PieceFeature {
        PieceFeature {
            values: self.layout.owner_of,
            holders: self.layout.owner_pieces,
        }
    }

    pub fn set_kind(&mut self, piece: Word, kind: Word) {
        if kind != NONE {
            self.change_feature(piece, self.kind_feature(), kind);
        }
    }

    pub fn set_owner(&mut self, components: &Components, piece: Word, owner: Word) {
        if let Some(owner) = owner_asked_for(components, self.kind_of(piece), owner) {
            self.change_feature(piece, self.owner_feature(), owner);
        }
    }

    #[inline(never)]
    fn change_feature(&mut self, piece: Word, feature: PieceFeature, value: Word) {
        if let Some(piles) = self.layout.piles
            && self.place_of(piece) != NONE
        {
            self.while_uncovered(piles, piece, |memory| {
                memory.change_unburied(piece, feature, value)
            });
        } else if piece != NONE {
            self.change_unburied(piece, feature, value);
        }
    }

    #[inline(always)]
    fn change_unburied(&mut self, piece: Word, feature: PieceFeature, value: Word) {
        self.use_piece(piece);
        let cell = self.cell_of(piece);
        let zone = self.zone_of(piece);

        // The hash and the sets of cells go by kind and owner, so the piece leaves them meanwhile.
        if cell != NONE {
            self.leave_board(piece, cell);
        } else if zone != NONE {
            self.add_to_hash(piece, zone_key(zone).wrapping_neg());
        }
        self.replace_feature(piece, feature, value);
        if cell != NONE {
            self.enter_board::<ANY_WIDTH>(piece, cell);
        } else if zone != NONE {
            self.add_to_hash(piece, zone_key(zone));
        }
    }

    /// The set that answers for an absent value never gains a piece.
    fn replace_feature(&mut self, piece: Word, feature: PieceFeature, value: Word) {
        let holders = feature.holders.at(self.words[feature.values.at(piece)]);
        self.sets.plane_of::<ANY_WIDTH>(piece)[holders.index()] &= !Bits::bit(piece);
        self.words[feature.values.at(piece)] = NONE;
        self.placement_changed();
        if value != NONE {
            self.give_feature::<ANY_WIDTH>(piece, feature, value);
        }
    }

    #[inline(always)]
    fn give_feature<const W: usize>(&mut self, piece: Word, feature: PieceFeature, value: Word) {
        self.words[feature.values.at(piece)] = value;
        self.sets.plane_of::<W>(piece)[feature.holders.at(value).index()] |= Bits::bit(piece);
        self.placement_changed();
    }

    /// Whether there is a piece number that has not been given out.
    #[inline(always)]
    pub fn has_fresh_piece(&self, program: &Program) -> bool {
        (self.words[self.layout.made] as usize) < program.components.piece_room
    }

    /// Makes a piece with the next number, of which there must be one. `W` fits a set of pieces.
    #[inline(always)]
    pub fn make_fresh_piece<const W: usize>(&mut self, kind: Word, owner: Word) -> Word {
        let piece = self.words[self.layout.made];
        self.words[self.layout.made] += 1;
        self.use_piece(piece);
        self.give_feature::<W>(piece, self.kind_feature(), kind);
        self.give_feature::<W>(piece, self.owner_feature(), owner);
        piece
    }

    /// Makes a piece, which is nowhere. With no kind, or no owner that it can have, it gives `NONE`.
    ///
    /// The number of a removed piece is used again only when no fresh one is left.
    pub fn make_piece(
        &mut self,
        program: &Program,
        kind: Word,
        owner: Word,
    ) -> Result<Word, FaultKind> {
        let owner = owner_asked_for(&program.components, kind, owner);
        let Some(owner) = owner.filter(|_| kind != NONE) else {
            return Ok(NONE);
        };
        let mut piece = self.words[self.layout.made];
        if !self.has_fresh_piece(program) {
            let is_removed = |&old: &Word| self.is_nowhere(old) && self.place_of(old) == NONE;
            piece = (0..piece).find(is_removed).ok_or(FaultKind::NoRoom)?;
        }
        self.renew_piece(program, piece, kind, owner)?;
        Ok(piece)
    }

    /// Gives a kind and an owner to a piece that is nowhere, or to the next that has yet to be
    /// made.
    pub fn renew_piece(
        &mut self,
        program: &Program,
        piece: Word,
        kind: Word,
        owner: Word,
    ) -> Result<(), FaultKind> {
        if piece >= self.words[self.layout.made] {
            if !self.has_fresh_piece(program) {
                return Err(FaultKind::NoRoom);
            }
            self.words[self.layout.made] += 1;
        }
        self.use_piece(piece);
        self.replace_feature(piece, self.kind_feature(), kind);
        self.replace_feature(piece, self.owner_feature(), owner);
        Ok(())
    }

    pub(super) fn place_starting_pieces(&mut self, program: &Program) -> Result<(), FaultKind> {
        for start in &program.starting_pieces {
            let piece = self.make_piece(program, start.kind.word(), start.owner)?;
            self.put_on_cell(piece, start.cell)?;
            self.put_piece(piece, start.zone);
        }
        Ok(())
    }
}
