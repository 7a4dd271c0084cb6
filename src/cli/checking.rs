//! `houserules check`.

use serde_json::{Value, json};

use super::arguments::Check;
use super::disk::Disk;
use super::output::{Done, Failure, complain, conclude, say, say_fitted};
use super::watching::FileWatch;
use crate::analysis::validate;
use crate::game::Error;
use crate::link::Files;
use crate::model::{Severity, counted, printable};

pub fn check(arguments: &Check) -> Done {
    if !arguments.watch {
        return check_once(arguments, Disk);
    }
    loop {
        let watch = FileWatch::new()?;
        match check_once(arguments, watch.files()) {
            Ok(()) | Err(Failure::Reported) => {}
            Err(failure) => return Err(failure),
        }
        if !arguments.json {
            say("\nWatching for changes. Ctrl-C stops.")?;
        }
        watch.wait_for_change()?;
        if !arguments.json {
            say(&format!("{}\n", "─".repeat(60)))?;
        }
    }
}

fn check_once(arguments: &Check, files: impl Files + 'static) -> Done {
    let checked = arguments
        .game
        .start_with(files)
        .and_then(crate::analysis::into_house_rule)
        .and_then(|game| Ok((validate(&game)?, game)));
    let (is_sound, report, summary, sample) = match checked {
        Err(error) => (false, Some(error), None, Value::Null),
        Ok((findings, game)) => {
            let count = |severity| {
                findings
                    .problems
                    .iter()
                    .filter(|problem| problem.severity == severity)
                    .count()
            };
            let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
            let verdict = match (errors, warnings) {
                (0, 0) => "no errors or warnings".into(),
                (0, _) => format!("no errors, {}", counted(warnings, "warning")),
                (_, 0) => counted(errors, "error"),
                _ => format!(
                    "{} and {}",
                    counted(errors, "error"),
                    counted(warnings, "warning")
                ),
            };
            let table = if game.build().set.has_range_of_players() {
                format!(" for {}", game.seats().len())
            } else {
                String::new()
            };
            let summary = format!(
                "{}{table}: {verdict}, from {} and {} ({}).",
                printable(game.title()),
                counted(game.driver.components().rules.len(), "rule"),
                counted(findings.games as usize, "sampled game"),
                counted(findings.moves as usize, "move")
            );
            let report = (!findings.problems.is_empty()).then(|| {
                Error::new(findings.problems, &game.build().set.sources)
                    .with_command(|replay| arguments.game.command_for(&game, replay))
            });
            let sample = json!({ "games": findings.games, "moves": findings.moves });
            (
                errors == 0 && (warnings == 0 || !arguments.strict),
                report,
                Some(summary),
                sample,
            )
        }
    };
    let said = if arguments.json {
        say(&json!({ "ok": is_sound, "diagnostics": report.as_ref().map_or(Vec::new(), diagnostics), "sample": sample })
            .to_string())
    } else {
        report.iter().for_each(complain);
        summary.iter().try_for_each(|summary| say_fitted(summary))
    };
    conclude(said, is_sound)
}

/// For editors.
pub fn diagnostics(error: &Error) -> Vec<Value> {
    let diagnostic = |problem: crate::Diagnostic| {
        let place = |it: &crate::SourcePlace| json!({ "file": it.file, "line": it.line, "column": it.column, "label": it.label });
        let places = Vec::from_iter(problem.places.iter().map(place));
        let first = |field| {
            places
                .first()
                .map_or(Value::Null, |place| place[field].clone())
        };
        json!({
            "severity": problem.severity,
            "message": problem.message,
            "hint": problem.hint,
            "file": first("file"),
            "line": first("line"),
            "column": first("column"),
            "related": places.get(1..).unwrap_or_default(),
            "replay": problem.replay,
        })
    };
    error.diagnostics().into_iter().map(diagnostic).collect()
}
