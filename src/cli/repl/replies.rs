//! Carries out a typed line by asking the table, and puts the answer into words.

use std::collections::BTreeSet;

use houserules::view::{Choice, EntryKind, LogEntry, OpenChoices, Value};
use houserules::words::{Detail, counted, listed, printable, wrapped};
use houserules::{Cancel, Error, Job, JobOutcome, Viewer, limits};

use super::commands::{COMMANDS, ReplCommand, help, read_command};
use super::files;
use super::hints::with_terminal_hint;
use super::session::{Session, fresh_seed};
use crate::cli::arguments::Start;
use crate::cli::output::page_width;
use crate::cli::{disk, render};

pub enum Reply {
    Text(String),
    /// It is to be copied, and so is shown as it is.
    Code(String),
    /// The game has changed, and should be drawn after this text.
    Changed(String),
    Quit,
}

impl Session {
    /// Carries out one line of input, whatever it is.
    pub fn submit(&mut self, line: &str) -> Result<Reply, Error> {
        let reply = if self.is_command(line.trim()) {
            self.run_command(line.trim())
        } else {
            self.play(line).map(|()| Reply::Changed(String::new()))
        };
        reply.map_err(with_terminal_hint)
    }

    /// A move may start with a colon too. The table refuses a line that is too long.
    fn is_command(&self, line: &str) -> bool {
        if !line.starts_with(':') || line.chars().count() > limits::LINE_CHARACTERS {
            return false;
        }
        let is_known = COMMANDS.iter().any(|info| line.starts_with(info.name));
        is_known || !self.table.is_listed(self.viewer(), line)
    }

    fn play(&mut self, line: &str) -> Result<(), Error> {
        let by = self.viewer();
        if line.trim().eq_ignore_ascii_case("accept") && self.table.held_rule(by).is_some() {
            return self.table.accept_rule(by);
        }
        if let Some(job) = self.table.submit(by, line)? {
            self.run(job)?;
        }
        Ok(())
    }

    /// Runs a job here and now.
    pub fn run(&mut self, job: Job) -> Result<JobOutcome, Error> {
        self.table.finish(job.run(&Cancel::default()))
    }

    fn run_command(&mut self, line: &str) -> Result<Reply, Error> {
        let (command, rest) = read_command(line)?;
        let by = self.viewer();
        let path = disk::typed_path(rest);
        let narrator = self.table.game().narrator();
        let reply = match command {
            ReplCommand::Help => Reply::Text(help()),
            ReplCommand::Board => Reply::Changed(String::new()),
            ReplCommand::Moves => Reply::Text(self.moves(rest)?),
            ReplCommand::Why => Reply::Text(narrator.legality(&self.table.why(by, rest)?)),
            ReplCommand::Undo => Reply::Changed(self.undo()?),
            ReplCommand::Hint => Reply::Text(self.hint()?),
            ReplCommand::Rules => Reply::Text(self.table.game().rulebook(page_width())?),
            ReplCommand::House => Reply::Text(render::house_rules_text()),
            ReplCommand::Export => Reply::Text(files::export(&self.table, &path)?),
            ReplCommand::Test if rest.is_empty() => {
                Reply::Code(self.table.as_test(by, str::to_string)?)
            }
            ReplCommand::Test => Reply::Text(files::add_test(&mut self.table, by, &path)?),
            ReplCommand::Log => Reply::Text(self.story(&self.table.log(by)?, Detail::Table)),
            ReplCommand::Trace => Reply::Text(self.story(&self.table.latest(by)?, Detail::Trace)),
            ReplCommand::Eval => Reply::Text(narrator.evaluation(&self.table.evaluate(by, rest)?)),
            ReplCommand::Reload => Reply::Changed(self.reload()?),
            ReplCommand::Save => Reply::Text(files::save(&self.table, &path)?),
            ReplCommand::Load => {
                self.switch_to_table(disk::load(&path)?)?;
                let game = self.table.game();
                let moves = counted(game.input_count(), "move");
                Reply::Changed(printable(&format!(
                    "Loaded {}, after {moves}.",
                    game.title()
                )))
            }
            ReplCommand::Play => {
                let game = Start::default().game(&path.to_string_lossy(), fresh_seed()?)?;
                self.switch_to_game(game)?;
                Reply::Changed(self.welcome())
            }
            ReplCommand::Quit => Reply::Quit,
        };
        Ok(reply)
    }

