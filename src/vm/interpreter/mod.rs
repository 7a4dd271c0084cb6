//! Runs bytecode.
//!
//! `dispatch` gets from one instruction to the next, and `handlers` says which method of `Cpu` runs
//! each instruction, and at what width. The other files hold those methods.

mod attacks;
mod board;
mod control;
mod cycles;
mod dispatch;
mod evasions;
mod foldable;
mod handlers;
mod lists;
mod offers;
mod playouts;
mod routines;
mod selections;
mod sets;
mod slow_path;
mod texts;
mod trials;
mod words;

pub use dispatch::{Code, Interruption};
pub use foldable::{RoutineValue, SetInputs};
pub use lists::Equivalence;

pub use playouts::{Playout, begin_move};
