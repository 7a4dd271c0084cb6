//! Ways of playing that between them reach far more of a game than random moves do.

use crate::bots::Greedy;
use crate::game::{Act, Deed, Record, Runner};
use crate::model::{Seat, limits};
use crate::vm::{Move, Rng, RunResult, Status, mix};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Nearly always the greedy move, and every aside that is advised.
    Careful,
    Random,
    /// Each seat has one action that it takes whenever it can.
    Stubborn,
    /// Forgets its asides, speaks out of turn and tries what is forbidden.
    Rowdy,
}

impl Style {
    pub const ALL: [Style; 4] = [Style::Random, Style::Rowdy, Style::Careful, Style::Stubborn];
}

/// The seed of one game of a series. It is short enough to type.
pub fn game_seed(series: u64, game: u64) -> u64 {
    (mix(series, 0) % 1_000_000 * u64::from(series != 0))
        .wrapping_mul(1000)
        .wrapping_add(game)
}

pub struct Explorer {
    pub style: Style,
    pub rng: Rng,
    greedy: Greedy,
    habits: u64,
    /// How many asides have been made since the last move.
    asides: usize,
}

impl Explorer {
    pub fn new(style: Style, seed: u64) -> Explorer {
        let mut rng = Rng::for_bots(seed);
        Explorer {
            style,
            habits: rng.seed(),
            rng,
            greedy: Greedy::default(),
            asides: 0,
        }
    }

    /// What to do next, unless the match is over. The runner's notes must have been heard.
    pub fn next(&mut self, runner: &mut Runner) -> RunResult<Option<Act>> {
        let Some(seat) = runner.decider() else {
            return Ok(None);
        };
        if runner.engine.status() == Status::Amending {
            return Ok(Some(Act::next_round(seat)));
        }
        let remark = match self.style {
            _ if self.asides >= limits::ASIDES_IN_A_ROW => None,
            Style::Rowdy if self.rng.one_in(5) => self.attempt(runner)?,
            Style::Rowdy if self.rng.one_in(3) => None,
            Style::Rowdy => self.advised_to_anyone(runner)?,
            _ => runner.advised()?,
        };
        self.asides = if remark.is_some() { self.asides + 1 } else { 0 };
        if remark.is_some() {
            return Ok(remark);
        }
        let chosen = match self.style {
            Style::Careful if !self.rng.one_in(16) => self.greedy.choose(runner, &mut self.rng)?,
            Style::Rowdy if self.habits.is_multiple_of(2) => {
                self.greedy.choose(runner, &mut self.rng)?
            }
            Style::Stubborn if !self.rng.one_in(12) => self.habit(runner, seat)?,
            _ => runner.engine.pick(&mut self.rng)?,
        };
        Ok(chosen.map(|chosen| runner.act(seat, Deed::Legal, chosen)))
    }

    fn any_seat(&mut self, runner: &Runner) -> Seat {
        Seat::new(self.rng.roll(runner.components().players.len() as u32) as usize)
    }

    fn advised_to_anyone(&mut self, runner: &mut Runner) -> RunResult<Option<Act>> {
        let seat = self.any_seat(runner);
        let advised = runner.offered(seat, runner.compiled.host.advised)?;
        Ok(self
            .rng
            .pick(&advised)
            .map(|&aside| runner.act(seat, Deed::Legal, aside)))
    }

    fn attempt(&mut self, runner: &mut Runner) -> RunResult<Option<Act>> {
        let seat = self.any_seat(runner);
        let attempts = runner.offered(seat, runner.compiled.host.attempts)?;
        // The action comes first, so that one with few moves is tried as often as any.
        let mut actions = Vec::from_iter(attempts.iter().map(|attempt| attempt.action));
        actions.dedup();
        let action = self.rng.pick(&actions).copied();
        let of_action = Vec::from_iter(
            attempts
                .into_iter()
                .filter(|attempt| Some(attempt.action) == action),
        );
        let Some(&chosen) = self.rng.pick(&of_action) else {
            return Ok(None);
        };
        let act = runner
            .judge(seat, &chosen, drop)?
            .map(|deed| runner.act(seat, deed, chosen));
        Ok(act.filter(|act| {
            runner.engine.status() == Status::Moving || act.is_aside(&runner.build.rules)
        }))
    }

    fn habit(&mut self, runner: &mut Runner, seat: Seat) -> RunResult<Option<Move>> {
        let mut moves = Vec::new();
        runner.engine.moves(&mut moves)?;
        // In half of the games, everyone has the same habit.
        let whose = if self.habits.is_multiple_of(2) {
            0
        } else {
            seat.index() as u64
        };
        let liking = |chosen: &Move| {
            mix(
                mix(self.habits, whose),
                chosen.action.map_or(0, |action| action.index() as u64),
            )
        };
        let most = moves.iter().map(liking).max();
        moves.retain(|chosen| Some(liking(chosen)) == most);
        Ok(self.rng.pick(&moves).copied())
    }
}

/// An act from another game, if it can be made here. A move is made by whoever is on turn.
pub fn fitted(runner: &mut Runner, act: &Act) -> RunResult<Option<Act>> {
    let (Some(decider), status) = (runner.decider(), runner.engine.status()) else {
        return Ok(None);
    };
    if (act.deed == Deed::NextRound) != (status == Status::Amending) {
        return Ok(None);
    }
    let (act, is_aside) = (runner.translated(act)?, act.is_aside(&runner.build.rules));
    if status == Status::Amending || status == Status::Asking && !is_aside && !act.is_answer() {
        return Ok((status == Status::Amending).then(|| Act::next_round(decider)));
    }
    // Judging a move takes its texts on trust.
    if !act.texts.is_empty()
        && !act.is_answer()
        && !runner
            .offered(act.seat, runner.compiled.host.attempts)?
            .contains(&act.chosen)
    {
        return Ok(None);
    }
    for seat in [act.seat, decider]
        .into_iter()
        .take(if is_aside { 1 } else { 2 })
    {
        if runner.judge(seat, &act.chosen, drop)? == Some(act.deed) {
            return Ok(Some(Act { seat, ..act }));
        }
    }
    Ok(None)
}

/// Leaves out stretches of a game for as long as what is left still shows the same thing.
///
/// `shows` plays a record as far as it can, and gives the game up to where the thing happens.
pub fn shortened(
    mut record: Record,
    opened: usize,
    seats: usize,
    mut shows: impl FnMut(&Record) -> Option<Record>,
) -> Record {
    let mut steps_left: usize = 150_000;
    let laps = std::iter::successors(Some(record.acts.len().div_ceil(2 * seats)), |&laps| {
        (laps > 1).then_some(laps / 2)
    });
    for length in laps
        .map(|laps| laps.max(1) * seats)
        .chain([2, seats, 1, seats])
        .collect::<Vec<_>>()
    {
        let mut from = opened;
        while from + length <= record.acts.len() && steps_left > 0 {
            let mut shorter = record.clone();
            shorter.acts.drain(from..from + length);
            steps_left = steps_left.saturating_sub(from + length);
            match shows(&shorter) {
                Some(shorter) if shorter.acts.len() < record.acts.len() => record = shorter,
                _ => from += (length / 4).max(1),
            }
        }
    }
    record
}
