//! Brings a save of format 1 up to format 2.
//!
//! Format 1 was played by an engine that has since been corrected. So that its game opens where it
//! stood, each rule that a correction touches is rewritten to say what it used to do, and its moves
//! are trusted over today's bans.

mod declarations;
mod expressions;
mod patches;
mod starts;

use std::sync::Arc;

use super::{FORMAT, Saved};
use crate::compile::{Constants, Settings};
use crate::game::build::on_deep_stack;
use crate::game::{Build, Error, Input, Setup};
use crate::link::{NoFiles, RuleSet, Shelf};
use crate::model::Problem;
use crate::types::{self, Meanings, Rules};
use patches::Patches;

/// The engine now looks for these in std/core. Declared so, they leave a `when` as it was.
const CORE_ADDITIONS: &str = "\nvar just_moved: player?\nto resume_turn(player) {}\n";

/// The rules as they stood at one point of the game, and the changes that they need.
struct Stage<'s> {
    set: &'s RuleSet,
    rules: &'s Rules,
    meanings: &'s Meanings,
    constants: &'s Constants<'s>,
    patches: &'s mut Patches,
    /// Whether arithmetic that goes wrong must give 0. The old engine skipped some whose result it
    /// did not need.
    forgives_faults: bool,
}

pub fn migrate(mut saved: Saved) -> Result<Saved, Error> {
    for file in saved
        .files
        .files_mut()
        .iter_mut()
        .filter(|file| file.bundled && file.path == "std/core.rules")
    {
        file.text += CORE_ADDITIONS;
    }
    mended(&saved, false).or_else(|error| mended(&saved, true).map_err(|_| error))
}

fn mended(saved: &Saved, forgives_faults: bool) -> Result<Saved, Error> {
    let typed = Vec::from_iter(saved.inputs.iter().filter_map(Input::declaration));
    let mut patches = Patches::default();
    for count in 0..=typed.len() {
        patch_stage(saved, &typed[..count], forgives_faults, &mut patches)?;
    }

    let mut files = saved.files.clone();
    for file in files.files_mut() {
        file.text = patches.applied(&file.path, &file.text);
    }
    let mut inputs = saved.inputs.clone();
    let declarations = inputs
        .iter_mut()
        .filter(|input| input.declaration().is_some());
    for ((input, text), number) in declarations.zip(typed).zip(1..) {
        *input = Input::Overlay(patches.applied(&format!("(typed {number})"), text));
    }
    let inputs = trusting(&saved.setup, files.clone(), inputs)?;
    Ok(Saved {
        format: FORMAT,
        setup: saved.setup.clone(),
        inputs,
        files,
    })
}

fn patch_stage(
    saved: &Saved,
    typed: &[&str],
    forgives_faults: bool,
    patches: &mut Patches,
) -> Result<(), Error> {
    let set = Build::link(&saved.setup, typed, &mut saved.files.clone(), &NoFiles)?;
    on_deep_stack(|| {
        // Rules that have an error are reported when they are played.
        let Some((rules, meanings)) = types::explain(&set, saved.setup.players) else {
            return Ok(());
        };
        let settings = Settings {
            options: saved.setup.options.clone(),
            ..Settings::default()
        };
        let constants = Constants::new(&rules, &settings)
            .map_err(|problem: Problem| Error::new(vec![problem], &set.sources))?;
        let mut stage = Stage {
            set: &set,
            rules: &rules,
            meanings: &meanings,
            constants: &constants,
            patches,
            forgives_faults,
        };
        for member in &set.members {
            stage.declaration(member);
        }
        Ok(())
    })
}

/// The inputs, with each move that is not on today's list marked as trusted.
fn trusting(setup: &Setup, files: Shelf, mut inputs: Vec<Input>) -> Result<Vec<Input>, Error> {
    let mut game = setup.clone().start_from(files, Arc::new(NoFiles))?;
    for (at, input) in inputs.iter_mut().enumerate() {
        let (trusted, is_unlisted) = match &*input {
            Input::Move(seat, text) => (Input::Trusted(seat.clone(), text.clone(), 0), false),
            Input::Alike(seat, text, alike) => (
                Input::Trusted(seat.clone(), text.clone(), *alike),
                game.written_as(text).len() <= *alike,
            ),
            _ => {
                game.replay_one(input, at)?;
                continue;
            }
        };
        if is_unlisted || game.replay_one(input, at).is_err() {
            game.replay_one(&trusted, at)?;
            *input = trusted;
        }
    }
    Ok(inputs)
}
