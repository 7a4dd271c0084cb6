//! The things that the engine itself can do.

use crate::model::{Item, Problem, Site, Sort, Type, counted};
use crate::syntax::{Argument, Expression, Name};
use crate::types::checker::{Checked, Checker};
use crate::types::expressions::take_one_of_each;
use crate::types::{Iteration, Primitive, Step, StepKind, Term, TermKind};

impl Checker<'_> {
    pub fn effect(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        let values: Vec<_> = arguments.iter().map(|argument| &argument.value).collect();
        let (effect, arguments) = match (name.text.as_str(), &values[..]) {
            ("put", [things, place]) => {
                let (place, item) = self.place(place)?;
                let things = match place.ty {
                    Type::CELL => self.check(things, Type::PIECE)?,
                    _ => self.things(things, Some(item))?,
                };
                return self.one_by_one(Primitive::Put, things, Some(place), site);
            }
            ("remove", [things]) => {
                let things = self.things(things, None)?;
                return self.one_by_one(Primitive::Remove, things, None, site);
            }
            ("make", [kind, owner, at]) => {
                self.makes_pieces = true;
                self.graph.makes_piece(self.frame.within);
                let (place, item) = self.place(at)?;
                if item != Item::Piece {
                    return Err(Problem::at(
                        at.span,
                        "this zone holds cards, and only pieces can be made",
                    )
                    .into());
                }
                let made = [
                    self.check(kind, Type::One(Sort::Kind))?,
                    self.check(owner, Type::PLAYER)?,
                ];
                self.warn_if_none(&made[0], kind.span, "the kind", "name a kind of piece");
                self.warn_if_none(
                    &made[1],
                    owner.span,
                    "the owner",
                    "every piece has an owner: name a player, such as `me`",
                );
                (Primitive::Make, made.into_iter().chain([place]).collect())
            }
            ("shuffle", [zone]) => {
                self.need_effects(name.span, "shuffle")?;
                match self.infer(zone, None)? {
                    zone @ Term {
                        ty: Type::One(Sort::Zone(_)),
                        ..
                    } => (Primitive::Shuffle, vec![zone]),
                    other => {
                        return Err(self
                            .mismatch(other.ty, Type::One(Sort::Zone(Item::Card)), zone.span)
                            .into());
                    }
                }
            }
            ("announce", [text, to @ ..]) if to.len() <= 1 => {
                let to = to
                    .first()
                    .map_or(Ok(Term::new(TermKind::Every, Type::PLAYERS)), |to| {
                        self.check(to, Type::PLAYERS)
                    })?;
                (Primitive::Announce, vec![self.check(text, Type::TEXT)?, to])
            }
            ("warn", [text]) => (Primitive::Warn, vec![self.check(text, Type::TEXT)?]),
            (word, _) => {
                let usage = match word {
                    "put" => "put(thing, place)",
                    "remove" => "remove(thing)",
                    "make" => "make(kind, owner, place)",
                    "shuffle" => "shuffle(zone)",
                    "warn" => "warn(text)",
                    _ => "announce(text)` or `announce(text, to: players)",
                };
                let problem = Problem::at(
                    name.span,
                    format!("`{word}` cannot take {}", counted(values.len(), "argument")),
                );
                return Err(problem.hint(format!("write `{usage}`")).into());
            }
        };
        Ok(vec![StepKind::Effect(effect, arguments)])
    }

    /// A cell or a zone, and what goes there.
    fn place(&mut self, expression: &Expression) -> Checked<(Term, Item)> {
        let place = self.infer(expression, Some(Type::CELL))?;
        self.warn_if_none(
            &place,
            expression.span,
            "the place",
            "name a cell or a zone; `remove` takes a thing out of play",
        );
        match place.ty {
            Type::CELL => Ok((place, Item::Piece)),
            Type::One(Sort::Zone(item)) => Ok((place, item)),
            other => {
                let hint = self.mismatch(other, Type::CELL, expression.span).hint;
                let message = format!(
                    "this is {}, but a cell or a zone is needed here",
                    self.components.a(other)
                );
                Err(Problem::at(expression.span, message)
                    .maybe_hint(hint)
                    .into())
            }
        }
    }

    /// A piece or a card, or several.
    fn things(&mut self, expression: &Expression, wanted: Option<Item>) -> Checked<Term> {
        let mut things = self.infer(expression, wanted.map(|item| Type::One(item.sort())))?;
        take_one_of_each(&mut things);
        match self.element(things.ty).item() {
            Some(item) if wanted.is_none_or(|wanted| wanted == item) => match things.ty {
                Type::One(Sort::Zone(_)) => self.as_collection(things, expression.span),
                _ => Ok(things),
            },
            _ => Err(self
                .mismatch(
                    things.ty,
                    Type::One(wanted.unwrap_or(Item::Piece).sort()),
                    expression.span,
                )
                .into()),
        }
    }

    fn one_by_one(
        &mut self,
        effect: Primitive,
        things: Term,
        place: Option<Term>,
        site: Site,
    ) -> Checked<Vec<StepKind>> {
        if matches!(things.ty, Type::One(_)) {
            return Ok(vec![StepKind::Effect(
                effect,
                [things].into_iter().chain(place).collect(),
            )]);
        }
        let local = self.new_local(Some(Type::One(things.ty.sort())));
        let (mut steps, mut arguments) = (Vec::new(), vec![self.local(local)?]);
        if let Some(place) = place {
            let pinned = self.new_local(Some(place.ty));
            steps.push(StepKind::Let(pinned, place));
            arguments.push(self.local(pinned)?);
        }
        let each = Iteration {
            local,
            source: things,
            first: None,
        };
        steps.push(StepKind::For(
            each,
            vec![Step {
                site,
                kind: StepKind::Effect(effect, arguments),
            }],
        ));
        Ok(steps)
    }
}
