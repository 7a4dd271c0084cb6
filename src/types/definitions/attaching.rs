//! Attaches the hooks that have been checked to their procedures.

use crate::model::RuleId;
use crate::types::checker::{Checked, Checker, Fail, ProcedureDraft};
use crate::types::{ActionGroupId, Ban, Hook, OwnLayer, ProcedureId, SharedHook, SharedInstead};

/// A hook that has yet to be attached.
pub struct CheckedHook {
    pub target: HookTarget,
    pub kind: Attachment,
    pub hook: Hook,
}

/// What a hook has been checked for.
#[derive(Clone, Copy)]
pub enum HookTarget {
    Procedure(ProcedureId),
    Group(ActionGroupId),
}

/// How a hook is attached to its procedure.
#[derive(Clone, Copy)]
pub enum Attachment {
    Forbid,
    /// The hook lifts the bans of this rule.
    Waive(RuleId),
    Advise,
    Instead,
    After,
}

impl Checker<'_> {
    /// Attaches the hooks, which must be given oldest first, to their procedures.
    pub(super) fn attach_hooks(&mut self, mut hooks: Vec<CheckedHook>) {
        // Waivers go last, so that each finds its bans in place. The sort is stable.
        hooks.sort_by_key(|hook| matches!(hook.kind, Attachment::Waive(_)));
        for CheckedHook { target, kind, hook } in hooks {
            let attached = match target {
                HookTarget::Procedure(id) => self.attach(id, kind, hook),
                HookTarget::Group(id) => self.attach_to_group(id, kind, hook),
            };
            self.report(attached);
        }
    }

    fn attach_to_group(
        &mut self,
        id: ActionGroupId,
        kind: Attachment,
        mut hook: Hook,
    ) -> Checked<()> {
        let members = self.grouping.members[id.index()].clone();
        self.copied.add(members.len(), hook.site.span)?;

        let group = &mut self.grouping.groups[id.index()];
        let at = |index| Some(SharedHook { group: id, index });
        match kind {
            Attachment::Instead => {
                hook.shared = at(group.insteads.len());
                group.insteads.push(SharedInstead {
                    hook: hook.clone(),
                    own_layers: own_layers(&self.procedures, &members),
                });
            }
            Attachment::After => {
                hook.shared = at(group.afters.len());
                group.afters.push(hook.clone());
            }
            Attachment::Forbid => {
                hook.shared = at(group.bans.len());
                group.bans.push(as_ban(hook.clone()));
            }
            Attachment::Waive(_) | Attachment::Advise => {
                debug_assert!(false, "waivers and advice are never shared");
            }
        }

        for member in members {
            if let Some(procedure) = &mut self.procedures[member.index()].checked {
                procedure.group = Some(id);
            }
            self.attach(member, kind, hook.clone())?;
        }
        Ok(())
    }

    fn attach(&mut self, id: ProcedureId, kind: Attachment, hook: Hook) -> Checked<()> {
        // A procedure that is not there has had its error reported.
        let procedure = self.procedures[id.index()].checked.as_mut();
        let procedure = procedure.ok_or(Fail::Echo)?;
        match kind {
            Attachment::Instead => procedure.insteads.push(hook),
            Attachment::Advise => procedure.advice.push(hook),
            Attachment::After => procedure.afters.push(hook),
            Attachment::Forbid => procedure.bans.push(as_ban(hook)),
            Attachment::Waive(rule) => {
                for ban in &mut procedure.bans {
                    if ban.site.rule == Some(rule) {
                        self.copied.add(1, hook.site.span)?;
                        ban.waivers.push((hook.site, hook.guard.clone()));
                        // The waiver is this action's own, so the ban now is too.
                        ban.shared = None;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The newest layer of each action whose newest is not a shared hook.
fn own_layers(drafts: &[ProcedureDraft], members: &[ProcedureId]) -> Vec<OwnLayer> {
    let mut layers = Vec::new();
    for &member in members {
        if let Some(procedure) = &drafts[member.index()].checked
            && let Some(action) = procedure.action
            && procedure
                .insteads
                .last()
                .is_none_or(|hook| hook.shared.is_none())
        {
            layers.push(OwnLayer {
                procedure: member,
                action,
                instead_count: procedure.insteads.len(),
            });
        }
    }
    layers
}

fn as_ban(hook: Hook) -> Ban {
    Ban {
        site: hook.site,
        guard: hook.guard,
        waivers: Vec::new(),
        shared: hook.shared,
    }
}
