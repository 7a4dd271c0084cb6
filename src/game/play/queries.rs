//! What a driver can be asked about the position that it stands at.

use std::mem;

use super::record::argument_types;
use super::{Act, Deed, Driver};
use crate::compile::Note;
use crate::game::view::Describer;
use crate::game::{Choice, Phrase, PhrasePart};
use crate::model::{Bits, Components, Item, NONE, Seat, Sort, Type, Word, limits};
use crate::types::{Role, StoreId};
use crate::vm::{Engine, Heap, Label, Listing, Move, Op, RunResult, State, Status, TraceItem};
use std::sync::Arc;

/// A note with its values.
pub struct Noted {
    pub note: Note,
    pub values: Vec<TraceItem>,
    /// Whether something that the watcher may not see was read since the note before.
    pub has_read_secret: bool,
}

impl Noted {
    pub fn word(&self, index: usize) -> Word {
        self.values.get(index).map_or(NONE, TraceItem::word)
    }
}

/// What came of running something that was then undone.
pub struct Peeked<T> {
    pub result: RunResult<T>,
    pub notes: Vec<Noted>,
    /// Whether something that the watcher may not see was read after the last note.
    pub ends_with_secret: bool,
}

impl<T> Peeked<T> {
    /// Whether anything that the watcher may not see was read.
    pub fn has_read_secret(&self) -> bool {
        self.ends_with_secret || self.notes.iter().any(|noted| noted.has_read_secret)
    }
}

impl Driver {
    pub fn components(&self) -> &Components {
        &self.compiled.program.components
    }

    /// The value of a variable that has no keys and holds a word.
    pub fn word(&self, store: StoreId) -> Word {
        self.engine.word(self.compiled.word_of(store))
    }

    /// The value of a variable that has no keys and holds a set of players.
    pub fn seats_in(&self, store: StoreId) -> Bits {
        self.engine.set(self.compiled.set_of(store))
    }

    /// A text of the machine's in words, unless it is absent.
    pub fn text(&self, text: Word) -> Option<String> {
        if text == NONE {
            return None;
        }
        Some(self.engine.heap().show(self.components(), Type::TEXT, text))
    }

    /// A text of the machine's, with the seats, cards and rules in it kept apart from its words.
    pub fn phrase(&self, text: Word) -> Option<Phrase> {
        if text == NONE {
            return None;
        }
        let wording = self
            .engine
            .heap()
            .wording(self.components(), Type::TEXT, text);
        let mut parts = Vec::new();
        let mut done = 0;
        for mention in wording.mentions {
            parts.push(PhrasePart::Words(
                wording.text[done..mention.place.start].into(),
            ));
            done = mention.place.end;
            let name = wording.text[mention.place].to_string();
            parts.push(match mention.sort {
                Sort::Player => PhrasePart::Seat(Seat::from_word(mention.value)?),
                Sort::Card => PhrasePart::Card(name),
                _ => PhrasePart::Rule(name),
            });
        }
        parts.push(PhrasePart::Words(wording.text[done..].into()));
        parts.retain(|part| !matches!(part, PhrasePart::Words(words) if words.is_empty()));
        Some(Phrase { parts })
    }

    /// A number by which to put pieces in order where the machine's own numbers would let a seat
    /// follow one through a hidden zone. It goes by what the piece is and where it stands.
    pub fn apparent_rank(&self, piece: Word) -> Word {
        let piece = self.engine.piece(piece);
        if piece.cell != NONE {
            return piece.cell * limits::MEMBERS as Word + piece.level;
        }
        let look = (piece.kind + 1) * (limits::SEATS as Word + 1) + piece.owner + 1;
        (self.components().size(Sort::Cell) * limits::MEMBERS) as Word + look
    }

    /// The pieces on the board, cell by cell, and then those of the wanted zones, top first.
    pub fn pieces_by_place(&self, is_wanted: impl Fn(Word) -> bool) -> Vec<Word> {
        let components = self.components();
        let mut pieces = Vec::new();
        for cell in components.board.cells() {
            pieces.extend(self.engine.pile(cell.word()));
        }
        for zone in components.every(Sort::Zone(Item::Piece)).members() {
            if is_wanted(zone) {
                pieces.extend(self.engine.stacked(zone));
            }
        }
        pieces
    }

