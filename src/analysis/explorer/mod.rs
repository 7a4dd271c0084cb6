//! The explorer, which plays games that between them reach as much of the rules as they can. It
//! serves the validator, `diff`, and the writing and judging of tests.
//!
//! It works as a coverage-guided fuzzer does. Its program notes which way each condition goes, and
//! how near each comparison comes to its boundary (`goals`). It keeps the game that has come nearest
//! to each goal (`corpus`). Some of its games are new, and the rest go on from one of those, either
//! in one of the `styles` or by trying moves for the one that comes nearest. It can start from the
//! positions of tests (`test_starts`). `shortening` cuts a game down once it has shown something.

mod corpus;
mod goals;
mod outing;
mod shortening;
mod styles;
mod test_starts;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use crate::compile::{Mode, Purpose};
use crate::game::{Driver, Error, Game, Record};
use crate::model::Span;
use crate::vm::Rng;
use corpus::Corpus;
pub use corpus::{ExploredGame, Landmark};
pub use goals::{Aim, Goal};
use goals::{GoalReader, Goals};
use outing::{Outing, Steering};
pub use shortening::{adapt_act, shortened};
pub use styles::{PlayStyle, StyledPlayer, game_seed};
pub use test_starts::{TestStart, game_at_test, test_starts, tests_in};

/// A game is cut off before it has this many acts, so that an endless one leaves time for others.
pub const LONGEST_GAME: usize = 1500;
/// One part in so many of the work goes to games that start afresh.
const NEW_GAMES_SHARE: u64 = 3;
/// How many acts a game that goes on from a position may add to it. Short ones are the commonest,
/// since what a goal leads to mostly shows at once.
const FURTHER_ACTS: [usize; 8] = [2, 4, 4, 8, 16, 32, 128, LONGEST_GAME];
/// How many acts before a position such a game may branch off. The position itself may be the end.
const ACTS_BACK: [usize; 8] = [0, 0, 0, 1, 1, 2, 4, 12];
/// A game that starts at a test's position stays near it, since that is where it is unusual.
const MOST_ACTS_AFTER_A_TEST: usize = 48;

/// A position that games start from.
pub struct ExplorerStart {
    driver: Driver,
    reader: GoalReader,
    /// The game that a test plays from there, if it is a test's.
    tested: Option<Record>,
}

/// A game to be played: the first acts of a record again, and then at most so many more.
struct OutingPlan<'r> {
    start: usize,
    record: &'r Record,
    kept: usize,
    further: usize,
    steering: Steering,
    /// Whether it goes on from no other game of the explorer's.
    is_new: bool,
}

pub struct Explorer {
    starts: Vec<ExplorerStart>,
    goals: Goals,
    corpus: Corpus,
    rng: Rng,
    /// The seed from which each new game's own is made.
    series: u64,
    new_games: u64,
    work: u64,
    work_on_new_games: u64,
    /// Games that have reached something new, and have yet to be given out.
    found: VecDeque<Arc<ExploredGame>>,
    /// No game has as many acts as this.
    pub length_limit: usize,
}

impl Explorer {
    /// An explorer with no start yet, whose every choice follows from a seed. It spends half of its
    /// effort on the parts of the rules that are in `focus`.
    pub fn new(series: u64, focus: Vec<Span>) -> Explorer {
        Explorer {
            starts: Vec::new(),
            goals: Goals::default(),
            corpus: Corpus::new(focus),
            rng: Rng::for_bots(series),
            series,
            new_games: 0,
            work: 0,
            work_on_new_games: 0,
            found: VecDeque::new(),
            length_limit: LONGEST_GAME,
        }
    }

    /// A driver of the program that an explorer steers by, standing where a game does.
    pub fn driver_for(game: &Game) -> Result<Driver, Error> {
        let mode = Mode {
            notes_branches: true,
            ..Purpose::Coverage.into()
        };
        // The notes may take a huge game past a limit, and it is then explored without them.
        game.driver_for(mode)
            .or_else(|_| game.driver_for(Purpose::Coverage))
    }

    /// Adds a start, as a driver that `driver_for` has given, with any game that a test plays from
    /// there. All of an explorer's starts must be of the same files.
    pub fn add_start(&mut self, driver: Driver, tested: Option<Record>) {
        let reader = GoalReader::new(&driver, &mut self.goals);
        self.starts.push(ExplorerStart {
            driver,
            reader,
            tested,
        });
    }

