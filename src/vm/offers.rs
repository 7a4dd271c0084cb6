//! Candidate moves, kept as sets until one is wanted.

use super::{Arguments, Dice, Entry, Move, Program};
use crate::model::{ActionId, BitSet, NONE, Word, limits};

#[derive(Clone, Copy)]
pub struct Offer<S> {
    set: S,
    count: u32,
    /// The first argument; or, for a shift, how far back from each member it lies.
    first: Word,
    /// The place of the other arguments in `Offers::more`.
    more: u32,
    site: Entry,
    is_shift: bool,
}

pub struct Offers<S> {
    offers: Vec<Offer<S>>,
    more: Vec<Arguments>,
    total: u32,
}

impl<S> Default for Offers<S> {
    fn default() -> Self {
        Offers { offers: Vec::new(), more: Vec::new(), total: 0 }
    }
}

impl<S: BitSet> Offers<S> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.offers.clear();
        self.more.clear();
        self.total = 0;
    }

    /// Gives the further arguments of the next offer.
    pub fn describe(&mut self, arguments: &[Word]) {
        self.more.push(std::array::from_fn(|at| arguments[at]));
    }

    #[inline(always)]
    pub fn add(&mut self, site: Entry, first: Word, set: S, is_shift: bool) {
        if set.vacant() {
            return;
        }
        let count = set.count();
        self.total += count;
        self.offers.push(Offer { set, count, first, more: self.more.len() as u32, site, is_shift });
    }

    #[inline(always)]
    pub fn spell(&self, program: &Program, offer: usize, member: Word) -> Move {
        let offer = &self.offers[offer];
        let site = program.offers[usize::from(offer.site.0)];
        let mut arguments = if site.more { self.more[offer.more as usize - 1] } else { [NONE; limits::ACTION_PARAMETERS] };
        arguments[0] = if offer.is_shift { member - offer.first } else { offer.first };
        if let Some(argument) = arguments.get_mut(site.slot) {
            *argument = member;
        }
        Move { action: Some(site.action), arguments }
    }

    pub fn len(&self) -> usize {
        self.offers.len()
    }

    pub fn get(&self, program: &Program, offer: usize) -> (S, ActionId) {
        (self.offers[offer].set, program.offers[usize::from(self.offers[offer].site.0)].action)
    }

    pub fn list(&self, program: &Program, moves: &mut Vec<Move>) {
        for (at, offer) in self.offers.iter().enumerate() {
            moves.extend(offer.set.members().map(|member| self.spell(program, at, member)));
        }
    }

    /// Takes out one candidate, each as likely as any other.
    #[inline(always)]
    pub fn draw(&mut self, program: &Program, dice: &mut Dice) -> Option<Move> {
        if self.total == 0 {
            return None;
        }
        let mut place = dice.roll(self.total);
        self.total -= 1;
        for (at, offer) in self.offers.iter_mut().enumerate() {
            if place < offer.count {
                let member = offer.set.nth(place);
                offer.set = offer.set.without(member);
                offer.count -= 1;
                return Some(self.spell(program, at, member));
            }
            place -= offer.count;
        }
        None
    }
}
