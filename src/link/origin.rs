//! Where a name comes from, which decides who wins when two declarations have the same one.
//!
//! A release may add a name that a user's file already has. first-names.txt lists the names of the
//! first release, so that any later one can give way to the user's.

use std::collections::HashSet;
use std::sync::LazyLock;

/// What first-names.txt has in place of a path, for the names that are built in.
const ENGINE: &str = "engine";

/// Each name of the first release, after the path of the file that declares it.
static FIRST_NAMES: LazyLock<HashSet<(&str, &str)>> =
    LazyLock::new(|| read_first_names(include_str!("first-names.txt")));

/// Who declared a name, and since when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file of the user's declares the name, or it was typed in play.
    User,
    /// The engine or a bundled file has had the name since the first release.
    FirstRelease,
    /// The engine or a bundled file gained the name later. A user's file may have had it first.
    LaterRelease,
}

impl Origin {
    /// The origin of a name that the bundled file at `path` declares.
    pub fn of_bundled(path: &str, name: &str) -> Origin {
        if FIRST_NAMES.contains(&(path, name)) {
            Origin::FirstRelease
        } else {
            Origin::LaterRelease
        }
    }

    /// The origin of a name that is built into the engine.
    pub fn of_builtin(name: &str) -> Origin {
        Origin::of_bundled(ENGINE, name)
    }

    /// Whether two declarations of one name can stand together, each for the files of its own side.
    pub fn is_apart_from(self, other: Origin) -> bool {
        match self {
            Origin::User => other == Origin::LaterRelease,
            Origin::LaterRelease => other == Origin::User,
            Origin::FirstRelease => false,
        }
    }
}

/// Reads lines of the form `path name name ...`. Blank lines and `#` comments are skipped.
fn read_first_names(list: &str) -> HashSet<(&str, &str)> {
    let mut names = HashSet::new();
    for line in list.lines() {
        if line.starts_with('#') {
            continue;
        }
        let mut words = line.split_whitespace();
        let Some(path) = words.next() else {
            continue;
        };
        for name in words {
            names.insert((path, name));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::read_first_names;

    #[test]
    fn the_line_ends_of_a_checkout_make_no_difference() {
        let with_lf = include_str!("first-names.txt").replace("\r\n", "\n");
        let with_crlf = with_lf.replace('\n', "\r\n");
        let names = read_first_names(&with_crlf);
        assert!(names.contains(&("engine", "zone")));
        assert_eq!(names, read_first_names(&with_lf));
    }
}
