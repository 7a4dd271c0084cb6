//! The intermediate representation: a small tree language with no names, types or hooks left in it.

mod kind;
mod magnitude;
mod node;

pub use kind::{
    ARGUMENTS, BOARD, Bank, Behaviour, FLOW, Form, IDENTITY, Offered, Parts, Slot, Var, ZONES,
};
pub use magnitude::is_small;
pub use node::{Node, blank, full, load, nothing, set, truth, vacant, var, word};
