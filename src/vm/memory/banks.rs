//! The two banks of slots, which hold the state, the registers and the constants.
//!
//! The set bank is kept in planes: plane `n` has word `n` of every set. So a one-word set is next
//! to its neighbours however wide the game's other sets are, and any set can be read at any width.

use std::ops::{Index, IndexMut};

use super::ANY_WIDTH;
use crate::model::{BitSet, Bits, Word};
use crate::vm::bytecode::{BANK, SetAddress, Width, WordAddress};
use std::hint::select_unpredictable;

/// A plane is a few cache lines longer than the bank, so that the words of one set do not all
/// compete for one place in the cache.
const PLANE: usize = BANK + 40;

/// Every game has this many planes, in an array whose length is known. So sets of up to 128
/// members, which nearly all are, are read with no bounds check.
pub const FIXED_PLANES: usize = 2;

/// An array on the heap. Zeroed memory costs nothing until it is touched.
fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    match vec![T::default(); N].try_into() {
        Ok(array) => array,
        Err(_) => unreachable!("the vector has the length of the array"),
    }
}

pub struct WordBank(pub Box<[Word; BANK]>);

impl WordBank {
    pub fn new() -> WordBank {
        WordBank(zeroed())
    }
}

impl Index<WordAddress> for WordBank {
    type Output = Word;

    #[inline(always)]
    fn index(&self, address: WordAddress) -> &Word {
        &self.0[address.index()]
    }
}

impl IndexMut<WordAddress> for WordBank {
    #[inline(always)]
    fn index_mut(&mut self, address: WordAddress) -> &mut Word {
        &mut self.0[address.index()]
    }
}

pub struct SetBank {
    fixed: Box<[u64; FIXED_PLANES * PLANE]>,
    /// The planes after the fixed ones, end to end.
    further: Box<[u64]>,
    /// How many planes the game uses.
    plane_count: usize,
}

/// The set bank, borrowed for several writes so that where it lies is looked up only once.
pub struct Planes<'b> {
    fixed: &'b mut [u64; FIXED_PLANES * PLANE],
    further: &'b mut [u64],
}

impl Planes<'_> {
    /// The plane that has a member's bit, for a set that is at most `W` words wide.
    #[inline(always)]
    pub fn holding<const W: usize>(&mut self, member: Word) -> &mut [u64] {
        plane_among(
            &mut self.fixed[..],
            self.further,
            Bits::word_index(member) % W,
        )
    }

    /// Does the same for a piece, which is seldom beyond the fixed planes.
    #[inline(always)]
    pub fn holding_piece(&mut self, piece: Word) -> &mut [u64] {
        if Bits::word_index(piece) < FIXED_PLANES {
            return self.holding::<FIXED_PLANES>(piece);
        }
        self.holding::<ANY_WIDTH>(piece)
    }
}

#[inline(always)]
fn plane_among<'b>(fixed: &'b mut [u64], further: &'b mut [u64], index: usize) -> &'b mut [u64] {
    let planes = select_unpredictable(index < FIXED_PLANES, fixed, further);
    &mut planes[start_of_plane(index)..][..PLANE]
}

/// Where a plane starts among the fixed ones, or among the further ones.
#[inline(always)]
fn start_of_plane(index: usize) -> usize {
    PLANE
        * select_unpredictable(
            index < FIXED_PLANES,
            index,
            index.wrapping_sub(FIXED_PLANES),
        )
}

impl SetBank {
    pub fn new(widest: Width) -> SetBank {
        let further_planes = widest.words().saturating_sub(FIXED_PLANES);
        SetBank {
            fixed: zeroed(),
            further: vec![0; further_planes * PLANE].into(),
            plane_count: widest.words(),
        }
    }

    #[inline(always)]
    pub fn plane_count(&self) -> usize {
        self.plane_count
    }

    /// Which plane a member is in is often hard to predict, so no branch asks.
    #[inline(always)]
    pub fn plane(&self, index: usize) -> &[u64] {
        let is_fixed = index < FIXED_PLANES;
        let planes = select_unpredictable(is_fixed, &self.fixed[..], &self.further[..]);
        &planes[start_of_plane(index)..][..PLANE]
    }

    #[inline(always)]
    pub fn plane_mut(&mut self, index: usize) -> &mut [u64] {
        plane_among(&mut self.fixed[..], &mut self.further, index)
    }

    #[inline(always)]
    pub fn planes(&mut self) -> Planes<'_> {
        Planes {
            fixed: &mut self.fixed,
            further: &mut self.further,
        }
    }

    /// The first `W` words of a set.
    #[inline(always)]
    pub fn read<const W: usize>(&self, address: SetAddress) -> BitSet<W> {
        // One bounds check here serves for every word.
        let further = &self.further[..W.saturating_sub(FIXED_PLANES) * PLANE];
        let mut set = BitSet::EMPTY;
        for index in 0..W.min(FIXED_PLANES) {
            set.0[index] = self.fixed[index * PLANE + address.index()];
        }
        for index in FIXED_PLANES..W {
            set.0[index] = further[(index - FIXED_PLANES) * PLANE + address.index()];
        }
        set
    }

    /// Writes the first `W` words of a set, and leaves any others as they are.
    #[inline(always)]
    pub fn write<const W: usize>(&mut self, address: SetAddress, set: BitSet<W>) {
        let further = &mut self.further[..W.saturating_sub(FIXED_PLANES) * PLANE];
        for index in 0..W.min(FIXED_PLANES) {
            self.fixed[index * PLANE + address.index()] = set.0[index];
        }
        for index in FIXED_PLANES..W {
            further[(index - FIXED_PLANES) * PLANE + address.index()] = set.0[index];
        }
    }

    /// A set of any width.
    pub fn read_whole(&self, address: SetAddress) -> Bits {
        let mut set = Bits::EMPTY;
        for index in 0..self.plane_count() {
            set.0[index] = self.plane(index)[address.index()];
        }
        set
    }

    pub fn write_whole(&mut self, address: SetAddress, set: &Bits) {
        for index in 0..self.plane_count() {
            self.plane_mut(index)[address.index()] = set.0[index];
        }
    }

    /// Whether a set of any width has no member.
    #[inline(always)]
    pub fn is_empty(&self, address: SetAddress) -> bool {
        (0..self.plane_count).all(|index| self.plane(index)[address.index()] == 0)
    }

    /// How many members a set of any width has.
    pub fn count(&self, address: SetAddress) -> u32 {
        let mut count = 0;
        for index in 0..self.plane_count {
            count += self.plane(index)[address.index()].count_ones();
        }
        count
    }

    /// The plane that has a member's bit, for a set that is at most `W` words wide.
    #[inline(always)]
    pub fn plane_of<const W: usize>(&mut self, member: Word) -> &mut [u64] {
        // The remainder changes nothing, but tells the optimiser which planes it can be.
        self.plane_mut(Bits::word_index(member) % W)
    }

    /// Whether a set that is at most `W` words wide has a member, which may be `NONE`.
    #[inline(always)]
    pub fn contains<const W: usize>(&self, address: SetAddress, member: Word) -> bool {
        let index = Bits::word_index(member);
        index < W && self.plane(index)[address.index()] & Bits::bit(member) != 0
    }
}
