//! The games that mutants are tried on: those in which the explorer first reached each goal.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::{
    IndexedParallelIterator, IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelIterator,
};

use super::{Edit, Playback, ReferenceGame};
use crate::analysis::explorer::{Explorer, Goal, TestStart, test_starts};
use crate::game::{Error, ErrorKind, Game, Record};
use crate::model::{Cancel, FileId, Span};

/// The work of exploring, from the usual start and again from the tests, in instructions.
const EXPLORING_WORK: u64 = 300_000_000;
/// Each test's position takes two compilations, and one more for each mutant that is tried there.
const MOST_TESTS: usize = 120;
/// A game is kept for so many acts beyond its last goal, since what a rule does may show only later.
const ACTS_AFTER_A_GOAL: usize = 10;
/// So many games from the usual start are kept whole, whatever they reach.
const WHOLE_GAMES: usize = 48;
/// So many games from each test's position are kept whole.
const WHOLE_GAMES_OF_A_TEST: usize = 10;

/// A mutant is tried on no more games once so many have killed it.
const ENOUGH_KILLS: usize = 12;
/// The most work that one mutant is given at one start.
const WORK_OF_A_MUTANT: u64 = 12_000_000;
/// A mutant that no game kills within so many acts is tried from the positions of tests too.
const SHORT_GAME: usize = 16;
/// Those trials compile about this many bytes of rules between them, which takes some seconds.
const BYTES_FOR_TEST_TRIALS: usize = 40_000_000;
/// Each such mutant is tried from at least so many, however large the game is.
const FEWEST_TEST_TRIALS: usize = 2;

/// Where a mutant has gone otherwise than the real rules.
#[derive(Clone, Copy, Debug)]
pub struct Kill {
    pub start: usize,
    pub game: usize,
    pub acts: usize,
}

/// A position that games start from, with those games.
pub struct ReferenceStart {
    pub game: Game,
    /// The test that sets the position up, unless it is the usual one.
    pub test: Option<TestStart>,
    /// The shortest come first.
    pub games: Vec<ReferenceGame>,
    /// The places in the rules at which a game from here was the soonest to reach a goal.
    reaches: Vec<Span>,
}

pub struct References {
    /// The usual start comes first.
    pub starts: Vec<ReferenceStart>,
    /// The goals that no game has reached.
    pub unreached: BTreeSet<Goal>,
}

impl References {
    /// Explores a game that has not begun, and above all some of its files.
    pub fn explore(game: &Game, files: &[FileId], cancel: &Cancel) -> Result<References, Error> {
        let sources = &game.build().set.sources;
        let focus: Vec<Span> = files.iter().map(|&file| sources.whole(file)).collect();

        let mut usual = Exploration::new(game, &focus);
        usual.add(game.clone(), None)?;
        let mut from_tests = Exploration::new(game, &focus);
        rayon::join(
            || usual.run(WHOLE_GAMES, cancel),
            || {
                from_tests.add_tests(game, files, cancel);
                from_tests.run(WHOLE_GAMES_OF_A_TEST, cancel);
            },
        );
        Error::unless_cancelled(cancel)?;

        let mut unreached = usual.explorer.goals();
        unreached.extend(from_tests.explorer.goals());
        for (goal, _) in usual
            .explorer
            .reached()
            .chain(from_tests.explorer.reached())
        {
            unreached.remove(&goal);
        }
        let mut starts = usual.starts;
        starts.extend(from_tests.starts);
        Ok(References { starts, unreached })
    }

    /// The game with an edit made, at one of the starts.
    pub fn mutant(&self, edit: &Edit, start: usize) -> Result<Game, Error> {
        let real = self.starts[0].game.build();
        let Some(recipe) = edit.applied_to(&real.recipe, &real.set) else {
            return Err(Error::plain(ErrorKind::Rules, "that rule is in no file"));
        };
        match &self.starts[start].test {
            Some(test) => test.begin(&recipe),
            None => recipe.start(),
        }
    }

