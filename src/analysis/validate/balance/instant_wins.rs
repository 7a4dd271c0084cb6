//! Reports rules under which whoever starts can win before anyone else has moved.

use super::first_turn::search_first_turns;
use super::shares::{CarefulRounds, MatchStage, Share};
use crate::analysis::validate::Case;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::{LONG_ROUND, Sample};
use crate::game::Record;
use crate::model::Problem;

/// A lucky deal may win at once in a sound game, but not this share of all deals.
const USUALLY: f64 = 0.5;
/// A share of fewer played rounds than this may be luck.
const FEWEST_ROUNDS: usize = 8;

/// The evidence that the first player usually wins at once.
struct InstantWins {
    share: Share,
    stage: MatchStage,
    /// The shortest such win, if it was a search that found them and not careful play.
    searched_win: Option<Record>,
}

impl Case<'_> {
    /// An error if the first player can usually win at once, and could not in the baseline.
    pub(super) fn check_instant_wins(
        &self,
        sample: &Sample,
        baseline: Option<&Sample>,
    ) -> Option<Problem> {
        // In a game for one, nobody else ever moves.
        if sample.seat_count() < 2 {
            return None;
        }
        let wins = self.find_instant_wins(sample)?;
        let holds = |sample: &Sample| {
            usual_walkovers(sample).is_some() || self.searched_wins(sample).is_some()
        };
        if baseline.is_some_and(holds) {
            return None;
        }

        let InstantWins { share, stage, .. } = wins;
        let opening = stage.opening_words();
        let verb = if share.rate() < 1.0 {
            "can usually win"
        } else {
            "always wins"
        };
        let mut finding =
            format!("{opening}the first player {verb} at once, before anyone else has moved");
        if share.rounds > 1 {
            finding = format!("{finding} (in {share})");
        }

        let example = match &wins.searched_win {
            Some(record) => self.replay(record),
            None => {
                let rounds = CarefulRounds { sample, stage };
                self.example_game(rounds, &SampledRound::is_walkover, LONG_ROUND)
            }
        };
        let problem = self.attribute(&finding, &holds);
        let hint = "limit what one turn can do, or make a win take longer";
        Some(problem.hint(hint).with_replay(example))
    }

    /// A search comes before the sample's own rounds, since it finds wins that greedy play misses.
    fn find_instant_wins(&self, sample: &Sample) -> Option<InstantWins> {
        self.searched_wins(sample)
            .or_else(|| usual_walkovers(sample))
    }

    /// The wins that a search of the first turn finds, if it usually finds one.
    fn searched_wins(&self, sample: &Sample) -> Option<InstantWins> {
        let found = search_first_turns(sample, &self.files);
        if found.share.rate() < USUALLY {
            return None;
        }
        Some(InstantWins {
            share: found.share,
            stage: MatchStage::FirstRound,
            searched_win: found.shortest,
        })
    }
}

/// The walkovers of careful play, at the first stage at which they are usual.
fn usual_walkovers(sample: &Sample) -> Option<InstantWins> {
    for stage in MatchStage::ALL {
        let rounds = CarefulRounds { sample, stage };
        let share = rounds.share(SampledRound::is_walkover);
        if share.rate() >= USUALLY && share.rounds >= FEWEST_ROUNDS {
            return Some(InstantWins {
                share,
                stage,
                searched_win: None,
            });
        }
    }
    None
}
