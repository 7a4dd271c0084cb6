//! Runs every example of the manual.
//!
//! Each page has a folder, which holds examples/ and a `mine.rules` made by `new`.
//!
//! | Block | Is |
//! |---|---|
//! | `rules` | A whole file, which must pass `check --strict` and its tests |
//! | `rules FILE` | More of that file. In the end it must be the one in examples/. |
//! | `diff FILE` | A change to that file |
//! | `sh` | Commands, of which ours must succeed. A playtest plays one game, and of `serve` only the flags are checked. |
//! | `json`, `caddyfile`, `nginx`, `lua`, `toml` | Data, which is not run |
//! | `rust` | A program on the library's page, which is run as a doctest |
//! | `console` | `$ commands`, what is typed at a `prompt> `, and what is shown |
//!
//! In a `console` block, a line `...` stands for any lines.

use std::collections::BTreeMap;
use std::fs;

use crate::binary::{TestDir, files_under, project, read_project_file};

/// Follows one page from top to bottom, as a reader would.
struct PageRunner<'a> {
    page: &'a str,
    dir: TestDir,
    /// The text so far of each file that the page builds up, by its name.
    files: BTreeMap<String, String>,
}

impl PageRunner<'_> {
    fn new(page: &str) -> PageRunner<'_> {
        let dir = TestDir::new();
        for example in files_under(&project("examples")) {
            let name = example.strip_prefix(project("")).unwrap();
            dir.write(name.to_str().unwrap(), fs::read(&example).unwrap());
        }
        dir.run_line("new mine.rules --from pirates", "");
        PageRunner {
            page,
            dir,
            files: BTreeMap::new(),
        }
    }

    /// Runs a fenced block. The label is what follows its opening fence.
    fn run_block(&mut self, label: &str, block: &str) {
        let (language, file_name) = label.split_once(' ').unwrap_or((label, ""));
        match language {
            "rules" if file_name.is_empty() => self.check_whole_file(block),
            "rules" => self.append_to_file(file_name, block),
            "diff" => self.apply_diff(file_name, block),
            "sh" => self.run_commands(block),
            "console" => self.run_sessions(block),
            "rust" if self.page.ends_with("library.md") => {}
            "json" => assert!(serde_json::from_str::<serde_json::Value>(block).is_ok()),
            "caddyfile" | "nginx" | "lua" | "toml" => {}
            _ => panic!("{}: a `{label}` block would not be run", self.page),
        }
        for (name, text) in &self.files {
            self.dir.write(name, text);
        }
    }

    fn check_whole_file(&self, block: &str) {
        self.dir.write("example.rules", block);
        self.assert_succeeds("houserules check example.rules --strict");
        self.assert_succeeds("houserules test example.rules");
    }

    fn append_to_file(&mut self, name: &str, block: &str) {
        let text = self.files.entry(name.into()).or_default();
        if !text.is_empty() {
            text.push('\n');
        }
        text.push_str(block);
    }

    fn apply_diff(&mut self, name: &str, diff: &str) {
        let old = diff_without(diff, '+');
        let new = diff_without(diff, '-');
        let text = self.files.get_mut(name).unwrap();
        assert_eq!(text.matches(&old).count(), 1, "{}: {diff}", self.page);
        *text = text.replace(&old, &new);
    }

    fn run_commands(&self, block: &str) {
        for line in block.lines() {
            if line.starts_with("houserules serve")
                || line.starts_with("houserules playtest --merge")
            {
                // A server would never end, and must not listen beyond this machine. The parts to
                // merge come from other programs.
                let (command, _comment) = line.split_once('#').unwrap_or((line, ""));
                self.assert_succeeds(&format!("{command} --help"));
            } else if line.starts_with("houserules ") {
                let without_redirection = line.split(" > ").next().unwrap();
                self.assert_succeeds(&shortened(without_redirection));
            }
        }
    }

    /// Runs a command line, which may end with `< FILE`.
    fn assert_succeeds(&self, line: &str) {
        let output = match line.split_once(" < ") {
            Some((command, file)) => self.dir.run_printed(command, &self.dir.read(file)),
            None => self.dir.run_printed(line, ""),
        };
        assert_eq!(output.status, 0, "{}: {line}: {output}", self.page);
    }

    fn run_sessions(&self, block: &str) {
        let block = format!("\n{block}");
        for session in block.split("\n$ ").skip(1) {
            let (command, transcript) = session.split_once('\n').unwrap_or((session, ""));
            self.run_session(command, transcript);
        }
    }

    /// Types what the transcript types, and expects what it shows.
    fn run_session(&self, command: &str, transcript: &str) {
        let mut input = String::new();
        for typed in transcript.lines().filter_map(typed_at_prompt) {
            input += typed;
            input.push('\n');
        }
        let output = self.dir.run_printed(command, &input);

        let wanted = normalise(command, transcript);
        let shown = normalise(command, &output.text);
        assert!(
            matches_with_gaps(&wanted, &shown),
            "{}: {command} gives\n{output}",
            self.page
        );
    }

    fn assert_files_match_examples(&self) {
        for (name, text) in &self.files {
            let example = self.dir.read(&format!("examples/{name}"));
            assert_eq!(*text, example, "{}", self.page);
        }
    }
}

