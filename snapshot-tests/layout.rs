//! What the project says about its own files.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::binary::{files_under, project, read_project_file};

/// The parts of the standard library that reach outside, which only the program may use.
const OUTSIDE_WORLD: [&str; 4] = ["std::fs", "std::io", "std::time", "std::env"];

/// The modules in the architecture page's table, from the top down.
fn listed_modules(page: &str) -> Vec<&str> {
    let after_heading = page.split("| Module |").nth(1).unwrap();
    let table = after_heading.split("\n\n").next().unwrap();
    table
        .lines()
        .filter_map(|row| row.split('`').nth(1))
        .collect()
}

/// The modules that a crate root declares, each of which has a folder.
fn declared_modules(root: &str) -> BTreeSet<String> {
    let mut modules = BTreeSet::new();
    for line in read_project_file(root).lines() {
        if let Some(rest) = line.trim_start_matches("pub ").strip_prefix("mod ")
            && let Some(name) = rest.strip_suffix(';')
        {
            modules.insert(name.to_string());
        }
    }
    modules
}

fn files_of(module: &str) -> Vec<PathBuf> {
    files_under(&project("src").join(module))
}

/// The compiler keeps the program's modules to the public API, so only the library's are checked.
#[test]
fn imports_point_down_the_architecture_pages_list() {
    let page = read_project_file("docs/architecture.md");
    let mut modules = listed_modules(&page);
    let of_program = declared_modules("src/main.rs");
    modules.retain(|&module| !of_program.contains(module));
    let listed = modules.iter().map(|module| module.to_string());
    assert_eq!(BTreeSet::from_iter(listed), declared_modules("src/lib.rs"));

    for (index, module) in modules.iter().enumerate() {
        let mut forbidden: Vec<String> = modules[..index]
            .iter()
            .map(|above| format!("crate::{above}"))
            .collect();
        forbidden.extend(OUTSIDE_WORLD.map(String::from));
        for file in files_of(module) {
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
    let allowed = [
        "crate::game::data::",
        "crate::game::words::",
        "crate::model::",
    ];
    for file in files_under(&project("src/game/words")) {
        let text = fs::read_to_string(&file).unwrap();
        assert!(!text.contains("super::super"), "{}", file.display());
        for (start, _) in text.match_indices("crate::") {
            let is_allowed = allowed.iter().any(|path| text[start..].starts_with(path));
            assert!(is_allowed, "{} at byte {start}", file.display());
        }
    }
}

/// Whether a line names a flag, a command of the REPL, or a command of the program.
fn names_a_command(line: &str) -> bool {
    let starts_word = |mark: &str| {
        let mut after_marks = line.split(mark).skip(1);
        after_marks.any(|rest| rest.starts_with(|first: char| first.is_ascii_lowercase()))
    };
    ["--", "`:", " :", "`houserules "]
        .into_iter()
        .any(starts_word)
}

/// Other front ends show the library's messages too, and have none of the terminal's commands.
#[test]
fn the_library_names_no_flag_or_command() {
    for example in [
        "add `--with`",
        "try `:why`",
        "or :quit",
        "`houserules games` lists",
    ] {
        assert!(names_a_command(example), "{example}");
    }

    for module in declared_modules("src/lib.rs") {
        for file in files_of(&module) {
            let text = fs::read_to_string(&file).unwrap();
            for line in text.lines() {
                // A comment of Rust's is indented or is documentation. One at the margin may be
                // within a text, as those of the starter file are.
                let is_comment = line.trim_start().starts_with("//") && !line.starts_with("// ");
                assert!(
                    is_comment || !names_a_command(line),
                    "{}: {line}",
                    file.display()
                );
            }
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
