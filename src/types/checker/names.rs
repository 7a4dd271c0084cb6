//! Which declaration a name means from where it stands.

use super::{Checked, Checker};
use crate::link::{Origin, Repealed, Scope};
use crate::model::{COMPASS, EnumId, KindId, Problem, RuleId, Span, Word, did_you_mean, listed};
use crate::syntax::Name;
use crate::types::tree::builtins;
use crate::types::{DefId, OptionId, ProcedureId, StoreId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// Its newest version.
    Def(DefId),
    Store(StoreId),
    Option(OptionId),
    Pack(usize),
    Procedure(ProcedureId),
    Kind(KindId),
    Enum(EnumId),
    EnumValue(EnumId, Word),
    Player(Word),
    Rule(RuleId),
}

/// Names of different classes do not clash: `Knight` can be a piece and a card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Value,
    Procedure,
    Kind,
    Enum,
    EnumValue(EnumId),
    Rule,
}

impl Meaning {
    /// Whether its bare name is a value that never changes.
    pub fn is_constant(self) -> bool {
        matches!(
            self,
            Meaning::Player(_) | Meaning::Kind(_) | Meaning::EnumValue(..)
        )
    }

    pub fn class(self) -> Class {
        match self {
            Meaning::Def(_)
            | Meaning::Store(_)
            | Meaning::Option(_)
            | Meaning::Pack(_)
            | Meaning::Player(_) => Class::Value,
            Meaning::Procedure(_) => Class::Procedure,
            Meaning::Kind(_) => Class::Kind,
            Meaning::Enum(_) => Class::Enum,
            Meaning::EnumValue(id, _) => Class::EnumValue(id),
            Meaning::Rule(_) => Class::Rule,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub meaning: Meaning,
    /// Its rule is set only if the name is private to that rule.
    pub scope: Scope,
    pub span: Span,
    pub fixed: bool,
    pub origin: Origin,
}

/// How close a declaration is to a use of its name. The closest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    SameRule,
    SameFile,
    OlderFile,
    Std,
    /// The engine's own names stand here.
    Builtin,
    NewerFile,
    RuleInSameFile,
    OtherRule,
    /// From a user's file, a name that a bundled file has gained since the first release.
    LaterBundled,
    /// From a user's file, a name that the engine has gained since the first release.
    LaterBuiltin,
}

impl Checker<'_> {
    fn nearness(&self, symbol: &Symbol) -> Option<Nearness> {
        let (from, to) = (self.frame.scope, symbol.scope);
        let age = |scope: Scope| self.ages.get(&scope.file).copied().unwrap_or(usize::MAX);
        Some(match to.rule {
            _ if from.std && !to.std => return None,
            _ if symbol.origin == Origin::LaterRelease && !self.is_in_bundled_file() => {
                Nearness::LaterBundled
            }
            Some(_) if to.rule == from.rule => Nearness::SameRule,
            Some(_) if to.file == from.file => Nearness::RuleInSameFile,
            Some(_) => Nearness::OtherRule,
            None if to.file == from.file => Nearness::SameFile,
            None if to.std => Nearness::Std,
            None if age(to) < age(from) => Nearness::OlderFile,
            None => Nearness::NewerFile,
        })
    }

    fn is_in_bundled_file(&self) -> bool {
        self.set.is_bundled(self.frame.scope.file)
    }

    /// How close one of the engine's own names is.
    pub fn builtin_nearness(&self, name: &str) -> Nearness {
        if self.is_in_bundled_file() || Origin::of_builtin(name) == Origin::FirstRelease {
            Nearness::Builtin
        } else {
            Nearness::LaterBuiltin
        }
    }

    /// Every declaration of that name that can be seen from here, closest first.
    pub fn visible(&self, name: &str) -> Vec<(Nearness, Symbol)> {
        let symbols = self.symbols.get(name).into_iter().flatten();
        let mut seen: Vec<_> = symbols
            .filter_map(|symbol| Some((self.nearness(symbol)?, *symbol)))
            .collect();
        // A bundled file that uses a later name means its own, whatever the user has called by it.
        if seen.iter().any(|(_, symbol)| symbol.origin == Origin::User) && self.is_in_bundled_file()
        {
            let is_later_builtin =
                builtins::is_builtin(name) && Origin::of_builtin(name) == Origin::LaterRelease;
            if is_later_builtin
                || seen
                    .iter()
                    .any(|(_, symbol)| symbol.origin == Origin::LaterRelease)
            {
                seen.retain(|(_, symbol)| symbol.origin != Origin::User);
            }
        }
        seen.sort_by_key(|&(nearness, _)| nearness);
        seen
    }

