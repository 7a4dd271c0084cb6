//! The shape of one cell, and the way that the board is turned for its viewer.

use houserules::view::{Point, Tiling};

use crate::scene::geometry::Spot;

/// How far apart cells that share a side are, in the units of the picture. It is also the width of
/// the box in which a piece is drawn.
pub const CELL: f32 = 100.0;

/// The middle of a piece's box.
pub const MIDDLE: Spot = Spot::new(CELL / 2.0, CELL / 2.0);

/// How far apart the lines of a honeycomb are, if its hexagons are 1 apart.
const HONEYCOMB_PITCH: f32 = 0.866_025_4;

/// Two steps of length 1 whose product is above this go the same way.
const SAME_WAY: f32 = 0.99;

/// Turns the board so that a seat's forward is up the picture.
#[derive(Clone, Copy)]
pub struct Facing {
    forward: Spot,
}

impl Facing {
    pub const AS_DRAWN: Facing = Facing {
        forward: Spot::new(0.0, -1.0),
    };

    pub fn new(forward: Point) -> Facing {
        Facing {
            forward: as_drawn(forward),
        }
    }

    /// Where a step on the unturned board goes in the picture.
    pub fn turn(self, step: Spot) -> Spot {
        Spot::new(step.dot(self.forward.across()), -step.dot(self.forward))
    }
}

/// A point of the view's on the unturned board, still measured in cells.
pub fn as_drawn(point: Point) -> Spot {
    Spot::new(point.x, -point.y)
}

/// The centre of every cell is a whole number of these steps across and down from any other's.
pub fn lattice(tiling: Tiling) -> Spot {
    match tiling {
        Tiling::HexRows => Spot::new(0.5, HONEYCOMB_PITCH),
        Tiling::HexColumns => Spot::new(HONEYCOMB_PITCH, 0.5),
        _ => Spot::new(1.0, 1.0),
    }
}

/// A square or a hexagon. Its sides are counted clockwise, and each starts at the corner that has
/// its number.
pub struct Shape {
    /// The step of length 1 through each side.
    pub sides: Vec<Spot>,
    /// The step from the centre to each corner.
    pub corners: Vec<Spot>,
}

impl Shape {
    pub fn new(tiling: Tiling, facing: Facing) -> Shape {
        let (count, first_angle) = match tiling {
            Tiling::HexRows => (6, 0.0),
            Tiling::HexColumns => (6, 30.0),
            _ => (4, 0.0),
        };
        let half_angle = 180.0 / count as f32;
        let radius = CELL / 2.0 / half_angle.to_radians().cos();

        let mut sides = Vec::new();
        let mut corners = Vec::new();
        for side in 0..count {
            let angle = first_angle + 2.0 * half_angle * side as f32;
            sides.push(facing.turn(Spot::at_angle(angle)));
            corners.push(facing.turn(Spot::at_angle(angle - half_angle)) * radius);
        }
        Shape { sides, corners }
    }

    pub fn is_hexagon(&self) -> bool {
        self.sides.len() == 6
    }

    /// The side that a step of length 1 goes through, unless it goes through a corner.
    pub fn side_towards(&self, step: Spot) -> Option<usize> {
        self.sides.iter().position(|side| side.dot(step) > SAME_WAY)
    }

    /// The side that is so many further clockwise.
    pub fn side_after(&self, side: usize, count: usize) -> usize {
        (side + count) % self.sides.len()
    }

    pub fn side_before(&self, side: usize) -> usize {
        self.side_after(side, self.sides.len() - 1)
    }

    /// The corners of such a cell at a point, at some part of its full size.
    pub fn around(&self, centre: Spot, scale: f32) -> Vec<Spot> {
        let place = |&corner: &Spot| centre + corner * scale;
        self.corners.iter().map(place).collect()
    }

    /// The corners of such a cell that is stretched from one point to another.
    pub fn stretched(&self, [start, end]: [Spot; 2]) -> Vec<Spot> {
        let mut corners = Vec::new();
        for &corner in &self.corners {
            let is_at_end = corner.dot(end - start) > 0.0;
            corners.push(corner + if is_at_end { end } else { start });
        }
        corners
    }
}
