//! The second stage, which checks each declaration and the code in it.
//!
//! This file sets the order. A declaration that another needs sooner is checked on demand.
//!
//! - `packs`, `options`, `stores`, `defs` and `procedures` check the things that have names.
//! - `hooks`, `movement` and `whens` check what rules attach to the game.
//! - `action_groups` lets many actions share their hooks on `act`.
//! - `probes` checks code from a test or the prompt.
//! - `annotations`, `parameters` and `notation` check the parts of a declaration's first line.

mod action_groups;
mod annotations;
mod defs;
mod hooks;
mod movement;
mod notation;
mod options;
mod packs;
mod parameters;
mod probes;
mod procedures;
mod stores;
mod whens;

use std::mem::take;

use super::checker::{Checked, Checker, Context, Declared, Lazy, Within};
use super::{DefId, Probe, ProcedureId};
use crate::link::Member;
use crate::syntax::{DeclarationKind, HookDecl};
pub use action_groups::Grouping;
use hooks::CheckedHook;
pub use procedures::calls_previous;

/// The procedures and hooks that have yet to be checked.
struct BodyWorklist<'a> {
    procedures: Vec<ProcedureId>,
    hooks: Vec<NumberedHook<'a>>,
    /// The hooks that have been checked, each with the `order` of its declaration.
    checked_hooks: Vec<(usize, CheckedHook)>,
}

struct NumberedHook<'a> {
    /// Hooks are attached in the order of their declarations, whichever is checked first.
    order: usize,
    declared: Declared<'a, HookDecl>,
}

/// What a pass does with a body whose parameters do not all have types yet.
#[derive(Clone, Copy, PartialEq)]
enum UntypedBodies {
    Postpone,
    Check,
}

impl<'a> BodyWorklist<'a> {
    fn new(members: &'a [Member], procedure_count: usize) -> BodyWorklist<'a> {
        let mut hooks = Vec::new();
        for (order, member) in members.iter().enumerate() {
            if let DeclarationKind::Hook(syntax) = &member.declaration.kind {
                let declared = Declared { syntax, member };
                hooks.push(NumberedHook { order, declared });
            }
        }
        BodyWorklist {
            procedures: (0..procedure_count).map(ProcedureId::new).collect(),
            hooks,
            checked_hooks: Vec::new(),
        }
    }
}

impl Checker<'_> {
    /// Runs this stage.
    pub fn check_definitions(&mut self, probes: &[Probe]) {
        self.check_packs();
        self.check_options();
        self.check_stores();
        self.check_own_movements();
        for member in &self.set.members {
            let checked = self.check_standalone_member(member);
            self.report(checked);
        }
        self.check_bodies();

        let letters = self.refuse_shared_letters();
        self.report(letters);
        self.check_probes(probes);
    }

    /// Checks a member if it is one that nothing calls, and that waits for no parameter's type.
    fn check_standalone_member(&mut self, member: &Member) -> Checked<()> {
        self.frame = Context::new(member.scope, Within::Value);
        let site = self.site(member.declaration.span);
        match &member.declaration.kind {
            DeclarationKind::Movement(name, line) => {
                let movement = self.check_added_movement(name, line, member.scope)?;
                self.movements.push(movement);
            }
            DeclarationKind::When {
                condition,
                each,
                body,
            } => {
                let when = self.check_when(site, condition, each.as_ref(), body)?;
                self.whens.push(when);
            }
            DeclarationKind::Show { text, each, guard } => {
                let show = self.check_show(site, text, each.as_ref(), guard)?;
                self.shows.push(show);
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks every procedure, hook and def. A parameter with no written type has that of its first
    /// argument, so a body is postponed for as long as another body might give it one.
    fn check_bodies(&mut self) {
        let mut worklist = BodyWorklist::new(&self.set.members, self.procedures.len());
        loop {
            let checked_count = self.run_body_pass(&mut worklist, UntypedBodies::Postpone);
            if checked_count == 0 {
                break;
            }
        }
        self.run_body_pass(&mut worklist, UntypedBodies::Check);

        let mut hooks = worklist.checked_hooks;
        hooks.sort_by_key(|&(order, _)| order);
        self.attach_hooks(hooks.into_iter().map(|(_, hook)| hook).collect());
    }

    /// Goes once through the bodies that are waiting, and gives the number that it checked.
    fn run_body_pass(&mut self, worklist: &mut BodyWorklist, untyped: UntypedBodies) -> usize {
        let can_postpone = untyped == UntypedBodies::Postpone;
        let mut checked_count = 0;

        for id in take(&mut worklist.procedures) {
            if can_postpone && !self.is_procedure_ready(id) {
                worklist.procedures.push(id);
                continue;
            }
            let procedure = self.check_procedure(id);
            self.procedures[id.index()].checked = self.report(procedure);
            checked_count += 1;
        }

        for hook in take(&mut worklist.hooks) {
            self.frame = Context::new(hook.declared.member.scope, Within::Value);
            if can_postpone && !self.is_hook_ready(hook.declared.syntax) {
                worklist.hooks.push(hook);
                continue;
            }
            let checked = self.check_hook(hook.declared);
            if let Some(checked) = self.report(checked) {
                let numbered = checked.into_iter().map(|checked| (hook.order, checked));
                worklist.checked_hooks.extend(numbered);
            }
            checked_count += 1;
        }

        for id in (0..self.defs.len()).map(DefId::new) {
            if !matches!(self.defs[id.index()].checked, Lazy::Waiting) {
                continue;
            }
            if can_postpone && !self.is_def_ready(id) {
                continue;
            }
            let checked = self.check_def(id);
            self.report(checked);
            checked_count += 1;
        }
        checked_count
    }
}
