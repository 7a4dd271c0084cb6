//! Written types, and the parameters that carry them.

use crate::model::{Item, Problem, Sort, Type, did_you_mean, limits};
use crate::syntax::{self, Annotation, Container};
use crate::types::checker::{
    Checked, Checker, Class, Context, Fail, Lazy, PendingParameter, Within,
};
use crate::types::{Parameter, ParameterSource, Term, TermKind};

const SORTS: [(&str, Sort); 11] = [
    ("number", Sort::Number),
    ("truth", Sort::Truth),
    ("text", Sort::Text),
    ("player", Sort::Player),
    ("piece", Sort::Piece),
    ("kind", Sort::Kind),
    ("card", Sort::Card),
    ("cell", Sort::Cell),
    ("direction", Sort::Direction),
    ("rule", Sort::Rule),
    ("action", Sort::Action),
];

impl Checker<'_> {
    fn sort_named(&self, name: &str) -> Option<Sort> {
        let plain = SORTS
            .iter()
            .find(|&&(word, _)| word == name)
            .map(|&(_, sort)| sort);
        self.enum_named(name).map(Sort::Enum).or(plain)
    }

    /// `card` is a card, and `cards` a set of them.
    pub fn type_named(&self, name: &str) -> Option<Type> {
        let several = || self.sort_named(name.strip_suffix('s')?).map(Type::several);
        self.sort_named(name).map(Type::One).or_else(several)
    }

    pub fn written_type(&self, name: &syntax::Name) -> Checked<Type> {
        self.type_named(&name.text).ok_or_else(|| {
            let words = SORTS.map(|(word, _)| word);
            let problem = self.unknown(name, "type", |class| class == Class::Enum);
            let hint = problem
                .hint
                .clone()
                .or_else(|| did_you_mean(&name.text, words));
            problem
                .hint(format!(
                    "the types are {}, and enumerations",
                    words.join(", ")
                ))
                .maybe_hint(hint)
                .into()
        })
    }

    pub fn item_named(&self, name: &syntax::Name) -> Checked<Item> {
        let item = self.type_named(&name.text).and_then(|ty| ty.sort().item());
        Ok(item.ok_or_else(|| {
            Problem::at(name.span, "a zone holds cards or pieces")
                .hint("write `of card` or `of piece`")
        })?)
    }

    pub fn annotated(&self, annotation: &Option<Annotation>) -> Checked<Option<Type>> {
        let Some(Annotation {
            containers,
            name,
            optional,
        }) = annotation
        else {
            return Ok(None);
        };
        let (outer, inner) = match containers.split_last() {
            Some((Container::Zone, outer)) => {
                (outer, Type::One(Sort::Zone(self.item_named(name)?)))
            }
            _ => (containers.as_slice(), self.written_type(name)?),
        };
        let ty = match outer {
            [] => inner,
            [Container::Set] => Type::several(inner.sort()),
            [Container::List] => Type::List(inner.sort()),
            _ => {
                return Err(Problem::at(
                    name.span,
                    "a set or list holds single values, and not other sets or lists",
                )
                .into());
            }
        };
        if *optional && !matches!(ty, Type::One(sort) if sort.can_be_absent()) {
            let message = format!("{} is never absent", self.components.a(ty));
            return Err(Problem::at(name.span, message)
                .hint("leave out the `?`: it starts as 0, no, or empty")
                .into());
        }
        Ok(Some(ty))
    }

    /// Checks an expression against a written type if there is one, or else guided by a name.
    pub fn typed(
        &mut self,
        value: &syntax::Expression,
        written: Option<Type>,
        name: &str,
    ) -> Checked<Term> {
        match written {
            Some(ty) => self.check(value, ty),
            None => self.infer(
                value,
                self.type_named(name)
                    .filter(|_| !matches!(*value.kind, syntax::ExpressionKind::Number(_))),
            ),
        }
    }

    /// The parameters of a `def` or a `to`.
    pub fn passed_parameters(
        &mut self,
        parameters: &[syntax::ParameterDecl],
    ) -> Checked<Vec<PendingParameter>> {
        refuse_repeats(parameters, &[])?;
        let slot = |parameter: &syntax::ParameterDecl| {
            if let Some(range) = &parameter.range {
                let hint = format!(
                    "give its type instead, as in `{}: card`",
                    parameter.name.text
                );
                return Err(Problem::at(
                    range.span,
                    "only an action's parameters range over a set",
                )
                .hint(hint)
                .into());
            }
            let name = &parameter.name.text;
            let site = self.site(parameter.name.span);
            let mut ty = self.annotated(&parameter.annotation)?;
            let mut default = None;
            if let Some(value) = &parameter.value {
                let id = self.add_made_def(name, Vec::new(), Term::blank(Type::TRUTH), site);
                let body = self
                    .in_frame(Context::new(self.frame.scope, Within::Def(id)), |it| {
                        it.typed(value, ty, name)
                    })?;
                ty = Some(body.ty);
                if let Lazy::Done(def) = &mut self.defs[id.index()].checked {
                    def.body = body;
                }
                default = Some(id);
            }
            let local = self.new_local(ty.or_else(|| self.type_named(name)));
            Ok(PendingParameter {
                name: name.clone(),
                local,
                source: ParameterSource::ByCaller(default),
                site,
            })
        };
        parameters.iter().map(slot).collect()
    }

    /// Adds an action's parameters to `slots`. Each sees the ones before it.
    pub fn picked_parameters(
        &mut self,
        parameters: &[syntax::ParameterDecl],
        slots: &mut Vec<PendingParameter>,
    ) -> Checked<()> {
        refuse_repeats(parameters, slots)?;
        for parameter in parameters {
            let (name, span) = (&parameter.name.text, parameter.name.span);
            let written = self.annotated(&parameter.annotation)?;
            let (ty, source) = match (
                &parameter.range,
                &parameter.value,
                written.or_else(|| self.type_named(name)),
            ) {
                (Some(range), _, guide) => {
                    let range = self.collection(range, guide.map(|ty| Type::several(ty.sort())))?;
                    let guard = self.guard(&parameter.guard).map_err(|fail| match fail {
                        Fail::Problem(problem) if problem.message.ends_with(&format!("name `{name}`")) => problem
                            .hint(format!("this `if` says whether `{name}` is picked at all: to narrow the choice, use `forbid`"))
                            .into(),
                        other => other,
                    })?;
                    if guard.is_some() && !range.ty.sort().can_be_absent() {
                        let message = format!(
                            "{} cannot be left out of a move",
                            self.components.a(Type::One(range.ty.sort()))
                        );
                        return Err(Problem::at(span, message)
                            .hint("ask for it afterwards, with `chooses`")
                            .into());
                    }
                    (
                        Type::One(range.ty.sort()),
                        ParameterSource::Picked { range, guard },
                    )
                }
                (_, Some(value), _) => {
                    let value = self.typed(value, written, name)?;
                    (value.ty, ParameterSource::Derived(value))
                }
                (_, _, Some(Type::TEXT)) => (Type::TEXT, ParameterSource::Typed),
                (_, _, Some(Type::One(sort))) if sort.is_finite() => {
                    self.note_set_of(sort);
                    (
                        Type::One(sort),
                        ParameterSource::Picked {
                            range: Term::new(TermKind::Every, Type::Set(sort)),
                            guard: None,
                        },
                    )
                }
                _ => {
                    let problem = Problem::at(
                        span,
                        format!("a player picks `{name}`, so it needs something to pick from"),
                    );
                    return Err(problem
                        .hint(format!(
                            "write `{name} in ...`, with a set or a range such as `1..6`"
                        ))
                        .into());
                }
            };
            let whole = parameter
                .guard
                .as_ref()
                .or(parameter.range.as_ref())
                .map_or(span, |last| span.to(last.span));
            slots.push(PendingParameter {
                name: name.clone(),
                local: self.bind(name, Some(ty)),
                source,
                site: self.site(whole),
            });
            if slots
                .iter()
                .filter(|slot| !matches!(slot.source, ParameterSource::Derived(_)))
                .count()
                > limits::ACTION_PARAMETERS
            {
                let message = format!(
                    "this is over the limit of {} things to pick in one action",
                    limits::ACTION_PARAMETERS
                );
                return Err(Problem::at(span, message).into());
            }
        }
        Ok(())
    }

    pub fn knows_types(&self, slots: &[PendingParameter]) -> bool {
        slots
            .iter()
            .all(|slot| self.local_types[slot.local.index()].is_some())
    }

    pub fn parameters_of(&self, slots: &[PendingParameter]) -> Checked<Vec<Parameter>> {
        let parameter =
            |PendingParameter {
                 name,
                 local,
                 source,
                 site,
             }: PendingParameter| match self.local_types[local.index()] {
                Some(ty) => Ok(Parameter {
                    name,
                    local,
                    ty,
                    source,
                    site,
                }),
                // A call that would have told may be among the errors.
                None if self.has_failed() => Err(Fail::Echo),
                None => Err(
                    Problem::at(site.span, format!("nothing says what `{name}` is"))
                        .hint(format!("give its type, as in `{name}: piece`"))
                        .into(),
                ),
            };
        slots.iter().cloned().map(parameter).collect()
    }
}

fn refuse_repeats(
    parameters: &[syntax::ParameterDecl],
    earlier: &[PendingParameter],
) -> Checked<()> {
    let mut seen: std::collections::HashMap<_, _> = earlier
        .iter()
        .map(|slot| (slot.name.as_str(), slot.site.span))
        .collect();
    for syntax::ParameterDecl { name, .. } in parameters {
        if let Some(first) = seen.insert(&name.text, name.span) {
            let problem = Problem::at(
                name.span,
                format!("there is already a parameter `{}`", name.text),
            );
            return Err(problem
                .also(first, "the first one")
                .hint("choose another name")
                .into());
        }
    }
    Ok(())
}
