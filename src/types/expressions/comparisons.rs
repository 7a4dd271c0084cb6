//! `==`, `in` and `is`.
//!
//! A *description* is a kind or a face, or several, by which pieces or cards are picked out: the
//! `Pawn` in `piece is Pawn`, or the `{Q, K}` in `card is {Q, K}`.

use super::cards::{CardFaces, written_cards};
use super::collections::{filter_members, join_balanced};
use super::evaluate_once::OnceBindings;
use super::{Callable, element_sort, name_at};
use crate::link::Origin;
use crate::model::{EnumId, Sort, Span, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Class, Meaning, Nearness, Symbol};
use crate::types::{Builtin, Fold, Term, TermKind};

impl Checker<'_> {
    /// Builds `left == right`. Any error is reported at `span`.
    pub fn equality(&mut self, left: Term, right: Term, span: Span) -> Checked<Term> {
        if let Some(hint) = self.better_operator_hint(left.ty, right.ty) {
            return Err(self.mismatch(right.ty, left.ty, span).hint(hint).into());
        }
        let is_by_name = self.is_given_by_name(&left) || self.is_given_by_name(&right);
        let ty = comparison_type(left.ty, right.ty);
        let mut left = self.convert(left, ty, span)?;
        let mut right = self.convert(right, ty, span)?;

        // Any copy of a card equals its name.
        if is_by_name && ty == Type::One(Sort::Card) {
            return Ok(Term::builtin(Builtin::SameName, [left, right], Type::TRUTH));
        }
        if is_by_name && ty == Type::Set(Sort::Card) {
            left = self.with_copies(left);
            right = self.with_copies(right);
        }
        Ok(Term::builtin(Builtin::Equal, [left, right], Type::TRUTH))
    }

    /// What to write instead of `==`, if operands of these types call for another operator.
    fn better_operator_hint(&self, left: Type, right: Type) -> Option<&'static str> {
        if self.describes(right.sort(), left.sort()) || self.describes(left.sort(), right.sort()) {
            return Some("write `is`, as in `piece is Pawn` or `card is Q`");
        }
        if let (Type::One(one), Type::Set(several) | Type::List(several)) = (left, right)
            && one == several
        {
            return Some("write `in` to ask whether it is one of them");
        }
        if let (Type::One(Sort::Zone(item)), Type::One(one)) = (left, right)
            && item.sort() == one
        {
            return Some(
                "write it first, with `in`, to ask whether the zone holds it; or put it in \
                 braces, to ask whether the zone holds nothing else",
            );
        }
        None
    }

    /// Checks `left in right`.
    pub fn operator_in(
        &mut self,
        left: &Expression,
        right: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let (sought, among) = self.operands_of_in(left, right)?;
        if sought.ty == Type::TEXT && among.ty == Type::TEXT {
            return Ok(Term::builtin(
                Builtin::Contains,
                [among, sought],
                Type::TRUTH,
            ));
        }

        // `Pawn in me.taken` is the Pawns there, or as a condition, whether there are any.
        let held = element_sort(among.ty);
        if self.describes(sought.ty.sort(), held) {
            let among = self.as_collection(among, right.span)?;
            let described = self.those_described(sought, among, left.span)?;
            if guide == Some(Type::TRUTH) {
                return Ok(described.holds_anything());
            }
            return Ok(described);
        }

        match sought.ty {
            // A piece is in a set of cells if it stands there.
            Type::PIECE if held == Sort::Cell => {
                let cell = Term::builtin(Builtin::CellOf, [sought], Type::CELL);
                self.membership(cell, among, right.span)
            }
            Type::One(sort) if self.describes(held, sort) => {
                self.fits_description(sought, among, right.span)
            }
            Type::One(_) => self.membership(sought, among, right.span),
            Type::Set(_) | Type::List(_) => {
                let problem = self.mismatch(sought.ty, Type::One(held), left.span);
                Err(problem.hint("`a & b` is what two sets share").into())
            }
        }
    }

    /// Checks the left and right operands of `in`, so that one guides the other.
    fn operands_of_in(&mut self, left: &Expression, right: &Expression) -> Checked<(Term, Term)> {
        if self.is_guided_from_right(left, right) {
            let among = self.infer(right, None)?;
            let sought = self.infer(left, Some(Type::One(element_sort(among.ty))))?;
            Ok((sought, among))
        } else {
            let sought = self.infer(left, None)?;
            let among = self.infer(right, Some(Type::several(sought.ty.sort())))?;
            Ok((sought, among))
        }
    }

    /// Builds the condition that one thing is another, or is among several.
    pub fn membership(&mut self, one: Term, among: Term, span: Span) -> Checked<Term> {
        if among.ty == one.ty {
            return self.equality(one, among, span);
        }
        if matches!(among.ty, Type::List(_)) {
            return self.list_membership(one, among, span);
        }
        if self.is_given_by_name(&one) {
            return self.named_card_membership(one, among, span);
        }
        let among = self.convert(among, Type::several(one.ty.sort()), span)?;
        Ok(self.with_operands_swapped(Builtin::Has, one, among))
    }

    fn list_membership(&mut self, one: Term, list: Term, span: Span) -> Checked<Term> {
        if one.ty == Type::NUMBER
            && let TermKind::Builtin(Builtin::Range, ends) = &*list.kind
        {
            return self.range_membership(one, ends[0].clone(), ends[1].clone(), span);
        }
        let mut bindings = OnceBindings::default();
        let one = self.evaluate_once(one, &mut bindings);
        let each = self.loop_keeping_names(list);
        let is_equal = self.equality(one, each.member(), span)?;
        Ok(bindings.around(Term::fold(Fold::Any, each, None, is_equal)))
    }

    /// Builds `number in low..high` as two comparisons, so that the range is never listed.
    fn range_membership(
        &mut self,
        number: Term,
        low: Term,
        high: Term,
        span: Span,
    ) -> Checked<Term> {
        // A loop over a list of one works the number out only once.
        let only = self.convert(number, Type::List(Sort::Number), span)?;
        let each = self.loop_over(only);
        let is_below = Term::builtin(Builtin::Less, [each.member(), low], Type::TRUTH);
        let is_above = Term::builtin(Builtin::Less, [high, each.member()], Type::TRUTH);
        let is_outside = Term::builtin(Builtin::Or, [is_below, is_above], Type::TRUTH);
        Ok(Term::fold(Fold::Any, each, None, is_outside.negated()))
    }

    /// Builds `Qs in among`, which holds if any copy of that card is there.
    fn named_card_membership(&mut self, named: Term, among: Term, span: Span) -> Checked<Term> {
        let cards = self.convert(among, Type::Set(Sort::Card), span)?;
        let mut bindings = OnceBindings::default();
        let named = self.evaluate_once(named, &mut bindings);
        let each = self.loop_over(cards);
        let is_copy = self.equality(each.member(), named, span)?;
        Ok(bindings.around(Term::fold(Fold::Any, each, None, is_copy)))
    }

    /// The pieces or cards in a set or a list that fit a description.
    pub fn those_described(&mut self, description: Term, among: Term, span: Span) -> Checked<Term> {
        let mut bindings = OnceBindings::default();
        let description = self.evaluate_once(description, &mut bindings);
        let each = self.loop_keeping_names(among);
        let fits = self.fits_description(each.member(), description, span)?;
        Ok(bindings.around(filter_members(each, fits)))
    }

    /// Builds the condition that a piece is of a kind, or that a card counts as having a face.
    pub fn fits_description(
        &mut self,
        thing: Term,
        description: Term,
        span: Span,
    ) -> Checked<Term> {
        let feature = match description.ty.sort() {
            Sort::Enum(id) => self.counted_face(id, thing, span)?,
            sort => {
                debug_assert_eq!(sort, Sort::Kind, "a description is a face or a kind");
                thing.kind_of_piece()
            }
        };
        self.membership(feature, description, span)
    }

    /// The face that a card counts as having. That is the one on the card, unless there is a
    /// `replace def rank(card)` or the like.
    fn counted_face(&mut self, id: EnumId, card: Term, span: Span) -> Checked<Term> {
        let name = name_at(&self.components.enums[id.index()].name, span);
        let is_replacement = |meaning| match meaning {
            Meaning::Def(def) => self.defs[def.index()].older.is_some(),
            _ => false,
        };
        if let Some((_, symbol)) = self.lookup(&name, is_replacement)?
            && let Meaning::Def(def) = symbol.meaning
        {
            return self.build_def_call(def, vec![card], span);
        }
        Ok(Term::face(id, card))
    }

    /// Checks `left is right`.
    pub fn operator_is(&mut self, left: &Expression, right: &Expression) -> Checked<Term> {
        let word = self.nonlocal_name(right);
        if let Some(name) = &word
            && self.is_quality(name)?
        {
            return self.call_quality(left, name);
        }

        // Of a cell, `empty` is the set of that name. Of anything else, it means "holds nothing".
        let thing = self.infer(left, None)?;
        if word.is_some_and(|name| name.text == "empty") && thing.ty != Type::CELL {
            let things = self.as_collection(thing, left.span)?;
            return Ok(things.holds_anything().negated());
        }

        let description = self.infer(right, Some(thing.ty))?;
        if thing.ty == Type::One(Sort::Card) {
            if let Some(cards) = written_cards(&description) {
                return self.counts_as_one_of(thing, cards, right.span);
            }
            if description.ty == thing.ty {
                return Ok(Term::builtin(
                    Builtin::SameName,
                    [thing, description],
                    Type::TRUTH,
                ));
            }
        }
        match thing.ty {
            Type::One(sort) if self.describes(description.ty.sort(), sort) => {
                self.fits_description(thing, description, right.span)
            }
            Type::One(_) => self.membership(thing, description, right.span),
            Type::Set(_) | Type::List(_) => self.equality(thing, description, right.span),
        }
    }

    /// The name that an expression consists of, unless it is that of a local.
    fn nonlocal_name(&self, expression: &Expression) -> Option<Name> {
        match &*expression.kind {
            ExpressionKind::Name(text) if self.local_named(text).is_none() => {
                Some(name_at(text, expression.span))
            }
            _ => None,
        }
    }

    /// Whether a name after `is` means a quality: a def or a variable of one parameter, as in
    /// `card is red`.
    fn is_quality(&self, name: &Name) -> Checked<bool> {
        let Some(Callable::Declared(nearness, _)) = self.callable(name, 1)? else {
            return Ok(false);
        };
        let is_meant_instead = |symbol: &Symbol| match symbol.meaning.class() {
            Class::Kind | Class::EnumValue(_) => true,
            // A name that a later release added never takes the place of the user's own.
            Class::Value => nearness == Nearness::LaterBundled && symbol.origin == Origin::User,
            Class::Procedure | Class::Enum | Class::Rule => false,
        };
        let namesakes = self.visible(&name.text);
        Ok(!namesakes.iter().any(|(_, symbol)| is_meant_instead(symbol)))
    }

    /// Checks `thing is quality` as the call `quality(thing)`.
    fn call_quality(&mut self, thing: &Expression, quality: &Name) -> Checked<Term> {
        let argument = Argument {
            label: None,
            value: thing.clone(),
        };
        let call = self.call(quality, &[argument], Some(Type::TRUTH))?;
        self.convert(call, Type::TRUTH, quality.span)
    }

    /// Builds the condition that a card counts as having all the faces of one of some cards.
    fn counts_as_one_of(&mut self, card: Term, cards: Vec<CardFaces>, span: Span) -> Checked<Term> {
        // A loop over a set of one works the card out only once.
        let only = Term::builtin(Builtin::Singleton, [card], Type::Set(Sort::Card));
        let each = self.loop_over(only);

        let mut alternatives = Vec::new();
        for faces in cards {
            let mut has_all = Term::word(1, Sort::Truth);
            for (id, value) in faces {
                let face = Term::word(value, Sort::Enum(id));
                let has_face = self.fits_description(each.member(), face, span)?;
                has_all = Term::builtin(Builtin::And, [has_all, has_face], Type::TRUTH);
            }
            alternatives.push(has_all);
        }
        let is_one_of = join_balanced(Builtin::Or, alternatives, Type::TRUTH);
        Ok(Term::fold(Fold::Any, each, None, is_one_of))
    }
}

/// The type at which `==` compares its operands. That is the left one's, except that a zone beside
/// cards or pieces stands for its contents, and a list beside a set is compared as a set.
fn comparison_type(left: Type, right: Type) -> Type {
    match (left, right) {
        (Type::One(Sort::Zone(_)), _) if right.sort().item().is_some() => right,
        (Type::List(_), Type::Set(_)) => right,
        _ => left,
    }
}
