//! Gives each option its value: the one chosen in the settings, or else its default.

use super::Plan;
use super::before_play::{fold_constants, not_constant};
use crate::compile::ir::{Node, NodeKind};
use crate::compile::optimise::Builder;
use crate::model::{Components, Problem, Sort, Word, did_you_mean, listed};
use crate::types::{GameOption, Rules};

/// The values that an option may be given.
enum AllowedValues {
    AnyNumber,
    Between { low: Word, high: Word },
    OneOf(Vec<Word>),
}

impl AllowedValues {
    fn contains(&self, value: Word) -> bool {
        match self {
            AllowedValues::AnyNumber => true,
            AllowedValues::Between { low, high } => (*low..=*high).contains(&value),
            AllowedValues::OneOf(values) => values.contains(&value),
        }
    }

    fn describe(&self, components: &Components, sort: Sort) -> String {
        match self {
            AllowedValues::AnyNumber => "a whole number".into(),
            AllowedValues::Between { low, high } => format!("from {low} to {high}"),
            AllowedValues::OneOf(values) => {
                let names = values.iter().map(|&value| components.name(sort, value));
                listed(names, "or")
            }
        }
    }
}

/// Settles the options in order, so that each may depend on those before it. `choices` holds names
/// and values as they were typed.
pub fn settle_options(
    plan: &mut Plan,
    rules: &Rules,
    choices: &[(String, String)],
) -> Result<(), Problem> {
    for (name, _) in choices {
        if !rules.options.iter().any(|option| is_named(option, name)) {
            return Err(unknown_option(rules, name));
        }
    }

    for option in &rules.options {
        let last_choice = choices.iter().rfind(|(name, _)| is_named(option, name));
        let value = match last_choice {
            Some((_, text)) => chosen_value(plan, rules, option, text)?,
            None => {
                let default = fold_constants(plan, rules, &option.default);
                default.word().ok_or_else(|| not_constant(option.site))?
            }
        };
        plan.options.push(value);
    }
    Ok(())
}

fn is_named(option: &GameOption, name: &str) -> bool {
    option.name.eq_ignore_ascii_case(name)
}

fn unknown_option(rules: &Rules, name: &str) -> Problem {
    let names = || rules.options.iter().map(|option| option.name.as_str());
    let hint = if rules.options.is_empty() {
        "it has none".into()
    } else {
        format!("its options are {}", listed(names(), "and"))
    };
    Problem::new(format!("this game has no option `{name}`"))
        .hint(hint)
        .maybe_hint(did_you_mean(name, names()))
}

/// The value that `text` names, if the option allows it.
fn chosen_value(
    plan: &Plan,
    rules: &Rules,
    option: &GameOption,
    text: &str,
) -> Result<Word, Problem> {
    let sort = option.default.ty.sort();
    let allowed = allowed_values(plan, rules, option).ok_or_else(|| not_constant(option.site))?;
    if let Some(value) = parse_value(&plan.components, sort, text)
        && allowed.contains(value)
    {
        return Ok(value);
    }

    let message = format!("the option `{}` cannot be `{text}`", option.name);
    let hint = format!("it can be {}", allowed.describe(&plan.components, sort));
    Err(Problem::new(message).hint(hint))
}

fn parse_value(components: &Components, sort: Sort, text: &str) -> Option<Word> {
    match sort {
        Sort::Number => text.trim().parse().ok(),
        Sort::Truth => {
            let lowercase = text.to_lowercase();
            let yes_or_no = lowercase.replace("on", "yes").replace("off", "no");
            components.value_named(sort, &yes_or_no)
        }
        _ => components.value_named(sort, text),
    }
}

/// The values that an option allows, or `None` if they are not known before play.
fn allowed_values(plan: &Plan, rules: &Rules, option: &GameOption) -> Option<AllowedValues> {
    let sort = option.default.ty.sort();
    let builder = Builder::new(plan, false);
    let allowed = match &option.allowed {
        Some(term) => fold_constants(plan, rules, term),
        None if sort == Sort::Number => return Some(AllowedValues::AnyNumber),
        None => builder.every(sort),
    };

    if allowed.kind == NodeKind::Numbers {
        let low = allowed.children[0].word()?;
        let high = allowed.children[1].word()?;
        return Some(AllowedValues::Between { low, high });
    }
    let items = builder.known_members(&allowed)?;
    let values: Option<Vec<Word>> = items.iter().map(Node::word).collect();
    values.map(AllowedValues::OneOf)
}
