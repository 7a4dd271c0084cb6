//! `houserules pin`.

use std::path::{Path, PathBuf};

use houserules::analysis::{self, Pins, TestRunner};
use houserules::words::{counted, grouped, printable};
use serde::Serialize;

use crate::cli::arguments::{Pin, quoted};
use crate::cli::disk::{self, Disk};
use crate::cli::output::{Done, progress_bar, say, say_sorted_json, warn};
use houserules::{Cancel, Error, editor};

/// The first line of the file, by which an earlier one is told from someone's own work.
const FIRST_LINE: &str = "// Written by `houserules pin`, which writes over this file. Keep your own tests with the game.";
/// The rest of what was not reached is only counted.
const MOST_GAPS_SHOWN: usize = 40;

#[derive(Serialize)]
struct JsonPins<'p> {
    file: &'p Path,
    tests: Vec<&'p str>,
    #[serde(flatten)]
    pins: &'p Pins,
}

pub fn pin(arguments: &Pin) -> Done {
    let setup = arguments.game.setup();
    let file = writable_name(&arguments.file, setup.game_name())?;
    disk::check_lasting(setup.game_name())?;
    for added in setup.added_files() {
        disk::check_lasting(added)?;
    }
    let game = arguments.game.start()?;
    warn_of_failing_tests(setup.game_name());

    let bar = progress_bar(0, "trying small edits to the rules")?;
    let pins = analysis::pin(&game, &Cancel::default(), |steps| {
        bar.set_length(steps as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    let pins = pins?;

    let name_for_use = |name: &String| disk::name_for_use(name, &file);
    let added_files: Vec<String> = setup.added_files().iter().map(name_for_use).collect();
    let text = opening(setup.game_name(), &file) + "\n" + &pins.text(&added_files);
    disk::write(&file, &editor::formatted(&file.to_string_lossy(), &text)?)?;

    // A pipe gets the tests alone.
    if disk::is_stream(&file) {
        return Ok(());
    }
    if arguments.json {
        return say_sorted_json(&JsonPins {
            file: &file,
            tests: pins.titles(),
            pins: &pins,
        });
    }
    say(&printable(&summary(&pins, &file)))
}

/// What is pinned then is likely to be a mistake.
fn warn_of_failing_tests(game: &str) {
    let results = TestRunner::new(Disk).run(game, &Cancel::default());
    for result in results.unwrap_or_default() {
        if result.failure.is_some() {
            let title = printable(&result.title);
            warn(&format!(
                "the game's own test \"{title}\" fails, so a mistake may be pinned"
            ));
        }
    }
}

fn opening(game: &str, file: &Path) -> String {
    format!("{FIRST_LINE}\nuse {}\n", disk::name_for_use(game, file))
}

/// The path to write, which is new or holds only what this command wrote for the same game.
fn writable_name(given: &Path, game: &str) -> Result<PathBuf, Error> {
    if disk::is_stream(given) {
        return Ok(given.into());
    }
    if given.is_dir() || disk::is_written_as_folder(given) {
        let error = Error::of_input(format!("{} is a folder", given.display()));
        let example = given.join("pins.rules");
        return Err(error.with_hint(&format!("name a file, as in {}", example.display())));
    }
    let file = disk::with_rules_extension(given);
    let earlier = disk::opening_of(&file).replace('\r', "");
    disk::spare(&file, earlier.starts_with(&opening(game, &file)))?;
    disk::check_writable(&file)?;
    Ok(file)
}

fn summary(pins: &Pins, file: &Path) -> String {
    let name = quoted(&file.to_string_lossy());
    let tests = counted(pins.titles().len(), "test");
    let noticed = grouped(pins.noticed as u64);
    let edits = counted(pins.edits, "small edit");
    let mut text =
        format!("Wrote {tests} to {name}. They notice {noticed} of {edits} to the rules.\n");
    if pins.noticed < pins.edits {
        text += "The other edits may change nothing, what is very rare, or only what a snapshot shows.\n";
    }

    if !pins.unreached.is_empty() {
        text += "\nNo game was found to reach these. A test in the game's file that comes near one will lead there:\n";
    }
    for gap in pins.unreached.iter().take(MOST_GAPS_SHOWN) {
        text += &format!("  {}: `{}` {}\n", gap.place, gap.code, gap.lack);
    }
    if pins.unreached.len() > MOST_GAPS_SHOWN {
        text += &format!(
            "  and {} more, which --json lists\n",
            pins.unreached.len() - MOST_GAPS_SHOWN
        );
    }
    text + &format!("\nTo run them:\n  houserules test {name}")
}
