//! Statements and rules that do nothing, or next to nothing.

use crate::model::{Problem, Span};
use crate::syntax::{Argument, ExpressionKind, Name};
use crate::types::checker::Checker;
use crate::types::{ProcedureId, Role, Term, TermKind};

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
        if matches!(*owner.kind, TermKind::Blank) {
            let problem = Problem::at(span, "this does nothing, because the owner is `none`")
                .hint("name a player, such as `me`, or write `nobody`")
                .replaced_by(["nobody"]);
            self.problems.push(problem.misreading());
        }
    }

    /// Warns of a rule's statement such as `say "Moo"`, which reads as an order to the player.
    pub fn warn_if_aside_is_ordered(&mut self, id: ProcedureId, name: &Name, given: &[Argument]) {
        let [Argument { value, .. }] = given else {
            return;
        };
        let is_aside = self.procedures[id.index()].role() == Role::Aside;
        let is_written_out = matches!(*value.kind, ExpressionKind::Text(..));
        if is_aside && is_written_out && self.frame.scope.rule.is_some() {
            let text = &name.text;
            let message = format!("this does not make anyone `{text}` it: it does so for them");
            let hint = format!("`{text}` is for players to type, and a rule must ask them to");
            let problem = Problem::at(name.span.to(value.span), message).hint(hint);
            self.problems.push(problem.misreading());
        }
    }

    /// Warns of each rule that has lost all that it did, by being given new words and no body.
    pub fn warn_of_emptied_rules(&mut self) {
        for &(new, old) in &self.set.emptied {
            let name = self.set.sources.text(new);
            let message = format!("`{name}` now does nothing, because its replacement has no body");
            let hint = format!(
                "to change only its words, write `reword {name} \"...\"`; to leave only a \
                 sentence, end it with `{{}}`"
            );
            let problem = Problem::at(new, message)
                .also(old, "all that this did is gone")
                .hint(hint);
            self.problems.push(problem.warning());
        }
    }
}
