//! The numbers from which the hash of a placement is made, as in Zobrist hashing.
//!
//! Each piece adds its own key times that of its place. The hash is a sum and not an exclusive or,
//! so that like pieces in one zone do not cancel.

use super::history::mix;
use crate::model::{NONE, Word};

/// Odd numbers that look random: for cells, then seats, then kinds.
static KEYS: [u64; 2048] = {
    let mut keys = [0; 2048];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = mix(mix(0, index as u64), 0) | 1;
        index += 1;
    }
    keys
};
const FIRST_SEAT_KEY: Word = 1000;
const FIRST_KIND_KEY: Word = 1024;

#[inline(always)]
fn key(index: Word) -> u64 {
    KEYS[index as usize % KEYS.len()]
}

#[inline(always)]
pub fn piece_key(kind: Word, owner: Word) -> u64 {
    key(FIRST_SEAT_KEY + owner).wrapping_mul(key(FIRST_KIND_KEY + kind))
}

/// To be on no cell adds nothing.
#[inline(always)]
pub fn cell_key(cell: Word) -> u64 {
    if cell == NONE { 0 } else { key(cell) }
}

pub fn zone_key(zone: Word) -> u64 {
    mix(mix(1, zone as u64), 1) | 1
}
