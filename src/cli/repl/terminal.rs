//! The keyboard of a person at a terminal.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, Cmd, CompletionType, Config, Editor, KeyEvent};
use textwrap::core::display_width;

use super::lines::Line;
use super::screen::write_to_terminal;
use super::tab::Completion;

/// What has gone into a pipe, as in `play | tee`, is given this long to come out before the prompt.
const TIME_FOR_PIPE: Duration = Duration::from_millis(30);

pub struct Terminal {
    editor: Editor<Completion, FileHistory>,
    /// The lines that have been pasted or put back, and are still to be read.
    ahead: VecDeque<String>,
    /// How wide each row of the last prompt and its answer was.
    echoed: Vec<usize>,
}

fn history_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".houserules_history"))
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            // The editor's escape codes belong on the terminal, wherever the output goes.
            .behavior(Behavior::PreferTerm)
            .build();
        let mut editor = Editor::with_config(config).map_err(io::Error::other)?;
        editor.set_helper(Some(Completion::default()));
        // People press it in order to paste, and the editor would put the next key in as it is.
        if cfg!(unix) {
            editor.bind_sequence(KeyEvent::ctrl('V'), Cmd::Noop);
        }
        // History is a convenience, which a missing or read-only home only does without.
        history_file().map(|file| editor.load_history(&file));
        Ok(Terminal {
            editor,
            ahead: VecDeque::new(),
            echoed: Vec::new(),
        })
    }

    /// Sets what Tab completes.
    pub fn offer(&mut self, words: Vec<String>) {
        self.editor.set_helper(Some(Completion::new(words)));
    }

    /// From now on, nothing that has been rubbed out can be brought back. The editor has no way to
    /// empty its kill ring.
    pub fn forbid_yanking(&mut self) {
        self.editor.bind_sequence(KeyEvent::ctrl('Y'), Cmd::Noop);
    }

    /// Where Ctrl-Z may not suspend the program, it is taken for Ctrl-C.
    pub fn allow_suspending(&mut self, is_allowed: bool) {
        if is_allowed {
            self.editor.unbind_sequence(KeyEvent::ctrl('Z'));
        } else {
            self.editor
                .bind_sequence(KeyEvent::ctrl('Z'), Cmd::Interrupt);
        }
    }

    /// Adds a line to the history. No line is there unless it has been added so.
    pub fn remember(&mut self, line: &str) {
        self.editor.add_history_entry(line).ok();
        if let Some(file) = history_file() {
            self.editor.append_history(&file).ok();
        }
    }

    /// The line that the next `read` will give without waiting, if there is one.
    pub fn next_line(&self) -> Option<&str> {
        self.ahead.front().map(String::as_str)
    }

    pub fn unread(&mut self, line: String) {
        self.ahead.push_front(line);
    }

    /// Drops the lines that are still to be read, and counts them.
    pub fn drop_pasted(&mut self) -> usize {
        self.ahead.drain(..).count()
    }

    /// A paste is given out line by line, as if it had been typed so.
    pub fn read(&mut self, prompt: &str) -> io::Result<Line> {
        if let Some(line) = self.ahead.pop_front() {
            self.echoed.clear();
            return Ok(Line::Text(line));
        }
        if !io::stdout().is_terminal() {
            thread::sleep(TIME_FOR_PIPE);
        }

        self.echoed = vec![display_width(prompt)];
        let typed = match self.editor.readline(prompt) {
            Ok(typed) => typed,
            Err(ReadlineError::Eof) => return Ok(Line::End),
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => {
                return Ok(Line::Cancelled);
            }
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                return Ok(Line::Cancelled);
            }
            Err(error) => return Err(io::Error::other(error)),
        };
        self.echoed = format!("{prompt}{typed}")
            .split('\n')
            .map(display_width)
            .collect();

        // A blank line in a paste must not count as a press of Enter, which can show a hand.
        let lines = typed.lines().filter(|line| !line.trim().is_empty());
        self.ahead.extend(lines.map(String::from));
        Ok(Line::Text(self.ahead.pop_front().unwrap_or_default()))
    }

    /// Takes the last prompt, and what was typed at it, off the screen.
    pub fn rub_out(&mut self) -> io::Result<()> {
        let columns = textwrap::termwidth().max(1);
        let rows: usize = self.echoed.drain(..).map(|width| width / columns + 1).sum();
        if rows == 0 {
            return Ok(());
        }
        // Row by row, since a terminal may keep a screen that is cleared whole.
        write_to_terminal(&"\x1b[A\r\x1b[2K".repeat(rows))
    }
}
