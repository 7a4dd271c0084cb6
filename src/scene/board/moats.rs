//! The water between a moated region and the rest of the board.

use houserules::view::{BoardLook, RegionLook};
use maud::{Markup, html};

use super::area::{Area, area_of};
use super::layout::Layout;
use crate::scene::geometry::PathData;

/// All of a board's moated regions. Two that face each other share one stretch of water.
pub struct Moats(Vec<Area>);

impl Moats {
    pub fn new(layout: &Layout) -> Moats {
        let regions = layout.regions(RegionLook::Moated);
        Moats(regions.map(|region| area_of(layout, region)).collect())
    }

    /// Whether there is water between the cells with these indices.
    pub fn lie_between(&self, first: usize, second: usize) -> bool {
        let parts_them = |area: &Area| area.contains(&first) != area.contains(&second);
        self.0.iter().any(parts_them)
    }

    pub fn draw(&self, layout: &Layout) -> Markup {
        html! {
            @if self.0.is_empty() {
            } @else if layout.look == BoardLook::Points {
                path.river d=(self.between_points(layout)) {}
            } @else {
                path.moat d=(self.along_sides(layout)) {}
            }
        }
    }

    /// Water fills each gap in the grid that has points of both banks round it.
    fn between_points(&self, layout: &Layout) -> PathData {
        let mut water = PathData::default();
        for (index, site) in layout.sites.iter().enumerate() {
            for (side, &first) in site.neighbours.iter().enumerate() {
                let second = site.neighbours[layout.shape.side_after(side, 1)];
                let (Some(first), Some(second)) = (first, second) else {
                    continue;
                };
                if self.lie_between(index, first) || self.lie_between(index, second) {
                    water.polygon(&[index, first, second].map(|it| layout.sites[it].centre));
                }
            }
        }
        water
    }

    fn along_sides(&self, layout: &Layout) -> PathData {
        let mut water = PathData::default();
        for (index, site) in layout.sites.iter().enumerate() {
            for (side, &neighbour) in site.neighbours.iter().enumerate() {
                if neighbour.is_some_and(|other| other > index && self.lie_between(index, other)) {
                    water.line(&site.side(side));
                }
            }
        }
        water
    }
}
