//! Candidate moves, kept as sets until one is wanted.

use crate::model::{BitSet, Bits, NONE, RunningCounts, Word, limits};
use crate::vm::bytecode::{MoveArguments, TableIndex};
use std::hint::{black_box, select_unpredictable};

/// Enough for most games never to grow the list.
const FIRST_CAPACITY: usize = 256;

/// So many candidates are quicker to go through than to count.
pub const FEW: usize = 8;

/// Up to 64 candidates that differ in one argument. A wider set makes an offer of each word.
#[derive(Clone, Copy)]
pub struct Offer {
    /// The values of that argument, less `base`.
    members: BitSet<1>,
    /// The counts of the members, once [`Offers::count`] has made them.
    counts: RunningCounts,

    /// The first argument; or, for a shift, the seat that makes it.
    pub first: Word,
    /// The second argument, unless the members fill that.
    pub second: Word,
    pub site: TableIndex,
    base: u16,
}

impl Offer {
    fn unused() -> Offer {
        Offer {
            members: BitSet::EMPTY,
            counts: RunningCounts::default(),
            second: NONE,
            first: NONE,
            site: TableIndex(0),
            base: 0,
        }
    }

    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = Word> {
        let base = Word::from(self.base);
        self.members.members().map(move |member| base + member)
    }

    #[inline(always)]
    pub fn members_among(mut self, wanted: &Bits) -> impl Iterator<Item = Word> + use<> {
        let word = wanted.0[Bits::word_index(self.base.into())];
        self.members = self.members.intersection(BitSet([word]));
        self.members()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.members.count() as usize
    }
}

/// One candidate move.
#[derive(Clone, Copy, Default)]
pub struct CandidateMove {
    /// The index of its offer.
    pub offer: usize,
    pub member: Word,
}

#[derive(Default)]
pub struct Offers {
    /// Only the first `length` count. The rest are room, so that adding one needs no branch.
    offers: Vec<Offer>,
    length: usize,
    /// The further arguments of the offers that have any, each with the index of its first offer.
    further_arguments: Vec<(usize, MoveArguments)>,
}

