//! The intermediate representation (IR): a small tree language with no names, types or hooks left.
//!
//! A `Node` is a `NodeKind` and its children. The condition `score < 3`, for example, becomes
//! `Less(Load(score), Word(3))`. Nodes never change, so trees share them freely.

mod effects;
mod free_vars;
mod kind;
mod magnitude;
mod matching;
mod node;

pub use effects::{ARGUMENTS, BOARD, Effects, FLOW, IDENTITY, StateParts, ZONES};
pub use kind::{MoveCase, NodeKind, Offered, Slot, Var};
pub use magnitude::is_small;
pub use node::{Node, default_value, empty_set, full_set, load, nothing, set, truth, var, word};
