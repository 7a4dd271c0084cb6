//! Paths that no shell has been at.

use std::env;
use std::path::{Path, PathBuf};

/// The characters before which Tab writes a backslash outside quotes, as rustyline has them.
const ESCAPED_WHEN_BARE: &str = " \t\n\"\\'`@$><=;|&{(";
/// The characters before which Tab writes a backslash after a double quote.
const ESCAPED_IN_QUOTES: &str = "\"$\\`";

/// A path as it is typed at the prompt, or as Tab has completed it. Tab never closes a quote.
///
/// A shell's rules would not do, since a bare path may have spaces and apostrophes here.
pub fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let plain = if let Some(inside) = typed.strip_prefix('\'') {
        inside.strip_suffix('\'').unwrap_or(inside).into()
    } else if let Some(inside) = typed.strip_prefix('"') {
        unescaped(inside, ESCAPED_IN_QUOTES, Some('"'))
    } else {
        unescaped(typed, ESCAPED_WHEN_BARE, None)
    };
    with_home(Path::new(&plain))
}

/// Drops the closing quote, and each backslash that comes before one of the `escaped` characters.
fn unescaped(text: &str, escaped: &str, closing_quote: Option<char>) -> String {
    let mut plain = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // On Windows a backslash ends a folder's name, and Tab escapes nothing.
        if character == '\\' && !cfg!(windows) {
            let next = characters.next_if(|&next| escaped.contains(next));
            plain.push(next.unwrap_or(character));
        } else if Some(character) != closing_quote {
            plain.push(character);
        }
    }
    plain
}

/// Puts the home folder for a leading `~`. A shell does not, in quotes or after `--load=`.
pub fn with_home(path: &Path) -> PathBuf {
    if let Ok(rest) = path.strip_prefix("~")
        && let Some(home) = env::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}
