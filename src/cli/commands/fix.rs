//! `houserules check --fix`, and the corrections that a check shows without it.

use std::path::Path;

use houserules::analysis::{Correction, corrections};
use houserules::words::printable;
use houserules::{Cancel, Error, Setup, limits};

use crate::cli::disk::{self, Disk};

/// The corrections for the files that a setup names. What keeps them from being found, such as a
/// missing file, the check itself will report.
pub fn corrections_for(setup: &Setup) -> Vec<Correction> {
    corrections(setup, Disk, &Cancel::default()).unwrap_or_default()
}

/// Writes each correction that has one meaning into its file, and gives those.
pub fn write_corrections(setup: &Setup) -> Result<Vec<Correction>, Error> {
    let mut certain = corrections_for(setup);
    certain.retain(|it| it.meanings.len() == 1 && !disk::is_stream(Path::new(&it.file)));

    for of_one_file in certain.chunk_by(|one, next| one.file == next.file) {
        let path = Path::new(&of_one_file[0].file);
        let mut text = disk::read(path, limits::FILE_BYTES).map_err(Error::of_input)?;
        for correction in of_one_file.iter().rev() {
            if text.get(correction.range.clone()) != Some(&correction.original) {
                let message = format!("{} has changed while it was being read", path.display());
                return Err(Error::of_input(message).with_hint("run this again"));
            }
            text.replace_range(correction.range.clone(), &correction.meanings[0]);
        }
        disk::write(path, &text)?;
    }
    Ok(certain)
}

/// A correction that has been written, as the lines that went and those that came.
pub fn written_text(correction: &Correction) -> String {
    let old = marked("- ", &correction.original);
    let new = marked("+ ", &correction.meanings[0]);
    format!("Corrected {}:\n{old}{new}", place_of(correction))
}

/// A correction that is only offered.
pub fn offered_text(correction: &Correction) -> String {
    let place = place_of(correction);
    if let [meaning] = &correction.meanings[..] {
        let meaning = marked("  ", meaning);
        return format!("{place} probably means this, which `--fix` writes:\n{meaning}");
    }
    let meanings = correction.meanings.iter().map(|it| marked("  ", it));
    let meanings: Vec<String> = meanings.collect();
    format!("{place} could mean\n{}", meanings.join("or\n"))
}

fn place_of(correction: &Correction) -> String {
    printable(&format!("{}:{}", correction.file, correction.line))
}

fn marked(mark: &str, code: &str) -> String {
    let lines = code
        .lines()
        .map(|line| format!("{mark}{}\n", printable(line)));
    lines.collect()
}
