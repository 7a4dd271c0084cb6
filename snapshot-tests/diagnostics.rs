//! What an author is told. Each file of faulty/ holds cases, which start with `// case: NAME`.

use crate::binary::{Desk, files_under, project, snapshot};
use crate::redaction::without_sample_sizes;

#[test]
fn faulty_files() {
    for file in files_under(&project("snapshot-tests/faulty")) {
        let mut told = String::new();
        for case in std::fs::read_to_string(&file)
            .unwrap()
            .split("// case: ")
            .skip(1)
        {
            let (name, source) = case.split_once('\n').unwrap();
            let outcome = Desk::new()
                .write("mine.rules", format!("{}\n", source.trim_end()))
                .run(&["check", "mine.rules", "--strict"], "");
            assert_eq!(outcome.status, 1, "{name}: {outcome}");
            told += &format!("==== {name}\n{}\n", outcome.text);
        }
        snapshot(
            "diagnostics",
            file.file_stem().unwrap().to_str().unwrap(),
            &without_sample_sizes(&told),
        );
    }
}

#[test]
fn files_that_use_each_other() {
    let desk = Desk::new();
    desk.write("a.rules", "use b\n")
        .write("b.rules", "use chess\nuse a\n");
    snapshot(
        "diagnostics",
        "cycle",
        &desk.run(&["check", "a.rules"], "").to_string(),
    );
}

#[test]
fn an_added_rule_may_not_touch_what_is_fixed() {
    let desk = Desk::new();
    desk.write(
        "base.rules",
        "use pirates\nfixed rule tax \"A tax.\" {\n  var paid = 0\n  forbid move if paid > 99\n}\n",
    );
    let attempts = [
        "repeal tax",
        "rule x \"X.\" { after move { paid = 0 } }",
        "rule x \"X.\" { waive tax }",
        "rule x \"X.\" { instead of amend {} }",
    ];
    let told = attempts.map(|text| {
        desk.write("added.rules", text)
            .run(&["check", "base.rules", "--with", "added.rules"], "")
            .to_string()
    });
    snapshot("diagnostics", "fixed", &told.join("\n"));
}
