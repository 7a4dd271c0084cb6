//! Carries out a typed line by asking the table, and puts the answer into words.

use houserules::words::{Detail, Plain, own_picture, printable, wrapped};
use houserules::{Error, Job, JobOutcome, Seat, Strategy, Viewer, limits};

use super::commands::{COMMANDS, ReplCommand, help, read_command};
use super::files;
use super::hints::with_terminal_hint;
use super::seating::set_level;
use super::session::Session;
use crate::cli::arguments::Bots;
use crate::cli::output::page_width;
use crate::cli::{disk, interrupt, render};
use houserules::view::{Choice, EntryKind, LogEntry, OpenChoices, PickBounds, SeatView, Value};

pub enum Reply {
    Text(String),
    /// It is to be copied, and so is shown as it is.
    Code(String),
    /// The game has changed, and should be drawn after this text.
    Changed(String),
    /// A rule is to be built, which takes several lines.
    Build,
    Quit,
}

impl Session {
    /// Carries out one line of input, whatever it is.
    pub fn submit(&mut self, line: &str) -> Result<Reply, Error> {
        self.submit_as(self.host(), line)
    }

    /// Carries out a line, in which any move is that viewer's. The game is then kept.
    pub fn submit_as(&mut self, by: Viewer, line: &str) -> Result<Reply, Error> {
        self.has_played = false;
        self.last_speaker = by;
        if !self.is_command(line.trim()) {
            return self.change_game(|session| session.play_or_declare(by, line));
        }
        let reply = self.run_command(line.trim());
        if matches!(reply, Ok(Reply::Changed(_))) {
            self.keep();
        }
        reply.map_err(with_terminal_hint)
    }

    /// Adds one of the rules that a viewer has been offered.
    pub fn take_offer(&mut self, by: Viewer, index: usize) -> Result<Reply, Error> {
        self.change_game(|session| session.table.take_offer(by, index))
    }

    /// A move may start with a colon too. The table refuses a line that is too long.
    pub fn is_command(&self, line: &str) -> bool {
        if !line.starts_with(':') || line.chars().count() > limits::LINE_CHARACTERS {
            return false;
        }
        let is_known = COMMANDS.iter().any(|info| line.starts_with(info.name));
        is_known || !self.table.is_in_annotation() && !self.table.is_listed(self.viewer(), line)
    }

    /// Does something that may add to the game's log even if it then fails, and keeps the game.
    fn change_game(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<(), Error>,
    ) -> Result<Reply, Error> {
        let inputs_before = self.table.game().input_count();
        let had_secrets = self.table.keeps_secrets();
        let played = work(self);

        self.has_played = self.table.game().input_count() > inputs_before;
        self.is_worth_keeping |= self.has_played;
        if self.table.keeps_secrets() != had_secrets {
            self.settle_in();
        }
        if self.has_played || played.is_ok() {
            self.keep();
        }
        played.map_err(with_terminal_hint)?;
        Ok(Reply::Changed(String::new()))
    }

    fn play_or_declare(&mut self, by: Viewer, line: &str) -> Result<(), Error> {
        if let Some(job) = self.table.submit(by, &with_path_quoted(line))? {
            self.run(job)?;
        }
        Ok(())
    }

    /// Runs a job here and now, until it is done or Ctrl-C comes.
    pub fn run(&mut self, job: Job) -> Result<JobOutcome, Error> {
        self.table.finish(job.run(&interrupt::next()))
    }

