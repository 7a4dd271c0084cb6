//! Declarations that nothing uses.

use std::collections::HashSet;

use super::Case;
use crate::model::{Problem, Span};
use crate::syntax::DeclarationKind;
use crate::types::{Fragment, Role, Rules, StepKind, Target, TermKind};

impl Case<'_> {
    pub(super) fn unused(&self) -> Vec<Problem> {
        let (rules, set) = (&self.game.build.rules, &self.game.build.set);
        let used = used_places(rules);
        let tests = set
            .tests
            .iter()
            .flat_map(|test| &test.steps)
            .map(|step| set.sources.text(step.span()));
        let tested: HashSet<_> = tests
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .collect();
        let unused = |member: &crate::link::Member| {
            let (declaration, name) = (&member.declaration, member.declaration.kind.name()?);
            let (noun, hint) = match &declaration.kind {
                _ if declaration.replaces
                    || !self.files.contains(&member.scope.file)
                    || tested.contains(&*name.text) =>
                {
                    return None;
                }
                _ if used.iter().any(|span| {
                    span.file == name.span.file
                        && (declaration.span.start..declaration.span.end).contains(&span.start)
                }) =>
                {
                    return None;
                }
                DeclarationKind::Def(_) => (
                    "definition",
                    "use it or take it out; to change an older one, write `replace def` with its name",
                ),
                DeclarationKind::Procedure(procedure) if procedure.role == Role::Procedure => {
                    ("procedure", "call it from a hook, or take it out")
                }
                DeclarationKind::Var(_) => ("variable", "use it, or take it out"),
                DeclarationKind::Zone(_, zone) if zone.start.is_none() => {
                    ("zone", "put something in it, or take it out")
                }
                DeclarationKind::Option(_) => {
                    ("option", "make a rule depend on it, or take it out")
                }
                _ => return None,
            };
            Some(
                Problem::at(
                    name.span,
                    format!("the {noun} `{}` is never used", name.text),
                )
                .hint(hint)
                .warning(),
            )
        };
        set.members.iter().filter_map(unused).collect()
    }
}

/// Where each thing is declared that some other code names.
fn used_places(rules: &Rules) -> HashSet<Span> {
    let mut used = HashSet::new();
    for Fragment {
        site,
        terms,
        step: does,
    } in rules.lines()
    {
        let mut named = Vec::from_iter(match does {
            Some(StepKind::Call(id, _)) => Some(rules.procedures[id.index()].site),
            Some(StepKind::Set(Target::Var(id, _), _)) => Some(rules.stores[id.index()].site),
            _ => None,
        });
        for term in terms.into_iter().flat_map(|term| rules.within(term)) {
            match *term.kind {
                TermKind::Store(id, _) => named.push(rules.stores[id.index()].site),
                TermKind::Option(id) => named.push(rules.options[id.index()].site),
                TermKind::Call(id, _) => named.extend(rules.versions(id).map(|def| def.site)),
                _ => {}
            }
        }
        used.extend(
            named
                .into_iter()
                .filter(|&other| other != site)
                .map(|other| other.span),
        );
    }
    used
}
