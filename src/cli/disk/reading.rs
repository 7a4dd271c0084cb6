//! Reads files as text.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use houserules::{Error, Table, limits};

use super::{Disk, with_home};

pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    read_text(path, limit).map_err(|error| unreadable(path, &error))
}

/// Opens a file of UTF-8, or of UTF-16 with a BOM, to be read as UTF-8.
pub fn decoded(path: &Path) -> io::Result<impl Read> {
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(File::open(path)?);
    Ok(decoder)
}

/// Of a file that is over the limit, this reads only enough for the caller to see that it is.
fn read_text(path: &Path, limit: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    decoded(path)?
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        // The cut may fall inside a character.
        return Ok(String::from_utf8_lossy(&bytes).into());
    }
    String::from_utf8(bytes).map_err(|_| ErrorKind::InvalidData.into())
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    let path = path.display();
    if error.kind() == ErrorKind::InvalidData {
        format!("{path} is not UTF-8 text: save it with that encoding")
    } else {
        format!("cannot read {path}: {error}")
    }
}

/// Opens a saved game.
pub fn load(path: &Path) -> Result<Table, Error> {
    let path = &with_home(path);
    let loaded = match read_text(path, limits::SAVE_BYTES) {
        Ok(text) => Table::load_with(&text, Disk),
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(Error::of_input(
            "this is not a saved game, or it is damaged: it is not text",
        )),
        Err(error) => return Err(Error::of_input(unreadable(path, &error))),
    };
    loaded.map_err(|error| error.within(&path.display().to_string()))
}
