//! All the code that some code can come to run, through definitions, procedures, hooks and movement.

use std::collections::HashSet;

use super::walk::all_steps;
use super::{
    Builtin, DefId, ParameterSource, Primitive, ProcedureId, Rules, Step, StepKind, StoreId,
    Target, Term, TermKind,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Def(DefId),
    /// What runs when the procedure is called.
    Effects(ProcedureId),
    /// What decides which of an action's moves are legal.
    Legality(ProcedureId),
    Movement,
    Repeats(usize),
}

pub struct Uses<'r> {
    rules: &'r Rules,
    pub terms: Vec<&'r Term>,
    pub steps: Vec<&'r Step>,
    /// Whether to go into the moves that `can` and `afterwards` ask about.
    follows_other_turns: bool,
    followed: HashSet<Part>,
    waiting: Vec<Part>,
}

impl Rules {
    pub fn uses<'r>(
        &'r self,
        terms: impl IntoIterator<Item = &'r Term>,
        steps: &'r [Step],
    ) -> Uses<'r> {
        let mut uses = Uses::new(self);
        uses.add_terms(terms);
        uses.add_steps(steps);
        uses.completed()
    }

    /// The same, but for the moves that `can` and `afterwards` only ask about.
    pub fn uses_for_real<'r>(
        &'r self,
        terms: impl IntoIterator<Item = &'r Term>,
        steps: &'r [Step],
    ) -> Uses<'r> {
        let mut uses = Uses::new(self);
        uses.follows_other_turns = false;
        uses.add_terms(terms);
        uses.add_steps(steps);
        uses.completed()
    }

    pub fn uses_of_procedure(&self, id: ProcedureId) -> Uses<'_> {
        let mut uses = Uses::new(self);
        uses.follow(Part::Effects(id));
        uses.completed()
    }

    /// What the conditions and bodies of every `when` use, but for the turns that `can` only asks about.
    pub fn uses_of_whens(&self) -> Uses<'_> {
        let mut uses = Uses::new(self);
        uses.follows_other_turns = false;
        for when in &self.whens {
            uses.add_terms(
                when.each
                    .iter()
                    .flat_map(|each| each.terms())
                    .chain([&when.condition]),
            );
            uses.add_steps(&when.body);
        }
        uses.completed()
    }
}

impl<'r> Uses<'r> {
    fn new(rules: &'r Rules) -> Uses<'r> {
        Uses {
            rules,
            terms: Vec::new(),
            steps: Vec::new(),
            follows_other_turns: true,
            followed: HashSet::new(),
            waiting: Vec::new(),
        }
    }

    pub fn reads(&self, store: StoreId) -> bool {
        self.terms
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Store(id, _) if id == store))
    }

    pub fn writes(&self, store: StoreId) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.kind, StepKind::Set(Target::Var(id, _), _) if id == store))
    }

    /// Whether any of it rolls, shuffles or asks.
    pub fn is_unforeseeable(&self) -> bool {
        let shuffles = self
            .steps
            .iter()
            .any(|step| matches!(step.kind, StepKind::Effect(Primitive::Shuffle, _)));
        shuffles
            || self.terms.iter().any(|term| {
                matches!(
                    *term.kind,
                    TermKind::Choose { .. } | TermKind::Builtin(Builtin::Random, _)
                )
            })
    }

    fn follow(&mut self, part: Part) {
        if self.followed.insert(part) {
            self.waiting.push(part);
        }
    }

    fn add_terms(&mut self, terms: impl IntoIterator<Item = &'r Term>) {
        for term in terms.into_iter().flat_map(Term::all) {
            self.terms.push(term);
            match &*term.kind {
                TermKind::Call(id, _) => self.follow(Part::Def(*id)),
                TermKind::Can(..) | TermKind::Afterwards(..) if !self.follows_other_turns => {}
                TermKind::Can(_, actions) => actions
                    .iter()
                    .for_each(|(id, _)| self.follow(Part::Legality(*id))),
                TermKind::Afterwards(id, _) => self.follow(Part::Effects(*id)),
                TermKind::Repeats(id) => self.follow(Part::Repeats(*id)),
                TermKind::Builtin(
                    Builtin::Moves | Builtin::OwnMoves | Builtin::Attacks | Builtin::Attackers,
                    _,
                ) => self.follow(Part::Movement),
                _ => {}
            }
        }
    }

    fn add_steps(&mut self, steps: &'r [Step]) {
        for step in all_steps(steps) {
            self.steps.push(step);
            self.add_terms(step.terms());
            if let StepKind::Call(id, _) = step.kind {
                self.follow(Part::Effects(id));
            }
        }
    }

    fn completed(mut self) -> Uses<'r> {
        while let Some(part) = self.waiting.pop() {
            self.open(part);
        }
        self
    }

    fn open(&mut self, part: Part) {
        let rules = self.rules;
        match part {
            Part::Def(id) => {
                let def = &rules.defs[id.index()];
                self.add_terms([&def.body]);
                if let Some((older, guard)) = &def.replaces {
                    self.add_terms(guard);
                    self.follow(Part::Def(*older));
                }
            }
            Part::Effects(id) => {
                let procedure = &rules.procedures[id.index()];
                for parameter in &procedure.parameters {
                    if let ParameterSource::Derived(term) = &parameter.source {
                        self.add_terms([term]);
                    }
                }
                for hook in procedure
                    .bodies
                    .iter()
                    .chain(&procedure.insteads)
                    .chain(&procedure.afters)
                {
                    self.add_terms(&hook.guard);
                    self.add_steps(&hook.body);
                }
            }
            Part::Legality(id) => {
                let procedure = &rules.procedures[id.index()];
                for parameter in &procedure.parameters {
                    match &parameter.source {
                        ParameterSource::Picked { range, guard } => {
                            self.add_terms(guard.iter().chain([range]))
                        }
                        ParameterSource::Derived(term) => self.add_terms([term]),
                        ParameterSource::ByCaller(_) | ParameterSource::Typed => {}
                    }
                }
                for ban in &procedure.bans {
                    self.add_terms(&ban.guard);
                    self.add_terms(ban.waivers.iter().flat_map(|(_, guard)| guard));
                }
            }
            Part::Movement => {
                for movement in &rules.movements {
                    self.add_terms(
                        movement
                            .guard
                            .iter()
                            .chain(&movement.among)
                            .chain([&movement.cells]),
                    );
                }
            }
            Part::Repeats(id) => self.add_terms(&rules.repeats[id].1),
        }
    }
}
