//! What a path stands for when it is written to.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use same_file::Handle;

use super::links::{LinkEnd, follow_links};

pub enum Destination {
    /// An ordinary file, to be made or replaced. The path is not that of a link.
    File(PathBuf),
    /// A pipe, a device or a file that the shell has opened, which can only be added to.
    Stream,
    /// Opening this again would give it a second position, and the two would write over each other.
    Stdout,
    Stderr,
}

impl Destination {
    /// It opens no pipe, since a reader would take the closing for the end of its input.
    pub fn of(path: &Path) -> io::Result<Destination> {
        if path.is_dir() || is_written_as_folder(path) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if is_open_as(path, Handle::stdout()) {
            return Ok(Destination::Stdout);
        }
        if is_open_as(path, Handle::stderr()) {
            return Ok(Destination::Stderr);
        }
        match follow_links(path)? {
            LinkEnd::Descriptor(descriptor) => Destination::of_descriptor(&descriptor),
            LinkEnd::Name(name) => Destination::of_name(name),
        }
    }

    fn of_descriptor(descriptor: &Path) -> io::Result<Destination> {
        let Ok(opened) = descriptor.symlink_metadata() else {
            return Err(io::Error::other("it is not open"));
        };
        if opened.permissions().readonly() {
            return Err(io::Error::other("it is open only for reading"));
        }
        // These may be sockets, which cannot be opened by name.
        if descriptor.ends_with("1") {
            return Ok(Destination::Stdout);
        }
        if descriptor.ends_with("2") {
            return Ok(Destination::Stderr);
        }
        Ok(Destination::Stream)
    }

    fn of_name(name: PathBuf) -> io::Result<Destination> {
        let old = match name.metadata() {
            Ok(old) => old,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Destination::File(name));
            }
            Err(error) => return Err(error),
        };
        if !old.is_file() {
            return Ok(Destination::Stream);
        }
        // Renaming a new file over the old would take no notice of this.
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        Ok(Destination::File(name))
    }
}

/// Whether a path is that of the ordinary file to which a standard stream has been sent.
fn is_open_as(path: &Path, stream: io::Result<Handle>) -> bool {
    if !path.is_file() {
        return false;
    }
    match (Handle::from_path(path), stream) {
        (Ok(file), Ok(stream)) => file == stream,
        _ => false,
    }
}

/// Whether a path can only be a folder's, as `saves/` and `..` can.
pub fn is_written_as_folder(path: &Path) -> bool {
    let has_last_slash = path.to_string_lossy().ends_with(path::is_separator);
    has_last_slash || path.ends_with("..") || path == Path::new(".")
}
