//! What the project says about its own files.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::binary::{files_under, project, read_project_file};

/// The parts of the standard library that reach outside, which only the top module may use.
const OUTSIDE_WORLD: [&str; 4] = ["std::fs", "std::io", "std::time", "std::env"];

/// The words with which a line of a rule file declares a name.
const DECLARING_WORDS: [&str; 9] = [
    "def", "to", "var", "zone", "action", "rule", "piece", "enum", "cards",
];

/// The modules in the architecture page's table, from the top down.
fn listed_modules(page: &str) -> Vec<&str> {
    let after_heading = page.split("| Module |").nth(1).unwrap();
    let table = after_heading.split("\n\n").next().unwrap();
    table
        .lines()
        .filter_map(|row| row.split('`').nth(1))
        .collect()
}

#[test]
fn imports_point_down_the_architecture_pages_list() {
    let page = read_project_file("docs/architecture.md");
    let modules = listed_modules(&page);
    let library = read_project_file("src/lib.rs");
    let declared = library.matches("\nmod ").count() + library.matches("\npub mod ").count();
    assert_eq!(modules.len(), declared);

    for (index, module) in modules.iter().enumerate() {
        let mut forbidden: Vec<String> = modules[..index]
            .iter()
            .map(|above| format!("crate::{above}"))
            .collect();
        if index > 0 {
            forbidden.extend(OUTSIDE_WORLD.map(String::from));
        }
        for file in files_under(&project("src").join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            for path in &forbidden {
                assert!(!text.contains(path), "{} uses {path}", file.display());
            }
        }
    }
}

/// Prose is made from the typed values alone, so it cannot say more than its viewer was given.
#[test]
fn words_see_nothing_of_the_game() {
    let allowed = ["crate::game::data::", "crate::model::"];
    for file in files_under(&project("src/game/words")) {
        let text = fs::read_to_string(&file).unwrap();
        assert!(!text.contains("super::super"), "{}", file.display());
        for (start, _) in text.match_indices("crate::") {
            let is_allowed = allowed.iter().any(|path| text[start..].starts_with(path));
            assert!(is_allowed, "{} at byte {start}", file.display());
        }
    }
}

#[test]
fn editors_colour_every_keyword() {
    let colours = read_project_file("grammar/houserules.tmLanguage.json");
    let grammar: Value = serde_json::from_str(&colours).unwrap();
    assert_eq!(grammar["fileTypes"][0], "rules");

    let coloured: BTreeSet<&str> = colours.split(['|', '(', ')']).collect();
    let parser = read_project_file("grammar/houserules.pest");
    let missing: Vec<&str> = parser
        .lines()
        .filter_map(|line| line.strip_prefix("k_")?.split(' ').next())
        .filter(|keyword| !coloured.contains(keyword))
        .collect();
    assert!(missing.is_empty(), "not coloured: {missing:?}");
}

/// Every word that a page has between backticks.
fn words_in_code(markdown: &str) -> BTreeSet<&str> {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let code_spans = markdown.split('`').skip(1).step_by(2);
    code_spans
        .flat_map(|code| code.split(is_separator))
        .collect()
}

/// The name that a line of a rule file declares, if it is a declaration at the margin.
fn declared_name(line: &str) -> Option<&str> {
    let mut words = line.trim_start_matches("fixed ").split([' ', '(', ':']);
    let first = words.next()?;
    if !DECLARING_WORDS.contains(&first) {
        return None;
    }
    words.next()
}

#[test]
fn the_reference_names_all_of_std() {
    let manual = read_project_file("docs/std.md") + &read_project_file("docs/language.md");
    let documented = words_in_code(&manual);

    let mut missing = Vec::new();
    for file in files_under(&project("rules/std")) {
        let text = fs::read_to_string(file).unwrap();
        for name in text.lines().filter_map(declared_name) {
            if !documented.contains(name) {
                missing.push(name.to_string());
            }
        }
    }
    assert!(missing.is_empty(), "not documented: {missing:?}");
}
