//! Text that has a meaning, but almost surely not the one intended.
//!
//! Each of these is a warning and not an error, so that the file still loads.

use crate::model::{Problem, Span};
use crate::types::checker::Checker;
use crate::types::{Term, TermKind};

impl Checker<'_> {
    /// Warns if `none` is written where it makes the whole statement do nothing. `what` names the
    /// value's part in the statement, such as "the place".
    pub fn warn_if_none(&mut self, value: &Term, span: Span, what: &str, hint: &str) {
        if matches!(*value.kind, TermKind::Blank) && !value.ty.is_set() {
            let message = format!("this does nothing, because {what} is `none`");
            let problem = Problem::at(span, message).hint(hint);
            self.problems.push(problem.misreading());
        }
    }

    /// Warns if a piece is made for `none`, or given to `none`.
    pub fn warn_if_no_owner(&mut self, owner: &Term, span: Span) {
        let hint = "every piece has an owner: name a player, such as `me`";
        self.warn_if_none(owner, span, "the owner", hint);
    }

    /// Warns of each rule that has lost all that it did, by being given new words and no body.
    pub fn warn_of_emptied_rules(&mut self) {
        for &(new, old) in &self.set.emptied {
            let name = self.set.sources.text(new);
            let message = format!("`{name}` now does nothing, because its replacement has no body");
            let hint = "to change only its words, copy its body after them; to leave only a \
                        sentence, end it with `{}`";
            let problem = Problem::at(new, message)
                .also(old, "all that this did is gone")
                .hint(hint);
            self.problems.push(problem.warning());
        }
    }
}
