//! Guides: how the type that a place would like settles what an ambiguous expression means.
//!
//! In `5 == card.rank`, the `5` could be a number or a rank. So `card.rank` is checked first, and
//! its type guides the other side.

use super::element_sort;
use crate::model::{EnumId, Sort, Type};
use crate::syntax::{Expression, ExpressionKind, Operator};
use crate::types::Term;
use crate::types::checker::{Checked, Checker, Class};

impl Checker<'_> {
    /// Whether values of one sort pick out things of another, as kinds do pieces and ranks do
    /// cards.
    pub fn describes(&self, description: Sort, thing: Sort) -> bool {
        match (description, thing) {
            (Sort::Kind, Sort::Piece) => true,
            (Sort::Enum(id), Sort::Card) => {
                let mut faces = self.packs.iter().flat_map(|pack| &pack.faces);
                faces.any(|&(face, _)| face == id)
            }
            _ => false,
        }
    }

    /// Whether there is a guide, and a value of that sort would do for it.
    pub fn suits_guide(&self, sort: Sort, guide: Option<Type>) -> bool {
        let Some(guide) = guide else {
            return false;
        };
        sort == guide.sort() || self.describes(sort, element_sort(guide))
    }

    /// The enumerations whose values would do for a guide.
    pub fn enums_suiting(&self, guide: Option<Type>) -> Vec<EnumId> {
        (0..self.components.enums.len())
            .map(EnumId::new)
            .filter(|&id| self.suits_guide(Sort::Enum(id), guide))
            .collect()
    }

    /// Whether an expression could have several types, so that its neighbour should go first.
    fn needs_guide(&self, expression: &Expression) -> bool {
        match &*expression.kind {
            ExpressionKind::Number(_) => true,
            ExpressionKind::Name(text) => {
                self.local_named(text).is_none()
                    && (text == "none" || self.constants_named(text).len() > 1)
            }
            ExpressionKind::Collection(_, items) => items.iter().all(|item| self.needs_guide(item)),
            ExpressionKind::Binary(operator, left, right) => {
                matches!(operator, Operator::Range | Operator::Plus | Operator::Minus)
                    && self.needs_guide(left)
                    && self.needs_guide(right)
            }
            ExpressionKind::If(arms, otherwise) => {
                arms.iter().all(|(_, result)| self.needs_guide(result))
                    && self.needs_guide(otherwise)
            }
            _ => false,
        }
    }

    /// Whether the right operand should be checked first, to guide the left.
    pub fn is_guided_from_right(&self, left: &Expression, right: &Expression) -> bool {
        self.needs_guide(left) && !self.needs_guide(right)
    }

    /// Checks several expressions in order, all with the same guide.
    pub fn infer_each(
        &mut self,
        expressions: &[&Expression],
        guide: Option<Type>,
    ) -> Checked<Vec<Term>> {
        let mut terms = Vec::new();
        for expression in expressions {
            terms.push(self.infer(expression, guide)?);
        }
        Ok(terms)
    }

    /// Checks one or more expressions that should share a type. The first that can stand alone
    /// guides the others.
    pub fn infer_alike(
        &mut self,
        expressions: &[&Expression],
        guide: Option<Type>,
    ) -> Checked<Vec<Term>> {
        let first_unambiguous = expressions
            .iter()
            .position(|expression| !self.needs_guide(expression));
        // If they are all ambiguous, the first leads.
        let leader_index = first_unambiguous.unwrap_or(0);
        let leader = self.infer(expressions[leader_index], guide)?;
        let guide = Some(leader.ty);

        let mut terms = self.infer_each(&expressions[..leader_index], guide)?;
        terms.push(leader);
        terms.extend(self.infer_each(&expressions[leader_index + 1..], guide)?);
        Ok(terms)
    }

    /// Checks a left and a right operand that should share a type, so that one guides the other.
    pub fn infer_pair(
        &mut self,
        left: &Expression,
        right: &Expression,
        guide: Option<Type>,
    ) -> Checked<(Term, Term)> {
        if self.is_guided_from_right(left, right) {
            let right = self.infer(right, guide)?;
            let left = self.infer(left, Some(right.ty))?;
            Ok((left, right))
        } else {
            let left = self.infer(left, guide)?;
            let right = self.infer(right, Some(left.ty))?;
            Ok((left, right))
        }
    }

    /// The enumeration of the first value that an expression names, such as `rank` for `2..10`.
    /// It guides a face in a `cards` declaration, which has nothing else to go by.
    pub fn first_enum_named_in(&self, expression: &Expression) -> Option<EnumId> {
        match &*expression.kind {
            ExpressionKind::Number(number) => self.enum_with_value(&number.to_string()),
            ExpressionKind::Name(text) => self.enum_with_value(text),
            ExpressionKind::Call(..) => None,
            other => {
                let mut children = other.children().into_iter();
                children.find_map(|child| self.first_enum_named_in(child))
            }
        }
    }

    /// The nearest enumeration that has a value of that name.
    fn enum_with_value(&self, text: &str) -> Option<EnumId> {
        for (_, symbol) in self.visible(text) {
            if let Class::EnumValue(id) = symbol.meaning.class() {
                return Some(id);
            }
        }
        None
    }
}
