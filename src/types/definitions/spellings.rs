//! `spell`, which gives moves further spellings: `spell move as "O-O" if ...`.
//!
//! It is kept apart from the action's other hooks, since it has no part in play.

use crate::model::Type;
use crate::syntax::{Expression, HookDecl};
use crate::types::checker::{Checked, Checker, Context, Declared, Within};
use crate::types::{ProcedureId, SpellHook, TermKind};

impl Checker<'_> {
    /// Checks a `spell` for each action that it names, and adds it to the game's.
    pub(super) fn check_spelling(
        &mut self,
        declared: Declared<HookDecl>,
        texts: &[Expression],
        actions: &[ProcedureId],
    ) -> Checked<()> {
        for (index, &action) in actions.iter().enumerate() {
            let check = |checker: &mut Self| checker.check_spelling_of(declared, texts, action);
            let spelling = self.check_copy(index, declared.site().span, check)?;
            self.spellings.push(spelling);
        }
        Ok(())
    }

    fn check_spelling_of(
        &mut self,
        declared: Declared<HookDecl>,
        texts: &[Expression],
        action: ProcedureId,
    ) -> Checked<SpellHook> {
        let mut frame = Context::new(declared.member.scope, Within::Value);
        frame.add_parameters(&self.procedure_parameters(action)?);
        self.in_frame(frame, |checker| {
            let mut checked = Vec::new();
            for text in texts {
                checked.push(checker.check(text, Type::TEXT)?);
            }
            let guard = checker.guard(&declared.syntax.guard)?;
            let option = match guard.as_ref().map(|guard| &*guard.kind) {
                Some(&TermKind::Option(id)) => Some(id),
                _ => None,
            };
            Ok(SpellHook {
                site: declared.site(),
                action,
                texts: checked,
                guard,
                option,
            })
        })
    }
}
