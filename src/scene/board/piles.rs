//! The pieces on one cell: alone, in a pile, or along a spike.

use houserules::view::PieceView;
use maud::{Markup, html};

use super::layout::{Form, Layout, Site};
use super::marks::tag;
use super::shape::{CELL, MIDDLE};
use super::tiles::joined_tile;
use crate::scene::Scene;
use crate::scene::geometry::Spot;
use crate::scene::looks::Picture;
use crate::scene::pieces::piece;

/// More layers than this are too thin to tell apart, so only the top ones are drawn.
const MOST_LAYERS: usize = 8;

/// A pile this tall has its number, since its layers can no longer be counted at a glance.
const NUMBERED_HEIGHT: usize = 4;

/// Pieces in a pile are smaller, to leave room for those underneath to show.
const PILED_SCALE: f32 = 0.84;

/// How much of a buried piece shows, and how much all of them together do.
const THICKEST_LAYER: f32 = 13.0;
const TALLEST_PILE: f32 = 38.0;

/// Pieces on a spike are larger, so that they touch.
const SPIKE_SCALE: f32 = 1.16;

/// A spike holds this many before they are too crowded to draw.
const MOST_ALONG_SPIKE: usize = 15;

/// Where the pieces of one cell are, measured from the cell's origin.
pub struct Pile {
    /// How many at the bottom are not drawn.
    hidden: usize,
    /// The middle of each piece that is drawn, from the bottom.
    middles: Vec<Spot>,
    scale: f32,
    is_numbered: bool,
}

impl Pile {
    pub fn new(scene: &Scene, site: &Site) -> Pile {
        let height = site.cell.pieces.len();
        if is_laid_out(site) {
            return Pile::along(site.span(), height);
        }
        let picture = top_picture(scene, site);
        if height < 2 || picture == Some(Picture::Tile) {
            return Pile {
                hidden: height.saturating_sub(1),
                middles: vec![MIDDLE; height.min(1)],
                scale: if site.form == Form::Trough {
                    SPIKE_SCALE
                } else {
                    1.0
                },
                is_numbered: height > 1,
            };
        }
        // Figures stand one before another, where flat pieces lie one on another.
        let rise = match picture {
            Some(Picture::Standing(_)) => Spot::new(1.3, 0.2),
            _ => Spot::new(0.0, -1.0),
        };
        Pile::stacked(rise, height)
    }

    fn stacked(rise: Spot, height: usize) -> Pile {
        let layers = height.min(MOST_LAYERS);
        let gaps = (layers - 1) as f32;
        let step = rise * THICKEST_LAYER.min(TALLEST_PILE / gaps);
        let bottom = MIDDLE - step * (gaps / 2.0);
        Pile {
            hidden: height - layers,
            middles: Vec::from_iter((0..layers).map(|layer| bottom + step * layer as f32)),
            scale: PILED_SCALE,
            is_numbered: height >= NUMBERED_HEIGHT,
        }
    }

    fn along(span: Spot, height: usize) -> Pile {
        let count = height.min(MOST_ALONG_SPIKE);
        let room = span.length() / count.saturating_sub(1).max(1) as f32;
        let step = span.unit() * room.min(CELL);
        Pile {
            hidden: height - count,
            middles: Vec::from_iter((0..count).map(|place| MIDDLE + step * place as f32)),
            scale: SPIKE_SCALE,
            is_numbered: room.round() < CELL,
        }
    }

    /// The middle of the top piece, or of the cell if it is empty.
    pub fn top(&self) -> Spot {
        self.middles.last().copied().unwrap_or(MIDDLE)
    }

    /// Whether it is at most one piece, at its usual place and size.
    pub fn is_simple(&self) -> bool {
        self.middles.len() < 2 && self.hidden == 0 && self.scale == 1.0
    }

    pub fn draw(&self, scene: &Scene, layout: &Layout, site: &Site) -> Markup {
        let drawn = site.cell.pieces.iter().skip(self.hidden);
        let height = site.cell.pieces.len();
        html! {
            @for (one, &middle) in drawn.zip(&self.middles) {
                @let picture = if height - self.hidden == 1 && is_tile(scene, one) {
                    joined_tile(scene, layout, site, one)
                } else {
                    piece(scene, &one.kind, one.owner)
                };
                @if layout.board.has_piles || !self.is_simple() {
                    g data-piece=[one.id.map(|id| id.number())] transform=(self.placement(middle)) {
                        (picture)
                    }
                } @else {
                    (picture)
                }
            }
            @if self.is_numbered { (self.number(site)) }
        }
    }

    fn placement(&self, middle: Spot) -> String {
        let corner = middle - MIDDLE * self.scale;
        format!("{}scale({})", corner.translation(), self.scale)
    }

    fn number(&self, site: &Site) -> Markup {
        let height = site.cell.pieces.len().to_string();
        if is_laid_out(site) {
            tag(&height, self.top(), 46.0)
        } else {
            tag(&height, Spot::new(80.0, 78.0), 30.0)
        }
    }
}

/// Whether the top piece fills its cell, and so would hide whatever is drawn under it.
pub fn is_covered(scene: &Scene, site: &Site) -> bool {
    top_picture(scene, site) == Some(Picture::Tile)
}

/// Whether a cell's pieces lie in a line along it.
fn is_laid_out(site: &Site) -> bool {
    matches!(site.form, Form::Spike | Form::Trough) && site.span().length() > 0.0
}

fn top_picture(scene: &Scene, site: &Site) -> Option<Picture> {
    let top = site.cell.pieces.last()?;
    Some(scene.outline.looks.picture(&top.kind))
}

fn is_tile(scene: &Scene, piece: &PieceView) -> bool {
    scene.outline.looks.picture(&piece.kind) == Picture::Tile
}
