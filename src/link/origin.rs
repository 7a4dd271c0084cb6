//! Where a name comes from, which decides who wins when two declarations have the same one.

use std::collections::HashSet;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    /// The engine or a bundled file has had it since the first release.
    FirstRelease,
    /// The engine or a bundled file has gained it since. A user's file may have had it first.
    LaterRelease,
}

/// Each name with the path of its file, or with `engine`.
static FIRST_NAMES: LazyLock<HashSet<(&str, &str)>> = LazyLock::new(|| {
    let mut names = HashSet::new();
    for line in include_str!("first-names.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let mut words = line.split_whitespace();
        if let Some(place) = words.next() {
            names.extend(words.map(|name| (place, name)));
        }
    }
    names
});

impl Origin {
    pub fn of_bundled(path: &str, name: &str) -> Origin {
        if FIRST_NAMES.contains(&(path, name)) {
            Origin::FirstRelease
        } else {
            Origin::LaterRelease
        }
    }

    pub fn of_builtin(name: &str) -> Origin {
        Origin::of_bundled("engine", name)
    }

    /// Whether two declarations of one name can stand together, each for the files of its own side.
    pub fn is_apart_from(self, other: Origin) -> bool {
        matches!(
            (self, other),
            (Origin::User, Origin::LaterRelease) | (Origin::LaterRelease, Origin::User)
        )
    }
}
