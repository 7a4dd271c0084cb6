//! Values that differ, but that a player cannot tell apart by name: copies of a card, or equal dice. Each lot is one choice.

use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::compile::ir::{Node, NodeKind, empty_set, set, var, word};
use crate::model::{BitSet, Bits, Sort, Type};
use crate::vm::{Equivalence, Routine};

impl Lowerer<'_> {
    /// For each card, all that have its name. There is no table unless some card has a copy.
    fn copies_of_each_card(&self) -> Option<Vec<Bits>> {
        let cards = &self.plan.components.cards;
        let mut by_name = FxHashMap::<&str, Bits>::default();
        for (card, id) in cards.iter().zip(0..) {
            let copies = by_name.entry(&card.name).or_insert(Bits::EMPTY);
            *copies = copies.with(id);
        }
        if by_name.len() == cards.len() {
            return None;
        }
        Some(
            cards
                .iter()
                .map(|card| by_name[card.name.as_str()])
                .collect(),
        )
    }

    /// A card and every other that has its name.
    pub fn copies(&self, card: &Node) -> Node {
        match self.copies_of_each_card() {
            Some(copies) => self.builder.table(
                [empty_set()].into_iter().chain(copies.into_iter().map(set)),
                card,
            ),
            None => self.builder.singleton(card),
        }
    }

    /// Whether a set or list may hold two different things that have one name.
    pub fn may_hold_lookalikes(&self, options: &Node, ty: Type) -> bool {
        match ty.sort() {
            Sort::Piece => options.kind != NodeKind::PiecesOn,
            Sort::Card => match (self.copies_of_each_card(), options.set()) {
                (None, _) => false,
                (Some(_), None) => true,
                (Some(copies), Some(known)) => copies
                    .iter()
                    .any(|copies| copies.intersection(known).count() > 1),
            },
            _ => false,
        }
    }

    /// Of the options that are written alike, only the first.
    pub fn distinct(&self, options: &Node, ty: Type) -> Node {
        match ty {
            Type::List(sort) => self.distinct_in_list(options, sort),
            _ if !self.may_hold_lookalikes(options, ty) => options.clone(),
            Type::Set(Sort::Piece) => self.builder.routine(Routine::DistinctPieces, [options]),
            _ => self.distinct_cards(options),
        }
    }

    fn distinct_in_list(&self, list: &Node, sort: Sort) -> Node {
        let likeness = match sort {
            Sort::Text => Equivalence::Spelling,
            Sort::Card => Equivalence::CardName,
            Sort::Piece => Equivalence::PieceName,
            _ => Equivalence::Identity,
        };
        let has_no_repeats = |items: Vec<Node>| {
            items
                .iter()
                .enumerate()
                .all(|(at, item)| item.is_constant() && !items[..at].contains(item))
        };
        if list.kind == NodeKind::Numbers
            || likeness == Equivalence::Identity
                && self.builder.items(list).is_some_and(has_no_repeats)
        {
            return list.clone();
        }
        self.builder
            .routine(Routine::Distinct, [list, &word(likeness.word())])
    }

    fn distinct_cards(&self, cards: &Node) -> Node {
        let b = &self.builder;
        let copies = self.copies_of_each_card().unwrap_or_default();
        let earlier = copies
            .into_iter()
            .zip(0..)
            .map(|(copies, card)| set(copies.difference(copies.above(card)).without(card)));
        let card = b.fresh(Type::One(Sort::Card));
        let earlier = b.table([empty_set()].into_iter().chain(earlier), &var(card));
        b.let_in(cards, Type::Set(Sort::Card), |cards| {
            b.filter(
                card,
                cards,
                &b.not(&b.any(&b.intersection(cards, &earlier))),
            )
        })
    }
}
