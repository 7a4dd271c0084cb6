//! Several people with secrets at one terminal.
//!
//! The ordinary screen shows only what all may know. A person who asks is given a private one, which
//! is wiped as they leave it. Nothing that is typed there goes into the history.

use houserules::view::{Decision, DecisionKind, EntryKind};
use houserules::{Care, Error, Seat, Viewer};

use super::commands::{ReplCommand, read_command};
use super::hints::with_terminal_hint;
use super::lines::Line;
use super::{Flow, Repl};
use crate::cli::output::{Done, Failure};

/// Why a person is asked to take the keyboard.
enum Errand {
    Look,
    /// To carry out a line that would put them out, if they mean it.
    Consent(String),
    /// To carry out a line whose answer is for them alone.
    Privately(String),
}

impl Repl {
    /// Carries out a line that has been typed in front of everyone.
    pub(super) fn take_in_public(&mut self, line: &str) -> Result<Flow, Failure> {
        if self.session.is_command(line) {
            self.lines.remember(line);
            return self.command_in_public(line);
        }
        if line.is_empty() {
            if let Some(seat) = self.session.table.game().decider()
                && Some(seat) == self.session.person_to_act()
                && !self.are_bots_paused
            {
                return self.visit(seat, Errand::Look);
            }
            return Ok(Flow::GoOn);
        }

        let claim = self.session.table.claim(line).map_err(with_terminal_hint)?;
        match claim.care {
            Care::Open => {}
            Care::Consent => return self.visit(claim.seat, Errand::Consent(claim.line)),
            _ => return self.visit(claim.seat, Errand::Privately(claim.line)),
        }
        let was_secret_wanted = self.awaits_secret()?;
        let before = self.session.table.game().log_mark();
        let reply = self
            .session
            .submit_as(Viewer::Seat(claim.seat), &claim.line);

        // A later part of the line may have answered, or tried to, what an earlier part has asked.
        let entries = self.session.table.game().log_since(before, Viewer::Watcher);
        let has_answered = entries
            .iter()
            .any(|entry| matches!(entry.kind, EntryKind::SecretAnswer(_)));
        if was_secret_wanted || has_answered || reply.is_err() && self.awaits_secret()? {
            self.rub_out()?;
        } else {
            self.lines.remember(line);
        }

        // `claim` has seen to the first part, and only a later one can be refused for a secret.
        let reply = reply.map_err(|error| match self.session.table.public_error(&error) {
            Some(public) => with_terminal_hint(public),
            None if claim.is_aside && !self.session.has_played => error,
            None => withheld(),
        });
        self.answer(reply)
    }

    fn command_in_public(&mut self, line: &str) -> Result<Flow, Failure> {
        let typed = read_command(line)?;
        let mut person = self.session.person_to_act();
        if typed.command == ReplCommand::Me && !typed.rest.is_empty() {
            person = Some(self.session.person_named(typed.rest)?);
        }
        let Some(seat) = person else {
            return self.carry_out(line);
        };
        match typed.command {
            ReplCommand::Me => self.visit(seat, Errand::Look),
            ReplCommand::Moves | ReplCommand::Why | ReplCommand::Hint | ReplCommand::Eval => {
                self.visit(seat, Errand::Privately(line.into()))
            }
            _ => self.carry_out(line),
        }
    }

    /// Whether a secret answer is wanted, which someone may type on the public screen by mistake.
    pub(super) fn awaits_secret(&mut self) -> Result<bool, Failure> {
        if !self.session.is_shared() || self.screen.is_private() {
            return Ok(false);
        }
        let view = self.session.table.view(Viewer::Watcher)?;
        let is_secret = |decision: &Decision| decision.kind == DecisionKind::SecretAnswer;
        Ok(view.decisions.iter().any(is_secret))
    }

