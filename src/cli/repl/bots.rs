//! Lets the bots act, and leaves people time to break in.

use std::mem;
use std::time::{Duration, Instant};

use houserules::view::Refusal;
use houserules::{Cancel, Error, ErrorKind, JobOutcome, NextStep, Viewer};

use super::commands::{ReplCommand, read_command};
use super::hints::with_terminal_hint;
use super::keys::KeyWatch;
use super::lines::Line;
use super::screen::write_to_terminal;
use super::{Flow, Repl};
use crate::cli::interrupt;
use crate::cli::output::{Done, Failure};

/// Where a person has cause to speak, the pause is this many times the usual one. That is long
/// enough to reach for a key, and short enough to be caught out.
const LONG_PAUSE: u32 = 5;

/// How often the sign of a thinking bot changes.
const FRAME: Duration = Duration::from_millis(100);
const FRAMES: [char; 4] = ['|', '/', '-', '\\'];

const PAUSED: &str = "The bots have paused. Press Enter to let them go on.";

/// What people have done with a chance to speak.
#[derive(PartialEq)]
enum Speech {
    Aside,
    Silence,
    /// They have typed something else, which waits for the bots.
    Impatience,
}

impl Repl {
    /// Goes on until a person must decide. It says why, if the bots stop before that.
    pub(super) fn let_bots_act(&mut self) -> Result<Option<String>, Failure> {
        let mut cancel = interrupt::next();
        let mut is_hurried = false;
        let is_held = mem::take(&mut self.are_bots_held);
        loop {
            let job = match self.session.table.what_next() {
                NextStep::Bot(_) if is_held => return Ok(Some(PAUSED.into())),
                NextStep::Bot(job) => job,
                // The pause before the bot acts is the chance, where a prompt would be a reminder.
                NextStep::ChanceToSpeak if self.will_pause_long() => continue,
                NextStep::ChanceToSpeak => {
                    self.tell()?;
                    is_hurried |= self.listen()? == Speech::Impatience;
                    cancel = interrupt::next();
                    continue;
                }
                NextStep::Unfinished(moves) => return Ok(Some(unfinished(moves))),
                _ => return Ok(None),
            };

            if !self.takes_turns_in_script() {
                self.tell()?;
            }
            if !is_hurried && self.is_broken_into(&cancel)? {
                let speech = self.listen()?;
                cancel = interrupt::next();
                match speech {
                    Speech::Aside => continue,
                    Speech::Silence | Speech::Impatience => is_hurried = true,
                }
            }

            let finished = {
                let _unechoed = self.watch_keys()?;
                job.run(&cancel)
            };
            match self.session.table.finish(finished) {
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    return Ok(Some(PAUSED.into()));
                }
                Err(error) => return Err(error.into()),
                Ok(JobOutcome::MovedAtRandom(fault)) => {
                    self.screen.complain(&fault)?;
                    self.screen
                        .say("A bot met that fault as it thought, and has moved at random.")?;
                }
                Ok(_) => {}
            }
            if self.session.keeper.is_rested() {
                self.session.keep();
            }
        }
    }

    fn will_pause_long(&mut self) -> bool {
        self.lines.is_terminal() && self.session.table.calls_for_pause()
    }

    fn watch_keys(&self) -> Result<Option<KeyWatch>, Failure> {
        if !self.lines.is_terminal() {
            return Ok(None);
        }
        Ok(Some(KeyWatch::start()?))
    }

    /// Holds a bot back for a moment, and says whether a person has started to type.
    fn is_broken_into(&mut self, cancel: &Cancel) -> Result<bool, Failure> {
        if !self.lines.is_terminal() {
            return Ok(false);
        }
        let has_cause = self.will_pause_long();
        if !has_cause && !self.can_a_player_speak()? {
            return Ok(false);
        }
        if self
            .lines
            .terminal()
            .is_some_and(|terminal| terminal.next_line().is_some())
        {
            return Ok(true);
        }

        let keys = KeyWatch::start()?;
        let pause = if has_cause {
            self.pace * LONG_PAUSE
        } else {
            self.pace
        };
        let started = Instant::now();
        let mut has_key = keys.has_key_within(Duration::ZERO);
        let mut frames = FRAMES.iter().cycle();
        while !has_key && !cancel.is_cancelled() && started.elapsed() < pause {
            // A long pause shows nothing, so that it is no reminder of a call.
            if !has_cause && let Some(frame) = frames.next() {
                write_to_terminal(&format!("{frame}\r"))?;
            }
            has_key = keys.has_key_within(FRAME);
        }
        if !has_cause && !pause.is_zero() {
            write_to_terminal(" \r")?;
        }
        Ok(has_key)
    }

    /// Whether the game has asides, and a person is still in it.
    fn can_a_player_speak(&mut self) -> Result<bool, Failure> {
        if !self.session.can_people_break_in() {
            return Ok(false);
        }
        let table = &mut self.session.table;
        let people = table.people();
        let seats = table.view(Viewer::Watcher)?.seats;
        Ok(seats
            .iter()
            .any(|state| state.is_playing && people.contains(&state.seat)))
    }

    /// Gives people the chance to make an aside before a bot acts.
    fn listen(&mut self) -> Result<Speech, Failure> {
        loop {
            let Line::Text(line) = self.read_line("Anything to say? (Enter goes on) ")? else {
                return Ok(Speech::Silence);
            };
            let is_terminal = self.lines.is_terminal();
            if is_terminal && line.trim().is_empty() {
                return Ok(Speech::Silence);
            }
            if is_terminal && is_only_reading(&line) {
                self.take(&line)?;
                continue;
            }
            if is_terminal && let Some(error) = self.refusal_as_no_move(&line) {
                self.survive(with_terminal_hint(error).into())?;
                continue;
            }
            if !self.is_aside(&line) {
                self.lines.unread(line);
                return Ok(Speech::Impatience);
            }

            let before = self.session.table.game().log_mark();
            self.make_aside(&line)?;
            if self.session.table.game().log_mark() != before {
                return Ok(Speech::Aside);
            }
        }
    }

    /// A slip must be mended before the bots go on, and not be told afterwards. On a shared screen,
    /// `claim` finds it.
    fn refusal_as_no_move(&mut self, line: &str) -> Option<Error> {
        let session = &mut self.session;
        if session.is_shared() || session.is_command(line) || session.table.is_declaration(line) {
            return None;
        }
        let first = line.split(';').next()?;
        let error = session.table.why(session.host(), first).err()?;
        matches!(error.refusal(), Some(Refusal::NotAMove { .. })).then_some(error)
    }

    fn is_aside(&mut self, line: &str) -> bool {
        if self.session.is_command(line) {
            return false;
        }
        let table = &mut self.session.table;
        if !self.lines.is_terminal() || table.people().len() < 2 {
            let viewer = self.session.viewer();
            return self.session.table.is_aside(viewer, line);
        }
        table.claim(line).map_or(true, |claim| claim.is_aside)
    }

    fn make_aside(&mut self, line: &str) -> Done {
        match self.take(line) {
            Ok(Flow::Quit) => self.lines.unread(":quit".into()),
            Ok(Flow::Stay | Flow::GoOn) => {}
            Err(failure) => self.survive(failure)?,
        }
        Ok(())
    }
}

pub fn unfinished(moves: usize) -> String {
    format!("The round is unfinished after {moves} moves by bots alone.")
}

/// Whether a line only looks something up, which need not wait for the bots.
fn is_only_reading(line: &str) -> bool {
    use ReplCommand::{Help, House, Log, Rules};
    read_command(line.trim()).is_ok_and(|typed| matches!(typed.command, Help | House | Log | Rules))
}
