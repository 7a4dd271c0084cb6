//! Follows the true game act by act, and keeps the recent moments from which it can be played
//! again.
//!
//! The heap and the history grow with the match, so they are never copied. The follower lends them
//! to the driver that a bot thinks on, and takes them back as they were.

use std::sync::Arc;

use super::IsStopped;
use crate::game::{Act, Driver, Record, ReplayOrigin};
use crate::vm::{ChanceUsed, Engine, HeapSize, RunResult, State, Status};

/// A moment of the true game, with its secrets.
#[derive(Clone)]
pub struct Landmark {
    pub origin: Arc<ReplayOrigin>,
    /// How many acts came before it.
    pub acts: usize,
    /// No more than the number of positions that `repeats` had counted by then.
    pub past_positions: usize,
}

pub struct Follower {
    /// Stands where the acts that it has followed lead.
    pub driver: Driver,
    /// Whether the driver's record is the start of the true one.
    is_following: bool,
    /// The set-up, unless the record starts from a carried position.
    set_up: Option<Landmark>,
    /// The start of each later round. A `take_back` can return to any of them.
    round_starts: Vec<Landmark>,
    /// The last position before an act at which no question waited, in a game that has questions.
    settled: Option<Landmark>,
    chance_when_settled: Option<ChanceUsed>,
    loan: Option<Loan>,
}

/// What it takes to make the heap and the history as they were before they were lent.
struct Loan {
    heap_size: HeapSize,
    /// How many of the past positions the borrower leaves alone.
    kept_positions: usize,
    later_positions: Vec<u64>,
}

impl Follower {
    pub fn new(mut driver: Driver) -> Follower {
        driver.engine.keep_states_before_rounds();
        Follower {
            driver,
            is_following: false,
            set_up: None,
            round_starts: Vec::new(),
            settled: None,
            chance_when_settled: None,
            loan: None,
        }
    }

    /// Makes the next record be followed from its start.
    pub fn forget_game(&mut self) {
        self.is_following = false;
    }

    /// Makes the acts that have been added to a record, and says whether it got to the end of them.
    pub fn catch_up(&mut self, record: &Record, is_stopped: IsStopped) -> RunResult<bool> {
        let followed = self.follow(record, is_stopped);
        self.is_following = followed.is_ok();
        followed
    }

    fn follow(&mut self, record: &Record, is_stopped: IsStopped) -> RunResult<bool> {
        if !self.is_following {
            self.start(record)?;
        }
        let followed = self.driver.record.acts.len();
        debug_assert!(followed <= record.acts.len(), "the record has only grown");
        for act in record.acts.iter().skip(followed) {
            if is_stopped() {
                return Ok(false);
            }
            self.follow_act(act)?;
        }
        Ok(true)
    }

    fn start(&mut self, record: &Record) -> RunResult {
        self.set_up = None;
        self.round_starts.clear();
        self.settled = None;
        self.chance_when_settled = None;
        if record.carried.is_none() {
            self.set_up = Some(Landmark {
                origin: Arc::new(ReplayOrigin::SetUp(record.seed)),
                acts: 0,
                past_positions: 0,
            });
        }
        self.driver.rewind(record)?;
        self.driver.engine.take_state_before_round();
        Ok(())
    }

    fn follow_act(&mut self, act: &Act) -> RunResult {
        let driver = &mut self.driver;
        let acts = driver.record.acts.len();
        let past_positions = driver.engine.past_position_count();
        let has_questions = !driver.compiled.program.questions.is_empty();
        if has_questions && driver.engine.status() != Status::Asking {
            self.chance_when_settled = Some(driver.engine.chance_used());
            self.settled = Some(Landmark {
                origin: origin_at(driver.state(), false),
                acts,
                past_positions,
            });
        }

        driver.repeat(act)?;
        driver.checkpoint_now_and_then();

        if let Some(state) = driver.engine.take_state_before_round() {
            self.round_starts.push(Landmark {
                origin: origin_at(state, true),
                acts: acts + 1,
                past_positions,
            });
        }
        while let Some(start) = self.round_starts.last()
            && driver.record.acts[start.acts - 1].taken_back_by.is_some()
        {
            self.round_starts.pop();
        }
        Ok(())
    }

    /// The set-up of the match, if the record reaches back to it.
    pub fn set_up(&self) -> Option<&Landmark> {
        self.set_up.as_ref()
    }

    /// The start of the present round, if the record reaches back to it.
    pub fn round_start(&self) -> Option<&Landmark> {
        self.round_starts.last().or(self.set_up())
    }

    /// Whether a round has started since the record did.
    pub fn has_seen_new_round(&self) -> bool {
        !self.round_starts.is_empty()
    }

    /// The last landmark before the question that is waiting.
    pub fn before_question(&self) -> Option<&Landmark> {
        match (&self.settled, self.round_start()) {
            (Some(settled), Some(start)) if start.acts > settled.acts => Some(start),
            (Some(settled), _) => Some(settled),
            (None, start) => start,
        }
    }

    /// Whether chance has been used since there was last no question waiting.
    pub fn has_used_chance_since_settled(&self) -> bool {
        match self.chance_when_settled {
            Some(used) => used != self.driver.engine.chance_used(),
            None => self.driver.engine.has_used_chance(),
        }
    }

    pub fn acts_since(&self, landmark: &Landmark) -> &[Act] {
        &self.driver.record.acts[landmark.acts..]
    }

    /// Lends the heap and the history to an engine that will play on from a landmark, or else from
    /// the present position. Nothing can be followed until they are back.
    pub fn lend_to(&mut self, borrower: &mut Engine, from: Option<&Landmark>) {
        debug_assert!(self.loan.is_none(), "there is one heap to lend");
        let engine = &mut self.driver.engine;
        let kept_positions = match from {
            Some(landmark) => landmark.past_positions,
            None => engine.past_position_count(),
        };
        self.loan = Some(Loan {
            heap_size: engine.heap().size(),
            kept_positions,
            later_positions: engine.past_positions_after(kept_positions),
        });
        engine.swap_heap_and_history(borrower);
    }

    /// Takes back whatever is lent, and undoes what the borrower has done to it.
    pub fn reclaim_from(&mut self, borrower: &mut Engine) {
        let Some(loan) = self.loan.take() else {
            return;
        };
        let engine = &mut self.driver.engine;
        engine.swap_heap_and_history(borrower);
        engine.heap_mut().truncate(loan.heap_size);
        engine.put_back_past_positions(loan.kept_positions, &loan.later_positions);
    }
}

fn origin_at(state: State, starts_round: bool) -> Arc<ReplayOrigin> {
    Arc::new(ReplayOrigin::Position {
        state: Box::new(state),
        starts_round,
        mixed_zones: Vec::new(),
    })
}
