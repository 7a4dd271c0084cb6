//! The games that mutants are tried on: those in which the explorer first reached each goal.

use std::collections::BTreeSet;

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

/// A position that games start from, with those games.
pub struct ReferenceStart {
    pub game: Game,
    /// The test that sets the position up, unless it is the usual one.
    pub test: Option<TestStart>,
    /// The first is the test's own, if there is a test. Of the rest, the shortest come first.
    pub games: Vec<ReferenceGame>,
    /// The places in the rules at which a game from here was the soonest to reach a goal.
    pub reaches: Vec<Span>,
    /// Whether its games go the same once the position has been carried to the usual program.
    pub can_be_carried: bool,
}

impl ReferenceStart {
    /// Whether one of its first games goes otherwise, once the position has been carried by name to
    /// the rules of another game. It plays one game, and then more until it has done some work.
    pub fn has_parting_under(&self, other: &Game, work: u64) -> bool {
        let Ok(driver) = self.game.driver_under(other.build()) else {
            return true;
        };
        let mut playback = Playback::new(driver);
        for game in &self.games {
            if playback.parting_from(game, &self.game.driver).is_some() {
                return true;
            }
            if playback.work() > work {
                break;
            }
        }
        false
    }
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
        for start in &mut from_tests.starts {
            let has_same_seats = start.game.seats() == game.seats();
            start.can_be_carried = has_same_seats
                && !start.game.is_asking()
                && !start.has_parting_under(game, u64::MAX);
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
            can_be_carried: false,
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
            let mut playback = Playback::new(start.game.driver.clone());
            start.games = records
                .iter()
                .filter_map(|record| playback.reference(record))
                .collect();
            let own_games = usize::from(start.test.is_some()).min(start.games.len());
            start.games[own_games..].sort_by_key(|game| game.record.acts.len());
        }
    }
}
