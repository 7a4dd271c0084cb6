//! Runs the test that the cursor is in.

use super::{Analysis, Finding};
use crate::analysis::TestSuite;
use crate::game::{Recipe, Setup};
use crate::model::{Span, printable};
use crate::syntax::{DeclarationKind, TestDecl};

/// What came of running one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestRun {
    /// The words after `test`.
    pub title: String,
    /// The moves, the rules that fired, and the position that they led to.
    pub transcript: String,
    /// Why it failed. It passed if there is nothing here.
    pub failures: Vec<Finding>,
}

impl Analysis {
    /// Runs the test that an offset is in, if it is in one.
    pub fn run_test(&self, offset: usize) -> Option<TestRun> {
        let test = self.declarations().into_iter().find_map(|declaration| {
            let is_there = (declaration.whole.start as usize..=declaration.whole.end as usize)
                .contains(&offset);
            match declaration.kind {
                DeclarationKind::Test(test) if is_there => Some(test),
                _ => None,
            }
        })?;

        let mut run = TestRun {
            title: test.title.clone(),
            transcript: String::new(),
            failures: Vec::new(),
        };
        let recipe = Recipe::new(Setup::new(self.path()), self.recipe.files.clone());
        let failure = match TestSuite::load(recipe) {
            Ok(mut suite) => {
                // The suite numbers its files in its own way, so its own copy of the test is run.
                let set = suite.set.clone();
                let first_line = |test: &TestDecl| test.line_spans().next().map(Span::range);
                let own = set
                    .tests
                    .iter()
                    .find(|own| own.title == test.title && first_line(own) == first_line(&test))?;
                let result = suite.run(own, None);
                run.transcript = printable(&result.transcript);
                result.failure
            }
            Err(error) => Some(error),
        };
        if let Some(error) = failure {
            run.failures = self.findings_of(error.problems(), error.sources());
        }
        Some(run)
    }
}
