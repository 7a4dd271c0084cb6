//! The limits on the length of a line and the depth of brackets.
//!
//! pest recurses once for each bracket, so they are counted here first, in a plain loop.

use std::ops::Range;

use crate::model::{FileId, Problem, Span, limits};

/// The characters that open or close a text. Curly quotes come with text pasted from a document.
pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// Follows the brackets of a text that comes a part at a time, and reads each part once.
pub struct BracketCounter {
    /// The brackets and quotes that are open, outermost first.
    open: Vec<Opener>,
    /// The offset at which the next part starts.
    offset: usize,
    line: LineState,
    most_open: usize,
    /// In order of both their offsets.
    excesses: Vec<ExcessBracket>,
}

/// What lasts only to the end of a line.
#[derive(Default)]
struct LineState {
    open_quotes: usize,
    /// How many brackets were open before the outermost open quote.
    depth_outside_text: usize,
    is_in_comment: bool,
}

/// A bracket or a quote that has not been closed yet.
struct Opener {
    offset: usize,
    is_quote: bool,
}

/// A place where one bracket more is open than the limit allows.
struct ExcessBracket {
    offset: usize,
    /// The offset of the outermost of the brackets that together pass the limit.
    outermost: usize,
}

impl Default for BracketCounter {
    fn default() -> BracketCounter {
        BracketCounter::with_limit(limits::NESTING)
    }
}

impl BracketCounter {
    fn with_limit(most_open: usize) -> BracketCounter {
        BracketCounter {
            open: Vec::new(),
            offset: 0,
            line: LineState::default(),
            most_open,
            excesses: Vec::new(),
        }
    }

    /// A counter that has read a whole text, in which `most_open` brackets may be open at once.
    pub fn of(text: &str, most_open: usize) -> BracketCounter {
        let mut counter = BracketCounter::with_limit(most_open);
        counter.feed(text);
        counter
    }

    /// Reads one whole line, or several. The last needs no `\n`.
    pub fn feed(&mut self, lines: &str) {
        self.feed_part(lines);
        self.feed_part("\n");
    }

    /// Reads text that may stop short of the end of its line.
    pub(crate) fn feed_part(&mut self, text: &str) {
        for part in text.split_inclusive('\n') {
            self.read_within_line(part);
            self.offset += part.len();
            if part.ends_with('\n') {
                self.end_line();
            }
        }
    }

    /// Whether a bracket, a quote or a comment is still open, so that what comes next belongs to
    /// the same declaration. A text that nests too deeply is finished, since nothing could mend it.
    pub fn is_unfinished(&self) -> bool {
        let is_open = !self.open.is_empty() || self.line.is_in_comment;
        is_open && self.excesses.is_empty()
    }

    /// The offset of the innermost bracket that is still open.
    pub(super) fn innermost(&self) -> Option<usize> {
        Some(self.open.last()?.offset)
    }

    /// The offset of the first bracket that is one too many, counting those from `start` on.
    pub(super) fn excess_from(&self, start: usize) -> Option<usize> {
        let earlier = self
            .excesses
            .partition_point(|excess| excess.outermost < start);
        Some(self.excesses.get(earlier)?.offset)
    }

    fn read_within_line(&mut self, part: &str) {
        let mut characters = part.char_indices();
        while !self.line.is_in_comment
            && let Some((column, character)) = characters.next()
        {
            let is_quote = QUOTES.contains(&character);
            let is_in_text = self.open.last().is_some_and(|opener| opener.is_quote);
            if is_in_text {
                if character == '\\' {
                    // The escaped character opens and closes nothing.
                    characters.next();
                } else if character == '{' {
                    self.push(column, is_quote);
                } else if is_quote {
                    self.open.pop();
                    self.line.open_quotes -= 1;
                }
            } else if character == '/' && part[column..].starts_with("//") {
                self.line.is_in_comment = true;
            } else if is_quote {
                if self.line.open_quotes == 0 {
                    self.line.depth_outside_text = self.open.len();
                }
                self.line.open_quotes += 1;
                self.push(column, is_quote);
            } else if matches!(character, '(' | '[' | '{') {
                self.push(column, is_quote);
            } else if matches!(character, ')' | ']' | '}') {
                self.open.pop();
            }
        }
    }

