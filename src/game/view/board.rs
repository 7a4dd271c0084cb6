//! Lays the board out for drawing.

use super::Describer;
use crate::game::{AxisLabel, BoardView, CellView, Driver, Point};
use crate::model::{Board, Cell, Offset};

impl Point {
    pub(crate) fn of_offset(Offset(x, y): Offset) -> Point {
        Point {
            x: x as f32,
            y: y as f32,
        }
    }
}

pub fn board_view(driver: &Driver, describer: &Describer) -> BoardView {
    let board = &driver.components().board;
    let centre = |cell: Cell| Point::of_offset(board.position(cell));

    let mut cells = Vec::new();
    for cell in board.cells() {
        let piece = describer.piece(driver.engine.occupant(cell.word()));
        cells.push(CellView {
            name: board.name(cell),
            centre: centre(cell),
            pieces: piece.into_iter().collect(),
        });
    }

    let blocked = board.blocked.members().filter_map(Cell::from_word);
    let column = |x: i32| AxisLabel {
        name: Board::column_name(x),
        at: x as f32,
    };
    let row = |y: i32| AxisLabel {
        name: (y + 1).to_string(),
        at: y as f32,
    };
    BoardView {
        cells,
        blocked: blocked.map(centre).collect(),
        columns: (0..board.width).map(column).collect(),
        rows: (0..board.height).map(row).collect(),
    }
}
