//! Decides which rules are in force, by applying each `repeal` and `replace rule` in order of age.
//!
//! Only whole rules are replaced here. The type checker sees to `replace def` and its like.

use std::collections::{HashMap, HashSet};
use std::slice;

use super::loader::ParsedFile;
use super::rewording::reword;
use super::secret_additions::is_unnamed;
use super::{Member, Origin, Repealed, RuleSet, RulebookNote, Scope, placement};
use crate::model::{FileId, Problem, Span, did_you_mean};
use crate::syntax::{Declaration, DeclarationKind, Name, RuleDecl};

/// What is left when every repeal and replacement has been made.
pub struct InForce {
    /// The top-level declarations, oldest first. Each rule still holds its members.
    pub top_level: Vec<Member>,
    /// The names of the game's own rules that an addition has repealed or replaced.
    pub displaced_rules: HashSet<String>,
    /// For each of the game's rules that a secret file repeals or replaces, the place of its name, and
    /// that file. The rule stays, since the other players go on playing by it.
    pub secret_repeals: Vec<(Span, FileId)>,
}

/// The two ways to take a rule out of force.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RuleRemoval {
    Repeal,
    Replace,
}

impl RuleRemoval {
    fn keyword(self) -> &'static str {
        match self {
            RuleRemoval::Repeal => "repeal",
            RuleRemoval::Replace => "replace",
        }
    }
}

/// The rule that a name means at present.
struct NamedRule<'a> {
    /// The rule's index in `Merger::kept`.
    index: usize,
    member: &'a Member,
    rule: &'a RuleDecl,
}

/// The state of a pass over every file's declarations, oldest first.
struct Merger<'a> {
    set: &'a mut RuleSet,
    /// The top-level declarations so far. A rule that is replaced or repealed leaves a hole, so
    /// that the others keep their indices.
    kept: Vec<Option<Member>>,
    /// For each name, the indices in `kept` of its rules. It means the last that can be named.
    rule_indices: HashMap<String, Vec<usize>>,
    /// The file that is being merged.
    file: FileId,
    secret_repeals: Vec<(Span, FileId)>,
    /// The index in `kept` at which the file that is being merged starts.
    file_start: usize,
    displaced_rules: HashSet<String>,
}

/// Merges files that are in order of age. The title, notes, tests, repeals and any problems go
/// into `set`.
pub fn merge(files: Vec<ParsedFile>, set: &mut RuleSet) -> InForce {
    let mut merger = Merger {
        set,
        kept: Vec::new(),
        rule_indices: HashMap::new(),
        file_start: 0,
        file: FileId::new(0),
        secret_repeals: Vec::new(),
        displaced_rules: HashSet::new(),
    };
    for file in files {
        merger.merge_file(file);
    }

    let unmet_needs = merger.unmet_needs();
    merger.set.problems.extend(unmet_needs);
    InForce {
        top_level: merger.kept.into_iter().flatten().collect(),
        displaced_rules: merger.displaced_rules,
        secret_repeals: merger.secret_repeals,
    }
}

