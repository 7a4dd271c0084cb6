//! The text of rule files, and places in it.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{EMOJI_MARKS, FileId, RuleId};

/// Some editors start a file with this character, which cannot be seen.
pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// A stretch of a file, as offsets in bytes into its cleaned text. The end is not included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span between two offsets, which the limit on a file's size keeps within 32 bits.
    pub fn new(file: FileId, start: usize, end: usize) -> Span {
        Span {
            file,
            start: start as u32,
            end: end as u32,
        }
    }

    /// The span from the start of this one to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end,
            ..self
        }
    }
}

/// A place in a rule file, and the rule that it is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub span: Span,
    pub rule: Option<RuleId>,
}

/// The cleaned text of one file, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The offset at which each line starts, beginning with 0.
    line_starts: Vec<u32>,
}

impl Source {
    /// Cleans a text, and finds where its lines start.
    pub fn new(name: &str, text: &str) -> Source {
        let text = clean(text);
        let mut line_starts = vec![0];
        for (line_end, _) in text.match_indices('\n') {
            line_starts.push(line_end as u32 + 1);
        }
        Source {
            name: printable(name),
            text,
            line_starts,
        }
    }

    /// The line and the column of an offset, both counted from 1.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let line_start = self.line_starts[line - 1];
        let column = self.slice(line_start, offset).chars().count() + 1;
        (line, column)
    }

    /// The text between two offsets. It is empty if either is past the end or inside a character,
    /// since a message with a poor place is better than none.
    fn slice(&self, start: u32, end: u32) -> &str {
        self.text.get(start as usize..end as usize).unwrap_or("")
    }
}

/// Every file of a game. The texts are shared, so that a copy is cheap.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    /// Adds a file, and gives the id that its spans will have.
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(Arc::new(source));
        FileId::new(self.0.len() - 1)
    }

    /// Every file, in the order in which they were added.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.0.len()).map(FileId::new)
    }

    /// The file with an id that `add` has given.
    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.index()]
    }

    /// The text that a span covers.
    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).slice(span.start, span.end)
    }

    /// Where a span starts, written as `file:line`.
    pub fn place(&self, span: Span) -> String {
        let source = self.get(span.file);
        let (line, _column) = source.position(span.start);
        format!("{}:{line}", source.name)
    }
}

/// Makes a text the same whichever editor saved it: with `\n` for line ends, accents composed, no
/// byte order mark or emoji marks, and nothing that could steer a terminal.
pub fn clean(text: &str) -> String {
    if is_plain_ascii(text) {
        return text.into();
    }
    let unmarked = text.trim_start_matches(BYTE_ORDER_MARK);
    let with_newlines = unmarked.replace("\r\n", "\n").replace('\r', "\n");
    // Most texts that get this far differ only in their line ends, and composing accents is slow.
    if is_plain_ascii(&with_newlines) {
        return with_newlines;
    }
    printable(&with_newlines)
        .nfc()
        .filter(|character| !EMOJI_MARKS.contains(character))
        .collect()
}

/// Whether a text has only printable ASCII and `\n`, as most have, and so needs no cleaning.
fn is_plain_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
}

/// The text with `�` in place of anything that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(can_steer_terminal, "\u{fffd}")
}

fn can_steer_terminal(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // These change the direction in which the text after them is shown.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}
