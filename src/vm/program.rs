//! A compiled game.

use super::{DirtyFlags, Extent, Label, Layout, Op, SetAddress, TableIndex, WordAddress};
use crate::model::{ActionId, Bits, Components, KindId, Offset, Seat, Site, Type, Word};

#[derive(Debug, Default)]
pub struct Program {
    pub components: Components,
    pub layout: Layout,
    pub code: Vec<Op>,
    /// For each instruction, its place in `origins`. The engine's own have none.
    pub sites: Vec<Option<usize>>,
    /// A site, and the one that it stands in or was inlined into.
    pub origins: Vec<(Site, Option<usize>)>,
    /// Constants, and the starting values of the state.
    pub words: Vec<(WordAddress, Word)>,
    pub sets: Vec<(SetAddress, Bits)>,
    /// The most members that a set of this game can have.
    pub members: usize,
    pub starts: Vec<StartingPiece>,
    pub lasting_zones: Vec<Word>,
    /// The top of the deck after its first shuffle.
    pub stack: Vec<Word>,

    pub patterns: Vec<Pattern>,
    pub shifts: Vec<Offset>,
    /// The kinds that attack by a fixed pattern, with that pattern reversed.
    pub attacks: Vec<(KindId, Pattern)>,
    pub offers: Vec<OfferSite>,
    pub questions: Vec<QuestionSite>,
    pub frames: Vec<Frame>,
    /// The tests that depend on a zone, or on which pieces are on the board.
    pub reading_placement: DirtyFlags,
    /// Those that last until moves are next offered.
    pub reading_offers: DirtyFlags,
    pub actions: Vec<ActionCode>,
    pub entries: EntryPoints,
}

impl Program {
    /// Where an instruction comes from, innermost first.
    pub fn sites_of(&self, at: usize) -> impl Iterator<Item = Site> {
        std::iter::successors(self.sites[at], |&origin| self.origins[origin].1)
            .map(|origin| self.origins[origin].0)
    }
}

/// Leaps, each with the most times that it can be repeated.
pub type Pattern = Vec<(Offset, Word)>;

/// A piece at the start of a round: on its cell, or else in its zone.
#[derive(Clone, Copy, Debug)]
pub struct StartingPiece {
    pub kind: KindId,
    pub owner: Seat,
    pub cell: Word,
    pub zone: Word,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OfferSite {
    pub action: ActionId,
    /// The argument that the set's members fill.
    pub slot: usize,
    /// Whether arguments besides that one and the first stand in the argument registers.
    pub more: bool,
    /// The leap that leads from the first argument to each member, if there is one.
    pub shift: Option<TableIndex>,
    /// Whether its moves must still pass the action's check.
    pub is_checked: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct QuestionSite {
    pub player: WordAddress,
    pub prompt: WordAddress,
    /// The register of the options: a set or a list, by their type.
    pub options: u16,
    pub ty: Type,
    pub secret: bool,
}

/// The registers of one function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub start: Extent,
    pub end: Extent,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ActionCode {
    /// Asks the bans that offering the move left open.
    pub check: Option<Label>,
    pub play: Label,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EntryPoints {
    pub start: Label,
    pub next_round: Label,
    pub end_round: Label,
    pub offer: Label,
    pub stuck: Label,
    /// Ends a round in which nobody can move and no rule says what happens.
    pub dead_end: Label,
}
