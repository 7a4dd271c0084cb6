//! The empty board, with each cell coloured by how much happened there.

use std::collections::BTreeMap;

use houserules::words::{grouped, percent, printable};
use maud::{Markup, html};

use super::labelled;
use super::layout::Layout;
use crate::scene::Scene;
use crate::scene::geometry::PathData;

/// On a board with more cells than this, a figure on each would be too small to read.
const MOST_CELLS_WITH_FIGURES: usize = 150;

/// A cell that is hotter than this, out of 1, is too dark for dark text.
const HOTTEST_WITH_DARK_TEXT: f64 = 0.6;

/// How opaque the colour of the hottest cell is.
const FULL_HEAT: f64 = 0.92;

/// `counts` goes by the names of cells. With none above 0, there is no map.
pub fn heat_map(scene: &Scene, counts: &BTreeMap<String, u64>) -> Option<Markup> {
    let total: u64 = counts.values().sum();
    let most = counts.values().copied().max().filter(|&most| most > 0)?;
    let layout = Layout::new(scene);
    let has_figures = layout.sites.len() <= MOST_CELLS_WITH_FIGURES;

    let cells = html! {
        @for site in &layout.sites {
            @let count = counts.get(&site.cell.name).copied().unwrap_or(0);
            @let heat = count as f64 / most as f64;
            @let share = count as f64 / total as f64;
            @let (x, y) = site.centre.rounded();
            g.heat.hot[heat > HOTTEST_WITH_DARK_TEXT] {
                title { (printable(&site.cell.name)) ": " (percent(share)) ", " (grouped(count)) }
                path d=(PathData::of_polygon(&site.corners))
                    fill-opacity=(format!("{:.2}", FULL_HEAT * heat)) {}
                @if has_figures && count > 0 {
                    text x=(x) y=(y) { (format!("{:.1}", 100.0 * share)) }
                }
            }
        }
    };
    Some(labelled(scene, &layout, "A heat map of the board", cells))
}
