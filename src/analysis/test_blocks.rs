//! Runs `test` blocks, and writes their transcripts.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::conditions::{Kind, gates};
use crate::compile::Note;
use crate::game::{Build, Detail, Error, Game, Setup};
use crate::link::{Files, Shelf};
use crate::model::{FileId, Problem, Span};
use crate::syntax::{Name, TestDecl, TestStep};
use crate::types::{CheckedProbe, Probe};
use crate::vm::TraceItem;

pub struct TestResult {
    pub title: String,
    /// The moves, the rules that fired, and the position that they led to.
    pub transcript: String,
    pub failure: Option<Error>,
}

/// What some tests have reached. Places are `file:line`, which is the same in every game that has the file.
#[derive(Default)]
pub struct Coverage {
    /// For each rule of the tested files that can be seen to act: its name, and the places at which it does.
    rules: BTreeMap<(String, Span), (String, String, Vec<String>)>,
    reached: HashSet<String>,
}

impl Coverage {
    /// The name and place of each rule that has done nothing.
    pub fn unreached(&self) -> Vec<(&str, &str)> {
        let idle = self
            .rules
            .values()
            .filter(|(.., places)| !places.iter().any(|place| self.reached.contains(place)));
        idle.map(|(name, place, _)| (name.as_str(), place.as_str()))
            .collect()
    }

    fn declare(&mut self, game: &Game) {
        let (Build { set, rules, .. }, components) = (&game.build, game.components());
        for gate in gates(rules)
            .into_iter()
            .filter(|gate| Some(gate.site.span.file) == set.file && gate.kind.is_noted())
        {
            let Some(rule) = gate
                .site
                .rule
                .filter(|_| gate.within.is_none())
                .map(|rule| &components.rules[rule.index()])
            else {
                continue;
            };
            let key = (
                set.sources.get(rule.span.file).name.clone(),
                Span {
                    file: FileId::new(0),
                    ..rule.span
                },
            );
            let known = self
                .rules
                .entry(key)
                .or_insert_with(|| (rule.name.clone(), set.sources.place(rule.span), Vec::new()));
            known.2.push(set.sources.place(gate.site.span));
        }
    }

    fn add(&mut self, game: &Game) {
        let played = |kind| {
            game.record
                .acts
                .iter()
                .any(|act| act.chosen.action.map(Kind::Action) == Some(kind))
        };
        let actions = gates(&game.build.rules)
            .into_iter()
            .filter(|gate| played(gate.kind))
            .map(|gate| gate.site);
        self.reached.extend(
            game.reached
                .iter()
                .copied()
                .chain(actions)
                .map(|site| game.build.set.sources.place(site.span)),
        );
        self.declare(game);
    }
}

/// The places that the tests of some of a game's files reach. What applies with other rules or seats need not `at_this_table`.
pub fn reached_by_tests(game: &Game, tested: &[FileId], at_this_table: bool) -> HashSet<String> {
    let is_elsewhere = |step: &TestStep| matches!(step, TestStep::Line(line) if ["with ", "players "].iter().any(|word| line.text.starts_with(word)));
    let (mut coverage, wanted) = (Coverage::default(), &|test: &TestDecl| {
        !(at_this_table && test.steps.iter().any(is_elsewhere))
    });
    for &file in tested {
        run_tests_on(
            &game.build.set.sources.get(file).name,
            game.shelf.clone(),
            &game.files,
            Some(wanted),
            &mut coverage,
        )
        .ok();
    }
    coverage.reached
}

/// Runs each test of a file, with that file as the game.
pub fn run_tests(
    file: &str,
    files: &Arc<dyn Files>,
    coverage: &mut Coverage,
) -> Result<Vec<TestResult>, Error> {
    run_tests_on(file, Shelf::default(), files, None, coverage)
}

/// Those that are picked to be watched `closely` also tell of each `if` and line of movement. The others are then left out.
fn run_tests_on(
    file: &str,
    mut shelf: Shelf,
    files: &Arc<dyn Files>,
    closely: Option<&dyn Fn(&TestDecl) -> bool>,
    coverage: &mut Coverage,
) -> Result<Vec<TestResult>, Error> {
    let set = Build::gather(file, &[], &mut shelf, &**files)?;
    // A test may bring a rule that the file needs.
    if set.tests.is_empty() && !set.problems.is_empty() {
        return Err(Error::new(set.problems, &set.sources));
    }
    let mut setup = Setup::new(file);
    setup.staging.from = set.file.map(|file| set.sources.get(file).name.clone());
    setup.staging.gauged = closely.is_some();
    if set.tests.is_empty() && closely.is_none() {
        match start(setup.clone(), &[], shelf.clone(), files) {
            Ok(game) => coverage.declare(&game),
            Err(error) if set.players().is_some() => return Err(error),
            // It is only for other files to use.
            Err(_) => {}
        }
    }
    let located = |problem| Error::new(vec![problem], &set.sources);
    let run = |test: &TestDecl| {
        let mut transcript = format!("test \"{}\"\n", test.title);
        let failure = settings(test, setup.clone(), &mut transcript)
            .map_err(located)
            .and_then(|(setup, steps)| {
                let mut run = Run {
                    game: start(setup, steps, shelf.clone(), files)?,
                    transcript: &mut transcript,
                    told: 1,
                    probes: 0,
                };
                let start = run.game.log[0].warnings.clone();
                start
                    .iter()
                    .for_each(|(_, text)| run.write(&format!("warning: {text}")));
                let result = steps.iter().try_for_each(|step| run.step(step));
                coverage.add(&run.game);
                run.finish().and(result)
            });
        TestResult {
            title: test.title.clone(),
            transcript,
            failure: failure.err(),
        }
    };
    Ok(set
        .tests
        .iter()
        .filter(|test| closely.is_none_or(|picked| picked(test)))
        .map(run)
        .collect())
}

