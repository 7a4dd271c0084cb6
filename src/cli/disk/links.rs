//! Where a path leads.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// A longer chain of links is taken for a loop, as Linux takes it.
const MOST_LINKS: usize = 40;

/// The end of a chain of symbolic links.
pub enum LinkEnd {
    /// A name in a folder, which may have no file yet.
    Name(PathBuf),
    /// One of a process's open files, such as `/dev/fd/1`. Whoever opened it chose what becomes of
    /// its contents, so it must not be taken for the file behind it.
    Descriptor(PathBuf),
}

/// Follows the links that a path ends in. Unlike `canonicalize`, it needs no file at the end.
pub fn follow_links(path: &Path) -> io::Result<LinkEnd> {
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        let folder = real_folder_of(&path)?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") {
            return Ok(LinkEnd::Descriptor(path));
        }
        if !path.is_symlink() {
            return Ok(LinkEnd::Name(path));
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// The folder that holds a name, as a whole path with no links in it.
pub fn real_folder_of(path: &Path) -> io::Result<PathBuf> {
    let folder = path.parent().unwrap_or(path);
    Path::new(".").join(folder).canonicalize()
}
