//! Checks that rounds end, can be won, and are won by play and not by where one sits.
//!
//! Added rules are judged by comparing careful play with them, `now`, against careful play without
//! them, `before`. A game on its own has nothing to be compared with, and gets fewer checks.

mod attribution;
mod endings;
mod examples;
mod favour;
mod first_turn;
mod instant_wins;
mod shares;

use super::Case;
use super::sample::Sample;
use crate::model::Problem;
use shares::{CarefulRounds, MatchStage};

impl Case<'_> {
    /// The worst that there is to say about balance. `baseline` is careful play of the game without
    /// the additions that are judged. Both samples may have more games played in them.
    pub(super) fn check_balance(
        &self,
        sample: &mut Sample,
        baseline: Option<&mut Sample>,
    ) -> Option<Problem> {
        if let Some(problem) = self.check_instant_wins(sample, baseline.as_deref()) {
            return Some(problem);
        }
        let Some(baseline) = baseline else {
            return self.check_rounds_end(sample);
        };

        // Every stage is compared with the baseline's first rounds, of which there are most.
        let before = CarefulRounds::first(baseline);
        for stage in MatchStage::ALL {
            let now = CarefulRounds { sample, stage };
            if let Some(problem) = self.check_hardly_won(now, before) {
                return Some(problem);
            }
        }
        for stage in MatchStage::ALL {
            let now = CarefulRounds { sample, stage };
            if let Some(problem) = self.check_dragging(now, before) {
                return Some(problem);
            }
        }
        self.check_favour(sample, baseline)
    }
}
