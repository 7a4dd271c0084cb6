//! Helpers that run the real binary in a temporary folder, and check what it prints.

use std::fmt::{self, Display, Formatter};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_houserules");

/// The status that stands for a process that a signal ended, which has no exit code.
pub const KILLED_BY_SIGNAL: i32 = -1;

/// The full path of a file or folder of this repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file of this repository.
pub fn read_project_file(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

/// A file's name, without its folder or its extension.
pub fn file_stem(file: &Path) -> &str {
    file.file_stem().unwrap().to_str().unwrap()
}

/// The files of a folder and those below it, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The rule files in some folders of this repository.
pub fn rule_files_under(folders: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in folders {
        files.extend(files_under(&project(folder)));
    }
    files.retain(|file| file.extension().is_some_and(|ending| ending == "rules"));
    files
}

/// One of several rule texts that share a file.
pub struct Case {
    pub name: String,
    pub source: String,
}

/// The cases of a file, each of which starts with a line `// case: NAME`.
pub fn read_cases(file: &Path) -> Vec<Case> {
    let text = fs::read_to_string(file).unwrap();
    let mut cases = Vec::new();
    for case in text.split("// case: ").skip(1) {
        let (name, source) = case.split_once('\n').unwrap();
        cases.push(Case {
            name: name.into(),
            source: source.into(),
        });
    }
    cases
}

/// How a run of the binary ended, and what it printed.
pub struct RunOutput {
    pub status: i32,
    /// Standard output and standard error, in the order written.
    pub text: String,
}

impl Display for RunOutput {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "{}[exit {}]", self.text, self.status)
    }
}

impl RunOutput {
    /// Parses each line of the text as JSON.
    pub fn json_lines(&self) -> Vec<Value> {
        let mut values = Vec::new();
        for line in self.text.lines() {
            let Ok(value) = serde_json::from_str(line) else {
                panic!("not JSON: {}", self.text);
            };
            values.push(value);
        }
        values
    }

    /// The first line of a text in which every line must be JSON.
    pub fn first_json(&self) -> Value {
        self.json_lines().remove(0)
    }

    /// The text, with each diagnostic message that was wrapped joined into one line.
    pub fn unwrapped_text(&self) -> String {
        self.text.replace("\n  │ ", " ")
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) {
        assert_eq!(self.status, status, "{self}");
    }

    #[track_caller]
    pub fn assert_contains(&self, wanted: &str) {
        assert!(self.text.contains(wanted), "no {wanted:?} in: {self}");
    }
}

/// A temporary folder, empty at first, in which to write files and run the binary.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> TestDir {
        TestDir(TempDir::new().unwrap())
    }

    /// A new folder that holds one file.
    pub fn with_file(name: &str, contents: impl AsRef<[u8]>) -> TestDir {
        let dir = TestDir::new();
        dir.write(name, contents);
        dir
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and makes the folders that its name calls for.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs the binary with `input` as its standard input.
    pub fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> RunOutput {
        let mut command = Command::new(BINARY);
        command.args(arguments);
        self.capture(command, input.as_ref())
    }

    /// Runs the binary with the arguments that [`words`] finds in a line.
    pub fn run_line(&self, line: &str, input: impl AsRef<[u8]>) -> RunOutput {
        self.run(&words(line), input)
    }

    /// Runs a command line that the program itself has printed, which starts with its name.
    pub fn run_printed(&self, command: &str, input: &str) -> RunOutput {
        let words = shlex::split(command).unwrap();
        let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        self.run(&arguments, input)
    }

    /// Runs a shell script, in which `"$0"` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str, input: &str) -> RunOutput {
        let mut command = Command::new("sh");
        command.args(["-c", script, BINARY]);
        self.capture(command, input.as_bytes())
    }

    fn capture(&self, mut command: Command, input: &[u8]) -> RunOutput {
        let (mut reader, writer) = io::pipe().unwrap();
        let mut child = command
            .current_dir(self.path())
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        // The command holds the pipe open, so reading would never end while it lives.
        drop(command);

        let mut stdin = child.stdin.take().unwrap();
        let mut text = String::new();
        thread::scope(|scope| {
            // The write may fail, since the program may stop reading at an error.
            scope.spawn(move || stdin.write_all(input).ok());
            reader.read_to_string(&mut text).unwrap();
        });

        let status = child.wait().unwrap().code().unwrap_or(KILLED_BY_SIGNAL);
        RunOutput { status, text }
    }
}

/// Runs the binary in an empty folder, with no input.
pub fn run(arguments: &[&str]) -> RunOutput {
    TestDir::new().run(arguments, "")
}

/// Runs the binary in an empty folder, with no input and the arguments in a line.
pub fn run_line(line: &str) -> RunOutput {
    run(&words(line))
}

/// The words of a command line, of which those in double quotes count as one.
pub fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// The items of a JSON array of strings.
pub fn json_strings(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap();
    items.iter().map(|item| item.as_str().unwrap()).collect()
}

/// Compares a text with the snapshot of that name in snapshots/`folder`.
pub fn snapshot(folder: &str, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => format!("snapshots/{folder}"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
}
