//! Reading and writing through links, pipes and odd paths.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use rustyline::completion::FilenameCompleter;

use crate::binary::{TestDir, files_under};
use crate::shell::bash_completions;

pub const PLAY: &str = "play classics/tic-tac-toe --humans all";

pub fn link(dir: &TestDir, name: &str, target: &str) {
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
    let expected = "\
playtest
bastardo/halloween bastardo/house.rules
jack-skips jack-slips.rules
";
    assert_eq!(bash_completions(&dir), expected);
}
