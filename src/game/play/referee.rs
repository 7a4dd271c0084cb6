//! Decides what a typed move means, who makes it, and whether they may.

use super::refusing::refusal_for;
use super::{Deed, lists};
use crate::compile::Note;
use crate::game::notation::{Reading, read_answer, readings, spell, written_as};
use crate::game::view::Observer;
use crate::game::{Choice, Error, ErrorKind, Game, Legality, Refusal, Viewer};
use crate::link::{house_rules, short_name};
use crate::model::{NONE, Seat, Site, Type, nearest_word, printable, tidy};
use crate::types::{ParameterSource, Role};
use crate::vm::{Move, Status};

/// Who is typing a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Voice {
    /// Who makes an aside that names no seat, before anyone on the line has acted.
    pub person: Option<Seat>,
    /// Whether that person may act only for their own seat.
    pub only_own: bool,
    /// Who reads the errors.
    pub viewer: Viewer,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Legal(Move),
    Banned(Move, Site),
    /// The argument at that index cannot be picked.
    OutOfRange(Move, usize),
    Unreadable(String),
}

/// Who would make a move, and whether they may.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub seat: Seat,
    pub verdict: Verdict,
}

impl Ruling {
    /// The move that the text was read as, whether or not it can be made.
    pub fn chosen(&self) -> Option<Move> {
        match self.verdict {
            Verdict::Legal(chosen)
            | Verdict::Banned(chosen, _)
            | Verdict::OutOfRange(chosen, _) => Some(chosen),
            Verdict::Unreadable(_) => None,
        }
    }
}

/// How near a reading comes to being played. Of several readings, the nearest is what was meant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Plausibility {
    /// So many of its arguments can be picked.
    PartlyInRange(usize),
    Banned,
    Legal,
    LegalAsWritten,
}

pub struct Referee<'g> {
    game: &'g mut Game,
    voice: Voice,
}