impl Merger<'_> {
    fn merge_file(&mut self, file: ParsedFile) {
        let scope = file.scope;
        self.file = scope.file;
        let mut declarations = file.declarations;
        if file.is_added_again {
            declarations.retain(|declaration| self.is_rule_out_of_force(declaration));
        }

        self.file_start = self.kept.len();
        for declaration in declarations {
            if let Err(problem) = self.declare(Member { declaration, scope }) {
                self.set.problems.push(problem);
            }
        }
    }

    fn is_rule_out_of_force(&self, declaration: &Declaration) -> bool {
        let DeclarationKind::Rule(rule) = &declaration.kind else {
            return false;
        };
        self.rule_named(&rule.name.text).is_none()
    }

    /// Acts on one top-level declaration, or keeps it for the type checker.
    fn declare(&mut self, member: Member) -> Result<(), Problem> {
        placement::check_at_top_level(&member.declaration)?;
        let scope = member.scope;
        let is_own_file = self.set.file == Some(scope.file);
        match &member.declaration.kind {
            // The loader has followed it already.
            DeclarationKind::Use(_) => {}
            DeclarationKind::PartOf(_) => {
                self.set.is_whole |= is_own_file;
                self.set.part_files.push(scope.file);
            }
            DeclarationKind::Game { title, summary } => {
                self.set.is_whole |= is_own_file;
                self.set.game_files.push(scope.file);
                if !scope.added {
                    self.set.title = title.clone();
                    self.set.summary = summary.clone();
                }
            }
            DeclarationKind::Note(text) => self.set.notes.push(RulebookNote {
                text: text.clone(),
                span: member.declaration.span,
            }),
            DeclarationKind::Reword(rewording) => {
                let rule = rewording
                    .name
                    .as_ref()
                    .and_then(|it| self.rule_named(&it.text));
                let rule_index = rule.map(|rule| rule.index);
                reword(rewording, &member, rule_index, &mut self.kept, self.set)?;
                self.kept.push(Some(member));
            }
            DeclarationKind::Test(test) => {
                if is_own_file {
                    self.set.tests.push(test.clone());
                }
            }
            DeclarationKind::Repeal(names) => {
                for name in names {
                    self.repeal(name, scope)?;
                }
            }
            DeclarationKind::Rule(rule) => {
                self.claim_name(rule, &member)?;
                self.kept.push(Some(member));
            }
            _ => self.kept.push(Some(member)),
        }
        Ok(())
    }

    fn rule_named(&self, name: &str) -> Option<NamedRule<'_>> {
        let mut newest_first = self.rule_indices.get(name)?.iter().rev();
        let index = *newest_first.find(|&&index| self.can_name(index))?;
        let member = self.kept[index].as_ref()?;
        let DeclarationKind::Rule(rule) = &member.declaration.kind else {
            return None;
        };
        Some(NamedRule {
            index,
            member,
            rule,
        })
    }

    fn can_name(&self, index: usize) -> bool {
        let declarer = self.kept[index].as_ref().map(|member| member.scope.file);
        declarer.is_some_and(|declarer| self.set.can_name(self.file, declarer))
    }

    /// Settles what a rule's name means, just before that rule is kept.
    fn claim_name(&mut self, rule: &RuleDecl, member: &Member) -> Result<(), Problem> {
        let name = &rule.name.text;
        if member.declaration.replaces {
            self.remove_replaced(rule, member)?;
        } else if let Some(older) = self.rule_named(name)
            && !is_unnamed(rule)
            && !self.is_secretly_repealed(&older)
        {
            let origin = self.set.origin(member.scope.file, name);
            let older_origin = self.set.origin(older.member.scope.file, name);
            if !older_origin.is_apart_from(origin) {
                self.check_can_shadow(&rule.name, member.scope, &older)?;
            } else if older_origin == Origin::User {
                // Both rules stay in force, and the name goes on meaning the user's.
                return Ok(());
            }
        }
        self.rule_indices
            .entry(name.clone())
            .or_default()
            .push(self.kept.len());
        Ok(())
    }

    fn is_secretly_repealed(&self, rule: &NamedRule) -> bool {
        let mut repeals = self.secret_repeals.iter();
        repeals.any(|&(span, by)| span == rule.rule.name.span && self.set.can_name(self.file, by))
    }

    /// Refuses a second rule of one name, unless the first is of std and the second is not.
    fn check_can_shadow(
        &self,
        name: &Name,
        scope: Scope,
        older: &NamedRule,
    ) -> Result<(), Problem> {
        if older.member.scope.std && !scope.std {
            return Ok(());
        }
        let is_in_same_file = older.index >= self.file_start;
        let hint = if is_in_same_file {
            "give one another name"
        } else {
            "write `replace rule` to take its place, or choose another name"
        };
        let message = format!("there is already a rule `{}`", name.text);
        Err(Problem::at(name.span, message)
            .also(older.member.declaration.span, "the first one")
            .hint(hint))
    }

    /// Takes the rule that a `replace rule` names out of force.
    fn remove_replaced(&mut self, rule: &RuleDecl, member: &Member) -> Result<(), Problem> {
        let name = &rule.name;
        let Some(old) = self.rule_named(&name.text) else {
            return Err(self.no_such_rule(name, RuleRemoval::Replace));
        };
        self.set.check_conflict(&name.text, member, old.member)?;
        check_not_fixed(&old, name, member.scope, RuleRemoval::Replace)?;

        // An author who meant only to reword the sentence loses the body, and may need telling.
        let loses_body = !rule.has_body && !old.rule.members.is_empty();
        let old_name_span = old.rule.name.span;
        self.remove_rule(old.index, name, member.scope);
        if loses_body {
            self.set.emptied.push((name.span, old_name_span));
        }
        Ok(())
    }

    fn repeal(&mut self, name: &Name, by: Scope) -> Result<(), Problem> {
        let Some(old) = self.rule_named(&name.text) else {
            // Two variants that are played together may each repeal the same rule.
            if self.last_repeal(&name.text).is_some() {
                return Ok(());
            }
            return Err(self.no_such_rule(name, RuleRemoval::Repeal));
        };
        check_not_fixed(&old, name, by, RuleRemoval::Repeal)?;
        self.remove_rule(old.index, name, by);
        Ok(())
    }

    /// Takes the rule at `index` out of force. `name` is its name where it is repealed or replaced.
    fn remove_rule(&mut self, index: usize, name: &Name, by: Scope) {
        if let Some(Member { declaration, scope }) = &self.kept[index]
            && let DeclarationKind::Rule(rule) = &declaration.kind
            && self.set.is_secret(by.file)
            && self.set.readers_of(scope.file) != self.set.readers_of(by.file)
        {
            self.secret_repeals.push((rule.name.span, by.file));
            return;
        }
        // A rule that this one shadowed does not come back under the name.
        let mut namesakes = self.rule_indices.remove(&name.text).unwrap_or_default();
        namesakes.retain(|&other| self.kept[other].is_some() && !self.can_name(other));
        if !namesakes.is_empty() {
            self.rule_indices.insert(name.text.clone(), namesakes);
        }
        let Some(removed) = self.kept[index].take() else {
            debug_assert!(
                false,
                "a rule's name should lead to a declaration that is kept"
            );
            return;
        };
        if by.added && !removed.scope.added {
            self.set
                .addition_texts
                .push(format!("repeal {}", name.text));
            self.displaced_rules.insert(name.text.clone());
        }
        if let DeclarationKind::Rule(rule) = &removed.declaration.kind {
            self.set
                .emptied
                .retain(|&(emptied, _)| emptied != rule.name.span);
            self.set.repealed.push(Repealed {
                rule: name.text.clone(),
                names: names_declared_by(rule),
                span: name.span,
            });
        }
    }

    fn last_repeal(&self, name: &str) -> Option<&Repealed> {
        self.set
            .repealed
            .iter()
            .rfind(|repealed| repealed.rule == name)
    }

    fn no_such_rule(&self, name: &Name, removal: RuleRemoval) -> Problem {
        let message = format!("there is no rule `{}` to {}", name.text, removal.keyword());
        let problem = Problem::at(name.span, message);
        match self.last_repeal(&name.text) {
            Some(repealed) => problem
                .also(repealed.span, "it is repealed here")
                .hint("leave out `replace` to bring in a new one"),
            None => problem
                .hint("the rulebook lists the rules that are in force")
                .maybe_hint(self.suggest_rule(name)),
        }
    }

    fn suggest_rule(&self, mistyped: &Name) -> Option<String> {
        did_you_mean(&mistyped.text, self.rule_indices.keys().map(String::as_str))
    }

    /// A problem for each name after a `needs` that is not a rule in force.
    fn unmet_needs(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for member in self.kept.iter().flatten() {
            for name in rules_needed_by(&member.declaration) {
                if !self.rule_indices.contains_key(&name.text) {
                    problems.push(self.unmet_need(&member.declaration, name));
                }
            }
        }
        problems
    }

    fn unmet_need(&self, needer: &Declaration, needed: &Name) -> Problem {
        let who = match &needer.kind {
            DeclarationKind::Rule(rule) => format!("`{}`", rule.name.text),
            _ => "this file".into(),
        };
        let name = &needed.text;
        let message = format!("{who} needs the rule `{name}`, which is not in force");
        let problem = Problem::at(needed.span, message);
        if self.last_repeal(name).is_some() {
            return problem.hint(format!("keep `{name}`, or repeal what needs it too"));
        }
        problem
            .hint("add that rule too, with `use`")
            .maybe_hint(self.suggest_rule(needed))
    }
}

