//! Judges a rule that is about to be added in play, and finds one for a bot to add.

use super::trials::usual_start;
use super::validate::{Findings, validate_newest};
use crate::game::{Amendment, Error, ErrorKind, Game, Handover};
use crate::link::house_rules;
use crate::model::{Cancel, Problem, Severity};
use crate::vm::Rng;

/// The warnings about an amendment, if there are any. An error refuses it.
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
        let findings = tried_in_play(game, amendment, cancel)?;
        if findings.has(Severity::Error) {
            return Err(Error::new(findings.problems, sources).of_kind(ErrorKind::Rules));
        }
        problems = findings.problems;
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
pub fn invent_rule(
    game: &Game,
    rng: &mut Rng,
    cancel: &Cancel,
) -> Result<Option<Amendment>, Error> {
    let mut names = house_rules();
    rng.shuffle(&mut names);
    for name in names {
        Error::unless_cancelled(cancel)?;
        let Ok(amendment) = Amendment::new(game, &format!("use {name}"), Handover::Afresh) else {
            continue;
        };
        if let Ok(None) = check_amendment(game, &amendment, cancel) {
            return Ok(Some(amendment));
        }
    }
    Error::unless_cancelled(cancel)?;
    Ok(None)
}

fn tried_in_play(game: &Game, amendment: &Amendment, cancel: &Cancel) -> Result<Findings, Error> {
    let build = &amendment.build;
    let trial = usual_start(build, game.seed(), &build.recipe.additions)?;
    validate_newest(&trial, cancel)
}
