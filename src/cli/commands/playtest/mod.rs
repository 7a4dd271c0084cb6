//! `houserules playtest`.

mod files;
mod parts;
mod replay;

use std::slice;
use std::sync::{Mutex, PoisonError};

use houserules::Error;
use houserules::analysis::{Entrant, PlaytestComparison, PlaytestReport, PlaytestResults};
use houserules::words::printable;
use serde::Serialize;

use crate::cli::arguments::{Chosen, PlaytestArguments};
use crate::cli::interrupt;
use crate::cli::output::{Done, Failure, page_width, progress_bar, say, say_json, warn};
use crate::cli::render::{playtest_text, rule_sets_text};
use files::CsvFile;

const PROGRESS_LEGEND: &str =
    "{human_pos}/{human_len} games, {eta} left. Ctrl-C reports those so far.";

/// A script that tries several bots with one `--level` may read both streams as one, so with
/// `--json` the warnings are a field.
#[derive(Serialize)]
struct JsonWithWarnings<'w, T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'w [String],
}

/// A playtest that has been played, here or in parts.
struct Finished {
    results: PlaytestResults,
    figures: Figures,
    /// For each set of rules, the command that plays its games again.
    commands: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Figures {
    One(Box<PlaytestReport>),
    Several(PlaytestComparison),
}

impl Figures {
    fn of(results: &PlaytestResults) -> Figures {
        match results.comparison() {
            Some(comparison) => Figures::Several(comparison),
            None => Figures::One(Box::new(results.first_report())),
        }
    }

    /// The report on each set of rules.
    fn reports(&self) -> &[PlaytestReport] {
        match self {
            Figures::One(report) => slice::from_ref(report),
            Figures::Several(comparison) => &comparison.reports,
        }
    }
}

pub fn playtest(arguments: &PlaytestArguments) -> Done {
    // It is better to hear of a bad path now than after the last game.
    files::check_paths(arguments)?;
    if arguments.merge {
        let merged = parts::merge(&arguments.rule_sets.names)?;
        return present(arguments, &merged, None);
    }

    let started = arguments.rule_sets.start();
    let started = started.map_err(|error| json_for_rules(arguments).unwrap_or(error))?;
    let (chosen, entrants): (Vec<_>, Vec<_>) = started.into_iter().unzip();
    for entrant in &entrants {
        arguments.bots.check_count(&entrant.game)?;
    }
    if !arguments.json {
        for warning in arguments.warnings() {
            warn(&warning);
        }
    }
    if let Some(number) = arguments.replay {
        let ([chosen], [entrant]) = (&chosen[..], &entrants[..]) else {
            let error = Error::of_input("--replay shows a game under one set of rules");
            return Err(error.with_hint("name only that one").into());
        };
        return replay::show_game(arguments, chosen, &entrant.game, number);
    }

    let csv = Mutex::new(CsvFile::create(arguments, &entrants)?);
    let finished = run_with_progress(arguments, &chosen, entrants, &csv)?;
    let csv = csv.into_inner().unwrap_or_else(PoisonError::into_inner);
    present(arguments, &finished, csv)
}

/// Explains why the rules would not load, if a JSON file has been named as a game.
fn json_for_rules(arguments: &PlaytestArguments) -> Option<Error> {
    let mut names = arguments.rule_sets.names.iter();
    let name = names.find(|name| name.to_lowercase().ends_with(".json"))?;
    let hint = if arguments.json && arguments.rule_sets.names[0] != *name {
        format!("to keep the figures in a file, write `--json > {name}`")
    } else {
        "to join the parts of a playtest, add --merge".into()
    };
    Some(Error::of_input(format!("{name} is not a rule file")).with_hint(&hint))
}

fn run_with_progress(
    arguments: &PlaytestArguments,
    chosen: &[Chosen],
    entrants: Vec<Entrant>,
    csv: &Mutex<Option<CsvFile>>,
) -> Result<Finished, Failure> {
    let cancel = interrupt::as_cancel()?;
    let bar = progress_bar(arguments.own_games(), PROGRESS_LEGEND)?;
    let played = arguments.playtest().run_each(entrants, &cancel, |games| {
        bar.inc(1);
        // Threads that play quick games would wait for each other at the lock.
        if arguments.csv.is_some()
            && let Some(csv) = &mut *csv.lock().unwrap_or_else(PoisonError::into_inner)
        {
            csv.add(games);
        }
    });
    bar.finish_and_clear();
    let results = played.map_err(|error| with_command(error, chosen))?;

    let figures = Figures::of(&results);
    let mut commands = Vec::new();
    for (chosen, report) in chosen.iter().zip(figures.reports()) {
        commands.push(arguments.command(chosen, report));
    }
    Ok(Finished {
        results,
        figures,
        commands,
        warnings: arguments.warnings(),
    })
}

/// Gives a fault the command that shows the game in which it was met.
fn with_command(error: Error, chosen: &[Chosen]) -> Failure {
    Failure::Game(error.with_command(|replay| {
        let is_its_start = |it: &&Chosen| it.is_start_of(replay);
        let start = chosen.iter().find(is_its_start).unwrap_or(&chosen[0]);
        start.command_for(replay)
    }))
}

/// Writes the files that were asked for, and gives the figures even if one could not be written.
fn present(arguments: &PlaytestArguments, finished: &Finished, csv: Option<CsvFile>) -> Done {
    let (written, failure) = files::write(arguments, finished, csv);
    let said = if arguments.shard.is_some() {
        parts::say_part(finished)
    } else if arguments.json {
        say_json(&finished.json())
    } else {
        let mut text = finished.text();
        for path in written {
            text += &format!("Wrote {}.\n", path.display());
        }
        say(&printable(&text))
    };
    match failure {
        Some(error) => Err(error.into()),
        None => said,
    }
}

impl Finished {
    fn text(&self) -> String {
        let mut text = match &self.figures {
            Figures::One(report) => playtest_text(report, page_width()),
            Figures::Several(comparison) => rule_sets_text(comparison, page_width()),
        };
        // There may be dozens of sets of rules, and one command shows the pattern for all.
        let again = self.commands.last().map_or("", String::as_str);
        if let [_, .., last] = self.results.entrants() {
            text += &format!("To see game N of {}: {again} --replay N\n", last.label);
        } else {
            text += &format!("\nTo see game N: {again} --replay N\n");
        }
        text
    }

    fn json(&self) -> impl Serialize {
        JsonWithWarnings {
            result: &self.figures,
            warnings: &self.warnings,
        }
    }
}
