//! Picks a game to show with a finding about balance. A sample keeps no record of its rounds, so
//! they are played again from their plans.

use super::shares::CarefulRounds;
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Director;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::Sample;
use crate::game::Record;
use crate::model::Replay;
use crate::vm::RunResult;

impl Case<'_> {
    /// The shortest game that holds one of the wanted rounds, up to at most `most_acts` acts into
    /// that round.
    pub(in crate::analysis::validate) fn example_game(
        &self,
        rounds: CarefulRounds,
        is_wanted: &dyn Fn(&SampledRound) -> bool,
        most_acts: usize,
    ) -> Replay {
        let record = self.shortest_record(rounds, |round| {
            if !is_wanted(round) {
                return None;
            }
            Some(round.acts.min(round.acts_before + most_acts))
        });
        self.replay(&record)
    }

    /// The shortest game that shows something. `acts_needed` says how many acts of a round's game
    /// do, if any. Failing such a round, the example is a deal with no moves.
    pub(in crate::analysis::validate) fn shortest_record(
        &self,
        rounds: CarefulRounds,
        acts_needed: impl Fn(&SampledRound) -> Option<usize>,
    ) -> Record {
        let candidates = rounds
            .iter()
            .filter_map(|round| Some((round, acts_needed(round)?)));
        let Some((round, acts)) = candidates.min_by_key(|&(_, acts)| acts) else {
            return Record::default();
        };
        let record = self.play_again(rounds.sample, round, acts);
        debug_assert!(record.is_ok(), "the sample has played this game");
        record.unwrap_or_default()
    }

    /// Plays the game of a round again, for so many acts.
    pub(in crate::analysis::validate) fn play_again(
        &self,
        sample: &Sample,
        round: &SampledRound,
        acts: usize,
    ) -> RunResult<Record> {
        let mut driver = sample.driver.another();
        let mut director = Director::start(round.plan, &sample.ploys, &mut driver)?;
        while driver.record.acts.len() < acts && !self.cancel.is_cancelled() {
            driver.engine.trace().clear();
            let Some(act) = director.next(&mut driver)? else {
                break;
            };
            driver.perform(act)?;
        }
        Ok(driver.record)
    }
}
