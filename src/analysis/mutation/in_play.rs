//! Finds the code that has a bearing on play.
//!
//! The rest only tells, shows, spells or advises. No test can be expected to notice an edit to it.

use std::collections::{HashMap, HashSet};
use std::slice;

use crate::model::Span;
use crate::types::{DefId, Primitive, Procedure, Rules, Step, StepKind, Term, TermKind, all_steps};

pub struct CodeInPlay<'r> {
    rules: &'r Rules,
    /// What each expression has been taken to be.
    terms: HashMap<Span, &'r Term>,
    /// The statements, bans, waivers and hooks, by their first lines.
    lines: HashSet<Span>,
    defs: HashSet<DefId>,
    unvisited: Vec<&'r Term>,
}

impl<'r> CodeInPlay<'r> {
    pub fn of(rules: &'r Rules) -> CodeInPlay<'r> {
        let mut code = CodeInPlay {
            rules,
            terms: HashMap::new(),
            lines: HashSet::new(),
            defs: HashSet::new(),
            unvisited: Vec::new(),
        };
        code.add_roots();
        while let Some(term) = code.unvisited.pop() {
            code.visit(term);
        }
        code
    }

    /// The meaning of the expression at a span, if it bears on play.
    pub fn term_at(&self, span: Span) -> Option<&'r Term> {
        self.terms.get(&span).copied()
    }

    /// Whether the expression or the line at a span bears on play.
    pub fn has(&self, span: Span) -> bool {
        self.lines.contains(&span) || self.terms.contains_key(&span)
    }

    fn add_roots(&mut self) {
        let rules = self.rules;
        for procedure in &rules.procedures {
            self.add_procedure(procedure);
        }
        for when in &rules.whens {
            if !is_only_words(&when.body) {
                self.lines.insert(when.site.span);
                self.unvisited.extend(when.terms());
                self.add_steps(&when.body);
            }
        }
        for movement in &rules.movements {
            self.lines.insert(movement.site.span);
            self.unvisited.extend(movement.terms());
        }
        for pack in &rules.packs {
            self.unvisited.push(&pack.copies);
            self.unvisited
                .extend(pack.faces.iter().map(|(_, values)| values));
        }
        let starts = rules.stores.iter().flat_map(|store| &store.start);
        self.unvisited.extend(starts);
        for def in [
            rules.core.next_player,
            rules.core.match_over,
            rules.core.match_winners,
        ] {
            self.add_def(def);
        }
    }

    fn add_procedure(&mut self, procedure: &'r Procedure) {
        for parameter in &procedure.parameters {
            self.unvisited.extend(parameter.source.terms());
        }
        for hook in procedure.bodies.iter().chain(&procedure.afters) {
            if !is_only_words(&hook.body) {
                self.add_line(hook.site.span, &hook.guard);
                self.add_steps(&hook.body);
            }
        }
        // An `instead` matters for what it keeps from running, even if it does nothing itself.
        for hook in &procedure.insteads {
            self.add_line(hook.site.span, &hook.guard);
            self.add_steps(&hook.body);
        }
        for ban in &procedure.bans {
            self.add_line(ban.site.span, &ban.guard);
            for (site, guard) in &ban.waivers {
                self.add_line(site.span, guard);
            }
        }
    }

    fn add_line(&mut self, span: Span, guard: &'r Option<Term>) {
        self.lines.insert(span);
        self.unvisited.extend(guard);
    }

    fn add_steps(&mut self, steps: &'r [Step]) {
        for step in all_steps(steps) {
            if matches!(step.kind, StepKind::Let(..)) || !is_only_words(slice::from_ref(step)) {
                self.lines.insert(step.site.span);
                self.unvisited.extend(step.terms());
            }
        }
    }

    fn add_def(&mut self, id: DefId) {
        let mut next = Some(id);
        while let Some(id) = next
            && self.defs.insert(id)
        {
            let def = self.rules.def(id);
            self.unvisited.push(&def.body);
            next = None;
            // The older version is in force only where a guard fails.
            if let Some((older, Some(guard))) = &def.replaces {
                self.unvisited.push(guard);
                next = Some(*older);
            }
        }
    }

    fn visit(&mut self, term: &'r Term) {
        if let Some(span) = term.span {
            self.terms.entry(span).or_insert(term);
        }
        let rules = self.rules;
        match &*term.kind {
            TermKind::Choose {
                player, options, ..
            } => {
                self.unvisited.extend([player, options]);
                return;
            }
            TermKind::Call(def, _) => self.add_def(*def),
            TermKind::Option(id) => self.unvisited.push(&rules.options[id.index()].default),
            TermKind::Repeats(index) => self.unvisited.extend(&rules.repeats[*index].1),
            _ => {}
        }
        self.unvisited.extend(term.children());
    }
}

/// Whether some steps do nothing but tell or warn.
fn is_only_words(steps: &[Step]) -> bool {
    all_steps(steps).iter().all(|step| {
        let changes_nothing = matches!(
            step.kind,
            StepKind::Effect(
                Primitive::Announce | Primitive::Narrate | Primitive::Warn,
                _
            ) | StepKind::Let(..)
                | StepKind::If(..)
                | StepKind::For(..)
        );
        changes_nothing && !step.terms().into_iter().any(Term::is_unforeseeable)
    })
}
