//! `houserules playtest --shard` and `--merge`.

use std::path::Path;

use houserules::analysis::{PlaytestPart, ShardMerger};
use houserules::{Error, limits};
use serde::{Deserialize, Serialize};

use super::{Figures, Finished};
use crate::cli::disk;
use crate::cli::output::{Done, say_json};

/// The field `part` of a shard's JSON. The other fields are the report on that shard's own games.
#[derive(Serialize, Deserialize)]
struct StoredPart {
    counts: PlaytestPart,
    commands: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct WrittenShard<T> {
    #[serde(flatten)]
    report: T,
    part: StoredPart,
}

#[derive(Deserialize)]
struct ReadShard {
    part: Option<StoredPart>,
}

pub fn say_part(finished: &Finished) -> Done {
    let part = StoredPart {
        counts: finished.results.to_part()?,
        commands: finished.commands.clone(),
        warnings: finished.warnings.clone(),
    };
    let report = finished.json();
    say_json(&WrittenShard { report, part })
}

/// Reads one file at a time, so that memory does not grow with their number.
pub fn merge(names: &[String]) -> Result<Finished, Error> {
    let mut merger = ShardMerger::default();
    let mut commands = Vec::new();
    let mut warnings = Vec::new();
    for name in names {
        let part = read_part(name)?;
        if part.counts.shard().is_first() {
            commands = part.commands;
            warnings = part.warnings;
        }
        merger.add(name, part.counts)?;
    }
    let results = merger.finish()?;
    commands.resize(results.entrants().len(), String::new());
    Ok(Finished {
        figures: Figures::of(&results),
        results,
        commands,
        warnings,
    })
}

fn read_part(name: &str) -> Result<StoredPart, Error> {
    let path = disk::with_home(Path::new(name));
    let text = disk::read(&path, limits::SAVE_BYTES).map_err(Error::of_input)?;
    let flaw = match serde_json::from_str(&text) {
        Ok(ReadShard { part: Some(part) }) => return Ok(part),
        _ if text.len() > limits::SAVE_BYTES => "is too large to be a part".into(),
        _ if text.trim().is_empty() => {
            "is empty: its job may have failed, or still be running".into()
        }
        Ok(ReadShard { part: None }) => "is not a part of a playtest".into(),
        Err(error) if error.is_eof() => "is cut short".into(),
        Err(error) => format!("is not a part of a playtest, or is damaged: {error}"),
    };
    let hint = "a part is what `playtest GAME --shard I/N --json` prints";
    Err(Error::of_input(format!("{name} {flaw}")).with_hint(hint))
}
