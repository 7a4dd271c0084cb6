//! Judges a rule that is about to be added in play, and finds one for a bot to add.

use super::trials::usual_start;
use super::validate::{Findings, is_newest_plainly_sound, validate_newest};
use crate::game::{Amendment, Error, ErrorKind, Game, Handover};
use crate::link::house_rules;
use crate::model::{Cancel, Problem, Severity};
use crate::vm::Rng;

/// A bot tries no more rules than this in play. Those that do not suit a table are left over as the
/// others are added, and would all be tried again after every round.
const MOST_RULES_TRIED: usize = 4;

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
/// There is none if the first few that are tried all draw an objection.
pub fn invent_rule(
    game: &Game,
    rng: &mut Rng,
    cancel: &Cancel,
) -> Result<Option<Amendment>, Error> {
    let mut names = house_rules();
    rng.shuffle(&mut names);
    let mut tried = 0;
    for name in names {
        Error::unless_cancelled(cancel)?;
        let Ok(amendment) = Amendment::new(game, &format!("use {name}"), Handover::Afresh) else {
            continue;
        };
        let trial = trial_of(game, &amendment);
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

/// A new match under the amended rules.
fn trial_of(game: &Game, amendment: &Amendment) -> Result<Game, Error> {
    let build = &amendment.build;
    usual_start(build, game.seed(), &build.recipe.additions)
}

fn tried_in_play(game: &Game, amendment: &Amendment, cancel: &Cancel) -> Result<Findings, Error> {
    validate_newest(&trial_of(game, amendment)?, cancel)
}
