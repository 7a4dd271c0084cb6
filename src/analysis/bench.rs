//! Uniformly random games.

use crate::game::{Error, Game, Runner};
use crate::vm::{Dice, Run, State, Status};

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
    pub instructions: u64,
}

impl Bench {
    pub fn new(game: &Game) -> Result<Bench, Error> {
        let (runner, mut state) = (game.runner(true)?, State::default());
        runner.engine.save(&mut state);
        Ok(Bench { runner, seed: game.setup.seed, start: (!game.inputs.is_empty()).then_some(state) })
    }

    fn each(&mut self, games: u64, mut play: impl FnMut(&mut Runner, &mut Dice) -> Run<usize>) -> Result<Tally, Error> {
        let (mut tally, before) = (Tally::default(), self.runner.engine.executed());
        for seed in (0..games).map(|game| self.seed.wrapping_add(game)) {
            let mut one = || {
                match &self.start {
                    Some(state) => self.runner.engine.restore(state),
                    None => self.runner.restart(seed)?,
                }
                play(&mut self.runner, &mut Dice::for_bots(seed))
            };
            tally.moves += one().map_err(|fault| self.runner.build.fault(&fault))? as u64;
            tally.unfinished += u64::from(self.runner.engine.status() != Status::Over);
        }
        Ok(Tally { instructions: self.runner.engine.executed() - before, ..tally })
    }

    pub fn play(&mut self, games: u64) -> Result<Tally, Error> {
        self.each(games, Runner::finish)
    }
}

/// Plays a few short games, to meet the errors that only show at run time.
pub fn try_out(game: &Game) -> Result<(), Error> {
    const GAMES: u64 = 20;
    const MOVES: usize = 500;
    const INSTRUCTIONS: u64 = 100_000_000;
    let play = |Runner { engine, .. }: &mut Runner, dice: &mut Dice| {
        let mut made = 0;
        while made < MOVES && engine.executed() < INSTRUCTIONS && engine.status() != Status::Over {
            made += engine.play_out(dice, 10)?.max(1);
        }
        Ok(made)
    };
    Bench::new(game)?.each(GAMES, play).map(drop)
}
