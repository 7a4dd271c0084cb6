//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;

use crate::game::{Error, Game};
use crate::link::{Files, RuleFile};
use crate::model::{Problem, limits};

/// Rule files beside the one that names them, or else in the current folder.
pub struct Disk;

impl Files for Disk {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let folder = folder_of(from);
        let is_file = |path: &PathBuf| path.exists() && !path.is_dir();
        // A bare word with no such file may be a bundled name, even where a program of that name
        // lies about.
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

/// The folder in which a file's `use` lines are looked up. With no file it is the current one.
pub fn folder_of(file: Option<&str>) -> &Path {
    let folder = file.and_then(|file| Path::new(file).parent());
    folder.unwrap_or(Path::new(""))
}

pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    read_text(path, limit).map_err(|error| unreadable(path, &error))
}

/// Reads UTF-8, or UTF-16 with a BOM. Of a file that is over the limit, it reads only enough for
/// the caller to see that it is.
fn read_text(path: &Path, limit: usize) -> io::Result<String> {
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(File::open(path)?);
    let mut bytes = Vec::new();
    decoder.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        // The cut may fall inside a character.
        return Ok(String::from_utf8_lossy(&bytes).into());
    }
    String::from_utf8(bytes).map_err(|_| ErrorKind::InvalidData.into())
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    let path = path.display();
    if error.kind() == ErrorKind::InvalidData {
        format!("{path} is not UTF-8 text: save it with that encoding")
    } else {
        format!("cannot read {path}: {error}")
    }
}

/// Writes a file, in such a way that the old one stays whole until the new one is.
pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    replace_contents(path, text).map_err(|error| unwritable(path, error))
}

fn replace_contents(path: &Path, text: &str) -> io::Result<()> {
    // The new file is renamed over the old, which would replace a device or a link itself, and
    // would take no notice of a file being read-only.
    let mut target = path.to_owned();
    if let Ok(old) = path.metadata() {
        if !old.is_file() {
            return fs::write(path, text);
        }
        if old.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        target = path.canonicalize()?;
    }
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

/// Finds out, before some long work, whether its result can be written.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    if path.is_dir() {
        return Err(unwritable(path, ErrorKind::IsADirectory.into()));
    }
    let tried = AtomicWriteFile::open(path).and_then(AtomicWriteFile::discard);
    tried.map_err(|error| unwritable(path, error))
}

/// By its name, or because the game has read it.
pub fn is_rule_file(path: &Path, game: &Game) -> bool {
    let real = path.canonicalize().unwrap_or(path.into());
    let is_read = |file| {
        Path::new(&game.build().set.sources.get(file).name)
            .canonicalize()
            .is_ok_and(|read| read == real)
    };
    real.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("rules"))
        || game.build().set.sources.files().any(is_read)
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

fn unwritable(path: &Path, error: io::Error) -> Error {
    let why = if error.kind() == ErrorKind::NotFound {
        "there is no such folder".into()
    } else {
        error.kind().to_string()
    };
    Problem::new(format!("cannot write {}: {why}", path.display())).into()
}

pub fn load(path: &Path) -> Result<crate::Table, Error> {
    let loaded = match read_text(path, limits::SAVE_BYTES) {
        Ok(text) => crate::Table::load(&text, Disk),
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(Error::of_input(
            "this is not a saved game, or it is damaged: it is not text",
        )),
        Err(error) => return Err(Problem::new(unreadable(path, &error)).into()),
    };
    loaded.map_err(|error| error.within(&path.display().to_string()))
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
