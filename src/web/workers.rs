//! Runs long work off the network's threads, so that one table cannot stall another.
//!
//! Each kind of work has a lane with so many threads and so long a queue. The system shares the
//! cores among a lane's threads, so a short job never waits for a long one to end.

use std::future::pending;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use houserules::{Cancel, FinishedJob, Job};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::sleep;

use super::denial::Denial;
use super::limits;

/// As much stack as a program's first thread has, which is what the library is tested on.
pub const STACK_BYTES: usize = 8 << 20;

pub struct Workers {
    compiling: Lane,
    thinking: Lane,
    judging: Lane,
}

struct Lane {
    threads: Arc<Semaphore>,
    /// A place for each job that is running or waiting.
    places: Semaphore,
    /// Whether its work gives way to people's moves.
    is_background: bool,
    time_limit: Option<Duration>,
}

impl Workers {
    pub fn new() -> Workers {
        // The validator's threads. If the pool is there already, it works all the same.
        let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| give_way());
        pool.build_global().ok();

        let cores = thread::available_parallelism().map_or(1, usize::from);
        Workers {
            // After a restart, every table may be asked for at once.
            compiling: Lane::new(2 * cores, limits::TABLES),
            // A table has at most a bot's job and a hint's.
            thinking: Lane::new(8 * cores, 2 * limits::TABLES).in_background(limits::THINKING_TIME),
            judging: Lane::new(2 * cores, 32 * cores).in_background(limits::JUDGING_TIME),
        }
    }

    /// Loads a table, or starts a game.
    pub async fn compile<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Denial> {
        self.compiling.run(&Cancel::default(), work).await
    }

    /// Lets a bot think until it is done, or is stopped, or has had its time.
    pub async fn think(&self, job: Job, stop: &Cancel) -> Result<FinishedJob, Denial> {
        let time_is_up = stop.clone();
        let work = move || job.run_against_clock(&time_is_up);
        self.thinking.run(stop, work).await
    }

    /// Checks a rule, unless that takes too long.
    pub async fn judge(&self, job: Job) -> Result<FinishedJob, Denial> {
        let stop = Cancel::default();
        let cancel = stop.clone();
        self.judging.run(&stop, move || job.run(&cancel)).await
    }
}

impl Lane {
    fn new(threads: usize, places: usize) -> Lane {
        Lane {
            threads: Arc::new(Semaphore::new(threads)),
            places: Semaphore::new(places),
            is_background: false,
            time_limit: None,
        }
    }

    fn in_background(mut self, time_limit: Duration) -> Lane {
        self.is_background = true;
        self.time_limit = Some(time_limit);
        self
    }

    /// `stop` is set once the work has run for the lane's time.
    async fn run<T: Send + 'static>(
        &self,
        stop: &Cancel,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Denial> {
        let _place = self.places.try_acquire().map_err(|_| Denial::Busy)?;
        let turn = self.threads.clone().acquire_owned().await;

        let (sender, mut result) = oneshot::channel();
        let is_background = self.is_background;
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let started = worker.spawn(move || {
            if is_background {
                give_way();
            }
            // Whoever asked may have gone.
            sender.send(work()).ok();
            drop(turn);
        });
        started.map_err(|_| Denial::Busy)?;

        let done = tokio::select! {
            done = &mut result => done,
            () = self.time_up() => {
                stop.cancel();
                result.await
            }
        };
        done.map_err(|_| Denial::Busy)
    }

    async fn time_up(&self) {
        match self.time_limit {
            Some(limit) => sleep(limit).await,
            None => pending().await,
        }
    }
}

/// Gives this thread the lowest priority. Only on Linux does a thread have one of its own.
fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::setpriority_process(None, 19).ok();
}
