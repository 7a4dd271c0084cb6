//! Every `test` block passes, and its transcript is as it was.

use std::fs;
use std::path::Path;

use crate::binary::{TestDir, files_under, project, snapshot};

/// Runs the tests of every rule file in a folder, and compares each transcript with its snapshot.
fn check_folder(folder: &str) {
    let dir = TestDir::new();
    let path = project(folder);
    let path = path.to_str().unwrap();
    let output = dir.run(&["test", path, "--snapshots", "out", "--accept"], "");
    let failures: Vec<&str> = output
        .text
        .lines()
        .filter(|line| !line.starts_with("ok"))
        .collect();
    assert_eq!(output.status, 0, "{}", failures.join("\n"));

    let snapshot_folder = folder.trim_start_matches("snapshot-tests/");
    let out = dir.path().join("out");
    for file in files_under(&out) {
        let name = snapshot_name(file.strip_prefix(&out).unwrap());
        snapshot(snapshot_folder, &name, &fs::read_to_string(file).unwrap());
    }
}

/// Turns a path such as `chess/atomic.txt` into `chess-atomic`.
fn snapshot_name(transcript: &Path) -> String {
    let path = transcript.with_extension("");
    let parts: Vec<&str> = path.iter().map(|part| part.to_str().unwrap()).collect();
    parts.join("-")
}

#[test]
fn bundled_rules() {
    check_folder("rules");
}

#[test]
fn examples() {
    check_folder("examples");
}

/// Small games that each pin one part of the language.
#[test]
fn language() {
    check_folder("snapshot-tests/language");
}
