//! Candidate moves, kept as sets until one is wanted.

use super::{Arguments, TableIndex};
use crate::model::{BitSet, NONE, Word, limits};

#[derive(Clone, Copy)]
pub struct Offer<const N: usize> {
    pub set: [u64; N],
    /// Its members, once they have been counted.
    count: u32,
    /// The first argument; or, for a shift, the seat whose view it is in.
    pub first: Word,
    pub site: TableIndex,
}

#[derive(Default)]
pub struct Offers<const N: usize> {
    /// Only the first `length` count.
    offers: Vec<Offer<N>>,
    length: usize,
    /// The further arguments of those offers that have any, by the offer's place.
    more: Vec<(usize, Arguments)>,
}

impl<const N: usize> Offers<N> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
        self.more.clear();
    }

    /// Whether there is room for an offer from every cell.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.length + limits::CELLS < self.offers.len()
    }

    #[cold]
    pub fn make_room(&mut self) {
        self.offers.resize(
            2 * self.length + 2 * limits::CELLS,
            Offer {
                set: [0; N],
                count: 0,
                first: NONE,
                site: TableIndex(0),
            },
        );
    }

    /// Gives the further arguments of the next offer.
    pub fn describe(&mut self, arguments: &[Word]) {
        self.more
            .push((self.length, std::array::from_fn(|at| arguments[at])));
    }

    pub fn described(&self, at: usize) -> Arguments {
        self.more[self.more.partition_point(|&(place, _)| place <= at) - 1].1
    }

    /// Whether a set is empty is hard to predict, so an empty one is written too, and then overwritten.
    #[inline(always)]
    pub fn add<const M: usize>(&mut self, site: TableIndex, first: Word, set: [u64; M]) {
        if let Some(place) = self.offers.get_mut(self.length) {
            (place.set, place.first, place.site) = (BitSet::from_words(&set), first, site);
            self.length += usize::from(!set.vacant());
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Offer<N>] {
        &self.offers[..self.length]
    }

    /// How many candidates there are.
    #[inline(always)]
    pub fn count(&mut self) -> u32 {
        self.offers[..self.length]
            .iter_mut()
            .fold(0, |total, offer| {
                offer.count = offer.set.count();
                total + offer.count
            })
    }

    /// The offer and the member of the candidate that has so many before it.
    #[inline(always)]
    pub fn find(&self, mut place: u32) -> (usize, Word) {
        for (at, offer) in self.offers.iter().enumerate() {
            if place < offer.count {
                return (at, offer.set.nth(place));
            }
            place -= offer.count;
        }
        (0, NONE)
    }

    #[inline(always)]
    pub fn withdraw(&mut self, at: usize, member: Word) {
        let offer = &mut self.offers[at];
        (offer.set, offer.count) = (offer.set.without(member), offer.count - 1);
    }
}
