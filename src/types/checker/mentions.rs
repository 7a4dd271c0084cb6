//! The names that are written in some syntax, whatever they turn out to mean.

use std::collections::BTreeSet;

use crate::syntax::{Expression, ExpressionKind, HookDecl, Statement, StatementKind};

/// What the statement `previous` is listed as where it is given arguments.
pub const PREVIOUS_WITH_ARGUMENTS: &str = "previous(...)";

/// Every name that an expression reads or calls.
pub fn names_in_expression(expression: &Expression) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    add_expression(expression, &mut names);
    names
}

/// Every name that a hook's condition or body reads, calls or assigns to.
pub fn names_in_hook(hook: &HookDecl) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    if let Some(guard) = &hook.guard {
        add_expression(guard, &mut names);
    }
    add_block(&hook.body, &mut names);
    names
}

/// Every name that some statements read, call or assign to.
pub fn names_in_block(block: &[Statement]) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    add_block(block, &mut names);
    names
}

fn add_expression<'s>(expression: &'s Expression, names: &mut BTreeSet<&'s str>) {
    if let ExpressionKind::Name(text) = &*expression.kind {
        names.insert(text);
    }
    if let ExpressionKind::Call(name, _) = &*expression.kind {
        names.insert(&name.text);
    }
    for child in expression.kind.children() {
        add_expression(child, names);
    }
}

fn add_block<'s>(block: &'s [Statement], names: &mut BTreeSet<&'s str>) {
    for statement in block {
        match &statement.kind {
            StatementKind::Let(_, _, value) => add_expression(value, names),
            StatementKind::If(arms, otherwise) => {
                for (condition, body) in arms {
                    add_expression(condition, names);
                    add_block(body, names);
                }
                add_block(otherwise, names);
            }
            StatementKind::For(each, guard, body) => {
                add_expression(&each.source, names);
                for part in each.first.iter().chain(guard) {
                    add_expression(part, names);
                }
                add_block(body, names);
            }
            StatementKind::While(value, body) | StatementKind::Repeat(value, body) => {
                add_expression(value, names);
                add_block(body, names);
            }
            StatementKind::Assign(place, _, value) => {
                add_expression(place, names);
                add_expression(value, names);
            }
            StatementKind::Call(name, arguments) => {
                names.insert(&name.text);
                if name.text == "previous" && !arguments.is_empty() {
                    names.insert(PREVIOUS_WITH_ARGUMENTS);
                }
                for argument in arguments {
                    add_expression(&argument.value, names);
                }
            }
            StatementKind::Error => {}
        }
    }
}
