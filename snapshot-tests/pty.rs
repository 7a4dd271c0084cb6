//! Runs the binary on a pseudo-terminal.
#![cfg(unix)]

use std::process::Command;

use rexpect::process::Signal;
use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::binary::{BINARY, TestDir, words};

/// How long to wait for a text. It is generous, since the tests share the processor.
pub const TIMEOUT_MS: u64 = 60_000;

pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";

const TO_ALTERNATE_SCREEN: &str = "\x1b[?1049h";
const TO_FIRST_SCREEN: &str = "\x1b[?1049l";

pub struct Pty {
    session: PtySession,
    /// All that has been written so far, with each byte as a character.
    written: String,
}

/// All that a program has written to a terminal.
pub struct Written(pub String);

impl Pty {
    /// Starts the binary without colours, with the folder as its home.
    pub fn open(dir: &TestDir, arguments: &str) -> Pty {
        Pty::of_shell(dir, &format!("exec \"$0\" {}", shell_words(arguments)))
    }

    /// Runs a script, in which `"$0"` is the binary.
    pub fn of_shell(dir: &TestDir, script: &str) -> Pty {
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("stty cols 200 rows 50; {script}"), BINARY])
            .current_dir(dir.path())
            .env("HOME", dir.path())
            .env_remove("XDG_DATA_HOME")
            .env("TERM", "xterm")
            .env("NO_COLOR", "1");
        let options = Options::new().timeout_ms(Some(TIMEOUT_MS));
        Pty {
            session: spawn_with_options(command, options).unwrap(),
            written: String::new(),
        }
    }

    /// Waits for a text, and gives what came before it.
    pub fn wait(&mut self, text: &str) -> String {
        let bytes: String = text.bytes().map(char::from).collect();
        let before = self.session.exp_string(&bytes).unwrap();
        self.written += &before;
        self.written += &bytes;
        decoded(&before)
    }

    /// Waits for a text, and then presses some keys.
    pub fn press(&mut self, prompt: &str, keys: &str) {
        self.wait(prompt);
        self.session.send(keys).unwrap();
        self.session.flush().unwrap();
    }

    /// Waits for a text, and then types a line. A prompt is drawn again as it is typed at, so it
    /// also waits for the end of that line.
    pub fn enter(&mut self, prompt: &str, line: &str) {
        self.press(prompt, &format!("{line}\r"));
        self.wait("\x1b[?2004l");
    }

    pub fn quit(mut self, prompt: &str) -> Written {
        self.press(prompt, ":quit\r");
        self.finish()
    }

    /// Waits for the program to end.
    pub fn finish(mut self) -> Written {
        self.written += &self.session.exp_eof().unwrap();
        Written(decoded(&self.written))
    }

    pub fn kill(mut self) {
        self.session.process_mut().kill(Signal::SIGKILL).unwrap();
    }
}

impl Written {
    /// What was written outside the alternate screen, and so could be scrolled back to.
    pub fn in_public(&self) -> String {
        let mut parts = self.0.split(TO_ALTERNATE_SCREEN);
        let mut text = parts.next().unwrap().to_string();
        for part in parts {
            let (_, after) = part
                .split_once(TO_FIRST_SCREEN)
                .expect("it should be closed");
            text += after;
        }
        text
    }
}

fn shell_words(arguments: &str) -> String {
    let quoted: Vec<String> = words(arguments)
        .iter()
        .map(|word| format!("'{word}'"))
        .collect();
    quoted.join(" ")
}

/// rexpect takes each byte for a character.
fn decoded(text: &str) -> String {
    let bytes: Vec<u8> = text.chars().map(|byte| byte as u8).collect();
    String::from_utf8_lossy(&bytes).into()
}
