//! Reading and writing files.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use encoding_rs_io::DecodeReaderBytesBuilder;
use houserules::{Error, Files, Game, RuleFile, Table, limits};
use unicode_normalization::UnicodeNormalization;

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

/// Refuses to write over a file with something in it, unless it `may_go`. A slip of the Tab key
/// must not cost anyone their work.
pub fn spare(path: &Path, may_go: bool) -> Result<(), Error> {
    let has_contents = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0);
    if may_go || !has_contents {
        return Ok(());
    }
    let path = path.display();
    let error = Error::of_input(format!("{path} holds something else, which would be lost"));
    Err(error.with_hint("choose another name"))
}

/// A path as it is typed at the prompt, where no shell has been at it.
pub fn typed_path(typed: &str) -> PathBuf {
    let path = Path::new(typed.trim().trim_matches(['"', '\'']));
    if let Ok(rest) = path.strip_prefix("~")
        && let Some(home) = env::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    let why = if error.kind() == ErrorKind::NotFound {
        "there is no such folder".into()
    } else {
        error.kind().to_string()
    };
    Error::of_input(format!("cannot write {}: {why}", path.display()))
}

/// Opens a saved game.
pub fn load(path: &Path) -> Result<Table, Error> {
    let loaded = match read_text(path, limits::SAVE_BYTES) {
        Ok(text) => Table::load_with(&text, Disk),
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(Error::of_input(
            "this is not a saved game, or it is damaged: it is not text",
        )),
        Err(error) => return Err(Error::of_input(unreadable(path, &error))),
    };
    loaded.map_err(|error| error.within(&path.display().to_string()))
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
