//! The REPL and `play --json`, which are both clients of a `Table`.
//!
//! This file has the REPL's loop: it reads a line, carries it out, lets the bots act, and draws.
//!
//! | Files | Job |
//! |---|---|
//! | `session`, `seating`, `kept` | The table, who sits at it, and where its game is kept |
//! | `commands`, `replies`, `switching`, `files`, `hints` | What a line does, for any client |
//! | `bots`, `drawing`, `shared`, `lobby`, `new_rule` | What people see and are asked |
//! | `json` | What a program is answered |
//! | `lines`, `pipe`, `terminal`, `tab`, `keys`, `screen`, `colours` | The keyboard and the screen |

mod bots;
mod colours;
mod commands;
mod drawing;
mod files;
mod hints;
mod json;
mod kept;
mod keys;
mod lines;
mod lobby;
mod new_rule;
mod pipe;
mod replies;
mod screen;
mod seating;
mod session;
mod shared;
mod switching;
mod tab;
mod terminal;

use std::time::Duration;

use houserules::words::{Palette, Plain, counted};
use houserules::{Error, ErrorKind};

use super::arguments::Play;
use super::interrupt;
use super::output::{Done, Failure, stdout_has_colour};
use colours::Colours;
use drawing::ENTRIES_RECALLED;
pub use json::play_json;
use lines::{Line, Lines};
pub use lobby::lobby;
use replies::Reply;
use screen::Screen;
use session::{Client, Session};
#[cfg(feature = "web")]
pub use {kept::latest_game, seating::Seating};

/// How long a bot waits before it acts, where a person could break in with an aside.
const USUAL_PACE: Duration = Duration::from_millis(600);

pub struct Repl {
    session: Session,
    lines: Lines,
    screen: Screen,
    palette: &'static dyn Palette,
    pace: Duration,
    /// Whether the bots have stopped with something still to do.
    are_bots_paused: bool,
    /// Whether they must stop before their next act, since a line has been played only in part.
    are_bots_held: bool,
}

/// What is to follow a line.
#[derive(Clone, Copy)]
enum Flow {
    /// The next line.
    Stay,
    /// The bots act, and the table is drawn.
    GoOn,
    Quit,
}

pub fn play(play: &Play) -> Done {
    let lines = Lines::open()?;
    let client = if lines.is_terminal() {
        Client::Terminal
    } else {
        Client::Script
    };
    let session = Session::start(play, client)?;
    let mut repl = Repl::new(session, lines)?;
    repl.pace = play.pace.unwrap_or(USUAL_PACE);
    repl.run(play.game.is_none())
}

impl Repl {
    fn new(session: Session, lines: Lines) -> Result<Repl, Failure> {
        let mut palette: &dyn Palette = &Plain;
        if lines.is_terminal() {
            interrupt::catch()?;
            if stdout_has_colour() {
                palette = &Colours;
            }
        }
        Ok(Repl {
            session,
            lines,
            screen: Screen::default(),
            palette,
            pace: USUAL_PACE,
            are_bots_paused: false,
            are_bots_held: false,
        })
    }

    fn run(mut self, is_taken_up: bool) -> Done {
        let welcome = self.session.welcome();
        self.screen.say(&welcome)?;
        if self.lines.is_terminal() {
            self.screen.quote("")?;
        }
        if is_taken_up {
            self.recall()?;
        }
        self.session.keep();

        let mut flow = Ok(Flow::GoOn);
        loop {
            let outcome = match flow {
                Ok(Flow::Quit) => return self.take_leave(),
                Ok(Flow::Stay) => Ok(()),
                Ok(Flow::GoOn) => self.go_on(),
                Err(failure) => Err(failure),
            };
            if let Err(failure) = outcome {
                self.survive(failure)?;
            }
            flow = match self.read()? {
                Line::End => Ok(Flow::Quit),
                Line::Cancelled => Ok(Flow::Stay),
                Line::Text(line) => self.take(&line),
            };
        }
    }

    /// Tells the last few moves of a game that was saved. `:log` has the rest.
    fn recall(&mut self) -> Done {
        let mut entries = self.session.table.log(self.session.viewer())?;
        self.session.table.skip_news();
        entries.drain(..entries.len().saturating_sub(ENTRIES_RECALLED));
        let paragraphs = self.session.story_of(&entries)?;
        paragraphs
            .iter()
            .try_for_each(|paragraph| self.screen.say(paragraph))
    }

    fn take_leave(&mut self) -> Done {
        let keeper = &self.session.keeper;
        let is_kept = self.lines.is_terminal() && keeper.has_file() && !keeper.has_failed;
        if is_kept && !self.session.table.game().is_over() {
            return self
                .screen
                .say("The game is kept. `houserules play --resume` goes on with it.");
        }
        Ok(())
    }

    /// An error ends a script. A person can try again, and the rest of what they pasted is dropped.
    fn survive(&mut self, failure: Failure) -> Done {
        let Failure::Game(error) = &failure else {
            return Err(failure);
        };
        let Some(terminal) = self.lines.terminal() else {
            return Err(failure);
        };
        self.screen.complain(error)?;
        match terminal.drop_pasted() {
            0 => Ok(()),
            count => self.screen.say(&format!(
                "Left out: {} pasted after it.",
                counted(count, "line")
            )),
        }
    }

    fn prompt(&self) -> String {
        let table = &self.session.table;
        let mut seat = table.game().decider();
        if self.screen.is_private() {
            seat = self.session.keyboard;
        }
        match seat {
            Some(seat) => format!("{}> ", table.narrator().seat(seat)),
            None => "over> ".into(),
        }
    }

