//! Rates among sampled rounds, and whether two of them differ by more than chance.

use std::fmt::{self, Display, Formatter};

use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::Sample;
use crate::model::counted;

/// So many standard errors make a difference real. Chance gives as many about once in 100,000
/// comparisons.
pub const SURE_ERRORS: f64 = 4.4;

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

/// A rule may act only once a round has been won, so later rounds are counted apart.
#[derive(Clone, Copy, PartialEq)]
pub enum MatchStage {
    FirstRound,
    LaterRounds,
}

impl MatchStage {
    pub const ALL: [MatchStage; 2] = [MatchStage::FirstRound, MatchStage::LaterRounds];

    /// The words that open a finding about this stage.
    pub fn opening_words(self) -> &'static str {
        match self {
            MatchStage::FirstRound => "",
            MatchStage::LaterRounds => "after the first round, ",
        }
    }
}

/// The rounds of a sample that were played carefully, at one stage of their match.
#[derive(Clone, Copy)]
pub struct CarefulRounds<'s> {
    pub sample: &'s Sample,
    pub stage: MatchStage,
}

impl<'s> CarefulRounds<'s> {
    /// The careful first rounds of a sample.
    pub fn first(sample: &'s Sample) -> CarefulRounds<'s> {
        CarefulRounds {
            sample,
            stage: MatchStage::FirstRound,
        }
    }

    /// The careful rounds of another sample, at the same stage as these.
    pub fn in_sample(self, sample: &Sample) -> CarefulRounds<'_> {
        CarefulRounds {
            sample,
            stage: self.stage,
        }
    }

    pub fn iter(self) -> impl Iterator<Item = &'s SampledRound> {
        let is_first = self.stage == MatchStage::FirstRound;
        let rounds = self.sample.rounds.iter();
        rounds.filter(move |round| round.style == PlayStyle::Careful && round.is_first == is_first)
    }

    /// The share of these rounds of which something holds.
    pub fn share(self, holds: fn(&SampledRound) -> bool) -> Share {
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