impl Offers {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
        self.further_arguments.clear();
    }

    #[inline(always)]
    pub fn has_room_for(&self, more: usize) -> bool {
        self.length + more <= self.offers.len()
    }

    pub fn grow(&mut self) {
        let capacity = (2 * self.offers.len()).max(FIRST_CAPACITY);
        self.offers.resize(capacity, Offer::unused());
    }

    /// Gives the further arguments of the set that is added next.
    pub fn describe_next(&mut self, arguments: MoveArguments) {
        self.further_arguments.push((self.length, arguments));
    }

    /// The arguments that were last described before an offer was added.
    #[inline(never)]
    pub fn further_arguments(&self, offer: usize) -> &MoveArguments {
        let described = &self.further_arguments;
        let earlier = described.partition_point(|&(first_offer, _)| first_offer <= offer);
        let (_, arguments) = &described[earlier - 1];
        arguments
    }

    /// Adds a set of candidates, given the first two arguments. There must be room for `W` offers.
    #[inline(always)]
    pub fn add<const W: usize>(&mut self, site: TableIndex, arguments: [Word; 2], set: BitSet<W>) {
        let length = self.length;
        self.length = write_offers(&mut self.offers, length, site, arguments, set);
        // An empty set is written anyway, and overwritten, since it is hard to predict.
        if W == 1 {
            self.length = length + usize::from(!set.is_empty());
        }
    }

    /// Adds a set of cells for each of some first arguments. There must be room for `W` offers for
    /// each. Few of these are empty, and those are kept, so that none need wait for the one before.
    #[inline(always)]
    pub fn add_each<const W: usize>(
        &mut self,
        site: TableIndex,
        mut firsts: BitSet<W>,
        cells_for: impl Fn(Word) -> BitSet<W>,
    ) {
        let offers = &mut self.offers[..];
        let mut length = self.length;
        while !firsts.is_empty() {
            let first = firsts.lowest();
            length = write_offers(offers, length, site, [first, NONE], cells_for(first));
            firsts = firsts.without_lowest();
        }
        self.length = length;
    }

    /// Does what `add_each` does, for one set.
    #[inline(always)]
    pub fn add_cells<const W: usize>(&mut self, site: TableIndex, first: Word, cells: BitSet<W>) {
        self.length = write_offers(&mut self.offers, self.length, site, [first, NONE], cells);
    }

    #[inline(always)]
    pub fn all(&self) -> &[Offer] {
        &self.offers[..self.length]
    }

    /// Counts the candidates, which [`Self::find`] relies on.
    #[inline(always)]
    pub fn count(&mut self) -> u32 {
        let mut total: u32 = 0;
        for offer in &mut self.offers[..self.length] {
            offer.counts = RunningCounts::of(offer.members.0[0]);
            total += offer.counts.total();
            // The loop would otherwise be vectorised, which is slower for so few, so freshly written.
            black_box(());
        }
        total
    }

    /// The candidate that has so many before it, which must be fewer than there are.
    #[inline(always)]
    pub fn find(&self, mut earlier: u32) -> CandidateMove {
        let mut index = 0;
        while earlier >= self.offers[index].counts.total() {
            earlier -= self.offers[index].counts.total();
            index += 1;
        }

        let offer = &self.offers[index];
        let bit = offer.counts.select(offer.members.0[0], earlier);
        CandidateMove {
            offer: index,
            member: Word::from(offer.base) + bit as Word,
        }
    }

    /// What `find` gives, if all the candidates are of one offer, and there are just `count` of
    /// them. That must be no more than `FEW`.
    #[inline(always)]
    pub fn find_among_few(&self, earlier: u32, count: u32) -> Option<CandidateMove> {
        let [offer] = self.all() else {
            return None;
        };
        // These are the members, less each number of the lowest.
        let mut tails = [offer.members; FEW];
        for index in 1..FEW {
            tails[index] = tails[index - 1].without_lowest();
        }
        let is_count_right = tails[(count as usize).wrapping_sub(1) % FEW].is_single();
        let bit = tails[earlier as usize % FEW].0[0].trailing_zeros();
        is_count_right.then_some(CandidateMove {
            offer: 0,
            member: Word::from(offer.base) + bit as Word,
        })
    }

    /// How many candidates the offers would have if every set were full.
    #[inline(always)]
    pub fn places(&self) -> u32 {
        self.length as u32 * u64::BITS
    }

    /// Some offer must have been made, at some time.
    #[inline(always)]
    pub fn is_filled(&self, place: u32) -> bool {
        let offer = &self.offers[(place / u64::BITS) as usize];
        offer.members.0[0] >> (place % u64::BITS) & 1 != 0
    }

    /// The candidate in one of those places, if there is one.
    #[inline(always)]
    pub fn at_place(&self, place: u32) -> Option<CandidateMove> {
        let index = (place / u64::BITS) as usize;
        let bit = (place % u64::BITS) as Word;
        let offer = self.all().get(index)?;
        offer.members.contains(bit).then_some(CandidateMove {
            offer: index,
            member: Word::from(offer.base) + bit,
        })
    }

    /// Takes out all but some members from the offers of some sites. They must then be counted.
    #[inline(always)]
    pub fn narrow(&mut self, kept: &Bits, is_affected: impl Fn(TableIndex) -> bool) {
        for offer in &mut self.offers[..self.length] {
            let word = kept.0[Bits::word_index(offer.base.into())];
            let word = select_unpredictable(is_affected(offer.site), word, u64::MAX);
            offer.members = offer.members.intersection(BitSet([word]));
        }
    }

    /// Takes out a candidate that has proved not to be legal.
    #[inline(always)]
    pub fn withdraw(&mut self, candidate: CandidateMove) {
        let offer = &mut self.offers[candidate.offer];
        offer.members = offer.members.without(candidate.member % 64);
        offer.counts = RunningCounts::of(offer.members.0[0]);
    }
}

/// Writes an offer for each word of a set, from `start` on, and gives the index after the last.
#[inline(always)]
fn write_offers<const W: usize>(
    offers: &mut [Offer],
    start: usize,
    site: TableIndex,
    [first, second]: [Word; 2],
    set: BitSet<W>,
) -> usize {
    debug_assert!(start + W <= offers.len() && W * 64 <= limits::MEMBERS);
    if let Some(offers) = offers.get_mut(start..start.wrapping_add(W)) {
        for (index, offer) in offers.iter_mut().enumerate() {
            offer.members = BitSet([set.0[index]]);
            offer.first = first;
            offer.second = second;
            offer.site = site;
            offer.base = 64 * index as u16;
        }
    }
    start + W
}