    fn run_command(&mut self, line: &str) -> Result<Reply, Error> {
        use ReplCommand::{Load, Play, Restart};
        let typed = read_command(line)?;
        if matches!(typed.command, Load | Play | Restart) && !typed.is_forced {
            self.check_may_leave(typed.name)?;
        }

        let rest = typed.rest;
        let by = self.viewer();
        let path = disk::typed_path(rest);
        let narrator = self.table.narrator();
        let reply = match typed.command {
            ReplCommand::Help => Reply::Text(help()),
            ReplCommand::Board => Reply::Changed(String::new()),
            ReplCommand::Me => Reply::Text(self.own_things(rest)?),
            ReplCommand::Moves => Reply::Text(self.moves(rest)?),
            ReplCommand::Why => Reply::Text(narrator.legality(&self.table.why(self.host(), rest)?)),
            ReplCommand::Undo => Reply::Changed(self.undo(rest)?),
            ReplCommand::Hint => Reply::Text(self.hint()?),
            ReplCommand::Rules => Reply::Text(self.rulebook(rest)?),
            ReplCommand::House => Reply::Text(render::house_rules_text()),
            ReplCommand::Build => Reply::Build,
            ReplCommand::Export => Reply::Text(self.own_work.export(
                &*self.table.known_game(by)?,
                &path,
                typed.is_forced,
            )?),
            ReplCommand::Test if rest.is_empty() => {
                Reply::Code(self.table.as_test(by, str::to_string)?)
            }
            ReplCommand::Test => Reply::Text(files::add_test(&mut self.table, by, &path)?),
            ReplCommand::Log => {
                let entries = self.table.log(by)?;
                Reply::Text(or_nothing_yet(self.story_of(&entries)?))
            }
            ReplCommand::Trace => Reply::Text(self.trace(&self.table.latest(by)?)),
            ReplCommand::Eval => {
                Reply::Text(narrator.evaluation(&self.table.evaluate(self.host(), rest)?))
            }
            ReplCommand::Fen => Reply::Code(self.table.fen(by)?),
            ReplCommand::Pgn => Reply::Code(self.table.pgn(by)?),
            ReplCommand::Reload => Reply::Changed(self.reload()?),
            ReplCommand::Save => {
                Reply::Text(self.own_work.save(&self.table, &path, typed.is_forced)?)
            }
            ReplCommand::Load => Reply::Changed(self.load(rest)?),
            ReplCommand::Play => {
                self.play_another(rest)?;
                Reply::Changed(self.welcome())
            }
            ReplCommand::Restart => {
                self.restart(rest)?;
                Reply::Changed("The game starts again.".into())
            }
            ReplCommand::Level => Reply::Changed(self.change_level(rest)?),
            ReplCommand::Quit => Reply::Quit,
        };
        Ok(reply)
    }

    pub fn person_named(&self, name: &str) -> Result<Seat, Error> {
        let seat = self.table.seat(name)?;
        if !self.table.people().contains(&seat) {
            return Err(Error::of_input(format!(
                "{name} is a bot, and shows nobody its secrets"
            )));
        }
        Ok(seat)
    }

    fn rulebook(&self, rest: &str) -> Result<String, Error> {
        let has_names = rest.eq_ignore_ascii_case("names");
        if !has_names && !rest.is_empty() {
            let error = Error::of_input("only `names` can follow :rules");
            return Err(error.with_hint("type :rules, or :rules names"));
        }
        let book = self.table.known_game(self.viewer())?.full_rulebook()?;
        Ok(book.text(page_width(), has_names))
    }

    /// What a person holds, and the lines that the rules show them.
    fn own_things(&mut self, name: &str) -> Result<String, Error> {
        let mut seat = self.speaker().or(self.person_to_act());
        if !name.is_empty() {
            seat = Some(self.person_named(name)?);
        }
        let Some(seat) = seat else {
            return Err(Error::of_input("no person is playing"));
        };
        if self.viewer().seat().is_some_and(|own| own != seat) && !self.table.game().is_over() {
            return Err(Error::of_input("that is another seat's business"));
        }
        let view = self.table.view(Viewer::Seat(seat))?;
        Ok(own_picture(&view, seat, &self.table.narrator(), &Plain))
    }

    fn change_level(&mut self, typed: &str) -> Result<String, Error> {
        let top = Strategy::TOP_LEVEL;
        let Some(level) = typed.parse().ok().filter(|level| (1..=top).contains(level)) else {
            return Err(Error::of_input(format!(
                "a level is a number from 1 to {top}"
            )));
        };
        set_level(&mut self.table, level)?;
        self.seating.bots = Bots::default();
        Ok(format!("The bots play at level {level}."))
    }

