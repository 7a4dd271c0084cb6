//! Making moves. One that fails leaves the game as it was, unless the rules punish the attempt.

use super::events::Entry;
use super::refusal::Verdict;
use super::{Act, Deed, Error, Game, Input, Viewer};
use crate::model::{NONE, Problem, Seat, Sort, limits};
use crate::syntax;
use crate::types::Role;
use crate::vm::{Engine, Label, Move, RunResult, State, Status};

/// How far back `take_back` can go.
const MOST_TAKEN_BACK: usize = 64;

/// Who is typing a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Voice {
    /// Who makes an aside that names no seat, before anyone on the line has acted.
    pub person: Option<Seat>,
    /// Whether every move that names no seat is that person's.
    pub only_own: bool,
    /// Who reads the errors.
    pub viewer: Viewer,
}

impl Game {
    /// Plays a move, an answer or an aside, or several with `;` between them. Those before an error
    /// stay played.
    ///
    /// `p3: say Bartok` names who acts, and any seat may be named. An error may tell what that seat
    /// alone should know. A line that starts like a declaration goes to [`Game::declare`].
    pub fn play(&mut self, line: &str) -> Result<(), Error> {
        self.play_line(line, Voice::default())
    }

    /// A move may start with a word such as `use`, and is then a move.
    pub(crate) fn is_declaration(&self, line: &str) -> bool {
        let word = line.split_whitespace().next().unwrap_or_default();
        if !syntax::DECLARATION_WORDS.contains(&word) {
            return false;
        }
        let first = line.split(';').next().unwrap_or_default();
        let is_move = self.actions().any(|action| action.name == word)
            || self.read_answer(first).is_some()
            || self.lists(line)
            || self
                .readings(first, &self.legal)
                .iter()
                .any(|(_, typed_freely)| typed_freely.is_none());
        !is_move
    }

    /// A player who is asked for a rule may give just the name of its file.
    pub(crate) fn declaration_in(&self, line: &str) -> Option<String> {
        if self.is_declaration(line) {
            return Some(line.into());
        }
        let name = line.trim().trim_end_matches(';').trim_matches('"');
        let is_name = self.engine.status() == Status::Amending
            && self.shelf.clone().find(name, None, &*self.files).is_ok();
        is_name.then(|| format!("use \"{}\"", name.replace('\\', "/")))
    }

