//! Standard output and standard error.

use std::io::Write;

use crate::game::Error;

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

pub fn complain(error: &Error) {
    // With standard error gone, there is nobody left to tell.
    write!(anstream::stderr(), "{}", error.drawn(true)).ok();
}
