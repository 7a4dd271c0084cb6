//! The regions that are shaded, crossed, dotted or walled, and those that are sides of cells.

use houserules::view::{BoardLook, Point, RegionLook, RegionView};
use maud::{Markup, html};

use super::area::{Area, area_of, boundary, connected_parts};
use super::layout::{Layout, Site};
use super::shape::{CELL, as_drawn};
use crate::scene::Looks;
use crate::scene::geometry::{PathData, Spot, furthest};

/// The colours of board.css for regions that are nobody's.
const TINTS: [&str; 5] = ["tint-0", "tint-1", "tint-2", "tint-3", "tint-4"];

/// The class that gives a region its colour.
pub fn paint(layout: &Layout, looks: &Looks, region: &RegionView) -> &'static str {
    if region.owner.is_some() {
        return looks.army(region.owner);
    }
    let is_alike = |other: &&RegionView| other.look == region.look && other.owner.is_none();
    let alike = layout.board.regions.iter().filter(is_alike);
    let mut names = Vec::from_iter(alike.map(|other| &other.name));
    names.dedup();
    let place = names
        .iter()
        .take_while(|name| ***name != region.name)
        .count();
    TINTS[place % TINTS.len()]
}

/// The shaded regions. Among spikes they are troughs already, and need only an owner's colour.
pub fn shading(layout: &Layout, looks: &Looks) -> Markup {
    let has_spikes = layout.look == BoardLook::Spikes;
    html! {
        @for region in layout.regions(RegionLook::Shaded) {
            @let area = area_of(layout, region);
            @let paint = paint(layout, looks, region);
            @if layout.is_tiled() || has_spikes && region.owner.is_some() {
                path class={ "shaded " (paint) } d=(whole_cells(layout, &area)) {}
            } @else if !has_spikes {
                path class={ "pooled " (paint) } d=(pool(layout, &area)) {}
            }
        }
    }
}

/// The regions that are drawn as lines or dots, over everything else on the ground.
pub fn markings(layout: &Layout, looks: &Looks) -> Markup {
    html! {
        @for region in &layout.board.regions {
            @if let Some((class, path)) = marking(layout, region) {
                path class={ (class) " " (paint(layout, looks, region)) } d=(path) {}
            }
        }
    }
}

fn marking(layout: &Layout, region: &RegionView) -> Option<(&'static str, PathData)> {
    let area = area_of(layout, region);
    if let Some(step) = region.side {
        return Some(on_sides(layout, &area, region.look, step));
    }
    let mut path = PathData::default();
    match region.look {
        RegionLook::Crossed => {
            for part in connected_parts(layout, area) {
                add_cross(&mut path, &reach_of(layout, &part));
            }
            Some(("crossed", path))
        }
        RegionLook::Dotted => {
            for index in area {
                path.dot(layout.sites[index].centre);
            }
            Some(("dotted", path))
        }
        RegionLook::Walled => {
            for (index, side) in boundary(layout, &area) {
                path.line(&layout.sites[index].side(side));
            }
            Some(("walled", path))
        }
        _ => None,
    }
}

fn on_sides(
    layout: &Layout,
    area: &Area,
    look: RegionLook,
    step: Point,
) -> (&'static str, PathData) {
    let outwards = layout.facing.turn(as_drawn(step)).unit();
    let mut path = PathData::default();
    for &index in area {
        let [start, end] = side_towards(layout, &layout.sites[index], outwards);
        let middle = start.halfway_to(end);
        match look {
            RegionLook::Dotted => path.dot(middle),
            RegionLook::Crossed => add_cross(&mut path, &layout.shape.around(middle, 0.25)),
            _ => path.line(&[start, end]),
        }
    }
    let class = match look {
        RegionLook::Crossed => "crossed",
        RegionLook::Dotted => "dotted",
        RegionLook::Walled => "walled",
        RegionLook::Moated => "moat",
        RegionLook::Edged => "ruled",
        _ => "shaded-side",
    };
    (class, path)
}

/// The ends of the side that faces a direction. If a corner faces it, both ends are that corner.
fn side_towards(layout: &Layout, site: &Site, outwards: Spot) -> [Spot; 2] {
    match layout.shape.side_towards(outwards) {
        Some(side) => site.side(side),
        None => [furthest(site.corners.iter().copied(), outwards); 2],
    }
}

/// The points that a cross over some cells may end at. On a grid it joins the points themselves.
fn reach_of(layout: &Layout, part: &Area) -> Vec<Spot> {
    let mut spots = Vec::new();
    for &index in part {
        let site = &layout.sites[index];
        if layout.is_tiled() {
            spots.extend(&site.corners);
        } else if part.len() == 1 {
            spots.extend(layout.shape.around(site.centre, 0.6));
        } else {
            spots.push(site.centre);
        }
    }
    spots
}

fn add_cross(path: &mut PathData, spots: &[Spot]) {
    for diagonal in [Spot::new(CELL, CELL), Spot::new(CELL, -CELL)] {
        let start = furthest(spots.iter().copied(), -diagonal);
        let end = furthest(spots.iter().copied(), diagonal);
        path.line(&[start, end]);
    }
}

fn whole_cells(layout: &Layout, area: &Area) -> PathData {
    let mut outline = PathData::default();
    for &index in area {
        outline.polygon(&layout.sites[index].corners);
    }
    outline
}

/// Lines that join an area's cells. A stroke as wide as a cell makes one rounded patch of them.
fn pool(layout: &Layout, area: &Area) -> PathData {
    let mut lines = PathData::default();
    for &index in area {
        let site = &layout.sites[index];
        lines.line(&site.ends);
        for &other in site.neighbours.iter().flatten() {
            if other > index && area.contains(&other) {
                lines.line(&[site.centre, layout.sites[other].centre]);
            }
        }
    }
    lines
}
