//! The report of a playtest, as a page.

use houserules::analysis::{
    Agreement, Distribution, NamedWinRate, PlaytestReport, Rate, TraitEnding, WinFigures,
};
use houserules::words::{capitalised, grouped, percent};
use houserules::{BotKind, Game};
use maud::{Markup, html};

use super::charts::{RateRow, histogram, rate_chart, span};
use super::labels::{bots_in_words, ending_name, heading, name_with_bot, rule_name, verdict};
use super::{SheetKind, drawn, section, sentences, sheet};
use crate::scene::{cover, heat_map};

/// The style sheet has colours for so many ways of ending. Any others share one more.
const COLOURED_ENDINGS: usize = 5;

/// `again` is the command that plays the same games.
pub fn report_page(report: &PlaytestReport, game: &Game, again: &str) -> String {
    let body = html! {
        (masthead(&report.title, &heading(report), game))
        (report_body(report, game, again))
    };
    sheet(SheetKind::Playtest, &report.title, body)
}

pub(super) fn masthead(title: &str, heading: &str, game: &Game) -> Markup {
    html! {
        header.masthead {
            div { h1 { (title) } p.quiet { (heading) } }
            @if let Some(picture) = drawn(game, cover) { (picture) }
        }
    }
}

pub(super) fn report_body(report: &PlaytestReport, game: &Game, again: &str) -> Markup {
    html! {
        section.panel { (sentences(&report.summary)) }
        (who_wins(report))
        (how_far_to_trust(report))
        (how_it_goes(report, game))
        section.panel {
            h2 { "What was played" }
            @for (name, value) in &report.setup.options { code { (name) "=" (value) } " " }
            p { "Any game can be played again by its number: " code { (again) " --replay N" } }
            p.quiet { "These figures are for bots. People play otherwise." }
        }
    }
}

fn who_wins(report: &PlaytestReport) -> Markup {
    let figures = &report.figures;
    let mut about_seats =
        "The line on each bar is a 95% interval: more games would very likely land within it."
            .to_string();
    if let Some(second) = &report.second_opinion {
        let bots = bots_in_words(second.bot, second.playouts);
        about_seats += &format!(" A diamond marks what {bots} found.");
    }
    let about_order = "Counted round the table from whoever made the first move of a round.";
    let about_bots = "Out of the seats that each kind played.";
    let mean = figures.mean_of_traits();
    let about_traits = format!(
        "Of the players who ended a round with each trait, how many won it. The upright line is \
         the mean, {}.",
        percent(mean.unwrap_or(0.0))
    );
    let about_reasons = "Each trait's wins, by the rule that ended the round.";

    let order = named_rates(report, |figures| &figures.order);
    let traits = named_rates(report, |figures| &figures.traits);
    let bots = Vec::from_iter(report.bots.iter().map(|bot| plain_row(&bot.name, bot.wins)));
    html! {
        (section("Who wins", &about_seats, rate_chart(&outcomes(report), None)))
        (section("By the order of play", about_order, rate_chart(&order, None)))
        @if bots.len() > 1 { (section("Which bot wins", about_bots, rate_chart(&bots, None))) }
        (section("Win rates by trait", &about_traits, rate_chart(&traits, mean)))
        (section("Why each trait wins", about_reasons, traits_by_ending(figures)))
    }
}

fn plain_row(name: &str, rate: Rate) -> RateRow {
    RateRow {
        label: name.into(),
        rate,
        second: None,
        remark: None,
    }
}

fn second_figures(report: &PlaytestReport) -> Option<&WinFigures> {
    Some(&report.second_opinion.as_ref()?.figures)
}

fn named_rates(report: &PlaytestReport, part: fn(&WinFigures) -> &[NamedWinRate]) -> Vec<RateRow> {
    let seconds = second_figures(report).map(part).unwrap_or_default();
    let mut rows = Vec::new();
    for named in part(&report.figures) {
        let second = seconds.iter().find(|second| second.name == named.name);
        rows.push(RateRow {
            second: second.map(|second| second.wins.rate),
            ..plain_row(&name_with_bot(report, named), named.wins)
        });
    }
    rows
}

/// The seats, and then the games that no one seat won, if there were any.
fn outcomes(report: &PlaytestReport) -> Vec<RateRow> {
    let mut rows = named_rates(report, |figures| &figures.seats);
    let mut add = |name: &str, part: fn(&WinFigures) -> Rate| {
        let rate = part(&report.figures);
        let second = second_figures(report).map(|second| part(second).rate);
        if rate.count > 0 {
            rows.push(RateRow {
                second,
                ..plain_row(name, rate)
            });
        }
    };
    add("(shared)", |figures| figures.shared);
    add("(drawn)", |figures| figures.draws);
    add("(unfinished)", |figures| figures.unfinished);
    rows
}

