//! Finds what a value means, in the sentences of the rules.

use houserules::view::{RuleView, Value};

use super::Scene;

/// The sentence that opens by naming a value, as "The Queen: ..." and "The 6, 7 or 8: ..." do. Of
/// several, the newest is taken. A card goes by its one face.
pub fn meaning_of<'s>(scene: &'s Scene, value: &Value) -> Option<&'s str> {
    let name = match value {
        Value::Card(name) => match &scene.view.card(name)?.faces[..] {
            [only] => &only.name,
            _ => return None,
        },
        Value::Named(name) | Value::Kind(name) => name,
        _ => return None,
    };
    let mut newest_first = scene.outline.rules.iter().rev();
    let rule = newest_first.find(|rule| is_about(rule, name))?;
    Some(&rule.sentence)
}

/// Whether a sentence has an article and then the name, or the name among others before a colon.
fn is_about(rule: &RuleView, name: &str) -> bool {
    let Some((article, rest)) = rule.sentence.split_once(' ') else {
        return false;
    };
    if !["The", "A", "An"].contains(&article) {
        return false;
    }
    let mut words = rest.split(|it: char| !it.is_alphanumeric() && it != '_');
    if words.next() == Some(name) {
        return true;
    }
    let Some((heading, _)) = rest.split_once(':') else {
        return false;
    };
    let mut listed = heading.split(", ").flat_map(|part| part.split(" and "));
    !heading.contains('.') && listed.any(|item| item.split(' ').next() == Some(name))
}
