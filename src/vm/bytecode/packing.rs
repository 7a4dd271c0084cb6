//! An instruction's fields, end to end and with no tag.
//!
//! A handler knows which instruction it runs. To read the fields from an `Op`, it would have to test
//! the tag all the same, which is a twentieth of the time that a game takes.

use std::array;

use super::{DirtyFlags, Label, Op, Operand, Routine, SetAddress, TableIndex, WordAddress};

const SLOTS: usize = 8;

#[derive(Clone, Copy)]
pub struct PackedFields([u16; SLOTS]);

impl PackedFields {
    pub fn of(op: Op) -> PackedFields {
        let mut slots = Vec::with_capacity(SLOTS);
        for operand in op.operands() {
            let quarters = |number: u64| [0, 16, 32, 48].map(|bit| (number >> bit) as u16);
            match operand {
                Operand::Word(WordAddress(slot))
                | Operand::Set(SetAddress(slot))
                | Operand::Index(TableIndex(slot)) => slots.push(slot),
                Operand::Label(label) => slots.extend(&quarters(label.0.into())[..2]),
                Operand::DirtyFlags(flags) => slots.extend(quarters(flags.0)),
                Operand::Routine(routine) => slots.push(routine as u16),
                Operand::Registers(registers) => slots.extend(registers),
            }
        }
        debug_assert!(slots.len() <= SLOTS, "{op:?} has too many fields");
        slots.resize(SLOTS, 0);
        PackedFields(array::from_fn(|index| slots[index]))
    }

    #[inline(always)]
    pub fn reader(&self) -> FieldReader<'_> {
        FieldReader {
            slots: &self.0,
            next: 0,
        }
    }
}

/// Gives the fields back, in the order in which the instruction declares them.
pub struct FieldReader<'p> {
    slots: &'p [u16; SLOTS],
    next: usize,
}

impl FieldReader<'_> {
    #[inline(always)]
    fn slot(&mut self) -> u16 {
        self.next += 1;
        self.slots[self.next - 1]
    }

    #[inline(always)]
    fn two_slots(&mut self) -> u32 {
        u32::from(self.slot()) | u32::from(self.slot()) << 16
    }
}

pub trait Unpack {
    fn unpack(reader: &mut FieldReader) -> Self;
}

impl Unpack for WordAddress {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        WordAddress(reader.slot())
    }
}

impl Unpack for SetAddress {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        SetAddress(reader.slot())
    }
}

impl Unpack for TableIndex {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        TableIndex(reader.slot())
    }
}

impl Unpack for Label {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        Label(reader.two_slots())
    }
}

impl Unpack for DirtyFlags {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        DirtyFlags(u64::from(reader.two_slots()) | u64::from(reader.two_slots()) << 32)
    }
}

impl Unpack for Routine {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        Routine::ALL[usize::from(reader.slot())]
    }
}

impl Unpack for [u16; 5] {
    #[inline(always)]
    fn unpack(reader: &mut FieldReader) -> Self {
        [
            reader.slot(),
            reader.slot(),
            reader.slot(),
            reader.slot(),
            reader.slot(),
        ]
    }
}
