//! Sets as arrays of machine words.

use super::{NONE, Word, limits};

/// A set wide enough for any game: how sets look outside the machine.
pub type Bits = [u64; limits::MEMBERS / 64];

/// A set of small numbers. `NONE`, and anything else out of range, is never a member.
pub trait BitSet: Copy + Eq {
    const EMPTY: Self;

    fn from_words(words: &[u64]) -> Self;
    fn union(self, other: Self) -> Self;
    fn intersection(self, other: Self) -> Self;
    fn difference(self, other: Self) -> Self;
    fn contains(&self, member: Word) -> bool;
    fn with(self, member: Word) -> Self;
    fn without(self, member: Word) -> Self;
    fn count(&self) -> u32;
    fn lowest(&self) -> Word;
    fn highest(&self) -> Word;
    fn but_lowest(self) -> Self;
    /// The member with `n` smaller ones.
    fn nth(self, n: u32) -> Word;
    fn members(self) -> impl Iterator<Item = Word>;
    /// Adds `by` to every member.
    fn shifted(self, by: i32) -> Self;
    /// The members greater than `member`.
    fn above(self, member: Word) -> Self;
    /// The members up to the lowest that is among `stops`.
    fn up_to(self, stops: Self) -> Self;
    /// The members down to the highest that is among `stops`.
    fn down_to(self, stops: Self) -> Self;

    #[inline(always)]
    fn vacant(&self) -> bool {
        *self == Self::EMPTY
    }

    #[inline(always)]
    fn is_single(self) -> bool {
        !self.vacant() && self.but_lowest().vacant()
    }

    fn of(members: impl IntoIterator<Item = Word>) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }

    /// The next member round from `from`, which need not be a member.
    #[inline(always)]
    fn following(self, from: Word) -> Word {
        let later = self.above(from);
        if from == NONE {
            NONE
        } else {
            if later.vacant() { self } else { later }.lowest()
        }
    }

    /// The member `steps` places round from `from`, which need not be a member.
    #[inline(always)]
    fn round_from(self, from: Word, steps: Word) -> Word {
        let step = |from| match steps > 0 {
            true => self.following(from),
            false => Some(self.difference(self.above(from)).without(from))
                .filter(|earlier| !earlier.vacant())
                .unwrap_or(self)
                .highest(),
        };
        match steps {
            _ if from == NONE || self.vacant() => NONE,
            1 | -1 => step(from),
            0 => from,
            _ => (0..=(steps.unsigned_abs() - 1) % self.count()).fold(from, |from, _| step(from)),
        }
    }
}

impl<const N: usize> BitSet for [u64; N] {
    const EMPTY: Self = [0; N];

