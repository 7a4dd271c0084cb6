//! The last stage, which needs every definition to have been checked.
//!
//! - `fallbacks` keeps the older versions that come back while a rule is suspended.
//! - `call_graph` finds the faults that show only along a chain of calls.
//! - `changes` answers each `changed(...)`.
//! - `assemble` gathers all that has been checked into the typed rules.

mod assemble;
mod call_graph;
mod changes;
mod fallbacks;

use super::Rules;
use super::checker::Checker;
pub use call_graph::{CallGraph, CallGraphNode};
pub use changes::ChangeQuery;

impl Checker<'_> {
    /// Runs this stage, and gives the typed rules if no stage has found an error.
    pub fn check_whole_game(&mut self) -> Option<Rules> {
        self.keep_fallbacks();
        self.report_too_much_copied();
        self.check_call_graph();
        self.warn_of_emptied_rules();
        self.warn_of_plurals();
        self.warn_of_tops();
        if self.has_failed() {
            return None;
        }
        self.assemble_rules()
    }
}
