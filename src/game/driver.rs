//! A game on a machine of its own, for play that nobody watches.

use std::sync::Arc;

use super::record::{Carried, told_of};
use super::{Act, Build, Deed, Error, Game, Record};
use crate::compile::{Compiled, Mode, Note, Purpose};
use crate::model::{Bits, Components, Seat, Type, Word, limits};
use crate::types::StoreId;
use crate::vm::{self, Engine, Heap, Label, Move, Rng, RunResult, State, Status, TraceItem};

pub struct Driver {
    pub engine: Engine,
    pub compiled: Arc<Compiled>,
    pub build: Build,
    /// The game that is being played.
    pub record: Record,
    /// What every game starts with.
    opening: Record,
}

impl Game {
    /// It stands where this game does.
    pub(crate) fn driver(&self, mode: impl Into<Mode>) -> Result<Driver, Error> {
        let mut mode = Mode {
            carried: self.record.carried.is_some(),
            ..mode.into()
        };
        let needs_more =
            |act: &Act| matches!(act.deed, Deed::Forbidden(_)) || act.is_aside(&self.build.rules);
        if mode.purpose == Purpose::Moves && self.record.acts.iter().any(needs_more) {
            mode.purpose = Purpose::Searching;
        }
        let is_ours =
            mode.purpose == self.build.compiled.purpose && !mode.attempts && !mode.unoptimised;
        let compiled = if is_ours {
            self.build.compiled.clone()
        } else {
            self.build.program(&mode)?
        };
        let mut driver = Driver::new(self.build.clone(), compiled, self.record.clone());
        driver
            .restart(self.record.seed)
            .map_err(|fault| self.build.fault(&fault))?;
        Ok(driver)
    }
}

impl Driver {
    pub fn new(build: Build, compiled: Arc<Compiled>, opening: Record) -> Driver {
        Driver {
            engine: compiled.new_engine(),
            compiled,
            build,
            record: Record::default(),
            opening,
        }
    }

    /// Another like it, which has yet to start.
    pub fn another(&self) -> Driver {
        Driver::new(
            self.build.clone(),
            self.compiled.clone(),
            self.opening.clone(),
        )
    }

    pub fn components(&self) -> &Components {
        &self.compiled.program.components
    }

    /// How many acts every game starts with.
    pub fn opened(&self) -> usize {
        self.opening.acts.len()
    }

    /// Deals a new game. If moves were made before there was a driver, it plays those again
    /// instead.
    pub fn restart(&mut self, seed: u64) -> RunResult {
        let seed = if self.opening.has_begun() {
            self.opening.seed
        } else {
            seed
        };
        self.replay(&Record {
            seed,
            ..self.opening.clone()
        })
    }

    /// Goes back to before a record's first act.
    pub fn rewind(&mut self, record: &Record) -> RunResult {
        self.rewind_keeping(record, None)
    }

