//! Checks that rounds end, can be won, and are won by play and not by where one sits.
//!
//! Added rules are judged by comparing careful play with them, `now`, against careful play without
//! them, `before`. A game on its own has nothing to be compared with, and gets fewer checks.

mod attribution;
mod easy_wins;
mod endings;
mod examples;
mod favour;
mod first_turn;
mod handed;
mod instant_wins;
mod shares;

use super::Case;
use super::plan::Conduct;
use super::sample::Sample;
use crate::model::Problem;
pub use shares::{CarefulRounds, MatchStage, Share};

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
            let endless = self.check_rounds_end(sample);
            return endless.or_else(|| self.check_every_seat_wins(sample));
        };
        self.check_outcomes(sample, baseline, Conduct::Plain)
            .or_else(|| self.check_favour(sample, baseline))
            .or_else(|| self.check_late_favours(sample, baseline, Conduct::Plain))
            .or_else(|| self.check_idlers(sample, baseline))
    }

    /// The worst that there is to say of how rounds end under some conduct, at any stage.
    pub(super) fn check_outcomes(
        &self,
        sample: &mut Sample,
        baseline: &Sample,
        conduct: Conduct,
    ) -> Option<Problem> {
        sample.confirm_favours(conduct);
        let checks: [StageCheck<Self>; 6] = [
            Self::check_handed,
            Self::check_won_by_all,
            Self::check_walkovers_by_ploy,
            Self::check_hardly_won,
            Self::check_dragging,
            Self::check_brevity,
        ];
        let mut checks = checks.into_iter();
        checks.find_map(|check| self.check_each_stage(check, sample, baseline, conduct))
    }

    /// A warning if some role is favoured in one late round, or by ploys.
    pub(super) fn check_late_favours(
        &self,
        sample: &Sample,
        baseline: &Sample,
        conduct: Conduct,
    ) -> Option<Problem> {
        self.check_each_stage(Self::check_late_favour, sample, baseline, conduct)
    }

    /// Every stage is compared with the baseline's first rounds, of which there are most.
    fn check_each_stage(
        &self,
        check: StageCheck<Self>,
        sample: &Sample,
        baseline: &Sample,
        conduct: Conduct,
    ) -> Option<Problem> {
        let before = CarefulRounds::first(baseline);
        let mut stages = sample.stages(conduct).into_iter();
        stages.find_map(|stage| check(self, CarefulRounds::with(sample, stage, conduct), before))
    }
}

/// A check of the rounds of one stage, `now`, against the first rounds of the baseline.
type StageCheck<C> = fn(&C, CarefulRounds, CarefulRounds) -> Option<Problem>;
