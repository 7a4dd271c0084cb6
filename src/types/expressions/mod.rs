//! Expressions to terms.
//!
//! Checking goes both ways. `infer` finds an expression's own type, and `check` then converts it to
//! the type that its place needs. A *guide* is the type that the place would like. It settles what
//! an ambiguous name means, as whether `Knight` is a piece or a card, but it is never enforced.

mod aggregates;
mod arguments;
mod bare_names;
mod bounds;
mod callables;
mod calls;
mod can;
mod cards;
mod collections;
mod combining;
mod comparisons;
mod conversions;
mod evaluate_once;
mod guides;
mod literals;
mod operators;
mod ordering;
mod questions;
mod special_forms;

use super::checker::{Checked, Checker};
use super::{Builtin, Term, TermKind};
use crate::model::{Problem, Sort, Span, Type};
use crate::syntax::{Expression, ExpressionKind, Name};
pub use arguments::match_arguments;
pub use bounds::CheckedOptions;
pub use callables::Callable;
pub use can::NestedCans;
pub use cards::take_one_of_each;
pub use collections::element_sort;
pub use special_forms::wrong_argument_count;

/// A term, and where it is written, for any error about its type.
pub struct SpannedTerm {
    pub term: Term,
    pub span: Span,
}

impl SpannedTerm {
    pub fn new(term: Term, span: Span) -> SpannedTerm {
        SpannedTerm { term, span }
    }
}

impl Checker<'_> {
    /// Checks an expression whose place needs the type `ty`.
    pub fn check(&mut self, expression: &Expression, ty: Type) -> Checked<Term> {
        let term = self.infer(expression, Some(ty))?;
        self.convert(term, ty, expression.span)
    }

    /// Checks the condition after `if` or `where`, if there is one.
    pub fn guard(&mut self, guard: &Option<Expression>) -> Checked<Option<Term>> {
        let Some(guard) = guard else {
            return Ok(None);
        };
        Ok(Some(self.check(guard, Type::TRUTH)?))
    }

    /// Checks an expression, and gives a term of whatever type it turns out to have.
    pub fn infer(&mut self, expression: &Expression, guide: Option<Type>) -> Checked<Term> {
        self.copied.checked += 1;
        let mut term = self.infer_by_kind(expression, guide)?;
        term.span = Some(expression.span);
        if let Type::Set(sort) = term.ty {
            self.note_set_of(sort);
        }
        if let Some(meanings) = &mut self.meanings {
            meanings.terms.insert(expression.span, term.clone());
        }
        Ok(term)
    }

    fn infer_by_kind(&mut self, expression: &Expression, guide: Option<Type>) -> Checked<Term> {
        let span = expression.span;
        match &*expression.kind {
            ExpressionKind::Number(number) => self.number_literal(*number, span, guide),
            ExpressionKind::Name(text) => self.bare_name(&name_at(text, span), guide),
            ExpressionKind::Text(parts, holes) => self.text_literal(parts, holes),
            ExpressionKind::Collection(container, items) => {
                self.collection_literal(*container, items, span, guide)
            }
            ExpressionKind::Comprehension {
                into,
                value,
                each,
                guard,
            } => {
                let Some(container) = *into else {
                    return Err(ungathered_comprehension(span).into());
                };
                let comprehension = self.comprehension(value, each, guard, guide)?;
                self.gather(comprehension, container, span)
            }
            ExpressionKind::Call(name, arguments) => self.call(name, arguments, guide),
            ExpressionKind::Index(list, index) => self.list_entry(list, index),
            ExpressionKind::Not(operand) => self.check(operand, Type::TRUTH).map(Term::negated),
            ExpressionKind::Negative(operand) => self.negative(operand),
            ExpressionKind::Binary(operator, left, right) => {
                self.binary(*operator, left, right, guide)
            }
            ExpressionKind::If(arms, otherwise) => self.if_expression(arms, otherwise, guide),
            ExpressionKind::Can {
                player,
                action,
                condition,
            } => self.can(player, action, condition),
            ExpressionKind::Choose {
                player,
                secretly,
                how_many,
                prompt,
                options,
                advice,
            } => {
                self.note_unforeseeable(span, "ask a question")?;
                let options = self.options_of_question(options, how_many, guide)?;
                self.choice(player, *secretly, prompt, options, advice)
            }
        }
    }

    /// Checks `list[index]`.
    fn list_entry(&mut self, list: &Expression, index: &Expression) -> Checked<Term> {
        let values = self.infer(list, None)?;
        let sort = element_sort(values.ty);
        let values = self.convert(values, Type::List(sort), list.span)?;
        let index = self.check(index, Type::NUMBER)?;
        Ok(Term::builtin(
            Builtin::Nth,
            [values, index],
            Type::One(sort),
        ))
    }

    /// Checks `-operand`, which is `0 - operand`.
    fn negative(&mut self, operand: &Expression) -> Checked<Term> {
        let zero = Term::word(0, Sort::Number);
        let operand = self.check(operand, Type::NUMBER)?;
        Ok(Term::builtin(
            Builtin::Subtract,
            [zero, operand],
            Type::NUMBER,
        ))
    }

    /// Checks `if a { x } else if b { y } else { z }`. Each arm is a condition and its result.
    fn if_expression(
        &mut self,
        arms: &[(Expression, Expression)],
        otherwise: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let mut results: Vec<&Expression> = arms.iter().map(|(_, result)| result).collect();
        results.push(otherwise);
        let inferred = match guide {
            Some(_) => self.infer_each(&results, guide)?,
            None => self.infer_alike(&results, None)?,
        };

        // If any result is a set or a list, the others are converted to its type.
        let collection = inferred
            .iter()
            .find(|term| !matches!(term.ty, Type::One(_)));
        let ty = collection.unwrap_or(&inferred[0]).ty;
        let mut converted = Vec::new();
        for (term, result) in inferred.into_iter().zip(results) {
            converted.push(self.convert(term, ty, result.span)?);
        }

        // The chain is built from its end, which is the result after the last `else`.
        let mut chain = converted.remove(arms.len());
        for ((condition, _), result) in arms.iter().zip(converted).rev() {
            let condition = self.check(condition, Type::TRUTH)?;
            chain = Term::new(TermKind::If(condition, result, chain), ty);
        }
        Ok(chain)
    }
}

/// A name with that text, as if it were written at `span`.
pub fn name_at(text: &str, span: Span) -> Name {
    Name {
        text: text.into(),
        span,
    }
}

fn ungathered_comprehension(span: Span) -> Problem {
    let hint = "put it in braces to make a set, or give it to `any`, `all`, `count`, `sum`, \
                `max`, `min` or `first`";
    Problem::at(span, "`for` needs something to gather its values").hint(hint)
}
