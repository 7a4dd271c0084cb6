//! The text of rule files, and places in it.

use std::ops::Range;
use std::sync::Arc;

use super::{CleanText, FileId, RuleId, printable};

/// A stretch of a file, as offsets in bytes into its text as it was saved. The end is not included.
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

    /// The offsets, for indexing the text of its file.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether another span lies wholly within this one.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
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

/// One file, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    /// The text as it was saved or typed, which spans index. It is not safe to show.
    pub text: String,
    cleaned: CleanText,
    /// The offset in the clean text at which each line starts, beginning with 0.
    line_starts: Vec<usize>,
}

impl Source {
    /// Keeps a text with a clean copy of it, and finds where its lines start.
    pub fn new(name: &str, text: &str) -> Source {
        let cleaned = CleanText::new(text);
        let mut line_starts = vec![0];
        for (line_end, _) in cleaned.as_str().match_indices('\n') {
            line_starts.push(line_end + 1);
        }
        Source {
            name: printable(name),
            text: text.into(),
            cleaned,
            line_starts,
        }
    }

    /// The whole text in the form that is safe to show.
    pub fn clean_text(&self) -> &str {
        self.cleaned.as_str()
    }

    /// The offset in the clean text of an offset that a span holds.
    pub fn clean_offset(&self, offset: u32) -> usize {
        self.cleaned.clean_offset(offset as usize)
    }

    /// The line and the column of an offset, both counted from 1. They are counted in the clean
    /// text, and so are the same however the file was saved.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let offset = self.clean_offset(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let line_start = self.line_starts[line - 1];
        let column = self.clean_slice(line_start..offset).chars().count() + 1;
        (line, column)
    }

    /// A stretch of the clean text. It is empty if either end is past the text or inside a
    /// character, since a message with a poor place is better than none.
    fn clean_slice(&self, range: Range<usize>) -> &str {
        self.clean_text().get(range).unwrap_or("")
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

    /// The span of all of a file.
    pub fn whole(&self, file: FileId) -> Span {
        Span::new(file, 0, self.get(file).text.len())
    }

    /// The text that a span covers, cleaned so that it is safe to show. Its length may therefore
    /// differ from the span's.
    pub fn text(&self, span: Span) -> &str {
        let source = self.get(span.file);
        source.clean_slice(source.clean_offset(span.start)..source.clean_offset(span.end))
    }

    /// Where a span starts, written as `file:line`.
    pub fn place(&self, span: Span) -> String {
        let source = self.get(span.file);
        let (line, _column) = source.position(span.start);
        format!("{}:{line}", source.name)
    }
}
