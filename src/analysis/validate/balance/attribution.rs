//! Works out which additions are to blame for a finding about balance, by playing without each.

use super::shares::CarefulRounds;
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::sample::Sample;
use crate::model::{Problem, Span, listed};

/// Each addition that is left out costs a batch of games, so only the newest so many are.
const MOST_SUSPECTS: usize = 12;

impl Case<'_> {
    /// An error that says `finding`, and names the additions without which it would not hold.
    /// It is about `rounds`, and `holds` tells whether another sample shows it too.
    pub(super) fn attribute(
        &self,
        rounds: CarefulRounds,
        finding: &str,
        holds: &dyn Fn(&Sample) -> bool,
    ) -> Problem {
        // What a ploy leads to is blamed on that ploy.
        if self.is_screening || rounds.conduct != Conduct::Plain {
            return Problem::new(finding);
        }
        let Some(settled) = self.settled_additions else {
            return Problem::at(self.headline(), finding);
        };

        let set = &self.game.build().set;
        let culprits = self.culprits(settled, holds);
        let headlines: Vec<_> = culprits
            .into_iter()
            .filter_map(|index| set.headline(&set.files_laid(index..index + 1)))
            .collect();
        let Some((&newest, older)) = headlines.split_first() else {
            return Problem::new(finding);
        };

        let mut cause = self.describe_addition(newest);
        if !older.is_empty() {
            let names = older.iter().map(|&span| self.describe_addition(span));
            cause = format!("{cause} on top of {}", listed(names, "and"));
        }
        let mut problem = Problem::at(newest, format!("with {cause}, {finding}"));
        for &span in older {
            problem = problem.also(span, "together with this");
        }
        problem
    }

    /// The indices of the additions that a finding needs, newest first. The first is always one of
    /// those that are judged, which come after the `settled` ones.
    fn culprits(&self, settled: usize, holds: &dyn Fn(&Sample) -> bool) -> Vec<usize> {
        let mut culprits = Vec::new();
        for index in (0..self.additions().len()).rev().take(MOST_SUSPECTS) {
            if self.is_needed(index, holds) {
                culprits.push(index);
            }
        }

        let has_judged_culprit = culprits.first().is_some_and(|&newest| newest >= settled);
        if !has_judged_culprit {
            culprits.insert(0, self.first_to_show(settled, holds));
        }
        culprits
    }

    /// Whether a finding goes away without one addition. One that the others cannot be built
    /// without cannot be tested, and is not blamed.
    fn is_needed(&self, index: usize, holds: &dyn Fn(&Sample) -> bool) -> bool {
        if self.additions().len() == 1 {
            return true;
        }
        let mut others = self.additions().to_vec();
        others.remove(index);
        self.baseline(&others)
            .is_ok_and(|without| !holds(&without.sample))
    }

    /// The judged addition with which a finding first holds, as they are added one by one. If these
    /// smaller samples never show it, the newest is blamed.
    fn first_to_show(&self, settled: usize, holds: &dyn Fn(&Sample) -> bool) -> usize {
        let additions = self.additions();
        for index in settled..additions.len() {
            if let Ok(so_far) = self.baseline(&additions[..=index])
                && holds(&so_far.sample)
            {
                return index;
            }
        }
        additions.len() - 1
    }

    /// How a message names an addition, given its headline: "`jack_skips`" or "`draw` repealed".
    fn describe_addition(&self, headline: Span) -> String {
        let set = &self.game.build().set;
        let text = set.sources.text(headline);
        if set
            .repealed
            .iter()
            .any(|repealed| repealed.span == headline)
        {
            return format!("`{text}` repealed");
        }
        let first_line = text.lines().next().unwrap_or(text);
        format!("`{first_line}`")
    }
}
