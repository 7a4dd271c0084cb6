//! The errors for a name that means nothing, with hints at what was meant.

use super::{Checker, Class, Symbol};
use crate::link::Repealed;
use crate::model::{Problem, did_you_mean, listed, meant_words};
use crate::syntax::Name;
use crate::types::tree::builtins;

/// Hints stop after this many problems. Each costs a search of every name, which a file full of
/// errors does not deserve.
const MOST_HINTED_PROBLEMS: usize = 50;

/// A hint lists no more procedures than this, so that it can still be read.
const MOST_LISTED_PROCEDURES: usize = 40;

/// Says which classes of name would have done in some place.
type ClassFilter<'f> = &'f dyn Fn(Class) -> bool;

/// The error for a name that means nothing, with what the checker has found out about the name.
pub struct UnknownName {
    pub text: String,
    pub cause: UnknownNameCause,
    pub problem: Problem,
}

/// What the error for an unknown name puts it down to.
#[derive(Clone, Copy, PartialEq)]
pub enum UnknownNameCause {
    /// The name is that of a repealed rule, or of something that one declared.
    Repeal,
    /// The hint suggests a name that is spelt much like it.
    Misspelling,
    Other,
}

impl UnknownName {
    /// Sets a hint that takes the place of any guess at the spelling.
    pub fn hint(mut self, hint: impl Into<String>) -> UnknownName {
        self.problem = self.problem.hint(hint);
        self.problem.replacements.clear();
        if self.cause == UnknownNameCause::Misspelling {
            self.cause = UnknownNameCause::Other;
        }
        self
    }

    /// Whether the error says that there is no such name as `text`, and blames no repeal.
    pub fn is_undeclared(&self, text: &str) -> bool {
        self.text == text && self.cause != UnknownNameCause::Repeal
    }
}

impl Checker<'_> {
    /// The error for a name that means nothing of the wanted classes. `what` is the noun for them.
    pub fn unknown_name(&self, name: &Name, what: &str, wanted: impl Fn(Class) -> bool) -> Problem {
        self.diagnose_unknown_name(name, what, &wanted).problem
    }

    /// The error for a name that means nothing of the wanted classes, together with its cause.
    pub fn diagnose_unknown_name(
        &self,
        name: &Name,
        what: &str,
        wanted: ClassFilter,
    ) -> UnknownName {
        let mut unknown = self.no_such(name, what);
        if !self.deserves_hint(&unknown) {
            return unknown;
        }
        let known = self.known_names(wanted);
        if let Some(hint) = did_you_mean(&name.text, known.iter().copied()) {
            let meant = meant_words(&name.text, known);
            unknown.problem = unknown.problem.hint(hint).replaced_by(meant);
            unknown.cause = UnknownNameCause::Misspelling;
        } else {
            unknown.problem.hint = self.hint_for_class(&name.text, wanted);
        }
        unknown
    }

    /// The error for an unknown name where only a declared action or procedure will do.
    pub(super) fn unknown_action_or_procedure(&self, name: &Name) -> Problem {
        let unknown = self.no_such(name, "action or procedure");
        if !self.deserves_hint(&unknown) {
            return unknown.problem;
        }
        let known = self.visible_names(&|class| class == Class::Procedure);
        let meant = meant_words(&name.text, known.iter().copied());
        let hint = unknown_action_hint(&name.text, known);
        unknown.problem.hint(hint).replaced_by(meant)
    }

    /// The error for a `replace` that has nothing to replace.
    pub fn nothing_to_replace(&self, name: &Name, class: Class) -> Problem {
        let unknown = self.diagnose_unknown_name(name, "older", &|other| other == class);
        if unknown.cause != UnknownNameCause::Other {
            return unknown.problem;
        }
        unknown
            .problem
            .hint("leave out `replace` to declare something new")
    }

    /// Blames a repeal if one has taken the name away. Otherwise says that there is no such thing.
    fn no_such(&self, name: &Name, what: &str) -> UnknownName {
        let text = name.text.clone();
        let Some(repealed) = self.last_repeal_of(&text) else {
            return UnknownName {
                problem: Problem::at(name.span, format!("there is no {what} `{text}`")),
                cause: UnknownNameCause::Other,
                text,
            };
        };

        let rule = &repealed.rule;
        let message = format!("`{text}` needs the rule `{rule}`, which is not in force");
        let problem = Problem::at(name.span, message)
            .also(repealed.span, "it is repealed here")
            .hint(format!("keep `{rule}`, or repeal what uses it too"));
        UnknownName {
            text,
            cause: UnknownNameCause::Repeal,
            problem,
        }
    }

    /// Whether to search for a hint. The error that blames a repeal has its own.
    fn deserves_hint(&self, unknown: &UnknownName) -> bool {
        unknown.cause != UnknownNameCause::Repeal && self.problems.len() < MOST_HINTED_PROBLEMS
    }

    /// The last rule to be repealed that had this name, or declared it.
    fn last_repeal_of(&self, text: &str) -> Option<&Repealed> {
        self.set.repealed.iter().rfind(|repealed| {
            repealed.rule == text || repealed.names.iter().any(|name| name == text)
        })
    }

    /// The hint for a name that is spelt like no other.
    fn hint_for_class(&self, text: &str, wanted: ClassFilter) -> Option<String> {
        if wanted(Class::Value) {
            self.locals_hint()
        } else if wanted(Class::Procedure) {
            Some(undeclared_procedure_hint(text))
        } else {
            None
        }
    }

    /// The names of the wanted classes that would do here, whether declared, local or built in.
    fn known_names(&self, wanted: ClassFilter) -> Vec<&str> {
        let mut known = self.visible_names(wanted);
        if wanted(Class::Value) {
            for name in builtins::value_names() {
                known.push(name);
            }
            let compass = self.components.board.tiling.compass();
            known.extend(compass.iter().map(|&(name, _)| name));
            known.extend(self.local_names());
        } else if wanted(Class::Procedure) {
            known.extend(builtins::PRIMITIVE_NAMES);
        }
        known
    }

    fn locals_hint(&self) -> Option<String> {
        let locals = self.local_names();
        if locals.is_empty() {
            return None;
        }
        Some(format!("the names given here are {}", quoted_list(&locals)))
    }

    /// The declared names of the wanted classes that can be seen from here, in no order.
    fn visible_names(&self, wanted: ClassFilter) -> Vec<&str> {
        let suits =
            |symbol: &Symbol| wanted(symbol.meaning.class()) && self.nearness(symbol).is_some();
        self.symbols
            .iter()
            .filter(|(_, symbols)| symbols.all().iter().any(suits))
            .map(|(&name, _)| name)
            .collect()
    }

    fn local_names(&self) -> Vec<&str> {
        self.frame.locals.names().collect()
    }
}

fn unknown_action_hint(text: &str, mut known: Vec<&str>) -> String {
    if let Some(hint) = did_you_mean(text, known.iter().copied()) {
        return hint;
    }
    known.sort_unstable();
    known.truncate(MOST_LISTED_PROCEDURES);
    format!("this game has {}", quoted_list(&known))
}

fn undeclared_procedure_hint(text: &str) -> String {
    match text {
        "return" | "break" | "continue" | "stop" => {
            "a block always runs to its end: put the rest under `if` or `else`".into()
        }
        _ => format!("declare it with `to {text} {{ ... }}`"),
    }
}

fn quoted_list(names: &[&str]) -> String {
    listed(names.iter().map(|name| format!("`{name}`")), "and")
}
