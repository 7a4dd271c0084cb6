//! Chains for the moves, answers and asides that pick an amount or take typed words.
//!
//! A page has one slider and one text box, so whatever else a move picks is tapped first.

use std::collections::{HashMap, HashSet};

use houserules::view::{ActionView, BoundedChoice, Choice, ChoiceArgument, PickBounds, Value};
use houserules::words::{capitalised, spaced};

use super::parts::{Part, Surround, Wanted};
use super::{Chains, TappedMove, verb};
use crate::scene::on_the_table::OnTheTable;
use crate::scene::{Row, Scene};

/// Up to this many amounts each have a button, and fill two rows on a phone.
const FEW_AMOUNTS: usize = 10;

/// A move that is open, but for an amount or some words.
pub struct OpenEntry {
    action: Option<String>,
    /// What else it picks.
    arguments: Vec<ChoiceArgument>,
    wanted: Wanted,
}

/// Takes the choices that are entered, and not tapped, out of a list.
pub fn take_entries(choices: &mut Vec<&Choice>, bounds: &[&BoundedChoice]) -> Vec<OpenEntry> {
    let mut actions: Vec<Option<String>> = Vec::new();
    for choice in choices.iter() {
        if !actions.contains(&choice.action) {
            actions.push(choice.action.clone());
        }
    }

    let mut entries = Vec::new();
    for action in actions {
        let mut listed = choices.clone();
        listed.retain(|choice| choice.action == action);
        let mut open = bounds.to_vec();
        open.retain(|open| open.action == action);

        let found = if open.iter().all(|open| open.is_listed) {
            among_listed(&listed)
        } else {
            open.iter().map(|open| within(open, &listed)).collect()
        };
        if let Some(found) = found {
            entries.extend(found);
            choices.retain(|choice| choice.action != action);
        }
    }
    entries
}

fn within(open: &BoundedChoice, listed: &[&Choice]) -> Option<OpenEntry> {
    let around = [open.before.clone(), open.after.clone()];
    let wanted = match open.bounds {
        PickBounds::Amount { .. } if open.is_listed => {
            let covered = listed.iter().filter(|choice| open.covers(choice));
            let amounts = covered.filter_map(|choice| amount_of(choice, &open.name));
            one_of(around, &open.name, amounts.collect())?
        }
        PickBounds::Amount { least, most, .. } => Wanted::Amount {
            around,
            label: label(&open.name),
            least,
            most,
            legal: None,
        },
        PickBounds::Words => Wanted::Words { around },
        _ => return None,
    };
    Some(OpenEntry {
        action: open.action.clone(),
        arguments: open.arguments.clone(),
        wanted,
    })
}

/// The entries for the argument that has the most amounts, if it has more than a few. That need not
/// be the one with bounds, since only a move's last amount has those.
fn among_listed(listed: &[&Choice]) -> Option<Vec<OpenEntry>> {
    let count = |argument: &&ChoiceArgument| {
        let amounts = listed.iter().map(|it| amount_of(it, &argument.name));
        amounts.collect::<Option<HashSet<i32>>>().map(|it| it.len())
    };
    let first = listed.first()?;
    let widest = first.arguments.iter().max_by_key(count)?;
    if count(&widest)? <= FEW_AMOUNTS {
        return None;
    }

    let name = &widest.name;
    let mut entries = Vec::new();
    for alike in alike_but_for(name, listed) {
        let amounts = alike.iter().filter_map(|choice| amount_of(choice, name));
        entries.push(OpenEntry {
            action: first.action.clone(),
            arguments: other_than(name, alike.first()?),
            wanted: one_of(surround(name, &alike)?, name, amounts.collect())?,
        });
    }
    Some(entries)
}

