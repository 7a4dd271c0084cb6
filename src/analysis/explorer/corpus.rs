//! The games that have come nearest to each goal, from which the explorer plays on.

use std::sync::Arc;

use super::goals::{GoalId, Goals};
use crate::game::Record;
use crate::model::Span;
use crate::vm::Rng;

/// The least tried of so many goals, drawn by lot, is the next to be played on from.
const GOALS_IN_A_DRAW: usize = 6;
/// A goal that has been reached is tried this many times less often than one that has not.
const REACHED_GOAL_COST: u32 = 3;

/// A game that the explorer has played.
#[derive(Clone)]
pub struct ExploredGame {
    /// The index of its start, among those that the explorer was given.
    pub start: usize,
    pub record: Record,
    /// Whether it was played from its start, and not on from another game.
    pub is_new: bool,
    /// Whether it has ended in a fault.
    pub has_faulted: bool,
}

/// A position in an explored game.
#[derive(Clone)]
pub struct Landmark {
    pub game: Arc<ExploredGame>,
    /// How many acts lead to it.
    pub acts: usize,
}

/// The best that has been done for one goal.
struct Progress {
    distance: u32,
    /// The fewest acts in which a game has come that near.
    acts: usize,
    /// That game. It is absent only while the game is still being played.
    shortest: Option<Landmark>,
    /// Another game that came as near, in case nothing lies beyond the shortest.
    other: Option<Landmark>,
    /// How much has been spent on the goal since it last came nearer.
    tries: u32,
}

/// How a position compares with the best for a goal.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Nearer,
    Sooner,
    AsNear,
    Further,
}

#[derive(Default)]
pub struct Corpus {
    progress: Vec<Option<Progress>>,
    /// The goals that some game has a distance from.
    known: Vec<GoalId>,
    /// Those of them that lie in the focus.
    focused: Vec<GoalId>,
    /// The parts of the rules on which half of the effort is spent.
    focus: Vec<Span>,
}

impl Corpus {
    pub fn new(focus: Vec<Span>) -> Corpus {
        Corpus {
            focus,
            ..Corpus::default()
        }
    }

    /// Compares a position with the best for a goal. If it is better, the caller must `keep` it.
    pub fn offer(&mut self, goals: &Goals, goal: GoalId, distance: u32, acts: usize) -> Standing {
        if self.progress.len() <= goal.index() {
            self.progress.resize_with(goals.len(), || None);
        }
        let standing = match &self.progress[goal.index()] {
            None => {
                self.add_goal(goals, goal);
                Standing::Nearer
            }
            Some(best) if distance < best.distance => Standing::Nearer,
            Some(best) if distance > best.distance => return Standing::Further,
            Some(best) if acts < best.acts => Standing::Sooner,
            Some(_) => return Standing::AsNear,
        };
        match &mut self.progress[goal.index()] {
            Some(best) if standing == Standing::Sooner => best.acts = acts,
            best => {
                *best = Some(Progress {
                    distance,
                    acts,
                    shortest: None,
                    other: None,
                    tries: 0,
                })
            }
        }
        standing
    }

    fn add_goal(&mut self, goals: &Goals, goal: GoalId) {
        self.known.push(goal);
        let span = goals.get(goal).span;
        if self.focus.iter().any(|part| part.contains(span)) {
            self.focused.push(goal);
        }
    }

    /// Keeps a position that came at least as near to a goal as any had, unless it has since been
    /// bettered.
    pub fn keep(&mut self, goal: GoalId, distance: u32, landmark: Landmark) {
        let Some(best) = &mut self.progress[goal.index()] else {
            return;
        };
        if distance != best.distance {
            return;
        }
        if landmark.acts == best.acts {
            best.shortest = Some(landmark);
        } else {
            best.other = Some(landmark);
        }
    }

    /// A goal to play on for, with the position to play on from.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<(GoalId, Landmark)> {
        let is_focused = !self.focused.is_empty() && rng.one_in(2);
        let among = if is_focused {
            &self.focused
        } else {
            &self.known
        };
        let drawn = (0..GOALS_IN_A_DRAW).filter_map(|_| rng.pick(among).copied());
        let tries = |goal: &GoalId| self.progress[goal.index()].as_ref().map(|best| best.tries);
        let goal = drawn.min_by_key(tries)?;

        let best = self.progress[goal.index()].as_mut()?;
        best.tries += if best.distance == 0 {
            REACHED_GOAL_COST
        } else {
            1
        };
        let landmark = match &best.other {
            Some(other) if best.tries > 1 && rng.one_in(2) => other,
            _ => best.shortest.as_ref()?,
        };
        Some((goal, landmark.clone()))
    }

    /// Each goal that has been reached, with the earliest position that has reached it.
    pub fn reached(&self) -> impl Iterator<Item = (GoalId, &Landmark)> {
        self.known.iter().filter_map(|&goal| {
            let best = self.progress[goal.index()].as_ref()?;
            let landmark = best.shortest.as_ref()?;
            (best.distance == 0).then_some((goal, landmark))
        })
    }
}
