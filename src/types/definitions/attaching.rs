//! Attaches the hooks that have been checked to their procedures.

use std::collections::HashMap;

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

/// The rule and the index of each of an action's bans, sorted so that a rule's are found quickly.
struct BansByRule(Vec<(Option<RuleId>, usize)>);

impl BansByRule {
    fn new(bans: &[Ban]) -> BansByRule {
        let rules = bans.iter().map(|ban| ban.site.rule);
        let mut entries: Vec<_> = rules.zip(0..).collect();
        entries.sort_unstable();
        BansByRule(entries)
    }

    fn of(&self, rule: RuleId) -> &[(Option<RuleId>, usize)] {
        let start = self.0.partition_point(|&(other, _)| other < Some(rule));
        let end = self.0.partition_point(|&(other, _)| other <= Some(rule));
        &self.0[start..end]
    }
}

impl Checker<'_> {
    /// Attaches the hooks, which must be given oldest first, to their procedures.
    pub(super) fn attach_hooks(&mut self, hooks: Vec<CheckedHook>) {
        // Waivers go last, so that each finds its bans in place.
        let mut waivers = Vec::new();
        for CheckedHook { target, kind, hook } in hooks {
            let attached = match (kind, target) {
                (Attachment::Waive(rule), _) => {
                    waivers.push((target, rule, hook));
                    continue;
                }
                (_, HookTarget::Procedure(id)) => self.attach(id, kind, hook),
                (_, HookTarget::Group(id)) => self.attach_to_group(id, kind, hook),
            };
            self.report(attached);
        }

        let mut ban_indices = HashMap::new();
        for (target, rule, waiver) in waivers {
            let attached = self.attach_waiver(target, rule, &waiver, &mut ban_indices);
            self.report(attached);
        }
    }

    fn attach_waiver(
        &mut self,
        target: HookTarget,
        rule: RuleId,
        waiver: &Hook,
        ban_indices: &mut HashMap<ProcedureId, BansByRule>,
    ) -> Checked<()> {
        let actions = match target {
            HookTarget::Procedure(id) => vec![id],
            HookTarget::Group(id) => {
                for ban in &mut self.grouping.groups[id.index()].bans {
                    if ban.site.rule == Some(rule) {
                        self.copied.add(1, waiver.site.span)?;
                        ban.waivers.push((waiver.site, waiver.guard.clone()));
                    }
                }
                self.grouping.members[id.index()].clone()
            }
        };

        for id in actions {
            let procedure = self.procedures[id.index()].checked.as_mut();
            let bans = &mut procedure.ok_or(Fail::Echo)?.bans;
            let by_rule = ban_indices
                .entry(id)
                .or_insert_with(|| BansByRule::new(bans));
            for &(_, index) in by_rule.of(rule) {
                self.copied.add(1, waiver.site.span)?;
                bans[index]
                    .waivers
                    .push((waiver.site, waiver.guard.clone()));
                // A ban with a waiver that is this action's own is its own too.
                if matches!(target, HookTarget::Procedure(_)) {
                    bans[index].shared = None;
                }
            }
        }
        Ok(())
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
                debug_assert!(false, "a group has no list of waivers or of advice");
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
            Attachment::Waive(_) => debug_assert!(false, "a waiver is attached to bans"),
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
