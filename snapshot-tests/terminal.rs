//! The REPL on a terminal.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rexpect::session::{Options, spawn_with_options};
use textwrap::core::display_width;

use crate::binary::{BINARY, TestDir, files_under};
use crate::pty::{CTRL_C, CTRL_D, Pty, TIMEOUT_MS};

#[test]
fn errors_and_ctrl_c_never_lose_the_game() {
    let dir = TestDir::new();
    dir.write("a.rules", "use b");
    dir.write("b.rules", "use a");
    let mut pty = Pty::open(&dir, "play pirates --humans all");
    pty.enter("white> ", "c2c3");
    let mistakes = [
        ("c6c2", "cannot go to c2"),
        (":load missing.ron", "cannot read missing.ron"),
        ("use missing", "there is no rule file"),
        ("use a", "use each other"),
        (
            "rule spin \"Spin.\" { after move { move(to, from) } }",
            "New rule spin",
        ),
        ("c6c5", "never ends"),
        ("repeal spin", "is repealed"),
    ];
    for (typed, reply) in mistakes {
        pty.enter("black> ", typed);
        pty.wait(reply);
    }
    pty.press("black> ", "half a li");
    pty.press("li", CTRL_C);
    pty.enter("black> ", ":lo\tg");
    pty.wait("White's Pawn goes from c2 to c3.");
    pty.enter("black> ", "b7\t");
    pty.wait("from b7 to d5");
    pty.quit("white> ");
}

#[test]
fn the_lobby_sets_a_table_up() {
    let dir = TestDir::new();
    let mut pty = Pty::open(&dir, "");
    pty.enter("houserules> ", "99");
    pty.wait("not on the menu");
    pty.enter("houserules> ", "bartok");
    pty.wait("Which one?");
    pty.enter("houserules> ", "");
    pty.enter("houserules> ", "players");
    pty.enter("from 3 to 8? [4] ", "9");
    pty.enter("from 3 to 8? [4] ", "3");
    pty.enter("houserules> ", "2");
    pty.enter("How many people", "1");
    pty.enter("which seat: p1, p2 or p3?", "p2");
    pty.enter("your name?", "p3");
    pty.wait("another seat is called p3");
    pty.enter("your name?", "Ann");
    pty.enter("houserules> ", "level");
    pty.enter("from 1 to 5? [4] ", "1");
    pty.enter("houserules> ", "dealer");
    pty.enter("dealer? [none] ", "p1");
    pty.enter("houserules> ", "");
    pty.wait("You are Ann");
    pty.wait("play <card>, draw, pass");
    pty.enter("Ann> ", ":save game.ron");
    pty.quit("Saved");

    let saved = dir.read("game.ron");
    let table = houserules::Table::load(&saved).unwrap();
    let weakest = Some(houserules::Strategy::default().level(1));
    let strategies: Vec<_> = table.seats().map(|(_, sitter)| sitter.strategy()).collect();
    assert_eq!(strategies, [weakest, None, weakest]);
    assert_eq!(table.game().turn(), Some("p2"));
}

const KEPT: &str = ".local/share/houserules/games";

/// The folder is another on macOS.
#[cfg(target_os = "linux")]
mod kept {
    use super::*;

    fn play_and_leave(dir: &TestDir, arguments: &str, moves: &str) {
        let mut pty = Pty::open(dir, &format!("play {arguments} --humans all"));
        pty.enter("> ", moves);
        pty.press("> ", CTRL_D);
        pty.finish();
    }

    #[test]
    fn a_game_is_kept_privately_and_resumed_with_its_people() {
        let dir = TestDir::new();
        let mut pty = Pty::open(&dir, "play pirates --names Ann,Bo");
        pty.enter("Ann> ", "c2c3");
        pty.wait("Bo> ");
        pty.kill();

        let [file] = &files_under(&dir.path().join(KEPT))[..] else {
            panic!("one game should be kept");
        };
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!(
            (mode(file.as_path()), mode(file.parent().unwrap())),
            (0o600, 0o700)
        );

        // A game that is only looked at does not become the latest.
        Pty::open(&dir, "play chess").quit("white> ");
        let mut pty = Pty::open(&dir, "play --resume");
        pty.enter("Bo> ", "c6c5");
        pty.quit("Ann> ");
        assert_eq!(files_under(&dir.path().join(KEPT)).len(), 1);

        let mut pty = Pty::open(&dir, "");
        pty.wait("Pirates-Henge-Ho, after 2 moves, as Ann and Bo");
        pty.enter("houserules> ", "1");
        pty.wait("Bo's Pawn goes from c6 to c5.");
        pty.quit("Ann> ");
    }

