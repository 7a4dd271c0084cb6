//! A playtest as one page, with no script and nothing to fetch.

use plotters::prelude::*;

use super::playtesting::{heading, interval};
use crate::analysis::{Named, Rate, Report, Spread, percent};
use crate::model::{Board, Offset, grouped, printable};

const BAR: RGBColor = RGBColor(0x3f, 0x7c, 0xac);
const MOST_BARS: u64 = 40;

fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into()
}

/// `again` is the command that plays the same games.
pub fn page(report: &Report, board: &Board, again: &str) -> String {
    let label = |it: &Named| {
        escaped(
            &it.bot
                .filter(|_| report.bots.len() > 1)
                .map_or(it.name.clone(), |bot| {
                    format!("{} ({})", it.name, bot.name())
                }),
        )
    };
    let named = |all: &[Named]| Vec::from_iter(all.iter().map(|it| (label(it), it.wins)));
    let others = [
        ("Shared", report.shared),
        ("Drawn", report.draws),
        ("Unfinished", report.unfinished),
    ];
    let others = others
        .into_iter()
        .filter(|(name, rate)| rate.count > 0 || *name != "Shared")
        .map(|(name, rate)| (format!("<em>{name}</em>"), rate));
    let endings = report.endings.iter().map(|it| {
        let name = format!(
            "{}{}",
            it.rule.as_deref().unwrap_or("(no rule)"),
            if it.draw { " (draw)" } else { "" }
        );
        (rule(&name, &it.sentence), it.rounds)
    });
    let sections = [
        ("Who wins", "The dark line on each bar is a 95% interval: more games would very likely land within it.".into(), rates("Seat", named(&report.seats).into_iter().chain(others).collect())),
        ("Which bot wins", "Out of the seats that each kind played.".into(), rates("Bot", if report.bots.len() > 1 { named(&report.bots) } else { Vec::new() })),
        ("Win rates by trait", "Of the players who ended a round with each trait, how many won it.".into(), rates("Trait", named(&report.traits))),
        ("How it ends", format!("The rule that ended each of {} {}.", grouped(report.rounds), report.unit()), rates("Rule", endings.collect())),
        ("How long it lasts", spread(&report.length, "moves a game") + &format!(" Game {} was the shortest, and game {} the longest.", report.length.examples[0], report.length.examples[1]), histogram(&report.length, "moves", "games")),
        ("How much choice there is", spread(&report.choices, "choices a move") + &format!(" This is counted in the first {} games.", grouped(report.surveyed)), histogram(&report.choices, "legal moves", "turns")),
        ("Where pieces go", "The share of all moves that end on each cell.".into(), heat_map(report, board)),
        ("What each rule does", "A rule fires when a move sets it off. It shapes a turn when it forbids a move, allows one, or gives a piece somewhere to go.".into(), rules(report)),
    ];
    let sections = sections
        .into_iter()
        .filter(|(.., body)| !body.is_empty() && report.games > 0);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}: a playtest</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n<p>{}</p>\n<ul>\n{}</ul>\n{}\
         <h2>To see a game</h2>\n<p>Any game can be played again by its number: <code>{} --replay N</code></p>\n\
         <p>These figures are for bots. People play otherwise, and stronger bots may too.</p>\n</html>\n",
        include_str!("page.css"),
        escaped(&heading(report)),
        String::from_iter(
            report
                .summary
                .iter()
                .map(|line| format!("<li>{}</li>\n", escaped(line)))
        ),
        String::from_iter(sections.map(|(name, about, body): (_, String, _)| format!(
            "<h2>{name}</h2>\n<p>{about}</p>\n<div class=\"scrolls\">{body}</div>\n"
        ))),
        escaped(again),
        title = escaped(&report.title),
    )
}

fn rule(name: &str, sentence: &str) -> String {
    format!("{}<small>{}</small>", escaped(name), escaped(sentence))
}

fn table(headings: &[&str], rows: Vec<String>) -> String {
    let headings = String::from_iter(headings.iter().map(|heading| format!("<th>{heading}</th>")));
    if rows.is_empty() {
        String::new()
    } else {
        format!("<table>\n<tr>{headings}</tr>\n{}</table>", rows.concat())
    }
}

fn example(rate: &Rate) -> String {
    rate.example
        .map(|number| format!("game {number}"))
        .unwrap_or_default()
}

