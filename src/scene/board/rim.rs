//! What lies round the cells: the slab that they are on, and the arrows at edges that are joined.

use std::collections::BTreeMap;

use houserules::view::{BoardLook, CellView, RegionLook};
use maud::{Markup, html};

use super::layout::Layout;
use super::shape::CELL;
use crate::scene::geometry::{Bounds, PathData, Spot, furthest};

/// How far an edged region's band sticks out. It is half of its stroke in board.css.
const BAND: f32 = 18.0;

/// The room that the arrows at a joined edge take.
const ARROW_ROOM: f32 = 20.0;

/// The labels' size as a part of the board's, so that they are alike on the screen for any board.
const LABEL_SHARE: f32 = 0.027;
const SMALLEST_LABEL: f32 = 10.0;
const LARGEST_LABEL: f32 = 44.0;

/// The room that a label takes, for a font of size 1.
const LABEL_ROOM: f32 = 1.35;

/// The room that a label takes if it is the whole name of a cell, as one beside hexagons may be.
const LONG_LABEL_ROOM: f32 = 1.8;

/// The measures of what is round one board's cells.
pub struct Rim {
    /// What is round the cells themselves.
    pub cells: Bounds,
    pub label_size: f32,
    /// How far out from the cells the bands and the arrows reach.
    pub trim: f32,
    /// How far out anything reaches.
    width: f32,
    band: f32,
}

impl Rim {
    pub fn new(layout: &Layout) -> Rim {
        let cells = Bounds::of(layout.corners());
        let size = cells.size();
        let label_size = (size.x.max(size.y) * LABEL_SHARE).clamp(SMALLEST_LABEL, LARGEST_LABEL);

        let has_bands = layout.regions(RegionLook::Edged).next().is_some();
        let band = if has_bands { BAND } else { 0.0 };
        let mut trim = band;
        if layout.board.wraps.sideways || layout.board.wraps.forward {
            trim += ARROW_ROOM;
        }
        let mut width = trim;
        if !layout.is_tiled() {
            let has_long_labels = layout.shape.is_hexagon() && !layout.board.columns.is_empty();
            width += label_size
                * if has_long_labels {
                    LONG_LABEL_ROOM
                } else {
                    LABEL_ROOM
                };
        }
        Rim {
            cells,
            label_size: label_size.round(),
            trim,
            width: width.round(),
            band,
        }
    }

    /// How far the middle of a label is from the side of the cell that it stands beyond.
    pub fn label_distance(&self) -> f32 {
        self.trim + self.label_size * LABEL_ROOM * 0.4
    }

    /// All that the picture must hold, given where its labels are.
    pub fn bounds(&self, layout: &Layout, labels: impl Iterator<Item = Spot>) -> Bounds {
        let mut spots = Vec::from(self.cells.grown(self.width).corners());
        if layout.is_tiled() && layout.shape.is_hexagon() {
            for label in labels {
                spots.extend(Bounds::of([label]).grown(self.label_size * 0.7).corners());
            }
        }
        Bounds::of(spots)
    }

    /// Its stroke is what makes the rim, and rounds its corners.
    pub fn slab(&self, layout: &Layout) -> Markup {
        if layout.is_tiled() {
            return html! {};
        }
        let outline = if layout.shape.is_hexagon() {
            taut_outline(layout)
        } else {
            self.cells.corners().into()
        };
        html! {
            path.slab.frame[layout.look == BoardLook::Spikes]
                d=(PathData::of_polygon(&outline)) stroke-width=(2.0 * self.width) {}
        }
    }

    /// An arrow leads off each end of a row or a column that comes back at its other end.
    pub fn wrap_arrows(&self, layout: &Layout) -> Markup {
        let mut arrows = PathData::default();
        if layout.board.wraps.sideways {
            self.add_arrows(&mut arrows, layout, Spot::new(1.0, 0.0), |cell| cell.row);
        }
        if layout.board.wraps.forward {
            self.add_arrows(&mut arrows, layout, Spot::new(0.0, 1.0), |cell| cell.column);
        }
        html! { @if !arrows.is_empty() { path.wraps d=(arrows) {} } }
    }

    fn add_arrows(
        &self,
        arrows: &mut PathData,
        layout: &Layout,
        along: Spot,
        line_of: fn(&CellView) -> usize,
    ) {
        let mut lines: BTreeMap<usize, Vec<Spot>> = BTreeMap::new();
        for site in &layout.sites {
            lines
                .entry(line_of(site.cell))
                .or_default()
                .push(site.centre);
        }
        let along = layout.facing.turn(along);
        for centres in lines.values() {
            for outwards in [along, -along] {
                let to_edge = furthest(layout.shape.corners.clone(), outwards).dot(outwards);
                let last = furthest(centres.iter().copied(), outwards);
                let base = last + outwards * (to_edge + self.band + ARROW_ROOM * 0.3);
                let wing = outwards.across() * (CELL / 8.0);
                let tip = base + outwards * (ARROW_ROOM * 0.5);
                arrows.line(&[base + wing, tip, base - wing]);
            }
        }
    }
}

/// The outline of a string that is pulled tight round the cells.
fn taut_outline(layout: &Layout) -> Vec<Spot> {
    /// A honeycomb's straight edges face multiples of 30 degrees, and this finds both their ends.
    const STEP_DEGREES: usize = 30;
    let corners = layout.corners();
    let mut outline = Vec::new();
    for degrees in (STEP_DEGREES / 2..360).step_by(STEP_DEGREES) {
        let outwards = Spot::at_angle(degrees as f32);
        outline.push(furthest(corners.iter().copied(), outwards));
    }
    outline.dedup();
    outline
}
