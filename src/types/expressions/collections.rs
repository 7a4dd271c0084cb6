//! Sets, lists, and going through them.

use crate::model::{Problem, Sort, Span, Type};
use crate::syntax::{self, Container, Expression, ExpressionKind};
use crate::types::checker::{Checked, Checker, Fail};
use crate::types::{Builtin, Fold, Iteration, LocalId, Term, TermKind};

impl Checker<'_> {
    /// The sort of what a collection or a zone holds.
    pub fn element(&self, ty: Type) -> Sort {
        match ty {
            Type::One(Sort::Zone(item)) => item.sort(),
            _ => ty.sort(),
        }
    }

    pub fn as_collection(&mut self, term: Term, span: Span) -> Checked<Term> {
        match term.ty {
            Type::One(_) => self.convert(term.clone(), Type::several(self.element(term.ty)), span),
            _ => Ok(term),
        }
    }

    /// A set or a list.
    pub fn collection(&mut self, expression: &Expression, guide: Option<Type>) -> Checked<Term> {
        let term = self.infer(expression, guide)?;
        if matches!(term.ty, Type::NUMBER | Type::TRUTH) {
            let problem = Problem::at(
                expression.span,
                format!(
                    "this is {}, but a set or a list is needed here",
                    self.components.a(term.ty)
                ),
            );
            return Err(problem
                .hint("write a set as in `{a, b}`, or a range as in `1..6`")
                .into());
        }
        self.as_collection(term, expression.span)
    }

    /// A set already holds every copy of a card that is named, but a list holds the name.
    fn note_member(&mut self, member: LocalId, source: &Term) {
        if !source.ty.is_set() && self.names_cards(source) {
            self.named_cards.insert(member);
        }
    }

    /// Brings the variable of a `for` into scope.
    pub fn each(&mut self, each: &syntax::ForClause) -> Checked<Iteration> {
        let guide = self
            .type_named(&each.name.text)
            .map(|ty| Type::several(ty.sort()));
        let source = self.collection(&each.source, guide)?;
        let one = Type::One(source.ty.sort());
        let first = match &each.first {
            Some(first) if !source.ty.is_set() => {
                return Err(Problem::at(
                    first.span,
                    "a list is always gone through from its start",
                )
                .into());
            }
            Some(first) => Some(self.check(first, one)?),
            None => None,
        };
        let local = self.bind(&each.name.text, Some(one));
        self.note_member(local, &source);
        Ok(Iteration {
            local,
            source,
            first,
        })
    }

    /// The loop, the guard and the value of a comprehension.
    pub fn comprehension_parts(
        &mut self,
        expression: &Expression,
        guide: Option<Type>,
    ) -> Checked<Option<(Iteration, Option<Term>, Term)>> {
        let ExpressionKind::Comprehension {
            value, each, guard, ..
        } = &*expression.kind
        else {
            return Ok(None);
        };
        self.nested(|it| {
            Ok(Some((
                it.each(each)?,
                it.guard(guard)?,
                it.infer(value, guide)?,
            )))
        })
    }

    pub fn comprehension(
        &mut self,
        expression: &Expression,
        as_list: bool,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let (each, guard, value) = self
            .comprehension_parts(expression, guide)?
            .ok_or(Fail::Echo)?;
        self.gathered(each, guard, value, as_list, expression.span)
    }

    /// All the values together. Sets among them are merged.
    pub fn gathered(
        &mut self,
        each: Iteration,
        guard: Option<Term>,
        value: Term,
        as_list: bool,
        span: Span,
    ) -> Checked<Term> {
        let sort = value.ty.sort();
        let (fold, ty, part) = match sort.is_finite() && !as_list {
            true => (Fold::Union, Type::Set(sort), Type::Set(sort)),
            false => (Fold::Gather, Type::List(sort), Type::One(sort)),
        };
        let value = self.convert(value, part, span)?;
        Ok(Term::new(
            TermKind::Fold {
                fold,
                each,
                guard,
                value,
            },
            ty,
        ))
    }

    /// A fold that the checker writes itself. `body` gives the guard and the value for one member.
    pub fn fold_over(
        &mut self,
        fold: Fold,
        source: Term,
        body: impl FnOnce(&mut Self, Term) -> Checked<(Option<Term>, Term)>,
    ) -> Checked<Term> {
        let local = self.new_local(Some(Type::One(source.ty.sort())));
        self.note_member(local, &source);
        let member = self.local(local)?;
        let (guard, value) = body(self, member)?;
        let ty = if fold == Fold::Gather {
            Type::List(value.ty.sort())
        } else {
            value.ty
        };
        Ok(Term::new(
            TermKind::Fold {
                fold,
                each: Iteration {
                    local,
                    source,
                    first: None,
                },
                guard,
                value,
            },
            ty,
        ))
    }

    pub fn listed(&mut self, set: Term) -> Checked<Term> {
        self.fold_over(Fold::Gather, set, |_, member| Ok((None, member)))
    }

    /// The members of a set that pass a test.
    pub fn filtered(
        &mut self,
        source: Term,
        test: impl FnOnce(&mut Self, Term) -> Checked<Term>,
    ) -> Checked<Term> {
        let ty = source.ty;
        let fold = if ty.is_set() {
            Fold::Union
        } else {
            Fold::Gather
        };
        self.fold_over(fold, source, |it, member| {
            let kept = if ty.is_set() {
                Term::builtin(Builtin::Single, [member.clone()], ty)
            } else {
                member.clone()
            };
            Ok((Some(test(it, member)?), kept))
        })
    }

    pub fn literal_collection(
        &mut self,
        container: Container,
        items: &[Expression],
        span: Span,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let shaped = |sort| {
            if container == Container::Set {
                Type::several(sort)
            } else {
                Type::List(sort)
            }
        };
        if items.is_empty() {
            let guide = guide.ok_or_else(|| {
                Problem::at(span, "nothing says what this would hold")
                    .hint("give a type, as in `var seen: set of card`")
            })?;
            return Ok(Term::blank(if matches!(guide, Type::List(_)) {
                guide
            } else {
                shaped(self.element(guide))
            }));
        }
        let terms = self.alike(
            &items.iter().collect::<Vec<_>>(),
            guide.map(|ty| Type::One(ty.sort())),
        )?;
        let ty = shaped(terms[0].ty.sort());
        let parts = terms
            .into_iter()
            .zip(items)
            .map(|(term, item)| self.convert(term, ty, item.span));
        let parts = parts.collect::<Checked<_>>()?;
        paired_off(
            if ty.is_set() {
                Builtin::Union
            } else {
                Builtin::Join
            },
            parts,
        )
        .ok_or(Fail::Echo)
    }
}

/// Joins terms two by two, so that many make a shallow tree.
pub fn paired_off(join: Builtin, mut parts: Vec<Term>) -> Option<Term> {
    let ty = parts.first()?.ty;
    while parts.len() > 1 {
        let mut singles = parts.into_iter();
        let pair = || {
            let first = singles.next()?;
            Some(
                singles
                    .next()
                    .into_iter()
                    .fold(first, |a, b| Term::builtin(join, [a, b], ty)),
            )
        };
        parts = std::iter::from_fn(pair).collect();
    }
    parts.pop()
}