/// The labels are HTML already.
fn rates(heading: &str, rates: Vec<(String, Rate)>) -> String {
    let scale = 100.0 / rates.iter().map(|(_, rate)| rate.high).fold(0.01, f64::max);
    let row = |(label, it): &(String, Rate)| {
        let bar = format!(
            "<b style=\"width:{:.1}%\"></b><i style=\"left:{:.1}%;width:{:.1}%\"></i>",
            scale * it.rate,
            scale * it.low,
            scale * (it.high - it.low)
        );
        let count = format!("{} of {}", grouped(it.count), grouped(it.of));
        format!(
            "<tr><td>{label}</td><td class=\"bar\"><div>{bar}</div></td><td>{}</td><td>{}</td><td>{count}</td><td>{}</td></tr>\n",
            escaped(&percent(it.rate)),
            escaped(&interval(it)),
            example(it)
        )
    };
    let examples = if rates.iter().any(|(_, rate)| rate.example.is_some()) {
        "Example"
    } else {
        ""
    };
    table(
        &[heading, "", "Rate", "Interval", "Count", examples],
        rates.iter().map(row).collect(),
    )
}

fn rules(report: &Report) -> String {
    let row = |it: &crate::analysis::Fired| {
        let [games, turns] = [it.games.rate, it.turns_shaped].map(|share| escaped(&percent(share)));
        format!(
            "<tr><td>{}</td><td>{:.2}</td><td>{games}</td><td>{turns}</td><td>{}</td></tr>\n",
            rule(&it.name, &it.sentence),
            it.per_game,
            example(&it.games)
        )
    };
    table(
        &[
            "Rule",
            "Fires a game",
            "In games",
            "Shapes turns",
            "Example",
        ],
        report.rules.iter().map(row).collect(),
    )
}

fn spread(it: &Spread, unit: &str) -> String {
    format!(
        "From {} to {} {unit}, with a median of {} and a mean of {:.1}.",
        grouped(it.least),
        grouped(it.most),
        grouped(it.median),
        it.mean
    )
}

/// Only our own words go into it.
fn histogram(spread: &Spread, across: &str, up: &str) -> String {
    let width = (spread.most - spread.least) / MOST_BARS + 1;
    let mut heights = vec![0; ((spread.most - spread.least) / width + 1) as usize];
    spread
        .counts
        .iter()
        .for_each(|&(value, times)| heights[((value - spread.least) / width) as usize] += times);
    let (left, tallest) = (
        spread.least as f64 - 0.5,
        heights.iter().copied().max().unwrap_or(1),
    );
    let edge = |bar: usize| left + (bar as u64 * width) as f64;
    let mut svg = String::new();
    let mut draw = || -> Result<(), Box<dyn std::error::Error + '_>> {
        let area = SVGBackend::with_string(&mut svg, (820, 240)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(70)
            .build_cartesian_2d(left..edge(heights.len()), 0..tallest + 1)?;
        let whole = |value: &f64| {
            if value.fract() == 0.0 {
                grouped(*value as u64)
            } else {
                String::new()
            }
        };
        chart
            .configure_mesh()
            .disable_mesh()
            .y_labels(5)
            .x_desc(across)
            .y_desc(up)
            .label_style(("sans-serif", 16))
            .x_label_formatter(&whole)
            .y_label_formatter(&|&count| grouped(count))
            .draw()?;
        let gap = 0.06 * width as f64;
        chart.draw_series(heights.iter().enumerate().map(|(bar, &height)| {
            Rectangle::new(
                [(edge(bar) + gap, 0), (edge(bar + 1) - gap, height)],
                BAR.filled(),
            )
        }))?;
        Ok(())
    };
    let is_drawn = draw().is_ok();
    if is_drawn { svg } else { String::new() }
}

fn heat_map(report: &Report, board: &Board) -> String {
    let (total, most) = (
        report.cells.values().sum::<u64>(),
        report.cells.values().copied().max().unwrap_or(0),
    );
    let square = |at| {
        let Some((name, &count)) = board
            .cell(at)
            .and_then(|cell| report.cells.get_key_value(&board.name(cell)))
        else {
            return "<td></td>".into();
        };
        let heat = count as f64 / most as f64;
        let ink = if heat > 0.7 { "white" } else { "inherit" };
        let style = format!(
            "background:hsl(207 55% {:.0}%);color:{ink}",
            96.0 - 68.0 * heat
        );
        format!(
            "<td style=\"{style}\" title=\"{name}: {}\">{:.1}%</td>",
            grouped(count),
            100.0 * count as f64 / total as f64
        )
    };
    let rows = (0..board.height).rev().map(|y| {
        format!(
            "<tr><th>{}</th>{}</tr>\n",
            y + 1,
            String::from_iter((0..board.width).map(|x| square(Offset(x, y))))
        )
    });
    let columns =
        String::from_iter((0..board.width).map(|x| format!("<th>{}</th>", Board::column_name(x))));
    if total == 0 {
        String::new()
    } else {
        format!(
            "<table class=\"board\">\n{}<tr><th></th>{columns}</tr>\n</table>",
            String::from_iter(rows)
        )
    }
}
