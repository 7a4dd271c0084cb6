//! `place = value`, and `+=`, `-=` and `&=`.
//!
//! The place is first checked as an expression. The term that reads it then says what is changed.

use crate::model::{Problem, Sort, Span, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Name, Operator};
use crate::types::checker::{Checked, Checker, Meaning};
use crate::types::expressions::{Callable, SpannedTerm, name_at};
use crate::types::{Builtin, StepKind, Target, Term, TermKind};

/// The hint for a place that is no variable, where nothing more particular can be said.
const DECLARE_HINT: &str = "declare what changes with `var`";

impl Checker<'_> {
    /// Checks an assignment. `operator` is the one before the `=`, if there is one.
    pub fn assignment(
        &mut self,
        place: &Expression,
        operator: Option<Operator>,
        value: &Expression,
    ) -> Checked<Vec<StepKind>> {
        let (name, keys) = name_and_keys(place)?;
        let mut current = self.read_place(place, &name, keys)?;

        // What is changed is worked out once, and before the new value.
        let mut steps = Vec::new();
        let Some(target) = self.assignment_target(&mut current, &mut steps) else {
            let hint = self.how_to_change(&current, place.span);
            return Err(unchangeable(&name, place.span, &hint).into());
        };
        if let Target::Var(id, _) = target {
            self.assigned.insert(id);
        }

        let ty = current.ty;
        let mut new = match target {
            Target::Owner(_) if operator.is_none() => self.new_owner(value)?,
            _ => self.infer(value, Some(ty))?,
        };
        self.warn_if_assigning_none(&target, &new, value.span);
        if let Some(operator) = operator {
            let left = SpannedTerm::new(current, place.span);
            let right = SpannedTerm::new(new, value.span);
            new = self.combine(operator, left, right)?;
        }
        let new = self.convert(new, ty, value.span)?;
        steps.push(StepKind::Set(target, new));
        Ok(steps)
    }

    /// The term that reads a place, which is written as `name(keys)`.
    fn read_place(&mut self, place: &Expression, name: &Name, keys: &[Argument]) -> Checked<Term> {
        if keys.is_empty() && self.local_named(&name.text).is_some() {
            return Err(unchangeable(name, place.span, DECLARE_HINT).into());
        }
        let Some(Callable::Declared(_, symbol)) = self.callable(name, keys.len())? else {
            return self.infer(place, None);
        };
        self.refuse_if_fixed(&symbol, name, "change")?;

        // `card.rank = 5` changes the card itself, even where a def says what it counts as.
        if let Meaning::Def(_) = symbol.meaning
            && let [card] = keys
            && let Some(id) = self.enum_named(&name.text)
            && self.describes(Sort::Enum(id), Sort::Card)
        {
            let card = self.check(&card.value, Type::One(Sort::Card))?;
            return Ok(Term::face(id, card));
        }
        self.infer(place, None)
    }

    /// What an assignment changes, if `place` reads something that can be changed. The place's keys
    /// move into `let`s in `steps`, so that `place` and the target both read them from locals.
    fn assignment_target(&mut self, place: &mut Term, steps: &mut Vec<StepKind>) -> Option<Target> {
        match place.kind_mut() {
            TermKind::Store(id, keys) if !self.is_zone(*id) => {
                for key in keys.iter_mut() {
                    self.hoist_into_let(key, steps);
                }
                Some(Target::Var(*id, keys.clone()))
            }
            TermKind::Face(id, card) => {
                self.hoist_into_let(card, steps);
                Some(Target::Face(*id, card.clone()))
            }
            TermKind::Builtin(Builtin::KindOf, piece) => {
                self.hoist_into_let(&mut piece[0], steps);
                Some(Target::Kind(piece[0].clone()))
            }
            TermKind::Builtin(Builtin::OwnerOf, piece) => {
                self.hoist_into_let(&mut piece[0], steps);
                Some(Target::Owner(piece[0].clone()))
            }
            _ => None,
        }
    }

    /// The hint for a place, written at `span`, that cannot be assigned to.
    fn how_to_change(&self, place: &Term, span: Span) -> String {
        match &*place.kind {
            TermKind::Store(..) => {
                let zone = self.set.sources.text(span);
                format!("move things into a zone with `put(..., {zone})`")
            }
            TermKind::Builtin(
                Builtin::CellOf
                | Builtin::Occupant
                | Builtin::Pile
                | Builtin::ZoneOf
                | Builtin::PiecesHeld
                | Builtin::Pieces,
                _,
            ) => "move things with `put(thing, place)` or `remove thing`".into(),
            TermKind::Fold { .. } => "change one at a time, with `for`".into(),
            TermKind::Call(..) => "it is a `def`: change what it means with `replace def`".into(),
            _ => DECLARE_HINT.into(),
        }
    }

    /// Assigning `none` to a piece's kind or owner does nothing.
    fn warn_if_assigning_none(&mut self, target: &Target, value: &Term, span: Span) {
        match target {
            Target::Kind(_) => {
                let hint = "name a kind; `remove` takes a piece out of play";
                self.warn_if_none(value, span, "the kind", hint);
            }
            Target::Owner(_) => self.warn_if_no_owner(value, span),
            Target::Var(..) | Target::Face(..) => {}
        }
    }
}

/// Takes a place apart: `me.score` has the name `score`, and the one key `me`.
fn name_and_keys(place: &Expression) -> Checked<(Name, &[Argument])> {
    match &*place.kind {
        ExpressionKind::Name(text) => Ok((name_at(text, place.span), &[])),
        ExpressionKind::Call(name, keys) => Ok((name.clone(), keys)),
        _ => Err(Problem::at(place.span, "only a variable can be changed").into()),
    }
}

fn unchangeable(name: &Name, span: Span, hint: &str) -> Problem {
    let message = format!("`{}` cannot be changed like a variable", name.text);
    Problem::at(span, message).hint(hint)
}
