//! Finds the nth member of a one-word set with no loop, as in Vigna's broadword select.
//!
//! A playout does this for a random `n` at every move, so the end of a loop could not be predicted.

use super::{BitSet, NONE, Word};
use std::hint::select_unpredictable;
/// A 1 in every byte. Multiplying by it adds each byte to all the higher ones.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// For each byte, the places of its set bits, lowest first.
static BITS_OF_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let mut rest = byte;
        let mut rank = 0;
        while rest != 0 {
            table[byte][rank] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            rank += 1;
        }
        byte += 1;
    }
    table
};

/// For each byte of a word, how many bits are set in it and in the lower bytes.
#[derive(Clone, Copy, Default)]
pub struct RunningCounts(u64);

impl RunningCounts {
    #[inline(always)]
    pub fn of(word: u64) -> RunningCounts {
        let pairs = word - ((word >> 1) & (LOW_BITS * 0x55));
        let nibbles = (pairs & (LOW_BITS * 0x33)) + ((pairs >> 2) & (LOW_BITS * 0x33));
        let bytes = (nibbles + (nibbles >> 4)) & (LOW_BITS * 0x0f);
        RunningCounts(bytes.wrapping_mul(LOW_BITS))
    }

    #[inline(always)]
    pub fn total(self) -> u32 {
        (self.0 >> 56) as u32
    }

    /// The place of the bit of `word` that has `earlier` set bits below it. There must be one.
    #[inline(always)]
    pub fn select(self, word: u64, earlier: u32) -> u32 {
        // Each byte borrows from its high bit just if its running count is over `earlier`.
        let differences = ((u64::from(earlier) * LOW_BITS) | HIGH_BITS) - self.0;
        let shift = (!differences & HIGH_BITS).trailing_zeros() & 56;
        let in_lower_bytes = ((self.0 << 8) >> shift) as u8;
        let byte = (word >> shift) as u8;
        let rank = (earlier - u32::from(in_lower_bytes)) % 8;
        shift + u32::from(BITS_OF_BYTE[usize::from(byte)][rank as usize])
    }
}

impl BitSet<1> {
    /// What `step_cyclic` gives, found with no loop.
    #[inline(always)]
    pub fn step_by_rank(self, from: Word, steps: Word) -> Word {
        if from == NONE || self.is_empty() {
            return NONE;
        }
        if steps == 0 {
            return from;
        }
        let counts = RunningCounts::of(self.0[0]);
        let total = i64::from(counts.total());

        // A value that is not a member stands just before the one whose rank it has.
        let mut rank = i64::from(self.below(from).count());
        rank -= i64::from(steps > 0 && !self.contains(from));
        let mut landing = rank + i64::from(steps);
        // Division is slow, and few steps go round twice.
        landing -= select_unpredictable(landing >= total, total, 0);
        if !(0..total).contains(&landing) {
            landing = landing.rem_euclid(total);
        }
        counts.select(self.0[0], landing as u32) as Word
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::BitSet;

    #[test]
    fn it_agrees_with_counting() {
        for word in [
            1,
            1 << 63,
            u64::MAX,
            0xff00,
            0x8040_2010_0804_0201,
            0x9e37_79b9_7f4a_7c15,
        ] {
            let counts = RunningCounts::of(word);
            assert_eq!(counts.total(), word.count_ones());
            for (earlier, member) in BitSet([word]).members().enumerate() {
                assert_eq!(counts.select(word, earlier as u32), member as u32);
            }
        }
    }
}
