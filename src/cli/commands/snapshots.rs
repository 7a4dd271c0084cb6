//! The transcripts that `houserules test --snapshots` keeps.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use houserules::words::printable;
use houserules::{Error, limits};

use super::named_files::NamedFile;
use super::review::Reviewer;
use crate::cli::disk;
use crate::cli::output::{Done, Failure};
use crate::cli::render::transcript_changes;

/// How every snapshot starts, which tells it from someone's notes of the same name.
const START_OF_TRANSCRIPT: &str = "test \"";

/// Why a snapshot does not stand for the transcripts of today.
pub struct SnapshotMismatch {
    pub error: Error,
    /// The lines that have changed, if the two could be compared.
    pub changes: String,
}

impl From<Error> for SnapshotMismatch {
    fn from(error: Error) -> SnapshotMismatch {
        let changes = String::new();
        SnapshotMismatch { error, changes }
    }
}

/// What is done about a transcript that is not as its snapshot has it.
#[derive(Clone, Copy, PartialEq)]
pub enum SnapshotMode {
    Fail,
    Accept,
    Ask,
}

/// The snapshots of one run of the tests.
pub struct Snapshots<'a> {
    folder: &'a Path,
    mode: SnapshotMode,
    claims: BTreeMap<PathBuf, Claim>,
}

/// The first file of a run to want a snapshot.
struct Claim {
    file: String,
    transcripts: String,
    /// Whether another file wants the same snapshot for other transcripts.
    is_disputed: bool,
}

/// A snapshot that was to be accepted, but was not written.
pub struct UnwrittenSnapshot {
    pub file: String,
    pub error: Error,
}

impl Snapshots<'_> {
    pub fn new(folder: &Path, mode: SnapshotMode) -> Snapshots<'_> {
        Snapshots {
            folder,
            mode,
            claims: BTreeMap::new(),
        }
    }

    /// Compares a file's transcripts with its snapshot, or keeps them for `write_accepted`.
    pub fn check(&mut self, file: &NamedFile, transcripts: &str) -> Result<(), SnapshotMismatch> {
        let snapshot = self.folder.join(file.inner_path.with_extension("txt"));
        let claim = self.claims.entry(snapshot.clone()).or_insert(Claim {
            file: file.name.clone(),
            transcripts: transcripts.into(),
            is_disputed: false,
        });
        if claim.transcripts != transcripts {
            claim.is_disputed = true;
            let error = Error::of_input(format!(
                "{} and {} would share the snapshot {}",
                claim.file,
                file.name,
                snapshot.display()
            ));
            let hint = "test a folder that holds both, or give each its own --snapshots folder";
            return Err(error.with_hint(hint).into());
        }

        if self.mode != SnapshotMode::Fail {
            return Ok(());
        }
        compare(&snapshot, transcripts)
    }

    /// Writing waits until every file has run, so that a disputed snapshot is left as it was.
    pub fn write_accepted(self) -> Result<Vec<UnwrittenSnapshot>, Failure> {
        let mut unwritten = Vec::new();
        let mut reviewer = Reviewer::default();
        for (snapshot, claim) in self.claims {
            let outcome = match self.mode {
                _ if claim.is_disputed => continue,
                SnapshotMode::Fail => continue,
                SnapshotMode::Accept => write(&snapshot, &claim.transcripts).map_err(Failure::Game),
                SnapshotMode::Ask => review(&mut reviewer, &snapshot, &claim.transcripts),
            };
            match outcome {
                Err(Failure::Game(error)) => unwritten.push(UnwrittenSnapshot {
                    file: claim.file,
                    error,
                }),
                other => other?,
            }
        }
        Ok(unwritten)
    }
}

/// Writes the changes that the user accepts. It is an error if any is rejected.
fn review(reviewer: &mut Reviewer, snapshot: &Path, transcripts: &str) -> Done {
    let kept = read(snapshot)?;
    if kept.trim_end() == transcripts.trim_end() {
        return Ok(());
    }
    let reviewed = reviewer.review(snapshot, &kept, transcripts)?;
    if reviewed.trim_end() != kept.trim_end() {
        write(snapshot, &reviewed)?;
    }
    if reviewed.trim_end() != transcripts.trim_end() {
        let error = Error::of_input(format!(
            "a change to {} was not accepted",
            snapshot.display()
        ));
        return Err(error.with_hint("mend the rules, or review it again").into());
    }
    Ok(())
}

/// The text of a snapshot, which is empty if there is none yet.
fn read(snapshot: &Path) -> Result<String, Error> {
    if !snapshot.exists() {
        return Ok(String::new());
    }
    let text = disk::read(snapshot, limits::SAVE_BYTES).map_err(Error::of_input)?;
    Ok(printable(&text.replace("\r\n", "\n")))
}

fn write(snapshot: &Path, transcripts: &str) -> Result<(), Error> {
    let is_snapshot = disk::opening_of(snapshot).starts_with(START_OF_TRANSCRIPT);
    if let Err(error) = disk::spare(snapshot, is_snapshot) {
        return Err(error.with_hint("move it away, or give --snapshots a folder of its own"));
    }
    if let Some(folder) = snapshot.parent() {
        // If the folder cannot be made, writing the file fails and says so.
        fs::create_dir_all(folder).ok();
    }
    disk::write(snapshot, transcripts)
}

fn compare(snapshot: &Path, transcripts: &str) -> Result<(), SnapshotMismatch> {
    let kept = read(snapshot)?;
    let mut message = format!("there is no snapshot {} yet", snapshot.display());
    if snapshot.exists() {
        message = format!("the transcript differs from {}", snapshot.display());
    }
    if kept.trim_end() == transcripts.trim_end() {
        return Ok(());
    }

    let hint = "`-` lines were there and `+` lines are now; if the new transcript is right, run \
                again with --accept or --review";
    Err(SnapshotMismatch {
        error: Error::of_input(message).with_hint(hint),
        changes: transcript_changes(&kept, transcripts),
    })
}
