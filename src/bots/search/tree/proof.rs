//! The solver: how a round is sure to end, where neither luck nor a secret is on the way.

use super::edge::SearchEdge;
use crate::model::{BitSet, Bits, Seat};

/// The end that follows from a move, if everyone then does their best.
#[derive(Clone, Copy)]
pub struct Proof {
    victors: BitSet<1>,
    /// How many decisions away it is.
    distance: u16,
}

/// How an end suits one seat. Better ones compare as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prospect {
    /// A later loss leaves the other side more time to go wrong.
    Loss {
        distance: u16,
    },
    Draw,
    SharedWin {
        nearness: u16,
    },
    Win {
        nearness: u16,
    },
}

impl Proof {
    pub fn of_end(victors: &Bits) -> Proof {
        Proof {
            victors: victors.resized(),
            distance: 0,
        }
    }

    /// What a seat can force with one of these moves, if that is known.
    pub fn of_choice(edges: &[SearchEdge], mover: Seat) -> Option<Proof> {
        let proofs = edges.iter().filter_map(|edge| edge.proof);
        let best = proofs.max_by_key(|proof| proof.prospect(mover))?;
        let is_unbeatable = matches!(best.prospect(mover), Prospect::Win { .. });
        let is_known = is_unbeatable || edges.iter().all(|edge| edge.proof.is_some());
        is_known.then_some(Proof {
            distance: best.distance.saturating_add(1),
            ..best
        })
    }

    pub fn victors(self) -> Bits {
        self.victors.resized()
    }

    pub fn prospect(self, seat: Seat) -> Prospect {
        let distance = self.distance;
        let nearness = u16::MAX - distance;
        match self.victors.count() {
            0 => Prospect::Draw,
            _ if !self.victors.contains(seat.word()) => Prospect::Loss { distance },
            1 => Prospect::Win { nearness },
            _ => Prospect::SharedWin { nearness },
        }
    }

    pub fn is_loss_for(self, seat: Seat) -> bool {
        matches!(self.prospect(seat), Prospect::Loss { .. })
    }
}
