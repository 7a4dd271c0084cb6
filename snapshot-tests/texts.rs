//! Text as people save it, paste it and type it.

use crate::binary::{Desk, files_under, words};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

fn as_saved(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    vec![
        format!("\u{feff}{clean}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
        windows.into(),
        clean.trim_end().replace("  ", "\t").into(),
        clean.replacen('"', "“", 1).replacen('"', "”", 1).into(),
        clean.replacen('é', "e\u{301}", 1).into(),
        clean.replace('♦', "♦\u{fe0f}").into(),
    ]
}

#[test]
fn rule_files() {
    let clean = "use bartok\ndef préféré = Q♦\nrule café \"La Q♦ est très forte.\" {\n  waive matching if card == préféré\n}\n";
    let told = |bytes: Vec<u8>| {
        let desk = Desk::new();
        desk.write("mes jeux/mon jeu.rules", bytes);
        let start = "\"mes jeux/mon jeu.rules\" --players 3 --set dealer=p3 --stack \"Qd 2s 3s Kd 4s 5s Jd 6s 7s Td 8s 9s 9d Ts Js 2c\"";
        [
            format!("perft {start} 1 --divide"),
            format!("rules {start}"),
        ]
        .map(|command| desk.run(&words(&command), "").text)
    };
    let wanted = told(clean.into());
    assert_eq!(wanted[0], "draw: 1\nplay Qd: 1\n2\n");
    assert!(wanted[1].contains("  La Q♦ est très forte."));
    as_saved(clean)
        .into_iter()
        .for_each(|bytes| assert_eq!(told(bytes), wanted));
}

#[test]
fn a_file_is_found_however_its_accents_are_stored() {
    let desk = Desk::new();
    desk.write("nin\u{303}o.rules", "use pirates\n")
        .write("mine.rules", "use nin\u{303}o\n");
    assert_eq!(desk.run(&["perft", "mine.rules", "1"], "").status, 0);
}

#[test]
fn scripts() {
    let clean = "rule café \"Très bien.\" {\n  after play { announce \"Olé\" }\n}\nQ♦\n:moves\n";
    let start = words(
        "play bartok --humans all --open --seed 1 --players 3 --set dealer=p3 --stack \"Qd 2s 3s Kd 4s 5s Jd 6s 7s Td 8s 9s 9d Ts Js Qc\"",
    );
    let wanted = Desk::new().run(&start, clean);
    assert!(
        wanted.status == 0 && wanted.text.contains("Olé"),
        "{wanted}"
    );
    as_saved(clean)
        .into_iter()
        .for_each(|bytes| assert_eq!(Desk::new().run(&start, bytes).text, wanted.text));
}

#[test]
fn saves() {
    let desk = Desk::new();
    desk.run(
        &["play", "pirates", "--humans", "all"],
        "c2c3\n:save \"my game.ron\"\n",
    );
    let shown = |desk: &Desk| {
        desk.run(&["play", "--load", "my game.ron", "--json"], "")
            .json_lines()
            .remove(0)["board"]["c3"]
            .clone()
    };
    for bytes in as_saved(&desk.read("my game.ron")).into_iter().take(5) {
        assert_eq!(shown(desk.write("my game.ron", bytes)), "white Pawn");
    }
}

#[test]
fn a_slip_gets_a_hint_that_names_its_cause() {
    let cases = [
        ("# a comment", "a comment starts with `//`"),
        (
            "rule a \"A.\" { after move { # why\n } }",
            "a comment starts with `//`",
        ),
        (
            "replace board {\n . . . # the top\n K . .\n}",
            "a comment starts with `//`",
        ),
        (
            "test \"a\" {\n  e2e4 # why\n}",
            "a comment starts with `//`",
        ),
        ("rule a \"A.\" { forbid move if to = e5 }", "write `==`"),
        (
            "rule a \"A.\" { after move { if to = e5 { win me } } }",
            "write `==`",
        ),
        ("RULE a \"A.\"", "write `rule`"),
        (
            "rule a \"A.\" { Forbid move if to == e5 }",
            "write `forbid`",
        ),
        (
            "rule a \"A.\" { forbid move if NOT to == e5 }",
            "write `not`",
        ),
        (
            "rule a \"A.\" { forbid move if me CAN move }",
            "write `can`",
        ),
        (
            "rule a \"A.\" { after move { If to == e5 { win me } } }",
            "write `if`",
        ),
        ("rule a \"A.\" { after move { Let x = 1 } }", "write `let`"),
        (
            "rule a \"A.\" { after move { For p in players { win p } } }",
            "write `for`",
        ),
        (
            "rule a \"A.\" { after move { Repeat 2 { win me } } }",
            "write `repeat`",
        ),
        ("var a = 1 lasts Match", "write `match`"),
        ("test \"a\" { Expect turn == white }", "write `expect`"),
        ("def a = E5", "did you mean `e5`?"),
        ("def a = 3 – 1", "write `-`"),
        ("def a = 3 ≥ 1", "write `>=`"),
        ("def a = 3 => 1", "write `>=`"),
        ("def a = 3 <> 1", "write `!=`"),
        ("def a = a1…b2", "write `..`"),
        ("def a = 3 +\u{200b} 1", "cannot be seen"),
        ("rule a „A.“", "straight double quotes"),
        ("rule a “Say “hi” now.”", "has a backslash before it"),
        ("use my game", "goes in quotes"),
        ("{\\rtf1 use chess}", "rich text"),
        ("u\0s\0e\0", "control character"),
    ];
    for (text, hint) in cases {
        let outcome = Desk::new()
            .write("mine.rules", format!("use chess\n{text}\n"))
            .run(&["test", "mine.rules", "--json"], "");
        let told = outcome.json_lines()[0]["tests"][0]["diagnostics"][0]["hint"].to_string();
        assert!(
            outcome.status == 1 && told.contains(hint),
            "{text}: {outcome}"
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal_or_a_file() {
    let rules = "game \"T@\" \"S@\"\nuse bartok\nnote \"N@\" // @\nenum mood { calm \"c@\" }\noption fun = 1 \"O@\"\n\
        replace def traits(player) = [\"t@\"]\nreplace def match_over = yes\nshow \"W@\"\n\
        action wave written \"wave@\" \"A@\" { announce \"B@ {calm}\" }\n\
        rule loud \"R@\" { after draw { announce \"C@\" }\n forbid draw if count(me.hand) == 51 }\n\
        test \"X@\" {\n draw\n expect \"E@\" == \"F\"\n}\n";
    let steering = |text: &str| text.replace('@', "\x1b]x\x07\x1b[2J\u{9b}\x08\u{202e}");
    let (desk, file) = (
        Desk::new(),
        if cfg!(unix) {
            steering("mine@.rules")
        } else {
            "mine.rules".into()
        },
    );
    desk.write(&file, steering(rules));
    let script = steering(
        "draw\nsay @\nrule typed \"Y@\"\n:rules\n:log\n:trace\n:moves\n:eval \"V@\"\n:save s.ron\n:export e.rules\n:@\n",
    );
    let commands = [
        "play --open --humans all",
        "play --json",
        "rules",
        "check",
        "test",
        "bytecode",
        "diff bartok",
        "playtest --games 9 --html p.html",
    ];
    let mut texts = Vec::from_iter(commands.map(|command| {
        desk.run(&[&words(command)[..], &[&file]].concat(), &script)
            .text
    }));
    assert!(texts[0].contains("Wrote the added rules"), "{}", texts[0]);
    let written = files_under(desk.path())
        .into_iter()
        .filter(|path| !path.ends_with(&file));
    // A save and an export must name the file as it is.
    texts.extend(written.map(|path| std::fs::read_to_string(path).unwrap().replace(&file, "")));
    assert_eq!(texts.len(), commands.len() + 3);
    for text in texts {
        let steers = |line: &&str| line.contains(|c: char| c.is_control() || c == '\u{202e}');
        assert_eq!(text.lines().find(steers), None);
    }
}
