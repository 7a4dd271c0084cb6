//! While a rule is suspended, what it has replaced comes back. Only a game that suspends rules keeps the older versions.

use crate::link::{Member, Scope};
use crate::model::{KindId, Sort, Type};
use crate::syntax;
use crate::types::checker::{Checked, Checker, Context, Fail, PendingParameter, Within};
use crate::types::{
    Builtin, Hook, Parameter, ParameterSource, ProcedureId, Role, StoreId, Term, TermKind,
};

impl Checker<'_> {
    pub fn keep_fallbacks(&mut self) {
        let Some(suspended) = self.core().map(|core| core.suspended) else {
            return;
        };
        if !self.assigned.contains(&suspended) || self.has_failed() {
            return;
        }
        for id in (0..self.procedures.len()).map(ProcedureId::new) {
            self.keep_older_bodies(id, suspended);
        }
        for kind in (0..self.kinds.len()).map(KindId::new) {
            self.keep_older_movement(kind, suspended);
        }
    }

    /// The condition that a declaration's rule is suspended, if it can be.
    fn suspension(&self, member: &Member, suspended: StoreId) -> Option<Term> {
        let rule = member
            .scope
            .rule
            .filter(|rule| !self.set.rules[rule.index()].fixed)?;
        let rules = Term::new(
            TermKind::Store(suspended, Vec::new()),
            Type::Set(Sort::Rule),
        );
        Some(Term::builtin(
            Builtin::Has,
            [rules, Term::word(rule.word(), Sort::Rule)],
            Type::TRUTH,
        ))
    }

    /// An older version that no longer makes sense, such as one that names a repealed rule, is no error. It is just not kept.
    fn if_sound<T>(&mut self, work: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let earlier = self.problems.len();
        let result = work(self).ok();
        let is_sound = !self
            .problems
            .drain(earlier..)
            .any(|problem| problem.is_error());
        result.filter(|_| is_sound)
    }

    fn keep_older_bodies(&mut self, id: ProcedureId, suspended: StoreId) {
        let versions = self.procedures[id.index()].versions.clone();
        let Some(mut procedure) = self.procedures[id.index()].checked.take() else {
            return;
        };
        let mut oldest_kept = versions.len() - procedure.bodies.len();
        // It holds while every version newer than the one in hand is suspended.
        let mut has_fallen_back = Term::word(1, Sort::Truth);
        for newer in (1..versions.len()).rev() {
            let Some(is_suspended) = self.suspension(versions[newer].1, suspended) else {
                break;
            };
            has_fallen_back = and(has_fallen_back, is_suspended);
            let older = newer - 1;
            let fallback = self.if_sound(|it| {
                let mut parameters = procedure.parameters.clone();
                if procedure.role != Role::Procedure {
                    it.fall_back_to(
                        versions[older],
                        &has_fallen_back,
                        &mut parameters[..procedure.own_parameters],
                    )?;
                }
                let body: Option<Hook> = if older < oldest_kept {
                    Some(it.version_body(id, older)?)
                } else {
                    None
                };
                Ok((parameters, body))
            });
            let Some((parameters, body)) = fallback else {
                break;
            };
            procedure.parameters = parameters;
            if let Some(body) = body {
                procedure.bodies.insert(0, body);
                oldest_kept = older;
            }
        }
        self.procedures[id.index()].checked = Some(procedure);
    }

    /// Has an action's parameters range as an older version's do, where `condition` holds. They must be of the same types.
    fn fall_back_to(
        &mut self,
        (older, member): (&syntax::ProcedureDecl, &Member),
        condition: &Term,
        parameters: &mut [Parameter],
    ) -> Checked<()> {
        let mut slots: Vec<PendingParameter> = Vec::new();
        self.in_frame(Context::new(member.scope, Within::Value), |it| {
            it.picked_parameters(&older.parameters, &mut slots)
        })?;
        let olders = self.parameters_of(&slots)?;
        if !olders
            .iter()
            .map(|it| it.ty)
            .eq(parameters.iter().map(|it| it.ty))
        {
            return Err(Fail::Echo);
        }
        let locals = Vec::from_iter(parameters.iter().map(|it| it.local));
        for (at, parameter) in parameters.iter_mut().enumerate() {
            let either = |mut old: Term, new: Term| {
                let ty = new.ty;
                for (earlier, &local) in olders[..at].iter().zip(&locals) {
                    old = Term::new(
                        TermKind::Let(
                            earlier.local,
                            Term::new(TermKind::Local(local), earlier.ty),
                            old,
                        ),
                        ty,
                    );
                }
                Term::new(TermKind::If(condition.clone(), old, new), ty)
            };
            parameter.source = match (olders[at].source.clone(), parameter.source.clone()) {
                (ParameterSource::Derived(old), ParameterSource::Derived(new)) => {
                    ParameterSource::Derived(either(old, new))
                }
                (ParameterSource::Typed, ParameterSource::Typed) => ParameterSource::Typed,
                (
                    ParameterSource::Picked {
                        range: old,
                        guard: old_guard,
                    },
                    ParameterSource::Picked { range, guard },
                ) => {
                    let old = self.convert(old, range.ty, parameter.site.span)?;
                    let always = || Term::word(1, Sort::Truth);
                    let guard = match (old_guard, guard) {
                        (None, None) => None,
                        (old, new) => Some(either(
                            old.unwrap_or_else(always),
                            new.unwrap_or_else(always),
                        )),
                    };
                    ParameterSource::Picked {
                        range: either(old, range),
                        guard,
                    }
                }
                _ => return Err(Fail::Echo),
            };
        }
        Ok(())
    }

    fn keep_older_movement(&mut self, kind: KindId, suspended: StoreId) {
        let Some(mut has_fallen_back) = self.suspension(self.kinds[kind.index()].1, suspended)
        else {
            return;
        };
        for movement in self
            .movements
            .iter_mut()
            .filter(|it| it.kind == Some(kind) && it.site.rule.is_none())
        {
            movement.guard = Some(
                movement
                    .guard
                    .take()
                    .into_iter()
                    .fold(has_fallen_back.clone().negated(), and),
            );
        }
        let olders = self.replaced_kinds.get(&kind).cloned().unwrap_or_default();
        for (piece, member) in olders.into_iter().rev() {
            let is_suspended = self.suspension(member, suspended);
            let is_in_force = is_suspended
                .iter()
                .cloned()
                .map(Term::negated)
                .fold(has_fallen_back.clone(), and);
            for line in &piece.movements {
                let scope = Scope {
                    rule: None,
                    ..member.scope
                };
                if let Some(mut movement) = self.if_sound(|it| it.movement(Some(kind), line, scope))
                {
                    movement.guard = Some(
                        movement
                            .guard
                            .take()
                            .into_iter()
                            .fold(is_in_force.clone(), and),
                    );
                    movement.is_fallback = true;
                    self.movements.push(movement);
                }
            }
            let Some(is_suspended) = is_suspended else {
                break;
            };
            has_fallen_back = and(has_fallen_back, is_suspended);
        }
    }
}

fn and(first: Term, second: Term) -> Term {
    Term::builtin(Builtin::And, [first, second], Type::TRUTH)
}
