//! Words the finding for a rule that never applies, or does so only rarely.

use std::cmp::Reverse;

use super::{DeadCondition, Deadness, ReachEvidence};
use crate::analysis::conditions::{ConditionKind, RuleCondition};
use crate::analysis::validate::Case;
use crate::model::{KindId, Problem, Site};

/// A finding points at so many of a rule's dead lines, which is enough to show the pattern.
const MOST_LINES_SHOWN: usize = 4;

const TEST_HINT: &str = "a `test` in which it applies shows that it can";

impl Case<'_> {
    /// The finding for one group of dead conditions, which speaks of the one that is surest.
    pub(super) fn dead_rule_problem(
        &self,
        mut group: Vec<DeadCondition>,
        evidence: &ReachEvidence,
    ) -> Problem {
        group.sort_by_key(|dead| (Reverse(dead.deadness), dead.condition.site));
        let subject = self.describe_dead_part(&group, evidence);
        let mut problem = match self.idleness(group[0], evidence) {
            Some(reason) => self.pointless_problem(&group, &subject, reason),
            None => self.explain_deadness(group[0], &subject, evidence),
        };
        for dead in group.iter().take(MOST_LINES_SHOWN) {
            problem.marks.push((dead.condition.site.span, None));
        }
        problem
    }

    /// Why a line changes nothing, if it is not that the line never applies.
    fn idleness(&self, dead: DeadCondition, evidence: &ReachEvidence) -> Option<&'static str> {
        let site = dead.condition.site;
        let is_pointless = dead.deadness >= Deadness::Never && evidence.is_pointless(site);
        match dead.condition.kind {
            ConditionKind::Ban if is_pointless => Some("it forbids only what is forbidden anyway"),
            ConditionKind::Waiver if is_pointless => Some("it allows only what is allowed anyway"),
            ConditionKind::Replacement if self.is_unconditional_replacement(site) => {
                Some(why_impossible(ConditionKind::Replacement))
            }
            _ => None,
        }
    }

    fn is_unconditional_replacement(&self, site: Site) -> bool {
        let mut defs = self.game.build().rules.defs.iter();
        defs.any(|def| def.site == site && matches!(def.replaces, Some((_, None))))
    }

    /// Beside lines that do something, one that changes nothing may be only a precaution.
    fn pointless_problem(&self, group: &[DeadCondition], subject: &str, reason: &str) -> Problem {
        let table = self.table_size_words();
        let problem = Problem::new(format!("{subject} changes nothing{table}: {reason}"))
            .hint("say something that the rules do not say already, or take it out");
        let rule = group[0].condition.site.rule;
        let is_all_of_it = self.acting_members(rule) == group.len();
        if is_all_of_it {
            return problem.misreading();
        }
        problem.warning()
    }

    /// What a finding is about: a whole rule, one of its endings, or some other part of it.
    fn describe_dead_part(&self, group: &[DeadCondition], evidence: &ReachEvidence) -> String {
        let surest = group[0].condition;
        let name = self.mention(surest.site);
        if surest.site.rule.is_none() {
            return name;
        }
        if surest.ends_round {
            return format!("this ending of {name}");
        }

        // A hook that runs still does nothing, if all of it is one dead `if`.
        let has_effect =
            |live: &RuleCondition| !group.iter().any(|dead| dead.condition.is_all_of(live.site));
        if evidence.live_in(surest.site.rule).any(has_effect) {
            return format!("this part of {name}");
        }
        name
    }

    fn explain_deadness(
        &self,
        dead: DeadCondition,
        subject: &str,
        evidence: &ReachEvidence,
    ) -> Problem {
        let condition = dead.condition;
        let played = &evidence.played;
        let reason = match dead.deadness {
            Deadness::Impossible => return self.impossible_problem(&condition, subject),
            Deadness::Rare if evidence.long_odds.contains(&condition.site) => {
                return rare_problem(
                    subject,
                    played,
                    "as it needs several cards to come together",
                );
            }
            Deadness::Rare => {
                return rare_problem(subject, played, "though parts of its condition did");
            }
            Deadness::Never => why_never_held(condition.kind),
            Deadness::Untested => {
                if condition.site.rule.is_none()
                    && let ConditionKind::Movement(Some(kind)) = condition.kind
                {
                    return self.absent_piece_problem(kind, played);
                }
                why_untested(condition.kind)
            }
        };

        let table = self.table_size_words();
        let message = format!("{subject} never applies{table}: in {played}, {reason}");
        let timing = if self.is_in_after_hook(&condition) {
            " (`after` sees the game once the thing has been done, and `instead of` sees it before)"
        } else {
            ""
        };
        let hint = format!(
            "change the condition, or add the rule that it relies on{timing}; if it is merely \
             rare, {TEST_HINT}"
        );
        Problem::new(message).hint(hint).warning()
    }

    fn impossible_problem(&self, condition: &RuleCondition, subject: &str) -> Problem {
        let table = self.table_size_words();
        let reason = why_impossible(condition.kind);
        let message = format!("{subject} never applies{table}: {reason}");
        let hint = "look for parts that rule each other out, or for something that this game does \
                    not have";
        Problem::new(message).hint(hint).warning()
    }

    fn absent_piece_problem(&self, kind: KindId, played: &str) -> Problem {
        let components = self.game.driver.components();
        if components.placements.iter().any(|piece| piece.kind == kind) {
            return self.immobile_problem(kind, played);
        }
        let name = &components.kinds[kind.index()].name;
        let message =
            format!("the piece `{name}` is never used: none stood on the board in {played}");
        Problem::new(message)
            .hint("draw its letter on the `board`, or let a rule make one")
            .warning()
    }

    /// Whether a condition is an `after` hook, or stands in one.
    fn is_in_after_hook(&self, condition: &RuleCondition) -> bool {
        let hook = condition.within.unwrap_or(condition.site);
        let procedures = self.game.build().rules.procedures.iter();
        let mut afters = procedures.flat_map(|procedure| &procedure.afters);
        afters.any(|after| after.site == hook)
    }
}

fn rare_problem(subject: &str, played: &str, comment: &str) -> Problem {
    let message = format!("{subject} is rare: it did not come up in {played}, {comment}");
    Problem::new(message).hint(TEST_HINT).note()
}

fn why_never_held(kind: ConditionKind) -> &'static str {
    match kind {
        ConditionKind::Ban => "it forbade nothing that was otherwise legal",
        ConditionKind::Waiver => "it allowed nothing that was forbidden",
        ConditionKind::Movement(_) => "it led to no cell",
        ConditionKind::Guard
        | ConditionKind::Action(_)
        | ConditionKind::Replacement
        | ConditionKind::Loop => "its condition did not once hold",
    }
}

fn why_untested(kind: ConditionKind) -> &'static str {
    match kind {
        ConditionKind::Action(_) => "it was never legal",
        ConditionKind::Movement(_) => "no such piece was on the board",
        ConditionKind::Waiver => "the ban that it lifts forbade nothing",
        ConditionKind::Guard
        | ConditionKind::Ban
        | ConditionKind::Replacement
        | ConditionKind::Loop => "nothing set it off",
    }
}

fn why_impossible(kind: ConditionKind) -> &'static str {
    match kind {
        ConditionKind::Replacement => "it gives just what the older definition does",
        ConditionKind::Loop => "there is nothing to go through",
        ConditionKind::Movement(_) => "it can lead to no cell",
        ConditionKind::Guard
        | ConditionKind::Ban
        | ConditionKind::Waiver
        | ConditionKind::Action(_) => "its condition cannot hold",
    }
}
