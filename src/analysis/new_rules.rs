//! Judges a rule that is about to be added in play, and finds one for a bot to add.

use super::trials::usual_start;
use super::validate::{is_newest_plainly_sound, validate_newest};
use crate::game::{Amendment, Error, ErrorKind, Game, Handover, Input};
use crate::link::{Addition, house_rules};
use crate::model::{Cancel, Problem, Severity};
use crate::vm::Rng;

/// A bot tries no more rules than this in play, so that people are not kept waiting when only those
/// are left that do not suit the table.
const MOST_RULES_TRIED: usize = 4;

/// The warnings about an amendment, if there are any. An error or a misreading refuses it.
///
/// A rule that the game has asked for is tried in play. Any other is only read.
pub fn check_amendment(
    game: &Game,
    amendment: &Amendment,
    cancel: &Cancel,
) -> Result<Option<Error>, Error> {
    let sources = &amendment.build.set.sources;
    let mut problems = amendment.warnings();
    if game.wants_rule() {
        let findings = validate_newest(&trial_of(amendment)?, cancel)?;
        problems = findings.problems;
    }
    let refuses = |problem: &Problem| problem.is_error() || problem.is_misreading;
    if problems.iter().any(refuses) {
        return Err(Error::new(problems, sources).of_kind(ErrorKind::Rules));
    }

    if problems
        .iter()
        .all(|problem| problem.severity == Severity::Note)
    {
        return Ok(None);
    }
    let note = Problem::new("the rule is not added yet").hint("accept it as it is, or mend it");
    problems.push(note.note());
    Ok(Some(
        Error::new(problems, sources).of_kind(ErrorKind::Unaccepted),
    ))
}

/// A bundled house rule that is new at this table, and that there is nothing to say against.
/// There is none if the first few that are tried all draw an objection.
pub fn invent_rule(game: &Game, cancel: &Cancel) -> Result<Option<Amendment>, Error> {
    let mut tried = 0;
    for text in rules_to_try(game) {
        Error::unless_cancelled(cancel)?;
        let Ok(amendment) = Amendment::new(game, &text, Handover::Afresh) else {
            continue;
        };
        let trial = trial_of(&amendment);
        if let Ok(true) = trial.and_then(|trial| is_newest_plainly_sound(&trial, cancel)) {
            Error::unless_cancelled(cancel)?;
            return Ok(Some(amendment));
        }
        tried += 1;
        if tried == MOST_RULES_TRIED {
            break;
        }
    }
    Error::unless_cancelled(cancel)?;
    Ok(None)
}

/// The bundled house rules that bots have not added, each as its `use` line.
///
/// A match has one order for them, and each bot takes it up where the last left off. So a rule that
/// has been turned down is not tried again until all the others have been.
fn rules_to_try(game: &Game) -> Vec<String> {
    let names = house_rules().into_iter();
    let mut texts: Vec<_> = names.map(|name| format!("use {name}")).collect();
    Rng::for_bots(game.seed()).shuffle(&mut texts);

    let mut typed = Vec::new();
    for addition in &game.build().recipe.additions {
        if let Addition::Typed(text) = addition {
            typed.push(text);
        }
    }
    let mut newest_first = typed.iter().rev();
    let place_of = |&added: &&String| texts.iter().position(|text| text == added);
    if let Some(place) = newest_first.find_map(place_of) {
        texts.rotate_left(place);
    }
    texts.retain(|text| !typed.contains(&text));

    let turned_down = MOST_RULES_TRIED * rounds_without_new_rule(game);
    if let Some(place) = turned_down.checked_rem(texts.len()) {
        texts.rotate_left(place);
    }
    texts
}

/// How often a rule has been asked for in vain since the last was added.
fn rounds_without_new_rule(game: &Game) -> usize {
    let mut count = 0;
    for step in game.log.steps().iter().rev() {
        match step.input {
            Input::RuleChange(_) => break,
            Input::NoRule(_) => count += 1,
            _ => {}
        }
    }
    count
}

/// A new match under the amended rules. Findings name the seeds of their games, so it must not have
/// the seed of the match, from which every later deal follows.
fn trial_of(amendment: &Amendment) -> Result<Game, Error> {
    let build = &amendment.build;
    usual_start(build, 0, &build.recipe.additions)
}

#[cfg(test)]
mod tests {
    use super::rules_to_try;
    use crate::game::Setup;

    #[test]
    fn the_rules_that_were_passed_over_come_last() {
        let mut game = Setup::new("bartok").seed(3).start().unwrap();
        let before = rules_to_try(&game);
        let place = before
            .iter()
            .position(|text| text.ends_with("/moo"))
            .unwrap();
        game.declare(&before[place]).unwrap();
        assert_eq!(
            rules_to_try(&game),
            [&before[place + 1..], &before[..place]].concat()
        );
    }
}