    /// Plays the lines of `--moves`, going on past an attempt that is punished.
    pub(crate) fn play_all(&mut self, moves: &str) -> Result<(), Error> {
        let (mut line, mut person) = (String::new(), None);
        let mut parts = moves.split_inclusive([';', '\n']).peekable();
        while let Some(part) = parts.next() {
            line += part;
            if parts.peek().is_some() && self.is_declaration(&line) && syntax::is_unfinished(&line)
            {
                continue;
            }
            let played = self.play_line(
                std::mem::take(&mut line).trim(),
                Voice {
                    person,
                    ..Voice::default()
                },
            );
            played.or_else(|error| {
                if error.was_punished() {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
            person = self.log.last().and_then(|entry| Some(entry.by.as_ref()?.0));
        }
        Ok(())
    }

    pub(crate) fn play_line(&mut self, line: &str, mut voice: Voice) -> Result<(), Error> {
        if let Some(declaration) = self.declaration_in(line) {
            return self.declare(&declaration);
        }
        check_lengths(line)?;
        // A text that is one of the options may hold a `;` of its own.
        let separators: &[char] = if line.contains(';') && self.lists(line) {
            &[]
        } else {
            &[';', '\n']
        };
        for text in line
            .split(separators)
            .map(str::trim)
            .filter(|text| !text.is_empty())
        {
            let (seat, verdict) = self.judge(text, voice)?;
            self.carry_out(seat, verdict, voice.viewer)?;
            voice.person = if voice.only_own {
                voice.person
            } else {
                Some(seat)
            };
        }
        Ok(())
    }

    pub(super) fn carry_out(
        &mut self,
        seat: Seat,
        verdict: Verdict,
        viewer: Viewer,
    ) -> Result<(), Error> {
        let Verdict::Legal(chosen) = verdict else {
            let refusal = self.refusal(seat, &verdict);
            return Err(match self.punish(seat, &verdict)? {
                true => refusal.punished(),
                false => self.discreet(seat, &verdict, viewer).unwrap_or(refusal),
            });
        };
        self.make(seat, chosen)
    }

    /// Makes a move that is known to be legal.
    pub(crate) fn make(&mut self, seat: Seat, chosen: Move) -> Result<(), Error> {
        let (text, question) = (self.spell(&chosen), self.engine.question());
        let act = Act::new(&self.build.rules, &self.engine, seat, Deed::Legal, chosen);
        let is_move = self
            .action_of(&chosen)
            .is_some_and(|action| action.role == Role::Action);
        let alike = self
            .written_as(&text)
            .iter()
            .position(|other| *other == chosen)
            .unwrap_or(0);
        let mut before = State::default();
        self.engine.save(&mut before);
        let mut entry = self.resume_or_start(chosen.action.is_none(), |engine| {
            engine.set_me(seat.word());
            engine.play(&chosen)
        })?;
        if is_move {
            self.earlier
                .drain(..self.earlier.len().saturating_sub(MOST_TAKEN_BACK - 1));
            self.earlier.push_back((before, self.record.acts.len()));
        }
        if let Some(question) = question.filter(|_| chosen.action.is_none()) {
            entry.secret = question.secret;
            entry.is_asked_again = question.secret
                && self
                    .log
                    .last()
                    .is_some_and(|last| last.is_only_known_to(seat));
            entry.asked = (!question.secret && question.prompt != NONE)
                .then(|| self.spell_value(Sort::Text, question.prompt));
        }
        self.record.acts.push(act);
        self.log_input(
            |seat, text| {
                if alike == 0 {
                    Input::Move(seat, text)
                } else {
                    Input::Alike(seat, text, alike)
                }
            },
            seat,
            text,
            entry,
        )
    }

    /// Tells the rules of a forbidden attempt, and says whether they did anything about it.
    pub(super) fn punish(&mut self, seat: Seat, verdict: &Verdict) -> Result<bool, Error> {
        let refused = &self.build.rules.procedures[self.build.rules.core.refused.index()];
        let Verdict::Banned(chosen, site) = verdict else {
            return Ok(false);
        };
        if refused.afters.is_empty()
            && refused.insteads.is_empty()
            && refused.bodies.iter().all(|body| body.body.is_empty())
        {
            return Ok(false);
        }
        let (text, entry_point) = (self.spell(chosen), self.build.compiled.host.refused);
        let arguments = super::record::told_of(chosen, *site);
        let mut before = State::default();
        self.engine.save(&mut before);
        let mut entry = self.attempt(|engine| {
            engine.set_me(seat.word());
            engine.enter(entry_point, &arguments)
        })?;
        if entry.events.is_empty() {
            self.engine.restore(&before);
            return Ok(false);
        }
        entry.refused = true;
        self.record.acts.push(Act::new(
            &self.build.rules,
            &self.engine,
            seat,
            Deed::Forbidden(*site),
            *chosen,
        ));
        self.log_input(Input::Attempt, seat, text, entry)?;
        Ok(true)
    }

    fn log_input(
        &mut self,
        input: impl Fn(String, String) -> Input,
        seat: Seat,
        text: String,
        mut entry: Entry,
    ) -> Result<(), Error> {
        let taking_back = self
            .build
            .compiled
            .word_of(self.build.rules.core.taking_back);
        if self.engine.word(taking_back) != 0 && self.engine.status() != Status::Asking {
            self.engine.write_word(taking_back, 0);
            if let Some((state, acts)) = self.earlier.pop_back() {
                self.record.acts.truncate(acts);
                self.engine.restore(&state);
                entry.tell("The last move is taken back.");
                entry.events.extend(self.attempt(|_| Ok(()))?.events);
            }
        }
        self.inputs.push(input(
            self.components().seat_name(seat).into(),
            text.clone(),
        ));
        self.log.push(Entry {
            by: Some((seat, text)),
            ..entry
        });
        Ok(())
    }

    /// Runs something, and lists the moves that follow. After a fault in either, nothing has
    /// changed.
    pub(crate) fn attempt(
        &mut self,
        work: impl FnOnce(&mut Engine) -> RunResult,
    ) -> Result<Entry, Error> {
        self.resume_or_start(false, work)
    }

    fn resume_or_start(
        &mut self,
        is_answer: bool,
        work: impl FnOnce(&mut Engine) -> RunResult,
    ) -> Result<Entry, Error> {
        let (mut before, mut legal) = (State::default(), Vec::new());
        self.engine.save(&mut before);
        if let Err(fault) = work(&mut self.engine).and_then(|()| self.engine.moves(&mut legal)) {
            self.engine.restore(&before);
            return Err(self.build.fault(&fault));
        }
        legal.sort_unstable();
        if self
            .engine
            .question()
            .is_some_and(|question| question.sort == Sort::Truth)
        {
            legal.reverse();
        }
        self.legal = legal;
        let marks = std::mem::take(self.engine.trace());
        Ok(self.entry(marks, is_answer))
    }

    /// Runs something as `me`, for a watcher, and then undoes it.
    pub(crate) fn peek<T>(
        &mut self,
        me: Option<Seat>,
        watcher: Viewer,
        work: impl FnOnce(&mut Engine) -> RunResult<T>,
    ) -> (RunResult<T>, Vec<crate::vm::TraceItem>) {
        let mut before = State::default();
        self.engine.save(&mut before);
        let layout = self.engine.program().layout;
        self.engine.write_word(
            layout.me,
            me.map_or(self.engine.word(layout.turn), Seat::word),
        );
        self.engine.write_word(
            self.build.compiled.watcher,
            watcher.map_or(NONE, Seat::word),
        );
        let result = work(&mut self.engine);
        let marks = std::mem::take(self.engine.trace());
        self.engine.restore(&before);
        (result, marks)
    }

    /// The asides that are open to a seat, but for those that take any text.
    pub(crate) fn asides(&mut self, seat: Seat) -> Vec<Move> {
        self.offered_to(seat, self.build.compiled.host.asides)
    }

    /// The asides that the rules advise, to every seat. Those declared first come first.
    pub(crate) fn advised(&mut self) -> Vec<(Seat, Move)> {
        let mut advised = Vec::new();
        for seat in self
            .components()
            .seats_from(self.core_word(self.build.rules.core.turn))
        {
            advised.extend(
                self.offered_to(seat, self.build.compiled.host.advised)
                    .into_iter()
                    .map(|aside| (seat, aside)),
            );
        }
        advised.sort_by_key(|(_, aside)| aside.action);
        advised
    }

    /// Whether a line starts with an aside.
    pub(crate) fn is_aside(&mut self, line: &str, voice: Voice) -> bool {
        match self.judge(line.split(';').next().unwrap_or_default().trim(), voice) {
            Ok((_, Verdict::Legal(chosen))) => self
                .action_of(&chosen)
                .is_some_and(|action| action.role == Role::Aside),
            _ => false,
        }
    }

    fn offered_to(&mut self, seat: Seat, entry: Option<Label>) -> Vec<Move> {
        match (entry, self.engine.status()) {
            (Some(entry), Status::Moving | Status::Asking) => self
                .peek(Some(seat), None, |engine| engine.offered(entry))
                .0
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

pub(crate) fn check_lengths(typed: &str) -> Result<(), Problem> {
    match typed
        .lines()
        .any(|line| line.chars().count() > limits::LINE_CHARACTERS)
    {
        true => Err(Problem::new(format!(
            "this line is over the limit of {} characters",
            limits::LINE_CHARACTERS
        ))),
        false => Ok(()),
    }
}
