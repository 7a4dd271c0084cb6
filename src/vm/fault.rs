//! What can go wrong while rules run.

use crate::model::{Site, Word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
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

impl FaultKind {
    /// Work or memory that has run out stays run out, so nothing can go on after it.
    pub fn can_be_caught(self) -> bool {
        !matches!(self, FaultKind::Endless | FaultKind::ListsTooLong)
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// Where it happened, then the rest of the loop and the calls that led there.
    pub sites: Vec<Site>,
}

impl Fault {
    pub fn is_loop(&self) -> bool {
        matches!(self.kind, FaultKind::Endless | FaultKind::TooDeep)
    }
}

pub type RunResult<T = ()> = Result<T, Box<Fault>>;
