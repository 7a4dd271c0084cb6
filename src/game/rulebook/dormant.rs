//! Finds the rules of std that nothing in a game can set off, such as `skipping` where nobody is ever
//! skipped. A reader would only be puzzled by them.

use std::collections::HashSet;

use crate::game::Build;
use crate::model::{FileId, RuleId};
use crate::types::{ProcedureId, Rules, StepKind, StoreId, Target, Term, TermKind};

/// Whether a rule is std's, and all that it does waits on variables that no other code can set.
pub fn is_dormant(build: &Build, rule: RuleId) -> bool {
    let file = build.set.rules[rule.index()].span.file;
    if !build.set.is_std(file) {
        return false;
    }
    let Some(guards) = guards_of(build, rule) else {
        return false;
    };
    let assigned = assigned_by_others(&build.rules, rule, file);
    let is_never_set = |id: &StoreId| {
        let store = &build.rules.stores[id.index()];
        store.site.span.file == file && store.holds.is_none() && !assigned.contains(id)
    };
    let mut waited_on = guards.into_iter().map(stores_in);
    waited_on.all(|stores| !stores.is_empty() && stores.iter().all(is_never_set))
}

/// The conditions of a rule's hooks, if it is made only of `after` hooks that have one.
fn guards_of(build: &Build, rule: RuleId) -> Option<Vec<&Term>> {
    let afters = build.rules.procedures.iter().flat_map(|it| &it.afters);
    let own = afters.filter(|hook| hook.site.rule == Some(rule));
    let guards: Vec<_> = own.map(|hook| hook.guard.as_ref()).collect::<Option<_>>()?;
    let members = build.set.members.iter();
    let member_count = members.filter(|it| it.scope.rule == Some(rule)).count();
    (member_count > 0 && guards.len() == member_count).then_some(guards)
}

fn stores_in(term: &Term) -> Vec<StoreId> {
    let mut stores = Vec::new();
    for term in term.all() {
        if let TermKind::Store(id, _) = *term.kind {
            stores.push(id);
        }
    }
    stores
}

/// The variables that are set outside a rule's file, or by those of its procedures that are used.
fn assigned_by_others(rules: &Rules, rule: RuleId, file: FileId) -> HashSet<StoreId> {
    let mut steps = Vec::new();
    for fragment in rules.fragments() {
        if fragment.site.span.file != file {
            steps.extend(fragment.step);
        }
    }
    let mut used = HashSet::<ProcedureId>::from_iter(rules.actions.iter().copied());
    for &step in &steps {
        if let StepKind::Call(id, _) = *step {
            used.insert(id);
        }
    }
    used.retain(|id| rules.procedures[id.index()].site.span.file == file);
    for id in used {
        let reached = rules.uses_of_procedure(id).steps.into_iter();
        let others = reached.filter(|step| step.site.rule != Some(rule));
        steps.extend(others.map(|step| &step.kind));
    }

    let mut assigned = HashSet::new();
    for step in steps {
        if let StepKind::Set(Target::Var(id, _), _) = *step {
            assigned.insert(id);
        }
    }
    assigned
}
