//! `houserules fmt`.

use std::fs;

use houserules::editor::formatted;
use proptest::collection::vec;
use proptest::prelude::{any, proptest};
use proptest::sample::{Index, select};

use crate::binary::{TestDir, read_cases, rule_files_under, snapshot};
use crate::library::seeded_config;

const UNTIDY: &str = r#"// The head of the file.
game   "Untidy"   "A game."
use std/chessmen


players white,black flipped
board {
      r . k   // Black's side
      . - .
      K . R
}
piece Camel "C" {goes leap(3,1)}   // a long leap
rule blocked "A player who cannot move has lost, however many pieces that player still has on the board."{
after stuck{narrate "{me} is stuck."; win others(me)}
    // Nothing follows.
}
def crowded(cell)=count(step(around,from:cell)&occupied)>=2 and cell not in far_rank // first
  and cell not in near_rank
test "it starts"{a1a2; c3c2
expect turn==white}
"#;

fn comments(text: &str) -> Vec<&str> {
    let lines = text.lines();
    lines
        .filter_map(|line| Some(line.split_once("//")?.1.trim()))
        .collect()
}

/// A text that parses can be laid out, keeps its comments, and is then left as it is.
#[track_caller]
fn assert_settles(name: &str, text: &str) {
    match formatted(name, text) {
        Ok(once) => {
            assert_eq!(comments(&once), comments(text), "{name}");
            assert_eq!(formatted(name, &once).unwrap(), once, "{name}");
        }
        Err(error) => assert!(!error.to_string().contains("laid out"), "{name}: {text}"),
    }
}

#[test]
fn the_style() {
    let dir = TestDir::with_file("untidy.rules", UNTIDY);
    let before = dir.run_line("perft untidy.rules 4", "");
    before.assert_status(0);

    let check = dir.run_line("fmt --check", "");
    check.assert_status(1);
    check.assert_contains("untidy.rules");
    assert_eq!(dir.read("untidy.rules"), UNTIDY);

    dir.run_line("fmt", "").assert_status(0);
    snapshot("commands", "fmt", &dir.read("untidy.rules"));
    dir.run_line("fmt --check", "").assert_status(0);
    dir.run_line("test", "").assert_status(0);
    assert_eq!(dir.run_line("perft untidy.rules 4", "").text, before.text);
}

#[test]
fn a_file_from_windows_keeps_its_line_ends() {
    let as_on_windows = |text: &str| text.replace('\n', "\r\n");
    let with_tabs = as_on_windows(UNTIDY).replace("  ", "\t");
    let dir = TestDir::with_file("windows.rules", format!("\u{feff}{with_tabs}"));
    dir.run_line("fmt", "").assert_status(0);
    let plain = dir.run_line("fmt -", UNTIDY).text;
    assert_eq!(dir.read("windows.rules"), as_on_windows(&plain));
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_rest_are_laid_out() {
    let dir = TestDir::with_file("a.rules", "def   broken = (\n");
    dir.write("b.rules", "def   whole=1");
    let output = dir.run_line("fmt", "");
    output.assert_status(1);
    output.assert_contains("a.rules");
    assert_eq!(dir.read("a.rules"), "def   broken = (\n");
    assert_eq!(dir.read("b.rules"), "def whole = 1\n");
}

#[test]
fn the_bundled_files_and_the_examples_are_in_the_style() {
    for file in rule_files_under(&["rules", "examples"]) {
        let text = fs::read_to_string(&file).unwrap();
        let is_laid_out = formatted("", &text).unwrap() == text;
        assert!(is_laid_out, "run `houserules fmt {}`", file.display());
    }
}

#[test]
fn every_other_rule_file_of_the_project_settles() {
    for file in rule_files_under(&["snapshot-tests", "benches"]) {
        let text = fs::read_to_string(&file).unwrap();
        assert_settles(&file.display().to_string(), &text);
        for case in read_cases(&file) {
            assert_settles(&case.name, &case.source);
        }
    }
}

proptest! {
    #![proptest_config(seeded_config(300))]

    #[test]
    fn comments_and_spaces_may_stand_anywhere(
        file in select(rule_files_under(&["rules", "snapshot-tests/language"])),
        insertions in vec((any::<Index>(), select(&[" // é🃏\n", "\n// above\n", "\n\n\n", "\t  "][..])), 1..4),
    ) {
        let mut text = fs::read_to_string(&file).unwrap();
        for (place, inserted) in insertions {
            let gaps: Vec<usize> = text.match_indices([' ', '\n', ')', '}']).map(|(gap, _)| gap).collect();
            let mut changed = text.clone();
            changed.insert_str(*place.get(&gaps), inserted);
            assert_settles("changed.rules", &changed);
            if formatted("", &changed).is_ok() {
                text = changed;
            }
        }
    }
}
