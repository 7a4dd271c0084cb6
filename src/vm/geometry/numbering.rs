//! The columns and rows of the board, as tables.

use super::table::row;
use crate::model::{Axis, BitSet, Bits, Board, NONE, Orientation, Word};

/// The columns, or the rows, as one seat sees them.
pub struct Numbering {
    /// For each cell, the number of its line.
    numbers: Vec<Word>,
    /// The cells of each line by its number, and by its number counted back from the far side.
    lines: [Vec<Bits>; 2],
}

impl Numbering {
    pub fn new(board: &Board, axis: Axis, orientation: Orientation) -> Numbering {
        let squares = NONE..board.square_count() as Word;
        let lines = [orientation, orientation.opposite()].map(|orientation| {
            let mut lines = Vec::new();
            for cell in board.cells.members() {
                let number = board.line_of(axis, cell, orientation) as usize;
                lines.resize(lines.len().max(number + 1), Bits::EMPTY);
                lines[number].insert(cell);
            }
            lines
        });
        Numbering {
            numbers: squares
                .map(|cell| board.line_of(axis, cell, orientation))
                .collect(),
            lines,
        }
    }

    #[inline(always)]
    pub fn number_of(&self, cell: Word) -> Word {
        self.numbers.get(row(cell)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn line<const B: usize>(&self, number: Word) -> BitSet<B> {
        let lines = &self.lines[usize::from(number < 0)];
        let line = lines.get(number.unsigned_abs() as usize);
        line.map_or(BitSet::EMPTY, Bits::resized)
    }
}
