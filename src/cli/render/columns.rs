//! Lines text up in columns.

/// The first column is at least this wide, so that short tables line up with each other.
const NARROWEST_NAMES: usize = 16;
/// A longer cell sticks out, so that one long name does not push every row aside.
const WIDEST_COLUMN: usize = 60;

/// A name, and then figures.
pub type TextRow = Vec<String>;

/// A blank line and then a table, with its figures set to the right. With no rows, it is nothing.
pub fn text_table(headings: &[&str], rows: impl IntoIterator<Item = TextRow>) -> String {
    let mut lines: Vec<TextRow> = vec![headings.iter().map(|&it| it.into()).collect()];
    lines.extend(rows);
    if lines.len() == 1 {
        return String::new();
    }

    let widths = column_widths(&lines, headings.len());
    let mut text = String::from("\n");
    for cells in &lines {
        let mut line = format!("{:1$}", cells[0], widths[0]);
        for (cell, &width) in cells.iter().zip(&widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn column_widths(rows: &[TextRow], columns: usize) -> Vec<usize> {
    let mut widths = vec![0; columns];
    widths[0] = NARROWEST_NAMES;
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            let needed = cell.chars().count().min(WIDEST_COLUMN);
            *width = needed.max(*width);
        }
    }
    widths
}