/// Reads the lines at the top of a test that set the game up, and gives the steps after them.
fn settings<'t>(
    test: &'t TestDecl,
    mut setup: Setup,
    transcript: &mut String,
) -> Result<(Setup, &'t [TestStep]), Problem> {
    let mut steps = &test.steps[..];
    while let [TestStep::Line(Name { text, span }), rest @ ..] = steps {
        let (word, value) = text
            .split_once([' ', '\t'])
            .map_or((text.as_str(), ""), |(word, value)| (word, value.trim()));
        let number = || {
            value
                .parse::<u64>()
                .map_err(|_| Problem::at(*span, format!("`{word}` needs a whole number")))
        };
        match word {
            "with" => setup = setup.with(value.trim_matches('"')),
            "players" => setup = setup.players(number()? as usize),
            "seed" => setup = setup.seed(number()?),
            "stack" => setup.stack = Some(format!("{} {value}", setup.stack.unwrap_or_default())),
            "fen" => setup = setup.fen(value.trim_matches('"')),
            "start" => setup.staging.armies.push(value.into()),
            "set" => {
                let (option, value) = value.split_once('=').ok_or_else(|| {
                    Problem::at(*span, "an option is set with `=`")
                        .hint("write it as in `set first=black`")
                })?;
                setup = setup.set(option, value);
            }
            _ => break,
        }
        *transcript += &format!("  {text}\n");
        steps = rest;
    }
    Ok((setup, steps))
}

fn start(
    setup: Setup,
    steps: &[TestStep],
    mut shelf: Shelf,
    files: &Arc<dyn Files>,
) -> Result<Game, Error> {
    let probe = |step: &TestStep| match step {
        TestStep::Expect(condition) => Some(Probe::Condition(condition.clone())),
        TestStep::Given(statement) => Some(Probe::Statement(statement.clone())),
        TestStep::Line(_) => None,
    };
    let build = Build::checked(
        Build::link(&setup, &[], &mut shelf, &**files)?,
        &setup,
        &Vec::from_iter(steps.iter().filter_map(probe)),
    )?;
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
        let stories: Vec<_> = self.game.log[self.told..]
            .iter()
            .flat_map(|entry| self.game.story(entry, None, Detail::Test))
            .collect();
        stories.iter().for_each(|line| self.write(line));
        self.told = self.game.log.len();
    }

    fn failure(&self, span: Span, message: String, hint: Option<String>) -> Error {
        self.game
            .build
            .error(Problem::at(span, message).maybe_hint(hint))
    }

    fn step(&mut self, step: &TestStep) -> Result<(), Error> {
        let (set, survey) = (
            self.game.build.set.clone(),
            self.game.build.compiled.host.survey,
        );
        let (_, marks) = self
            .game
            .peek(None, None, |engine| engine.enter(survey, &[]));
        for noted in self.game.notes(marks) {
            self.game
                .reached
                .extend(if let Note::Passed(site) = noted.note {
                    Some(site)
                } else {
                    None
                });
        }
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
        if matches!(values[0], TraceItem::Word(1)) {
            return Ok(());
        }
        let Build { rules, set, .. } = &self.game.build;
        let found = match (&rules.probes[self.probes], values.get(1)) {
            (CheckedProbe::Value(_, _, Some((span, term))), Some(value)) => Some(format!(
                "`{}` is {}",
                set.sources.text(*span),
                self.game.value(term.ty, value)
            )),
            _ => None,
        };
        Err(self.failure(span, "this expectation does not hold".into(), found))
    }

    fn line(&mut self, Name { text, span }: &Name) -> Result<(), Error> {
        // An error in the rules points at the rules. Any other points at the test.
        let at_line = |run: &Self, error: Error| match error.first() {
            Problem {
                marks,
                message,
                hint,
                ..
            } if marks.is_empty() => run.failure(*span, message.clone(), hint.clone()),
            _ => error,
        };
        let Some(attempt) = text.strip_prefix("refuse ") else {
            return self.game.play(text).map_err(|error| at_line(self, error));
        };
        let (attempt, rule) = attempt
            .rsplit_once(" by ")
            .map_or((attempt, None), |(attempt, rule)| {
                (attempt, Some(rule.trim()))
            });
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
            Some(rule) => Err(self.failure(
                *span,
                format!("`{attempt}` was refused, but not by `{rule}`"),
                Some(error.to_string()),
            )),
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
