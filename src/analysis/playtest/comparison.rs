//! How the figures of a playtest change from its first set of rules to each of the others.

use serde::Serialize;

use super::contrasts::{describe, overview};
use super::figures::{NamedWinRate, place_name};
use super::findings::Agreement;
use super::pairs::{Figure, FigureKind, PairSums, PairTally};
use super::plan::SeriesAim;
use super::report::PlaytestReport;
use super::results::PlaytestResults;
use super::statistics::{FEWEST_TRIES, Z_95, widened, z_among};
use super::summary::is_uneven;
use crate::model::printable;

/// What the same seeds gave under several sets of rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlaytestComparison {
    /// What matters, in plain words.
    pub summary: Vec<String>,
    /// How each set of rules after the first differs from the first.
    pub comparisons: Vec<RulesCompared>,
    /// Every set of rules, from the one with the shortest games.
    pub ranking: Vec<RankedRules>,
    /// The whole report on each set of rules.
    pub reports: Vec<PlaytestReport>,
}

/// How one set of rules differs from the first.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RulesCompared {
    /// The label of these rules.
    pub label: String,
    /// The label of the first.
    pub base: String,
    /// The clear differences, in plain words.
    pub summary: Vec<String>,
    /// Each figure that both have.
    pub differences: Vec<FigureChange>,
    /// The differences that are clear only between the bots of the second opinion.
    pub second_differences: Vec<FigureChange>,
}

/// One figure under two sets of rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FigureChange {
    /// What it measures.
    pub kind: FigureKind,
    /// The seat, bot, place, rule or trait that it is about, or else a name for its kind.
    pub name: String,
    /// Its value under the first rules: a share, or a number of moves.
    pub base: f64,
    /// Its value under these.
    pub value: f64,
    /// `value` less `base`.
    pub difference: f64,
    /// The least that the true difference is likely to be, at 95%.
    pub low: f64,
    /// The most that the true difference is likely to be.
    pub high: f64,
    /// Whether chance could not explain it, even with so many figures to choose from.
    pub clear: bool,
    /// For a clear difference, whether a second kind of bot finds it too, if one played.
    pub agreement: Option<Agreement>,
}

/// Where one set of rules stands among the others.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RankedRules {
    /// Its label.
    pub label: String,
    /// The mean number of moves in a game.
    pub length: f64,
    /// How that differs under the first rules, unless these are those.
    pub length_change: Option<FigureChange>,
    /// How far the best seat's share of wins is above the worst's, or the best place's.
    pub gap: f64,
    /// Which of those `gap` is. It goes by the order of play if the opener varies and the seats are
    /// not clearly uneven.
    pub gap_by: FigureKind,
    /// How far the true gap is likely to be from `gap`, at 95%.
    pub gap_margin: f64,
    /// Whether any seat or place is clearly ahead or behind.
    pub uneven: bool,
    /// Its place by `gap`, from 1 for the fairest.
    pub fairness_rank: usize,
}

impl PlaytestComparison {
    pub(super) fn new(results: &PlaytestResults) -> PlaytestComparison {
        let reports = results.reports();
        let mut comparisons = Vec::new();
        for (index, report) in reports[1..].iter().enumerate() {
            comparisons.push(RulesCompared::new(results, index, &reports[0], report));
        }
        let ranking = ranking(&reports, &comparisons);
        PlaytestComparison {
            summary: overview(&reports, &comparisons, &ranking),
            comparisons,
            ranking,
            reports,
        }
    }
}

impl RulesCompared {
    /// The first entrant against the one that has `index` others before it.
    fn new(
        results: &PlaytestResults,
        index: usize,
        base: &PlaytestReport,
        other: &PlaytestReport,
    ) -> RulesCompared {
        let mut main = measure(&results.main_totals().pairs[index]);
        let mut second = Vec::new();
        for (_, totals) in results.series_for(SeriesAim::SecondOpinion) {
            second = measure(&totals.pairs[index]);
        }
        // Where one seat always opens, the order of play is just the seats again.
        if base.figures.order.is_empty() && other.figures.order.is_empty() {
            main.retain(|measured| measured.kind != FigureKind::Order);
            second.retain(|measured| measured.kind != FigureKind::Order);
        }

        let comparisons = results.entrants.len() - 1;
        let differences = judged(&main, &second, comparisons);
        let mut second_differences = judged(&second, &main, comparisons);
        second_differences.retain(|change| {
            let is_known = differences.iter().any(|it| it.clear && it.is_like(change));
            change.clear && !is_known
        });

        let mut compared = RulesCompared {
            label: other.setup.label.clone(),
            base: base.setup.label.clone(),
            summary: Vec::new(),
            differences,
            second_differences,
        };
        compared.summary = describe(&compared, base, other);
        compared
    }

    /// The change in the length of a game, if any was played.
    pub fn length(&self) -> Option<&FigureChange> {
        let mut changes = self.differences.iter();
        changes.find(|change| change.kind == FigureKind::Length)
    }
}

impl RankedRules {
    /// What its gap goes by, as "seat" or "order of play".
    pub fn gap_in_words(&self) -> &'static str {
        match self.gap_by {
            FigureKind::Order => "order of play",
            _ => "seat",
        }
    }
}

/// A difference, before it is judged.
struct Measured {
    kind: FigureKind,
    name: String,
    base: f64,
    value: f64,
    error: f64,
    tries: u64,
}

impl Measured {
    fn difference(&self) -> f64 {
        self.value - self.base
    }

    fn margin(&self, z: f64) -> f64 {
        widened(z, self.tries) * self.error
    }

