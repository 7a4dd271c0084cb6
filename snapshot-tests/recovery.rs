//! What each kind of mistake in the syntax spoils, and what is said of it.

use houserules::editor::{Outline, PartKind};

use crate::binary::{project, read_cases, snapshot};

/// A text with `«` and `»` round each error node, and then its mistakes with their lines.
fn marked(text: &str) -> String {
    let outline = Outline::of(text);
    let mut marked = text.to_string();
    for part in outline.parts.iter().rev() {
        if part.kind == PartKind::Error {
            marked.insert(part.range.end, '»');
            marked.insert(part.range.start, '«');
        }
    }
    for (range, message) in outline.mistakes {
        let line = text[..range.start].matches('\n').count() + 1;
        marked += &format!("-> line {line}: {message}\n");
    }
    marked
}

#[test]
fn half_typed_files() {
    let mut transcript = String::new();
    for case in read_cases(&project("snapshot-tests/recovery/half-typed.rules")) {
        let text = format!("{}\n", case.source.trim_end());
        transcript += &format!("==== {}\n{}\n", case.name, marked(&text));
    }
    snapshot("diagnostics", "recovery", &transcript);
}

fn count_declarations(outline: &Outline) -> usize {
    let kinds = outline.parts.iter().map(|part| &part.kind);
    kinds.filter(|&kind| *kind == PartKind::Declaration).count()
}

#[test]
fn a_limit_spoils_only_the_declaration_that_passes_it() {
    let cases = [
        (
            format!("{}1{}", "(".repeat(65), ")".repeat(65)),
            "limit of 64",
        ),
        (
            format!("{}1{}", "(\n".repeat(999), ")\n".repeat(999)),
            "limit of 64",
        ),
        ("1; ".repeat(4000), "limit of 10000 characters"),
    ];
    for (value, limit) in cases {
        let outline = Outline::of(&format!("def a = 1\ndef b = {value}\ndef c = 1\n"));
        assert_eq!(count_declarations(&outline), 2);
        assert_eq!(outline.mistakes.len(), 1);
        assert!(outline.mistakes[0].1.contains(limit));
    }
}

#[test]
fn unclosed_brackets_do_not_add_up_to_the_limit_on_nesting() {
    for unclosed in [
        "def a = f(1,",
        "to a {\n  win me",
        "rule a \"A.\" {\n  forbid a",
    ] {
        let outline = Outline::of(&format!("{unclosed}\nrule b \"B.\"\n").repeat(200));
        assert_eq!(outline.mistakes.len(), 200, "{unclosed}");
        assert!(count_declarations(&outline) >= 200, "{unclosed}");
    }
}
