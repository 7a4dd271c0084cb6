//! The positions that the rules' own tests set up.
//!
//! An author has put each of them where something is about to happen, which play from the usual
//! start might take millions of games to reach.

use std::sync::Arc;

use crate::analysis::test_blocks::{play_script, run_last_test};
use crate::analysis::trials::is_set_up;
use crate::game::{Error, Game, Recipe, Record, Setup};
use crate::link::RuleSet;
use crate::model::{FileId, Problem, Source, Sources, did_you_mean};
use crate::syntax::{self, DeclarationKind, TestDecl, TestSettingKind, TestStep};

/// How one test begins.
#[derive(Clone, Debug)]
pub struct TestStart {
    /// The test's file and its title, as in `chess/chess.rules: stalemate`.
    pub name: String,
    pub file: FileId,
    /// Its settings, and then its steps as far as the last `given`, less what it expects.
    pub opening: Vec<String>,
    /// Whether the opening has steps, and not only settings.
    has_steps: bool,
    /// What it plays or tries after that.
    moves: Vec<String>,
}

impl TestStart {
    fn of(test: &TestDecl, file: FileId, sources: &Sources) -> TestStart {
        let is_given = |step: &TestStep| matches!(step, TestStep::Given(_));
        let last_given = test.steps.iter().rposition(is_given);
        let (early, late) = test.steps.split_at(last_given.map_or(0, |index| index + 1));

        let settings = test.settings.iter();
        let mut opening: Vec<String> = settings.map(|setting| setting.line.text.clone()).collect();
        for step in early {
            match step {
                TestStep::Given(given) => {
                    opening.push(format!("given {}", sources.text(given.whole)))
                }
                TestStep::Refuse(refusal) => opening.push(format!("refuse {}", refusal.attempt)),
                TestStep::Moves(moves) => opening.push(moves.text.clone()),
                TestStep::Expect(_) | TestStep::ExpectMoves(..) => {}
            }
        }
        let mut moves = Vec::new();
        for step in late {
            match step {
                TestStep::Refuse(refusal) => moves.push(refusal.attempt.clone()),
                TestStep::Moves(played) => moves.push(played.text.clone()),
                TestStep::Given(_) | TestStep::Expect(_) | TestStep::ExpectMoves(..) => {}
            }
        }
        TestStart {
            name: format!("{}: {}", sources.get(file).name, test.title),
            file,
            opening,
            has_steps: !early.is_empty(),
            moves,
        }
    }

    /// The game at the end of the opening, under the rules of a recipe. Its record starts there.
    pub fn begin(&self, recipe: &Recipe) -> Result<Game, Error> {
        let game = play_script(recipe, &self.opening).map_err(|failure| failure.error)?;
        self.recorded_from_here(game)
    }

    /// Begins as a game that `begin` has given did, but under a changed copy of its rules.
    pub fn begin_again(&self, begun: &Game, set: RuleSet) -> Result<Game, Error> {
        let mut recipe = begun.build().recipe.clone();
        // The test's settings are applied anew.
        recipe.armies.clear();
        recipe.setup.stack = None;
        self.recorded_from_here(run_last_test(recipe, Arc::new(set))?)
    }

    fn recorded_from_here(&self, game: Game) -> Result<Game, Error> {
        if !self.has_steps {
            return Ok(game);
        }
        if game.is_asking() {
            return Err(Error::of_input(
                "the test's last `given` leaves a question waiting",
            ));
        }
        Game::begin_at(game.driver, game.log.continuity(), None)
    }

    /// The rest of the test, played from the game that `begin` has given for as long as its rules
    /// stay the same.
    pub fn record(&self, begun: &Game) -> Record {
        let mut game = begun.clone();
        let mut record = game.driver.record.clone();
        for line in &self.moves {
            // A move that is refused leaves the game as it was, unless the rules punish it.
            game.play(line).ok();
            if !Arc::ptr_eq(game.build(), begun.build()) {
                break;
            }
            record = game.driver.record.clone();
        }
        record
    }
}

/// How the tests of some of a game's files begin, if the game may begin so. It may not if it has
/// been given a position, or has been set up otherwise than the test says.
pub fn test_starts(game: &Game, files: &[FileId]) -> Vec<TestStart> {
    let build = game.build();
    let mut starts = Vec::new();
    if is_set_up(game) {
        return starts;
    }
    for &file in files {
        for test in tests_in(file, &build.set.sources) {
            if fits(&test, &build.recipe.setup) {
                starts.push(TestStart::of(&test, file, &build.set.sources));
            }
        }
    }
    starts
}

pub fn tests_in(file: FileId, sources: &Sources) -> Vec<TestDecl> {
    let mut tests = Vec::new();
    for declaration in syntax::parse(file, &sources.get(file).text, &mut Vec::new()) {
        if let DeclarationKind::Test(test) = declaration.kind {
            tests.push(test);
        }
    }
    tests
}

/// Whether a test brings no rules, and leaves alone all that a setup has chosen.
fn fits(test: &TestDecl, setup: &Setup) -> bool {
    test.settings.iter().all(|setting| match &setting.kind {
        TestSettingKind::With(_) => false,
        TestSettingKind::Players(count) => setup.players.is_none() || setup.players == *count,
        TestSettingKind::Set { option, .. } => {
            let mut chosen = setup.options.iter();
            chosen.all(|(name, _)| Some(name) != option.as_ref())
        }
        TestSettingKind::Seed(_)
        | TestSettingKind::Stack(_)
        | TestSettingKind::Fen(_)
        | TestSettingKind::Start(_) => true,
    })
}

/// A game of the same rules, as a test sets it up: with the test's settings, and after its steps as
/// far as its last `given`.
///
/// `test` is the title of a test in one of the game's files, or else `FILE: TITLE` for any file.
pub fn game_at_test(game: &Game, test: &str) -> Result<Game, Error> {
    let recipe = &game.build().recipe;
    let mut sources = game.build().set.sources.clone();
    let mut files: Vec<FileId> = sources.files().collect();
    let mut title = test;
    let mut shelf = (*recipe.shelf).clone();
    if let Some((name, rest)) = test.split_once(": ")
        && let Ok(index) = shelf.find(name, None, &*recipe.files)
    {
        let found = shelf.get(index);
        files = vec![sources.add(Source::new(&found.path, &found.text))];
        title = rest;
    }

    let mut titles = Vec::new();
    for file in files {
        for test in tests_in(file, &sources) {
            if test.title != title {
                titles.push(test.title);
            } else if fits(&test, &recipe.setup) {
                return TestStart::of(&test, file, &sources).begin(recipe);
            } else {
                let message = "that test adds rules, or sets the game up otherwise than was asked";
                return Err(Error::of_input(message));
            }
        }
    }
    let problem = Problem::new(format!("there is no test \"{title}\""));
    let suggestion = did_you_mean(title, titles.iter().map(String::as_str));
    Err(problem.maybe_hint(suggestion).into())
}
