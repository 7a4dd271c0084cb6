//! Builds the IR, and simplifies each node as it is made.
//!
//! There are no passes. `Builder::make` tries the rewrite rules for one node, whose children are
//! already simple, and a rule makes its result with the builder too. `Builder::simplify` says where
//! the rules for each kind of node are. A rule gives `None` where it does not apply.
//!
//! Each rule is shown in a comment, as `before  =>  after`, in this notation:
//!
//! | Notation | Meaning |
//! |---|---|
//! | `a + b`, `a & b`, `a - b` | The union, intersection and difference of sets |
//! | `{}`, `{x}`, `full` | The empty set, a singleton, and the mask of every member |
//! | `c ? a : b` | An `If` |
//! | `array[i]` | A `Load`, such as `occupant[cell]` |
//! | `e[x := v]` | `e`, with `v` in place of `x` |
//! | `sum(v for x in s if g)` | A `Fold`, with its value, member, source and guard |

mod arithmetic;
mod board;
mod builder;
mod control;
mod entries;
mod evaluation;
mod filters;
mod flanks;
mod folds;
mod lookahead;
mod made_up_board;
mod patterns;
mod propagation;
mod routines;
mod sets;
mod subsets;
mod substitution;
mod tables;
mod unrolling;

pub use builder::Builder;
pub use evaluation::{Evaluated, Evaluator};
pub use folds::{is_plain_set, neutral};
pub use made_up_board::MadeUpBoard;

pub use propagation::KnownValues;
