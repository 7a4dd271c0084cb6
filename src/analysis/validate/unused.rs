//! Reports declarations that nothing uses, such as a `def` whose name appears nowhere else.

use std::collections::HashSet;

use super::Case;
use crate::link::RuleSet;
use crate::model::{Problem, Site, Span};
use crate::syntax::DeclarationKind;
use crate::types::{Fragment, Role, Rules, StepKind, Target, TermKind};

/// The words of a warning about one kind of declaration.
struct UnusedWording {
    noun: &'static str,
    hint: &'static str,
}

impl Case<'_> {
    /// Gives a warning for each judged declaration that no other code names, nor any test or menu.
    pub(super) fn check_unused(&self) -> Vec<Problem> {
        let set = &self.game.build().set;
        let used = used_declarations(&self.game.build().rules);
        let tested = words_in_tests_and_menus(set);

        let mut problems = Vec::new();
        for member in &set.members {
            let declaration = &member.declaration;
            if declaration.replaces || !self.files.contains(&member.scope.file) {
                continue;
            }
            let Some(name) = declaration.kind.name() else {
                continue;
            };
            let Some(UnusedWording { noun, hint }) = wording_for(&declaration.kind) else {
                continue;
            };

            let first_line = declaration.span.start..declaration.span.end;
            let is_used = used
                .iter()
                .any(|span| span.file == name.span.file && first_line.contains(&span.start));
            if is_used || tested.contains(name.text.as_str()) {
                continue;
            }
            let message = format!("the {noun} `{}` is never used", name.text);
            problems.push(Problem::at(name.span, message).hint(hint).warning());
        }
        problems
    }
}

/// There is no wording for what has a part in the game without being named, such as an action, a
/// region, or a zone that starts with something in it.
fn wording_for(kind: &DeclarationKind) -> Option<UnusedWording> {
    let (noun, hint) = match kind {
        DeclarationKind::Def(def) if def.region.is_none() => (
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
        DeclarationKind::Option(_) => ("option", "make a rule depend on it, or take it out"),
        _ => return None,
    };
    Some(UnusedWording { noun, hint })
}

/// Every word of every test and phrase. Neither is compiled with the game, so there is only text.
fn words_in_tests_and_menus(set: &RuleSet) -> HashSet<&str> {
    let mut spans = Vec::new();
    for test in &set.tests {
        spans.extend(test.line_spans());
    }
    for member in &set.members {
        if let DeclarationKind::Menu(menu) = &member.declaration.kind {
            spans.extend(menu.phrases.iter().map(|phrase| phrase.code));
        }
    }

    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let texts = spans.into_iter().map(|span| set.sources.text(span));
    texts.flat_map(|text| text.split(is_separator)).collect()
}

/// Where each thing is declared that some other code names.
fn used_declarations(rules: &Rules) -> HashSet<Span> {
    let mut used = HashSet::new();
    for line in rules.fragments() {
        for declaration in declarations_named_by(rules, &line) {
            // A definition that only calls itself is not in use.
            if declaration != line.site {
                used.insert(declaration.span);
            }
        }
    }
    used
}

fn declarations_named_by(rules: &Rules, line: &Fragment) -> Vec<Site> {
    let mut named = Vec::new();
    match line.step {
        Some(StepKind::Call(id, _)) => named.push(rules.procedures[id.index()].site),
        Some(StepKind::Set(Target::Var(id, _), _)) => named.push(rules.stores[id.index()].site),
        _ => {}
    }
    for term in line.terms.iter().flat_map(|term| rules.terms_within(term)) {
        match *term.kind {
            TermKind::Store(id, _) => named.push(rules.stores[id.index()].site),
            TermKind::Option(id) => named.push(rules.options[id.index()].site),
            TermKind::Call(id, _) => named.extend(rules.versions(id).map(|def| def.site)),
            _ => {}
        }
    }
    named
}
