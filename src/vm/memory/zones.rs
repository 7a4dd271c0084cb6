//! Keeping cards and pieces in order in their zones.
//!
//! Each zone is a doubly linked list, and also a set. A method that is generic over `W` is given a
//! width that fits the things that it moves, or [`ANY_WIDTH`].

use std::mem;

use super::keys::zone_key;
use super::{ANY_WIDTH, Memory};
use crate::model::{Bits, Item, NOBODY, NONE, Word};
use crate::vm::bytecode::{Program, SetAddress, Stacks};
use crate::vm::fault::FaultKind;

/// A card or piece in a zone that lasts the match, while the round is reset.
struct LastingItem {
    zone: Word,
    item: Word,
    kind: Word,
    owner: Word,
}

impl Memory {
    /// Makes `above` lie directly on `below`, which is `NONE` at the bottom of a zone.
    ///
    /// It writes without testing for `NONE`, so the caller ends with [`Self::end_linking`].
    #[inline(always)]
    fn link(&mut self, stacks: Stacks, below: Word, above: Word) {
        self.words[stacks.below.at(above)] = below;
        self.words[stacks.above.at(below)] = above;
    }

    /// Makes `top` the top of a zone, and mends the slot that answers for an absent item.
    #[inline(always)]
    fn end_linking(&mut self, stacks: Stacks, zone: Word, top: Word) {
        self.words[self.layout.top.at(zone)] = top;
        self.words[stacks.above.at(top)] = NONE;
        self.words[stacks.above.at(NONE)] = NONE;
    }

    #[inline(always)]
    fn flip_membership<const W: usize>(&mut self, item: Word, zone: Word) {
        let contents = self.layout.contents.at(zone);
        self.sets.plane_of::<W>(item)[contents.index()] ^= Bits::bit(item);
        self.placement_changed();
    }

    /// Puts a card or piece that is nowhere on top of a zone.
    #[inline(always)]
    fn stack<const W: usize>(&mut self, stacks: Stacks, item: Word, zone: Word) {
        let below = self.words[self.layout.top.at(zone)];
        self.words[stacks.zone.at(item)] = zone;
        self.link(stacks, below, item);
        self.end_linking(stacks, zone, item);
        self.flip_membership::<W>(item, zone);
    }

    /// Takes a card or piece out of its zone, and gives that zone, or `NONE`.
    #[inline(always)]
    pub fn unstack<const W: usize>(&mut self, stacks: Stacks, item: Word) -> Word {
        let zone = mem::replace(&mut self.words[stacks.zone.at(item)], NONE);
        if zone == NONE {
            return NONE;
        }
        let below = self.words[stacks.below.at(item)];
        let above = self.words[stacks.above.at(item)];
        let link_from_above = if above == NONE {
            self.layout.top.at(zone)
        } else {
            stacks.below.at(above)
        };
        self.words[link_from_above] = below;
        self.words[stacks.above.at(below)] = above;
        self.words[stacks.above.at(NONE)] = NONE;
        self.flip_membership::<W>(item, zone);
        zone
    }

    #[inline(never)]
    pub fn put_piece<const B: usize>(&mut self, piece: Word, zone: Word) {
        if piece != NONE && zone != NONE {
            let cell = self.cell_of(piece);
            if cell != NONE && self.layout.piles.is_none() {
                self.relocate::<B>(piece, cell, NONE);
            } else {
                self.use_piece(piece);
                self.lift_piece(piece);
            }
            self.stack::<ANY_WIDTH>(self.layout.piece_stacks, piece, zone);
            self.add_to_hash(piece, zone_key(zone));
        }
    }

    #[inline(always)]
    pub fn put_card<const W: usize>(&mut self, card: Word, zone: Word) {
        if card != NONE && zone != NONE {
            self.unstack::<W>(self.layout.card_stacks, card);
            self.stack::<W>(self.layout.card_stacks, card, zone);
        }
    }

    /// Puts each of some cards on top of a zone, lowest first.
    #[inline(never)]
    pub fn put_cards<const W: usize>(&mut self, cards: SetAddress, zone: Word) {
        if zone == NONE {
            return;
        }
        let cards = self.sets.read::<W>(cards);
        let stacks = self.layout.card_stacks;
        for card in cards.members() {
            self.unstack::<W>(stacks, card);
        }

        let mut top = self.words[self.layout.top.at(zone)];
        for card in cards.members() {
            self.words[stacks.zone.at(card)] = zone;
            self.link(stacks, top, card);
            top = card;
        }
        self.end_linking(stacks, zone, top);

        let contents = self.layout.contents.at(zone);
        self.sets
            .write(contents, self.sets.read(contents).union(cards));
        self.fuel -= i64::from(cards.count());
        self.placement_changed();
    }

