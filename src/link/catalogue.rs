//! Lists the bundled games and house rules, each with the words that it describes itself in.

use super::bundled::{BUNDLED, BundledFiles, is_house_rule};
use crate::model::FileId;
use crate::syntax::{self, DeclarationKind};

/// A bundled game or house rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// Its full name, such as `chess/atomic`.
    pub name: &'static str,
    /// A game's summary, or a house rule's sentence.
    pub description: String,
    /// Whether it is meant to be added to a game, and not to be played alone.
    pub is_house_rule: bool,
}

/// Every bundled game, and then every bundled house rule, each in alphabetical order.
pub fn catalogue() -> Vec<CatalogueEntry> {
    catalogue_of(&BUNDLED)
}

/// The catalogue of some files.
pub fn catalogue_of(files: &BundledFiles) -> Vec<CatalogueEntry> {
    let mut entries = Vec::new();
    for name in files.names() {
        if let Some(description) = description_of(files, name) {
            entries.push(CatalogueEntry {
                name,
                description,
                is_house_rule: is_house_rule(name),
            });
        }
    }
    entries.sort_by_key(|entry| entry.is_house_rule);
    entries
}

/// A file of std, or a part of a game, has no description.
fn description_of(files: &BundledFiles, name: &str) -> Option<String> {
    let text = files.text(name)?;
    let mut problems = Vec::new();
    let declarations = syntax::parse(FileId::new(0), &text, &mut problems);
    debug_assert!(problems.is_empty(), "{name} should parse: {problems:?}");

    for declaration in declarations {
        match declaration.kind {
            DeclarationKind::Game { summary, .. } => return Some(summary),
            DeclarationKind::Rule(rule) if is_house_rule(name) => return Some(rule.sentence),
            _ => {}
        }
    }
    None
}
