//! The report of a playtest, as text.

use houserules::analysis::{
    Distribution, EndingRate, NamedWinRate, PlaytestReport, Rate, RuleActivity, WinFigures,
};
use houserules::words::{grouped, percent, wrapped};

use super::columns::{TextRow, text_table};
use crate::sheets::{ending_name, heading, interval, name_with_bot, rule_name, verdict};

/// The table of traits by endings has room for so many of those. The JSON has them all.
const MOST_ENDINGS: usize = 5;

/// The summary, fitted to a width, and then the tables.
pub fn playtest_text(report: &PlaytestReport, width: usize) -> String {
    let figures = &report.figures;
    let opening = format!("{}: {}", report.title, heading(report));
    let mut text = format!("{}\n\n", wrapped("", &opening, width));
    text += &bullets(&report.summary, width);

    text += &seat_table(report);
    let rows = figures.order.iter().map(|place| win_row(report, place));
    text += &rate_table("Order of play", "wins", rows);
    if report.bots.len() > 1 {
        let rows = report.bots.iter().map(|bot| win_row(report, bot));
        text += &rate_table("Bot", "wins", rows);
    }

    let spreads = [
        spread_row("Moves a game", &figures.length),
        spread_row("Choices a move", &report.choices),
    ];
    text += &text_table(&["", "mean", "least", "median", "most"], spreads);
    let rows = figures.endings.iter().map(ending_row);
    text += &rate_table("Ended by", report.unit(), rows);

    text += &trait_table(figures);
    text += &traits_by_ending(figures);
    text += &finding_table(report);
    text += &skill_table(report);

    let headings = ["Rule", "fires a game", "in games", "shapes turns", "game"];
    text += &text_table(&headings, report.rules.iter().map(rule_row));
    text
}

pub fn bullets(sentences: &[String], width: usize) -> String {
    let mut text = String::new();
    for sentence in sentences {
        text += &wrapped("- ", sentence, width);
        text.push('\n');
    }
    text
}

fn rate_table(subject: &str, unit: &str, rows: impl IntoIterator<Item = TextRow>) -> String {
    text_table(&[subject, unit, "", "95% interval", "game"], rows)
}

fn seat_table(report: &PlaytestReport) -> String {
    let figures = &report.figures;
    let mut rows = Vec::new();
    for seat in &figures.seats {
        rows.push(win_row(report, seat));
    }
    if figures.shared.count > 0 {
        rows.push(rate_row("(shared)", &figures.shared));
    }
    rows.push(rate_row("(drawn)", &figures.draws));
    rows.push(rate_row("(unfinished)", &figures.unfinished));
    rate_table("Seat", "wins", rows)
}

fn trait_table(figures: &WinFigures) -> String {
    let mut rows = Vec::new();
    for named in &figures.traits {
        rows.push(vec![
            named.name.clone(),
            grouped(named.wins.of),
            percent(named.wins.rate),
            interval(&named.wins),
        ]);
    }
    if let Some(mean) = figures.mean_of_traits() {
        rows.push(vec!["(mean)".into(), String::new(), percent(mean)]);
    }
    text_table(&["Trait", "had", "won", "95% interval"], rows)
}

fn traits_by_ending(figures: &WinFigures) -> String {
    let mut rules = figures.winning_rules();
    if rules.len() < 2 {
        return String::new();
    }
    rules.truncate(MOST_ENDINGS);

    let mut headings = vec!["Trait, won by"];
    headings.extend(rules.iter().map(|&rule| rule_name(rule)));
    let mut rows = Vec::new();
    for named in &figures.traits {
        let mut row = vec![named.name.clone()];
        for &rule in &rules {
            let share = named.wins_by(rule).map_or(0.0, |ending| ending.wins.rate);
            row.push(percent(share));
        }
        rows.push(row);
    }
    text_table(&headings, rows)
}

fn finding_table(report: &PlaytestReport) -> String {
    let (Some(first), Some(second)) = (report.bots.first(), &report.second_opinion) else {
        return String::new();
    };
    let mut rows = Vec::new();
    for finding in &report.findings {
        let [main, second] = finding.figures();
        let verdict = verdict(finding.agreement).into();
        rows.push(vec![finding.text.clone(), main, second, verdict]);
    }
    text_table(&["Finding", &first.name, second.bot.name(), ""], rows)
}

fn skill_table(report: &PlaytestReport) -> String {
    let mut rows = Vec::new();
    for played in &report.skill {
        rows.push(vec![
            format!("against {}", played.against.name()),
            grouped(played.wins.of),
            percent(played.wins.rate),
            interval(&played.wins),
            percent(played.rivals_wins.rate),
        ]);
    }
    let headings = [
        "One search bot",
        "games",
        "won",
        "95% interval",
        "each rival",
    ];
    text_table(&headings, rows)
}

fn win_row(report: &PlaytestReport, named: &NamedWinRate) -> TextRow {
    rate_row(&name_with_bot(report, named), &named.wins)
}

fn ending_row(ending: &EndingRate) -> TextRow {
    rate_row(&ending_name(ending), &ending.rounds)
}

fn rate_row(name: &str, rate: &Rate) -> TextRow {
    vec![
        name.into(),
        grouped(rate.count),
        percent(rate.rate),
        interval(rate),
        example(rate),
    ]
}

fn spread_row(name: &str, spread: &Distribution) -> TextRow {
    vec![
        name.into(),
        format!("{:.1}", spread.mean),
        grouped(spread.least),
        grouped(spread.median),
        grouped(spread.most),
    ]
}

fn rule_row(rule: &RuleActivity) -> TextRow {
    vec![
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