impl Referee<'_> {
    pub fn new(game: &mut Game, voice: Voice) -> Referee<'_> {
        Referee { game, voice }
    }

    /// Plays one typed move, and gives the seat that made it.
    pub fn play(&mut self, text: &str) -> Result<Seat, Error> {
        let ruling = self.judge(text)?;
        if let Verdict::Legal(chosen) = ruling.verdict {
            self.game.make(ruling.seat, chosen)?;
            return Ok(ruling.seat);
        }

        let error = self.refusal_error(&ruling);
        if self.punish(&ruling)? {
            return Err(error.punished());
        }
        if self.could_tell_a_secret(&ruling) {
            return Err(self.game.refused(Refusal::Withheld(ruling.seat)));
        }
        Err(error)
    }

    /// Makes the open move that a choice describes. Failing that, the choice is judged as it is
    /// written, which says why it is not open.
    pub fn choose(&mut self, choice: &Choice) -> Result<(), Error> {
        let seat = choice.seat;
        if seat.index() >= self.game.seats().len() {
            return Err(Error::of_input("that choice is from another game"));
        }
        let mut open = self.game.open_asides(seat);
        if self.game.decider() == Some(seat) {
            open.extend(&self.game.legal);
        }
        let describer = self.game.describer();
        let found = written_as(&self.game.driver, &open, &choice.text)
            .find(|chosen| describer.choice(seat, chosen) == *choice);
        match found {
            Some(chosen) => self.game.make(seat, chosen),
            None => self
                .play(&self.game.narrator().attributed(choice))
                .map(drop),
        }
    }

    /// Makes an attempt that the rules once punished. It is an error if they no longer do.
    pub fn repeat_attempt(&mut self, text: &str) -> Result<(), Error> {
        let ruling = self.judge(text)?;
        let error = self.refusal_error(&ruling);
        if self.punish(&ruling)? {
            return Ok(());
        }
        Err(error)
    }

    /// Whether a move is legal, without trying it.
    pub fn why(&mut self, text: &str) -> Result<Legality, Error> {
        let ruling = self.judge(text)?;
        let viewer = self.game.eyes(self.voice.viewer);
        if !viewer.sees_as(ruling.seat) && self.game.has_secrets() {
            let name = self.game.driver.components().seat_name(ruling.seat);
            let message = format!("only {name} may ask that");
            return Err(Error::plain(ErrorKind::NotAllowed, message));
        }
        match (&ruling.verdict, refusal_for(self.game, &ruling)) {
            (Verdict::Unreadable(_), Legality::Refused(refusal)) => Err(self.game.refused(refusal)),
            (_, legality) => Ok(legality),
        }
    }

    /// Whether a text is a legal aside.
    pub fn is_aside(&mut self, text: &str) -> bool {
        let Ok(Verdict::Legal(chosen)) = self.judge(text).map(|ruling| ruling.verdict) else {
            return false;
        };
        let action = self.game.driver.build.rules.action(chosen.action);
        action.is_some_and(|action| action.role == Role::Aside)
    }

    /// Says in full why a move was not played.
    pub fn refusal_error(&self, ruling: &Ruling) -> Error {
        match refusal_for(self.game, ruling) {
            Legality::Refused(refusal) => self.game.refused(refusal),
            Legality::Legal(choice) => Error::of_input(format!("{} is legal", choice.text)),
        }
    }

    pub fn judge(&mut self, line: &str) -> Result<Ruling, Error> {
        let (named, text) = self.split_seat(line)?;
        let decider = self.decider(text)?;
        let mut mover = named.unwrap_or(decider);
        if let Some(person) = self.voice.person
            && self.voice.only_own
        {
            if named.is_some_and(|named| named != person) {
                return Err(self.game.refused(Refusal::NotYourSeat(person)));
            }
            mover = person;
        }

        if mover == decider
            && let Some(chosen) = self.listed_move(text)
        {
            return self.rule_on(mover, chosen);
        }
        let speaker = named.or(self.voice.person).unwrap_or(decider);
        let rulings = self.rule_on_readings(text, mover, speaker)?;
        self.check_unambiguous(text, &rulings)?;

        // Of equally near readings the first is taken, and `max_by_key` gives the last.
        let nearest = rulings
            .into_iter()
            .rev()
            .max_by_key(|ruling| self.plausibility(text, ruling));
        Ok(nearest.unwrap_or(Ruling {
            seat: mover,
            verdict: Verdict::Unreadable(text.into()),
        }))
    }

    /// Parts `p3: play 7s` into its seat and its move. A move may have a colon of its own.
    fn split_seat<'t>(&self, line: &'t str) -> Result<(Option<Seat>, &'t str), Error> {
        match line.split_once(':') {
            Some((name, text)) if !name.trim().contains(' ') && !lists(self.game, line) => {
                Ok((Some(self.game.seat(name)?), text.trim()))
            }
            _ => Ok((None, line)),
        }
    }

    /// The seat that must decide, if any move can be made now.
    fn decider(&self, text: &str) -> Result<Seat, Error> {
        let Some(seat) = self.game.driver.decider() else {
            return Err(self.game.refused(Refusal::GameOver));
        };
        if self.game.wants_rule() {
            let mut names = house_rules().into_iter().map(short_name);
            let nearest = nearest_word(text, &mut names).map(String::from);
            return Err(self.game.refused(Refusal::RuleWanted { seat, nearest }));
        }
        Ok(seat)
    }

    /// The answer that a text names, or the legal move that is written just so.
    fn listed_move(&self, text: &str) -> Option<Move> {
        let driver = &self.game.driver;
        read_answer(driver, text).or_else(|| written_as(driver, &self.game.legal, text).next())
    }

    /// An aside is the speaker's, and any other move the mover's.
    fn rule_on_readings(
        &mut self,
        text: &str,
        mover: Seat,
        speaker: Seat,
    ) -> Result<Vec<Ruling>, Error> {
        let mut open = self.game.open_asides(speaker);
        // What a text is taken for must not tell one seat what another could choose.
        let is_prying = self.voice.only_own && self.game.decider() != Some(mover);
        if !(is_prying && self.game.has_secrets()) {
            open.extend(&self.game.legal);
        }
        let is_moving = self.game.driver.engine.status() == Status::Moving;

        let mut rulings = Vec::new();
        for reading in readings(&self.game.driver, text, &open) {
            let chosen = self.with_free_text(reading);
            let action = self.game.driver.build.rules.action(chosen.action);
            if action.is_some_and(|action| action.role == Role::Aside) {
                rulings.push(self.rule_on(speaker, chosen)?);
            } else if is_moving {
                rulings.push(self.rule_on(mover, chosen)?);
            }
        }

        let mut fair_rulings = Vec::new();
        for ruling in rulings {
            if !self.guesses_at_hidden_piece(&ruling)? {
                fair_rulings.push(ruling);
            }
        }
        Ok(fair_rulings)
    }

    /// Whether a name was read as a piece that the seat can neither see nor pick. To refuse such a
    /// move as it was read would tell them that there is a piece of that kind.
    fn guesses_at_hidden_piece(&mut self, ruling: &Ruling) -> Result<bool, Error> {
        let driver = &mut self.game.driver;
        let Verdict::OutOfRange(chosen, index) = &ruling.verdict else {
            return Ok(false);
        };
        if !driver.build.can_hide_pieces() {
            return Ok(false);
        }
        let observer = Observer::new(driver, Viewer::Seat(ruling.seat))?;
        for (ty, piece) in driver.types_of(chosen).zip(chosen.arguments).skip(*index) {
            if ty == Type::PIECE && piece != NONE && !observer.sees_in_play(driver, piece) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn with_free_text(&mut self, reading: Reading) -> Move {
        let driver = &mut self.game.driver;
        let mut chosen = reading.chosen;
        let action = driver.build.rules.action(chosen.action);
        let mut parameters = action.into_iter().flat_map(|action| action.picked());
        let slot = parameters.position(|picked| matches!(picked.source, ParameterSource::Typed));
        if let (Some(slot), Some(text)) = (slot, reading.free_text) {
            chosen.arguments[slot] = driver.engine.heap_mut().typed_text(&printable(&text));
        }
        chosen
    }

    fn check_unambiguous(&self, text: &str, rulings: &[Ruling]) -> Result<(), Error> {
        let describer = self.game.describer();
        let mut candidates = Vec::new();
        for ruling in rulings {
            if let Verdict::Legal(chosen) = &ruling.verdict {
                let choice = describer.choice(ruling.seat, chosen);
                if tidy(&choice.text) == tidy(text) {
                    return Ok(());
                }
                if candidates
                    .iter()
                    .all(|known: &Choice| known.text != choice.text)
                {
                    candidates.push(choice);
                }
            }
        }
        if candidates.len() < 2 {
            return Ok(());
        }
        let text = text.into();
        Err(self.game.refused(Refusal::Ambiguous { text, candidates }))
    }

    fn plausibility(&self, text: &str, ruling: &Ruling) -> Plausibility {
        match &ruling.verdict {
            Verdict::Legal(chosen) if tidy(&spell(&self.game.driver, chosen)) == tidy(text) => {
                Plausibility::LegalAsWritten
            }
            Verdict::Legal(_) => Plausibility::Legal,
            Verdict::Banned(..) => Plausibility::Banned,
            Verdict::OutOfRange(_, index) => Plausibility::PartlyInRange(*index),
            Verdict::Unreadable(_) => Plausibility::PartlyInRange(0),
        }
    }

    fn rule_on(&mut self, seat: Seat, chosen: Move) -> Result<Ruling, Error> {
        let (verdict, _) = self.verdict(seat, chosen, None)?;
        Ok(Ruling { seat, verdict })
    }

    /// The verdict on a move, and whether reaching it took something that the watcher may not see.
    fn verdict(
        &mut self,
        seat: Seat,
        chosen: Move,
        watcher: Option<Seat>,
    ) -> Result<(Verdict, bool), Error> {
        let driver = &mut self.game.driver;
        let Some(action) = chosen.action else {
            return Ok((Verdict::Legal(chosen), false));
        };
        let explain = driver.compiled.host.explain[action.index()];
        let peeked = driver.peek(Some(seat), watcher, |driver| {
            driver.engine.enter(explain, &chosen.arguments)
        });
        if let Err(fault) = &peeked.result {
            return Err(driver.build.fault(fault));
        }

        let mut objection = None;
        for noted in &peeked.notes {
            match noted.note {
                Note::Passed(site) => {
                    self.game.reached.insert(site);
                }
                Note::OutOfRange(index) if objection.is_none() => {
                    objection = Some(Verdict::OutOfRange(chosen, index));
                }
                Note::Banned(site) if objection.is_none() => {
                    objection = Some(Verdict::Banned(chosen, site));
                }
                _ => {}
            }
        }
        let verdict = objection.unwrap_or(Verdict::Legal(chosen));
        Ok((verdict, peeked.has_read_secret()))
    }

    /// Tells the rules of a forbidden attempt, and says whether they did anything about it.
    fn punish(&mut self, ruling: &Ruling) -> Result<bool, Error> {
        let Verdict::Banned(chosen, ban) = ruling.verdict else {
            return Ok(false);
        };
        let driver = &self.game.driver;
        let rules = &driver.build.rules;
        let refused = &rules.procedures[rules.core.refused.index()];
        let has_hooks = !refused.afters.is_empty() || !refused.insteads.is_empty();
        if !has_hooks && refused.bodies.iter().all(|hook| hook.body.is_empty()) {
            return Ok(false);
        }
        let act = driver.act(ruling.seat, Deed::Forbidden(ban), chosen);
        self.game.perform(act)
    }

    /// Whether the full refusal could give something away to a reader who is not the one refused.
    fn could_tell_a_secret(&mut self, ruling: &Ruling) -> bool {
        if self.voice.viewer.sees_as(ruling.seat) || !self.game.has_secrets() {
            return false;
        }
        let (Verdict::Banned(chosen, _), Some(reader)) =
            (&ruling.verdict, self.voice.viewer.seat())
        else {
            return true;
        };
        match self.verdict(ruling.seat, *chosen, Some(reader)) {
            Ok((_, has_read_secret)) => has_read_secret,
            Err(_) => true,
        }
    }
}
