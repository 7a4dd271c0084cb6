//! Tables that have a row of sets for each cell.

use crate::model::{Bits, Board, Cell, Offset, Word};
use crate::vm::bytecode::Program;

/// A cell's or a seat's row in a table, whose first row is for `NONE`.
#[inline(always)]
pub fn row(value: Word) -> usize {
    (value + 1) as u32 as usize
}

/// Builds a table that has some sets of cells for each cell.
pub struct TableBuilder {
    pub words: Vec<u64>,
    width: usize,
    sets_in_a_row: usize,
}

impl TableBuilder {
    pub fn new(program: &Program, sets_in_a_row: usize) -> TableBuilder {
        let width = program.board_width().words();
        let rows = 1 + program.components.board.square_count();
        TableBuilder {
            words: vec![0; rows * sets_in_a_row * width],
            width,
            sets_in_a_row,
        }
    }

    pub fn insert(&mut self, from: Cell, set: usize, member: Cell) {
        let first_word = (row(from.word()) * self.sets_in_a_row + set) * self.width;
        self.words[first_word + Bits::word_index(member.word())] |= Bits::bit(member.word());
    }

    /// Adds, to one set of every row, the cells that repeating a leap lands on.
    pub fn insert_rays(&mut self, board: &Board, set: usize, leap: Offset, range: Word) {
        for from in squares(board) {
            board.for_each_ray(from, leap, |ray| {
                for cell in ray.take(range.max(0) as usize) {
                    self.insert(from, set, cell);
                }
            });
        }
    }
}

pub fn squares(board: &Board) -> impl Iterator<Item = Cell> {
    (0..board.square_count()).map(Cell::new)
}
