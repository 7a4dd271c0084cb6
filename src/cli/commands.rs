//! The commands that start with a colon.

use super::disk;
use super::output::page_width;
use super::session::{Session, fresh_seed};
use super::starting::Start;
use crate::analysis::validate_newest;
use crate::game::{Detail, Error, Input, check_lengths, not_added_yet};
use crate::model::{
    Problem, Severity, counted, did_you_mean, limits, listed, printable, tidy, wrapped,
};

/// Each command, what follows it, and what it does.
pub const COMMANDS: [(&str, &str, &str); 18] = [
    (":help", "", "this list"),
    (":board", "", "draw the position again"),
    (
        ":moves",
        "[CELL]",
        "the legal moves, or those from one cell",
    ),
    (":why", "MOVE", "why a move is not legal"),
    (":undo", "", "take back your last move"),
    (":hint", "", "the move that a bot would make"),
    (":rules", "", "the rules in force"),
    (":house", "", "the bundled house rules"),
    (":export", "FILE", "write the added rules as a rule file"),
    (
        ":test",
        "[FILE]",
        "the game so far as a `test` block, shown or added to a file",
    ),
    (":log", "", "the game so far"),
    (
        ":trace",
        "",
        "all that the last moves changed, hook by hook",
    ),
    (
        ":eval",
        "EXPRESSION",
        "work something out, as in `:eval count(pieces)`",
    ),
    (
        ":reload",
        "",
        "read the rule files again, and replay the game",
    ),
    (":save", "FILE", "save the game, with its rules"),
    (":load", "FILE", "go on with a saved game"),
    (":play", "GAME", "start another game"),
    (":quit", "", "leave"),
];

const EXPORTED: &str =
    "// Written by :export, which may write it again for as long as this line stands.";

pub enum Reply {
    Text(String),
    /// To be copied, and so shown as it is.
    Code(String),
    /// The game is another now, and should be drawn.
    Changed(String),
    Quit,
}

impl Session {
    /// Carries out one line of input, whatever it is.
    pub fn submit(&mut self, line: &str) -> Result<Reply, Error> {
        check_lengths(line)?;
        let line = line.trim();
        let is_command = line.starts_with(':')
            && (COMMANDS.iter().any(|(name, ..)| line.starts_with(name)) || !self.game.lists(line));
        if !is_command {
            match self.game.declaration_in(line) {
                Some(rule) if self.doubted.take().as_ref() != Some(&rule) => self.vet(rule)?,
                None if tidy(line) == "accept"
                    && let Some(rule) = self.doubted.take() =>
                {
                    return self
                        .game
                        .declare(&rule)
                        .map(|()| Reply::Changed(String::new()));
                }
                _ => {}
            }
            self.game.play_line(line, self.voice())?;
            self.doubted = None;
            return Ok(Reply::Changed(String::new()));
        }
        let (word, rest) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let word = match word.to_lowercase().as_str() {
            ":q" | ":exit" => ":quit".into(),
            ":?" | ":h" => ":help".into(),
            other => other.to_string(),
        };
        let &(command, takes, _) = COMMANDS
            .iter()
            .find(|(name, ..)| *name == word)
            .ok_or_else(|| {
                let problem = Problem::new(format!(
                    "there is no command `{}`",
                    String::from_iter(word.chars().take(40))
                ));
                problem
                    .hint("`:help` lists them")
                    .maybe_hint(did_you_mean(&word, COMMANDS.map(|(name, ..)| name)))
            })?;
        if takes.is_empty() != rest.is_empty() && !takes.starts_with('[') {
            let what = if takes.is_empty() {
                "takes nothing after it"
            } else {
                "needs something after it"
            };
            return Err(Problem::new(format!("`{command}` {what}"))
                .hint(format!(
                    "write `{}`",
                    format!("{command} {takes}").trim_end()
                ))
                .into());
        }
        self.command(command, rest)
    }

    /// A typed rule with a warning is held until its author accepts it. A winner's is tried in play
    /// too, and an error refuses it.
    fn vet(&mut self, rule: String) -> Result<(), Error> {
        if !self.game.wants_rule() {
            let Some(doubts) = self.game.doubts_about(&rule)? else {
                return Ok(());
            };
            self.doubted = Some(rule);
            return Err(doubts);
        }
        self.game.admit(&rule)?;
        let trial = self.game.trial(&rule)?;
        let mut findings = validate_newest(&trial)?;
        if !findings.has(Severity::Error) {
            if !findings.has(Severity::Warning) {
                return Ok(());
            }
            self.doubted = Some(rule);
            findings.problems.push(not_added_yet());
        }
        Err(Error::new(findings.problems, &trial.build.set.sources))
    }