    /// `heap` holds all that the record's own does, and more.
    fn rewind_keeping(&mut self, record: &Record, heap: Option<Heap>) -> RunResult {
        self.record.acts.clear();
        self.record.seed = record.seed;
        self.record.carried = record.carried.clone();
        self.engine.clear(record.seed);
        if let Some(heap) = heap.or_else(|| Some(record.carried.as_ref()?.heap.clone())) {
            *self.engine.heap_mut() = heap;
        }
        match &record.carried {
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

    pub fn replay(&mut self, record: &Record) -> RunResult {
        self.rewind(record)?;
        record.acts.iter().try_for_each(|act| self.repeat(act))
    }

    /// Lets the rules deal with a player who has no move.
    fn settle(&mut self) -> RunResult {
        if self.engine.status() == Status::Moving {
            self.engine.pick(&mut Rng::for_bots(0)).map(drop)
        } else {
            Ok(())
        }
    }

    /// An act in which the move is as this machine knows it.
    pub fn act(&self, seat: Seat, deed: Deed, chosen: Move) -> Act {
        Act::new(&self.build.rules, &self.engine, seat, deed, chosen)
    }

    /// Carries out one of this driver's own acts.
    pub fn perform(&mut self, act: Act) -> RunResult {
        self.perform_only(act).and_then(|()| self.settle())
    }

    /// The same, but it stops short of finding out whether the next player has a move.
    pub fn perform_only(&mut self, act: Act) -> RunResult {
        self.record.acts.push(Act {
            is_taken_back: false,
            ..act.clone()
        });
        self.carry_out(&act)?;
        if self.word(self.build.rules.core.taking_back) == 0 {
            return Ok(());
        }
        // It waits for every question, even one that is asked because the next player is stuck.
        self.settle()?;
        if self.engine.status() == Status::Asking {
            Ok(())
        } else {
            self.take_back()
        }
    }

    /// Goes back to before the last move, by playing again all that still stands. The record keeps
    /// what was taken back.
    #[cold]
    fn take_back(&mut self) -> RunResult {
        self.engine
            .write_word(self.compiled.word_of(self.build.rules.core.taking_back), 0);
        let mut record = self.record.clone();
        let is_standing_move = |act: &Act| act.is_move(&self.build.rules) && !act.is_taken_back;
        let Some(last) = record.acts.iter().rposition(is_standing_move) else {
            return Ok(());
        };
        record.acts[last..]
            .iter_mut()
            .for_each(|act| act.is_taken_back = true);
        // Notes and moves that are already out refer to the lists and texts made so far.
        let marks = std::mem::take(self.engine.trace());
        let heap = self.engine.heap().clone();
        self.rewind_keeping(&record, Some(heap))?;
        for act in record.acts.iter().filter(|act| !act.is_taken_back) {
            self.carry_out(act)?;
            self.engine
                .write_word(self.compiled.word_of(self.build.rules.core.taking_back), 0);
            self.settle()?;
        }
        *self.engine.trace() = marks;
        self.record = record;
        Ok(())
    }

    fn carry_out(
        &mut self,
        &Act {
            seat, deed, chosen, ..
        }: &Act,
    ) -> RunResult {
        let program = &self.compiled.program;
        self.engine.set_me(seat.word());
        match deed {
            Deed::Legal => self.engine.play(&chosen),
            Deed::NextRound => self.engine.enter(program.entries.next_round, &[]),
            Deed::Forbidden(ban) => self
                .engine
                .enter(self.compiled.host.refused, &told_of(&chosen, ban)),
        }
    }

    /// Another machine's act, as this one knows it.
    pub fn translated(&mut self, act: &Act) -> RunResult<Act> {
        let mut open = Vec::new();
        if !act.texts.is_empty() {
            self.engine.moves(&mut open)?;
            open.extend(self.offered(act.seat, self.compiled.host.asides)?);
        }
        Ok(Act {
            chosen: act.heard_by(&mut self.engine, &open),
            ..act.clone()
        })
    }

    pub fn repeat(&mut self, act: &Act) -> RunResult {
        self.translated(act).and_then(|act| self.perform(act))
    }

    /// Runs something that changes nothing, with that seat as `me`.
    pub fn as_seat<T>(&mut self, seat: Seat, work: impl FnOnce(&mut Engine) -> T) -> T {
        let me = self.compiled.program.layout.me;
        let before = self.engine.word(me);
        self.engine.set_me(seat.word());
        let result = work(&mut self.engine);
        self.engine.set_me(before);
        result
    }

    pub fn offered(&mut self, seat: Seat, entry: Option<Label>) -> RunResult<Vec<Move>> {
        match (entry, self.engine.status()) {
            (Some(entry), Status::Moving | Status::Asking) => {
                self.as_seat(seat, |engine| engine.offered(entry))
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Meets any fault in what would be shown, in a seat's standing, or in who sees what.
    pub fn inspect(&mut self) -> RunResult {
        let Some(entry) = self.compiled.host.inspect else {
            return Ok(());
        };
        self.components()
            .seats()
            .try_for_each(|seat| self.as_seat(seat, |engine| engine.enter(entry, &[])))
    }

    /// The first of the asides that the rules advise, to any seat. Those declared first come first.
    pub fn advised(&mut self) -> RunResult<Option<Act>> {
        let mut first: Option<(Seat, Move)> = None;
        let Some(entry) = self.compiled.host.advised else {
            return Ok(None);
        };
        for seat in self
            .components()
            .seats_from(self.word(self.build.rules.core.turn))
        {
            let advised = self
                .offered(seat, Some(entry))?
                .into_iter()
                .map(|aside| (seat, aside));
            first = first
                .into_iter()
                .chain(advised)
                .min_by_key(|(_, aside)| aside.action);
        }
        Ok(first.map(|(seat, aside)| self.act(seat, Deed::Legal, aside)))
    }

    /// What trying a move would be, unless it is no move at all. Each note on the way is heard.
    pub fn judge(
        &mut self,
        seat: Seat,
        chosen: &Move,
        mut hear: impl FnMut(Note),
    ) -> RunResult<Option<Deed>> {
        let Some(action) = chosen.action else {
            let question = self
                .engine
                .question()
                .filter(|question| question.player == seat.word());
            return Ok(question
                .filter(|question| question.options.contains(&chosen.arguments[0]))
                .map(|_| Deed::Legal));
        };
        let (entry, mut deed) = (
            self.compiled.host.explain[action.index()],
            Some(Deed::Legal),
        );
        let earlier = self.engine.trace().len();
        self.as_seat(seat, |engine| engine.enter(entry, &chosen.arguments))?;
        self.hear_from(earlier, |note, _, _| {
            match note {
                Note::OutOfRange(_) => deed = None,
                Note::Banned(ban) if deed == Some(Deed::Legal) => deed = Some(Deed::Forbidden(ban)),
                _ => {}
            }
            hear(note);
        });
        Ok(deed)
    }

    /// Takes the notes that have been made, each with its values.
    pub fn hear(&mut self, hear: impl FnMut(Note, &[TraceItem], &Heap)) {
        self.hear_from(0, hear);
    }

    pub fn hear_from(&mut self, earlier: usize, mut hear: impl FnMut(Note, &[TraceItem], &Heap)) {
        let mut marks = std::mem::take(self.engine.trace());
        for noted in marks[earlier..].split_inclusive(|mark| matches!(mark, TraceItem::Note(_))) {
            if let [values @ .., TraceItem::Note(id)] = noted {
                hear(
                    self.compiled.notes[*id as usize],
                    values,
                    self.engine.heap(),
                );
            }
        }
        marks.truncate(earlier);
        *self.engine.trace() = marks;
    }

    /// The type of each of a move's arguments.
    pub fn types_of(&self, chosen: &Move) -> impl Iterator<Item = Type> {
        let answer = chosen
            .action
            .is_none()
            .then(|| self.engine.question())
            .flatten()
            .map(|question| Type::One(question.sort));
        self.build
            .rules
            .action(chosen.action)
            .into_iter()
            .flat_map(|action| action.picked().map(|it| it.ty))
            .chain(answer)
    }

    /// Makes the record start here, so that playing it again is quick.
    pub fn start_afresh(&mut self) {
        self.record = Record {
            seed: self.record.seed,
            carried: Some(Carried::of(&self.engine)),
            acts: Vec::new(),
        };
    }

    pub fn word(&self, store: StoreId) -> Word {
        self.engine.word(self.compiled.word_of(store))
    }

    pub fn state(&self) -> State {
        let mut state = State::default();
        self.engine.save(&mut state);
        state
    }

    pub fn decider(&self) -> Option<Seat> {
        super::decider(&self.engine, &self.compiled, &self.build.rules)
    }

    pub fn round(&self) -> Word {
        self.engine.word(self.compiled.program.layout.round)
    }

    /// Who won that round, once it has ended and until the next one has.
    pub fn victors(&self, round: Word) -> Option<Bits> {
        let has_ended = self.round() != round
            || matches!(self.engine.status(), Status::Amending | Status::Over);
        has_ended.then(|| self.engine.set(self.compiled.program.layout.victors))
    }

    pub fn seats_in(&self, store: StoreId) -> Bits {
        self.engine.set(self.compiled.set_of(store))
    }

    /// Whether the last move has opened a further decision.
    pub fn is_mid_turn(&self) -> bool {
        match self.engine.status() {
            Status::Asking => true,
            Status::Moving => self.word(self.build.rules.core.turn_continues) != 0,
            Status::Amending | Status::Over => false,
        }
    }

    /// Whether every move is a whole turn.
    pub fn has_plain_turns(&self) -> bool {
        let flag = self.compiled.word_of(self.build.rules.core.turn_continues);
        let program = &self.compiled.program;
        program.questions.is_empty()
            && !program
                .code
                .iter()
                .any(|op| matches!(op, vm::Op::Copy { to, .. } if *to == flag))
    }

    /// Plays at random until the match ends, or a round goes on too long.
    pub fn finish(&mut self, rng: &mut Rng) -> RunResult<usize> {
        let mut made = 0;
        for _ in 0..limits::BOT_MOVES {
            let round = self.round();
            made += self.engine.play_out(rng, limits::BOT_MOVES)?;
            match self.engine.status() {
                _ if made >= 100 * limits::BOT_MOVES => break,
                Status::Amending => self
                    .engine
                    .enter(self.compiled.program.entries.next_round, &[])?,
                Status::Moving | Status::Asking if self.round() != round => {}
                _ => break,
            }
        }
        Ok(made)
    }
}
