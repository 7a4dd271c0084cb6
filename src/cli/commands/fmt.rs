//! `houserules fmt`.

use std::io::{self, Read, Write};
use std::path::Path;

use houserules::words::{counted, printable};
use houserules::{Error, editor, limits};

use super::named_files::named_rule_files;
use crate::cli::arguments::Format;
use crate::cli::disk::{self, with_home};
use crate::cli::output::{Done, Failure, complain, conclude, say};

const STANDARD_INPUT: &str = "-";

pub fn fmt(arguments: &Format) -> Done {
    let mut changed = Vec::new();
    let mut failures = 0;
    let files = named_rule_files(&arguments.paths)?;
    for file in &files {
        let path = with_home(Path::new(&file.name));
        match lay_out(&path, arguments.check) {
            Ok(true) => changed.push(printable(&file.name)),
            Ok(false) => {}
            Err(Failure::Game(error)) => {
                complain(&error);
                failures += 1;
            }
            Err(other) => return Err(other),
        }
    }

    let mut said = Ok(());
    let verb = if arguments.check {
        "Would lay out"
    } else {
        "Laid out"
    };
    for name in &changed {
        said = said.and_then(|()| say(&format!("{verb} {name}")));
    }
    if failures > 0 {
        let count = counted(failures, "file");
        complain(&Error::of_input(format!(
            "{count} could not be laid out, and stayed unchanged"
        )));
        return Err(Failure::Reported);
    }
    conclude(said, !arguments.check || changed.is_empty())
}

/// Lays a file out, unless `is_only_checked`, and says whether it needed that. What comes from
/// standard input or through a pipe goes to standard output.
fn lay_out(path: &Path, is_only_checked: bool) -> Result<bool, Failure> {
    let name = path.display().to_string();
    let text = read(path).map_err(Error::of_input)?;
    if text.len() > limits::FILE_BYTES {
        let mebibytes = limits::FILE_BYTES >> 20;
        let message = format!("{name} is over the limit of {mebibytes} MiB for a rule file");
        return Err(Error::of_input(message).into());
    }
    let formatted = editor::formatted(&name, &text)?;
    if is_only_checked {
        return Ok(formatted != text);
    }
    if name == STANDARD_INPUT || !path.is_file() {
        io::stdout().write_all(formatted.as_bytes())?;
        return Ok(false);
    }
    if formatted != text {
        disk::write(path, &formatted)?;
    }
    Ok(formatted != text)
}

fn read(path: &Path) -> Result<String, String> {
    if path != Path::new(STANDARD_INPUT) {
        return disk::read(path, limits::FILE_BYTES);
    }
    let input = io::stdin().take(limits::FILE_BYTES as u64 + 1);
    io::read_to_string(input).map_err(|error| format!("cannot read standard input: {error}"))
}
