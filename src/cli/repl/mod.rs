//! The REPL and `play --json`, which are both clients of a `Table`.
//!
//! This file has the REPL's loop: it reads a line, carries it out, lets the bots act, and draws.

mod colours;
mod commands;
mod files;
mod hints;
mod json;
mod lines;
mod lobby;
mod pipe;
mod replies;
mod session;
mod tab;

use houserules::bundled::{house_rules, short_name};
use houserules::editor::BracketCounter;
use houserules::view::{DecisionKind, SeatView};
use houserules::words::{Palette, Plain, Storyteller, listed, picture};
use houserules::{Error, ErrorKind, JobOutcome, NextStep, limits};

use super::arguments::Play;
use super::interrupt;
use super::output::{Done, Failure, complain, say, say_fitted, stdout_has_colour};
use colours::Colours;
pub use json::play_json;
use lines::{Line, Lines};
pub use lobby::lobby;
use replies::Reply;
use session::Session;

pub struct Repl {
    session: Session,
    lines: Lines,
    palette: &'static dyn Palette,
}

pub fn play(play: &Play) -> Done {
    Repl::run(Session::start(play)?, Lines::open()?)
}

impl Repl {
    fn run(session: Session, lines: Lines) -> Done {
        let mut palette: &dyn Palette = &Plain;
        if lines.is_terminal() {
            interrupt::catch()?;
            if stdout_has_colour() {
                palette = &Colours;
            }
        }
        let mut repl = Repl {
            session,
            lines,
            palette,
        };

        say_fitted(&repl.session.welcome())?;
        let mut outcome = repl.go_on();
        loop {
            // An error ends a script, but a person can try again.
            match outcome {
                Err(Failure::Game(error)) if repl.lines.is_terminal() => complain(&error),
                other => other?,
            }
            let Some(line) = repl.read()? else {
                return Ok(());
            };
            let inputs_before = repl.session.table.game().input_count();
            outcome = match repl.session.submit(&line) {
                Ok(Reply::Quit) => return Ok(()),
                Ok(Reply::Text(text)) => say_fitted(&text),
                Ok(Reply::Code(text)) => say(&text),
                Ok(Reply::Changed(text)) if text.is_empty() => repl.go_on(),
                Ok(Reply::Changed(text)) => say_fitted(&text).and_then(|()| repl.go_on()),
                Err(error) => repl.after_error(error, inputs_before),
            };
        }
    }

    /// Some errors are part of the game, and some leave a part of the line played.
    fn after_error(&mut self, error: Error, inputs_before: usize) -> Done {
        let has_played = self.session.table.game().input_count() > inputs_before;
        if error.was_punished() || has_played && self.lines.is_terminal() {
            complain(&error);
            return self.go_on();
        }
        if error.kind() == ErrorKind::Unaccepted {
            complain(&error);
            return Ok(());
        }
        Err(error.into())
    }

    /// The next thing to do, unless the input has ended.
    fn read(&mut self) -> Result<Option<String>, Failure> {
        let turn = self.session.table.game().turn().unwrap_or("over");
        let prompt = format!("{turn}> ");
        loop {
            let line = match self.lines.read(&prompt)? {
                Line::End => return Ok(None),
                Line::Cancelled => continue,
                Line::Text(line) => line,
            };
            // At a terminal, an empty line lets the bots go on.
            let is_blank = line.trim().is_empty() && !self.lines.is_terminal();
            if is_blank || line.trim().starts_with("//") {
                continue;
            }
            if !self.session.table.is_declaration(&line) {
                return Ok(Some(line));
            }
            if let Some(declaration) = self.read_rest_of_declaration(line)? {
                return Ok(Some(declaration));
            }
        }
    }

    /// A declaration goes on until its brackets are closed, unless it is cancelled.
    fn read_rest_of_declaration(&mut self, mut text: String) -> Result<Option<String>, Failure> {
        let mut brackets = BracketCounter::default();
        brackets.feed(&text);
        while text.len() <= limits::FILE_BYTES {
            let is_open = brackets.is_unfinished();
            // A script may put a rule's brace on the next line.
            let may_have_body = !self.lines.is_terminal() && text.trim_end().ends_with('"');
            if !is_open && !may_have_body {
                break;
            }
            let line = match self.lines.read("  ... ")? {
                Line::End => break,
                Line::Cancelled => return Ok(None),
                Line::Text(line) => line,
            };
            if !is_open && !line.trim_start().starts_with(['{', '"']) {
                self.lines.unread(line);
                break;
            }
            brackets.feed(&line);
            text.push('\n');
            text += &line;
        }
        Ok(Some(text))
    }

