//! A playtest as one page, with no script and nothing to fetch.

use houserules::analysis::{Distribution, NamedWinRate, PlaytestReport, Rate};
use houserules::view::{BoardView, CellView, Tiling};
use houserules::words::{grouped, percent, printable};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::histogram::histogram;
use super::playtest::{ending_name, heading, interval, name_with_bot};

/// Bars are scaled to the highest rate, but never as if that were lower than this.
const LEAST_FULL_BAR: f64 = 0.01;

/// A cell that is hotter than this, out of 1, is too dark for dark text.
const HOTTEST_WITH_DARK_TEXT: f64 = 0.7;

/// How far apart the middles of cells are on the heat map, in pixels.
const CELL_PIXELS: f32 = 52.0;

/// The heat map's cells are this much of their full size, so that a gap shows between them.
const CELL_FILL: f32 = 0.96;

/// On a narrow screen the heat map shrinks only as far as it can be read, and then scrolls.
const LEAST_MAP_PERCENT: i32 = 75;

/// The title of every release's page ends so, which is how an earlier one is known.
const END_OF_TITLE: &str = ": a playtest";

/// One row of a table of rates.
struct LabelledRate {
    label: Markup,
    rate: Rate,
}

/// `again` is the command that plays the same games. With no board, there is no map of it.
pub fn playtest_page(report: &PlaytestReport, board: Option<&BoardView>, again: &str) -> String {
    let title = printable(&report.title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) (END_OF_TITLE) }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 { (title) }
            p { (printable(&heading(report))) }
            ul {
                @for line in &report.summary {
                    li { (printable(line)) }
                }
            }
            @if report.games > 0 {
                (who_wins(report))
                (how_it_goes(report, board))
            }
            h2 { "To see a game" }
            p {
                "Any game can be played again by its number: "
                code { (printable(again)) " --replay N" }
            }
            p { "These figures are for bots. People play otherwise, and stronger bots may too." }
        }
    };
    page.into_string() + "\n"
}

/// Whether a text starts as a page from [`playtest_page`] does.
pub fn is_playtest_page(text: &str) -> bool {
    let Some((head, _)) = text.split_once("</title>") else {
        return false;
    };
    head.starts_with(DOCTYPE.0) && head.ends_with(END_OF_TITLE)
}

/// A section with nothing to show is left out.
fn section(name: &str, about: &str, body: Option<Markup>) -> Markup {
    html! {
        @if let Some(body) = body {
            h2 { (name) }
            p { (about) }
            div.scrolls { (body) }
        }
    }
}

fn who_wins(report: &PlaytestReport) -> Markup {
    let mut seats = named_rates(report, &report.seats);
    let mut add_outcome = |name: &str, rate: Rate| {
        let label = html! { em { (name) } };
        seats.push(LabelledRate { label, rate });
    };
    if report.shared.count > 0 {
        add_outcome("Shared", report.shared);
    }
    add_outcome("Drawn", report.draws);
    add_outcome("Unfinished", report.unfinished);

    let about_seats =
        "The dark line on each bar is a 95% interval: more games would very likely land within it.";
    let about_bots = "Out of the seats that each kind played.";
    let about_traits = "Of the players who ended a round with each trait, how many won it.";
    let bots = named_rates(report, &report.bots);
    let traits = named_rates(report, &report.traits);
    html! {
        (section("Who wins", about_seats, rate_table("Seat", &seats)))
        @if bots.len() > 1 {
            (section("Which bot wins", about_bots, rate_table("Bot", &bots)))
        }
        (section("Win rates by trait", about_traits, rate_table("Trait", &traits)))
    }
}

fn how_it_goes(report: &PlaytestReport, board: Option<&BoardView>) -> Markup {
    let rounds = grouped(report.rounds);
    let about_endings = format!("The rule that ended each of {rounds} {}.", report.unit());
    let about_length = format!(
        "{} Game {} was the shortest, and game {} the longest.",
        spread(&report.length, "moves a game"),
        report.length.examples[0],
        report.length.examples[1]
    );
    let about_choice = format!(
        "{} This is counted in the first {} games.",
        spread(&report.choices, "choices a move"),
        grouped(report.surveyed)
    );
    let about_cells = "The share of all moves that end on each cell.";
    let about_rules = "A rule fires when a move sets it off. It shapes a turn when it forbids a \
        move, allows one, or gives a piece somewhere to go.";

    // Only our own words go into a chart.
    let lengths = histogram(&report.length, "moves", "games").map(PreEscaped);
    let choices = histogram(&report.choices, "legal moves", "turns").map(PreEscaped);
    html! {
        (section("How it ends", &about_endings, rate_table("Rule", &endings(report))))
        (section("How long it lasts", &about_length, lengths))
        (section("How much choice there is", &about_choice, choices))
        (section("Where pieces go", about_cells, heat_map(report, board)))
        (section("What each rule does", about_rules, rule_table(report)))
    }
}

fn named_rates(report: &PlaytestReport, all: &[NamedWinRate]) -> Vec<LabelledRate> {
    let mut rates = Vec::new();
    for named in all {
        let label = html! { (printable(&name_with_bot(report, named))) };
        let rate = named.wins;
        rates.push(LabelledRate { label, rate });
    }
    rates
}

fn endings(report: &PlaytestReport) -> Vec<LabelledRate> {
    let mut rates = Vec::new();
    for ending in &report.endings {
        rates.push(LabelledRate {
            label: rule_label(&ending_name(ending), &ending.sentence),
            rate: ending.rounds,
        });
    }
    rates
}

fn rule_label(name: &str, sentence: &str) -> Markup {
    html! { (printable(name)) small { (printable(sentence)) } }
}

