//! The positions that have stood, for counting repetitions.
//!
//! The history lives outside the state, which holds only its length. Going back to an earlier state
//! therefore leaves later positions behind, and those are dropped when the next is recorded.

const BUCKETS: usize = 1 << 12;

#[derive(Clone, Copy, Debug)]
struct PastPosition {
    hash: u64,
    /// The position before it in its bucket, counted from 1. The first has 0.
    earlier: u32,
    /// How often it had stood, this time included.
    times: i32,
}

/// A hash table with chaining, from which the newest entries can be taken out.
#[derive(Clone, Debug)]
pub struct History {
    positions: Vec<PastPosition>,
    /// For each bucket, its newest position, counted from 1. An empty bucket has 0.
    newest: Box<[u32; BUCKETS]>,
}

impl Default for History {
    fn default() -> History {
        History {
            positions: Vec::new(),
            newest: Box::new([0; BUCKETS]),
        }
    }
}

#[inline(always)]
fn bucket(hash: u64) -> usize {
    (hash >> (64 - BUCKETS.ilog2())) as usize
}

impl History {
    /// Whether it has just that many positions, and room for one more.
    #[inline(always)]
    pub fn is_ready(&self, length: usize) -> bool {
        self.positions.len() == length && self.positions.len() != self.positions.capacity()
    }

    /// Drops all but the first `length` positions.
    pub fn truncate(&mut self, length: usize) {
        while self.positions.len() > length
            && let Some(undone) = self.positions.pop()
        {
            self.newest[bucket(undone.hash)] = undone.earlier;
        }
    }

    /// The hashes of the first `length` positions, oldest first, but for the first `skipped`.
    pub fn hashes(&self, skipped: usize, length: usize) -> Vec<u64> {
        let positions = self.positions.iter().take(length).skip(skipped);
        positions.map(|position| position.hash).collect()
    }

    /// Adds a position, and counts how often it has stood.
    #[inline(always)]
    pub fn record(&mut self, hash: u64) -> i32 {
        let times = 1 + self.times_among_first(self.positions.len(), hash);
        self.positions.push(PastPosition {
            hash,
            earlier: self.newest[bucket(hash)],
            times,
        });
        self.newest[bucket(hash)] = self.positions.len() as u32;
        times
    }

    /// How often a position has stood among the first `length`.
    #[inline(always)]
    pub fn times_among_first(&self, length: usize, hash: u64) -> i32 {
        let mut number = self.newest[bucket(hash)];
        while let Some(position) = self.positions.get((number as usize).wrapping_sub(1)) {
            if position.hash == hash && number as usize <= length {
                return position.times;
            }
            number = position.earlier;
        }
        0
    }
}

/// Folds a value into a hash, by a wide multiplication. The constants are digits of pi and of the
/// golden ratio.
#[inline(always)]
pub const fn mix(hash: u64, value: u64) -> u64 {
    let wide = (hash ^ value ^ 0x243f_6a88_85a3_08d3) as u128 * 0x9e37_79b9_7f4a_7c15;
    wide as u64 ^ (wide >> 64) as u64
}

/// Folds the next of a position's values into its hash.
#[inline(always)]
pub const fn mix_next(hash: u64, value: u64) -> u64 {
    mix(hash.rotate_left(1), value)
}

/// A hash of a text that is the same on every platform and in every release.
pub fn hashed(text: &str) -> u64 {
    text.bytes().fold(1, |hash, byte| mix(hash, byte.into()))
}
