//! Writes files, and loses nothing that was there.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use houserules::Error;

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

fn unwritable(path: &Path, error: io::Error) -> Error {
    let why = if error.kind() == ErrorKind::NotFound {
        "there is no such folder".into()
    } else {
        error.kind().to_string()
    };
    Error::of_input(format!("cannot write {}: {why}", path.display()))
}
