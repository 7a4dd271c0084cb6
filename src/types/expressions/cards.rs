//! A card's name stands for every copy of that card.
//!
//! With two packs, `stock - Qs` has neither queen of spades, but `stock - top(stock)` loses only
//! one card. Both operands are of the type `card`, so the checker tracks which are given by name.

use crate::model::{EnumId, Sort, Type, Word};
use crate::types::checker::{Checker, Lazy};
use crate::types::{Builtin, DefId, Fold, LocalId, Term, TermKind};

/// What is printed on a card: for each face, its enumeration and its value.
pub type CardFaces = Vec<(EnumId, Word)>;

impl Checker<'_> {
    /// Whether a term is a card, or several, that is given by name and so is no copy in particular.
    /// To find out, this may have to check a def that has not been checked yet.
    pub fn is_given_by_name(&mut self, term: &Term) -> bool {
        if term.ty.sort() != Sort::Card {
            return false;
        }
        match &*term.kind {
            TermKind::Card(_) | TermKind::Builtin(Builtin::Copies, _) => true,
            TermKind::Local(local) => self.named_cards.contains(local),
            TermKind::Call(id, _) => self.is_def_given_by_name(*id),
            TermKind::If(_, then, otherwise) => self.are_given_by_name(&[then, otherwise]),
            TermKind::Builtin(
                Builtin::Union | Builtin::Append | Builtin::Join | Builtin::OrElse,
                both,
            ) => self.are_given_by_name(&[&both[0], &both[1]]),
            TermKind::Builtin(Builtin::Random, options) => self.is_given_by_name(&options[0]),
            TermKind::Choose { options, .. } => self.is_given_by_name(options),
            _ => false,
        }
    }

    /// Whether some terms hold at least one card, and give all their cards by name. Blanks hold
    /// none, and are passed over.
    fn are_given_by_name(&mut self, terms: &[&Term]) -> bool {
        let mut has_cards = false;
        for term in terms {
            if matches!(*term.kind, TermKind::Blank) {
                continue;
            }
            if !self.is_given_by_name(term) {
                return false;
            }
            has_cards = true;
        }
        has_cards
    }

    /// Whether every version of a def that can be in force gives its cards by name.
    fn is_def_given_by_name(&mut self, id: DefId) -> bool {
        if let Some(&known) = self.defs_naming_cards.get(&id) {
            return known;
        }
        // A def that calls itself finds this answer, and so is taken not to give cards by name.
        self.defs_naming_cards.insert(id, false);

        if matches!(self.defs[id.index()].checked, Lazy::Waiting) {
            let checked = self.check_def(id);
            self.report(checked);
        }
        let Some(def) = self.defs[id.index()].checked.done().cloned() else {
            return false;
        };

        let mut is_by_name = self.is_given_by_name(&def.body);
        // The older version stays in force where the guard fails.
        if is_by_name && let Some((older, Some(_))) = def.replaces {
            is_by_name = self.is_def_given_by_name(older);
        }
        self.defs_naming_cards.insert(id, is_by_name);
        is_by_name
    }

    /// Notes that a local holds cards that are given by name, if `value` gives them so.
    pub fn pass_names_to(&mut self, local: LocalId, value: &Term) {
        if self.is_given_by_name(value) {
            self.named_cards.insert(local);
        }
    }

    /// A set of cards, with every copy of each.
    pub fn with_copies(&mut self, cards: Term) -> Term {
        let each = self.loop_over(cards);
        let copies = Term::builtin(Builtin::Copies, [each.member()], Type::Set(Sort::Card));
        Term::fold(Fold::Union, each, None, copies)
    }
}

/// The faces of each card, if a card or a set of them is written out, as in `{Qs, Jd}`.
pub fn written_cards(term: &Term) -> Option<Vec<CardFaces>> {
    match &*term.kind {
        TermKind::Card(faces) => Some(vec![faces.clone()]),
        TermKind::Builtin(Builtin::Copies, card) => written_cards(&card[0]),
        TermKind::Builtin(Builtin::Union, both) => {
            let mut cards = written_cards(&both[0])?;
            cards.extend(written_cards(&both[1])?);
            Some(cards)
        }
        _ => None,
    }
}

/// Makes each name that is written out in a set stand for one copy. That is what a name means where
/// cards are moved, as in `put({Qs, Jd}, stock)`.
pub fn take_one_of_each(cards: &mut Term) {
    match cards.kind_mut() {
        TermKind::Builtin(builtin @ Builtin::Copies, _) => *builtin = Builtin::Singleton,
        TermKind::Builtin(Builtin::Union, both) => {
            for half in both {
                take_one_of_each(half);
            }
        }
        _ => {}
    }
}
