//! Text that has a meaning, but almost surely not the one intended. It is a warning, so that the file still loads.

use crate::model::{Problem, Span};
use crate::types::checker::Checker;
use crate::types::{Term, TermKind};

impl Checker<'_> {
    /// Warns if `none` is written where it makes the whole statement do nothing.
    pub fn warn_if_none(&mut self, value: &Term, span: Span, what: &str, hint: &str) {
        if matches!(*value.kind, TermKind::Blank) && !value.ty.is_set() {
            let message = format!("this does nothing, because {what} is `none`");
            self.problems
                .push(Problem::at(span, message).hint(hint).warning());
        }
    }

    /// A rule that is given new words and no body has lost all that it did.
    pub fn warn_of_emptied_rules(&mut self) {
        for &(new, old) in &self.set.emptied {
            let name = self.set.sources.text(new);
            let problem = Problem::at(new, format!("`{name}` now does nothing, because its replacement has no body"))
                .also(old, "all that this did is gone")
                .hint("to change only its words, copy its body after them; to leave only a sentence, end it with `{}`");
            self.problems.push(problem.warning());
        }
    }
}
