//! A quick verdict on a new rule, for a bot that can as well pick another.

use super::{Case, compile_warnings};
use crate::game::{Error, Game};
use crate::model::{Cancel, Problem, Severity};

/// Whether the newest addition of a trial would draw no error and no warning.
///
/// It takes about as long however many rules there are. So it stops at the first objection, looks
/// for no culprit and no short game, and plays no extra games where the rules are slow. It turns
/// down a rule of which some part has not come up in the first games, since the search for that
/// part can take five times as long as all the rest.
pub fn is_newest_plainly_sound(trial: &Game, cancel: &Cancel) -> Result<bool, Error> {
    let mut case = Case::of_newest(trial, cancel);
    case.is_screening = true;
    if has_objection(&compile_warnings(&case)) || has_objection(&case.check_unused()) {
        return Ok(false);
    }

    let mut sample = case.new_sample(trial, &case.files)?;
    let mut side_checks = case.play_beside_side_checks(&mut sample)?;
    if side_checks.partiality.is_some() || side_checks.leak.is_some() {
        return Ok(false);
    }
    let mut problems = Vec::new();
    case.add_late_incidents(&mut sample, &mut problems);
    if has_objection(&problems) {
        return Ok(false);
    }

    let baseline = side_checks.baseline.as_mut();
    let baseline_sample = baseline.map(|baseline| &mut baseline.sample);
    let imbalance = case.check_balance(&mut sample, baseline_sample);
    if has_objection(imbalance.as_slice()) || !case.has_all_come_up(&sample) {
        return Ok(false);
    }

    problems.extend(case.check_reach(&mut sample));
    case.add_late_incidents(&mut sample, &mut problems);
    problems.extend(case.check_clashes(&mut sample)?);
    Ok(!has_objection(&problems))
}

fn has_objection(problems: &[Problem]) -> bool {
    problems
        .iter()
        .any(|problem| problem.severity != Severity::Note)
}
