//! The board: its cells, the steps between them, and how each seat sees it.
//!
//! Every board is drawn on a tiling of squares or of hexagons. The squares of the drawing that a
//! piece can stand on are its cells, and the others are gaps. A step goes as it is drawn, unless
//! the board's edges are joined or it has lines.

mod addresses;
mod axes;
mod frame;
mod lines;
mod names;
mod shapes;
mod tiling;
mod wrapping;

use std::sync::Arc;

use super::{Bits, Cell};
pub use addresses::Address;
use addresses::HexView;
pub use axes::Axis;
pub use frame::BoardFrame;
use lines::Lines;
pub use names::CellNames;
pub use tiling::{Offset, Orientation, Tiling};
pub use wrapping::{Wrapping, Wraps};

/// The shape of a board. A game with no board has one with no squares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    pub tiling: Tiling,
    pub frame: BoardFrame,
    /// The squares that the drawing has, gaps included.
    drawn: Bits,
    /// The squares that a piece can stand on.
    pub cells: Bits,
    /// The squares drawn as `#`. They differ from gaps only in how they look.
    pub blocked: Bits,
    /// Whether a cell can hold several pieces, one on another.
    pub has_piles: bool,
    pub wrapping: Option<Wrapping>,
    pub names: Arc<CellNames>,
    lines: Option<Arc<Lines>>,
    /// How each orientation sees the board. Squares need no such tables.
    hex_views: Arc<[HexView]>,
}

impl Board {
    /// The distance to what is not on the board: further than any cell, so that it is never near.
    pub const FAR: i32 = 9999;

    /// A board with a gap at each position, which has yet to be given its cells and their names.
    /// The frame must hold them all, and be no larger than a set.
    pub fn of_gaps(tiling: Tiling, frame: BoardFrame, positions: &[Offset]) -> Board {
        let squares = positions.iter().filter_map(|&at| frame.square(at));
        let mut board = Board {
            tiling,
            frame,
            drawn: Bits::of(squares.map(Cell::word)),
            ..Board::default()
        };
        if tiling != Tiling::Squares {
            board.hex_views = HexView::all(&board).into();
        }
        board
    }

    /// Keeps every step to these lines, each of which has its points in order.
    pub fn join_by_lines(&mut self, lines: Vec<Vec<Cell>>) {
        self.lines = Some(Arc::new(Lines::new(self, lines)));
    }

    /// Makes a cell of every square of the drawing.
    pub fn fill_gaps(&mut self) {
        self.cells = self.drawn;
    }

    /// The number of squares in the frame, gaps included.
    pub fn square_count(&self) -> usize {
        self.frame.square_count()
    }

    /// Every square of the drawing, gaps included.
    pub fn squares(&self) -> impl Iterator<Item = Cell> + use<> {
        self.drawn.members().filter_map(Cell::from_word)
    }