/// Groups the choices that differ only in one argument.
fn alike_but_for<'c>(name: &str, listed: &[&'c Choice]) -> Vec<Vec<&'c Choice>> {
    let mut groups: Vec<Vec<&Choice>> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for &choice in listed {
        // A value has no hash of its own.
        let others = format!("{:?}", other_than(name, choice));
        let place = *places.entry(others).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(choice),
            None => groups.push(vec![choice]),
        }
    }
    groups
}

/// What is written round the amount in each of some choices, if that is the same for all.
fn surround(name: &str, alike: &[&Choice]) -> Option<Surround> {
    let first = alike.first()?;
    let digits = amount_of(first, name)?.to_string();
    for (start, _) in first.text.match_indices(&digits) {
        let before = &first.text[..start];
        let after = &first.text[start + digits.len()..];
        let fits = |choice: &&Choice| {
            amount_of(choice, name).is_some_and(|it| choice.text == format!("{before}{it}{after}"))
        };
        if alike.iter().all(fits) {
            return Some([before.into(), after.into()]);
        }
    }
    None
}

fn one_of(around: Surround, name: &str, mut amounts: Vec<i32>) -> Option<Wanted> {
    amounts.sort_unstable();
    let has_gaps = amounts.windows(2).any(|it| it[0].abs_diff(it[1]) > 1);
    Some(Wanted::Amount {
        around,
        label: label(name),
        least: *amounts.first()?,
        most: *amounts.last()?,
        legal: has_gaps.then_some(amounts),
    })
}

fn label(name: &str) -> String {
    match name {
        "answer" => "Amount".into(),
        _ => capitalised(&spaced(name)),
    }
}

fn amount_of(choice: &Choice, name: &str) -> Option<i32> {
    match choice.arguments.iter().find(|it| it.name == name)?.value {
        Value::Number(amount) => Some(amount),
        _ => None,
    }
}

fn other_than(name: &str, choice: &Choice) -> Vec<ChoiceArgument> {
    let others = choice.arguments.iter().filter(|it| it.name != name);
    others.cloned().collect()
}

/// What a button says round the amount. That is the move as it is written, as in "Raise to 40", where
/// that starts with the action and names no seat. A page calls seats by other names.
fn caption(scene: &Scene, action: Option<&ActionView>, entry: &OpenEntry) -> Surround {
    let values = || entry.arguments.iter().map(|argument| &argument.value);
    if let Wanted::Amount { around, .. } = &entry.wanted
        && action.is_some_and(|action| around[0].starts_with(&action.name))
        && values().all(|value| matches!(value, Value::Number(_)))
    {
        let [before, after] = around;
        return [capitalised(&spaced(before.trim_end())), after.clone()];
    }
    let mut others = String::new();
    for value in values().filter(|value| **value != Value::Absent) {
        others += ", ";
        others += &scene.storyteller.value(value);
    }
    [verb(action), others]
}

impl Chains {
    /// `has_rivals` says whether any move is open besides these.
    pub(super) fn add_entries(
        &mut self,
        scene: &Scene,
        table: &OnTheTable,
        entries: Vec<OpenEntry>,
        has_rivals: bool,
    ) {
        let is_one_action = entries.windows(2).all(|it| it[0].action == it[1].action);
        for entry in entries {
            let action = entry.action.as_ref();
            let action = action.and_then(|name| scene.outline.action(name));
            let is_plain = is_one_action && (entry.arguments.is_empty() || !has_rivals);
            let mut picks = Vec::new();
            match action {
                Some(aside) if aside.is_aside => {
                    picks.push(self.action_button(aside, Row::Asides, true));
                }
                Some(action) if !is_plain => {
                    picks.push(self.action_button(action, Row::Choices, true));
                }
                _ => {}
            }
            picks.extend(self.other_arguments(scene, table, &entry.arguments));
            let caption = caption(scene, action, &entry);
            let part = Part {
                at: picks.len(),
                wanted: entry.wanted,
            };
            picks.push(self.closing_button(action, caption));
            self.moves.push(TappedMove {
                text: None,
                picks,
                part: Some(part),
            });
        }
    }
}
