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

pub use chance::{Chance, Dice, Guess, Lot};
pub use engine::{Engine, Mark, Move, Past, Question, State, Status, engine};
pub use fault::{Fault, Run, Trouble};
pub use heap::Heap;
pub use history::{hashed, mix};
pub use layout::{Arguments, BANK, Extent, Layout, Phase, Stacks};
pub use lists::Likeness;
pub use op::{Entry, Label, Op, Operand, Routine, SetAt, Watches, WordAt};
pub use program::{Frame, OfferSite, Pattern, Program, QuestionSite, Start};
pub use routines::Outcome;
