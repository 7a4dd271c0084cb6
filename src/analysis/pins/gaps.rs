//! Says which ways of which conditions no game was found to take.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::analysis::conditions::{ConditionKind, rule_conditions};
use crate::analysis::explorer::{Aim, Goal};
use crate::analysis::mutation::CodeInPlay;
use crate::compile::Measure;
use crate::game::Build;
use crate::model::{FileId, Span, on_one_line};

/// Something in the rules that no game was found to reach, and so that no test pins.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PinGap {
    /// Where it is, as `file:line`.
    pub place: String,
    /// The condition or the line, as it is written.
    pub code: String,
    /// What it was not seen to do, such as "never failed".
    pub lack: String,
}

pub fn gaps(build: &Build, files: &[FileId], unreached: &BTreeSet<Goal>) -> Vec<PinGap> {
    let code = CodeInPlay::of(&build.rules);
    // A list of moves asks a ban's condition, but does not note the ban itself.
    let mut bans = rule_conditions(&build.rules);
    bans.retain(|condition| matches!(condition.kind, ConditionKind::Ban | ConditionKind::Waiver));

    let mut aims: BTreeMap<Span, Vec<Aim>> = BTreeMap::new();
    for goal in unreached {
        let is_ban = bans.iter().any(|ban| ban.site.span == goal.span);
        if goal.ending.is_none()
            && !is_ban
            && files.contains(&goal.span.file)
            && code.has(goal.span)
        {
            aims.entry(goal.span).or_default().push(goal.aim);
        }
    }

    let sources = &build.set.sources;
    let mut gaps = Vec::new();
    let mut dead_line: Option<Span> = None;
    for (span, aims) in aims {
        // The parts of a line that never applied need no word of their own.
        if dead_line.is_some_and(|line| line.contains(span)) {
            continue;
        }
        if aims.contains(&Aim::Applies) {
            dead_line = Some(span);
        }
        if let Some(lack) = lack_of(&aims) {
            gaps.push(PinGap {
                place: sources.place(span),
                code: on_one_line(sources.text(span)),
                lack: lack.into(),
            });
        }
    }
    gaps
}

fn lack_of(aims: &[Aim]) -> Option<&'static str> {
    let is_boundary = |aim: &Aim| matches!(aim, Aim::Gap(Measure::Order, -1 | 0));
    match (aims.contains(&Aim::Holds), aims.contains(&Aim::Fails)) {
        _ if aims.contains(&Aim::Applies) => Some("never applied"),
        (true, true) => Some("never came up"),
        (true, false) => Some("never held"),
        (false, true) => Some("never failed"),
        (false, false) if aims.iter().any(is_boundary) => Some("never came to its boundary"),
        (false, false) => None,
    }
}
