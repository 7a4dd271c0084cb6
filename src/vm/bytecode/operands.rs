//! What an instruction's fields can be.

use super::Routine;
use crate::model::{Type, Word};

/// Where a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Word,
    Set,
    /// A statement has no value to keep.
    Nothing,
}

impl Bank {
    pub fn of(ty: Type) -> Bank {
        if ty.is_set() { Bank::Set } else { Bank::Word }
    }
}

/// A register, variable or constant that holds a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WordAddress(pub u16);

impl WordAddress {
    /// An entry of the array that starts here. `NONE` gives the slot before the array.
    #[inline(always)]
    pub fn at(self, index: Word) -> WordAddress {
        WordAddress(self.0.wrapping_add(index as u16))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A register, variable or constant that holds a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SetAddress(pub u16);

impl SetAddress {
    /// An entry of the array that starts here. `NONE` gives the slot before the array.
    #[inline(always)]
    pub fn at(self, index: Word) -> SetAddress {
        SetAddress(self.0.wrapping_add(index as u16))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A place in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

impl Label {
    #[inline(always)]
    pub fn next(self) -> Label {
        Label(self.0 + 1)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An entry in one of the program's tables, or a small count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TableIndex(pub u16);

impl TableIndex {
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// Some of the program's dirty flags, a bit each.
///
/// Each flag belongs to a test that seldom finds anything to do. The test is skipped while its flag
/// is clean, and a write to anything that it reads marks the flag dirty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DirtyFlags(pub u64);

/// Any one field of an instruction, for code that treats all instructions alike.
#[derive(Clone, Copy)]
pub enum Operand {
    Word(WordAddress),
    Set(SetAddress),
    Label(Label),
    Index(TableIndex),
    DirtyFlags(DirtyFlags),
    Routine(Routine),
    /// A routine's result, then its arguments. The routine says which bank each is in.
    Registers([u16; 5]),
}

/// A type that a field of an instruction can have.
pub(super) trait Field {
    fn operand(self) -> Operand;

    fn label_mut(&mut self) -> Option<&mut Label> {
        None
    }
}

impl Field for WordAddress {
    fn operand(self) -> Operand {
        Operand::Word(self)
    }
}

impl Field for SetAddress {
    fn operand(self) -> Operand {
        Operand::Set(self)
    }
}

impl Field for Label {
    fn operand(self) -> Operand {
        Operand::Label(self)
    }

    fn label_mut(&mut self) -> Option<&mut Label> {
        Some(self)
    }
}

impl Field for TableIndex {
    fn operand(self) -> Operand {
        Operand::Index(self)
    }
}

impl Field for DirtyFlags {
    fn operand(self) -> Operand {
        Operand::DirtyFlags(self)
    }
}

impl Field for Routine {
    fn operand(self) -> Operand {
        Operand::Routine(self)
    }
}

impl Field for [u16; 5] {
    fn operand(self) -> Operand {
        Operand::Registers(self)
    }
}
