//! Playtests: bots play many games, and what happens is counted.
//!
//! | File | Job |
//! |---|---|
//! | `plan`, `pilot` | Settle which bots play, and how many games each series has |
//! | `runner`, `worker` | Play the games, on several threads |
//! | `tally`, `pairs` | Sum what happened under one set of rules, and under two on the same seeds |
//! | `results`, `shards` | Hold all the sums, and join those of several machines |
//! | `report`, `findings`, `advice`, `summary` | Make figures and sentences of one tally |
//! | `comparison`, `contrasts` | Do so for the differences between sets of rules |

mod advice;
mod comparison;
mod contrasts;
mod figures;
mod findings;
mod outcome;
mod pairs;
mod pilot;
mod plan;
mod report;
mod results;
mod runner;
mod setup;
mod shards;
mod statistics;
mod summary;
mod tally;
mod worker;

use crate::analysis::replays::{replay_of, replayed};
use crate::bots::{BotKind, Strategy};
use crate::game::{Error, Game};
use crate::model::{Cancel, Replay};
pub use advice::UnadvisedWin;
pub use comparison::{FigureChange, PlaytestComparison, RankedRules, RulesCompared};
pub use figures::{EndingRate, NamedWinRate, TraitEnding, WinFigures};
pub use findings::{Agreement, PlaytestFinding};
pub use outcome::{GameOutcome, SeatOutcome};
pub use pairs::FigureKind;
use plan::{Plan, Seating};
pub use report::{PlaytestReport, RuleActivity, SecondOpinion, SkillMatch};
pub use results::{Entrant, PlaytestResults};
pub use setup::PlayedSetup;
pub use shards::{PlaytestPart, Shard, ShardMerger};
pub use statistics::{Distribution, Rate};
use worker::PlaytestWorker;

/// The level of `search` bots that are asked for with none. It is below that of a bot at a table,
/// since a playtest makes very many decisions.
const USUAL_LEVEL: usize = 3;

/// Has bots play many games, in order to report on balance.
///
/// A game depends only on the seed, the bots and its own number, so the report is the same on any
/// number of threads or machines.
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
    /// The kinds that were asked for, in seat order.
    kinds: Vec<BotKind>,
    playouts: Option<u32>,
    rotate: bool,
    is_quick: bool,
    shard: Shard,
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
    /// That many games, with a thread on each core. Unless bots or playouts are given, the bots are
    /// the strongest that can play 1,000 games of these rules in about a minute on two cores.
    pub fn new(games: u64) -> Playtest {
        Playtest {
            games,
            kinds: Vec::new(),
            playouts: None,
            rotate: false,
            is_quick: false,
            shard: Shard::WHOLE,
            jobs: 0,
        }
    }

    /// The kinds of bot, in seat order. The last also takes the seats that are left.
    pub fn bots(mut self, kinds: &[BotKind]) -> Playtest {
        self.kinds = kinds.into();
        self
    }

    /// How hard searching bots think, as [`Strategy::playouts`] counts it. Those that are asked for
    /// without it play at level 3.
    pub fn playouts(mut self, playouts: u32) -> Playtest {
        self.playouts = Some(Strategy::default().playouts(playouts).playouts);
        self
    }

    /// Whether the bots move one seat along with each game.
    pub fn rotate(mut self, rotate: bool) -> Playtest {
        self.rotate = rotate;
        self
    }

    /// Whether to leave out the further games, which give a second opinion and measure skill.
    pub fn quick(mut self, is_quick: bool) -> Playtest {
        self.is_quick = is_quick;
        self
    }

    /// Plays only one part of the games. [`ShardMerger`] joins the parts.
    pub fn shard(mut self, shard: Shard) -> Playtest {
        self.shard = shard;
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
        let entrant = Entrant::new(game.setup().game_name(), game.clone());
        let results = self.run_each(vec![entrant], cancel, |_| on_game_end())?;
        Ok(results.first_report())
    }

    /// Plays the same seeds under each set of rules, as [`Playtest::run`] does under one. Once all
    /// have played a seed, `on_seed_end` is told how each game went.
    pub fn run_each(
        &self,
        entrants: Vec<Entrant>,
        cancel: &Cancel,
        on_seed_end: impl Fn(&[GameOutcome]) + Sync,
    ) -> Result<PlaytestResults, Error> {
        if entrants.is_empty() {
            return Err(Error::of_input("a playtest needs a game"));
        }
        let games = Vec::from_iter(entrants.iter().map(|entrant| &entrant.game));
        let plan = Plan::new(self, &games, cancel)?;
        let totals = runner::play(self, &plan, &entrants, cancel, &on_seed_end)?;
        Ok(PlaytestResults {
            entrants,
            plan,
            shard: self.shard,
            totals,
        })
    }

    /// Plays just the game with that number, counted from 0, such as one that a report names as an
    /// example.
    pub fn replay(&self, game: &Game, number: u64, cancel: &Cancel) -> Result<PlaytestGame, Error> {
        let seating = plan::main_seating(self, &[game], cancel)?;
        replay_game(game, &seating, number, cancel)
    }

    fn has_default_bots(&self) -> bool {
        self.kinds.is_empty() && self.playouts.is_none()
    }
}

fn replay_game(
    game: &Game,
    seating: &Seating,
    number: u64,
    cancel: &Cancel,
) -> Result<PlaytestGame, Error> {
    let mut worker = PlaytestWorker::new(game)?;
    let result = worker.play(seating, number, &|| cancel.is_cancelled());
    Error::unless_cancelled(cancel)?;
    let record = worker.record();
    let replay = replay_of(game, record);

    if let Err(fault) = result {
        let problem = game.build().fault(&fault).first().clone();
        let error = game.build().error(problem.with_replay(replay));
        return Err(error.within(&format!("in game {number}")));
    }
    let game = replayed(game, record)?.game;
    Ok(PlaytestGame { game, replay })
}
