//! The board's shape, and how each seat sees it.

use super::{BitSet, Bits, Cell};

/// Columns to the right and rows forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset(pub i32, pub i32);

/// The directions, clockwise.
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
    pub fn compass(directions: Bits) -> Vec<Offset> {
        let chosen = directions.members().filter_map(|d| COMPASS.get(d as usize));
        chosen.map(|&(_, offset)| offset).collect()
    }

    /// Every way to go `a` cells along one line and `b` along the other.
    pub fn leaps(a: i32, b: i32) -> Vec<Offset> {
        let (a, b) = (a.clamp(-1024, 1024), b.clamp(-1024, 1024));
        let mut leaps: Vec<_> = [(a, b), (b, a)]
            .into_iter()
            .flat_map(|(x, y)| [Offset(x, y), Offset(-x, y), Offset(x, -y), Offset(-x, -y)])
            .filter(|&leap| leap != Offset(0, 0))
            .collect();
        leaps.sort();
        leaps.dedup();
        leaps
    }

    pub fn reversed(self) -> Offset {
        Offset(-self.0, -self.1)
    }
}

/// Where a seat's right hand and forward point on the board as drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    right: Offset,
    forward: Offset,
}

impl Orientation {
    pub const AS_DRAWN: Orientation = Orientation {
        right: Offset(1, 0),
        forward: Offset(0, 1),
    };

    pub fn mirrored(self) -> Orientation {
        Orientation {
            right: self.right.reversed(),
            ..self
        }
    }

    /// The view from the next side of the board, clockwise.
    pub fn turned(self) -> Orientation {
        let turn = |Offset(x, y)| Offset(y, -x);
        Orientation {
            right: turn(self.right),
            forward: turn(self.forward),
        }
    }

    pub fn is_sideways(self) -> bool {
        self.forward.1 == 0
    }

    pub fn apply(self, Offset(x, y): Offset) -> Offset {
        Offset(
            x * self.right.0 + y * self.forward.0,
            x * self.right.1 + y * self.forward.1,
        )
    }
}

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

    pub fn squares(&self) -> usize {
        (self.width * self.height) as usize
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells.members().filter_map(Cell::from_word)
    }

    pub fn square(&self, Offset(x, y): Offset) -> Option<Cell> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then(|| Cell::new((y * self.width + x) as usize))
    }

    pub fn cell(&self, at: Offset) -> Option<Cell> {
        self.square(at)
            .filter(|cell| self.cells.contains(cell.word()))
    }

    pub fn position(&self, cell: Cell) -> Offset {
        let width = self.width.max(1);
        Offset(cell.word() % width, cell.word() / width)
    }

    /// Column and row, from 0 at the near left corner of that view.
    pub fn position_seen(&self, cell: Cell, view: Orientation) -> Offset {
        let Offset(x, y) = self.position(cell);
        let along = |axis| match axis {
            Offset(1, _) => x,
            Offset(-1, _) => self.width - 1 - x,
            Offset(_, 1) => y,
            Offset(..) => self.height - 1 - y,
        };
        Offset(along(view.right), along(view.forward))
    }

    /// The cell that is at `at` in that view.
    pub fn cell_seen(&self, at: Offset, view: Orientation) -> Option<Cell> {
        let Offset(x, y) = view.apply(at);
        let Offset(east, north) = view.apply(Offset(1, 1));
        self.cell(Offset(
            if east < 0 { self.width - 1 + x } else { x },
            if north < 0 { self.height - 1 + y } else { y },
        ))
    }

    /// The cells reached by repeating a leap, up to the first gap or edge.
    pub fn ray(&self, from: Cell, leap: Offset) -> impl Iterator<Item = Cell> {
        let next = move |&cell: &Cell| {
            let Offset(x, y) = self.position(cell);
            self.cell(Offset(x + leap.0, y + leap.1))
        };
        std::iter::successors(next(&from), next)
    }

    /// How many single steps lead from one cell to the other.
    pub fn distance(&self, a: Cell, b: Cell) -> i32 {
        let (a, b) = (self.position(a), self.position(b));
        (a.0 - b.0).abs().max((a.1 - b.1).abs())
    }

    /// The cells strictly between two that share a row, column or diagonal.
    pub fn between(&self, a: Cell, b: Cell) -> impl Iterator<Item = Cell> {
        let (from, to, steps) = (self.position(a), self.position(b), self.distance(a, b));
        let Offset(x, y) = Offset((to.0 - from.0).signum(), (to.1 - from.1).signum());
        let along = move |n| Offset(from.0 + x * n, from.1 + y * n);
        let steps = if along(steps) == to { steps } else { 0 };
        (1..steps).filter_map(move |n| self.cell(along(n)))
    }

    pub fn rectangle(&self, a: Cell, b: Cell) -> impl Iterator<Item = Cell> {
        let (a, b) = (self.position(a), self.position(b));
        let within = |at: i32, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&at);
        self.cells().filter(move |&cell| {
            within(self.position(cell).0, a.0, b.0) && within(self.position(cell).1, a.1, b.1)
        })
    }

    /// a to z, then aa.
    pub fn column_name(column: i32) -> String {
        let letter = char::from(b'a' + (column % 26) as u8);
        match column / 26 {
            0 => letter.to_string(),
            more => format!("{}{letter}", Self::column_name(more - 1)),
        }
    }

    pub fn name(&self, cell: Cell) -> String {
        let Offset(x, y) = self.position(cell);
        format!("{}{}", Self::column_name(x), y + 1)
    }

    pub fn named(&self, name: &str) -> Option<Cell> {
        let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let column = (0..self.width).find(|&x| Self::column_name(x) == letters)?;
        self.cell(Offset(column, digits.parse::<i32>().ok()? - 1))
    }
}
