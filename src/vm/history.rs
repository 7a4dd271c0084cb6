//! The positions that have stood. It lives outside the state, which holds only its length.

const BUCKETS: usize = 1 << 12;

#[derive(Clone, Copy, Debug)]
struct Seen {
    hash: u64,
    /// The one before it in its bucket, counted from 1.
    earlier: u32,
    times: i32,
}

#[derive(Clone, Debug)]
pub struct History {
    seen: Vec<Seen>,
    latest: Box<[u32; BUCKETS]>,
}

impl Default for History {
    fn default() -> History {
        History {
            seen: Vec::new(),
            latest: Box::new([0; BUCKETS]),
        }
    }
}

fn bucket(hash: u64) -> usize {
    (hash >> (64 - BUCKETS.ilog2())) as usize
}

impl History {
    /// Whether it has just that many positions, and room for one more.
    #[inline(always)]
    pub fn is_ready(&self, length: usize) -> bool {
        self.seen.len() == length && self.seen.len() != self.seen.capacity()
    }

    pub fn make_ready(&mut self, length: usize) {
        for undone in self.seen.drain(length.min(self.seen.len())..).rev() {
            self.latest[bucket(undone.hash)] = undone.earlier;
        }
    }

    /// Adds a position, and counts how often it has stood.
    #[inline(always)]
    pub fn record(&mut self, hash: u64) -> i32 {
        let earlier = self.latest[bucket(hash)];
        let entry = |at: u32| self.seen.get((at as usize).wrapping_sub(1));
        let same = std::iter::successors(entry(earlier), |seen| entry(seen.earlier))
            .find(|seen| seen.hash == hash);
        let times = same.map_or(1, |seen| seen.times + 1);
        self.seen.push(Seen {
            hash,
            earlier,
            times,
        });
        self.latest[bucket(hash)] = self.seen.len() as u32;
        times
    }
}

/// Folds a value into a hash.
#[inline(always)]
pub const fn mix(hash: u64, value: u64) -> u64 {
    let wide = (hash ^ value ^ 0x243f_6a88_85a3_08d3) as u128 * 0x9e37_79b9_7f4a_7c15;
    wide as u64 ^ (wide >> 64) as u64
}

pub fn hashed(text: &str) -> u64 {
    text.bytes().fold(1, |hash, byte| mix(hash, byte.into()))
}
