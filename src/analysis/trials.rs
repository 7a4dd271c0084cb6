//! A game's table under other rules, or dealt again.

use std::sync::Arc;

use crate::game::{Build, Error, Game, Setup, replay_as_written};
use crate::link::{Addition, RuleSet};

/// A match from its usual start, with just these additions on top of a build's game.
pub fn usual_start(build: &Arc<Build>, seed: u64, additions: &[Addition]) -> Result<Game, Error> {
    let recipe = &build.recipe;
    let is_set_up = recipe.setup.stack.is_some() || recipe.setup.fen.is_some();
    if !is_set_up && additions == recipe.additions {
        return Game::begin(build.clone(), seed);
    }

    let mut usual = recipe.clone();
    usual.setup.stack = None;
    usual.setup.fen = None;
    usual.additions = additions.into();
    Game::begin(usual.build()?, seed)
}

/// A match of the same rules and seed, once `change` has been made to how it is set up.
pub fn set_up_otherwise(game: &Game, change: impl FnOnce(Setup) -> Setup) -> Result<Game, Error> {
    let mut recipe = game.build().recipe.clone();
    recipe.setup = change(recipe.setup);
    Game::begin(recipe.build_from(game.build().set.clone())?, game.seed())
}

/// A file that only adds rules to a game is judged as a house rule for that game.
pub fn into_house_rule(game: Game) -> Result<Game, Error> {
    let build = game.build();
    let Some(parent) = build.set.parent() else {
        return Ok(game);
    };
    if game.input_count() > 0 {
        return Ok(game);
    }

    let mut setup: Setup = game.setup();
    setup.with.insert(0, setup.game);
    setup.game = parent.into();
    build.recipe.for_setup(setup).start()
}

/// Whether a game's own file comes with the program.
pub fn is_bundled(game: &Game) -> bool {
    let set = &game.build().set;
    set.file.is_some_and(|file| set.is_bundled(file))
}

/// Whether the user has said where a game starts.
pub fn is_set_up(game: &Game) -> bool {
    let setup = &game.build().recipe.setup;
    game.input_count() > 0 || setup.fen.is_some() || setup.stack.is_some()
}

/// A game with another seed; or as it stands, if it has begun.
pub fn dealt(game: &Game, seed: u64) -> Result<Game, Error> {
    if game.driver.record.has_begun() {
        return Ok(game.clone());
    }
    game.restarted(seed)
}

/// A game with another seed and the same moves, under rules that no files give.
pub fn dealt_under(game: &Game, set: RuleSet, seed: u64) -> Result<Game, Error> {
    let recipe = game.build().recipe.clone();
    let mut other = Game::begin(recipe.build_from(Arc::new(set))?, seed)?;
    for step in game.log.steps() {
        if step.input.rule_change().is_none() {
            replay_as_written(&mut other, game, &step.input)?;
        }
    }
    Ok(other)
}
