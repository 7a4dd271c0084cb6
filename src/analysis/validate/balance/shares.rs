//! Rates among sampled rounds, and whether two of them differ by more than chance.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::Sample;
use crate::model::{Word, counted};

/// So many standard errors make a difference real. Chance gives as many about once in 100,000
/// comparisons.
pub const SURE_ERRORS: f64 = 4.4;

/// A rate is taken to be at most so many standard errors below what a sample shows.
const BOUNDING_ERRORS: f64 = 3.0;
/// A late stage of a match is judged only once it has had so many rounds.
pub const FEWEST_ROUNDS_OF_A_STAGE: usize = 6;

/// So many rounds out of so many.
#[derive(Clone, Copy, Default)]
pub struct Share {
    /// How many of the rounds count. A shared win counts as a fraction of a round.
    pub hits: f64,
    pub rounds: usize,
}

impl Share {
    /// Adds one round, which counts for `hit`, from 0 to 1.
    pub fn add(&mut self, hit: f64) {
        self.hits += hit;
        self.rounds += 1;
    }

    /// The share as a number from 0 to 1, which is 0 if there are no rounds.
    pub fn rate(self) -> f64 {
        self.hits / self.rounds.max(1) as f64
    }

    /// The rate as a whole percentage, such as "25%".
    pub fn percent(self) -> String {
        format!("{:.0}%", 100.0 * self.rate())
    }

    /// Whether the true rate is above a bound however lucky the sample was, by Wilson's interval.
    pub fn is_surely_above(self, bound: f64) -> bool {
        let variance = bound * (1.0 - bound) / self.rounds.max(1) as f64;
        self.rate() > bound + BOUNDING_ERRORS * variance.sqrt()
    }

    /// Whether two rates are more than so many standard errors apart, by a pooled z-test. A share
    /// of no rounds differs from nothing.
    pub fn differs_from(self, other: Share, standard_errors: f64) -> bool {
        let both = Share {
            hits: self.hits + other.hits,
            rounds: self.rounds + other.rounds,
        };
        let variance = both.rate() * (1.0 - both.rate());
        let weight = 1.0 / self.rounds as f64 + 1.0 / other.rounds as f64;
        let standard_error = (variance * weight).sqrt();
        (self.rate() - other.rate()).abs() > standard_errors * standard_error
    }
}

/// Writes "25% of 400 rounds".
impl Display for Share {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let rounds = counted(self.rounds, "round");
        write!(formatter, "{} of {rounds}", self.percent())
    }
}

/// A rule may act only once a round has been won, or only in one round, so those are counted apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchStage {
    FirstRound,
    /// The other rounds of matches in which none was thrown.
    LaterRounds,
    /// The rounds with this number in which nobody was more than a point ahead.
    Level(Word),
    /// The rounds with this number in which somebody was further ahead, with this score.
    Ahead {
        round: Word,
        score: Word,
    },
}

impl MatchStage {
    /// The stages that are judged whatever the rules read.
    pub const BROAD: [MatchStage; 2] = [MatchStage::FirstRound, MatchStage::LaterRounds];

    /// The narrowest stage that a round belongs to.
    fn of(round: &SampledRound) -> MatchStage {
        if round.is_first {
            MatchStage::FirstRound
        } else if round.roles.lead > 1 {
            MatchStage::Ahead {
                round: round.number,
                score: round.roles.top_score,
            }
        } else {
            MatchStage::Level(round.number)
        }
    }

    /// A stage that stands for all the rounds with some number, in the words of a finding.
    pub fn of_round(number: Word) -> MatchStage {
        if number == 1 {
            return MatchStage::FirstRound;
        }
        MatchStage::Level(number)
    }

    fn includes(self, round: &SampledRound) -> bool {
        if self == MatchStage::LaterRounds {
            return !round.is_first && round.plan.plot.is_none();
        }
        self == MatchStage::of(round)
    }

    /// The words that open a finding about this stage.
    pub fn opening_words(self) -> String {
        match self {
            MatchStage::FirstRound => String::new(),
            MatchStage::LaterRounds => "after the first round, ".into(),
            MatchStage::Level(round) => format!("in round {round}, "),
            MatchStage::Ahead { round, score } => {
                format!("in round {round}, when the leader has a score of {score}, ")
            }
        }
    }
}

impl Sample {
    /// The stages that there are enough careful rounds of, earliest first.
    pub fn stages(&self, conduct: Conduct) -> Vec<MatchStage> {
        let mut stages = MatchStage::BROAD.to_vec();
        if self.plots.is_empty() {
            return stages;
        }
        let mut counts: BTreeMap<MatchStage, usize> = BTreeMap::new();
        for round in &self.rounds {
            if is_careful(round, conduct) && !round.is_first {
                *counts.entry(MatchStage::of(round)).or_default() += 1;
            }
        }
        counts.retain(|_, &mut count| count >= FEWEST_ROUNDS_OF_A_STAGE);
        stages.extend(counts.into_keys());
        stages
    }
}

fn is_careful(round: &SampledRound, conduct: Conduct) -> bool {
    round.plan.style == PlayStyle::Careful && round.plan.conduct == conduct && !round.is_thrown
}

/// The rounds of a sample that were played carefully, at one stage of their match.
#[derive(Clone, Copy)]
pub struct CarefulRounds<'s> {
    pub sample: &'s Sample,
    pub stage: MatchStage,
    pub conduct: Conduct,
}

impl<'s> CarefulRounds<'s> {
    pub fn with(sample: &'s Sample, stage: MatchStage, conduct: Conduct) -> CarefulRounds<'s> {
        CarefulRounds {
            sample,
            stage,
            conduct,
        }
    }

    /// The careful first rounds of a sample's plain play.
    pub fn first(sample: &'s Sample) -> CarefulRounds<'s> {
        CarefulRounds::with(sample, MatchStage::FirstRound, Conduct::Plain)
    }

    /// The careful rounds of another sample's plain play, at the same stage as these.
    pub fn in_sample(self, sample: &Sample) -> CarefulRounds<'_> {
        CarefulRounds::with(sample, self.stage, Conduct::Plain)
    }

    pub fn iter(self) -> impl Iterator<Item = &'s SampledRound> {
        let rounds = self.sample.rounds.iter();
        rounds.filter(move |round| is_careful(round, self.conduct) && self.stage.includes(round))
    }

    /// The share of these rounds of which something holds.
    pub fn share(self, holds: impl Fn(&SampledRound) -> bool) -> Share {
        let mut share = Share::default();
        for round in self.iter() {
            share.add(f64::from(holds(round)));
        }
        share
    }

    /// The share of the wins that went to whoever sat `place` seats after the opener.
    pub fn wins_at(self, place: usize) -> Share {
        let seats = self.sample.seat_count();
        let mut wins = Share::default();
        for round in self.iter() {
            if round.is_won() && round.opener.is_some() {
                wins.add(round.win_share_at(place, seats));
            }
        }
        wins
    }

    /// The median number of moves in a round, which is 0 if there are no rounds.
    pub fn median_length(self) -> usize {
        let mut lengths: Vec<_> = self.iter().map(|round| round.length).collect();
        if lengths.is_empty() {
            return 0;
        }
        lengths.sort_unstable();
        lengths[lengths.len() / 2]
    }
}
