//! Writes files, and loses nothing that was there.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use atomic_write_file::{AtomicWriteFile, OpenOptions};
use houserules::Error;

use super::destination::Destination;
use super::reading::decoded;

/// Enough of a file's start to tell what wrote it, even after the longest title.
const OPENING_BYTES: u64 = 1 << 16;

/// Writes a file, in such a way that the old one stays whole until the new one is. A link is
/// followed, and a pipe or a descriptor is added to.
pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    write_with(&OpenOptions::new(), path, text).map_err(|error| unwritable(path, error))
}

/// Writes as [`write`] does, but a file that it makes or replaces can be read only by its owner.
pub fn write_private(path: &Path, text: &str) -> Result<(), Error> {
    write_with(&owner_only(), path, text).map_err(|error| unwritable(path, error))
}

#[cfg(unix)]
fn owner_only() -> OpenOptions {
    use atomic_write_file::unix::OpenOptionsExt as _;
    use std::os::unix::fs::OpenOptionsExt as _;

    let mut options = OpenOptions::new();
    options.mode(0o600).preserve_mode(false);
    options
}

/// Other systems have no modes, and a file is as private as its folder.
#[cfg(not(unix))]
fn owner_only() -> OpenOptions {
    OpenOptions::new()
}

fn write_with(options: &OpenOptions, path: &Path, text: &str) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::File(target) => {
            let mut file = options.open(target)?;
            file.write_all(text.as_bytes())?;
            file.commit()
        }
        Destination::Stream => send(File::options().append(true).open(path)?, text),
        Destination::Stdout => send(io::stdout(), text),
        Destination::Stderr => send(io::stderr(), text),
    }
}

fn send(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

/// Finds out, before some long work, whether its result can be written.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    try_writing(path).map_err(|error| unwritable(path, error))
}

fn try_writing(path: &Path) -> io::Result<()> {
    if let Destination::File(target) = Destination::of(path)? {
        AtomicWriteFile::open(target)?.discard()?;
    }
    Ok(())
}

/// Whether a path leads to a pipe, a device or a descriptor, and so is not the name of a file.
pub fn is_stream(path: &Path) -> bool {
    matches!(
        Destination::of(path),
        Ok(Destination::Stream | Destination::Stdout | Destination::Stderr)
    )
}

/// Whether writing to a path would replace a file that has something in it.
pub fn would_replace(path: &Path) -> bool {
    let Ok(Destination::File(target)) = Destination::of(path) else {
        return false;
    };
    target.metadata().is_ok_and(|file| file.len() > 0)
}

/// Refuses to write over a file with something in it, unless it `may_go`. A slip of the Tab key
/// must not cost anyone their work.
pub fn spare(path: &Path, may_go: bool) -> Result<(), Error> {
    if may_go || !would_replace(path) {
        return Ok(());
    }
    let path = path.display();
    let error = Error::of_input(format!("{path} holds something else, which would be lost"));
    Err(error.with_hint("choose another name"))
}

/// The start of the file that writing to a path would replace, by which to tell its kind. It is
/// empty if there is no such file or it cannot be read, and it never waits on a pipe.
pub fn opening_of(path: &Path) -> String {
    if !would_replace(path) {
        return String::new();
    }
    read_opening(path).unwrap_or_default()
}

fn read_opening(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    decoded(path)?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    let why = match error.kind() {
        ErrorKind::NotFound => "there is no such folder".into(),
        ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Error::of_input(format!("cannot write {}: {why}", path.display()))
}
