//! What a sample keeps of each round that it plays.

use super::plan::GamePlan;
use super::roles::RoleHolders;
use crate::model::{Bits, Seat, Word};

/// One round of a sampled game.
#[derive(Clone, Copy)]
pub struct SampledRound {
    pub plan: GamePlan,
    pub number: Word,
    /// Whether it was the first round that was played in its game.
    pub is_first: bool,
    /// Whether all but one player kept from winning it.
    pub is_thrown: bool,
    /// Who was first on turn. A round that was over before that has nobody.
    pub opener: Option<Seat>,
    pub roles: RoleHolders,
    /// Whether anyone but the opener made a move.
    pub is_contested: bool,
    /// How many moves and answers were made.
    pub length: usize,
    /// How many acts the game had once the round had been dealt.
    pub acts_before: usize,
    /// How many acts the game had by the end of the round.
    pub acts: usize,
    /// How many acts the game had once somebody had gained by a ploy in this round.
    pub first_gain: Option<usize>,
    /// How many acts the game had once somebody had gained by a spree of ploys in this round.
    pub spree: Option<usize>,
    /// A drawn round has an empty set of victors, and one that was given up has no set.
    pub victors: Option<Bits>,
}

impl SampledRound {
    /// The plan of its game, without the rounds after this one.
    pub fn plan_up_to_here(&self) -> GamePlan {
        GamePlan {
            rounds: self.number,
            ..self.plan
        }
    }

    pub fn is_unfinished(&self) -> bool {
        self.victors.is_none()
    }

    pub fn is_drawn(&self) -> bool {
        self.victors.is_some_and(|victors| victors.is_empty())
    }

    pub fn is_won(&self) -> bool {
        self.victors.is_some_and(|victors| !victors.is_empty())
    }

    /// Whether a seat won the round, alone or with others.
    pub fn is_won_by(&self, seat: Seat) -> bool {
        self.victors
            .is_some_and(|victors| victors.contains(seat.word()))
    }

    pub fn is_won_alone_by(&self, seat: Seat) -> bool {
        self.victors == Some(Bits::of([seat.word()]))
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
