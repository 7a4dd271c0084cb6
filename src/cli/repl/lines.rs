//! Lines of input, from a person or from a pipe.

use std::io::{self, IsTerminal};

use houserules::editor::BracketCounter;
use houserules::limits;

use super::pipe::Pipe;
use super::terminal::Terminal;
use crate::cli::output::Failure;

pub enum Line {
    Text(String),
    Cancelled,
    End,
}

pub enum Lines {
    Terminal(Box<Terminal>),
    Pipe(Pipe),
}

impl Lines {
    pub fn piped() -> Lines {
        Lines::Pipe(Pipe::new())
    }

    pub fn open() -> io::Result<Lines> {
        if !io::stdin().is_terminal() {
            return Ok(Lines::piped());
        }
        Ok(Lines::Terminal(Box::new(Terminal::open()?)))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Lines::Terminal(_))
    }

    pub fn terminal(&mut self) -> Option<&mut Terminal> {
        match self {
            Lines::Terminal(terminal) => Some(terminal),
            Lines::Pipe(_) => None,
        }
    }

    /// Sets what Tab completes.
    pub fn offer(&mut self, words: Vec<String>) {
        if let Some(terminal) = self.terminal() {
            terminal.offer(words);
        }
    }

    /// Adds a line to the history.
    pub fn remember(&mut self, line: &str) {
        if let Some(terminal) = self.terminal() {
            terminal.remember(line);
        }
    }

    /// Puts a line back, to be read again.
    pub fn unread(&mut self, line: String) {
        match self {
            Lines::Terminal(terminal) => terminal.unread(line),
            Lines::Pipe(pipe) => pipe.unread(line),
        }
    }

    pub fn read(&mut self, prompt: &str) -> Result<Line, Failure> {
        match self {
            Lines::Terminal(terminal) => Ok(terminal.read(prompt)?),
            Lines::Pipe(pipe) => pipe.line(),
        }
    }

    /// Reads on from the first line of a declaration, until its brackets are closed.
    pub fn read_rest_of_declaration(&mut self, mut text: String) -> Result<Line, Failure> {
        let mut brackets = BracketCounter::default();
        brackets.feed(&text);
        while text.len() <= limits::FILE_BYTES {
            let is_open = brackets.is_unfinished();
            // A script or a paste may put a rule's brace on the next line.
            let may_have_body = self.has_more_at_hand() && text.trim_end().ends_with('"');
            if !is_open && !may_have_body {
                break;
            }
            let line = match self.read("  ... ")? {
                Line::End => break,
                Line::Cancelled => return Ok(Line::Cancelled),
                Line::Text(line) => line,
            };
            // Whoever has forgotten a bracket presses Enter again, and is then told of it.
            if self.is_terminal() && line.trim().is_empty() {
                break;
            }
            if !is_open && !line.trim_start().starts_with(['{', '"']) {
                self.unread(line);
                break;
            }
            brackets.feed(&line);
            text.push('\n');
            text += &line;
        }
        Ok(Line::Text(text))
    }

    /// Whether another line can be read without asking anyone for it.
    fn has_more_at_hand(&self) -> bool {
        match self {
            Lines::Terminal(terminal) => terminal.next_line().is_some(),
            Lines::Pipe(_) => true,
        }
    }
}
