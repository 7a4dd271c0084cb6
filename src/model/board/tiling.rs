//! The shapes that cells can have, with their directions and the ways in which a seat can face.
//!
//! Positions are as the board is drawn in text. Hexagons stand two apart in a row of the drawing,
//! and each row is set off by one from the next, so all positions are whole numbers.

use crate::model::{Bits, Word};

/// A longer leap leaves any board, so it is cut to this length, where no sum can overflow.
const LONGEST_LEAP: i32 = 1024;

const FULL_TURN: i32 = 360;

/// How far apart the rows of a honeycomb are, if its hexagons are 1 apart.
const HEX_ROW_HEIGHT: f32 = 0.866_025_4;

/// A distance to the right and a distance forward: a leap, or a position on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset(pub i32, pub i32);

/// A direction's name and its step.
pub type Heading = (&'static str, Offset);

const SQUARE_COMPASS: [Heading; 8] = [
    ("forward", Offset(0, 1)),
    ("forward_right", Offset(1, 1)),
    ("right", Offset(1, 0)),
    ("backward_right", Offset(1, -1)),
    ("backward", Offset(0, -1)),
    ("backward_left", Offset(-1, -1)),
    ("left", Offset(-1, 0)),
    ("forward_left", Offset(-1, 1)),
];

const HEX_ROW_COMPASS: [Heading; 12] = [
    ("forward", Offset(0, 2)),
    ("forward_right", Offset(1, 1)),
    ("far_forward_right", Offset(3, 1)),
    ("right", Offset(2, 0)),
    ("far_backward_right", Offset(3, -1)),
    ("backward_right", Offset(1, -1)),
    ("backward", Offset(0, -2)),
    ("backward_left", Offset(-1, -1)),
    ("far_backward_left", Offset(-3, -1)),
    ("left", Offset(-2, 0)),
    ("far_forward_left", Offset(-3, 1)),
    ("forward_left", Offset(-1, 1)),
];

const HEX_COLUMN_COMPASS: [Heading; 12] = [
    ("forward", Offset(0, 2)),
    ("far_forward_right", Offset(1, 3)),
    ("forward_right", Offset(1, 1)),
    ("right", Offset(2, 0)),
    ("backward_right", Offset(1, -1)),
    ("far_backward_right", Offset(1, -3)),
    ("backward", Offset(0, -2)),
    ("far_backward_left", Offset(-1, -3)),
    ("backward_left", Offset(-1, -1)),
    ("left", Offset(-2, 0)),
    ("forward_left", Offset(-1, 1)),
    ("far_forward_left", Offset(-1, 3)),
];

impl Offset {
    /// The leap that undoes this one.
    pub fn reversed(self) -> Offset {
        self.times(-1)
    }

    pub fn plus(self, other: Offset) -> Offset {
        Offset(self.0 + other.0, self.1 + other.1)
    }

    pub fn minus(self, other: Offset) -> Offset {
        self.plus(other.reversed())
    }

    pub fn times(self, factor: i32) -> Offset {
        Offset(self.0 * factor, self.1 * factor)
    }

    fn mirrored(self) -> Offset {
        Offset(-self.0, self.1)
    }

    /// The shortest whole step that this is a multiple of, and how many such steps it is.
    pub fn in_shortest_steps(self) -> (Offset, i32) {
        let mut divisor = self.0.abs();
        let mut rest = self.1.abs();
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        if divisor == 0 {
            return (self, 0);
        }
        (Offset(self.0 / divisor, self.1 / divisor), divisor)
    }
}

/// How a seat sees the board: perhaps in a mirror, and then from some way round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    /// How far clockwise the seat's forward is from the drawing's.
    pub degrees: i32,
    pub is_mirrored: bool,
}

impl Orientation {
    /// The orientation of a seat at the bottom of the board.
    pub const AS_DRAWN: Orientation = Orientation {
        degrees: 0,
        is_mirrored: false,
    };

    /// This orientation with left and right swapped.
    pub fn mirrored(self) -> Orientation {
        Orientation {
            is_mirrored: !self.is_mirrored,
            ..self
        }
    }

    /// The orientation from further round the board, clockwise.
    pub fn turned(self, degrees: i32) -> Orientation {
        Orientation {
            degrees: (self.degrees + degrees).rem_euclid(FULL_TURN),
            ..self
        }
    }

    /// The orientation from across the board.
    pub fn opposite(self) -> Orientation {
        self.turned(FULL_TURN / 2)
    }

    /// The orientation that undoes this one. A reflection undoes itself.
    pub fn inverse(self) -> Orientation {
        if self.is_mirrored {
            return self;
        }
        Orientation::AS_DRAWN.turned(-self.degrees)
    }
}

/// The shape of a board's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tiling {
    /// Squares.
    #[default]
    Squares,
    /// Hexagons that stand on a corner, and so lie in straight rows.
    HexRows,
    /// Hexagons that stand on a side, and so lie in straight columns.
    HexColumns,
}

