//! Builds the intermediate representation, and simplifies each node as it is made.

mod algebra;
mod builder;
mod filters;
mod folds;
mod lookahead;

pub use builder::{Builder, always_halts};
pub use folds::neutral;
