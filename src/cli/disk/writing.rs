//! Writes files, and loses nothing that was there.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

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
    let mut sink = Sink::open(options, path)?;
    sink.writer().write_all(text.as_bytes())?;
    sink.commit()
}

enum Sink {
    File(AtomicWriteFile),
    Stream(Box<dyn Write + Send>),
}

impl Sink {
    fn open(options: &OpenOptions, path: &Path) -> io::Result<Sink> {
        let stream: Box<dyn Write + Send> = match Destination::of(path)? {
            Destination::File(target) => return Ok(Sink::File(options.open(target)?)),
            Destination::Stream => Box::new(File::options().append(true).open(path)?),
            Destination::Stdout => Box::new(io::stdout()),
            Destination::Stderr => Box::new(io::stderr()),
        };
        Ok(Sink::Stream(stream))
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Sink::File(file) => file,
            Sink::Stream(stream) => stream,
        }
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Sink::File(file) => file.commit(),
            Sink::Stream(mut stream) => stream.flush(),
        }
    }
}

/// A file that is written a little at a time. As with [`write`], the old one stays whole until this
/// one is committed.
pub struct PendingFile {
    path: PathBuf,
    sink: Sink,
    /// The first failure to write, which is kept so that the work that fills the file can go on.
    failure: Option<io::Error>,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<PendingFile, Error> {
        let opened = Sink::open(&OpenOptions::new(), path);
        Ok(PendingFile {
            path: path.into(),
            sink: opened.map_err(|error| unwritable(path, error))?,
            failure: None,
        })
    }

    pub fn append(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.sink.writer().write_all(bytes).err();
        }
    }

    pub fn commit(self) -> Result<(), Error> {
        let committed = match self.failure {
            Some(error) => Err(error),
            None => self.sink.commit(),
        };
        committed.map_err(|error| unwritable(&self.path, error))
    }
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

/// Finds out whether a command that has `--force` may write to a path. It may replace a file that
/// `is_own` knows by its start for one of the command's.
pub fn check_output(path: &Path, is_forced: bool, is_own: fn(&str) -> bool) -> Result<(), Error> {
    let may_go = is_forced || is_own(&opening_of(path));
    if let Err(error) = spare(path, may_go) {
        return Err(error.with_hint("choose another name, or add --force to write over it"));
    }
    check_writable(path)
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
