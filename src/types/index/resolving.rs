//! Looks a name up where it stands, by the checker's own rules.

use super::{DefinitionId, DefinitionKind, Indexer};
use crate::model::{Sort, Type};
use crate::syntax::{Declaration, DeclarationKind, Expression, HookDecl, HookKind, Name};
use crate::types::checker::{Class, Meaning, Symbol};
use crate::types::expressions::Callable;
use crate::types::{Term, TermKind};

impl Indexer<'_> {
    pub(super) fn of_symbol(&self, symbol: &Symbol) -> Option<DefinitionId> {
        self.by_place.get(&symbol.span).copied()
    }

    /// The nearest declaration of a name that suits its place.
    pub(super) fn nearest(
        &self,
        name: &str,
        suits: impl Fn(Meaning) -> bool,
    ) -> Option<DefinitionId> {
        let visible = self.checker.visible(name);
        let (_, symbol) = visible.iter().find(|(_, symbol)| suits(symbol.meaning))?;
        self.of_symbol(symbol)
    }

    pub(super) fn of_class(&self, name: &str, class: Class) -> Option<DefinitionId> {
        self.nearest(name, |meaning| meaning.class() == class)
    }

    /// What a declaration brings in, or what it replaces.
    pub(super) fn declared_by(&self, declaration: &Declaration) -> Option<DefinitionId> {
        let name = declaration.kind.name()?;
        if let Some(&own) = self.by_place.get(&name.span) {
            return Some(own);
        }
        match declaration.kind {
            DeclarationKind::Rule(_) => self.of_class(&name.text, Class::Rule),
            _ if !declaration.replaces => None,
            DeclarationKind::Piece(_) => self.of_class(&name.text, Class::Kind),
            DeclarationKind::Procedure(_) => self.of_class(&name.text, Class::Procedure),
            _ => self.of_class(&name.text, Class::Value),
        }
    }

    /// The procedure of that name, or for `act` every action.
    pub(super) fn procedures_named(&self, name: &Name) -> Vec<DefinitionId> {
        let declared = self.of_class(&name.text, Class::Procedure);
        if declared.is_some() || name.text != "act" {
            return Vec::from_iter(declared);
        }
        let ids = (0..self.index.definitions.len()).map(DefinitionId::new);
        ids.filter(|&id| self.index.get(id).kind == DefinitionKind::Action)
            .collect()
    }

    /// The procedures that a hook is on. A waiver that names none is on those that its rule forbids.
    pub(super) fn targets_of(&self, hook: &HookDecl) -> Vec<DefinitionId> {
        let HookKind::Waive(rule) = &hook.kind else {
            return hook
                .targets
                .iter()
                .flat_map(|name| self.procedures_named(name))
                .collect();
        };
        let mut names: Vec<&Name> = hook.targets.iter().collect();
        if names.is_empty() {
            let set = self.checker.set;
            for member in &set.members {
                let is_in_rule = member
                    .scope
                    .rule
                    .is_some_and(|id| set.rules[id.index()].name == rule.text);
                if let DeclarationKind::Hook(ban) = &member.declaration.kind
                    && is_in_rule
                    && matches!(ban.kind, HookKind::Forbid)
                {
                    names.extend(&ban.targets);
                }
            }
        }
        let mut targets: Vec<DefinitionId> = names
            .into_iter()
            .flat_map(|name| self.procedures_named(name))
            .collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// What a name means when it is given so many arguments.
    pub(super) fn function_named(&self, name: &Name, count: usize) -> Option<DefinitionId> {
        match self.checker.callable(name, count).ok()?? {
            Callable::Declared(_, symbol) => self.of_symbol(&symbol),
            Callable::Builtin(_) | Callable::Special(_) => self.builtin_named(&name.text),
            Callable::Face(_) => self.of_class(&name.text, Class::Enum),
        }
    }

    pub(super) fn builtin_named(&self, name: &str) -> Option<DefinitionId> {
        self.builtins.get(name).copied()
    }

    /// Whatever has a name, for a use that fits nothing, such as a call that is half typed.
    pub(super) fn anything_named(&self, name: &str) -> Option<DefinitionId> {
        let value = self.nearest(name, |meaning| meaning.class() == Class::Value);
        value
            .or(self.builtin_named(name))
            .or_else(|| self.nearest(name, |_| true))
    }

    /// What a name that stands alone means, unless it is a local's. `follows_is` says whether it may
    /// be a quality, as in `card is red`.
    pub(super) fn value_named(
        &self,
        name: &Name,
        term: Option<&Term>,
        follows_is: bool,
    ) -> Option<DefinitionId> {
        if let Some(term) = term
            && let (TermKind::Word(_), Type::One(sort)) = (&*term.kind, term.ty)
            && !matches!(sort, Sort::Truth | Sort::Number)
        {
            let is_that_constant = |meaning| match (meaning, sort) {
                (Meaning::EnumValue(id, _), Sort::Enum(wanted)) => id == wanted,
                (Meaning::Kind(_), Sort::Kind)
                | (Meaning::Player(_), Sort::Player)
                | (Meaning::Rule(_), Sort::Rule)
                | (Meaning::Procedure(_), Sort::Action) => true,
                _ => false,
            };
            return self.nearest(&name.text, is_that_constant);
        }
        // Only a quality has no term of its own, in code that the checker has come to.
        if follows_is
            && term.is_none()
            && let Ok(Some(Callable::Declared(_, quality))) = self.checker.callable(name, 1)
        {
            return self.of_symbol(&quality);
        }
        if term.is_some_and(|term| matches!(*term.kind, TermKind::Card(_))) {
            return self.nearest(&name.text, |meaning| {
                matches!(meaning, Meaning::EnumValue(..))
            });
        }
        self.function_named(name, 0)
            .or_else(|| self.anything_named(&name.text))
    }

    /// The type of an expression, if that can be told.
    pub(super) fn type_of(&mut self, expression: &Expression) -> Option<Type> {
        if let Some(term) = self.meanings.terms.get(&expression.span) {
            return Some(term.ty);
        }
        if !self.is_typed {
            return None;
        }
        let locals = &self.locals;
        let definitions = &self.index.definitions;
        self.checker.nested(|checker| {
            for local in locals {
                let local = &definitions[local.index()];
                checker.bind(&local.name, local.ty);
            }
            Some(checker.infer(expression, None).ok()?.ty)
        })
    }
}
