//! Checks a user's menus: that they can be read, and that each phrase makes a rule that compiles.

use std::collections::HashSet;

use crate::game::{Error, ErrorKind, Game};
use crate::model::{Cancel, Problem, Span};
use crate::phrases::RuleBuilder;
use crate::syntax::DeclarationKind;

/// What is typed into a blank that takes words or a number.
const ANY_WORDS: &str = "2";

/// Each phrase costs a compile, so a check tries no more than these.
const MOST_RULES_TRIED: usize = 300;

/// The errors in the menus that a user has written.
pub fn menu_problems(game: &Game, cancel: &Cancel) -> Result<Vec<Problem>, Error> {
    let set = &game.build().set;
    let mut members = set.members.iter();
    let has_own_menus = members.any(|member| {
        let is_menu = matches!(member.declaration.kind, DeclarationKind::Menu(_));
        is_menu && !set.is_bundled(member.scope.file)
    });
    if !has_own_menus {
        return Ok(Vec::new());
    }
    let builder = match RuleBuilder::new(game) {
        Ok(builder) => builder,
        Err(error) if error.kind() == ErrorKind::NotAllowed => return Ok(Vec::new()),
        Err(error) => return Ok(vec![error.first().clone()]),
    };

    let mut wholes = Vec::new();
    finish_in_every_way(builder, &mut HashSet::new(), &mut wholes);
    let mut sound = HashSet::new();
    let mut problems: Vec<Problem> = Vec::new();
    for whole in wholes.iter().take(MOST_RULES_TRIED) {
        Error::unless_cancelled(cancel)?;
        let mut phrases = whole.picked_phrases();
        phrases.retain(|span| !set.is_bundled(span.file) && !sound.contains(span));
        let Some(&suspect) = phrases.last() else {
            continue;
        };
        let Some(code) = whole.code() else {
            continue;
        };
        let Err(error) = game.build().recipe.and_typed(&code).build() else {
            sound.extend(phrases);
            continue;
        };
        let message = format!("\"{}\" does not compile: {error}", whole.sentence());
        if problems.iter().all(|known| known.marks[0].0 != suspect) {
            problems.push(Problem::at(suspect, message).hint(format!("it gives `{code}`")));
        }
    }
    // A phrase that works with others was only next to the one at fault.
    problems.retain(|problem| !sound.contains(&problem.marks[0].0));
    Ok(problems)
}

/// Adds whole rules that between them have each phrase which has not been `seen`.
fn finish_in_every_way(
    mut builder: RuleBuilder,
    seen: &mut HashSet<Span>,
    wholes: &mut Vec<RuleBuilder>,
) {
    let Some(blank) = builder.blank() else {
        wholes.push(builder);
        return;
    };
    if blank.options.is_empty() {
        if builder.write(ANY_WORDS).is_ok() {
            finish_in_every_way(builder, seen, wholes);
        }
        return;
    }

    let count_before = wholes.len();
    for index in 0..blank.options.len() {
        let mut further = builder.clone();
        if further.pick(index).is_ok()
            && let Some(phrase) = further.picked_phrases().pop()
            && seen.insert(phrase)
        {
            finish_in_every_way(further, seen, wholes);
        }
    }
    if wholes.len() == count_before && builder.pick(0).is_ok() {
        finish_in_every_way(builder, seen, wholes);
    }
}
