//! The column and the row of each cell, as each seat counts them.
//!
//! Hexagons lie straight only one way. The other way, they are counted from the end of their own
//! row or column, as players do.

use std::collections::HashMap;

use super::{Board, Offset, Orientation, Tiling};
use crate::model::{Bits, Cell};

/// A column and a row, each counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub column: i32,
    pub row: i32,
}

impl Address {
    /// The address of a square of the frame that the drawing leaves out.
    const NOWHERE: Address = Address {
        column: -1,
        row: -1,
    };
}

/// How one orientation sees a board of hexagons.
#[derive(Debug, PartialEq)]
pub struct HexView {
    /// For each square, its address.
    addresses: Vec<Address>,
    /// What to add to a position, once it is turned, to bring it back over the drawing.
    recentring: Offset,
}

impl HexView {
    /// A view for each orientation, in the order of `index_of`.
    pub fn all(board: &Board) -> Vec<HexView> {
        let mut views = Vec::new();
        for side in 0..board.tiling.side_count() {
            let orientation = Orientation::AS_DRAWN.turned(side * board.tiling.side_angle());
            views.push(HexView::new(board, orientation));
            views.push(HexView::new(board, orientation.mirrored()));
        }
        views
    }

    fn index_of(tiling: Tiling, orientation: Orientation) -> usize {
        let side = orientation.degrees / tiling.side_angle();
        2 * side as usize + usize::from(orientation.is_mirrored)
    }

    fn new(board: &Board, orientation: Orientation) -> HexView {
        let tiling = board.tiling;
        let positions = || board.squares().map(|square| board.position(square));

        // A place is the straight line that a square is in, and how far along that it is.
        let mut places = Vec::new();
        let mut line_starts: HashMap<i32, i32> = HashMap::new();
        for position in positions() {
            let Offset(x, y) = tiling.turn(position, orientation.inverse());
            let (line, along) = match tiling {
                Tiling::HexColumns => (x, y),
                Tiling::HexRows | Tiling::Squares => (y, x),
            };
            let start = line_starts.entry(line).or_insert(along);
            *start = along.min(*start);
            places.push((line, along));
        }

        let first_line = line_starts.keys().copied().min().unwrap_or(0);
        let mut addresses = vec![Address::NOWHERE; board.square_count()];
        for (square, (line, along)) in board.squares().zip(places) {
            let counted = (along - line_starts[&line]) / 2;
            let (column, row) = match tiling {
                Tiling::HexColumns => (line - first_line, counted),
                Tiling::HexRows | Tiling::Squares => (counted, line - first_line),
            };
            addresses[square.index()] = Address { column, row };
        }

        let leftmost = positions().min().unwrap_or_default();
        let turned = positions().map(|position| tiling.turn(position, orientation));
        HexView {
            addresses,
            recentring: leftmost.minus(turned.min().unwrap_or_default()),
        }
    }
}

impl Board {
    fn hex_view(&self, orientation: Orientation) -> Option<&HexView> {
        self.hex_views
            .get(HexView::index_of(self.tiling, orientation))
    }

    /// A cell's column and row as the board is drawn.
    pub fn address(&self, cell: Cell) -> Address {
        self.address_seen(cell, Orientation::AS_DRAWN)
    }

    /// A cell's column and row as a seat sees them, from that seat's near left corner.
    pub fn address_seen(&self, cell: Cell, orientation: Orientation) -> Address {
        if self.tiling != Tiling::Squares
            && let Some(view) = self.hex_view(orientation)
        {
            return view.addresses[cell.index()];
        }
        let Offset(x, y) = self.position(cell);
        let from_right = self.frame.width - 1 - x;
        let from_top = self.frame.height - 1 - y;
        let (from_left, from_other_side, row) = match orientation.degrees {
            0 => (x, from_right, y),
            90 => (from_top, y, x),
            180 => (from_right, x, from_top),
            _ => (y, from_top, from_right),
        };
        let column = if orientation.is_mirrored {
            from_other_side
        } else {
            from_left
        };
        Address { column, row }
    }

    /// The square with an address as the board is drawn, which may be a gap.
    pub fn square_at(&self, address: Address) -> Option<Cell> {
        if self.tiling == Tiling::Squares {
            return self.frame.square_in(address.column, address.row);
        }
        self.squares()
            .find(|&square| self.address(square) == address)
    }

    /// The cell that is, to a seat, what `cell` is to someone at the bottom of the drawing.
    pub fn counterpart(&self, cell: Cell, orientation: Orientation) -> Option<Cell> {
        let turned = self.tiling.turn(self.position(cell), orientation);
        if let Some(view) = self.hex_view(orientation) {
            return self.cell(turned.plus(view.recentring));
        }
        // The seat counts from its near left corner, from which this diagonal leads inwards.
        let inwards = self.tiling.turn(Offset(1, 1), orientation);
        let corner_x = if inwards.0 < 0 {
            self.frame.width - 1
        } else {
            0
        };
        let corner_y = if inwards.1 < 0 {
            self.frame.height - 1
        } else {
            0
        };
        self.cell(turned.plus(Offset(corner_x, corner_y)))
    }

    /// The cells whose columns and rows are from those of one cell to those of another.
    pub fn rectangle(&self, corner: Cell, opposite: Cell) -> Bits {
        let corner = self.address(corner);
        let opposite = self.address(opposite);
        let columns = corner.column.min(opposite.column)..=corner.column.max(opposite.column);
        let rows = corner.row.min(opposite.row)..=corner.row.max(opposite.row);
        let inside = self.cells().filter(|&cell| {
            let address = self.address(cell);
            columns.contains(&address.column) && rows.contains(&address.row)
        });
        Bits::of(inside.map(Cell::word))
    }
}
