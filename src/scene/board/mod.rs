//! The board, turned to face its viewer.
//!
//! `layout` says where each cell is. The other modules each draw one layer from that.

mod area;
mod bands;
mod cells;
mod diagram;
mod ground;
mod heat;
mod labels;
mod layout;
mod marks;
mod moats;
mod piles;
mod regions;
mod rim;
mod shape;
mod tiles;

use std::collections::BTreeMap;
use std::iter;

use houserules::Seat;
use maud::{Markup, html};

use super::Scene;
use super::geometry::Spot;
use super::pieces::bare_picture;
use bands::bands;
use cells::cell;
pub use diagram::diagram;
use ground::{fittings, floor};
pub use heat::heat_map;
use labels::{draw_labels, labels};
use layout::Layout;
use marks::marks;
use moats::Moats;
use piles::Pile;
use regions::{markings, shading};
use rim::Rim;

/// The board to play on. Each cell can be tapped, and says what stands on it. It has a line of its
/// own, so that it can be sent alone.
pub fn board(scene: &Scene) -> Markup {
    let layout = Layout::new(scene);
    let rim = Rim::new(&layout);
    let labels = labels(&layout, &rim);
    let bounds = rim.bounds(&layout, labels.iter().map(|label| label.spot));
    html! {
        svg.board viewBox=(bounds.view_box()) role="group" aria-label="The board" {
            (ground(scene, &layout, &rim))
            "\n"
            (draw_labels(&layout, &labels))
            @for site in &layout.sites { "\n" (cell(scene, &layout, site)) }
            "\n"
        }
    }
}

/// The board only to look at. A gallery has dozens, so it is written as briefly as can be.
pub fn board_picture(scene: &Scene) -> Markup {
    let layout = Layout::new(scene);
    let rim = Rim::new(&layout);
    html! {
        svg.board viewBox=(rim.bounds(&layout, iter::empty()).view_box()) aria-hidden="true" {
            (ground(scene, &layout, &rim))
            (pieces(scene, &layout))
        }
    }
}

/// The board to look at, with the names of its rows and columns.
pub fn labelled_picture(scene: &Scene, description: &str) -> Markup {
    let layout = Layout::new(scene);
    labelled(scene, &layout, description, pieces(scene, &layout))
}

fn labelled(scene: &Scene, layout: &Layout, description: &str, contents: Markup) -> Markup {
    let rim = Rim::new(layout);
    let labels = labels(layout, &rim);
    let bounds = rim.bounds(layout, labels.iter().map(|label| label.spot));
    html! {
        svg.board viewBox=(bounds.view_box()) role="img" aria-label=(description) {
            (ground(scene, layout, &rim))
            (draw_labels(layout, &labels))
            (contents)
        }
    }
}

fn pieces(scene: &Scene, layout: &Layout) -> Markup {
    let looks = &scene.outline.looks;

    let mut armies: BTreeMap<Option<Seat>, Vec<(&str, Spot)>> = BTreeMap::new();
    let mut others = Vec::new();
    for site in &layout.sites {
        let cell = site.cell;
        let pile = Pile::new(scene, site);
        if let [only] = &cell.pieces[..]
            && let Some(id) = bare_picture(looks, &only.kind, only.owner)
            && pile.is_simple()
        {
            armies
                .entry(only.owner)
                .or_default()
                .push((id, site.origin()));
        } else if !cell.pieces.is_empty() || !cell.marks.is_empty() {
            others.push((site, pile));
        }
    }
    html! {
        @for (&owner, pieces) in &armies {
            g class=(looks.army(owner)) {
                @for &(id, origin) in pieces {
                    @let (x, y) = origin.rounded();
                    use href=(id) x=(x) y=(y) {}
                }
            }
        }
        @for (site, pile) in others {
            g transform=(site.origin().translation()) {
                (pile.draw(scene, layout, site))
                (marks(scene, layout, site, pile.top()))
            }
        }
    }
}

/// All that is under the pieces, from the bottom. Regions can change in play, and so have lines of
/// their own.
fn ground(scene: &Scene, layout: &Layout, rim: &Rim) -> Markup {
    let looks = &scene.outline.looks;
    let moats = Moats::new(layout);
    html! {
        (rim.slab(layout))
        (rim.wrap_arrows(layout))
        (bands(layout, looks))
        (floor(layout))
        "\n"
        (shading(layout, looks))
        (moats.draw(layout))
        "\n"
        (fittings(layout, &moats))
        "\n"
        (markings(layout, looks))
    }
}
