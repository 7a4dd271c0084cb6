//! The words for a playtest's figures that its page and its text share.

use houserules::analysis::{
    Agreement, EndingRate, NamedWinRate, PlaytestComparison, PlaytestReport, Rate,
};
use houserules::words::{counted, grouped, listed, percent};
use houserules::{BotKind, Strategy};

/// What was played, as in "1,000 games between greedy bots, with seed 0."
pub fn heading(report: &PlaytestReport) -> String {
    let mut text = counted(report.games as usize, "game");
    if report.games > 0 {
        let kinds = listed(report.bots.iter().map(|bot| &bot.name), "and");
        text += &format!(" between {kinds} bots{}", effort(report.playouts));
    }
    text += &format!(", with seed {}.", report.seed);
    if report.games < report.requested {
        text += &format!(" It was stopped short of {}.", grouped(report.requested));
    }
    if let Some(second) = &report.second_opinion {
        let bots = bots_in_words(second.bot, second.playouts);
        let games = grouped(second.games);
        text += &format!(" For a second opinion, {bots} played {games} of the same seeds.");
    }
    text
}

/// What was played under several sets of rules.
pub fn comparison_heading(comparison: &PlaytestComparison) -> String {
    let games = heading(&comparison.reports[0]);
    match &comparison.comparisons[..] {
        [only] => format!("{} against {}. Under each, {games}", only.label, only.base),
        others => format!("Under each of {} sets of rules, {games}", others.len() + 1),
    }
}

/// As in "search bots at level 2".
pub fn bots_in_words(kind: BotKind, playouts: Option<u32>) -> String {
    format!("{} bots{}", kind.name(), effort(playouts))
}

fn effort(playouts: Option<u32>) -> String {
    let Some(playouts) = playouts else {
        return String::new();
    };
    match Strategy::default().playouts(playouts).as_level() {
        Some(level) => format!(" at level {level}"),
        None => format!(" ({} a move)", counted(playouts as usize, "playout")),
    }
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

/// The rule that ended a round, where code outside any rule may have done so.
pub fn rule_name(rule: Option<&str>) -> &str {
    rule.unwrap_or("(no rule)")
}

pub fn ending_name(ending: &EndingRate) -> String {
    let mut name = rule_name(ending.rule.as_deref()).to_owned();
    if ending.draw {
        name += " (draw)";
    }
    name
}

/// Whether a finding holds under both kinds of bot.
pub fn verdict(agreement: Agreement) -> &'static str {
    match agreement {
        Agreement::Holds => "holds",
        Agreement::Differs => "does not hold",
        _ => "too few games",
    }
}
