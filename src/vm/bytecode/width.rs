//! How many machine words each set takes.
//!
//! Every slot of the set bank has a width of its own, which the compiler chooses to fit whatever
//! the slot can hold. So the cells of a small board are one word, however many cards there are.

use rustc_hash::FxHashMap;

use super::SetAddress;

/// The widths at which the interpreter is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    #[default]
    One = 1,
    Two = 2,
    Four = 4,
    Eight = 8,
    Sixteen = 16,
}

impl Width {
    /// How many widths there are.
    pub const COUNT: usize = 5;

    /// The narrowest width that has room for every number below `size`.
    pub fn fitting(size: usize) -> Width {
        match size {
            0..=64 => Width::One,
            65..=128 => Width::Two,
            129..=256 => Width::Four,
            257..=512 => Width::Eight,
            _ => Width::Sixteen,
        }
    }

    pub const fn words(self) -> usize {
        self as usize
    }

    /// How many widths are narrower.
    pub fn rank(self) -> usize {
        self.words().ilog2() as usize
    }
}

/// The width of each slot of the set bank. A slot's words beyond its width are always zero.
#[derive(Clone, Debug, Default)]
pub struct SetWidths {
    /// Most slots are one word wide, and are not listed.
    wide: FxHashMap<SetAddress, Width>,
}

impl SetWidths {
    pub fn of(&self, address: SetAddress) -> Width {
        self.wide.get(&address).copied().unwrap_or(Width::One)
    }

    pub fn insert(&mut self, address: SetAddress, width: Width) {
        if width > Width::One {
            self.wide.insert(address, width);
        }
    }
}
