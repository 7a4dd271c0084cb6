//! Picks a game to show with a finding about balance. A sample keeps no record of its rounds, so
//! they are played again from their seeds.

use super::shares::CarefulRounds;
use crate::analysis::explorer::{Explorer, PlayStyle};
use crate::analysis::validate::Case;
use crate::analysis::validate::round::SampledRound;
use crate::game::{Driver, Record};
use crate::model::{Cancel, Replay};

/// So many rounds are played again, which is enough for one of them to be short.
const CANDIDATES: usize = 30;

impl Case<'_> {
    /// The shortest game that holds one of the first few wanted rounds, up to at most `most_acts`
    /// acts into that round.
    pub(super) fn example_game(
        &self,
        rounds: CarefulRounds,
        is_wanted: &dyn Fn(&SampledRound) -> bool,
        most_acts: usize,
    ) -> Replay {
        let mut driver = rounds.sample.driver.another();
        let mut records = Vec::new();
        let wanted = rounds.iter().filter(|round| is_wanted(round));
        for round in wanted.take(CANDIDATES) {
            if let Some(record) = play_again(&mut driver, round, most_acts, self.cancel) {
                records.push(record);
            }
        }

        // If no such round can be played again, the example is a deal with no moves.
        let shortest = records.into_iter().min_by_key(|record| record.acts.len());
        self.replay(&shortest.unwrap_or_default())
    }
}

/// Plays the game of a careful round, until that round ends or has had `most_acts` acts. A game
/// that meets a fault or stops short is no example.
fn play_again(
    driver: &mut Driver,
    round: &SampledRound,
    most_acts: usize,
    cancel: &Cancel,
) -> Option<Record> {
    let mut explorer = Explorer::new(PlayStyle::Careful, round.seed);
    driver.restart(round.seed).ok()?;

    let mut acts = 0;
    while acts < most_acts {
        if cancel.is_cancelled() {
            return None;
        }
        let has_started = driver.round() >= round.number;
        if has_started && driver.victors(round.number).is_some() {
            break;
        }
        if driver.round() == round.number {
            acts += 1;
        }

        driver.engine.trace().clear();
        let Ok(Some(act)) = explorer.next(driver) else {
            return None;
        };
        driver.perform(act).ok()?;
    }
    Some(driver.record.clone())
}
