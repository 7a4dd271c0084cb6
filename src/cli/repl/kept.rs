//! Keeps the games that people play at a terminal, in the user's data folder.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use directories::ProjectDirs;
use houserules::{Error, LogMark, Table};

use crate::cli::disk;
use crate::seeds::fresh_seed;

/// Saving while the bots play takes no more than one part in this many of their time.
const SHARE_OF_TIME: u32 = 10;

/// Each has a folder, so that a run of short games cannot push an unfinished one out.
#[derive(Clone, Copy)]
pub enum Progress {
    Unfinished,
    Finished,
}

impl Progress {
    fn folder(self) -> Option<PathBuf> {
        let name = match self {
            Progress::Unfinished => "unfinished",
            Progress::Finished => "finished",
        };
        let folders = ProjectDirs::from("", "", "houserules")?;
        Some(folders.data_dir().join("games").join(name))
    }

    fn most_kept(self) -> usize {
        match self {
            Progress::Unfinished => 20,
            Progress::Finished => 5,
        }
    }
}

/// A kept game, as its file stood when it was looked at.
#[derive(Clone)]
pub struct KeptFile {
    pub path: PathBuf,
    pub written: SystemTime,
}

impl KeptFile {
    fn at(path: PathBuf) -> Option<KeptFile> {
        let written = path.metadata().ok()?.modified().ok()?;
        Some(KeptFile { path, written })
    }

    /// Another terminal may have gone on with the game in it, which is then left alone.
    fn remove_if_unchanged(self) {
        if KeptFile::at(self.path.clone()).is_some_and(|now| now.written == self.written) {
            fs::remove_file(self.path).ok();
        }
    }
}

/// The kept games, latest first.
pub fn kept_games(progress: Progress) -> Vec<KeptFile> {
    let entries = progress
        .folder()
        .and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut files: Vec<KeptFile> = paths
        .filter(|path| is_ours(path))
        .filter_map(KeptFile::at)
        .collect();
    files.sort_by_key(|file| Reverse(file.written));
    files
}

/// The game for `--resume`.
pub fn latest_game() -> Result<KeptFile, Error> {
    let mut games = [Progress::Unfinished, Progress::Finished]
        .into_iter()
        .flat_map(kept_games);
    games.next().ok_or_else(|| {
        let error = Error::of_input("there is no game to resume");
        error.with_hint("start one, as in `houserules play bastardo`, and it is kept as you play")
    })
}

/// Anything else that someone has put in the folder is never pruned.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let id = name
        .strip_prefix("game-")
        .and_then(|rest| rest.strip_suffix(".ron"));
    id.is_some_and(|id| id.len() == 16 && u64::from_str_radix(id, 16).is_ok())
}

/// Keeps one game, in a file that no other terminal writes to.
#[derive(Default)]
pub struct Keeper {
    name: Option<String>,
    /// The file that the game was last in, which goes once it is in another.
    last_file: Option<KeptFile>,
    /// When saving again will not be a waste of time.
    rested: Option<Instant>,
    /// Where the log ended when the game was last written, or failed to be.
    reached: Option<LogMark>,
    pub has_failed: bool,
}

impl Keeper {
    pub fn of_resumed(file: KeptFile) -> Keeper {
        Keeper {
            last_file: Some(file),
            ..Keeper::default()
        }
    }

    /// Whether the game is in a file.
    pub fn has_file(&self) -> bool {
        self.last_file.is_some()
    }

    /// Whether the log has grown since the game was last written.
    pub fn is_behind(&self, table: &Table) -> bool {
        self.reached != Some(table.game().log_mark())
    }

    pub fn is_rested(&self) -> bool {
        self.rested.is_none_or(|moment| Instant::now() >= moment)
    }

    pub fn keep(&mut self, table: &Table) -> Result<(), Error> {
        let started = Instant::now();
        let kept = self.write(table);
        self.has_failed = kept.is_err();
        self.reached = Some(table.game().log_mark());
        let rest: Duration = started.elapsed() * SHARE_OF_TIME;
        self.rested = Some(Instant::now() + rest);
        kept
    }

    fn write(&mut self, table: &Table) -> Result<(), Error> {
        let mut progress = Progress::Unfinished;
        if table.game().is_over() {
            progress = Progress::Finished;
        }
        let name = match &self.name {
            Some(name) => name,
            None => self.name.insert(format!("game-{:016x}.ron", fresh_seed()?)),
        };
        let path = private_folder(progress)?.join(name);
        disk::write_private(&path, &table.save()?)?;

        let older = self.last_file.take().filter(|older| older.path != path);
        if let Some(older) = older {
            older.remove_if_unchanged();
        }
        self.last_file = KeptFile::at(path.clone());

        // A clock that has been set back must not cost the game in hand.
        let mut others = kept_games(progress);
        others.retain(|file| file.path != path);
        for old in others.into_iter().skip(progress.most_kept() - 1) {
            old.remove_if_unchanged();
        }
        Ok(())
    }
}

fn private_folder(progress: Progress) -> Result<PathBuf, Error> {
    let folder = progress
        .folder()
        .ok_or_else(|| Error::of_input("there is no home folder"))?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    match builder.recursive(true).create(&folder) {
        Ok(()) => Ok(folder),
        Err(error) => {
            let why = error.kind();
            Err(Error::of_input(format!(
                "cannot make {}: {why}",
                folder.display()
            )))
        }
    }
}
