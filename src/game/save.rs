//! Saving, loading and undoing, which all play the game again from its inputs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::handover::Handover;
use super::refusal::Verdict;
use super::setup::Staging;
use super::{Error, Game, Input, Setup, Voice};
use crate::link::{Files, NoFiles, Shelf};
use crate::model::{Problem, limits};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Houserules")]
struct Saved {
    format: u32,
    #[serde(with = "SavedSetup")]
    setup: Setup,
    inputs: Vec<Input>,
    files: Shelf,
}

/// Apart from `Setup`, so that the format is no part of the public API.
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
    #[serde(skip)]
    staging: Staging,
}

/// What every format starts with.
#[derive(Deserialize)]
#[serde(rename = "Houserules")]
struct Header {
    format: u32,
}

impl Game {
    /// The game as RON, with the text of every rule file that it uses.
    pub fn save(&self) -> Result<String, Error> {
        let saved = Saved { format: FORMAT, setup: self.setup.clone(), inputs: self.inputs.clone(), files: self.shelf.clone() };
        let style = ron::ser::PrettyConfig::new().indentor("  ").new_line("\n").escape_strings(false).depth_limit(3);
        let text =
            ron::ser::to_string_pretty(&saved, style).map_err(|error| Problem::new(format!("cannot save the game: {error}")))?;
        if text.len() >= limits::SAVE_BYTES { Err(too_large()) } else { Ok(text + "\n") }
    }

    /// The game that [`Game::save`] wrote. It plays by the rules in the save, whatever has happened to the files.
    pub fn load(saved: &str) -> Result<Game, Error> {
        Game::load_with(saved, NoFiles)
    }

    /// The same, with somewhere to look for the rule files that are added later.
    pub fn load_with(text: &str, files: impl Files + 'static) -> Result<Game, Error> {
        if text.len() > limits::SAVE_BYTES {
            return Err(too_large());
        }
        let text = text.trim_start_matches('\u{feff}');
        let saved = ron::from_str::<Saved>(text);
        let format =
            saved.as_ref().map(|saved| saved.format).or_else(|_| ron::from_str::<Header>(text).map(|header| header.format));
        if let Some(newer) = format.ok().filter(|&format| format > FORMAT) {
            let problem =
                Problem::new(format!("this game was saved in format {newer}, and this houserules reads format {FORMAT}"));
            return Err(problem.hint("open it with a newer houserules").into());
        }
        let saved = saved.map_err(not_a_save)?;
        if saved.format != FORMAT {
            return Err(not_a_save(format!("there is no format {}", saved.format)));
        }
        // A save holds all that it needs, and the files of today serve only for what is added later.
        let game = saved.setup.start_from(saved.files, Arc::new(NoFiles));
        let game = game.and_then(|mut game| game.replay(&saved.inputs).map(|()| game));
        Ok(Game { files: Arc::new(files), ..game.map_err(|error| error.within("this save is damaged"))? })
    }

    /// Takes back the last move, aside or declaration, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool, Error> {
        let Some(kept) = self.inputs.len().checked_sub(1) else { return Ok(false) };
        *self = self.rewound(kept)?;
        Ok(true)
    }

    /// The game as it was after that many inputs.
    pub(crate) fn rewound(&self, kept: usize) -> Result<Game, Error> {
        let mut game = self.setup.clone().start_from(self.shelf.clone(), self.files.clone())?;
        game.replay(&self.inputs[..kept])?;
        Ok(game)
    }

    /// The game under the files as they are now, as far as its moves are still legal, and what stopped it.
    pub(crate) fn reloaded(&self) -> Result<(Game, Option<Error>), Error> {
        let mut game = self.setup.clone().start_from(Shelf::default(), self.files.clone())?;
        match game.replay(&self.inputs) {
            // A file that was added in play no longer loads, which is no reason to lose the moves after it.
            Err(error)
                if self.inputs.get(game.inputs.len()).and_then(Input::declaration).is_some()
                    && !error.first().marks.is_empty() =>
            {
                Err(error)
            }
            replayed => Ok((game, replayed.err())),
        }
    }

    pub(super) fn replay(&mut self, inputs: &[Input]) -> Result<(), Error> {
        for (at, input) in inputs.iter().enumerate() {
            let (seat, text) = match input {
                Input::Declare(text) | Input::Overlay(text) => {
                    let handover = if matches!(input, Input::Overlay(_)) { Handover::ByName } else { Handover::Afresh };
                    self.change_rules(text, handover)
                        .map_err(|error| error.within(&format!("at step {}, a typed rule", at + 1)))?;
                    continue;
                }
                Input::Move(seat, text) | Input::Alike(seat, text, _) | Input::Attempt(seat, text) => (seat, text),
            };
            let played =
                self.judge(&format!("{seat}: {text}"), Voice::default()).and_then(|(seat, verdict)| match (input, &verdict) {
                    (&Input::Alike(.., alike), _) if let Some(&chosen) = self.written_as(text).get(alike) => {
                        self.make(seat, chosen)
                    }
                    (Input::Move(..) | Input::Alike(..), Verdict::Legal(_)) | (Input::Attempt(..), Verdict::Banned(..)) => {
                        self.carry_out(seat, verdict, None)
                    }
                    _ => Err(self.refusal(seat, &verdict)),
                });
            if let Some(error) = played.err().filter(|error| !error.was_punished()) {
                return Err(error.within(&format!("at step {}, {seat}'s {text}", at + 1)));
            }
        }
        Ok(())
    }
}

pub(crate) fn not_a_save(why: impl std::fmt::Display) -> Error {
    let why = String::from_iter(why.to_string().chars().take(200));
    Problem::new(format!("this is not a saved game, or it is damaged: {why}")).into()
}

fn too_large() -> Error {
    Problem::new(format!("this is over the limit of {} MiB for a saved game", limits::SAVE_BYTES >> 20)).into()
}
