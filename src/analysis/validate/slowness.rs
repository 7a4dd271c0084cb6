//! Reports rules that are so slow that too little can be played to judge them.

use super::Case;
use super::sample::Sample;
use crate::model::{Problem, counted, grouped};

/// Rules are too slow once a move takes this many times the work that it did. The slowest that make
/// sense, which look a move ahead for every move, take some tens of times as much.
const SLOWNESS_FACTOR: u64 = 100;
/// However quick the game was, a move may always take this much work.
const HARMLESS_WORK: u64 = 30_000;
/// At this much work for a move, a whole sample has no more moves than a round or two.
const CRIPPLING_WORK: u64 = 1_000_000;

const HINT: &str = "look for a `while` or a `repeat` that goes round more often than it must";

impl Case<'_> {
    /// A finding if moves take far more work than in the baseline.
    pub(super) fn check_slowness(&self, sample: &Sample, baseline: &Sample) -> Option<Problem> {
        let work_now = work_of_a_move(sample);
        let work_before = work_of_a_move(baseline).max(1);
        let factor = work_now / work_before;
        if work_now < HARMLESS_WORK || factor < SLOWNESS_FACTOR {
            return None;
        }
        let message = format!(
            "the rules are too slow to be judged: a move takes about {} times as long as before",
            grouped(factor)
        );
        Some(self.gravely(Problem::at(self.headline(), message).hint(HINT)))
    }

    /// For a game on its own, a warning if its moves are so slow that hardly any could be made.
    pub(super) fn check_own_slowness(&self, sample: &Sample) -> Option<Problem> {
        if work_of_a_move(sample) < CRIPPLING_WORK {
            return None;
        }
        let moves = counted(sample.moves as usize, "move");
        let message = format!("the rules are too slow to be judged: only {moves} could be tried");
        Some(Problem::at(self.headline(), message).hint(HINT).warning())
    }
}

/// A deal counts as a move, since a round may end with none.
fn work_of_a_move(sample: &Sample) -> u64 {
    let moves = sample.moves + sample.games + sample.rounds.len() as u64;
    sample.work() / moves.max(1)
}
