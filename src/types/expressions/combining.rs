//! `+`, `-` and `&`, which work on numbers, texts, lists and sets. The left operand's type decides
//! which is meant.

use super::collections::filter_members;
use super::evaluate_once::OnceBindings;
use super::{SpannedTerm, element_sort};
use crate::model::{Item, Problem, Sort, Span, Type};
use crate::syntax::{DeclarationKind, Operator};
use crate::types::checker::{Checked, Checker};
use crate::types::{Builtin, Term};

impl Checker<'_> {
    /// Builds `left + right`, `left - right` or `left & right`. `+=` and its like use this too.
    pub fn combine(
        &mut self,
        operator: Operator,
        left: SpannedTerm,
        right: SpannedTerm,
    ) -> Checked<Term> {
        debug_assert!(
            matches!(
                operator,
                Operator::Plus | Operator::Minus | Operator::Intersection
            ),
            "only `+`, `-` and `&` combine values"
        );
        let ty = left.term.ty;
        match (ty, operator) {
            (Type::NUMBER, Operator::Plus) => self.operate_alike(Builtin::Add, left.term, right),
            (Type::NUMBER, Operator::Minus) => {
                self.operate_alike(Builtin::Subtract, left.term, right)
            }
            (Type::TEXT, Operator::Plus) => {
                // The result is the text `"{left}{right}"`, whose three parts are empty.
                let parts = vec![String::new(); 3];
                Ok(self.interpolate(parts, vec![left.term, right.term]))
            }
            (Type::NUMBER | Type::TEXT, _) => Err(self.wrong_type(ty, "a set", left.span).into()),
            (Type::TRUTH, _) => {
                let problem = self.wrong_type(ty, "a set", left.span);
                Err(problem.hint("join conditions with `and` or `or`").into())
            }
            (Type::List(_), _) => self.combine_list(operator, left.term, right),
            (Type::One(Sort::Enum(_) | Sort::Player | Sort::Cell), _)
                if right.term.ty == Type::NUMBER =>
            {
                Err(self.cannot_count_on(ty, right.span).into())
            }
            (Type::One(_) | Type::Set(_), _) => self.combine_sets(operator, left, right),
        }
    }

    /// Builds an operation whose right operand and result have the type of its left operand.
    fn operate_alike(&mut self, builtin: Builtin, left: Term, right: SpannedTerm) -> Checked<Term> {
        let ty = left.ty;
        let right = self.convert(right.term, ty, right.span)?;
        Ok(Term::builtin(builtin, [left, right], ty))
    }

    /// The error for `card.rank + 1` and its like.
    fn cannot_count_on(&self, ty: Type, span: Span) -> Problem {
        let message = format!(
            "{} cannot be counted on from",
            self.components.type_with_article(ty)
        );
        let hint = if ty == Type::CELL {
            "`along(route, cell, steps)` from `std/routes` counts along a list of cells"
        } else {
            "`next(x, among, steps)` goes round a set, as in `next(card.rank)`, and `number(x)` \
             can be added to"
        };
        Problem::at(span, message).hint(hint)
    }

    /// Whatever is done to a list, it keeps its order and its repeats.
    fn combine_list(
        &mut self,
        operator: Operator,
        list: Term,
        right: SpannedTerm,
    ) -> Checked<Term> {
        let ty = list.ty;
        let is_one_entry = right.term.ty == Type::One(ty.sort());
        if operator == Operator::Plus {
            if is_one_entry {
                return Ok(Term::builtin(Builtin::Append, [list, right.term], ty));
            }
            return self.operate_alike(Builtin::Join, list, right);
        }

        // A list loses one entry for each entry that is taken away.
        if operator == Operator::Minus && (is_one_entry || right.term.ty == ty) {
            let is_by_name = self.is_given_by_name(&list) || self.is_given_by_name(&right.term);
            if is_by_name {
                return self.operate_alike(Builtin::WithoutNamed, list, right);
            }
            return self.operate_alike(Builtin::Without, list, right);
        }

        // Otherwise each entry stays or goes by whether it is among the right operand.
        let mut bindings = OnceBindings::default();
        let among = self.evaluate_once(right.term, &mut bindings);
        let each = self.loop_keeping_names(list);
        let is_shared = self.membership(each.member(), among, right.span)?;
        let kept = filter_members(each, keep_condition(operator, is_shared));
        Ok(bindings.around(kept))
    }

    fn combine_sets(
        &mut self,
        operator: Operator,
        left: SpannedTerm,
        right: SpannedTerm,
    ) -> Checked<Term> {
        let narrows_pieces_by_kind = operator != Operator::Plus
            && element_sort(left.term.ty) == Sort::Piece
            && right.term.ty.sort() == Sort::Kind;
        if narrows_pieces_by_kind && self.has_hidden_pieces() {
            return self.filter_pieces_by_kind(operator, left, right);
        }

        let builtin = match operator {
            Operator::Plus => Builtin::Union,
            Operator::Minus => Builtin::Difference,
            _ => Builtin::Intersection,
        };
        let ty = Type::Set(self.combined_sort(left.term.ty, right.term.ty));
        let left = self.convert(left.term, ty, left.span)?;
        let right = self.convert(right.term, ty, right.span)?;
        Ok(Term::builtin(builtin, [left, right], ty))
    }

    /// The sort of the set that two operands make together.
    fn combined_sort(&self, left: Type, right: Type) -> Sort {
        // Beside a set of zones, a zone stands for itself and not for its contents.
        if let Type::Set(zone @ Sort::Zone(_)) = right {
            return zone;
        }
        // `King & me.pieces` is a set of pieces, and not of kinds.
        let left = element_sort(left);
        let right = element_sort(right);
        if self.describes(left, right) {
            right
        } else {
            left
        }
    }

    /// Builds `pieces - kinds` or `pieces & kinds` by looking at only the pieces in question. The
    /// set of every piece of those kinds could be a secret.
    fn filter_pieces_by_kind(
        &mut self,
        operator: Operator,
        pieces: SpannedTerm,
        kinds: SpannedTerm,
    ) -> Checked<Term> {
        let pieces = self.as_collection(pieces.term, pieces.span)?;
        let mut bindings = OnceBindings::default();
        let description = self.evaluate_once(kinds.term, &mut bindings);
        let each = self.loop_over(pieces);
        let is_of_kind = self.fits_description(each.member(), description, kinds.span)?;
        let kept = filter_members(each, keep_condition(operator, is_of_kind));
        Ok(bindings.around(kept))
    }

    /// Whether the game has a zone of pieces with a `seen by`.
    fn has_hidden_pieces(&self) -> bool {
        self.stores.iter().any(|store| {
            store.syntax.seen_by.is_some() && self.is_zone_of_pieces(&store.member.declaration.kind)
        })
    }

    fn is_zone_of_pieces(&self, declaration: &DeclarationKind) -> bool {
        let DeclarationKind::Zone(item, _) = declaration else {
            return false;
        };
        matches!(self.item_named(item), Ok(Item::Piece))
    }
}

/// When a member of the left operand is kept: `&` keeps those that are in the right operand too,
/// and `-` keeps the others.
fn keep_condition(operator: Operator, is_shared: Term) -> Term {
    if operator == Operator::Minus {
        is_shared.negated()
    } else {
        is_shared
    }
}
