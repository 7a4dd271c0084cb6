//! Reports what the rules themselves `warn` of in sampled play.

use super::Case;
use super::incident::Incident;
use super::sample::Sample;
use crate::model::{Problem, Site, Span};
use crate::types::{Term, TermKind};

/// A line that warns of every piece in turn has said enough after so many.
const MOST_OF_ONE_LINE: usize = 2;

impl Case<'_> {
    /// Takes each warning out of the sample, and gives it in the words that it has at the end of a
    /// short game.
    pub(super) fn take_warnings(&self, sample: &mut Sample) -> Vec<Problem> {
        let sightings: Vec<_> = sample
            .sightings
            .extract_if(.., |incident, _| matches!(incident, Incident::Warned(_)))
            .collect();

        let mut problems = Vec::new();
        for (incident, sighting) in sightings {
            let record = sample.shortest_game(incident, sighting.record);
            if self.cancel.is_cancelled() {
                break;
            }
            let warnings = sample.monitor.warnings.iter();
            let of_this_line = warnings.filter(|&&(site, _)| Incident::Warned(site) == incident);
            for (site, text) in of_this_line.take(MOST_OF_ONE_LINE) {
                let problem = self.warning_problem(*site, text);
                problems.push(problem.with_replay(self.replay(&record)));
            }
        }
        problems
    }

    fn warning_problem(&self, site: Site, text: &str) -> Problem {
        // An inherited rule that warns is seldom the one to change.
        if !self.is_judged(site)
            && let Some(headline) = self.replacement_read_by(site).or_else(|| self.headline())
        {
            let problem = Problem::at(headline, text);
            return problem.also(site.span, "this noticed it").warning();
        }
        Problem::at(site.span, text).warning()
    }

    /// The judged version of some def that is named in the rule where a line stands.
    fn replacement_read_by(&self, line: Site) -> Option<Span> {
        let rules = &self.game.build().rules;
        let rule = line.rule?;
        let mut fragments = rules.fragments();
        fragments.retain(|fragment| fragment.site.rule == Some(rule));
        let terms = fragments.into_iter().flat_map(|fragment| fragment.terms);
        for term in terms.flat_map(Term::all) {
            if let TermKind::Call(id, _) = *term.kind
                && self.is_judged(rules.def(id).site)
            {
                return Some(rules.def(id).site.span);
            }
        }
        None
    }
}
