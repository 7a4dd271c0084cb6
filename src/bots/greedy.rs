//! Looks one move ahead.

use crate::game::Runner;
use crate::model::{BitSet, Seat, Word};
use crate::vm::{Move, Rng, RunResult, State, Status};

/// A win outranks any standing.
const WIN: i64 = 1 << 40;

#[derive(Default)]
pub struct Greedy {
    before: State,
    moves: Vec<Move>,
}

impl Greedy {
    /// The move that leaves the decider furthest ahead, with ties drawn by lot. It sees whatever the runner holds.
    pub fn choose(&mut self, runner: &mut Runner, rng: &mut Rng) -> RunResult<Option<Move>> {
        runner.engine.moves(&mut self.moves)?;
        let Some(seat) = runner.decider().filter(|_| self.moves.len() > 1) else {
            return Ok(self.moves.pop());
        };
        runner.engine.save(&mut self.before);
        rng.shuffle(&mut self.moves);
        let (round, mut best) = (runner.round(), None);
        for chosen in &self.moves {
            // A move that fails is left for play to meet.
            let worth = runner
                .engine
                .play(chosen)
                .and_then(|()| runner.engine.pick(rng))
                .and_then(|_| lead(runner, seat, round));
            runner.engine.restore(&self.before);
            let worth = worth.unwrap_or(0);
            best = best
                .filter(|&(most, _)| most >= worth)
                .or(Some((worth, *chosen)));
        }
        Ok(best.map(|(_, chosen)| chosen))
    }
}

/// What the rules say of how a player is doing.
pub fn standing(runner: &mut Runner, seat: Seat) -> RunResult<Word> {
    let Some(entry) = runner.compiled.host.standing else {
        return Ok(0);
    };
    runner.as_seat(seat, |engine| engine.enter(entry, &[seat.word()]))?;
    Ok(runner.engine.word(runner.compiled.program.layout.result))
}

/// How far a seat is ahead of the others together.
fn lead(runner: &mut Runner, seat: Seat, round: Word) -> RunResult<i64> {
    if let Some(victors) = runner.victors(round) {
        return Ok(match victors.count() {
            0 => 0,
            sharing if victors.contains(seat.word()) => WIN / i64::from(sharing),
            _ => -WIN,
        });
    }
    if runner.engine.status() == Status::Moving
        && !runner
            .seats_in(runner.build.rules.core.playing)
            .contains(seat.word())
    {
        return Ok(-WIN / 2);
    }
    let (rivals, mut lead) = (runner.components().players.len() as i64 - 1, 0);
    for other in runner.components().seats() {
        lead +=
            i64::from(standing(runner, other)?) * if other == seat { rivals.max(1) } else { -1 };
    }
    Ok(lead)
}
