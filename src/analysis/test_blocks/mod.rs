//! Runs the `test` blocks of a rule file, and writes their transcripts.
//!
//! ```text
//! test "a Pawn cannot go three cells" {
//!   start white Ka1 Pe2       // `settings` applies the lines that set the game up.
//!   refuse e2e5               // `steps` runs the rest.
//! }
//! ```
//!
//! `coverage` keeps track of the rules that the tests have made act.

mod coverage;
mod settings;
mod steps;

use std::collections::HashSet;
use std::sync::Arc;

use crate::game::{Build, Error, Game, Setup};
use crate::link::{Files, RuleSet, Shelf};
use crate::model::FileId;
use crate::syntax::{TestDecl, TestStep};
use crate::types::Probe;
pub use coverage::Coverage;

/// What came of one test.
pub struct TestResult {
    pub title: String,
    /// The moves, the rules that fired, and the position that they led to.
    pub transcript: String,
    pub failure: Option<Error>,
}

/// Runs each test of a file, with that file as the game, and adds what they reach to `coverage`.
pub fn run_tests(
    file: &str,
    files: &Arc<dyn Files>,
    coverage: &mut Coverage,
) -> Result<Vec<TestResult>, Error> {
    let suite = TestSuite::load(file, Shelf::default(), files)?;
    // A file with no tests must still start, and its rules are listed as unreached.
    if suite.set.tests.is_empty() {
        match suite.start_game(suite.setup.clone(), &[]) {
            Ok(game) => coverage.declare_rules(&game),
            Err(error) if suite.set.players().is_some() => return Err(error),
            // A file with no players is only for other files to use.
            Err(_) => {}
        }
    }

    let mut results = Vec::new();
    for test in &suite.set.tests {
        results.push(suite.run(test, coverage));
    }
    Ok(results)
}

/// The places, as `file:line`, that the tests of some of a game's files reach. These include each
/// `if` and each line of movement.
///
/// What applies with other rules or seats need not apply at this table, so `at_this_table` leaves
/// out the tests that change those.
pub fn reached_by_tests(game: &Game, tested: &[FileId], at_this_table: bool) -> HashSet<String> {
    let mut coverage = Coverage::default();
    for &file in tested {
        let name = &game.build.set.sources.get(file).name;
        // A file that cannot be loaded alone has no tests that reach anything.
        let Ok(mut suite) = TestSuite::load(name, game.shelf.clone(), &game.files) else {
            continue;
        };
        suite.setup.staging.covered = true;

        for test in &suite.set.tests {
            if at_this_table && settings::changes_the_table(test) {
                continue;
            }
            // What a test reaches counts even if the test then fails.
            suite.run(test, &mut coverage);
        }
    }
    coverage.into_reached()
}

/// The tests of one file, and what it takes to start a game for each.
struct TestSuite<'f> {
    set: RuleSet,
    /// The setup before a test's own settings.
    setup: Setup,
    shelf: Shelf,
    files: &'f Arc<dyn Files>,
}

impl<'f> TestSuite<'f> {
    fn load(
        file: &str,
        mut shelf: Shelf,
        files: &'f Arc<dyn Files>,
    ) -> Result<TestSuite<'f>, Error> {
        let set = Build::gather(file, &[], &mut shelf, &**files)?;
        // If there are tests, problems are left to them, since one may bring a rule that is needed.
        if set.tests.is_empty() && !set.problems.is_empty() {
            return Err(Error::new(set.problems, &set.sources));
        }

        let mut setup = Setup::new(file);
        setup.staging.from = set.file.map(|file| set.sources.get(file).name.clone());
        Ok(TestSuite {
            set,
            setup,
            shelf,
            files,
        })
    }

    fn run(&self, test: &TestDecl, coverage: &mut Coverage) -> TestResult {
        let mut transcript = format!("test \"{}\"\n", test.title);
        let outcome = self.play(test, &mut transcript, coverage);
        TestResult {
            title: test.title.clone(),
            transcript,
            failure: outcome.err(),
        }
    }

    fn play(
        &self,
        test: &TestDecl,
        transcript: &mut String,
        coverage: &mut Coverage,
    ) -> Result<(), Error> {
        let setup = settings::apply_settings(test, self.setup.clone(), transcript)
            .map_err(|problem| Error::new(vec![problem], &self.set.sources))?;
        let game = self.start_game(setup, &test.steps)?;
        steps::run_steps(game, &test.steps, transcript, coverage)
    }

    /// Starts a game that has a probe compiled for each `expect` and `given`, in their order.
    fn start_game(&self, setup: Setup, steps: &[TestStep]) -> Result<Game, Error> {
        let probes: Vec<Probe> = steps.iter().filter_map(probe_for).collect();
        let mut shelf = self.shelf.clone();
        let set = Build::link(&setup, &[], &mut shelf, &**self.files)?;
        let build = Build::checked(set, &setup, &probes)?;
        Game::begin(setup, shelf, self.files.clone(), build)
    }
}

fn probe_for(step: &TestStep) -> Option<Probe> {
    match step {
        TestStep::Expect(condition) => Some(Probe::Condition(condition.clone())),
        TestStep::Given(statement) => Some(Probe::Statement(statement.clone())),
        TestStep::Refuse(_) | TestStep::Moves(_) => None,
    }
}
