//! What every stage shares: ids, sets, geometry, spans and limits.

mod bits;
mod board;
mod components;
mod ids;
pub mod limits;
mod problem;
mod sort;
mod source;
mod words;

pub use bits::{BitSet, Bits};
pub use board::{Board, COMPASS, Offset, View};
pub use components::*;
pub use ids::*;
pub use problem::{Problem, Replay, Severity};
pub use sort::{Item, Sort, Type};
pub use source::*;
pub use words::*;
