//! Says what a rule changes by replacing definitions, which no move sets off.

use crate::analysis::diff::diff;
use crate::analysis::trials::usual_start;
use crate::game::words::{Storyteller, spaced};
use crate::game::{Error, Evaluation, Game, Narrator, Value, Viewer, evaluate};
use crate::model::{Cancel, RuleId, Type};
use crate::types::Def;

/// A rule that changes definitions shows that within a few games, if it ever does.
const GAMES_COMPARED: u64 = 4;

/// Of a definition that has changed for many things, so many are named.
const MOST_CASES_TOLD: usize = 2;

/// A difference that takes more bytes than this to tell is no use as an example.
const LONGEST_CONTRAST: usize = 100;

/// The names of what a rule replaces, each once, as in "the hand size".
pub fn replaced_names(trial: &Game, rule: RuleId) -> Vec<String> {
    let mut names = Vec::new();
    for member in &trial.build().set.members {
        if member.scope.rule == Some(rule)
            && member.declaration.replaces
            && let Some(name) = member.declaration.kind.name()
        {
            names.push(format!("the {}", spaced(&name.text)));
        }
    }
    names.dedup();
    names
}

/// An example of what a rule changes: a definition whose value differs as a round starts, or else
/// the first thing that goes differently in play.
pub fn example_of_change(
    trial: &Game,
    rule: RuleId,
    narrator: &Narrator,
    cancel: &Cancel,
) -> Result<Option<String>, Error> {
    let build = trial.build();
    let file = build.set.rules[rule.index()].span.file;
    let brings_rule = |&index: &usize| build.set.files_laid(index..index + 1).contains(&file);
    let older = (0..build.set.laid.len()).find(brings_rule).unwrap_or(0);
    let without = usual_start(build, 0, &build.set.laid[..older])?;
    let with = usual_start(build, 0, &build.set.laid[..=older])?;

    let mut defs = build.rules.defs.iter();
    let replaced = defs.find(|def| def.site.rule == Some(rule) && def.replaces.is_some());
    if let Some(cases) = replaced.and_then(|def| changed_cases(def, &with, &without, narrator)) {
        return Ok(Some(cases));
    }

    let Some(difference) = diff(&without, &with, Some(GAMES_COMPARED), cancel)?.difference else {
        return Ok(None);
    };
    let is_short = |sides: &&[String; 2]| sides.iter().all(|it| it.len() <= LONGEST_CONTRAST);
    let contrasts = difference.contrasts.iter().filter(is_short);
    let plainest = contrasts.max_by_key(|[old, new]| old.len().abs_diff(new.len()));
    Ok(plainest.map(|[old, new]| {
        let old = old.trim_end_matches('.');
        let new = new.trim_end_matches('.');
        format!("In one game with it: {new}. Without it: {old}.")
    }))
}

/// Where a definition of at most one parameter has another value than it had.
fn changed_cases(def: &Def, with: &Game, without: &Game, narrator: &Narrator) -> Option<String> {
    let name = &def.name;
    let mut keys = vec![None];
    let mut expression = format!("[{name}]");
    if let [parameter] = &def.parameters[..] {
        let sort = with.build().components().type_name(parameter.ty);
        expression = format!("[{name}(it) for it in every({sort})]");
        keys = values_of(with, &format!("[it for it in every({sort})]"))?
            .into_iter()
            .map(Some)
            .collect();
    }
    if !matches!(def.body.ty, Type::One(_)) {
        return None;
    }

    let view = with.clone().seat_view(Viewer::All).ok()?;
    let storyteller = Storyteller::new(narrator, &view);
    let pairs = values_of(with, &expression)?
        .into_iter()
        .zip(values_of(without, &expression)?);
    let mut cases = Vec::new();
    for (key, (new, old)) in keys.iter().zip(pairs).filter(|(_, (new, old))| new != old) {
        let new = storyteller.value(&new);
        let old = storyteller.value(&old);
        cases.push(match key {
            Some(key) => format!("For {} it is {new}, and not {old}.", storyteller.value(key)),
            None => format!("It is {new}, and not {old}."),
        });
    }
    cases.truncate(MOST_CASES_TOLD);
    if cases.is_empty() {
        None
    } else {
        Some(cases.join(" "))
    }
}

fn values_of(game: &Game, list: &str) -> Option<Vec<Value>> {
    match evaluate(&mut game.clone(), list, None, Viewer::All) {
        Ok(Evaluation::Value(Value::Several(values))) => Some(values),
        Ok(Evaluation::Value(Value::Seats(seats))) => {
            Some(seats.into_iter().map(Value::Seat).collect())
        }
        _ => None,
    }
}
