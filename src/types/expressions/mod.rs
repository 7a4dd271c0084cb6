//! Expressions to terms. A guide is the type that the context would like; it settles what an ambiguous name means.

mod calls;
mod cards;
mod collections;
mod comparisons;
mod evaluate_once;
mod literals;
mod misreadings;
mod operators;
mod special_forms;

use super::checker::{Checked, Checker, Fail, Within};
use super::{Builtin, Fold, Term, TermKind};
use crate::model::{Problem, Sort, Span, Template, TemplateId, Type};
use crate::syntax::{Container, Expression, ExpressionKind, Name};
pub use calls::{Callable, match_up};
pub use cards::take_one_of_each;

impl Checker<'_> {
    pub fn check(&mut self, expression: &Expression, ty: Type) -> Checked<Term> {
        let term = self.infer(expression, Some(ty))?;
        self.convert(term, ty, expression.span)
    }

    pub fn guard(&mut self, guard: &Option<Expression>) -> Checked<Option<Term>> {
        guard
            .as_ref()
            .map(|guard| self.check(guard, Type::TRUTH))
            .transpose()
    }

    pub fn infer(&mut self, expression: &Expression, guide: Option<Type>) -> Checked<Term> {
        let span = expression.span;
        let term = match &*expression.kind {
            ExpressionKind::Number(number) => self.number(*number, span, guide)?,
            ExpressionKind::Name(text) => self.bare_name(
                &Name {
                    text: text.clone(),
                    span,
                },
                guide,
            )?,
            ExpressionKind::Text(parts, holes) => {
                let holes = holes
                    .iter()
                    .map(|hole| self.infer(hole, None))
                    .collect::<Checked<_>>()?;
                self.text(parts.clone(), holes)?
            }
            ExpressionKind::Collection(container, items) => {
                self.literal_collection(*container, items, span, guide)?
            }
            ExpressionKind::Comprehension { into: None, .. } => {
                return Err(Problem::at(span, "`for` needs something to gather its values")
                    .hint("put it in braces to make a set, or give it to `any`, `all`, `count`, `sum`, `max`, `min` or `first`")
                    .into());
            }
            ExpressionKind::Comprehension { into, .. } => {
                self.comprehension(expression, *into == Some(Container::List), guide)?
            }
            ExpressionKind::Call(name, arguments) => self.call(name, arguments, guide)?,
            ExpressionKind::Index(list, index) => {
                let values = self.infer(list, None)?;
                let sort = self.element(values.ty);
                let values = self.convert(values, Type::List(sort), list.span)?;
                Term::builtin(
                    Builtin::Nth,
                    [values, self.check(index, Type::NUMBER)?],
                    Type::One(sort),
                )
            }
            ExpressionKind::Not(operand) => self.check(operand, Type::TRUTH)?.negated(),
            ExpressionKind::Negative(operand) => Term::builtin(
                Builtin::Subtract,
                [
                    Term::word(0, Sort::Number),
                    self.check(operand, Type::NUMBER)?,
                ],
                Type::NUMBER,
            ),
            ExpressionKind::Binary(operator, left, right) => {
                self.binary(*operator, left, right, guide)?
            }
            ExpressionKind::If(arms, otherwise) => self.either(arms, otherwise, guide)?,
            ExpressionKind::Can {
                player,
                action,
                condition,
            } => self.can(player, action, condition)?,
            ExpressionKind::Choose {
                player,
                secretly,
                prompt,
                options,
            } => {
                self.need_effects(span, "ask a question")?;
                let options = match options {
                    Some(options) => {
                        self.collection(options, guide.map(|ty| Type::several(ty.sort())))?
                    }
                    None => Term::new(TermKind::Every, Type::Set(Sort::Truth)),
                };
                let prompt = prompt
                    .as_ref()
                    .map_or(Ok(Term::blank(Type::TEXT)), |prompt| {
                        self.check(prompt, Type::TEXT)
                    })?;
                let ty = Type::One(options.ty.sort());
                Term::new(
                    TermKind::Choose {
                        player: self.check(player, Type::PLAYER)?,
                        secretly: *secretly,
                        prompt,
                        options,
                    },
                    ty,
                )
            }
        };
        if let Type::Set(sort) = term.ty {
            self.note_set_of(sort);
        }
        if let Some(meanings) = &mut self.meanings {
            meanings.terms.insert(span, term.clone());
        }
        Ok(term)
    }

    /// Questions and chance belong in procedures and their hooks.
    pub fn need_effects(&mut self, span: Span, what: &str) -> Checked<()> {
        if !matches!(self.frame.within, Within::Procedure(_) | Within::Effects) {
            return Err(Problem::at(span, format!("a definition or a condition cannot {what}"))
                .hint("do that in a procedure or an `after` hook, and keep the result in a variable")
                .into());
        }
        self.graph.unforeseeable(self.frame.within, span);
        Ok(())
    }

    /// Checks several expressions that must share a type. Those that can stand alone guide the others.
    pub fn alike(
        &mut self,
        expressions: &[&Expression],
        guide: Option<Type>,
    ) -> Checked<Vec<Term>> {
        let leader = expressions
            .iter()
            .position(|it| !self.needs_guide(it))
            .unwrap_or(0);
        let mut led = Some(self.infer(expressions[leader], guide)?);
        let ty = led.as_ref().map(|term| term.ty);
        let term = |(at, expression): (usize, &&Expression)| match led.take_if(|_| at == leader) {
            Some(term) => Ok(term),
            None => self.infer(expression, ty),
        };
        expressions.iter().enumerate().map(term).collect()
    }

    fn either(
        &mut self,
        arms: &[(Expression, Expression)],
        otherwise: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let results: Vec<_> = arms
            .iter()
            .map(|(_, result)| result)
            .chain([otherwise])
            .collect();
        let terms = match guide {
            Some(_) => results
                .iter()
                .map(|result| self.infer(result, guide))
                .collect::<Checked<_>>()?,
            None => self.alike(&results, None)?,
        };
        let widest = terms
            .iter()
            .map(|term| term.ty)
            .find(|ty| !matches!(ty, Type::One(_)))
            .unwrap_or(terms[0].ty);
        let terms = terms
            .into_iter()
            .zip(results)
            .map(|(term, result)| self.convert(term, widest, result.span));
        let mut terms: Vec<_> = terms.collect::<Checked<_>>()?;
        let mut chain = terms.pop().ok_or(Fail::Echo)?;
        for ((condition, _), result) in arms.iter().zip(terms).rev() {
            chain = Term::new(
                TermKind::If(self.check(condition, Type::TRUTH)?, result, chain),
                widest,
            );
        }
        Ok(chain)
    }

    /// A piece in a text is named by its kind, which is read when the text is made.
    pub fn text(&mut self, parts: Vec<String>, mut holes: Vec<Term>) -> Checked<Term> {
        for hole in &mut holes {
            if let Type::One(Sort::Zone(item)) = hole.ty {
                *hole = Term::builtin(Builtin::Contents, [hole.clone()], Type::Set(item.sort()));
            }
            let kind = |piece| Term::builtin(Builtin::KindOf, [piece], Type::One(Sort::Kind));
            *hole = match hole.ty {
                Type::PIECE => kind(hole.clone()),
                Type::Set(Sort::Piece) | Type::List(Sort::Piece) => {
                    self.fold_over(Fold::Gather, hole.clone(), |_, piece| {
                        Ok((None, kind(piece)))
                    })?
                }
                Type::Set(_) => self.listed(hole.clone())?,
                _ => continue,
            };
        }
        let template = Template {
            parts,
            holes: holes.iter().map(|hole| hole.ty).collect(),
        };
        let templates = &mut self.components.templates;
        let id = *self
            .template_ids
            .entry(template)
            .or_insert_with_key(|template| {
                templates.push(template.clone());
                TemplateId::new(templates.len() - 1)
            });
        Ok(Term::new(TermKind::Text(id, holes), Type::TEXT))
    }

    /// One thing does for a set of one, a zone for its contents, and a kind or a face for all that have it.
    pub fn convert(&mut self, term: Term, wanted: Type, span: Span) -> Checked<Term> {
        if let Some(meanings) = &mut self.meanings
            && term.ty != wanted
        {
            meanings.conversions.insert(span, wanted);
        }
        Ok(match (term.ty, wanted) {
            (found, _) if found == wanted => term,
            (Type::One(Sort::Card), Type::Set(Sort::Card)) if self.names_cards(&term) => {
                Term::builtin(Builtin::Copies, [term], wanted)
            }
            (Type::One(found), Type::Set(sort)) if found == sort => {
                Term::builtin(Builtin::Single, [term], wanted)
            }
            (Type::One(found), Type::List(sort)) if found == sort => {
                Term::builtin(Builtin::Append, [Term::blank(wanted), term], wanted)
            }
            (Type::One(Sort::Zone(item)), Type::Set(sort)) if item.sort() == sort => {
                Term::builtin(Builtin::Contents, [term], wanted)
            }
            (Type::One(Sort::Zone(item)), Type::List(sort)) if item.sort() == sort => {
                Term::builtin(Builtin::Stacked, [term], wanted)
            }
            (Type::Set(found), Type::List(sort)) if found == sort => self.listed(term)?,
            (Type::List(found), Type::Set(sort)) if found == sort => {
                self.fold_over(Fold::Union, term, |it, one| {
                    Ok((None, it.convert(one, wanted, span)?))
                })?
            }
            (found, Type::Set(sort)) if self.describes(found.sort(), sort) => {
                self.those_that_are(term, Term::new(TermKind::Every, wanted), span)?
            }
            (found, _) => return Err(self.mismatch(found, wanted, span).into()),
        })
    }

    pub fn mismatch(&self, found: Type, wanted: Type, span: Span) -> Problem {
        let text = self.set.sources.text(span);
        let text = if text.len() < 40 && !text.contains('\n') {
            text
        } else {
            "..."
        };
        let is_several = matches!(
            (found, wanted),
            (Type::Set(_) | Type::List(_), Type::One(_))
        );
        let owner = match text.contains(' ') {
            _ if is_several => format!("first({text})"),
            true => format!("({text})"),
            false => text.into(),
        };
        let hint = match (found, wanted) {
            (Type::Set(_) | Type::List(_) | Type::One(Sort::Zone(_)), Type::TRUTH) => Some(
                format!("write `any({text})` to ask whether it holds anything"),
            ),
            (Type::Set(_) | Type::List(_) | Type::One(Sort::Zone(_)), Type::NUMBER) => {
                Some(format!("write `count({text})`"))
            }
            (Type::One(Sort::Zone(item)), Type::One(sort)) if item.sort() == sort => {
                Some(format!("write `top({text})`"))
            }
            (Type::Set(a) | Type::List(a), Type::One(b)) if a == b => Some(format!(
                "take one with `first({text})`, or go through them with `for`"
            )),
            (Type::One(Sort::Enum(_)), Type::NUMBER) => {
                Some(format!("`number({text})` is its place in the enumeration"))
            }
            (Type::NUMBER, Type::TRUTH) => Some(format!("compare it, as in `{text} > 0`")),
            (Type::One(_), Type::TRUTH) => Some(format!(
                "compare it with something, as in `... is {text}` or `{text} != none`"
            )),
            _ => match (found.sort(), wanted.sort()) {
                (Sort::Piece, Sort::Cell) => Some(format!("write `{owner}.cell`")),
                (Sort::Cell, Sort::Piece) => Some(format!("write `{owner}.piece`")),
                (Sort::Piece, Sort::Player) => Some(format!("write `{owner}.owner`")),
                (Sort::Piece, Sort::Kind) => Some(format!("write `{owner}.kind`")),
                (Sort::Player, Sort::Cell) => Some(format!("write `{owner}.cells`")),
                (Sort::Player, Sort::Piece) => Some(format!("write `{owner}.pieces`")),
                (Sort::Card, Sort::Enum(id)) => Some(format!(
                    "write `{owner}.{}`",
                    self.components.enums[id.index()].name
                )),
                _ => None,
            },
        };
        Problem::at(
            span,
            format!(
                "this is {}, but {} is needed here",
                self.components.a(found),
                self.components.a(wanted)
            ),
        )
        .maybe_hint(hint)
    }
}
