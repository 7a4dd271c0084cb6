//! The REPL on a terminal.
#![cfg(unix)]

use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::binary::{BINARY, Desk};

fn open(desk: &Desk, arguments: &[&str]) -> PtySession {
    let mut command = std::process::Command::new(BINARY);
    command
        .args(arguments)
        .current_dir(desk.path())
        .env("HOME", desk.path())
        .env("TERM", "xterm")
        .env("NO_COLOR", "1");
    spawn_with_options(
        command,
        Options::new()
            .timeout_ms(Some(60_000))
            .strip_ansi_escape_codes(true),
    )
    .unwrap()
}

fn answer(session: &mut PtySession, prompt: &str, typed: &str) {
    session.exp_string(prompt).unwrap();
    session.send(typed).unwrap();
    session.flush().unwrap();
}

#[test]
fn errors_and_ctrl_c_never_lose_the_game() {
    let desk = Desk::new();
    desk.write("a.rules", "use b").write("b.rules", "use a");
    let session = &mut open(&desk, &["play", "pirates", "--humans", "all"]);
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
    for (typed, told) in mistakes {
        answer(session, "black> ", typed);
        session.exp_string(told).unwrap();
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
    let desk = Desk::new();
    let session = &mut open(&desk, &[]);
    session.exp_string("pirates/pirates").unwrap();
    answer(session, "houserules> ", "pirates\r");
    session.exp_string("You are white").unwrap();
}

#[test]
fn people_with_secrets_take_turns_at_the_screen() {
    let desk = Desk::new();
    let session = &mut open(
        &desk,
        &["play", "bartok", "--humans", "p1,p2", "--set", "dealer=p4"],
    );
    answer(session, "p1> ", "draw\r");
    answer(session, "clear the screen for p2", "\r");
    answer(session, "only you can see", "\r");
    let shown = session.exp_string("p2> ").unwrap();
    assert!(
        shown.contains("hand: 6 cards") && shown.contains("p2   score: 0   hand: ["),
        "{shown}"
    );
}

/// All that a script shows on a terminal, colours included. In it, `"$0"` is the binary.
fn shown(script: &str, typed: &str) -> String {
    let (desk, mut command) = (Desk::new(), std::process::Command::new("sh"));
    command
        .args(["-c", script, BINARY])
        .current_dir(desk.path())
        .env("HOME", desk.path())
        .env("TERM", "xterm-256color");
    command
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR")
        .env_remove("CLICOLOR_FORCE");
    let mut session = spawn_with_options(command, Options::new().timeout_ms(Some(60_000))).unwrap();
    let mut text = String::new();
    for line in typed.lines() {
        text += &session.exp_string("p1> ").unwrap();
        session.send(&format!("{line}\r")).unwrap();
        session.flush().unwrap();
        session.exp_string("\n").unwrap();
    }
    // rexpect takes each byte for a character.
    String::from_utf8_lossy(&Vec::from_iter(
        (text + &session.exp_eof().unwrap())
            .chars()
            .map(|byte| byte as u8),
    ))
    .into()
}

const TABLE: &str = "\"$0\" play bartok --set dealer=p4 --seed 1";

#[test]
fn no_color_is_heeded() {
    let is_coloured = |text: String| text.contains("\x1b[38;") || text.contains("\x1b[31m");
    assert!(is_coloured(shown(TABLE, "nonsense\n:quit")));
    assert!(!is_coloured(shown(
        &format!("NO_COLOR=1 {TABLE}"),
        "nonsense\n:quit"
    )));
}

#[test]
fn a_narrow_window_breaks_lines_between_words() {
    let script = format!(
        "stty cols 44 rows 24; export NO_COLOR=1; \"$0\" games; \"$0\" rules bastardo; {TABLE}"
    );
    let text = shown(
        &script,
        ":help\n:rules\n:house\n:moves\nthis is no move, and never was\n:quit",
    );
    let too_long = Vec::from_iter(text.lines().filter(|line| {
        textwrap::core::display_width(line.trim_end()) > 44 && !line.contains('\x1b')
    }));
    assert_eq!(too_long, [""; 0]);
    assert!(text.contains("is not a"));
}

#[test]
fn a_home_that_cannot_be_written_costs_only_the_history() {
    let text = shown(
        &format!("HOME=/dev/null {TABLE}; echo status $?"),
        "draw\n:quit",
    );
    assert!(
        text.contains("draw") && text.trim_end().ends_with("status 0") && !text.contains('×'),
        "{text}"
    );
}
