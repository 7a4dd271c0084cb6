//! Looks for a game on which two rule sets diverge.
//!
//! Each side has a scout, which explores that side's rules and plays each of its games under both.
//! If play from the usual start shows nothing, further scouts set out from the positions of tests.
//! The scouts work side by side in turns of equal work, so the answer does not depend on timing.

use rayon::prelude::{IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelIterator};

use super::blame::changed_spans;
use super::lockstep::{Divergence, DivergenceDepth, Lockstep};
use crate::analysis::explorer::{Explorer, TestStart, adapt_act, shortened, test_starts};
use crate::game::{Driver, Error, Game, Record};
use crate::model::{Cancel, FileId, Span};

/// What each scout does before the others are heard from, in instructions.
const WORK_OF_A_TURN: u64 = 10_000_000;
/// So many turns are a few seconds' work.
const MOST_TURNS: u64 = 40;
/// Tests are turned to only after so many, since a game from the usual start says more.
const TURNS_BEFORE_TESTS: u64 = 8;
/// The scouts of tests stop after so many turns of their own, since each position has little near it.
const MOST_TURNS_FROM_TESTS: u64 = 12;
/// Once play is known to differ, the search goes on only this much longer, for a shorter game.
const TURNS_FOR_A_SHORTER_GAME: u64 = 2;
/// Each test takes three compilations, so only this many are started from on each side.
const MOST_TESTS: usize = 32;

/// A game on which two rule sets diverge, as short as it could be made.
pub struct Parting {
    /// Both games, where the record starts.
    pub games: [Game; 2],
    pub test: Option<TestStart>,
    /// The side that the record was played under.
    pub leader: usize,
    pub record: Record,
}

pub struct SearchOutcome {
    pub games: u64,
    pub moves: u64,
    pub parting: Option<Parting>,
}

/// Searches for the deepest divergence, and then for the earliest.
pub fn search(
    games: &[Game; 2],
    most_games: Option<u64>,
    cancel: &Cancel,
) -> Result<SearchOutcome, Error> {
    let focus = changed_spans(games);
    let usual = |side: usize| Scout::from_usual_start(games, side, &focus[side], cancel);
    let (first, second) = rayon::join(|| usual(0), || usual(1));
    let mut scouts = vec![first?, second?];

    let mut last_turn = if most_games.is_some() {
        u64::MAX
    } else {
        MOST_TURNS
    };
    let mut turn = 0;
    while turn < last_turn {
        let played: u64 = scouts.iter().map(|scout| scout.games_played).sum();
        let games_left = most_games.map_or(u64::MAX, |most| most - played);
        if games_left == 0 {
            break;
        }
        if turn == TURNS_BEFORE_TESTS && !scouts.iter().any(Scout::has_found_play_differing) {
            for (side, focus) in focus.iter().enumerate() {
                scouts.push(Scout::from_tests(games, side, focus, cancel));
            }
        }
        take_turn(&mut scouts, games_left, cancel);
        Error::unless_cancelled(cancel)?;
        turn += 1;

        let mut finders = scouts.iter().filter(|scout| scout.is_from_usual_start);
        if finders.any(Scout::has_found_play_differing) {
            last_turn = last_turn.min(turn + TURNS_FOR_A_SHORTER_GAME);
        }
        if scouts.iter().any(Scout::has_found_the_shortest) {
            break;
        }
    }

    let games = scouts.iter().map(|scout| scout.games_played).sum();
    let pairs = scouts.iter().flat_map(|scout| &scout.pairs);
    let moves = pairs.map(|pair| pair.lockstep.acts_played()).sum();
    let finder = scouts.into_iter().min_by_key(Scout::rank);
    let parting = finder.and_then(|scout| scout.into_parting(cancel));
    Ok(SearchOutcome {
        games,
        moves,
        parting,
    })
}

/// Has the scouts play side by side, and no more than so many games between them.
fn take_turn(scouts: &mut [Scout], mut games_left: u64, cancel: &Cancel) {
    let mut active: Vec<&mut Scout> = scouts
        .iter_mut()
        .filter(|scout| scout.is_active())
        .collect();
    let count = active.len();
    for (index, scout) in active.iter_mut().enumerate() {
        scout.games_allowed = games_left.div_ceil((count - index) as u64);
        games_left -= scout.games_allowed;
    }
    active
        .par_iter_mut()
        .for_each(|scout| scout.take_turn(cancel));
}

/// Both games at one start.
struct GamePair {
    games: [Game; 2],
    test: Option<TestStart>,
    /// Its first side is the scout's.
    lockstep: Lockstep,
}

impl GamePair {
    fn new(
        games: [Game; 2],
        leader: usize,
        test: Option<TestStart>,
        cancel: &Cancel,
    ) -> Result<GamePair, Error> {
        let lockstep = Lockstep::new(&[games[leader].clone(), games[1 - leader].clone()], cancel)?;
        Ok(GamePair {
            games,
            test,
            lockstep,
        })
    }

    /// Plays a record's acts for as long as they can be made, if the sides diverge at least so deeply.
    fn replay(&mut self, record: &Record, least_depth: DivergenceDepth) -> Option<Divergence> {
        let mut acts = record.acts.iter().skip(self.lockstep.opening_length());
        let mut next_act = |driver: &mut Driver| match acts.next() {
            Some(act) => adapt_act(driver, act),
            None => Ok(None),
        };
        self.lockstep.play(record.seed, least_depth, &mut next_act)
    }
}

struct Scout {
    side: usize,
    is_from_usual_start: bool,
    explorer: Explorer,
    /// One for each of the explorer's starts.
    pairs: Vec<GamePair>,
    /// The best divergence so far, with the index of its start.
    best: Option<(usize, Divergence)>,
    games_played: u64,
    /// The most games that it may play in this turn.
    games_allowed: u64,
    turns_taken: u64,
}

