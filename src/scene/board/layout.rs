//! Where each cell is in one viewer's picture, and which cells it touches.

use std::collections::HashMap;

use houserules::view::{BoardLook, BoardView, CellView, Point, RegionLook, RegionView, Tiling};

use super::shape::{CELL, Facing, MIDDLE, Shape, as_drawn, lattice};
use crate::scene::Scene;
use crate::scene::geometry::{Bounds, Spot};

/// A spike is this many cells longer than an ordinary cell, so five pieces fit along it.
const SPIKE_STRETCH: f32 = 4.0;

/// Cells nearer than this to an edge are in its row. Hexagons may zigzag along it by half a cell.
const ROW_SLACK: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// It is whatever the board's look makes it.
    Ordinary,
    Spike,
    /// On a board of spikes, any cell that is not one.
    Trough,
    /// On a board of pits, a long one at an end.
    Store,
}

/// A cell, as it lies in the picture.
pub struct Site<'v> {
    pub cell: &'v CellView,
    pub form: Form,
    /// Where a lone piece stands.
    pub centre: Spot,
    /// The points that a long cell stretches between. Both are the centre of any other cell.
    pub ends: [Spot; 2],
    pub corners: Vec<Spot>,
    /// The index of the site beyond each side.
    pub neighbours: Vec<Option<usize>>,
}

impl Site<'_> {
    /// The top left corner of the box of a piece that stands at its centre.
    pub fn origin(&self) -> Spot {
        self.centre - MIDDLE
    }

    /// The step from one of its ends to the other.
    pub fn span(&self) -> Spot {
        self.ends[1] - self.ends[0]
    }

    /// The corners at the ends of a side.
    pub fn side(&self, side: usize) -> [Spot; 2] {
        let next = (side + 1) % self.corners.len();
        [self.corners[side], self.corners[next]]
    }

    pub fn is_on_edge(&self) -> bool {
        self.neighbours.contains(&None)
    }
}

pub struct Layout<'v> {
    pub board: &'v BoardView,
    pub look: BoardLook,
    pub facing: Facing,
    pub shape: Shape,
    /// One for each of the board's cells, in their order.
    pub sites: Vec<Site<'v>>,
    /// What is round the centres of the cells on the unturned board, measured in cells.
    extent: Bounds,
}

impl<'v> Layout<'v> {
    pub fn new(scene: &Scene<'v>) -> Layout<'v> {
        let board = &scene.view.board;
        let facing = scene.forward().map_or(Facing::AS_DRAWN, Facing::new);
        let mut layout = Layout {
            board,
            look: board.look.unwrap_or(scene.outline.looks.usual_board),
            facing,
            shape: Shape::new(board.tiling, facing),
            sites: Vec::new(),
            extent: Bounds::of(board.cells.iter().map(|cell| as_drawn(cell.centre))),
        };
        for (cell, neighbours) in board.cells.iter().zip(neighbours(board)) {
            let (form, ends) = layout.form_of(cell);
            layout.sites.push(Site {
                cell,
                form,
                centre: layout.place(cell.centre),
                ends,
                corners: layout.shape.stretched(ends),
                neighbours,
            });
        }
        layout
    }

    /// Whether the cells are drawn edge to edge. Any others lie on a slab of wood.
    pub fn is_tiled(&self) -> bool {
        matches!(self.look, BoardLook::Plain | BoardLook::Chequered)
    }

    /// Where a point of the view's is in the picture.
    pub fn place(&self, point: Point) -> Spot {
        let mut spot = as_drawn(point);
        if self.look == BoardLook::Spikes {
            spot.y += self.inwards(spot) * -SPIKE_STRETCH;
        }
        self.turned(spot)
    }

    pub fn middle(&self) -> Spot {
        self.turned(self.extent.middle())
    }

    /// Every corner of a cell or of a blocked square.
    pub fn corners(&self) -> Vec<Spot> {
        let mut corners = Vec::new();
        for site in &self.sites {
            corners.extend(&site.corners);
        }
        for &point in &self.board.blocked {
            corners.extend(self.shape.around(self.place(point), 1.0));
        }
        corners
    }

    /// The regions that have a look and are whole cells, not sides of them.
    pub fn regions(&self, look: RegionLook) -> impl Iterator<Item = &'v RegionView> + use<'v> {
        let regions = self.board.regions.iter();
        regions.filter(move |region| region.look == look && region.side.is_none())
    }

    fn turned(&self, spot: Spot) -> Spot {
        self.facing.turn(spot) * CELL + MIDDLE
    }

    /// Which way is inwards from the outermost rows: up is -1, and down is 1. Elsewhere it is 0.
    fn inwards(&self, spot: Spot) -> f32 {
        if self.extent.most.y - spot.y < ROW_SLACK {
            -1.0
        } else if spot.y - self.extent.least.y < ROW_SLACK {
            1.0
        } else {
            0.0
        }
    }

    fn form_of(&self, cell: &CellView) -> (Form, [Spot; 2]) {
        let spot = as_drawn(cell.centre);
        let centre = self.place(cell.centre);
        if self.look == BoardLook::Spikes {
            let inwards = self.inwards(spot);
            let span = self.facing.turn(Spot::new(0.0, inwards)) * SPIKE_STRETCH * CELL;
            let mut shaded = self.regions(RegionLook::Shaded);
            let is_trough = inwards == 0.0 || shaded.any(|it| it.cells.contains(&cell.name));
            let form = if is_trough { Form::Trough } else { Form::Spike };
            return (form, [centre, centre + span]);
        }
        if self.look == BoardLook::Pits && self.is_alone_at_end(cell) {
            let rows = [self.extent.least.y, self.extent.most.y];
            return (Form::Store, rows.map(|y| self.turned(Spot::new(spot.x, y))));
        }
        (Form::Ordinary, [centre, centre])
    }

    fn is_alone_at_end(&self, cell: &CellView) -> bool {
        let x = cell.centre.x;
        let is_at_end = x == self.extent.least.x || x == self.extent.most.x;
        let column = self.board.cells.iter().filter(|other| other.centre.x == x);
        self.board.tiling == Tiling::Squares && is_at_end && column.count() == 1
    }
}

/// For each cell, the index of the cell beyond each of its sides. Joined edges do not count.
fn neighbours(board: &BoardView) -> Vec<Vec<Option<usize>>> {
    let pitch = lattice(board.tiling);
    let address = |spot: Spot| Spot::new(spot.x / pitch.x, spot.y / pitch.y).rounded();
    let centres = Vec::from_iter(board.cells.iter().map(|cell| as_drawn(cell.centre)));
    let indices: HashMap<_, usize> = centres.iter().copied().map(address).zip(0..).collect();

    let sides = Shape::new(board.tiling, Facing::AS_DRAWN).sides;
    let mut all = Vec::new();
    for &centre in &centres {
        let beyond = |&side: &Spot| indices.get(&address(centre + side)).copied();
        all.push(sides.iter().map(beyond).collect());
    }
    all
}
