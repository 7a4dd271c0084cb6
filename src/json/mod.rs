//! The JSON that programs read, whether from a pipe or from a seat's link.

mod answer;
mod diagnostics;

pub use answer::JsonAnswer;
pub use diagnostics::{JsonDiagnostic, json_diagnostics};
