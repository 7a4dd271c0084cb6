//! Bytecode, state, and the interpreter.

mod chance;
mod dispatch;
mod engine;
mod fault;
mod heap;
mod history;
mod interpreter;
mod layout;
mod lists;
mod machine;
mod memory;
mod offers;
mod op;
mod program;
mod routines;
mod table;
mod tables;

pub use chance::{Chance, ChanceEvent, Guess, Rng};
pub use engine::{Carryover, Engine, Move, PendingQuestion, State, Status, TraceItem, engine};
pub use fault::{Fault, FaultKind, RunResult};
pub use heap::Heap;
pub use history::{hashed, mix};
pub use layout::{Arguments, BANK, Extent, Layout, Phase, Stacks};
pub use lists::Equivalence;
pub use op::{DirtyFlags, Label, Op, Operand, Routine, SetAddress, TableIndex, WordAddress};
pub use program::{Frame, OfferSite, Pattern, Program, QuestionSite, StartingPiece};
pub use routines::RoutineValue;
