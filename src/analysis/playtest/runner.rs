//! Plays a plan on several threads. Each thread takes a number, plays the game with that number in
//! every series and under every set of rules, and adds them to its own totals.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::outcome::GameOutcome;
use super::pairs::Pairing;
use super::plan::{Plan, Series, SeriesAim};
use super::results::{Entrant, SeriesTotals, Totals};
use super::shards::Shard;
use super::worker::PlaytestWorker;
use super::{Playtest, replay_game};
use crate::bots::IsStopped;
use crate::game::Error;
use crate::model::{Cancel, Problem, counted};

type OnSeedEnd<'f> = &'f (dyn Fn(&[GameOutcome]) + Sync);

pub fn play(
    playtest: &Playtest,
    plan: &Plan,
    entrants: &[Entrant],
    cancel: &Cancel,
    on_seed_end: OnSeedEnd,
) -> Result<Totals, Error> {
    let mut workers = Vec::new();
    for entrant in entrants {
        workers.push(PlaytestWorker::new(&entrant.game)?);
    }
    let mut pairings = Vec::new();
    for other in &entrants[1..] {
        let base = &entrants[0].game;
        pairings.push(Pairing::new(base, &other.game, &plan.main.seating));
    }

    let queue = GameQueue::new(plan.main.games, playtest.shard);
    let shares = start_threads(playtest.jobs)?.broadcast(|_| {
        let runner = ThreadRunner {
            plan,
            entrants,
            pairings: &pairings,
            workers: workers.iter().map(PlaytestWorker::another).collect(),
            totals: Totals::new(plan, entrants.len()),
            stops_at_any_fault: playtest.has_default_bots(),
            is_stopped: &|| cancel.is_cancelled(),
        };
        runner.play_queue(&queue, on_seed_end)
    });

    if let Some(number) = queue.first_failure() {
        fail_again(plan, entrants, number)?;
    }
    let mut totals = Totals::new(plan, entrants.len());
    for share in shares {
        totals.merge(share);
    }
    Ok(totals)
}

/// Plays a game that has failed, which this time leaves a record for the error to show.
fn fail_again(plan: &Plan, entrants: &[Entrant], number: u64) -> Result<(), Error> {
    for series in plan.series().filter(|series| number < series.games) {
        for entrant in entrants {
            let replayed = replay_game(&entrant.game, &series.seating, number, &Cancel::default());
            let Err(mut error) = replayed else {
                continue;
            };
            if series.aim != SeriesAim::Main {
                error = error.within(&format!("between {} bots", series.seating.kinds_in_words()));
            }
            if entrants.len() > 1 {
                error = error.within(&format!("under {}", entrant.label));
            }
            return Err(error);
        }
    }
    Ok(())
}

fn start_threads(jobs: usize) -> Result<ThreadPool, Problem> {
    let builder = ThreadPoolBuilder::new().num_threads(jobs);
    builder.build().map_err(|error| {
        let jobs = counted(jobs, "job");
        Problem::new(format!("cannot start {jobs}: {error}"))
    })
}

/// Hands out the numbers of a shard's games to threads. Every game before a failed one is still
/// played, so that the failure which is reported does not depend on the number of threads.
struct GameQueue {
    games: u64,
    shard: Shard,
    /// How many numbers have been taken.
    taken: AtomicU64,
    /// The number of the first game that has failed, or `games` while none has.
    end: AtomicU64,
}

impl GameQueue {
    fn new(games: u64, shard: Shard) -> GameQueue {
        GameQueue {
            games,
            shard,
            taken: AtomicU64::new(0),
            end: AtomicU64::new(games),
        }
    }

    fn take(&self) -> Option<u64> {
        let earlier = self.taken.fetch_add(1, Ordering::Relaxed);
        let number = self.shard.game_number(earlier);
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

/// What came of playing one seed under every set of rules.
enum SeedResult {
    Ended,
    Stopped,
    /// The rules of the entrant with that index met a fault.
    Failed(usize),
}

/// One thread's share of a playtest.
struct ThreadRunner<'r> {
    plan: &'r Plan,
    entrants: &'r [Entrant],
    /// One for each entrant after the first.
    pairings: &'r [Pairing],
    /// One for each entrant.
    workers: Vec<PlaytestWorker>,
    totals: Totals,
    /// Searching bots steer round a move that meets a fault, so one in a side series may be the only
    /// sign of it. Whoever has named their bots gets their figures all the same, and is told.
    stops_at_any_fault: bool,
    is_stopped: IsStopped<'r>,
}

impl ThreadRunner<'_> {
    fn play_queue(mut self, queue: &GameQueue, on_seed_end: OnSeedEnd) -> Totals {
        while let Some(number) = queue.take() {
            match self.play_seed(&self.plan.main, number) {
                SeedResult::Ended => {
                    self.count_seed(0, number);
                    on_seed_end(&self.outcomes(number));
                    self.play_sides(number, queue);
                }
                SeedResult::Stopped => break,
                SeedResult::Failed(_) => queue.note_failure(number),
            }
        }
        self.totals
    }

    fn play_sides(&mut self, number: u64, queue: &GameQueue) {
        for (index, series) in self.plan.series().enumerate().skip(1) {
            if number >= series.games {
                continue;
            }
            match self.play_seed(series, number) {
                SeedResult::Ended => self.count_seed(index, number),
                SeedResult::Stopped => return,
                SeedResult::Failed(_) if self.stops_at_any_fault => queue.note_failure(number),
                SeedResult::Failed(entrant) => {
                    let totals = &mut self.totals.series[index];
                    totals.seeds += 1;
                    totals.tallies[entrant].add_fault(number);
                }
            }
        }
    }

    fn play_seed(&mut self, series: &Series, number: u64) -> SeedResult {
        for (index, worker) in self.workers.iter_mut().enumerate() {
            worker.survey_in(series.aim);
            match worker.play(&series.seating, number, self.is_stopped) {
                Ok(true) => {}
                Ok(false) => return SeedResult::Stopped,
                Err(_) => return SeedResult::Failed(index),
            }
        }
        SeedResult::Ended
    }

    /// Adds the game that each worker has just played to the series with that index.
    fn count_seed(&mut self, series: usize, number: u64) {
        let SeriesTotals {
            seeds,
            tallies,
            pairs,
        } = &mut self.totals.series[series];
        *seeds += 1;
        for (tally, worker) in tallies.iter_mut().zip(&self.workers) {
            tally.add_game(number, worker.counts());
        }
        let base = self.workers[0].counts();
        for (index, pairing) in self.pairings.iter().enumerate() {
            pairs[index].add_seed(pairing, base, self.workers[index + 1].counts());
        }
    }

    fn outcomes(&self, number: u64) -> Vec<GameOutcome<'_>> {
        let mut outcomes = Vec::new();
        for (entrant, worker) in self.entrants.iter().zip(&self.workers) {
            outcomes.push(GameOutcome::new(entrant, number, worker.counts()));
        }
        outcomes
    }
}
