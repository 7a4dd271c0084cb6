//! Numbers the squares of a drawing, so that each leap adds the same to every number.
//!
//! The frame is a rectangle, numbered along its rows. For hexagons it leans to one side, and the
//! drawing need not fill it.

use super::{Offset, Tiling};
use crate::model::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoardFrame {
    tiling: Tiling,
    /// Which way a frame for hexagons leans: 1 or -1.
    lean: i32,
    /// The first square, as `straightened` gives it.
    corner: Offset,
    pub width: i32,
    pub height: i32,
}

impl BoardFrame {
    /// The smallest frame that holds some positions.
    pub fn around(tiling: Tiling, positions: &[Offset]) -> BoardFrame {
        let rightward = BoardFrame::leaning(tiling, 1, positions);
        let leftward = BoardFrame::leaning(tiling, -1, positions);
        if leftward.square_count() < rightward.square_count() {
            leftward
        } else {
            rightward
        }
    }

    fn leaning(tiling: Tiling, lean: i32, positions: &[Offset]) -> BoardFrame {
        let mut frame = BoardFrame {
            tiling,
            lean,
            ..BoardFrame::default()
        };
        let straight: Vec<Offset> = positions.iter().map(|&at| frame.straightened(at)).collect();
        let xs = || straight.iter().map(|place| place.0);
        let ys = || straight.iter().map(|place| place.1);
        frame.corner = Offset(xs().min().unwrap_or(0), ys().min().unwrap_or(0));
        frame.width = xs().max().map_or(0, |last| last + 1 - frame.corner.0);
        frame.height = ys().max().map_or(0, |last| last + 1 - frame.corner.1);
        frame
    }

    pub fn square_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// A position or a leap, in the frame's own columns and rows.
    fn straightened(&self, Offset(x, y): Offset) -> Offset {
        match self.tiling {
            Tiling::Squares => Offset(x, y),
            Tiling::HexRows => Offset((x - self.lean * y) / 2, y),
            Tiling::HexColumns => Offset(x, (y - self.lean * x) / 2),
        }
    }

    /// The square in one of the frame's own columns and rows.
    pub fn square_in(&self, column: i32, row: i32) -> Option<Cell> {
        let is_inside = (0..self.width).contains(&column) && (0..self.height).contains(&row);
        is_inside.then(|| Cell::new((row * self.width + column) as usize))
    }

    #[inline]
    pub fn square(&self, position: Offset) -> Option<Cell> {
        if !self.tiling.is_whole(position) {
            return None;
        }
        let Offset(column, row) = self.straightened(position).minus(self.corner);
        self.square_in(column, row)
    }

    pub fn position(&self, square: Cell) -> Offset {
        // A game with no board has a width of 0.
        let width = self.width.max(1);
        let place = Offset(square.word() % width, square.word() / width);
        let Offset(column, row) = place.plus(self.corner);
        match self.tiling {
            Tiling::Squares => Offset(column, row),
            Tiling::HexRows => Offset(2 * column + self.lean * row, row),
            Tiling::HexColumns => Offset(column, 2 * row + self.lean * column),
        }
    }

    /// What a leap adds to the number of a square.
    pub fn stride(&self, leap: Offset) -> i32 {
        let Offset(columns, rows) = self.straightened(leap);
        rows * self.width + columns
    }
}
