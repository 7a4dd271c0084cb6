//! What can go wrong while rules run.

use crate::model::{Site, Word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Endless,
    TooDeep,
    TooManyMoves,
    Overflow,
    DivisionByZero,
    CellTaken(Word),
    NoRoom,
    ListsTooLong,
    NotInDeck(Word),
}

impl Trouble {
    /// Work or memory that has run out stays run out, so nothing can go on after it.
    pub fn can_be_caught(self) -> bool {
        !matches!(self, Trouble::Endless | Trouble::ListsTooLong)
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub trouble: Trouble,
    /// Where it happened, then the rest of the loop and the calls that led there.
    pub sites: Vec<Site>,
}

impl Fault {
    pub fn is_loop(&self) -> bool {
        matches!(self.trouble, Trouble::Endless | Trouble::TooDeep)
    }
}

pub type Run<T = ()> = Result<T, Box<Fault>>;
