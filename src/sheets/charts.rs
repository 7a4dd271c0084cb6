//! Charts made of plain elements, so that they fit any width and follow the page's colours.

use houserules::analysis::{Distribution, FigureChange, Rate};
use houserules::words::{grouped, percent};
use maud::{Markup, html};

use super::labels::interval;

/// Bars are scaled to the highest rate, but never as if that were lower than this.
const LEAST_FULL_BAR: f64 = 0.01;

/// More bars than this would be too thin to read, so neighbouring values then share one.
const MOST_BARS: u64 = 40;

/// One row of a chart of rates.
pub struct RateRow {
    pub label: String,
    pub rate: Rate,
    /// The same rate under a second kind of bot.
    pub second: Option<f64>,
    /// A line to put under the row.
    pub remark: Option<String>,
}

/// Bars with their intervals. A line across them marks `mean`.
pub fn rate_chart(rows: &[RateRow], mean: Option<f64>) -> Option<Markup> {
    if rows.is_empty() {
        return None;
    }
    let mut highest = LEAST_FULL_BAR;
    for row in rows {
        highest = highest.max(row.rate.high).max(row.second.unwrap_or(0.0));
    }
    let stretch = |from: f64, to: f64| span(from / highest, to / highest);
    Some(html! {
        div.chart {
            @for RateRow { label, rate, second, remark } in rows {
                div.name { (label) }
                div.track aria-hidden="true" {
                    i.bar style=(stretch(0.0, rate.rate)) {}
                    i.whisker style=(stretch(rate.low, rate.high)) {}
                    @if let Some(mean) = mean { i.axis style=(stretch(mean, mean)) {} }
                    @if let Some(second) = *second { i.second style=(stretch(second, second)) {} }
                }
                div.figure {
                    b { (percent(rate.rate)) } " "
                    small { (interval(rate)) }
                    small.detail {
                        (grouped(rate.count)) " of " (grouped(rate.of))
                        @if let Some(number) = rate.example { " · game " (number) }
                    }
                }
                @if let Some(remark) = remark { small.remark { (remark) } }
            }
        }
    })
}

/// One row of a chart of differences.
pub struct ChangeRow<'c> {
    pub label: &'c str,
    pub change: &'c FigureChange,
}

/// Differences with their intervals, on either side of a line for none.
pub fn change_chart(rows: &[ChangeRow]) -> Option<Markup> {
    if rows.is_empty() {
        return None;
    }
    let ends = rows
        .iter()
        .flat_map(|row| [row.change.low, row.change.high]);
    let furthest = ends.map(f64::abs).fold(f64::EPSILON, f64::max);
    let place = |value: f64| 0.5 + value / furthest / 2.0;
    let stretch = |from: f64, to: f64| span(place(from), place(to));
    Some(html! {
        div.chart {
            @for ChangeRow { label, change } in rows {
                @let difference = change.difference;
                div.name { (label) }
                div.track.unclear[!change.clear] aria-hidden="true" {
                    i.bar style=(stretch(difference.min(0.0), difference.max(0.0))) {}
                    i.whisker style=(stretch(change.low, change.high)) {}
                    i.axis style=(stretch(0.0, 0.0)) {}
                }
                div.figure {
                    b { (change.show_difference(difference)) @if change.clear { "*" } } " "
                    small { (change.show_interval()) }
                    small.detail { (change.show(change.base)) " → " (change.show(change.value)) }
                }
            }
        }
    })
}

/// The style that lays something between two places on a track, each from 0 to 1.
pub fn span(from: f64, to: f64) -> String {
    format!(
        "left:{:.1}%;width:{:.1}%",
        100.0 * from,
        100.0 * (to - from)
    )
}

/// How often each value came up. `unit` says what the values count.
pub fn histogram(spread: &Distribution, unit: &str) -> Option<Markup> {
    if spread.counts.is_empty() {
        return None;
    }
    let width = (spread.most - spread.least) / MOST_BARS + 1;
    let bar_of = |value: u64| ((value - spread.least) / width) as usize;
    let mut heights = vec![0; bar_of(spread.most) + 1];
    for &(value, times) in &spread.counts {
        heights[bar_of(value)] += times;
    }
    let tallest = heights.iter().copied().fold(1, u64::max);

    Some(html! {
        div.histogram aria-hidden="true" {
            @for (index, &height) in (0..).zip(&heights) {
                @let first = spread.least + index * width;
                i style=(format!("height:{:.1}%", 100.0 * height as f64 / tallest as f64))
                    title={ "From " (grouped(first)) " " (unit) ": " (grouped(height)) } {}
            }
        }
        div.scale.quiet {
            span { (grouped(spread.least)) } span { (unit) } span { (grouped(spread.most)) }
        }
    })
}
