//! What is bundled.

use super::bundled::{bundled_names, bundled_text, house_rules};
use crate::model::FileId;
use crate::syntax::{self, DeclarationKind};

/// Each bundled game with its summary, then each house rule with its sentence.
pub fn catalogue() -> Vec<(&'static str, String)> {
    let house_rules = house_rules();
    let describe = |name: &'static str| {
        let declarations = syntax::parse(FileId::new(0), bundled_text(name)?, &mut Vec::new());
        declarations
            .into_iter()
            .find_map(|declaration| match declaration.kind {
                DeclarationKind::Game { summary, .. } => Some((false, name, summary)),
                DeclarationKind::Rule(rule) if house_rules.contains(&name) => {
                    Some((true, name, rule.sentence))
                }
                _ => None,
            })
    };
    let mut found: Vec<_> = bundled_names().into_iter().filter_map(describe).collect();
    found.sort();
    found
        .into_iter()
        .map(|(_, name, words)| (name, words))
        .collect()
}
