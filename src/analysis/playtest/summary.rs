//! The sentences that open a report, such as "The seats are uneven: white wins 62% of games, and
//! black only 31%."

use std::cmp::Ordering;

use super::figures::{NamedWinRate, range_of};
use super::findings::{Agreement, Lean, NOTABLE_DRAWS, PlaytestFinding, lean_clause};
use super::report::{PlaytestReport, SkillMatch};
use super::statistics::{FEWEST_TRIES, z_among};
use crate::bots::BotKind;
use crate::model::{counted, grouped, limits, listed, percent};

/// A clause names no more traits than this. The report has a table of them all.
const MOST_NAMED: usize = 6;

/// The words for a comparison of how often several things win.
struct ComparisonWording {
    /// Opens the sentence if one is clearly ahead of another.
    uneven: &'static str,
    /// Opens the sentence if chance could explain the differences.
    even: &'static str,
    /// Follows a percentage.
    of: &'static str,
}

const SEAT_WORDING: ComparisonWording = ComparisonWording {
    uneven: "The seats are uneven",
    even: "No seat is clearly ahead",
    of: "of games",
};

const ORDER_WORDING: ComparisonWording = ComparisonWording {
    uneven: "The order of play matters",
    even: "No place in the order of play is clearly ahead",
    of: "of rounds",
};

const TRAIT_WORDING: ComparisonWording = ComparisonWording {
    uneven: "It matters what a player has",
    even: "No trait is clearly ahead",
    of: "of the time",
};

/// What matters most in a report's figures, in plain words.
pub fn summarise(report: &PlaytestReport) -> Vec<String> {
    if report.games == 0 {
        return vec!["No game was finished.".into()];
    }
    let figures = &report.figures;
    let mut sentences = vec![who_wins(report)];
    if !figures.order.is_empty() {
        sentences.push(compare_wins(&figures.order, &ORDER_WORDING));
    }

    if figures.draws.rate >= NOTABLE_DRAWS {
        let drawn = percent(figures.draws.rate);
        sentences.push(format!("{drawn} of games are drawn."));
    }
    if figures.unfinished.count > 0 {
        let unfinished = percent(figures.unfinished.rate);
        let limit = grouped(limits::BOT_MOVES as u64);
        sentences.push(format!(
            "{unfinished} of games did not end: a round was given up after {limit} moves."
        ));
    }

    let moves = counted(figures.length.median as usize, "move");
    let choices = counted(report.choices.median as usize, "choice");
    sentences.push(format!(
        "A typical game lasts {moves}, with {choices} at each."
    ));

    if let Some(commonest) = figures.endings.first()
        && let Some(rule) = &commonest.rule
    {
        let share = percent(commonest.rounds.rate);
        let unit = report.unit();
        sentences.push(format!(
            "{share} of finished {unit} end by the rule {rule}."
        ));
    }
    if figures.traits.len() > 1 {
        sentences.push(compare_wins(&figures.traits, &TRAIT_WORDING));
    }
    sentences.extend(second_opinion(report));
    sentences.extend(skill(&report.skill));
    sentences.extend(missing_advice(report));
    sentences.extend(never_met_sentence(&never_met(report)));
    sentences
}

/// Whether any of several things wins clearly more or less than its share.
/// `lists` is how many such lists are being looked at.
pub fn is_uneven(all: &[NamedWinRate], lists: usize) -> bool {
    let side = |named| Lean::of(named, all).side_among(all.len() * lists);
    all.iter().any(|named| side(named) != Ordering::Equal)
}

fn who_wins(report: &PlaytestReport) -> String {
    let seats = &report.figures.seats;
    if seats.iter().all(|seat| seat.wins.count == 0) {
        return "Nobody won a game.".into();
    }
    if report.bots.len() == 1 {
        return compare_wins(seats, &SEAT_WORDING);
    }
    let clauses = report.bots.iter().map(|bot| {
        let share = percent(bot.wins.rate);
        format!("a {} bot wins {share} of its games", bot.name)
    });
    let clauses = listed(clauses, "and");
    format!("The bots differ, so this says more of them than of the seats: {clauses}.")
}

fn second_opinion(report: &PlaytestReport) -> Vec<String> {
    let Some(second) = &report.second_opinion else {
        return Vec::new();
    };
    let bots = second.bot.name();
    let mut holding = Vec::new();
    let mut only_in_main = Vec::new();
    let mut only_in_second = Vec::new();
    for finding in &report.findings {
        match finding.agreement {
            Agreement::Holds => holding.push(finding),
            Agreement::Differs if finding.in_main => only_in_main.push(finding),
            Agreement::Differs => only_in_second.push(finding),
            Agreement::Unsure => {}
        }
    }

    let groups = [
        (format!("With {bots} bots too, it holds"), holding),
        (format!("With {bots} bots, it does not hold"), only_in_main),
        (format!("Only with {bots} bots is it so"), only_in_second),
    ];
    let mut sentences = Vec::new();
    for (opening, findings) in groups {
        if !findings.is_empty() {
            let clauses = clauses_of(&findings).join("; that ");
            sentences.push(format!("{opening} that {clauses}."));
        }
    }
    if sentences.is_empty() {
        let games = counted(second.games as usize, "game");
        sentences.push(format!(
            "It takes more than {games} between {bots} bots to tell whether they agree."
        ));
    }
    sentences
}

