//! Checks what the grammar lets through: where a declaration may stand, and which declarations may
//! have `replace` or `fixed` before them.

use crate::model::Problem;
use crate::syntax::{Declaration, DeclarationKind, HookKind};

/// Refuses a declaration that cannot stand as it does at the top of a file.
pub fn check_at_top_level(declaration: &Declaration) -> Result<(), Problem> {
    check_modifiers(declaration)?;
    let needs_rule = matches!(
        declaration.kind,
        DeclarationKind::Hook(_)
            | DeclarationKind::When { .. }
            | DeclarationKind::Movement(..)
            | DeclarationKind::Extend { .. }
    );
    // Advice changes nothing in play, and so needs no sentence.
    let is_advice = matches!(&declaration.kind, DeclarationKind::Hook(hook) if matches!(hook.kind, HookKind::Advise));
    if needs_rule && !is_advice {
        let problem = Problem::at(declaration.span, "this belongs inside a rule");
        return Err(problem.hint("wrap it: `rule my_rule \"What it does.\" { ... }`"));
    }
    Ok(())
}

/// Refuses a declaration that cannot stand as it does inside a rule.
pub fn check_inside_rule(declaration: &Declaration) -> Result<(), Problem> {
    check_modifiers(declaration)?;
    let needs_top_level = matches!(
        declaration.kind,
        DeclarationKind::Game { .. }
            | DeclarationKind::Note(_)
            | DeclarationKind::Use(_)
            | DeclarationKind::PartOf(_)
            | DeclarationKind::Repeal(_)
            | DeclarationKind::Reword(_)
            | DeclarationKind::Rule(_)
            | DeclarationKind::Menu(_)
            | DeclarationKind::Test(_)
    );
    if needs_top_level {
        let problem = Problem::at(declaration.span, "this cannot stand inside a rule");
        return Err(problem.hint("move it out, or add the `}` that ends the rule above"));
    }
    Ok(())
}

fn check_modifiers(declaration: &Declaration) -> Result<(), Problem> {
    let Declaration { kind, span, .. } = declaration;
    if declaration.replaces && matches!(kind, DeclarationKind::Enum { .. }) {
        let problem = Problem::at(*span, "an enumeration cannot be replaced");
        return Err(problem.hint("add to it with `extend`"));
    }

    // A game has one `players` and one `board`, so the keyword serves as the name.
    let is_singleton = matches!(
        kind,
        DeclarationKind::Players(_) | DeclarationKind::Board(_)
    );
    let has_name = is_singleton || kind.name().is_some();
    let has_modifier = declaration.replaces || declaration.fixed;
    if has_modifier && !has_name {
        let problem = Problem::at(*span, "only something with a name can be replaced or fixed");
        return Err(problem.hint("to change a hook, write `replace rule` and the whole rule"));
    }
    Ok(())
}
