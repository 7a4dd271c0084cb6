//! Finds the comments and the blank lines, which the grammar passes over.
//!
//! `//` starts a comment anywhere but between quotes. Only the grammar knows which quotes make a
//! text, since a row of a board or a move in a test may have one too.

use std::ops::Range;

use super::pairs::{GrammarPair, TreeBuilder};
use super::{Comment, Rule};
use crate::model::Span;

impl TreeBuilder<'_> {
    /// Adds the stretches of the clean text that stand between quotes within a pair.
    pub fn note_quoted(self, pair: &GrammarPair, quoted: &mut Vec<Range<usize>>) {
        for inner in pair.clone().into_inner().flatten() {
            if let Rule::in_straight | Rule::in_curly | Rule::words = inner.as_rule() {
                let span = inner.as_span();
                quoted.push(self.base + span.start()..self.base + span.end());
            }
        }
    }

    /// Every comment, given all the stretches of the clean text that stand between quotes.
    pub fn comments(self, quoted: Vec<Range<usize>>) -> Vec<Comment> {
        let text = self.cleaned.as_str();
        let mut is_quoted = vec![false; text.len()];
        for range in quoted {
            is_quoted[range].fill(true);
        }

        let mut comments = Vec::new();
        let mut start = 0;
        for line in text.split('\n') {
            let mut columns = line.match_indices("//").map(|(column, _)| column);
            if let Some(column) = columns.find(|column| !is_quoted[start + column]) {
                comments.push(Comment {
                    span: self.original_span(start + column..start + line.trim_end().len()),
                    trails_code: !line[..column].trim().is_empty(),
                });
            }
            start += line.len() + 1;
        }
        comments
    }

    /// Every line that has only spaces on it, without its line end.
    pub fn blank_lines(self) -> Vec<Span> {
        let mut blank_lines = Vec::new();
        let mut start = 0;
        for line in self.cleaned.as_str().split_terminator('\n') {
            if line.trim().is_empty() {
                blank_lines.push(self.original_span(start..start + line.len()));
            }
            start += line.len() + 1;
        }
        blank_lines
    }
}
