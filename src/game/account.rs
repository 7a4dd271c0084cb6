//! A plain account of what a move set off, as one seat may know it.

use std::collections::HashSet;
use std::sync::Arc;

use super::events::{Cause, Entry, Event, What};
use super::{Game, Viewer};
use crate::model::{counted, listed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// What can be seen at the table, and whatever an added rule does.
    Table,
    /// Also whatever a house rule that is being tested does.
    Test,
    /// Every variable that changes, and the line of each hook.
    Trace,
}

impl Game {
    /// `white: e2e4`, or none for the set-up and for what the viewer should not know of.
    pub(crate) fn headline(&self, entry: &Entry, viewer: Viewer) -> Option<String> {
        let (seat, text) = entry.by.as_ref()?;
        let hidden = entry.secret && self.eyes(viewer).is_some_and(|viewer| viewer != *seat);
        // How often a player was asked in a row can be a secret too.
        if hidden && entry.is_asked_again {
            return None;
        }
        let text = if hidden { "(in secret)" } else { text };
        let remark = entry
            .asked
            .as_ref()
            .map(|words| format!(" (asked: {words})"))
            .or(entry.refused.then(|| " (refused)".into()));
        Some(format!(
            "{}: {text}{}",
            self.components().seat_name(*seat),
            remark.unwrap_or_default()
        ))
    }

    /// A rule is named only where it did something that the viewer can see.
    pub(crate) fn account(&self, entry: &Entry, viewer: Viewer, detail: Detail) -> Vec<String> {
        let viewer = self.eyes(viewer);
        let is_told = |event: &&Event| match &event.what {
            What::Went { .. } => true,
            _ if !event.audience.includes(viewer) => false,
            What::Happened(_) => true,
            What::Stored(_) => {
                detail == Detail::Trace
                    || event.cause.as_ref().is_some_and(|cause| {
                        cause.added || cause.under_test && detail == Detail::Test
                    })
            }
        };
        let events: Vec<_> = entry.events.iter().filter(is_told).collect();
        let in_sight: HashSet<_> = events
            .iter()
            .filter(|event| event.audience.includes(viewer))
            .filter_map(|event| event.cause.as_ref().map(Arc::as_ptr))
            .collect();
        let cause = |event: &Event| {
            event
                .cause
                .clone()
                .filter(|cause| in_sight.contains(&Arc::as_ptr(cause)))
        };
        let heading = |event: &Event| {
            cause(event).map(|it| {
                if detail == Detail::Trace {
                    it.place.clone()
                } else {
                    it.rule.clone()
                }
            })
        };
        let (mut lines, mut named) = (Vec::new(), HashSet::new());
        for run in events.chunk_by(|a, b| heading(a) == heading(b)) {
            // At the table, it is enough to know that the rule has fired.
            let spelt_out = run
                .iter()
                .copied()
                .filter(|event| detail != Detail::Table || !matches!(event.what, What::Stored(_)));
            let told = tell(
                &Vec::from_iter(spelt_out),
                viewer,
                detail == Detail::Trace || run[0].cause.is_some(),
            );
            match cause(run[0]).as_deref() {
                Some(Cause { rule, .. }) if told.is_empty() && named.contains(rule) => {}
                Some(Cause {
                    rule,
                    sentence,
                    place,
                    ..
                }) => {
                    lines.push(match detail {
                        Detail::Trace => format!("{rule} ({place})"),
                        _ if named.insert(rule.clone()) => format!("{rule}: {sentence}"),
                        _ => format!("{rule}:"),
                    });
                    lines.extend(told.iter().map(|line| format!("  {line}")));
                }
                None => lines.extend(told),
            }
        }
        lines
    }

    /// The headline, then the account, indented.
    pub(crate) fn story(&self, entry: &Entry, viewer: Viewer, detail: Detail) -> Vec<String> {
        let (headline, account) = (
            self.headline(entry, viewer),
            self.account(entry, viewer, detail),
        );
        let indent = if entry.by.is_some() { "  " } else { "" };
        headline
            .into_iter()
            .chain(account.iter().map(|line| format!("{indent}{line}")))
            .collect()
    }
}

/// Things that go the same way together.
struct Convoy<'e> {
    like: &'e Event,
    seen: bool,
    things: Vec<&'e str>,
}

/// A piece that simply moves is left out unless `whole`: the move has said so.
fn tell(events: &[&Event], viewer: Viewer, whole: bool) -> Vec<String> {
    let route = |event: &Event| match &event.what {
        What::Went {
            owner,
            from,
            to,
            on_board: [left_cell, false],
            ..
        } => Some((
            owner.clone(),
            from.clone().filter(|_| !left_cell),
            to.clone(),
        )),
        _ => None,
    };
    let mut lines = Vec::new();
    for run in events.chunk_by(|a, b| route(a).is_some() && route(b).is_some()) {
        let mut convoys: Vec<Convoy> = Vec::new();
        for &event in run {
            let seen = event.audience.includes(viewer);
            let thing = match &event.what {
                What::Happened(text) | What::Stored(text) => {
                    lines.push(text.clone());
                    continue;
                }
                What::Went {
                    on_board: [true, true],
                    ..
                } if !whole => continue,
                What::Went { thing, .. } => thing.as_str(),
            };
            match convoys
                .iter_mut()
                .find(|convoy| route(convoy.like) == route(event) && convoy.seen == seen)
            {
                Some(convoy) => convoy.things.push(thing),
                None => convoys.push(Convoy {
                    like: event,
                    seen,
                    things: vec![thing],
                }),
            }
        }
        lines.extend(convoys.iter().filter_map(Convoy::sentence));
    }
    lines
}

impl Convoy<'_> {
    fn sentence(&self) -> Option<String> {
        let What::Went {
            owner,
            from,
            to,
            on_board: [left_cell, _],
            ..
        } = &self.like.what
        else {
            return None;
        };
        let count = self.things.len();
        let things = match owner {
            None if self.seen && count <= 13 => listed(&self.things, "and"),
            None => counted(count, "card"),
            Some(owner) if self.seen => format!("{owner}'s {}", listed(tally(&self.things), "and")),
            Some(_) => counted(count, "piece"),
        };
        let from = from.as_ref().filter(|_| count == 1 || !left_cell);
        let ending = if count == 1 { "s" } else { "" };
        Some(match (from, to) {
            (Some(from), Some(to)) => format!(
                "{things} go{} from {from} to {to}.",
                if count == 1 { "es" } else { "" }
            ),
            (None, Some(to)) => {
                format!("{things} go{} to {to}.", if count == 1 { "es" } else { "" })
            }
            (Some(from), None) => format!("{things} leave{ending} the game from {from}."),
            (None, None) => format!("{things} leave{ending} the game."),
        })
    }
}

/// "Rook", "3 Pawns".
pub fn tally<S: AsRef<str>>(things: &[S]) -> Vec<String> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for thing in things.iter().map(S::as_ref) {
        match counts.iter_mut().find(|(known, _)| *known == thing) {
            Some((_, count)) => *count += 1,
            None => counts.push((thing, 1)),
        }
    }
    counts
        .into_iter()
        .map(|(thing, count)| {
            if count == 1 {
                thing.into()
            } else {
                counted(count, thing)
            }
        })
        .collect()
}
