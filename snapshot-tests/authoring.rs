//! `new`, `test`, `:test` and `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::binary::{BINARY, TestDir, snapshot};

#[test]
fn a_new_variant_works_whatever_it_starts_from() {
    let dir = TestDir::new();
    let variants = [
        ("a", "pirates"),
        ("b", "bartok"),
        ("c", "bastardo/objective"),
        ("d", "classics/kalah"),
        ("my game", "./a.rules"),
    ];
    for (file, game) in variants {
        let created = dir.run(&["new", file, "--from", game], "");
        assert_eq!(created.status, 0, "{game}");
        let tested = dir.run(&["test", &format!("{file}.rules")], "");
        assert!(
            tested.text.ends_with("1 passed, 0 failed\n"),
            "{game}: {tested}"
        );
        assert!(!tested.text.contains("No test"), "{game}: {tested}");
    }
    dir.run_line("check a.rules --strict", "").assert_status(0);

    let kept = dir.read("a.rules");
    let again = dir.run_line("new a.rules --from chess", "");
    assert_eq!(dir.read("a.rules"), kept);
    snapshot("commands", "new", &format!("{kept}\n{again}"));
}

#[test]
fn snapshots_show_what_changed() {
    let rules = "\
game \"Mine\"
use pirates
rule toll \"A capture is announced.\" { after capture { announce \"Aha.\" } }
rule idle \"A Cannon may not take a Maiden.\" { forbid move if piece is Cannon and victim is \
    Maiden }
test \"a capture\" {
  c2c3; b6b5; c3c4; e6e5; c4b5
  expect b5.piece.owner == white
}
";
    let dir = TestDir::with_file("mine.rules", rules);
    let command = "test mine.rules --snapshots kept";
    let accepted = dir.run_line(&format!("{command} --accept"), "");

    let with_crlf = dir.read("kept/mine.txt").replace('\n', "\r\n");
    dir.write("kept/mine.txt", with_crlf);
    let unchanged = dir.run_line(command, "");

    dir.write("mine.rules", rules.replace("Aha", "Oho"));
    let reworded = dir.run_line(command, "");

    let changed_rules = rules.replace("announce \"Aha.\"", "attacker.owner = black");
    dir.write("mine.rules", changed_rules);
    let changed = dir.run_line(command, "");

    let transcript = format!("{accepted}\n\n{unchanged}\n\n{reworded}\n\n{changed}");
    snapshot("commands", "snapshots", &transcript);
}

#[test]
fn a_game_becomes_a_test() {
    let dir = TestDir::new();
    dir.run_line(
        "play chess --humans all",
        "f2f3; e7e5; g2g4; d8h4\n:test mate.rules\n",
    );
    dir.run_line(
        "play bartok --open --humans all --with eights-wild --set dealer=p4 --seed 5 --stack \
            \"8h 2c 3c 4c\"",
        "p2: play 2c\n8h; spades; p3: say Hello\n:test cards.rules\n",
    );
    let tested = dir.run(&["test"], "");
    assert!(tested.text.ends_with("2 passed, 0 failed\n"), "{tested}");

    let secret = dir.run_line("play bartok --seed 5", ":test\n");
    secret.assert_status(1);
    secret.assert_contains("kept secret");

    let written = format!("{}\n{}", dir.read("mate.rules"), dir.read("cards.rules"));
    snapshot("commands", "as-a-test", &written);
}

#[test]
fn watching_sees_a_change_to_any_file() {
    let rules = "game \"Mine\"\nuse classics/tic-tac-toe\nuse part\n";
    let dir = TestDir::with_file("mine.rules", rules);
    dir.write("part.rules", "rule broken");
    let mut child = Command::new(BINARY)
        .args(["check", "mine.rules", "--watch", "--json"])
        .current_dir(dir.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap()).lines();

    let first = reports.next().unwrap().unwrap();
    dir.write("part.rules", "rule mended \"It is mended.\"");
    let second = reports.next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();

    assert!(first.contains("\"ok\":false"), "{first}");
    assert!(second.contains("\"ok\":true"), "{second}");
}
