//! Asks the rules how their positions and games are written down.
//!
//! These read whatever they like, so only a viewer who may see everything is told of their answers.

use crate::compile::Note;
use crate::game::{Driver, Error};
use crate::model::{Bits, Cell, Seat, Word};
use crate::types::RecordDef;
use crate::vm::TraceItem;

/// Refuses a game that has no FEN or PGN. `notation` says which was wanted.
pub fn check_can_write(driver: &Driver, notation: &str) -> Result<(), Error> {
    let components = driver.components();
    let has_board = components.board.square_count() > 0 && driver.build.rules.has_pieces();
    if components.players.len() != 2 || !has_board {
        let message = format!("only a board game for two players has a {notation}");
        return Err(Error::of_input(message));
    }
    if driver.build.rules.record_defs.len() < RecordDef::ALL.len() {
        let message = format!("the rules in this save are too old to write a {notation}");
        let hint = "reload the game, to play it by the rules of today";
        return Err(Error::of_input(message).with_hint(hint));
    }
    Ok(())
}

/// The value of a def, unless the game's std/core is too old to have it.
fn ask(driver: &mut Driver, def: RecordDef, argument: Word) -> Result<Option<TraceItem>, Error> {
    let Some(&entry) = driver.compiled.host.record_defs.get(&def) else {
        return Ok(None);
    };
    let peeked = driver.peek(None, None, |driver| driver.engine.enter(entry, &[argument]));
    peeked.result.map_err(|fault| driver.build.fault(&fault))?;
    let mut notes = peeked.notes.into_iter();
    let noted = notes.rfind(|noted| noted.note == Note::Value);
    Ok(noted.and_then(|mut noted| noted.values.pop()))
}

fn ask_for_texts(
    driver: &mut Driver,
    def: RecordDef,
    argument: Word,
) -> Result<Vec<String>, Error> {
    let Some(list) = ask(driver, def, argument)? else {
        return Ok(Vec::new());
    };
    let texts = driver.engine.heap().items(list.word()).into_iter();
    Ok(texts.filter_map(|text| driver.text(text)).collect())
}

fn ask_for_word(driver: &mut Driver, def: RecordDef, argument: Word) -> Result<Word, Error> {
    let value = driver.with_scratch_heap(|driver| ask(driver, def, argument))?;
    Ok(value.map_or(0, |value| value.word()))
}

pub fn fen_fields(driver: &mut Driver, move_number: Word) -> Result<Vec<String>, Error> {
    driver.with_scratch_heap(|driver| ask_for_texts(driver, RecordDef::FenFields, move_number))
}

/// A def that meets a fault gives no marks, so that a move can still be typed without one.
pub fn move_marks(driver: &mut Driver) -> Vec<String> {
    let ask = |driver: &mut Driver| ask_for_texts(driver, RecordDef::MoveMarks, 0);
    driver.with_scratch_heap(ask).unwrap_or_default()
}

pub fn fen_marked(driver: &mut Driver) -> Result<Bits, Error> {
    let value = driver.with_scratch_heap(|driver| ask(driver, RecordDef::FenMarked, 0))?;
    Ok(value.map(|value| value.set()).unwrap_or_default())
}

pub fn square_number(driver: &mut Driver, cell: Cell) -> Result<Word, Error> {
    ask_for_word(driver, RecordDef::SquareNumber, cell.word())
}

pub fn is_checked(driver: &mut Driver, seat: Seat) -> Result<bool, Error> {
    Ok(ask_for_word(driver, RecordDef::IsChecked, seat.word())? != 0)
}

/// What a PGN may call the game, with the name to write first. Added rules make it another game.
pub fn variant_names(driver: &mut Driver) -> Result<Vec<String>, Error> {
    let build = driver.build.clone();
    let title = build.title();
    let added = build.recipe.setup.added_files();
    if build.recipe.additions.len() > added.len() {
        return Ok(vec![format!("{title} with house rules")]);
    }
    if !added.is_empty() {
        let names: Vec<&str> = added.iter().map(|path| file_stem(path)).collect();
        let added = names.join(", ");
        return Ok(vec![format!("{title} with {added}"), added]);
    }

    let mut names = driver.with_scratch_heap(|driver| {
        let title = driver.engine.heap_mut().typed_text(title);
        ask_for_texts(driver, RecordDef::VariantNames, title)
    })?;
    names.push(title.into());
    Ok(names)
}

/// A record is for other people, to whom the folders of this machine mean nothing.
fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.strip_suffix(".rules").unwrap_or(name)
}
