//! Lines of input, from a person or from a pipe.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::pipe::Pipe;
use super::tab::Completion;
use crate::cli::output::Failure;

pub enum Line {
    Text(String),
    Cancelled,
    End,
}

pub enum Lines {
    Terminal(Box<Editor<Completion, FileHistory>>),
    Pipe(Pipe),
}

fn history_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".houserules_history"))
}

impl Lines {
    pub fn piped() -> Lines {
        Lines::Pipe(Pipe::new())
    }

    pub fn open() -> io::Result<Lines> {
        if !io::stdin().is_terminal() {
            return Ok(Lines::piped());
        }
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .auto_add_history(true)
            .build();
        let mut editor = Editor::with_config(config).map_err(io::Error::other)?;
        editor.set_helper(Some(Completion::default()));
        // History is a convenience, which a missing or read-only home only does without.
        history_file().map(|file| editor.load_history(&file));
        Ok(Lines::Terminal(Box::new(editor)))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Lines::Terminal(_))
    }

    pub fn offer(&mut self, words: Vec<String>) {
        if let Lines::Terminal(editor) = self {
            editor.set_helper(Some(Completion::new(words)));
        }
    }

    /// Leaves nothing of one person's turn for the next to find, on the screen or in the history.
    pub fn wipe(&mut self) -> io::Result<()> {
        let Lines::Terminal(editor) = self else {
            return Ok(());
        };
        editor.set_helper(Some(Completion::default()));
        editor
            .clear_history()
            .and_then(|()| editor.clear_screen())
            .map_err(io::Error::other)?;
        io::Write::write_all(&mut io::stdout(), b"\x1b[3J")
    }

    /// A piped line goes back, to be read again. A person can type theirs again.
    pub fn unread(&mut self, line: String) {
        if let Lines::Pipe(pipe) = self {
            pipe.unread(line);
        }
    }

    pub fn read(&mut self, prompt: &str) -> Result<Line, Failure> {
        match self {
            Lines::Pipe(pipe) => pipe.line(),
            Lines::Terminal(editor) => match editor.readline(prompt) {
                Ok(line) => Ok(Line::Text(line)),
                Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
                Err(ReadlineError::Eof) => Ok(Line::End),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Line::Cancelled)
                }
                Err(error) => Err(io::Error::other(error).into()),
            },
        }
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if let (Lines::Terminal(editor), Some(file)) = (self, history_file()) {
            editor.append_history(&file).ok();
        }
    }
}
