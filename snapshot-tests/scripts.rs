//! REPL scripts through the real binary. The first line of each is `// houserules ARGUMENTS`.

use crate::binary::{Desk, files_under, project, snapshot, words};

#[test]
fn scripts() {
    for file in files_under(&project("snapshot-tests/scripts")) {
        let script = std::fs::read_to_string(&file).unwrap();
        let arguments = words(script.lines().next().unwrap().strip_prefix("// houserules ").unwrap());
        let outcome = Desk::new().run(&arguments, &script);
        snapshot("scripts", file.file_stem().unwrap().to_str().unwrap(), &format!("{script}\n==== gives\n\n{outcome}"));
    }
}

#[test]
fn bots_play_each_game_to_its_end() {
    for game in ["bastardo", "bastardo/objective", "bastardo/president-bluff", "bastardo/dynamic", "pirates", "chess", "bartok"] {
        let short = if game == "bartok" { &["--set", "deals=2"][..] } else { &[] };
        let outcome = Desk::new().run(&[&["play", game, "--humans", "none", "--seed", "1", "--level", "1"], short].concat(), "");
        assert_eq!(game == "bartok", outcome.text.contains("New rule "));
        assert!(outcome.status == 0 && outcome.text.contains("The game is over"), "{game}: {outcome}");
    }
}

#[test]
fn there_is_no_undo_once_the_cards_are_shown() {
    let outcome = Desk::new().run(&["play", "bastardo/president", "--seed", "1"], "resign\n:undo\n");
    assert!(outcome.status == 1 && outcome.text.contains("no undo once the secrets have been shown"), "{outcome}");
}

#[test]
fn a_save_outlives_its_rule_file_until_it_is_reloaded() {
    let desk = Desk::new();
    desk.write("mine.rules", "use pirates\nrule far \"Pawns go far.\" { Pawn moves slide(forward) }\n");
    assert_eq!(desk.run(&["play", "mine.rules", "--humans", "all"], "c2c3; f6f5; b2b4\n:save kept.ron\n").status, 0);
    desk.write("mine.rules", "use pirates\n");
    let outcome = desk.run(&["play", "--load", "kept.ron", "--humans", "all"], ":reload\n");
    snapshot("scripts", "save-and-reload", &outcome.to_string());
}

#[test]
fn a_damaged_or_newer_save_says_so() {
    let desk = Desk::new();
    desk.run(&["play", "pirates", "--humans", "all"], "c2c3\n:save kept.ron\n");
    let kept = desk.read("kept.ron");
    let cases = [
        (kept[..kept.len() / 2].to_string(), "damaged"),
        (kept.replace("format: 1", "format: 99, extra: 3"), "format 99"),
        (kept.replacen("c2c3", "c2c5", 1), "cannot go to c5"),
    ];
    for (text, told) in cases {
        let outcome = desk.write("bad.ron", text).run(&["play", "--load", "bad.ron"], "");
        assert!(outcome.status == 1 && outcome.text.contains(told), "{outcome}");
    }
}