/// A command as it is, but for a playtest, which plays only one game.
fn shortened(line: &str) -> String {
    if !line.starts_with("houserules playtest") {
        return line.into();
    }
    let (command, _comment) = line.split_once('#').unwrap_or((line, ""));
    let mut words = Vec::from_iter(command.split_whitespace());
    for flag in ["--games", "--level"] {
        if let Some(index) = words.iter().position(|&word| word == flag) {
            words.drain(index..index + 2);
        }
    }
    format!("{} --games 1 --level 1", words.join(" "))
}

/// One side of a diff: the lines that do not start with `sign`, less their first column.
fn diff_without(diff: &str, sign: char) -> String {
    diff.split_inclusive('\n')
        .filter(|line| !line.starts_with(sign))
        .map(|line| &line[1..])
        .collect()
}

/// What follows the prompt, in a line such as `white> e2e4`.
fn typed_at_prompt(line: &str) -> Option<&str> {
    let (prompt, typed) = line.split_once("> ")?;
    let is_prompt = !prompt.is_empty() && prompt.chars().all(char::is_alphanumeric);
    if is_prompt { Some(typed) } else { None }
}

/// The lines of a command's output that can be compared, each between its own two line ends.
fn normalise(command: &str, text: &str) -> String {
    let mut normalised = String::new();
    for line in text.lines() {
        // A terminal leaves more blank lines than a pipe.
        if line.trim().is_empty() || typed_at_prompt(line).is_some() {
            continue;
        }
        let mut line = line.trim_end().to_string();
        // How much `check` samples depends on the compiler.
        if command.contains(" check ") {
            line.retain(|character| !character.is_ascii_digit() && character != ',');
        }
        normalised += &format!("\n{line}\n");
    }
    normalised
}

/// Whether `shown` is `wanted`, in which a line `...` stands for any lines.
fn matches_with_gaps(wanted: &str, shown: &str) -> bool {
    let stretches: Vec<&str> = wanted.split("\n...\n").collect();
    let mut rest = shown;
    for stretch in &stretches {
        let Some(start) = rest.find(stretch) else {
            return false;
        };
        rest = &rest[start + stretch.len()..];
    }
    shown.starts_with(stretches[0]) && shown.ends_with(stretches[stretches.len() - 1])
}

fn run_page(page: &str) {
    let text = read_project_file(page).replace("\r\n", "\n");
    let mut runner = PageRunner::new(page);
    for fenced in text.split("```").skip(1).step_by(2) {
        let (label, block) = fenced.split_once('\n').unwrap();
        runner.run_block(label, block);
    }
    runner.assert_files_match_examples();
}

#[test]
fn the_readme() {
    run_page("README.md");
}

#[test]
fn the_pages() {
    let mut pages = files_under(&project("docs"));
    pages.retain(|file| file.extension().is_some_and(|ending| ending == "md"));
    assert!(pages.len() >= 10);
    for page in pages {
        let path = page.strip_prefix(project("")).unwrap();
        run_page(path.to_str().unwrap());
    }
}
