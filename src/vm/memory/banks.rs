//! The two banks of slots, which hold the state, the registers and the constants.
//!
//! The set bank is kept in planes: plane `n` has word `n` of every set. So a one-word set is next
//! to its neighbours however wide the game's other sets are, and any set can be read at any width.

use std::ops::{Index, IndexMut};

use crate::model::{BitSet, Bits, Word};
use crate::vm::bytecode::{BANK, SetAddress, Width, WordAddress};

/// A plane is a few cache lines longer than the bank, so that the words of one set do not all
/// compete for one place in the cache.
const PLANE: usize = BANK + 40;

type Plane = [u64; PLANE];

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
    /// Every game has this plane, so it is kept where reading it needs no bounds check.
    first: Box<Plane>,
    later: Vec<Box<Plane>>,
}

impl SetBank {
    pub fn new(widest: Width) -> SetBank {
        SetBank {
            first: zeroed(),
            later: (1..widest.words()).map(|_| zeroed()).collect(),
        }
    }

    pub fn plane_count(&self) -> usize {
        1 + self.later.len()
    }

    #[inline(always)]
    pub fn plane(&self, index: usize) -> &Plane {
        debug_assert!(index < self.plane_count());
        self.later.get(index.wrapping_sub(1)).unwrap_or(&self.first)
    }

    #[inline(always)]
    pub fn plane_mut(&mut self, index: usize) -> &mut Plane {
        debug_assert!(index < self.plane_count());
        match self.later.get_mut(index.wrapping_sub(1)) {
            Some(plane) => plane,
            None => &mut self.first,
        }
    }

    /// The first `W` words of a set.
    #[inline(always)]
    pub fn read<const W: usize>(&self, address: SetAddress) -> BitSet<W> {
        let later = &self.later[..W - 1];
        let mut set = BitSet([self.first[address.index()]; W]);
        for index in 1..W {
            set.0[index] = later[index - 1][address.index()];
        }
        set
    }

    /// Writes the first `W` words of a set, and leaves any others as they are.
    #[inline(always)]
    pub fn write<const W: usize>(&mut self, address: SetAddress, set: BitSet<W>) {
        let later = &mut self.later[..W - 1];
        self.first[address.index()] = set.0[0];
        for index in 1..W {
            later[index - 1][address.index()] = set.0[index];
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

    /// How many members a set of any width has.
    pub fn count(&self, address: SetAddress) -> u32 {
        let words = (0..self.plane_count()).map(|index| self.plane(index)[address.index()]);
        words.map(u64::count_ones).sum()
    }

    /// The plane that has a member's bit, for a set that is at most `W` words wide.
    #[inline(always)]
    pub fn plane_of<const W: usize>(&mut self, member: Word) -> &mut Plane {
        if W == 1 {
            &mut self.first
        } else {
            self.plane_mut(Bits::word_index(member))
        }
    }

    /// Whether a set of any width has a member, which may be `NONE`.
    pub fn has_member(&self, address: SetAddress, member: Word) -> bool {
        let index = Bits::word_index(member);
        index < self.plane_count() && self.plane(index)[address.index()] & Bits::bit(member) != 0
    }

    /// Whether a set that is at most `W` words wide has a member, which may be `NONE`.
    #[inline(always)]
    pub fn contains<const W: usize>(&self, address: SetAddress, member: Word) -> bool {
        let index = Bits::word_index(member);
        if index >= W {
            return false;
        }
        let plane = if W == 1 {
            &self.first
        } else {
            self.plane(index)
        };
        plane[address.index()] & Bits::bit(member) != 0
    }
}
