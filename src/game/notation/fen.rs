//! Writes a position as a FEN. `rules/position.rs` reads one.

use super::pdn::SquareNumbers;
use super::record_defs::{check_can_write, fen_fields, fen_marked};
use crate::game::log::Input;
use crate::game::{Driver, Error, Game};
use crate::model::{Bits, Item, NONE, Seat, Word};

/// The zone whose pieces a FEN has as its pockets.
const HAND: &str = "hand";

/// The position, with all that it holds. The caller sees to it that no secret is among that.
pub fn write_fen(game: &mut Game) -> Result<String, Error> {
    check_can_write(&game.driver, "FEN")?;
    if game.driver.is_mid_turn() {
        let error = Error::of_input("a FEN cannot hold a turn that is half made");
        return Err(error.with_hint("finish the turn first"));
    }
    check_fits_fen(&game.driver)?;
    let move_number = move_number(game);
    let driver = &mut game.driver;
    let turn = driver.word(driver.build.rules.core.turn);
    if let Some(numbers) = SquareNumbers::of(driver)? {
        return numbers.write_position(driver, turn);
    }

    let marked = fen_marked(driver)?;
    let board = &driver.components().board;
    let rows: Vec<String> = (0..board.frame.height)
        .rev()
        .map(|y| row(driver, y, marked))
        .collect();
    let side = if turn == 0 { "w" } else { "b" };
    let mut fields = vec![rows.join("/") + &pockets(driver), side.into()];
    fields.extend(fen_fields(driver, move_number)?);
    Ok(fields.join(" "))
}

/// A FEN has one letter for each cell, and only the case of that says whose the piece is.
fn check_fits_fen(driver: &Driver) -> Result<(), Error> {
    let components = driver.components();
    for cell in components.board.cells() {
        let top = driver.engine.piece(driver.engine.occupant(cell.word()));
        let Some(kind) = components.kinds.get(top.kind as usize) else {
            continue;
        };
        if top.level > 0 || (top.owner == NONE) != kind.is_neutral {
            let name = components.board.name(cell);
            let error = Error::of_input(format!("a FEN cannot hold what stands on {name}"));
            return Err(error.with_hint("save the game instead"));
        }
    }
    Ok(())
}

/// The number of the game's first move: what its FEN says, or else 1.
pub fn first_move_number(game: &Game) -> Word {
    let fen = game.build().recipe.setup.fen.as_deref().unwrap_or_default();
    let fen = fen.trim().trim_matches('"');
    let mut fields = fen.split([' ', '\t', '_']).skip(1);
    let given = if fen.contains(';') {
        fields.find(|&field| field == "fmvn");
        fields
            .next()
            .and_then(|field| field.trim_end_matches(';').parse().ok())
    } else {
        let is_count =
            |field: &&str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
        fields
            .filter(is_count)
            .nth(1)
            .and_then(|field| field.parse().ok())
    };
    given.unwrap_or(1).max(1)
}

/// The number goes up each time that the turn comes back from the second seat.
fn move_number(game: &Game) -> Word {
    let mut movers = Vec::new();
    for step in game.log.steps() {
        if let Input::Move(choice, _) = &step.input {
            movers.push(choice.seat);
        }
        if step.takes_back() {
            movers.pop();
        }
    }
    let turn = game.driver.word(game.build().rules.core.turn);
    movers.extend(Seat::from_word(turn));
    let laps = movers
        .windows(2)
        .filter(|pair| pair[0].index() > pair[1].index());
    first_move_number(game).saturating_add(laps.count() as Word)
}

fn row(driver: &Driver, y: i32, marked: Bits) -> String {
    let board = &driver.components().board;
    let mut text = String::new();
    let mut gap = 0;
    for x in 0..board.frame.width {
        let square = board.frame.square_in(x, y);
        let cell = square.filter(|&square| board.has_cell(square));
        let piece = cell.map(|cell| driver.engine.occupant(cell.word()));
        if piece == Some(NONE) {
            gap += 1;
            continue;
        }
        if gap > 0 {
            text += &gap.to_string();
            gap = 0;
        }
        let Some(piece) = piece else {
            text.push('*');
            continue;
        };
        text += &letter(driver, piece);
        if marked.contains(piece) {
            text.push('~');
        }
    }
    if gap > 0 {
        text += &gap.to_string();
    }
    text
}

/// The pieces in hand, seat by seat and kind by kind, in a game that has hands.
fn pockets(driver: &Driver) -> String {
    let mut letters = String::new();
    let mut has_hands = false;
    for (zone, info) in (0..).zip(&driver.components().zones) {
        if info.declared_name != HAND || info.holds != Item::Piece || info.owner.is_none() {
            continue;
        }
        has_hands = true;
        let mut pieces = driver.engine.stacked(zone);
        pieces.sort_by_key(|&piece| driver.engine.piece(piece).kind);
        letters.extend(pieces.into_iter().map(|piece| letter(driver, piece)));
    }
    if has_hands {
        format!("[{letters}]")
    } else {
        letters
    }
}

/// A capital for a piece that is the first seat's or nobody's, and a small letter for any other.
fn letter(driver: &Driver, piece: Word) -> String {
    let piece = driver.engine.piece(piece);
    let letter = driver.components().kinds[piece.kind as usize].letter;
    if piece.owner <= 0 {
        letter.to_string()
    } else {
        letter.to_lowercase().to_string()
    }
}
