//! A die is rolled, and a question asked, once for each time that it is written.

use crate::model::Type;
use crate::types::checker::{Checked, Checker};
use crate::types::{Builtin, Term, TermKind};

impl Term {
    pub fn asks(&self) -> bool {
        self.all()
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Choose { .. }))
    }

    /// Whether it rolls or asks. No `def` can, so only the term itself needs looking at.
    pub fn is_unforeseeable(&self) -> bool {
        self.all().iter().any(|term| {
            matches!(
                *term.kind,
                TermKind::Choose { .. } | TermKind::Builtin(Builtin::Random, _)
            )
        })
    }
}

impl Checker<'_> {
    /// Works a value out before `body`, which may use it in a loop, or after something that is written later.
    pub fn once(
        &mut self,
        value: Term,
        body: impl FnOnce(&mut Self, Term) -> Checked<Term>,
    ) -> Checked<Term> {
        if !value.is_unforeseeable() {
            return body(self, value);
        }
        let local = self.new_local(Some(value.ty));
        if self.names_cards(&value) {
            self.named_cards.insert(local);
        }
        let name = self.local(local)?;
        let body = body(self, name)?;
        let ty = body.ty;
        Ok(Term::new(TermKind::Let(local, value, body), ty))
    }

    /// As `once`, for several values in order.
    pub fn each_once(
        &mut self,
        mut values: Vec<Term>,
        body: impl FnOnce(&mut Self, Vec<Term>) -> Checked<Term>,
    ) -> Checked<Term> {
        let mut bindings = Vec::new();
        for value in values.iter_mut().filter(|value| value.is_unforeseeable()) {
            let local = self.new_local(Some(value.ty));
            bindings.push((local, std::mem::replace(value, self.local(local)?)));
        }
        let mut body = body(self, values)?;
        for (local, value) in bindings.into_iter().rev() {
            let ty = body.ty;
            body = Term::new(TermKind::Let(local, value, body), ty);
        }
        Ok(body)
    }

    /// For a builtin that takes its operands from right to left, though their questions are asked as they are written.
    pub fn reversed(&mut self, builtin: Builtin, left: Term, right: Term) -> Checked<Term> {
        let build = |left| Term::builtin(builtin, [right.clone(), left], Type::TRUTH);
        if left.asks() && right.asks() {
            self.once(left, |_, left| Ok(build(left)))
        } else {
            Ok(build(left))
        }
    }
}
