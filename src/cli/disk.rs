//! Reading and writing files.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::game::{Error, Game, not_a_save};
use crate::link::{Files, RuleFile};
use crate::model::{Problem, limits};

/// Rule files beside the one that names them, or else in the current folder.
pub struct Disk;

impl Files for Disk {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let folder = from
            .and_then(|from| Path::new(from).parent())
            .unwrap_or(Path::new(""));
        let is_file = |path: &PathBuf| path.exists() && !path.is_dir();
        // A bare word with no such file may be a bundled name, even where a program of that name lies about.
        let exact = name.contains(['.', '/', '\\']).then(|| name.into());
        // The accents of a rule file have been composed, and those of a file's name may not be.
        let names = [format!("{name}.rules")]
            .into_iter()
            .chain(exact)
            .flat_map(|name| [name.nfd().collect(), name].into_iter().rev());
        let Some(path) = names.map(|name: String| folder.join(name)).find(is_file) else {
            return Ok(None);
        };
        let text = read(&path, limits::FILE_BYTES)?;
        let whole = path.canonicalize().unwrap_or(path);
        let here = std::env::current_dir()
            .and_then(|here| here.canonicalize())
            .unwrap_or_default();
        Ok(Some(RuleFile {
            path: whole
                .strip_prefix(here)
                .unwrap_or(&whole)
                .display()
                .to_string(),
            text,
        }))
    }
}

pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    decoded(path, limit)?.ok_or_else(|| {
        format!(
            "{} is not UTF-8 text: save it with that encoding",
            path.display()
        )
    })
}

/// Reads no more than is needed to tell that a file is over its limit. A BOM picks the encoding.
fn decoded(path: &Path, limit: usize) -> Result<Option<String>, String> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path)
        .and_then(|file| file.take(2 * limit as u64 + 8).read_to_end(&mut bytes));
    file.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    Ok((!damaged || text.len() > limit).then(|| text.into()))
}

/// The old file stays whole until the new one is.
pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    let (real, old) = (
        path.canonicalize().unwrap_or(path.into()),
        path.metadata().ok(),
    );
    let written = match old {
        // A device or a pipe is written to, and never replaced.
        Some(old) if !old.is_file() => std::fs::write(path, text),
        Some(old) if old.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
        _ => beside(&real).and_then(|mut file| {
            old.map_or(Ok(()), |old| {
                file.as_file().set_permissions(old.permissions())
            })?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&real).map(drop).map_err(|error| error.error)
        }),
    };
    written.map_err(|error| unwritable(path, error))
}

pub fn check_writable(path: &Path) -> Result<(), Error> {
    let tried = if path.is_dir() {
        Err(ErrorKind::IsADirectory.into())
    } else {
        beside(path).map(drop)
    };
    tried.map_err(|error| unwritable(path, error))
}

/// By its name, or because the game has read it.
pub fn is_rule_file(path: &Path, game: &Game) -> bool {
    let real = path.canonicalize().unwrap_or(path.into());
    let is_read = |file| {
        Path::new(&game.build.set.sources.get(file).name)
            .canonicalize()
            .is_ok_and(|read| read == real)
    };
    real.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("rules"))
        || game.build.set.sources.files().any(is_read)
}

/// A slip of the Tab key must not cost anyone a file, unless it is one that `may_go`.
pub fn spare(path: &Path, may_go: bool) -> Result<(), Error> {
    if !may_go
        && path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
    {
        let problem = Problem::new(format!(
            "{} holds something else, which would be lost",
            path.display()
        ));
        return Err(problem.hint("choose another name").into());
    }
    Ok(())
}

/// A path as it is typed at the prompt, where no shell has been at it.
pub fn typed_path(typed: &str) -> PathBuf {
    let path = Path::new(typed.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or(path.into(), |(rest, home)| home.join(rest))
}

/// A new file in the same folder, which goes again unless it is kept.
fn beside(path: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))
}

fn unwritable(path: &Path, error: std::io::Error) -> Error {
    let why = if error.kind() == ErrorKind::NotFound {
        "there is no such folder".into()
    } else {
        error.kind().to_string()
    };
    Problem::new(format!("cannot write {}: {why}", path.display())).into()
}

pub fn load(path: &Path) -> Result<Game, Error> {
    let text = decoded(path, limits::SAVE_BYTES)
        .map_err(Problem::new)?
        .ok_or_else(|| not_a_save("it is not text"));
    text.and_then(|text| Game::load_with(&text, Disk))
        .map_err(|error| error.within(&path.display().to_string()))
}

/// How a file that is about to be written can `use` a game.
pub fn name_for_use(game: &str, file: &Path) -> String {
    let Some(found) = Disk
        .find(game, None)
        .ok()
        .flatten()
        .and_then(|found| std::path::absolute(found.path).ok())
    else {
        return game.into();
    };
    let folder = std::path::absolute(file)
        .ok()
        .and_then(|file| file.parent()?.canonicalize().ok())
        .unwrap_or_default();
    format!(
        "\"{}\"",
        found.strip_prefix(folder).unwrap_or(&found).display()
    )
    .replace('\\', "/")
}