fn traits_by_ending(figures: &WinFigures) -> Option<Markup> {
    let rules = figures.winning_rules();
    let highest = figures.traits.first()?.wins.rate;
    if rules.len() < 2 || highest == 0.0 {
        return None;
    }
    let colour = |rule: Option<&str>| {
        let index = rules.iter().position(|&other| other == rule);
        format!("ending-{}", index.unwrap_or(0).min(COLOURED_ENDINGS))
    };
    Some(html! {
        p.key {
            @for &rule in &rules { span { i class=(colour(rule)) {} (rule_name(rule)) } }
        }
        div.chart.reasons {
            @for named in &figures.traits {
                @let parts = stacked(named, &rules);
                div.name { (named.name) }
                div.track aria-hidden="true" {
                    @for (ending, start) in &parts {
                        @let end = start + ending.wins.rate;
                        i class={ "part " (colour(ending.rule.as_deref())) }
                            style=(span(start / highest, end / highest)) {}
                    }
                }
                div.figure.key {
                    @for (ending, _) in &parts {
                        @let rule = ending.rule.as_deref();
                        small title=[rule] { i class=(colour(rule)) {} (percent(ending.wins.rate)) }
                    }
                }
            }
        }
    })
}

/// The endings by which a trait won, in the order of `rules`, each with the share of wins before it.
fn stacked<'t>(named: &'t NamedWinRate, rules: &[Option<&str>]) -> Vec<(&'t TraitEnding, f64)> {
    let mut parts = Vec::new();
    let mut start = 0.0;
    for &rule in rules {
        if let Some(ending) = named.wins_by(rule) {
            parts.push((ending, start));
            start += ending.wins.rate;
        }
    }
    parts
}

fn how_far_to_trust(report: &PlaytestReport) -> Markup {
    let about_findings =
        "A finding that holds with only one kind of bot says more of those bots than of the game.";
    let playouts = report.skill.first().map(|played| played.playouts);
    let stronger = bots_in_words(BotKind::Search, playouts);
    let about_skill =
        format!("One of the {stronger} played among weaker ones, in each seat by turns.");
    let about_advice = "The rules' standing does not steer bots towards these ways to win.";

    let mut skill = Vec::new();
    for played in &report.skill {
        let weaker = played.against.name();
        skill.push(plain_row(&format!("Search, against {weaker}"), played.wins));
        skill.push(plain_row(&format!("Each {weaker} bot"), played.rivals_wins));
    }
    html! {
        (section("Which findings hold", about_findings, findings(report)))
        (section("Whether skill matters", &about_skill, rate_chart(&skill, None)))
        (section("What the bots do not aim for", about_advice, unadvised(report)))
    }
}

fn findings(report: &PlaytestReport) -> Option<Markup> {
    let second = report.second_opinion.as_ref()?;
    let first = report.bots.first()?;
    Some(html! {
        table {
            tr { th { "Finding" } th { (first.name) } th { (second.bot.name()) } }
            @for finding in &report.findings {
                @let [main, second] = finding.figures();
                tr {
                    td {
                        (capitalised(&finding.text)) " "
                        span.verdict.holds[finding.agreement == Agreement::Holds]
                            .differs[finding.agreement == Agreement::Differs]
                        {
                            (verdict(finding.agreement))
                        }
                    }
                    td { (main) }
                    td { (second) }
                }
            }
        }
    })
}

fn unadvised(report: &PlaytestReport) -> Option<Markup> {
    if report.unadvised.is_empty() {
        return None;
    }
    Some(html! { @for way in &report.unadvised { p.name { (way.rule) small { (way.sentence) } } } })
}

fn how_it_goes(report: &PlaytestReport, game: &Game) -> Markup {
    let length = &report.figures.length;
    let rounds = grouped(report.figures.rounds);
    let about_endings = format!("The rule that ended each of {rounds} {}.", report.unit());
    let about_length = format!(
        "{} Game {} was the shortest, and game {} the longest.",
        spread(length, "moves a game"),
        length.examples[0],
        length.examples[1]
    );
    let about_choice = format!(
        "{} This is counted in the first {} games.",
        spread(&report.choices, "choices a move"),
        grouped(report.surveyed)
    );
    let about_cells = "The share of all moves that end on each cell, in percent.";
    let about_rules = "A rule fires when a move sets it off. It shapes a turn when it forbids a \
        move, allows one, or gives a piece somewhere to go.";

    let map = drawn(game, |scene| heat_map(scene, &report.cells)).flatten();
    html! {
        (section("How it ends", &about_endings, rate_chart(&endings(report), None)))
        (section("How long it lasts", &about_length, histogram(length, "moves")))
        (section("How much choice there is", &about_choice, histogram(&report.choices, "choices")))
        (section("Where pieces go", about_cells, map))
        (section("What each rule does", about_rules, rule_table(report)))
    }
}

fn endings(report: &PlaytestReport) -> Vec<RateRow> {
    let mut rows = Vec::new();
    for ending in &report.figures.endings {
        rows.push(RateRow {
            label: ending_name(ending),
            remark: Some(ending.sentence.clone()),
            rate: ending.rounds,
            second: second_figures(report).map(|second| second.share_ended_as(ending).rate),
        });
    }
    rows
}

fn rule_table(report: &PlaytestReport) -> Option<Markup> {
    if report.rules.is_empty() {
        return None;
    }
    Some(html! {
        table.rules {
            tr { th { "Rule" } th { "Fires a game" } th { "In games" } th { "Shapes turns" } }
            @for rule in &report.rules {
                tr {
                    td { (rule.name) }
                    td { (format!("{:.2}", rule.per_game)) }
                    td { (percent(rule.games.rate)) }
                    td { (percent(rule.turns_shaped)) }
                }
                tr.sentence {
                    td.quiet colspan="4" {
                        (rule.sentence)
                        @if let Some(number) = rule.games.example { " See game " (number) "." }
                    }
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
