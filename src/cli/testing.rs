//! `houserules test`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use similar::{ChangeTag, TextDiff};

use super::arguments::Test;
use super::checking::diagnostics;
use super::disk::{self, Disk};
use super::output::{Done, complain, conclude, say};
use crate::analysis::{Coverage, TestResult, run_tests};
use crate::game::Error;
use crate::link::Files;
use crate::model::{Problem, counted, limits, printable};

pub fn test(arguments: &Test) -> Done {
    let here = [".".to_string()];
    let paths = if arguments.paths.is_empty() {
        &here[..]
    } else {
        &arguments.paths
    };
    let files: Arc<dyn Files> = Arc::new(Disk);
    let (mut results, mut failed, mut coverage) = (Vec::new(), 0, Coverage::default());
    let mut said = Ok(());
    for (file, short_name) in paths
        .iter()
        .map(|path| rule_files(path))
        .collect::<Result<Vec<_>, _>>()?
        .concat()
    {
        let failure = |title: &str, error| TestResult {
            title: title.into(),
            transcript: String::new(),
            failure: Some(error),
        };
        let mut outcomes = run_tests(&file, &files, &mut coverage)
            .unwrap_or_else(|error| vec![failure("the file loads", error)]);
        if let Some(folder) = arguments
            .snapshots
            .as_ref()
            .filter(|_| !outcomes.is_empty() && outcomes.iter().all(|it| it.failure.is_none()))
        {
            let transcripts =
                Vec::from_iter(outcomes.iter().map(|outcome| outcome.transcript.as_str()))
                    .join("\n");
            let compared = compare(
                &folder.join(short_name.with_extension("txt")),
                &transcripts,
                arguments.accept,
            );
            let differing = |(changes, error)| TestResult {
                transcript: format!("\n{changes}"),
                ..failure("the snapshot matches", error)
            };
            outcomes.extend(compared.err().map(differing));
        }
        let mut last_report = None;
        for TestResult {
            title,
            transcript,
            failure,
        } in outcomes
        {
            failed += usize::from(failure.is_some());
            results.push(json!({ "file": file, "test": title, "ok": failure.is_none(), "transcript": transcript, "diagnostics": failure.as_ref().map_or(Vec::new(), diagnostics) }));
            if !arguments.json {
                let verdict = format!(
                    "{}  {file}: {title}",
                    if failure.is_some() { "FAIL" } else { "ok  " }
                );
                // An error in the rules fails every test alike, and is shown once.
                let error = failure
                    .filter(|error| last_report.replace(error.report()) != Some(error.report()));
                said = said.and_then(|()| tell(&verdict, &transcript, error));
            }
        }
    }
    let (passed, unreached) = (results.len() - failed, coverage.unreached());
    let summary = if arguments.json {
        let unreached = Vec::from_iter(
            unreached
                .iter()
                .map(|(rule, place)| json!({ "rule": rule, "place": place })),
        );
        json!({ "passed": passed, "failed": failed, "tests": results, "unreached": unreached })
            .to_string()
    } else {
        let heading = (!unreached.is_empty())
            .then(|| format!("No test reaches {}:\n", counted(unreached.len(), "rule")));
        let lines = unreached
            .iter()
            .map(|(rule, place)| format!("  {rule} ({place})\n"));
        format!(
            "{}{passed} passed, {failed} failed",
            String::from_iter(heading.into_iter().chain(lines))
        )
    };
    conclude(said.and_then(|()| say(&summary)), failed == 0)
}

fn tell(verdict: &str, transcript: &str, error: Option<Error>) -> Done {
    let steps = transcript
        .split_once('\n')
        .filter(|_| error.is_some())
        .map_or("", |(_, steps)| steps);
    say(&printable(&format!("{verdict}\n{steps}")))?;
    error.iter().for_each(complain);
    Ok(())
}

/// Each rule file under a path, with its name from there down.
fn rule_files(path: &str) -> Result<Vec<(String, PathBuf)>, Error> {
    let root = Path::new(path);
    if !root.is_dir() {
        return Ok(vec![(
            path.into(),
            root.file_name().unwrap_or_default().into(),
        )]);
    }
    let (mut found, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        let entries = folder
            .read_dir()
            .map_err(|error| Problem::new(format!("cannot read {}: {error}", folder.display())))?;
        for entry in entries
            .flatten()
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path
                .extension()
                .is_some_and(|extension| extension == "rules")
            {
                found.push((
                    path.strip_prefix("./")
                        .unwrap_or(&path)
                        .display()
                        .to_string(),
                    path.strip_prefix(root).unwrap_or(&path).into(),
                ));
            }
        }
    }
    found.sort();
    if found.is_empty() {
        return Err(Problem::new(format!("there are no rule files in {path}"))
            .hint("name a file that ends in .rules, or a bundled game")
            .into());
    }
    Ok(found)
}

/// An error comes with the lines that have changed.
fn compare(snapshot: &Path, transcripts: &str, accept: bool) -> Result<(), (String, Error)> {
    if accept {
        snapshot.parent().map(std::fs::create_dir_all);
        return disk::write(snapshot, transcripts).map_err(|error| (String::new(), error));
    }
    let (kept, message) = match disk::read(snapshot, limits::SAVE_BYTES) {
        Ok(kept) => (
            printable(&kept.replace("\r\n", "\n")),
            format!("the transcript differs from {}", snapshot.display()),
        ),
        Err(_) if !snapshot.exists() => (
            String::new(),
            format!("there is no snapshot {} yet", snapshot.display()),
        ),
        Err(why) => return Err((String::new(), Problem::new(why).into())),
    };
    if kept.trim_end() == transcripts.trim_end() {
        return Ok(());
    }
    let hint = "`-` lines were there and `+` lines are now; if the new transcript is right, run again with --accept";
    Err((
        changes(&kept, transcripts),
        Problem::new(message).hint(hint).into(),
    ))
}

/// Each stretch of changed lines, under the title of its test.
fn changes(old: &str, new: &str) -> String {
    let (diff, mut text) = (TextDiff::from_lines(old, new), String::new());
    for stretch in diff.grouped_ops(2) {
        let lines = Vec::from_iter(stretch.iter().flat_map(|op| diff.iter_changes(op)));
        let before = stretch.first().map_or(0, |op| op.new_range().start);
        let title = new
            .lines()
            .take(before)
            .filter(|line| line.starts_with("test "))
            .last();
        let is_in_it = lines
            .iter()
            .take_while(|line| line.tag() == ChangeTag::Equal)
            .all(|line| !line.value().starts_with("test "));
        text.extend(
            title
                .filter(|_| is_in_it)
                .map(|title| format!("  {title}\n    ...\n")),
        );
        text.extend(lines.iter().map(|line| {
            format!(
                "{}\n",
                format!("{} {}", line.tag(), line.value()).trim_end()
            )
        }));
    }
    text
}
