//! The board's shape, and how each seat sees it.
//!
//! A board is a rectangle of squares, numbered from a1 along the rows. The squares that a piece can
//! stand on are its cells, and the others are gaps.

use super::{Bits, Cell};

/// A longer leap leaves any board, so it is cut to this length, where no sum can overflow.
const LONGEST_LEAP: i32 = 1024;

/// The number of letters that columns are named with.
const COLUMN_LETTERS: i32 = 26;

/// A number of columns to the right and of rows forward: a leap, or a position counted from a1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset(pub i32, pub i32);

/// The name and the step of each direction, clockwise. A direction's value is its index here.
pub const COMPASS: [(&str, Offset); 8] = [
    ("forward", Offset(0, 1)),
    ("forward_right", Offset(1, 1)),
    ("right", Offset(1, 0)),
    ("backward_right", Offset(1, -1)),
    ("backward", Offset(0, -1)),
    ("backward_left", Offset(-1, -1)),
    ("left", Offset(-1, 0)),
    ("forward_left", Offset(-1, 1)),
];

impl Offset {
    /// The single steps in a set of directions.
    pub fn compass(directions: Bits) -> Vec<Offset> {
        directions
            .members()
            .filter_map(|direction| COMPASS.get(direction as usize))
            .map(|&(_, step)| step)
            .collect()
    }

    /// Every way to go `along` cells on one axis and `across` on the other, sorted. A Knight's are
    /// `leaps(1, 2)`.
    pub fn leaps(along: i32, across: i32) -> Vec<Offset> {
        let along = along.clamp(-LONGEST_LEAP, LONGEST_LEAP);
        let across = across.clamp(-LONGEST_LEAP, LONGEST_LEAP);
        if along == 0 && across == 0 {
            return Vec::new();
        }

        let mut leaps = Vec::new();
        for Offset(x, y) in [Offset(along, across), Offset(across, along)] {
            leaps.extend([Offset(x, y), Offset(-x, y), Offset(x, -y), Offset(-x, -y)]);
        }
        leaps.sort();
        leaps.dedup();
        leaps
    }

    /// The leap that undoes this one.
    pub fn reversed(self) -> Offset {
        Offset(-self.0, -self.1)
    }

    fn turned_clockwise(self) -> Offset {
        let Offset(x, y) = self;
        Offset(y, -x)
    }
}

/// Where a seat's right hand and forward point on the board as drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    right: Offset,
    forward: Offset,
}

impl Orientation {
    /// The orientation of a seat at the bottom of the board.
    pub const AS_DRAWN: Orientation = Orientation {
        right: Offset(1, 0),
        forward: Offset(0, 1),
    };

    /// This orientation with left and right swapped.
    pub fn mirrored(self) -> Orientation {
        Orientation {
            right: self.right.reversed(),
            ..self
        }
    }

    /// The orientation from the next side of the board, clockwise.
    pub fn turned(self) -> Orientation {
        Orientation {
            right: self.right.turned_clockwise(),
            forward: self.forward.turned_clockwise(),
        }
    }

    /// Whether the seat is at the left or the right, so that its rows are the board's columns.
    pub fn is_sideways(self) -> bool {
        self.forward.1 == 0
    }

    /// Turns a leap as the seat sees it into a leap on the board as drawn.
    pub fn apply(self, Offset(right, forward): Offset) -> Offset {
        let x = right * self.right.0 + forward * self.forward.0;
        let y = right * self.right.1 + forward * self.forward.1;
        Offset(x, y)
    }
}

/// The shape of a board. A game with no board has one with no squares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    pub width: i32,
    pub height: i32,
    /// The squares that a piece can stand on.
    pub cells: Bits,
    /// The squares drawn as `#`. They differ from gaps only in how they look.
    pub blocked: Bits,
}

impl Board {
    /// The distance to what is not on the board: further than any cell, so that it is never near.
    pub const FAR: i32 = 9999;

    /// The number of squares in the rectangle, gaps included.
    pub fn square_count(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// Every cell that a piece can stand on, from a1 along the rows.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells.members().filter_map(Cell::from_word)
    }

