//! The commands of the REPL that write a file. Each gives the words that say what it has done.

use std::path::Path;

use houserules::words::printable;
use houserules::{Error, Table, Viewer, limits};

use crate::cli::disk;

const EXPORT_HEADER: &str =
    "// Written by :export, which may write it again for as long as this line stands.";

pub fn save(table: &Table, path: &Path) -> Result<String, Error> {
    disk::spare(path, !disk::is_rule_file(path, table.game()))?;
    disk::write_private(path, &table.save()?)?;
    Ok(printable(&format!("Saved to {}.", path.display())))
}

pub fn export(table: &Table, path: &Path) -> Result<String, Error> {
    disk::spare(path, disk::opening_of(path).starts_with(EXPORT_HEADER))?;

    let game = table.game();
    let rules = game.added_rules_as_file(&disk::name_for_use(game.setup().game_name(), path));
    disk::write(path, &format!("{EXPORT_HEADER}\n{rules}"))?;
    let path = path.display();
    Ok(printable(&format!(
        "Wrote the added rules to {path}. Play with them by adding `--with {path}`."
    )))
}

/// Adds the game so far to a rule file, as a test. A new file uses the game.
pub fn add_test(table: &mut Table, by: Viewer, path: &Path) -> Result<String, Error> {
    let test = table.as_test(by, |rule| disk::name_for_use(rule, path))?;
    let game = table.game();
    disk::spare(path, disk::is_rule_file(path, game))?;
    let older = if path.exists() {
        disk::read(path, limits::FILE_BYTES).map_err(Error::of_input)?
    } else {
        format!(
            "use {}\n",
            disk::name_for_use(game.setup().game_name(), path)
        )
    };

    let mut addition = format!("\n\n{test}");
    if older.contains("\r\n") {
        addition = addition.replace('\n', "\r\n");
    }
    disk::write(path, &format!("{}{addition}", older.trim_end()))?;
    let path = path.display();
    Ok(printable(&format!(
        "Added the test to {path}. Run it with `houserules test {path}`."
    )))
}
