//! The moves that go from cell to cell, whatever their actions are called.

use super::reading::{blank_move, completions};
use crate::compile::Note;
use crate::game::Driver;
use crate::model::{Cell, NONE, Seat, Type, Word};
use crate::types::{NotationPart, Procedure, Role};
use crate::vm::Move;

/// What stands between the stops of a move, as in `9x18x27`.
const STOP_MARKS: [char; 5] = ['x', 'X', '×', '-', '–'];

/// Which of an action's arguments say where a move starts and ends. They are the first cell or
/// piece that it picks, and the next cell.
#[derive(Clone, Copy)]
pub struct Route {
    pub from: usize,
    pub to: usize,
    picks_piece: bool,
}

impl Route {
    pub fn of(action: &Procedure) -> Option<Route> {
        if action.role != Role::Action {
            return None;
        }
        let mut types = action.picked().map(|parameter| parameter.ty).enumerate();
        let (from, ty) = types.find(|&(_, ty)| ty == Type::CELL || ty == Type::PIECE)?;
        let (to, _) = types.find(|&(_, ty)| ty == Type::CELL)?;
        Some(Route {
            from,
            to,
            picks_piece: ty == Type::PIECE,
        })
    }

    pub fn of_move(driver: &Driver, chosen: &Move) -> Option<Route> {
        Route::of(driver.build.rules.action(chosen.action)?)
    }

    /// The cells at which a move starts and ends, if it has both.
    pub fn ends(driver: &Driver, chosen: &Move) -> Option<(Cell, Cell)> {
        let route = Route::of_move(driver, chosen)?;
        let mut from = chosen.arguments[route.from];
        if route.picks_piece {
            from = driver.engine.piece(from).cell;
        }
        Some((
            Cell::from_word(from)?,
            Cell::from_word(chosen.arguments[route.to])?,
        ))
    }

    /// A move with its start filled in.
    pub fn starting_at(self, driver: &Driver, mut chosen: Move, cell: Cell) -> Move {
        chosen.arguments[self.from] = if self.picks_piece {
            driver.engine.occupant(cell.word())
        } else {
            cell.word()
        };
        chosen
    }

    /// Each move to a cell, with no start yet, for which `rest` is what the action's notation has
    /// after its two cells.
    pub fn moves_to(self, driver: &Driver, action: &Procedure, to: Cell, rest: &str) -> Vec<Move> {
        let mut chosen = blank_move(action);
        chosen.arguments[self.to] = to.word();
        if rest.is_empty() {
            return vec![chosen];
        }
        let is_an_end = |part: &NotationPart| match *part {
            NotationPart::Value { parameter, .. } => {
                [self.from, self.to].contains(&action.argument_index(parameter))
            }
            NotationPart::Words(_) => false,
        };
        let Some(last) = action.notation.iter().rposition(is_an_end) else {
            return Vec::new();
        };
        completions(driver, action, &action.notation[last + 1..], rest, chosen)
    }
}

/// Whether a move lands on another piece, or has another seat's among its parameters, as the victim
/// of a jump is. The move is not tried, since that could foresee a roll.
pub fn is_capture(driver: &mut Driver, seat: Seat, chosen: &Move) -> bool {
    let Some((from, to)) = Route::ends(driver, chosen) else {
        return false;
    };
    if from != to && driver.engine.occupant(to.word()) != NONE {
        return true;
    }
    pieces_involved(driver, seat, chosen)
        .into_iter()
        .any(|piece| {
            let piece = driver.engine.piece(piece);
            piece.cell != NONE && piece.cell != from.word() && piece.owner != seat.word()
        })
}

/// The pieces that follow from what a move picks, as far as its seat may know.
fn pieces_involved(driver: &mut Driver, seat: Seat, chosen: &Move) -> Vec<Word> {
    let entries = &driver.compiled.host.pieces_involved;
    let Some(&entry) = chosen.action.and_then(|action| entries.get(&action)) else {
        return Vec::new();
    };
    let run = |driver: &mut Driver| driver.engine.enter(entry, &chosen.arguments);
    let peeked = driver.with_scratch_heap(|driver| driver.peek(Some(seat), Some(seat), run));
    if peeked.has_read_secret() {
        return Vec::new();
    }
    let values = peeked
        .notes
        .iter()
        .filter(|noted| noted.note == Note::Value);
    values.map(|noted| noted.word(0)).collect()
}

/// The places that a text such as `9x18x27` or `a3-c5` joins, in lower case. Any other has none.
pub fn stops_in(text: &str) -> Vec<String> {
    let stops: Vec<&str> = text.split(STOP_MARKS).map(str::trim).collect();
    let is_place = |stop: &&str| {
        stop.chars().all(char::is_alphanumeric)
            && stop.ends_with(|last: char| last.is_ascii_digit())
    };
    if stops.len() < 2 || !stops.iter().all(is_place) {
        return Vec::new();
    }
    stops.into_iter().map(str::to_lowercase).collect()
}
