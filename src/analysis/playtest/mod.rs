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

use crate::analysis::replays::{replay_of, replayed};
use crate::bots::{BotKind, Lineup, Mind, Strategy};
use crate::compile::Purpose;
use crate::game::{Error, Game};
use crate::model::{Cancel, Problem, Replay, counted};
pub use report::{EndingRate, NamedWinRate, PlaytestReport, RuleActivity};
pub use statistics::{Distribution, Rate};
use tally::Tally;
use worker::PlaytestWorker;

/// The level at which `search` bots play unless they are told otherwise. It is below that of a bot
/// at a table, since a playtest makes very many decisions.
const USUAL_LEVEL: usize = 3;

/// Has bots play many games, in order to report on balance.
///
/// A game depends only on the seed and on its own number, so the report is the same on any number
/// of threads.
///
/// ```
/// use houserules::analysis::Playtest;
/// use houserules::{BotKind, Cancel, Setup};
///
/// let game = Setup::new("pirates").start()?;
/// let playtest = Playtest::new(20).bots(&[BotKind::Greedy, BotKind::Random]);
/// let report = playtest.run(&game, &Cancel::default(), || {})?;
/// assert_eq!(report.games, 20);
/// # Ok::<(), houserules::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Playtest {
    games: u64,
    lineup: Lineup,
    rotate: bool,
    /// The number of threads, or 0 for one on each core.
    jobs: usize,
}

/// One game of a playtest, played again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlaytestGame {
    /// The game at its end, with its whole log.
    pub game: Game,
    /// The seed and the moves that lead there.
    pub replay: Replay,
}

impl Playtest {
    /// That many games between greedy bots, with a thread on each core.
    pub fn new(games: u64) -> Playtest {
        let lineup = Lineup {
            kinds: vec![BotKind::Greedy],
            playouts: Strategy::default().level(USUAL_LEVEL).playouts,
        };
        Playtest {
            games,
            lineup,
            rotate: false,
            jobs: 0,
        }
    }

    /// The kinds of bot, in seat order. The last also takes the seats that are left, and an empty
    /// list changes nothing.
    pub fn bots(mut self, kinds: &[BotKind]) -> Playtest {
        if !kinds.is_empty() {
            self.lineup.kinds = kinds.into();
        }
        self
    }

    /// How hard searching bots think, as [`Strategy::playouts`] counts it. Unless it is set, they
    /// play at level 3.
    pub fn playouts(mut self, playouts: u32) -> Playtest {
        self.lineup.playouts = Strategy::default().playouts(playouts).playouts;
        self
    }

    /// Whether the bots move one seat along with each game.
    pub fn rotate(mut self, rotate: bool) -> Playtest {
        self.rotate = rotate;
        self
    }

    /// How many games are played at once. With 0, it is one for each core.
    pub fn threads(mut self, threads: usize) -> Playtest {
        self.jobs = threads;
        self
    }

    /// Plays the games from where `game` stands, and calls `on_game_end` from any thread as each
    /// one ends.
    ///
    /// Being cancelled is no error: the report is then of the games that have ended. If the rules
    /// meet a fault, the error is that of the first game in which they do.
    pub fn run(
        &self,
        game: &Game,
        cancel: &Cancel,
        on_game_end: impl Fn() + Sync,
    ) -> Result<PlaytestReport, Error> {
        self.play_games(game, cancel, &on_game_end)
    }

    fn play_games(
        &self,
        game: &Game,
        cancel: &Cancel,
        played: &(dyn Fn() + Sync),
    ) -> Result<PlaytestReport, Error> {
        let driver = game.driver_for(Purpose::Coverage)?;
        let mind = Mind::new(game.build(), game.driver.record.carried.is_some())?;
        let threads = self.start_threads()?;

        let queue = GameQueue::new(self.games);
        let tallies = threads.broadcast(|_| {
            let worker = PlaytestWorker::new(self, game.seed(), driver.another(), mind.another());
            play_queued_games(worker, &queue, played, &|| cancel.is_cancelled())
        });

        if let Some(number) = queue.first_failure() {
            // The game fails again, and this time leaves a record for the error to show.
            self.replay(game, number, &Cancel::default())?;
        }

        let mut total = Tally::default();
        for tally in tallies {
            total.merge(tally);
        }
        Ok(PlaytestReport::new(game, self, &total))
    }

    /// Plays just the game with that number, counted from 0, such as one that a report names as an
    /// example.
    pub fn replay(&self, game: &Game, number: u64, cancel: &Cancel) -> Result<PlaytestGame, Error> {
        let driver = game.driver_for(Purpose::Coverage)?;
        let mind = Mind::new(game.build(), game.driver.record.carried.is_some())?;
        let mut worker = PlaytestWorker::new(self, game.seed(), driver, mind);
        let (result, record) = worker.play_and_record(number, &|| cancel.is_cancelled());
        Error::unless_cancelled(cancel)?;
        let replay = replay_of(game, &record);

        if let Err(fault) = result {
            let problem = game.build().fault(&fault).first().clone();
            let error = game.build().error(problem.with_replay(replay));
            return Err(error.within(&format!("in game {number}")));
        }
        let game = replayed(game, &record)?.game;
        Ok(PlaytestGame { game, replay })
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
        match worker.play(number, is_stopped) {
            Ok(Some(counts)) => tally.add_game(number, counts),
            Ok(None) => break,
            Err(_) => queue.note_failure(number),
        }
        played();
    }
    tally
}
