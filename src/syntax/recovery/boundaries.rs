//! Guesses where a body ends, and where a spoilt item does.
//!
//! Brackets are believed where they balance, however the text is indented. Where one is missing or
//! to spare, indentation says which.

use super::bodies::{Body, BodyKind};
use super::layout::{CodeLine, SPACES, Sign, SignKind, TextLayout};
use crate::syntax::DECLARATION_WORDS;
use crate::syntax::mistakes::first_token;
use crate::syntax::size::QUOTES;

/// The signs that no item starts with, so that a line with one first goes on from the line before.
const CONTINUING_SIGNS: [&str; 16] = [
    "{", ")", "]", ",", ".", "+", "-", "*", "/", "%", "&", "|", "<", ">", "=", "!=",
];

/// What a body has at the place where its next item would start.
pub enum Boundary {
    Item,
    ClosingBrace,
    /// A `}` that is one too many, and after which the body goes on.
    SpareBrace,
    /// The body is over, though its `}` has not come.
    MissingBrace,
    EndOfFile,
}

/// An item that cannot be read.
pub struct SpoiltItem {
    pub start: usize,
    /// The offset as far as which the grammar could follow it.
    pub failure: usize,
    /// The item goes on at least to the line of this offset, whatever the layout says.
    pub least_end: usize,
    pub ends_at_semicolon: bool,
    /// Whether to stop at a `{` that ends a line.
    pub may_have_body: bool,
}

/// Where the skipping of a spoilt item stops.
pub enum SkipStop {
    /// The item ends at this offset.
    End(usize),
    /// The `{` at this offset opens a body of the item's.
    Body(usize),
}

/// The brackets that a spoilt item has opened and not yet closed.
#[derive(Default)]
struct OpenSigns<'a> {
    signs: Vec<&'a Sign>,
    braces: usize,
}

