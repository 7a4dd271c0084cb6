//! What a board's cells are called: by their column and row, as `e4` is, or each by its own name.

use std::collections::HashMap;

use super::Board;
use crate::model::Cell;

/// The number of letters that columns are named with.
const COLUMN_LETTERS: i32 = 26;

#[derive(Debug, Default, PartialEq)]
pub struct CellNames {
    /// The label of each column, from the left. There are none if cells have names of their own.
    pub columns: Vec<String>,
    /// The label of each row, from the bottom.
    pub rows: Vec<String>,
    /// For each square, its name.
    names: Vec<String>,
    cells: HashMap<String, Cell>,
}

impl CellNames {
    pub fn of(&self, square: Cell) -> &str {
        self.names
            .get(square.index())
            .map_or("none", String::as_str)
    }

    /// The letters of each column of a board. They run from a to z, and then from aa.
    pub fn usual_columns(board: &Board) -> Vec<String> {
        let columns = board.squares().map(|square| board.address(square).column);
        (0..=columns.max().unwrap_or(-1)).map(letters_of).collect()
    }

    /// The number of each row of a board.
    pub fn usual_rows(board: &Board) -> Vec<String> {
        let rows = board.squares().map(|square| board.address(square).row + 1);
        let numbers = 1..=rows.max().unwrap_or(0);
        numbers.map(|number| number.to_string()).collect()
    }

    /// Names each square by its column and its row, all of which must have labels.
    pub fn by_address(board: &Board, columns: Vec<String>, rows: Vec<String>) -> CellNames {
        let named = board.squares().map(|square| {
            let address = board.address(square);
            let column = &columns[address.column as usize];
            let row = &rows[address.row as usize];
            (square, format!("{column}{row}"))
        });
        let names = CellNames::one_by_one(board, named);
        CellNames {
            columns,
            rows,
            ..names
        }
    }

    /// Any square that is left out gets a name that no cell can have, since a save names them all.
    pub fn one_by_one(board: &Board, named: impl Iterator<Item = (Cell, String)>) -> CellNames {
        let mut names = vec![None; board.square_count()];
        let mut cells = HashMap::new();
        for (square, name) in named {
            if board.has_cell(square) {
                cells.insert(name.clone(), square);
            }
            names[square.index()] = Some(name);
        }
        let or_gap = |(index, name): (usize, Option<String>)| {
            name.unwrap_or_else(|| format!("(gap {index})"))
        };
        CellNames {
            columns: Vec::new(),
            rows: Vec::new(),
            names: names.into_iter().enumerate().map(or_gap).collect(),
            cells,
        }
    }
}

fn letters_of(column: i32) -> String {
    let last_letter = char::from(b'a' + (column % COLUMN_LETTERS) as u8);
    let alphabets_passed = column / COLUMN_LETTERS;
    if alphabets_passed == 0 {
        return last_letter.to_string();
    }
    format!("{}{last_letter}", letters_of(alphabets_passed - 1))
}

impl Board {
    /// A cell's name, such as `e4`.
    pub fn name(&self, cell: Cell) -> String {
        self.names.of(cell).into()
    }

    /// The cell with a name such as `e4`, if the board has it.
    pub fn cell_named(&self, name: &str) -> Option<Cell> {
        self.names.cells.get(name).copied()
    }

    /// Whether cells have names of their own, and so no columns and rows that a move could name.
    pub fn has_own_names(&self) -> bool {
        self.names.columns.is_empty() && self.square_count() > 0
    }

    pub fn has_gap_named(&self, name: &str) -> bool {
        let mut gaps = self.squares().filter(|&square| !self.has_cell(square));
        gaps.any(|gap| self.names.of(gap) == name)
    }

    /// Whether any cell has a number for its name.
    pub fn has_numbered_cells(&self) -> bool {
        let mut names = self.cells().map(|cell| self.names.of(cell));
        names.any(|name| name.parse::<u32>().is_ok())
    }
}
