//! Plays typed lines, which may hold several moves, or a declaration.

use super::{Referee, Voice};
use crate::game::notation::{read_answer, readings, written_as};
use crate::game::{Error, Game};
use crate::model::{Problem, limits};
use crate::syntax::{BracketCounter, DECLARATION_WORDS};

/// Whether a line is, just as it stands, a move or an answer that is open.
pub fn lists(game: &Game, line: &str) -> bool {
    let mut listed = written_as(&game.driver, &game.legal, line.trim());
    listed.next().is_some()
}

/// A move may start with a word such as `use`, and is then a move.
pub fn is_declaration(game: &Game, line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    if !DECLARATION_WORDS.contains(&word) {
        return false;
    }
    let driver = &game.driver;
    if driver.build.actions().any(|action| action.name == word) || lists(game, line) {
        return false;
    }
    let first = line.split(';').next().unwrap_or_default();
    let mut readings = readings(driver, first, &game.legal).into_iter();
    read_answer(driver, first).is_none() && readings.all(|reading| reading.free_text.is_some())
}

/// The declarations that a line stands for, if any. A player who is asked for a rule may give just
/// the name of its file.
pub fn declaration_in(game: &Game, line: &str) -> Option<String> {
    if is_declaration(game, line) {
        return Some(line.into());
    }
    if !game.wants_rule() {
        return None;
    }
    let name = line.trim().trim_end_matches(';').trim_matches('"');
    let recipe = &game.driver.build.recipe;
    let mut shelf = (*recipe.shelf).clone();
    shelf.find(name, None, &*recipe.files).ok()?;
    Some(format!("use \"{}\"", name.replace('\\', "/")))
}

/// Plays the moves of a line, or adds its declarations. The moves before an error stay played.
pub fn play_line(game: &mut Game, line: &str, mut voice: Voice) -> Result<(), Error> {
    if let Some(declaration) = declaration_in(game, line) {
        return game.declare(&declaration);
    }
    check_lengths(line)?;

    // A text that is one of the options may hold a `;` of its own.
    let moves: Vec<&str> = if line.contains(';') && lists(game, line) {
        vec![line]
    } else {
        line.split([';', '\n']).collect()
    };
    for text in moves.into_iter().map(str::trim) {
        if text.is_empty() {
            continue;
        }
        let seat = Referee::new(game, voice).play(text)?;
        if !voice.only_own {
            voice.person = Some(seat);
        }
    }
    Ok(())
}

/// Plays moves and declarations with `;` or line ends between them, going on past an attempt that
/// is punished.
pub fn play_script(game: &mut Game, script: &str) -> Result<(), Error> {
    let mut voice = Voice::default();
    let mut parts = script.split_inclusive([';', '\n']);
    while let Some(part) = parts.next() {
        let mut line = String::from(part);
        if is_declaration(game, part) {
            let mut brackets = BracketCounter::default();
            brackets.feed_part(part);
            while brackets.is_unfinished()
                && let Some(more) = parts.next()
            {
                brackets.feed_part(more);
                line += more;
            }
        }
        if let Err(error) = play_line(game, line.trim(), voice)
            && !error.was_punished()
        {
            return Err(error);
        }
        voice.person = game.log.steps().last().and_then(|step| step.input.seat());
    }
    Ok(())
}

pub fn check_lengths(typed: &str) -> Result<(), Problem> {
    let limit = limits::LINE_CHARACTERS;
    if typed.lines().any(|line| line.chars().count() > limit) {
        let message = format!("this line is over the limit of {limit} characters");
        return Err(Problem::new(message));
    }
    Ok(())
}
