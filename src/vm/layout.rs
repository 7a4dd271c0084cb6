//! Where the engine keeps its own state.
//!
//! Each bank holds what lasts a round, then what lasts the match, then registers. Constants fill it from the far end.
//! The slot before an array holds what an absent index reads.

use super::{SetAt, WordAt};
use crate::model::{Word, limits};

/// The size of a bank. Any 16-bit address is in range, so no access is checked.
pub const BANK: usize = 1 << 16;

pub type Arguments = [Word; limits::ACTION_PARAMETERS];

/// A count for each bank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub words: usize,
    pub sets: usize,
}

/// The linked lists that keep pieces, or cards, in order in their zones.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stacks {
    pub zone: WordAt,
    pub below: WordAt,
    pub above: WordAt,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub round_end: Extent,
    pub state_end: Extent,
    pub registers_end: Extent,

    pub me: WordAt,
    pub turn: WordAt,
    pub round: WordAt,
    /// Who won the last round to end.
    pub victors: SetAt,
    /// One of [`Phase`].
    pub phase: WordAt,
    /// Whether the first shuffle has been made.
    pub shuffled: WordAt,
    /// How much of the history belongs to this state.
    pub remembered: WordAt,
    /// How many pieces have been used.
    pub made: WordAt,
    /// The hash of the placement, in its first word.
    pub hash: SetAt,

    pub occupant: WordAt,
    pub cell_of: WordAt,
    pub kind_of: WordAt,
    pub owner_of: WordAt,
    pub empty: SetAt,
    pub occupied: SetAt,
    pub kind_cells: SetAt,
    pub owner_cells: SetAt,
    pub kind_pieces: SetAt,
    pub owner_pieces: SetAt,

    pub piece_stacks: Stacks,
    pub card_stacks: Stacks,
    pub top: WordAt,
    pub contents: SetAt,

    /// What the host passes to an entry point.
    pub arguments: WordAt,
    pub result: WordAt,
    pub set_result: SetAt,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Playing,
    Amending,
    Over,
}

impl WordAt {
    #[inline(always)]
    pub fn at(self, index: Word) -> WordAt {
        WordAt(self.0.wrapping_add(index as u16))
    }
}

impl SetAt {
    #[inline(always)]
    pub fn at(self, index: Word) -> SetAt {
        SetAt(self.0.wrapping_add(index as u16))
    }
}
