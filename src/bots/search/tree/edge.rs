//! What the playouts have found of one move after one sequence of moves.

use super::NodeId;
use super::proof::Proof;
use crate::bots::fingerprints::MoveFingerprint;
use crate::vm::MoveTag;

/// Once a move has had about this many playouts of its own, they count for as much as all those in
/// which it was only made later.
const VISITS_TO_OUTWEIGH_LATER: f32 = 100.0;
/// A move that has not been tried comes before any that has, where nothing else speaks for it.
const UNTRIED_BONUS: f32 = 10.0;

/// The rewards of some playouts, for whoever made a move in them.
#[derive(Clone, Copy, Default)]
pub struct RewardTally {
    pub count: f32,
    pub total: f32,
}

impl RewardTally {
    #[inline]
    pub fn add(&mut self, reward: f32) {
        self.count += 1.0;
        self.total += reward;
    }

    #[inline]
    pub fn mean(self) -> f32 {
        self.total / self.count.max(1.0)
    }
}

pub struct SearchEdge {
    pub fingerprint: MoveFingerprint,
    pub tag: MoveTag,
    /// The node for what follows, once the move has been tried often enough to have one.
    pub child: Option<NodeId>,
    /// How often the move could have been chosen, since it is not legal in every determinisation.
    pub availability: f32,
    /// The playouts that began with the move.
    pub first: RewardTally,
    /// A prior, and those in which the move was made at any time: "all moves as first".
    pub at_any_time: RewardTally,
    pub proof: Option<Proof>,
}

impl SearchEdge {
    /// The mean reward, plus a bonus for a move that has seldom been tried, as in UCB1. The prior
    /// only orders the moves that have not been.
    #[inline]
    pub fn upper_bound(&self, exploration: f32) -> f32 {
        if self.first.count == 0.0 {
            return UNTRIED_BONUS + self.at_any_time.mean();
        }
        self.first.mean() + exploration * self.uncertainty(self.first.count)
    }

    /// The same, for a mean that leans on the playouts which made the move later, until it has
    /// enough of its own. This is Gelly and Silver's rapid action value estimate.
    #[inline]
    pub fn rapid_upper_bound(&self, exploration: f32) -> f32 {
        let later = self.at_any_time;
        let weight = VISITS_TO_OUTWEIGH_LATER / (VISITS_TO_OUTWEIGH_LATER + later.count);
        let total = self.first.total + weight * later.total;
        let count = self.first.count + weight * later.count;
        total / count + exploration * self.uncertainty(self.first.count + 1.0)
    }

    #[inline]
    fn uncertainty(&self, visits: f32) -> f32 {
        (rough_logarithm(self.availability + 1.0) / visits).sqrt()
    }
}

/// The natural logarithm to within 0.06, read off a number's bits. Unlike the library's, it is the
/// same on every platform.
#[inline]
fn rough_logarithm(number: f32) -> f32 {
    let one = 1f32.to_bits();
    let doubling = 2f32.to_bits() - one;
    (number.to_bits() - one) as f32 * (std::f32::consts::LN_2 / doubling as f32)
}
