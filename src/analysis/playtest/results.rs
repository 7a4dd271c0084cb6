//! All that a playtest has counted, from which its reports are made.

use serde::{Deserialize, Serialize};

use super::comparison::PlaytestComparison;
use super::pairs::PairTally;
use super::plan::{Plan, Series, SeriesAim};
use super::report::PlaytestReport;
use super::setup::fingerprint;
use super::shards::Shard;
use super::tally::Tally;
use crate::game::Game;
use crate::model::printable;

/// One set of rules in a playtest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entrant {
    /// What reports call it, such as "checks=4".
    pub label: String,
    /// The position that every game starts from.
    pub game: Game,
    /// It is kept, since a game that has been through a save no longer has its first moves.
    pub(super) fingerprint: String,
}

impl Entrant {
    /// The rules of `game`, to be played from where it stands.
    pub fn new(label: &str, game: Game) -> Entrant {
        Entrant {
            label: printable(label),
            fingerprint: fingerprint(&game),
            game,
        }
    }
}

/// The sums over one series.
#[derive(Clone, Serialize, Deserialize)]
pub struct SeriesTotals {
    /// How many of its seeds have been played, with those that met a fault.
    pub seeds: u64,
    /// One for each entrant.
    pub tallies: Vec<Tally>,
    /// One for each entrant after the first, against the first.
    pub pairs: Vec<PairTally>,
}

/// The sums over each series of a plan, in its order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Totals {
    pub series: Vec<SeriesTotals>,
}

impl Totals {
    pub fn new(plan: &Plan, entrants: usize) -> Totals {
        let empty = SeriesTotals {
            seeds: 0,
            tallies: vec![Tally::default(); entrants],
            pairs: vec![PairTally::default(); entrants.saturating_sub(1)],
        };
        Totals {
            series: vec![empty; plan.series().count()],
        }
    }

    /// Adds the games of other totals of the same plan.
    pub fn merge(&mut self, other: Totals) {
        for (own, other) in self.series.iter_mut().zip(other.series) {
            own.seeds += other.seeds;
            for (tally, other) in own.tallies.iter_mut().zip(other.tallies) {
                tally.merge(other);
            }
            for (pairs, other) in own.pairs.iter_mut().zip(other.pairs) {
                pairs.merge(other);
            }
        }
    }
}

/// What [`Playtest::run_each`](super::Playtest::run_each) has counted.
#[derive(Clone)]
pub struct PlaytestResults {
    pub(super) entrants: Vec<Entrant>,
    pub(super) plan: Plan,
    pub(super) shard: Shard,
    pub(super) totals: Totals,
}

impl PlaytestResults {
    /// The sets of rules, in the order in which they were given. There is at least one.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// The report on each set of rules.
    pub(super) fn reports(&self) -> Vec<PlaytestReport> {
        let indices = 0..self.entrants.len();
        indices.map(|index| self.report(index)).collect()
    }

    /// The report on the first set of rules.
    pub fn first_report(&self) -> PlaytestReport {
        self.report(0)
    }

    /// How each set of rules differs from the first, if there are several.
    pub fn comparison(&self) -> Option<PlaytestComparison> {
        if self.entrants.len() < 2 {
            return None;
        }
        Some(PlaytestComparison::new(self))
    }

    fn report(&self, entrant: usize) -> PlaytestReport {
        PlaytestReport::new(self, entrant)
    }

    pub(super) fn main_totals(&self) -> &SeriesTotals {
        &self.totals.series[0]
    }

    /// Each series that has that aim, with its sums.
    pub(super) fn series_for(
        &self,
        aim: SeriesAim,
    ) -> impl Iterator<Item = (&Series, &SeriesTotals)> {
        let all = self.plan.series().zip(&self.totals.series);
        all.filter(move |(series, _)| series.aim == aim)
    }
}
