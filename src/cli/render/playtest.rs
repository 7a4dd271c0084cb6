//! The report of a playtest, as text.

use houserules::analysis::{
    Distribution, EndingRate, NamedWinRate, PlaytestReport, Rate, RuleActivity,
};
use houserules::words::{counted, grouped, listed, percent, wrapped};

use super::columns::{TextRow, text_table};

/// The summary, fitted to a width, and then the tables.
pub fn playtest_text(report: &PlaytestReport, width: usize) -> String {
    let mut text = format!("{}: {}\n\n", report.title, heading(report));
    for sentence in &report.summary {
        text += &wrapped("- ", sentence, width);
        text.push('\n');
    }

    text += &seat_table(report);
    if report.bots.len() > 1 {
        let rows = report.bots.iter().map(|bot| win_row(report, bot));
        text += &text_table(["Bot", "wins", "", "95% interval", "game"], rows);
    }

    let spreads = [
        spread_row("Moves a game", &report.length),
        spread_row("Choices a move", &report.choices),
    ];
    text += &text_table(["", "mean", "least", "median", "most"], spreads);

    let headings = ["Ended by", report.unit(), "", "95% interval", "game"];
    text += &text_table(headings, report.endings.iter().map(ending_row));

    let headings = ["Trait", "had", "won", "95% interval", ""];
    text += &text_table(headings, report.traits.iter().map(trait_row));

    let headings = ["Rule", "fires a game", "in games", "shapes turns", "game"];
    text += &text_table(headings, report.rules.iter().map(rule_row));
    text
}

/// What was played, as in "1,000 games between greedy bots, with seed 0."
pub fn heading(report: &PlaytestReport) -> String {
    let games = counted(report.games as usize, "game");
    let kinds = listed(report.bots.iter().map(|bot| &bot.name), "and");
    let mut text = format!("{games} between {kinds} bots");
    if let Some(playouts) = report.playouts {
        text += &format!(" ({} a move)", counted(playouts as usize, "playout"));
    }
    text += &format!(", with seed {}.", report.seed);
    if report.games < report.requested {
        text += &format!(" It was stopped short of {}.", grouped(report.requested));
    }
    text
}

pub fn interval(rate: &Rate) -> String {
    format!("{} to {}", percent(rate.low), percent(rate.high))
}

/// A seat is named with its bot where the bots differ, as in "white (greedy)".
pub fn name_with_bot(report: &PlaytestReport, named: &NamedWinRate) -> String {
    if let Some(bot) = named.bot
        && report.bots.len() > 1
    {
        return format!("{} ({})", named.name, bot.name());
    }
    named.name.clone()
}

pub fn ending_name(ending: &EndingRate) -> String {
    let mut name = ending.rule.as_deref().unwrap_or("(no rule)").to_owned();
    if ending.draw {
        name += " (draw)";
    }
    name
}

fn seat_table(report: &PlaytestReport) -> String {
    let mut rows = Vec::new();
    for seat in &report.seats {
        rows.push(win_row(report, seat));
    }
    if report.shared.count > 0 {
        rows.push(rate_row("(shared)", &report.shared));
    }
    rows.push(rate_row("(drawn)", &report.draws));
    rows.push(rate_row("(unfinished)", &report.unfinished));
    text_table(["Seat", "wins", "", "95% interval", "game"], rows)
}

fn win_row(report: &PlaytestReport, named: &NamedWinRate) -> TextRow {
    rate_row(&name_with_bot(report, named), &named.wins)
}

fn ending_row(ending: &EndingRate) -> TextRow {
    rate_row(&ending_name(ending), &ending.rounds)
}

fn rate_row(name: &str, rate: &Rate) -> TextRow {
    [
        name.into(),
        grouped(rate.count),
        percent(rate.rate),
        interval(rate),
        example(rate),
    ]
}

fn spread_row(name: &str, spread: &Distribution) -> TextRow {
    [
        name.into(),
        format!("{:.1}", spread.mean),
        grouped(spread.least),
        grouped(spread.median),
        grouped(spread.most),
    ]
}

fn trait_row(named: &NamedWinRate) -> TextRow {
    [
        named.name.clone(),
        grouped(named.wins.of),
        percent(named.wins.rate),
        interval(&named.wins),
        String::new(),
    ]
}

fn rule_row(rule: &RuleActivity) -> TextRow {
    [
        rule.name.clone(),
        format!("{:.2}", rule.per_game),
        percent(rule.games.rate),
        percent(rule.turns_shaped),
        example(&rule.games),
    ]
}

/// The number of a game in which the thing happened, if it ever did.
fn example(rate: &Rate) -> String {
    match rate.example {
        Some(number) => number.to_string(),
        None => String::new(),
    }
}