    /// A quoted text ends with its line, and so does whatever its holes have opened.
    fn end_line(&mut self) {
        if self.line.open_quotes > 0 {
            self.open.truncate(self.line.depth_outside_text);
        }
        self.line = LineState::default();
    }

    fn push(&mut self, column: usize, is_quote: bool) {
        let offset = self.offset + column;
        self.open.push(Opener { offset, is_quote });

        let Some(index) = self.open.len().checked_sub(self.most_open + 1) else {
            return;
        };
        let outermost = self.open[index].offset;
        let last = self.excesses.last();
        if last.is_none_or(|excess| excess.outermost < outermost) {
            self.excesses.push(ExcessBracket { offset, outermost });
        }
    }
}

/// Refuses a text with a line that is too long, or with brackets that nest too deeply.
pub fn check_limits(file: FileId, text: &str) -> Result<(), Problem> {
    if let Some(line) = long_lines(text).first() {
        return Err(line.problem(file));
    }
    if let Some(offset) = BracketCounter::of(text, limits::NESTING).excess_from(0) {
        return Err(too_deep(character_span(file, text, offset)));
    }
    Ok(())
}

/// The span of the character at an offset.
pub fn character_span(file: FileId, text: &str, offset: usize) -> Span {
    Span::new(file, offset, text.ceil_char_boundary(offset + 1))
}

/// A line that is over the limit.
pub struct LongLine {
    pub range: Range<usize>,
    number: usize,
}

impl LongLine {
    /// The problem that refuses the line.
    pub fn problem(&self, file: FileId) -> Problem {
        let limit = limits::LINE_CHARACTERS;
        let number = self.number;
        let message = format!("line {number} is over the limit of {limit} characters");
        let span = Span::new(file, self.range.start, self.range.start);
        Problem::at(span, message).hint("break it after a comma or an operator")
    }
}

/// The lines of a text that are over the limit, in order.
pub fn long_lines(text: &str) -> Vec<LongLine> {
    let limit = limits::LINE_CHARACTERS;
    let mut lines = Vec::new();
    let mut start = 0;
    for (index, line) in text.split('\n').enumerate() {
        // The length in bytes is known without counting, and rules out nearly every line.
        if line.len() > limit && line.chars().count() > limit {
            lines.push(LongLine {
                range: start..start + line.len(),
                number: index + 1,
            });
        }
        start += line.len() + 1;
    }
    lines
}

/// The problem for anything that nests beyond the limit.
pub fn too_deep(span: Span) -> Problem {
    let message = format!(
        "this is nested deeper than the limit of {}",
        limits::NESTING
    );
    Problem::at(span, message).hint("give a part of it a name with `def`")
}

#[cfg(test)]
mod tests {
    use super::BracketCounter;
    use crate::model::limits;

    fn is_unfinished(text: &str) -> bool {
        BracketCounter::of(text, limits::NESTING).is_unfinished()
    }

    #[test]
    fn a_declaration_is_followed_line_by_line() {
        let lines = [
            ("def a = \"(\" // {", false),
            ("rule a \"A } and a \\\".\" {", true),
            ("  after move { announce \"{f(1)} }\" // }", true),
            ("    announce \"never closed { (", true),
            ("", true),
            ("  }", true),
            ("}", false),
        ];
        let mut counter = BracketCounter::default();
        let mut text = String::new();
        for (line, is_open) in lines {
            counter.feed(line);
            text += line;
            assert_eq!(counter.is_unfinished(), is_open, "{line}");
            assert_eq!(is_unfinished(&text), is_open, "{line}");
            text.push('\n');
        }
    }

    #[test]
    fn a_text_that_nests_too_deeply_waits_for_no_more() {
        assert!(is_unfinished(&"(\n".repeat(64)));
        assert!(!is_unfinished(&"(\n".repeat(65)));
    }
}
