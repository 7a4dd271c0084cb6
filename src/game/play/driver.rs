//! The driver, which plays a match on one engine and keeps its record.
//!
//! It is the one way to make an act or to take one back. Bots and analyses use it bare, on a lean
//! program. A `Game` is a driver of the tracing program, with a log of what that has noted.

use std::mem;
use std::sync::Arc;

use super::ReplayOrigin;
use super::record::{Act, Carried, Deed, Record};
use crate::compile::{Compiled, Mode, Purpose};
use crate::game::{Build, Error};
use crate::model::{ActionId, NONE, RuleId, Seat, limits};
use crate::vm::{Engine, Move, Rng, RunResult, State, Status};

/// Going back repeats at most this many acts. A checkpoint costs about as much as one act.
const ACTS_BETWEEN_CHECKPOINTS: usize = 16;

/// A match of random play is cut off after the moves of this many unfinished rounds.
const MOST_LONG_ROUNDS: usize = 100;

#[derive(Clone)]
pub struct Driver {
    pub engine: Engine,
    pub compiled: Arc<Compiled>,
    pub build: Arc<Build>,
    /// The game that is being played.
    pub record: Record,
    /// What every game starts with.
    opening: Arc<Record>,
    /// States to go back from, oldest first. None is among acts that have been taken back.
    checkpoints: Vec<Checkpoint>,
    /// Where the record's acts start, if that is not where the record says.
    origin: Option<Arc<ReplayOrigin>>,
}

/// The state after so many acts.
///
/// Lists, texts and past positions are only ever added to, so the engine still has all of those
/// that an earlier state refers to.
#[derive(Clone)]
struct Checkpoint {
    acts: usize,
    state: Arc<State>,
}

impl Driver {
    /// A driver that has yet to start.
    pub fn new(build: Arc<Build>, compiled: Arc<Compiled>, opening: Record) -> Driver {
        Driver {
            engine: compiled.new_engine(),
            compiled,
            build,
            record: Record::default(),
            opening: Arc::new(opening),
            checkpoints: Vec::new(),
            origin: None,
        }
    }

    /// A driver of the program that people play, which has yet to start.
    pub fn tracing(build: Arc<Build>) -> Driver {
        let compiled = build.compiled.clone();
        Driver::new(build, compiled, Record::default())
    }

    /// A driver of the program for some purpose, which has yet to start. `is_carried` says whether
    /// its records will start from a position that another program has made.
    pub fn for_purpose(
        build: &Arc<Build>,
        purpose: Purpose,
        is_carried: bool,
    ) -> Result<Driver, Error> {
        let mut mode = Mode::from(purpose);
        mode.carried = is_carried;
        Ok(Driver::new(
            build.clone(),
            build.program(&mode)?,
            Record::default(),
        ))
    }

    /// A driver of the program for some mode, standing at the end of a record. Each game that it
    /// plays starts from there.
    pub fn at_end_of(build: &Arc<Build>, record: &Record, mut mode: Mode) -> Result<Driver, Error> {
        mode.carried = record.carried.is_some();
        let is_beyond_moves =
            |act: &Act| matches!(act.deed, Deed::Forbidden(_)) || act.is_aside(&build.rules);
        if mode.purpose == Purpose::Moves && record.acts.iter().any(is_beyond_moves) {
            mode.purpose = Purpose::Searching;
        }

        let mut driver = Driver::new(build.clone(), build.program(&mode)?, record.clone());
        let restarted = driver.restart(record.seed);
        restarted.map_err(|fault| build.fault(&fault))?;
        Ok(driver)
    }

    /// A driver with the same program and the same opening, which has yet to start.
    pub fn another(&self) -> Driver {
        Driver {
            opening: self.opening.clone(),
            ..Driver::new(self.build.clone(), self.compiled.clone(), Record::default())
        }
    }

    /// How many acts every game starts with.
    pub fn opened(&self) -> usize {
        self.opening.acts.len()
    }

    /// Deals a new game. If the opening has begun, it plays that again instead.
    pub fn restart(&mut self, seed: u64) -> RunResult {
        if self.opening.has_begun() {
            let opening = self.opening.clone();
            return self.replay(&opening);
        }
        self.rewind(&Record {
            seed,
            ..Record::default()
        })
    }

    /// Does what `restart` does, for a game that is only to be played out. The playout then deals
    /// with a player who is stuck from the start.
    pub fn restart_for_playout(&mut self, seed: u64) -> RunResult {
        if self.opening.has_begun() || self.record.has_begun() {
            return self.restart(seed);
        }
        self.engine.heap_mut().clear();
        self.engine.clear(seed);
        self.engine.enter(self.compiled.program.entries.start, &[])
    }

