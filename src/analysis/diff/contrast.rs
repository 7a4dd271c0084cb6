//! Says in words how two games differ after the same moves.
//!
//! A difference is a pair of statements, one for each side, such as "e4 holds a white Pawn" and
//! "e4 holds nothing". Only the weightiest aspect in which the games differ is described.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::aftermath::{Aftermath, RefusedMove};
use crate::analysis::trials::dealt;
use crate::game::{Game, Legality, Referee, View, Voice, Zone};
use crate::model::{Replay, listed, with_article};

/// How many cells and zones, or how many moves, are named. A few are enough to show a difference.
const MOST_LISTED: usize = 6;
/// A zone with more things than this is described by their number, to keep the line short.
const MOST_THINGS_NAMED: usize = 12;

/// What is so under the first rules, and what is so under the second.
type StatementPair = [String; 2];

/// In what respect two games differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Aspect {
    /// A move is legal on one side only.
    Moves,
    /// The same moves have led to different positions.
    Effects,
    /// The round or the match has ended on one side only, or has ended differently.
    Result,
    /// Play is the same, but what is said, shown, hidden or remembered is not.
    Words,
}

/// How two games differ.
pub struct Contrast {
    pub aspect: Aspect,
    pub statements: Vec<StatementPair>,
}

impl Contrast {
    fn new(aspect: Aspect, statements: Vec<StatementPair>) -> Contrast {
        Contrast { aspect, statements }
    }
}

/// Plays a replay under both rule sets, and says how the two games then differ.
pub fn contrast(games: &[Game; 2], replay: &Replay) -> Contrast {
    let mut first = Aftermath::of(dealt(&games[0], replay.seed), &replay.moves);
    let mut second = Aftermath::of(dealt(&games[1], replay.seed), &replay.moves);

    if let Some(first) = ShownGame::of(&mut first)
        && let Some(second) = ShownGame::of(&mut second)
    {
        return contrast_shown_games(first, second, replay);
    }
    let failures = [describe_failure(&first), describe_failure(&second)];
    Contrast::new(Aspect::Effects, vec![failures])
}

fn describe_failure(aftermath: &Aftermath) -> String {
    match &aftermath.refusal {
        Some(refusal) => format!("it fails: {}", refusal.reason),
        None => "it goes on".into(),
    }
}

/// The aftermath of a game that has started, and whose position can be shown.
struct ShownGame<'a> {
    game: &'a mut Game,
    view: &'a View,
    refusal: Option<&'a RefusedMove>,
    story: &'a [String],
    secrets: &'a [String],
}

impl ShownGame<'_> {
    fn of(aftermath: &mut Aftermath) -> Option<ShownGame<'_>> {
        Some(ShownGame {
            game: aftermath.game.as_mut()?,
            view: aftermath.view.as_ref()?,
            refusal: aftermath.refusal.as_ref(),
            story: &aftermath.story,
            secrets: &aftermath.secrets,
        })
    }

    fn describe_last_move(&self, written: &str) -> String {
        match self.refusal {
            Some(refusal) => refusal.reason.clone(),
            None => format!("`{written}` is played"),
        }
    }

    fn describe_result(&self) -> String {
        let round = self.view.round;
        if let Some(winners) = self.game.winning_seats() {
            return self.game.narrator().result(&winners);
        }
        if self.game.wants_rule() {
            let amender = self.view.turn.as_deref();
            debug_assert!(amender.is_some(), "a seat is on turn to add the rule");
            let amender = amender.unwrap_or_default();
            return format!("round {round} is over, and {amender} adds a rule");
        }
        if round > 1 {
            return format!("play goes on, in round {round}");
        }
        "play goes on".into()
    }

    fn describe_turn(&self) -> String {
        if let Some(question) = &self.view.question {
            return question.text.clone();
        }
        let seat = self.view.turn.as_deref().unwrap_or("nobody");
        format!("it is {seat}'s turn")
    }

    fn moves_and_asides(&self) -> Vec<String> {
        [&self.view.moves[..], &self.view.asides].concat()
    }

    /// Why a move that the other side has is not among this side's, in one line.
    fn explain_missing_move(&mut self, written: &str) -> String {
        let legality = Referee::new(self.game, Voice::default()).why(written);
        let explanation = match legality {
            // A move can be accepted though it is not listed in those words.
            Ok(refused @ Legality::Refused(_)) => self.game.narrator().legality(&refused),
            _ => format!("{written} is not on offer"),
        };
        let first_line = explanation.lines().next().unwrap_or(&explanation);
        first_line.into()
    }
}

/// Tries each aspect in turn, from the weightiest.
fn contrast_shown_games(mut first: ShownGame, mut second: ShownGame, replay: &Replay) -> Contrast {
    if first.refusal.is_some() != second.refusal.is_some()
        && let Some(last) = replay.moves.last()
    {
        let outcomes = [
            first.describe_last_move(last),
            second.describe_last_move(last),
        ];
        return Contrast::new(Aspect::Moves, vec![outcomes]);
    }

    let mut effects = contrast_boards(first.view, second.view);
    effects.extend(contrast_zones(first.view, second.view));
    effects.truncate(MOST_LISTED);

    let results = [first.describe_result(), second.describe_result()];
    if results[0] != results[1] {
        effects.insert(0, results);
        return Contrast::new(Aspect::Result, effects);
    }

    let turns = [first.describe_turn(), second.describe_turn()];
    if turns[0] != turns[1] {
        effects.push(turns);
    }
    if !effects.is_empty() {
        effects.dedup();
        return Contrast::new(Aspect::Effects, effects);
    }

    let moves = contrast_moves(&mut first, &mut second);
    if !moves.is_empty() {
        return Contrast::new(Aspect::Moves, moves);
    }
    Contrast::new(Aspect::Words, contrast_words(&first, &second))
}

