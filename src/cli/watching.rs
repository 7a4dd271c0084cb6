//! Waits for a rule file to change, for `check --watch` and `serve`.

#[cfg(feature = "web")]
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{path, thread};

use houserules::{Error, Files, RuleFile};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::disk::{Disk, locate, path_of};

/// An editor may save in several steps, which are all over within this time.
const TIME_TO_SAVE: Duration = Duration::from_millis(125);

/// One file that loading asked for, and the text that the disk gave.
#[derive(Clone)]
struct FileLookup {
    name: String,
    from: Option<String>,
    found: Result<Option<RuleFile>, String>,
}

/// The disk, with a note of each file that was looked for.
#[derive(Clone, Default)]
pub struct RecordedDisk(Arc<Mutex<Vec<FileLookup>>>);

impl RecordedDisk {
    /// Whether loading has read any file that an editor could save.
    pub fn has_editable_file(&self) -> bool {
        let lookups = self.lookups();
        lookups.iter().any(|lookup| {
            let path = locate(&lookup.name, lookup.from.as_deref());
            path.is_some_and(|path| path.is_file())
        })
    }

    /// Each file that has been read, by the name and the path that led to it.
    #[cfg(feature = "web")]
    pub fn found(&self) -> HashMap<(String, Option<String>), RuleFile> {
        let mut files = HashMap::new();
        for lookup in self.lookups().iter() {
            if let Ok(Some(file)) = &lookup.found {
                files.insert((lookup.name.clone(), lookup.from.clone()), file.clone());
            }
        }
        files
    }

    fn lookups(&self) -> MutexGuard<'_, Vec<FileLookup>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for RecordedDisk {
    fn find(&self, name: &str, from: Option<&str>) -> Result<Option<RuleFile>, String> {
        let found = Disk.find(name, from);
        self.lookups().push(FileLookup {
            name: name.into(),
            from: from.map(String::from),
            found: found.clone(),
        });
        found
    }
}

fn text_of(file: Option<RuleFile>) -> Option<String> {
    file.map(|file| file.text)
}

pub struct FileWatch {
    files: RecordedDisk,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
}

impl FileWatch {
    pub fn new() -> Result<FileWatch, Error> {
        FileWatch::of(RecordedDisk::default())
    }

    /// A watch on whatever has been loaded from these files, or will be.
    pub fn of(files: RecordedDisk) -> Result<FileWatch, Error> {
        let (sender, events) = mpsc::channel();
        Ok(FileWatch {
            files,
            watcher: notify::recommended_watcher(sender).map_err(cannot_watch)?,
            events,
        })
    }

    /// The files to load a game from, so that they are watched.
    pub fn files(&self) -> RecordedDisk {
        self.files.clone()
    }

    /// Returns once loading the game again would read something else.
    pub fn wait_for_change(mut self) -> Result<(), Error> {
        let lookups = self.files.lookups().clone();
        loop {
            // Looking only after watching has begun leaves no moment at which a save is missed.
            for lookup in &lookups {
                self.watch_folders(lookup)?;
            }
            if lookups.iter().any(FileLookup::is_stale) {
                return Ok(());
            }
            self.wait_for_a_write()?;
        }
    }

    /// Many editors save by replacing a file, so it is the folders that are watched: where the file
    /// is looked for, and where it really is if that is a link.
    fn watch_folders(&mut self, lookup: &FileLookup) -> Result<(), Error> {
        let from = lookup.from.as_deref();
        let mut files = vec![path_of(&lookup.name, from)];
        if let Ok(Some(found)) = Disk.find(&lookup.name, from) {
            files.push(found.path.into());
        }
        for folder in files.iter().filter_map(|file| nearest_folder(file)) {
            let watched = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            watched.map_err(cannot_watch)?;
        }
        Ok(())
    }

    fn wait_for_a_write(&self) -> Result<(), Error> {
        for event in &self.events {
            if !event.map_err(cannot_watch)?.kind.is_access() {
                break;
            }
        }
        thread::sleep(TIME_TO_SAVE);
        // One look at the files answers all the events so far.
        while self.events.try_recv().is_ok() {}
        Ok(())
    }
}

impl FileLookup {
    fn is_stale(&self) -> bool {
        Disk.find(&self.name, self.from.as_deref()).map(text_of) != self.found.clone().map(text_of)
    }
}

/// The innermost folder on the way to a file that exists, as the file itself may not yet.
fn nearest_folder(file: &Path) -> Option<PathBuf> {
    let file = path::absolute(file).ok()?;
    let mut folders = file.ancestors().skip(1);
    folders.find(|folder| folder.is_dir()).map(Path::to_owned)
}

fn cannot_watch(error: notify::Error) -> Error {
    let error = Error::of_input(format!("cannot watch for changes: {error}"));
    error.with_hint("run `check` without `--watch`")
}
