//! Writes a first variant of any game, with a rule and a test that are known to work there.

use crate::game::{Error, Game, spell};
use crate::model::{Problem, limits};
use crate::types::Role;

/// How many questions of a set-up are answered at most, since the rules might ask for ever.
const MOST_OPENING_ANSWERS: usize = limits::NESTING;

/// A legal first move, for the variant's rule and test to be about.
struct ExampleMove<'g> {
    seat: &'g str,
    action: &'g str,
    written: String,
}

/// The text of a variant of that game. `used` is what the variant's `use` line names.
pub fn starter(game: &mut Game, title: &str, used: &str) -> Result<String, Error> {
    let parent = game.title().replace('"', "'");
    let answers = answer_opening_questions(game)?;
    let Some(example) = example_move(game) else {
        let problem = Problem::new(format!("{parent} has no move to start a variant from"));
        return Err(problem.hint("`houserules check` says why").into());
    };

    let ExampleMove {
        seat,
        action,
        written,
    } = example;
    let suffix = unused_suffix(game);
    let opening: String = answers
        .iter()
        .map(|answer| format!("  {answer}\n"))
        .collect();
    Ok(format!(
        r#"game "{title}" "{parent}, with a rule of my own."
use {used}

// `houserules rules FILE` lists the rules that this starts from. `repeal NAME` takes one out, and
// `replace rule NAME "..." {{ ... }}` rewrites it. Besides `after`, a rule can `forbid`, `waive`,
// act `instead of`, and watch for `when` something becomes true.
rule under_way{suffix} "The table is told when a player uses `{action}` for the first time." {{
  var has_begun{suffix}(player) = no

  after {action} if not me.has_begun{suffix} {{
    me.has_begun{suffix} = yes
    announce "{{me}} is under way."
  }}
}}

// `houserules test FILE` runs this.
test "the first move counts" {{
{opening}  expect not {seat}.has_begun{suffix}
  {written}
  expect {seat}.has_begun{suffix}
}}
"#
    ))
}

/// Answers the questions that set the game up, so that the rule has a move to be about.
/// Gives the answers as they are written.
fn answer_opening_questions(game: &mut Game) -> Result<Vec<String>, Error> {
    let mut answers = Vec::new();
    while game.driver.engine.question().is_some() && answers.len() < MOST_OPENING_ANSWERS {
        let Some(answer) = game.moves().into_iter().next() else {
            break;
        };
        game.play(&answer)?;
        answers.push(answer);
    }
    Ok(answers)
}

/// The first legal move that is an action, and not an answer or an aside.
fn example_move(game: &Game) -> Option<ExampleMove<'_>> {
    let seat = game.turn()?;
    for chosen in &game.legal {
        if let Some(action) = game.build().rules.action(chosen.action)
            && action.role == Role::Action
        {
            return Some(ExampleMove {
                seat,
                action: &action.name,
                written: spell(&game.driver, chosen),
            });
        }
    }
    None
}

/// An ending for the new names that keeps them apart from the game's own, since the game may itself
/// have been written by `starter`. It is empty if that will do, and else `_2`, `_3` and so on.
fn unused_suffix(game: &Game) -> String {
    let rules = &game.driver.components().rules;
    let mut suffix = String::new();
    let mut number = 1;
    loop {
        let name = format!("under_way{suffix}");
        if rules.iter().all(|rule| rule.name != name) {
            return suffix;
        }
        number += 1;
        suffix = format!("_{number}");
    }
}
