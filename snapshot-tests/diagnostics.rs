//! What an author is told. Each file of faulty/ holds cases, which start with `// case: NAME`.

use crate::binary::{TestDir, file_stem, files_under, project, read_cases, snapshot};
use crate::redaction::without_sample_sizes;

#[test]
fn faulty_files() {
    for file in files_under(&project("snapshot-tests/faulty")) {
        let mut transcript = String::new();
        for case in read_cases(&file) {
            let dir = TestDir::with_file("mine.rules", format!("{}\n", case.source.trim_end()));
            let output = dir.run_line("check mine.rules --strict", "");
            assert_eq!(output.status, 1, "{}: {output}", case.name);
            transcript += &format!("==== {}\n{}\n", case.name, output.text);
        }
        let redacted = without_sample_sizes(&transcript);
        snapshot("diagnostics", file_stem(&file), &redacted);
    }
}

#[test]
fn files_that_use_each_other() {
    let dir = TestDir::new();
    dir.write("a.rules", "use b\n");
    dir.write("b.rules", "use chess\nuse a\n");
    let output = dir.run_line("check a.rules", "");
    snapshot("diagnostics", "cycle", &output.to_string());
}

#[test]
fn an_added_rule_may_not_touch_what_is_fixed() {
    let rules = "\
use pirates
fixed rule tax \"A tax.\" {
  var paid = 0
  forbid move if paid > 99
}
";
    let dir = TestDir::with_file("base.rules", rules);
    let attempts = [
        "repeal tax",
        "rule x \"X.\" { after move { paid = 0 } }",
        "rule x \"X.\" { waive tax }",
        "rule x \"X.\" { instead of amend {} }",
    ];
    let mut reports = Vec::new();
    for attempt in attempts {
        dir.write("added.rules", attempt);
        let output = dir.run_line("check base.rules --with added.rules", "");
        reports.push(output.to_string());
    }
    snapshot("diagnostics", "fixed", &reports.join("\n"));
}
