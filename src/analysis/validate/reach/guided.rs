//! Lets the explorer steer towards the edges of the judged rules.
//!
//! Its games are played again in the sample, which then knows what has applied in them and what has
//! gone wrong. They count towards no rate of wins, since nobody would play like that.

use crate::analysis::conditions::RuleCondition;
use crate::analysis::explorer::{Aim, Explorer, Goal, test_starts};
use crate::analysis::validate::Case;
use crate::analysis::validate::sample::Sample;
use crate::model::Span;

/// The work of the explorer at a whole game, whether or not anything has yet to come up.
const WORK_AT_A_GAME: u64 = 20_000_000;
/// The work of the explorer while something has yet to come up, and again from the tests.
const WORK_OF_SEEKING: u64 = 40_000_000;
/// Each test takes two compilations, so only this many are started from.
const MOST_TESTS: usize = 16;

impl Case<'_> {
    /// Explores from the usual start, and adds to the sample each game that has reached something.
    pub(super) fn explore_edges(&self, unreached: &[RuleCondition], sample: &mut Sample) {
        let work = match (unreached, self.settled_additions) {
            ([], Some(_)) => return,
            ([], None) => WORK_AT_A_GAME,
            _ => WORK_OF_SEEKING,
        };
        let Ok(driver) = Explorer::driver_for(self.game) else {
            return;
        };
        let mut explorer = Explorer::new(sample.series, self.focus(unreached));
        explorer.add_start(driver, None);
        while explorer.work() < work
            && !self.cancel.is_cancelled()
            && let Some(game) = explorer.next_game()
        {
            if game.has_faulted {
                sample.play_record(&game.record);
            }
        }
        // A game that only comes near a condition would swell the chances that it is said to have had.
        let is_wanted = |goal: Goal| match unreached {
            [] => self.files.contains(&goal.span.file),
            _ => goal.aim == Aim::Applies && unreached.iter().any(|it| it.site.span == goal.span),
        };
        for (game, acts) in explorer.best_games(is_wanted) {
            let mut record = game.record.clone();
            record.acts.truncate(acts);
            sample.play_record(&record);
        }
    }

    /// Drops the conditions that hold in play from the position of some test. Faults there are not
    /// reported, since a test may set up what play never would.
    pub(super) fn retain_unreached_from_tests(
        &self,
        unreached: &mut Vec<RuleCondition>,
        series: u64,
    ) {
        if unreached.is_empty() {
            return;
        }
        let mut explorer = Explorer::new(series, self.focus(unreached));
        let recipe = &self.game.build().recipe;
        for test in test_starts(self.game, &self.files).iter().take(MOST_TESTS) {
            if !self.cancel.is_cancelled()
                && let Ok(begun) = test.begin(recipe)
                && begun.seats().len() == self.game.seats().len()
                && let Ok(driver) = Explorer::driver_for(&begun)
            {
                explorer.add_start(driver, Some(test.record(&begun)));
            }
        }
        while explorer.work() < WORK_OF_SEEKING
            && !self.cancel.is_cancelled()
            && explorer.next_game().is_some()
        {}
        for (goal, _) in explorer.reached() {
            unreached
                .retain(|condition| goal.aim != Aim::Applies || condition.site.span != goal.span);
        }
    }

    /// The conditions that have yet to hold, or else all that is judged.
    fn focus(&self, unreached: &[RuleCondition]) -> Vec<Span> {
        let sources = &self.game.build().set.sources;
        if unreached.is_empty() {
            return self.files.iter().map(|&file| sources.whole(file)).collect();
        }
        unreached
            .iter()
            .map(|condition| condition.site.span)
            .collect()
    }
}