    /// The zone that a piece or a card is in, or `NONE`.
    pub fn zone_of(&self, item: Item, thing: Word) -> Word {
        let zones = self.compiled.program.layout.stacks(item).zone;
        self.engine.word(zones.at(thing))
    }

    pub fn state(&self) -> State {
        let mut state = State::default();
        self.engine.save(&mut state);
        state
    }

    /// Whoever must decide now.
    pub fn decider(&self) -> Option<Seat> {
        let core = &self.build.rules.core;
        let seat = match self.engine.status() {
            Status::Moving => self.word(core.turn),
            Status::Asking => self.engine.asked_player()?,
            Status::Amending => self.word(core.amender),
            Status::Over => return None,
        };
        Seat::from_word(seat)
    }

    /// Everyone who must decide now. That is several only while they answer at once.
    pub fn deciders(&self) -> Vec<Seat> {
        let mut seats: Vec<Seat> = Vec::new();
        for seat in self
            .engine
            .undecided()
            .into_iter()
            .filter_map(Seat::from_word)
        {
            if !seats.contains(&seat) {
                seats.push(seat);
            }
        }
        if seats.is_empty() {
            seats.extend(self.decider());
        }
        seats
    }

    /// The bounds of a move's bounded argument, as the machine holds them, if it has one.
    pub fn bounds_of(&mut self, seat: Seat, chosen: &Move) -> RunResult<Option<(usize, Word)>> {
        let Some(action) = chosen.action else {
            let bounds = self.engine.question().and_then(|question| question.bounds);
            return Ok(bounds.map(|bounds| (0, bounds)));
        };
        let Some(slot) = self.compiled.program.actions[action.index()].bounded else {
            return Ok(None);
        };
        let Some(&entry) = self.compiled.host.bounds.get(&action) else {
            return Ok(None);
        };
        let result = self.compiled.program.layout.result;
        let peeked = self.peek(Some(seat), None, |driver| {
            driver.engine.enter(entry, &chosen.arguments)?;
            Ok(driver.engine.word(result))
        });
        Ok(Some((slot, peeked.result?)))
    }

    /// A move with those copies of its several things that the seat can pick, in their usual order.
    /// If there are none such, it is left as it is for judging to refuse.
    pub fn fitted(&mut self, seat: Seat, mut chosen: Move) -> Move {
        if let Ok(Some((slot, bounds))) = self.bounds_of(seat, &chosen)
            && let Ok(Some(value)) = self.engine.fit(bounds, chosen.arguments[slot])
        {
            chosen.arguments[slot] = value;
        }
        chosen
    }

    pub fn round(&self) -> Word {
        self.engine.word(self.compiled.program.layout.round)
    }

    /// Who won that round, once it has ended and until the next one has.
    pub fn victors(&self, round: Word) -> Option<Bits> {
        let has_stopped = matches!(self.engine.status(), Status::Amending | Status::Over);
        if self.round() == round && !has_stopped {
            return None;
        }
        Some(self.engine.set(self.compiled.program.layout.victors))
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
        let continues_turn = |op: &Op| match *op {
            Op::Copy { to, .. } => to == flag,
            Op::CopyTwo { to, next_to, .. } => to == flag || next_to == flag,
            _ => false,
        };
        program.questions.is_empty() && !program.code.iter().any(continues_turn)
    }

    pub fn is_aside(&self, chosen: &Move) -> bool {
        let action = self.build.rules.action(chosen.action);
        action.is_some_and(|action| action.role == Role::Aside)
    }

    /// A move as everyone who hears it is told it.
    pub fn describe(&self, seat: Seat, chosen: &Move) -> Choice {
        Describer::new(self, Arc::default()).choice(seat, chosen)
    }

    /// The type of each of a move's arguments.
    pub fn types_of(&self, chosen: &Move) -> impl Iterator<Item = Type> {
        argument_types(&self.build.rules, &self.engine, chosen)
    }

    /// Runs something that changes nothing, with that seat as `me`.
    pub fn as_seat<T>(&mut self, seat: Seat, work: impl FnOnce(&mut Engine) -> T) -> T {
        let before = self.engine.word(self.compiled.program.layout.me);
        self.engine.set_me(seat.word());
        let result = work(&mut self.engine);
        self.engine.set_me(before);
        result
    }

