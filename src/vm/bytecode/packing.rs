//! An instruction's fields, end to end and with no tag.
//!
//! A handler knows which instruction it runs. To read the fields from an `Op`, it would have to test
//! the tag all the same.

use super::{DirtyFlags, Label, Operand, Routine, SetAddress, TableIndex, WordAddress};

const SLOTS: usize = 8;

#[derive(Clone, Copy)]
pub struct PackedFields([u16; SLOTS]);

impl PackedFields {
    pub(super) fn of(operands: &[Operand]) -> PackedFields {
        let mut slots = [0; SLOTS];
        let mut next = 0;
        let mut push = |number: u64, length: usize| {
            for part in 0..length {
                slots[next] = (number >> (16 * part)) as u16;
                next += 1;
            }
        };
        for &operand in operands {
            match operand {
                Operand::Word(WordAddress(slot))
                | Operand::Set(SetAddress(slot))
                | Operand::Index(TableIndex(slot)) => push(slot.into(), 1),
                Operand::Label(label) => push(label.0.into(), 2),
                Operand::DirtyFlags(flags) => push(flags.0, 4),
                Operand::Routine(routine) => push(routine as u64, 1),
                Operand::Registers(registers) => {
                    for register in registers {
                        push(register.into(), 1);
                    }
                }
            }
        }
        PackedFields(slots)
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
