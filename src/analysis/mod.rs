//! Questions about a game as a whole: whether its rules are sound (`validate`), what an edit has
//! changed (`diff`), how it plays (`playtest`), whether its tests pass (`test_blocks`), and what it
//! compiles to and how fast that runs (`listing`, `perft` and `bench`).

mod appearance;
mod bench;
mod conditions;
mod diff;
#[cfg(test)]
mod differential;
mod explorer;
mod listing;
mod new_rules;
mod perft;
mod playtest;
mod replays;
mod starter;
mod test_blocks;
mod trials;
mod validate;

pub use bench::{Bench, BenchTotals};
pub use diff::{Aspect, Comparison, Difference, diff};
pub use listing::listing;
pub use new_rules::{check_amendment, invent_rule};
pub use perft::perft;
pub use playtest::{
    Distribution, EndingRate, NamedWinRate, Playtest, PlaytestReport, Rate, RuleActivity, percent,
};
pub use starter::starter;
pub use test_blocks::{Coverage, TestResult, run_tests};
pub use trials::into_house_rule;
pub use validate::validate;
