//! One game of the explorer's, and what it adds to the corpus.

use std::collections::VecDeque;
use std::sync::Arc;

use super::corpus::{Corpus, ExploredGame, Landmark, Standing};
use super::goals::{Distances, GoalId, Goals};
use super::{ExplorerStart, PlayStyle, StyledPlayer};
use crate::bots::Savepoint;
use crate::game::{Act, Deed, Record};
use crate::model::Seat;
use crate::vm::{Move, RunResult, Status};

/// What the host does for each act, in instructions, so that budgets follow the time taken.
const WORK_OF_AN_ACT: u64 = 300;
/// A game is cut off after this much work, since budgets are looked at only between games.
const MOST_WORK: u64 = 20_000_000;
/// Where a search sets out, it tries up to this many moves, for any that does something new.
const FIRST_TRIALS: usize = 48;
/// After that it tries only so many, which is enough to find one that is no step back.
const LATER_TRIALS: usize = 8;
/// A search is slow, so after so many acts the game goes on at random.
const MOST_SEARCHED_ACTS: usize = 40;
/// Once in so many acts, a position is kept though it is only as good as the best.
const EQUAL_KEEPING: u32 = 16;
/// One position in so many has its asides and its lines of movement measured.
const SURVEY_INTERVAL: u32 = 3;

/// How the acts of a game are chosen.
#[derive(Clone, Copy)]
pub enum Steering {
    Style(PlayStyle),
    /// Several moves are tried, and the one that comes nearest to the goal is made.
    Search(Option<GoalId>),
}

/// A position of the game in hand that is worth keeping for a goal.
struct Find {
    goal: GoalId,
    distance: u32,
    acts: usize,
}

pub struct Outing<'e> {
    start_index: usize,
    start: &'e mut ExplorerStart,
    goals: &'e mut Goals,
    corpus: &'e mut Corpus,
    player: StyledPlayer,
    distances: Distances,
    legal: Vec<Move>,
    finds: Vec<Find>,
    /// The moves that were only tried, but came nearer to something, each as a game of its own.
    sidelines: Vec<Arc<ExploredGame>>,
    work_before: u64,
    acts_made: u64,
}

