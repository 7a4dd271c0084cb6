//! `houserules pin`.

use std::path::{Path, PathBuf};

use houserules::analysis::{self, Pins};
use houserules::words::{counted, grouped, printable};
use serde::Serialize;

use crate::cli::arguments::{Pin, quoted};
use crate::cli::disk;
use crate::cli::output::{Done, progress_bar, say, say_sorted_json};
use houserules::{Cancel, Error, editor};

/// The first line of the file, by which an earlier one is told from someone's own work.
const FIRST_LINE: &str = "// Written by `houserules pin`, which writes over this file. Keep tests of your own in another.";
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
    let file = writable_name(&arguments.file)?;
    let setup = arguments.game.setup();
    disk::check_lasting(setup.game_name())?;
    for added in setup.added_files() {
        disk::check_lasting(added)?;
    }
    let game = arguments.game.start()?;

    let bar = progress_bar(0, "trying small edits to the rules")?;
    let pins = analysis::pin(&game, &Cancel::default(), |steps| {
        bar.set_length(steps as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    let pins = pins?;

    let name_for_use = |name: &String| disk::name_for_use(name, &file);
    let added_files: Vec<String> = setup.added_files().iter().map(name_for_use).collect();
    let used = disk::name_for_use(setup.game_name(), &file);
    let text = format!("{FIRST_LINE}\nuse {used}\n\n{}", pins.text(&added_files));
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

/// The path to write, which is new or holds only what this command wrote.
fn writable_name(given: &Path) -> Result<PathBuf, Error> {
    if disk::is_stream(given) {
        return Ok(given.into());
    }
    if given.is_dir() || disk::is_written_as_folder(given) {
        let error = Error::of_input(format!("{} is a folder", given.display()));
        let example = given.join("pins.rules");
        return Err(error.with_hint(&format!("name a file, as in {}", example.display())));
    }
    let file = disk::with_rules_extension(given);
    disk::spare(&file, disk::opening_of(&file).starts_with(FIRST_LINE))?;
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
        text += "The other edits may change nothing, or only what is very rare.\n";
    }

    if !pins.unreached.is_empty() {
        text += "\nNo game was found to reach these. A test of your own that comes near one will lead there:\n";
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