    /// Waits for a person to take the keyboard, and gives them the private screen.
    fn visit(&mut self, seat: Seat, errand: Errand) -> Result<Flow, Failure> {
        let name = self.session.table.narrator().seat(seat).to_string();
        let (request, line) = match errand {
            Errand::Look => ("press Enter when only you can see", None),
            Errand::Consent(line) => ("press Enter if you mean that", Some(line)),
            Errand::Privately(line) => {
                ("press Enter to do that where only you can see", Some(line))
            }
        };
        let answer = self.read_line(&format!("{name}, {request} (Ctrl-C goes back) "))?;
        match answer {
            Line::End => return Ok(Flow::Quit),
            Line::Text(typed) if typed.trim().is_empty() => {}
            other => {
                if line.is_some() {
                    self.screen.say("Called off.")?;
                }
                if let Line::Text(typed) = other {
                    self.lines.unread(typed);
                }
                return Ok(Flow::Stay);
            }
        }

        self.rub_out()?;
        self.allow_suspending(false);
        self.session.keyboard = Some(seat);
        let flow = self.converse_in_private(seat, line);
        self.session.keyboard = None;
        self.allow_suspending(true);
        self.lines.offer(Vec::new());
        self.screen.close_private()?;
        flow
    }

    pub(super) fn rub_out(&mut self) -> Done {
        if let Some(terminal) = self.lines.terminal() {
            terminal.rub_out()?;
        }
        Ok(())
    }

    fn allow_suspending(&mut self, is_allowed: bool) {
        if let Some(terminal) = self.lines.terminal() {
            terminal.allow_suspending(is_allowed);
        }
    }

    fn converse_in_private(&mut self, seat: Seat, errand: Option<String>) -> Result<Flow, Failure> {
        self.draw_privately()?;
        if let Some(line) = errand {
            self.screen.quote(&format!("{}{line}", self.prompt()))?;
            self.lines.unread(line);
        }

        let opening = self.session.table.game().log_mark();
        loop {
            let before = self.session.table.game().log_mark();
            let line = match self.read()? {
                Line::End => return Ok(Flow::Quit),
                Line::Text(line) if !line.trim().is_empty() => line,
                Line::Text(_) | Line::Cancelled => break,
            };
            if self.is_for_whole_table(line.trim()) {
                self.lines.unread(line);
                break;
            }
            let reply = self.session.submit(&line);
            let was_refused = reply.is_err();
            match self.answer(reply) {
                Ok(Flow::Quit) => return Ok(Flow::Quit),
                Ok(Flow::Stay) => {}
                // The screen is not wiped before the refusal has been read.
                Ok(Flow::GoOn) if was_refused => self.draw()?,
                Ok(Flow::GoOn) => {
                    let game = self.session.table.game();
                    if game.log_mark() != before
                        && (game.decider() != Some(seat) || game.wants_rule())
                    {
                        break;
                    }
                    self.draw_privately()?;
                }
                Err(failure) => self.survive(failure)?,
            }
        }
        self.are_bots_held = false;
        if self.session.table.game().log_mark() == opening {
            return Ok(Flow::Stay);
        }
        Ok(Flow::GoOn)
    }

    /// Whether a line changes the game for everyone, or is another person's. It then ends a visit.
    fn is_for_whole_table(&mut self, line: &str) -> bool {
        use ReplCommand::{Build, Level, Load, Me, Play, Reload, Restart, Undo};
        if self.session.is_command(line) {
            return read_command(line).is_ok_and(|typed| match typed.command {
                Me => !typed.rest.is_empty(),
                command => matches!(
                    command,
                    Build | Level | Load | Play | Reload | Restart | Undo
                ),
            });
        }
        let table = &self.session.table;
        let named = line
            .split_once(':')
            .and_then(|(name, _)| table.seat(name).ok());
        table.is_declaration(line) || named.is_some_and(|seat| Some(seat) != self.session.keyboard)
    }

    fn draw_privately(&mut self) -> Done {
        self.screen.open_private()?;
        self.draw()
    }
}

fn withheld() -> Error {
    let error = Error::of_input("a part of that line was not played, and why may be a secret");
    error.with_hint("`:me` opens your own screen, where you can try it again")
}