    fn command(&mut self, command: &str, rest: &str) -> Result<Reply, Error> {
        let path = &disk::typed_path(rest);
        Ok(Reply::Text(match command {
            ":help" => help(),
            ":board" => return Ok(Reply::Changed(String::new())),
            ":moves" => self.moves(rest)?,
            ":why" => self.game.why(rest, self.voice())?.text,
            ":undo" => return self.undo(),
            ":hint" => {
                self.need_turn()?;
                let chosen = self
                    .bots
                    .choose(crate::bots::BotKind::Search, &mut self.game)?;
                chosen.map_or("There is no move to make.".into(), |chosen| {
                    format!("A bot would choose: {}", self.game.spell(&chosen))
                })
            }
            ":rules" => self.game.rulebook(page_width())?,
            ":house" => super::reports::house_rules(),
            ":export" => {
                disk::spare(
                    path,
                    disk::read(path, limits::FILE_BYTES)
                        .is_ok_and(|older| older.starts_with(EXPORTED)),
                )?;
                let rules = self
                    .game
                    .house_rules_file(&disk::name_for_use(&self.game.setup.game, path));
                disk::write(path, &format!("{EXPORTED}\n{rules}"))?;
                printable(&format!(
                    "Wrote the added rules to {0}. Play with them by adding `--with {0}`.",
                    path.display()
                ))
            }
            ":test" if self.viewer().is_some() && !self.game.is_over() => {
                return Err(
                    Problem::new("a test would show what the others have kept secret")
                        .hint("`--open` plays with everything face up")
                        .into(),
                );
            }
            ":test" if rest.is_empty() => {
                return Ok(Reply::Code(self.game.as_test(|rule| rule.into())?));
            }
            ":test" => {
                disk::spare(path, disk::is_rule_file(path, &self.game))?;
                let older = match path.exists() {
                    true => disk::read(path, limits::FILE_BYTES).map_err(Problem::new)?,
                    false => format!("use {}\n", disk::name_for_use(&self.game.setup.game, path)),
                };
                let test = self.game.as_test(|rule| disk::name_for_use(rule, path))?;
                let test = if older.contains("\r\n") {
                    format!("\r\n\r\n{}", test.replace('\n', "\r\n"))
                } else {
                    format!("\n\n{test}")
                };
                disk::write(path, &format!("{}{test}", older.trim_end()))?;
                printable(&format!(
                    "Added the test to {0}. Run it with `houserules test {0}`.",
                    path.display()
                ))
            }
            ":log" => self.log(0, Detail::Table),
            ":trace" => self.log(
                self.last_own_input()
                    .map_or(self.game.log.len() - 1, |input| input + 1),
                Detail::Trace,
            ),
            ":eval" => self.game.evaluate(rest, self.person(), self.viewer())?,
            ":reload" => return self.reload(),
            ":save" => {
                disk::spare(path, !disk::is_rule_file(path, &self.game))?;
                disk::write(path, &self.game.save()?)?;
                printable(&format!("Saved to {}.", path.display()))
            }
            ":load" => {
                self.switch_to(disk::load(path)?);
                return Ok(Reply::Changed(printable(&format!(
                    "Loaded {}, after {}.",
                    self.game.title(),
                    counted(self.game.inputs.len(), "move")
                ))));
            }
            ":play" => {
                self.switch_to(Start::default().game(&path.to_string_lossy(), fresh_seed()?)?);
                return Ok(Reply::Changed(self.welcome()));
            }
            _ => return Ok(Reply::Quit),
        }))
    }

    pub fn welcome(&self) -> String {
        let people = listed(
            self.humans
                .iter()
                .map(|&seat| self.game.components().seat_name(seat)),
            "and",
        );
        let bots = self
            .game
            .components()
            .seats()
            .filter(|seat| !self.humans.contains(seat))
            .map(|seat| self.bot_at(seat));
        let bots = listed(
            std::collections::BTreeSet::from_iter(bots)
                .into_iter()
                .map(|kind| kind.name()),
            "and",
        );
        let seats = match self.humans.len() {
            0 => "Bots play every seat.".into(),
            all if all == self.game.seats().len() => "People play every seat.".into(),
            1 => format!("You are {people}, against {bots} bots."),
            _ => format!("People play {people}, and {bots} bots the rest."),
        };
        printable(&format!(
            "{}. {seats} Type :help for help.",
            self.game.title()
        ))
    }

