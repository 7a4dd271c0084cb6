//! The top of a pile, after something has been put on it.
//!
//! `after play if card.suit == top_card.suit` seems to ask about the card that was played on. But
//! an `after` hook runs once the card is down, so both names mean one card.

use crate::model::Problem;
use crate::syntax::{DeclarationKind, Expression, ExpressionKind, HookKind, StatementKind};
use crate::types::checker::{Checker, names_in_expression};
use crate::types::{Builtin, Def, Primitive, Procedure, StepKind, StoreId, Term, TermKind};

impl Checker<'_> {
    /// Warns of each condition at the start of a user's `after` hook that has two names for what
    /// the procedure has just put on a pile.
    pub fn warn_of_tops(&mut self) {
        let mut problems = Vec::new();
        for member in &self.set.members {
            let DeclarationKind::Hook(hook) = &member.declaration.kind else {
                continue;
            };
            if !matches!(hook.kind, HookKind::After) || self.set.is_bundled(member.scope.file) {
                continue;
            }

            // Once a statement has run, the pile may have another top.
            let mut conditions = Vec::from_iter(&hook.guard);
            if let Some(first) = hook.body.first()
                && let StatementKind::If(arms, _) = &first.kind
            {
                conditions.extend(arms.iter().map(|(condition, _)| condition));
            }
            if let [target] = &hook.targets[..] {
                for condition in conditions {
                    problems.extend(self.top_problem(&target.text, condition));
                }
            }
        }
        self.problems.append(&mut problems);
    }

    fn top_problem(&self, procedure: &str, condition: &Expression) -> Option<Problem> {
        let names = names_in_expression(condition);
        let mut procedures = self.procedures.iter().flat_map(|draft| &draft.checked);
        let hooked = procedures.rfind(|known| known.name == procedure)?;
        let (parameter, zone) = put_on_top(hooked)?;
        if !names.contains(parameter) {
            return None;
        }

        let top = names.iter().find(|name| self.is_top_of(name, zone))?;
        let span = mention_of(top, condition)?.span;
        let message = format!("after `{procedure}`, `{top}` is the very same as `{parameter}`");
        let pile = &self.stores[zone.index()].syntax.name.text;
        let hint = format!("the one that it went on is `{pile}[2]`");
        Some(Problem::at(span, message).hint(hint).misreading())
    }

    /// Whether every def of a name is just the top of a zone.
    fn is_top_of(&self, name: &str, zone: StoreId) -> bool {
        let defs = self.defs.iter().flat_map(|draft| draft.checked.done());
        let mut namesakes = defs.filter(|def| def.name == name).peekable();
        namesakes.peek().is_some() && namesakes.all(|def| zone_topped_by(def) == Some(zone))
    }
}

/// The parameter and the zone, if all that a procedure does is to put the one on the other.
fn put_on_top(procedure: &Procedure) -> Option<(&str, StoreId)> {
    let [body] = &procedure.bodies[..] else {
        return None;
    };
    let [step] = &body.body[..] else {
        return None;
    };
    let StepKind::Effect(Primitive::Put, arguments) = &step.kind else {
        return None;
    };
    let TermKind::Local(local) = *arguments.first()?.kind else {
        return None;
    };
    let parameter = procedure.parameters.iter().find(|it| it.local == local)?;
    Some((&parameter.name, plain_zone(arguments.get(1)?)?))
}

fn zone_topped_by(def: &Def) -> Option<StoreId> {
    match &*def.body.kind {
        TermKind::Builtin(Builtin::Top, zone) => plain_zone(zone.first()?),
        _ => None,
    }
}

/// The zone that a term names, if that has no keys.
fn plain_zone(term: &Term) -> Option<StoreId> {
    match &*term.kind {
        TermKind::Store(zone, keys) if keys.is_empty() => Some(*zone),
        _ => None,
    }
}

fn mention_of<'e>(name: &str, expression: &'e Expression) -> Option<&'e Expression> {
    if matches!(&*expression.kind, ExpressionKind::Name(text) if text == name) {
        return Some(expression);
    }
    let mut children = expression.kind.children().into_iter();
    children.find_map(|child| mention_of(name, child))
}
