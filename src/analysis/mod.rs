//! Questions about a game as a whole.
//!
//! | To | Use |
//! |---|---|
//! | Find out whether rules are sound | [`validate`] |
//! | Mend their slips | [`corrections`] |
//! | Hear what an added rule does | [`read_back`] |
//! | See what an edit has changed | [`diff`] |
//! | See how a game plays, and who wins | [`Playtest`] |
//! | Run the `test` blocks of rule files | [`TestRunner`] |
//! | Write tests, and find what tests miss | [`pin`], [`MutantSearch`] |
//! | Start a game where a test does | [`game_at_test`] |
//! | Check the generation of moves | [`perft`] |
//! | See what rules compile to, and time that | [`bytecode`], [`Bench`] |
//! | Write a first variant | [`Starter`] |
//!
//! Work that can be long takes a [`Cancel`](crate::Cancel), by which another thread can stop it. It
//! then gives an error of the kind [`Cancelled`](crate::ErrorKind::Cancelled), but for
//! [`Playtest::run`], which reports the games so far.

mod appearance;
mod bench;
mod conditions;
mod corrections;
mod diff;
#[cfg(test)]
mod differential;
mod explorer;
mod inventing;
mod listing;
mod menus;
mod mutation;
mod new_rules;
mod perft;
mod pins;
mod playtest;
mod read_back;
mod renaming;
mod replays;
mod starter;
mod test_blocks;
mod trials;
mod validate;

pub use bench::{Bench, BenchTotals};
pub use corrections::{Correction, corrections};
pub use diff::{Aspect, Comparison, Culprit, Difference, diff};
pub use explorer::game_at_test;
pub(crate) use inventing::invent_rule;
pub use listing::{bytecode, unoptimised_bytecode};
pub use mutation::{MutantSearch, MutationReport, Survivor};
pub(crate) use new_rules::{Aim, Candidate, Judgement, is_meant_as_rule, judge_typed};
pub use perft::{PerftCount, perft};
pub use pins::{PinGap, Pins, pin};
pub use playtest::{
    Agreement, Distribution, EndingRate, Entrant, FigureChange, FigureKind, GameOutcome,
    NamedWinRate, PlayedSetup, Playtest, PlaytestComparison, PlaytestFinding, PlaytestGame,
    PlaytestPart, PlaytestReport, PlaytestResults, RankedRules, Rate, RuleActivity, RulesCompared,
    SeatOutcome, SecondOpinion, Shard, ShardMerger, SkillMatch, TraitEnding, UnadvisedWin,
    WinFigures,
};
pub use read_back::read_back;
pub use starter::Starter;
pub use test_blocks::{TestResult, TestRunner, UnreachedRule};
pub(crate) use test_blocks::{TestSuite, probes_of_tests};
pub use validate::{Validation, validate};
