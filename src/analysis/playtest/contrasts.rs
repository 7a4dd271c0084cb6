//! The sentences of a comparison, such as "Games are longer: 61 moves against 48 (+13, from +10 to
//! +16)."

use std::collections::BTreeSet;

use super::comparison::{FigureChange, RankedRules, RulesCompared};
use super::figures::range_of;
use super::findings::Agreement;
use super::pairs::FigureKind;
use super::report::PlaytestReport;
use super::summary::{missing_advice, never_met, never_met_sentence};
use crate::game::words::capitalised;
use crate::model::{listed, percent};

/// Only the largest clear differences of each kind get a sentence. The tables have the rest.
const MOST_OF_A_KIND: usize = 3;

impl FigureChange {
    /// Whether another change is in the same figure.
    pub fn is_same_figure(&self, other: &FigureChange) -> bool {
        self.kind == other.kind && self.name == other.name
    }

    /// Whether another change is in the same figure, and goes the same way.
    pub(super) fn is_like(&self, other: &FigureChange) -> bool {
        self.is_same_figure(other) && self.difference * other.difference > 0.0
    }

    /// A value of this figure, as "48.2" moves or "31%".
    pub fn show(&self, value: f64) -> String {
        match self.kind {
            FigureKind::Length => format!("{value:.1}"),
            _ => percent(value),
        }
    }

    /// A difference in this figure, with its sign, in moves or in points.
    pub fn show_difference(&self, difference: f64) -> String {
        let tenths = match self.kind {
            FigureKind::Length => (10.0 * difference).round(),
            _ => (1000.0 * difference).round(),
        };
        if tenths == 0.0 {
            return "0.0".into();
        }
        format!("{:+.1}", tenths / 10.0)
    }

    /// The interval of the difference, as "+1.2 to +4.0".
    pub fn show_interval(&self) -> String {
        let [low, high] = [self.low, self.high].map(|end| self.show_difference(end));
        format!("{low} to {high}")
    }
}

/// What has clearly changed between two reports.
pub fn describe(
    compared: &RulesCompared,
    base: &PlaytestReport,
    other: &PlaytestReport,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for change in largest(&compared.differences) {
        sentences.push(capitalised(&sentence(change)) + &second_opinion(change, other));
    }
    if sentences.is_empty() {
        sentences.push("No figure differs by more than chance could explain.".into());
    }
    if let Some(second) = &other.second_opinion {
        let bots = second.bot.name();
        for change in largest(&compared.second_differences) {
            sentences.push(format!("With {bots} bots, {}", sentence(change)));
        }
    }

    if base.figures.traits.len() > 1 && other.figures.traits.len() > 1 {
        let [before, after] =
            [base, other].map(|report| range_of(&report.figures.traits).map(percent).join(" to "));
        sentences.push(format!("Traits win from {after}, against {before}."));
    }
    let advice = missing_advice(other);
    if advice != missing_advice(base) {
        sentences.extend(advice);
    }
    sentences.extend(never_met_sentence(&untried(base, other)));
    sentences
}

/// The rules that `other` adds, but that its games never met. They only seem to make no difference.
fn untried<'r>(base: &PlaytestReport, other: &'r PlaytestReport) -> Vec<&'r str> {
    let mut names = never_met(other);
    names.retain(|name| base.rules.iter().all(|rule| rule.name != *name));
    names
}

/// The clear differences that get a sentence.
fn largest(differences: &[FigureChange]) -> Vec<&FigureChange> {
    let mut largest = Vec::new();
    for same_kind in differences.chunk_by(|a, b| a.kind == b.kind) {
        let mut clear = Vec::from_iter(same_kind.iter().filter(|change| change.clear));
        clear.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
        largest.extend(clear.into_iter().take(MOST_OF_A_KIND));
    }
    largest
}