    pub fn remove_card(&mut self, card: Word) {
        self.unstack::<ANY_WIDTH>(self.layout.card_stacks, card);
    }

    /// What a zone holds, top first. An absent zone holds nothing.
    pub fn stacked(&self, program: &Program, zone: Word) -> impl Iterator<Item = Word> {
        let zones = &program.components.zones;
        let holds = zones
            .get(zone as usize)
            .map_or(Item::Card, |zone| zone.holds);
        let below = self.layout.stacks(holds).below;
        let top = self.words[self.layout.top.at(zone)];
        let downwards =
            std::iter::successors(Some(top), move |&item| Some(self.words[below.at(item)]));
        downwards.take_while(|&item| item != NONE)
    }

    pub fn shuffle(&mut self, program: &Program, zone: Word) -> Result<(), FaultKind> {
        let Some(info) = program.components.zones.get(zone as usize) else {
            return Ok(());
        };
        let mut order = mem::take(&mut self.shuffle_buffer);
        order.clear();
        order.extend(self.stacked(program, zone));
        self.chance.shuffle(&mut order);

        if info.holds == Item::Card && self.words[self.layout.shuffled] == 0 {
            self.words[self.layout.shuffled] = 1;
            // A bot that guesses at the shuffle must not learn how the deck was stacked.
            if self.chance.guess.is_none() {
                stack_deck(program, &mut order)?;
            }
        }

        let stacks = self.layout.stacks(info.holds);
        let mut top = NONE;
        for &item in order.iter().rev() {
            self.link(stacks, top, item);
            top = item;
        }
        self.end_linking(stacks, zone, top);
        self.fuel -= order.len() as i64;
        self.shuffle_buffer = order;
        self.placement_changed();
        Ok(())
    }

    /// Makes a zone hold just these, top first. Whatever else it held is then nowhere.
    pub fn restack(&mut self, program: &Program, zone: Word, items: &[Word]) {
        let holds = program.components.zones[zone as usize].holds;
        for old in self
            .sets
            .read_whole(self.layout.contents.at(zone))
            .members()
        {
            match holds {
                Item::Card => self.remove_card(old),
                Item::Piece => self.lift_piece(old),
            }
        }
        for &item in items.iter().rev() {
            match holds {
                Item::Card => self.put_card::<ANY_WIDTH>(item, zone),
                Item::Piece => self.put_piece::<ANY_WIDTH>(item, zone),
            }
        }
    }

    /// Starts a round afresh, but for the zones that last the match.
    pub fn reset_round(&mut self, program: &Program) -> Result<(), FaultKind> {
        if self.keeps_before_round {
            self.keep_before_round();
        }
        let mut lasting = Vec::new();
        for &zone in &program.lasting_zones {
            for item in self.stacked(program, zone) {
                lasting.push(LastingItem {
                    zone,
                    item,
                    kind: self.kind_of(item),
                    owner: self.owner_of(item),
                });
            }
        }
        self.reset_round_slots();
        self.mark_all_dirty();
        for held in lasting.iter().rev() {
            self.put_back(program, held)?;
        }
        Ok(())
    }

    fn put_back(&mut self, program: &Program, held: &LastingItem) -> Result<(), FaultKind> {
        if program.components.zones[held.zone as usize].holds == Item::Card {
            self.put_card::<ANY_WIDTH>(held.item, held.zone);
            return Ok(());
        }
        // The reset has unmade every piece but the starting ones.
        let mut piece = held.item;
        if piece as usize >= program.starting_pieces.len() {
            let owner = if held.owner == NONE {
                NOBODY
            } else {
                held.owner
            };
            piece = self.make_piece(program, held.kind, owner)?;
        }
        self.put_piece::<ANY_WIDTH>(piece, held.zone);
        Ok(())
    }
}

/// Brings the cards that the setup names to the top of a shuffled deck, in their order.
fn stack_deck(program: &Program, order: &mut [Word]) -> Result<(), FaultKind> {
    let name = |card: Word| &program.components.cards[card as usize].name;
    for (place, &wanted) in program.stack.iter().enumerate() {
        let mut rest = order.iter().skip(place);
        let depth = rest.position(|&card| name(card) == name(wanted));
        let depth = depth.ok_or(FaultKind::NotInDeck(wanted))?;
        order[place..=place + depth].rotate_right(1);
    }
    Ok(())
}
