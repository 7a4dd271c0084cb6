//! All the code that some code can come to run, through defs, procedures, hooks and movement.

use std::collections::HashSet;

use super::{
    Builtin, DefId, ParameterSource, Primitive, ProcedureId, Rules, Step, StepKind, StoreId,
    Target, Term, TermKind, all_steps,
};

/// Every term and step that some code can come to run, its own included.
pub struct Uses<'r> {
    rules: &'r Rules,
    pub terms: Vec<&'r Term>,
    pub steps: Vec<&'r Step>,
    /// Whether to go into the moves that `can` and `afterwards` ask about.
    follows_lookahead: bool,
    /// The units that have been reached, whether or not their code has been added yet.
    reached: HashSet<CodeUnit>,
    /// The units whose code has yet to be added.
    pending: Vec<CodeUnit>,
}

/// Code that a term or a step can lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CodeUnit {
    /// A version of a def, and so every older one.
    Def(DefId),
    /// What runs when a procedure is called.
    Effects(ProcedureId),
    /// What decides which of an action's moves are legal.
    Legality(ProcedureId),
    /// Every line of movement.
    Movement,
    /// What one `repeats` names.
    Repeats(usize),
}

impl Rules {
    /// What some terms and steps use.
    pub fn uses<'r>(
        &'r self,
        terms: impl IntoIterator<Item = &'r Term>,
        steps: &'r [Step],
    ) -> Uses<'r> {
        let mut uses = Uses::with_lookahead(self);
        uses.add_terms(terms);
        uses.add_steps(steps);
        uses.complete()
    }

    /// What some terms and steps use, but for the moves that `can` and `afterwards` only ask about.
    pub fn uses_without_lookahead<'r>(
        &'r self,
        terms: impl IntoIterator<Item = &'r Term>,
        steps: &'r [Step],
    ) -> Uses<'r> {
        let mut uses = Uses::without_lookahead(self);
        uses.add_terms(terms);
        uses.add_steps(steps);
        uses.complete()
    }

    /// What a call of a procedure uses.
    pub fn uses_of_procedure(&self, id: ProcedureId) -> Uses<'_> {
        let mut uses = Uses::with_lookahead(self);
        uses.reach(CodeUnit::Effects(id));
        uses.complete()
    }

    /// What the conditions and bodies of every `when` use, but for the moves that `can` and
    /// `afterwards` only ask about.
    pub fn uses_of_whens(&self) -> Uses<'_> {
        let mut uses = Uses::without_lookahead(self);
        for when in &self.whens {
            uses.add_terms(when.terms());
            uses.add_steps(&when.body);
        }
        uses.complete()
    }

    /// Whether a step is a `win` that is not written as a draw.
    pub fn gives_a_win(&self, step: &StepKind) -> bool {
        let names_somebody = |winners: &Term| {
            let mut terms = self.all_used_by(winners).into_iter();
            terms.any(|term| !matches!(*term.kind, TermKind::Call(..) | TermKind::Blank))
        };
        match step {
            StepKind::Call(id, winners) => {
                *id == self.core.win && winners.iter().any(names_somebody)
            }
            _ => false,
        }
    }

    /// A term and all those within it, including what a `repeats` names.
    pub fn terms_within<'r>(&'r self, term: &'r Term) -> Vec<&'r Term> {
        let mut found = Vec::new();
        for inner in term.all() {
            if let TermKind::Repeats(index) = *inner.kind {
                let (_, named) = &self.repeats[index];
                found.extend(named.iter().flat_map(Term::all));
            }
            found.push(inner);
        }
        found
    }

    /// A term and all those within it, and within every version of the defs that it uses. Unlike
    /// [`Rules::uses`], this follows neither movement nor moves.
    pub fn all_used_by<'r>(&'r self, term: &'r Term) -> Vec<&'r Term> {
        let mut found = self.terms_within(term);
        let mut followed = HashSet::new();
        let mut index = 0;
        while let Some(term) = found.get(index) {
            index += 1;
            let TermKind::Call(id, _) = *term.kind else {
                continue;
            };

            // Once a version has been followed, so have all the older ones.
            let mut versions = Vec::new();
            let mut next = Some(id);
            while let Some(id) = next
                && followed.insert(id)
            {
                let def = self.def(id);
                versions.push(def);
                next = def.replaces.as_ref().map(|&(older, _)| older);
            }
            for def in &versions {
                found.extend(def.body.all());
            }
            for def in &versions {
                if let Some((_, Some(guard))) = &def.replaces {
                    found.extend(guard.all());
                }
            }
        }
        found
    }
}

