//! Finds rule files among the open documents and on the disk, and gives each a URI.
//!
//! The library knows a user's file by its real path, a bundled one by a path such as
//! `std/core.rules`, and a document that has never been saved by its URI.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use directories::ProjectDirs;
use houserules::editor::{bundled_names, bundled_text};
use houserules::{Files, RuleFile, limits};
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::cli::disk;

/// The characters of a path that cannot stand in a URI as they are.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

/// An editor can open only what is on the disk, so the bundled files are copied to this folder. Its
/// name follows from their texts, so that no two releases share one.
static BUNDLED_COPIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    for name in bundled_names() {
        (name, bundled_text(name)).hash(&mut hasher);
    }
    let folders = ProjectDirs::from("", "", "houserules");
    let cache = folders.map_or_else(env::temp_dir, |folders| folders.cache_dir().into());
    cache.join(format!("bundled-{:016x}", hasher.finish()))
});

/// The texts of the open documents by their paths, and behind them the disk.
#[derive(Clone, Default)]
pub struct OpenFiles(pub HashMap<String, Arc<str>>);

impl OpenFiles {
    /// The text of a user's file. A pipe is never read, since that could wait for ever.
    pub fn text(&self, path: &str) -> Result<Option<String>, String> {
        if let Some(text) = self.0.get(path) {
            return Ok(Some(text.to_string()));
        }
        let path = Path::new(path);
        if !path.is_absolute() || !path.is_file() {
            return Ok(None);
        }
        disk::read(path, limits::FILE_BYTES).map(Some)
    }
}

impl Files for OpenFiles {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let mut path = name.to_string();
        if from.is_some() {
            let unsaved = || disk::path_of(&format!("{name}.rules"), from);
            path = real_path(&disk::locate(name, from).unwrap_or_else(unsaved));
        }
        Ok(self.text(&path)?.map(|text| RuleFile::new(path, text)))
    }
}

/// The one path of a file, however it was reached, and even if it has yet to be saved.
pub fn real_path(path: &Path) -> String {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let real = path.canonicalize().ok().or_else(in_real_folder);
    real.as_deref().unwrap_or(path).display().to_string()
}

/// The file or the folder that a URI names, if it is on this machine's disk.
pub fn on_disk(uri: &Uri) -> Option<PathBuf> {
    if !uri.scheme()?.as_str().eq_ignore_ascii_case("file") {
        return None;
    }
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    let path = if cfg!(windows) {
        path.trim_start_matches('/')
    } else {
        &path
    };
    Some(path.into())
}

/// The path by which the library knows a document, and whether that is a bundled file's.
pub fn path_of(uri: &Uri) -> (String, bool) {
    let Some(path) = on_disk(uri) else {
        return (uri.as_str().into(), false);
    };
    match path.strip_prefix(&*BUNDLED_COPIES) {
        Ok(bundled) => (bundled.to_string_lossy().replace('\\', "/"), true),
        Err(_) => (real_path(&path), false),
    }
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
        .parse()
        .ok()
}

/// The URI of a copy of a bundled file, which is made if it is not there, and cannot be written to.
pub fn uri_of_bundled(path: &str, text: &str) -> Option<Uri> {
    let copy = BUNDLED_COPIES.join(path);
    if !copy.is_file() {
        fs::create_dir_all(copy.parent()?).ok()?;
        disk::write(&copy, text).ok()?;
        let mut permissions = copy.metadata().ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&copy, permissions).ok()?;
    }
    uri_of(&copy)
}
