//! Uniformly random games.

use crate::game::{Error, Game, Runner};
use crate::vm::{Dice, Engine, Run, State, Status};

pub struct Bench {
    runner: Runner,
    seed: u64,
    /// The position to play from, if moves have been made. Otherwise each game is dealt afresh.
    start: Option<State>,
}

#[derive(Default)]
pub struct Tally {
    pub moves: u64,
    pub unfinished: u64,
}

impl Bench {
    pub fn new(game: &Game) -> Result<Bench, Error> {
        let (runner, mut state) = (game.runner(true)?, State::default());
        runner.engine.save(&mut state);
        Ok(Bench { runner, seed: game.setup.seed, start: (!game.inputs.is_empty()).then_some(state) })
    }

    fn each(&mut self, games: u64, mut play: impl FnMut(&mut dyn Engine, &mut Dice, usize) -> Run<usize>) -> Result<Tally, Error> {
        let mut tally = Tally::default();
        for seed in (0..games).map(|game| self.seed.wrapping_add(game)) {
            let mut one = || {
                match &self.start {
                    Some(state) => self.runner.engine.restore(state),
                    None => self.runner.restart(seed)?,
                }
                self.runner.finish(&mut Dice::for_bots(seed), &mut play)
            };
            tally.moves += one().map_err(|fault| self.runner.build.fault(&fault))? as u64;
            tally.unfinished += u64::from(self.runner.engine.status() != Status::Over);
        }
        Ok(tally)
    }

    pub fn play(&mut self, games: u64) -> Result<Tally, Error> {
        self.each(games, |engine, dice, most| engine.play_out(dice, most))
    }

    /// The instructions that the moves of the same games take.
    pub fn count_instructions(&mut self, games: u64) -> Result<u64, Error> {
        let mut total = 0;
        self.each(games, |engine, dice, most| {
            let (moves, instructions) = engine.play_out_counting(dice, most)?;
            total += instructions;
            Ok(moves)
        })?;
        Ok(total)
    }
}

/// Plays a few short games, to meet the errors that only show at run time.
pub fn try_out(game: &Game) -> Result<(), Error> {
    const GAMES: u64 = 50;
    const MOVES: usize = 1000;
    let mut budget: u64 = 100_000_000;
    let play = |engine: &mut dyn Engine, dice: &mut Dice, _| {
        let mut made = 0;
        while made < MOVES && budget > 0 && engine.status() != Status::Over {
            budget = budget.saturating_sub(engine.play_out_counting(dice, 10)?.1 + 1);
            made += 10;
        }
        Ok(made)
    };
    Bench::new(game)?.each(GAMES, play).map(drop)
}
