//! Sets of small numbers, with a bit for each possible member.
//!
//! The interpreter spends most of its time here, so these functions are inlined into it, and their
//! loops are of a fixed length that the optimiser unrolls.

use super::{NONE, Word, limits};
use std::hint::select_unpredictable;

/// A set wide enough for any game. Sets have this width outside the interpreter.
pub type Bits = BitSet<{ limits::MEMBERS / 64 }>;

/// A set of seats, which always fits one word.
pub type SeatSet = BitSet<1>;

/// Up to this many steps round a set are quicker to take than it is to count its members.
const STEPS_TO_COUNT_LAPS: u32 = 8;

/// A set of the numbers below `64 * N`. `NONE`, and anything else out of range, is never a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitSet<const N: usize>(pub [u64; N]);

impl<const N: usize> Default for BitSet<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> BitSet<N> {
    pub const EMPTY: Self = BitSet([0; N]);
    pub const FULL: Self = BitSet([u64::MAX; N]);

    /// Which word of a set holds a member. For `NONE` it is past the end of any set.
    #[inline(always)]
    pub fn word_index(member: Word) -> usize {
        (member as u32 / 64) as usize
    }

    /// A member's bit within its word.
    #[inline(always)]
    pub fn bit(member: Word) -> u64 {
        1 << (member as u32 % 64)
    }

    #[inline(always)]
    pub fn of(members: impl IntoIterator<Item = Word>) -> Self {
        let mut set = Self::EMPTY;
        for member in members {
            set.insert(member);
        }
        set
    }

    /// The members from one to another, both included. There are none if the first is absent.
    #[inline(always)]
    pub fn range(first: Word, last: Word) -> Self {
        if first < 0 || last < first {
            return Self::EMPTY;
        }
        Self::FULL
            .difference(Self::FULL.below(first))
            .difference(Self::FULL.above(last))
    }

    /// The same members at another width, less any that do not fit.
    #[inline(always)]
    pub fn resized<const M: usize>(&self) -> BitSet<M> {
        let mut resized = BitSet::EMPTY;
        for index in 0..N.min(M) {
            resized.0[index] = self.0[index];
        }
        resized
    }

    #[inline(always)]
    pub fn insert(&mut self, member: Word) {
        if let Some(word) = self.0.get_mut(Self::word_index(member)) {
            *word |= Self::bit(member);
        }
    }

    #[inline(always)]
    pub fn with(mut self, member: Word) -> Self {
        self.insert(member);
        self
    }

    #[inline(always)]
    pub fn without(mut self, member: Word) -> Self {
        if let Some(word) = self.0.get_mut(Self::word_index(member)) {
            *word &= !Self::bit(member);
        }
        self
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for index in 0..N {
            self.0[index] |= other.0[index];
        }
        self
    }

    #[inline(always)]
    pub fn intersection(mut self, other: Self) -> Self {
        for index in 0..N {
            self.0[index] &= other.0[index];
        }
        self
    }

    #[inline(always)]
    pub fn difference(mut self, other: Self) -> Self {
        for index in 0..N {
            self.0[index] &= !other.0[index];
        }
        self
    }

