//! Reads a file that has mistakes, so that each spoils only the item that it is in.
//!
//! An item is a declaration, a statement, a movement or a line of a test. The grammar knows only
//! sound text, so it is given one item at a time. One that fails is reported, is skipped as far as
//! the layout suggests, and becomes an error node.

mod attempts;
mod bodies;
mod boundaries;
mod items;
mod layout;
mod spoilt;

use std::ops::Range;

use super::mistakes::never_closed;
use super::pairs::TreeBuilder;
use super::size::{LongLine, long_lines};
use super::{BracketCounter, Declaration};
use crate::model::{Problem, limits};
use bodies::{Body, BodyItem, BodyKind};
use boundaries::Boundary;
use layout::{TextLayout, skip_gap};

/// What could be made of a file with mistakes.
pub struct Recovered {
    pub declarations: Vec<Declaration>,
    /// One for each mistake, in the order of the text.
    pub problems: Vec<Problem>,
    /// The stretches of the clean text that stand between quotes.
    pub quoted: Vec<Range<usize>>,
}

/// The state of reading one file. Its offsets are those of the clean text.
struct Recovery<'a> {
    text: &'a str,
    builder: TreeBuilder<'a>,
    layout: TextLayout<'a>,
    brackets: BracketCounter,
    long_lines: Vec<LongLine>,
    problems: Vec<Problem>,
    quoted: Vec<Range<usize>>,
    /// The number of error nodes that have been made.
    error_count: usize,
    /// Where a `}` was last found to be missing. Several that are missing there are one mistake.
    missing_brace_at: Option<usize>,
    /// The furthest offset at which an item has failed.
    furthest_failure: usize,
    /// The number of spoilt items that start on each line of the layout.
    failures_by_line: Vec<usize>,
}

/// How far a body has been read.
struct BodyProgress {
    items: Vec<BodyItem>,
    /// The offset at which the last item ends.
    end: usize,
    /// The offset at which the last item starts, if there is no mistake anywhere in it.
    sound_item_start: Option<usize>,
}

/// Reads the builder's file an item at a time.
pub fn recover(builder: TreeBuilder) -> Recovered {
    let text = builder.cleaned.as_str();
    let layout = TextLayout::of(text);
    let mut recovery = Recovery {
        text,
        builder,
        failures_by_line: vec![0; layout.lines.len()],
        layout,
        brackets: BracketCounter::of(text, limits::NESTING),
        long_lines: long_lines(text),
        problems: Vec::new(),
        quoted: Vec::new(),
        error_count: 0,
        missing_brace_at: None,
        furthest_failure: 0,
    };
    let (items, _) = recovery.read_body(&Body::FILE, 0);

    let mut problems = Vec::new();
    for line in &recovery.long_lines {
        problems.push(builder.in_original(line.problem(builder.file)));
    }
    problems.append(&mut recovery.problems);
    // An item that ran on into the next may have failed at the place where that one fails too.
    let start = |problem: &Problem| problem.marks.first().map(|(span, _)| span.start);
    problems.sort_by_key(start);
    problems.dedup_by_key(|problem| start(problem));
    Recovered {
        declarations: bodies::declarations(items),
        problems,
        quoted: recovery.quoted,
    }
}

impl Recovery<'_> {
    /// Reads the items of a body from an offset, and gives them with the offset of the body's end.
    fn read_body(&mut self, body: &Body, start: usize) -> (Vec<BodyItem>, usize) {
        let mut progress = BodyProgress {
            items: Vec::new(),
            end: start,
            sound_item_start: None,
        };
        loop {
            let offset = skip_gap(self.text, progress.end);
            match self.layout.boundary(body, offset) {
                Boundary::Item => self.add_item(offset, body, &mut progress),
                Boundary::SpareBrace => self.spoil_spare_brace(offset, body, &mut progress),
                Boundary::ClosingBrace => return (progress.items, offset + 1),
                Boundary::EndOfFile => return (progress.items, offset),
                Boundary::MissingBrace => {
                    self.add_missing_brace(offset, body, &mut progress);
                    return (progress.items, progress.end);
                }
            }
        }
    }

    fn add_item(&mut self, start: usize, body: &Body, progress: &mut BodyProgress) {
        if self.shares_line(start, body, progress) {
            self.spoil(None, start, body, progress);
            return;
        }
        let rule = body.kind.item_rule(progress.items.last());
        let errors_before = self.error_count;
        match self.read_item(rule, start, body) {
            Ok((item, end)) if self.error_count == errors_before => {
                progress.push(item, end, Some(start));
            }
            Ok((item, end)) => progress.push(item, end, None),
            Err(failure) => self.spoil(Some(failure), start, body, progress),
        }
    }

    /// Whether an item follows another on its line with no `;`, in a body that does not allow it.
    fn shares_line(&self, start: usize, body: &Body, progress: &BodyProgress) -> bool {
        let needs_own_line = matches!(body.kind, BodyKind::File | BodyKind::Block);
        needs_own_line && !progress.items.is_empty() && !self.is_separated(progress.end, start)
    }

    /// Whether the gap between two items has a line end or a `;` in it.
    fn is_separated(&self, end: usize, next_start: usize) -> bool {
        self.text[end..next_start].contains(['\n', ';'])
    }

    /// Ends a body whose `}` should have come before an offset, with an empty error node.
    fn add_missing_brace(&mut self, offset: usize, body: &Body, progress: &mut BodyProgress) {
        let Some(brace) = body.brace else {
            return;
        };
        // In `if a { win me else {}`, one mistake may have taken the `}` too.
        let ends_in_error = matches!(progress.items.last(), Some(BodyItem::Error(_)));
        let is_one_line = self.layout.line_index(brace) == self.layout.line_index(progress.end);
        let is_echo = self.missing_brace_at == Some(offset) || (ends_in_error && is_one_line);
        if !is_echo {
            let span = self.builder.original_span(brace..brace + 1);
            self.problems.push(never_closed(span, "{", "}"));
        }
        self.missing_brace_at = Some(offset);
        self.add_error(progress.end..progress.end, progress);
    }

    fn add_error(&mut self, skipped: Range<usize>, progress: &mut BodyProgress) {
        let end = skipped.end;
        progress.push(self.error_node(skipped), end, None);
    }

    fn error_node(&mut self, skipped: Range<usize>) -> BodyItem {
        self.error_count += 1;
        BodyItem::Error(self.builder.original_span(skipped))
    }
}

impl BodyProgress {
    fn push(&mut self, item: BodyItem, end: usize, sound_item_start: Option<usize>) {
        self.items.push(item);
        self.end = end;
        self.sound_item_start = sound_item_start;
    }
}
