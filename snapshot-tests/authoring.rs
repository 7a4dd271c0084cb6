//! `new`, `test`, `:test` and `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::binary::{BINARY, Desk, snapshot};

#[test]
fn a_new_variant_works_whatever_it_starts_from() {
    let desk = Desk::new();
    for (file, game) in [
        ("a", "pirates"),
        ("b", "bartok"),
        ("c", "bastardo/objective"),
        ("d", "classics/kalah"),
        ("my game", "./a.rules"),
    ] {
        assert_eq!(
            desk.run(&["new", file, "--from", game], "").status,
            0,
            "{game}"
        );
        let outcome = desk.run(&["test", &format!("{file}.rules")], "");
        assert!(
            outcome.text.ends_with("1 passed, 0 failed\n") && !outcome.text.contains("No test"),
            "{game}: {outcome}"
        );
    }
    assert_eq!(desk.run(&["check", "a.rules", "--strict"], "").status, 0);
    let kept = desk.read("a.rules");
    let again = desk.run(&["new", "a.rules", "--from", "chess"], "");
    assert_eq!(desk.read("a.rules"), kept);
    snapshot("commands", "new", &format!("{kept}\n{again}"));
}

#[test]
fn snapshots_show_what_changed() {
    let desk = Desk::new();
    let rules = "game \"Mine\"\nuse pirates\n\
        rule toll \"A capture is announced.\" { after capture { announce \"Aha.\" } }\n\
        rule idle \"A Cannon may not take a Maiden.\" { forbid move if piece is Cannon and victim is Maiden }\n\
        test \"a capture\" {\n  c2c3; b6b5; c3c4; e6e5; c4b5\n  expect b5.piece.owner == white\n}\n";
    let test = |more: &[&str]| {
        desk.run(
            &[&["test", "mine.rules", "--snapshots", "kept"], more].concat(),
            "",
        )
        .to_string()
    };
    desk.write("mine.rules", rules);
    let mut told = vec![test(&["--accept"])];
    desk.write(
        "kept/mine.txt",
        desk.read("kept/mine.txt").replace('\n', "\r\n"),
    );
    told.push(test(&[]));
    desk.write("mine.rules", rules.replace("Aha", "Oho"));
    told.push(test(&[]));
    desk.write(
        "mine.rules",
        rules.replace("announce \"Aha.\"", "attacker.owner = black"),
    );
    told.push(test(&[]));
    snapshot("commands", "snapshots", &told.join("\n\n"));
}

#[test]
fn a_game_becomes_a_test() {
    let desk = Desk::new();
    desk.run(
        &["play", "chess", "--humans", "all"],
        "f2f3; e7e5; g2g4; d8h4\n:test mate.rules\n",
    );
    let bartok = [
        "play",
        "bartok",
        "--open",
        "--humans",
        "all",
        "--with",
        "eights-wild",
        "--set",
        "dealer=p4",
        "--seed",
        "5",
        "--stack",
        "8h 2c 3c 4c",
    ];
    desk.run(
        &bartok,
        "p2: play 2c\n8h; spades; p3: say Hello\n:test cards.rules\n",
    );
    let outcome = desk.run(&["test"], "");
    assert!(outcome.text.ends_with("2 passed, 0 failed\n"), "{outcome}");
    let secret = desk.run(&["play", "bartok", "--seed", "5"], ":test\n");
    assert!(
        secret.status == 1 && secret.text.contains("kept secret"),
        "{secret}"
    );
    snapshot(
        "commands",
        "as-a-test",
        &format!("{}\n{}", desk.read("mate.rules"), desk.read("cards.rules")),
    );
}

#[test]
fn watching_sees_a_change_to_any_file() {
    let desk = Desk::new();
    desk.write(
        "mine.rules",
        "game \"Mine\"\nuse classics/tic-tac-toe\nuse part\n",
    )
    .write("part.rules", "rule broken");
    let mut command = Command::new(BINARY);
    let mut child = command
        .args(["check", "mine.rules", "--watch", "--json"])
        .current_dir(desk.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first = reports.next().unwrap();
    desk.write("part.rules", "rule mended \"It is mended.\"");
    let second = reports.next().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(
        first.contains("\"ok\":false") && second.contains("\"ok\":true"),
        "{first}\n{second}"
    );
}
