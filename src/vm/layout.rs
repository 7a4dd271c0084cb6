//! Where the engine keeps its own state.
//!
//! Each bank holds what lasts a round, then what lasts the match, then registers. Constants fill it from the far end.
//! The slot before an array holds what an absent index reads.

use super::{SetAddress, WordAddress};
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
    pub zone: WordAddress,
    pub below: WordAddress,
    pub above: WordAddress,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub round_end: Extent,
    pub state_end: Extent,
    pub registers_end: Extent,

    pub me: WordAddress,
    pub turn: WordAddress,
    pub round: WordAddress,
    /// Who won the last round to end.
    pub victors: SetAddress,
    /// One of [`Phase`].
    pub phase: WordAddress,
    /// Whether the first shuffle has been made.
    pub shuffled: WordAddress,
    /// How much of the history belongs to this state.
    pub remembered: WordAddress,
    /// How many pieces have been used.
    pub made: WordAddress,
    /// The hash of the placement, in its first word.
    pub hash: SetAddress,

    pub occupant: WordAddress,
    pub cell_of: WordAddress,
    pub kind_of: WordAddress,
    pub owner_of: WordAddress,
    pub empty: SetAddress,
    pub occupied: SetAddress,
    pub kind_cells: SetAddress,
    pub owner_cells: SetAddress,
    pub kind_pieces: SetAddress,
    pub owner_pieces: SetAddress,

    pub piece_stacks: Stacks,
    pub card_stacks: Stacks,
    pub top: WordAddress,
    pub contents: SetAddress,

    /// What the host passes to an entry point.
    pub arguments: WordAddress,
    pub result: WordAddress,
    pub set_result: SetAddress,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Playing,
    Amending,
    Over,
}

impl WordAddress {
    #[inline(always)]
    pub fn at(self, index: Word) -> WordAddress {
        WordAddress(self.0.wrapping_add(index as u16))
    }
}

impl SetAddress {
    #[inline(always)]
    pub fn at(self, index: Word) -> SetAddress {
        SetAddress(self.0.wrapping_add(index as u16))
    }
}
