//! `houserules test`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::arguments::Test;
use super::disk::{self, Disk};
use super::output::{Done, Failure, complain, say};
use super::reports::findings;
use crate::analysis::{Outcome, run_tests};
use crate::game::Error;
use crate::link::Files;
use crate::model::{Problem, limits, printable};

pub fn test(arguments: &Test) -> Done {
    let here = [".".to_string()];
    let paths = if arguments.paths.is_empty() { &here[..] } else { &arguments.paths };
    let files: Arc<dyn Files> = Arc::new(Disk);
    let (mut results, mut failed) = (Vec::new(), 0);
    for (file, short_name) in paths.iter().map(|path| rule_files(path)).collect::<Result<Vec<_>, _>>()?.concat() {
        let failure = |title: &str, error| Outcome { title: title.into(), transcript: String::new(), failure: Some(error) };
        let mut outcomes = run_tests(&file, &files).unwrap_or_else(|error| vec![failure("the file loads", error)]);
        if let Some(folder) =
            arguments.snapshots.as_ref().filter(|_| !outcomes.is_empty() && outcomes.iter().all(|it| it.failure.is_none()))
        {
            let transcripts = Vec::from_iter(outcomes.iter().map(|outcome| outcome.transcript.as_str())).join("\n");
            let compared = compare(&folder.join(short_name.with_extension("txt")), &transcripts, arguments.accept);
            outcomes.extend(compared.err().map(|error| failure("the snapshot matches", error)));
        }
        let mut last_report = None;
        for Outcome { title, transcript, failure } in outcomes {
            failed += usize::from(failure.is_some());
            results.push(json!({ "file": file, "test": title, "ok": failure.is_none(), "diagnostics": failure.as_ref().map_or(Vec::new(), findings) }));
            if !arguments.json {
                say(&printable(&format!("{}  {file}: {title}", if failure.is_some() { "FAIL" } else { "ok  " })))?;
                // An error in the rules fails every test alike, and is shown once.
                if let Some(error) = failure.filter(|error| last_report.replace(error.report()) != Some(error.report())) {
                    transcript
                        .split_once('\n')
                        .iter()
                        .filter(|(_, steps)| !steps.is_empty())
                        .try_for_each(|(_, steps)| say(steps))?;
                    complain(&error);
                }
            }
        }
    }
    let passed = results.len() - failed;
    say(&if arguments.json {
        json!({ "passed": passed, "failed": failed, "tests": results }).to_string()
    } else {
        format!("{passed} passed, {failed} failed")
    })?;
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// Each rule file under a path, with its name from there down.
fn rule_files(path: &str) -> Result<Vec<(String, PathBuf)>, Error> {
    let root = Path::new(path);
    if !root.is_dir() {
        return Ok(vec![(path.into(), root.file_name().unwrap_or_default().into())]);
    }
    let (mut found, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        let entries = folder.read_dir().map_err(|error| Problem::new(format!("cannot read {}: {error}", folder.display())))?;
        for entry in entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rules") {
                found.push((
                    path.strip_prefix("./").unwrap_or(&path).display().to_string(),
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

fn compare(snapshot: &Path, transcripts: &str, accept: bool) -> Result<(), Error> {
    if accept {
        snapshot.parent().map(std::fs::create_dir_all);
        return disk::write(snapshot, transcripts);
    }
    let accept = "if the new transcript is right, run again with --accept";
    let kept = disk::read(snapshot, limits::SAVE_BYTES).map_err(|why| Problem::new(why).hint(accept))?;
    let (mut old, mut new) = (kept.lines(), transcripts.lines());
    let pairs = std::iter::from_fn(|| Some((old.next(), new.next())).filter(|pair| *pair != (None, None)));
    match pairs.zip(1..).find(|((old, new), _)| old != new) {
        Some(((old, new), line)) => {
            let [old, new] = [old, new].map(|line| line.map_or("(the end)", str::trim));
            Err(Problem::new(format!("{} differs at line {line}\nwas: {old}\nnow: {new}", snapshot.display()))
                .hint(accept)
                .into())
        }
        None => Ok(()),
    }
}
