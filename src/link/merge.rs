//! Decides which rules are in force, and lists their members in order of age.

use std::collections::HashMap;

use super::loader::ParsedFile;
use super::{Member, Origin, Repealed, RuleSet, Scope};
use crate::model::{Problem, RuleId, RuleInfo, did_you_mean};
use crate::syntax::{Declaration, DeclarationKind, Name};

struct Merger<'a> {
    set: &'a mut RuleSet,
    /// Top-level declarations. One that is replaced or repealed leaves a hole.
    kept: Vec<Option<Member>>,
    rules: HashMap<String, usize>,
}

pub fn merge(files: Vec<ParsedFile>, set: &mut RuleSet) {
    let mut merger = Merger {
        set,
        kept: Vec::new(),
        rules: HashMap::new(),
    };
    for ParsedFile {
        scope,
        mut declarations,
        again,
    } in files
    {
        if again {
            declarations.retain(
                |it| matches!(&it.kind, DeclarationKind::Rule(rule) if merger.rule(&rule.name.text).is_none()),
            );
        }
        let first = merger.kept.len();
        for declaration in declarations {
            if let Err(problem) = merger.declare(Member { declaration, scope }, first) {
                merger.set.problems.push(problem);
            }
        }
    }
    merger.check_needs();
    merger.flatten();
}

impl Merger<'_> {
    fn declare(&mut self, member: Member, first_of_file: usize) -> Result<(), Problem> {
        let Member { declaration, scope } = &member;
        check_modifiers(declaration)?;
        self.set.is_whole |= Some(scope.file) == self.set.file
            && matches!(
                declaration.kind,
                DeclarationKind::Game { .. } | DeclarationKind::PartOf(_)
            );
        self.set
            .variants
            .extend(matches!(declaration.kind, DeclarationKind::Game { .. }).then_some(scope.file));
        match &declaration.kind {
            DeclarationKind::Use(_) => {}
            DeclarationKind::PartOf(_) => self.set.parts.push(scope.file),
            DeclarationKind::Game { .. } if scope.added => {}
            DeclarationKind::Game { title, summary } => {
                (self.set.title, self.set.summary) = (title.clone(), summary.clone())
            }
            DeclarationKind::Note(note) => self.set.notes.push(note.clone()),
            DeclarationKind::Test(test) => self
                .set
                .tests
                .extend((Some(scope.file) == self.set.file).then(|| test.clone())),
            DeclarationKind::Repeal(names) => {
                for name in names {
                    self.repeal(name, *scope, "repeal")?;
                }
            }
            DeclarationKind::Rule(rule) => {
                let origin = self.set.origin(scope.file, &rule.name.text);
                let namesake = self
                    .rule(&rule.name.text)
                    .map(|(_, older)| self.set.origin(older.scope.file, &rule.name.text));
                let is_apart = !declaration.replaces
                    && namesake.is_some_and(|older| older.is_apart_from(origin));
                if declaration.replaces {
                    self.rule(&rule.name.text).map_or(Ok(()), |(_, old)| {
                        self.set.check_conflict(&rule.name.text, &member, old)
                    })?;
                    let has_body = self
                        .set
                        .sources
                        .text(declaration.whole)
                        .trim_end()
                        .ends_with('}');
                    let emptied = match self
                        .rule(&rule.name.text)
                        .map(|(_, old)| &old.declaration.kind)
                    {
                        Some(DeclarationKind::Rule(old))
                            if !has_body && !old.members.is_empty() =>
                        {
                            Some((rule.name.span, old.name.span))
                        }
                        _ => None,
                    };
                    self.repeal(&rule.name, *scope, "replace")?;
                    self.set.emptied.extend(emptied);
                } else if let Some((at, older)) = self.rule(&rule.name.text)
                    && (!older.scope.std || scope.std)
                    && !is_apart
                {
                    let hint = if at >= first_of_file {
                        "give one another name"
                    } else {
                        "write `replace rule` to take its place, or choose another name"
                    };
                    return Err(Problem::at(
                        rule.name.span,
                        format!("there is already a rule `{}`", rule.name.text),
                    )
                    .also(older.declaration.span, "the first one")
                    .hint(hint));
                }
                if !is_apart || origin == Origin::User {
                    self.rules.insert(rule.name.text.clone(), self.kept.len());
                }
                self.kept.push(Some(member));
            }
            DeclarationKind::Hook(_)
            | DeclarationKind::When { .. }
            | DeclarationKind::Movement(..)
            | DeclarationKind::Extend { .. } => {
                return Err(Problem::at(declaration.span, "this belongs inside a rule")
                    .hint("wrap it: `rule my_rule \"What it does.\" { ... }`"));
            }
            _ => self.kept.push(Some(member)),
        }
        Ok(())
    }

    fn rule(&self, name: &str) -> Option<(usize, &Member)> {
        let at = *self.rules.get(name)?;
        Some((at, self.kept[at].as_ref()?))
    }

    fn repeal(&mut self, name: &Name, by: Scope, verb: &str) -> Result<(), Problem> {
        let Some((at, rule)) = self.rule(&name.text) else {
            // Two variants that are played together may each repeal the same rule.
            if verb == "repeal" && self.was_repealed(&name.text) {
                return Ok(());
            }
            let mut problem = Problem::at(
                name.span,
                format!("there is no rule `{}` to {verb}", name.text),
            );
            if let Some(repealed) = self
                .set
                .repealed
                .iter()
                .rfind(|repealed| repealed.rule == name.text)
            {
                return Err(problem
                    .also(repealed.at, "it is repealed here")
                    .hint("leave out `replace` to bring in a new one"));
            }
            problem = problem.hint("`houserules rules GAME`, or `:rules` in play, lists them");
            return Err(problem.maybe_hint(did_you_mean(
                &name.text,
                self.rules.keys().map(String::as_str),
            )));
        };
        if rule.declaration.fixed && by.added {
            return Err(Problem::at(
                name.span,
                format!("`{}` is fixed: an added rule may not {verb} it", name.text),
            )
            .also(rule.declaration.span, "fixed here"));
        }
        if by.added && !rule.scope.added {
            self.set.additions.push(format!("repeal {}", name.text));
        }
        if let Some(DeclarationKind::Rule(rule)) =
            self.kept[at].take().map(|it| it.declaration.kind)
        {
            self.set
                .emptied
                .retain(|&(emptied, _)| emptied != rule.name.span);
            let declared = rule
                .members
                .iter()
                .filter(|it| !it.replaces)
                .filter_map(|it| it.kind.name());
            self.set.repealed.push(Repealed {
                rule: name.text.clone(),
                names: declared.map(|name| name.text.clone()).collect(),
                at: name.span,
            });
        }
        self.rules.remove(&name.text);
        Ok(())
    }

    fn was_repealed(&self, name: &str) -> bool {
        self.set
            .repealed
            .iter()
            .any(|repealed| repealed.rule == name)
    }

    fn check_needs(&mut self) {
        let mut problems = Vec::new();
        for member in self.kept.iter().flatten() {
            let (who, declarations) = match &member.declaration.kind {
                DeclarationKind::Rule(rule) => {
                    (format!("`{}`", rule.name.text), rule.members.as_slice())
                }
                _ => (
                    "this file".into(),
                    std::slice::from_ref(&member.declaration),
                ),
            };
            for declaration in declarations {
                let DeclarationKind::Needs(names) = &declaration.kind else {
                    continue;
                };
                for name in names
                    .iter()
                    .filter(|name| !self.rules.contains_key(&name.text))
                {
                    let problem = Problem::at(
                        name.span,
                        format!(
                            "{who} needs the rule `{}`, which is not in force",
                            name.text
                        ),
                    );
                    problems.push(if self.was_repealed(&name.text) {
                        problem.hint(format!("keep `{}`, or repeal what needs it too", name.text))
                    } else {
                        let near = did_you_mean(&name.text, self.rules.keys().map(String::as_str));
                        problem
                            .hint("add that rule too, with `use` or `--with`")
                            .maybe_hint(near)
                    });
                }
            }
        }
        self.set.problems.extend(problems);
    }

    fn flatten(self) {
        for Member { declaration, scope } in self.kept.into_iter().flatten() {
            let replaces =
                declaration.replaces && !matches!(declaration.kind, DeclarationKind::Rule(_));
            let addition = match &self.set.sources.get(scope.file).name {
                file if scope.std => format!("use {}", file.trim_end_matches(".rules")),
                _ => format!(
                    "{}{}",
                    if replaces { "replace " } else { "" },
                    self.set.sources.text(declaration.whole)
                ),
            };
            if scope.added && self.set.additions.last() != Some(&addition) {
                self.set.additions.push(addition);
            }
            let DeclarationKind::Rule(rule) = declaration.kind else {
                self.set.add_member(declaration, scope);
                continue;
            };
            let scope = Scope {
                rule: Some(RuleId::new(self.set.rules.len())),
                ..scope
            };
            let stands_in = self
                .set
                .additions
                .contains(&format!("repeal {}", rule.name.text));
            self.set.rules.push(RuleInfo {
                stands_in,
                fixed: declaration.fixed,
                name: rule.name.text,
                sentence: rule.sentence,
                span: rule.name.span,
                added: scope.added,
                bare: rule.members.is_empty(),
            });
            for mut member in rule.members {
                match check_modifiers(&member).and_then(|()| check_fits_in_rule(&member)) {
                    Ok(()) => {
                        member.fixed |= declaration.fixed;
                        self.set.add_member(member, scope);
                    }
                    Err(problem) => self.set.problems.push(problem),
                }
            }
        }
    }
}

