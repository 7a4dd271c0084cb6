//! Runs one rule of the grammar on a part of a file, within the limits on size.

use std::ops::Range;

use pest::Parser;
use pest::error::Error;
use pest::iterators::Pairs;

use super::Recovery;
use super::bodies::Body;
use super::layout::SPACES;
use crate::model::{Problem, limits};
use crate::syntax::mistakes::{self, ParseStart, error_offset};
use crate::syntax::pairs::{GrammarPair, TreeBuilder, unreadable};
use crate::syntax::size::{BracketCounter, character_span, too_deep};
use crate::syntax::{Grammar, Rule};

/// How many bytes of the text an item is first tried on. Nearly every item is shorter.
const FIRST_WINDOW: usize = 1024;

/// Why an item cannot be read.
pub enum ItemFailure {
    /// The text does not match the grammar.
    Mismatch(Error<Rule>),
    /// The bracket at this offset is one too many.
    TooDeep(usize),
    /// The item reaches the long line that ends at this offset, which has been reported.
    LongLine(usize),
    /// The text matches, but makes no tree. The problem's places are in the original text.
    Unbuilt(Problem),
}

impl From<Problem> for ItemFailure {
    fn from(problem: Problem) -> ItemFailure {
        ItemFailure::Unbuilt(problem)
    }
}

/// A failure as it is reported and skipped.
pub struct Diagnosis {
    pub problem: Option<Problem>,
    /// The offset as far as which the grammar could follow the item.
    pub offset: usize,
    /// Whether the item is over a limit at that offset, and so must be skipped past it.
    pub is_over_limit: bool,
}

impl<'a> Recovery<'a> {
    /// The builder for pairs that were matched from an offset.
    pub(super) fn builder_at(&self, base: usize) -> TreeBuilder<'a> {
        TreeBuilder {
            base,
            ..self.builder
        }
    }

    /// Matches a rule at an offset in a body, and gives its first pair with the offset of its end.
    pub(super) fn attempt(
        &self,
        rule: Rule,
        start: usize,
        body: &Body,
    ) -> Result<(GrammarPair<'a>, usize), ItemFailure> {
        let readable_end = self.readable_end(start);
        let parsed = match_start(rule, &self.text[start..readable_end]);
        let error = match parsed.map(|mut pairs| pairs.next()) {
            Ok(Some(pair)) => {
                let end = start + pair.as_str().trim_end_matches(SPACES).len();
                self.check_depth(start, end, body)?;
                return Ok((pair, end));
            }
            Ok(None) => return Err(self.unreadable_at(start).into()),
            Err(error) => error,
        };

        let offset = start + error_offset(&error);
        self.check_depth(start, offset, body)?;
        if let Some(line) = self.long_line_from(start)
            && offset >= line.start
        {
            return Err(ItemFailure::LongLine(line.end));
        }
        Err(ItemFailure::Mismatch(error))
    }

    /// Puts into words a failure to match a rule at an offset in a body.
    pub(super) fn diagnose(
        &self,
        failure: ItemFailure,
        rule: Rule,
        start: usize,
        body: &Body,
    ) -> Diagnosis {
        let file = self.builder.file;
        let is_over_limit = matches!(failure, ItemFailure::TooDeep(_) | ItemFailure::LongLine(_));
        let (problem, offset) = match failure {
            ItemFailure::Mismatch(error) => {
                let from = ParseStart {
                    rule,
                    offset: start,
                    brace: body.brace,
                };
                let text = &self.text[..self.readable_end(start)];
                let problem = mistakes::reword(&error, file, text, from);
                let offset = start + error_offset(&error);
                (Some(self.builder.in_original(problem)), offset)
            }
            ItemFailure::TooDeep(offset) => {
                let problem = too_deep(character_span(file, self.text, offset));
                (Some(self.builder.in_original(problem)), offset)
            }
            ItemFailure::LongLine(end) => (None, end),
            ItemFailure::Unbuilt(problem) => (Some(problem), start),
        };
        Diagnosis {
            problem,
            offset,
            is_over_limit,
        }
    }

    /// The problem for a place of which nothing more helpful can be said.
    pub(super) fn unreadable_at(&self, offset: usize) -> Problem {
        unreadable(self.builder.original_span(offset..offset))
    }

    /// How far pest may read from an offset: up to a long line, or just past a bracket too many.
    fn readable_end(&self, start: usize) -> usize {
        let mut end = self.text.len();
        if let Some(excess) = self.brackets.excess_from(start) {
            end = self.text.ceil_char_boundary(excess + 1);
        }
        if let Some(line) = self.long_line_from(start) {
            end = end.min(line.start.max(start));
        }
        end
    }

    /// The first long line that has not ended by an offset.
    fn long_line_from(&self, offset: usize) -> Option<&Range<usize>> {
        let lines = &self.long_lines;
        let earlier = lines.partition_point(|line| line.range.end <= offset);
        Some(&lines.get(earlier)?.range)
    }

    /// Refuses a stretch whose brackets, with the braces round it, nest beyond the limit.
    fn check_depth(&self, start: usize, end: usize, body: &Body) -> Result<(), ItemFailure> {
        let room = limits::NESTING.saturating_sub(body.depth);
        match BracketCounter::of(&self.text[start..end], room).excess_from(0) {
            Some(excess) => Err(ItemFailure::TooDeep(start + excess)),
            None => Ok(()),
        }
    }
}

/// Matches a rule at the start of a text, in time that follows from how much of the text it reads.
///
/// pest makes an error by walking back from the end of its input, so many errors in one file would
/// take quadratic time. A failure is therefore looked for in a few lines first, and then in more.
fn match_start(rule: Rule, text: &str) -> Result<Pairs<'_, Rule>, Error<Rule>> {
    let mut size = FIRST_WINDOW;
    loop {
        let cut = text.ceil_char_boundary(size);
        let Some(rest_of_line) = text[cut..].find('\n') else {
            break;
        };
        let window = &text[..=cut + rest_of_line];
        match Grammar::parse(rule, window) {
            Err(error) if error_offset(&error) < window.len() => return Err(error),
            Err(_) => size = 2 * window.len(),
            // The item may go on past the window.
            Ok(_) => break,
        }
    }
    Grammar::parse(rule, text)
}
