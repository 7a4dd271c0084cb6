//! Commands that write files lose nothing and leak nothing, whatever the path leads to.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use houserules::limits::FILE_BYTES;
use rustyline::completion::FilenameCompleter;

use crate::binary::{TestDir, files_under};

const PLAY: &str = "play classics/tic-tac-toe --humans all";

fn link(dir: &TestDir, name: &str, target: &str) {
    symlink(target, dir.path().join(name)).unwrap();
}

fn mode_of(dir: &TestDir, name: &str) -> u32 {
    let file = dir.path().join(name).metadata().unwrap();
    file.permissions().mode() & 0o777
}

#[test]
fn only_its_owner_can_read_a_save() {
    let dir = TestDir::new();
    dir.run_line(PLAY, ":save game.ron").assert_status(0);
    assert_eq!(mode_of(&dir, "game.ron"), 0o600);

    fs::set_permissions(dir.path().join("game.ron"), Permissions::from_mode(0o666)).unwrap();
    dir.run_line("play --load game.ron", ":save game.ron")
        .assert_status(0);
    assert_eq!(mode_of(&dir, "game.ron"), 0o600);
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_that_is_killed_leaves_no_file() {
    let dir = TestDir::new();
    // The system kills a process that writes past this limit.
    let script = format!("ulimit -c 0; ulimit -f 1; exec \"$0\" {PLAY}");
    let killed = dir.shell(&script, ":save game.ron");
    killed.assert_status(crate::binary::KILLED_BY_SIGNAL);
    assert!(files_under(dir.path()).is_empty());
}

#[test]
fn a_link_with_no_file_yet_is_followed() {
    let dir = TestDir::with_file("shared/other", "");
    link(&dir, "game.ron", "shared/next");
    link(&dir, "shared/next", "real.ron");
    dir.run_line(PLAY, ":save game.ron").assert_status(0);
    assert!(dir.path().join("game.ron").is_symlink());
    dir.run_line("play --load shared/real.ron", "")
        .assert_status(0);
}

#[test]
fn a_path_that_cannot_be_written_says_why() {
    let dir = TestDir::new();
    link(&dir, "circle", "circle");
    link(&dir, "astray", "nowhere/game.ron");
    let reasons = [
        ("circle", "its links go round in a circle"),
        ("astray", "there is no such folder"),
        ("saves/", "is a directory"),
        ("/dev/fd/77", "it is not open"),
        ("/dev/stdin", "it is open only for reading"),
    ];
    for (path, why) in reasons {
        let output = dir.run_line(PLAY, format!(":save {path}"));
        output.assert_status(1);
        output.assert_contains(&format!("cannot write {path}: {why}"));
    }
    assert_eq!(files_under(dir.path()).len(), 2);
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let redirections = [
        ("/dev/stdout", ">> log"),
        ("/dev/stderr", "2>> log"),
        ("/dev/fd/3", "3>> log"),
        ("log", ">> log"),
    ];
    for (path, redirection) in redirections {
        let dir = TestDir::with_file("log", "last week\n");
        let script = format!("\"$0\" {PLAY} {redirection}");
        let input = format!(":save {path}\n:export {path}\n");
        dir.shell(&script, &input).assert_status(0);
        let log = dir.read("log");
        assert!(log.starts_with("last week\n"), "{path}");
        assert!(log.contains("format: 2"), "{path}");
        assert!(log.contains("use classics/tic-tac-toe"), "{path}");
    }
}

#[test]
fn later_output_does_not_write_over_a_save_on_standard_output() {
    let dir = TestDir::new();
    dir.shell(&format!("\"$0\" {PLAY} > log"), ":save /dev/stdout");
    let log = dir.read("log");
    assert!(log.contains("format: 2"), "{log}");
    assert!(log.ends_with("Saved to /dev/stdout.\n"), "{log}");
}

#[test]
fn a_report_goes_through_a_pipe() {
    let dir = TestDir::new();
    let playtest = "\"$0\" playtest classics/tic-tac-toe --games 4 --html";
    let scripts = [
        format!("{playtest} /dev/fd/3 3>&1 > /dev/null | cat"),
        format!("mkfifo pipe; cat pipe & {playtest} pipe > /dev/null; wait"),
    ];
    for script in scripts {
        let page = dir.shell(&script, "").text;
        assert!(page.starts_with("<!DOCTYPE html>"), "{page}");
        assert!(page.ends_with("</html>\n"), "{page}");
    }
}

#[test]
fn a_path_is_read_as_tab_completes_it() {
    let dir = TestDir::new();
    let completer = FilenameCompleter::new();
    let folder = dir.path().display();
    let names = ["a b.ron", "bob's", "q\"t\"", "x\\ y$`@><=;|&{(", "ends'"];
    for name in names {
        dir.write(name, "");
        for quote in ["", "\"", "'"] {
            // No text in single quotes can tell a last apostrophe from the closing quote.
            if quote == "'" && name.ends_with('\'') {
                continue;
            }
            let line = format!(":save {quote}{folder}/{}", &name[..1]);
            let (start, found) = completer.complete_path(&line, line.len()).unwrap();
            let completed = format!("{}{}", &line[..start], found[0].replacement);
            dir.write(name, "");
            dir.run_line(PLAY, &completed).assert_status(0);
            assert!(dir.read(name).contains("format: 2"), "{completed}");
        }
    }
}

#[test]
fn a_path_typed_by_hand_needs_no_quotes() {
    let paths = [
        ("bob's friday night.ron", "bob's friday night.ron"),
        ("the boys'", "the boys'"),
        ("\"a b.ron\"", "a b.ron"),
        ("'a b.ron'", "a b.ron"),
        ("a\\b.ron", "a\\b.ron"),
    ];
    for (typed, name) in paths {
        let dir = TestDir::new();
        dir.run_line(PLAY, format!(":save {typed}"))
            .assert_status(0);
        assert_eq!(files_under(dir.path()), [dir.path().join(name)]);
    }
}

#[test]
fn a_tilde_is_the_home_folder_everywhere() {
    let dir = TestDir::with_file("home/hush.rules", "rule hush \"Nobody may hum.\"\n");
    dir.write("home/mine.rules", "use pirates\nuse \"~/hush\"\n");
    let run = |command: &str, input: &str| {
        let output = dir.shell(&format!("HOME=$PWD/home \"$0\" {command}"), input);
        output.assert_status(0);
        output
    };
    run("play pirates", "use \"~/hush.rules\"\n:save ~/game.ron");
    run("play --load=~/game.ron", ":rules").assert_contains("Nobody may hum");
    run("rules pirates --with=~/hush", "").assert_contains("Nobody may hum");
    run("rules '~/mine'", "").assert_contains("Nobody may hum");
    fs::create_dir(dir.path().join("home/all")).unwrap();
    run("new '~/all/more' --from=~/mine", "");
    run("test '~/all' --snapshots=~/kept --accept", "");
    run("playtest pirates --games 1 --html=~/page.html", "");
    assert!(dir.read("home/kept/more.txt").starts_with("test "));
    assert!(dir.read("home/page.html").starts_with("<!DOCTYPE"));
}

#[test]
fn rules_and_saves_are_read_from_pipes() {
    let rules = "use pirates\nuse hush\ntest \"one\" { c2c3 }\n";
    let dir = TestDir::with_file("hush.rules", "rule hush \"Nobody may hum.\"\n");
    dir.write("mine.rules", rules);
    dir.write("still.rules", "rule still \"Nobody may fidget.\"\n");

    let rulebook = dir.run_line("rules /dev/stdin", rules);
    rulebook.assert_contains("Nobody may hum");
    dir.run_line("test /dev/stdin", rules)
        .assert_contains("1 passed, 0 failed");
    dir.run_line("diff /dev/stdin --with still --games 2", rules)
        .assert_status(0);

    let play = "bash -c '\"$0\" play <(cat mine.rules) --humans all' \"$0\"";
    dir.shell(play, "c2c3\n:reload\n:save game.ron")
        .assert_status(0);
    let load = "bash -c '\"$0\" play --load <(cat game.ron)' \"$0\"";
    dir.shell(load, ":rules").assert_contains("Nobody may hum");
}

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
    let script = "(until grep -q '^SigCgt.*[2367abef]$' /proc/$$/status \
            && grep -q houserules /proc/$$/comm; do sleep 0.05; done; kill -INT $$) &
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
warning: project/gone is not tested: it is a link that leads nowhere
warning: project/pipe.rules is not tested: it is not an ordinary file
warning: project/up is not tested: it leads back to a folder above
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
fn a_piped_line_that_is_not_utf_8_is_refused() {
    let dir = TestDir::new();
    let script = dir.run_line(
        PLAY,
        b"// One.\n\nrule coffee \"Caf\xe9.\"\n:export ours.rules\n",
    );
    script.assert_status(1);
    script.assert_contains("line 3 of the input is not UTF-8 text");
    assert!(files_under(dir.path()).is_empty());

    // The last line is cut short inside a character.
    let input = b"c2c3\xe9\n\xff\xff\nc2c3\n:eval \"\xef\xbf\xbd\"\n\xe2\x99";
    let answers = dir.run_line("play pirates --json", input).json_lines();
    let verdicts: Vec<bool> = answers.iter().map(|answer| answer["ok"] == true).collect();
    assert_eq!(verdicts, [true, false, false, true, true, false]);
    assert_eq!(answers[5]["error"], "line 5 of the input is not UTF-8 text");
}

#[test]
fn a_column_is_counted_in_characters() {
    let rules = "use bartok\nrule r \"♠ ♥ é\" { after play { wibble } }\n";
    let dir = TestDir::with_file("mine.rules", rules);
    dir.run_line("check mine.rules", "")
        .assert_contains("[mine.rules:2:31]");
    let json = dir.run_line("check mine.rules --json", "").first_json();
    assert_eq!(json["diagnostics"][0]["column"], 31);
}

#[test]
fn bash_offers_your_own_files_beside_the_bundled_names() {
    let dir = TestDir::with_file("bastardo/house.rules", "");
    dir.write("jack-slips.rules", "");
    dir.write("playthings", "");
    let script = "\"$0\" completions bash > ours.bash
        bash -c '. ./ours.bash
            try() { COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); \
                _houserules houserules \"${@: -1}\" \"${@: -2:1}\"; echo \"${COMPREPLY[@]}\"; }
            try houserules playt; try houserules play bastardo/h; \
                try houserules check bartok --with jack-s'";
    let expected = "\
playtest
bastardo/halloween bastardo/house.rules
jack-skips jack-slips.rules
";
    assert_eq!(dir.shell(script, "").text, expected);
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
