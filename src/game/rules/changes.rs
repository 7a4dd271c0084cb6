//! How one rule set differs from the one that it was made from.

use std::collections::HashSet;

use crate::game::Error;
use crate::link::{Member, RuleSet};
use crate::model::{Problem, RuleInfo};
use crate::syntax::{DeclarationKind, Role};

pub struct ChangedRules<'s> {
    pub repealed: Vec<&'s RuleInfo>,
    /// The rules that have a new declaration, though they may have an old name.
    pub added: Vec<&'s RuleInfo>,
}

pub fn changed_rules<'s>(old: &'s RuleSet, new: &'s RuleSet) -> ChangedRules<'s> {
    let identity =
        |set: &RuleSet, rule: &RuleInfo| (rule.name.clone(), set.sources.place(rule.span));
    let old_identities: HashSet<_> = old.rules.iter().map(|rule| identity(old, rule)).collect();
    let new_names: HashSet<_> = new.rules.iter().map(|rule| &rule.name).collect();

    let is_repealed = |rule: &&RuleInfo| !new_names.contains(&rule.name);
    let is_added = |rule: &&RuleInfo| !old_identities.contains(&identity(new, rule));
    ChangedRules {
        repealed: old.rules.iter().filter(is_repealed).collect(),
        added: new.rules.iter().filter(is_added).collect(),
    }
}

/// A player who is asked for a rule adds one. Outside any rule, each replacement and each new
/// action counts as a rule too.
pub fn allow_one_rule(old: &RuleSet, new: &RuleSet) -> Result<(), Error> {
    let mut spans = Vec::new();
    for rule in changed_rules(old, new).added {
        if !new.is_std(rule.span.file) {
            spans.push(rule.span);
        }
    }
    let old_file_count = old.sources.files().count();
    for member in &new.members {
        if member.scope.file.index() >= old_file_count && counts_as_a_rule(member) {
            spans.push(member.declaration.span);
        }
    }
    spans.sort_unstable();

    let [first, second, ..] = spans[..] else {
        return Ok(());
    };
    let count = spans.len();
    let message = format!("only one rule can be added now, and these are {count}");
    let problem = Problem::at(second, message)
        .also(first, "the first one")
        .hint("keep one, and save the others for another win");
    Err(Error::new(vec![problem], &new.sources))
}

fn counts_as_a_rule(member: &Member) -> bool {
    if member.scope.std || member.scope.rule.is_some() {
        return false;
    }
    let is_action = match &member.declaration.kind {
        DeclarationKind::Procedure(procedure) => procedure.role != Role::Procedure,
        _ => false,
    };
    member.declaration.replaces || is_action
}
