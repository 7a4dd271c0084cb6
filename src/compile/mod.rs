//! Compiles typed rules to bytecode. Each stage has a folder:
//!
//! 1. `plan` settles the options, cards and zones, and gives every variable an address.
//! 2. `ir` defines the intermediate representation, a small tree language.
//! 3. `lower` translates the typed rules to IR.
//! 4. `optimise` simplifies each IR node as lowering builds it.
//! 5. `emit` allocates registers and turns the IR into bytecode.
//!
//! `pipeline` runs the stages, `settings` holds what it is given, and `compiled` what it gives
//! back.

mod compiled;
mod constants;
mod emit;
mod ir;
mod lower;
mod optimise;
mod pipeline;
mod plan;
mod settings;

pub use compiled::{Compiled, HostEntries};
pub use constants::Constants;
pub use lower::{Measure, Note};
pub use pipeline::compile;
pub use plan::StateArray;
pub use settings::{FenFields, Mode, PieceNeeds, Position, Purpose, Settings};