fn example(rate: &Rate) -> Markup {
    html! {
        @if let Some(number) = rate.example { "game " (number) }
    }
}

fn rate_table(heading: &str, rows: &[LabelledRate]) -> Option<Markup> {
    if rows.is_empty() {
        return None;
    }
    let highest = rows.iter().map(|row| row.rate.high);
    let scale = 100.0 / highest.fold(LEAST_FULL_BAR, f64::max);
    let has_examples = rows.iter().any(|row| row.rate.example.is_some());
    Some(html! {
        table {
            tr {
                th { (heading) } th {} th { "Rate" } th { "Interval" } th { "Count" }
                th { @if has_examples { "Example" } }
            }
            @for LabelledRate { label, rate } in rows {
                tr {
                    td { (label) }
                    td.bar { (bar(rate, scale)) }
                    td { (percent(rate.rate)) }
                    td { (interval(rate)) }
                    td { (grouped(rate.count)) " of " (grouped(rate.of)) }
                    td { (example(rate)) }
                }
            }
        }
    })
}

/// A bar for a rate, with a line for its interval. `scale` turns a rate into a percentage of width.
fn bar(rate: &Rate, scale: f64) -> Markup {
    let bar_style = format!("width:{:.1}%", scale * rate.rate);
    let line_style = format!(
        "left:{:.1}%;width:{:.1}%",
        scale * rate.low,
        scale * (rate.high - rate.low)
    );
    html! { div { b style=(bar_style) {} i style=(line_style) {} } }
}

fn rule_table(report: &PlaytestReport) -> Option<Markup> {
    if report.rules.is_empty() {
        return None;
    }
    Some(html! {
        table {
            tr {
                th { "Rule" } th { "Fires a game" } th { "In games" } th { "Shapes turns" }
                th { "Example" }
            }
            @for rule in &report.rules {
                tr {
                    td { (rule_label(&rule.name, &rule.sentence)) }
                    td { (format!("{:.2}", rule.per_game)) }
                    td { (percent(rule.games.rate)) }
                    td { (percent(rule.turns_shaped)) }
                    td { (example(&rule.games)) }
                }
            }
        }
    })
}

fn spread(spread: &Distribution, unit: &str) -> String {
    format!(
        "From {} to {} {unit}, with a median of {} and a mean of {:.1}.",
        grouped(spread.least),
        grouped(spread.most),
        grouped(spread.median),
        spread.mean
    )
}

fn heat_map(report: &PlaytestReport, board: Option<&BoardView>) -> Option<Markup> {
    let board = board?;
    let total: u64 = report.cells.values().sum();
    let most = *report.cells.values().max()?;
    if total == 0 {
        return None;
    }
    let middles = Vec::from_iter(board.cells.iter().map(middle_of));
    let (left, width) = extent(middles.iter().map(|&[x, _]| x));
    let (top, height) = extent(middles.iter().map(|&[_, y]| y));
    let outline = cell_outline(board.tiling);
    Some(html! {
        svg.board viewBox={ (left) " " (top) " " (width) " " (height) } width=(width)
            style={ "min-width:" (width * LEAST_MAP_PERCENT / 100) "px" }
        {
            @for cell in &board.cells {
                @let count = report.cells.get(&cell.name).copied().unwrap_or(0);
                (heat_cell(cell, &outline, [count, most, total]))
            }
        }
    })
}

fn middle_of(cell: &CellView) -> [i32; 2] {
    [cell.centre.x, -cell.centre.y].map(|it| (it * CELL_PIXELS).round() as i32)
}

/// The start and the length of a stretch that holds cells with these middles, of any shape.
fn extent(middles: impl Iterator<Item = i32> + Clone) -> (i32, i32) {
    let margin = (CELL_PIXELS * 0.6) as i32;
    let start = middles.clone().min().unwrap_or(0) - margin;
    let end = middles.max().unwrap_or(0) + margin;
    (start, end - start)
}

/// The corners of a cell round the origin, as the `points` of a polygon.
fn cell_outline(tiling: Tiling) -> String {
    let (sides, first_angle) = match tiling {
        Tiling::HexRows => (6, 30.0),
        Tiling::HexColumns => (6, 0.0),
        _ => (4, 45.0),
    };
    let step = 360.0 / sides as f32;
    let radius = CELL_FILL * CELL_PIXELS / 2.0 / (step / 2.0).to_radians().cos();
    let corner = |index: i32| {
        let (sine, cosine) = (first_angle + step * index as f32).to_radians().sin_cos();
        format!("{:.1},{:.1}", radius * cosine, radius * sine)
    };
    Vec::from_iter((0..sides).map(corner)).join(" ")
}

/// Each cell has its name on it, since not every board has rows and columns to label.
fn heat_cell(cell: &CellView, outline: &str, [count, most, total]: [u64; 3]) -> Markup {
    /// A longer name is squeezed into the width of its cell.
    const LONGEST_NAME: usize = 8;
    let heat = count as f64 / most as f64;
    let fill = format!("hsl(207 55% {:.0}%)", 96.0 - 68.0 * heat);
    let share = format!("{:.1}%", 100.0 * count as f64 / total as f64);
    let name = printable(&cell.name);
    let squeezed = (name.chars().count() > LONGEST_NAME).then_some(CELL_PIXELS * 0.8);
    let [x, y] = middle_of(cell);
    html! {
        g.hot[heat > HOTTEST_WITH_DARK_TEXT] transform={ "translate(" (x) " " (y) ")" } {
            title { (name) ": " (grouped(count)) }
            polygon points=(outline) fill=(fill) {}
            text.name y="-5" textLength=[squeezed] lengthAdjust="spacingAndGlyphs" { (name) }
            text y="11" { (share) }
        }
    }
}
