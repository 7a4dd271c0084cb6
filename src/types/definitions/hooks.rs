//! What rules attach to the game: hooks, movement and lines to show.

use crate::link::{Member, Scope};
use crate::model::{KindId, Problem, RuleId, Sort, Type};
use crate::syntax::{self, DeclarationKind, HookKind, Name};
use crate::types::checker::{Checked, Checker, Class, Context, Meaning, Within};
use crate::types::{Ban, Hook, Movement, ProcedureId, Role, Rules, Show, When};

/// In a hook or after `can`, it stands for every action.
const ANY_ACTION: &str = "act";

pub struct CheckedHook {
    on: ProcedureId,
    kind: Attachment,
    hook: Hook,
}

#[derive(Clone, Copy)]
enum Attachment {
    Forbid,
    Waive(RuleId),
    Advise,
    Instead,
    After,
}

impl Checker<'_> {
    fn targets_named(&self, name: &Name, verb: Option<&str>) -> Checked<Vec<ProcedureId>> {
        if name.text == ANY_ACTION && self.lookup_class(name, Class::Procedure)?.is_none() {
            let actions = self
                .procedures
                .iter()
                .enumerate()
                .filter(|(_, it)| it.versions[0].0.role == Role::Action);
            return Ok(actions.map(|(id, _)| ProcedureId::new(id)).collect());
        }
        let (id, symbol) = self.procedure_named(name)?;
        verb.map_or(Ok(()), |verb| self.refuse_if_fixed(&symbol, name, verb))?;
        Ok(vec![id])
    }

    pub fn actions_named(&self, name: &Name) -> Checked<Vec<ProcedureId>> {
        let ids = self.targets_named(name, None)?;
        if ids
            .iter()
            .any(|id| self.procedures[id.index()].action.is_none())
        {
            return Err(Problem::at(
                name.span,
                format!(
                    "`{}` is a procedure, and not an action that a player picks",
                    name.text
                ),
            )
            .hint(format!(
                "name the action that leads to it, or stop it with `instead of {} if ... {{}}`",
                name.text
            ))
            .into());
        }
        Ok(ids)
    }

    pub fn hook_is_ready(&mut self, member: &Member) -> bool {
        let DeclarationKind::Hook(hook) = &member.declaration.kind else {
            return true;
        };
        self.frame = Context::new(member.scope, Within::Value);
        let targets: Vec<_> = hook
            .targets
            .iter()
            .flat_map(|name| self.targets_named(name, None).unwrap_or_default())
            .collect();
        targets.into_iter().all(|id| self.procedure_is_ready(id))
    }

    pub fn hook(&mut self, member: &Member) -> Vec<CheckedHook> {
        let DeclarationKind::Hook(hook) = &member.declaration.kind else {
            return Vec::new();
        };
        self.frame = Context::new(member.scope, Within::Value);
        let checked = self.hook_on_each(hook, member);
        self.report(checked).unwrap_or_default()
    }

    fn hook_on_each(
        &mut self,
        hook: &syntax::HookDecl,
        member: &Member,
    ) -> Checked<Vec<CheckedHook>> {
        let mut targets = Vec::new();
        for name in &hook.targets {
            targets.extend(self.targets_named(name, Some("hook"))?);
            if matches!(hook.kind, HookKind::Forbid | HookKind::Waive(_)) {
                self.actions_named(name)?;
            }
        }
        let kind = match &hook.kind {
            HookKind::Forbid => Attachment::Forbid,
            HookKind::Advise
                if targets
                    .iter()
                    .any(|id| self.procedures[id.index()].versions[0].0.role != Role::Aside) =>
            {
                return Err(
                    Problem::at(member.declaration.span, "only an aside can be advised").into(),
                );
            }
            HookKind::Advise => Attachment::Advise,
            HookKind::Instead => Attachment::Instead,
            HookKind::After => Attachment::After,
            HookKind::Waive(rule) => return self.waiver(rule, targets, hook, member),
        };
        targets
            .into_iter()
            .map(|on| self.hook_on(on, kind, hook, member))
            .collect()
    }

    fn hook_on(
        &mut self,
        on: ProcedureId,
        kind: Attachment,
        hook: &syntax::HookDecl,
        member: &Member,
    ) -> Checked<CheckedHook> {
        let within = match kind {
            Attachment::Forbid | Attachment::Waive(_) | Attachment::Advise => Within::Ban(on),
            Attachment::Instead | Attachment::After => Within::Procedure(on),
        };
        let frame = Context::new(member.scope, within).with(&self.procedure_slots(on)?);
        self.in_frame(
            Context {
                has_previous: matches!(kind, Attachment::Instead),
                ..frame
            },
            |it| {
                let body = it.block(&hook.body);
                Ok(CheckedHook {
                    on,
                    kind,
                    hook: Hook {
                        site: it.site(member.declaration.span),
                        guard: it.guard(&hook.guard)?,
                        body,
                    },
                })
            },
        )
    }

    /// With no action named, it covers each one that the rule forbids and that its condition makes sense for.
    fn waiver(
        &mut self,
        name: &Name,
        targets: Vec<ProcedureId>,
        hook: &syntax::HookDecl,
        member: &Member,
    ) -> Checked<Vec<CheckedHook>> {
        let Some(Meaning::Rule(rule)) = self
            .visible(&name.text)
            .iter()
            .map(|(_, it)| it.meaning)
            .find(|it| it.class() == Class::Rule)
        else {
            if self
                .set
                .repealed
                .iter()
                .any(|repealed| repealed.rule == name.text)
            {
                return Ok(Vec::new());
            }
            return Err(self
                .unknown(name, "rule", |class| class == Class::Rule)
                .into());
        };
        let mut banned = Vec::new();
        for ban in self
            .set
            .members
            .iter()
            .filter(|it| it.scope.rule == Some(rule))
        {
            let DeclarationKind::Hook(syntax::HookDecl {
                kind: HookKind::Forbid,
                targets,
                ..
            }) = &ban.declaration.kind
            else {
                continue;
            };
            if ban.declaration.fixed && member.scope.added {
                return Err(Problem::at(
                    name.span,
                    format!("`{}` is fixed: an added rule may not waive it", name.text),
                )
                .into());
            }
            let named = |it: &mut Self| {
                Vec::from_iter(
                    targets
                        .iter()
                        .flat_map(|name| it.actions_named(name).unwrap_or_default()),
                )
            };
            banned.extend(self.in_frame(Context::new(ban.scope, Within::Value), named));
        }
        banned.sort_unstable();
        banned.dedup();
        banned.retain(|id| targets.is_empty() || targets.contains(id));
        if banned.is_empty() {
            return Err(Problem::at(
                name.span,
                format!("`{}` has no such ban to lift", name.text),
            )
            .hint("`waive` lifts a rule's `forbid`; to switch a whole rule off, write `repeal`")
            .into());
        }
        let tried: Vec<_> = banned
            .into_iter()
            .map(|on| self.hook_on(on, Attachment::Waive(rule), hook, member))
            .collect();
        if targets.is_empty() && tried.iter().any(Result::is_ok) {
            return Ok(tried.into_iter().flatten().collect());
        }
        tried.into_iter().collect()
    }

    /// `hooks` are oldest first.
    pub fn attach(&mut self, hooks: Vec<CheckedHook>) {
        let (waivers, others): (Vec<_>, Vec<_>) = hooks
            .into_iter()
            .partition(|it| matches!(it.kind, Attachment::Waive(_)));
        for CheckedHook { on, kind, hook } in others.into_iter().chain(waivers) {
            let Some(procedure) = &mut self.procedures[on.index()].checked else {
                continue;
            };
            match kind {
                Attachment::Instead => procedure.insteads.push(hook),
                Attachment::Advise => procedure.advice.push(hook),
                Attachment::After => procedure.afters.push(hook),
                Attachment::Forbid => procedure.bans.push(Ban {
                    site: hook.site,
                    guard: hook.guard,
                    waivers: Vec::new(),
                }),
                Attachment::Waive(rule) => {
                    for ban in procedure
                        .bans
                        .iter_mut()
                        .filter(|ban| ban.site.rule == Some(rule))
                    {
                        ban.waivers.push((hook.site, hook.guard.clone()));
                    }
                }
            }
        }
    }

    pub fn check_other_members(&mut self) {
        for (id, (piece, member)) in self.kinds.clone().into_iter().enumerate() {
            for movement in &piece.movements {
                let checked = self.movement(
                    Some(KindId::new(id)),
                    movement,
                    Scope {
                        rule: None,
                        ..member.scope
                    },
                );
                let checked = self.report(checked);
                self.movements.extend(checked);
            }
        }
        for member in &self.set.members {
            self.frame = Context::new(member.scope, Within::Value);
            let checked = self.other_member(member);
            self.report(checked);
        }
    }

    fn other_member(&mut self, member: &Member) -> Checked<()> {
        let site = self.site(member.declaration.span);
        match &member.declaration.kind {
            DeclarationKind::Movement(name, movement) => {
                let movement = self.added_movement(name, movement, member.scope)?;
                self.movements.push(movement);
            }
            DeclarationKind::When {
                condition,
                each,
                body,
            } => {
                let each = each.as_ref().map(|each| self.each(each)).transpose()?;
                if let Some(each) = each.as_ref().filter(|each| !each.source.ty.is_set()) {
                    let problem = Problem::at(
                        site.span,
                        format!(
                            "`when` cannot watch each {}",
                            self.components.type_name(Type::One(each.source.ty.sort()))
                        ),
                    );
                    return Err(problem.hint("give it a set, such as `players`").into());
                }
                let body = self.in_frame(
                    Context {
                        within: Within::Effects,
                        ..self.frame.clone()
                    },
                    |it| it.block(body),
                );
                let condition = self.check(condition, Type::TRUTH)?;
                self.whens.push(When {
                    site,
                    condition,
                    each,
                    body,
                });
            }
            DeclarationKind::Show { text, each, guard } => {
                let each = each.as_ref().map(|each| self.each(each)).transpose()?;
                let show = Show {
                    site,
                    each,
                    text: self.check(text, Type::TEXT)?,
                    guard: self.guard(guard)?,
                };
                self.shows.push(show);
            }
            _ => {}
        }
        Ok(())
    }

    /// A line for one kind, for each of those that a `def` gives, or with `piece`, for every kind.
    fn added_movement(
        &mut self,
        name: &Name,
        line: &syntax::MovementDecl,
        scope: Scope,
    ) -> Checked<Movement> {
        if let Some(Meaning::Kind(kind)) = self
            .lookup_class(name, Class::Kind)?
            .map(|symbol| symbol.meaning)
        {
            return self.movement(Some(kind), line, scope);
        }
        if name.text == "piece" {
            return self.movement(None, line, scope);
        }
        if self.callable(name, 0)?.is_none() {
            return Err(self
                .unknown(name, "piece", |class| class == Class::Kind)
                .into());
        }
        let kinds = self.call(name, &[], Some(Type::Set(Sort::Kind)))?;
        let kinds = self.convert(kinds, Type::Set(Sort::Kind), name.span)?;
        Ok(Movement {
            among: Some(kinds),
            ..self.movement(None, line, scope)?
        })
    }

    pub fn movement(
        &mut self,
        kind: Option<KindId>,
        movement: &syntax::MovementDecl,
        scope: Scope,
    ) -> Checked<Movement> {
        self.frame = Context::new(scope, Within::Movement);
        self.frame.locals.push(("piece".into(), Rules::mover()));
        let (cells, guard) = (
            self.check(&movement.cells, Type::CELLS)?,
            self.guard(&movement.guard)?,
        );
        Ok(Movement {
            site: self.site(movement.span),
            kind,
            verb: movement.verb,
            cells,
            guard,
            among: None,
            is_fallback: false,
        })
    }
}
