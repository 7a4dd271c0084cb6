//! The sentences that open a report, such as "The seats are uneven: white wins 62% of games, and
//! black only 31%."

use super::report::{NamedWinRate, PlaytestReport};
use crate::model::{counted, grouped, limits, listed, percent};

/// Most games have a few draws, so a smaller share than this is not worth a sentence.
const NOTABLE_DRAWS: f64 = 0.1;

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
    let mut sentences = vec![who_wins(report)];

    if report.draws.rate >= NOTABLE_DRAWS {
        let drawn = percent(report.draws.rate);
        sentences.push(format!("{drawn} of games are drawn."));
    }
    if report.unfinished.count > 0 {
        let unfinished = percent(report.unfinished.rate);
        let limit = grouped(limits::BOT_MOVES as u64);
        sentences.push(format!(
            "{unfinished} of games did not end: a round was given up after {limit} moves."
        ));
    }

    let moves = counted(report.length.median as usize, "move");
    let choices = counted(report.choices.median as usize, "choice");
    sentences.push(format!(
        "A typical game lasts {moves}, with {choices} at each."
    ));

    if let Some(commonest) = report.endings.first()
        && let Some(rule) = &commonest.rule
    {
        let share = percent(commonest.rounds.rate);
        let unit = report.unit();
        sentences.push(format!(
            "{share} of finished {unit} end by the rule {rule}."
        ));
    }
    if report.traits.len() > 1 {
        sentences.push(compare_wins(&report.traits, &TRAIT_WORDING));
    }
    if let Some(sentence) = rules_never_met(report) {
        sentences.push(sentence);
    }
    sentences
}

fn who_wins(report: &PlaytestReport) -> String {
    if report.seats.iter().all(|seat| seat.wins.count == 0) {
        return "Nobody won a game.".into();
    }
    if report.bots.len() == 1 {
        return compare_wins(&report.seats, &SEAT_WORDING);
    }
    let clauses = report.bots.iter().map(|bot| {
        let share = percent(bot.wins.rate);
        format!("a {} bot wins {share} of its games", bot.name)
    });
    let clauses = listed(clauses, "and");
    format!("The bots differ, so this says more of them than of the seats: {clauses}.")
}

fn rules_never_met(report: &PlaytestReport) -> Option<String> {
    let names: Vec<_> = report
        .rules
        .iter()
        .filter(|rule| rule.per_game == 0.0 && rule.turns_shaped == 0.0)
        .map(|rule| &rule.name)
        .collect();
    if names.is_empty() {
        return None;
    }
    let count = counted(names.len(), "rule");
    let names = listed(names, "and");
    Some(format!("These bots never met {count}: {names}."))
}

/// The best and the worst are told apart only if their intervals do not overlap.
fn compare_wins(all: &[NamedWinRate], wording: &ComparisonWording) -> String {
    let ComparisonWording { uneven, even, of } = wording;
    if let [only] = all {
        return format!("{} wins {} {of}.", only.name, percent(only.wins.rate));
    }

    let best = all.iter().max_by(|a, b| a.wins.low.total_cmp(&b.wins.low));
    let worst = all
        .iter()
        .min_by(|a, b| a.wins.high.total_cmp(&b.wins.high));
    if let Some(best) = best
        && let Some(worst) = worst
        && best.wins.low > worst.wins.high
    {
        let most = percent(best.wins.rate);
        let least = percent(worst.wins.rate);
        return format!(
            "{uneven}: {} wins {most} {of}, and {} only {least}.",
            best.name, worst.name
        );
    }

    let rates = all.iter().map(|named| named.wins.rate);
    let least = percent(rates.clone().fold(1.0, f64::min));
    let most = percent(rates.fold(0.0, f64::max));
    format!("{even}: each wins from {least} to {most} {of}, which chance could explain.")
}
