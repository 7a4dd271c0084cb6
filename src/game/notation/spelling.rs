//! Writes moves down.

use std::collections::HashSet;

use crate::game::Driver;
use crate::model::{NONE, Sort, Type, Word};
use crate::types::{NotationPart, ParameterSource, Procedure};
use crate::vm::Move;

/// A piece is named by its cell, or by its kind if it has none. One that lies under others also has
/// its place from the top, as in `e4.2`.
pub fn spell_value(driver: &Driver, sort: Sort, value: Word) -> String {
    let components = driver.components();
    if sort != Sort::Piece || value == NONE {
        return driver
            .engine
            .heap()
            .show(components, Type::One(sort), value);
    }
    let piece = driver.engine.piece(value);
    if piece.cell == NONE {
        return components.name(Sort::Kind, piece.kind);
    }
    let cell = components.name(Sort::Cell, piece.cell);
    let top = driver.engine.piece(driver.engine.occupant(piece.cell));
    match top.level - piece.level {
        0 => cell,
        above => format!("{cell}.{}", above + 1),
    }
}

pub fn spell(driver: &Driver, chosen: &Move) -> String {
    let Some(action) = driver.build.rules.action(chosen.action) else {
        let sort = driver.engine.question_sort().unwrap_or(Sort::Number);
        return spell_value(driver, sort, chosen.arguments[0]);
    };

    let mut text = String::new();
    for part in &action.notation {
        match *part {
            NotationPart::Words(ref words) => text += words,
            NotationPart::Value { parameter, spaced } => {
                let sort = action.parameters[parameter].ty.sort();
                let value = chosen.arguments[action.argument_index(parameter)];
                add_argument(driver, &mut text, sort, value, spaced);
            }
        }
    }
    text
}

fn add_argument(driver: &Driver, text: &mut String, sort: Sort, value: Word, is_spaced: bool) {
    if value == NONE && sort.can_be_absent() {
        return;
    }
    if is_spaced {
        text.push(' ');
    } else if sort == Sort::Kind {
        // `N@e4`, but `e7e8q`.
        let letter = driver.components().kinds[value as usize].letter;
        if text.is_empty() {
            text.push(letter);
        } else {
            text.extend(letter.to_lowercase());
        }
        return;
    }
    let spelling = spell_value(driver, sort, value);
    // Names of a board's own, or that start with a digit, would run into the one before.
    let is_place = matches!(sort, Sort::Cell | Sort::Piece);
    let is_digit = |character: char| character.is_ascii_digit();
    let runs_on = driver.components().board.has_own_names()
        && text.ends_with(char::is_alphanumeric)
        || text.ends_with(is_digit) && spelling.starts_with(is_digit);
    if is_place && runs_on {
        text.push('-');
    }
    *text += &spelling;
}

/// Moves that are written alike stand once.
pub fn spell_all(driver: &Driver, moves: &[Move]) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut texts = Vec::new();
    for chosen in moves {
        let text = spell(driver, chosen);
        if seen.insert(text.clone()) {
            texts.push(text);
        }
    }
    texts
}

/// Those of some moves that are written just so. Copies of a card give more than one.
pub fn written_as(driver: &Driver, moves: &[Move], text: &str) -> impl Iterator<Item = Move> {
    let moves = moves.iter().copied();
    moves.filter(move |chosen| spell(driver, chosen) == text)
}

/// How an action is written, as in `play <card>` or `<from><to>[becomes]`.
pub fn pattern(action: &Procedure) -> String {
    let mut text = String::new();
    for part in &action.notation {
        match *part {
            NotationPart::Words(ref words) => text += words,
            NotationPart::Value { parameter, spaced } => {
                let parameter = &action.parameters[parameter];
                if spaced {
                    text.push(' ');
                }
                if let ParameterSource::Picked { guard: Some(_), .. } = parameter.source {
                    text += &format!("[{}]", parameter.name);
                } else {
                    text += &format!("<{}>", parameter.name);
                }
            }
        }
    }
    text
}
