//! What Tab completes.

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::{Context, Helper};

use super::commands::COMMANDS;
use crate::link::catalogue;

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
        let (typed, words): (_, Vec<String>) = match before.split_once(' ') {
            Some((":save" | ":load", _)) => return self.files.complete_path(line, at),
            Some((":play" | "use", name)) => (
                name,
                catalogue()
                    .into_iter()
                    .map(|(name, _)| name.into())
                    .collect(),
            ),
            Some((":why", attempt)) => (attempt, self.words.clone()),
            None if before.starts_with(':') => (
                before,
                COMMANDS
                    .map(|(name, takes, _)| {
                        format!("{name}{}", if takes.is_empty() { "" } else { " " })
                    })
                    .into(),
            ),
            _ => (
                before.rsplit(';').next().unwrap_or_default().trim_start(),
                self.words.clone(),
            ),
        };
        let fitting = words
            .into_iter()
            .filter(|word| word.to_lowercase().starts_with(&typed.to_lowercase()));
        Ok((
            at - typed.len(),
            fitting
                .map(|word| Pair {
                    display: word.clone(),
                    replacement: word,
                })
                .collect(),
        ))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl Helper for Completion {}