    /// The next thing to do, which may be a declaration of several lines.
    fn read(&mut self) -> Result<Line, Failure> {
        loop {
            let line = match self.read_line(&self.prompt())? {
                Line::Text(line) => line,
                other => return Ok(other),
            };
            // At a terminal, an empty line is a press of Enter.
            let is_blank = line.trim().is_empty() && !self.lines.is_terminal();
            let is_comment =
                line.trim().starts_with("//") && !self.session.table.is_in_annotation();
            if is_blank || is_comment {
                continue;
            }
            if self.session.table.is_declaration(&line) {
                return self.lines.read_rest_of_declaration(line);
            }
            return Ok(Line::Text(line));
        }
    }

    /// Whatever may be a secret answer is rubbed out of the public screen at once.
    fn read_line(&mut self, prompt: &str) -> Result<Line, Failure> {
        let is_shared = self.session.is_shared();
        let awaits_secret = self.awaits_secret()?;
        if is_shared && let Some(terminal) = self.lines.terminal() {
            terminal.forbid_yanking();
        }
        let line = self.lines.read(prompt)?;

        let may_be_answer = match &line {
            Line::Text(text) => !text.is_empty() && !text.starts_with(':'),
            Line::Cancelled => true,
            Line::End => false,
        };
        if awaits_secret && may_be_answer {
            self.rub_out()?;
        }
        Ok(line)
    }

    /// Carries out a line that has been typed on the ordinary screen.
    fn take(&mut self, line: &str) -> Result<Flow, Failure> {
        if line.trim().is_empty() && self.session.can_build_wanted_rule() {
            return self.build_rule();
        }
        if self.session.is_shared() && !self.session.table.game().is_over() {
            return self.take_in_public(line.trim());
        }
        self.lines.remember(line);
        let table = &mut self.session.table;
        let is_among_people = self.lines.is_terminal() && table.people().len() > 1;
        if is_among_people && !line.trim_start().starts_with(':') {
            let claim = table.claim(line)?;
            return self.carry_out(&claim.line);
        }
        self.carry_out(line)
    }

    fn carry_out(&mut self, line: &str) -> Result<Flow, Failure> {
        let was_in_annotation =
            self.session.table.is_in_annotation() && !self.session.is_command(line);
        let reply = self.session.submit(line);

        // The tags and comments of a PGN leave nothing new to draw.
        let is_annotation = was_in_annotation || line.starts_with(['[', '{']);
        if is_annotation && reply.is_ok() && !self.session.has_played {
            return Ok(Flow::Stay);
        }
        self.answer(reply)
    }

    fn answer(&mut self, reply: Result<Reply, Error>) -> Result<Flow, Failure> {
        match reply {
            Ok(Reply::Quit) => return Ok(Flow::Quit),
            Ok(Reply::Build) => return self.build_rule(),
            Ok(Reply::Text(text)) => self.screen.say(&text)?,
            Ok(Reply::Code(text)) => self.screen.quote(&text)?,
            Ok(Reply::Changed(text)) => {
                if !text.is_empty() {
                    self.screen.say(&text)?;
                }
                self.hold_vote()?;
                return Ok(Flow::GoOn);
            }
            Err(error) => return self.after_error(error),
        }
        Ok(Flow::Stay)
    }

    /// Some errors are part of the game, and some leave a part of the line played.
    fn after_error(&mut self, error: Error) -> Result<Flow, Failure> {
        if error.was_punished() {
            self.screen.complain(&error)?;
            return Ok(Flow::GoOn);
        }
        let is_about_rule = matches!(error.kind(), ErrorKind::Rules | ErrorKind::Unaccepted);
        let offers = self.session.table.offered_rules(self.session.last_speaker);
        if is_about_rule && !offers.is_empty() {
            return self.offer_corrections(error);
        }
        if error.kind() == ErrorKind::Unaccepted {
            self.screen.complain(&error)?;
            return Ok(Flow::Stay);
        }
        if !self.session.has_played {
            return Err(error.into());
        }
        self.survive(error.into())?;
        self.are_bots_held = true;
        Ok(Flow::GoOn)
    }

    /// Lets the bots act until a person must decide, and shows the game.
    fn go_on(&mut self) -> Done {
        let stopped = self.let_bots_act();
        if self.session.keeper.is_behind(&self.session.table) {
            self.session.keep();
        }
        self.are_bots_paused = !matches!(stopped, Ok(None));
        match stopped {
            Ok(None) | Err(Failure::Game(_)) => self.pass_script_on()?,
            Ok(Some(_)) => {}
            Err(failure) => return Err(failure),
        }
        self.draw()?;
        match stopped? {
            Some(why) => self.screen.say(&why),
            None => Ok(()),
        }
    }

    /// Whether a script is playing for several people with secrets, each in turn.
    fn takes_turns_in_script(&self) -> bool {
        !self.lines.is_terminal() && self.session.has_secrets_among_people()
    }

    fn pass_script_on(&mut self) -> Done {
        let table = &self.session.table;
        let Some(next) = table.game().decider() else {
            return Ok(());
        };
        let changes_hands = table.people().contains(&next) && self.session.keyboard != Some(next);
        if !changes_hands || !self.takes_turns_in_script() {
            return Ok(());
        }
        let name = table.narrator().seat(next).to_string();
        self.tell()?;
        self.screen
            .quote(&format!("\n---- for {name} alone ----"))?;
        self.session.keyboard = Some(next);
        Ok(())
    }
}
