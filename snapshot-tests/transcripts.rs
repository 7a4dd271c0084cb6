//! Every `test` block passes, and its transcript is as it was.

use crate::binary::{Desk, files_under, project, snapshot};

fn check(folder: &str) {
    let desk = Desk::new();
    let outcome = desk.run(
        &[
            "test",
            project(folder).to_str().unwrap(),
            "--snapshots",
            "out",
            "--accept",
        ],
        "",
    );
    assert_eq!(
        outcome.status,
        0,
        "{}",
        outcome
            .text
            .lines()
            .filter(|line| !line.starts_with("ok"))
            .collect::<Vec<_>>()
            .join("\n")
    );
    let out = desk.path().join("out");
    for file in files_under(&out) {
        let name = file.strip_prefix(&out).unwrap().with_extension("");
        let name = name
            .iter()
            .map(|part| part.to_str().unwrap())
            .collect::<Vec<_>>()
            .join("-");
        snapshot(
            folder.trim_start_matches("snapshot-tests/"),
            &name,
            &std::fs::read_to_string(file).unwrap(),
        );
    }
}

#[test]
fn bundled_rules() {
    check("rules");
}

#[test]
fn examples() {
    check("examples");
}

/// Small games that each pin one part of the language.
#[test]
fn language() {
    check("snapshot-tests/language");
}
