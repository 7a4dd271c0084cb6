//! Running the real binary.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_houserules");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder and those below it, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect();
    files.sort();
    files
}

pub struct Outcome {
    pub status: i32,
    /// Standard output and standard error, in the order written.
    pub text: String,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}[exit {}]", self.text, self.status)
    }
}

impl Outcome {
    pub fn json_lines(&self) -> Vec<Value> {
        self.text
            .lines()
            .map(|line| {
                serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
            })
            .collect()
    }
}

/// An empty folder to work in.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Desk {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs a command line that the program itself has printed.
    pub fn run_printed(&self, command: &str, input: &str) -> Outcome {
        let words = shlex::split(command).unwrap();
        self.run(
            &Vec::from_iter(words[1..].iter().map(String::as_str)),
            input,
        )
    }

    pub fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        self.outcome(Command::new(BINARY).args(arguments), input.as_ref())
    }

    /// In the script, `"$0"` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str, input: &str) -> Outcome {
        self.outcome(
            Command::new("sh").args(["-c", script, BINARY]),
            input.as_bytes(),
        )
    }

    fn outcome(&self, command: &mut Command, input: &[u8]) -> Outcome {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut child = command
            .current_dir(self.path())
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        // The command holds the pipe open until it lets go of it.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (mut stdin, mut text) = (child.stdin.take().unwrap(), String::new());
        std::thread::scope(|scope| {
            // It may stop reading at an error.
            scope.spawn(move || stdin.write_all(input).ok());
            reader.read_to_string(&mut text).unwrap();
        });
        Outcome {
            status: child.wait().unwrap().code().unwrap_or(-1),
            text,
        }
    }
}

pub fn run(arguments: &[&str]) -> Outcome {
    Desk::new().run(arguments, "")
}

/// The words of a command line, of which those in double quotes count as one.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').enumerate();
    parts
        .flat_map(|(at, part)| {
            if at % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        })
        .collect()
}

/// Keeps a snapshot under a folder and a name of our choosing.
pub fn snapshot(folder: &str, name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => format!("snapshots/{folder}"), prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}
