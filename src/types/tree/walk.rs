//! The terms and steps that stand within a term, a step or a declaration. No call is followed.

use std::iter::once;

use super::{
    Builtin, Iteration, Movement, ParameterSource, Step, StepKind, Target, Term, TermKind, When,
};

impl Term {
    /// The term's children: the terms that stand directly within it.
    pub fn children(&self) -> Vec<&Term> {
        match &*self.kind {
            TermKind::Word(_)
            | TermKind::Blank
            | TermKind::Every
            | TermKind::Card(_)
            | TermKind::Pack(_)
            | TermKind::Local(_)
            | TermKind::Me
            | TermKind::Here
            | TermKind::ThisRule
            | TermKind::Option(_)
            | TermKind::Repeats(_)
            | TermKind::Changed(_) => Vec::new(),
            TermKind::Store(_, terms)
            | TermKind::Call(_, terms)
            | TermKind::Builtin(_, terms)
            | TermKind::Text(_, terms) => terms.iter().collect(),
            TermKind::Face(_, term) | TermKind::Afterwards(_, term) => vec![term],
            TermKind::Let(_, value, body) => vec![value, body],
            TermKind::SeenFrom(player, value) => vec![player, value],
            TermKind::If(condition, then, otherwise) => vec![condition, then, otherwise],
            TermKind::Choose {
                player,
                prompt,
                options,
                advice,
                ..
            } => [player, prompt, options]
                .into_iter()
                .chain(advice)
                .collect(),
            TermKind::Fold {
                each, guard, value, ..
            } => each.terms().chain(guard).chain([value]).collect(),
            TermKind::Can(player, actions) => {
                let conditions = actions.iter().flat_map(|(_, condition)| condition);
                once(player).chain(conditions).collect()
            }
        }
    }

    /// The terms that stand directly within this one, for changing.
    fn children_mut(&mut self) -> Vec<&mut Term> {
        match self.kind_mut() {
            TermKind::Word(_)
            | TermKind::Blank
            | TermKind::Every
            | TermKind::Card(_)
            | TermKind::Pack(_)
            | TermKind::Local(_)
            | TermKind::Me
            | TermKind::Here
            | TermKind::ThisRule
            | TermKind::Option(_)
            | TermKind::Repeats(_)
            | TermKind::Changed(_) => Vec::new(),
            TermKind::Store(_, terms)
            | TermKind::Call(_, terms)
            | TermKind::Builtin(_, terms)
            | TermKind::Text(_, terms) => terms.iter_mut().collect(),
            TermKind::Face(_, term) | TermKind::Afterwards(_, term) => vec![term],
            TermKind::Let(_, value, body) => vec![value, body],
            TermKind::SeenFrom(player, value) => vec![player, value],
            TermKind::If(condition, then, otherwise) => vec![condition, then, otherwise],
            TermKind::Choose {
                player,
                prompt,
                options,
                advice,
                ..
            } => [player, prompt, options]
                .into_iter()
                .chain(advice)
                .collect(),
            TermKind::Fold {
                each, guard, value, ..
            } => each.terms_mut().chain(guard).chain([value]).collect(),
            TermKind::Can(player, actions) => {
                let conditions = actions.iter_mut().flat_map(|(_, condition)| condition);
                once(player).chain(conditions).collect()
            }
        }
    }

    /// This condition and each that `and`, `or` and `not` build it from, breadth first.
    pub fn logical_parts(&self) -> Vec<&Term> {
        let mut found = vec![self];
        let mut index = 0;
        while let Some(&term) = found.get(index) {
            if let TermKind::Builtin(Builtin::And | Builtin::Or | Builtin::Not, parts) = &*term.kind
            {
                found.extend(parts);
            }
            index += 1;
        }
        found
    }

    /// This term and all those within it, breadth first.
    pub fn all(&self) -> Vec<&Term> {
        let mut found = vec![self];
        let mut index = 0;
        while let Some(term) = found.get(index) {
            found.extend(term.children());
            index += 1;
        }
        found
    }
}

