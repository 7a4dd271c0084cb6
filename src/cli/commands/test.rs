//! `houserules test`.

use houserules::words::{counted, printable};
use houserules::{Cancel, Error};
use serde::Serialize;

use super::mutants::{has_gaps, mutation_text, search_for_survivors};
use super::named_files::{NamedFile, named_rule_files};
use super::snapshots::{SnapshotMismatch, SnapshotMode, Snapshots};
use crate::cli::arguments::Test;
use crate::cli::disk::Disk;
use crate::cli::output::{Done, Failure, complain, conclude, no_effect, say, say_sorted_json};
use crate::cli::render::with_catalogue_hint;
use crate::json::{JsonDiagnostic, json_diagnostics};
use houserules::analysis::{MutationReport, TestResult, TestRunner, UnreachedRule};

/// The title under which a file's snapshot fails.
const SNAPSHOT_TITLE: &str = "the snapshot matches";

/// What came of a test, or of a step round the tests that has failed, such as loading their file.
struct TestOutcome {
    file: String,
    title: String,
    /// Its first line is only a heading.
    transcript: String,
    failure: Option<Error>,
}

#[derive(Serialize)]
struct JsonTestRun<'r> {
    passed: usize,
    failed: usize,
    tests: Vec<JsonTest<'r>>,
    unreached: Vec<JsonUnreached<'r>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mutants: Option<MutationReport>,
}

#[derive(Serialize)]
struct JsonTest<'r> {
    file: &'r str,
    test: &'r str,
    ok: bool,
    transcript: &'r str,
    diagnostics: Vec<JsonDiagnostic>,
}

#[derive(Serialize)]
struct JsonUnreached<'r> {
    rule: &'r str,
    place: &'r str,
}

pub fn test(arguments: &Test) -> Done {
    let mut runner = TestRunner::new(Disk);
    let folder = arguments.snapshots.as_deref();
    let mut snapshots = folder.map(|folder| Snapshots::new(folder, snapshot_mode(arguments)));
    let mut outcomes = Vec::new();
    // The tests go on if their output is lost, since the exit status is still their verdict.
    let mut said = Ok(());
    let mut record = |more: Vec<TestOutcome>| {
        if !arguments.json && said.is_ok() {
            said = tell(&more);
        }
        outcomes.extend(more);
    };
    let files = named_rule_files(&arguments.paths)?;
    for file in &files {
        record(run_file(&mut runner, file, snapshots.as_mut()));
    }
    if let Some(snapshots) = snapshots {
        record(finish_snapshots(snapshots)?);
        if outcomes.is_empty() {
            no_effect("--snapshots", "these files have no tests");
        }
    }

    let unreached = runner.unreached_rules();
    if !arguments.json && said.is_ok() {
        said = say(&summary(&outcomes, &unreached));
    }

    // A test that fails already would seem to notice every edit.
    let mut has_passed = count_failures(&outcomes) == 0;
    let mut mutants = None;
    if arguments.mutants && has_passed {
        let names: Vec<String> = files.into_iter().map(|file| file.name).collect();
        let report = search_for_survivors(&names, folder.is_some())?;
        has_passed = !has_gaps(&report);
        if !arguments.json && said.is_ok() {
            said = say(&printable(&mutation_text(&report)));
        }
        mutants = Some(report);
    } else if arguments.mutants {
        no_effect("--mutants", "the tests must pass first");
    }

    if arguments.json {
        said = say_sorted_json(&JsonTestRun {
            mutants,
            ..as_json(&outcomes, &unreached)
        });
    }
    conclude(said, has_passed)
}

fn snapshot_mode(arguments: &Test) -> SnapshotMode {
    if arguments.accept {
        SnapshotMode::Accept
    } else if arguments.review {
        SnapshotMode::Ask
    } else {
        SnapshotMode::Fail
    }
}