    fn need_turn(&self) -> Result<(), Error> {
        match (self.game.decider(), self.viewer()) {
            (None, _) => Err(Problem::new("the game is over").into()),
            (Some(decider), Some(viewer)) if decider != viewer => Err(Problem::new(format!(
                "it is {}'s turn",
                self.game.components().seat_name(decider)
            ))
            .into()),
            _ => Ok(()),
        }
    }

    fn moves(&mut self, cell: &str) -> Result<String, Error> {
        self.need_turn()?;
        let (mut legal, board) = (self.game.legal.clone(), &self.game.components().board);
        if !cell.is_empty() {
            let cell = board
                .cell_named(&cell.to_lowercase())
                .ok_or_else(|| Problem::new(format!("there is no cell `{cell}`")))?;
            legal = self.game.moves_from(cell);
        }
        let moves = if legal.is_empty() {
            "There are none.".into()
        } else {
            wrapped("", &self.game.spell_all(&legal).join(", "), page_width())
        };
        let asides = self
            .person()
            .or(self.game.decider())
            .filter(|_| cell.is_empty())
            .map(|seat| self.game.asides(seat))
            .unwrap_or_default();
        Ok(if asides.is_empty() {
            moves
        } else {
            format!(
                "{moves}\nAt any time: {}",
                self.game.spell_all(&asides).join(", ")
            )
        })
    }

    fn log(&self, from: usize, detail: Detail) -> String {
        let lines: Vec<_> = self.game.log[from..]
            .iter()
            .flat_map(|entry| self.game.story(entry, self.viewer(), detail))
            .collect();
        if lines.is_empty() {
            "Nothing has happened yet.".into()
        } else {
            lines.join("\n")
        }
    }

    /// With no people, the last input of all.
    fn last_own_input(&self) -> Option<usize> {
        let is_own = |entry: &crate::game::Entry| {
            self.humans.is_empty()
                || entry
                    .by
                    .as_ref()
                    .is_none_or(|(seat, _)| self.humans.contains(seat))
        };
        self.game.log[1..].iter().rposition(is_own)
    }

    fn undo(&mut self) -> Result<Reply, Error> {
        if self.takes_turns_in_secret() {
            return Err(
                Problem::new("there is no undo when several people have secrets")
                    .hint("`--open` plays with everything face up")
                    .into(),
            );
        }
        if self.viewer().is_some() && self.game.is_over() {
            return Err(
                Problem::new("there is no undo once the secrets have been shown")
                    .hint("`:play GAME` starts another")
                    .into(),
            );
        }
        let last = self
            .last_own_input()
            .ok_or_else(|| Problem::new("there is nothing to undo"))?;
        let undone = match &self.game.inputs[last] {
            Input::Move(_, text)
            | Input::Alike(_, text, _)
            | Input::Trusted(_, text, _)
            | Input::Attempt(_, text) => text.clone(),
            Input::Declare(_) | Input::Overlay(_) => "the new rule".into(),
        };
        self.switch_to(self.game.rewound(last)?);
        Ok(Reply::Changed(format!("Took back {undone}.")))
    }

    fn reload(&mut self) -> Result<Reply, Error> {
        let (game, stopped) = self.game.reloaded()?;
        let (kept, all) = (game.inputs.len(), self.game.inputs.len());
        // Why another seat's move is no longer legal is that seat's business.
        let why = stopped.map(|error| {
            if self.viewer().is_some() {
                "It stopped at one that is no longer legal.".into()
            } else {
                format!("It stopped {error}.")
            }
        });
        self.switch_to(game);
        Ok(Reply::Changed(
            format!(
                "Reloaded, and replayed {kept} of {}. {}",
                counted(all, "move"),
                why.unwrap_or_default()
            )
            .trim_end()
            .into(),
        ))
    }
}

fn help() -> String {
    let commands =
        COMMANDS.map(|(name, takes, does)| format!("  {:18}{does}\n", format!("{name} {takes}")));
    format!(
        "Type a move, such as `e2e4`, `play Qd` or `pass`. Put `;` between several, and `SEAT:` before one \
         to name who makes it. Tab completes moves and commands.\n\n{}\n\
         A line that starts with `rule`, `replace`, `repeal` or `use` changes the rules from now on.",
        commands.concat()
    )
}
