//! What an author is told. Each file of faulty/ holds cases, which start with `// case: NAME`.

use crate::binary::{Desk, files_under, project, snapshot};

#[test]
fn faulty_files() {
    for file in files_under(&project("snapshot-tests/faulty")) {
        let mut told = String::new();
        for case in std::fs::read_to_string(&file).unwrap().split("// case: ").skip(1) {
            let (name, source) = case.split_once('\n').unwrap();
            let outcome =
                Desk::new().write("mine.rules", format!("{}\n", source.trim_end())).run(&["check", "mine.rules", "--strict"], "");
            assert_eq!(outcome.status, 1, "{name}: {outcome}");
            told += &format!("==== {name}\n{}\n", outcome.text);
        }
        snapshot("diagnostics", file.file_stem().unwrap().to_str().unwrap(), &told);
    }
}

#[test]
fn files_that_use_each_other() {
    let desk = Desk::new();
    desk.write("a.rules", "use b\n").write("b.rules", "use chess\nuse a\n");
    snapshot("diagnostics", "cycle", &desk.run(&["check", "a.rules"], "").to_string());
}

#[test]
fn an_added_rule_may_not_touch_what_is_fixed() {
    let desk = Desk::new();
    desk.write("base.rules", "use pirates\nfixed rule tax \"A tax.\" {\n  var paid = 0\n  forbid move if paid > 99\n}\n");
    let attempts = [
        "repeal tax",
        "rule x \"X.\" { after move { paid = 0 } }",
        "rule x \"X.\" { waive tax }",
        "rule x \"X.\" { instead of amend {} }",
    ];
    let told = attempts
        .map(|text| desk.write("added.rules", text).run(&["check", "base.rules", "--with", "added.rules"], "").to_string());
    snapshot("diagnostics", "fixed", &told.join("\n"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let chain = |count: usize| {
        (0..count).map(|n| format!("def a{n} = a{}\n", n + 1)).collect::<String>() + &format!("def a{count} = 1\n")
    };
    let cases = [
        (format!("def x = {}1{}", "(".repeat(3000), ")".repeat(3000)), "deeper than the limit of 64"),
        (format!("def x = 1{}", " + 1".repeat(2000)), "deeper than the limit of 64"),
        (format!("def x = {}yes", "not ".repeat(2000)), "deeper than the limit of 64"),
        (format!("// {}", "x".repeat(10_000)), "limit of 10000 characters"),
        ("// a comment\n".repeat(100_000), "limit of 1 MiB"),
        (chain(500), "limit of 64 definitions"),
        ("replace players 17".into(), "limit of 16 seats"),
        (format!("replace board {{\n{}}}", format!("{}\n", ". ".repeat(23)).repeat(23)), "limit of 512 cells"),
        ("enum face { one }\ncards pack = 1025 of one".into(), "limit of 1024 cards"),
    ];
    for (source, limit) in cases {
        let outcome =
            Desk::new().write("big.rules", format!("use pirates\n{source}\n")).run(&["check", "big.rules", "--json"], "");
        assert!(outcome.status == 1 && outcome.text.contains(limit), "{limit}: {outcome}");
    }
}

#[test]
fn files_as_people_save_them() {
    let clean = "use pirates\nrule tall \"Pawns go far — très loin.\" {\n  Pawn moves slide(forward)\n}\n";
    let utf16 = [0xff, 0xfe].into_iter().chain(clean.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let variants: [Vec<u8>; 6] = [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.trim_end().replace("  ", "\t").into(),
        clean.replacen('"', "“", 1).replacen('"', "”", 1).into(),
        utf16,
    ];
    let books = variants.map(|bytes| {
        let desk = Desk::new();
        desk.write("my game.rules", bytes);
        [desk.run(&["perft", "my game.rules", "1"], "").text, desk.run(&["rules", "my game.rules"], "").text]
    });
    assert_eq!(books[0][0], "17\n");
    assert!(books.iter().all(|book| *book == books[0]), "{books:?}");
}
