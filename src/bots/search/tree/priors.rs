//! How each move has turned out wherever it was made, which is the first guess at it anywhere else.

use super::edge::RewardTally;
use crate::bots::search::rewards::NEUTRAL_REWARD;
use crate::vm::MoveTag;

/// A prior counts for this many playouts.
const PRIOR_WEIGHT: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct MoveRecord {
    rewards: RewardTally,
    /// The number of the last playout in which the move was made.
    last_made: u32,
}

pub struct Priors {
    records: Vec<MoveRecord>,
    /// The number of the playout that is being learnt from, counted from 1.
    playout: u32,
}

impl Priors {
    pub fn new() -> Priors {
        Priors {
            records: vec![MoveRecord::default(); MoveTag::COUNT],
            playout: 0,
        }
    }

    pub fn of(&self, tag: MoveTag) -> RewardTally {
        let mut rewards = self.records[tag.index()].rewards;
        rewards.add(NEUTRAL_REWARD);
        RewardTally {
            count: PRIOR_WEIGHT,
            total: PRIOR_WEIGHT * rewards.mean(),
        }
    }

    /// Starts to learn from another playout, which is gone through from its end.
    pub fn start_playout(&mut self) {
        self.playout = self.playout.wrapping_add(1);
    }

    #[inline]
    pub fn note_made(&mut self, tag: MoveTag) {
        self.records[tag.index()].last_made = self.playout;
    }

    /// Credits a move with its maker's reward, if it has been noted in this playout, and says
    /// whether it has.
    #[inline]
    pub fn credit_if_made(&mut self, tag: MoveTag, reward: f32) -> bool {
        let record = &mut self.records[tag.index()];
        let was_made = record.last_made == self.playout;
        if was_made {
            record.rewards.add(reward);
        }
        was_made
    }
}
