//! `houserules test --review`: asks about each test whose transcript has changed.

use std::io::{self, BufRead};
use std::path::Path;

use houserules::words::printable;

use crate::cli::output::{Failure, say};
use crate::cli::render::transcript_changes;

const QUESTION: &str = "Accept it? y: yes, n: no, a: this and all the rest, q: none of the rest";

/// Takes the user's answers from standard input.
#[derive(Default)]
pub struct Reviewer {
    /// The answer to all that is left, once one has been given.
    standing_answer: Option<bool>,
}

impl Reviewer {
    /// The snapshot to keep: the old one, with each change that the user accepts.
    pub fn review(&mut self, snapshot: &Path, old: &str, new: &str) -> Result<String, Failure> {
        let mut unmatched = tests_of(old);
        // A file that has no snapshot yet is asked about once.
        if unmatched.is_empty() {
            let is_accepted = self.accepts(snapshot, old, new)?;
            return Ok(if is_accepted { new } else { old }.into());
        }

        let mut kept = Vec::new();
        for test in tests_of(new) {
            let namesake = unmatched
                .iter()
                .position(|old| old.lines().next() == test.lines().next());
            let earlier = namesake.map(|index| unmatched.remove(index));
            if earlier == Some(test) || self.accepts(snapshot, earlier.unwrap_or_default(), test)? {
                kept.push(test);
            } else {
                kept.extend(earlier);
            }
        }
        for removed in unmatched {
            if !self.accepts(snapshot, removed, "")? {
                kept.push(removed);
            }
        }
        Ok(kept.join("\n\n") + "\n")
    }

    fn accepts(&mut self, snapshot: &Path, old: &str, new: &str) -> Result<bool, Failure> {
        if let Some(answer) = self.standing_answer {
            return Ok(answer);
        }
        let what = match (old, new) {
            ("", _) => "is new",
            (_, "") => "is gone",
            _ => "has changed",
        };
        let ended = |text: &str| {
            if text.is_empty() {
                String::new()
            } else {
                format!("{}\n", text.trim_end())
            }
        };
        let changes = transcript_changes(&ended(old), &ended(new));
        say(&printable(&format!(
            "\nIn {}, this {what}:\n{changes}",
            snapshot.display()
        )))?;
        loop {
            say(QUESTION)?;
            // At the end of the input, nothing more is accepted.
            let answer = io::stdin().lock().lines().next().transpose()?;
            match answer
                .as_deref()
                .unwrap_or("q")
                .trim()
                .to_lowercase()
                .as_str()
            {
                "y" | "yes" | "accept" => return Ok(true),
                "n" | "no" | "r" | "reject" => return Ok(false),
                "a" | "all" => return Ok(*self.standing_answer.insert(true)),
                "q" | "quit" => return Ok(*self.standing_answer.insert(false)),
                _ => {}
            }
        }
    }
}

/// The transcript of each test in a snapshot. Only a title starts at the margin.
fn tests_of(snapshot: &str) -> Vec<&str> {
    let mut tests = Vec::new();
    let mut rest = snapshot.trim_end();
    while !rest.is_empty() {
        let end = rest
            .find("\ntest \"")
            .map_or(rest.len(), |line_end| line_end + 1);
        tests.push(rest[..end].trim_end());
        rest = &rest[end..];
    }
    tests
}
