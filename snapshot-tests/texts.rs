//! Text as people save it, paste it and type it.

use std::fs;

use houserules::Setup;

use crate::binary::{TestDir, files_under, words};

/// A text in UTF-16, after a byte order mark.
fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(to_bytes).collect()
}

/// A text in the encodings, line ends and indentation that editors save it with.
fn saved_forms(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    vec![
        format!("\u{feff}{clean}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
        windows.into(),
        clean.trim_end().replace("  ", "\t").into(),
    ]
}

/// A text as editors save it, and also with curly quotes, a combining accent or an emoji suit.
fn saved_and_pasted_forms(clean: &str) -> Vec<Vec<u8>> {
    let mut forms = saved_forms(clean);
    forms.push(clean.replacen('"', "“", 1).replacen('"', "”", 1).into());
    forms.push(clean.replacen('é', "e\u{301}", 1).into());
    forms.push(clean.replace('♦', "♦\u{fe0f}").into());
    forms
}

/// What the program makes of a rule file.
#[derive(Debug, PartialEq)]
struct Reading {
    first_moves: String,
    rulebook: String,
}

fn read_rule_file(bytes: &[u8]) -> Reading {
    let dir = TestDir::with_file("mes jeux/mon jeu.rules", bytes);
    let start = "\"mes jeux/mon jeu.rules\" --players 3 --set dealer=p3 --stack \"Qd 2s 3s Kd 4s \
        5s Jd 6s 7s Td 8s 9s 9d Ts Js 2c\"";
    Reading {
        first_moves: dir.run_line(&format!("perft {start} 1 --divide"), "").text,
        rulebook: dir.run_line(&format!("rules {start}"), "").text,
    }
}

#[test]
fn rule_files() {
    let clean = "\
use bartok
def préféré = Q♦
rule café \"La Q♦ est très forte.\" {
  waive matching if card == préféré
}
";
    let wanted = read_rule_file(clean.as_bytes());
    assert_eq!(wanted.first_moves, "draw: 1\nplay Qd: 1\n2\n");
    assert!(wanted.rulebook.contains("  La Q♦ est très forte."));
    for bytes in saved_and_pasted_forms(clean) {
        assert_eq!(read_rule_file(&bytes), wanted);
    }
}

#[test]
fn mistakes_are_shown_alike_however_a_file_is_saved() {
    let files = [
        "use bartok\ndef préféré = Q♦ && 1\nrule café \"Très.\" {\n  after draw { 1 }\n}\n",
        "use bartok\ndef préféré = Q♦\ndef a = préféré + \"é\" + inconnu\n",
    ];
    let reports = |text: &str| {
        let dir = TestDir::with_file("mine.rules", text);
        let drawn = dir.run_line("check mine.rules", "");
        drawn.assert_status(1);
        (drawn.text, dir.run_line("check mine.rules --json", "").text)
    };
    for clean in files {
        let pasted = clean.replace('é', "e\u{301}").replace('♦', "♦\u{fe0f}");
        assert_eq!(reports(&pasted.replace('\n', "\r\n")), reports(clean));
        assert_eq!(reports(&clean.replace('\n', "\r")), reports(clean));
    }
}

#[test]
fn a_typed_rule_keeps_its_state_whatever_its_line_ends() {
    let mut game = Setup::new("pirates").start().unwrap();
    let counter = "rule tally \"Counts.\" {\r\n var made = 0\r\n after move { made += 1 }\r\n}";
    game.declare(counter).unwrap();
    game.play("c2c3").unwrap();
    game.declare("rule other \"Other.\" { forbid move if made == 1 and to == c5 }")
        .unwrap();
    assert_eq!(game.play("c6c5").unwrap_err().rule(), Some("other"));
}

#[test]
fn a_file_is_found_however_its_accents_are_stored() {
    let dir = TestDir::new();
    dir.write("nin\u{303}o.rules", "use pirates\n");
    dir.write("mine.rules", "use nin\u{303}o\n");
    dir.run_line("perft mine.rules 1", "").assert_status(0);
}

