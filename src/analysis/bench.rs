//! Uniformly random games.

use crate::compile::Purpose;
use crate::game::{Error, Game, Runner};
use crate::vm::{Rng, State, Status};

pub struct Bench {
    runner: Runner,
    seed: u64,
    /// The position to play from, if moves have been made. Otherwise each game is dealt afresh.
    start: Option<State>,
}

#[derive(Default)]
pub struct BenchTotals {
    pub moves: u64,
    pub unfinished: u64,
    pub instructions: u64,
}

impl Bench {
    pub fn new(game: &Game) -> Result<Bench, Error> {
        let runner = game.runner(Purpose::Moves)?;
        Ok(Bench {
            start: game.record.has_begun().then(|| runner.state()),
            runner,
            seed: game.setup.seed,
        })
    }

    pub fn play(&mut self, games: u64) -> Result<BenchTotals, Error> {
        let (mut tally, before) = (BenchTotals::default(), self.runner.engine.executed());
        for seed in (0..games).map(|game| self.seed.wrapping_add(game)) {
            let mut one = || {
                match &self.start {
                    Some(state) => self.runner.engine.restore(state),
                    None => self.runner.restart(seed)?,
                }
                self.runner.finish(&mut Rng::for_bots(seed))
            };
            tally.moves += one().map_err(|fault| self.runner.build.fault(&fault))? as u64;
            tally.unfinished += u64::from(self.runner.engine.status() != Status::Over);
        }
        Ok(BenchTotals {
            instructions: self.runner.engine.executed() - before,
            ..tally
        })
    }
}
