//! Making, moving and changing pieces, so that every way of finding them stays true.
//!
//! A method that is generic over `B` is given the width of the board, or [`ANY_WIDTH`].

use super::keys::{piece_key, zone_key};
use super::{ANY_WIDTH, Memory};
use crate::model::{Bits, Components, NOBODY, NONE, Word};
use crate::vm::bytecode::{Layout, Program, SetAddress, WordAddress};
use crate::vm::fault::FaultKind;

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
        self.words[Layout::OCCUPANT.at(cell)]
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
        self.sets.contains::<B>(Layout::EMPTY, cell)
    }

    /// Adds a piece's key, times the key of a place, to the hash. A negated key takes it out.
    #[inline(always)]
    pub(super) fn add_to_hash(&mut self, piece: Word, place_key: u64) {
        if self.layout.is_unhashed {
            return;
        }
        let term = piece_key(self.kind_of(piece), self.owner_of(piece)).wrapping_mul(place_key);
        let hash = &mut self.sets.plane_mut(0)[Layout::HASH.index()];
        *hash = hash.wrapping_add(term);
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
            self.relocate::<ANY_WIDTH>(piece, cell, NONE);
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
            self.relocate::<ANY_WIDTH>(piece, NONE, cell);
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
            self.relocate::<ANY_WIDTH>(piece, cell, NONE);
        } else if zone != NONE {
            self.add_to_hash(piece, zone_key(zone).wrapping_neg());
        }
        self.replace_feature(piece, feature, value);
        if cell != NONE {
            self.relocate::<ANY_WIDTH>(piece, NONE, cell);
        } else if zone != NONE {
            self.add_to_hash(piece, zone_key(zone));
        }
    }

    /// The set that answers for an absent value never gains a piece.
    #[inline(always)]
    fn replace_feature(&mut self, piece: Word, feature: PieceFeature, value: Word) {
        let holders = feature.holders.at(self.words[feature.values.at(piece)]);
        self.sets.plane_of::<ANY_WIDTH>(piece)[holders.index()] &= !Bits::bit(piece);
        self.words[feature.values.at(piece)] = NONE;
        self.placement_changed();
        if value != NONE {
            self.words[feature.values.at(piece)] = value;
            self.sets.plane_of::<ANY_WIDTH>(piece)[feature.holders.at(value).index()] |=
                Bits::bit(piece);
        }
    }

    /// Whether there is a piece number that has not been given out.
    #[inline(always)]
    pub fn has_fresh_piece(&self, program: &Program) -> bool {
        (self.words[Layout::MADE] as usize) < program.components.piece_room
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
        let mut piece = self.words[Layout::MADE];
        if !self.has_fresh_piece(program) {
            piece = self.removed_piece().ok_or(FaultKind::NoRoom)?;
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
        if piece >= self.words[Layout::MADE] {
            if !self.has_fresh_piece(program) {
                return Err(FaultKind::NoRoom);
            }
            self.words[Layout::MADE] += 1;
        }
        self.use_piece(piece);
        self.give_features(piece, kind, owner);
        Ok(())
    }

    /// The first piece that has been made, and is nowhere.
    pub(super) fn removed_piece(&self) -> Option<Word> {
        let mut made = 0..self.words[Layout::MADE];
        made.find(|&piece| self.is_nowhere(piece) && self.place_of(piece) == NONE)
    }

    /// Gives a kind and an owner to a piece that is nowhere.
    #[inline(always)]
    pub(super) fn give_features(&mut self, piece: Word, kind: Word, owner: Word) {
        self.replace_feature(piece, self.kind_feature(), kind);
        self.replace_feature(piece, self.owner_feature(), owner);
    }

    /// Takes back the making of a fresh piece, which is nowhere.
    #[inline(always)]
    pub(super) fn unmake_newest_piece(&mut self) {
        let piece = self.words[Layout::MADE] - 1;
        self.words[Layout::MADE] = piece;
        self.give_features(piece, NONE, NONE);
    }

    pub(super) fn place_starting_pieces(&mut self, program: &Program) -> Result<(), FaultKind> {
        for start in &program.starting_pieces {
            let piece = self.make_piece(program, start.kind.word(), start.owner)?;
            self.put_on_cell(piece, start.cell)?;
            self.put_piece::<ANY_WIDTH>(piece, start.zone);
        }
        Ok(())
    }
}
