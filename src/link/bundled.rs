//! The files of rules/, which are embedded in the program as text.
//!
//! A bundled file's full name is its path without the extension, such as `chess/atomic`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use crate::model::clean;

/// The file that every game starts from.
pub const CORE: &str = "std/core";

/// The ending of a rule file's path.
pub const EXTENSION: &str = ".rules";

static RULES_FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// The files that this build has embedded.
pub static BUNDLED: LazyLock<BundledFiles> = LazyLock::new(|| BundledFiles::of(&RULES_FOLDER));

/// Rule files by their full names.
pub struct BundledFiles {
    /// The texts as they were checked out, which may be with CRLF. Only `text` reads them.
    texts: BTreeMap<&'static str, &'static str>,
}

impl BundledFiles {
    /// Gathers the rule files of a folder and of all the folders inside it.
    fn of(root: &'static Dir) -> BundledFiles {
        let mut texts = BTreeMap::new();
        let mut folders = vec![root];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                if let Some(path) = file.path().to_str()
                    && let Some(name) = path.strip_suffix(EXTENSION)
                    && let Some(text) = file.contents_utf8()
                {
                    texts.insert(name, text);
                }
            }
        }
        BundledFiles { texts }
    }

    /// Every file's full name, in alphabetical order.
    pub fn names(&self) -> Vec<&'static str> {
        self.texts.keys().copied().collect()
    }

    /// The cleaned text of the file with that full name. Each file is cleaned when it is asked for,
    /// since a game loads few of them.
    pub fn text(&self, name: &str) -> Option<String> {
        let text = self.texts.get(name)?;
        Some(clean(text))
    }

    /// The full name of the file that `name` means in the bundled file at the path `from`, or to
    /// the user. A folder stands for its main game, and a house rule needs no folder.
    pub fn resolve(&self, name: &str, from: Option<&str>) -> Option<String> {
        let name = name.strip_suffix(EXTENSION).unwrap_or(name).to_lowercase();

        if let Some(user) = from.and_then(|path| path.strip_suffix(EXTENSION)) {
            let sibling = relative_to(user, &name);
            // A file never means itself, even if it has the name of the file that it uses.
            if sibling != user && self.texts.contains_key(sibling.as_str()) {
                return Some(sibling);
            }
        }

        let candidates = [
            name.clone(),
            format!("{name}/{name}"),
            format!("{name}/classic"),
        ];
        for candidate in candidates {
            if self.texts.contains_key(candidate.as_str()) {
                return Some(candidate);
            }
        }

        let mut full_names = self.texts.keys();
        let house_rule = full_names.find(|full| is_house_rule(full) && short_name(full) == name)?;
        Some(house_rule.to_string())
    }
}

/// Follows a path from the folder that a file is in: from `a/b/c`, `../d` is `a/d`.
fn relative_to(file: &str, path: &str) -> String {
    let mut steps: Vec<&str> = file.split('/').collect();
    steps.pop();
    for step in path.split('/') {
        if step == ".." {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

/// The full name of every bundled file, in alphabetical order.
pub fn bundled_names() -> Vec<&'static str> {
    BUNDLED.names()
}

/// The cleaned text of the bundled file with that full name.
pub fn bundled_text(name: &str) -> Option<String> {
    BUNDLED.text(name)
}

/// The full name of a file of std that has a `def` of that name outside any rule.
pub fn std_file_defining(name: &str) -> Option<&'static str> {
    let defines_name = |line: &str| {
        let after_name = line
            .strip_prefix("def ")
            .and_then(|it| it.strip_prefix(name));
        after_name.is_some_and(|rest| rest.starts_with([' ', '(', ':']))
    };
    let mut std_files = BUNDLED
        .texts
        .iter()
        .filter(|(file, _)| file.starts_with("std/"));
    let (file, _) = std_files.find(|(_, text)| text.lines().any(defines_name))?;
    Some(file)
}

/// Whether the file with that full name is meant to be added to a game.
pub fn is_house_rule(name: &str) -> bool {
    name.contains("/house/")
}

/// The full names of the bundled files that are meant to be added to a game.
pub fn house_rules() -> Vec<&'static str> {
    let mut names = BUNDLED.names();
    names.retain(|name| is_house_rule(name));
    names
}

/// A file's name without its folders: `moo` for `bartok/house/moo`.
pub fn short_name(name: &str) -> &str {
    match name.rsplit_once('/') {
        Some((_folders, short)) => short,
        None => name,
    }
}

#[cfg(test)]
mod tests {
    use super::{BUNDLED, BundledFiles};
    use crate::link::catalogue::{catalogue, catalogue_of};
    use crate::model::FileId;
    use crate::syntax::{Declaration, DeclarationKind, parse};

    /// The bundled files as a checkout with CRLF line ends would embed them.
    fn bundled_with_crlf() -> BundledFiles {
        let mut texts = BUNDLED.texts.clone();
        for text in texts.values_mut() {
            *text = text.replace("\r\n", "\n").replace('\n', "\r\n").leak();
        }
        BundledFiles { texts }
    }

    #[test]
    fn the_line_ends_of_a_checkout_make_no_difference() {
        let with_crlf = bundled_with_crlf();
        for name in BUNDLED.names() {
            assert_eq!(with_crlf.text(name), BUNDLED.text(name), "{name}");
        }

        let listed = catalogue_of(&with_crlf);
        assert!(listed.iter().any(|entry| entry.name == "chess/chess"));
        assert_eq!(listed, catalogue());
    }

    /// The loader stops parsing a bundled file at its first test.
    #[test]
    fn tests_come_last() {
        let is_test =
            |declaration: &Declaration| matches!(declaration.kind, DeclarationKind::Test(_));
        for name in BUNDLED.names() {
            let text = BUNDLED.text(name).unwrap();
            let declarations = parse(FileId::new(0), &text, &mut Vec::new());
            assert!(declarations.iter().is_sorted_by_key(is_test), "{name}");
        }
    }
}
