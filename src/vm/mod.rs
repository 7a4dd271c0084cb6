//! The virtual machine: bytecode, the memory that it works on, and the interpreter.
//!
//! The rest of the crate compiles a [`Program`], and plays it on an [`Engine`].

mod bounded_moves;
mod bounds;
mod bytecode;
mod engine;
mod fault;
mod geometry;
mod glances;
mod interpreter;
mod memory;
mod moves;
mod placing;
mod playouts;
mod questions;
mod stuck;
mod trace;

pub use bounded_moves::{BoundedMove, Listing};
pub use bounds::{Bounds, BoundsKind};
pub use bytecode::{
    BANK, Bank, DirtyFlags, Extent, Frame, Label, Layout, OfferSite, Op, Operand, Pattern, Phase,
    PileLayout, Program, QuestionForm, QuestionOptions, QuestionSite, Routine, SetAddress,
    SetWidths, Stacks, StartingPiece, TableIndex, Width, WordAddress,
};
pub use engine::{Carryover, Engine, Executable, State, Status};
pub use fault::{Fault, FaultKind, RunResult};
pub use interpreter::{Equivalence, RoutineValue, SetInputs};
pub use memory::{ChanceEvent, ChanceUsed, Guess, Heap, HeapSize, Rng, hashed, mix, mix_next};
pub use moves::{Move, MoveTag};
pub use placing::PieceState;
pub use questions::PendingQuestion;
pub use trace::TraceItem;
