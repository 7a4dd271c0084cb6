//! The lines and brackets of a text, found without the grammar so that a faulty text has them too.

use std::ops::Range;

use crate::syntax::size::QUOTES;

/// The characters that the grammar takes for spaces.
pub const SPACES: [char; 3] = [' ', '\t', '\u{a0}'];

/// What recovery steers by.
pub struct TextLayout<'a> {
    pub text: &'a str,
    /// The lines that have more on them than a comment.
    pub lines: Vec<CodeLine>,
    /// The brackets and semicolons that are outside comments and closed quotes, in order.
    signs: Vec<Sign>,
    /// What seems to stand between quotes, in order. An unclosed quote runs to its line's end.
    quoted: Vec<Range<usize>>,
}

/// A line with code on it.
pub struct CodeLine {
    /// The offset of the first character that is no space.
    pub start: usize,
    /// The offset at which the code ends, before any comment.
    pub end: usize,
    /// The number of spaces and tabs that it starts with.
    pub indent: usize,
    /// The index of the next line that is indented less.
    pub next_dedent: Option<usize>,
}

/// A bracket, a semicolon, or the start of a section.
pub struct Sign {
    pub offset: usize,
    pub kind: SignKind,
    /// Whether it is a `(` or a `[` that a later bracket closes.
    pub is_closed: bool,
    /// How many `}` from here on close something that was opened before here.
    closers_ahead: usize,
}

/// What a sign is. Round and square brackets are alike, since one may be typed for the other.
#[derive(Clone, Copy, PartialEq)]
pub enum SignKind {
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    Semicolon,
    /// A rule or a test at the margin. Neither can stand inside anything, so no bracket is matched
    /// across it, and a `}` too many in one rule does not hide a `}` too few in another.
    Section,
}

