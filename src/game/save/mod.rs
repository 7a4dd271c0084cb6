//! Saving, loading and undoing, which all play the game again from its inputs.

mod format_1;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::handover::Handover;
use super::refusal::Verdict;
use super::setup::Staging;
use super::{Error, Game, Input, Setup, Voice};
use crate::link::{Files, NoFiles, Shelf};
use crate::model::{Item, Problem, limits};
use crate::vm::Move;

const FORMAT: u32 = 2;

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
        let saved = Saved {
            format: FORMAT,
            setup: self.setup.clone(),
            inputs: self.inputs.clone(),
            files: self.shelf.clone(),
        };
        let style = ron::ser::PrettyConfig::new()
            .indentor("  ")
            .new_line("\n")
            .escape_strings(false)
            .depth_limit(3);
        let text = ron::ser::to_string_pretty(&saved, style)
            .map_err(|error| Problem::new(format!("cannot save the game: {error}")))?;
        if text.len() >= limits::SAVE_BYTES {
            Err(too_large())
        } else {
            Ok(text + "\n")
        }
    }

    /// The game that [`Game::save`] wrote. It plays by the rules in the save, whatever has happened
    /// to the files.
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
        let format = saved
            .as_ref()
            .map(|saved| saved.format)
            .or_else(|_| ron::from_str::<Header>(text).map(|header| header.format));
        if let Some(newer) = format.ok().filter(|&format| format > FORMAT) {
            let problem = Problem::new(format!(
                "this game was saved in format {newer}, and this houserules reads up to format {FORMAT}"
            ));
            return Err(problem.hint("open it with a newer houserules").into());
        }
        let saved = saved.map_err(not_a_save)?;
        let saved = match saved.format {
            1 => format_1::migrate(saved).map_err(|error| error.within("this save is damaged"))?,
            FORMAT => saved,
            other => return Err(not_a_save(format!("there is no format {other}"))),
        };
        // A save holds all that it needs, and the files of today serve only for what is added
        // later.
        let game = saved.setup.start_from(saved.files, Arc::new(NoFiles));
        let game = game.and_then(|mut game| game.replay(&saved.inputs).map(|()| game));
        Ok(Game {
            files: Arc::new(files),
            ..game.map_err(|error| error.within("this save is damaged"))?
        })
    }

    /// Takes back the last move, aside or declaration, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool, Error> {
        let Some(kept) = self.inputs.len().checked_sub(1) else {
            return Ok(false);
        };
        *self = self.rewound(kept)?;
        Ok(true)
    }

    /// The game as it was after that many inputs.
    pub(crate) fn rewound(&self, kept: usize) -> Result<Game, Error> {
        let mut game = self
            .setup
            .clone()
            .start_from(self.shelf.clone(), self.files.clone())?;
        game.replay(&self.inputs[..kept])?;
        Ok(game)
    }

    /// Makes a move whatever the bans say of it. `alike` is how many earlier moves are written the
    /// same.
    fn make_on_trust(&mut self, seat: &str, text: &str, alike: usize) -> Result<(), Error> {
        let (mover, verdict) = self.judge(&format!("{seat}: {text}"), Voice::default())?;
        let (Verdict::Legal(mut chosen) | Verdict::Banned(mut chosen, _)) = verdict else {
            return Err(self.refusal(mover, &verdict));
        };
        if alike > 0 {
            chosen = self.lookalike(chosen, alike).ok_or_else(|| {
                Problem::new("there are not so many moves that are written alike")
            })?;
        }
        self.make(mover, chosen)?;
        self.inputs.pop();
        self.inputs
            .push(Input::Trusted(seat.into(), text.into(), alike));
        Ok(())
    }

    /// The same move with a later piece or card of the same name, from the same zone.
    fn lookalike(&self, mut chosen: Move, later: usize) -> Option<Move> {
        let sorts: Vec<_> = match self.action_of(&chosen) {
            Some(action) => action
                .picked()
                .map(|parameter| parameter.ty.sort())
                .collect(),
            None => vec![self.engine.question()?.sort],
        };
        let (at, item) = sorts
            .iter()
            .enumerate()
            .find_map(|(at, sort)| Some((at, sort.item()?)))?;
        let layout = self.engine.program().layout;
        let zone_of = if item == Item::Piece {
            layout.piece_stacks.zone
        } else {
            layout.card_stacks.zone
        };
        let look = |thing| {
            (
                self.spell_value(item.sort(), thing),
                self.engine.word(zone_of.at(thing)),
            )
        };
        let first = look(chosen.arguments[at]);
        chosen.arguments[at] = self
            .components()
            .every(item.sort())
            .members()
            .filter(|&thing| look(thing) == first)
            .nth(later)?;
        Some(chosen)
    }

    /// The game under the files as they are now, as far as its moves are still legal, and what
    /// stopped it.
    pub(crate) fn reloaded(&self) -> Result<(Game, Option<Error>), Error> {
        let mut game = self
            .setup
            .clone()
            .start_from(Shelf::default(), self.files.clone())?;
        match game.replay(&self.inputs) {
            // A file that was added in play no longer loads, which is no reason to lose the moves
            // after it.
            Err(error)
                if self
                    .inputs
                    .get(game.inputs.len())
                    .and_then(Input::declaration)
                    .is_some()
                    && !error.first().marks.is_empty() =>
            {
                Err(error)
            }
            replayed => Ok((game, replayed.err())),
        }
    }

    pub(super) fn replay(&mut self, inputs: &[Input]) -> Result<(), Error> {
        inputs
            .iter()
            .enumerate()
            .try_for_each(|(at, input)| self.replay_one(input, at))
    }

    /// `at` is the input's place among all of them, for an error to name.
    fn replay_one(&mut self, input: &Input, at: usize) -> Result<(), Error> {
        let (what, played) = match input {
            Input::Declare(text) => (
                "a typed rule".into(),
                self.change_rules(text, Handover::Afresh),
            ),
            Input::Overlay(text) => (
                "a typed rule".into(),
                self.change_rules(text, Handover::ByName),
            ),
            Input::Trusted(seat, text, alike) => (
                format!("{seat}'s {text}"),
                self.make_on_trust(seat, text, *alike),
            ),
            Input::Move(seat, text) | Input::Alike(seat, text, _) | Input::Attempt(seat, text) => (
                format!("{seat}'s {text}"),
                self.make_again(input, seat, text),
            ),
        };
        match played {
            Err(error) if !error.was_punished() => {
                Err(error.within(&format!("at step {}, {what}", at + 1)))
            }
            _ => Ok(()),
        }
    }

    fn make_again(&mut self, input: &Input, seat: &str, text: &str) -> Result<(), Error> {
        let (seat, verdict) = self.judge(&format!("{seat}: {text}"), Voice::default())?;
        match (input, &verdict) {
            (&Input::Alike(.., alike), _)
                if let Some(&chosen) = self.written_as(text).get(alike) =>
            {
                self.make(seat, chosen)
            }
            (Input::Move(..) | Input::Alike(..), Verdict::Legal(_))
            | (Input::Attempt(..), Verdict::Banned(..)) => self.carry_out(seat, verdict, None),
            _ => Err(self.refusal(seat, &verdict)),
        }
    }
}

pub(crate) fn not_a_save(why: impl std::fmt::Display) -> Error {
    let why = String::from_iter(why.to_string().chars().take(200));
    Problem::new(format!("this is not a saved game, or it is damaged: {why}")).into()
}

fn too_large() -> Error {
    Problem::new(format!(
        "this is over the limit of {} MiB for a saved game",
        limits::SAVE_BYTES >> 20
    ))
    .into()
}