    /// Some of the games that kill each edit. An edit that does not compile has `None`.
    pub fn kills(
        &self,
        edits: &[Edit],
        cancel: &Cancel,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<Option<Vec<Kill>>>, Error> {
        let from_usual_start = |edit| {
            progress();
            if cancel.is_cancelled() {
                None
            } else {
                self.kills_from(edit, 0)
            }
        };
        let mut kills: Vec<_> = edits.par_iter().map(from_usual_start).collect();

        let is_hard = |found: &[Kill]| found.iter().all(|kill| kill.acts > SHORT_GAME);
        let hard_count = kills
            .iter()
            .flatten()
            .filter(|found| is_hard(found))
            .count();
        let sources = &self.starts[0].game.build().set.sources;
        let bytes: usize = sources
            .files()
            .map(|file| sources.get(file).text.len())
            .sum();
        let trials = (BYTES_FOR_TEST_TRIALS / (bytes * hard_count).max(1)).max(FEWEST_TEST_TRIALS);
        kills.par_iter_mut().zip(edits).for_each(|(found, edit)| {
            progress();
            let Some(found) = found else {
                return;
            };
            for start in self.likeliest_tests(edit).into_iter().take(trials) {
                if is_hard(found) && !cancel.is_cancelled() {
                    found.extend(self.kills_from(edit, start).unwrap_or_default());
                }
            }
        });
        Error::unless_cancelled(cancel)?;
        Ok(kills)
    }

    fn kills_from(&self, edit: &Edit, start: usize) -> Option<Vec<Kill>> {
        let ReferenceStart {
            game: real, games, ..
        } = &self.starts[start];
        let mut playback = match self.mutant(edit, start) {
            Ok(mutant) => Playback::new(&mutant),
            Err(error) if error.kind() == ErrorKind::Rules && start == 0 => return None,
            // A mutant that cannot even be set up is killed by any game from there.
            Err(_) if games.is_empty() => return Some(Vec::new()),
            Err(_) => {
                return Some(vec![Kill {
                    start,
                    game: 0,
                    acts: 0,
                }]);
            }
        };

        let mut kills = Vec::new();
        // An edit to code that the compiler has folded away, or has found to mean the same, needs no trial.
        let is_same_start = self.starts[start]
            .test
            .as_ref()
            .is_none_or(|test| !test.has_steps);
        if is_same_start && playback.driver.compiled.is_same_code(&real.driver.compiled) {
            return Some(kills);
        }
        for (game, reference) in games.iter().enumerate() {
            if kills.len() >= ENOUGH_KILLS || playback.work() > WORK_OF_A_MUTANT {
                break;
            }
            if let Some(acts) = playback.parting_from(reference, &real.driver) {
                kills.push(Kill { start, game, acts });
            }
        }
        Some(kills)
    }

    /// The starts of tests, with those first that have most to do with an edit.
    fn likeliest_tests(&self, edit: &Edit) -> Vec<usize> {
        let relevance = |&index: &usize| {
            let start = &self.starts[index];
            let reached_in = |part: Span| {
                start
                    .reaches
                    .iter()
                    .filter(|&&span| part.contains(span))
                    .count()
            };
            let is_in_same_file = start
                .test
                .as_ref()
                .is_some_and(|test| test.file == edit.span.file);
            Reverse((
                reached_in(edit.subject),
                reached_in(edit.owner.whole),
                is_in_same_file,
            ))
        };
        let mut indices: Vec<usize> = (1..self.starts.len()).collect();
        indices.sort_by_cached_key(relevance);
        indices
    }
}

/// An explorer, with the starts that it has been given.
struct Exploration {
    explorer: Explorer,
    starts: Vec<ReferenceStart>,
}

impl Exploration {
    fn new(game: &Game, focus: &[Span]) -> Exploration {
        Exploration {
            explorer: Explorer::new(game.seed(), focus.into()),
            starts: Vec::new(),
        }
    }

    fn add(&mut self, game: Game, test: Option<TestStart>) -> Result<(), Error> {
        let tested = test.as_ref().map(|test| test.record(&game));
        self.explorer
            .add_start(Explorer::driver_for(&game)?, tested);
        self.starts.push(ReferenceStart {
            game,
            test,
            games: Vec::new(),
            reaches: Vec::new(),
        });
        Ok(())
    }

    /// A test that cannot be set up in this game is passed over.
    fn add_tests(&mut self, game: &Game, files: &[FileId], cancel: &Cancel) {
        for test in test_starts(game, files).into_iter().take(MOST_TESTS) {
            if !cancel.is_cancelled()
                && let Ok(begun) = test.begin(&game.build().recipe)
            {
                self.add(begun, Some(test)).ok();
            }
        }
    }

    /// Explores, and gives each start its games, of which so many are kept whatever they reach.
    fn run(&mut self, whole_games: usize, cancel: &Cancel) {
        let mut records: Vec<Vec<Record>> = vec![Vec::new(); self.starts.len()];
        while self.explorer.work() < EXPLORING_WORK
            && !cancel.is_cancelled()
            && let Some(game) = self.explorer.next_game()
        {
            if game.is_new && records[game.start].len() < whole_games {
                records[game.start].push(game.record.clone());
            }
        }

        for (goal, landmark) in self.explorer.reached() {
            self.starts[landmark.game.start].reaches.push(goal.span);
        }
        for (game, acts) in self.explorer.best_games(|_| true) {
            let mut record = game.record.clone();
            record.acts.truncate(acts + ACTS_AFTER_A_GOAL);
            records[game.start].push(record);
        }

        for (start, records) in self.starts.iter_mut().zip(records) {
            let mut playback = Playback::new(&start.game);
            start.games = records
                .iter()
                .filter_map(|record| playback.reference(record))
                .collect();
            start.games.sort_by_key(|game| game.record.acts.len());
        }
    }
}
