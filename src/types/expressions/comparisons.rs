//! `==`, `in` and `is`.

use super::calls::Callable;
use super::cards::{Faces, written_cards};
use super::collections::paired_off;
use crate::link::Origin;
use crate::model::{EnumId, Sort, Span, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Class, Fail, Meaning, Nearness, Symbol};
use crate::types::{Builtin, DefId, Fold, Term, TermKind};

impl Checker<'_> {
    pub fn equal(&mut self, a: Term, b: Term, span: Span) -> Checked<Term> {
        if self.describes(b.ty.sort(), a.ty.sort()) || self.describes(a.ty.sort(), b.ty.sort()) {
            return Err(self
                .mismatch(b.ty, a.ty, span)
                .hint("write `is`, as in `piece is Pawn` or `card is Q`")
                .into());
        }
        if let (Type::One(one), Type::Set(several) | Type::List(several)) = (a.ty, b.ty)
            && one == several
        {
            return Err(self
                .mismatch(b.ty, a.ty, span)
                .hint("write `in` to ask whether it is one of them")
                .into());
        }
        let is_by_name = self.names_cards(&a) || self.names_cards(&b);
        let is_zone = matches!(a.ty, Type::One(Sort::Zone(_)));
        let takes_type_of_b = is_zone && b.ty.sort().item().is_some()
            || matches!((a.ty, b.ty), (Type::List(_), Type::Set(_)));
        let ty = if takes_type_of_b { b.ty } else { a.ty };
        let a = self.convert(a, ty, span)?;
        let b = self.convert(b, ty, span)?;
        Ok(match ty {
            Type::One(Sort::Card) if is_by_name => {
                Term::builtin(Builtin::Twins, [a, b], Type::TRUTH)
            }
            Type::Set(Sort::Card) if is_by_name => Term::builtin(
                Builtin::Equal,
                [self.with_copies(a)?, self.with_copies(b)?],
                Type::TRUTH,
            ),
            _ => Term::builtin(Builtin::Equal, [a, b], Type::TRUTH),
        })
    }

    /// Whether one thing is another, or is among several.
    pub fn member_of(&mut self, one: Term, among: Term, span: Span) -> Checked<Term> {
        let sort = one.ty.sort();
        match among.ty {
            ty if ty == one.ty => self.equal(one, among, span),
            Type::List(_) => match &*among.kind {
                TermKind::Builtin(Builtin::Range, ends) if one.ty == Type::NUMBER => {
                    let less = |a: &Term, b: &Term| {
                        Term::builtin(Builtin::Less, [a.clone(), b.clone()], Type::TRUTH)
                    };
                    let (low, high) = (ends[0].clone(), ends[1].clone());
                    let only = self.convert(one, Type::List(sort), span)?;
                    self.fold_over(Fold::Any, only, |_, n| {
                        Ok((
                            None,
                            Term::builtin(
                                Builtin::Or,
                                [less(&n, &low), less(&high, &n)],
                                Type::TRUTH,
                            )
                            .negated(),
                        ))
                    })
                }
                _ => self.once(one, |it, one| {
                    it.fold_over(Fold::Any, among, |it, member| {
                        Ok((None, it.equal(one, member, span)?))
                    })
                }),
            },
            _ if self.names_cards(&one) => {
                let cards = self.convert(among, Type::Set(sort), span)?;
                self.once(one, |it, one| {
                    it.fold_over(Fold::Any, cards, |it, card| {
                        Ok((None, it.equal(card, one, span)?))
                    })
                })
            }
            _ => {
                let among = self.convert(among, Type::several(sort), span)?;
                self.reversed(Builtin::Has, one, among)
            }
        }
    }

    pub fn within(
        &mut self,
        left: &Expression,
        right: &Expression,
        guide: Option<Type>,
    ) -> Checked<Term> {
        let [one, among] = if self.needs_guide(left) && !self.needs_guide(right) {
            let among = self.infer(right, None)?;
            [
                self.infer(left, Some(Type::One(self.element(among.ty))))?,
                among,
            ]
        } else {
            let one = self.infer(left, None)?;
            let among = self.infer(right, Some(Type::several(one.ty.sort())))?;
            [one, among]
        };
        let held = self.element(among.ty);
        match one.ty {
            Type::TEXT if among.ty == Type::TEXT => {
                Ok(Term::builtin(Builtin::Contains, [among, one], Type::TRUTH))
            }
            ty if self.describes(ty.sort(), held) => {
                let among = self.as_collection(among, right.span)?;
                let those = self.those_that_are(one, among, left.span)?;
                Ok(if guide == Some(Type::TRUTH) {
                    Term::builtin(Builtin::Any, [those], Type::TRUTH)
                } else {
                    those
                })
            }
            Type::PIECE if held == Sort::Cell => self.member_of(
                Term::builtin(Builtin::CellOf, [one], Type::CELL),
                among,
                right.span,
            ),
            Type::One(sort) if self.describes(held, sort) => self.fits(one, among, right.span),
            Type::One(_) => self.member_of(one, among, right.span),
            ty => Err(self
                .mismatch(ty, Type::One(held), left.span)
                .hint("`a & b` is what two sets share")
                .into()),
        }
    }

    /// The pieces of those kinds, or the cards with those faces.
    pub fn those_that_are(&mut self, description: Term, among: Term, span: Span) -> Checked<Term> {
        self.once(description, |it, description| {
            it.filtered(among, |it, thing| it.fits(thing, description, span))
        })
    }

    /// Whether a piece is of a kind, or a card counts as having a face.
    pub fn fits(&mut self, thing: Term, description: Term, span: Span) -> Checked<Term> {
        let feature = match description.ty.sort() {
            Sort::Enum(id) => self.counts_as(id, thing, span)?,
            sort => Term::builtin(Builtin::KindOf, [thing], Type::One(sort)),
        };
        self.member_of(feature, description, span)
    }

    fn counts_as(&mut self, id: EnumId, card: Term, span: Span) -> Checked<Term> {
        let name = Name {
            text: self.components.enums[id.index()].name.clone(),
            span,
        };
        let is_replacement = |it: &Self, def: DefId| it.defs[def.index()].older.is_some();
        match self.lookup(
            &name,
            |meaning| matches!(meaning, Meaning::Def(def) if is_replacement(self, def)),
        )? {
            Some((_, symbol)) if let Meaning::Def(def) = symbol.meaning => {
                self.called(def, vec![card], span)
            }
            _ => Ok(Term::new(
                TermKind::Face(id, card),
                Type::One(Sort::Enum(id)),
            )),
        }
    }

    /// Whether a name after `is` means a `def` of one parameter, as in `card is red`.
    fn is_quality(&self, name: &Name) -> Checked<bool> {
        let Some(Callable::Declared(nearness, _)) = self.callable(name, 1)? else {
            return Ok(false);
        };
        let is_meant_instead = |symbol: &Symbol| match symbol.meaning.class() {
            Class::Kind | Class::EnumValue(_) => true,
            Class::Value => nearness == Nearness::LaterBundled && symbol.origin == Origin::User,
            Class::Procedure | Class::Enum | Class::Rule => false,
        };
        Ok(!self
            .visible(&name.text)
            .iter()
            .any(|(_, symbol)| is_meant_instead(symbol)))
    }

    pub fn is(&mut self, left: &Expression, right: &Expression) -> Checked<Term> {
        let word = match &*right.kind {
            ExpressionKind::Name(text) if self.local_named(text).is_none() => Some(Name {
                text: text.clone(),
                span: right.span,
            }),
            _ => None,
        };
        if let Some(name) = &word
            && self.is_quality(name)?
        {
            let quality = self.call(
                name,
                &[Argument {
                    label: None,
                    value: left.clone(),
                }],
                Some(Type::TRUTH),
            )?;
            return self.convert(quality, Type::TRUTH, right.span);
        }
        let thing = self.infer(left, None)?;
        if word.is_some_and(|name| name.text == "empty") && thing.ty != Type::CELL {
            let things = self.as_collection(thing, left.span)?;
            return Ok(Term::builtin(Builtin::Any, [things], Type::TRUTH).negated());
        }
        let description = self.infer(right, Some(thing.ty))?;
        match thing.ty {
            Type::One(Sort::Card) if let Some(names) = written_cards(&description) => {
                self.counts_as_one_of(thing, names, right.span)
            }
            Type::One(Sort::Card) if description.ty == thing.ty => Ok(Term::builtin(
                Builtin::Twins,
                [thing, description],
                Type::TRUTH,
            )),
            Type::One(sort) if self.describes(description.ty.sort(), sort) => {
                self.fits(thing, description, right.span)
            }
            Type::One(_) => self.member_of(thing, description, right.span),
            _ => self.equal(thing, description, right.span),
        }
    }

    /// Whether a card counts as having all the faces of one of some cards.
    fn counts_as_one_of(&mut self, card: Term, names: Vec<Faces>, span: Span) -> Checked<Term> {
        let only = Term::builtin(Builtin::Single, [card], Type::Set(Sort::Card));
        self.fold_over(Fold::Any, only, |it, card| {
            let mut ways = Vec::new();
            for faces in names {
                let mut all = Term::word(1, Sort::Truth);
                for (id, value) in faces {
                    let one = it.fits(card.clone(), Term::word(value, Sort::Enum(id)), span)?;
                    all = Term::builtin(Builtin::And, [all, one], Type::TRUTH);
                }
                ways.push(all);
            }
            Ok((None, paired_off(Builtin::Or, ways).ok_or(Fail::Echo)?))
        })
    }
}