    pub fn welcome(&self) -> String {
        let game = self.table.game();
        let people = self.table.people();
        let names = game.narrator().seats(&people);
        let strategies = self
            .table
            .seats()
            .filter_map(|(_, occupant)| occupant.strategy());
        let kinds: BTreeSet<_> = strategies.map(|strategy| strategy.kind).collect();
        let bots = listed(kinds.iter().map(|kind| kind.name()), "and");

        let seats = match people.len() {
            0 => "Bots play every seat.".into(),
            _ if kinds.is_empty() => "People play every seat.".into(),
            1 => format!("You are {names}, against {bots} bots."),
            _ => format!("People play {names}, and {bots} bots the rest."),
        };
        printable(&format!("{}. {seats} Type :help for help.", game.title()))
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
            let narrator = self.table.game().narrator();
            let message = format!("it is {}'s turn", narrator.seat(decision.seat));
            return Err(Error::of_input(message));
        }

        let mut moves: Vec<&Choice> = view.choices().collect();
        if !cell.is_empty() {
            let Some(cell) = view.cell(&cell.to_lowercase()) else {
                return Err(Error::of_input(format!("there is no cell `{cell}`")));
            };
            moves.retain(|choice| starting_cell(choice) == Some(&cell.name));
        }
        let mut text = String::from("There are none.");
        if !moves.is_empty() {
            text = wrapped("", &joined(&moves), page_width());
        }

        let mut asides: Vec<&Choice> = view.asides.iter().collect();
        asides.retain(|aside| Some(aside.seat) == self.speaker());
        if cell.is_empty() && !asides.is_empty() {
            text += &format!("\nAt any time: {}", joined(&asides));
        }
        Ok(text)
    }

    fn hint(&mut self) -> Result<String, Error> {
        let job = self.table.hint(self.viewer(), self.hint_strategy())?;
        Ok(match self.run(job)? {
            JobOutcome::Hint(Some(choice)) => format!("A bot would choose: {}", choice.text),
            _ => "There is no move to make.".into(),
        })
    }

    fn story(&self, entries: &[LogEntry], detail: Detail) -> String {
        let narrator = self.table.game().narrator();
        let stories = entries.iter().map(|entry| narrator.story(entry, detail));
        let lines: Vec<String> = stories.flatten().collect();
        if lines.is_empty() {
            return "Nothing has happened yet.".into();
        }
        lines.join("\n")
    }

    fn undo(&mut self) -> Result<String, Error> {
        let undone = self.table.undo(self.viewer())?;
        let what = match &undone.kind {
            EntryKind::Move(choice)
            | EntryKind::Attempt(choice)
            | EntryKind::Answer { choice, .. } => &choice.text,
            EntryKind::RuleChange(_) => "the new rule",
            _ => "the last move",
        };
        Ok(printable(&format!("Took back {what}.")))
    }

    fn reload(&mut self) -> Result<String, Error> {
        let reloaded = self.table.reload(self.viewer())?;
        self.seat_everyone()?;
        let all = counted(reloaded.inputs, "move");
        let mut text = format!("Reloaded, and replayed {} of {all}.", reloaded.replayed);
        if let Some(obstacle) = reloaded.obstacle {
            text += &format!(" It stopped {obstacle}.");
        } else if reloaded.replayed < reloaded.inputs {
            text += " It stopped at one that is no longer legal.";
        }
        Ok(text)
    }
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
