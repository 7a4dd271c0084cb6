//! Positions as PDN, the notation of draughts, has them: `B:W21,K22:B1-4`.
//!
//! The rules number the squares. Black is the side that starts on the lowest numbers, and a piece of
//! the kind that the game starts with has no letter.

use std::collections::BTreeMap;

use super::record_defs::square_number;
use crate::compile::{FenFields, Position};
use crate::game::{Driver, Error};
use crate::model::{Cell, Components, KindId, NONE, Place, Placement, Seat, Word};

/// How a game for two numbers its squares, and what follows from that.
pub struct SquareNumbers {
    cells: BTreeMap<Word, Cell>,
    pub black: Seat,
    plain_kind: KindId,
}

/// Whether a FEN starts as those of PDN do.
pub fn is_pdn_position(text: &str) -> bool {
    let side = unquoted(text).split_once(':').map(|(side, _)| side.trim());
    matches!(side, Some("B" | "W" | "b" | "w"))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches('"').trim_end_matches('.')
}

impl SquareNumbers {
    /// There are none unless a piece is drawn on a square that has a number.
    pub fn of(driver: &mut Driver) -> Result<Option<SquareNumbers>, Error> {
        let build = driver.build.clone();
        let drawn = &build.rules.components;
        if drawn.players.len() != 2 {
            return Ok(None);
        }
        let mut cells = BTreeMap::new();
        for cell in drawn.board.cells() {
            let number = square_number(driver, cell)?;
            if number > 0 {
                cells.insert(number, cell);
            }
        }

        let drawn_on = |cell: &Cell| {
            let mut placements = drawn.placements.iter();
            placements.find(|placement| placement.place == Place::Cell(*cell))
        };
        let lowest = cells.values().find_map(drawn_on);
        let Some(&Placement {
            kind,
            owner: Some(black),
            ..
        }) = lowest
        else {
            return Ok(None);
        };
        Ok(Some(SquareNumbers {
            cells,
            black,
            plain_kind: kind,
        }))
    }

    pub fn read_position(&self, text: &str, components: &Components) -> Result<Position, String> {
        let text = unquoted(text).to_uppercase();
        let mut fields = text.split(':').map(str::trim);
        let turn = self.seat_lettered(fields.next() == Some("B"));

        let mut placements = Vec::new();
        for field in fields {
            // These two count the moves.
            if field.starts_with(['H', 'F']) {
                continue;
            }
            let Some(squares) = field.strip_prefix(['B', 'W']) else {
                return Err(format!("`{field}` should start with `B` or `W`"));
            };
            let owner = self.seat_lettered(field.starts_with('B'));
            for item in squares.split(',').map(str::trim) {
                if !item.is_empty() {
                    self.place(item, owner, components, &mut placements)?;
                }
            }
        }
        let fen = FenFields {
            turn,
            fields: Vec::new(),
            marked: Vec::new(),
        };
        Ok(Position {
            placements,
            fen: Some(fen),
        })
    }

    fn seat_lettered(&self, is_black: bool) -> Seat {
        if is_black {
            self.black
        } else {
            Seat::new(1 - self.black.index())
        }
    }

    /// Adds the pieces of an item such as `21`, `K22` or `1-4`.
    fn place(
        &self,
        item: &str,
        owner: Seat,
        components: &Components,
        placements: &mut Vec<Placement>,
    ) -> Result<(), String> {
        let mut kind = self.plain_kind;
        let mut squares = item;
        if let Some(letter) = item.chars().next()
            && letter.is_alphabetic()
        {
            let lettered = components.kind_lettered(letter);
            kind = lettered.ok_or_else(|| format!("no piece has the letter `{letter}`"))?;
            squares = &item[letter.len_utf8()..];
        }

        let (first, last) = squares.split_once('-').unwrap_or((squares, squares));
        let first = self.number_in(first)?;
        let last = self.number_in(last)?;
        if first > last {
            return Err(format!("`{item}` counts down"));
        }
        for (number, &cell) in self.cells.range(first..=last) {
            let place = Place::Cell(cell);
            if placements.iter().any(|other| other.place == place) {
                return Err(format!("two pieces stand on {number}"));
            }
            placements.push(Placement {
                kind,
                owner: Some(owner),
                place,
            });
        }
        Ok(())
    }

    fn number_in(&self, text: &str) -> Result<Word, String> {
        match text.trim().parse() {
            Ok(number) if self.cells.contains_key(&number) => Ok(number),
            _ => Err(format!("there is no square `{text}`")),
        }
    }

    pub fn write_position(&self, driver: &Driver, turn: Word) -> Result<String, Error> {
        let mut black = Vec::new();
        let mut white = Vec::new();
        for (number, cell) in &self.cells {
            let occupant = driver.engine.occupant(cell.word());
            if occupant == NONE {
                continue;
            }
            let piece = driver.engine.piece(occupant);
            let mut item = number.to_string();
            if piece.kind != self.plain_kind.word() {
                item.insert(0, driver.components().kinds[piece.kind as usize].letter);
            }
            if piece.owner == self.black.word() {
                black.push(item);
            } else {
                white.push(item);
            }
        }
        if black.len() + white.len() < driver.pieces_by_place(|_| false).len() {
            return Err(Error::of_input(
                "a piece stands on a square that has no number",
            ));
        }
        let side = if turn == self.black.word() { "B" } else { "W" };
        Ok(format!("{side}:W{}:B{}", white.join(","), black.join(",")))
    }
}
