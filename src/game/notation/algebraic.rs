//! Takes apart a move in short or long algebraic, such as `Nbd2`, `exd8=Q` or `Ng1-f3`.

use super::record_defs::move_marks;
use crate::game::Driver;
use crate::model::{Address, Board, Cell, Components, KindId, tidy};
use crate::types::{Rules, TermKind};

/// The letter of the kind whose moves are written without one.
const PAWN_LETTER: char = 'P';

/// Each letter, with the white and the black figure that stand for it.
const FIGURINES: [(char, [char; 2]); 6] = [
    ('K', ['♔', '♚']),
    ('Q', ['♕', '♛']),
    ('R', ['♖', '♜']),
    ('B', ['♗', '♝']),
    ('N', ['♘', '♞']),
    ('P', ['♙', '♟']),
];

/// What may follow a move, and says nothing about which it is.
const MARKS: [char; 7] = ['+', '#', '!', '?', '†', '‡', ' '];

const CAPTURE_MARKS: [char; 2] = ['x', '×'];
const DASHES: [char; 2] = ['-', '–'];

/// One way to understand a text as algebraic.
#[derive(Clone, Debug)]
pub struct ShortMove {
    /// The kind whose letter it starts with.
    pub kind: Option<KindId>,
    /// The column that the piece stands in, from 0.
    pub column: Option<i32>,
    /// The row that the piece stands in, from 0.
    pub row: Option<i32>,
    pub takes: bool,
    pub to: Cell,
    /// What follows the cell, in lower case, such as `=q`.
    pub rest: String,
    /// Whether it is written as books do, with a capital for a piece and for nothing else.
    pub is_standard: bool,
}

impl ShortMove {
    pub fn allows_origin(&self, board: &Board, cell: Cell) -> bool {
        let Address { column, row } = board.address(cell);
        self.column.is_none_or(|named| named == column) && self.row.is_none_or(|named| named == row)
    }

    /// The cell that the piece stands on, if both its column and its row are given.
    pub fn origin(&self, board: &Board) -> Option<Cell> {
        board.square_at(Address {
            column: self.column?,
            row: self.row?,
        })
    }

    /// The kind that is named after the cell, if that is all that follows it.
    pub fn promotion(&self, components: &Components) -> Option<KindId> {
        let named = self.rest.strip_prefix('=').unwrap_or(&self.rest).trim();
        let mut kinds = components.kinds.iter();
        let index = kinds.rposition(|kind| {
            let names = [kind.letter.to_string(), kind.name.clone()];
            kind.in_play && names.iter().any(|name| name.to_lowercase() == named)
        })?;
        Some(KindId::new(index))
    }

    /// Whether it has the form of a Pawn's capture, as `bxc3` has and `bxf7` has not.
    pub fn is_pawn_capture(&self, board: &Board) -> bool {
        let target = board.address(self.to).column;
        let is_beside = self
            .column
            .is_some_and(|column| column.abs_diff(target) <= 1);
        self.kind.is_none() && self.takes && is_beside
    }
}

/// The kind that a move with no letter is for, if the game has one.
pub fn pawn_kind(components: &Components) -> Option<KindId> {
    let mut kinds = components.kinds.iter();
    let index = kinds.rposition(|kind| kind.in_play && kind.letter == PAWN_LETTER)?;
    Some(KindId::new(index))
}

/// A move of a board game without the marks for check and how good it is, or any of the rules' own.
pub fn without_marks<'t>(driver: &mut Driver, text: &'t str) -> &'t str {
    if driver.components().board.square_count() == 0 {
        return text;
    }
    let spelt = spelt_marks(&driver.build.rules);
    let bare = text.trim_end_matches(|mark| MARKS.contains(&mark) && !spelt.contains(&mark));
    for mark in move_marks(driver) {
        let Some(before) = bare.strip_suffix(&mark) else {
            continue;
        };
        let before = before.trim_end_matches(MARKS);
        if before.ends_with(|last: char| last.is_ascii_digit()) {
            return before;
        }
    }
    bare
}

/// The marks that some `spell` ends with. They say which move is meant, as shogi's `+` does.
pub fn spelt_marks(rules: &Rules) -> Vec<char> {
    let mut marks = Vec::new();
    for text in rules.spellings.iter().flat_map(|hook| &hook.texts) {
        if let TermKind::Text(id, _) = *text.kind
            && let Some(ending) = rules.components.templates[id.index()].parts.last()
        {
            let last = ending.trim_end().chars().next_back();
            marks.extend(last.filter(|last| MARKS.contains(last)));
        }
    }
    marks
}

