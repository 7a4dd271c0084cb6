//! What Tab completes.

use houserules::bundled::catalogue;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::commands::{COMMANDS, Takes};

#[derive(Default)]
pub struct Completion {
    /// The moves and asides that are open, or in the lobby, the games.
    words: Vec<String>,
    files: FilenameCompleter,
}

impl Completion {
    pub fn new(words: Vec<String>) -> Completion {
        Completion {
            words,
            files: FilenameCompleter::new(),
        }
    }
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..at];
        let (typed, words) = match before.split_once(' ') {
            Some((":save" | ":save!" | ":load" | ":export" | ":export!" | ":test", _)) => {
                return self.files.complete_path(line, at);
            }
            Some((":play" | "use", name)) => {
                let (start, mut candidates) = self.files.complete_path(line, at)?;
                // A quotation mark or a space makes it a path.
                if start == at - name.len() {
                    candidates.extend(starting_with(name, bundled_names()));
                }
                return Ok((start, candidates));
            }
            Some((":why", attempt)) => (attempt, self.words.clone()),
            None if before.starts_with(':') => (before, command_names()),
            _ => {
                let last_move = before.rsplit(';').next().unwrap_or_default();
                (last_move.trim_start(), self.words.clone())
            }
        };

        Ok((at - typed.len(), starting_with(typed, words)))
    }
}

fn starting_with(typed: &str, words: Vec<String>) -> Vec<Pair> {
    let start = typed.to_lowercase();
    let mut candidates = Vec::new();
    for word in words {
        if word.to_lowercase().starts_with(&start) {
            candidates.push(Pair {
                display: word.clone(),
                replacement: word,
            });
        }
    }
    candidates
}

fn bundled_names() -> Vec<String> {
    let names = catalogue().into_iter().map(|entry| entry.name.into());
    names.collect()
}

/// A command that takes something is completed with the space before it.
fn command_names() -> Vec<String> {
    let mut names = Vec::new();
    for info in &COMMANDS {
        let space = if info.takes == Takes::Nothing {
            ""
        } else {
            " "
        };
        names.push(format!("{}{space}", info.name));
    }
    names
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}

impl Validator for Completion {}

impl Helper for Completion {}
