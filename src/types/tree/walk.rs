//! Going through the typed rules.

use std::collections::HashSet;

use super::{
    Core, Def, Iteration, Parameter, ParameterSource, Primitive, ProcedureId, Role, Rules, Show,
    Step, StepKind, StoreId, Target, Term, TermKind, When,
};
use crate::model::Site;

/// One statement, or what else a declaration says.
pub struct Fragment<'r> {
    pub site: Site,
    pub terms: Vec<&'r Term>,
    pub step: Option<&'r StepKind>,
}

impl Iteration {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.source].into_iter().chain(&self.first)
    }
}

impl Term {
    pub fn parts(&self) -> Vec<&Term> {
        match &*self.kind {
            TermKind::Store(_, terms)
            | TermKind::Call(_, terms)
            | TermKind::Builtin(_, terms)
            | TermKind::Text(_, terms) => terms.iter().collect(),
            TermKind::Face(_, term) | TermKind::Afterwards(_, term) => vec![term],
            TermKind::If(a, b, c)
            | TermKind::Choose {
                player: a,
                prompt: b,
                options: c,
                ..
            } => vec![a, b, c],
            TermKind::Fold {
                each, guard, value, ..
            } => each.terms().chain(guard).chain([value]).collect(),
            TermKind::Can(player, actions) => [player]
                .into_iter()
                .chain(actions.iter().flat_map(|(_, term)| term))
                .collect(),
            TermKind::SeenFrom(first, second) | TermKind::Let(_, first, second) => {
                vec![first, second]
            }
            _ => Vec::new(),
        }
    }

    /// It and all the terms within it.
    pub fn all(&self) -> Vec<&Term> {
        let (mut all, mut opened) = (vec![self], 0);
        while let Some(term) = all.get(opened) {
            all.extend(term.parts());
            opened += 1;
        }
        all
    }
}

impl Step {
    /// Without those of the steps within it.
    pub fn terms(&self) -> Vec<&Term> {
        match &self.kind {
            StepKind::Let(_, term) | StepKind::If(term, ..) | StepKind::While(term, _) => {
                vec![term]
            }
            StepKind::For(each, _) => each.terms().collect(),
            StepKind::Set(Target::Var(_, keys), value) => keys.iter().chain([value]).collect(),
            StepKind::Set(
                Target::Kind(thing) | Target::Owner(thing) | Target::Face(_, thing),
                value,
            ) => vec![thing, value],
            StepKind::Call(_, terms) | StepKind::Effect(_, terms) => terms.iter().collect(),
            StepKind::Previous(terms) => terms.iter().flatten().collect(),
        }
    }
}

/// Some steps, and all those within them.
pub fn all_steps(steps: &[Step]) -> Vec<&Step> {
    let (mut all, mut opened) = (Vec::from_iter(steps), 0);
    while let Some(step) = all.get(opened) {
        match &step.kind {
            StepKind::If(_, then, otherwise) => all.extend(then.iter().chain(otherwise)),
            StepKind::For(_, body) | StepKind::While(_, body) => all.extend(body),
            _ => {}
        }
        opened += 1;
    }
    all
}

/// Whether some steps do nothing but warn, so that play is the same without them.
pub fn only_warn(steps: &[Step]) -> bool {
    let all = all_steps(steps);
    let warns = |step: &&Step| matches!(step.kind, StepKind::Effect(Primitive::Warn, _));
    let is_idle = |step: &&Step| {
        let changes_nothing = warns(step)
            || matches!(
                step.kind,
                StepKind::Let(..) | StepKind::If(..) | StepKind::For(..)
            );
        changes_nothing && !step.terms().into_iter().any(Term::is_unforeseeable)
    };
    all.iter().any(warns) && all.iter().all(is_idle)
}

/// Whether a hook calls `previous`.
pub fn passes_on(steps: &[Step]) -> bool {
    all_steps(steps)
        .iter()
        .any(|step| matches!(step.kind, StepKind::Previous(_)))
}

