//! The rulebook's picture of how a kind of piece moves.

use houserules::Seat;
use houserules::view::{DiagramCell, MovementDiagram, Tiling};
use maud::{Markup, html};

use super::ground::shade_class;
use super::shape::{CELL, Facing, MIDDLE, Shape, lattice};
use crate::scene::Scene;
use crate::scene::geometry::{Bounds, PathData, Spot};
use crate::scene::pieces::piece;

/// Where a lone piece of a seat's goes: a dot where it moves or takes, a ring where it only
/// moves, and a cross where it only takes.
pub fn diagram(scene: &Scene, diagram: &MovementDiagram, owner: Option<Seat>) -> Markup {
    let shape = Shape::new(diagram.tiling, Facing::AS_DRAWN);
    let pitch = lattice(diagram.tiling) * CELL;
    let outline = PathData::of_polygon(&shape.around(MIDDLE, 1.0));

    let mut cells = Vec::new();
    let mut corners = Vec::new();
    for (row, entries) in diagram.rows.iter().enumerate() {
        for (column, &entry) in entries.iter().enumerate() {
            if entry == DiagramCell::Outside {
                continue;
            }
            let origin = Spot::new(column as f32 * pitch.x, row as f32 * pitch.y);
            let shade = match diagram.tiling {
                Tiling::HexRows => column,
                Tiling::HexColumns => row,
                _ => row + column + 1,
            };
            corners.extend(shape.around(origin + MIDDLE, 1.0));
            cells.push((origin, shade_class(shape.is_hexagon(), shade), entry));
        }
    }
    html! {
        svg.diagram viewBox=(Bounds::of(corners).view_box()) aria-hidden="true" {
            @for (origin, shade, entry) in cells {
                g transform=(origin.translation()) {
                    path class=(shade) d=(outline) {}
                    @match entry {
                        DiagramCell::Piece => (piece(scene, &diagram.kind.name, owner)),
                        DiagramCell::Goes => circle.goes cx="50" cy="50" r="24" {},
                        DiagramCell::Moves => circle.moves cx="50" cy="50" r="20" {},
                        DiagramCell::Takes => path.takes d="M30 30l40 40m0-40-40 40" {},
                        _ => {},
                    }
                }
            }
        }
    }
}