/// It starts with a small letter, so that other words can come before it.
fn sentence(change: &FigureChange) -> String {
    let has_risen = change.difference > 0.0;
    let either = |up, down| if has_risen { up } else { down };
    let name = &change.name;
    let claim = match change.kind {
        FigureKind::Length => format!("games are {}", either("longer", "shorter")),
        FigureKind::Draws | FigureKind::Unfinished => {
            format!("{} games are {name}", either("more", "fewer"))
        }
        FigureKind::Ending => format!("{} end by {name}", either("more", "fewer")),
        FigureKind::Seat => format!("the seat {name} wins {}", either("more", "less")),
        FigureKind::Bot => format!("a {name} bot wins {}", either("more", "less")),
        FigureKind::Order | FigureKind::Trait => {
            format!("{name} wins {}", either("more", "less"))
        }
    };
    let unit = match change.kind {
        FigureKind::Length => "moves",
        _ => "points",
    };
    format!(
        "{claim}: {} against {} ({} {unit}, likely {}).",
        change.show(change.value),
        change.show(change.base),
        change.show_difference(change.difference),
        change.show_interval()
    )
}

fn second_opinion(change: &FigureChange, report: &PlaytestReport) -> String {
    let Some(second) = &report.second_opinion else {
        return String::new();
    };
    let bots = capitalised(second.bot.name());
    match change.agreement {
        Some(Agreement::Holds) => format!(" {bots} bots agree."),
        Some(Agreement::Differs) => format!(" {bots} bots do not agree."),
        Some(Agreement::Unsure) | None => String::new(),
    }
}

/// The sentences that open a whole comparison.
pub fn overview(
    reports: &[PlaytestReport],
    comparisons: &[RulesCompared],
    ranking: &[RankedRules],
) -> Vec<String> {
    if reports[0].games == 0 {
        return vec!["No game was finished.".into()];
    }
    let mut sentences = Vec::new();
    if let [only] = comparisons {
        sentences.clone_from(&only.summary);
    } else {
        sentences.push(lengths(&comparisons[0].base, ranking));
        sentences.push(fairness(ranking));
        let names = reports.iter().flat_map(|other| untried(&reports[0], other));
        let names = Vec::from_iter(BTreeSet::from_iter(names));
        sentences.extend(never_met_sentence(&names));
    }
    // Tables of two sizes have no seat in common to compare.
    if let [base, other] = reports
        && base.figures.seats.len() != other.figures.seats.len()
    {
        sentences.push(fairness(ranking));
    }
    sentences.extend(missing_advice(&reports[0]));
    sentences
}

fn lengths(base: &str, ranking: &[RankedRules]) -> String {
    let mut shorter = Vec::new();
    let mut longer = Vec::new();
    for ranked in ranking {
        let Some(change) = ranked.length_change.as_ref().filter(|change| change.clear) else {
            continue;
        };
        // `percent` is for shares, and a game can be several times as long.
        let growth = 100.0 * change.difference / change.base.max(1.0);
        let words = format!("{} (by {:.0}%)", ranked.label, growth.abs());
        if change.difference > 0.0 {
            longer.insert(0, words);
        } else {
            shorter.push(words);
        }
    }

    let mut clauses = Vec::new();
    for (way, labels) in [("shorter", shorter), ("longer", longer)] {
        if !labels.is_empty() {
            clauses.push(format!("{way} with {}", listed(labels, "and")));
        }
    }
    if clauses.is_empty() {
        return format!("No games are clearly longer or shorter than those of {base}.");
    }
    format!("Against {base}, games are {}.", clauses.join("; and "))
}

fn fairness(ranking: &[RankedRules]) -> String {
    let mut uneven = Vec::from_iter(ranking.iter().filter(|ranked| ranked.uneven));
    if uneven.is_empty() {
        return "None of them is clearly unfair to any player.".into();
    }
    uneven.sort_by(|a, b| b.gap.total_cmp(&a.gap));
    let mut labels = Vec::new();
    for ranked in uneven.iter().take(MOST_OF_A_KIND) {
        let points = 100.0 * ranked.gap;
        let by = ranked.gap_in_words();
        labels.push(format!("{} ({points:.1} points, by {by})", ranked.label));
    }
    if uneven.len() > labels.len() {
        labels.push(format!("{} more", uneven.len() - labels.len()));
    }
    format!(
        "The best placed player is clearly ahead of the worst with {}.",
        listed(labels, "and")
    )
}
