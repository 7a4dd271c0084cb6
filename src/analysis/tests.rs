//! Runs `test` blocks, and writes their transcripts.

use std::sync::Arc;

use crate::game::{Build, Detail, Error, Game, Setup};
use crate::link::{Files, Shelf};
use crate::model::{Problem, Span};
use crate::syntax::{Name, Test, TestStep};
use crate::types::{CheckedProbe, Probe};
use crate::vm::Mark;

pub struct Outcome {
    pub title: String,
    /// The moves, the rules that fired, and the position that they led to.
    pub transcript: String,
    pub failure: Option<Error>,
}

/// Runs each test of a file, with that file as the game.
pub fn run_tests(file: &str, files: &Arc<dyn Files>) -> Result<Vec<Outcome>, Error> {
    let mut shelf = Shelf::default();
    let set = Build::gather(&Setup::new(file), &[], &mut shelf, &**files)?;
    // A test may bring a rule that the file needs.
    if set.tests.is_empty() && !set.problems.is_empty() {
        return Err(Error::new(set.problems, &set.sources));
    }
    let mut setup = Setup::new(file);
    setup.staging.from = set.file.map(|file| set.sources.get(file).name.clone());
    let located = |problem| Error::new(vec![problem], &set.sources);
    let run = |test: &Test| {
        let mut transcript = format!("test \"{}\"\n", test.title);
        let failure = settings(test, setup.clone(), &mut transcript).map_err(located).and_then(|(setup, steps)| {
            let mut run =
                Run { game: start(setup, steps, shelf.clone(), files)?, transcript: &mut transcript, told: 1, probes: 0 };
            let result = steps.iter().try_for_each(|step| run.step(step));
            run.finish().and(result)
        });
        Outcome { title: test.title.clone(), transcript, failure: failure.err() }
    };
    Ok(set.tests.iter().map(run).collect())
}

/// Reads the lines at the top of a test that set the game up, and gives the steps after them.
fn settings<'t>(test: &'t Test, mut setup: Setup, transcript: &mut String) -> Result<(Setup, &'t [TestStep]), Problem> {
    let mut steps = &test.steps[..];
    while let [TestStep::Line(Name { text, span }), rest @ ..] = steps {
        let (word, value) = text.split_once([' ', '\t']).map_or((text.as_str(), ""), |(word, value)| (word, value.trim()));
        let number = || value.parse::<u64>().map_err(|_| Problem::at(*span, format!("`{word}` needs a whole number")));
        match word {
            "with" => setup = setup.with(value.trim_matches('"')),
            "players" => setup = setup.players(number()? as usize),
            "seed" => setup = setup.seed(number()?),
            "stack" => setup.stack = Some(format!("{} {value}", setup.stack.unwrap_or_default())),
            "fen" => setup = setup.fen(value.trim_matches('"')),
            "start" => setup.staging.armies.push(value.into()),
            "set" => {
                let (option, value) = value
                    .split_once('=')
                    .ok_or_else(|| Problem::at(*span, "an option is set with `=`").hint("write it as in `set first=black`"))?;
                setup = setup.set(option, value);
            }
            _ => break,
        }
        *transcript += &format!("  {text}\n");
        steps = rest;
    }
    Ok((setup, steps))
}

fn start(setup: Setup, steps: &[TestStep], mut shelf: Shelf, files: &Arc<dyn Files>) -> Result<Game, Error> {
    let probe = |step: &TestStep| match step {
        TestStep::Expect(condition) => Some(Probe::Condition(condition.clone())),
        TestStep::Given(statement) => Some(Probe::Statement(statement.clone())),
        TestStep::Line(_) => None,
    };
    let build =
        Build::checked(Build::link(&setup, &[], &mut shelf, &**files)?, &setup, &Vec::from_iter(steps.iter().filter_map(probe)))?;
    Game::begin(setup, shelf, files.clone(), build)
}

struct Run<'t> {
    game: Game,
    transcript: &'t mut String,
    /// How much of the log is in the transcript.
    told: usize,
    /// How many probes have been run.
    probes: usize,
}

impl Run<'_> {
    fn write(&mut self, line: &str) {
        *self.transcript += format!("  {line}").trim_end();
        self.transcript.push('\n');
    }

    fn tell(&mut self) {
        let stories: Vec<_> =
            self.game.log[self.told..].iter().flat_map(|entry| self.game.story(entry, None, Detail::Test)).collect();
        stories.iter().for_each(|line| self.write(line));
        self.told = self.game.log.len();
    }

    fn failure(&self, span: Span, message: String, hint: Option<String>) -> Error {
        self.game.build.error(Problem::at(span, message).maybe_hint(hint))
    }

    fn step(&mut self, step: &TestStep) -> Result<(), Error> {
        let set = self.game.build.set.clone();
        let result = match step {
            TestStep::Line(line) => self.line(line),
            TestStep::Given(statement) => {
                self.write(&format!("given {}", set.sources.text(statement.span)));
                self.game.run_probe(self.probes)
            }
            TestStep::Expect(condition) => {
                self.write(&format!("expect {}", set.sources.text(condition.span)));
                self.expect(condition.span)
            }
        };
        self.probes += usize::from(!matches!(step, TestStep::Line(_)));
        self.tell();
        result
    }

    fn expect(&mut self, span: Span) -> Result<(), Error> {
        let values = self.game.probe(self.probes, None, None)?;
        if matches!(values[0], Mark::Word(1)) {
            return Ok(());
        }
        let Build { rules, set, .. } = &self.game.build;
        let found = match (&rules.probes[self.probes], values.get(1)) {
            (CheckedProbe::Value(_, _, Some((span, term))), Some(value)) => {
                Some(format!("`{}` is {}", set.sources.text(*span), self.game.value(term.ty, value)))
            }
            _ => None,
        };
        Err(self.failure(span, "this expectation does not hold".into(), found))
    }

    fn line(&mut self, Name { text, span }: &Name) -> Result<(), Error> {
        // An error in the rules points at the rules. Any other points at the test.
        let at_line = |run: &Self, error: Error| match error.first() {
            Problem { marks, message, hint, .. } if marks.is_empty() => run.failure(*span, message.clone(), hint.clone()),
            _ => error,
        };
        let Some(attempt) = text.strip_prefix("refuse ") else {
            return self.game.play(text).map_err(|error| at_line(self, error));
        };
        let (attempt, rule) = attempt.rsplit_once(" by ").map_or((attempt, None), |(attempt, rule)| (attempt, Some(rule.trim())));
        let error = match self.game.play(attempt) {
            Ok(()) => return Err(self.failure(*span, format!("`{attempt}` was allowed"), None)),
            Err(error) => error,
        };
        // A slip of the pen is refused too, and must not pass for the rules at work.
        if !error.first().marks.is_empty() || error.is_unreadable() {
            return Err(at_line(self, error));
        }
        self.write(&format!("refuse {attempt}: {error}"));
        match rule.filter(|&rule| error.rule() != Some(rule)) {
            Some(rule) => {
                Err(self.failure(*span, format!("`{attempt}` was refused, but not by `{rule}`"), Some(error.to_string())))
            }
            None => Ok(()),
        }
    }

    fn finish(&mut self) -> Result<(), Error> {
        let view = self.game.view_of(None)?;
        let picture = self.game.picture(&view, false);
        self.write("");
        picture.lines().for_each(|line| self.write(line));
        if view.over {
            self.write(&self.game.result());
        }
        Ok(())
    }
}