/// One clause for all that win more than their share, one for those that win less, and then one for
/// each other finding.
fn clauses_of(findings: &[&PlaytestFinding]) -> Vec<String> {
    let mut clauses = Vec::new();
    for are_ahead in [true, false] {
        let leans = findings.iter().filter_map(|finding| finding.lean.as_ref());
        let alike = leans.filter(|(_, is_ahead)| *is_ahead == are_ahead);
        let mut names = Vec::from_iter(alike.map(|(name, _)| name.as_str()));
        if names.len() > MOST_NAMED {
            names.truncate(MOST_NAMED - 1);
            names.push("others");
        }
        if !names.is_empty() {
            clauses.push(lean_clause(&names, are_ahead));
        }
    }
    let others = findings.iter().filter(|finding| finding.lean.is_none());
    clauses.extend(others.map(|finding| finding.text.clone()));
    clauses
}

fn skill(matches: &[SkillMatch]) -> Option<String> {
    let games = matches.iter().map(|played| played.wins.of).min()?;
    if games < FEWEST_TRIES {
        return Some("There were too few games to tell whether skill matters.".into());
    }
    let beats = |kind| {
        let mut against = matches.iter().filter(|played| played.against == kind);
        against.any(|played| is_won_by_search(played, z_among(matches.len())))
    };
    let verdict = match (beats(BotKind::Random), beats(BotKind::Greedy)) {
        (_, true) => "Skill matters",
        (true, false) => "Skill matters, though looking further ahead did not clearly help",
        (false, false) => "Skill did not clearly matter",
    };
    let clauses = matches.iter().map(|played| {
        let own = percent(played.wins.rate);
        let rivals = percent(played.rivals_wins.rate);
        let kind = played.against.name();
        format!("{own} against a {kind} bot's {rivals}")
    });
    let clauses = listed(clauses, "and");
    Some(format!("{verdict}: a search bot wins {clauses}."))
}

/// Whether the searching bot won clearly more than an even share of all the wins.
fn is_won_by_search(played: &SkillMatch, z: f64) -> bool {
    let wins = played.wins.count + played.rivals_wins.count;
    let tries = played.wins.of + played.rivals_wins.of;
    let even_share = wins as f64 / tries.max(1) as f64;
    played.wins.side_of(even_share, z) == Ordering::Greater
}

pub fn missing_advice(report: &PlaytestReport) -> Option<String> {
    if report.unadvised.is_empty() {
        return None;
    }
    let ways = report.unadvised.iter().map(|way| match &way.overlooked {
        Some(overlooked) => format!("{} (it depends on {overlooked})", way.rule),
        None => way.rule.clone(),
    });
    let ways = listed(ways, "or");
    Some(format!(
        "The bots have no advice for winning by {ways}, so they win that way only when they see \
         it coming. To give some, replace `standing`."
    ))
}

/// The names of the rules that neither fired nor shaped a turn.
pub fn never_met(report: &PlaytestReport) -> Vec<&str> {
    let rules = report.rules.iter();
    let idle = rules.filter(|rule| rule.per_game == 0.0 && rule.turns_shaped == 0.0);
    idle.map(|rule| rule.name.as_str()).collect()
}

pub fn never_met_sentence(names: &[&str]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    let count = counted(names.len(), "rule");
    let names = listed(names, "and");
    Some(format!("These bots never met {count}: {names}."))
}

fn compare_wins(all: &[NamedWinRate], wording: &ComparisonWording) -> String {
    let ComparisonWording { uneven, even, of } = wording;
    if let [only] = all {
        return format!("{} wins {} {of}.", only.name, percent(only.wins.rate));
    }

    // Going by the ends of the intervals passes over what was tried only a few times.
    let best = all.iter().max_by(|a, b| a.wins.low.total_cmp(&b.wins.low));
    let worst = all
        .iter()
        .min_by(|a, b| a.wins.high.total_cmp(&b.wins.high));
    if let Some(best) = best
        && let Some(worst) = worst
        && best.wins.rate > worst.wins.rate
        && is_uneven(all, 1)
    {
        let most = percent(best.wins.rate);
        let least = percent(worst.wins.rate);
        return format!(
            "{uneven}: {} wins {most} {of}, and {} only {least}.",
            best.name, worst.name
        );
    }

    let [least, most] = range_of(all).map(percent);
    format!("{even}: each wins from {least} to {most} {of}, which chance could explain.")
}
