//! Rates among sampled rounds, and whether two of them differ by more than chance.

use super::sample::{Round, Sample};
use crate::analysis::explorer::Style;
use crate::model::{BitSet, Seat, Word, counted};

/// How many standard errors make a difference real. Chance gives that about once in 100,000 comparisons.
pub const SURE: f64 = 4.4;

/// So many out of so many.
#[derive(Clone, Copy)]
pub struct Share(pub f64, pub usize);

impl Share {
    pub fn of<'r>(rounds: impl Iterator<Item = &'r Round>, part: impl Fn(&Round) -> f64) -> Share {
        rounds.fold(Share(0.0, 0), |Share(sum, count), round| {
            Share(sum + part(round), count + 1)
        })
    }

    pub fn rate(self) -> f64 {
        self.0 / self.1.max(1) as f64
    }

    pub fn percent(self) -> String {
        format!("{:.0}%", 100.0 * self.rate())
    }

    pub fn differs(self, other: Share, errors: f64) -> bool {
        let pooled = Share(self.0 + other.0, self.1 + other.1).rate();
        let error = (pooled * (1.0 - pooled) * (1.0 / self.1 as f64 + 1.0 / other.1 as f64)).sqrt();
        (self.rate() - other.rate()).abs() > errors * error
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "{} of {}",
            self.percent(),
            counted(self.1, "round")
        )
    }
}

/// A rule may act only once a round has been won, so later rounds are counted apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    First,
    Later,
}

/// Careful play at one stage.
#[derive(Clone, Copy)]
pub struct Careful<'s>(pub &'s Sample, pub Stage);

impl Round {
    pub fn is_won(&self) -> bool {
        self.victors.is_some_and(|victors| !victors.vacant())
    }

    /// The share of the win that went to whoever sits so many places after the one who started.
    pub fn share_at(&self, places: usize, seats: usize) -> f64 {
        let (seat, victors) = (
            (self.opener.map_or(0, Seat::index) + places) % seats,
            self.victors.unwrap_or_default(),
        );
        f64::from(victors.contains(seat as Word)) / f64::from(victors.count().max(1))
    }
}

impl<'s> Careful<'s> {
    pub fn rounds(self) -> impl Iterator<Item = &'s Round> {
        self.0.rounds.iter().filter(move |round| {
            round.style == Style::Careful && round.is_first == (self.1 == Stage::First)
        })
    }

    pub fn share(self, holds: impl Fn(&Round) -> bool) -> Share {
        Share::of(self.rounds(), |round| holds(round).into())
    }

    pub fn wins_at(self, places: usize) -> Share {
        let seats = self.0.runner.components().players.len();
        Share::of(
            self.rounds()
                .filter(|round| round.is_won() && round.opener.is_some()),
            |round| round.share_at(places, seats),
        )
    }

    pub fn median_length(self) -> usize {
        let mut lengths = Vec::from_iter(self.rounds().map(|round| round.length));
        lengths.sort_unstable();
        lengths.get(lengths.len() / 2).copied().unwrap_or(0)
    }
}
