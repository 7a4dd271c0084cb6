//! A drawing of squares, in which spaces make no difference and every row is as long as the first.

use super::{OBSTACLE, span_of_row};
use crate::model::{Offset, Problem, Tiling, counted};
use crate::syntax::DrawnSymbol;
use crate::types::checker::Checked;

/// What people draw the lines between points with.
const STROKES: [char; 3] = ['|', '/', '\\'];

/// The position of the first square of each row, from the top.
pub fn row_starts(rows: &[Vec<DrawnSymbol>]) -> Vec<Offset> {
    let heights = (0..rows.len() as i32).rev();
    heights.map(|y| Offset(0, y)).collect()
}

/// Fails unless every row is as long as the first, of which there must be one.
pub fn check_lengths(rows: &[Vec<DrawnSymbol>], tiling: Tiling) -> Checked<()> {
    let first = &rows[0];
    let width = first.len();
    let Some(uneven) = rows.iter().find(|row| row.len() != width) else {
        return Ok(());
    };

    let found = counted(uneven.len(), "square");
    let message = format!("this row has {found}, but the first has {width}");
    let hint = if has_hash_comment(first) || has_hash_comment(uneven) {
        "`#` is an obstacle, and a comment starts with `//`"
    } else if tiling != Tiling::Squares {
        "a board whose edges are joined has rows of one length, so fill them out with `-`"
    } else if uneven.iter().any(|drawn| STROKES.contains(&drawn.symbol)) {
        "draw only the points, and join them after the drawing, as in `line a1 b1 c1`"
    } else if first[0].symbol.is_ascii_digit() {
        "leave the labels out: cells are named from `a1` at the bottom left"
    } else if has_digit(uneven) {
        "after the drawing, a line starts with `line`, `link`, `names`, `columns`, `rows` or `pile`"
    } else if (uneven[0].indent - first[0].indent) % 2 != 0 {
        "mark a gap in the outline with `-`, or write `board hex` for hexagons"
    } else {
        "mark a gap in the outline with `-`"
    };
    Err(Problem::at(span_of_row(uneven), message).hint(hint).into())
}

/// Whether a row seems to end with a comment in the style of other languages: `# like this`.
fn has_hash_comment(row: &[DrawnSymbol]) -> bool {
    let symbols = row.iter().map(|drawn| drawn.symbol);
    let mut from_hash = symbols.skip_while(|&symbol| symbol != OBSTACLE);
    from_hash.any(char::is_lowercase)
}

fn has_digit(row: &[DrawnSymbol]) -> bool {
    row.iter().any(|drawn| drawn.symbol.is_ascii_digit())
}
