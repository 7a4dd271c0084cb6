//! From the name of a rule file to the file, and back.

use std::env;
use std::fs;
use std::path::{self, Path, PathBuf};

use houserules::{Files, Game, RuleFile, limits};
use unicode_normalization::UnicodeNormalization;

use super::read;

/// Rule files beside the one that names them, or else in the current folder.
pub struct Disk;

impl Files for Disk {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        for file_name in file_names_for(name) {
            let path = folder_of(from).join(file_name);
            if path.exists() && !path.is_dir() {
                let text = read(&path, limits::FILE_BYTES)?;
                return Ok(Some(RuleFile::new(usual_name(path), text)));
            }
        }
        Ok(None)
    }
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

/// The folder in which a file's `use` lines are looked up. With no file it is the current one.
pub fn folder_of(file: Option<&str>) -> &Path {
    let folder = file.and_then(|file| Path::new(file).parent());
    folder.unwrap_or(Path::new(""))
}

/// Whether a file is named like a rule file, or is one that the game has read.
pub fn is_rule_file(path: &Path, game: &Game) -> bool {
    let real = path.canonicalize().unwrap_or(path.into());
    let extension = real.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("rules") {
        return true;
    }
    let is_same = |file: &str| fs::canonicalize(file).is_ok_and(|read| read == real);
    game.files().into_iter().any(is_same)
}

/// How a file that is about to be written can `use` a game.
pub fn name_for_use(game: &str, file: &Path) -> String {
    // What is not on the disk is bundled, and has the same name everywhere.
    let Ok(Some(found)) = Disk.find(game, None) else {
        return game.into();
    };
    let Ok(game_path) = path::absolute(found.path) else {
        return game.into();
    };
    let folder = real_folder_of(file).unwrap_or_default();
    let name = relative_to(&folder, &game_path).display();
    format!("\"{name}\"").replace('\\', "/")
}

fn real_folder_of(file: &Path) -> Option<PathBuf> {
    let file = path::absolute(file).ok()?;
    file.parent()?.canonicalize().ok()
}
