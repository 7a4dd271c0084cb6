//! Reports parts of conditions that are always true where they stand.

use super::suspect_parts::SuspectPart;
use crate::analysis::validate::Case;
use crate::analysis::validate::monitor::ConditionCounts;
use crate::analysis::validate::sample::Sample;
use crate::analysis::validate::tables::OtherTable;
use crate::compile::Note;
use crate::model::{Problem, grouped};

/// A part that has held so often, and never failed, does not just fail rarely.
const ENOUGH_TIMES: u64 = 1500;
/// A failure is looked for in so many more passes through the styles of play.
const PASSES: usize = 3;

impl Case<'_> {
    /// A misreading for each condition that has a suspect part which never fails.
    pub(in crate::analysis::validate) fn check_truisms(
        &self,
        sample: &mut Sample,
        tables: &[OtherTable],
    ) -> Vec<Problem> {
        let mut suspects = self.suspect_parts();
        suspects.retain(|suspect| !self.is_spoken_for(suspect.site, &[]));
        for table in tables {
            let counts = table.sample.condition_counts();
            suspects.retain(|suspect| times(&counts, suspect, false) == 0);
        }

        for _ in 0..PASSES {
            let counts = sample.condition_counts();
            suspects.retain(|suspect| has_only_held(&counts, suspect));
            if suspects.is_empty() {
                return Vec::new();
            }
            sample.explore();
        }
        let counts = sample.condition_counts();
        suspects.retain(|suspect| {
            has_only_held(&counts, suspect) && times(&counts, suspect, true) >= ENOUGH_TIMES
        });
        // The smallest part that is always true comes first, and is the one to mend.
        suspects.dedup_by_key(|suspect| suspect.site);

        let mut problems = Vec::new();
        for suspect in suspects {
            let times_held = times(&sample.condition_counts(), &suspect, true);
            let problem = self.truism_problem(&suspect, times_held);
            problems.push(self.with_game_that_runs(problem, suspect.hook, sample));
        }
        problems
    }

    fn truism_problem(&self, suspect: &SuspectPart, times_held: u64) -> Problem {
        let message = format!(
            "in {}, this is always true where it stands: it held all {} times that it was asked",
            self.mention(suspect.site),
            grouped(times_held)
        );
        let hint = if suspect.is_either_or {
            "whatever fails one side of `or` passes the other: you may mean `and`"
        } else if suspect.is_after_a_move {
            "`after` sees the game once the move has been made; to ask how things stood before, \
             write `instead of` and call `previous` in it"
        } else {
            "change it so that it can fail, or take it out"
        };
        Problem::at(suspect.span, message).hint(hint).misreading()
    }
}

fn has_only_held(counts: &ConditionCounts, suspect: &SuspectPart) -> bool {
    times(counts, suspect, true) > 0 && times(counts, suspect, false) == 0
}

/// How often a part has held, or how often it has failed.
fn times(counts: &ConditionCounts, suspect: &SuspectPart, has_held: bool) -> u64 {
    counts.times_noted(Note::PartAsked {
        site: suspect.site,
        part: suspect.part,
        has_held,
    })
}
