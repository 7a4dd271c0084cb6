//! `houserules fmt`.

use std::path::Path;

use houserules::words::{counted, printable};
use houserules::{Error, editor, limits};

use super::named_files::named_rule_files;
use crate::cli::arguments::Format;
use crate::cli::disk::{self, with_home};
use crate::cli::output::{Done, Failure, complain, conclude, say};

pub fn fmt(arguments: &Format) -> Done {
    let mut changed = Vec::new();
    let mut failures = 0;
    let files = named_rule_files(&arguments.paths)?;
    for file in &files {
        let path = with_home(Path::new(&file.name));
        match lay_out(&path, arguments.check) {
            Ok(true) => changed.push(printable(&file.name)),
            Ok(false) => {}
            Err(error) => {
                complain(&error);
                failures += 1;
            }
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
        complain(&Error::of_input(format!(
            "{} could not be laid out",
            counted(failures, "file")
        )));
        return Err(Failure::Reported);
    }
    conclude(said, !arguments.check || changed.is_empty())
}

/// Lays a file out, unless `is_only_checked`, and says whether it needed that. What comes through a
/// pipe goes to standard output.
fn lay_out(path: &Path, is_only_checked: bool) -> Result<bool, Error> {
    let text = disk::read(path, limits::FILE_BYTES).map_err(Error::of_input)?;
    let name = path.display().to_string();
    if text.len() > limits::FILE_BYTES {
        let mebibytes = limits::FILE_BYTES >> 20;
        return Err(Error::of_input(format!(
            "{name} is over the limit of {mebibytes} MiB for a rule file"
        )));
    }
    let formatted = editor::formatted(&name, &text)?;
    if !is_only_checked && disk::is_stream(path) {
        disk::write(Path::new("/dev/stdout"), &formatted)?;
        return Ok(false);
    }
    if formatted != text && !is_only_checked {
        disk::write(path, &formatted)?;
    }
    Ok(formatted != text)
}
