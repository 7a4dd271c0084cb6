//! What the project says about its own files.

use std::collections::BTreeSet;

use crate::binary::{files_under, project};

fn read(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

#[test]
fn imports_point_down_the_architecture_pages_list() {
    let page = read("docs/architecture.md");
    let table = page
        .split("| Module |")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let modules = Vec::from_iter(table.lines().filter_map(|row| row.split('`').nth(1)));
    assert_eq!(modules.len(), read("src/lib.rs").matches("\nmod ").count());
    for (at, module) in modules.iter().enumerate() {
        for file in files_under(&project("src").join(module)) {
            let text = std::fs::read_to_string(&file).unwrap();
            let upward = modules[..at].iter().map(|above| format!("crate::{above}"));
            let outward = ["std::fs", "std::io", "std::time", "std::env"]
                .map(String::from)
                .into_iter()
                .filter(|_| at > 0);
            assert_eq!(
                upward.chain(outward).find(|path| text.contains(path)),
                None,
                "{}",
                file.display()
            );
        }
    }
}

#[test]
fn editors_colour_every_keyword() {
    let (parser, colours) = (
        read("grammar/houserules.pest"),
        read("grammar/houserules.tmLanguage.json"),
    );
    let grammar: serde_json::Value = serde_json::from_str(&colours).unwrap();
    assert_eq!(grammar["fileTypes"][0], "rules");
    let coloured = BTreeSet::from_iter(colours.split(['|', '(', ')']));
    let keywords = parser
        .lines()
        .filter_map(|line| line.strip_prefix("k_")?.split(' ').next());
    assert_eq!(
        Vec::from_iter(keywords.filter(|keyword| !coloured.contains(keyword))),
        [""; 0]
    );
}

#[test]
fn the_reference_names_all_of_std() {
    let manual = read("docs/std.md") + &read("docs/language.md");
    let known = BTreeSet::from_iter(
        manual
            .split('`')
            .skip(1)
            .step_by(2)
            .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')),
    );
    let texts = Vec::from_iter(
        files_under(&project("rules/std"))
            .iter()
            .map(|file| std::fs::read_to_string(file).unwrap()),
    );
    let declared = texts
        .iter()
        .flat_map(|text| text.lines())
        .filter_map(|line| {
            let mut words = line.trim_start_matches("fixed ").split([' ', '(', ':']);
            let declares = [
                "def", "to", "var", "zone", "action", "rule", "piece", "enum", "cards",
            ]
            .contains(&words.next()?);
            words.next().filter(|_| declares)
        });
    assert_eq!(
        Vec::from_iter(declared.filter(|name| !known.contains(name))),
        [""; 0]
    );
}