/// A text with letters for its figurines, and with the one that a Pawn's drop leaves out: `@e4`.
pub fn with_pawn_letter(text: &str) -> String {
    let text = with_letters(text);
    if text.starts_with('@') {
        return format!("{PAWN_LETTER}{text}");
    }
    text
}

fn with_letters(text: &str) -> String {
    let letter_for = |character: char| {
        let mut figurines = FIGURINES.iter();
        let found = figurines.find(|(_, figures)| figures.contains(&character));
        found.map_or(character, |&(letter, _)| letter)
    };
    text.chars().map(letter_for).collect()
}

/// Every way to understand a text as algebraic. `bc4` may start with a file or with a Bishop.
pub fn short_moves(components: &Components, text: &str) -> Vec<ShortMove> {
    let board = &components.board;
    let text = with_letters(text);
    let mut characters = text.chars();
    let Some(first) = characters.next() else {
        return Vec::new();
    };
    let after_first = characters.as_str();

    let mut found = Vec::new();
    if let Some(kind) = components.kind_lettered(first) {
        found = after_letter(board, &tidy(after_first));
        let has_small_cells = !after_first.starts_with(char::is_uppercase);
        for short in &mut found {
            short.kind = Some(kind);
            short.is_standard = !first.is_lowercase() && has_small_cells;
        }
    }

    // A capital is a file only where all is in capitals, and it is no piece.
    if first.is_uppercase() && (!found.is_empty() || text.contains(char::is_lowercase)) {
        return found;
    }
    let could_be_piece = !found.is_empty();
    for mut short in after_letter(board, &tidy(&text)) {
        // A Pawn's step to b5 is not written `bb5`.
        let target = board.address(short.to).column;
        let repeats_file = short.column == Some(target) && short.row.is_none() && !short.takes;
        short.is_standard = !(first.is_uppercase() || could_be_piece && repeats_file);
        found.push(short);
    }
    found
}

/// Reads what follows a piece's letter: perhaps a file, a rank and a mark, and then a cell.
fn after_letter(board: &Board, text: &str) -> Vec<ShortMove> {
    let mut starts = vec![(None, text)];
    for (column, rest) in columns_starting(board, text) {
        starts.push((Some(column), rest));
    }

    let mut found = Vec::new();
    for (column, text) in starts {
        let (row, text) = match row_starting(board, text) {
            Some((row, rest)) => (Some(row), rest),
            None => (None, text),
        };
        // On a wide board, `x` is also a file.
        let mut targets = vec![(false, text.strip_prefix(DASHES).unwrap_or(text))];
        if let Some(rest) = text.strip_prefix(CAPTURE_MARKS) {
            targets.push((true, rest));
        }
        for (takes, target) in targets {
            let Some((to, rest)) = cell_starting(board, target) else {
                continue;
            };
            found.push(ShortMove {
                kind: None,
                column,
                row,
                takes,
                to,
                rest: without_brackets(rest).into(),
                is_standard: true,
            });
        }
    }
    found
}

fn columns_starting<'t>(board: &Board, text: &'t str) -> Vec<(i32, &'t str)> {
    let mut found = Vec::new();
    for (column, label) in (0..).zip(&board.names.columns) {
        if let Some(rest) = text.strip_prefix(&label.to_lowercase()) {
            found.push((column, rest));
        }
    }
    found
}

fn row_starting<'t>(board: &Board, text: &'t str) -> Option<(i32, &'t str)> {
    let is_digit = |character: char| character.is_ascii_digit();
    for (row, label) in (0..).zip(&board.names.rows) {
        // Row 1 is not the start of row 12.
        if let Some(rest) = text.strip_prefix(&label.to_lowercase())
            && !(label.ends_with(is_digit) && rest.starts_with(is_digit))
        {
            return Some((row, rest));
        }
    }
    None
}

/// A gap in the board is read too, so that the refusal can name it.
fn cell_starting<'t>(board: &Board, text: &'t str) -> Option<(Cell, &'t str)> {
    for (column, rest) in columns_starting(board, text) {
        if let Some((row, rest)) = row_starting(board, rest) {
            return Some((board.square_at(Address { column, row })?, rest));
        }
    }
    None
}

/// A promotion may be written `(Q)` or `/Q`.
fn without_brackets(rest: &str) -> &str {
    let rest = rest.trim_start();
    if let Some(inside) = rest.strip_prefix('(') {
        return inside.strip_suffix(')').unwrap_or(rest);
    }
    rest.strip_prefix('/').unwrap_or(rest)
}
