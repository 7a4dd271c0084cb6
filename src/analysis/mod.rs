//! Questions about a game as a whole.

mod bench;
mod catalogue;
mod listing;
mod perft;
mod tests;
#[cfg(test)]
mod twins;

pub use bench::{Bench, Tally, try_out};
pub use catalogue::catalogue;
pub use listing::listing;
pub use perft::perft;
pub use tests::{Outcome, run_tests};
