//! The bands that edged regions have along the edge of the board.

use houserules::view::{RegionLook, RegionView};
use maud::{Markup, html};

use super::area::{area_of, boundary, connected_parts};
use super::layout::Layout;
use super::regions::paint;
use crate::scene::Looks;
use crate::scene::geometry::PathData;

/// A band leaves out a direction in which its cells face the edge this many times less often than
/// in their commonest. It then stops at a corner, and does not turn it.
const RARE_FACING: usize = 3;

/// The index of a cell, and the number of one of its sides.
type CellSide = (usize, usize);

/// They are drawn under the tiles, so that only their outer halves show.
pub fn bands(layout: &Layout, looks: &Looks) -> Markup {
    let regions = Vec::from_iter(layout.regions(RegionLook::Edged));
    let claims = Vec::from_iter(regions.iter().map(|region| outer_sides(layout, region)));
    html! {
        @for (region, own) in regions.iter().zip(&claims) {
            path class={ "band " (paint(layout, looks, region)) } d=(band(layout, own, &claims)) {}
        }
    }
}

fn outer_sides(layout: &Layout, region: &RegionView) -> Vec<CellSide> {
    let mut kept = Vec::new();
    for part in connected_parts(layout, area_of(layout, region)) {
        let mut sides = boundary(layout, &part);
        sides.retain(|&(index, side)| layout.sites[index].neighbours[side].is_none());

        let mut counts = vec![0; layout.shape.sides.len()];
        for &(_, side) in &sides {
            counts[side] += 1;
        }
        let commonest = counts.iter().copied().max().unwrap_or(0);
        sides.retain(|&(_, side)| counts[side] * RARE_FACING > commonest);
        kept.extend(sides);
    }
    kept
}

/// Where two bands meet on one side of a cell, each has the half that is next to the rest of it.
fn band(layout: &Layout, own: &[CellSide], claims: &[Vec<CellSide>]) -> PathData {
    let mut band = PathData::default();
    for &(index, side) in own {
        let [mut start, mut end] = layout.sites[index].side(side);
        let claimants = claims.iter().filter(|it| it.contains(&(index, side)));
        if claimants.count() > 1 {
            let has_before = own.contains(&(index, layout.shape.side_before(side)));
            let has_after = own.contains(&(index, layout.shape.side_after(side, 1)));
            if has_before && !has_after {
                end = start.halfway_to(end);
            } else if has_after && !has_before {
                start = start.halfway_to(end);
            }
        }
        band.line(&[start, end]);
    }
    band
}