    /// Goes to where a record starts, before its first act.
    pub fn rewind(&mut self, record: &Record) -> RunResult {
        self.record.seed = record.seed;
        self.record.carried = record.carried.clone();
        self.record.acts.clear();
        self.checkpoints.clear();
        self.origin = None;

        self.engine.heap_mut().clear();
        if let Some(carried) = &record.carried {
            self.engine.heap_mut().clone_from(&carried.heap);
        }
        self.enter_start()
    }

    /// Goes to a moment of the match whose heap and history the engine has, and records from there.
    pub fn start_from(&mut self, origin: &Arc<ReplayOrigin>) -> RunResult {
        self.record.acts.clear();
        self.checkpoints.clear();
        self.origin = Some(origin.clone());
        self.enter_start()
    }

    /// Goes to where the driver's own record starts, and leaves the heap as it is.
    fn enter_start(&mut self) -> RunResult {
        if let Some(origin) = &self.origin {
            origin.enter(&mut self.engine, &self.compiled)?;
            return self.settle();
        }
        self.engine.clear(self.record.seed);
        match &self.record.carried {
            Some(carried) => {
                self.engine.restore(&carried.state);
                self.engine.inherit(carried.past.clone());
            }
            None => self
                .engine
                .enter(self.compiled.program.entries.start, &[])?,
        }
        self.settle()
    }

    /// Plays a record from its start.
    pub fn replay(&mut self, record: &Record) -> RunResult {
        self.rewind(record)?;
        record.acts.iter().try_for_each(|act| self.repeat(act))
    }

    /// Makes the record start here. No question may be waiting.
    pub fn start_afresh(&mut self) {
        self.record.carried = Some(Carried::of(&self.engine));
        self.origin = None;
        self.record.acts.clear();
        self.checkpoints.clear();
    }

    /// An act in which the move is as this machine knows it.
    pub fn act(&self, seat: Seat, deed: Deed, chosen: Move) -> Act {
        Act::new(&self.build.rules, &self.engine, seat, deed, chosen)
    }

    /// Another machine's act, as this one knows it.
    pub fn translated(&mut self, act: &Act) -> RunResult<Act> {
        let mut open = Vec::new();
        if !act.texts.is_empty() {
            self.engine.attend_to(act.seat.word());
            self.engine.moves(&mut open)?;
            self.engine.attend_to(NONE);
            open.extend(self.offered(act.seat, self.compiled.host.asides)?);
        }
        Ok(Act {
            chosen: act.heard_by(&mut self.engine, &open),
            ..act.clone()
        })
    }

    /// Carries out another machine's act.
    pub fn repeat(&mut self, act: &Act) -> RunResult {
        let act = self.translated(act)?;
        self.perform(act)
    }

    /// Carries out one of this driver's own acts, and all that follows until someone must decide.
    pub fn perform(&mut self, act: Act) -> RunResult {
        self.perform_only(act)?;
        self.settle()
    }

    /// Carries out an act, but stops short of finding out whether the next player has a move.
    pub fn perform_only(&mut self, act: Act) -> RunResult {
        self.begin_act(act)?;
        if self.is_take_back_due()? {
            self.take_back()?;
        }
        Ok(())
    }

    /// Records an act and runs it. The caller sees to any `take_back`.
    pub(super) fn begin_act(&mut self, mut act: Act) -> RunResult {
        act.taken_back_by = None;
        self.record.acts.push(act);
        self.run_act(self.record.acts.len() - 1)
    }

    fn run_act(&mut self, index: usize) -> RunResult {
        let act = &self.record.acts[index];
        let chosen = act.with_list_made(&mut self.engine);
        self.run(act.seat, act.deed, chosen)
    }

    /// Carries out an act without recording it, for a caller that will put the state back.
    pub fn imagine(&mut self, act: &Act) -> RunResult {
        let chosen = act.with_list_made(&mut self.engine);
        self.run(act.seat, act.deed, chosen)?;
        self.settle()
    }

    fn run(&mut self, seat: Seat, deed: Deed, chosen: Move) -> RunResult {
        self.engine.set_me(seat.word());
        match deed {
            Deed::Legal if chosen.action.is_none() => {
                self.engine.attend_to(seat.word());
                self.engine.play(&chosen)
            }
            Deed::Legal => self.engine.play(&chosen),
            Deed::NextRound => {
                let next_round = self.compiled.program.entries.next_round;
                self.engine.enter(next_round, &[])
            }
            Deed::Forbidden(ban) => {
                let action = chosen.action.map_or(NONE, ActionId::word);
                let rule = ban.rule.map_or(NONE, RuleId::word);
                self.engine
                    .enter(self.compiled.host.refused, &[action, rule])
            }
        }
    }

