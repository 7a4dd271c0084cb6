//! What the compiler hands to the machine: instructions, their tables, and the layout of the state.

mod layout;
mod op;
mod operands;
mod packing;
mod program;
mod routine;
mod width;

pub use layout::{BANK, Extent, Layout, MoveArguments, Phase, PileLayout, Stacks};
pub use op::Op;
pub use operands::{Bank, DirtyFlags, Label, Operand, SetAddress, TableIndex, WordAddress};
pub use packing::{PackedFields, Unpack};
pub use program::{
    Frame, OfferSite, Pattern, Program, QuestionForm, QuestionOptions, QuestionSite, StartingPiece,
};
pub use routine::Routine;
pub use width::{SetWidths, Width};
