//! Calls: finding what is called, and matching arguments to parameters.

use crate::model::{EnumId, Problem, Sort, Span, Type, Word, counted, limits};
use crate::syntax::{Argument, Expression, Name};
use crate::types::checker::{
    Checked, Checker, Class, Fail, Meaning, Nearness, PendingParameter, Symbol, Within,
};
use crate::types::tree::{Omitted, SIGNATURES, Signature, builtins};
use crate::types::whole_game::Node;
use crate::types::{Builtin, DefId, Iteration, ParameterSource, Term, TermKind};

#[derive(Clone, Copy)]
pub enum Callable {
    Declared(Nearness, Symbol),
    Builtin,
    Special,
    Face(EnumId),
}

fn takes(signature: &Signature, count: usize) -> bool {
    let needed = signature
        .parameters
        .iter()
        .filter(|(.., omitted)| matches!(omitted, Omitted::Never));
    (needed.count()..=signature.parameters.len()).contains(&count)
}

impl Checker<'_> {
    pub fn nearness_of(&self, callable: Callable, name: &str) -> Nearness {
        match callable {
            Callable::Declared(nearness, _) => nearness,
            Callable::Face(_) => Nearness::Builtin,
            Callable::Builtin | Callable::Special => self.builtin_nearness(name),
        }
    }

    fn arity(&self, meaning: Meaning) -> Option<(usize, usize)> {
        match meaning {
            Meaning::Def(id) => Some(self.def_arity(id)),
            Meaning::Store(id) => Some((
                self.stores[id.index()].syntax.keys.len(),
                self.stores[id.index()].syntax.keys.len(),
            )),
            Meaning::Option(_) | Meaning::Pack(_) => Some((0, 0)),
            _ => None,
        }
    }

    /// What a name means when it is given that many arguments.
    pub fn callable(&self, name: &Name, count: usize) -> Checked<Option<Callable>> {
        let text = name.text.as_str();
        let on_cards = |&id: &EnumId| count == 1 && self.describes(Sort::Enum(id), Sort::Card);
        let face = self.enum_named(text).filter(on_cards).map(Callable::Face);
        let builtin = if face.is_some() && self.builtin_nearness(text) > Nearness::Builtin {
            face
        } else if SIGNATURES
            .iter()
            .any(|it| it.name == text && takes(it, count))
        {
            Some(Callable::Builtin)
        } else if builtins::SPECIAL.contains(&text) && (count > 0 || text == "repeats") {
            Some(Callable::Special)
        } else {
            face
        };
        let fits = |meaning| {
            self.arity(meaning)
                .is_some_and(|(fewest, most)| (fewest..=most).contains(&count))
        };
        if let Some(builtin) = builtin {
            let rank = self.nearness_of(builtin, text);
            if !self
                .visible(text)
                .iter()
                .any(|(nearness, it)| *nearness < rank && fits(it.meaning))
            {
                return Ok(Some(builtin));
            }
        }
        Ok(self
            .lookup(name, fits)?
            .map(|(nearness, symbol)| Callable::Declared(nearness, symbol)))
    }

    pub fn not_callable(&self, name: &Name, count: usize) -> Problem {
        let text = &name.text;
        let other_count = (0..8).find(|&other| matches!(self.callable(name, other), Ok(Some(_))));
        if let Some(needed) = other_count {
            let hint = match (needed, count) {
                (1, 0) => format!("say whose or of what, as in `{text}(...)` or `me.{text}`"),
                (0, _) => format!("write just `{text}`"),
                _ => format!("give it {}", counted(needed, "argument")),
            };
            return Problem::at(
                name.span,
                format!(
                    "`{text}` takes {}, not {count}",
                    counted(needed, "argument")
                ),
            )
            .hint(hint);
        }
        if builtins::EFFECTS.contains(&text.as_str())
            || matches!(self.lookup_class(name, Class::Procedure), Ok(Some(_)))
        {
            return Problem::at(
                name.span,
                format!("`{text}` does something, and has no value"),
            )
            .hint("put it on a line of its own, inside `{ ... }`");
        }
        let hint = match text.as_str() {
            _ if count == 0 && self.enum_named(text).is_some() => {
                Some(format!("that is a type: its values are `every({text})`"))
            }
            _ if count == 1 && matches!(self.lookup_class(name, Class::Kind), Ok(Some(_))) => {
                Some(format!(
                    "that is a kind: a player's are `{text} in me.pieces`, and one of them is `first({text} in me.pieces)`"
                ))
            }
            "abs" => Some("write `max(x, -x)`".into()),
            _ => None,
        };
        self.unknown(name, "name", |class| class != Class::Procedure)
            .maybe_hint(hint)
    }

    pub fn call(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        guide: Option<Type>,
    ) -> Checked<Term> {
        if name.text == "previous" {
            return self.previous_def(name, Some(arguments));
        }
        match self
            .callable(name, arguments.len())?
            .ok_or_else(|| self.not_callable(name, arguments.len()))?
        {
            Callable::Special => self.special(name, arguments, guide),
            Callable::Builtin => self.builtin(name, arguments),
            Callable::Face(id) => {
                let card = self.infer(&arguments[0].value, Some(Type::One(Sort::Card)))?;
                let face = |_: &mut Self, card| {
                    Ok(Term::new(
                        TermKind::Face(id, card),
                        Type::One(Sort::Enum(id)),
                    ))
                };
                self.mapped(card, Type::One(Sort::Card), arguments[0].value.span, face)
            }
            Callable::Declared(_, symbol) => match symbol.meaning {
                Meaning::Def(id) => self.call_def(id, name, arguments),
                Meaning::Store(id) => {
                    let (keys, ty) = self.store(id)?;
                    self.apply(name, &keys, arguments, |_, keys| {
                        Ok(Term::new(TermKind::Store(id, keys), ty))
                    })
                }
                Meaning::Option(id) => Ok(Term::new(TermKind::Option(id), self.option(id)?)),
                Meaning::Pack(id) => Ok(Term::new(TermKind::Pack(id), Type::Set(Sort::Card))),
                _ => Err(Fail::Echo),
            },
        }
    }

    fn call_def(&mut self, id: DefId, name: &Name, arguments: &[Argument]) -> Checked<Term> {
        let slots = self.def_slots(id)?;
        self.apply(name, &slots, arguments, |it, arguments| {
            it.called(id, arguments, name.span)
        })
    }

    pub fn called(&mut self, id: DefId, arguments: Vec<Term>, span: Span) -> Checked<Term> {
        self.graph.call(self.frame.within, Node::Def(id), span);
        let ty = self.def_type(id)?;
        // A game that names one of std's sets of kinds has named each of them.
        if ty.sort() == Sort::Kind
            && !self.frame.scope.std
            && let Some(def) = self.defs[self.oldest(id).index()].checked.done()
        {
            for term in def.body.all() {
                if let (&TermKind::Word(kind @ 0..), Sort::Kind) = (&*term.kind, term.ty.sort()) {
                    self.components.kinds[kind as usize].in_play = true;
                }
            }
        }
        Ok(Term::new(TermKind::Call(id, arguments), ty))
    }

    /// The older version of the def being checked: with the same arguments, unless others are given.
    pub fn previous_def(&mut self, name: &Name, arguments: Option<&[Argument]>) -> Checked<Term> {
        let older = match self.frame.within {
            Within::Def(id) => self.defs[id.index()].older,
            _ => None,
        };
        let older = older.ok_or_else(|| {
            Problem::at(name.span, "`previous` has a value only in a `replace def`")
        })?;
        match arguments {
            Some(arguments) if !arguments.is_empty() => self.call_def(older, name, arguments),
            _ => {
                let same = self
                    .def_slots(older)?
                    .iter()
                    .map(|slot| self.local(slot.local))
                    .collect::<Checked<_>>()?;
                self.called(older, same, name.span)
            }
        }
    }

    fn builtin(&mut self, name: &Name, arguments: &[Argument]) -> Checked<Term> {
        let overloads: Vec<_> = SIGNATURES
            .iter()
            .filter(|it| it.name == name.text && takes(it, arguments.len()))
            .collect();
        if let ([likeliest, _, ..], [only]) = (&overloads[..], arguments) {
            let value = self.infer(&only.value, None)?;
            let fits = |it: &&&Signature| {
                [value.ty.sort(), self.element(value.ty)].contains(&it.parameters[0].1.sort())
            };
            let Signature {
                parameters,
                result,
                builtin,
                ..
            } = overloads.iter().find(fits).unwrap_or(likeliest);
            return self.mapped(value, parameters[0].1, only.value.span, |_, one| {
                Ok(Term::builtin(*builtin, [one], *result))
            });
        }
        let Signature {
            parameters,
            result,
            builtin,
            ..
        } = overloads.first().ok_or(Fail::Echo)?;
        let site = self.site(name.span);
        let slot = |&(name, ty, omitted): &(&str, Type, Omitted)| {
            let source = match omitted {
                Omitted::Never => ParameterSource::ByCaller(None),
                Omitted::Unlimited => {
                    ParameterSource::Derived(Term::word(limits::MEMBERS as Word, Sort::Number))
                }
                Omitted::Here => ParameterSource::Derived(Term::builtin(
                    Builtin::Single,
                    [Term::new(TermKind::Here, Type::CELL)],
                    ty,
                )),
            };
            PendingParameter {
                name: name.into(),
                local: self.new_local(Some(ty)),
                source,
                site,
            }
        };
        let slots: Vec<_> = parameters.iter().map(slot).collect();
        let given = match_up(name, &slots, arguments)?;
        if parameters
            .iter()
            .zip(given)
            .any(|((.., omitted), given)| matches!(omitted, Omitted::Here) && given.is_none())
        {
            self.here(name.span);
        }
        self.apply(name, &slots, arguments, |_, arguments| {
            Ok(Term::new(TermKind::Builtin(*builtin, arguments), *result))
        })
    }

    /// Builds a call. Given several things where its first parameter wants one, it gathers the results.
    fn apply(
        &mut self,
        name: &Name,
        slots: &[PendingParameter],
        arguments: &[Argument],
        build: impl FnOnce(&mut Self, Vec<Term>) -> Checked<Term>,
    ) -> Checked<Term> {
        let given = match_up(name, slots, arguments)?;
        let first_type = slots
            .first()
            .and_then(|slot| self.local_types[slot.local.index()]);
        let (Some(&Some(first)), Some(wanted)) = (given.first(), first_type) else {
            let arguments = self.supply(name, slots, &given)?;
            return build(self, arguments);
        };
        let value = self.infer(first, Some(wanted))?;
        let others = self.supply(name, &slots[1..], &given[1..])?;
        let gathers = self.gathers(value.ty, wanted);
        let call = |it: &mut Self, mut arguments: Vec<Term>| {
            it.mapped(value, wanted, first.span, |it, one| {
                arguments.insert(0, one);
                build(it, arguments)
            })
        };
        if gathers {
            self.each_once(others, call)
        } else {
            call(self, others)
        }
    }

    /// Whether several things are given where one is wanted.
    fn gathers(&self, found: Type, wanted: Type) -> bool {
        found != wanted && wanted == Type::One(self.element(found))
    }

    fn mapped(
        &mut self,
        value: Term,
        wanted: Type,
        span: Span,
        build: impl FnOnce(&mut Self, Term) -> Checked<Term>,
    ) -> Checked<Term> {
        let found = value.ty;
        if !self.gathers(found, wanted) {
            let value = self.convert(value, wanted, span)?;
            return build(self, value);
        }
        let source = self.as_collection(value, span)?;
        let local = self.new_local(Some(wanted));
        let one = self.local(local)?;
        let mut result = build(self, one)?;
        if matches!(result.ty, Type::One(Sort::Zone(_)))
            && !matches!(*result.kind, TermKind::Builtin(..))
        {
            result = self.as_collection(result, span)?;
        }
        if result.ty == Type::TRUTH {
            return Err(self
                .mismatch(found, wanted, span)
                .hint("ask about each with `any(... for ... in ...)` or `all(...)`")
                .into());
        }
        self.gathered(
            Iteration {
                local,
                source,
                first: None,
            },
            None,
            result,
            false,
            span,
        )
    }

    pub fn arguments(
        &mut self,
        name: &Name,
        slots: &[PendingParameter],
        arguments: &[Argument],
    ) -> Checked<Vec<Term>> {
        let given = match_up(name, slots, arguments)?;
        self.supply(name, slots, &given)
    }

    fn supply(
        &mut self,
        name: &Name,
        slots: &[PendingParameter],
        given: &[Option<&Expression>],
    ) -> Checked<Vec<Term>> {
        let argument = |(slot, given): (&PendingParameter, &Option<&Expression>)| match (
            given,
            self.local_types[slot.local.index()],
            &slot.source,
        ) {
            (Some(value), Some(ty), _) => self.check(value, ty),
            (Some(value), None, _) => {
                let value = self.infer(value, None)?;
                self.local_types[slot.local.index()] = Some(value.ty);
                Ok(value)
            }
            (None, _, ParameterSource::ByCaller(Some(default))) => {
                self.called(*default, Vec::new(), name.span)
            }
            (None, _, ParameterSource::Derived(default)) => Ok(default.clone()),
            (None, Some(ty), ParameterSource::Picked { guard: Some(_), .. }) => Ok(Term::blank(ty)),
            (None, ..) => Err(Problem::at(
                name.span,
                format!("`{}` needs its `{}`", name.text, slot.name),
            )
            .hint(usage(name, slots))
            .into()),
        };
        slots.iter().zip(given).map(argument).collect()
    }
}

