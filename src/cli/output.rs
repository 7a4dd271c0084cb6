//! Standard output and standard error.

use std::io::{IsTerminal, Write};

use crate::game::Error;
use crate::model::wrapped;

const PAGE_WIDTH: usize = 96;

pub enum Failure {
    Game(Error),
    Output(std::io::Error),
    /// It has been shown already.
    Reported,
}

pub type Done = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Game(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure::Output(error)
    }
}

pub fn stdout_has_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

/// Writes some lines, and flushes them.
pub fn say(text: &str) -> Done {
    let mut stdout = anstream::AutoStream::always(std::io::stdout().lock());
    writeln!(stdout, "{}", text.trim_end_matches('\n'))?;
    Ok(stdout.flush()?)
}

/// The last words of a command whose status is its verdict. That stands even if nobody is reading
/// any more.
pub fn conclude(said: Done, has_passed: bool) -> Done {
    match said {
        Err(Failure::Output(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(error.into())
        }
        _ if !has_passed => Err(Failure::Reported),
        other => other,
    }
}

/// The same as `say`, for prose. On a terminal, a long line is broken between words, under its
/// second column if it has one.
pub fn say_fitted(text: &str) -> Done {
    let columns = columns(std::io::stdout());
    let fitted = |line: &str| {
        let words = line.trim_start();
        let (start, words) = line.split_at(
            line.len()
                - words
                    .split_once("  ")
                    .map_or(words, |(_, rest)| rest.trim_start())
                    .len(),
        );
        if textwrap::core::display_width(line) <= columns {
            line.into()
        } else {
            wrapped(start, words, columns)
        }
    };
    say(&Vec::from_iter(text.lines().map(fitted)).join("\n"))
}

/// How long the lines of a paragraph should be.
pub fn page_width() -> usize {
    columns(std::io::stdout()).min(PAGE_WIDTH)
}

fn columns(stream: impl IsTerminal) -> usize {
    if stream.is_terminal() {
        textwrap::termwidth().max(20)
    } else {
        usize::MAX
    }
}

pub fn complain(error: &Error) {
    // With standard error gone, there is nobody left to tell.
    write!(
        anstream::stderr(),
        "{}",
        error.report_in_colour(columns(std::io::stderr()))
    )
    .ok();
}