fn check_modifiers(declaration: &Declaration) -> Result<(), Problem> {
    let named = declaration.kind.name().is_some()
        || matches!(
            declaration.kind,
            DeclarationKind::Players(_) | DeclarationKind::Board(_)
        );
    if declaration.replaces && matches!(declaration.kind, DeclarationKind::Enum { .. }) {
        return Err(
            Problem::at(declaration.span, "an enumeration cannot be replaced")
                .hint("add to it with `extend`"),
        );
    }
    if (declaration.replaces || declaration.fixed) && !named {
        return Err(Problem::at(
            declaration.span,
            "only something with a name can be replaced or fixed",
        )
        .hint("to change a hook, write `replace rule` and the whole rule"));
    }
    Ok(())
}

fn check_fits_in_rule(declaration: &Declaration) -> Result<(), Problem> {
    match declaration.kind {
        DeclarationKind::Game { .. }
        | DeclarationKind::Note(_)
        | DeclarationKind::Use(_)
        | DeclarationKind::PartOf(_)
        | DeclarationKind::Repeal(_)
        | DeclarationKind::Rule(_)
        | DeclarationKind::Test(_) => Err(Problem::at(
            declaration.span,
            "this cannot stand inside a rule",
        )
        .hint("move it out, or add the `}` that ends the rule above")),
        _ => Ok(()),
    }
}