#[test]
fn scripts() {
    let clean = "\
rule café \"Très bien.\" {
  after play { announce \"Olé\" }
}
Q♦
:moves
";
    let command = "play bartok --humans all --open --seed 1 --players 3 --set dealer=p3 --stack \
        \"Qd 2s 3s Kd 4s 5s Jd 6s 7s Td 8s 9s 9d Ts Js Qc\"";
    let wanted = TestDir::new().run_line(command, clean);
    wanted.assert_status(0);
    wanted.assert_contains("Olé");
    for bytes in saved_and_pasted_forms(clean) {
        assert_eq!(TestDir::new().run_line(command, bytes).text, wanted.text);
    }
}

#[test]
fn saves() {
    let dir = TestDir::new();
    dir.run_line("play pirates --humans all", "c2c3\n:save \"my game.ron\"\n");
    for bytes in saved_forms(&dir.read("my game.ron")) {
        dir.write("my game.ron", bytes);
        let loaded = dir.run(&["play", "--load", "my game.ron", "--json"], "");
        assert_eq!(loaded.first_json()["board"]["c3"], "white Pawn");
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
    for (text, wanted) in cases {
        let dir = TestDir::with_file("mine.rules", format!("use chess\n{text}\n"));
        let output = dir.run_line("test mine.rules --json", "");
        assert_eq!(output.status, 1, "{text}: {output}");
        let hint = output.first_json()["tests"][0]["diagnostics"][0]["hint"].to_string();
        assert!(hint.contains(wanted), "{text}: {output}");
    }
}

/// Puts characters that would steer a terminal in the place of each `@`.
fn with_controls(text: &str) -> String {
    text.replace('@', "\x1b]x\x07\x1b[2J\u{9b}\x08\u{202e}")
}

/// Whether a character is a control, or the one that turns text from right to left.
fn can_steer_terminal(character: char) -> bool {
    character.is_control() || character == '\u{202e}'
}

/// A game with an `@` in every kind of text that it can have.
const MARKED_RULES: &str = "\
game \"T@\" \"S@\"
use bartok
note \"N@\" // @
enum mood { calm \"c@\" }
option fun = 1 \"O@\"
replace def traits(player) = [\"t@\"]
replace def match_over = yes
show \"W@\"
action wave written \"wave@\" \"A@\" { announce \"B@ {calm}\" }
rule loud \"R@\" { after draw { announce \"C@\" }
 forbid draw if count(me.hand) == 51 }
test \"X@\" {
 draw
 expect \"E@\" == \"F\"
}
";

#[test]
fn control_characters_never_reach_the_terminal_or_a_file() {
    let file = if cfg!(unix) {
        with_controls("mine@.rules")
    } else {
        "mine.rules".into()
    };
    let dir = TestDir::with_file(&file, with_controls(MARKED_RULES));
    let script = with_controls(
        "draw\nsay @\nrule typed \"Y@\"\n:rules\n:log\n:trace\n:moves\n:eval \"V@\"\n:save \
            s.ron\n:export e.rules\n:@\n",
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

    let mut texts = Vec::new();
    for command in commands {
        let mut arguments = words(command);
        arguments.push(&file);
        texts.push(dir.run(&arguments, &script).text);
    }
    assert!(texts[0].contains("Wrote the added rules"), "{}", texts[0]);

    for path in files_under(dir.path()) {
        if !path.ends_with(&file) {
            // A save and an export must name the file as it is.
            let written = fs::read_to_string(path).unwrap();
            texts.push(written.replace(&file, ""));
        }
    }
    assert_eq!(texts.len(), commands.len() + 3);

    for line in texts.iter().flat_map(|text| text.lines()) {
        assert!(!line.contains(can_steer_terminal), "{line:?}");
    }
}