impl Tiling {
    /// Each direction, clockwise from `forward`. A direction's value is its index here.
    pub(crate) fn compass(self) -> &'static [Heading] {
        match self {
            Tiling::Squares => &SQUARE_COMPASS,
            Tiling::HexRows => &HEX_ROW_COMPASS,
            Tiling::HexColumns => &HEX_COLUMN_COMPASS,
        }
    }

    /// How many sides a cell has.
    pub(crate) fn side_count(self) -> i32 {
        self.compass().len() as i32 / 2
    }

    /// The angle from one side of a cell to the next, in degrees.
    pub(crate) fn side_angle(self) -> i32 {
        FULL_TURN / self.side_count()
    }

    /// The directions that leave a cell by a side. The others leave by a corner.
    pub(crate) fn side_directions(self) -> Bits {
        let first = Word::from(self == Tiling::HexRows);
        Bits::of((first..self.compass().len() as Word).step_by(2))
    }

    /// The single steps in a set of directions.
    pub(crate) fn steps(self, directions: Bits) -> Vec<Offset> {
        let headings = directions.members();
        let headings = headings.filter_map(|direction| self.compass().get(direction as usize));
        headings.map(|&(_, step)| step).collect()
    }

    /// The steps to the cells that touch one: eight for a square, and six for a hexagon.
    pub(crate) fn touching(self) -> impl Iterator<Item = Offset> {
        let steps = self.compass().iter().map(|&(_, step)| step);
        steps.filter(move |&step| self.distance(step) == 1)
    }

    /// How many steps from one touching cell to the next make up a leap.
    pub(crate) fn distance(self, Offset(x, y): Offset) -> i32 {
        match self {
            Tiling::Squares => x.abs().max(y.abs()),
            Tiling::HexRows => y.abs().max((x.abs() + y.abs()) / 2),
            Tiling::HexColumns => x.abs().max((x.abs() + y.abs()) / 2),
        }
    }

    /// A leap as one step to a touching cell and how often that is repeated, if it is straight.
    pub(crate) fn as_straight(self, leap: Offset) -> Option<(Offset, i32)> {
        let length = self.distance(leap);
        if length == 0 {
            return None;
        }
        let step = Offset(leap.0 / length, leap.1 / length);
        let is_straight = step.times(length) == leap && self.is_whole(step);
        is_straight.then_some((step, length))
    }

    /// Whether a leap goes from the middle of one cell to the middle of another.
    pub(crate) fn is_whole(self, Offset(x, y): Offset) -> bool {
        self == Tiling::Squares || (x + y) % 2 == 0
    }

    /// The step to a touching cell that points most nearly as a leap does. Opposite leaps get
    /// opposite steps, even where there is a tie.
    pub(crate) fn nearest_step(self, leap: Offset) -> Offset {
        if leap < leap.reversed() {
            return self.nearest_step(leap.reversed()).reversed();
        }
        let [x, y] = self.point(leap);
        let alignment = |&step: &Offset| {
            let [step_x, step_y] = self.point(step);
            (x * step_x + y * step_y) / step_x.hypot(step_y)
        };
        let steps = self.touching();
        let nearest = steps.max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
        nearest.unwrap_or(leap)
    }

    /// Every way to go `along` cells through one side and then `across` through the next, sorted.
    /// A Knight's are `leaps(1, 2)`, on squares and on hexagons.
    pub(crate) fn leaps(self, along: i32, across: i32) -> Vec<Offset> {
        let along = along.clamp(-LONGEST_LEAP, LONGEST_LEAP).abs();
        let across = across.clamp(-LONGEST_LEAP, LONGEST_LEAP).abs();
        if along == 0 && across == 0 {
            return Vec::new();
        }

        let mut leaps = Vec::new();
        for side in self.steps(self.side_directions()) {
            let next_side = self.turned_by_a_side(side);
            leaps.push(side.times(along).plus(next_side.times(across)));
            leaps.push(side.times(across).plus(next_side.times(along)));
        }
        leaps.sort();
        leaps.dedup();
        leaps
    }

    /// Turns a leap as a seat sees it into a leap on the board as drawn.
    pub(crate) fn turn(self, mut leap: Offset, orientation: Orientation) -> Offset {
        if orientation.is_mirrored {
            leap = leap.mirrored();
        }
        for _ in 0..orientation.degrees / self.side_angle() {
            leap = self.turned_by_a_side(leap);
        }
        leap
    }

    fn turned_by_a_side(self, Offset(x, y): Offset) -> Offset {
        match self {
            Tiling::Squares => Offset(y, -x),
            Tiling::HexRows => Offset((x + 3 * y) / 2, (y - x) / 2),
            Tiling::HexColumns => Offset((x + y) / 2, (y - 3 * x) / 2),
        }
    }

    /// How far apart, on a table, two positions are that differ by 1 across and by 1 forward.
    /// Cells that share a side are 1 apart there.
    pub(crate) fn scale(self) -> [f32; 2] {
        match self {
            Tiling::Squares => [1.0, 1.0],
            Tiling::HexRows => [0.5, HEX_ROW_HEIGHT],
            Tiling::HexColumns => [HEX_ROW_HEIGHT, 0.5],
        }
    }

    /// Where a position is on a table.
    pub(crate) fn point(self, Offset(x, y): Offset) -> [f32; 2] {
        let [across, forward] = self.scale();
        [x as f32 * across, y as f32 * forward]
    }
}