    #[test]
    fn old_games_are_pruned_and_other_files_left_alone() {
        let dir = TestDir::new();
        play_and_leave(&dir, "classics/tic-tac-toe", "a1");
        let folder = dir.path().join(KEPT).join("unfinished");
        let first = files_under(&folder).remove(0);
        for number in 0..30 {
            fs::copy(&first, folder.join(format!("game-{number:016x}.ron"))).unwrap();
        }
        fs::write(folder.join("notes.ron"), "mine").unwrap();

        play_and_leave(&dir, "classics/tic-tac-toe", "b2");
        assert_eq!(files_under(&folder).len(), 21);
        assert!(folder.join("notes.ron").exists());

        // A finished game is not the one to resume.
        play_and_leave(&dir, "classics/tic-tac-toe", "a1; b1; a2; b2; a3");
        let resumed = dir.shell("HOME=$PWD XDG_DATA_HOME= \"$0\" play --resume --json", "");
        assert_eq!(
            resumed.first_json()["board"].to_string(),
            r#"{"b2":"crosses Mark"}"#
        );
    }

    #[test]
    fn a_reload_that_drops_moves_leaves_the_whole_game_kept() {
        let dir = TestDir::with_file(
            "mine.rules",
            "use pirates\nrule far \"Far.\" { Pawn moves slide(forward) }",
        );
        let mut pty = Pty::open(&dir, "play mine.rules --humans all");
        pty.enter("white> ", "b2b4");
        pty.wait("black> ");
        dir.write("mine.rules", "use pirates");
        pty.enter("", ":reload");
        pty.enter("white> ", "c2c3");
        pty.quit("black> ");
        let kept = files_under(&dir.path().join(KEPT));
        let has_first_game = |file| fs::read_to_string(file).unwrap().contains("b2b4");
        assert!(kept.iter().any(has_first_game));
    }

    #[test]
    fn a_script_is_not_kept() {
        let dir = TestDir::new();
        let script = "HOME=$PWD XDG_DATA_HOME= \"$0\" play pirates --humans all";
        dir.shell(script, "c2c3\n").assert_status(0);
        assert!(!dir.path().join(KEPT).exists());
    }

    #[test]
    fn a_game_that_cannot_be_kept_is_not_left_by_a_slip() {
        let dir = TestDir::with_file(".local", "");
        let mut pty = Pty::open(&dir, "play pirates --humans all");
        pty.enter("white> ", "c2c3");
        pty.wait("is not being kept");
        pty.enter("black> ", ":play chess");
        pty.wait("would be lost");
        pty.enter("black> ", ":play! chess");
        pty.wait("Chess.");
        pty.quit("white> ");
    }
}

#[test]
fn pasted_lines_are_taken_one_by_one_until_one_fails() {
    let dir = TestDir::new();
    let mut pty = Pty::open(&dir, "play pirates --humans all");
    let lines =
        "// Ann's.\nrule hush \"Be quiet.\"\n{\n}\n\nc2c3\n:save a.ron\nnonsense\nc6c5\nb2b3";
    pty.enter("white> ", &format!("\x1b[200~{lines}\x1b[201~"));
    pty.wait("New rule hush");
    pty.wait("Left out: 2 lines");
    pty.quit("black> ");
    assert!(dir.read("a.ron").contains("c2c3"));
}

#[test]
fn tab_completes_a_path_with_spaces_that_the_command_can_read() {
    let dir = TestDir::with_file("our rules.rules", "use pirates\nrule hush \"Be quiet.\"");
    let mut pty = Pty::open(&dir, "play pirates --humans all");
    pty.enter("white> ", "use ou\t");
    pty.wait("New rule hush");
    pty.enter("white> ", ":play ou\t");
    pty.wait("People play every seat");
    pty.quit("white> ");
}

