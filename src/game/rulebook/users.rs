//! Which rules use each def, variable, option and procedure, and so have sentences that speak of it.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::game::Build;
use crate::link::Member;
use crate::model::{RuleId, Span, Word};
use crate::syntax::{Declaration, DeclarationKind};
use crate::types::{
    Builtin, Def, DefId, LocalId, OptionId, ProcedureId, Rules, StepKind, StoreId, Term, TermKind,
    all_steps,
};

/// A def can have thousands of versions, and to hold each against all the older ones would be slow.
const MOST_OLDER_VERSIONS: usize = 64;

/// Something that code can use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Used {
    /// A def, by its oldest version.
    Def(DefId),
    Procedure(ProcedureId),
    Store(StoreId),
    Option(OptionId),
}

/// What uses something: a rule, or a def or a procedure that stands outside any.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum User {
    Rule(RuleId),
    Loose(Used),
}

pub struct Users<'b> {
    build: &'b Build,
    /// For each version of a def, the oldest.
    oldest: Vec<DefId>,
    /// Each version of a def, by the first line of its declaration.
    defs: HashMap<Span, DefId>,
    declarations: HashMap<Span, &'b Declaration>,
    users: HashMap<Used, HashSet<User>>,
}

impl<'b> Users<'b> {
    pub fn new(build: &'b Build) -> Users<'b> {
        let rules = &build.rules;
        let declarations = build.set.members.iter().map(|member| &member.declaration);
        let mut users = Users {
            build,
            oldest: Vec::new(),
            defs: HashMap::new(),
            declarations: declarations.map(|it| (it.span, it)).collect(),
            users: HashMap::new(),
        };
        // A version always comes after the one that it replaces.
        for (index, def) in rules.defs.iter().enumerate() {
            let id = DefId::new(index);
            let older = def.replaces.as_ref().map(|(older, _)| older.index());
            users.oldest.push(older.map_or(id, |it| users.oldest[it]));
            users.defs.entry(def.site.span).or_insert(id);
        }
        users.add_rules(rules);
        users.add_loose_code(rules);
        users
    }

    fn add_rules(&mut self, rules: &Rules) {
        for fragment in rules.fragments() {
            if let Some(rule) = fragment.site.rule {
                self.add(User::Rule(rule), fragment.terms, fragment.step);
            }
        }
    }

    fn add_loose_code(&mut self, rules: &Rules) {
        for (index, def) in rules.defs.iter().enumerate() {
            if def.site.rule.is_none() {
                let user = User::Loose(Used::Def(self.oldest[index]));
                self.add(user, guard_of(def).into_iter().chain([&def.body]), None);
            }
        }
        for (index, procedure) in rules.procedures.iter().enumerate() {
            let user = User::Loose(Used::Procedure(ProcedureId::new(index)));
            let bodies = procedure.bodies.iter().filter(|it| it.site.rule.is_none());
            for step in bodies.flat_map(|hook| all_steps(&hook.body)) {
                self.add(user, step.terms(), Some(&step.kind));
            }
        }
    }

    fn add<'t>(
        &mut self,
        user: User,
        terms: impl IntoIterator<Item = &'t Term>,
        step: Option<&StepKind>,
    ) {
        let mut all = Vec::new();
        if let Some(&StepKind::Call(id, _)) = step {
            all.push(Used::Procedure(id));
        }
        for term in terms.into_iter().flat_map(Term::all) {
            match *term.kind {
                TermKind::Call(id, _) => all.push(self.def(id)),
                TermKind::Store(id, _) => all.push(Used::Store(id)),
                TermKind::Option(id) => all.push(Used::Option(id)),
                _ => {}
            }
        }
        for used in all {
            self.users.entry(used).or_default().insert(user);
        }
    }

    /// The def that has this version.
    pub fn def(&self, version: DefId) -> Used {
        Used::Def(self.oldest[version.index()])
    }

