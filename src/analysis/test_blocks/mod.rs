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
mod script;
mod settings;
mod steps;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use crate::game::{Error, Game, Recipe, Setup};
use crate::link::{Addition, Files, RuleSet, Shelf};
use crate::model::{Cancel, FileId};
use crate::syntax::{TestDecl, TestStep};
use crate::types::Probe;

use coverage::Coverage;
pub use coverage::UnreachedRule;
pub use script::{play_script, run_last_test};

/// What came of one `test` block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// The words after `test`.
    pub title: String,
    /// A line with the title, then the moves, the rules that fired, and the position that they led
    /// to. It is for people to read, and its wording may change with any release.
    pub transcript: String,
    /// Why the test failed, if it did.
    pub failure: Option<Error>,
}

/// Runs the `test` blocks of rule files, and keeps track of the rules that they have made act.
pub struct TestRunner {
    files: Arc<dyn Files>,
    coverage: Coverage,
}

impl TestRunner {
    /// A runner that looks in `files` before the bundled ones.
    pub fn new(files: impl Files + 'static) -> TestRunner {
        TestRunner {
            files: Arc::new(files),
            coverage: Coverage::default(),
        }
    }

    /// Runs each test in the file of that name, with that file as the game.
    ///
    /// A test that fails is a result. An error means that the file could not be loaded, or that the
    /// work was cancelled.
    pub fn run(&mut self, file: &str, cancel: &Cancel) -> Result<Vec<TestResult>, Error> {
        let mut suite = TestSuite::load(Recipe::new(Setup::new(file), self.files.clone()))?;
        // A file with no tests must still start, and its rules are listed as unreached.
        if suite.set.tests.is_empty() {
            match suite.start_game(suite.recipe.clone()) {
                Ok(game) => self.coverage.declare_rules(&game),
                Err(error) if suite.set.players().is_some() => return Err(error),
                // A file with no players is only for other files to use.
                Err(_) => {}
            }
        }

        let mut results = Vec::new();
        for test in &suite.set.clone().tests {
            Error::unless_cancelled(cancel)?;
            results.push(suite.run(test, Some(&mut self.coverage)));
        }
        Ok(results)
    }

    /// The rules of the files run so far that have done nothing in any test, by file and line.
    pub fn unreached_rules(&self) -> Vec<UnreachedRule> {
        self.coverage.unreached()
    }
}

impl fmt::Debug for TestRunner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TestRunner").finish_non_exhaustive()
    }
}

/// The places, as `file:line`, that the tests of some of a game's files reach. These include each
/// `if` and each line of movement.
///
/// What applies with other rules or seats need not apply at this table, so `at_this_table` leaves
/// out the tests that change those.
pub fn reached_by_tests(
    game: &Game,
    tested: &[FileId],
    at_this_table: bool,
    cancel: &Cancel,
) -> HashSet<String> {
    let mut coverage = Coverage::default();
    for &file in tested {
        let name = &game.build().set.sources.get(file).name;
        let mut recipe = Recipe::new(Setup::new(name), game.build().recipe.files.clone());
        recipe.shelf = game.build().recipe.shelf.clone();
        recipe.covers_conditions = true;
        // A file that cannot be loaded alone has no tests that reach anything.
        let Ok(mut suite) = TestSuite::load(recipe) else {
            continue;
        };
        for test in &suite.set.clone().tests {
            if cancel.is_cancelled() {
                break;
            }
            if at_this_table && settings::changes_the_table(test) {
                continue;
            }
            // What a test reaches counts even if the test then fails.
            suite.run(test, Some(&mut coverage));
        }
    }
    coverage.into_reached()
}

/// The tests of one file, and what it takes to start a game for each.
pub struct TestSuite {
    pub set: Arc<RuleSet>,
    /// The recipe before a test's own settings.
    pub recipe: Recipe,
    /// The file linked with each list of rules that a test has asked for. Linking parses every test
    /// of the file, so it must not be done for each.
    linked: HashMap<Vec<String>, Result<LinkedFile, Error>>,
}

#[derive(Clone)]
struct LinkedFile {
    set: Arc<RuleSet>,
    shelf: Arc<Shelf>,
}

impl TestSuite {
    pub fn load(mut recipe: Recipe) -> Result<TestSuite, Error> {
        let set = Arc::new(recipe.link_despite_problems()?);
        let linked = if set.problems.is_empty() {
            let shelf = recipe.shelf.clone();
            Ok(LinkedFile {
                set: set.clone(),
                shelf,
            })
        } else {
            Err(Error::new(set.problems.clone(), &set.sources))
        };
        // If there are tests, problems are left to them, since one may bring a rule that is needed.
        if set.tests.is_empty()
            && let Err(error) = linked
        {
            return Err(error);
        }
        Ok(TestSuite {
            set,
            recipe,
            linked: HashMap::from([(Vec::new(), linked)]),
        })
    }

    pub fn run(&mut self, test: &TestDecl, coverage: Option<&mut Coverage>) -> TestResult {
        let mut transcript = format!("test \"{}\"\n", test.title);
        let outcome = self.play(test, &mut transcript, coverage);
        TestResult {
            title: test.title.clone(),
            transcript,
            failure: outcome.err(),
        }
    }

    fn play(
        &mut self,
        test: &TestDecl,
        transcript: &mut String,
        coverage: Option<&mut Coverage>,
    ) -> Result<(), Error> {
        let mut recipe = settings::apply_settings(test, self.recipe.clone(), transcript)
            .map_err(|problem| Error::new(vec![problem], &self.set.sources))?;
        // Each `expect` and `given` has a probe compiled for it, in their order.
        recipe.probes = test.steps.iter().filter_map(probe_for).collect();
        let mut game = self.start_game(recipe)?;
        let outcome = steps::run_steps(&mut game, &test.steps, transcript);
        if let Some(coverage) = coverage {
            coverage.record_game(&game);
        }
        outcome
    }

    fn start_game(&mut self, mut recipe: Recipe) -> Result<Game, Error> {
        // The rules that a test brings are looked for beside its file.
        let from = self.set.file.map(|file| &self.set.sources.get(file).name);
        for name in &recipe.setup.with {
            recipe.additions.push(Addition::File {
                name: name.clone(),
                from: from.cloned(),
            });
        }

        let known = self.linked.entry(recipe.setup.with.clone());
        let linked = known.or_insert_with(|| {
            let set = Arc::new(recipe.link()?);
            let shelf = recipe.shelf.clone();
            Ok(LinkedFile { set, shelf })
        });
        let LinkedFile { set, shelf } = linked.clone()?;
        recipe.shelf = shelf;
        let seed = recipe.setup.seed;
        Game::begin(recipe.build_from(set)?, seed)
    }
}

/// The code of those of a game's own tests that need no other rules or seats.
pub fn probes_of_tests(set: &RuleSet) -> Vec<Probe> {
    let tests = set
        .tests
        .iter()
        .filter(|test| !settings::changes_the_table(test));
    tests
        .flat_map(|test| &test.steps)
        .filter_map(probe_for)
        .collect()
}

fn probe_for(step: &TestStep) -> Option<Probe> {
    match step {
        TestStep::Expect(condition) => Some(Probe::Condition(condition.clone())),
        TestStep::Given(statement) => Some(Probe::Statement(statement.clone())),
        TestStep::ExpectMoves(..) | TestStep::Refuse(_) | TestStep::Moves(_) => None,
    }
}