    /// The square at a position, which may be a gap. There is none outside the rectangle.
    pub fn square(&self, Offset(x, y): Offset) -> Option<Cell> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if !is_inside {
            return None;
        }
        Some(Cell::new((y * self.width + x) as usize))
    }

    /// The cell at a position, if a piece can stand there.
    pub fn cell(&self, position: Offset) -> Option<Cell> {
        let square = self.square(position)?;
        if self.cells.contains(square.word()) {
            Some(square)
        } else {
            None
        }
    }

    /// A cell's column and row as the board is drawn, from 0 at a1.
    pub fn position(&self, cell: Cell) -> Offset {
        // A game with no board has a width of 0.
        let width = self.width.max(1);
        Offset(cell.word() % width, cell.word() / width)
    }

    /// A cell's column and row as a seat sees them, from 0 at that seat's near left corner.
    pub fn position_seen(&self, cell: Cell, orientation: Orientation) -> Offset {
        let position = self.position(cell);
        let column = self.steps_from_edge(position, orientation.right);
        let row = self.steps_from_edge(position, orientation.forward);
        Offset(column, row)
    }

    /// How many times `step`, which is one square along an axis, leads from the edge to a position.
    fn steps_from_edge(&self, Offset(x, y): Offset, step: Offset) -> i32 {
        match step {
            Offset(1, _) => x,
            Offset(-1, _) => self.width - 1 - x,
            Offset(_, 1) => y,
            Offset(..) => self.height - 1 - y,
        }
    }

    /// The cell that a seat sees at a position. This is the inverse of `position_seen`.
    pub fn cell_seen(&self, position: Offset, orientation: Orientation) -> Option<Cell> {
        // The seat counts from its near left corner, from which this diagonal leads inwards.
        let inwards = orientation.apply(Offset(1, 1));
        let corner_x = if inwards.0 < 0 { self.width - 1 } else { 0 };
        let corner_y = if inwards.1 < 0 { self.height - 1 } else { 0 };
        let Offset(x, y) = orientation.apply(position);
        self.cell(Offset(corner_x + x, corner_y + y))
    }

    /// The cells reached by repeating a leap, up to the first gap or edge.
    pub fn ray(&self, from: Cell, leap: Offset) -> impl Iterator<Item = Cell> {
        let Offset(x, y) = self.position(from);
        (1..).map_while(move |leaps| self.cell(Offset(x + leap.0 * leaps, y + leap.1 * leaps)))
    }

    /// How many single steps, straight or diagonal, lead from one cell to the other.
    pub fn distance(&self, from: Cell, to: Cell) -> i32 {
        let Offset(columns, rows) = self.displacement(from, to);
        columns.abs().max(rows.abs())
    }

    fn displacement(&self, from: Cell, to: Cell) -> Offset {
        let from = self.position(from);
        let to = self.position(to);
        Offset(to.0 - from.0, to.1 - from.1)
    }

    /// The cells strictly between two cells. There are none unless the two share a row, a column or
    /// a diagonal.
    pub fn between(&self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let Offset(columns, rows) = self.displacement(from, to);
        let is_in_line = columns == 0 || rows == 0 || columns.abs() == rows.abs();
        let length = if is_in_line {
            self.distance(from, to)
        } else {
            0
        };

        let Offset(x, y) = self.position(from);
        let step = Offset(columns.signum(), rows.signum());
        (1..length)
            .filter_map(move |steps| self.cell(Offset(x + step.0 * steps, y + step.1 * steps)))
    }

    /// The cells of the rectangle that has those two at opposite corners.
    pub fn rectangle(&self, corner: Cell, opposite: Cell) -> impl Iterator<Item = Cell> {
        let corner = self.position(corner);
        let opposite = self.position(opposite);
        let columns = corner.0.min(opposite.0)..=corner.0.max(opposite.0);
        let rows = corner.1.min(opposite.1)..=corner.1.max(opposite.1);
        self.cells().filter(move |&cell| {
            let Offset(x, y) = self.position(cell);
            columns.contains(&x) && rows.contains(&y)
        })
    }

    /// The letters of a column that is counted from 0. They run from a to z, and then from aa.
    pub fn column_name(column: i32) -> String {
        let last_letter = char::from(b'a' + (column % COLUMN_LETTERS) as u8);
        let alphabets_passed = column / COLUMN_LETTERS;
        if alphabets_passed == 0 {
            return last_letter.to_string();
        }
        format!("{}{last_letter}", Self::column_name(alphabets_passed - 1))
    }

    /// A cell's name, such as `e4`.
    pub fn name(&self, cell: Cell) -> String {
        let Offset(x, y) = self.position(cell);
        format!("{}{}", Self::column_name(x), y + 1)
    }

    /// The cell with a name such as `e4`, if the board has it.
    pub fn cell_named(&self, name: &str) -> Option<Cell> {
        let first_digit = name.find(|character: char| character.is_ascii_digit())?;
        let (letters, digits) = name.split_at(first_digit);
        let column = (0..self.width).find(|&column| Self::column_name(column) == letters)?;
        let row_number: i32 = digits.parse().ok()?;
        self.cell(Offset(column, row_number - 1))
    }
}
