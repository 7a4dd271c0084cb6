//! The intermediate representation: a small tree language with no names, types or hooks left in it.

mod kind;
mod magnitude;
mod node;

pub use kind::{
    ARGUMENTS, BOARD, Bank, Effects, FLOW, IDENTITY, NodeKind, Offered, Slot, StateParts, Var,
    ZONES,
};
pub use magnitude::is_small;
pub use node::{Node, default_value, empty_set, full_set, load, nothing, set, truth, var, word};
