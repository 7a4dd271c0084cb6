//! `houserules new`.

use std::path::Path;

use houserules::Error;
use houserules::analysis::Starter;
use houserules::words::printable;

use crate::cli::arguments::{Start, quoted};
use crate::cli::disk;
use crate::cli::output::{Done, say};

pub fn new(file: &Path, from: &str) -> Done {
    let mut file = file.to_owned();
    if file.extension().is_none() {
        file.set_extension("rules");
    }
    if file.exists() {
        let error = Error::of_input(format!("{} is there already", file.display()));
        return Err(error.with_hint("choose another name").into());
    }

    let game = Start::default().game(from, 0)?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let title = stem.replace(['-', '_'], " ");
    let starter = Starter::new(&title, &disk::name_for_use(from, &file))
        .rulebook_command("houserules rules FILE")
        .test_command("houserules test FILE");
    disk::write(&file, &starter.text(&game)?)?;

    let name = quoted(&file.to_string_lossy());
    let mut text = format!("Wrote {name}. Edit it, and then:\n");
    for command in ["check", "test", "play"] {
        text += &format!("  houserules {command} {name}\n");
    }
    say(&printable(&text))
}