    #[inline(always)]
    pub fn contains(&self, member: Word) -> bool {
        match self.0.get(Self::word_index(member)) {
            Some(word) => word & Self::bit(member) != 0,
            None => false,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut any = 0;
        for index in 0..N {
            any |= self.0[index];
        }
        any == 0
    }

    /// `!=`, without the call to `memcmp` that comparing wide arrays makes.
    #[inline(always)]
    pub fn differs_from(self, other: Self) -> bool {
        !self
            .union(other)
            .difference(self.intersection(other))
            .is_empty()
    }

    #[inline(always)]
    pub fn is_single(self) -> bool {
        !self.is_empty() && self.without_lowest().is_empty()
    }

    /// The member of a set that has just one. Where it lies is hard to predict, so no branch asks.
    #[inline(always)]
    pub fn only_member(self) -> Option<Word> {
        let mut all_bits = 0;
        let mut words_in_use = 0;
        let mut home = 0;
        for index in 0..N {
            all_bits |= self.0[index];
            words_in_use += usize::from(self.0[index] != 0);
            home += usize::from(self.0[index] != 0) * index;
        }
        let is_single = words_in_use == 1 && all_bits & all_bits.wrapping_sub(1) == 0;
        is_single.then(|| member_at(home, all_bits.trailing_zeros()))
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        let mut count = self.0[0].count_ones();
        for index in 1..N {
            // Counting bits is slow on the baseline x86-64, and the later words are mostly empty.
            if self.0[index] != 0 {
                count += self.0[index].count_ones();
            }
        }
        count
    }

    /// The lowest member, or `NONE`.
    #[inline(always)]
    pub fn lowest(&self) -> Word {
        for index in 0..N {
            if self.0[index] != 0 {
                return member_at(index, self.0[index].trailing_zeros());
            }
        }
        NONE
    }

    /// The highest member, or `NONE`.
    #[inline(always)]
    pub fn highest(&self) -> Word {
        for index in (0..N).rev() {
            if self.0[index] != 0 {
                return member_at(index, self.0[index].ilog2());
            }
        }
        NONE
    }

    #[inline(always)]
    pub fn without_lowest(mut self) -> Self {
        // This is `set & (set - 1)`, with the borrow carried from word to word.
        let mut borrow = true;
        for index in 0..N {
            let word = self.0[index];
            self.0[index] = word & word.wrapping_sub(u64::from(borrow));
            borrow &= word == 0;
        }
        self
    }

    /// The members, lowest first.
    #[inline(always)]
    pub fn members(self) -> Members<N> {
        Members {
            word: self.0[0],
            index: 0,
            set: self,
        }
    }

    /// The member that has `smaller` members below it, or `NONE`.
    #[inline(always)]
    pub fn nth(self, smaller: u32) -> Word {
        self.members().nth(smaller as usize).unwrap_or(NONE)
    }

    /// Adds `distance` to every member, and drops those that leave the range.
    #[inline(always)]
    pub fn shifted(self, distance: i32) -> Self {
        let whole_words = distance.div_euclid(64);
        let bits = distance.rem_euclid(64);
        let word = |index: i32| self.0.get(index as usize).copied().unwrap_or(0);
        let mut shifted = Self::EMPTY;
        for index in 0..N {
            let source = index as i32 - whole_words;
            let pair = u128::from(word(source)) << 64 | u128::from(word(source - 1));
            shifted.0[index] = ((pair << bits) >> 64) as u64;
        }
        shifted
    }

    /// The members that are greater than `member`.
    #[inline(always)]
    pub fn above(mut self, member: Word) -> Self {
        let home = Self::word_index(member);
        let higher_bits = !1 << (member as u32 % 64);
        for index in 0..N {
            if index < home {
                self.0[index] = 0;
            } else if index == home {
                self.0[index] &= higher_bits;
            }
        }
        self
    }

    /// The members that are less than `member`.
    #[inline(always)]
    pub fn below(mut self, member: Word) -> Self {
        let home = Self::word_index(member);
        for index in 0..N {
            if index > home {
                self.0[index] = 0;
            } else if index == home {
                self.0[index] &= Self::bit(member) - 1;
            }
        }
        self
    }

    /// The members up to and including the lowest that is among `blockers`: a rising ray.
    #[inline(always)]
    pub fn up_to(mut self, blockers: Self) -> Self {
        let mut open = u64::MAX;
        for index in 0..N {
            let blocked = self.0[index] & blockers.0[index];
            let through_lowest = blocked ^ blocked.wrapping_sub(1);
            self.0[index] &= open & through_lowest;
            if blocked != 0 {
                open = 0;
            }
        }
        self
    }

    /// The members down to and including the highest that is among `blockers`: a falling ray.
    #[inline(always)]
    pub fn down_to(mut self, blockers: Self) -> Self {
        let mut open = u64::MAX;
        for index in (0..N).rev() {
            let blocked = self.0[index] & blockers.0[index];
            let from_highest = u64::MAX << (blocked | 1).ilog2();
            self.0[index] &= open & from_highest;
            if blocked != 0 {
                open = 0;
            }
        }
        self
    }

    /// The next member after `from`, wrapping round to the lowest. `from` need not be a member.
    #[inline(always)]
    pub fn next_cyclic(self, from: Word) -> Word {
        if from == NONE {
            return NONE;
        }
        let later = self.above(from);
        select_unpredictable(later.is_empty(), self, later).lowest()
    }

    /// The last member before `from`, wrapping round to the highest. `from` need not be a member.
    #[inline(always)]
    pub fn previous_cyclic(self, from: Word) -> Word {
        if from == NONE {
            return NONE;
        }
        let earlier = self.below(from);
        let candidates = if earlier.is_empty() { self } else { earlier };
        candidates.highest()
    }

    /// The member that is `steps` places round from `from`, which need not be a member.
    #[inline(always)]
    pub fn step_cyclic(self, from: Word, steps: Word) -> Word {
        if from == NONE || self.is_empty() {
            return NONE;
        }
        if steps == 0 {
            return from;
        }
        // The first step lands on a member, and from there whole laps change nothing.
        let mut needed = steps.unsigned_abs();
        if needed > STEPS_TO_COUNT_LAPS {
            needed = 1 + (needed - 1) % self.count();
        }
        let mut member = from;
        for _ in 0..needed {
            member = if steps > 0 {
                self.next_cyclic(member)
            } else {
                self.previous_cyclic(member)
            };
        }
        member
    }
}

#[inline(always)]
fn member_at(word_index: usize, bit_index: u32) -> Word {
    (word_index as u32 * 64 + bit_index) as Word
}

/// The members of a set, lowest first.
#[derive(Clone)]
pub struct Members<const N: usize> {
    set: BitSet<N>,
    /// The index of the word that is being gone through.
    index: usize,
    /// What is left of that word.
    word: u64,
}

impl<const N: usize> Iterator for Members<N> {
    type Item = Word;

    #[inline]
    fn next(&mut self) -> Option<Word> {
        while self.word == 0 {
            self.word = *self.set.0.get(self.index + 1)?;
            self.index += 1;
        }
        let bit_index = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(member_at(self.index, bit_index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_carry_between_words() {
        let set = BitSet::<4>::of([0, 63, 64, 200]);
        for distance in [-200, -65, -64, -1, 0, 1, 55, 64, 130] {
            let moved = set.members().map(|member| member + distance);
            assert_eq!(set.shifted(distance), BitSet::of(moved));
        }
    }

    #[test]
    fn going_round_wraps_and_skips_the_absent() {
        let seats = BitSet::<1>::of([0, 2, 3]);
        let from_one = |steps| seats.step_cyclic(1, steps);
        assert_eq!([-2, -1, 1, 2, 3, 4].map(from_one), [3, 0, 2, 3, 0, 2]);
        assert_eq!(seats.step_cyclic(NONE, 1), NONE);

        let cards = BitSet::<4>::of([0, 63, 64, 200]);
        let starts = [0, 63, 64, 130, 200];
        let next = starts.map(|from| cards.next_cyclic(from));
        assert_eq!(next, [63, 64, 200, 200, 0]);
        let previous = starts.map(|from| cards.previous_cyclic(from));
        assert_eq!(previous, [200, 0, 63, 64, 64]);
    }
}
