//! Lines that are typed in front of everyone, where several people share one screen.
//!
//! Nobody knows who has typed such a line, and everybody reads the answer. So it must be found out
//! whose line it is, and whether carrying it out there could tell a secret or act for someone who
//! has not asked.

use super::Table;
use super::access::not_allowed;
use crate::game::{
    Error, ErrorKind, EventKind, Referee, Refusal, Ruling, Suggestion, Viewer, Voice, check_lengths,
};
use crate::model::{Seat, Type, listed};
use crate::types::Role;
use crate::vm::Move;

/// Whose a line is that was typed in front of everyone, and how to go on with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// The person to submit it for.
    pub seat: Seat,
    /// The line to submit, which names that seat where it must.
    pub line: String,
    /// Whether it starts with an aside.
    pub is_aside: bool,
    /// What must happen first.
    pub care: Care,
}

/// What a [`Claim`] needs before its line is submitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Care {
    /// Nothing. If it is refused all the same, [`Table::public_error`] says what all may be told.
    Open,
    /// It would put someone out or end the round, or it commits a seat that is not on turn. That
    /// person must say that they mean it.
    Consent,
    /// Whether it can be done may be a secret, so only that person may see what comes of it.
    Privacy,
}

impl Table {
    /// Works out whose a line is, without carrying it out.
    ///
    /// An aside that names no seat belongs to the person whom the rules advise to make it, or else
    /// to the only one who can, or else to the one on turn. Any other line is the decider's.
    pub fn claim(&mut self, line: &str) -> Result<Claim, Error> {
        check_lengths(line)?;
        let mut line = self.with_seat_names(line.trim());
        let first = line.split(';').next().unwrap_or_default().to_string();
        let named = self.seat_named_in(&first);

        let mut speaker = named;
        if named.is_none() && !self.is_declaration(&line) {
            speaker = self.speaker_of(&first)?;
            if let Some(seat) = speaker {
                line = format!("{}: {line}", self.game.narrator().seat(seat));
            }
        }
        let Some(seat) = speaker
            .or(self.game.decider())
            .or(self.people().first().copied())
        else {
            return Err(self.game.refused(Refusal::GameOver));
        };
        let care = self.care_for(seat, &first, named.is_some())?;
        let ruling = self.ruling_for(seat, &first);
        let is_aside = ruling.is_some_and(|ruling| self.aside_in(&ruling).is_some());
        Ok(Claim {
            seat,
            line,
            is_aside,
            care,
        })
    }

    /// An error as everyone may read it, unless it could tell what only its seat knows.
    pub fn public_error(&self, error: &Error) -> Option<Error> {
        let Some(refusal) = error.refusal() else {
            return Some(error.clone());
        };
        if !self.still_keeps_secrets() || error.was_punished() || is_plain_to_all(refusal) {
            return Some(error.clone());
        }
        match refusal {
            Refusal::NotAMove { text, suggestion } if self.reads_moves_openly() => {
                // These two are taken from the legal moves.
                let mut suggestion = suggestion.clone();
                suggestion
                    .take_if(|it| matches!(it, Suggestion::Nearest(_) | Suggestion::Example(_)));
                let text = text.clone();
                Some(self.game.refused(Refusal::NotAMove { text, suggestion }))
            }
            _ => None,
        }
    }

    /// Whether no secret has a say in which texts are moves at all, legal or not.
    fn reads_moves_openly(&self) -> bool {
        let build = self.game.build();
        let mut moves = build.actions().filter(|action| action.role == Role::Action);
        let picks_text = moves.any(|action| action.picked().any(|picked| picked.ty == Type::TEXT));
        !picks_text && !build.can_hide_pieces() && build.rules.spellings.is_empty()
    }

    fn care_for(&mut self, seat: Seat, text: &str, is_named: bool) -> Result<Care, Error> {
        if !self.still_keeps_secrets() || self.game.wants_rule() {
            return Ok(Care::Open);
        }
        if self.is_declaration(text) {
            return Ok(Care::Open);
        }
        let mut referee = Referee::new(&mut self.game, own_voice(seat));
        let ruling = match referee.judge(text) {
            Ok(ruling) => Some(ruling),
            Err(error) if error.kind() == ErrorKind::Input => return Err(error),
            Err(_) => None,
        };
        let refusal = ruling.as_ref().map(|ruling| referee.refusal_error(ruling));
        if let Some(error) =
            refusal.filter(|error| matches!(error.refusal(), Some(Refusal::NotAMove { .. })))
            && let Some(error) = self.public_error(&error)
        {
            return Err(error);
        }
        if !self.is_person(seat) {
            let name = self.narrator().seat(seat).to_string();
            return Err(not_allowed(&format!(
                "{name} is a bot, and acts for itself"
            )));
        }
        Ok(ruling.map_or(Care::Privacy, |ruling| {
            self.care_for_ruling(&ruling, is_named)
        }))
    }

