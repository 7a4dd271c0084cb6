//! The command among other programs.
#![cfg(unix)]

use std::process::{Command, Stdio};

use crate::binary::{BINARY, Desk, run, words};

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let commands = [
        "games",
        "rules bastardo",
        "bytecode chess",
        "play pirates --humans none --bots random",
        "play pirates --json",
        "perft chess 2 --divide",
        "playtest pirates --games 5",
        "test pirates",
        "completions bash",
        "--help",
    ];
    for command in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(BINARY)
            .args(words(command))
            .stdin(Stdio::null())
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &b""[..]),
            "{command}"
        );
    }
}

#[test]
fn a_closed_pipe_does_not_turn_a_failure_into_a_success() {
    let desk = Desk::new();
    desk.write(
        "bad.rules",
        "use pirates\nrule pet \"A.\" { forbid move if nope }\n",
    );
    for command in [
        "check bad.rules --json",
        "test bad.rules --json",
        "diff pirates pirates/boys-on-the-side",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = Command::new(BINARY)
            .args(words(command))
            .current_dir(desk.path())
            .stdout(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(1), "{command}");
    }
}

#[test]
fn with_no_terminal_there_is_no_prompt_or_colour() {
    let outcome = Desk::new().shell(
        "TERM=dumb \"$0\" play bartok --set dealer=p4",
        "draw\nnonsense\n",
    );
    assert!(
        outcome.status == 1 && !outcome.text.contains("p1>") && !outcome.text.contains('\x1b'),
        "{outcome}"
    );
}

#[test]
fn bash_completes_commands_and_games() {
    let script = r#""$0" completions bash > ours.bash
        bash -c '. ./ours.bash
            try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _houserules houserules "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"; }
            try houserules playt; try houserules play bastardo/h; try houserules check bartok --with jack-s'"#;
    assert_eq!(
        Desk::new().shell(script, "").text,
        "playtest\nbastardo/halloween\njack-skips\n"
    );
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(
            run(&["completions", shell]).text.contains("playtest"),
            "{shell}"
        );
    }
}
