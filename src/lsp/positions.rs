//! Converts between offsets in bytes and the protocol's positions, which count in UTF-16.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};

pub struct Positions<'t> {
    text: &'t str,
    lines: LineIndex,
}

impl<'t> Positions<'t> {
    pub fn of(text: &'t str) -> Positions<'t> {
        // The protocol ends a line at a lone `\r` too.
        let with_line_feeds = text.replace("\r\n", " \n").replace('\r', "\n");
        Positions {
            text,
            lines: LineIndex::new(&with_line_feeds),
        }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.lines.line(position.line) else {
            return self.text.len();
        };
        let start = usize::from(line.start());
        let length = self.text[line].trim_end_matches(['\r', '\n']).len();
        let wide = WideLineCol {
            line: position.line,
            col: position.character,
        };
        let column = self
            .lines
            .to_utf8(WideEncoding::Utf16, wide)
            .map_or(length, |it| it.col as usize);
        self.text.floor_char_boundary(start + column.min(length))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let place = self.lines.line_col(offset);
        let wide = self.lines.to_wide(WideEncoding::Utf16, place);
        Position::new(place.line, wide.map_or(place.col, |wide| wide.col))
    }

    pub fn range(&self, range: std::ops::Range<usize>) -> Range {
        Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn offsets(&self, range: Range) -> std::ops::Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }
}