    fn care_for_ruling(&mut self, ruling: &Ruling, is_named: bool) -> Care {
        if let Some(aside) = self.aside_in(ruling) {
            return self.care_for_aside(aside, ruling, is_named);
        }
        // To try a move for a seat by name would be to ask whether they could make it.
        if is_named {
            return Care::Privacy;
        }
        if ruling.is_legal() {
            return Care::Open;
        }
        let error = Referee::new(&mut self.game, own_voice(ruling.seat)).refusal_error(ruling);
        match error.refusal() {
            Some(refusal) if is_plain_to_all(refusal) => Care::Open,
            _ => Care::Privacy,
        }
    }

    fn care_for_aside(&mut self, aside: Move, ruling: &Ruling, is_named: bool) -> Care {
        let seat = ruling.seat;
        if self.game.driver.judging_reads_secret(seat, &aside) {
            return Care::Privacy;
        }
        let mut trial = self.game.clone();
        if !ruling.is_legal() || trial.make(seat, aside).is_err() {
            return Care::Open;
        }

        let step = trial.last_step();
        let is_final = step
            .events
            .iter()
            .any(|event| matches!(event.kind, EventKind::SeatsOut(_) | EventKind::RoundWon(_)));
        // The asides that bots are advised of are races, which a hand-over would lose.
        let action = self.game.build().rules.action(aside.action);
        let is_urgent = action.is_some_and(|action| !action.advice.is_empty());
        let is_for_another = is_named && self.game.decider() != Some(seat);
        let has_effect = step.asks || !step.events.is_empty();
        if is_final || is_for_another && has_effect && !is_urgent {
            return Care::Consent;
        }
        Care::Open
    }

    /// The person whose aside a text is, if it is an aside.
    fn speaker_of(&mut self, text: &str) -> Result<Option<Seat>, Error> {
        let mut readers = Vec::new();
        let mut able = Vec::new();
        let mut advised = Vec::new();
        for seat in self.people() {
            let Some(ruling) = self.ruling_for(seat, text) else {
                continue;
            };
            let Some(aside) = self.aside_in(&ruling) else {
                if ruling.is_legal() {
                    return Ok(None);
                }
                continue;
            };
            readers.push(seat);
            // Who is picked must not tell who could.
            let is_secret =
                self.keeps_secrets() && self.game.driver.judging_reads_secret(seat, &aside);
            if is_secret || ruling.is_legal() {
                able.push(seat);
            }
            if !is_secret && self.is_advised(seat, aside) {
                advised.push(seat);
            }
        }

        let on_turn = |seats: &[Seat]| self.game.decider().filter(|seat| seats.contains(seat));
        match (&advised[..], &able[..]) {
            ([first, ..], _) => Ok(Some(on_turn(&advised).unwrap_or(*first))),
            ([], []) => Ok(on_turn(&readers).or(readers.first().copied())),
            ([], [only]) => Ok(Some(*only)),
            ([], _) => on_turn(&able)
                .map(Some)
                .ok_or_else(|| self.whose_is_it(text, &able)),
        }
    }

    fn whose_is_it(&self, text: &str, seats: &[Seat]) -> Error {
        let narrator = self.narrator();
        let lines = seats
            .iter()
            .map(|&seat| format!("`{}: {text}`", narrator.seat(seat)));
        let error = Error::of_input("more than one person could be saying that");
        error.with_hint(&format!("write {}", listed(lines, "or")))
    }

    fn is_advised(&mut self, seat: Seat, aside: Move) -> bool {
        let driver = &mut self.game.driver;
        let advised = driver.offered_safely(seat, driver.compiled.host.advised);
        advised.contains(&aside)
    }

    pub(super) fn ruling_for(&mut self, seat: Seat, text: &str) -> Option<Ruling> {
        Referee::new(&mut self.game, own_voice(seat))
            .judge(text)
            .ok()
    }

    /// The aside that a ruling is about, whether or not it is legal.
    fn aside_in(&self, ruling: &Ruling) -> Option<Move> {
        let chosen = ruling.chosen()?;
        self.game.driver.is_aside(&chosen).then_some(chosen)
    }
}

fn own_voice(seat: Seat) -> Voice {
    Voice {
        person: Some(seat),
        only_own: true,
        viewer: Viewer::Seat(seat),
    }
}

/// Whether anyone could have foreseen a refusal, by looking at the table.
fn is_plain_to_all(refusal: &Refusal) -> bool {
    matches!(
        refusal,
        Refusal::GameOver
            | Refusal::RuleWanted { .. }
            | Refusal::NotYourSeat(_)
            | Refusal::NoPiece(_)
            | Refusal::NotYourPiece { .. }
            | Refusal::WrongKind { .. }
    )
}