    /// Runs something that leaves the position as it was, and drops the lists and texts that it has
    /// made. Its result must hold none of those.
    pub fn with_scratch_heap<T>(&mut self, work: impl FnOnce(&mut Driver) -> T) -> T {
        let size = self.engine.heap().size();
        let result = work(self);
        self.engine.heap_mut().truncate(size);
        result
    }

    /// Runs anything, and then undoes it. `me` is the player on turn unless it is given. The
    /// tracing program reports each read of what `watcher` may not see.
    pub fn peek<T>(
        &mut self,
        me: Option<Seat>,
        watcher: Option<Seat>,
        work: impl FnOnce(&mut Driver) -> RunResult<T>,
    ) -> Peeked<T> {
        let before = self.state();
        let turn = self.word(self.build.rules.core.turn);
        self.engine.set_me(me.map_or(turn, Seat::word));
        if let Some(seat) = watcher {
            self.draw_veil(seat);
        }
        let watcher = watcher.map_or(NONE, Seat::word);
        self.engine.write_word(self.compiled.watcher, watcher);

        let result = work(self);
        let mut after_last_note = self.engine.trace().iter().rev();
        let ends_with_secret = after_last_note
            .find(|item| matches!(item, TraceItem::Note(_) | TraceItem::SecretRead))
            .is_some_and(|item| matches!(item, TraceItem::SecretRead));
        let notes = self.take_notes();
        self.engine.restore(&before);
        Peeked {
            result,
            notes,
            ends_with_secret,
        }
    }

