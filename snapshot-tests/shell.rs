//! The command among other programs.
#![cfg(unix)]

use std::io::{self, PipeWriter};
use std::process::{Command, Stdio};

use crate::binary::{BINARY, TestDir, run, words};

/// A pipe whose reader has already gone.
fn closed_pipe() -> PipeWriter {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    writer
}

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
        let output = Command::new(BINARY)
            .args(words(command))
            .stdin(Stdio::null())
            .stdout(closed_pipe())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(0), "{command}");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{command}");
    }
}

#[test]
fn a_closed_pipe_does_not_turn_a_failure_into_a_success() {
    let dir = TestDir::new();
    dir.write(
        "bad.rules",
        "use pirates\nrule pet \"A.\" { forbid move if nope }\n",
    );
    for command in [
        "check bad.rules --json",
        "test bad.rules --json",
        "diff pirates pirates/boys-on-the-side",
    ] {
        let status = Command::new(BINARY)
            .args(words(command))
            .current_dir(dir.path())
            .stdout(closed_pipe())
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(1), "{command}");
    }
}

#[test]
fn with_no_terminal_there_is_no_prompt_or_colour() {
    let script = "TERM=dumb \"$0\" play bartok --set dealer=p4";
    let output = TestDir::new().shell(script, "draw\nnonsense\n");
    output.assert_status(1);
    assert!(!output.text.contains("p1>"), "{output}");
    assert!(!output.text.contains('\x1b'), "{output}");
}

/// What bash offers, in a folder, for the start of a command, of a game and of a house rule.
pub fn bash_completions(dir: &TestDir) -> String {
    let script = "\"$0\" completions bash > ours.bash
        bash -c '. ./ours.bash
            try() { COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); \
                _houserules houserules \"${@: -1}\" \"${@: -2:1}\"; echo \"${COMPREPLY[@]}\"; }
            try houserules playt; try houserules play bastardo/h; \
                try houserules check bartok --with jack-s'";
    dir.shell(script, "").text
}

#[test]
fn bash_completes_commands_and_games() {
    let completed = bash_completions(&TestDir::new());
    assert_eq!(completed, "playtest\nbastardo/halloween\njack-skips\n");

    for shell in ["zsh", "fish", "powershell", "elvish"] {
        let output = run(&["completions", shell]);
        assert!(output.text.contains("playtest"), "{shell}");
    }
}