impl Rules {
    /// All the code of the rules, in no order.
    pub fn lines(&self) -> Vec<Fragment<'_>> {
        let (mut terms, mut blocks) = (Vec::<(Site, Vec<&Term>)>::new(), Vec::<&[Step]>::new());
        for Def {
            site,
            body,
            replaces,
            ..
        } in &self.defs
        {
            terms.push((
                *site,
                replaces
                    .iter()
                    .flat_map(|(_, guard)| guard)
                    .chain([body])
                    .collect(),
            ));
        }
        for procedure in &self.procedures {
            for Parameter { site, source, .. } in &procedure.parameters {
                match source {
                    ParameterSource::Picked { range, guard } => {
                        terms.push((*site, guard.iter().chain([range]).collect()))
                    }
                    ParameterSource::Derived(term) => terms.push((*site, vec![term])),
                    ParameterSource::ByCaller(_) | ParameterSource::Typed => {}
                }
            }
            for hook in [
                &procedure.bodies,
                &procedure.insteads,
                &procedure.afters,
                &procedure.advice,
            ]
            .into_iter()
            .flatten()
            {
                terms.push((hook.site, hook.guard.iter().collect()));
                blocks.push(&hook.body);
            }
            for ban in &procedure.bans {
                terms.push((ban.site, ban.guard.iter().collect()));
                terms.extend(
                    ban.waivers
                        .iter()
                        .map(|(site, guard)| (*site, guard.iter().collect())),
                );
            }
        }
        for When {
            site,
            condition,
            each,
            body,
        } in &self.whens
        {
            terms.push((
                *site,
                each.iter()
                    .flat_map(Iteration::terms)
                    .chain([condition])
                    .collect(),
            ));
            blocks.push(body);
        }
        for Show {
            site,
            text,
            each,
            guard,
        } in &self.shows
        {
            terms.push((
                *site,
                each.iter()
                    .flat_map(Iteration::terms)
                    .chain(guard)
                    .chain([text])
                    .collect(),
            ));
        }
        terms.extend(
            self.stores
                .iter()
                .map(|it| (it.site, it.start.iter().chain(&it.seen_by).collect())),
        );
        terms.extend(
            self.options
                .iter()
                .map(|it| (it.site, it.allowed.iter().chain([&it.default]).collect())),
        );
        terms.extend(self.packs.iter().map(|it| {
            (
                it.site,
                it.faces
                    .iter()
                    .map(|(_, term)| term)
                    .chain([&it.copies])
                    .collect(),
            )
        }));
        terms.extend(self.movements.iter().map(|it| {
            (
                it.site,
                it.guard
                    .iter()
                    .chain(&it.among)
                    .chain([&it.cells])
                    .collect(),
            )
        }));
        let steps = blocks.into_iter().flat_map(all_steps).map(|step| Fragment {
            site: step.site,
            terms: step.terms(),
            step: Some(&step.kind),
        });
        terms
            .into_iter()
            .map(|(site, terms)| Fragment {
                site,
                terms,
                step: None,
            })
            .chain(steps)
            .collect()
    }

    /// The variables that play is likely to change. What an option may switch off is left out.
    pub fn likely_changed(&self, by_asides: bool) -> HashSet<StoreId> {
        let is_optional = |guard: &Term| {
            guard
                .all()
                .iter()
                .any(|term| matches!(*term.kind, TermKind::Option(_)))
        };
        let Core {
            start_round,
            end_round,
            start_turn,
            end_turn,
            stuck,
            refused,
            ..
        } = self.core;
        let is_played = |&id: &usize| {
            self.procedures[id].role == Role::Action
                || by_asides && self.procedures[id].role == Role::Aside
        };
        let mut called = Vec::from_iter(
            (0..self.procedures.len())
                .filter(is_played)
                .map(ProcedureId::new),
        );
        called.extend(
            [start_round, end_round, start_turn, end_turn, stuck]
                .into_iter()
                .chain(by_asides.then_some(refused)),
        );
        let (mut steps, mut changed, mut opened) = (
            Vec::from_iter(self.whens.iter().flat_map(|when| &when.body)),
            HashSet::new(),
            HashSet::new(),
        );
        loop {
            for procedure in called
                .drain(..)
                .filter(|&id| opened.insert(id))
                .map(|id| &self.procedures[id.index()])
            {
                let hooks = [&procedure.bodies, &procedure.insteads, &procedure.afters]
                    .into_iter()
                    .flatten();
                steps.extend(
                    hooks
                        .filter(|hook| !hook.guard.iter().any(is_optional))
                        .flat_map(|hook| &hook.body),
                );
            }
            match steps.pop().map(|step| &step.kind) {
                None => return changed,
                Some(StepKind::If(condition, then, otherwise)) if !is_optional(condition) => {
                    steps.extend(then.iter().chain(otherwise))
                }
                Some(StepKind::For(_, body) | StepKind::While(_, body)) => steps.extend(body),
                Some(StepKind::Call(id, _)) => called.push(*id),
                Some(StepKind::Set(Target::Var(id, _), value)) if !self.is_start(*id, value) => {
                    _ = changed.insert(*id)
                }
                Some(_) => {}
            }
        }
    }

    /// Whether a term is plainly what a variable starts as.
    fn is_start(&self, id: StoreId, term: &Term) -> bool {
        match (
            &*term.kind,
            self.stores[id.index()]
                .start
                .as_ref()
                .map(|start| &*start.kind),
        ) {
            (TermKind::Word(value), Some(TermKind::Word(start))) => value == start,
            (TermKind::Blank, None | Some(TermKind::Blank)) => true,
            _ => false,
        }
    }

    /// A term and all those within it, and within the definitions that it uses.
    pub fn all_used_by<'r>(&'r self, term: &'r Term) -> Vec<&'r Term> {
        let (mut all, mut opened, mut followed) = (self.within(term), 0, HashSet::new());
        while let Some(term) = all.get(opened) {
            if let TermKind::Call(id, _) = *term.kind
                && followed.insert(id)
            {
                let guards = self
                    .versions(id)
                    .filter_map(|def| def.replaces.as_ref()?.1.as_ref());
                all.extend(
                    self.versions(id)
                        .map(|def| &def.body)
                        .chain(guards)
                        .flat_map(Term::all),
                );
            }
            opened += 1;
        }
        all
    }

    /// A term and all those within it, including what a `repeats` names.
    pub fn within<'r>(&'r self, term: &'r Term) -> Vec<&'r Term> {
        let named = |term: &Term| {
            if let TermKind::Repeats(id) = *term.kind {
                &self.repeats[id].1[..]
            } else {
                &[]
            }
        };
        term.all()
            .into_iter()
            .flat_map(|term| named(term).iter().flat_map(Term::all).chain([term]))
            .collect()
    }
}
