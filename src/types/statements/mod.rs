//! Statements to steps.

mod primitives;
mod zone_snapshots;

use super::checker::{Checked, Checker, Class, Fail, Meaning, PendingParameter, Within};
use super::expressions::{Callable, match_up};
use super::tree::builtins;
use super::whole_game::Node;
use super::{
    Builtin, Iteration, ParameterSource, ProcedureId, Step, StepKind, StoreId, Target, Term,
    TermKind,
};
use crate::model::{Problem, Site, Sort, Type};
use crate::syntax::{self, Argument, Expression, ExpressionKind, Name, Operator, Statement};

impl Checker<'_> {
    /// Reports each faulty statement, and goes on.
    pub fn block(&mut self, statements: &[Statement]) -> Vec<Step> {
        self.nested(|it| {
            let mut steps = Vec::new();
            let mut named_zones = Vec::new();
            for statement in statements {
                let does = it.statement(statement);
                let site = it.site(statement.span);
                let does = it.report(does).unwrap_or_default();
                if let (
                    syntax::StatementKind::Let(_, None, _),
                    [
                        StepKind::Let(
                            _,
                            Term {
                                ty: Type::One(Sort::Zone(_)),
                                ..
                            },
                        ),
                    ],
                ) = (&statement.kind, &does[..])
                {
                    named_zones.push(steps.len());
                }
                steps.extend(does.into_iter().map(|does| Step { site, kind: does }));
            }
            for at in named_zones.into_iter().rev() {
                it.keep_contents(&mut steps, at);
            }
            steps
        })
    }

    fn statement(&mut self, statement: &Statement) -> Checked<Vec<StepKind>> {
        let site = self.site(statement.span);
        Ok(vec![match &statement.kind {
            syntax::StatementKind::Let(name, annotation, value) => {
                let value = self
                    .annotated(annotation)
                    .and_then(|written| self.typed(value, written, &name.text));
                // `let old = me.hand` keeps the cards, and does not follow the zone as it changes.
                let value = value.and_then(|value| match (&*value.kind, value.ty, annotation) {
                    (TermKind::Store(id, _), Type::One(Sort::Zone(_)), None)
                        if self.is_zone(*id) =>
                    {
                        self.as_collection(value, statement.span)
                    }
                    _ => Ok(value),
                });
                let local = self.bind(&name.text, value.as_ref().ok().map(|value| value.ty));
                let value = value?;
                if self.names_cards(&value) {
                    self.named_cards.insert(local);
                }
                StepKind::Let(local, value)
            }
            syntax::StatementKind::If(arms, otherwise) => {
                let mut chain = self.block(otherwise);
                for (condition, body) in arms.iter().rev() {
                    let (site, body) = (self.site(condition.span), self.block(body));
                    chain = vec![Step {
                        site,
                        kind: StepKind::If(self.check(condition, Type::TRUTH)?, body, chain),
                    }];
                }
                return Ok(chain.into_iter().map(|step| step.kind).collect());
            }
            syntax::StatementKind::For(each, guard, body) => self.nested(|it| {
                let (each, guard, body) = (it.each(each)?, it.guard(guard)?, it.block(body));
                Checked::Ok(StepKind::For(
                    each,
                    match guard {
                        Some(guard) => vec![Step {
                            site,
                            kind: StepKind::If(guard, body, Vec::new()),
                        }],
                        None => body,
                    },
                ))
            })?,
            syntax::StatementKind::While(condition, body) => {
                StepKind::While(self.check(condition, Type::TRUTH)?, self.block(body))
            }
            syntax::StatementKind::Repeat(times, body) => {
                let ends = [
                    Term::word(1, Sort::Number),
                    self.check(times, Type::NUMBER)?,
                ];
                let source = Term::builtin(Builtin::Range, ends, Type::List(Sort::Number));
                StepKind::For(
                    Iteration {
                        local: self.new_local(Some(Type::NUMBER)),
                        source,
                        first: None,
                    },
                    self.block(body),
                )
            }
            syntax::StatementKind::Assign(place, operator, value) => {
                return self.assignment(place, *operator, value);
            }
            syntax::StatementKind::Call(name, arguments) => {
                return self.command(name, arguments, site);
            }
        }])
    }

    fn is_zone(&self, id: StoreId) -> bool {
        self.stores[id.index()]
            .checked
            .done()
            .is_some_and(|store| store.holds.is_some())
    }

    fn command(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        if name.text == "previous" {
            return Ok(vec![self.previous_procedure(name, arguments)?]);
        }
        let found = self.lookup(name, |meaning| meaning.class() == Class::Procedure)?;
        let is_effect = builtins::EFFECTS.contains(&name.text.as_str());
        if is_effect
            && found.is_none_or(|(nearness, _)| nearness > self.builtin_nearness(&name.text))
        {
            return self.effect(name, arguments, site);
        }
        if found.is_none() {
            return Err(match self.callable(name, arguments.len())? {
                Some(_) => Problem::at(
                    name.span,
                    format!("`{}` is a value, and does nothing", name.text),
                )
                .hint("change a variable with `=`, or call a procedure"),
                None => self.unknown(name, "procedure", |class| class == Class::Procedure),
            }
            .into());
        }
        let (id, symbol) = self.procedure_named(name)?;
        self.refuse_if_fixed(&symbol, name, "call")?;
        self.graph
            .call(self.frame.within, Node::Procedure(id), name.span);
        let slots = self.given_slots(id)?;
        Ok(vec![StepKind::Call(
            id,
            self.arguments(name, &slots, arguments)?,
        )])
    }

    /// The parameters that a caller supplies.
    fn given_slots(&mut self, id: ProcedureId) -> Checked<Vec<PendingParameter>> {
        let mut slots = self.procedure_slots(id)?;
        slots.retain(|slot| !matches!(slot.source, ParameterSource::Derived(_)));
        Ok(slots)
    }

    /// Arguments that are left out stay as they are.
    fn previous_procedure(&mut self, name: &Name, arguments: &[Argument]) -> Checked<StepKind> {
        let (Within::Procedure(id), true) = (self.frame.within, self.frame.has_previous) else {
            return Err(Problem::at(
                name.span,
                "there is nothing here for `previous` to pass on to",
            )
            .hint("it belongs in an `instead of` hook, or in a procedure that replaces another")
            .into());
        };
        let all = self.procedure_slots(id)?;
        // A parameter that follows from the others can be given only by its name, so those go last.
        let mut slots = all.clone();
        slots.sort_by_key(|slot| matches!(slot.source, ParameterSource::Derived(_)));
        for slot in &mut slots {
            slot.source = ParameterSource::Derived(self.local(slot.local)?);
        }
        let given = match_up(name, &slots, arguments)?;
        let mut terms = vec![None; all.len()];
        for ((slot, term), given) in slots
            .iter()
            .zip(self.arguments(name, &slots, arguments)?)
            .zip(given)
        {
            if let Some(at) = all.iter().position(|other| other.local == slot.local)
                && given.is_some()
            {
                terms[at] = Some(term);
            }
        }
        Ok(StepKind::Previous(terms))
    }

    fn assignment(
        &mut self,
        place: &Expression,
        operator: Option<Operator>,
        value: &Expression,
    ) -> Checked<Vec<StepKind>> {
        let (name, keys) = match &*place.kind {
            ExpressionKind::Name(text) => (
                Name {
                    text: text.clone(),
                    span: place.span,
                },
                &[][..],
            ),
            ExpressionKind::Call(name, keys) => (name.clone(), &keys[..]),
            _ => return Err(Problem::at(place.span, "only a variable can be changed").into()),
        };
        let unchangeable = |hint: String| {
            Fail::from(
                Problem::at(
                    place.span,
                    format!("`{}` cannot be changed like a variable", name.text),
                )
                .hint(hint),
            )
        };
        let declare = || unchangeable("declare what changes with `var`".into());
        if keys.is_empty() && self.local_named(&name.text).is_some() {
            return Err(declare());
        }
        let mut current = match self.callable(&name, keys.len())? {
            Some(Callable::Declared(_, symbol)) => {
                self.refuse_if_fixed(&symbol, &name, "change")?;
                match (symbol.meaning, self.enum_named(&name.text), keys) {
                    (Meaning::Def(_), Some(id), [card])
                        if self.describes(Sort::Enum(id), Sort::Card) =>
                    {
                        Term::new(
                            TermKind::Face(id, self.check(&card.value, Type::One(Sort::Card))?),
                            Type::One(Sort::Enum(id)),
                        )
                    }
                    _ => self.infer(place, None)?,
                }
            }
            _ => self.infer(place, None)?,
        };
        // What is changed is worked out once, and before the new value.
        let mut steps = Vec::new();
        let mut pin = |it: &mut Self, key: &mut Term| {
            let local = it.new_local(Some(key.ty));
            steps.push(StepKind::Let(
                local,
                std::mem::replace(key, it.local(local)?),
            ));
            Checked::Ok(key.clone())
        };
        let target = match &mut *current.kind {
            TermKind::Store(id, _) if self.is_zone(*id) => {
                return Err(unchangeable(format!(
                    "move things into a zone with `put(..., {})`",
                    self.set.sources.text(place.span)
                )));
            }
            TermKind::Store(id, keys) => Target::Var(
                *id,
                keys.iter_mut()
                    .map(|key| pin(self, key))
                    .collect::<Checked<_>>()?,
            ),
            TermKind::Face(id, card) => Target::Face(*id, pin(self, card)?),
            TermKind::Builtin(Builtin::KindOf, piece) => Target::Kind(pin(self, &mut piece[0])?),
            TermKind::Builtin(Builtin::OwnerOf, piece) => Target::Owner(pin(self, &mut piece[0])?),
            TermKind::Builtin(
                Builtin::CellOf
                | Builtin::Occupant
                | Builtin::ZoneOf
                | Builtin::PiecesHeld
                | Builtin::Pieces,
                _,
            ) => {
                return Err(unchangeable(
                    "move things with `put(thing, place)` or `remove thing`".into(),
                ));
            }
            TermKind::Fold { .. } => {
                return Err(unchangeable("change one at a time, with `for`".into()));
            }
            TermKind::Call(..) => {
                return Err(unchangeable(
                    "it is a `def`: change what it means with `replace def`".into(),
                ));
            }
            _ => return Err(declare()),
        };
        if let Target::Var(id, _) = target {
            self.assigned.insert(id);
        }
        let ty = current.ty;
        let mut new = self.infer(value, Some(ty))?;
        match target {
            Target::Kind(_) => self.warn_if_none(
                &new,
                value.span,
                "the kind",
                "name a kind; `remove` takes a piece out of play",
            ),
            Target::Owner(_) => self.warn_if_none(
                &new,
                value.span,
                "the owner",
                "every piece has an owner: name a player, such as `me`",
            ),
            Target::Var(..) | Target::Face(..) => {}
        }
        if let Some(operator) = operator {
            new = self.combine(operator, (current, place.span), (new, value.span))?;
        }
        steps.push(StepKind::Set(target, self.convert(new, ty, value.span)?));
        Ok(steps)
    }
}