fn run_file(
    runner: &mut TestRunner,
    file: &NamedFile,
    snapshots: Option<&mut Snapshots>,
) -> Vec<TestOutcome> {
    let results = match runner.run(&file.name, &Cancel::default()) {
        Ok(results) => results,
        Err(error) => {
            return vec![TestOutcome {
                file: file.name.clone(),
                title: "the file loads".into(),
                transcript: String::new(),
                failure: Some(with_catalogue_hint(error)),
            }];
        }
    };
    let checked = check_snapshot(file, &results, snapshots);

    let mut outcomes = Vec::new();
    for result in results {
        outcomes.push(TestOutcome {
            file: file.name.clone(),
            title: result.title,
            transcript: result.transcript,
            failure: result.failure.map(with_catalogue_hint),
        });
    }
    if let Err(mismatch) = checked {
        outcomes.push(TestOutcome {
            file: file.name.clone(),
            title: SNAPSHOT_TITLE.into(),
            transcript: format!("\n{}", mismatch.changes),
            failure: Some(mismatch.error),
        });
    }
    outcomes
}

/// A file has a snapshot only if the user keeps them and its tests have all passed.
fn check_snapshot(
    file: &NamedFile,
    results: &[TestResult],
    snapshots: Option<&mut Snapshots>,
) -> Result<(), SnapshotMismatch> {
    let Some(snapshots) = snapshots else {
        return Ok(());
    };
    if results.is_empty() || results.iter().any(|result| result.failure.is_some()) {
        return Ok(());
    }
    let transcripts: Vec<&str> = results.iter().map(|result| &*result.transcript).collect();
    snapshots.check(file, &transcripts.join("\n"))
}

/// Writes the snapshots that are accepted, and gives a failure for each that could not be written.
fn finish_snapshots(snapshots: Snapshots) -> Result<Vec<TestOutcome>, Failure> {
    let mut failures = Vec::new();
    for unwritten in snapshots.write_accepted()? {
        failures.push(TestOutcome {
            file: unwritten.file,
            title: SNAPSHOT_TITLE.into(),
            transcript: String::new(),
            failure: Some(unwritten.error),
        });
    }
    Ok(failures)
}

/// Gives a line for each test of one file, and for one that failed, its steps and its error.
fn tell(outcomes: &[TestOutcome]) -> Done {
    let mut last_report = None;
    for outcome in outcomes {
        let subject = printable(&format!("{}: {}", outcome.file, outcome.title));
        let Some(error) = &outcome.failure else {
            say(&format!("ok    {subject}"))?;
            continue;
        };
        say(&format!("FAIL  {subject}"))?;

        // An error in the rules fails every test alike, and is shown once.
        let report = Some(error.report());
        if report == last_report {
            continue;
        }
        last_report = report;
        if let Some((_, steps)) = outcome.transcript.split_once('\n')
            && !steps.is_empty()
        {
            say(&printable(steps))?;
        }
        complain(error);
    }
    Ok(())
}

fn count_failures(outcomes: &[TestOutcome]) -> usize {
    let failures = outcomes.iter().filter(|outcome| outcome.failure.is_some());
    failures.count()
}

fn summary(outcomes: &[TestOutcome], unreached: &[UnreachedRule]) -> String {
    let mut text = String::new();
    if !unreached.is_empty() {
        text += &format!("No test reaches {}:\n", counted(unreached.len(), "rule"));
    }
    for rule in unreached {
        text += &format!("  {} ({})\n", rule.name, rule.place);
    }
    let failed = count_failures(outcomes);
    let passed = outcomes.len() - failed;
    format!("{text}{passed} passed, {failed} failed")
}

fn as_json<'r>(outcomes: &'r [TestOutcome], unreached: &'r [UnreachedRule]) -> JsonTestRun<'r> {
    let mut tests = Vec::new();
    for outcome in outcomes {
        let diagnostics = outcome.failure.as_ref().map(json_diagnostics);
        tests.push(JsonTest {
            file: &outcome.file,
            test: &outcome.title,
            ok: outcome.failure.is_none(),
            transcript: &outcome.transcript,
            diagnostics: diagnostics.unwrap_or_default(),
        });
    }
    let unreached = unreached.iter().map(|rule| JsonUnreached {
        rule: &rule.name,
        place: &rule.place,
    });
    let failed = count_failures(outcomes);
    JsonTestRun {
        passed: outcomes.len() - failed,
        failed,
        tests,
        unreached: unreached.collect(),
        mutants: None,
    }
}