impl TextLayout<'_> {
    /// What a body has at an offset that is past any gap.
    pub fn boundary(&self, body: &Body, offset: usize) -> Boundary {
        let is_at_end = offset == self.text.len();
        match body.brace {
            None if is_at_end => Boundary::EndOfFile,
            None => Boundary::Item,
            Some(_) if is_at_end || self.has_left(body, offset) => Boundary::MissingBrace,
            Some(_) if !self.text[offset..].starts_with('}') => Boundary::Item,
            Some(_) if self.is_spare_brace(body, offset) => Boundary::SpareBrace,
            Some(_) => Boundary::ClosingBrace,
        }
    }

    /// Whether a `}` is lacking, and a line starts here that belongs to something outside the body.
    fn has_left(&self, body: &Body, offset: usize) -> bool {
        let line = self.line(offset);
        if line.start != offset || self.closers_ahead(offset) >= body.depth {
            return false;
        }
        let code = self.code(line);
        if code.starts_with('}') {
            return line.indent < body.indent;
        }
        line.indent <= body.indent && (!body.is_among_declarations || starts_declaration(code))
    }

    /// Whether there is a `}` too many, and the lines round this one are still inside the body.
    fn is_spare_brace(&self, body: &Body, offset: usize) -> bool {
        let index = self.line_index(offset);
        if self.closers_ahead(offset) <= body.depth || self.lines[index].indent <= body.indent {
            return false;
        }
        let Some(next) = self.lines.get(index + 1) else {
            return false;
        };
        let closes_body = next.indent == body.indent && self.code(next).starts_with('}');
        next.indent > body.indent || closes_body
    }

    /// The offset of a spare `}` that ends the run of indented lines which starts at `offset`. The
    /// line that should have opened them is missing, so they are all one mistake.
    pub fn end_of_headless_body(&self, body: &Body, offset: usize) -> Option<usize> {
        let closer = &self.lines[self.line(offset).next_dedent?];
        let is_inside = body.brace.is_none() || closer.indent > body.indent;
        let is_spare = self.closers_ahead(closer.start) > body.depth;
        if is_inside && is_spare && self.code(closer).starts_with('}') {
            Some(closer.start)
        } else {
            None
        }
    }

    /// Whether the line that starts at `offset` carries on the item at `earlier`.
    pub fn carries_on(&self, body: &Body, earlier: usize, offset: usize) -> bool {
        let line = self.line(offset);
        line.start == offset
            && line.indent > self.line(earlier).indent
            && starts_continuation(self.code(line), body.kind)
    }

    /// Skips a spoilt item from an offset within it, at which none of its brackets is open.
    pub fn skip(&self, item: &SpoiltItem, body: &Body, from: usize) -> SkipStop {
        let mut open = OpenSigns::default();
        let mut signs = self.signs_from(from).iter().peekable();
        let mut index = self.line_index(from);
        let mut end = from;
        loop {
            let line = &self.lines[index];
            while let Some(sign) = signs.next_if(|sign| sign.offset < line.end) {
                if self.ends_item(sign, item, body, &open) {
                    if sign.offset > line.start {
                        end = self.text[..sign.offset].trim_end_matches(SPACES).len();
                    }
                    return SkipStop::End(end.max(from));
                }
                if open.braces == 0 && self.opens_body(sign, line, item) {
                    return SkipStop::Body(sign.offset);
                }
                open.follow(sign);
            }
            end = line.end.max(from);
            index += 1;
            let next = self.lines.get(index);
            if !next.is_some_and(|next| self.belongs_to_item(next, item, body, &open)) {
                return SkipStop::End(end);
            }
        }
    }

    /// Whether a sign is a `{` that ends a line of a spoilt item's head.
    fn opens_body(&self, sign: &Sign, line: &CodeLine, item: &SpoiltItem) -> bool {
        let ends_line = sign.kind == SignKind::OpenBrace && sign.offset + 1 == line.end;
        if !item.may_have_body || !ends_line || line.end < item.failure.max(item.least_end) {
            return false;
        }
        // An indented line after the failure is more likely inside a body that lacks its `{`.
        line.start < item.failure || line.indent <= self.line(item.start).indent
    }

    fn ends_item(&self, sign: &Sign, item: &SpoiltItem, body: &Body, open: &OpenSigns) -> bool {
        let line = self.line(sign.offset);
        if sign.kind == SignKind::Semicolon {
            // Only statements often share a line. Elsewhere, a `;` that fails is itself the slip.
            let is_slip = sign.offset == item.failure && body.kind != BodyKind::Block;
            let is_rest_of_line = (line.start..=sign.offset).contains(&item.failure);
            return item.ends_at_semicolon && open.signs.is_empty() && is_rest_of_line && !is_slip;
        }
        let Some(brace) = body.brace else {
            return false;
        };
        if sign.kind != SignKind::CloseBrace || open.braces > 0 {
            return false;
        }
        // A `}` to spare is taken to be the item's own, whose `{` is what it lacks.
        if self.closers_ahead(sign.offset) <= body.depth {
            return true;
        }
        // But a body that opens on this line keeps its `}`, unless the line has another for it.
        brace >= line.start && self.closers_ahead(line.end) >= body.depth
    }

    fn belongs_to_item(
        &self,
        line: &CodeLine,
        item: &SpoiltItem,
        body: &Body,
        open: &OpenSigns,
    ) -> bool {
        if line.start <= item.least_end {
            return true;
        }
        let code = self.code(line);
        let first_line = self.line(item.start);
        let closers = self.closers_ahead(line.start);
        let are_braces_closed = closers >= body.depth + open.braces;
        // An item that shares its body's first line, or is out of line, has no say by indentation.
        let is_in_line = body.brace.is_none() || first_line.indent > body.indent;
        let is_indented = line.indent > first_line.indent;

        if code.starts_with('}') {
            let is_under_item = is_in_line && line.indent >= first_line.indent;
            if open.braces > 0 {
                return are_braces_closed || is_under_item || is_indented;
            }
            return is_under_item && closers > body.depth;
        }

        let is_inside = match open.signs.last() {
            // The grammar has taken the whole of a line that ends before the failure.
            None => (is_indented && is_in_line) || line.end < item.failure,
            Some(_) if is_indented => true,
            Some(sign) if sign.kind == SignKind::OpenBrace => are_braces_closed,
            Some(sign) => sign.is_closed && !starts_declaration(code),
        };
        is_inside || starts_continuation(code, body.kind)
    }
}

impl<'a> OpenSigns<'a> {
    fn follow(&mut self, sign: &'a Sign) {
        match sign.kind {
            SignKind::OpenBracket => self.signs.push(sign),
            SignKind::CloseBracket => {
                self.signs.pop_if(|last| last.kind == SignKind::OpenBracket);
            }
            SignKind::OpenBrace => {
                self.signs.push(sign);
                self.braces += 1;
            }
            SignKind::CloseBrace => {
                while let Some(last) = self.signs.pop() {
                    if last.kind == SignKind::OpenBrace {
                        self.braces -= 1;
                        break;
                    }
                }
            }
            SignKind::Semicolon | SignKind::Section => {}
        }
    }
}

/// Whether a line starts as `def x` or `Rook goes` does, and not as `to == e5` does.
fn starts_declaration(code: &str) -> bool {
    let first = first_token(code);
    let rest = code[first.len()..].trim_start_matches(SPACES);
    let second = first_token(rest);
    if matches!(second, "goes" | "moves" | "takes") {
        return true;
    }
    let is_operator = matches!(second, "in" | "is" | "not" | "and" | "or");
    let is_word = rest.starts_with(char::is_alphanumeric) && !is_operator;
    DECLARATION_WORDS.contains(&first) && (is_word || rest.starts_with(QUOTES) || second == "{")
}

/// Whether a line starts with something that only the middle of an item can have.
fn starts_continuation(code: &str, kind: BodyKind) -> bool {
    if code.starts_with(QUOTES) || CONTINUING_SIGNS.iter().any(|sign| code.starts_with(sign)) {
        return true;
    }
    match first_token(code) {
        "and" | "or" | "else" | "in" | "is" | "where" => true,
        "if" | "for" | "written" => kind != BodyKind::Block,
        _ => false,
    }
}
