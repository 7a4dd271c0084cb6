//! `let old = some_zone` keeps what the zone holds now, however the zone was arrived at.

use crate::model::{Sort, Type};
use crate::types::checker::Checker;
use crate::types::{Builtin, Does, Each, Is, LocalId, Step, Target, Term};

impl Checker<'_> {
    /// Has the rest of a block read what the zone held at the `let` that stands at `at`.
    /// A name that is also used as a place, as in `put(card, pile)`, goes on meaning the zone itself.
    pub fn keep_contents(&mut self, steps: &mut Vec<Step>, at: usize) {
        let site = steps[at].site;
        let Does::Let(
            zone,
            Term {
                ty: ty @ Type::One(Sort::Zone(item)),
                ..
            },
        ) = steps[at].does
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
                    *term.is = Is::Local(kept);
                    is_read = true;
                }
                true
            });
            if is_read {
                let contents = Term::builtin(builtin, [Term::new(Is::Local(zone), ty)], kept_type);
                steps.insert(
                    at + 1,
                    Step {
                        site,
                        does: Does::Let(kept, contents),
                    },
                );
            }
        }
    }
}

fn is_local(term: &Term, local: LocalId) -> bool {
    matches!(*term.is, Is::Local(it) if it == local)
}

/// How a term reads what that zone holds, if it does.
fn reading(term: &Term, zone: LocalId) -> Option<Builtin> {
    match &*term.is {
        Is::Builtin(builtin @ (Builtin::Contents | Builtin::Stacked), of)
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
        match &mut step.does {
            Does::Let(_, term) => visit(term, see),
            Does::If(condition, then, otherwise) => {
                visit(condition, see);
                visit_steps(then, see);
                visit_steps(otherwise, see);
            }
            Does::For(each, body) => {
                visit_each(each, see);
                visit_steps(body, see);
            }
            Does::While(condition, body) => {
                visit(condition, see);
                visit_steps(body, see);
            }
            Does::Set(Target::Var(_, keys), value) => keys
                .iter_mut()
                .chain([value])
                .for_each(|term| visit(term, see)),
            Does::Set(
                Target::Kind(thing) | Target::Owner(thing) | Target::Face(_, thing),
                value,
            ) => {
                visit(thing, see);
                visit(value, see);
            }
            Does::Call(_, terms) | Does::Effect(_, terms) => {
                terms.iter_mut().for_each(|term| visit(term, see))
            }
            Does::Previous(terms) => terms.iter_mut().flatten().for_each(|term| visit(term, see)),
        }
    }
}

fn visit_each(each: &mut Each, see: &mut impl FnMut(&mut Term) -> bool) {
    visit(&mut each.source, see);
    each.first.iter_mut().for_each(|term| visit(term, see));
}

fn visit(term: &mut Term, see: &mut impl FnMut(&mut Term) -> bool) {
    if !see(term) {
        return;
    }
    let parts: Vec<&mut Term> = match &mut *term.is {
        Is::Store(_, terms) | Is::Call(_, terms) | Is::Builtin(_, terms) | Is::Text(_, terms) => {
            terms.iter_mut().collect()
        }
        Is::Face(_, term) | Is::Afterwards(_, term) => vec![term],
        Is::SeenFrom(a, b) | Is::Let(_, a, b) => vec![a, b],
        Is::If(a, b, c)
        | Is::Choose {
            player: a,
            prompt: b,
            options: c,
            ..
        } => vec![a, b, c],
        Is::Fold {
            each, guard, value, ..
        } => {
            visit_each(each, see);
            guard.iter_mut().chain([value]).collect()
        }
        Is::Can(player, actions) => [player]
            .into_iter()
            .chain(actions.iter_mut().flat_map(|(_, term)| term))
            .collect(),
        Is::Word(_)
        | Is::Blank
        | Is::Every
        | Is::Card(_)
        | Is::Pack(_)
        | Is::Local(_)
        | Is::Me
        | Is::Here
        | Is::ThisRule
        | Is::Option(_)
        | Is::Repeats(_)
        | Is::Changed(_) => Vec::new(),
    };
    parts.into_iter().for_each(|part| visit(part, see));
}