#[test]
fn ctrl_c_stops_a_bot_that_is_thinking() {
    let dir = TestDir::new();
    let mut pty = Pty::open(&dir, "play chess --playouts 10000000");
    pty.enter("white> ", "e2e4");
    pty.press("from e2 to e4.", CTRL_C);
    pty.wait("The bots have paused");
    pty.enter("black> ", ":level 1");
    pty.wait("Black's");
    pty.quit("white> ");
}

#[test]
fn a_key_breaks_into_the_bots_play_for_an_appeal() {
    let dir = TestDir::new();
    let mut pty = Pty::open(&dir, "play bastardo --seed 1 --level 1 --pace 60");
    pty.enter("golden> ", "a3f8");
    pty.enter("from a3 to f8.", "appeal");
    pty.enter("Golden appeals.", "");
    pty.wait("The last move is taken back.");
    pty.quit("golden> ");
}

/// All that a script shows on a terminal, colours included. In it, `"$0"` is the binary.
fn run_on_terminal(script: &str, typed: &str) -> String {
    let dir = TestDir::new();
    let mut command = Command::new("sh");
    command
        .args(["-c", script, BINARY])
        .current_dir(dir.path())
        .env("HOME", dir.path())
        .env_remove("XDG_DATA_HOME")
        .env("TERM", "xterm-256color")
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR")
        .env_remove("CLICOLOR_FORCE");
    let options = Options::new().timeout_ms(Some(TIMEOUT_MS));
    let mut session = spawn_with_options(command, options).unwrap();

    let mut text = String::new();
    for line in typed.lines() {
        text += &session.exp_string("p1> ").unwrap();
        session.send(&format!("{line}\r")).unwrap();
        session.flush().unwrap();
        session.exp_string("\n").unwrap();
    }
    text += &session.exp_eof().unwrap();

    // rexpect takes each byte for a character.
    let bytes: Vec<u8> = text.chars().map(|byte| byte as u8).collect();
    String::from_utf8_lossy(&bytes).into()
}

/// A shell command that starts Bartok with p1 to move.
const PLAY_BARTOK: &str = "\"$0\" play bartok --set dealer=p4 --seed 1 --pace 0";

#[test]
fn no_color_is_heeded() {
    let is_coloured = |text: &str| text.contains("\x1b[38;") || text.contains("\x1b[31m");
    let typed = "nonsense\n:quit";
    let by_default = run_on_terminal(PLAY_BARTOK, typed);
    assert!(is_coloured(&by_default));
    let with_no_color = run_on_terminal(&format!("NO_COLOR=1 {PLAY_BARTOK}"), typed);
    assert!(!is_coloured(&with_no_color));
}

#[test]
fn a_narrow_window_breaks_lines_between_words() {
    let script = format!(
        "stty cols 44 rows 24; export NO_COLOR=1; \"$0\" games; \"$0\" rules bastardo; \
            {PLAY_BARTOK}"
    );
    let typed = ":help\n:rules\n:house\n:moves\nthis is no move, and never was\n:quit";
    let text = run_on_terminal(&script, typed);
    let too_long: Vec<&str> = text
        .lines()
        .filter(|line| display_width(line.trim_end()) > 44 && !line.contains('\x1b'))
        .collect();
    assert!(too_long.is_empty(), "{too_long:?}");
    assert!(text.contains("not a move in this game"));
}

#[test]
fn a_home_that_cannot_be_written_costs_only_what_is_kept_there() {
    let script = format!("HOME=/dev/null {PLAY_BARTOK}; echo status $?");
    let text = run_on_terminal(&script, "draw\n:quit");
    assert!(text.contains("draw"), "{text}");
    assert!(text.trim_end().ends_with("status 0"), "{text}");
    assert!(!text.contains('×'), "{text}");
}

#[test]
fn a_log_through_tee_is_plain_text() {
    let script = format!("{PLAY_BARTOK} | tee log; echo LOG; cat -v log");
    let text = run_on_terminal(&script, "draw\n:quit");
    let (_, log) = text.split_once("LOG").unwrap();
    assert!(log.contains("p1 draws"), "{log}");
    assert!(!log.contains("^["), "{log}");
}
