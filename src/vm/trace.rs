//! What a running program tells its host.

use crate::model::{Bits, NONE, Word};

/// One entry of the trace. Values come before the note that they belong to.
#[derive(Clone, Debug)]
pub enum TraceItem {
    Word(Word),
    Set(Box<Bits>),
    /// An index into the notes that the compiler made for this program.
    Note(Word),
    /// The program has read something that the watching seat may not see.
    SecretRead,
}

impl TraceItem {
    /// The set that this holds. Any other item counts as the empty set.
    pub fn set(&self) -> Bits {
        match self {
            TraceItem::Set(set) => **set,
            _ => Bits::EMPTY,
        }
    }

    /// The word that this holds. Any other item counts as the absent value.
    pub fn word(&self) -> Word {
        match self {
            TraceItem::Word(word) => *word,
            _ => NONE,
        }
    }
}
