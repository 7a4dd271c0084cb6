//! A first variant of any game, with a rule and a test that are known to work there.

use crate::game::{Error, Game};
use crate::model::{Problem, limits};
use crate::types::Role;

/// `used` is what its `use` line names.
pub fn starter(game: &mut Game, title: &str, used: &str) -> Result<String, Error> {
    let (parent, mut opening) = (game.title().replace('"', "'"), Vec::new());
    // Questions that set the game up are answered, so that the rule has a move to be about.
    while let Some(answer) = game
        .moves()
        .first()
        .filter(|_| game.engine.question().is_some() && opening.len() < limits::NESTING)
    {
        game.play(answer)?;
        opening.push(answer.clone());
    }
    let first = game.legal.iter().find_map(|chosen| {
        Some((
            game.spell(chosen),
            game.build
                .rules
                .action(chosen.action)
                .filter(|it| it.role == Role::Action)?,
        ))
    });
    let (Some((chosen, action)), Some(seat)) = (first, game.turn()) else {
        return Err(
            Problem::new(format!("{parent} has no move to start a variant from"))
                .hint("`houserules check` says why")
                .into(),
        );
    };
    // The game may itself have started out as one of these.
    let is_free = |tag: &String| {
        game.components()
            .rules
            .iter()
            .all(|rule| rule.name != format!("under_way{tag}"))
    };
    let tag = [String::new()]
        .into_iter()
        .chain((2..).map(|count| format!("_{count}")))
        .find(is_free)
        .unwrap_or_default();
    let opening = String::from_iter(opening.iter().map(|answer| format!("  {answer}\n")));
    Ok(format!(
        r#"game "{title}" "{parent}, with a rule of my own."
use {used}

// `houserules rules FILE` lists the rules that this starts from. `repeal NAME` takes one out, and
// `replace rule NAME "..." {{ ... }}` rewrites it. Besides `after`, a rule can `forbid`, `waive`,
// act `instead of`, and watch for `when` something becomes true.
rule under_way{tag} "The table is told when a player uses `{0}` for the first time." {{
  var has_begun{tag}(player) = no

  after {0} if not me.has_begun{tag} {{
    me.has_begun{tag} = yes
    announce "{{me}} is under way."
  }}
}}

// `houserules test FILE` runs this.
test "the first move counts" {{
{opening}  expect not {seat}.has_begun{tag}
  {chosen}
  expect {seat}.has_begun{tag}
}}
"#,
        action.name
    ))
}
