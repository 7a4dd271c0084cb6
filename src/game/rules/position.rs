//! Starting positions: a FEN, or the armies of a test.

use crate::compile::{FenFields, Position};
use crate::game::notation::SquareNumbers;
use crate::model::{
    Components, KindId, Place, Placement, Problem, Seat, Sort, Word, counted, limits, printable,
};

const FEN_HINT: &str =
    "a FEN gives the rows from the top, then `w` or `b`, as in `4k3/8/8/8/8/8/8/4K2R w K - 0 1`";

const PDN_HINT: &str =
    "a FEN in PDN gives the side to move and each side's squares, as in `B:W21,K22:B1-4`";

/// No game reads more fields of a FEN than this.
const MOST_FEN_FIELDS: usize = limits::NESTING;

/// `numbers` are those of the squares, if the FEN is in PDN's form and the game has any.
pub fn from_fen(
    text: &str,
    components: &Components,
    numbers: Option<&SquareNumbers>,
) -> Result<Position, Problem> {
    if let Some(numbers) = numbers {
        let read = numbers.read_position(text, components);
        return read
            .map_err(|why| Problem::new(format!("cannot read the FEN: {why}")).hint(PDN_HINT));
    }
    let reader = FenReader {
        components,
        placements: Vec::new(),
        marked: Vec::new(),
    };
    reader
        .read(text)
        .map_err(|why| Problem::new(format!("cannot read the FEN: {why}")).hint(FEN_HINT))
}

/// Reads lines such as `white Ka1 Pb2`.
pub fn from_armies(lines: &[String], components: &Components) -> Result<Position, Problem> {
    let mut placements = Vec::new();
    for line in lines {
        read_army(line, components, &mut placements)
            .map_err(|why| Problem::new(why).hint("write it as in `start white Ka1 Pb2`"))?;
    }
    Ok(Position {
        placements,
        fen: None,
    })
}

struct FenReader<'c> {
    components: &'c Components,
    placements: Vec<Placement>,
    /// The placements that are marked with `~`.
    marked: Vec<Word>,
}

impl FenReader<'_> {
    fn read(mut self, text: &str) -> Result<Position, String> {
        if self.components.players.len() != 2 || self.components.board.square_count() == 0 {
            return Err("it needs a board game for two players".into());
        }

        // In the address of a page, the fields are joined by underscores.
        let mut text = text.trim().trim_matches('"').to_string();
        if !text.contains(char::is_whitespace) {
            text = text.replace('_', " ");
        }
        let mut fields = text.split_whitespace();
        self.read_pieces(fields.next().unwrap_or_default())?;
        let turn = side_to_move(fields.next())?;

        Ok(Position {
            placements: self.placements,
            fen: Some(FenFields {
                turn,
                fields: fields.take(MOST_FEN_FIELDS).map(printable).collect(),
                marked: self.marked,
            }),
        })
    }

    /// The pockets follow the rows, either in brackets or as one row more.
    fn read_pieces(&mut self, field: &str) -> Result<(), String> {
        let height = self.components.board.frame.height as usize;
        let bracketed = field
            .strip_suffix(']')
            .and_then(|rest| rest.split_once('['));
        let (rows, mut pockets) = bracketed.unwrap_or((field, ""));
        let mut rows: Vec<&str> = rows.split('/').collect();
        if pockets.is_empty() && rows.len() == height + 1 {
            pockets = rows.remove(height);
        }
        if rows.len() != height {
            let found = counted(rows.len(), "row");
            return Err(format!("it has {found}, and the board has {height}"));
        }

        for (y, row) in (0..).zip(rows.iter().rev()) {
            self.read_row(row, y)?;
        }
        for letter in pockets.chars().filter(|&letter| letter != '-') {
            self.place(letter, Place::Hand)?;
        }
        Ok(())
    }

    fn read_row(&mut self, row: &str, y: i32) -> Result<(), String> {
        let board = &self.components.board;
        let number = y + 1;
        let mut x: i32 = 0;
        let mut gap: i32 = 0;
        for mark in row.chars() {
            if let Some(digit) = mark.to_digit(10) {
                gap = gap.saturating_mul(10).saturating_add(digit as i32);
                continue;
            }
            x = x.saturating_add(gap);
            gap = 0;
            if mark == '~' {
                self.marked.push(self.placements.len() as Word - 1);
                continue;
            }
            let square = board.frame.square_in(x, y);
            match square.filter(|&square| board.has_cell(square)) {
                _ if mark == '*' => {}
                Some(cell) => self.place(mark, Place::Cell(cell))?,
                None if x < board.frame.width => {
                    return Err(format!("`{mark}` stands where row {number} has no cell"));
                }
                None => {}
            }
            x = x.saturating_add(1);
        }

        let length = x.saturating_add(gap);
        if length != board.frame.width {
            let found = counted(length as usize, "square");
            let width = board.frame.width;
            return Err(format!(
                "row {number} has {found}, and the board has {width}"
            ));
        }
        Ok(())
    }

    /// A capital is the first seat's piece, and a small letter the second's.
    fn place(&mut self, letter: char, place: Place) -> Result<(), String> {
        let kind = kind_lettered(letter, self.components)?;
        let is_neutral = self.components.kinds[kind.index()].is_neutral;
        let owner = (!is_neutral).then(|| Seat::new(letter.is_lowercase().into()));
        self.placements.push(Placement { kind, owner, place });
        Ok(())
    }
}

fn side_to_move(field: Option<&str>) -> Result<Seat, String> {
    match field.map(str::to_lowercase).as_deref() {
        // Where the first player is red, programs write either letter.
        None | Some("w" | "r") => Ok(Seat::new(0)),
        Some("b") => Ok(Seat::new(1)),
        Some(other) => Err(format!(
            "the side to move is `{other}`, and should be `w` or `b`"
        )),
    }
}

fn read_army(
    line: &str,
    components: &Components,
    placements: &mut Vec<Placement>,
) -> Result<(), String> {
    let words = line.split([' ', '\t', ',', ':']);
    let mut words = words.filter(|word| !word.is_empty());
    let seat_name = words.next().unwrap_or_default();
    let seat = components.value_named(Sort::Player, seat_name);
    let owner = seat.and_then(Seat::from_word);
    if owner.is_none() && seat_name != "nobody" {
        return Err(format!("there is no seat `{seat_name}`"));
    }

    for word in words {
        let mut letters = word.chars();
        let kind = kind_lettered(letters.next().unwrap_or_default(), components)?;
        let cell_name = letters.as_str();
        let Some(cell) = components.board.cell_named(cell_name) else {
            return Err(format!("`{word}` is not a piece's letter and a cell"));
        };
        let place = Place::Cell(cell);
        if !components.board.has_piles && placements.iter().any(|other| other.place == place) {
            return Err(format!("two pieces start on {cell_name}"));
        }
        placements.push(Placement { kind, owner, place });
    }
    Ok(())
}

fn kind_lettered(letter: char, components: &Components) -> Result<KindId, String> {
    let kind = components.kind_lettered(letter);
    kind.ok_or_else(|| format!("no piece has the letter `{letter}`"))
}
