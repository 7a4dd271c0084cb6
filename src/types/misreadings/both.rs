//! `and` and `or` as English has them.
//!
//! "Kings and queens" is written `card is K and card is Q`, which no card is. Likewise
//! `card is not K or card is not Q` holds of every card, and `{K or Q}` is only the kings.

use crate::model::{Problem, Sort, Span};
use crate::syntax::{Expression, ExpressionKind, Operator};
use crate::types::checker::Checker;
use crate::types::{Term, TermKind};

/// A test of what a thing is: `subject is description`.
struct Description<'e> {
    subject: &'e Expression,
    description: &'e Expression,
}

impl Checker<'_> {
    /// Warns of `left and right` if they ask one thing to be two, and of `left or right` if they
    /// ask it not to be both.
    pub fn warn_if_both(&mut self, operator: Operator, left: &Expression, right: &Expression) {
        // In a chain, only the last test on the left stands beside the one on the right.
        let mut left = left;
        if let ExpressionKind::Binary(inner, _, last) = &*left.kind
            && *inner == operator
        {
            left = last;
        }
        let is_negated = operator == Operator::Or;
        let Some(first) = described(left, is_negated) else {
            return;
        };
        let Some(second) = described(right, is_negated) else {
            return;
        };
        let sources = &self.set.sources;
        let subject = sources.text(first.subject.span);
        let one = sources.text(first.description.span);
        let other = sources.text(second.description.span);
        let is_same_subject = subject == sources.text(second.subject.span);
        let is_a_name = matches!(*first.subject.kind, ExpressionKind::Name(_));
        if !is_same_subject || !is_a_name || !self.are_rival_constants(one, other) {
            return;
        }

        let span = left.span.to(right.span);
        let problem = if is_negated {
            let message = format!("this always holds, since nothing is both `{one}` and `{other}`");
            likely_line(
                span,
                message,
                format!("{subject} is not {{{one}, {other}}}"),
            )
        } else {
            let message = format!("this never holds, since nothing is both `{one}` and `{other}`");
            likely_line(span, message, format!("{subject} is {{{one}, {other}}}"))
        };
        self.problems.push(problem);
    }

    /// Warns of `3 or 6` as a value, which is always the first.
    pub fn warn_if_fallback_is_idle(
        &mut self,
        first: &Term,
        left: &Expression,
        right: &Expression,
    ) {
        let is_written_out = matches!(*first.kind, TermKind::Word(0..) | TermKind::Card(_));
        if is_written_out && !self.set.is_bundled(self.frame.scope.file) {
            let one = self.set.sources.text(left.span);
            let other = self.set.sources.text(right.span);
            let message = format!("this is just `{one}`, and never `{other}`");
            let hint = format!("for either of them, write `{{{one}, {other}}}`");
            let problem = Problem::at(left.span.to(right.span), message).hint(hint);
            self.problems.push(problem.misreading());
        }
    }

    /// Whether two names are different kinds, or different values of one enumeration, whichever
    /// way they are taken.
    fn are_rival_constants(&self, one: &str, other: &str) -> bool {
        if self.local_named(one).is_some() || self.local_named(other).is_some() {
            return false;
        }
        let [one] = &self.constants_named(one)[..] else {
            return false;
        };
        let [other] = &self.constants_named(other)[..] else {
            return false;
        };
        let is_description = matches!(one.ty.sort(), Sort::Kind | Sort::Enum(_));
        let (TermKind::Word(first), TermKind::Word(second)) = (&*one.kind, &*other.kind) else {
            return false;
        };
        is_description && one.ty == other.ty && first != second
    }
}

/// Takes `a is b` apart, or with `is_negated`, `a is not b`.
fn described(test: &Expression, is_negated: bool) -> Option<Description<'_>> {
    let mut test = test;
    if is_negated {
        let ExpressionKind::Not(inner) = &*test.kind else {
            return None;
        };
        test = inner;
    }
    let ExpressionKind::Binary(Operator::Is, subject, description) = &*test.kind else {
        return None;
    };
    Some(Description {
        subject,
        description,
    })
}

fn likely_line(span: Span, message: String, line: String) -> Problem {
    let problem = Problem::at(span, message).hint(format!("write `{line}`"));
    problem.replaced_by([line]).misreading()
}
