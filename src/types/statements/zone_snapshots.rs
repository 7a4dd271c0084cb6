//! `let old = some_zone` keeps what the zone holds now, however the zone was arrived at.

use crate::model::{Sort, Type};
use crate::types::checker::Checker;
use crate::types::{Builtin, Iteration, LocalId, Step, StepKind, Target, Term, TermKind};

impl Checker<'_> {
    /// Has the rest of a block read what the zone held at the `let` that stands at `at`.
    /// A name that is also used as a place, as in `put(card, pile)`, goes on meaning the zone itself.
    pub fn keep_contents(&mut self, steps: &mut Vec<Step>, at: usize) {
        let site = steps[at].site;
        let StepKind::Let(
            zone,
            Term {
                ty: ty @ Type::One(Sort::Zone(item)),
                ..
            },
        ) = steps[at].kind
        else {
            return;
        };
        let mut is_place = false;
        visit_steps(&mut steps[at + 1..], &mut |term| {
            is_place |= is_local(term, zone);
            reading(term, zone).is_none()
        });
        if is_place {
            return;
        }
        for (builtin, kept_type) in [
            (Builtin::Contents, Type::Set(item.sort())),
            (Builtin::Stacked, Type::List(item.sort())),
        ] {
            let kept = self.new_local(Some(kept_type));
            let mut is_read = false;
            visit_steps(&mut steps[at + 1..], &mut |term| {
                if reading(term, zone) == Some(builtin) {
                    *term.kind = TermKind::Local(kept);
                    is_read = true;
                }
                true
            });
            if is_read {
                let contents =
                    Term::builtin(builtin, [Term::new(TermKind::Local(zone), ty)], kept_type);
                steps.insert(
                    at + 1,
                    Step {
                        site,
                        kind: StepKind::Let(kept, contents),
                    },
                );
            }
        }
    }
}

fn is_local(term: &Term, local: LocalId) -> bool {
    matches!(*term.kind, TermKind::Local(it) if it == local)
}

/// How a term reads what that zone holds, if it does.
fn reading(term: &Term, zone: LocalId) -> Option<Builtin> {
    match &*term.kind {
        TermKind::Builtin(builtin @ (Builtin::Contents | Builtin::Stacked), of)
            if is_local(&of[0], zone) =>
        {
            Some(*builtin)
        }
        _ => None,
    }
}

/// Shows `see` every term. It says whether to go on into that term's parts.
fn visit_steps(steps: &mut [Step], see: &mut impl FnMut(&mut Term) -> bool) {
    for step in steps {
        match &mut step.kind {
            StepKind::Let(_, term) => visit(term, see),
            StepKind::If(condition, then, otherwise) => {
                visit(condition, see);
                visit_steps(then, see);
                visit_steps(otherwise, see);
            }
            StepKind::For(each, body) => {
                visit_each(each, see);
                visit_steps(body, see);
            }
            StepKind::While(condition, body) => {
                visit(condition, see);
                visit_steps(body, see);
            }
            StepKind::Set(Target::Var(_, keys), value) => keys
                .iter_mut()
                .chain([value])
                .for_each(|term| visit(term, see)),
            StepKind::Set(
                Target::Kind(thing) | Target::Owner(thing) | Target::Face(_, thing),
                value,
            ) => {
                visit(thing, see);
                visit(value, see);
            }
            StepKind::Call(_, terms) | StepKind::Effect(_, terms) => {
                terms.iter_mut().for_each(|term| visit(term, see))
            }
            StepKind::Previous(terms) => {
                terms.iter_mut().flatten().for_each(|term| visit(term, see))
            }
        }
    }
}

fn visit_each(each: &mut Iteration, see: &mut impl FnMut(&mut Term) -> bool) {
    visit(&mut each.source, see);
    each.first.iter_mut().for_each(|term| visit(term, see));
}

fn visit(term: &mut Term, see: &mut impl FnMut(&mut Term) -> bool) {
    if !see(term) {
        return;
    }
    let parts: Vec<&mut Term> = match &mut *term.kind {
        TermKind::Store(_, terms)
        | TermKind::Call(_, terms)
        | TermKind::Builtin(_, terms)
        | TermKind::Text(_, terms) => terms.iter_mut().collect(),
        TermKind::Face(_, term) | TermKind::Afterwards(_, term) => vec![term],
        TermKind::SeenFrom(a, b) | TermKind::Let(_, a, b) => vec![a, b],
        TermKind::If(a, b, c)
        | TermKind::Choose {
            player: a,
            prompt: b,
            options: c,
            ..
        } => vec![a, b, c],
        TermKind::Fold {
            each, guard, value, ..
        } => {
            visit_each(each, see);
            guard.iter_mut().chain([value]).collect()
        }
        TermKind::Can(player, actions) => [player]
            .into_iter()
            .chain(actions.iter_mut().flat_map(|(_, term)| term))
            .collect(),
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
    };
    parts.into_iter().for_each(|part| visit(part, see));
}