impl Iteration {
    /// The source of the loop, and the member to start with if there is one.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        once(&self.source).chain(&self.first)
    }

    fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        once(&mut self.source).chain(&mut self.first)
    }
}

impl Step {
    /// The step's own terms, without those of the steps within it.
    pub fn terms(&self) -> Vec<&Term> {
        match &self.kind {
            StepKind::Let(_, value) => vec![value],
            StepKind::If(condition, ..) | StepKind::While(condition, _) => vec![condition],
            StepKind::For(each, _) => each.terms().collect(),
            StepKind::Set(target, value) => match target {
                Target::Var(_, keys) => keys.iter().chain([value]).collect(),
                Target::Kind(piece) | Target::Owner(piece) => vec![piece, value],
                Target::Face(_, card) => vec![card, value],
            },
            StepKind::Call(_, terms) | StepKind::Effect(_, terms) => terms.iter().collect(),
            StepKind::Previous(terms) => terms.iter().flatten().collect(),
        }
    }

    /// The step's own terms, for changing.
    fn terms_mut(&mut self) -> Vec<&mut Term> {
        match &mut self.kind {
            StepKind::Let(_, value) => vec![value],
            StepKind::If(condition, ..) | StepKind::While(condition, _) => vec![condition],
            StepKind::For(each, _) => each.terms_mut().collect(),
            StepKind::Set(target, value) => match target {
                Target::Var(_, keys) => keys.iter_mut().chain([value]).collect(),
                Target::Kind(piece) | Target::Owner(piece) => vec![piece, value],
                Target::Face(_, card) => vec![card, value],
            },
            StepKind::Call(_, terms) | StepKind::Effect(_, terms) => terms.iter_mut().collect(),
            StepKind::Previous(terms) => terms.iter_mut().flatten().collect(),
        }
    }
}

impl ParameterSource {
    /// The terms that say what an action's parameter can be.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            ParameterSource::Picked { range, guard } => guard.iter().chain([range]).collect(),
            ParameterSource::Derived(value) => vec![value],
            ParameterSource::ByCaller(_) | ParameterSource::Namesake | ParameterSource::Typed => {
                Vec::new()
            }
        }
    }
}

impl When {
    /// The terms that decide whether the body runs.
    pub fn terms(&self) -> Vec<&Term> {
        let watched = self.each.iter().flat_map(Iteration::terms);
        watched.chain([&self.condition]).collect()
    }
}

impl Movement {
    /// The terms that say which pieces the line is for, and where they go.
    pub fn terms(&self) -> Vec<&Term> {
        let conditions = self.guard.iter().chain(&self.among);
        conditions.chain([&self.cells]).collect()
    }
}

/// Some steps and all those within them, breadth first.
pub fn all_steps(steps: &[Step]) -> Vec<&Step> {
    let mut found: Vec<&Step> = steps.iter().collect();
    let mut index = 0;
    while let Some(step) = found.get(index) {
        match &step.kind {
            StepKind::If(_, then, otherwise) => found.extend(then.iter().chain(otherwise)),
            StepKind::For(_, body) | StepKind::While(_, body) => found.extend(body),
            _ => {}
        }
        index += 1;
    }
    found
}

/// Lets `visit` change every term in some steps, however deep. A term comes before its children.
pub fn visit_terms_mut(steps: &mut [Step], visit: &mut dyn FnMut(&mut Term)) {
    for step in steps {
        for term in step.terms_mut() {
            visit_term_mut(term, visit);
        }
        match &mut step.kind {
            StepKind::If(_, then, otherwise) => {
                visit_terms_mut(then, visit);
                visit_terms_mut(otherwise, visit);
            }
            StepKind::For(_, body) | StepKind::While(_, body) => visit_terms_mut(body, visit),
            _ => {}
        }
    }
}

fn visit_term_mut(term: &mut Term, visit: &mut dyn FnMut(&mut Term)) {
    visit(term);
    for child in term.children_mut() {
        visit_term_mut(child, visit);
    }
}
