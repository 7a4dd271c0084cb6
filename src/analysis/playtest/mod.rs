//! Bots play many games, and what happens is counted.

mod report;
mod table;
mod tally;

use std::sync::atomic::{AtomicU64, Ordering};

use crate::bots::{Lineup, Mind};
use crate::compile::Purpose;
use crate::game::{Error, Game};
use crate::model::{Problem, Replay, counted};
pub use report::{Ended, Fired, Named, Rate, Report, Spread, percent};
use table::Table;
use tally::Tally;

#[derive(Clone)]
pub struct Playtest {
    pub games: u64,
    pub lineup: Lineup,
    /// Whether the bots move one seat along with each game.
    pub rotate: bool,
    /// With 0, one for each core.
    pub jobs: usize,
}

impl Playtest {
    /// `played` is told of each game that ends. Once `is_stopped`, it reports those that have.
    pub fn run(
        &self,
        game: &Game,
        played: &(dyn Fn() + Sync),
        is_stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<Report, Error> {
        let (runner, mind) = (game.runner(Purpose::Coverage)?, Mind::new(game)?);
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs)
            .build();
        let threads = threads.map_err(|error| {
            Problem::new(format!(
                "cannot start {}: {error}",
                counted(self.jobs, "job")
            ))
        })?;
        let (next, first_failure) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
        let tallies = threads.broadcast(|_| {
            let (mut table, mut tally) = (
                Table::new(self, game.setup.seed, runner.another(), mind.another()),
                Tally::default(),
            );
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number >= self.games.min(first_failure.load(Ordering::Relaxed)) {
                    break tally;
                }
                match table.play(number, is_stopped) {
                    Ok(Some(outcome)) => tally.add(number, outcome),
                    Ok(None) => break tally,
                    Err(_) => drop(first_failure.fetch_min(number, Ordering::Relaxed)),
                }
                played();
            }
        });
        let first_failure = first_failure.into_inner();
        if first_failure < self.games {
            self.replay(game, first_failure)?;
        }
        Ok(Report::new(
            game,
            self,
            tallies.into_iter().fold(Tally::default(), Tally::merged),
        ))
    }

    /// One of its games, played out where it can be read.
    pub fn replay(&self, game: &Game, number: u64) -> Result<(Game, Replay), Error> {
        let mut table = Table::new(
            self,
            game.setup.seed,
            game.runner(Purpose::Coverage)?,
            Mind::new(game)?,
        );
        let (played, record) = table.recorded(number);
        let replay = game.replay_of(&record);
        if let Err(fault) = played {
            let problem = game.build.fault(&fault).first().clone().replayed(replay);
            return Err(game
                .build
                .error(problem)
                .within(&format!("in game {number}")));
        }
        Ok((game.retold(&record)?.0, replay))
    }
}