    /// Lets the rules deal with a player who has no move.
    fn settle(&mut self) -> RunResult {
        if self.engine.status() == Status::Moving {
            self.engine.pick(&mut Rng::for_bots(0))?;
        }
        Ok(())
    }

    /// Whether the rules have asked for the last move to be taken back. That waits for every
    /// question, even one that is asked because the next player is stuck.
    pub(super) fn is_take_back_due(&mut self) -> RunResult<bool> {
        if self.word(self.build.rules.core.taking_back) == 0 {
            return Ok(false);
        }
        self.settle()?;
        Ok(self.engine.status() != Status::Asking)
    }

    /// Goes back to before the last move that stands, and gives its place in the record, if there
    /// is one. The record keeps what was taken back.
    #[cold]
    pub(super) fn take_back(&mut self) -> RunResult<Option<usize>> {
        self.clear_taking_back();
        let acts = &mut self.record.acts;
        let is_standing_move =
            |act: &Act| act.taken_back_by.is_none() && act.is_move(&self.build.rules);
        let Some(last_move) = acts.iter().rposition(is_standing_move) else {
            return Ok(None);
        };
        let newest = acts.len() - 1;
        for act in &mut acts[last_move..] {
            act.taken_back_by.get_or_insert(newest);
        }

        // The host has yet to hear what led up to this.
        let trace = mem::take(self.engine.trace());
        self.return_to(last_move)?;
        *self.engine.trace() = trace;
        Ok(Some(last_move))
    }

    fn clear_taking_back(&mut self) {
        let taking_back = self.compiled.word_of(self.build.rules.core.taking_back);
        self.engine.write_word(taking_back, 0);
    }

    /// Forgets all but the first acts of the record, and goes back to where those led.
    pub fn go_back(&mut self, kept: usize) -> RunResult {
        let forgotten = self.record.acts.split_off(kept);
        if forgotten.iter().any(|act| act.taken_back_by.is_some()) {
            // What the forgotten acts took back stands again.
            for act in &mut self.record.acts {
                act.taken_back_by.take_if(|by| *by >= kept);
            }
        }
        self.return_to(kept)
    }

    /// Reaches the state after so many acts, from the last checkpoint that is no later.
    fn return_to(&mut self, acts: usize) -> RunResult {
        let kept = self.checkpoints.partition_point(|known| known.acts <= acts);
        self.checkpoints.truncate(kept);
        let mut first = 0;
        match self.checkpoints.last() {
            Some(checkpoint) => {
                self.engine.restore(&checkpoint.state);
                first = checkpoint.acts;
            }
            None => self.enter_start()?,
        }

        for index in first..acts {
            if self.record.acts[index].taken_back_by.is_some() {
                continue;
            }
            self.run_act(index)?;
            // An act that stands has found no move to take back.
            if self.is_take_back_due()? {
                self.clear_taking_back();
            }
            self.settle()?;
        }
        self.engine.trace().clear();
        Ok(())
    }

    /// Keeps the state to go back from, if the last checkpoint is some way back. The engine must
    /// stand where the record ends.
    pub fn checkpoint_now_and_then(&mut self) {
        let is_due =
            |last: &Checkpoint| self.record.acts.len() >= last.acts + ACTS_BETWEEN_CHECKPOINTS;
        if self.checkpoints.last().is_none_or(is_due) {
            self.checkpoint();
        }
    }

    /// Keeps the state to go back from. It must be kept if anything but an act has changed it.
    pub fn checkpoint(&mut self) {
        self.checkpoints.push(Checkpoint {
            acts: self.record.acts.len(),
            state: Arc::new(self.state()),
        });
    }

    /// Plays at random until the match ends, or a round goes on too long. It counts the moves, and
    /// keeps no record of them.
    pub fn finish(&mut self, rng: &mut Rng) -> RunResult<usize> {
        let mut made = 0;
        for _ in 0..limits::BOT_MOVES {
            let round = self.round();
            made += self.engine.play_out(rng, limits::BOT_MOVES)?;
            if made >= MOST_LONG_ROUNDS * limits::BOT_MOVES {
                break;
            }
            match self.engine.status() {
                Status::Amending => {
                    let next_round = self.compiled.program.entries.next_round;
                    self.engine.enter(next_round, &[])?;
                }
                Status::Moving | Status::Asking if self.round() != round => {}
                Status::Moving | Status::Asking | Status::Over => break,
            }
        }
        Ok(made)
    }
}
