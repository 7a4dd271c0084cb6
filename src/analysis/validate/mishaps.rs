//! Play that fails, gets stuck, or never leaves one player.

use super::Case;
use super::sample::{LONG_TURN, Sample, Sighting};
use super::watcher::Seen;
use crate::game::Record;
use crate::model::{Problem, Seat, Site, Span, grouped};
use crate::vm::{RunResult, Status};

impl Case<'_> {
    /// Each is taken out of the sample.
    pub(super) fn mishaps(&self, sample: &mut Sample) -> Vec<Problem> {
        let mut problems = Vec::new();
        for seen in [Seen::Fault, Seen::DeadEnd, Seen::EndlessTurn] {
            let Some(Sighting {
                mut record,
                games,
                fault,
            }) = sample.sightings.remove(&seen)
            else {
                continue;
            };
            let often = sample.how_often(games);
            let problem = match (seen, fault) {
                (_, Some(fault)) => {
                    // Each try of a loop runs to the limit of instructions.
                    if !fault.is_loop() {
                        record = sample.shortest(seen, record);
                    }
                    let mut problem = self.game.build.fault(&fault).first().clone();
                    // The rule at fault may only have led the game's own astray.
                    let is_elsewhere = self.settled.is_some()
                        && !problem
                            .marks
                            .iter()
                            .any(|(span, _)| self.files.contains(&span.file));
                    if let Some(span) = self.last_word().filter(|_| is_elsewhere) {
                        problem.message = format!(
                            "with `{}`, {}",
                            self.game.build.set.sources.text(span),
                            problem.message
                        );
                        problem
                            .marks
                            .iter_mut()
                            .for_each(|(_, label)| *label = Some("it shows here".into()));
                        problem.marks.insert(0, (span, None));
                    }
                    problem
                }
                (Seen::DeadEnd, _) => {
                    record = sample.shortest(seen, record);
                    self.dead_end(sample, &record, &often)
                }
                // Players who could end their turn, and will not, prove nothing.
                _ if !sample.rounds.iter().any(|round| round.victors.is_some())
                    || games * 4 > sample.games =>
                {
                    record
                        .acts
                        .truncate(record.acts.len().saturating_sub(LONG_TURN - 8));
                    let message = format!(
                        "play never ends: {often}, one player's turn went on for {} moves",
                        grouped(LONG_TURN as u64)
                    );
                    Problem::at(self.last_word(), message)
                        .hint("something must let the turn pass: put an `if` on `continue_turn`")
                }
                _ => continue,
            };
            problems.push(problem.replayed(self.replay(&record)));
        }
        problems
    }

    fn dead_end(&self, sample: &mut Sample, record: &Record, often: &str) -> Problem {
        let (seat, mut bans) = stopped(sample, record).unwrap_or_default();
        bans.sort_by_key(|&ban| (!self.is_judged(ban), std::cmp::Reverse(ban)));
        bans.dedup();
        let who = seat.map_or("the player on turn", |seat| {
            self.game.components().seat_name(seat)
        });
        let message = format!(
            "play gets stuck: {who} has no legal move, and no rule says what happens ({often})"
        );
        let mut problem = Problem::at(
            self.last_word()
                .filter(|_| !bans.iter().any(|&ban| self.is_judged(ban))),
            message,
        );
        for ban in bans.into_iter().take(4) {
            problem = problem.also(ban.span, format!("{} forbids what is left", self.name(ban)));
        }
        problem.hint("leave a move open, or say what happens, as in `after stuck { end_turn }` or `after stuck { win nobody }`")
    }

    /// Where to point when no line is to blame more than another: at the newest rule that is judged.
    pub(super) fn last_word(&self) -> Option<Span> {
        self.game.build.set.headline(&self.files)
    }
}

/// Who is stuck at the end of a game, and by which bans.
fn stopped(sample: &mut Sample, record: &Record) -> RunResult<(Option<Seat>, Vec<Site>)> {
    let Sample {
        runner, watcher, ..
    } = sample;
    let Some((last, acts)) = record.acts.split_last() else {
        return Ok((None, Vec::new()));
    };
    runner.replay(&Record {
        acts: acts.into(),
        ..record.clone()
    })?;
    runner
        .translated(last)
        .and_then(|last| runner.perform_only(last))?;
    let seat = runner
        .decider()
        .filter(|_| runner.engine.status() == Status::Moving);
    watcher.bans.clear();
    seat.map_or(Ok(()), |seat| watcher.survey(runner, seat))?;
    watcher.seen.clear();
    Ok((seat, watcher.bans.clone()))
}
