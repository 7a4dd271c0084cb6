//! `houserules check`.

use houserules::analysis::{Correction, Validation, read_back, validate};
use houserules::view::ReadingBack;
use houserules::words::{counted, printable};
use houserules::{Cancel, Error, Files, Severity};
use serde::Serialize;

use super::fix::{corrections_for, offered_text, write_corrections, written_text};
use crate::cli::arguments::Check;
use crate::cli::disk::Disk;
use crate::cli::output::{
    Done, Failure, complain, conclude, no_effect, say, say_fitted, say_sorted_json,
};
use crate::cli::watching::FileWatch;
use crate::json::{JsonDiagnostic, json_diagnostics};

/// The length of the line between one check and the next.
const DIVIDER_WIDTH: usize = 60;

/// What came of one check.
#[derive(Default)]
struct CheckOutcome {
    has_passed: bool,
    /// The findings, or else why the rules could not be judged.
    problems: Option<Error>,
    validation: Option<Validation>,
    readings: Vec<ReadingBack>,
    /// The corrections that were written before the check.
    written: Vec<Correction>,
    /// The corrections for what the check has found.
    offered: Vec<Correction>,
}

#[derive(Serialize)]
struct JsonCheck {
    ok: bool,
    diagnostics: Vec<JsonDiagnostic>,
    sample: Option<JsonSample>,
    corrections: Vec<JsonCorrection>,
    readings: Vec<ReadingBack>,
}

#[derive(Serialize)]
struct JsonCorrection {
    file: String,
    line: usize,
    original: String,
    meanings: Vec<String>,
    written: bool,
}

#[derive(Serialize)]
struct JsonSample {
    games: u64,
    moves: u64,
}

pub fn check(arguments: &Check) -> Done {
    if !arguments.watch {
        return check_once(arguments, Disk);
    }
    loop {
        let watch = FileWatch::new()?;
        match check_once(arguments, watch.files()) {
            Ok(()) if !watch.files().has_editable_file() => {
                no_effect("--watch", "none of these rules is in a file of yours");
            }
            Ok(()) | Err(Failure::Reported) => {}
            Err(failure) => return Err(failure),
        }
        if !arguments.json {
            say("\nWatching for changes. Ctrl-C stops.")?;
        }
        watch.wait_for_change()?;
        if !arguments.json {
            say(&"─".repeat(DIVIDER_WIDTH))?;
        }
    }
}

fn check_once(arguments: &Check, files: impl Files + 'static) -> Done {
    let mut outcome = CheckOutcome::default();
    if let Err(error) = judge(arguments, files, &mut outcome) {
        outcome.problems = Some(error);
    }
    if outcome.problems.is_some() {
        outcome.offered = corrections_for(&arguments.game.setup());
    }

    let said = if arguments.json {
        say_sorted_json(&as_json(&outcome))
    } else {
        tell(&outcome)
    };
    conclude(said, outcome.has_passed)
}

fn judge(
    arguments: &Check,
    files: impl Files + 'static,
    outcome: &mut CheckOutcome,
) -> Result<(), Error> {
    if arguments.fix {
        outcome.written = write_corrections(&arguments.game.setup())?;
    }
    let game = arguments.game.start_with(files)?;
    let validation = validate(&game, &Cancel::default())?;

    let mut failures = validation.count(Severity::Error);
    if arguments.strict {
        failures += validation.count(Severity::Warning);
    }
    let with_commands =
        |found: Error| found.with_command(|replay| arguments.game.command_for(replay));
    outcome.has_passed = failures == 0;
    outcome.problems = validation.to_error().map(with_commands);
    if validation.count(Severity::Error) == 0 {
        outcome.readings = read_back(&game, &Cancel::default())?;
    }
    outcome.validation = Some(validation);
    Ok(())
}

fn as_json(outcome: &CheckOutcome) -> JsonCheck {
    let diagnostics = outcome.problems.as_ref().map(json_diagnostics);
    let sample = outcome.validation.as_ref().map(|validation| JsonSample {
        games: validation.games,
        moves: validation.moves,
    });
    let mut corrections = Vec::new();
    for (of_one_kind, written) in [(&outcome.written, true), (&outcome.offered, false)] {
        corrections.extend(of_one_kind.iter().map(|correction| JsonCorrection {
            file: correction.file.clone(),
            line: correction.line,
            original: correction.original.clone(),
            meanings: correction.meanings.clone(),
            written,
        }));
    }
    JsonCheck {
        corrections,
        readings: outcome.readings.clone(),
        ok: outcome.has_passed,
        diagnostics: diagnostics.unwrap_or_default(),
        sample,
    }
}

fn tell(outcome: &CheckOutcome) -> Done {
    for correction in &outcome.written {
        say(&written_text(correction))?;
    }
    if let Some(problems) = &outcome.problems {
        complain(problems);
    }
    for correction in &outcome.offered {
        say(&offered_text(correction))?;
    }
    for reading in &outcome.readings {
        say_fitted(&format!("{}: {}", reading.rule, reading.text))?;
    }
    if let Some(validation) = &outcome.validation {
        say_fitted(&summary(validation))?;
    }
    Ok(())
}

/// The last line, as in "Bartok for 4: 1 error, from 20 rules and 700 sampled games (9,000 moves)."
fn summary(validation: &Validation) -> String {
    let mut subject = printable(&validation.title);
    if let Some(players) = validation.players {
        subject += &format!(" for {players}");
    }
    let verdict = verdict(validation);
    let rules = counted(validation.rules, "rule");
    let games = counted(validation.games as usize, "sampled game");
    let moves = counted(validation.moves as usize, "move");
    format!("{subject}: {verdict}, from {rules} and {games} ({moves}).")
}

fn verdict(validation: &Validation) -> String {
    let error_count = validation.count(Severity::Error);
    let warning_count = validation.count(Severity::Warning);
    let errors = counted(error_count, "error");
    let warnings = counted(warning_count, "warning");
    match (error_count, warning_count) {
        (0, 0) => "no errors or warnings".into(),
        (0, _) => format!("no errors, {warnings}"),
        (_, 0) => errors,
        _ => format!("{errors} and {warnings}"),
    }
}