impl<'r> Uses<'r> {
    /// Whether any of the code names that variable or zone in a term.
    pub fn reads(&self, store: StoreId) -> bool {
        self.terms
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Store(id, _) if id == store))
    }

    /// Whether any of the code assigns to that variable.
    pub fn writes(&self, store: StoreId) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.kind, StepKind::Set(Target::Var(id, _), _) if id == store))
    }

    /// Whether any of the code rolls, shuffles or asks.
    pub fn is_unforeseeable(&self) -> bool {
        let shuffles = self
            .steps
            .iter()
            .any(|step| matches!(step.kind, StepKind::Effect(Primitive::Shuffle, _)));
        shuffles || self.terms.iter().any(|term| term.is_roll_or_question())
    }

    fn with_lookahead(rules: &'r Rules) -> Uses<'r> {
        Uses {
            rules,
            terms: Vec::new(),
            steps: Vec::new(),
            follows_lookahead: true,
            reached: HashSet::new(),
            pending: Vec::new(),
        }
    }

    fn without_lookahead(rules: &'r Rules) -> Uses<'r> {
        Uses {
            follows_lookahead: false,
            ..Uses::with_lookahead(rules)
        }
    }

    /// Adds the code of every unit that has been reached, and of those that it reaches in turn.
    fn complete(mut self) -> Uses<'r> {
        let rules = self.rules;
        while let Some(unit) = self.pending.pop() {
            match unit {
                CodeUnit::Def(id) => self.add_def(id),
                CodeUnit::Effects(id) => self.add_effects(id),
                CodeUnit::Legality(id) => self.add_legality(id),
                CodeUnit::Movement => {
                    for movement in &rules.movements {
                        self.add_terms(movement.terms());
                    }
                }
                CodeUnit::Repeats(index) => {
                    let (_, named) = &rules.repeats[index];
                    self.add_terms(named);
                }
            }
        }
        self
    }

    fn reach(&mut self, unit: CodeUnit) {
        if self.reached.insert(unit) {
            self.pending.push(unit);
        }
    }

    fn add_terms(&mut self, terms: impl IntoIterator<Item = &'r Term>) {
        for term in terms {
            self.add_term(term);
        }
    }

    fn add_term(&mut self, outermost: &'r Term) {
        for term in outermost.all() {
            self.terms.push(term);
            match &*term.kind {
                TermKind::Call(id, _) => self.reach(CodeUnit::Def(*id)),
                TermKind::Can(_, actions) if self.follows_lookahead => {
                    for (id, _) in actions {
                        self.reach(CodeUnit::Legality(*id));
                    }
                }
                TermKind::Afterwards(id, _) if self.follows_lookahead => {
                    self.reach(CodeUnit::Effects(*id));
                }
                TermKind::Repeats(index) => self.reach(CodeUnit::Repeats(*index)),
                TermKind::Builtin(builtin, _) if reads_movement(*builtin) => {
                    self.reach(CodeUnit::Movement);
                }
                _ => {}
            }
        }
    }

    fn add_steps(&mut self, steps: &'r [Step]) {
        for step in all_steps(steps) {
            self.steps.push(step);
            self.add_terms(step.terms());
            if let StepKind::Call(id, _) = step.kind {
                self.reach(CodeUnit::Effects(id));
            }
        }
    }

    fn add_def(&mut self, id: DefId) {
        let def = self.rules.def(id);
        self.add_term(&def.body);
        if let Some((older, guard)) = &def.replaces {
            self.add_terms(guard);
            self.reach(CodeUnit::Def(*older));
        }
    }

    fn add_effects(&mut self, id: ProcedureId) {
        let procedure = &self.rules.procedures[id.index()];
        for parameter in &procedure.parameters {
            if let ParameterSource::Derived(value) = &parameter.source {
                self.add_term(value);
            }
        }
        for hook in procedure.hooks_run_by_call() {
            self.add_terms(&hook.guard);
            self.add_steps(&hook.body);
        }
    }

    fn add_legality(&mut self, id: ProcedureId) {
        let procedure = &self.rules.procedures[id.index()];
        for parameter in &procedure.parameters {
            self.add_terms(parameter.source.terms());
        }
        for ban in &procedure.bans {
            self.add_terms(&ban.guard);
            for (_, guard) in &ban.waivers {
                self.add_terms(guard);
            }
        }
    }
}

/// Whether a builtin gets its answer from the lines of movement.
fn reads_movement(builtin: Builtin) -> bool {
    matches!(
        builtin,
        Builtin::Moves | Builtin::OwnMoves | Builtin::Attacks | Builtin::Attackers
    )
}
