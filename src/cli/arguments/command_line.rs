//! Writes a command for the user to copy into a shell.

/// A command of this program, built up word by word.
pub struct CommandLine(String);

impl CommandLine {
    /// The start of a command that takes a game, as in `houserules play chess`.
    pub fn new(command: &str, game: &str) -> CommandLine {
        CommandLine(format!("houserules {command} {}", quoted(game)))
    }

    pub fn flag(&mut self, flag: &str) {
        self.0 += &format!(" {flag}");
    }

    pub fn option(&mut self, flag: &str, value: impl ToString) {
        self.0 += &format!(" {flag} {}", quoted(&value.to_string()));
    }

    pub fn option_if_given(&mut self, flag: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.option(flag, value);
        }
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

/// A word as a shell must be given it. One that holds a NUL cannot be given at all, and is empty.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}
