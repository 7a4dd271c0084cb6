//! Where each position of the board comes in the text.

use std::collections::{BTreeSet, HashMap};

use textwrap::core::display_width;

use super::canvas::Spot;
use super::position_of;
use super::regions::Border;
use crate::game::data::BoardView;
use crate::model::{Offset, Tiling};

/// What a cell's margins add to the width of its label.
pub const MARGINS: i32 = 2;

pub struct TextLayout {
    /// The characters from one `x` to the next.
    pitch: i32,
    /// The lines from one `y` to the next.
    row_height: i32,
    /// On squares, how wide the longest name in each column is.
    name_widths: HashMap<i32, i32>,
    label_width: i32,
    /// On squares, each `y` that has a line above it for a border.
    parted_rows: BTreeSet<i32>,
}

impl TextLayout {
    pub fn new(board: &BoardView, label_width: i32, borders: &[Border]) -> TextLayout {
        let has_names = board.columns.is_empty();
        let has_links = !board.links.is_empty();
        let mut layout = TextLayout {
            pitch: label_width + MARGINS,
            row_height: 1 + i32::from(has_names) + i32::from(has_links),
            name_widths: HashMap::new(),
            label_width,
            parted_rows: BTreeSet::new(),
        };
        let names = board.cells.iter().filter(|_| has_names);
        let name_widths = names.map(|cell| (cell, display_width(&cell.name) as i32));

        if board.tiling != Tiling::Squares {
            let widest = name_widths.map(|(_, width)| width + 1).max().unwrap_or(0);
            // The cells of a row are two positions apart, and have a space between them.
            let room = layout.pitch.max(widest) + 1 + 2 * i32::from(has_links);
            let is_in_rows = board.tiling == Tiling::HexRows;
            layout.pitch = if is_in_rows { (room + 1) / 2 } else { room };
            layout.row_height += i32::from(!borders.is_empty() && !has_links);
            return layout;
        }

        // One wall parts every row and column, so that the next wall does not move the cells.
        let has_walls = borders.iter().any(|border| !border.is_water);
        let parts_columns = borders.iter().any(|it| it.inside.0 != it.outside.0);
        layout.pitch += i32::from(has_links || has_walls || parts_columns);
        if !has_links {
            let between_rows = borders.iter().filter(|it| it.inside.1 != it.outside.1);
            layout.parted_rows = between_rows
                .map(|it| it.inside.1.min(it.outside.1))
                .collect();
            if has_walls {
                layout.parted_rows.extend(0..board.rows.len() as i32 - 1);
            }
        }
        for (cell, width) in name_widths {
            let Offset(x, _) = position_of(board, cell.centre);
            let widest = layout.name_widths.entry(x).or_default();
            *widest = width.max(*widest);
        }
        layout
    }

    /// Where the label of the cell at a position starts.
    pub fn spot(&self, Offset(x, y): Offset) -> Spot {
        let mut column = x * self.pitch;
        for (&other, &width) in &self.name_widths {
            if other < x {
                column += (width + 1 - self.pitch).max(0);
            } else if other == x {
                column += (width - self.label_width).max(0) / 2;
            }
        }
        let borders_below = self.parted_rows.range(..y).count() as i32;
        Spot {
            column,
            line: -y * self.row_height - borders_below,
        }
    }
}
