//! Arithmetic, logic, and the algebra of sets.

use crate::model::{Item, Problem, Sort, Span, Type};
use crate::syntax::{DeclarationKind, Expression, ExpressionKind, Operator};
use crate::types::checker::{Checked, Checker, Fail};
use crate::types::{Builtin, Term, TermKind};

impl Checker<'_> {
    pub fn binary(
        &mut self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let mut both = |builtin, ty| {
            Ok(Term::builtin(
                builtin,
                [self.check(left, ty)?, self.check(right, ty)?],
                ty,
            ))
        };
        match operator {
            Operator::And => both(Builtin::And, Type::TRUTH),
            Operator::Times => both(Builtin::Multiply, Type::NUMBER),
            Operator::Over => both(Builtin::Divide, Type::NUMBER),
            Operator::Remainder => both(Builtin::Remainder, Type::NUMBER),
            Operator::Or => self.or(left, right, guide),
            Operator::In => self.within(left, right, guide),
            Operator::TermKind => self.is(left, right),
            Operator::Equal => {
                let [a, b] = self.pair(left, right, None)?;
                self.equal(a, b, right.span)
            }
            Operator::Less | Operator::More | Operator::Range => {
                self.ordered(operator, left, right, guide)
            }
            Operator::Plus | Operator::Minus | Operator::Both => {
                let guide = guide.filter(|&ty| ty != Type::TRUTH);
                let [a, b] = match *right.kind {
                    ExpressionKind::Number(_) => {
                        let a = self.infer(left, guide)?;
                        let b = self.infer(
                            right,
                            Some(a.ty).filter(|ty| !matches!(ty, Type::One(Sort::Enum(_)))),
                        )?;
                        [a, b]
                    }
                    _ => self.pair(left, right, guide)?,
                };
                self.combine(operator, (a, left.span), (b, right.span))
            }
        }
    }

    pub fn pair(
        &mut self,
        left: &Expression,
        right: &Expression,
        guide: Option<Type>,
    ) -> Checked<[Term; 2]> {
        self.alike(&[left, right], guide)?
            .try_into()
            .map_err(|_| Fail::Echo)
    }

    fn or(&mut self, left: &Expression, right: &Expression, guide: Option<Type>) -> Checked<Term> {
        let first = self.infer(left, guide)?;
        let ty = first.ty;
        if guide != Some(Type::TRUTH) && matches!(ty, Type::One(sort) if sort.can_be_absent()) {
            return Ok(Term::builtin(
                Builtin::OrElse,
                [first, self.check(right, ty)?],
                ty,
            ));
        }
        if ty.is_set() && guide != Some(Type::TRUTH) {
            return Err(Problem::at(left.span, "`or` does not join sets")
                .hint("write `+`")
                .into());
        }
        let first = self.convert(first, Type::TRUTH, left.span)?;
        let second = self.infer(right, Some(Type::TRUTH))?;
        if matches!(*second.kind, TermKind::Word(_)) && second.ty != Type::TRUTH {
            let problem = self.mismatch(second.ty, Type::TRUTH, right.span);
            return Err(problem
                .hint("to allow several values, put them in braces: `... is {a, b}`")
                .into());
        }
        Ok(Term::builtin(
            Builtin::Or,
            [first, self.convert(second, Type::TRUTH, right.span)?],
            Type::TRUTH,
        ))
    }

    fn ordered(
        &mut self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let [a, b] = self.pair(left, right, guide.filter(|_| operator == Operator::Range))?;
        let sort = match a.ty {
            Type::One(sort @ (Sort::Number | Sort::Enum(_))) => sort,
            Type::CELL if operator == Operator::Range => Sort::Cell,
            other => return Err(self.mismatch(other, Type::NUMBER, left.span).into()),
        };
        let b = self.convert(b, a.ty, right.span)?;
        Ok(match operator {
            Operator::Less => Term::builtin(Builtin::Less, [a, b], Type::TRUTH),
            Operator::More => self.reversed(Builtin::Less, a, b)?,
            _ => Term::builtin(Builtin::Range, [a, b], Type::several(sort)),
        })
    }

    fn hides_pieces(&self) -> bool {
        let holds_pieces = |form: &DeclarationKind| matches!(form, DeclarationKind::Zone(item, _) if self.item_named(item).is_ok_and(|item| item == Item::Piece));
        self.stores.iter().any(|store| {
            store.syntax.seen_by.is_some() && holds_pieces(&store.member.declaration.kind)
        })
    }

    /// `+`, `-` and `&`.
    pub fn combine(
        &mut self,
        operator: Operator,
        (a, a_span): (Term, Span),
        (b, b_span): (Term, Span),
    ) -> Checked<Term> {
        match (operator, a.ty) {
            (Operator::Plus | Operator::Minus, Type::NUMBER) => {
                let builtin = if operator == Operator::Plus { Builtin::Add } else { Builtin::Subtract };
                Ok(Term::builtin(builtin, [a, self.convert(b, Type::NUMBER, b_span)?], Type::NUMBER))
            }
            (Operator::Plus, Type::TEXT) => self.text(vec![String::new(); 3], vec![a, b]),
            (_, Type::TRUTH | Type::NUMBER | Type::TEXT) => {
                let problem = Problem::at(a_span, format!("this is {}, but a set is needed here", self.components.a(a.ty)));
                Err(problem.maybe_hint((a.ty == Type::TRUTH).then(|| "join conditions with `and` or `or`".into())).into())
            }
            (Operator::Plus, ty @ Type::List(sort)) if b.ty == Type::One(sort) => Ok(Term::builtin(Builtin::Append, [a, b], ty)),
            (Operator::Plus, ty @ Type::List(_)) => Ok(Term::builtin(Builtin::Join, [a, self.convert(b, ty, b_span)?], ty)),
            (Operator::Minus, ty @ Type::List(sort)) if b.ty == ty || b.ty == Type::One(sort) => {
                let builtin = if self.names_cards(&a) || self.names_cards(&b) { Builtin::WithoutNamed } else { Builtin::Without };
                Ok(Term::builtin(builtin, [a, self.convert(b, ty, b_span)?], ty))
            }
            (_, Type::List(_)) => self.once(b, |it, b| {
                it.filtered(a, |it, member| {
                    let shared = it.member_of(member, b, b_span)?;
                    Ok(if operator == Operator::Minus { shared.negated() } else { shared })
                })
            }),
            (_, Type::One(Sort::Enum(_) | Sort::Player)) if b.ty == Type::NUMBER => {
                Err(Problem::at(b_span, format!("{} cannot be counted on from", self.components.a(a.ty)))
                    .hint("`next(x, among, steps)` goes round a set, as in `next(card.rank)`, and `number(x)` can be added to")
                    .into())
            }
            // Only the pieces in question are looked at, and not every piece of that kind, which could be a secret.
            (Operator::Minus | Operator::Both, _)
                if b.ty.sort() == Sort::Kind && self.element(a.ty) == Sort::Piece && self.hides_pieces() =>
            {
                let pieces = self.as_collection(a, a_span)?;
                self.once(b, |it, kinds| {
                    it.filtered(pieces, |it, piece| {
                        let fits = it.fits(piece, kinds, b_span)?;
                        Ok(if operator == Operator::Minus { fits.negated() } else { fits })
                    })
                })
            }
            _ => {
                let (left, right) = (self.element(a.ty), self.element(b.ty));
                let sort = if self.describes(left, right) { right } else { left };
                let ty = Type::Set(if matches!(b.ty, Type::Set(Sort::Zone(_))) { b.ty.sort() } else { sort });
                let builtin = match operator {
                    Operator::Plus => Builtin::Union,
                    Operator::Minus => Builtin::Minus,
                    _ => Builtin::Meet,
                };
                Ok(Term::builtin(builtin, [self.convert(a, ty, a_span)?, self.convert(b, ty, b_span)?], ty))
            }
        }
    }
}
