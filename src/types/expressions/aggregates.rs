//! `any`, `all`, `count`, `sum`, `max`, `min` and `first`.
//!
//! Each takes a collection, as in `count(me.hand)`, or a comprehension, as in
//! `sum(worth(card) for card in me.hand)`.

use super::collections::CheckedComprehension;
use crate::model::{Sort, Span, Type};
use crate::syntax::{Container, Expression, ExpressionKind};
use crate::types::checker::{Checked, Checker};
use crate::types::tree::Aggregate;
use crate::types::{Builtin, Fold, Term};

impl Checker<'_> {
    /// Checks a call of an aggregate with one argument.
    pub fn aggregate(
        &mut self,
        aggregate: Aggregate,
        argument: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        if let ExpressionKind::Comprehension {
            into: None,
            value,
            each,
            guard,
        } = &*argument.kind
        {
            let values = self.comprehension(value, each, guard, value_guide(aggregate, guide))?;
            return self.aggregate_values(aggregate, values, argument.span);
        }

        let source = self.collection(argument, None)?;
        match aggregate {
            Aggregate::Any => Ok(source.holds_anything()),
            Aggregate::Count => Ok(Term::builtin(Builtin::Count, [source], Type::NUMBER)),
            Aggregate::All
            | Aggregate::Sum
            | Aggregate::Max
            | Aggregate::Min
            | Aggregate::First => {
                let each = self.loop_over(source);
                let members = CheckedComprehension {
                    value: each.member(),
                    guard: None,
                    each,
                };
                self.aggregate_values(aggregate, members, argument.span)
            }
        }
    }

    /// Checks `max(a, b, ...)` or `min(a, b, ...)`, whose arguments are numbers.
    pub fn extreme_of_arguments(
        &mut self,
        fold: Fold,
        arguments: &[&Expression],
        span: Span,
    ) -> Checked<Term> {
        let items: Vec<Expression> = arguments.iter().copied().cloned().collect();
        let list = self.collection_literal(Container::List, &items, span, Some(Type::NUMBER))?;
        let list = self.convert(list, Type::List(Sort::Number), span)?;
        let each = self.loop_over(list);
        let number = each.member();
        Ok(Term::fold(fold, each, None, number))
    }

    fn aggregate_values(
        &mut self,
        aggregate: Aggregate,
        values: CheckedComprehension,
        span: Span,
    ) -> Checked<Term> {
        match aggregate {
            Aggregate::Any => self.any_value(values, span),
            Aggregate::All => self.all_values(values, span),
            Aggregate::Count => Ok(count_values(values)),
            Aggregate::Sum => self.fold_values(Fold::Sum, values, Type::NUMBER, span),
            Aggregate::Max => self.extreme_value(Fold::Max, values, span),
            Aggregate::Min => self.extreme_value(Fold::Min, values, span),
            Aggregate::First => {
                let ty = Type::One(values.value.ty.sort());
                self.fold_values(Fold::First, values, ty, span)
            }
        }
    }

    /// Converts each value to the type `ty`, and folds them.
    fn fold_values(
        &mut self,
        fold: Fold,
        values: CheckedComprehension,
        ty: Type,
        span: Span,
    ) -> Checked<Term> {
        let value = self.convert(values.value, ty, span)?;
        Ok(Term::fold(fold, values.each, values.guard, value))
    }

    /// A value that is a set or a list counts if it holds anything.
    fn any_value(&mut self, mut values: CheckedComprehension, span: Span) -> Checked<Term> {
        if !matches!(values.value.ty, Type::One(_)) {
            values.value = values.value.holds_anything();
        }
        self.fold_values(Fold::Any, values, Type::TRUTH, span)
    }

    /// All the conditions hold if none of them fails.
    fn all_values(&mut self, values: CheckedComprehension, span: Span) -> Checked<Term> {
        let holds = self.convert(values.value, Type::TRUTH, span)?;
        let any_fails = Term::fold(Fold::Any, values.each, values.guard, holds.negated());
        Ok(any_fails.negated())
    }

    /// The greatest or the least of some numbers, or of some values of an enumeration.
    fn extreme_value(
        &mut self,
        fold: Fold,
        values: CheckedComprehension,
        span: Span,
    ) -> Checked<Term> {
        let ty = values.value.ty;
        if !matches!(ty, Type::One(Sort::Enum(_))) {
            return self.fold_values(fold, values, Type::NUMBER, span);
        }

        // Places are counted from 1, so that the 0 of an empty set comes back as `none`.
        let place = Term::builtin(Builtin::Position, [values.value], Type::NUMBER);
        let extreme = Term::fold(fold, values.each, values.guard, place);
        let one = Term::word(1, Sort::Number);
        Ok(Term::builtin(Builtin::Subtract, [extreme, one], ty))
    }
}

/// The guide for each value of a comprehension, given the guide for the aggregate as a whole.
fn value_guide(aggregate: Aggregate, guide: Option<Type>) -> Option<Type> {
    match aggregate {
        Aggregate::Any | Aggregate::All => Some(Type::TRUTH),
        Aggregate::Sum | Aggregate::Max | Aggregate::Min => Some(Type::NUMBER),
        Aggregate::First => guide,
        Aggregate::Count => None,
    }
}

/// Counts the values of a comprehension. If they are conditions, as in
/// `count(card is Q for card in hand)`, it counts only those that hold.
fn count_values(values: CheckedComprehension) -> Term {
    let CheckedComprehension { each, guard, value } = values;
    let is_counted = if value.ty != Type::TRUTH {
        guard
    } else if let Some(guard) = guard {
        Some(Term::builtin(Builtin::And, [guard, value], Type::TRUTH))
    } else {
        Some(value)
    };
    Term::fold(Fold::Sum, each, is_counted, Term::word(1, Sort::Number))
}
