//! Opens a save of format 1, which holds only the inputs, by playing them again.
//!
//! Format 1 was played by an engine that has since been corrected. So that its game opens where it
//! stood, each rule that a correction touches is rewritten to say what it used to do, and its moves
//! are trusted over today's bans.

mod declarations;
mod expressions;
mod inputs;
mod patches;
mod starts;

use std::sync::Arc;

use serde::Deserialize;

use super::SavedSetup;
use crate::compile::{Constants, Settings};
use crate::game::rules::on_deep_stack;
use crate::game::{Error, Game, Recipe, Setup};
use crate::link::{NoFiles, RuleSet, Shelf};
use crate::model::{Problem, clean};
use crate::types::{self, Meanings, Rules};
use inputs::{OldInput, play_inputs};
use patches::Patches;

/// The engine now looks for these in std/core. Declared so, they leave a `when` as it was.
const CORE_ADDITIONS: &str = "\nvar just_moved: player?\nto resume_turn(player) {}\n";

#[derive(Clone, Deserialize)]
#[serde(rename = "Houserules")]
pub struct OldSave {
    #[serde(with = "SavedSetup")]
    setup: Setup,
    inputs: Vec<OldInput>,
    files: Shelf,
}

impl OldSave {
    /// The rules as the game started with them.
    fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::new(self.setup.clone(), Arc::new(NoFiles));
        recipe.shelf = Arc::new(self.files.clone());
        recipe
    }
}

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

pub fn migrate(mut saved: OldSave) -> Result<Game, Error> {
    for file in saved.files.files_mut() {
        if file.bundled && file.path == "std/core.rules" {
            file.text += CORE_ADDITIONS;
        }
    }
    // Patches count the bytes of clean text, which the files of a save already are.
    for input in &mut saved.inputs {
        if let OldInput::Declare(text) = input {
            *text = clean(text);
        }
    }
    match play_mended(&saved, false) {
        Ok(game) => Ok(game),
        Err(error) => play_mended(&saved, true).map_err(|_| error),
    }
}

fn play_mended(saved: &OldSave, forgives_faults: bool) -> Result<Game, Error> {
    let mut patches = Patches::default();
    let mut recipe = saved.recipe();
    patch_stage(&mut recipe, forgives_faults, &mut patches)?;
    for input in &saved.inputs {
        if let OldInput::Declare(text) = input {
            recipe = recipe.and_typed(text);
            patch_stage(&mut recipe, forgives_faults, &mut patches)?;
        }
    }

    let mut mended = saved.clone();
    for file in mended.files.files_mut() {
        file.text = patches.applied(&file.path, &file.text);
    }
    let mut typed_count = 0;
    for input in &mut mended.inputs {
        if let OldInput::Declare(text) = input {
            typed_count += 1;
            *text = patches.applied(&format!("(typed {typed_count})"), text);
        }
    }

    let mut game = mended.recipe().start()?;
    play_inputs(&mut game, &mended.inputs)?;
    Ok(game)
}

fn patch_stage(
    recipe: &mut Recipe,
    forgives_faults: bool,
    patches: &mut Patches,
) -> Result<(), Error> {
    let set = recipe.link()?;
    on_deep_stack(|| {
        // Rules that have an error are reported when they are played.
        let Some((rules, meanings)) = types::explain(&set, recipe.setup.players) else {
            return Ok(());
        };
        let settings = Settings {
            options: recipe.setup.options.clone(),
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