impl<'e> Outing<'e> {
    pub fn new(
        start_index: usize,
        start: &'e mut ExplorerStart,
        goals: &'e mut Goals,
        corpus: &'e mut Corpus,
        seed: u64,
    ) -> Outing<'e> {
        Outing {
            start_index,
            work_before: start.driver.engine.work(),
            start,
            goals,
            corpus,
            player: StyledPlayer::new(PlayStyle::Random, seed),
            distances: Distances::default(),
            legal: Vec::new(),
            finds: Vec::new(),
            sidelines: Vec::new(),
            // The deal counts as one, so that even a game with no acts uses up a budget.
            acts_made: 1,
        }
    }

    fn work(&self) -> u64 {
        let of_engine = self.start.driver.engine.work() - self.work_before;
        of_engine + self.acts_made * WORK_OF_AN_ACT
    }

    /// Deals a record's game, and makes its first acts. Only in a new game is each position measured.
    pub fn repeat(&mut self, record: &Record, acts: usize, is_new: bool) -> RunResult {
        self.start.reader.restart();
        self.start.driver.restart(record.seed)?;

        for act in record
            .acts
            .iter()
            .take(acts)
            .skip(self.start.driver.opened())
        {
            if is_new {
                self.observe()?;
            }
            self.start.driver.engine.trace().clear();
            self.acts_made += 1;
            self.start.driver.repeat(act)?;
        }
        self.observe()
    }

    /// Makes up to so many more acts, for as long as the game has fewer than `longest`.
    pub fn play_on(&mut self, further: usize, longest: usize, steering: Steering) -> RunResult {
        if let Steering::Style(style) = steering {
            self.player.style = style;
        }
        for made in 0..further {
            if self.start.driver.record.acts.len() >= longest || self.work() > MOST_WORK {
                break;
            }
            let Some(mut act) = self.player.next(&mut self.start.driver)? else {
                break;
            };
            let is_decision =
                act.deed == Deed::Legal && !act.is_aside(&self.start.driver.build.rules);
            if let Steering::Search(goal) = steering
                && is_decision
                && made < MOST_SEARCHED_ACTS
            {
                let trials = if made == 0 {
                    FIRST_TRIALS
                } else {
                    LATER_TRIALS
                };
                act = self.search(act, goal, trials)?;
            }
            self.acts_made += 1;
            self.start.driver.perform(act)?;
            self.observe()?;
        }
        Ok(())
    }

    /// Measures all that has led here, and the conditions on what can be done next. Those on asides
    /// and on movement are slow to ask, and so are asked only now and then.
    fn measure(&mut self) -> RunResult {
        let driver = &mut self.start.driver;
        let rng = &mut self.player.rng;
        driver.engine.moves(&mut self.legal)?;
        if rng.one_in(SURVEY_INTERVAL)
            && let Some(decider) = driver.decider()
        {
            let anyone = Seat::new(rng.roll(driver.components().players.len() as u32) as usize);
            driver.offered(anyone, driver.compiled.host.asides)?;
            let survey = driver.compiled.host.survey;
            if driver.engine.status() == Status::Moving {
                driver.as_seat(decider, |engine| engine.enter(survey, &[]))?;
            }
        }
        self.start
            .reader
            .read(driver, self.goals, &mut self.distances);
        Ok(())
    }

    /// Measures the position that the game has come to, and notes what it is the best for.
    fn observe(&mut self) -> RunResult {
        self.measure()?;
        let acts = self.start.driver.record.acts.len();
        let keeps_equals = self.player.rng.one_in(EQUAL_KEEPING);
        for (goal, distance) in self.distances.iter() {
            let is_kept = match self.corpus.offer(self.goals, goal, distance, acts) {
                Standing::Nearer | Standing::Sooner => true,
                Standing::AsNear => keeps_equals,
                Standing::Further => false,
            };
            if is_kept {
                self.finds.push(Find {
                    goal,
                    distance,
                    acts,
                });
            }
        }
        Ok(())
    }

    /// Tries some of the legal moves, and gives the best for a goal, or else the act in hand.
    fn search(&mut self, in_hand: Act, goal: Option<GoalId>, trials: usize) -> RunResult<Act> {
        let mut candidates = Vec::new();
        self.start.driver.engine.moves(&mut candidates)?;
        self.player.rng.shuffle(&mut candidates);
        candidates.truncate(trials);
        let before = Savepoint::of(&self.start.driver.engine);
        let round = self.start.driver.round();

        let seat = in_hand.seat;
        let mut best = in_hand;
        let mut best_rank = (true, u32::MAX);
        for chosen in candidates {
            let act = self.start.driver.act(seat, Deed::Legal, chosen);
            self.acts_made += 1;
            self.start.driver.engine.trace().clear();
            let tried = self
                .start
                .driver
                .imagine(&act)
                .and_then(|()| self.measure());
            let ends_round = self.start.driver.victors(round).is_some();
            before.restore(&mut self.start.driver.engine);
            // A fault is as good a find as any.
            if tried.is_err() {
                return Ok(act);
            }
            self.keep_sideline(&act);

            let distance = goal.and_then(|goal| self.distances.get(goal));
            let rank = (ends_round, distance.unwrap_or(u32::MAX));
            if rank < best_rank {
                best = act;
                best_rank = rank;
            }
        }
        Ok(best)
    }

    /// Keeps an act that has just been tried and measured, for each goal that it is the best for.
    fn keep_sideline(&mut self, act: &Act) {
        let record = &self.start.driver.record;
        let acts = record.acts.len() + 1;
        let mut sideline = None;
        for (goal, distance) in self.distances.iter() {
            let standing = self.corpus.offer(self.goals, goal, distance, acts);
            if !matches!(standing, Standing::Nearer | Standing::Sooner) {
                continue;
            }
            let game = sideline.get_or_insert_with(|| {
                let mut record = record.clone();
                record.acts.push(act.clone());
                Arc::new(ExploredGame {
                    start: self.start_index,
                    record,
                    is_new: false,
                    has_faulted: false,
                })
            });
            if distance == 0
                && !self
                    .sidelines
                    .last()
                    .is_some_and(|last| Arc::ptr_eq(last, game))
            {
                self.sidelines.push(game.clone());
            }
            self.corpus.keep(
                goal,
                distance,
                Landmark {
                    game: game.clone(),
                    acts,
                },
            );
        }
    }

    /// Hands the finds to the corpus, and the sidelines to `found`. Gives the game and its work.
    pub fn finish(
        self,
        is_new: bool,
        has_faulted: bool,
        found: &mut VecDeque<Arc<ExploredGame>>,
    ) -> (Arc<ExploredGame>, u64) {
        let work = self.work();
        let game = Arc::new(ExploredGame {
            start: self.start_index,
            record: self.start.driver.record.clone(),
            is_new,
            has_faulted,
        });
        for Find {
            goal,
            distance,
            acts,
        } in self.finds
        {
            self.corpus.keep(
                goal,
                distance,
                Landmark {
                    game: game.clone(),
                    acts,
                },
            );
        }
        found.extend(self.sidelines);
        (game, work)
    }
}
