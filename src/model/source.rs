//! The text of rule files, and places in it.

use unicode_normalization::UnicodeNormalization;

use super::{EMOJI_MARKS, FileId, RuleId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Span {
        Span {
            file,
            start: start as u32,
            end: end as u32,
        }
    }

    /// From the start of this span to the end of a later one.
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

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Source {
        let text = clean(text);
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Source {
            name: printable(name),
            line_starts: std::iter::once(0).chain(breaks).collect(),
            text,
        }
    }

    /// Line and column, both from 1.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = self
            .text
            .get(self.line_starts[line - 1] as usize..offset as usize);
        (line, before.unwrap_or_default().chars().count() + 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<std::sync::Arc<Source>>);

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(source.into());
        FileId::new(self.0.len() - 1)
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.0.len()).map(FileId::new)
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.index()]
    }

    pub fn text(&self, span: Span) -> &str {
        let text = &self.get(span.file).text;
        text.get(span.start as usize..span.end as usize)
            .unwrap_or_default()
    }

    /// `file:line`.
    pub fn place(&self, span: Span) -> String {
        let source = self.get(span.file);
        format!("{}:{}", source.name, source.position(span.start).0)
    }
}

/// The same text, whichever editor saved it.
pub fn clean(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let text = printable(
        &text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
    );
    text.nfc().filter(|c| !EMOJI_MARKS.contains(c)).collect()
}

/// The text with anything that could steer a terminal made visible.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(steers, "\u{fffd}")
}
