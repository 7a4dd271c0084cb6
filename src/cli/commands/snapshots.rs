//! The transcripts that `houserules test --snapshots` keeps.

use std::fs;
use std::path::Path;

use houserules::words::printable;
use houserules::{Error, limits};

use crate::cli::disk;
use crate::cli::render::transcript_changes;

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

pub fn accept(snapshot: &Path, transcripts: &str) -> Result<(), SnapshotMismatch> {
    if let Some(folder) = snapshot.parent() {
        // If the folder cannot be made, writing the file fails and says so.
        fs::create_dir_all(folder).ok();
    }
    disk::write(snapshot, transcripts)?;
    Ok(())
}

pub fn compare(snapshot: &Path, transcripts: &str) -> Result<(), SnapshotMismatch> {
    let mut kept = String::new();
    let mut message = format!("there is no snapshot {} yet", snapshot.display());
    if snapshot.exists() {
        let text = disk::read(snapshot, limits::SAVE_BYTES).map_err(Error::of_input)?;
        kept = printable(&text.replace("\r\n", "\n"));
        message = format!("the transcript differs from {}", snapshot.display());
    }
    if kept.trim_end() == transcripts.trim_end() {
        return Ok(());
    }

    let hint = "`-` lines were there and `+` lines are now; if the new transcript is right, run \
                again with --accept";
    Err(SnapshotMismatch {
        error: Error::of_input(message).with_hint(hint),
        changes: transcript_changes(&kept, transcripts),
    })
}
