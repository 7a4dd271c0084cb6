//! Lists the bundled games and house rules, each with the words that it describes itself in.

use super::bundled::{BUNDLED, BundledFiles, is_house_rule};
use crate::model::FileId;
use crate::syntax::{self, DeclarationKind};

/// How a bundled file describes itself.
enum CatalogueEntry {
    Game { summary: String },
    HouseRule { sentence: String },
}

/// The full name of each bundled game with its summary, then of each house rule with its sentence.
pub fn catalogue() -> Vec<(&'static str, String)> {
    catalogue_of(&BUNDLED)
}

/// The catalogue of some files. The games, and the house rules, are in alphabetical order.
pub fn catalogue_of(files: &BundledFiles) -> Vec<(&'static str, String)> {
    let mut games = Vec::new();
    let mut house_rules = Vec::new();
    for name in files.names() {
        match entry_for(files, name) {
            Some(CatalogueEntry::Game { summary }) => games.push((name, summary)),
            Some(CatalogueEntry::HouseRule { sentence }) => house_rules.push((name, sentence)),
            None => {}
        }
    }
    games.append(&mut house_rules);
    games
}

/// A file of std, or a part of a game, has no entry.
fn entry_for(files: &BundledFiles, name: &str) -> Option<CatalogueEntry> {
    let text = files.text(name)?;
    let mut problems = Vec::new();
    let declarations = syntax::parse(FileId::new(0), &text, &mut problems);
    debug_assert!(problems.is_empty(), "{name} should parse: {problems:?}");

    for declaration in declarations {
        match declaration.kind {
            DeclarationKind::Game { summary, .. } => return Some(CatalogueEntry::Game { summary }),
            DeclarationKind::Rule(rule) if is_house_rule(name) => {
                let sentence = rule.sentence;
                return Some(CatalogueEntry::HouseRule { sentence });
            }
            _ => {}
        }
    }
    None
}
