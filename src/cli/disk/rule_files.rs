//! From the name of a rule file to the file, and back.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use houserules::{Files, Game, RuleFile, limits};
use unicode_normalization::UnicodeNormalization;

use super::links::{LinkEnd, follow_links};
use super::{read, with_home};

/// Rule files beside the one that names them, or else in the current folder.
pub struct Disk;

/// The text that came through each pipe. A pipe can be read only once, but a game is often loaded
/// several times, as when it is compared with itself.
static PIPED_TEXTS: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());

impl Files for Disk {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let Some(path) = locate(name, from) else {
            return Ok(None);
        };
        let text = if path.is_file() {
            read(&path, limits::FILE_BYTES)?
        } else {
            read_once(&path)?
        };
        Ok(Some(RuleFile::new(usual_name(path), text)))
    }
}

fn read_once(pipe: &Path) -> Result<String, String> {
    let mut texts = PIPED_TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(text) = texts.get(pipe) {
        return Ok(text.clone());
    }
    let text = read(pipe, limits::FILE_BYTES)?;
    texts.insert(pipe.into(), text.clone());
    Ok(text)
}

/// The file that a name means in the file `from`, or to the user, if it is on the disk.
pub fn locate(name: &str, from: Option<&str>) -> Option<PathBuf> {
    for file_name in file_names_for(name) {
        let path = path_of(&file_name, from);
        if path.exists() && !path.is_dir() {
            return Some(path);
        }
    }
    None
}

/// The path that a file's name stands for in the file `from`, or to the user.
pub fn path_of(name: &str, from: Option<&str>) -> PathBuf {
    folder_of(from).join(with_home(Path::new(name)))
}

/// The files that a name may mean, likeliest first.
fn file_names_for(name: &str) -> Vec<String> {
    let mut spellings = vec![format!("{name}.rules")];
    // A bare word may be a bundled name, even where a program of that name lies about.
    if name.contains(['.', '/', '\\']) {
        spellings.push(name.into());
    }

    let mut names = Vec::new();
    for spelling in spellings {
        // The accents of a rule file have been composed, and those of a file's name may not be.
        let decomposed = spelling.nfd().collect();
        names.push(spelling);
        names.push(decomposed);
    }
    names
}

/// The one path of a file, however it was reached. It is relative if it is in the current folder.
fn usual_name(path: PathBuf) -> String {
    let whole = path.canonicalize().unwrap_or(path);
    let here = env::current_dir().and_then(fs::canonicalize);
    relative_to(&here.unwrap_or_default(), &whole)
        .display()
        .to_string()
}

/// A path from a folder down, or the whole of it if it is not in that folder.
pub fn relative_to<'p>(folder: &Path, path: &'p Path) -> &'p Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// The folder in which a file's `use` lines are looked up. It is the current one for a text that was
/// typed, or that came through a descriptor.
fn folder_of(file: Option<&str>) -> &Path {
    let here = Path::new("");
    let Some(file) = file.map(Path::new) else {
        return here;
    };
    if let Ok(LinkEnd::Descriptor(_)) = follow_links(file) {
        return here;
    }
    file.parent().unwrap_or(here)
}

/// Whether a file is named like a rule file, or is one that the game has read.
pub fn is_rule_file(path: &Path, game: &Game) -> bool {
    let real = path.canonicalize().unwrap_or(path.into());
    if has_rules_extension(&real) {
        return true;
    }
    let is_same = |file: &str| fs::canonicalize(file).is_ok_and(|read| read == real);
    game.files().into_iter().any(is_same)
}

/// Adds `.rules` to a name that lacks it, since only such files are found in a folder. Any other
/// dot is part of the name, as in `chess-2.0`.
pub fn with_rules_extension(path: &Path) -> PathBuf {
    if has_rules_extension(path) {
        return path.into();
    }
    path.with_added_extension("rules")
}

pub fn has_rules_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("rules")
}
