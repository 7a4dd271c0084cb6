//! Where the REPL writes: to the ordinary output, or to a screen that leaves nothing behind.

use std::fs::File;
use std::io::{self, IsTerminal, Write};

use houserules::Error;

use crate::cli::output::{
    Done, complain, fitted_to, say, say_fitted, stdout_has_colour, window_width,
};

#[cfg(not(windows))]
const TERMINAL_DEVICE: &str = "/dev/tty";
#[cfg(windows)]
const TERMINAL_DEVICE: &str = "CONOUT$";

/// The alternate screen has no scrollback, and gives the first back as it was.
const TO_ALTERNATE_SCREEN: &str = "\x1b[?1049h";
const TO_FIRST_SCREEN: &str = "\x1b[?1049l";
/// Goes to the top left corner, and rubs out all that follows.
const WIPE: &str = "\x1b[H\x1b[J";

/// Writes past any pipe or file that the output has been sent to.
pub fn write_to_terminal(text: &str) -> io::Result<()> {
    if io::stdout().is_terminal() {
        let mut stdout = anstream::AutoStream::always(io::stdout().lock());
        stdout.write_all(text.as_bytes())?;
        return stdout.flush();
    }
    File::options()
        .write(true)
        .open(TERMINAL_DEVICE)?
        .write_all(text.as_bytes())
}

#[derive(Default)]
pub struct Screen {
    is_private: bool,
}

impl Screen {
    pub fn is_private(&self) -> bool {
        self.is_private
    }

    /// Opens the private screen, or wipes it if it is open.
    pub fn open_private(&mut self) -> io::Result<()> {
        if !self.is_private {
            write_to_terminal(TO_ALTERNATE_SCREEN)?;
            self.is_private = true;
        }
        write_to_terminal(WIPE)
    }

    /// It is wiped first, for a terminal that has only the one screen.
    pub fn close_private(&mut self) -> io::Result<()> {
        if !self.is_private {
            return Ok(());
        }
        self.is_private = false;
        write_to_terminal(&format!("{WIPE}{TO_FIRST_SCREEN}"))
    }

    /// Writes prose, fitted to the window.
    pub fn say(&self, text: &str) -> Done {
        if !self.is_private {
            return say_fitted(text);
        }
        self.quote(&fitted_to(text, window_width()))
    }

    /// Writes lines just as they are.
    pub fn quote(&self, text: &str) -> Done {
        if !self.is_private {
            return say(text);
        }
        write_to_terminal(&format!("{}\n", text.trim_end_matches('\n')))?;
        Ok(())
    }

    pub fn complain(&self, error: &Error) -> Done {
        if !self.is_private {
            complain(error);
            return Ok(());
        }
        let report = error.report_in_colour(window_width());
        if stdout_has_colour() {
            return self.quote(&report);
        }
        self.quote(&anstream::adapter::strip_str(&report).to_string())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // With the terminal gone, there is nothing left on it.
        self.close_private().ok();
    }
}
