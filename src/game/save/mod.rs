//! Saving and loading. docs/compatibility.md describes the format.

mod format_1;
mod format_2;
mod parts;
mod restore;
mod snapshot;

use std::fmt::Display;
use std::sync::Arc;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, ErrorKind, Game, RulesCache, Setup};
use crate::link::Files;
use crate::model::limits;
use format_2::SavedGame;
pub use format_2::{SavedBot, SavedSeat, SavedTable};
pub use parts::{SaveChanges, SaveMark, load_parts, save_changes};
pub use restore::Restorer;
pub use snapshot::Snapshot;

/// The format that is written.
const FORMAT: u32 = 2;

/// Values that are nested more deeply than this are written on one line.
const DEEPEST_LAID_OUT: usize = 3;

/// Only this much of the parser's complaint is given, since it may quote the text.
const MOST_QUOTED_CHARACTERS: usize = 200;

/// What every format has.
#[derive(Deserialize)]
#[serde(rename = "Houserules")]
struct SaveHeader {
    format: u32,
}

/// The fields of a `Setup`, apart from it so that the format is no part of the public API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Setup")]
struct SavedSetup {
    game: String,
    with: Vec<String>,
    options: Vec<(String, String)>,
    players: Option<usize>,
    seed: u64,
    stack: Option<String>,
    fen: Option<String>,
}

/// An option that is present is written without `Some`.
fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// The text of a save.
pub fn save(game: &Game, table: SavedTable) -> Result<String, Error> {
    let saved = SavedGame::new(game, table)?;
    let style = PrettyConfig::new()
        .indentor("  ")
        .new_line("\n")
        .escape_strings(false)
        .depth_limit(DEEPEST_LAID_OUT);
    let text = ron_options().to_string_pretty(&saved, style);
    let text = text.map_err(cannot_save)?;
    if text.len() >= limits::SAVE_BYTES {
        return Err(too_large());
    }
    Ok(text + "\n")
}

/// The game in a save of any format, and who played it if the save says. The save holds every rule
/// file that it needs, so `files` serve only for what is added later.
pub fn load(text: &str, files: Arc<dyn Files>) -> Result<(Game, SavedTable), Error> {
    if text.len() > limits::SAVE_BYTES {
        return Err(too_large());
    }
    let text = text.trim_start_matches('\u{feff}');

    // Nearly every save is of today's format, and a long one is then read only once.
    let parsed = parse::<SavedGame>(text);
    let format = match &parsed {
        Ok(saved) => saved.format,
        Err(error) => parse::<SaveHeader>(text).map_err(|_| error.clone())?.format,
    };
    match format {
        FORMAT => parsed?.open(files, &RulesCache::default()).map_err(damaged),
        1 => {
            let game = format_1::migrate(parse(text)?).map_err(damaged)?;
            SavedGame::new(&game, SavedTable::default())?
                .open(files, &RulesCache::default())
                .map_err(damaged)
        }
        0 => Err(not_a_save("there is no format 0")),
        newer => Err(too_new(newer)),
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    ron_options().from_str(text).map_err(not_a_save)
}

fn cannot_save(error: ron::Error) -> Error {
    Error::plain(ErrorKind::Save, format!("cannot save the game: {error}"))
}

pub fn damaged(error: Error) -> Error {
    error
        .within("this save is damaged")
        .of_kind(ErrorKind::Save)
}

fn not_a_save(why: impl Display) -> Error {
    let why: String = why
        .to_string()
        .chars()
        .take(MOST_QUOTED_CHARACTERS)
        .collect();
    let message = format!("this is not a saved game, or it is damaged: {why}");
    Error::plain(ErrorKind::Save, message)
}

fn too_new(format: u32) -> Error {
    let message = format!(
        "this game was saved in format {format}, and this houserules reads up to format {FORMAT}"
    );
    Error::plain(ErrorKind::Save, message).with_hint("open it with a newer houserules")
}

fn too_large() -> Error {
    let mebibytes = limits::SAVE_BYTES >> 20;
    let message = format!("this is over the limit of {mebibytes} MiB for a saved game");
    Error::plain(ErrorKind::Save, message)
}