    #[inline(always)]
    fn from_words(words: &[u64]) -> Self {
        std::array::from_fn(|i| words.get(i).copied().unwrap_or(0))
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] | other[i])
    }

    #[inline(always)]
    fn intersection(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] & other[i])
    }

    #[inline(always)]
    fn difference(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] & !other[i])
    }

    #[inline(always)]
    fn contains(&self, member: Word) -> bool {
        let (word, bit) = locate(member);
        self.get(word).is_some_and(|word| word & bit != 0)
    }

    #[inline(always)]
    fn with(self, member: Word) -> Self {
        self.union(only(member))
    }

    #[inline(always)]
    fn without(self, member: Word) -> Self {
        self.difference(only(member))
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        // Sets are mostly far smaller than their width.
        self.iter()
            .enumerate()
            .filter(|&(at, &word)| at == 0 || word != 0)
            .map(|(_, word)| word.count_ones())
            .sum()
    }

    #[inline(always)]
    fn lowest(&self) -> Word {
        self.iter().position(|&word| word != 0).map_or(NONE, |at| {
            (at as u32 * 64 + self[at].trailing_zeros()) as Word
        })
    }

    #[inline(always)]
    fn highest(&self) -> Word {
        match self.iter().rposition(|&word| word != 0) {
            Some(i) => (i as u32 * 64 + self[i].ilog2()) as Word,
            None => NONE,
        }
    }

    #[inline(always)]
    fn but_lowest(self) -> Self {
        let mut is_first = true;
        std::array::from_fn(|at| {
            let rest = self[at] & self[at].wrapping_sub(is_first.into());
            is_first &= self[at] == 0;
            rest
        })
    }

    #[inline(always)]
    fn members(mut self) -> impl Iterator<Item = Word> {
        std::iter::from_fn(move || {
            let (at, word) = self.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros();
            *word &= *word - 1;
            Some((at as u32 * 64 + bit) as Word)
        })
    }

    #[inline(always)]
    fn nth(self, n: u32) -> Word {
        match self[1..].iter().all(|&word| word == 0) {
            true => (0..n.min(64))
                .fold([self[0]], |rest, _| rest.but_lowest())
                .lowest(),
            false => self.members().nth(n as usize).unwrap_or(NONE),
        }
    }

    #[inline(always)]
    fn shifted(self, by: i32) -> Self {
        let (words, bits) = (by.div_euclid(64), by.rem_euclid(64));
        let word = |i: i32| u128::from(self.get(i as usize).copied().unwrap_or(0));
        std::array::from_fn(|i| {
            let from = i as i32 - words;
            (((word(from) << 64 | word(from - 1)) << bits) >> 64) as u64
        })
    }

    #[inline(always)]
    fn above(self, member: Word) -> Self {
        let (word, bit) = locate(member);
        let passed = |at: usize| {
            if at == word {
                bit | (bit - 1)
            } else {
                u64::from(at < word).wrapping_neg()
            }
        };
        match word {
            0 => self.difference(Self::from_words(&[passed(0)])),
            _ => self.difference(std::array::from_fn(passed)),
        }
    }

    #[inline(always)]
    fn up_to(mut self, stops: Self) -> Self {
        let mut open = u64::MAX;
        for (at, word) in self.iter_mut().enumerate() {
            let met = *word & stops[at];
            *word &= open & (met ^ met.wrapping_sub(1));
            open = if met == 0 { open } else { 0 };
        }
        self
    }

    #[inline(always)]
    fn down_to(mut self, stops: Self) -> Self {
        let mut open = u64::MAX;
        for at in (0..N).rev() {
            let met = self[at] & stops[at];
            self[at] &= open & (u64::MAX << (met | 1).ilog2());
            open = if met == 0 { open } else { 0 };
        }
        self
    }
}

#[inline(always)]
fn locate(member: Word) -> (usize, u64) {
    ((member as u32 / 64) as usize, 1 << (member as u32 % 64))
}

#[inline(always)]
fn only<const N: usize>(member: Word) -> [u64; N] {
    let (word, bit) = locate(member);
    match member {
        ..64 => BitSet::from_words(&[if member < 0 { 0 } else { bit }]),
        _ => std::array::from_fn(|at| if at == word { bit } else { 0 }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_carry_between_words() {
        let set = <[u64; 4]>::of([0, 63, 64, 200]);
        for by in [-200, -65, -64, -1, 0, 1, 55, 64, 130] {
            assert_eq!(
                set.shifted(by),
                <[u64; 4]>::of(set.members().map(|m| m + by))
            );
        }
    }

    #[test]
    fn going_round_wraps_and_skips_the_absent() {
        let seats = <[u64; 1]>::of([0, 2, 3]);
        let from_one = |steps| seats.round_from(1, steps);
        assert_eq!([-2, -1, 1, 2, 3, 4].map(from_one), [3, 0, 2, 3, 0, 2]);
        assert_eq!(seats.round_from(NONE, 1), NONE);
        let cards = <[u64; 4]>::of([0, 63, 64, 200]);
        assert_eq!(
            [0, 63, 64, 130, 200].map(|from| cards.following(from)),
            [63, 64, 200, 200, 0]
        );
    }
}
