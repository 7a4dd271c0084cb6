//! Bytecode, state, and the interpreter.

mod chance;
mod engine;
mod fault;
mod heap;
mod history;
mod interpreter;
mod layout;
mod machine;
mod memory;
mod offers;
mod op;
mod program;
mod routines;
mod table;
mod tables;

pub use chance::Dice;
pub use engine::{Engine, Mark, Move, Question, State, Status, engine};
pub use fault::{Fault, Run, Trouble};
pub use heap::Heap;
pub use layout::*;
pub use op::*;
pub use program::*;
pub use routines::Outcome;
