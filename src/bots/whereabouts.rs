//! Makes many deals out of a few inferred ones, at little cost.
//!
//! Inference goes from one deal to the next by small changes, so its deals are much alike. But
//! between them they show where each unseen card can be. Two cards may then change places if each
//! has been found in the other's zone. That forgets only what is known of several cards together.

use std::collections::HashSet;

use super::determinisation::Determiniser;
use crate::game::Driver;
use crate::model::{Item, Word};
use crate::vm::{Rng, RunResult};

/// Enough tries to mix a deal well, though many are refused.
const SWAPS_TRIED_PER_CARD: usize = 6;

pub struct Whereabouts {
    /// Each card with each zone that it has been found in.
    sightings: HashSet<(Word, Word)>,
}

impl Whereabouts {
    /// Looks through all the determinisations. The driver is left in the last.
    pub fn survey(determiniser: &mut Determiniser, rng: &mut Rng) -> RunResult<Whereabouts> {
        let mut sightings = HashSet::new();
        for index in 0..determiniser.count() {
            determiniser.enter(index, rng)?;
            for card in determiniser.guessed_cards(index).concat() {
                sightings.insert((card, determiniser.driver.zone_of(Item::Card, card)));
            }
        }
        Ok(Whereabouts { sightings })
    }

    /// Enters a determinisation, with its unseen cards mixed as far as they can be.
    pub fn enter_mixed(
        &self,
        determiniser: &mut Determiniser,
        index: usize,
        rng: &mut Rng,
    ) -> RunResult {
        determiniser.enter(index, rng)?;
        for cards in determiniser.guessed_cards(index) {
            self.mix(&mut determiniser.driver, &cards, rng);
        }
        Ok(())
    }

    fn mix(&self, driver: &mut Driver, cards: &[Word], rng: &mut Rng) {
        let zone_of = |&card| driver.zone_of(Item::Card, card);
        let zones: Vec<Word> = cards.iter().map(zone_of).collect();
        let mut mixed = cards.to_vec();
        for _ in 0..SWAPS_TRIED_PER_CARD * cards.len() {
            let one = rng.roll(cards.len() as u32) as usize;
            let other = rng.roll(cards.len() as u32) as usize;
            if self.can_be_in(mixed[one], zones[other]) && self.can_be_in(mixed[other], zones[one])
            {
                mixed.swap(one, other);
            }
        }
        driver.exchange_cards(cards, &mixed);
    }

    fn can_be_in(&self, card: Word, zone: Word) -> bool {
        self.sightings.contains(&(card, zone))
    }
}
