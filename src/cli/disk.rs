//! Reading and writing files.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::game::{Error, Game};
use crate::link::{Files, RuleFile};
use crate::model::{Problem, limits};

/// Rule files beside the one that names them, or else in the current folder.
pub struct Disk;

impl Files for Disk {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let folder = from.and_then(|from| Path::new(from).parent()).unwrap_or(Path::new(""));
        let is_file = |path: &PathBuf| path.exists() && !path.is_dir();
        // A bare word with no such file may be a bundled name, even where a program of that name lies about.
        let exact = name.contains(['.', '/', '\\']).then(|| folder.join(name));
        let Some(path) = [folder.join(format!("{name}.rules"))].into_iter().chain(exact).find(is_file) else { return Ok(None) };
        let text = read(&path, limits::FILE_BYTES)?;
        let whole = path.canonicalize().unwrap_or(path);
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        Ok(Some(RuleFile { path: whole.strip_prefix(here).unwrap_or(&whole).display().to_string(), text }))
    }
}

/// Reads no more than is needed to tell that a file is over its limit.
pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).and_then(|file| file.take(2 * limit as u64 + 8).read_to_end(&mut bytes));
    file.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, damaged) if !damaged || text.len() > limit => Ok(text.into()),
        _ => Err(format!("{} is not UTF-8 text: save it with that encoding", path.display())),
    }
}

/// The old file stays whole until the new one is.
pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    beside(path, |mut file| {
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    })
}

pub fn check_writable(path: &Path) -> Result<(), Error> {
    beside(path, |_| if path.is_dir() { Err(std::io::ErrorKind::IsADirectory.into()) } else { Ok(()) })
}

/// Works with a new file in the same folder, which goes again unless it is kept.
fn beside(path: &Path, work: impl FnOnce(tempfile::NamedTempFile) -> std::io::Result<()>) -> Result<(), Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let done = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).and_then(work);
    done.map_err(|error| Problem::new(format!("cannot write {}: {}", path.display(), error.kind())).into())
}

pub fn load(path: &Path) -> Result<Game, Error> {
    let text = read(path, limits::SAVE_BYTES).map_err(Problem::new)?;
    Game::load_with(&text, Arc::new(Disk)).map_err(|error| error.within(&path.display().to_string()))
}

/// How a file that is about to be written can `use` a game.
pub fn name_for_use(game: &str, file: &Path) -> String {
    let Some(found) = Disk.find(game, None).ok().flatten().and_then(|found| std::path::absolute(found.path).ok()) else {
        return game.into();
    };
    let folder = std::path::absolute(file).ok().and_then(|file| file.parent()?.canonicalize().ok()).unwrap_or_default();
    format!("\"{}\"", found.strip_prefix(folder).unwrap_or(&found).display()).replace('\\', "/")
}
