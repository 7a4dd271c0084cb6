//! How a rule file that is about to be written can name another.

use std::path::{self, Component, Path, PathBuf};
use std::{env, fs};

use houserules::Error;
use pathdiff::diff_paths;

use super::destination::Destination;
use super::links::real_folder_of;
use super::rule_files::locate;

/// What follows `use` in `file`, for the rules that the user has called `name`. A path is relative
/// where it can be, so that the two files can be moved or cloned together.
pub fn name_for_use(name: &str, file: &Path) -> String {
    // What is not on the disk is bundled, and has the same name everywhere.
    let Some(used) = locate(name, None) else {
        return name.into();
    };
    let path = path_between(file, &used).unwrap_or(used);

    let mut quoted = String::from('"');
    for character in path.to_string_lossy().chars() {
        if path::is_separator(character) {
            quoted.push('/');
            continue;
        }
        if matches!(character, '"' | '\\') {
            quoted.push('\\');
        }
        quoted.push(character);
    }
    quoted + "\""
}

/// Refuses rules that have come through a pipe, which no file could use later.
pub fn check_lasting(name: &str) -> Result<(), Error> {
    let Some(used) = locate(name, None) else {
        return Ok(());
    };
    if used.is_file() {
        return Ok(());
    }
    let error = Error::of_input(format!("{name} is a pipe, which a rule file cannot use"));
    Err(error.with_hint("put those rules in a file, and name that"))
}

fn path_between(file: &Path, used: &Path) -> Option<PathBuf> {
    let used = whole_path(used)?;
    // A `use` is looked up from where its file really is. A pipe's text may well be kept here.
    let folder = match Destination::of(file).ok()? {
        Destination::File(target) => real_folder_of(&target).ok()?,
        Destination::Stream | Destination::Stdout | Destination::Stderr => {
            fs::canonicalize(".").ok()?
        }
    };

    let common = folder.ancestors().find(|above| used.starts_with(above));
    let shares_a_folder = common.is_some_and(|common| common.parent().is_some());
    if shares_a_folder {
        return diff_paths(used, folder);
    }
    // Files that have only the root in common do not move together.
    if let Some(home) = env::home_dir()
        && let Ok(in_home) = used.strip_prefix(home)
    {
        return Some(Path::new("~").join(in_home));
    }
    Some(used)
}

/// A link below the current folder is kept in the path, since it moves with the project.
fn whole_path(path: &Path) -> Option<PathBuf> {
    let path = path.strip_prefix(".").unwrap_or(path);
    let mut parts = path.components();
    if parts.all(|part| matches!(part, Component::Normal(_))) {
        return Some(fs::canonicalize(".").ok()?.join(path));
    }
    path.canonicalize().ok()
}