impl TextLayout<'_> {
    /// Finds the layout of a clean text.
    pub fn of(text: &str) -> TextLayout<'_> {
        let mut layout = TextLayout {
            text,
            lines: Vec::new(),
            signs: Vec::new(),
            quoted: Vec::new(),
        };
        let mut offset = 0;
        for line in text.split('\n') {
            layout.read_line(offset, line);
            offset += line.len() + 1;
        }
        layout.find_dedents();
        layout.match_brackets();
        layout.count_closers();
        layout
    }

    /// The index of the last line of code that starts at or before an offset.
    pub fn line_index(&self, offset: usize) -> usize {
        let begun = self.lines.partition_point(|line| line.start <= offset);
        begun.saturating_sub(1)
    }

    /// The line of an offset, which must be that of some code.
    pub fn line(&self, offset: usize) -> &CodeLine {
        &self.lines[self.line_index(offset)]
    }

    /// The code of a line.
    pub fn code(&self, line: &CodeLine) -> &str {
        &self.text[line.start..line.end]
    }

    /// The signs from an offset on.
    pub fn signs_from(&self, offset: usize) -> &[Sign] {
        let earlier = self.signs.partition_point(|sign| sign.offset < offset);
        &self.signs[earlier..]
    }

    /// How many `}` from an offset on close something that was opened before it. Where braces
    /// balance, that is the number that are open.
    pub fn closers_ahead(&self, offset: usize) -> usize {
        let next = self.signs_from(offset).first();
        next.map_or(0, |sign| sign.closers_ahead)
    }

    /// The parts of a stretch that seem to stand between quotes.
    pub fn quoted_within(&self, stretch: Range<usize>) -> Vec<Range<usize>> {
        let first = self.quoted.partition_point(|it| it.end <= stretch.start);
        let last = self.quoted.partition_point(|it| it.start < stretch.end);
        let mut parts = Vec::new();
        for range in &self.quoted[first..last] {
            parts.push(range.start.max(stretch.start)..range.end.min(stretch.end));
        }
        parts
    }

    fn read_line(&mut self, offset: usize, line: &str) {
        let code = line.trim_start_matches(SPACES);
        if code.is_empty() || code.starts_with("//") {
            return;
        }
        let indentation = &line[..line.len() - code.len()];
        let start = offset + indentation.len();
        if line.starts_with("rule ") || line.starts_with("test \"") {
            self.push_sign(start, SignKind::Section);
        }
        let length = self.read_code(start, code);
        self.lines.push(CodeLine {
            start,
            end: start + code[..length].trim_end_matches(SPACES).len(),
            indent: indentation.chars().count(),
            next_dedent: None,
        });
    }

    /// Notes the signs and quotes of the line at `start`, and gives its length without its comment.
    ///
    /// The brackets after an unclosed quote count, since in `{ announce "Hi }` they are code.
    fn read_code(&mut self, start: usize, code: &str) -> usize {
        let mut is_after_unclosed_quote = false;
        let mut quoted_until = 0;
        for (column, character) in code.char_indices() {
            if column < quoted_until {
                continue;
            }
            if let Some(kind) = sign_kind(character) {
                self.push_sign(start + column, kind);
            } else if is_after_unclosed_quote {
                continue;
            } else if code[column..].starts_with("//") {
                return column;
            } else if QUOTES.contains(&character) {
                let mut end = code.len();
                if let Some(length) = quoted_length(&code[column..]) {
                    end = column + length;
                    quoted_until = end;
                } else {
                    is_after_unclosed_quote = true;
                }
                self.quoted.push(start + column..start + end);
            }
        }
        code.len()
    }

    fn push_sign(&mut self, offset: usize, kind: SignKind) {
        self.signs.push(Sign {
            offset,
            kind,
            is_closed: false,
            closers_ahead: 0,
        });
    }

    fn find_dedents(&mut self) {
        let mut waiting: Vec<usize> = Vec::new();
        for index in 0..self.lines.len() {
            while let Some(&earlier) = waiting.last()
                && self.lines[earlier].indent > self.lines[index].indent
            {
                self.lines[earlier].next_dedent = Some(index);
                waiting.pop();
            }
            waiting.push(index);
        }
    }

    /// A `(` or a `[` is closed only within the braces that it stands in.
    fn match_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..self.signs.len() {
            match self.signs[index].kind {
                SignKind::OpenBrace | SignKind::OpenBracket => open.push(index),
                SignKind::CloseBracket => {
                    if let Some(&opener) = open.last()
                        && self.signs[opener].kind == SignKind::OpenBracket
                    {
                        self.signs[opener].is_closed = true;
                        open.pop();
                    }
                }
                SignKind::CloseBrace => {
                    while let Some(opener) = open.pop() {
                        if self.signs[opener].kind == SignKind::OpenBrace {
                            break;
                        }
                    }
                }
                SignKind::Section => open.clear(),
                SignKind::Semicolon => {}
            }
        }
    }

    fn count_closers(&mut self) {
        let mut closers: usize = 0;
        for sign in self.signs.iter_mut().rev() {
            closers = match sign.kind {
                SignKind::CloseBrace => closers + 1,
                SignKind::OpenBrace => closers.saturating_sub(1),
                SignKind::Section => 0,
                SignKind::OpenBracket | SignKind::CloseBracket | SignKind::Semicolon => closers,
            };
            sign.closers_ahead = closers;
        }
    }
}

fn sign_kind(character: char) -> Option<SignKind> {
    match character {
        '{' => Some(SignKind::OpenBrace),
        '}' => Some(SignKind::CloseBrace),
        '(' | '[' => Some(SignKind::OpenBracket),
        ')' | ']' => Some(SignKind::CloseBracket),
        ';' => Some(SignKind::Semicolon),
        _ => None,
    }
}

/// The length of the quoted text that a line starts with, with its quotes, if it is closed.
fn quoted_length(line: &str) -> Option<usize> {
    let mut characters = line.char_indices().skip(1);
    while let Some((column, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if QUOTES.contains(&character) {
            return Some(column + character.len_utf8());
        }
    }
    None
}

/// The offset of the next code, past any spaces, line ends, semicolons and comments.
pub fn skip_gap(text: &str, offset: usize) -> usize {
    let is_gap = |character| SPACES.contains(&character) || matches!(character, '\n' | ';');
    let mut rest = text[offset..].trim_start_matches(is_gap);
    while rest.starts_with("//") {
        let line_end = rest.find('\n').unwrap_or(rest.len());
        rest = rest[line_end..].trim_start_matches(is_gap);
    }
    text.len() - rest.len()
}
