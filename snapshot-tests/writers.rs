//! What `new`, `:test`, `playtest --html` and `test` write, and what they leave alone.
#![cfg(unix)]

use std::fs;

use houserules::limits::FILE_BYTES;

use crate::binary::{TestDir, files_under};
use crate::files::{PLAY, link};

#[test]
fn written_files_use_each_other_by_relative_paths() {
    let dir = TestDir::with_file("ba\"se.rules", "game \"Base\"\nuse pirates\n");
    dir.write("real/deep/hush.rules", "rule hush \"Nobody may hum.\"\n");
    link(&dir, "linked", "real/deep");
    dir.run(&["new", "real/new", "--from", "ba\"se"], "")
        .assert_status(0);
    let input = ":test real/test.rules\n:export linked/export.rules\n";
    dir.run(&["play", "ba\"se", "--with", "linked/hush"], input)
        .assert_status(0);

    assert!(
        dir.read("real/new.rules")
            .contains(r#"use "../ba\"se.rules""#)
    );
    assert!(
        dir.read("real/test.rules")
            .contains(r#"with "../linked/hush.rules""#)
    );
    assert!(
        dir.read("real/deep/export.rules")
            .contains(r#"use "../../ba\"se.rules""#)
    );
    dir.run_line("test real/new.rules real/test.rules", "")
        .assert_contains("2 passed, 0 failed");
}

#[test]
fn a_new_rule_file_is_named_so_that_it_is_tested() {
    let dir = TestDir::new();
    dir.run_line("new pirates-2.0 --from pirates", "")
        .assert_contains("Wrote pirates-2.0.rules.");
    dir.run_line(PLAY, ":test kept\n:test kept")
        .assert_status(0);
    dir.run_line("test", "")
        .assert_contains("3 passed, 0 failed");
}

#[test]
fn new_takes_only_an_unused_name_and_a_lasting_game() {
    let dir = TestDir::new();
    link(&dir, "mine.rules", "unmounted.rules");
    let refusals = [
        ("new mine --from pirates", "mine.rules is there already"),
        ("new variants/ --from pirates", "variants/ is a folder"),
        ("new other --from /dev/stdin", "/dev/stdin is a pipe"),
    ];
    for (command, why) in refusals {
        let output = dir.run_line(command, "use pirates");
        output.assert_status(1);
        output.assert_contains(why);
    }
    assert_eq!(files_under(dir.path()), [dir.path().join("mine.rules")]);

    let piped = dir.run_line("new /dev/stdout --from pirates", "");
    dir.run_line("test /dev/stdin", piped.text)
        .assert_contains("1 passed, 0 failed");
}

#[test]
fn a_test_is_not_added_where_it_would_spoil_the_file() {
    let dir = TestDir::new();
    let over_the_limit = format!(
        "use pirates{}rule last \"End.\"",
        "\n".repeat(2 * FILE_BYTES)
    );
    dir.write("long.rules", over_the_limit);
    dir.write("full.rules", "/".repeat(FILE_BYTES - 1));
    dir.run_line(PLAY, ":save game.ron");
    dir.write("save.rules", dir.read("game.ron"));

    let refusals = [
        ("long.rules", "over the limit of 1 MiB"),
        ("full.rules", "over the limit of 1 MiB"),
        ("save.rules", "would be lost"),
    ];
    for (name, why) in refusals {
        let before = dir.read(name);
        dir.run_line(PLAY, format!(":test {name}"))
            .assert_contains(why);
        assert!(dir.read(name) == before, "{name} was changed");
    }
}

#[test]
fn a_test_in_an_empty_file_or_a_pipe_uses_the_game() {
    let dir = TestDir::with_file("empty.rules", "");
    let output = dir.run_line(PLAY, ":test empty.rules\n:test /dev/stdout");
    assert!(
        dir.read("empty.rules")
            .starts_with("use classics/tic-tac-toe\n\ntest ")
    );
    output.assert_contains(&dir.read("empty.rules"));
}

#[test]
fn a_report_replaces_only_a_report_unless_it_is_forced() {
    let playtest = "playtest classics/tic-tac-toe --games 2 --html page";
    let dir = TestDir::new();
    let others: [&[u8]; 3] = [b"notes", b"<!DOCTYPE html><title>Mine</title>", b"\xff\x00"];
    for other in others {
        dir.write("page", other);
        let refused = dir.run_line(playtest, "");
        refused.assert_status(1);
        refused.assert_contains("--force");
        assert_eq!(fs::read(dir.path().join("page")).unwrap(), other);
    }
    dir.run_line(&format!("{playtest} --force"), "")
        .assert_contains("Wrote page.");
    dir.run_line(playtest, "").assert_contains("Wrote page.");

    let of_first_release = "<!DOCTYPE html>\n<html lang=\"en\">\n<title>Chess: a playtest</title>";
    dir.write("page", of_first_release);
    dir.run_line(playtest, "").assert_contains("Wrote page.");
}

#[test]
#[cfg(target_os = "linux")]
fn a_playtest_stopped_before_any_game_leaves_the_earlier_report() {
    let dir = TestDir::new();
    dir.run_line("playtest pirates --games 1 --html page", "");
    let earlier = dir.read("page");

    // The signal is sent once the process has a handler for it, which is bit 1 of `SigCgt`.
    let script = "(until grep -q houserules /proc/$$/comm \
            && grep -q '^SigCgt.*[2367abef]$' /proc/$$/status; do sleep 0.05; done; kill -INT $$) &
        exec \"$0\" playtest chess --bots search --level 5 --html page";
    let stopped = dir.shell(script, "");
    stopped.assert_status(1);
    stopped.assert_contains("no game had ended, so page was not written");
    assert_eq!(dir.read("page"), earlier);
}

const ONE_TEST: &str = "use pirates\ntest \"one\" { c2c3 }\n";

#[test]
fn linked_folders_are_tested_once_each() {
    let dir = TestDir::with_file("project/own/a.rules", ONE_TEST);
    dir.write("common/b.rules", ONE_TEST);
    dir.write("outside.rules", ONE_TEST);
    link(&dir, "project/alias", "own");
    link(&dir, "project/common", "../common");
    link(&dir, "common/back", "../project");
    link(&dir, "project/gone", "nowhere");
    link(&dir, "project/up", "..");
    let expected = "\
warning: project/gone is passed over: it is a link that leads nowhere
warning: project/pipe.rules is passed over: it is not an ordinary file
warning: project/up is passed over: it leads back to a folder above
ok    project/common/b.rules: one
ok    project/own/a.rules: one
2 passed, 0 failed
";
    let output = dir.shell("mkfifo project/pipe.rules; \"$0\" test project", "");
    assert_eq!(output.text, expected);
}

#[test]
fn two_files_cannot_share_a_snapshot() {
    let dir = TestDir::with_file("old/game.rules", ONE_TEST);
    dir.write("new/game.rules", ONE_TEST.replace("c2c3", "d2d3"));
    dir.run_line("test new --snapshots kept --accept", "")
        .assert_status(0);
    let kept = dir.read("kept/game.txt");

    let refused = dir.run_line("test old new --snapshots kept --accept", "");
    refused.assert_status(1);
    refused.assert_contains("old/game.rules and new/game.rules would share");
    assert_eq!(dir.read("kept/game.txt"), kept);

    dir.run_line("test new new/game.rules --snapshots kept", "")
        .assert_status(0);
    dir.run_line("test . --snapshots kept --accept", "")
        .assert_status(0);
    assert_eq!(dir.read("kept/new/game.txt"), kept);
}

#[test]
fn a_snapshot_does_not_replace_notes() {
    let dir = TestDir::with_file("notes.rules", ONE_TEST);
    dir.write("notes.txt", "test the new rule on Friday");
    let refused = dir.run_line("test --snapshots . --accept", "");
    refused.assert_status(1);
    refused.assert_contains("notes.txt holds something else");
    assert_eq!(dir.read("notes.txt"), "test the new rule on Friday");
}

#[test]
fn new_warns_of_a_hidden_name_and_of_a_game_that_a_neighbour_hides() {
    let dir = TestDir::with_file("variants/notes", "");
    dir.run_line("new .mine --from pirates", "")
        .assert_contains("warning: .mine.rules is hidden");
    let first = dir.run_line("new variants/pirates --from pirates", "");
    assert!(!first.text.contains("warning"), "{first}");
    dir.run_line("new variants/other --from pirates", "")
        .assert_contains("warning: `use pirates` there means variants/pirates.rules");
}
