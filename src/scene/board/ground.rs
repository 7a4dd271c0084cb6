//! The empty cells, in each look that a board can have.

use houserules::view::BoardLook;
use maud::{Markup, html};

use super::layout::{Form, Layout, Site};
use super::moats::Moats;
use super::shape::CELL;
use crate::scene::geometry::{PathData, Spot};

/// The classes of the shades of chequered cells, from the darkest.
const SQUARE_SHADES: [&str; 2] = ["dark", "light"];
const HEXAGON_SHADES: [&str; 3] = ["dark", "middling", "light"];

/// What regions are painted over: tiles, or the cloth under spikes.
pub fn floor(layout: &Layout) -> Markup {
    match layout.look {
        BoardLook::Chequered if layout.shape.is_hexagon() => tiles(layout, &HEXAGON_SHADES),
        BoardLook::Chequered => tiles(layout, &SQUARE_SHADES),
        BoardLook::Plain => tiles(layout, &["plain"]),
        BoardLook::Spikes => spikes(layout),
        _ => html! {},
    }
}

/// What lies over the regions' paint: lines, hollows and whatever is blocked.
pub fn fittings(layout: &Layout, moats: &Moats) -> Markup {
    let is_grid = layout.look == BoardLook::Points && layout.board.links.is_empty();
    let lines = if is_grid {
        grid(layout, moats)
    } else {
        links(layout)
    };
    html! {
        @if !lines.is_empty() { path.lines.links[!is_grid] d=(lines) {} }
        @match layout.look {
            BoardLook::Points => (points(layout, is_grid)),
            BoardLook::Holes => (hollows(layout, "holes")),
            BoardLook::Pits => (hollows(layout, "pits")),
            _ => {},
        }
        @for &point in &layout.board.blocked { (blocked(layout, layout.place(point))) }
    }
}

/// The class of a chequered cell's shade.
pub fn shade_class(is_hexagon: bool, shade: usize) -> &'static str {
    let shades: &[&str] = if is_hexagon {
        &HEXAGON_SHADES
    } else {
        &SQUARE_SHADES
    };
    shades[shade % shades.len()]
}

/// The triangle of a spike. It stops short, so that two which face each other do not touch.
fn spike_corners(site: &Site) -> [Spot; 3] {
    let inwards = site.span().unit();
    let base = site.ends[0] - inwards * (CELL * 0.5);
    let half_width = inwards.across() * (CELL * 0.47);
    let tip = site.ends[1] + inwards * (CELL * 0.35);
    [base + half_width, tip, base - half_width]
}

/// One outline for each shade.
fn tiles(layout: &Layout, classes: &[&str]) -> Markup {
    let mut outlines = Vec::from_iter(classes.iter().map(|_| PathData::default()));
    for site in &layout.sites {
        outlines[site.cell.shade % classes.len()].polygon(&site.corners);
    }
    html! {
        @for (class, outline) in classes.iter().zip(outlines).rev() {
            path class=(class) d=(outline) {}
        }
    }
}

/// Each spike has cloth under it as far as the middle, so a column with no spike is bare wood.
fn spikes(layout: &Layout) -> Markup {
    let middle = layout.middle();
    let mut cloth = PathData::default();
    let mut troughs = PathData::default();
    let mut shades = [PathData::default(), PathData::default()];
    // The two rows start with different shades, so that unlike spikes face each other.
    let mut counts = [0, 1];
    for site in &layout.sites {
        let inwards = site.span().unit();
        if site.form != Form::Spike {
            troughs.polygon(&site.corners);
            continue;
        }
        let to_middle = (middle - site.centre).dot(inwards) - CELL / 2.0;
        let end = site.centre + inwards * to_middle;
        cloth.polygon(&layout.shape.stretched([site.centre, end]));

        let is_far_row = inwards.dot(layout.facing.turn(Spot::new(0.0, 1.0))) > 0.0;
        let count = &mut counts[usize::from(is_far_row)];
        shades[*count % 2].polygon(&spike_corners(site));
        *count += 1;
    }
    html! {
        path.cloth d=(cloth) {}
        path.pale-spikes d=(shades[0]) {}
        path.deep-spikes d=(shades[1]) {}
        @if !troughs.is_empty() { path.troughs d=(troughs) {} }
    }
}

fn links(layout: &Layout) -> PathData {
    let mut lines = PathData::default();
    for ends in &layout.board.links {
        lines.line(&ends.map(|end| layout.place(end)));
    }
    lines
}

/// Lines between the cells that share a side, each as long as it can be. Only the board's own
/// outline crosses water.
fn grid(layout: &Layout, moats: &Moats) -> PathData {
    let sites = &layout.sites;
    let joined = |index: usize, side: usize| {
        let next = sites[index].neighbours[side]?;
        let is_outline = sites[index].is_on_edge() && sites[next].is_on_edge();
        (is_outline || !moats.lie_between(index, next)).then_some(next)
    };
    let half_turn = layout.shape.sides.len() / 2;

    let mut lines = PathData::default();
    for side in 0..half_turn {
        for start in 0..sites.len() {
            if joined(start, side + half_turn).is_some() {
                continue;
            }
            let mut end = start;
            while let Some(next) = joined(end, side) {
                end = next;
            }
            if end != start {
                lines.line(&[sites[start].centre, sites[end].centre]);
            }
        }
    }
    lines
}

/// A grid's crossings show where its points are, unless a point is on no line.
fn points(layout: &Layout, is_grid: bool) -> Markup {
    let mut dots = PathData::default();
    for site in &layout.sites {
        if !is_grid || site.neighbours.iter().all(Option::is_none) {
            dots.dot(site.centre);
        }
    }
    html! { @if !dots.is_empty() { path.points d=(dots) {} } }
}

/// Each is a stroke with round ends, and a second and lighter one leaves a shadow at its top.
fn hollows(layout: &Layout, class: &str) -> Markup {
    let mut hollows = PathData::default();
    for site in &layout.sites {
        hollows.line(&site.ends);
    }
    html! {
        g class=(class) {
            path d=(hollows) {}
            path.bed d=(hollows) {}
        }
    }
}

fn blocked(layout: &Layout, centre: Spot) -> Markup {
    let (x, y) = centre.rounded();
    html! {
        g.blocked {
            @if layout.is_tiled() {
                path d=(PathData::of_polygon(&layout.shape.around(centre, 1.0))) {}
            }
            circle cx=(x) cy=(y) r="30" {}
        }
    }
}
