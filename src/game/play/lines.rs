//! Plays typed lines, which may hold several moves, or a declaration.

use super::movetext::is_movetext;
use super::{PgnReader, Referee, Voice};
use crate::game::notation::{
    read_answer, readings, starts_a_spelling, starts_with_tag, written_as,
};
use crate::game::{Error, Game};
use crate::model::{Problem, Sort, limits};
use crate::syntax::{BracketCounter, DECLARATION_WORDS};

/// These words came after the first release, so even freely typed words that start with one are
/// still a move.
const LATER_DECLARATION_WORDS: [&str; 3] = ["spell", "hide", "reword"];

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
    let names_action = driver.build.actions().any(|action| action.name == word);
    if names_action || starts_a_spelling(driver, word) || lists(game, line) {
        return false;
    }
    let first = line.split(';').next().unwrap_or_default();
    let mut readings = readings(driver, first, &game.legal).into_iter();
    let wants_words = driver
        .engine
        .question()
        .is_some_and(|it| it.bounds.is_some() && it.sort == Sort::Text);
    if wants_words || read_answer(driver, first).is_some() {
        return false;
    }
    if LATER_DECLARATION_WORDS.contains(&word) {
        return readings.next().is_none();
    }
    readings.all(|reading| reading.free_text.is_some())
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
pub fn play_line(game: &mut Game, line: &str, voice: Voice) -> Result<(), Error> {
    if let Some(declaration) = declaration_in(game, line) {
        return game.declare(&declaration);
    }
    let mut reader = PgnReader::default();
    play_open_line(game, line, voice, &mut reader)?;
    reader.check_closed()
}

/// Plays the moves of a line that may be one of many in a PGN. The reader carries what is unfinished
/// from one line to the next.
pub fn play_open_line(
    game: &mut Game,
    text: &str,
    mut voice: Voice,
    reader: &mut PgnReader,
) -> Result<(), Error> {
    check_lengths(text)?;
    // A text that is one of the options may hold a `;` of its own.
    if text.contains(';') && !reader.is_in_annotation() && lists(game, text) {
        return play_move(game, text, &mut voice);
    }

    for line in text.split('\n').map(str::trim) {
        reader.start_line(line);
        let mut unread = Some(line);
        while let Some(rest) = unread {
            unread = play_first_part(game, rest, &mut voice, reader)?;
        }
    }
    Ok(())
}

/// Plays a line as far as its first `;`, and gives what is left to play.
fn play_first_part<'t>(
    game: &mut Game,
    line: &'t str,
    voice: &mut Voice,
    reader: &mut PgnReader,
) -> Result<Option<&'t str>, Error> {
    if reader.is_reading() || is_movetext(game, line, *voice, reader.is_numbered) {
        return reader.read(game, line, voice);
    }
    let (text, rest) = match line.split_once(';') {
        Some((text, rest)) => (text, Some(rest)),
        None => (line, None),
    };
    if !text.trim().is_empty() {
        play_move(game, text, voice)?;
    }
    Ok(rest)
}

fn play_move(game: &mut Game, text: &str, voice: &mut Voice) -> Result<(), Error> {
    let seat = Referee::new(game, *voice).play(text.trim())?;
    voice.follow(seat);
    Ok(())
}

/// Plays moves and declarations with `;` or line ends between them, going on past an attempt that
/// is punished.
pub fn play_script(game: &mut Game, script: &str) -> Result<(), Error> {
    let mut voice = Voice::default();
    if starts_with_tag(script) {
        return play_line(game, script, voice);
    }

    let mut reader = PgnReader::default();
    let mut parts = script.split_inclusive([';', '\n']);
    while let Some(part) = parts.next() {
        let mut line = String::from(part);
        let may_declare = !reader.is_in_annotation();
        if may_declare && is_declaration(game, part) {
            let mut brackets = BracketCounter::default();
            brackets.feed_part(part);
            while brackets.is_unfinished()
                && let Some(more) = parts.next()
            {
                brackets.feed_part(more);
                line += more;
            }
        }

        let line = line.trim();
        let played = match declaration_in(game, line) {
            Some(declaration) if may_declare => game.declare(&declaration),
            _ => play_open_line(game, line, voice, &mut reader),
        };
        if let Err(error) = played
            && !error.was_punished()
        {
            return Err(error);
        }
        voice.person = game.log.steps().last().and_then(|step| step.input.seat());
    }
    reader.check_closed()
}

pub fn check_lengths(typed: &str) -> Result<(), Problem> {
    let limit = limits::LINE_CHARACTERS;
    if typed.lines().any(|line| line.chars().count() > limit) {
        let message = format!("this line is over the limit of {limit} characters");
        return Err(Problem::new(message));
    }
    Ok(())
}
