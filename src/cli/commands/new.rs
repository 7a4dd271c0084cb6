//! `houserules new`.

use std::path::{Path, PathBuf};

use houserules::Error;
use houserules::analysis::Starter;
use houserules::words::printable;

use crate::cli::arguments::{Start, quoted};
use crate::cli::disk;
use crate::cli::output::{Done, say, warn};

pub fn new(file: &Path, from: &str) -> Done {
    let file = unused_name(file)?;
    disk::check_lasting(from)?;
    let game = Start::default().game(from, 0)?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let title = stem.replace(['-', '_'], " ");
    let starter = Starter::new(&title, &disk::name_for_use(from, &file))
        .rulebook_command("houserules rules FILE --names")
        .test_command("houserules test FILE");
    disk::write(&file, &starter.text(&game)?)?;
    // A pipe gets the rules alone.
    if disk::is_stream(&file) {
        return Ok(());
    }
    warn_of_surprises(&file, from);

    let name = quoted(&file.to_string_lossy());
    let mut text = format!("Wrote {name}. Edit it, and then:\n");
    for command in ["check", "test", "play"] {
        text += &format!("  houserules {command} {name}\n");
    }
    say(&printable(&text))
}

/// The path to write, which has the extension of a rule file and nothing there yet.
fn unused_name(given: &Path) -> Result<PathBuf, Error> {
    if disk::is_stream(given) {
        return Ok(given.into());
    }
    if disk::is_written_as_folder(given) {
        let error = Error::of_input(format!("{} is a folder", given.display()));
        let example = given.join("mine.rules");
        return Err(error.with_hint(&format!("name a file, as in {}", example.display())));
    }

    let file = disk::with_rules_extension(given);
    // A link is someone's work too, even if it leads nowhere today.
    if file.exists() || file.is_symlink() {
        let error = Error::of_input(format!("{} is there already", file.display()));
        return Err(error.with_hint("choose another name"));
    }
    Ok(file)
}

/// Says if the file will not be found, or will not start from the game that the user has named.
fn warn_of_surprises(file: &Path, from: &str) {
    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    if file_name.starts_with('.') {
        warn(&format!(
            "{file_name} is hidden, so `houserules test` runs it only if it is named"
        ));
    }

    let is_bundled = disk::locate(from, None).is_none_or(|found| is_same(&found, file));
    if is_bundled
        && let Some(neighbour) = disk::locate(from, file.to_str())
        && !is_same(&neighbour, file)
    {
        let neighbour = neighbour.display();
        warn(&format!(
            "`use {from}` there means {neighbour}, and not the bundled game"
        ));
    }
}

fn is_same(first: &Path, second: &Path) -> bool {
    same_file::is_same_file(first, second).unwrap_or(false)
}
