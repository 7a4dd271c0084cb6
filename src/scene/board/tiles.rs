//! Pieces that fill their cells, so that those which are side by side read as one.

use houserules::view::PieceView;
use maud::{Markup, html};

use super::layout::{Layout, Site};
use super::shape::MIDDLE;
use crate::scene::Scene;
use crate::scene::geometry::{PathData, Spot};
use crate::scene::pieces::tile_face;

/// How far a tile stops short of a side that it is not joined across.
const GAP: f32 = 7.0;

/// A tile is joined to the next if that has the same kind and owner, and has an edge elsewhere.
pub fn joined_tile(scene: &Scene, layout: &Layout, site: &Site, tile: &PieceView) -> Markup {
    let joined = |site: &Site, side: usize| {
        let next = &layout.sites[site.neighbours[side]?];
        let top = next.cell.pieces.last()?;
        (top.kind == tile.kind && top.owner == tile.owner).then_some(next)
    };
    let shape = &layout.shape;

    // Each point of the outline, with whether the stretch that starts there is an edge.
    let mut outline: Vec<(Spot, bool)> = Vec::new();
    for (side, &corner) in shape.corners.iter().enumerate() {
        let before = shape.side_before(side);
        let corner = MIDDLE + corner;
        let normals = [shape.sides[before], shape.sides[side]];
        let beyond = [joined(site, before), joined(site, side)];
        if let [Some(next), Some(_)] = beyond
            && !shape.is_hexagon()
            && joined(next, side).is_none()
        {
            // This is the inside of a bend.
            let [first, second] = normals.map(|normal| normal * GAP);
            outline.push((corner - second, true));
            outline.push((corner - first - second, true));
            outline.push((corner - first, false));
            continue;
        }
        let gaps = beyond.map(|next| if next.is_some() { 0.0 } else { GAP });
        outline.push((corner + inset(normals, gaps), beyond[1].is_none()));
    }

    let corners = Vec::from_iter(outline.iter().map(|&(spot, _)| spot));
    let mut edge = PathData::default();
    for (index, &(start, is_edge)) in outline.iter().enumerate() {
        if is_edge {
            edge.line(&[start, corners[(index + 1) % corners.len()]]);
        }
    }
    html! {
        g class={ "piece " (scene.outline.looks.army(tile.owner)) } {
            path.tile-body d=(PathData::of_polygon(&corners)) {}
            @if !edge.is_empty() { path.tile-edge d=(edge) {} }
            (tile_face(scene, &tile.kind, tile.owner))
        }
    }
}

/// How a corner moves when the two sides that meet there are each moved inwards by a gap.
fn inset([first, second]: [Spot; 2], [first_gap, second_gap]: [f32; 2]) -> Spot {
    let cosine = first.dot(second);
    let along_first = first * (cosine * second_gap - first_gap);
    let along_second = second * (cosine * first_gap - second_gap);
    (along_first + along_second) * (1.0 - cosine * cosine).recip()
}
