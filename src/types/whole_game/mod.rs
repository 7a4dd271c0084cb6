//! The last stage, which needs every definition to have been checked.

mod call_graph;
mod changes;
mod fallbacks;
pub use call_graph::{Graph, Node};
pub use changes::Inquiry;