impl Scout {
    fn new(games: &[Game; 2], side: usize, focus: &[Span], is_from_usual_start: bool) -> Scout {
        // The sides play different games, since most of their rules are the same.
        let series = games[0].seed().wrapping_add(side as u64);
        Scout {
            side,
            is_from_usual_start,
            explorer: Explorer::new(series, focus.into()),
            pairs: Vec::new(),
            best: None,
            games_played: 0,
            games_allowed: 0,
            turns_taken: 0,
        }
    }

    fn from_usual_start(
        games: &[Game; 2],
        side: usize,
        focus: &[Span],
        cancel: &Cancel,
    ) -> Result<Scout, Error> {
        let mut scout = Scout::new(games, side, focus, true);
        scout
            .explorer
            .add_start(Explorer::driver_for(&games[side])?, None);
        scout
            .pairs
            .push(GamePair::new(games.clone(), side, None, cancel)?);
        Ok(scout)
    }

    /// A test that cannot be set up under both rule sets is passed over.
    fn from_tests(games: &[Game; 2], side: usize, focus: &[Span], cancel: &Cancel) -> Scout {
        let prepare = |test: &TestStart| -> Result<_, Error> {
            Error::unless_cancelled(cancel)?;
            let begin = |game: &Game| test.begin(&game.build().recipe);
            let begun = [begin(&games[0])?, begin(&games[1])?];
            let driver = Explorer::driver_for(&begun[side])?;
            let record = test.record(&begun[side]);
            Ok((
                driver,
                record,
                GamePair::new(begun, side, Some(test.clone()), cancel)?,
            ))
        };
        let tests = tests_for(games, side, focus);
        let prepared: Vec<_> = tests
            .par_iter()
            .filter_map(|test| prepare(test).ok())
            .collect();

        let mut scout = Scout::new(games, side, focus, false);
        for (driver, record, pair) in prepared {
            scout.explorer.add_start(driver, Some(record));
            scout.pairs.push(pair);
        }
        scout
    }

    fn is_active(&self) -> bool {
        if self.is_from_usual_start {
            return true;
        }
        self.turns_taken < MOST_TURNS_FROM_TESTS && !self.has_found_play_differing()
    }

    fn has_found_play_differing(&self) -> bool {
        matches!(&self.best, Some((_, best)) if best.depth == DivergenceDepth::Play)
    }

    fn has_found_the_shortest(&self) -> bool {
        let Some((start, best)) = &self.best else {
            return false;
        };
        let is_shortest =
            best.record.acts.len() <= self.pairs[*start].lockstep.opening_length() + 1;
        is_shortest && self.is_from_usual_start && self.has_found_play_differing()
    }

    /// The scout with the best find has the lowest rank.
    fn rank(&self) -> impl Ord + use<> {
        let length = self.best.as_ref().map(|(_, best)| best.record.acts.len());
        (
            length.is_none(),
            !self.has_found_play_differing(),
            !self.is_from_usual_start,
            length,
        )
    }

    fn work(&self) -> u64 {
        let in_lockstep: u64 = self.pairs.iter().map(|pair| pair.lockstep.work()).sum();
        self.explorer.work() + in_lockstep
    }

    fn take_turn(&mut self, cancel: &Cancel) {
        self.turns_taken += 1;
        for _ in 0..self.games_allowed {
            let is_spent = self.work() >= self.turns_taken * WORK_OF_A_TURN;
            if is_spent || cancel.is_cancelled() || self.has_found_the_shortest() {
                return;
            }
            let Some(game) = self.explorer.next_game() else {
                return;
            };
            self.games_played += 1;

            // Only what would improve on the best so far is looked for.
            let least_depth = match self.best {
                Some(_) => DivergenceDepth::Play,
                None => DivergenceDepth::Words,
            };
            let Some(divergence) = self.pairs[game.start].replay(&game.record, least_depth) else {
                continue;
            };
            let length = divergence.record.acts.len();
            if self.has_found_play_differing() && length >= self.explorer.length_limit {
                continue;
            }
            if divergence.depth == DivergenceDepth::Play {
                self.explorer.length_limit = length;
            }
            self.best = Some((game.start, divergence));
        }
    }

    /// Drops acts from the best game for as long as it still diverges at least as deeply.
    fn into_parting(mut self, cancel: &Cancel) -> Option<Parting> {
        let (start, Divergence { depth, record }) = self.best?;
        let mut pair = self.pairs.swap_remove(start);
        let opened = pair.lockstep.opening_length();
        let seats = pair.games[0].seats().len();
        let record = shortened(record, opened, seats, cancel, |candidate| {
            Some(pair.replay(candidate, depth)?.record)
        });
        Some(Parting {
            games: pair.games,
            test: pair.test,
            leader: self.side,
            record,
        })
    }
}

/// The tests that one side starts from. Those of the files that have changed come first, and then
/// those of newer files. The sides share out the tests that both have.
fn tests_for(games: &[Game; 2], side: usize, focus: &[Span]) -> Vec<TestStart> {
    let tests_of = |game: &Game, focus: &[Span]| {
        let mut files: Vec<FileId> = game.build().set.files_by_age();
        files.reverse();
        files.sort_by_key(|&file| !focus.iter().any(|span| span.file == file));
        test_starts(game, &files)
    };
    let others = tests_of(&games[1 - side], &[]);
    let mut tests = Vec::new();
    for (index, test) in tests_of(&games[side], focus).into_iter().enumerate() {
        let is_shared = others.iter().any(|other| other.opening == test.opening);
        if !is_shared || index % 2 == side {
            tests.push(test);
        }
    }
    tests.truncate(MOST_TESTS);
    tests
}
