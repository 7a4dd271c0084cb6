//! Plays uniformly random games, so that the caller can time the machine.

use std::fmt;

use crate::compile::Purpose;
use crate::game::{Driver, Error, Game};
use crate::model::Cancel;
use crate::vm::{Rng, RunResult, State, Status};

/// Plays uniformly random games on one thread, for the caller to time. It is made first, so that
/// compiling is no part of what is timed.
pub struct Bench {
    driver: Driver,
    /// The seed of the first game. Each later game has the next number.
    first_seed: u64,
    /// The position to play from, if moves have been made. Otherwise each game is dealt afresh.
    start: Option<State>,
}

/// What the games of a [`Bench`] came to, all together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BenchTotals {
    /// How many moves and answers were made.
    pub moves: u64,
    /// How many games were cut off before the match was over.
    pub unfinished: u64,
    /// How many instructions of bytecode were run.
    pub instructions: u64,
    /// How many moves were not drawn uniformly, since the legal ones were too rare among too many.
    pub uneven_moves: u64,
}

impl fmt::Debug for Bench {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Bench").finish_non_exhaustive()
    }
}

impl Bench {
    /// Compiles the leanest program that can play on from where that game stands.
    pub fn new(game: &Game) -> Result<Bench, Error> {
        let driver = game.driver_for(Purpose::Moves)?;
        let start = if game.driver.record.has_begun() {
            Some(driver.state())
        } else {
            None
        };
        Ok(Bench {
            driver,
            first_seed: game.seed(),
            start,
        })
    }

    /// Plays that many games. Every call starts again from the seed of the game.
    pub fn play(&mut self, games: u64, cancel: &Cancel) -> Result<BenchTotals, Error> {
        let mut totals = BenchTotals::default();
        let executed_before = self.driver.engine.executed();
        let uneven_before = self.driver.engine.uneven_draws();
        for number in 0..games {
            Error::unless_cancelled(cancel)?;
            let played = self.play_game(self.first_seed.wrapping_add(number));
            let moves = played.map_err(|fault| self.driver.build.fault(&fault))?;
            totals.moves += moves as u64;
            if self.driver.engine.status() != Status::Over {
                totals.unfinished += 1;
            }
        }
        totals.instructions = self.driver.engine.executed() - executed_before;
        totals.uneven_moves = self.driver.engine.uneven_draws() - uneven_before;
        Ok(totals)
    }

    /// Plays one game, and gives the number of its moves.
    fn play_game(&mut self, seed: u64) -> RunResult<usize> {
        match &self.start {
            Some(state) => self.driver.engine.restore(state),
            None => self.driver.restart_for_playout(seed)?,
        }
        self.driver.finish(&mut Rng::for_bots(seed))
    }
}
