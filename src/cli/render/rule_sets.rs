//! A playtest of several sets of rules, as text.

use houserules::analysis::{FigureChange, FigureKind, PlaytestComparison, RulesCompared};
use houserules::words::wrapped;

use super::columns::{TextRow, text_table};
use super::playtest::bullets;
use crate::sheets::{comparison_heading, verdict};

/// With more sets of rules than this, a column for each would not fit in a window.
const MOST_SIDE_BY_SIDE: usize = 6;

const STARS: &str = "A star marks what chance could not explain, even among so many figures. \
    Differences in shares are in points.";

pub fn rule_sets_text(comparison: &PlaytestComparison, width: usize) -> String {
    let first = &comparison.reports[0];
    let opening = format!("{}: {}", first.title, comparison_heading(comparison));
    let mut text = format!("{}\n\n", wrapped("", &opening, width));
    text += &bullets(&comparison.summary, width);

    if let [only] = &comparison.comparisons[..] {
        text += &difference_table(only);
    } else {
        text += &ranking_table(comparison);
        if comparison.reports.len() <= MOST_SIDE_BY_SIDE {
            text += &side_by_side(comparison);
        }
        for compared in &comparison.comparisons {
            text += &format!("\n{}, against {}\n", compared.label, compared.base);
            text += &bullets(&compared.summary, width);
        }
    }
    text + &format!("\n{}\n", wrapped("", STARS, width))
}

fn figure_name(change: &FigureChange) -> String {
    let name = &change.name;
    match change.kind {
        FigureKind::Seat | FigureKind::Order | FigureKind::Trait => format!("{name} wins"),
        FigureKind::Bot => format!("a {name} bot wins"),
        FigureKind::Ending => format!("ended by {name}"),
        _ => name.clone(),
    }
}

/// Every figure has room for a star, so that the digits line up.
fn starred(figure: String, is_clear: bool) -> String {
    figure + if is_clear { "*" } else { " " }
}

fn difference_table(compared: &RulesCompared) -> String {
    let row = |change: &FigureChange| -> TextRow {
        vec![
            figure_name(change),
            change.show(change.base),
            change.show(change.value),
            starred(change.show_difference(change.difference), change.clear),
            change.show_interval(),
            change.agreement.map_or("", verdict).into(),
        ]
    };
    let mut changes = compared.differences.iter();
    let has_verdicts = changes.any(|change| change.agreement.is_some());
    let last = if has_verdicts { "second opinion" } else { "" };
    let headings = ["", "first", "second", "change ", "95% interval", last];
    text_table(&headings, compared.differences.iter().map(row))
}

fn ranking_table(comparison: &PlaytestComparison) -> String {
    let mut rows = Vec::new();
    for ranked in &comparison.ranking {
        let mut row = vec![ranked.label.clone(), format!("{:.1}", ranked.length)];
        match &ranked.length_change {
            Some(change) => {
                let difference = change.show_difference(change.difference);
                row.extend([starred(difference, change.clear), change.show_interval()]);
            }
            None => row.extend([String::new(), String::new()]),
        }
        let gap = format!(
            "{:.1} ± {:.1}",
            100.0 * ranked.gap,
            100.0 * ranked.gap_margin
        );
        row.extend([
            starred(gap, ranked.uneven),
            ranked.gap_in_words().into(),
            ranked.fairness_rank.to_string(),
        ]);
        rows.push(row);
    }
    let headings = [
        "Shortest first",
        "moves",
        "change ",
        "95% interval",
        "best less worst ",
        "by",
        "fairness",
    ];
    text_table(&headings, rows)
}

/// A row for each figure, and a column for each set of rules.
fn side_by_side(comparison: &PlaytestComparison) -> String {
    let mut figures: Vec<&FigureChange> = Vec::new();
    for change in comparison.comparisons.iter().flat_map(|it| &it.differences) {
        if !figures.iter().any(|known| known.is_same_figure(change)) {
            figures.push(change);
        }
    }
    figures.sort_by_key(|figure| figure.kind);

    let mut rows = Vec::new();
    for figure in figures {
        let mut row = vec![
            figure_name(figure),
            starred(figure.show(figure.base), false),
        ];
        for compared in &comparison.comparisons {
            let mut changes = compared.differences.iter();
            row.push(match changes.find(|it| it.is_same_figure(figure)) {
                Some(change) => starred(change.show(change.value), change.clear),
                None => String::new(),
            });
        }
        rows.push(row);
    }
    let mut headings = vec![""];
    headings.extend(comparison.reports.iter().map(|it| it.setup.label.as_str()));
    text_table(&headings, rows)
}
