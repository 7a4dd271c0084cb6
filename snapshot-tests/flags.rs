//! No flag is ignored in silence.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::binary::{BINARY, TestDir, words};

const PLAYTEST: &str = "playtest classics/tic-tac-toe";

const UNSHUFFLED: &str = "\
players 2
use std/cards
zone deck of card = pack
action rest { win me }
";

/// The lines in which a successful command says that a flag has no effect.
fn warnings_of(command: &str) -> Vec<String> {
    let dir = TestDir::with_file("unshuffled.rules", UNSHUFFLED);
    dir.write("unmoo.rules", "repeal moo\n");
    let output = dir.run_line(command, "");
    output.assert_status(0);
    let lines = output.text.lines();
    let warnings = lines.filter_map(|line| line.strip_prefix("warning: "));
    warnings.map(String::from).collect()
}

#[test]
fn a_flag_with_no_effect_is_named() {
    let cases = [
        (
            format!("{PLAYTEST} --games 1 --bots greedy --level 2"),
            "--level",
        ),
        (
            format!("{PLAYTEST} --games 1 --bots random --playouts 2"),
            "--playouts",
        ),
        (format!("{PLAYTEST} --games 1 --rotate"), "--rotate"),
        (format!("{PLAYTEST} --replay 1 --games 1000"), "--games"),
        (format!("{PLAYTEST} --replay 1 --jobs 1"), "--jobs"),
        ("perft chess 0 --divide".into(), "--divide"),
        (
            "perft bartok 1 --set deals=2 --set Deals=1".into(),
            "--set deals=2",
        ),
        (
            "diff bartok bartok --games 1 --set deals=2 --set deals=1".into(),
            "--set deals=2",
        ),
        ("perft chess 1 --with chess".into(), "--with chess"),
        ("perft bartok 1 --with moo --with moo".into(), "--with moo"),
        ("perft unshuffled 1 --stack As".into(), "--stack"),
        ("rules unshuffled --stack As".into(), "--stack"),
        ("rules bartok --stack As".into(), "--stack"),
        ("rules bartok --seed 3".into(), "--seed"),
        ("rules chess --moves e2e4".into(), "--moves"),
        ("bytecode chess --moves e2e4".into(), "--moves"),
        ("test unshuffled --snapshots kept".into(), "--snapshots"),
    ];
    for (command, flag) in cases {
        let warnings = warnings_of(&command);
        assert_eq!(warnings.len(), 1, "{command}: {warnings:?}");
        let start = format!("{flag} has no effect: ");
        assert!(warnings[0].starts_with(&start), "{command}: {warnings:?}");
    }
}

#[test]
fn a_flag_with_an_effect_draws_no_warning() {
    let commands = [
        &format!("{PLAYTEST} --replay 1 --bots search,random --level 1 --rotate"),
        &format!("{PLAYTEST} --games 1 --jobs 1"),
        "perft chess 1 --divide --moves e2e4",
        "perft bartok 1 --stack As --set deals=1 --set dealer=p2",
        "perft bartok 1 --with moo --with unmoo --with moo",
        // The rulebook draws the starting position.
        "rules chess --fen \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"",
        "rules bartok --moves \"use moo\"",
    ];
    for command in commands {
        assert_eq!(warnings_of(command), [""; 0], "{command}");
    }
}

#[test]
fn watching_a_bundled_game_is_warned_of() {
    let dir = TestDir::new();
    let mut watcher = Command::new(BINARY)
        .args(words("check classics/tic-tac-toe --watch"))
        .current_dir(dir.path())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let said = BufReader::new(watcher.stderr.take().unwrap())
        .lines()
        .next();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    let expected = "warning: --watch has no effect: none of these rules is in a file of yours";
    assert_eq!(said.unwrap().unwrap(), expected);
}

#[test]
fn a_playtests_json_holds_its_warnings() {
    let warnings_with = |flags: &str| {
        let output = TestDir::new().run_line(&format!("{PLAYTEST} --json {flags}"), "");
        output.first_json()["warnings"].clone()
    };
    assert_eq!(warnings_with("--games 1"), Value::Null);
    let of_level = "--level has no effect: it is for `search` bots; add --bots search";
    assert_eq!(
        warnings_with("--games 1 --bots greedy --level 1"),
        json!([of_level])
    );
    let of_jobs = "--jobs has no effect: --replay plays only one game";
    assert_eq!(warnings_with("--replay 0 --jobs 1"), json!([of_jobs]));
}
