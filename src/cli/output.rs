//! Standard output and standard error.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use houserules::Error;
use houserules::words::{printable, wrapped};
use serde::Serialize;
use textwrap::core::display_width;

/// Longer lines of prose are hard to read, however wide the window is.
const PAGE_WIDTH: usize = 96;
/// Text is not fitted to fewer columns than this, which would leave no room for a word.
const NARROWEST_WINDOW: usize = 20;

/// Why a command has not succeeded.
pub enum Failure {
    Game(Error),
    Output(io::Error),
    /// The reason has been shown already.
    Reported,
}

pub type Done = Result<(), Failure>;

impl Failure {
    /// Whether it is only that nobody reads the output any more.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Game(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

pub fn stdout_has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes some lines, and flushes them.
pub fn say(text: &str) -> Done {
    let mut stdout = AutoStream::always(io::stdout().lock());
    writeln!(stdout, "{}", text.trim_end_matches('\n'))?;
    stdout.flush()?;
    Ok(())
}

/// Writes some lines of prose. On a terminal, those that are too long are broken between words.
pub fn say_fitted(text: &str) -> Done {
    say(&fitted_to(text, columns(io::stdout())))
}

pub fn fitted_to(text: &str, columns: usize) -> String {
    let lines: Vec<String> = text.lines().map(|line| fitted(line, columns)).collect();
    lines.join("\n")
}

/// A long line goes on under its second column if it has one, and otherwise under its first word.
fn fitted(line: &str, columns: usize) -> String {
    if display_width(line) <= columns {
        return line.into();
    }
    let mut words = line.trim_start();
    if let Some((_, second_column)) = words.split_once("  ") {
        words = second_column.trim_start();
    }
    let start = &line[..line.len() - words.len()];
    wrapped(start, words, columns)
}

/// Writes one line of JSON, with the fields in the order of their declarations.
pub fn say_json(value: &impl Serialize) -> Done {
    say(&serde_json::to_string(value).map_err(io::Error::other)?)
}

/// Writes one line of JSON, with the fields of every object in alphabetical order.
pub fn say_sorted_json(value: &impl Serialize) -> Done {
    say_json(&serde_json::to_value(value).map_err(io::Error::other)?)
}

/// Ends a command whose status is its verdict, given what came of writing its last words. The
/// verdict stands even if nobody is reading any more.
pub fn conclude(said: Done, has_passed: bool) -> Done {
    let has_lost_output = said
        .as_ref()
        .is_err_and(|failure| !failure.is_closed_pipe());
    if has_passed || has_lost_output {
        return said;
    }
    Err(Failure::Reported)
}

/// How long the lines of a paragraph should be.
pub fn page_width() -> usize {
    columns(io::stdout()).min(PAGE_WIDTH)
}

fn columns(stream: impl IsTerminal) -> usize {
    if stream.is_terminal() {
        window_width()
    } else {
        usize::MAX
    }
}

pub fn window_width() -> usize {
    textwrap::termwidth().max(NARROWEST_WINDOW)
}

/// A bar on standard error, which is drawn only on a terminal. `legend` is a template of indicatif's.
pub fn progress_bar(length: u64, legend: &str) -> io::Result<ProgressBar> {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {legend}"))
        .map_err(io::Error::other)?;
    Ok(ProgressBar::new(length).with_style(style))
}

/// Draws an error on standard error.
pub fn complain(error: &Error) {
    let report = error.report_in_colour(columns(io::stderr()));
    // With standard error gone, there is nobody left to tell.
    write!(anstream::stderr(), "{report}").ok();
}

/// Gives a line of warning on standard error.
pub fn warn(text: &str) {
    // With standard error gone, there is nobody left to tell.
    writeln!(io::stderr(), "warning: {}", printable(text)).ok();
}

/// Says why a flag does nothing. It is no error, since a command line that has worked still must.
pub fn no_effect(flag: &str, why: &str) {
    warn(&no_effect_text(flag, why));
}

pub fn no_effect_text(flag: &str, why: &str) -> String {
    format!("{flag} has no effect: {why}")
}
