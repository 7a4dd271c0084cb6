//! Procedures and actions: their parameters, notation and bodies.

use crate::link::Scope;
use crate::model::{Problem, Site, Span, Type, listed};
use crate::syntax::{self, DeclarationKind, ExpressionKind, Name};
use crate::types::checker::{
    CORE, Checked, Checker, Context, Fail, Lazy, PendingParameter, Within,
};
use crate::types::{
    CheckedProbe, DefId, Hook, NotationPart, Parameter, ParameterSource, Probe, Procedure,
    ProcedureId, Role, TermKind,
};

impl Checker<'_> {
    /// A parameter with no written type has that of its first argument, so callers go first.
    pub fn check_procedures(&mut self, probes: &[Probe]) {
        let mut hooks: Vec<_> = self
            .set
            .members
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it.declaration.kind, DeclarationKind::Hook(_)))
            .collect();
        let mut procedures: Vec<_> = (0..self.procedures.len()).map(ProcedureId::new).collect();
        let mut checked_hooks = Vec::new();
        self.check_other_members();
        let mut patient = true;
        loop {
            let waiting = procedures.len() + hooks.len();
            procedures.retain(|&id| {
                let ready = self.procedure_is_ready(id) || !patient;
                if ready {
                    let procedure = self.procedure(id);
                    self.procedures[id.index()].checked = self.report(procedure);
                }
                !ready
            });
            hooks.retain(|&(age, member)| {
                let ready = self.hook_is_ready(member) || !patient;
                if ready {
                    checked_hooks.extend(self.hook(member).into_iter().map(|hook| (age, hook)));
                }
                !ready
            });
            let progress =
                self.check_ready_defs(patient) || procedures.len() + hooks.len() < waiting;
            if !patient {
                break;
            }
            patient = progress;
        }
        checked_hooks.sort_by_key(|&(age, _)| age);
        self.attach(checked_hooks.into_iter().map(|(_, hook)| hook).collect());
        let letters = self.check_letters();
        self.report(letters);
        for probe in probes {
            let checked = self.probe(probe);
            if let Some(checked) = self.report(checked) {
                self.probes.push(checked);
            }
        }
    }

    fn check_ready_defs(&mut self, patient: bool) -> bool {
        let mut progress = false;
        for id in (0..self.defs.len()).map(DefId::new) {
            if matches!(self.defs[id.index()].checked, Lazy::Waiting)
                && (!patient
                    || self
                        .def_slots(id)
                        .map_or(true, |slots| self.knows_types(&slots)))
            {
                let checked = self.def(id);
                self.report(checked);
                progress = true;
            }
        }
        progress
    }

    pub fn procedure_is_ready(&mut self, id: ProcedureId) -> bool {
        self.procedure_slots(id)
            .map_or(true, |slots| self.knows_types(&slots))
    }

    /// The version whose parameters count: a `to` keeps its first, and an action takes its newest.
    fn leading_version(&self, id: ProcedureId) -> usize {
        let draft = &self.procedures[id.index()];
        if draft.action.is_some() {
            draft.versions.len() - 1
        } else {
            0
        }
    }

    pub fn procedure_slots(&mut self, id: ProcedureId) -> Checked<Vec<PendingParameter>> {
        let draft = &self.procedures[id.index()];
        let ((procedure, member), extensions) = (
            draft.versions[self.leading_version(id)],
            draft.extensions.clone(),
        );
        let work = |it: &mut Self| {
            if procedure.role == Role::Procedure {
                return it.passed_parameters(&procedure.parameters);
            }
            let mut slots = Vec::new();
            it.picked_parameters(&procedure.parameters, &mut slots)?;
            for extension in extensions {
                if let DeclarationKind::Extend { parameters, .. } = &extension.declaration.kind {
                    it.frame.scope = extension.scope;
                    it.picked_parameters(parameters, &mut slots)?;
                }
            }
            match slots
                .iter()
                .find(|slot| matches!(slot.source, ParameterSource::Typed))
            {
                Some(slot) if procedure.role == Role::Action => Err(Problem::at(
                    slot.site.span,
                    "an action's moves must be listed, so it cannot take any text",
                )
                .hint("make it an `aside`, or give the texts to pick from with `in`")
                .into()),
                _ => Ok(slots),
            }
        };
        self.force(
            &procedure.name,
            Context::new(member.scope, Within::Value),
            |it| &mut it.procedures[id.index()].parameters,
            work,
        )?;
        self.procedures[id.index()]
            .parameters
            .done()
            .cloned()
            .ok_or(Fail::Echo)
    }

    fn procedure(&mut self, id: ProcedureId) -> Checked<Procedure> {
        let slots = self.procedure_slots(id)?;
        let parameters = self.parameters_of(&slots)?;
        let versions = self.procedures[id.index()].versions.clone();
        let (leading, member) = versions[self.leading_version(id)];
        // A version that the next one never passes on to is not part of the game.
        let oldest = (1..versions.len())
            .rev()
            .find(|&at| !passes_on(&versions[at].0.body))
            .unwrap_or(0);
        let bodies = (oldest..versions.len())
            .map(|at| self.version_body(id, at))
            .collect::<Checked<_>>()?;
        Ok(Procedure {
            name: leading.name.text.clone(),
            role: leading.role,
            action: self.procedures[id.index()].action,
            sentence: leading.sentence.clone(),
            site: Site {
                span: member.declaration.span,
                rule: member.scope.rule,
            },
            own_parameters: leading.parameters.len(),
            notation: self.notation(id, leading, &parameters)?,
            parameters,
            bodies,
            insteads: Vec::new(),
            afters: Vec::new(),
            bans: Vec::new(),
            advice: Vec::new(),
        })
    }

    pub fn version_body(&mut self, id: ProcedureId, at: usize) -> Checked<Hook> {
        let versions = &self.procedures[id.index()].versions;
        let (version, member) = versions[at];
        let own_parameters = versions[self.leading_version(id)].0.parameters.len();
        let mut slots = self.procedure_slots(id)?;
        slots.truncate(own_parameters);
        let frame = Context::new(member.scope, Within::Procedure(id));
        self.in_frame(frame.clone(), |it| {
            it.rename(&mut slots, &version.name, &version.parameters)
        })?;
        let body = self.in_frame(
            Context {
                has_previous: at > 0,
                ..frame.with(&slots)
            },
            |it| it.block(&version.body),
        );
        Ok(Hook {
            site: Site {
                span: member.declaration.span,
                rule: member.scope.rule,
            },
            guard: None,
            body,
        })
    }

    fn notation(
        &self,
        id: ProcedureId,
        procedure: &syntax::ProcedureDecl,
        parameters: &[Parameter],
    ) -> Checked<Vec<NotationPart>> {
        let extensions = self.procedures[id.index()]
            .extensions
            .iter()
            .filter_map(|it| match &it.declaration.kind {
                DeclarationKind::Extend {
                    parameters,
                    written,
                    ..
                } => Some((parameters.len(), written)),
                _ => None,
            });
        let mut notation = Vec::from_iter(
            procedure
                .written
                .is_none()
                .then(|| NotationPart::Words(procedure.name.text.clone())),
        );
        let mut start = 0;
        for (count, written) in [(procedure.parameters.len(), &procedure.written)]
            .into_iter()
            .chain(extensions)
        {
            let picked = (start..start + count).filter(|&at| !parameters[at].is_derived());
            match written {
                Some(written) => notation.extend(template(written, parameters, picked.collect())?),
                None => notation.extend(picked.map(|parameter| NotationPart::Value {
                    parameter,
                    spaced: true,
                })),
            }
            start += count;
        }
        let is_typed = |part: &&NotationPart| matches!(part, &&NotationPart::Value { parameter, .. } if matches!(parameters[parameter].source, ParameterSource::Typed));
        if notation.iter().rev().skip(1).any(|part| is_typed(&part)) {
            let problem = Problem::at(
                procedure.name.span,
                "nothing can be written after words that are freely typed",
            );
            return Err(problem.hint("put the `text` last").into());
        }
        Ok(notation)
    }

    fn probe(&mut self, probe: &Probe) -> Checked<CheckedProbe> {
        let scope = |span: Span| Scope {
            file: span.file,
            rule: None,
            std: false,
            added: false,
        };
        match probe {
            Probe::Statement(statement) => {
                let frame = Context::new(scope(statement.span), Within::Effects);
                Ok(CheckedProbe::Steps(self.in_frame(frame, |it| {
                    it.block(std::slice::from_ref(statement))
                })))
            }
            Probe::Value(value) | Probe::Builtin(value) => {
                let scope = if matches!(probe, Probe::Builtin(_)) {
                    CORE
                } else {
                    scope(value.span)
                };
                self.in_frame(Context::new(scope, Within::Value), |it| {
                    Ok(CheckedProbe::Value(
                        it.site(value.span),
                        it.infer(value, None)?,
                        None,
                    ))
                })
            }
            Probe::Condition(condition) => {
                self.in_frame(Context::new(scope(condition.span), Within::Value), |it| {
                    let holds = it.check(condition, Type::TRUTH)?;
                    let mut comparison = condition;
                    while let ExpressionKind::Not(inner) = &*comparison.kind {
                        comparison = inner;
                    }
                    let subject = match &*comparison.kind {
                        ExpressionKind::Binary(_, left, right) => {
                            [left, right].into_iter().find_map(|side| {
                                let term = it.infer(side, None).ok().filter(|term| {
                                    !matches!(*term.kind, TermKind::Word(_) | TermKind::Card(_))
                                })?;
                                Some((side.span, term))
                            })
                        }
                        _ => None,
                    };
                    Ok(CheckedProbe::Value(it.site(condition.span), holds, subject))
                })
            }
        }
    }
}

