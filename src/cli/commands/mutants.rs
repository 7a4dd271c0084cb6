//! `houserules test --mutants`.

use houserules::analysis::{MutantSearch, MutationReport, Survivor};
use houserules::words::{counted, grouped};
use houserules::{Cancel, Replay};

use crate::cli::disk::Disk;
use crate::cli::output::{Failure, progress_bar};

/// A longer game is not written out, and only the JSON has its moves.
const MOST_MOVES_SHOWN: usize = 12;

/// Runs the tests of some files on each small edit to their rules.
pub fn search_for_survivors(
    names: &[String],
    has_snapshots: bool,
) -> Result<MutationReport, Failure> {
    let mut search = MutantSearch::new(Disk);
    if has_snapshots {
        search = search.comparing_transcripts();
    }
    let bar = progress_bar(0, "{human_pos}/{human_len} edits, {eta} left")?;
    let report = search.run(names, &Cancel::default(), |edits| {
        bar.set_length(edits as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    Ok(report?)
}

/// Whether an edit that is known to change play has gone unnoticed.
pub fn has_gaps(report: &MutationReport) -> bool {
    report
        .survivors
        .iter()
        .any(|survivor| survivor.replay.is_some())
}

pub fn mutation_text(report: &MutationReport) -> String {
    if report.tried == 0 {
        return "\nThere is nothing to edit. Name a game's own file, or one that uses it by its path.".into();
    }
    let (harmful, doubtful): (Vec<_>, Vec<_>) =
        report.survivors.iter().partition(|it| it.replay.is_some());
    let mut text = String::new();
    if !doubtful.is_empty() {
        text += "\nNo test notices these edits, and no game was found in which one could:\n";
        text.extend(doubtful.iter().copied().map(describe));
    }
    if !harmful.is_empty() {
        text += "\nNo test notices these edits, which change play:\n";
        text.extend(harmful.iter().copied().map(describe));
    }

    let noticed = grouped((report.tried - report.survivors.len()) as u64);
    text += &format!(
        "\nThe tests notice {noticed} of {}.",
        counted(report.tried, "small edit")
    );
    if !harmful.is_empty() {
        text += &format!(
            " At least {} of the rest change play: `houserules pin GAME FILE` writes tests for such edits.",
            grouped(harmful.len() as u64)
        );
    }
    text
}

fn describe(survivor: &Survivor) -> String {
    let Survivor {
        file,
        line,
        column,
        rule,
        original,
        edited,
        ..
    } = survivor;
    let mut text = format!("  {file}:{line}:{column}: in {rule}, `{original}` ");
    if edited.is_empty() {
        text += "is taken out\n";
    } else {
        text += &format!("becomes `{edited}`\n");
    }
    if let Some(replay) = &survivor.replay {
        text += &format!("    to notice it: {}\n", advice(replay, &survivor.step));
    }
    text
}

/// What a test would have to do.
fn advice(replay: &Replay, step: &Option<String>) -> String {
    let mut parts = Vec::new();
    match &replay.test {
        Some(test) => parts.push(format!("start where \"{test}\" is once it is set up")),
        None if replay.seed != 0 => parts.push(format!("`seed {}`", replay.seed)),
        None => {}
    }
    match replay.moves.len() {
        0 => {}
        1..=MOST_MOVES_SHOWN => parts.push(format!("`{}`", replay.moves.join("; "))),
        count => parts.push(format!("{}, which --json lists", counted(count, "move"))),
    }
    parts.extend(step.iter().map(|step| format!("`{step}`")));
    if parts.is_empty() {
        return "start a game".into();
    }
    parts.join(", then ")
}
