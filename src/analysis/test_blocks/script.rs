//! Runs the lines of a test that no file has, such as one that is being written.

use std::sync::Arc;

use super::{probe_for, settings, steps};
use crate::game::{Error, Game, Recipe};
use crate::link::RuleSet;

/// Why some lines did not pass as a test.
pub struct ScriptFailure {
    pub error: Error,
    /// The index of the line at fault, unless the fault lies with the rules.
    pub line: Option<usize>,
}

/// Runs some lines as if they were a test at the end of the game's own file, and gives the game
/// that they lead to. None of them may be a `with`.
pub fn play_script(recipe: &Recipe, lines: &[String]) -> Result<Game, ScriptFailure> {
    let mut line_starts = Vec::new();
    let extended = with_test(recipe, lines, &mut line_starts);
    let outcome = extended.and_then(|mut recipe| {
        let set = Arc::new(recipe.link()?);
        run_last_test(recipe, set)
    });
    outcome.map_err(|error| {
        let place = error.first().marks.first();
        let offset = place.map_or(0, |(span, _)| span.start as usize);
        let line = line_starts.iter().rposition(|&start| start <= offset);
        ScriptFailure { error, line }
    })
}

/// The recipe with one more test in the game's file. `line_starts` gains the offset of each line.
fn with_test(
    recipe: &Recipe,
    lines: &[String],
    line_starts: &mut Vec<usize>,
) -> Result<Recipe, Error> {
    let mut recipe = recipe.clone();
    let shelf = Arc::make_mut(&mut recipe.shelf);
    let index = shelf.find(&recipe.setup.game, None, &*recipe.files)?;
    let text = &mut shelf.files_mut()[index].text;
    *text += "\ntest \"\" {\n";
    for line in lines {
        line_starts.push(text.len());
        *text += line;
        text.push('\n');
    }
    *text += "}\n";
    Ok(recipe)
}

/// Runs the last test of rules that are linked already, and gives the game that it leads to.
pub fn run_last_test(mut recipe: Recipe, set: Arc<RuleSet>) -> Result<Game, Error> {
    let Some(test) = set.tests.last() else {
        return Err(Error::of_input("these lines are not a test"));
    };
    let mut transcript = String::new();
    recipe.setup.seed = 0;
    let mut recipe = settings::apply_settings(test, recipe, &mut transcript)
        .map_err(|problem| Error::new(vec![problem], &set.sources))?;
    recipe.probes = test.steps.iter().filter_map(probe_for).collect();

    let seed = recipe.setup.seed;
    let mut game = Game::begin(recipe.build_from(set.clone())?, seed)?;
    steps::run_steps(&mut game, &test.steps, &mut transcript)?;
    game.surveys_each_move = false;
    Ok(game)
}
