//! Lists of the bundled files.

use houserules::bundled::{catalogue, short_name};
use houserules::{Error, ErrorKind};

/// The width of the column of house rules' names, which the longest fits.
const HOUSE_RULE_WIDTH: usize = 22;

/// Every game and house rule by its full name, with its description.
pub fn catalogue_text() -> String {
    let entries = catalogue();
    let name_lengths = entries.iter().map(|entry| entry.name.len());
    let width = name_lengths.max().unwrap_or(0);

    let mut text = String::new();
    for entry in entries {
        text += &format!("{:width$}  {}\n", entry.name, entry.description);
    }
    text
}

/// Every house rule by its short name, with its sentence.
pub fn house_rules_text() -> String {
    let mut text = String::new();
    for entry in catalogue() {
        if entry.is_house_rule {
            let name = short_name(entry.name);
            text += &format!("{name:HOUSE_RULE_WIDTH$}  {}\n", entry.description);
        }
    }
    text
}

/// Tells someone who has named an unknown file how to list the bundled ones.
pub fn with_catalogue_hint(error: Error) -> Error {
    if error.kind() != ErrorKind::UnknownFile {
        return error;
    }
    error.with_hint("give the path of a file, or a name that `houserules games` lists")
}