    /// Every cell that a piece can stand on, from the bottom left along the rows.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells.members().filter_map(Cell::from_word)
    }

    pub fn has_cell(&self, square: Cell) -> bool {
        self.cells.contains(square.word())
    }

    /// The cell at a position, if a piece can stand there.
    pub fn cell(&self, position: Offset) -> Option<Cell> {
        let square = self.frame.square(position)?;
        self.has_cell(square).then_some(square)
    }

    /// Where a cell is in the drawing.
    pub fn position(&self, cell: Cell) -> Offset {
        self.frame.position(cell)
    }

    pub fn wraps(&self) -> Wraps {
        self.wrapping
            .as_ref()
            .map(Wrapping::wraps)
            .unwrap_or_default()
    }

    pub fn has_lines(&self) -> bool {
        self.lines.is_some()
    }

    /// Each two points that follow one another on a line.
    pub fn links(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.lines.iter().flat_map(|lines| lines.links())
    }

    /// Whether every step goes just as it is drawn.
    pub fn is_flat(&self) -> bool {
        self.wrapping.is_none() && self.lines.is_none()
    }

    /// Whether the board is squares, on which every step goes just as it is drawn.
    pub fn is_grid(&self) -> bool {
        self.tiling == Tiling::Squares && self.is_flat()
    }

    /// The position that a leap leads to from another, round any joined edge.
    fn beyond(&self, position: Offset, leap: Offset) -> Offset {
        match &self.wrapping {
            Some(wrapping) => wrapping.wrapped(position.plus(leap)),
            None => position.plus(leap),
        }
    }

    /// Shows `visit` each ray that repeating a leap makes. A ray ends at the first gap or edge, or
    /// as it comes round to its start. Only lines can give more than one.
    pub fn for_each_ray(
        &self,
        from: Cell,
        leap: Offset,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Cell>),
    ) {
        if let Some(lines) = &self.lines
            && let Some((step, length)) = self.tiling.as_straight(leap)
        {
            for ray in lines.rays(from, step, length as usize) {
                visit(&mut ray.into_iter());
            }
            return;
        }
        let mut position = self.position(from);
        let mut ray = (0..self.square_count()).map_while(|_| {
            position = self.beyond(position, leap);
            self.cell(position).filter(|&cell| cell != from)
        });
        visit(&mut ray);
    }

    /// Whether a leap, however often it is repeated, always adds the same to the number of a cell.
    /// A whole set of cells can then be moved by one shift.
    pub fn is_shift(&self, leap: Offset) -> bool {
        if self.is_flat() {
            return true;
        }
        let mut is_shift = true;
        for from in self.cells() {
            self.for_each_ray(from, leap, |ray| {
                let mut position = self.position(from);
                for cell in ray {
                    position = position.plus(leap);
                    is_shift &= self.position(cell) == position;
                }
            });
        }
        is_shift
    }

    /// Whether the opposite leap always leads back from where so many leaps lead. Along a line
    /// that bends, it does so only after one step.
    pub fn is_reversible(&self, leap: Offset, range: i32) -> bool {
        !self.has_lines() || range == 1 && self.tiling.distance(leap) == 1
    }

    /// The fewest steps from one cell to the other. Gaps make no difference, but lines do.
    pub fn distance(&self, from: Cell, to: Cell) -> i32 {
        if let Some(lines) = &self.lines {
            return lines.distance(from, to);
        }
        let direct = self.position(to).minus(self.position(from));
        let Some(wrapping) = &self.wrapping else {
            return self.tiling.distance(direct);
        };
        let laps = wrapping.laps();
        let distances = laps.map(|lap| self.tiling.distance(direct.plus(lap)));
        distances.min().unwrap_or(Board::FAR)
    }

    /// The cells strictly between two cells, by the shortest way that is in line. Of two ways that
    /// are as short as each other, one that crosses no joined edge and has no bend is taken.
    pub fn between(&self, from: Cell, to: Cell) -> Vec<Cell> {
        if let Some(lines) = &self.lines {
            let on_ruler: Vec<Cell> = self.along_ruler(from, to).collect();
            let ways = lines.ways_between(from, to);
            let best = ways.min_by_key(|way| (way.len(), !on_ruler.starts_with(way)));
            return best.unwrap_or_default();
        }
        let start = self.position(from);
        let direct = self.position(to).minus(start);
        let mut ways = vec![direct];
        if let Some(wrapping) = &self.wrapping
            && from != to
        {
            ways.extend(wrapping.laps().map(|lap| direct.plus(lap)));
        }

        let straight = ways.iter().filter_map(|&way| self.tiling.as_straight(way));
        let Some((step, length)) = straight.min_by_key(|&(_, length)| length) else {
            return Vec::new();
        };
        let passed = (1..length).map(|steps| self.beyond(start, step.times(steps)));
        passed.filter_map(|position| self.cell(position)).collect()
    }

    /// The cells from each corner to the next, in order. A loop has its first corner only once.
    pub fn path(&self, corners: &[Cell]) -> Vec<Cell> {
        let mut path = Vec::from_iter(corners.first().copied());
        for leg in corners.windows(2) {
            path.extend(self.between(leg[0], leg[1]));
            path.push(leg[1]);
        }
        if path.len() > 1 && path.first() == path.last() {
            path.pop();
        }
        path
    }

    /// The cells that a ruler from one cell to another passes through the middles of, in order,
    /// and then the other itself.
    pub fn along_ruler(&self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let start = self.position(from);
        let (step, count) = self.position(to).minus(start).in_shortest_steps();
        (1..=count).filter_map(move |steps| self.cell(start.plus(step.times(steps))))
    }
}