pub fn passes_on(body: &[syntax::Statement]) -> bool {
    use syntax::StatementKind::{Assign, Call, For, If, Let, Repeat, While};
    body.iter().any(|statement| match &statement.kind {
        Call(name, _) => name.text == "previous",
        If(arms, otherwise) => arms.iter().any(|(_, body)| passes_on(body)) || passes_on(otherwise),
        For(_, _, body) | While(_, body) | Repeat(_, body) => passes_on(body),
        Let(..) | Assign(..) => false,
    })
}

/// Reads `"{from}{to}"`, which must show each of the parameters `missing` once.
fn template(
    written: &Name,
    parameters: &[Parameter],
    mut missing: Vec<usize>,
) -> Checked<Vec<NotationPart>> {
    let mut parts = Vec::new();
    let mut rest = written.text.as_str();
    while let Some((words, after)) = rest.split_once('{') {
        let (name, after) = after.split_once('}').unwrap_or((after, ""));
        let at = missing
            .iter()
            .position(|&at| parameters[at].name == name.trim())
            .ok_or_else(|| {
                let picked = listed(
                    missing
                        .iter()
                        .map(|&at| format!("`{{{}}}`", parameters[at].name)),
                    "and",
                );
                Problem::at(
                    written.span,
                    format!("`{name}` is not something that a player still has to pick"),
                )
                .maybe_hint(
                    (!missing.is_empty()).then(|| format!("what is left to show is {picked}")),
                )
            })?;
        parts.extend(
            (!words.trim_end().is_empty()).then(|| NotationPart::Words(words.trim_end().into())),
        );
        parts.push(NotationPart::Value {
            parameter: missing.remove(at),
            spaced: words.ends_with(' '),
        });
        rest = after;
    }
    parts.extend((!rest.is_empty()).then(|| NotationPart::Words(rest.into())));
    match missing.first() {
        Some(&at) => Err(Problem::at(
            written.span,
            format!(
                "this does not show which `{}` was picked",
                parameters[at].name
            ),
        )
        .hint(format!("add `{{{}}}`", parameters[at].name))
        .into()),
        None if parts.is_empty() || written.text.contains([';', ':']) => Err(Problem::at(
            written.span,
            "a move is written with at least one character, and without `;` or `:`",
        )
        .into()),
        None => Ok(parts),
    }
}
