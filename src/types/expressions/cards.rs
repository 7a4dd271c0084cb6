//! A card's name stands for every copy of that card.

use crate::model::{EnumId, Sort, Type, Word};
use crate::types::checker::{Checked, Checker, Lazy};
use crate::types::{Builtin, DefId, Fold, Term, TermKind};

pub type Faces = Vec<(EnumId, Word)>;

impl Checker<'_> {
    /// Whether a card, or each of several, is given by its name, and so is no copy in particular.
    pub fn names_cards(&mut self, term: &Term) -> bool {
        if term.ty.sort() != Sort::Card {
            return false;
        }
        match &*term.kind {
            TermKind::Card(_) | TermKind::Builtin(Builtin::Copies, _) => true,
            TermKind::Local(local) => self.named_cards.contains(local),
            TermKind::Call(id, _) => self.def_names_cards(*id),
            TermKind::If(_, a, b) => self.all_name_cards(&[a, b]),
            TermKind::Builtin(
                Builtin::Union | Builtin::Append | Builtin::Join | Builtin::OrElse,
                parts,
            ) => self.all_name_cards(&Vec::from_iter(parts)),
            TermKind::Builtin(Builtin::Random, options) => self.names_cards(&options[0]),
            TermKind::Choose { options, .. } => self.names_cards(options),
            _ => false,
        }
    }

    fn all_name_cards(&mut self, terms: &[&Term]) -> bool {
        let mut present = terms
            .iter()
            .filter(|term| !matches!(*term.kind, TermKind::Blank))
            .peekable();
        present.peek().is_some() && present.all(|term| self.names_cards(term))
    }

    /// Whether every version that can be in force does.
    fn def_names_cards(&mut self, id: DefId) -> bool {
        if let Some(&known) = self.defs_naming_cards.get(&id) {
            return known;
        }
        // A definition that calls itself is taken not to.
        self.defs_naming_cards.insert(id, false);
        if matches!(self.defs[id.index()].checked, Lazy::Waiting) {
            let checked = self.def(id);
            self.report(checked);
        }
        let Some(def) = self.defs[id.index()].checked.done().cloned() else {
            return false;
        };
        let names_cards = self.names_cards(&def.body)
            && match def.replaces {
                Some((older, Some(_))) => self.def_names_cards(older),
                Some((_, None)) | None => true,
            };
        self.defs_naming_cards.insert(id, names_cards);
        names_cards
    }

    /// Some cards, and every copy of each.
    pub fn with_copies(&mut self, cards: Term) -> Checked<Term> {
        self.fold_over(Fold::Union, cards, |_, card| {
            Ok((
                None,
                Term::builtin(Builtin::Copies, [card], Type::Set(Sort::Card)),
            ))
        })
    }
}

/// The faces of each card, if a card or a set is written out by name.
pub fn written_cards(term: &Term) -> Option<Vec<Faces>> {
    match &*term.kind {
        TermKind::Card(faces) => Some(vec![faces.clone()]),
        TermKind::Builtin(Builtin::Copies, card) => written_cards(&card[0]),
        TermKind::Builtin(Builtin::Union, both) => {
            Some([written_cards(&both[0])?, written_cards(&both[1])?].concat())
        }
        _ => None,
    }
}

/// Where cards are moved, each name that is written out is one card, as it is in `put(Qs, stock)`.
pub fn take_one_of_each(cards: &mut Term) {
    match &mut *cards.kind {
        TermKind::Builtin(builtin @ Builtin::Copies, _) => *builtin = Builtin::Single,
        TermKind::Builtin(Builtin::Union, both) => both.iter_mut().for_each(take_one_of_each),
        _ => {}
    }
}
