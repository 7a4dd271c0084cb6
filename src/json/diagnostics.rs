//! Problems as JSON, for editors. The fields of each object are in alphabetical order.

use houserules::{Diagnostic, Error, Replay, Severity, SourcePlace};
use serde::Serialize;

/// One problem. `file`, `line` and `column` are of the place at fault, if it has one.
#[derive(Serialize)]
pub struct JsonDiagnostic {
    column: Option<usize>,
    file: Option<String>,
    hint: Option<String>,
    line: Option<usize>,
    message: String,
    related: Vec<JsonPlace>,
    replay: Option<JsonReplay>,
    severity: Severity,
}

#[derive(Serialize)]
struct JsonPlace {
    column: usize,
    file: String,
    label: Option<String>,
    line: usize,
}

#[derive(Serialize)]
struct JsonReplay {
    command: Option<String>,
    moves: Vec<String>,
    seed: u64,
}

pub fn json_diagnostics(error: &Error) -> Vec<JsonDiagnostic> {
    let diagnostics = error.diagnostics().into_iter();
    diagnostics.map(JsonDiagnostic::from).collect()
}

impl From<Diagnostic> for JsonDiagnostic {
    fn from(diagnostic: Diagnostic) -> JsonDiagnostic {
        let mut places = diagnostic.places.into_iter();
        let at_fault = places.next();
        JsonDiagnostic {
            column: at_fault.as_ref().map(|place| place.column),
            line: at_fault.as_ref().map(|place| place.line),
            file: at_fault.map(|place| place.file),
            hint: diagnostic.hint,
            message: diagnostic.message,
            related: places.map(JsonPlace::from).collect(),
            replay: diagnostic.replay.map(JsonReplay::from),
            severity: diagnostic.severity,
        }
    }
}

impl From<SourcePlace> for JsonPlace {
    fn from(place: SourcePlace) -> JsonPlace {
        JsonPlace {
            column: place.column,
            file: place.file,
            label: place.label,
            line: place.line,
        }
    }
}

impl From<Replay> for JsonReplay {
    fn from(replay: Replay) -> JsonReplay {
        JsonReplay {
            command: replay.command,
            moves: replay.moves,
            seed: replay.seed,
        }
    }
}
