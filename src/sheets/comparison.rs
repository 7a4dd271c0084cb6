//! A playtest of several sets of rules, as a page.

use houserules::analysis::{Entrant, FigureChange, FigureKind, PlaytestComparison, RulesCompared};
use maud::{Markup, html};

use super::charts::{ChangeRow, change_chart, span};
use super::labels::comparison_heading;
use super::report::{masthead, report_body};
use super::{SheetKind, section, sentences, sheet};

const HOW_TO_READ: &str = "Each line is a 95% interval. A strong bar, with a star, is a difference \
    that chance could not explain, even among so many figures.";

/// The figures that share a chart, under its heading.
const CHARTS: [(&str, &[FigureKind]); 6] = [
    ("Moves a game", &[FigureKind::Length]),
    (
        "Who wins, in points",
        &[FigureKind::Seat, FigureKind::Draws, FigureKind::Unfinished],
    ),
    ("By bot, in points", &[FigureKind::Bot]),
    ("By the order of play, in points", &[FigureKind::Order]),
    ("By trait, in points", &[FigureKind::Trait]),
    ("How it ends, in points", &[FigureKind::Ending]),
];

/// For each entrant, `commands` has the command that plays the same games.
pub fn comparison_page(
    comparison: &PlaytestComparison,
    entrants: &[Entrant],
    commands: &[String],
) -> String {
    let first = &comparison.reports[0];
    let heading = comparison_heading(comparison);
    let is_a_pair = entrants.len() == 2;
    let body = html! {
        (masthead(&first.title, &heading, &entrants[0].game))
        section.panel { (sentences(&comparison.summary)) }
        @if !is_a_pair { (by_length(comparison)) (by_fairness(comparison)) }
        @for compared in &comparison.comparisons {
            section.panel {
                h2 { (compared.label) ", against " (compared.base) }
                @if is_a_pair {
                    p.quiet { (HOW_TO_READ) }
                    (charts(compared))
                } @else {
                    (sentences(&compared.summary))
                    details { summary { "Every figure" } (charts(compared)) }
                }
            }
        }
        @for ((report, entrant), again) in comparison.reports.iter().zip(entrants).zip(commands) {
            details.whole {
                summary { "The whole report on " (entrant.label) }
                (report_body(report, &entrant.game, again))
            }
        }
    };
    sheet(SheetKind::Playtest, &first.title, body)
}

fn charts(compared: &RulesCompared) -> Markup {
    html! {
        @for (name, kinds) in CHARTS {
            @if let Some(chart) = change_chart(&rows_of(&compared.differences, kinds)) {
                h3 { (name) }
                (chart)
            }
        }
    }
}

fn rows_of<'c>(differences: &'c [FigureChange], kinds: &[FigureKind]) -> Vec<ChangeRow<'c>> {
    let mut rows = Vec::new();
    for &kind in kinds {
        for change in differences.iter().filter(|change| change.kind == kind) {
            let label = &change.name;
            rows.push(ChangeRow { label, change });
        }
    }
    rows
}

fn by_length(comparison: &PlaytestComparison) -> Markup {
    let mut rows = Vec::new();
    for ranked in &comparison.ranking {
        if let Some(change) = &ranked.length_change {
            let label = &ranked.label;
            rows.push(ChangeRow { label, change });
        }
    }
    let base = &comparison.reports[0].setup.label;
    let about = format!("Moves a game, against {base}. {HOW_TO_READ}");
    section("From shortest to longest", &about, change_chart(&rows))
}

fn by_fairness(comparison: &PlaytestComparison) -> Markup {
    let mut ranking = Vec::from_iter(&comparison.ranking);
    ranking.sort_by_key(|ranked| ranked.fairness_rank);
    let gaps = ranking.iter().map(|ranked| ranked.gap);
    let widest = gaps.fold(f64::EPSILON, f64::max);

    let about = "By how many points the best seat, or place in the order of play, is ahead of the \
        worst. Chance could explain a pale bar.";
    let chart = html! {
        div.chart {
            @for ranked in ranking {
                div.name { (ranked.label) }
                div.track.unclear[!ranked.uneven] aria-hidden="true" {
                    i.bar style=(span(0.0, ranked.gap / widest)) {}
                }
                div.figure {
                    b { (format!("{:.1}", 100.0 * ranked.gap)) @if ranked.uneven { "*" } }
                    small { (format!(" ± {:.1}", 100.0 * ranked.gap_margin)) }
                    small.detail { "by " (ranked.gap_in_words()) }
                }
            }
        }
    };
    section("From fairest to least fair", about, Some(chart))
}
