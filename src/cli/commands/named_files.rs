//! Finds the rule files that the paths of `houserules test` or `houserules fmt` stand for.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use houserules::Error;

use crate::cli::disk::{has_rules_extension, relative_to, with_home};
use crate::cli::output::warn;

/// A file that the user has named, or that is in a folder which they have.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedFile {
    /// Its path, or its bundled name.
    pub name: String,
    /// Its path below the folder that the user named, which its snapshot has too.
    pub inner_path: PathBuf,
}

/// The files that some paths stand for. With no paths, those are all in the current folder.
pub fn named_rule_files(paths: &[String]) -> Result<Vec<NamedFile>, Error> {
    if paths.is_empty() {
        return rule_files_under(Path::new("."));
    }
    let mut files = Vec::new();
    for name in paths {
        let path = &with_home(Path::new(name));
        if path.is_dir() {
            files.extend(rule_files_under(path)?);
        } else {
            files.push(NamedFile {
                name: name.clone(),
                inner_path: path.file_name().unwrap_or_default().into(),
            });
        }
    }
    Ok(files)
}

/// Every rule file in a folder or below it, in order, but for those that are hidden.
fn rule_files_under(root: &Path) -> Result<Vec<NamedFile>, Error> {
    let real_root = real_path(root)?;
    let mut files = Vec::new();
    let mut visited = HashSet::new();
    let mut folders = VecDeque::from([root.to_path_buf()]);
    while let Some(folder) = folders.pop_front() {
        let real_folder = real_path(&folder)?;
        if !visited.insert(real_folder.clone()) {
            continue;
        }
        if real_folder != real_root && real_root.starts_with(&real_folder) {
            pass_over(&folder, "it leads back to a folder above");
            continue;
        }

        for path in visible_entries(&folder).map_err(|why| unreadable(&folder, &why))? {
            if path.is_dir() {
                // Links wait until last, so that a folder's tests go by its own name.
                if path.is_symlink() {
                    folders.push_back(path);
                } else {
                    folders.push_front(path);
                }
            } else if is_to_be_read(&path) {
                files.push(NamedFile {
                    name: relative_to(Path::new("./"), &path).display().to_string(),
                    inner_path: relative_to(root, &path).into(),
                });
            }
        }
    }

    if files.is_empty() {
        let error = Error::of_input(format!("there are no rule files in {}", root.display()));
        return Err(error.with_hint("name a file that ends in .rules, or a bundled game"));
    }
    files.sort();
    Ok(files)
}

/// What a folder holds, in order, so that the same one of two links is followed everywhere.
fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Warns of whatever might have held rules, but is left out.
fn is_to_be_read(path: &Path) -> bool {
    if !has_rules_extension(path) {
        if !path.exists() {
            pass_over(path, "it is a link that leads nowhere");
        }
        return false;
    }
    // Reading a pipe would wait for ever. A broken link is kept, so that it fails to load.
    if path.exists() && !path.is_file() {
        pass_over(path, "it is not an ordinary file");
        return false;
    }
    true
}

fn pass_over(path: &Path, why: &str) {
    warn(&format!("{} is passed over: {why}", path.display()));
}

fn real_path(folder: &Path) -> Result<PathBuf, Error> {
    folder
        .canonicalize()
        .map_err(|why| unreadable(folder, &why))
}

fn unreadable(folder: &Path, why: &io::Error) -> Error {
    Error::of_input(format!("cannot read {}: {why}", folder.display()))
}
