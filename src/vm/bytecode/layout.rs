//! Where the engine keeps its own state.
//!
//! Each bank holds what lasts a round, then what lasts the match, then registers. Constants fill it
//! from the far end. The slot before an array holds what an absent index reads.

use serde::{Deserialize, Serialize};

use super::{SetAddress, WordAddress};
use crate::model::{Item, Word, limits};

/// The size of a bank. Any 16-bit address is in range, so no access is checked.
pub const BANK: usize = 1 << 16;

/// A move's arguments. Those that its action does not have are `NONE`.
pub type MoveArguments = [Word; limits::ACTION_PARAMETERS];

/// A number of slots, or a boundary, in each bank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub words: usize,
    pub sets: usize,
}

/// The doubly linked lists that keep pieces, or cards, in order in their zones.
///
/// Each is an array with an entry for every piece, or for every card.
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
    /// A [`Phase`].
    pub phase: WordAddress,
    /// Whether the first shuffle has been made.
    pub shuffled: WordAddress,
    /// How many positions of the history belong to this state.
    pub history_length: WordAddress,
    /// For each piece, its cell.
    pub cell_of: WordAddress,
    /// For each piece, its kind.
    pub kind_of: WordAddress,
    /// For each piece, its owner.
    pub owner_of: WordAddress,

    /// For each seat, the cells on which its pieces stand.
    pub owner_cells: SetAddress,
    /// For each kind, its pieces, wherever they are.
    pub kind_pieces: SetAddress,
    /// For each seat, its pieces, wherever they are.
    pub owner_pieces: SetAddress,

    pub piece_stacks: Stacks,
    pub card_stacks: Stacks,
    /// For each zone, the piece or card on top.
    pub top: WordAddress,
    /// For each zone, the pieces or cards in it.
    pub contents: SetAddress,

    /// The registers in which the host passes arguments to an entry point.
    pub arguments: WordAddress,
    /// The register in which a function gives a word.
    pub result: WordAddress,
    /// The register in which a function gives a set.
    pub set_result: SetAddress,

    pub piles: Option<PileLayout>,
    /// Whether the hash is left as it is, since neither the rules nor a search will read it.
    pub is_unhashed: bool,
}

/// What only a board with piles has. All the other arrays know only the top of each pile, and
/// `piece_stacks.below` links that to the rest.
#[derive(Clone, Copy, Debug)]
pub struct PileLayout {
    /// For each piece, the cell in whose pile it is.
    pub cells: WordAddress,
    /// For each cell, how many pieces it holds.
    pub heights: WordAddress,
    /// All the pieces on the board.
    pub pieces: SetAddress,
}

/// These come first in their banks, and so are in the same place in every game. That spares each
/// instruction that uses one a load.
impl Layout {
    /// How many piece numbers have been given out.
    pub const MADE: WordAddress = WordAddress(1);
    /// For each cell, the piece on it.
    pub const OCCUPANT: WordAddress = WordAddress(3);
    /// The hash of where the pieces are, in the first word of a set.
    pub const HASH: SetAddress = SetAddress(1);
    /// Side by side, these two would be changed by one slow vector instruction.
    pub const EMPTY: SetAddress = SetAddress(0);
    pub const OCCUPIED: SetAddress = SetAddress(2);
    /// For each kind, the cells on which one stands.
    pub const KIND_CELLS: SetAddress = SetAddress(4);
}

impl Layout {
    pub fn stacks(&self, item: Item) -> Stacks {
        match item {
            Item::Piece => self.piece_stacks,
            Item::Card => self.card_stacks,
        }
    }

    /// The engine's own arrays that have a word for each piece.
    pub(in crate::vm) fn piece_arrays(&self) -> Vec<WordAddress> {
        let Stacks { zone, below, above } = self.piece_stacks;
        let mut arrays = vec![
            self.cell_of,
            self.kind_of,
            self.owner_of,
            zone,
            below,
            above,
        ];
        arrays.extend(self.piles.map(|piles| piles.cells));
        arrays
    }
}

/// How far play has come. The names of the variants are part of the format of saves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Playing,
    /// A round has ended, and its winner may add a rule.
    Amending,
    Over,
}
