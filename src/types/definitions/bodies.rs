//! The order in which procedures, hooks and defs are checked.
//!
//! A parameter with no written type has that of its first argument, so a body is postponed for as
//! long as another body might give it one. The bodies are gone through round and round, but one
//! that is postponed is not looked at again until its parameter has a type.

use std::collections::{BTreeSet, HashMap};
use std::mem::take;

use super::attaching::CheckedHook;
use crate::syntax::{DeclarationKind, HookDecl};
use crate::types::checker::{Checker, Context, Declared, Lazy, Within};
use crate::types::{DefId, LocalId, ProcedureId};

#[derive(Clone, Copy)]
enum DefinitionBody<'a> {
    Procedure(ProcedureId),
    Hook(Declared<'a, HookDecl>),
    Def(DefId),
}

/// Each hook that has been checked, with the index of its body.
type CheckedHooks = Vec<(usize, CheckedHook)>;

impl<'a> Checker<'a> {
    /// Checks every procedure, hook and def.
    pub(super) fn check_bodies(&mut self) {
        let bodies = self.list_bodies();
        let mut hooks = CheckedHooks::new();
        for index in self.check_typed_bodies(&bodies, &mut hooks) {
            self.check_body(index, bodies[index], &mut hooks);
        }

        // Hooks are attached in the order of their declarations, whichever was checked first.
        hooks.sort_by_key(|&(index, _)| index);
        self.attach_hooks(hooks.into_iter().map(|(_, hook)| hook).collect());
    }

    fn list_bodies(&self) -> Vec<DefinitionBody<'a>> {
        let procedures = (0..self.procedures.len()).map(ProcedureId::new);
        let mut bodies: Vec<_> = procedures.map(DefinitionBody::Procedure).collect();
        for member in &self.set.members {
            if let DeclarationKind::Hook(syntax) = &member.declaration.kind {
                bodies.push(DefinitionBody::Hook(Declared { syntax, member }));
            }
        }
        bodies.extend(
            (0..self.defs.len())
                .map(DefId::new)
                .map(DefinitionBody::Def),
        );
        bodies
    }

    /// Checks each body once its parameters have types, and gives the indices of those left over.
    fn check_typed_bodies(
        &mut self,
        bodies: &[DefinitionBody],
        hooks: &mut CheckedHooks,
    ) -> BTreeSet<usize> {
        let mut to_try: BTreeSet<_> = (0..bodies.len()).collect();
        let mut postponed = HashMap::<LocalId, Vec<usize>>::new();
        let mut index = 0;
        while let Some(&next) = to_try.range(index..).next().or(to_try.first()) {
            index = next;
            to_try.remove(&index);
            match self.awaited_parameter(bodies[index]) {
                Some(local) => postponed.entry(local).or_default().push(index),
                None => self.check_body(index, bodies[index], hooks),
            }
            for local in take(&mut self.newly_typed) {
                to_try.extend(postponed.remove(&local).unwrap_or_default());
            }
        }
        postponed.into_values().flatten().collect()
    }

    /// A parameter that a body sees, and that has no type yet.
    fn awaited_parameter(&mut self, body: DefinitionBody) -> Option<LocalId> {
        match body {
            DefinitionBody::Procedure(id) => self.untyped_parameter_of_procedure(id),
            DefinitionBody::Hook(hook) => {
                self.frame = Context::new(hook.member.scope, Within::Value);
                self.untyped_parameter_of_hook(hook.syntax)
            }
            DefinitionBody::Def(id) if self.is_unchecked(id) => self.untyped_parameter_of_def(id),
            DefinitionBody::Def(_) => None,
        }
    }

    fn check_body(&mut self, index: usize, body: DefinitionBody, hooks: &mut CheckedHooks) {
        match body {
            DefinitionBody::Procedure(id) => {
                let procedure = self.check_procedure(id);
                self.procedures[id.index()].checked = self.report(procedure);
            }
            DefinitionBody::Hook(hook) => {
                self.frame = Context::new(hook.member.scope, Within::Value);
                let checked = self.check_hook(hook);
                for checked in self.report(checked).unwrap_or_default() {
                    hooks.push((index, checked));
                }
            }
            DefinitionBody::Def(id) if self.is_unchecked(id) => {
                let checked = self.check_def(id);
                self.report(checked);
            }
            DefinitionBody::Def(_) => {}
        }
    }

    /// A def is checked out of turn if another body needs its type.
    fn is_unchecked(&self, id: DefId) -> bool {
        matches!(self.defs[id.index()].checked, Lazy::Waiting)
    }
}
