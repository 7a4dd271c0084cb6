//! Writes tests that pin what some rules mean.
//!
//! A condition is pinned both ways if a test fails when it is made always true, and another when it
//! is made always false. So the tests are chosen to kill mutants, among the games that the explorer
//! has found (`selection`). Each game is then shortened, and expects just what tells the real rules
//! from its mutants (`drafting`). `gaps` says what no game has reached.

mod drafting;

mod gaps;
mod selection;
mod writing;

use std::fmt;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use serde::Serialize;

use super::mutation::{References, edits_to};
use crate::game::{Error, Game};
use crate::link::RuleSet;
use crate::model::{Cancel, FileId};
pub use gaps::PinGap;
use writing::PinnedTest;

/// Each edit takes a compilation, so in a very large game only so many are tried, evenly spread.
const MOST_EDITS: usize = 1200;

/// Tests that pin what the rules of a game mean, as [`pin`] has written them.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Pins {
    #[serde(skip)]
    tests: Vec<PinnedTest>,
    /// How many small edits to the rules were tried.
    pub edits: usize,
    /// How many of them make one of the tests fail.
    pub noticed: usize,
    /// What no game was found to reach, in the order of the files.
    pub unreached: Vec<PinGap>,
}

impl Pins {
    /// The title of each test.
    pub fn titles(&self) -> Vec<&str> {
        self.tests.iter().map(|test| test.title.as_str()).collect()
    }

    /// The tests as part of a rule file that uses the game. `added_files` says how that file names
    /// those that are on top of the game.
    pub fn text(&self, added_files: &[String]) -> String {
        let blocks: Vec<String> = self
            .tests
            .iter()
            .map(|test| test.block(added_files))
            .collect();
        blocks.join("\n")
    }
}

impl fmt::Debug for Pins {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Pins")
            .field("titles", &self.titles())
            .finish_non_exhaustive()
    }
}

/// Writes a few short tests that between them take each condition of a game both ways and at its
/// boundary. The game must not have begun. The same arguments give the same tests.
///
/// The rules that are pinned are those on top of the game, and those in files that are not bundled.
/// If there are none, they are the game's own. `progress` is called for each step of the work, with
/// the number of them all.
pub fn pin(game: &Game, cancel: &Cancel, progress: impl Fn(usize) + Sync) -> Result<Pins, Error> {
    if game.input_count() > 0 {
        let error = Error::of_input("tests are written from the start of a game");
        return Err(error.with_hint("leave the moves out"));
    }
    let files = pinned_files(&game.build().set);
    let mut edits = edits_to(game.build(), &files);
    let stride = edits.len().div_ceil(MOST_EDITS).max(1);
    edits = edits.into_iter().step_by(stride).collect();

    let references = References::explore(game, &files, cancel)?;
    let kills = references.kills(&edits, cancel, &|| progress(edits.len()))?;
    let chosen = selection::select(&references, &edits, &kills);
    let draft = |chosen| drafting::draft(chosen, &references, &edits, cancel);
    let mut tests: Vec<PinnedTest> = chosen.par_iter().filter_map(draft).collect();
    Error::unless_cancelled(cancel)?;
    writing::put_in_order(&mut tests);

    Ok(Pins {
        edits: kills.iter().flatten().count(),
        noticed: tests.iter().map(|test| test.kills).sum(),
        unreached: gaps::gaps(game.build(), &files, &references.unreached),
        tests,
    })
}

fn pinned_files(set: &RuleSet) -> Vec<FileId> {
    let added = set.files_laid_from(0);
    let mut files: Vec<FileId> = set.sources.files().collect();
    files.retain(|file| added.contains(file) || !set.is_bundled(*file));
    if files.is_empty() {
        set.own_files()
    } else {
        files
    }
}
