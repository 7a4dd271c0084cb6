//! Who sees what in a driver's position, and positions that look the same to one seat.

use super::Driver;
use crate::compile::Note;
use crate::model::{Item, NONE, Seat, SeatSet, Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::{Rng, RunResult, SetAddress, TraceItem, WordAddress};

/// One zone, or one value of a variable, that is not for all to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Secret {
    pub store: StoreId,
    /// The zone, or the place in the variable's array.
    pub place: Word,
    pub is_zone: bool,
    pub audience: SeatSet,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight(pub Vec<Secret>);

impl Sight {
    pub fn hidden_from(&self, seat: Seat) -> impl Iterator<Item = &Secret> {
        self.0
            .iter()
            .filter(move |secret| !secret.audience.contains(seat.word()))
    }

    pub fn zones_unseen_by_all(&self) -> Vec<Word> {
        self.0
            .iter()
            .filter(|secret| secret.is_zone && secret.audience.is_empty())
            .map(|secret| secret.place)
            .collect()
    }
}

impl Driver {
    pub fn sight(&mut self) -> RunResult<Sight> {
        let (compiled, rules, earlier) = (
            self.compiled.clone(),
            self.build.rules.clone(),
            self.engine.trace().len(),
        );
        self.engine.enter(compiled.host.sight, &[])?;
        let mut secrets = Vec::new();
        self.hear_from(earlier, |note, values, _| {
            let (Note::Audience(store), [keys @ .., TraceItem::Set(audience)]) = (note, values)
            else {
                return;
            };
            let (declared, components) =
                (&rules.stores[store.index()], &compiled.program.components);
            let place = keys
                .iter()
                .zip(&declared.keys)
                .fold(0, |place, (key, &(_, sort))| {
                    place * components.size(sort) as Word + key.word()
                });
            let is_zone = declared.holds.is_some();
            let place = if is_zone {
                place + compiled.first_zones[store.index()]
            } else {
                place
            };
            secrets.push(Secret {
                store,
                place,
                is_zone,
                audience: audience.resized(),
            });
        });
        Ok(Sight(secrets))
    }

    /// Each of some cards gives its place to the one that stands at the same place in `others`.
    pub fn exchange_cards(&mut self, cards: &[Word], others: &[Word]) {
        let (zone_of, mut instead) = (
            self.compiled.program.layout.card_stacks.zone,
            Vec::from_iter(0..self.components().cards.len() as Word),
        );
        cards
            .iter()
            .zip(others)
            .for_each(|(&card, &other)| instead[card as usize] = other);
        let mut zones = Vec::from_iter(
            cards
                .iter()
                .map(|&card| self.engine.word(zone_of.at(card)))
                .filter(|&zone| zone != NONE),
        );
        zones.sort_unstable();
        zones.dedup();
        let held = Vec::from_iter(zones.iter().map(|&zone| {
            Vec::from_iter(
                self.engine
                    .stacked(zone)
                    .into_iter()
                    .map(|card| instead[card as usize]),
            )
        }));
        zones
            .iter()
            .zip(held)
            .for_each(|(&zone, held)| self.engine.restack(zone, &held));
    }

    /// Deals again all that a seat cannot see. Each such variable takes the value that it has in
    /// another game.
    ///
    /// What comes of it depends only on what the seat does see, the other game and the dice.
    pub fn forget_secrets(&mut self, seat: Seat, other: &Driver, rng: &mut Rng) -> RunResult {
        let sight = self.sight()?;
        for item in [Item::Card, Item::Piece] {
            let holds = |secret: &&Secret| {
                secret.is_zone && self.components().zones[secret.place as usize].holds == item
            };
            let zones = Vec::from_iter(
                sight
                    .hidden_from(seat)
                    .filter(holds)
                    .map(|zone| (zone.place, self.engine.stacked(zone.place))),
            );
            let mut unseen = Vec::from_iter(zones.iter().flat_map(|(_, held)| held).copied());
            unseen.sort_unstable();
            rng.shuffle(&mut unseen);
            zones
                .iter()
                .for_each(|&(zone, _)| self.engine.restack(zone, &[]));
            zones.iter().for_each(|(zone, held)| {
                self.engine
                    .restack(*zone, &unseen.split_off(unseen.len() - held.len()))
            });
        }
        for &Secret { store, place, .. } in sight.hidden_from(seat).filter(|secret| !secret.is_zone)
        {
            let array = &self.compiled.arrays[store.index()];
            let (set, word) = (
                SetAddress(array.address),
                WordAddress(array.address).at(place),
            );
            match array.ty {
                _ if array.is_packed => {
                    let rest = self.engine.set(set).without(place);
                    self.engine.write_set(
                        set,
                        if other.engine.set(set).contains(place) {
                            rest.with(place)
                        } else {
                            rest
                        },
                    );
                }
                Type::Set(_) => self
                    .engine
                    .write_set(set.at(place), other.engine.set(set.at(place))),
                Type::One(Sort::Text) | Type::List(Sort::Text) => self
                    .engine
                    .write_word(word, if array.ty == Type::TEXT { NONE } else { 0 }),
                Type::List(_) => {
                    let items = other.engine.heap().items(other.engine.word(word));
                    let list = self.engine.heap_mut().extend(0, items).unwrap_or(0);
                    self.engine.write_word(word, list);
                }
                Type::One(_) => self.engine.write_word(word, other.engine.word(word)),
            }
        }
        Ok(())
    }
}