    /// The work done so far, in instructions.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Plays a game, unless there is no start.
    pub fn next_game(&mut self) -> Option<Arc<ExploredGame>> {
        if let Some(game) = self.found.pop_front() {
            return Some(game);
        }
        let has_tried_each_start = self.new_games >= self.starts.len() as u64;
        if has_tried_each_start
            && self.work_on_new_games * NEW_GAMES_SHARE >= self.work
            && let Some(game) = self.go_on_from_a_goal()
        {
            return Some(game);
        }
        let before = self.work;
        let game = self.start_afresh();
        self.work_on_new_games += self.work - before;
        game
    }

    /// Plays from the next start in turn. A test's game is first played whole, and later varied.
    fn start_afresh(&mut self) -> Option<Arc<ExploredGame>> {
        let start_count = self.starts.len() as u64;
        let start = self.new_games.checked_rem(start_count)? as usize;
        let number = self.new_games / start_count;
        self.new_games += 1;

        let Some(tested) = self.starts[start].tested.clone() else {
            let style = PlayStyle::ALL[number as usize % PlayStyle::ALL.len()];
            let record = Record {
                seed: game_seed(self.series, number),
                ..Record::default()
            };
            return Some(self.play(OutingPlan {
                start,
                record: &record,
                kept: 0,
                further: LONGEST_GAME,
                steering: Steering::Style(style),
                is_new: true,
            }));
        };
        let mut kept = tested.acts.len();
        if number > 0 {
            kept = self.rng.roll(kept as u32 + 1) as usize;
        }
        let further = self.one_of(&FURTHER_ACTS).min(MOST_ACTS_AFTER_A_TEST);
        let steering = self.style_or(Steering::Search(None));
        Some(self.play(OutingPlan {
            start,
            record: &tested,
            kept,
            further,
            steering,
            is_new: true,
        }))
    }

    fn go_on_from_a_goal(&mut self) -> Option<Arc<ExploredGame>> {
        let (goal, Landmark { game, acts }) = self.corpus.pick(&mut self.rng)?;
        let kept = acts.saturating_sub(self.one_of(&ACTS_BACK));
        // Getting there again is work too, and so is followed by play in proportion.
        let further = self.one_of(&FURTHER_ACTS).max(kept / 4);
        let steering = self.style_or(Steering::Search(Some(goal)));
        Some(self.play(OutingPlan {
            start: game.start,
            record: &game.record,
            kept,
            further,
            steering,
            is_new: false,
        }))
    }

    fn one_of(&mut self, numbers: &[usize]) -> usize {
        numbers[self.rng.roll(numbers.len() as u32) as usize]
    }

    /// Any style two times in three, and otherwise the search.
    fn style_or(&mut self, search: Steering) -> Steering {
        let is_styled = !self.rng.one_in(3);
        match self.rng.pick(&PlayStyle::ALL) {
            Some(&style) if is_styled => Steering::Style(style),
            _ => search,
        }
    }

    fn play(&mut self, plan: OutingPlan) -> Arc<ExploredGame> {
        let OutingPlan {
            start,
            record,
            kept,
            further,
            steering,
            is_new,
        } = plan;
        let longest = self.length_limit.saturating_sub(1);
        let seed = self.rng.seed();
        let mut outing = Outing::new(
            start,
            &mut self.starts[start],
            &mut self.goals,
            &mut self.corpus,
            seed,
        );
        let repeated = outing.repeat(record, kept.min(longest), is_new);
        let outcome = repeated.and_then(|()| outing.play_on(further, longest, steering));
        let (game, work) = outing.finish(is_new, outcome.is_err(), &mut self.found);
        self.work += work;
        game
    }

    /// Each goal that has been reached, with the earliest position that has reached it.
    pub fn reached(&self) -> impl Iterator<Item = (Goal, &Landmark)> {
        let reached = self.corpus.reached();
        reached.map(|(goal, landmark)| (self.goals.get(goal), landmark))
    }

    /// The games that were the soonest to reach some goals, each with the acts that it takes to do so.
    pub fn best_games(&self, is_wanted: impl Fn(Goal) -> bool) -> Vec<(&Arc<ExploredGame>, usize)> {
        let mut games: Vec<(&Arc<ExploredGame>, usize)> = Vec::new();
        for (_, landmark) in self.reached().filter(|&(goal, _)| is_wanted(goal)) {
            match games
                .iter_mut()
                .find(|(game, _)| Arc::ptr_eq(game, &landmark.game))
            {
                Some((_, acts)) => *acts = landmark.acts.max(*acts),
                None => games.push((&landmark.game, landmark.acts)),
            }
        }
        games
    }

    /// Every goal of the rules, whether or not it has been reached.
    pub fn goals(&self) -> BTreeSet<Goal> {
        self.goals.all().collect()
    }
}
