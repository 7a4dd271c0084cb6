//! The built-in functions whose types follow from their arguments, and the questions about play.

use crate::model::{Problem, Sort, Type, counted};
use crate::syntax::{Argument, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Context, Within};
use crate::types::{Builtin, Fold, Iteration, ParameterSource, Term, TermKind};

impl Checker<'_> {
    pub fn special(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        guide: Option<Type>,
    ) -> Checked<Term> {
        let values: Vec<_> = arguments.iter().map(|argument| &argument.value).collect();
        match (name.text.as_str(), &values[..]) {
            ("any" | "all" | "count" | "sum" | "max" | "min" | "first", [only]) => self.summary(&name.text, only, guide),
            ("max" | "min", [_, _, ..]) => {
                let items: Vec<_> = values.into_iter().cloned().collect();
                let list = self.literal_collection(crate::syntax::Container::List, &items, name.span, Some(Type::NUMBER))?;
                let list = self.convert(list, Type::List(Sort::Number), name.span)?;
                self.fold_over(if name.text == "max" { Fold::Max } else { Fold::Min }, list, |_, number| Ok((None, number)))
            }
            ("next", [from, rest @ ..]) if rest.len() <= 2 => self.next(from, rest, guide),
            ("number", [only]) => match self.infer(only, None)? {
                value @ Term { ty: Type::One(Sort::Enum(_) | Sort::Player), .. } => {
                    Ok(Term::builtin(Builtin::Position, [value], Type::NUMBER))
                }
                other => Err(Problem::at(only.span, format!("{} has no number", self.components.a(other.ty)))
                    .hint("`number` gives the place of a seat or of a value in its enumeration, as in `number(card.rank)`")
                    .into()),
            },
            ("every", [only]) => {
                let text = self.set.sources.text(only.span).into();
                match self.written_type(&Name { text, span: only.span })?.sort() {
                    Sort::Piece => {
                        Err(Problem::at(only.span, "pieces come and go").hint("`pieces` is all that are on the board").into())
                    }
                    sort if sort.is_finite() => Ok(Term::new(TermKind::Every, Type::Set(sort))),
                    _ => Err(Problem::at(only.span, "there is no end to those").hint("write a range, as in `1..6`").into()),
                }
            }
            ("random", [only]) => {
                self.need_effects(name.span, "use chance")?;
                let options = self.collection(only, guide.map(|ty| Type::several(ty.sort())))?;
                let ty = Type::One(options.ty.sort());
                Ok(Term::builtin(Builtin::Random, [options], ty))
            }
            ("seen_from", [player, value]) => {
                let (player, value) = (self.check(player, Type::PLAYER)?, self.infer(value, guide)?);
                let ty = value.ty;
                Ok(Term::new(TermKind::SeenFrom(player, value), ty))
            }
            ("afterwards", [only]) => self.afterwards(name, only, guide),
            ("changed", _) => self.changed(arguments),
            ("repeats", _) => self.repeats(name, &values),
            (word, _) => {
                let usage = match word {
                    "next" => "next(x, among, steps)".into(),
                    "seen_from" => "seen_from(player, value)".into(),
                    _ => format!("{word}(...)` with one argument, such as a set, or `x for x in ..."),
                };
                Err(Problem::at(name.span, format!("`{word}` cannot take {}", counted(values.len(), "argument")))
                    .hint(format!("write `{usage}`"))
                    .into())
            }
        }
    }

    /// `any`, `count` and their like, of a collection or a comprehension.
    fn summary(&mut self, word: &str, argument: &Expression, guide: Option<Type>) -> Checked<Term> {
        let wanted = match word {
            "any" | "all" => Some(Type::TRUTH),
            "sum" | "max" | "min" => Some(Type::NUMBER),
            "first" => guide,
            _ => None,
        };
        let is_bare = matches!(
            *argument.kind,
            ExpressionKind::Comprehension { into: None, .. }
        );
        let parts = if is_bare {
            self.comprehension_parts(argument, wanted)?
        } else {
            None
        };
        let (each, mut guard, value) = match parts {
            Some(parts) => parts,
            None => {
                let source = self.collection(argument, None)?;
                match word {
                    "any" => return Ok(Term::builtin(Builtin::Any, [source], Type::TRUTH)),
                    "count" => return Ok(Term::builtin(Builtin::Count, [source], Type::NUMBER)),
                    _ => {}
                }
                let local = self.new_local(Some(Type::One(source.ty.sort())));
                (
                    Iteration {
                        local,
                        source,
                        first: None,
                    },
                    None,
                    self.local(local)?,
                )
            }
        };
        let span = argument.span;
        let (fold, value) = match word {
            "any" if !matches!(value.ty, Type::One(_)) => {
                (Fold::Any, Term::builtin(Builtin::Any, [value], Type::TRUTH))
            }
            // Counted from 1, so that the 0 of an empty set comes back as none.
            "max" | "min" if let ty @ Type::One(Sort::Enum(_)) = value.ty => {
                let (fold, value) = (
                    if word == "max" { Fold::Max } else { Fold::Min },
                    Term::builtin(Builtin::Position, [value], Type::NUMBER),
                );
                let place = Term::new(
                    TermKind::Fold {
                        fold,
                        each,
                        guard,
                        value,
                    },
                    Type::NUMBER,
                );
                return Ok(Term::builtin(
                    Builtin::Subtract,
                    [place, Term::word(1, Sort::Number)],
                    ty,
                ));
            }
            "any" => (Fold::Any, self.convert(value, Type::TRUTH, span)?),
            "all" => (Fold::Any, self.convert(value, Type::TRUTH, span)?.negated()),
            "sum" => (Fold::Sum, self.convert(value, Type::NUMBER, span)?),
            "max" => (Fold::Max, self.convert(value, Type::NUMBER, span)?),
            "min" => (Fold::Min, self.convert(value, Type::NUMBER, span)?),
            "count" => {
                // `count(card is Q for card in hand)` counts the times that it holds.
                if value.ty == Type::TRUTH {
                    guard = Some(guard.into_iter().fold(value, |holds, guard| {
                        Term::builtin(Builtin::And, [guard, holds], Type::TRUTH)
                    }));
                }
                (Fold::Sum, Term::word(1, Sort::Number))
            }
            _ => {
                let one = Type::One(value.ty.sort());
                (Fold::First, self.convert(value, one, span)?)
            }
        };
        let ty = value.ty;
        let term = Term::new(
            TermKind::Fold {
                fold,
                each,
                guard,
                value,
            },
            ty,
        );
        Ok(if word == "all" { term.negated() } else { term })
    }

    fn next(
        &mut self,
        from: &Expression,
        rest: &[&Expression],
        guide: Option<Type>,
    ) -> Checked<Term> {
        let start = self.infer(from, guide)?;
        let ty = start.ty;
        if !matches!(ty, Type::One(sort) if sort.is_finite() && sort.can_be_absent()) {
            return Err(Problem::at(
                from.span,
                format!("nothing comes next after {}", self.components.a(ty)),
            )
            .into());
        }
        let set = Type::Set(ty.sort());
        self.note_set_of(ty.sort());
        let mut among = rest
            .first()
            .map_or(Ok(Term::new(TermKind::Every, set)), |among| {
                self.infer(among, Some(set))
            })?;
        let builtin = if among.ty == Type::List(ty.sort()) {
            Builtin::NextInList
        } else {
            Builtin::Next
        };
        if let (Builtin::Next, Some(written)) = (builtin, rest.first()) {
            among = self.convert(among, set, written.span)?;
        }
        let steps = rest
            .get(1)
            .map_or(Ok(Term::word(1, Sort::Number)), |steps| {
                self.check(steps, Type::NUMBER)
            })?;
        Ok(Term::builtin(builtin, [start, among, steps], ty))
    }

    fn afterwards(
        &mut self,
        name: &Name,
        value: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let Within::Ban(action) = self.frame.within else {
            return Err(Problem::at(
                name.span,
                "there is no move here for `afterwards` to look past",
            )
            .hint(
                "it belongs in the condition of a `forbid` or a `waive`, or after `can ... where`",
            )
            .into());
        };
        self.graph.imagine(action, name.span);
        let value = self.in_frame(
            Context {
                within: Within::Value,
                ..self.frame.clone()
            },
            |it| it.infer(value, guide),
        )?;
        let ty = value.ty;
        Ok(Term::new(TermKind::Afterwards(action, value), ty))
    }

    /// What it names is recorded after every move, so it cannot depend on where `repeats` stands.
    fn repeats(&mut self, name: &Name, values: &[&Expression]) -> Checked<Term> {
        let frame = Context::new(self.frame.scope, Within::Value);
        let first = self.repeats.len();
        let values = self.in_frame(frame, |it| {
            values
                .iter()
                .map(|value| it.infer(value, None))
                .collect::<Checked<_>>()
        })?;
        if self.repeats.len() > first {
            return Err(Problem::at(name.span, "`repeats` cannot name another `repeats`").into());
        }
        self.repeats.push((self.frame.scope.rule, values));
        Ok(Term::new(TermKind::Repeats(first), Type::NUMBER))
    }

    pub fn can(
        &mut self,
        player: &Expression,
        action: &Name,
        condition: &Option<Expression>,
    ) -> Checked<Term> {
        let player = self.check(player, Type::PLAYER)?;
        let mut asked = Vec::new();
        for id in self.actions_named(action)? {
            let slots = self.procedure_slots(id)?;
            if slots
                .iter()
                .any(|slot| matches!(slot.source, ParameterSource::Typed))
            {
                return Err(Problem::at(
                    action.span,
                    format!("there is no end to the ways to `{}`", action.text),
                )
                .into());
            }
            let frame = Context {
                within: Within::Ban(id),
                ..self.frame.clone()
            }
            .with(&slots);
            asked.push((id, self.in_frame(frame, |it| it.guard(condition))?));
        }
        Ok(Term::new(TermKind::Can(player, asked), Type::TRUTH))
    }
}