fn usage(name: &Name, slots: &[PendingParameter]) -> String {
    let names: Vec<_> = slots.iter().map(|slot| slot.name.as_str()).collect();
    format!("write `{}({})`", name.text, names.join(", "))
}

/// The argument for each parameter, by label or else in order.
pub fn match_up<'e>(
    name: &Name,
    slots: &[PendingParameter],
    arguments: &'e [Argument],
) -> Checked<Vec<Option<&'e Expression>>> {
    let mut given = vec![None; slots.len()];
    for Argument { label, value } in arguments {
        let free = |at: &usize| {
            given[*at].is_none()
                && label
                    .as_ref()
                    .is_none_or(|label| label.text == slots[*at].name)
        };
        let at = (0..slots.len()).find(free).ok_or_else(|| {
            let problem = match label {
                Some(label) => Problem::at(
                    label.span,
                    format!("`{}` has no further parameter `{}`", name.text, label.text),
                ),
                None => Problem::at(
                    value.span,
                    format!("`{}` takes {}", name.text, counted(slots.len(), "argument")),
                ),
            };
            problem.hint(usage(name, slots))
        })?;
        given[at] = Some(value);
    }
    if let Some((slot, _)) = slots.iter().zip(&given).find(|(slot, given)| {
        given.is_none() && matches!(slot.source, ParameterSource::ByCaller(None))
    }) {
        return Err(Problem::at(
            name.span,
            format!("`{}` needs its `{}`", name.text, slot.name),
        )
        .hint(usage(name, slots))
        .into());
    }
    Ok(given)
}
