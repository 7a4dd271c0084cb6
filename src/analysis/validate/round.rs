//! What a sample keeps of each round that it plays.

use crate::analysis::explorer::PlayStyle;
use crate::model::{Bits, Seat, Word};

/// One round of a sampled game.
#[derive(Clone, Copy)]
pub struct SampledRound {
    pub style: PlayStyle,
    /// The seed of the game, which together with the style is enough to play it again.
    pub seed: u64,
    pub number: Word,
    /// Whether it was the first round that was played in its game.
    pub is_first: bool,
    /// Who made the round's first move. Answers to questions before that do not count.
    pub opener: Option<Seat>,
    /// Whether anyone but the opener made a move.
    pub is_contested: bool,
    /// How many moves and answers were made.
    pub length: usize,
    /// A drawn round has an empty set of victors, and one that was given up has no set.
    pub victors: Option<Bits>,
}

impl SampledRound {
    pub fn is_unfinished(&self) -> bool {
        self.victors.is_none()
    }

    pub fn is_drawn(&self) -> bool {
        self.victors.is_some_and(|victors| victors.is_empty())
    }

    pub fn is_won(&self) -> bool {
        self.victors.is_some_and(|victors| !victors.is_empty())
    }

    /// Whether the round was won before a second player had moved.
    pub fn is_walkover(&self) -> bool {
        self.is_won() && !self.is_contested
    }

    /// The index of the seat that is `place` seats after the opener. If nobody moved, places are
    /// counted from the first seat.
    pub fn seat_at(&self, place: usize, seats: usize) -> usize {
        let opener = self.opener.map_or(0, Seat::index);
        (opener + place) % seats
    }

    /// The part of the win that went to whoever sat `place` seats after the opener.
    pub fn win_share_at(&self, place: usize, seats: usize) -> f64 {
        let seat = self.seat_at(place, seats) as Word;
        match self.victors {
            Some(victors) if victors.contains(seat) => 1.0 / f64::from(victors.count()),
            _ => 0.0,
        }
    }
}
