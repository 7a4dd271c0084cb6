//! The page and the spreadsheet that a playtest writes.

use std::path::Path;

use houserules::Error;
use houserules::analysis::{Entrant, GameOutcome};

use super::{Figures, Finished};
use crate::cli::arguments::PlaytestArguments;
use crate::cli::disk::{self, PendingFile};
use crate::cli::render::{GameRows, is_playtest_csv};
use crate::sheets::{SheetKind, comparison_page, report_page};

/// The rows go to the disk as games end, so that memory does not grow with their number.
pub struct CsvFile {
    rows: GameRows,
    file: PendingFile,
}

impl CsvFile {
    pub fn create(
        arguments: &PlaytestArguments,
        entrants: &[Entrant],
    ) -> Result<Option<CsvFile>, Error> {
        let Some(path) = &arguments.csv else {
            return Ok(None);
        };
        let rows = GameRows::new(entrants, arguments.own_shard());
        let mut file = PendingFile::create(path)?;
        file.append(&rows.heading());
        Ok(Some(CsvFile { rows, file }))
    }

    pub fn add(&mut self, games: &[GameOutcome]) {
        self.file.append(&self.rows.add(games));
    }

    fn commit(mut self) -> Result<(), Error> {
        self.file.append(&self.rows.rest());
        self.file.commit()
    }
}

pub fn check_paths(arguments: &PlaytestArguments) -> Result<(), Error> {
    if let Some(path) = &arguments.html {
        check_page_path(path, arguments)?;
    }
    if let Some(path) = &arguments.csv {
        check_csv_path(path, arguments)?;
    }
    Ok(())
}

fn check_page_path(path: &Path, arguments: &PlaytestArguments) -> Result<(), Error> {
    disk::check_output(path, arguments.force, |text| {
        SheetKind::Playtest.opens(text)
    })
}

fn check_csv_path(path: &Path, arguments: &PlaytestArguments) -> Result<(), Error> {
    if arguments.html.as_deref() == Some(path) {
        let error = Error::of_input("--html and --csv name the same file");
        return Err(error.with_hint("give each its own"));
    }
    disk::check_output(path, arguments.force, is_playtest_csv)
}

/// Writes each file that it can. It gives their paths, and the error of one that it could not.
pub fn write<'a>(
    arguments: &'a PlaytestArguments,
    finished: &Finished,
    csv: Option<CsvFile>,
) -> (Vec<&'a Path>, Option<Error>) {
    let mut written = Vec::new();
    let mut failure = None;
    let mut note = |path: &'a Path, result| match result {
        Ok(()) => written.push(path),
        Err(error) => failure = Some(error),
    };
    if let Some(path) = &arguments.html {
        note(path, write_page(path, arguments, finished));
    }
    if let Some(path) = &arguments.csv
        && let Some(csv) = csv
    {
        note(path, write_csv(path, arguments, finished, csv));
    }
    (written, failure)
}

fn write_page(
    path: &Path,
    arguments: &PlaytestArguments,
    finished: &Finished,
) -> Result<(), Error> {
    check_some_ended(path, finished)?;
    // Something else may have been put there while the games were played.
    check_page_path(path, arguments)?;

    let entrants = finished.results.entrants();
    let commands = &finished.commands;
    let page = match &finished.figures {
        Figures::One(report) => report_page(report, &entrants[0].game, &commands[0]),
        Figures::Several(comparison) => comparison_page(comparison, entrants, commands),
    };
    disk::write(path, &page)
}

fn write_csv(
    path: &Path,
    arguments: &PlaytestArguments,
    finished: &Finished,
    csv: CsvFile,
) -> Result<(), Error> {
    check_some_ended(path, finished)?;
    check_csv_path(path, arguments)?;
    csv.commit()
}

fn check_some_ended(path: &Path, finished: &Finished) -> Result<(), Error> {
    let report = &finished.figures.reports()[0];
    if report.games > 0 || report.requested == 0 {
        return Ok(());
    }
    let path = path.display();
    Err(Error::of_input(format!(
        "no game had ended, so {path} was not written"
    )))
}
