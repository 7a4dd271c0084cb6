//! What the rules themselves `warn` of in sampled play.

use super::Case;
use super::sample::Sample;
use super::watcher::Seen;
use crate::model::Problem;

/// A line that warns of every piece in turn has said enough after so many.
const MOST_OF_ONE_LINE: usize = 2;

impl Case<'_> {
    /// Each is taken out of the sample, and is given in the words that it has at the end of a short game.
    pub(super) fn warnings(&self, sample: &mut Sample) -> Vec<Problem> {
        let mut problems = Vec::new();
        let warned = Vec::from_iter(
            sample
                .sightings
                .extract_if(.., |seen, _| matches!(seen, Seen::Warned(_))),
        );
        for (seen, sighting) in warned {
            let record = sample.shortest(seen, sighting.record);
            for (site, text) in sample
                .watcher
                .warnings
                .iter()
                .filter(|&&(site, _)| Seen::Warned(site) == seen)
                .take(MOST_OF_ONE_LINE)
            {
                // The rule that warns is seldom the one to change.
                let problem = match self.last_word() {
                    Some(span) if !self.is_judged(*site) => {
                        Problem::at(span, text).also(site.span, "this noticed it")
                    }
                    _ => Problem::at(site.span, text),
                };
                problems.push(problem.warning().replayed(self.replay(&record)));
            }
        }
        problems
    }
}