    /// The declaration of one version of a def, unless the engine has made it.
    pub fn declaration_of(&self, def: &Def) -> Option<&'b Declaration> {
        self.declarations.get(&def.site.span).copied()
    }

    /// What a declaration declares or replaces, if code can use it.
    pub fn subject(&self, member: &Member) -> Option<Used> {
        let rules = &self.build.rules;
        let span = member.declaration.span;
        match member.declaration.kind {
            DeclarationKind::Def(_) => Some(self.def(*self.defs.get(&span)?)),
            DeclarationKind::Option(_) => {
                let index = rules.options.iter().position(|it| it.site.span == span)?;
                Some(Used::Option(OptionId::new(index)))
            }
            DeclarationKind::Var(_) | DeclarationKind::Zone(..) => {
                let index = rules.stores.iter().position(|it| it.site.span == span)?;
                Some(Used::Store(StoreId::new(index)))
            }
            DeclarationKind::Procedure(_) => {
                let mut procedures = rules.procedures.iter();
                let index = procedures
                    .position(|it| it.bodies.iter().any(|body| body.site.span == span))?;
                Some(Used::Procedure(ProcedureId::new(index)))
            }
            _ => None,
        }
    }

    /// The rules that use something, nearest first: those that name it, then those that name a loose
    /// def or procedure that does, and so on.
    pub fn rules_by_distance(&self, start: Used) -> Vec<BTreeSet<RuleId>> {
        let mut seen = HashSet::from([start]);
        let mut frontier = vec![start];
        let mut levels = Vec::new();
        while !frontier.is_empty() {
            let mut rules = BTreeSet::new();
            let mut next = Vec::new();
            for user in frontier
                .iter()
                .filter_map(|it| self.users.get(it))
                .flatten()
            {
                match *user {
                    User::Rule(rule) => {
                        rules.insert(rule);
                    }
                    User::Loose(used) => {
                        if seen.insert(used) {
                            next.push(used);
                        }
                    }
                }
            }
            levels.push(rules);
            frontier = next;
        }
        levels
    }

    /// Every rule that uses what a declaration declares, however indirectly.
    pub fn all_rules_using(&self, member: &Member) -> Vec<RuleId> {
        let levels = self.subject(member).map(|it| self.rules_by_distance(it));
        levels.into_iter().flatten().flatten().collect()
    }

    /// The rules whose sentences speak for what a declaration replaces. Those are the ones that gave
    /// the older versions, or failing that, the nearest older ones that use it.
    pub fn rules_describing(&self, member: &Member) -> Vec<RuleId> {
        let older = self.versions_overridden(member).into_iter();
        let givers = BTreeSet::from_iter(older.filter_map(|def| def.site.rule));
        let mut levels = vec![givers];
        if let Some(subject) = self.subject(member) {
            levels.extend(self.rules_by_distance(subject));
        }

        let set = &self.build.set;
        for mut rules in levels {
            rules.retain(|&rule| Some(rule) != member.scope.rule);
            rules.retain(|rule| set.rules[rule.index()].span.file != member.scope.file);
            if !rules.is_empty() {
                return rules.into_iter().collect();
            }
        }
        Vec::new()
    }

    /// The older versions of a def that apply to some of the same arguments, down to the first that
    /// always did. It is empty for any other declaration.
    pub fn versions_overridden(&self, member: &Member) -> Vec<&'b Def> {
        let rules = &self.build.rules;
        let Some(&id) = self.defs.get(&member.declaration.span) else {
            return Vec::new();
        };
        let new = rules.def(id);
        let mut overridden = Vec::new();
        for older in rules.versions(id).skip(1).take(MOST_OLDER_VERSIONS) {
            if can_both_apply(new, older) {
                overridden.push(older);
            }
            if self.is_outright(older) {
                break;
            }
        }
        overridden
    }

    /// Whether a newer version of a def or a procedure leaves nothing of this one.
    pub fn is_superseded(&self, member: &Member) -> bool {
        let rules = &self.build.rules;
        let Some(&id) = self.defs.get(&member.declaration.span) else {
            // A procedure keeps only the bodies that can still run.
            return self.subject(member).is_none();
        };
        let newer = (id.index() + 1..rules.defs.len()).map(DefId::new);
        let mut versions = newer.filter(|&other| self.def(other) == self.def(id));
        versions.any(|other| {
            let newer = rules.def(other);
            self.is_outright(newer)
                || !self.builds_on_older(newer) && self.has_same_guard(newer, id)
        })
    }

    fn has_same_guard(&self, def: &Def, other: DefId) -> bool {
        let sources = &self.build.set.sources;
        let text = |def| Some(sources.text(guard_of(def)?.span?));
        text(def).is_some() && text(def) == text(self.build.rules.def(other))
    }

    /// Whether a version has no condition as it is written, and makes no use of `previous`.
    fn is_outright(&self, def: &Def) -> bool {
        guard_of(def).is_none_or(|guard| guard.span.is_none()) && !self.builds_on_older(def)
    }

    fn builds_on_older(&self, def: &Def) -> bool {
        let Some((older, _)) = def.replaces else {
            return false;
        };
        let mut terms = def.body.all().into_iter();
        terms.any(|term| matches!(*term.kind, TermKind::Call(id, _) if id == older))
    }
}

fn guard_of(def: &Def) -> Option<&Term> {
    def.replaces.as_ref()?.1.as_ref()
}

/// Two versions cannot both apply if their conditions pin one parameter to different values, as
/// `if face == 4` and `if face in 6..9` do.
fn can_both_apply(one: &Def, other: &Def) -> bool {
    let (Some(first), Some(second)) = (guard_of(one), guard_of(other)) else {
        return true;
    };
    let mut parameters = one.parameters.iter().zip(&other.parameters);
    parameters.all(
        |(a, b)| match (allowed(first, a.local), allowed(second, b.local)) {
            (Some(a), Some(b)) => a.iter().any(|value| b.contains(value)),
            _ => true,
        },
    )
}

/// The only values of a parameter for which a condition can hold, if it plainly names them.
fn allowed(condition: &Term, parameter: LocalId) -> Option<Vec<Word>> {
    let is_parameter = |term: &Term| matches!(*term.kind, TermKind::Local(it) if it == parameter);
    let TermKind::Builtin(builtin, operands) = &*condition.kind else {
        return None;
    };
    match (builtin, &operands[..]) {
        (Builtin::Equal | Builtin::Has, [values, it]) if is_parameter(it) => constants(values),
        (Builtin::Equal, [it, value]) if is_parameter(it) => constants(value),
        (Builtin::And, [a, b]) => allowed(a, parameter).or_else(|| allowed(b, parameter)),
        (Builtin::Or, [a, b]) => Some([allowed(a, parameter)?, allowed(b, parameter)?].concat()),
        _ => None,
    }
}

/// The values of an enumeration, a seat or the like that a term writes out.
fn constants(term: &Term) -> Option<Vec<Word>> {
    match &*term.kind {
        TermKind::Word(word) => Some(vec![*word]),
        TermKind::Blank => Some(Vec::new()),
        TermKind::Builtin(Builtin::Singleton | Builtin::Union, parts) => {
            let parts: Option<Vec<_>> = parts.iter().map(constants).collect();
            Some(parts?.concat())
        }
        TermKind::Builtin(Builtin::Range, ends) if term.ty.is_set() => {
            let [from, to] = &ends[..] else {
                return None;
            };
            let from = *constants(from)?.first()?;
            let to = *constants(to)?.first()?;
            Some((from..=to).collect())
        }
        _ => None,
    }
}
