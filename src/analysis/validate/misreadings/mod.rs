//! Finds lines that run, but almost surely not as their author meant: a condition that is always
//! true, and an effect that changes nothing.

mod effects;
mod idle;
mod lockstep;
mod suspect_parts;
mod truisms;

use super::Case;
use super::plan::Conduct;
use super::sample::Sample;
use crate::analysis::explorer::PlayStyle;
use crate::game::Record;
use crate::model::{Problem, Site};

/// A short game in which a hook runs is looked for among so many, for each kind of round.
const EXAMPLE_GAMES_FOR_A_PLAN: usize = 8;
/// That search stops early after this much work.
const EXAMPLE_WORK: u64 = 5_000_000;

impl Case<'_> {
    /// Whether a warning of the compiler's, or one of some findings, already points into a line.
    /// That one says more exactly what is wrong.
    fn is_spoken_for(&self, line: Site, findings: &[Problem]) -> bool {
        let problems = self.game.build().warnings.iter().chain(findings);
        let mut marks = problems.flat_map(|problem| &problem.marks);
        marks.any(|(mark, _)| {
            mark.file == line.span.file && (line.span.start..line.span.end).contains(&mark.start)
        })
    }

    /// Attaches a short game whose last act runs a hook, if one is found.
    fn with_game_that_runs(&self, problem: Problem, hook: Site, sample: &mut Sample) -> Problem {
        let mut shortest: Option<Record> = None;
        let work_limit = sample.work() + EXAMPLE_WORK;
        for step in 0..EXAMPLE_GAMES_FOR_A_PLAN * sample.tour_length() {
            let style = PlayStyle::careful_or_rowdy((step / sample.tour_length()) as u64);
            let plan = sample.tour_plan(step, style, Conduct::Plain);
            sample.play_watched(plan, work_limit, &mut |moment| {
                let record = &moment.driver.record;
                let is_shorter = |known: &Record| record.acts.len() < known.acts.len();
                if moment.monitor.entered.contains(&hook)
                    && shortest.as_ref().is_none_or(is_shorter)
                {
                    shortest = Some(record.clone());
                }
                Ok(())
            });
        }
        match shortest {
            Some(record) => problem.with_replay(self.replay(&record)),
            None => problem,
        }
    }
}
