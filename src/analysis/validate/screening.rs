//! Quick verdicts on a new rule: for a bot that can as well pick another, and for an author who is
//! trying things out.

use super::{Case, compile_warnings};
use crate::game::{Error, Game};
use crate::model::{Cancel, Problem};

/// Whether the newest addition of a trial would draw no error and no warning.
///
/// People are waiting, so it stops at the first objection, looks for no culprit and no short game,
/// and plays no extra games where the rules are slow. It turns down a rule of which some part has
/// not come up in the first games, since the search for that part can take five times as long as
/// all the rest.
pub fn is_newest_plainly_sound(trial: &Game, cancel: &Cancel) -> Result<bool, Error> {
    let mut case = Case::of_newest(trial, cancel);
    case.is_screening = true;
    let mut problems = compile_warnings(&case);
    problems.extend(case.check_unused());
    if case.has_heard_enough(&problems) {
        return Ok(false);
    }

    let mut sample = case.judged_sample(trial)?;
    let mut problems = case.check_for_harm(&mut sample)?;
    if case.has_heard_enough(&problems) || !case.has_all_come_up(&sample) {
        return Ok(false);
    }
    case.check_for_slips(&mut sample, &mut [], &mut problems)?;
    Ok(!case.has_heard_enough(&problems))
}

/// The misreadings in the newest addition of a trial that show in a little play.
pub fn plain_misreadings(trial: &Game, cancel: &Cancel) -> Result<Vec<Problem>, Error> {
    let mut case = Case::of_newest(trial, cancel);
    case.is_screening = true;
    let mut sample = case.judged_sample(trial)?;
    sample.explore();

    let mut problems = case.check_reach(&mut sample, &mut []);
    problems.extend(case.check_truisms(&mut sample, &[]));
    problems.extend(case.check_idle_effects(&mut sample, &mut [], &problems)?);
    problems.retain(|problem| problem.is_misreading);
    Error::unless_cancelled(cancel)?;
    Ok(problems)
}
