//! Values that differ, but that a player cannot tell apart by name: copies of a card, or equal
//! dice. A player who holds two 7♥ is offered one of them.

use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::compile::ir::{Node, NodeKind, var, word};
use crate::model::{Bits, Sort, Type};
use crate::vm::{Equivalence, Routine};

impl Lowerer<'_> {
    /// The set of a card and every other that has its name.
    pub fn copies(&self, card: &Node) -> Node {
        match self.copies_of_each_card() {
            Some(copies) => self.builder.table_of_sets(&copies, card),
            None => self.builder.singleton(card),
        }
    }

    /// Whether a set or list may hold two different things that have one name.
    pub fn may_hold_lookalikes(&self, options: &Node, ty: Type) -> bool {
        match ty.sort() {
            // A piece on the board is named by its cell.
            Sort::Piece => options.kind != NodeKind::PiecesOn,
            Sort::Card => self.may_hold_copies(options),
            _ => false,
        }
    }

    /// The options, with only the first of any that are written alike.
    pub fn distinct(&self, options: &Node, ty: Type) -> Node {
        if let Type::List(sort) = ty {
            return self.distinct_in_list(options, sort);
        }
        if !self.may_hold_lookalikes(options, ty) {
            return options.clone();
        }
        if ty.sort() == Sort::Piece {
            return self.builder.routine(Routine::DistinctPieces, [options]);
        }
        self.distinct_cards(options)
    }

    /// For each card, the set of all that have its name. Gives `None` if no card has a copy.
    fn copies_of_each_card(&self) -> Option<Vec<Bits>> {
        let cards = &self.plan.components.cards;
        let mut by_name = FxHashMap::<&str, Bits>::default();
        for (id, card) in (0..).zip(cards) {
            let copies = by_name.entry(&card.name).or_insert(Bits::EMPTY);
            *copies = copies.with(id);
        }
        if by_name.len() == cards.len() {
            return None;
        }

        let copies = cards.iter().map(|card| by_name[card.name.as_str()]);
        Some(copies.collect())
    }

    fn may_hold_copies(&self, cards: &Node) -> bool {
        let Some(copies) = self.copies_of_each_card() else {
            return false;
        };
        let Some(known) = cards.set() else {
            return true;
        };
        copies
            .iter()
            .any(|namesakes| namesakes.intersection(known).count() > 1)
    }

    fn distinct_in_list(&self, list: &Node, sort: Sort) -> Node {
        // A range never repeats a number.
        if list.kind == NodeKind::Numbers {
            return list.clone();
        }

        let equivalence = match sort {
            Sort::Text => Equivalence::Spelling,
            Sort::Card => Equivalence::CardName,
            Sort::Piece => Equivalence::PieceName,
            _ => Equivalence::Identity,
        };
        if equivalence == Equivalence::Identity
            && let Some(items) = self.builder.known_members(list)
            && are_distinct_constants(&items)
        {
            return list.clone();
        }
        let equivalence = word(equivalence.word());
        self.builder
            .routine(Routine::Distinct, [list, &equivalence])
    }

    /// The cards of a set that have no earlier copy in it.
    fn distinct_cards(&self, cards: &Node) -> Node {
        let Some(copies) = self.copies_of_each_card() else {
            return cards.clone();
        };
        let mut earlier_copies = Vec::with_capacity(copies.len());
        for (card, namesakes) in (0..).zip(copies) {
            let later = namesakes.above(card);
            earlier_copies.push(namesakes.difference(later).without(card));
        }

        let builder = &self.builder;
        let card = builder.fresh(Type::One(Sort::Card));
        let earlier = builder.table_of_sets(&earlier_copies, &var(card));
        builder.let_in(cards, Type::Set(Sort::Card), |cards| {
            let has_earlier_copy = builder.any(&builder.intersection(cards, &earlier));
            builder.filter(card, cards, &builder.not(&has_earlier_copy))
        })
    }
}

fn are_distinct_constants(items: &[Node]) -> bool {
    let mut indexed = items.iter().enumerate();
    indexed.all(|(index, item)| item.is_constant() && !items[..index].contains(item))
}