    /// The legal moves, or with the name of a cell, those that start there.
    fn moves(&mut self, cell: &str) -> Result<String, Error> {
        // A program that plays one seat of an open game may still ask for another's moves.
        let mut by = self.viewer();
        if !self.table.keeps_secrets() {
            by = Viewer::All;
        }
        let view = self.table.view(by)?;
        let Some(decision) = view.decisions.first() else {
            return Err(Error::of_input("the game is over"));
        };
        if decision.choices == OpenChoices::Unseen {
            let narrator = self.table.narrator();
            let message = format!("it is {}'s turn", narrator.seat(decision.seat));
            return Err(Error::of_input(message));
        }

        let mut moves: Vec<&Choice> = decision.listed().iter().collect();
        if !cell.is_empty() {
            let Some(cell) = view.cell(&cell.to_lowercase()) else {
                return Err(Error::of_input(format!("there is no cell `{cell}`")));
            };
            moves.retain(|choice| starting_cell(choice) == Some(&cell.name));
        }
        let mut text = String::from("There are none.");
        if !moves.is_empty() {
            text = wrapped("", &self.with_bounds(&view, &moves), page_width());
        }

        let mut asides: Vec<&Choice> = view.asides.iter().collect();
        asides.retain(|aside| Some(aside.seat) == self.speaker());
        if cell.is_empty() && !asides.is_empty() {
            text += &format!("\nAt any time: {}", self.with_bounds(&view, &asides));
        }
        Ok(text)
    }

    /// Some choices in a row. Those that make up a long choice give way to its bounds.
    fn with_bounds(&self, view: &SeatView, choices: &[&Choice]) -> String {
        let narrator = self.table.narrator();
        let mut rest = choices.to_vec();
        let mut parts = Vec::new();
        for open in &view.bounds {
            let ways = rest.iter().filter(|choice| open.covers(choice)).count();
            let is_range = match open.bounds {
                PickBounds::Amount { least, most, .. } => {
                    ways > 2 && ways as i64 > i64::from(most) - i64::from(least)
                }
                _ => false,
            };
            if ways > 0 && (!open.is_listed || is_range) {
                rest.retain(|choice| !open.covers(choice));
                parts.push(narrator.bounds(open));
            }
        }
        if !rest.is_empty() {
            parts.insert(0, joined(&rest));
        }
        parts.join(", ")
    }

    fn hint(&mut self) -> Result<String, Error> {
        if self.table.game().wants_rule() {
            return Ok("A bot would put one together, as `:build` does.".into());
        }
        let job = self.table.hint(self.host(), self.hint_strategy())?;
        Ok(match self.run(job)? {
            JobOutcome::Hint(Some(choice)) => format!("A bot would choose: {}", choice.text),
            _ => "There is no move to make.".into(),
        })
    }

    fn trace(&self, entries: &[LogEntry]) -> String {
        let narrator = self.table.game().narrator();
        let accounts = entries
            .iter()
            .map(|entry| narrator.transcript(entry, Detail::Trace));
        or_nothing_yet(accounts.flatten().collect())
    }

    fn undo(&mut self, what: &str) -> Result<String, Error> {
        if what == "reload" || what.is_empty() && self.table.has_reload_changed_game() {
            return self.undo_reload();
        }
        if !what.is_empty() {
            let error = Error::of_input("`:undo` takes back one thing at a time");
            return Err(error.with_hint("write `:undo`, or `:undo reload`"));
        }
        let undone = self.table.undo(self.host())?;
        let what = match &undone.kind {
            EntryKind::Move(choice)
            | EntryKind::Attempt(choice)
            | EntryKind::Answer { choice, .. } => &choice.text,
            EntryKind::RuleChange(_) => "the new rule",
            _ => "the last move",
        };
        Ok(printable(&format!("Took back {what}.")))
    }
}

fn or_nothing_yet(lines: Vec<String>) -> String {
    if lines.is_empty() {
        return "Nothing has happened yet.".into();
    }
    lines.join("\n")
}

/// A `use` of a path as Tab completes it or as a shell takes it, which a rule file would quote.
fn with_path_quoted(line: &str) -> String {
    let Some(typed) = line.trim().strip_prefix("use ") else {
        return line.into();
    };
    let typed = typed.trim_start();
    let is_for_shell = typed.starts_with(['~', '\'']) || typed.contains("\\ ");
    if !is_for_shell || typed.contains('\n') {
        return line.into();
    }
    let path = disk::typed_path(typed);
    format!("use \"{}\"", path.to_string_lossy().replace('\\', "/"))
}

/// The first cell that a move picks, or that of the first piece.
fn starting_cell(choice: &Choice) -> Option<&String> {
    choice.action.as_ref()?;
    for argument in &choice.arguments {
        match &argument.value {
            Value::Cell(cell) => return Some(cell),
            Value::Piece(_, cell) => return cell.as_ref(),
            _ => {}
        }
    }
    None
}

fn joined(choices: &[&Choice]) -> String {
    let texts: Vec<&str> = choices.iter().map(|choice| choice.text.as_str()).collect();
    texts.join(", ")
}
