//! Playtests: bots play many games, and what happens is counted.
//!
//! Each thread has a `PlaytestWorker`, which plays games and adds them to a `Tally`. The tallies
//! are merged at the end, and a `PlaytestReport` is made from their sum.

mod report;
mod statistics;
mod summary;
mod tally;
mod worker;

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::analysis::replays::replay_of;
use crate::analysis::replays::replayed;
use crate::bots::{Lineup, Mind};
use crate::compile::Purpose;
use crate::game::{Error, Game};
use crate::model::{Problem, Replay, counted};
pub use report::{EndingRate, NamedWinRate, PlaytestReport, RuleActivity};
pub use statistics::{Distribution, Rate, percent};
use tally::Tally;
use worker::PlaytestWorker;

/// How many games to play, and between which bots.
#[derive(Clone)]
pub struct Playtest {
    pub games: u64,
    pub lineup: Lineup,
    /// Whether the bots move one seat along with each game.
    pub rotate: bool,
    /// The number of threads, or 0 for one on each core.
    pub jobs: usize,
}

impl Playtest {
    /// Plays the games, and calls `played` as each ends. Once `is_stopped` holds, it reports the
    /// games that have ended so far. If the rules fail, the error is that of the first such game.
    pub fn run(
        &self,
        game: &Game,
        played: &(dyn Fn() + Sync),
        is_stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<PlaytestReport, Error> {
        let driver = game.driver_for(Purpose::Coverage)?;
        let mind = Mind::new(game.build(), game.driver.record.carried.is_some())?;
        let threads = self.start_threads()?;

        let queue = GameQueue::new(self.games);
        let tallies = threads.broadcast(|_| {
            let worker = PlaytestWorker::new(self, game.seed(), driver.another(), mind.another());
            play_queued_games(worker, &queue, played, is_stopped)
        });

        if let Some(number) = queue.first_failure() {
            // The game fails again, and this time leaves a record for the error to show.
            self.replay(game, number)?;
        }

        let mut total = Tally::default();
        for tally in tallies {
            total.merge(tally);
        }
        Ok(PlaytestReport::new(game, self, &total))
    }

    /// Plays the game with that number again, as a `Game` whose events can be read.
    pub fn replay(&self, game: &Game, number: u64) -> Result<(Game, Replay), Error> {
        let driver = game.driver_for(Purpose::Coverage)?;
        let mind = Mind::new(game.build(), game.driver.record.carried.is_some())?;
        let mut worker = PlaytestWorker::new(self, game.seed(), driver, mind);
        let (result, record) = worker.play_and_record(number);
        let replay = replay_of(game, &record);

        if let Err(fault) = result {
            let problem = game.build().fault(&fault).first().clone();
            let error = game.build().error(problem.with_replay(replay));
            return Err(error.within(&format!("in game {number}")));
        }
        let replayed_game = replayed(game, &record)?.game;
        Ok((replayed_game, replay))
    }

    fn start_threads(&self) -> Result<ThreadPool, Problem> {
        let builder = ThreadPoolBuilder::new().num_threads(self.jobs);
        builder.build().map_err(|error| {
            let jobs = counted(self.jobs, "job");
            Problem::new(format!("cannot start {jobs}: {error}"))
        })
    }
}

/// Hands out the numbers of games to threads. Every game before a failed one is still played, so
/// that the failure which is reported does not depend on the number of threads.
struct GameQueue {
    games: u64,
    next: AtomicU64,
    /// The number of the first game that has failed, or `games` while none has.
    end: AtomicU64,
}

impl GameQueue {
    fn new(games: u64) -> GameQueue {
        GameQueue {
            games,
            next: AtomicU64::new(0),
            end: AtomicU64::new(games),
        }
    }

    fn take(&self) -> Option<u64> {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        let end = self.end.load(Ordering::Relaxed);
        (number < end).then_some(number)
    }

    fn note_failure(&self, number: u64) {
        self.end.fetch_min(number, Ordering::Relaxed);
    }

    fn first_failure(&self) -> Option<u64> {
        let end = self.end.load(Ordering::Relaxed);
        (end < self.games).then_some(end)
    }
}

/// One thread's share of a playtest.
fn play_queued_games(
    mut worker: PlaytestWorker,
    queue: &GameQueue,
    played: &dyn Fn(),
    is_stopped: &dyn Fn() -> bool,
) -> Tally {
    let mut tally = Tally::default();
    while let Some(number) = queue.take() {
        match worker.play(number, is_stopped, None) {
            Ok(Some(counts)) => tally.add_game(number, counts),
            Ok(None) => break,
            Err(_) => queue.note_failure(number),
        }
        played();
    }
    tally
}
