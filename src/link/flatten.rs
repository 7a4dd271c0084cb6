//! Lists the declarations in force as one sequence, with each rule's members in the rule's place.
//!
//! `rule a "..." { var x = 0; forbid play }` becomes an entry in `RuleSet::rules`, and two members
//! whose scope names that entry.

use super::merge::InForce;
use super::{Member, RuleSet, Scope, placement};
use crate::model::{RuleId, RuleInfo};
use crate::syntax::{Declaration, DeclarationKind};

/// Fills in the members and the rules of a set, and the text of what was added to the game.
pub fn flatten(in_force: InForce, set: &mut RuleSet) {
    for member in in_force.top_level {
        let is_rewording = matches!(member.declaration.kind, DeclarationKind::Reword(_));
        if member.scope.added && (!is_rewording || still_applies(&member, set)) {
            record_addition(&member, set);
        }
        if is_rewording {
            continue;
        }

        let Member { declaration, scope } = member;
        let DeclarationKind::Rule(rule) = declaration.kind else {
            set.add_member(declaration, scope);
            continue;
        };
        let info = RuleInfo {
            stands_in: in_force.displaced_rules.contains(&rule.name.text),
            repealed_by: Vec::new(),
            fixed: declaration.fixed,
            name: rule.name.text,
            sentence: rule.sentence,
            span: rule.name.span,
            whole: declaration.whole,
            added: scope.added,
            bare: rule.members.is_empty(),
        };
        add_rule(info, rule.members, scope, set);
    }

    for (repealed, by) in in_force.secret_repeals {
        let repealer = set.rules.iter().rposition(|rule| rule.span.file == by);
        if let Some(rule) = set.rules.iter_mut().find(|rule| rule.span == repealed) {
            rule.repealed_by.extend(repealer.map(RuleId::new));
        }
    }
}

fn add_rule(info: RuleInfo, members: Vec<Declaration>, file_scope: Scope, set: &mut RuleSet) {
    let is_fixed = info.fixed;
    let scope = Scope {
        rule: Some(RuleId::new(set.rules.len())),
        ..file_scope
    };
    set.rules.push(info);

    for mut member in members {
        if let Err(problem) = placement::check_inside_rule(&member) {
            set.problems.push(problem);
            continue;
        }
        member.fixed |= is_fixed;
        set.add_member(member, scope);
    }
}

/// Whether a `reword` has changed a sentence that is still there. That is older, and so is in the set
/// by now.
fn still_applies(rewording: &Member, set: &RuleSet) -> bool {
    let mut reworded = set.reworded.iter();
    let Some(reworded) = reworded.find(|it| it.by == rewording.declaration.span) else {
        return false;
    };
    let target = reworded.target;
    let mut members = set.members.iter();
    set.rules.iter().any(|rule| target.contains(rule.span))
        || set.notes.iter().any(|note| note.span == target)
        || members.any(|member| member.declaration.span == target)
}

fn record_addition(member: &Member, set: &mut RuleSet) {
    let text = addition_text(member, set);
    // Every declaration of a file of std gives the same `use`, which is needed once.
    if set.addition_texts.last() != Some(&text) {
        set.addition_texts.push(text);
    }
}

/// The text that adds a declaration to the game again.
fn addition_text(member: &Member, set: &RuleSet) -> String {
    let Member { declaration, scope } = member;
    if scope.std {
        let name = set.path(scope.file).trim_end_matches(".rules");
        return format!("use {name}");
    }

    // A rule needs no `replace`. If it replaced one of the game's, a `repeal` has been recorded.
    let is_rule = matches!(declaration.kind, DeclarationKind::Rule(_));
    let text = set.sources.text(declaration.whole);
    if declaration.replaces && !is_rule {
        format!("replace {text}")
    } else {
        text.into()
    }
}
