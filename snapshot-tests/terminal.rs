//! The REPL on a terminal.
#![cfg(unix)]

use std::process::Command;

use rexpect::session::{Options, PtySession, spawn_with_options};
use textwrap::core::display_width;

use crate::binary::{BINARY, TestDir};

/// How long to wait for a text. It is generous, since the tests share the processor.
const TIMEOUT_MS: u64 = 60_000;

/// Starts the binary on a terminal, without colours.
fn open_terminal(dir: &TestDir, arguments: &[&str]) -> PtySession {
    let mut command = Command::new(BINARY);
    command
        .args(arguments)
        .current_dir(dir.path())
        .env("HOME", dir.path())
        .env("TERM", "xterm")
        .env("NO_COLOR", "1");
    let options = Options::new()
        .timeout_ms(Some(TIMEOUT_MS))
        .strip_ansi_escape_codes(true);
    spawn_with_options(command, options).unwrap()
}

/// Waits for a prompt, and then types.
fn answer(session: &mut PtySession, prompt: &str, typed: &str) {
    session.exp_string(prompt).unwrap();
    session.send(typed).unwrap();
    session.flush().unwrap();
}

#[test]
fn errors_and_ctrl_c_never_lose_the_game() {
    let dir = TestDir::new();
    dir.write("a.rules", "use b");
    dir.write("b.rules", "use a");
    let session = &mut open_terminal(&dir, &["play", "pirates", "--humans", "all"]);
    answer(session, "white> ", "c2c3\r");
    let mistakes = [
        ("c6c2\r", "cannot go to c2"),
        (":load missing.ron\r", "cannot read missing.ron"),
        ("use missing\r", "there is no rule file"),
        ("use a\r", "use each other"),
        (
            "rule spin \"Spin.\" { after move { move(to, from) } }\r",
            "New rule spin",
        ),
        ("c6c5\r", "never ends"),
        ("repeal spin\r", "is repealed"),
    ];
    for (typed, reply) in mistakes {
        answer(session, "black> ", typed);
        session.exp_string(reply).unwrap();
    }
    answer(session, "black> ", "half a li");
    answer(session, "li", "\x03");
    answer(session, "black> ", ":lo\tg\r");
    session.exp_string("white: c2c3").unwrap();
    answer(session, "black> ", "b7\t\r");
    session.exp_string("black: b7d5").unwrap();
    answer(session, "white> ", ":quit\r");
    session.exp_eof().unwrap();
}

#[test]
fn with_no_arguments_it_asks_which_game() {
    let dir = TestDir::new();
    let session = &mut open_terminal(&dir, &[]);
    session.exp_string("pirates/pirates").unwrap();
    answer(session, "houserules> ", "pirates\r");
    session.exp_string("You are white").unwrap();
}

#[test]
fn people_with_secrets_take_turns_at_the_screen() {
    let dir = TestDir::new();
    let session = &mut open_terminal(
        &dir,
        &["play", "bartok", "--humans", "p1,p2", "--set", "dealer=p4"],
    );
    answer(session, "p1> ", "draw\r");
    answer(session, "clear the screen for p2", "\r");
    answer(session, "only you can see", "\r");
    let shown = session.exp_string("p2> ").unwrap();
    assert!(shown.contains("hand: 6 cards"), "{shown}");
    assert!(shown.contains("p2   score: 0   hand: ["), "{shown}");
}

/// All that a script shows on a terminal, colours included. In it, `"$0"` is the binary.
fn run_on_terminal(script: &str, typed: &str) -> String {
    let dir = TestDir::new();
    let mut command = Command::new("sh");
    command
        .args(["-c", script, BINARY])
        .current_dir(dir.path())
        .env("HOME", dir.path())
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
const PLAY_BARTOK: &str = "\"$0\" play bartok --set dealer=p4 --seed 1";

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
    assert!(text.contains("is not a"));
}

#[test]
fn a_home_that_cannot_be_written_costs_only_the_history() {
    let script = format!("HOME=/dev/null {PLAY_BARTOK}; echo status $?");
    let text = run_on_terminal(&script, "draw\n:quit");
    assert!(text.contains("draw"), "{text}");
    assert!(text.trim_end().ends_with("status 0"), "{text}");
    assert!(!text.contains('×'), "{text}");
}