    /// The legal moves that an entry point offers to a seat.
    pub fn offered(&mut self, seat: Seat, entry: Option<Label>) -> RunResult<Vec<Move>> {
        match (entry, self.engine.status()) {
            (Some(entry), Status::Moving | Status::Asking) => {
                if Some(entry) == self.compiled.host.advised {
                    return self.advice_for(seat, entry);
                }
                self.as_seat(seat, |engine| engine.offered(entry, Listing::Usual))
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The legal asides that are advised by the rules that a seat knows.
    fn advice_for(&mut self, seat: Seat, entry: Label) -> RunResult<Vec<Move>> {
        let offer =
            |driver: &mut Driver| driver.as_seat(seat, |it| it.offered(entry, Listing::Advised));
        let unknown = self.unknown_rules(seat);
        if unknown.is_empty() {
            return offer(self);
        }
        let true_position = self.state();
        self.leave_out_rules(unknown);
        let advised = offer(self);
        self.engine.restore(&true_position);

        let mut legal = Vec::new();
        for aside in advised? {
            if self.judge(seat, &aside, drop)? == Some(Deed::Legal) {
                legal.push(aside);
            }
        }
        Ok(legal)
    }

    /// What `offered` gives, with the position left as it is even by a fault. An aside whose offer
    /// meets a fault is not listed, and whoever makes it is told of the fault.
    pub fn offered_safely(&mut self, seat: Seat, entry: Option<Label>) -> Vec<Move> {
        if entry.is_none() {
            return Vec::new();
        }
        let heap_size = self.engine.heap().size();
        let peeked = self.peek(Some(seat), None, |driver| driver.offered(seat, entry));
        let moves = peeked.result.unwrap_or_default();
        // Only a move that names a text or several things needs anything that the offer has made.
        let is_on_heap = |ty| matches!(ty, Type::TEXT | Type::List(_));
        if !moves
            .iter()
            .any(|chosen| self.types_of(chosen).any(is_on_heap))
        {
            self.engine.heap_mut().truncate(heap_size);
        }
        moves
    }

    /// Meets any fault in what would be shown, in a seat's standing, or in who sees what.
    pub fn inspect(&mut self) -> RunResult {
        let Some(entry) = self.compiled.host.inspect else {
            return Ok(());
        };
        for seat in self.components().seats() {
            self.as_seat(seat, |engine| engine.enter(entry, &[]))?;
        }
        Ok(())
    }

    /// Every seat, round the table from the one on turn.
    pub fn seats_from_turn(&self) -> impl Iterator<Item = Seat> + use<> {
        let turn = self.word(self.build.rules.core.turn);
        self.components().seats_from(turn)
    }

    /// The first of the asides that the rules advise, to any seat. Those declared first come first.
    pub fn advised(&mut self) -> RunResult<Option<Act>> {
        let entry = self.compiled.host.advised;
        if entry.is_none() {
            return Ok(None);
        }
        let mut first: Option<(Seat, Move)> = None;
        for seat in self.seats_from_turn() {
            for aside in self.offered(seat, entry)? {
                if first.is_none_or(|(_, known)| aside.action < known.action) {
                    first = Some((seat, aside));
                }
            }
        }
        Ok(first.map(|(seat, aside)| self.act(seat, Deed::Legal, aside)))
    }

    /// The option that the rules advise a bot to pick, if a question with advice is waiting.
    pub fn advised_answer(&mut self) -> Option<Move> {
        // Bounds that cannot be read would have kept the question from being asked.
        let answer = self.engine.advised_answer().ok()??;
        Some(Move::answer(answer))
    }

    /// What trying a move would be, unless it is no move at all. Each note on the way is heard.
    pub fn judge(
        &mut self,
        seat: Seat,
        chosen: &Move,
        mut hear: impl FnMut(Note),
    ) -> RunResult<Option<Deed>> {
        let Some(action) = chosen.action else {
            return self.judge_answer(seat, chosen.arguments[0]);
        };
        let entry = self.compiled.host.explain[action.index()];
        let earlier = self.engine.trace().len();
        self.as_seat(seat, |engine| engine.enter(entry, &chosen.arguments))?;

        let blocked = self.build.rules.ban_on_blocked(chosen.action);
        let mut deed = Some(Deed::Legal);
        self.hear_from(earlier, |note, _, _| {
            match note {
                Note::OutOfRange(_) => deed = blocked.map(Deed::Forbidden),
                Note::Banned(ban) if deed == Some(Deed::Legal) => deed = Some(Deed::Forbidden(ban)),
                _ => {}
            }
            hear(note);
        });
        Ok(deed)
    }

    /// Whether it takes something that another seat may not see to judge a seat's move.
    pub fn judging_reads_secret(&mut self, seat: Seat, chosen: &Move) -> bool {
        let Some(action) = chosen.action else {
            return true;
        };
        let explain = self.compiled.host.explain[action.index()];
        let mut others = self.components().seats().filter(|&other| other != seat);
        others.any(|other| {
            let judge = |driver: &mut Driver| driver.engine.enter(explain, &chosen.arguments);
            self.peek(Some(seat), Some(other), judge).has_read_secret()
        })
    }

    fn judge_answer(&mut self, seat: Seat, answer: Word) -> RunResult<Option<Deed>> {
        let attended = self.engine.asked_player().unwrap_or(NONE);
        self.engine.attend_to(seat.word());
        let is_asked = self.engine.asked_player() == Some(seat.word());
        let fitted = self.engine.fitting_answer(answer);
        self.engine.attend_to(attended);
        let is_legal = is_asked && fitted? == Some(answer);
        Ok(is_legal.then_some(Deed::Legal))
    }

    /// Takes the notes that have been made, and shows each with its values.
    pub fn hear(&mut self, hear: impl FnMut(Note, &[TraceItem], &Heap)) {
        self.hear_from(0, hear);
    }

    /// Takes and shows the notes that were made after the trace had that length.
    pub fn hear_from(&mut self, earlier: usize, mut hear: impl FnMut(Note, &[TraceItem], &Heap)) {
        let mut trace = mem::take(self.engine.trace());
        for noted in trace[earlier..].split_inclusive(|item| matches!(item, TraceItem::Note(_))) {
            if let [values @ .., TraceItem::Note(id)] = noted {
                let note = self.compiled.notes[*id as usize];
                hear(note, values, self.engine.heap());
            }
        }
        trace.truncate(earlier);
        *self.engine.trace() = trace;
    }

    /// Takes the notes that have been made, to keep.
    pub fn take_notes(&mut self) -> Vec<Noted> {
        let mut notes = Vec::new();
        self.hear(|note, items, _| {
            let mut values = items.to_vec();
            values.retain(|item| !matches!(item, TraceItem::SecretRead));
            notes.push(Noted {
                note,
                has_read_secret: values.len() < items.len(),
                values,
            });
        });
        notes
    }
}