    /// Lets the bots act until a person must decide, and shows that person the game.
    fn go_on(&mut self) -> Done {
        let stopped = self.let_bots_act();
        match stopped {
            Ok(None) | Err(Failure::Game(_)) => self.hand_over()?,
            Ok(Some(_)) => {}
            Err(failure) => return Err(failure),
        }
        self.draw()?;
        match stopped? {
            Some(why) => say(&why),
            None => Ok(()),
        }
    }

    /// Says why, if they stop before a person must decide.
    fn let_bots_act(&mut self) -> Result<Option<String>, Failure> {
        interrupt::forget();
        loop {
            let job = match self.session.table.what_next() {
                NextStep::Bot(job) => job,
                NextStep::ChanceToSpeak => {
                    self.wait_for_asides()?;
                    continue;
                }
                NextStep::Unfinished(moves) => {
                    let why = format!("The round is unfinished after {moves} moves by bots alone.");
                    return Ok(Some(why));
                }
                _ => return Ok(None),
            };

            if !self.session.takes_turns_in_secret() {
                self.tell()?;
            }
            if interrupt::has_come() {
                let why = "The bots have paused. Press Enter to let them go on.";
                return Ok(Some(why.into()));
            }
            if let JobOutcome::MovedAtRandom(fault) = self.session.run(job)? {
                complain(&fault);
                say("A bot met that fault as it thought, and has moved at random.")?;
            }
        }
    }

    /// Gives people a moment to speak before a bot does.
    fn wait_for_asides(&mut self) -> Done {
        self.tell()?;
        while let Line::Text(line) = self.lines.read("Anything to say? (Enter goes on) ")? {
            if self.session.table.is_aside(self.session.viewer(), &line) {
                self.session.submit(&line)?;
                break;
            }
            if line.trim().is_empty() || !self.lines.is_terminal() {
                self.lines.unread(line);
                break;
            }
            say("Only an aside can be made now.")?;
        }
        Ok(())
    }

    /// Passes the keyboard to whoever must decide, with the screen wiped in between.
    fn hand_over(&mut self) -> Done {
        let table = &self.session.table;
        let Some(next) = table.game().decider() else {
            return Ok(());
        };
        let changes_hands = table.people().contains(&next) && self.session.keyboard != Some(next);
        if !changes_hands || !self.session.takes_turns_in_secret() {
            return Ok(());
        }

        let name = table.game().narrator().seat(next).to_string();
        self.tell()?;
        if self.lines.is_terminal() {
            self.lines
                .read(&format!("Press Enter to clear the screen for {name}. "))?;
            self.lines.wipe()?;
            self.lines
                .read(&format!("{name}, press Enter when only you can see. "))?;
        } else {
            say(&format!("\n---- for {name} alone ----"))?;
        }
        self.session.keyboard = Some(next);
        Ok(())
    }

    fn tell(&mut self) -> Done {
        let view = self.session.table.view(self.session.viewer())?;
        let storyteller = Storyteller::new(&self.session.table.narrator(), &view);
        for entry in self.session.news()? {
            for paragraph in storyteller.tell(&entry) {
                say_fitted(&paragraph)?;
            }
        }
        Ok(())
    }

    fn draw(&mut self) -> Done {
        self.tell()?;
        let view = self.session.table.view(self.session.viewer())?;
        let board = picture(&view, &self.session.table.narrator(), self.palette);
        say_fitted(&format!("\n{board}{}", self.what_is_wanted(&view)))?;
        self.lines.offer(self.completions(&view));
        if self.lines.is_terminal() {
            say("")?;
        }
        Ok(())
    }

    /// The question that is waiting, or the result.
    fn what_is_wanted(&self, view: &SeatView) -> String {
        let game = self.session.table.game();
        let narrator = game.narrator();
        if let Some(winners) = &view.winners {
            return format!(
                "\n{} Its seed was {}.\n",
                narrator.result(winners),
                game.seed()
            );
        }

        let mut text = String::new();
        for decision in &view.decisions {
            let Some(mut question) = narrator.question(decision) else {
                continue;
            };
            let options = decision.listed().iter().map(|choice| &choice.text);
            if decision.kind == DecisionKind::Rule {
                question += " `:house` lists ours.";
            } else if !decision.listed().is_empty() {
                question += &format!(" Type {}.", listed(options, "or"));
            }
            text += &format!("\n{question}\n");
        }
        text
    }

    fn completions(&self, view: &SeatView) -> Vec<String> {
        let mut words: Vec<String> = view.choices().map(|choice| choice.text.clone()).collect();
        if self.session.table.game().wants_rule() {
            words.extend(
                house_rules()
                    .into_iter()
                    .map(|name| short_name(name).into()),
            );
        }
        for aside in &view.asides {
            if Some(aside.seat) == self.session.speaker() {
                words.push(aside.text.clone());
            }
        }
        words
    }
}