    /// The closest suitable declaration. Two that are as close as each other are an error.
    pub fn lookup(
        &self,
        name: &Name,
        suits: impl Fn(Meaning) -> bool,
    ) -> Checked<Option<(Nearness, Symbol)>> {
        let mut found = self
            .visible(&name.text)
            .into_iter()
            .filter(|(_, symbol)| suits(symbol.meaning));
        match (found.next(), found.next()) {
            (Some((a, first)), Some((b, second)))
                if a == b && first.meaning.class() == second.meaning.class() =>
            {
                Err(Problem::at(
                    name.span,
                    format!("two rules each have their own `{}`", name.text),
                )
                .also(first.span, "one")
                .also(second.span, "the other")
                .hint("give one of them another name")
                .into())
            }
            (first, _) => Ok(first),
        }
    }

    pub fn lookup_class(&self, name: &Name, class: Class) -> Checked<Option<Symbol>> {
        Ok(self
            .lookup(name, |meaning| meaning.class() == class)?
            .map(|(_, symbol)| symbol))
    }

    pub fn enum_named(&self, name: &str) -> Option<EnumId> {
        self.visible(name)
            .iter()
            .find_map(|(_, symbol)| match symbol.meaning {
                Meaning::Enum(id) => Some(id),
                _ => None,
            })
    }

    pub fn procedure_named(&self, name: &Name) -> Checked<(ProcedureId, Symbol)> {
        match self.lookup_class(name, Class::Procedure)? {
            Some(
                symbol @ Symbol {
                    meaning: Meaning::Procedure(id),
                    ..
                },
            ) => Ok((id, symbol)),
            _ => Err(self
                .unknown(name, "action or procedure", |class| {
                    class == Class::Procedure
                })
                .into()),
        }
    }

    pub fn refuse_if_fixed(&self, symbol: &Symbol, name: &Name, verb: &str) -> Checked<()> {
        if symbol.fixed && self.frame.scope.added && !symbol.scope.added {
            let message = format!("`{}` is fixed: an added rule may not {verb} it", name.text);
            return Err(Problem::at(name.span, message)
                .also(symbol.span, "fixed here")
                .into());
        }
        Ok(())
    }

    /// The error for a name that means nothing of the wanted classes.
    pub fn unknown(&self, name: &Name, what: &str, wanted: impl Fn(Class) -> bool) -> Problem {
        let text = name.text.as_str();
        if let Some(Repealed { rule, at, .. }) = self
            .set
            .repealed
            .iter()
            .rfind(|it| it.rule == text || it.names.iter().any(|name| name == text))
        {
            return Problem::at(
                name.span,
                format!("`{text}` needs the rule `{rule}`, which is not in force"),
            )
            .also(*at, "it is repealed here")
            .hint(format!("keep `{rule}`, or repeal what uses it too"));
        }
        let problem = Problem::at(name.span, format!("there is no {what} `{text}`"));
        if !self.gives_hints() {
            return problem;
        }
        let suits =
            |symbol: &Symbol| wanted(symbol.meaning.class()) && self.nearness(symbol).is_some();
        let declared = self
            .symbols
            .iter()
            .filter(|(_, symbols)| symbols.iter().any(suits));
        let mut known: Vec<&str> = declared.map(|(&name, _)| name).collect();
        let locals: Vec<&str> = self
            .frame
            .locals
            .iter()
            .map(|(name, _)| name.as_str())
            .collect();
        let mut other = None;
        if wanted(Class::Value) {
            known.extend(
                builtins::value_names()
                    .chain(COMPASS.map(|(name, _)| name))
                    .map(|name| name as &str),
            );
            known.extend(&locals);
            let here = listed(locals.iter().map(|name| format!("`{name}`")), "and");
            other = (!locals.is_empty()).then(|| format!("the names given here are {here}"));
        } else if wanted(Class::Procedure) && what.starts_with("action") {
            known.sort_unstable();
            other = Some(format!(
                "this game has {}",
                listed(known.iter().take(40).map(|name| format!("`{name}`")), "and")
            ));
        } else if wanted(Class::Procedure) {
            known.extend(builtins::EFFECTS);
            other = Some(match text {
                "return" | "break" | "continue" | "stop" => {
                    "a block always runs to its end: put the rest under `if` or `else`".into()
                }
                _ => format!("declare it with `to {text} {{ ... }}`"),
            });
        }
        problem
            .maybe_hint(other)
            .maybe_hint(did_you_mean(text, known))
    }
}
