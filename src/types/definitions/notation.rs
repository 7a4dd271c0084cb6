//! How a move is written: by a template such as `"{from}{to}"`, or else as the action's name and
//! then each thing that the player picks.

use std::ops::Range;

use crate::model::{Problem, listed};
use crate::syntax::{Name, ProcedureDecl};
use crate::types::checker::{Checked, ExtensionDraft};
use crate::types::{NotationPart, Parameter, ParameterSource};

/// The notation of an action, followed by that of each of its extensions.
pub fn action_notation(
    action: &ProcedureDecl,
    extensions: &[ExtensionDraft],
    parameters: &[Parameter],
) -> Checked<Vec<NotationPart>> {
    let mut notation = Vec::new();
    if action.written.is_none() {
        notation.push(NotationPart::Words(action.name.text.clone()));
    }

    let mut end = action.parameters.len();
    notation.extend(group_notation(action.written.as_ref(), parameters, 0..end)?);
    for extension in extensions {
        let start = end;
        end += extension.parameters.len();
        notation.extend(group_notation(extension.written, parameters, start..end)?);
    }

    if let Some((_, before_last)) = notation.split_last()
        && before_last
            .iter()
            .any(|part| is_free_text(part, parameters))
    {
        let message = "nothing can be written after words that are freely typed";
        let problem = Problem::at(action.name.span, message).hint("put the `text` last");
        return Err(problem.into());
    }
    Ok(notation)
}

/// The notation for the parameters in `group`, which are those of one declaration.
fn group_notation(
    template: Option<&Name>,
    parameters: &[Parameter],
    group: Range<usize>,
) -> Checked<Vec<NotationPart>> {
    let picked = group.filter(|&index| !parameters[index].is_derived());
    if let Some(template) = template {
        return parse_template(template, parameters, picked.collect());
    }
    let values = picked.map(|parameter| NotationPart::Value {
        parameter,
        spaced: true,
    });
    Ok(values.collect())
}

fn is_free_text(part: &NotationPart, parameters: &[Parameter]) -> bool {
    match *part {
        NotationPart::Value { parameter, .. } => {
            matches!(parameters[parameter].source, ParameterSource::Typed)
        }
        NotationPart::Words(_) => false,
    }
}

/// Reads a template, which must show once each parameter whose index is in `unshown`.
fn parse_template(
    template: &Name,
    parameters: &[Parameter],
    mut unshown: Vec<usize>,
) -> Checked<Vec<NotationPart>> {
    let mut notation = Vec::new();
    let mut rest = template.text.as_str();
    while let Some((before, hole)) = rest.split_once('{') {
        // A hole that is never closed runs to the end of the template.
        let (name, after) = hole.split_once('}').unwrap_or((hole, ""));
        let is_named = |&index: &usize| parameters[index].name == name.trim();
        let Some(position) = unshown.iter().position(is_named) else {
            return Err(not_left_to_pick(template, name, parameters, &unshown).into());
        };

        let words = before.trim_end();
        if !words.is_empty() {
            notation.push(NotationPart::Words(words.into()));
        }
        notation.push(NotationPart::Value {
            parameter: unshown.remove(position),
            spaced: before.ends_with(' '),
        });
        rest = after;
    }
    if !rest.is_empty() {
        notation.push(NotationPart::Words(rest.into()));
    }

    if let Some(&index) = unshown.first() {
        let name = &parameters[index].name;
        let message = format!("this does not show which `{name}` was picked");
        let problem = Problem::at(template.span, message).hint(format!("add `{{{name}}}`"));
        return Err(problem.into());
    }
    if notation.is_empty() || template.text.contains([';', ':']) {
        let message = "a move is written with at least one character, and without `;` or `:`";
        return Err(Problem::at(template.span, message).into());
    }
    Ok(notation)
}

fn not_left_to_pick(
    template: &Name,
    name: &str,
    parameters: &[Parameter],
    unshown: &[usize],
) -> Problem {
    let message = format!("`{name}` is not something that a player still has to pick");
    let problem = Problem::at(template.span, message);
    if unshown.is_empty() {
        return problem.hint(format!(
            "take `{{{name}}}` out: a move shows each choice once"
        ));
    }
    let holes = unshown
        .iter()
        .map(|&index| format!("`{{{}}}`", parameters[index].name));
    problem.hint(format!("what is left to show is {}", listed(holes, "and")))
}
