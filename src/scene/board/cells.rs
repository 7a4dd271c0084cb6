//! One cell to tap, with its marks of play and what a screen reader says of it.

use houserules::view::{BoardLook, CellMark, CellView, NumberLook};
use houserules::words::counted;
use maud::{Markup, html};

use super::layout::{Form, Layout, Site};
use super::marks::marks;
use super::piles::{Pile, is_covered};
use super::shape::MIDDLE;
use crate::scene::geometry::{Bounds, PathData, Spot};
use crate::scene::pieces::piece_in_words;
use crate::scene::{PickKey, Scene};

/// The radius of what marks a cell that can be tapped: round what it holds, or else in its middle.
const HALO_RADIUS: f32 = 47.0;
const DOT_RADIUS: f32 = 15.0;

/// The radius of the light round a piece that is on no tile, and of that on an empty point.
const GLOW_RADIUS: f32 = 55.0;
const POINT_GLOW_RADIUS: f32 = 32.0;

/// The halo round a piece that is as wide as its cell, as a stone or a man on a spike is.
const WIDE_HALO_RADIUS: f32 = 55.0;

pub fn cell(scene: &Scene, layout: &Layout, site: &Site) -> Markup {
    let cell = site.cell;
    let pile = Pile::new(scene, site);
    let is_last = scene.view.last_move.contains(&cell.name);
    let target = target(layout, site, pile.top());
    let pieces = pile.draw(scene, layout, site);
    html! {
        g.cell.fogged[cell.is_fogged].last[is_last].occupied[!cell.pieces.is_empty()]
            data-pick=(PickKey::cell(&cell.name))
            transform=(site.origin().translation())
            role="button"
        {
            title { (description(scene, cell)) }
            (area(layout, site))
            @if is_covered(scene, site) { (pieces) (target) } @else { (target) (pieces) }
            (marks(scene, layout, site, pile.top()))
        }
    }
}

/// What takes a tap, and what is lit for the last move or a pick. On a tile they are the same.
fn area(layout: &Layout, site: &Site) -> Markup {
    let outline = |corners: &[Spot]| {
        let within = Vec::from_iter(corners.iter().map(|&corner| corner - site.origin()));
        PathData::of_polygon(&within)
    };
    if layout.is_tiled() || layout.look == BoardLook::Spikes {
        return html! { path.area d=(outline(&site.corners)) {} };
    }
    let is_point = site.cell.pieces.is_empty() && layout.look != BoardLook::Pits;
    let radius = if is_point {
        POINT_GLOW_RADIUS
    } else {
        GLOW_RADIUS
    };
    html! {
        path d=(outline(&site.corners)) {}
        @if site.form == Form::Store {
            (long_bowl(site, "area"))
        } @else {
            circle.area cx="50" cy="50" r=(radius) {}
        }
    }
}

/// What shows that the cell can be tapped.
fn target(layout: &Layout, site: &Site, top: Spot) -> Markup {
    let is_pit = layout.look == BoardLook::Pits;
    let is_empty = site.cell.pieces.is_empty() && site.cell.marks.is_empty();
    let (class, radius) = if is_empty && !is_pit {
        ("dot", DOT_RADIUS)
    } else if layout.is_tiled() || is_pit {
        ("halo", HALO_RADIUS)
    } else {
        ("halo", WIDE_HALO_RADIUS)
    };
    let middle = if layout.look == BoardLook::Spikes {
        top
    } else {
        MIDDLE
    };
    let (x, y) = middle.rounded();
    html! {
        @if site.form == Form::Store {
            (long_bowl(site, class))
        } @else if layout.is_tiled() && layout.shape.is_hexagon() {
            @let corners = layout.shape.around(middle, radius / MIDDLE.x);
            path class=(class) d=(PathData::of_polygon(&corners)) {}
        } @else {
            circle class=(class) cx=(x) cy=(y) r=(radius) {}
        }
    }
}

fn long_bowl(site: &Site, class: &str) -> Markup {
    let ends = site.ends.map(|end| end - site.origin());
    let bounds = Bounds::of(ends).grown(HALO_RADIUS);
    let (x, y) = bounds.least.rounded();
    let (width, height) = bounds.size().rounded();
    html! { rect class=(class) x=(x) y=(y) width=(width) height=(height) rx=(HALO_RADIUS) {} }
}

/// "e4, Ann's Pawn", or "d4, a pile of 3, from the top: Ann's Man, 2 of Bo's Man".
fn description(scene: &Scene, cell: &CellView) -> String {
    let marks_on = |piece: Option<usize>| {
        let marks = cell.marks.iter().filter(|mark| mark.piece == piece);
        Vec::from_iter(marks.map(|mark| mark_in_words(scene, mark)))
    };
    let mut layers = Vec::new();
    for (index, piece) in cell.pieces.iter().enumerate().rev() {
        let mut words = piece_in_words(scene, piece);
        for mark in marks_on(Some(index)) {
            words += &format!(" ({mark})");
        }
        layers.push(words);
    }

    let mut runs = Vec::new();
    for run in layers.chunk_by(|upper, lower| upper == lower) {
        match run.len() {
            1 => runs.push(run[0].clone()),
            count => runs.push(format!("{count} of {}", run[0])),
        }
    }
    let mut parts = vec![cell.name.clone()];
    if cell.is_fogged {
        parts.push("in fog".into());
    }
    parts.extend(marks_on(None));
    if runs.len() > 1 {
        let height = layers.len();
        parts.push(format!(
            "a pile of {height}, from the top: {}",
            runs.join(", ")
        ));
    } else {
        parts.extend(runs);
    }
    parts.join(", ")
}

fn mark_in_words(scene: &Scene, mark: &CellMark) -> String {
    let text = scene.storyteller.phrase(&mark.text);
    match (mark.look, text.parse()) {
        (Some(NumberLook::Seeds), Ok(count)) => counted(count, "seed"),
        _ => text,
    }
}
