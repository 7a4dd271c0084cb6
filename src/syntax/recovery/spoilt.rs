//! Reports an item that cannot be read, and skips it.

use std::ops::Range;

use super::attempts::{Diagnosis, ItemFailure};
use super::bodies::{Body, BodyItem, BodyKind};
use super::boundaries::{SkipStop, SpoiltItem};
use super::layout::SPACES;
use super::{BodyProgress, Recovery};
use crate::model::{Problem, limits};
use crate::syntax::Rule;
use crate::syntax::mistakes::first_token;

/// Each failure costs pest the length of its line. After this many on one line, it is seldom code
/// at all, and `;` no longer ends a spoilt item.
const MOST_FAILURES_IN_A_LINE: usize = 8;

impl Recovery<'_> {
    /// Reports the item at `start`, and adds an error node in its place. One with no `failure` of
    /// its own is at fault for sharing a line with the item before it.
    pub(super) fn spoil(
        &mut self,
        failure: Option<ItemFailure>,
        mut start: usize,
        body: &Body,
        progress: &mut BodyProgress,
    ) {
        let diagnosis = match failure {
            None | Some(ItemFailure::Mismatch(_)) => {
                let (rule, from) = self.context(failure.is_none(), start, body, progress);
                if let Some(earlier) = self.unfinished_item(start, body, progress) {
                    progress.items.pop();
                    start = earlier;
                }
                self.diagnose_again(rule, from, start, body)
            }
            Some(failure) => self.diagnose(failure, body.kind.rest_rule(), start, body),
        };

        let end = self.skip_item(start, diagnosis.offset, diagnosis.is_over_limit, body);
        self.problems.extend(diagnosis.problem);
        self.add_skipped(start..end, progress);
    }

    /// Reports a `}` that is one too many, and skips it with any item that it has cut in two.
    pub(super) fn spoil_spare_brace(
        &mut self,
        offset: usize,
        body: &Body,
        progress: &mut BodyProgress,
    ) {
        let span = self.builder.original_span(offset..offset + 1);
        let problem = Problem::at(span, "this `}` closes nothing");
        self.problems
            .push(problem.hint("delete it, or add the `{` that it ends"));

        let mut end = offset + 1;
        if end < self.layout.line(offset).end {
            end = self.skip_item(end, end, false, body);
        }
        self.add_skipped(offset..end, progress);
    }

    fn add_skipped(&mut self, skipped: Range<usize>, progress: &mut BodyProgress) {
        self.quoted
            .extend(self.layout.quoted_within(skipped.clone()));
        self.add_error(skipped, progress);
    }

    /// The start of the last item, if the faulty text at `start` is the rest of it. The grammar
    /// matches `forbid move` in `forbid move if !a`, and fails only on what is left.
    fn unfinished_item(&self, start: usize, body: &Body, progress: &BodyProgress) -> Option<usize> {
        let earlier = progress.sound_item_start?;
        let ends_with_brace = self.text[..progress.end].ends_with('}');
        if ends_with_brace && self.body_kind_at(earlier, body).is_some() {
            return None;
        }
        if self.is_separated(progress.end, start) && !self.layout.carries_on(body, earlier, start) {
            return None;
        }
        Some(earlier)
    }

    /// The rule to match, and the offset to match it from, for the best account of a mismatch.
    ///
    /// What the grammar expected depends on the item before, which might have gone on. So that is
    /// matched too, unless it has mistakes of its own.
    fn context(
        &self,
        shares_line: bool,
        start: usize,
        body: &Body,
        progress: &BodyProgress,
    ) -> (Rule, usize) {
        if let Some(earlier) = progress.sound_item_start {
            let follows_on = shares_line || self.layout.carries_on(body, earlier, start);
            if follows_on || body.kind != BodyKind::File {
                return (body.kind.rest_rule(), earlier);
            }
        }
        let is_else = first_token(&self.text[start..]) == "else";
        if is_else && matches!(progress.items.last(), Some(BodyItem::Statement(_))) {
            (Rule::else_head, start)
        } else if shares_line {
            (Rule::end, start)
        } else if body.kind == BodyKind::File {
            (Rule::lone_declaration, start)
        } else {
            (body.kind.rest_rule(), start)
        }
    }

    /// Matches a rule from the offset `from`, to say what is wrong with the item at `start`.
    fn diagnose_again(&mut self, rule: Rule, from: usize, start: usize, body: &Body) -> Diagnosis {
        let failure = match self.attempt(rule, from, body) {
            Err(failure) => failure,
            Ok(_) => self.unbuilt_else(start, body).into(),
        };
        let mut diagnosis = self.diagnose(failure, rule, from, body);
        diagnosis.offset = diagnosis.offset.max(start);
        // Whatever is open where a text breaks off is part of the same mistake.
        if self.text[diagnosis.offset..].trim_start().is_empty() {
            self.missing_brace_at = Some(self.text.len());
        }
        diagnosis
    }

    /// What is wrong with an `else` that matches the grammar, but that no `if` has taken.
    fn unbuilt_else(&self, start: usize, body: &Body) -> Problem {
        let builder = self.builder_at(start);
        if let Ok((head, _)) = self.attempt(Rule::else_head, start, body)
            && let Err(problem) = builder.conditions(&mut builder.children(head))
        {
            return problem;
        }
        self.unreadable_at(start)
    }

    /// Gives the offset at which a spoilt item ends. Any body that it has is read on the way, for
    /// the sake of the mistakes in that.
    fn skip_item(
        &mut self,
        start: usize,
        failure: usize,
        is_over_limit: bool,
        body: &Body,
    ) -> usize {
        let inner_kind = self.body_kind_at(start, body);
        // If items that run far could each be cut short, reading would take quadratic time. So one
        // that a spoilt item has already run over is skipped as far as it was read.
        let was_run_over = self.layout.line(start).end < self.furthest_failure;
        self.furthest_failure = self.furthest_failure.max(failure);

        let mut least_end = start;
        if is_over_limit || was_run_over {
            least_end = failure;
        } else if body.kind.holds_declarations() {
            let closer = self.layout.end_of_headless_body(body, start);
            least_end = closer.unwrap_or(start);
        }
        let has_room = body.depth < limits::NESTING && !is_over_limit;
        let item = SpoiltItem {
            start,
            failure,
            least_end,
            ends_at_semicolon: self.count_failure(start) < MOST_FAILURES_IN_A_LINE,
            may_have_body: inner_kind.is_some() && has_room,
        };

        let mut from = start;
        loop {
            match (self.layout.skip(&item, body, from), inner_kind) {
                (SkipStop::Body(brace), Some(kind)) => {
                    (_, from) = self.read_inner_body(kind, start, brace, body);
                }
                // Reading must go on, even where the layout has taken the item for a comment.
                (SkipStop::End(end) | SkipStop::Body(end), _) => {
                    return end.max(self.text.ceil_char_boundary(start + 1));
                }
            }
        }
    }

    /// The kind of body that the item at an offset should have, to judge by its keyword.
    fn body_kind_at(&self, start: usize, outer: &Body) -> Option<BodyKind> {
        let mut rest = &self.text[start..];
        while let modifier @ ("replace" | "fixed") = first_token(rest) {
            rest = rest[modifier.len()..].trim_start_matches(SPACES);
        }
        outer.kind.after_keyword(&first_token(rest).to_lowercase())
    }

    /// Counts a failure on the line of an offset, and gives the number that the line has had.
    fn count_failure(&mut self, offset: usize) -> usize {
        let line = self.layout.line_index(offset);
        self.failures_by_line[line] += 1;
        self.failures_by_line[line]
    }
}