fn contrast_boards(first: &View, second: &View) -> Vec<StatementPair> {
    let tops = contrast_maps([&first.board, &second.board], |cell, piece| match piece {
        Some(piece) => format!("{cell} holds {}", piece_in_words(piece)),
        None => format!("{cell} holds nothing"),
    });
    if !tops.is_empty() || first.piles.is_empty() || second.piles.is_empty() {
        return tops;
    }
    contrast_maps([&first.piles, &second.piles], |cell, pile| {
        let downwards = pile.into_iter().flatten().rev();
        let pieces: Vec<String> = downwards.map(|piece| piece_in_words(piece)).collect();
        format!("{cell} holds {}", pieces.join(" on "))
    })
}

/// A view's `white King` is "a white King", and its `nobody Duck` is "nobody's Duck".
fn piece_in_words(piece: &str) -> String {
    match piece.strip_prefix("nobody ") {
        Some(kind) => format!("nobody's {kind}"),
        None => with_article(piece),
    }
}

fn contrast_zones(first: &View, second: &View) -> Vec<StatementPair> {
    let first_zones = sorted_zones(first);
    let second_zones = sorted_zones(second);
    contrast_maps([&first_zones, &second_zones], |zone, held| match held {
        Some(held) if held.len() > MOST_THINGS_NAMED => {
            format!("{zone} holds {} things", held.len())
        }
        Some(held) => format!("{zone} holds {}", listed(held, "and")),
        None => format!("{zone} holds nothing"),
    })
}

/// What each zone that is not empty holds, sorted so that the order within it does not count.
fn sorted_zones(view: &View) -> BTreeMap<String, Vec<String>> {
    let mut zones = BTreeMap::new();
    for (name, zone) in &view.zones {
        if let Zone::Seen(held) = zone
            && !held.is_empty()
        {
            let mut sorted = held.clone();
            sorted.sort();
            zones.insert(name.clone(), sorted);
        }
    }
    zones
}

/// Describes on both sides each key whose values differ. A key may be in one of the maps only.
fn contrast_maps<T: PartialEq>(
    [first, second]: [&BTreeMap<String, T>; 2],
    describe: fn(&str, Option<&T>) -> String,
) -> Vec<StatementPair> {
    let keys: BTreeSet<&String> = first.keys().chain(second.keys()).collect();
    let mut statements = Vec::new();
    for key in keys {
        let first_value = first.get(key);
        let second_value = second.get(key);
        if first_value != second_value {
            statements.push([describe(key, first_value), describe(key, second_value)]);
        }
    }
    statements
}

/// Lists the moves that only one side has, beside the other side's reason for the first of them.
fn contrast_moves(first: &mut ShownGame, second: &mut ShownGame) -> Vec<StatementPair> {
    let first_moves = first.moves_and_asides();
    let second_moves = second.moves_and_asides();
    let mut statements = Vec::new();

    let only_first = lines_missing_from(&first_moves, &second_moves);
    if let Some(example) = only_first.first() {
        let reason = second.explain_missing_move(example);
        statements.push([describe_legal_moves(&only_first), reason]);
    }
    let only_second = lines_missing_from(&second_moves, &first_moves);
    if let Some(example) = only_second.first() {
        let reason = first.explain_missing_move(example);
        statements.push([reason, describe_legal_moves(&only_second)]);
    }
    statements
}

fn describe_legal_moves(moves: &[&str]) -> String {
    let shown = moves.iter().take(MOST_LISTED);
    let mut items: Vec<String> = shown.map(|written| written.to_string()).collect();
    if moves.len() > MOST_LISTED {
        items.push(format!("{} more", moves.len() - MOST_LISTED));
    }
    let verb = if moves.len() == 1 { "is" } else { "are" };
    format!("{} {verb} legal", listed(items, "and"))
}

/// Contrasts what is said, shown and hidden, and then the variables that both sides have.
fn contrast_words(first: &ShownGame, second: &ShownGame) -> Vec<StatementPair> {
    let texts = [
        contrast_lines("says", first.story, second.story),
        contrast_lines("shows", &first.view.notices, &second.view.notices),
        contrast_lines("hides", first.secrets, second.secrets),
    ];
    let mut statements: Vec<StatementPair> = texts.into_iter().flatten().collect();

    for (name, first_value) in &first.view.variables {
        if let Some(second_value) = second.view.variables.get(name)
            && first_value != second_value
        {
            statements.push([
                format!("{name} is {first_value}"),
                format!("{name} is {second_value}"),
            ]);
        }
    }
    statements
}

/// Gives the lines that each side alone has, unless they differ only in their indentation.
fn contrast_lines(verb: &str, first: &[String], second: &[String]) -> Option<StatementPair> {
    let only_first = trimmed(lines_missing_from(first, second));
    let only_second = trimmed(lines_missing_from(second, first));
    if only_first == only_second {
        return None;
    }
    Some([
        describe_lines(verb, &only_first),
        describe_lines(verb, &only_second),
    ])
}

fn describe_lines(verb: &str, lines: &[&str]) -> String {
    if lines.is_empty() {
        format!("it {verb} no more")
    } else {
        format!("it {verb}: {}", lines.join(" / "))
    }
}

/// Those of `lines` that are not among `others`.
fn lines_missing_from<'l>(lines: &'l [String], others: &[String]) -> Vec<&'l str> {
    let missing = lines.iter().filter(|line| !others.contains(line));
    missing.map(String::as_str).collect()
}

fn trimmed(lines: Vec<&str>) -> Vec<&str> {
    lines.into_iter().map(str::trim).collect()
}
