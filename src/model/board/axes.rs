//! Columns and rows by their numbers, as a seat counts them.

use super::{Board, Orientation};
use crate::model::{Bits, Cell, Word};

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Columns,
    Rows,
}

impl Axis {
    pub const BOTH: [Axis; 2] = [Axis::Columns, Axis::Rows];

    /// The word that stands for it in a program.
    pub fn word(self) -> Word {
        self as Word
    }

    pub fn from_word(word: Word) -> Axis {
        if word == Axis::Columns.word() {
            Axis::Columns
        } else {
            Axis::Rows
        }
    }
}

impl Board {
    /// The number of a cell's column or row, from 1. An absent cell has 0.
    pub fn line_of(&self, axis: Axis, cell: Word, orientation: Orientation) -> Word {
        let Some(cell) = Cell::from_word(cell) else {
            return 0;
        };
        let address = self.address_seen(cell, orientation);
        match axis {
            Axis::Columns => address.column + 1,
            Axis::Rows => address.row + 1,
        }
    }

    /// The cells of a column or row, counted from 1, or back from -1.
    pub fn line(&self, axis: Axis, number: Word, mut orientation: Orientation) -> Bits {
        if number < 0 {
            orientation = orientation.opposite();
        }
        let is_wanted =
            |&cell: &Word| self.line_of(axis, cell, orientation) == number.saturating_abs();
        Bits::of(self.cells.members().filter(is_wanted))
    }
}
