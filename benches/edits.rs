//! Counts the edits that `diff` finds, and those that pinned tests fail on:
//! `cargo bench --bench edits`, or `cargo bench --bench edits -- tuning` for one set.
//!
//! Each line of a set in edits/ names a `game` and a `file` below rules/, and an `old` text there to
//! replace with a `new` one. Every edit is meant to change play.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

const OURS: &str = env!("CARGO_BIN_EXE_houserules");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const SETS: [&str; 2] = ["tuning", "held-out"];

#[derive(Deserialize)]
struct Edit {
    game: String,
    file: String,
    old: String,
    new: String,
}

/// A folder with two copies of the bundled rules, `old` and `new`.
struct Copies(TempDir);

impl Copies {
    fn new() -> Copies {
        let dir = TempDir::new().unwrap();
        for copy in ["old", "new"] {
            copy_folder(&Path::new(PROJECT).join("rules"), &dir.path().join(copy));
        }
        Copies(dir)
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(OURS);
        command.args(arguments).current_dir(self.0.path());
        command.output().unwrap()
    }

    fn pin(&self, game: &str) {
        let started = Instant::now();
        let pinned = self.run(&["pin", &format!("new/{game}"), &pins_of(game), "--json"]);
        let writing = started.elapsed();
        let report: Value = serde_json::from_slice(&pinned.stdout).unwrap();
        assert!(self.passes_pins(game), "{game}");
        let running = started.elapsed() - writing;
        let count = report["tests"].as_array().unwrap().len();
        println!("{game}: {count} tests, written in {writing:.0?} and run in {running:.0?}");
    }

    fn passes_pins(&self, game: &str) -> bool {
        self.run(&["test", &pins_of(game)]).status.success()
    }

    /// A difference in words alone does not count.
    fn diff_finds_a_change(&self, game: &str) -> bool {
        let compared = self.run(&[
            "diff",
            &format!("old/{game}"),
            &format!("new/{game}"),
            "--json",
        ]);
        let report: Value = serde_json::from_slice(&compared.stdout).unwrap();
        let aspect = report["difference"]["aspect"].as_str();
        aspect.is_some_and(|aspect| aspect != "words")
    }

    /// Whether `diff` finds an edit, and whether the pinned tests do.
    fn try_edit(&self, edit: &Edit) -> (bool, bool) {
        let file = self.0.path().join("new").join(&edit.file);
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.contains(&edit.old), "{}: {}", edit.file, edit.old);

        fs::write(&file, text.replacen(&edit.old, &edit.new, 1)).unwrap();
        let by_diff = self.diff_finds_a_change(&edit.game);
        let by_pins = !self.passes_pins(&edit.game);
        fs::write(&file, text).unwrap();
        (by_diff, by_pins)
    }
}

fn pins_of(game: &str) -> String {
    format!("pins-{}", game.replace('/', "-"))
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap() {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn main() {
    let wanted = env::args().skip(1).find(|word| !word.starts_with('-'));
    let copies = Copies::new();
    let mut pinned = BTreeSet::new();
    for set in SETS {
        if wanted.as_ref().is_some_and(|wanted| wanted != set) {
            continue;
        }
        let lines = fs::read_to_string(format!("{PROJECT}/benches/edits/{set}.jsonl")).unwrap();
        let mut found_by_diff = 0;
        let mut found_by_pins = 0;
        for line in lines.lines() {
            let edit: Edit = serde_json::from_str(line).unwrap();
            if pinned.insert(edit.game.clone()) {
                copies.pin(&edit.game);
            }
            let (by_diff, by_pins) = copies.try_edit(&edit);
            found_by_diff += usize::from(by_diff);
            found_by_pins += usize::from(by_pins);
            for (tool, has_found) in [("diff", by_diff), ("pin", by_pins)] {
                if !has_found {
                    println!(
                        "  {tool} misses {}: {:?} to {:?}",
                        edit.file, edit.old, edit.new
                    );
                }
            }
        }
        let count = lines.lines().count();
        println!(
            "{set}: of {count} edits, diff finds {found_by_diff} and the pins {found_by_pins}"
        );
    }
}