/// Refuses to let an addition take a fixed rule out of force. A variant's own file may do so.
fn check_not_fixed(
    old: &NamedRule,
    name: &Name,
    by: Scope,
    removal: RuleRemoval,
) -> Result<(), Problem> {
    let declaration = &old.member.declaration;
    if declaration.fixed && by.added {
        let verb = removal.keyword();
        let message = format!("`{}` is fixed: an added rule may not {verb} it", name.text);
        return Err(Problem::at(name.span, message).also(declaration.span, "fixed here"));
    }
    Ok(())
}

/// The names that a rule brings in, and that go with it. What it only replaces outlives it.
fn names_declared_by(rule: &RuleDecl) -> Vec<String> {
    rule.members
        .iter()
        .filter(|member| !member.replaces)
        .filter_map(|member| member.kind.name())
        .map(|name| name.text.clone())
        .collect()
}

/// The names in a top-level `needs`, or in every `needs` of a rule.
fn rules_needed_by(top_level: &Declaration) -> Vec<&Name> {
    let declarations = match &top_level.kind {
        DeclarationKind::Rule(rule) => rule.members.as_slice(),
        _ => slice::from_ref(top_level),
    };
    let mut needed = Vec::new();
    for declaration in declarations {
        if let DeclarationKind::Needs(names) = &declaration.kind {
            needed.extend(names);
        }
    }
    needed
}