    fn is_clear(&self, z: f64) -> bool {
        self.tries >= FEWEST_TRIES && self.difference().abs() > self.margin(z)
    }

    /// Whether the same figure under a second kind of bot bears this difference out.
    fn agreement_with(&self, second: &Measured) -> Agreement {
        let is_same_way = self.difference() * second.difference() > 0.0;
        let gap = self.difference() - second.difference();
        if is_same_way && second.is_clear(Z_95) {
            Agreement::Holds
        } else if gap.abs() > self.margin(Z_95).hypot(second.margin(Z_95)) {
            Agreement::Differs
        } else {
            Agreement::Unsure
        }
    }
}

/// The differences that one kind of bot found, as one of so many comparisons, each with whether the
/// other kind agrees.
fn judged(own: &[Measured], others: &[Measured], comparisons: usize) -> Vec<FigureChange> {
    let z = z_among(own.len() * comparisons);

    let mut changes = Vec::new();
    for measured in own {
        let clear = measured.is_clear(z);
        let is_same =
            |other: &&Measured| other.kind == measured.kind && other.name == measured.name;
        let mut agreement = None;
        if clear && let Some(other) = others.iter().find(is_same) {
            agreement = Some(measured.agreement_with(other));
        }

        let difference = measured.difference();
        let mut low = difference - measured.margin(Z_95);
        let mut high = difference + measured.margin(Z_95);
        if measured.kind != FigureKind::Length {
            low = low.max(-1.0);
            high = high.min(1.0);
        }
        changes.push(FigureChange {
            kind: measured.kind,
            name: measured.name.clone(),
            base: measured.base,
            value: measured.value,
            difference,
            low,
            high,
            clear,
            agreement,
        });
    }
    changes
}

fn measure(pairs: &PairTally) -> Vec<Measured> {
    let mut all = Vec::new();
    let mut add = |kind, name: &str, sums: &PairSums| {
        let Some(ratios) = sums.ratios() else {
            return;
        };
        // Most rules end no round, and most games are never drawn or given up.
        let may_be_idle = matches!(
            kind,
            FigureKind::Ending | FigureKind::Draws | FigureKind::Unfinished
        );
        if may_be_idle && ratios.base == 0.0 && ratios.other == 0.0 {
            return;
        }
        all.push(Measured {
            kind,
            name: printable(name),
            base: ratios.base,
            value: ratios.other,
            error: ratios.error,
            tries: ratios.tries,
        });
    };

    for (figure, sums) in &pairs.figures {
        match figure {
            Figure::Length => add(FigureKind::Length, "moves a game", sums),
            Figure::Draws => add(FigureKind::Draws, "drawn", sums),
            Figure::Unfinished => add(FigureKind::Unfinished, "unfinished", sums),
            Figure::Seat(_, name) => add(FigureKind::Seat, name, sums),
            Figure::Bot(kind) => add(FigureKind::Bot, kind.name(), sums),
            Figure::Order(place) => add(FigureKind::Order, &place_name(*place), sums),
            Figure::Ending(Some(rule)) => add(FigureKind::Ending, rule, sums),
            Figure::Ending(None) => add(FigureKind::Ending, "(no rule)", sums),
        }
    }
    for (name, sums) in &pairs.traits {
        add(FigureKind::Trait, name, sums);
    }
    all
}

fn ranking(reports: &[PlaytestReport], comparisons: &[RulesCompared]) -> Vec<RankedRules> {
    // Each set of rules has its seats, and its order of play.
    let lists = 2 * reports.len();
    let mut ranking = Vec::new();
    for (index, report) in reports.iter().enumerate() {
        let figures = &report.figures;
        let compared = index.checked_sub(1).map(|index| &comparisons[index]);
        // Where the opener varies, the seats of a fair game differ only by chance.
        let goes_by_seats = figures.order.is_empty() || is_uneven(&figures.seats, lists);
        let (gap_by, rates) = if goes_by_seats {
            (FigureKind::Seat, &figures.seats)
        } else {
            (FigureKind::Order, &figures.order)
        };
        let (gap, gap_margin) = gap(rates);
        ranking.push(RankedRules {
            label: report.setup.label.clone(),
            length: figures.length.mean,
            length_change: compared.and_then(RulesCompared::length).cloned(),
            gap,
            gap_by,
            gap_margin,
            uneven: is_uneven(rates, lists),
            fairness_rank: 0,
        });
    }

    let gaps = Vec::from_iter(ranking.iter().map(|ranked| ranked.gap));
    for ranked in &mut ranking {
        let fairer = gaps.iter().filter(|&&other| other < ranked.gap);
        ranked.fairness_rank = fairer.count() + 1;
    }
    ranking.sort_by(|a, b| a.length.total_cmp(&b.length));
    ranking
}

/// How far the best of some win rates is above the worst, and the margin of that at 95%.
fn gap(all: &[NamedWinRate]) -> (f64, f64) {
    let rates = all.iter().map(|named| named.wins);
    let best = rates.clone().max_by(|a, b| a.rate.total_cmp(&b.rate));
    let worst = rates.min_by(|a, b| a.rate.total_cmp(&b.rate));
    let (Some(best), Some(worst)) = (best, worst) else {
        return (0.0, 0.0);
    };
    // One's win is the other's loss, which adds to the doubt.
    let covariance = best.rate * worst.rate / best.of.max(1) as f64;
    let variance = best.variance() + worst.variance() + 2.0 * covariance;
    (best.rate - worst.rate, Z_95 * variance.sqrt())
}
