//! Finds shuffles, rolls and secret answers under which a game would have looked just as it did.
//!
//! The game is played again under a guess. Where the wrong card turns up, it is swapped for the
//! right one in the shuffle that placed both. Where anything else goes wrong, something unseen is
//! changed at random, and the change is kept if the game gets as far. The rules then work out every
//! secret variable for themselves.
//!
//! This file is that local search. `replay` plays the game under one guess, `comparison` finds what
//! went wrong in a step, and `chance_history` knows what may still be changed.

mod chance_history;
mod comparison;
mod replay;

use std::sync::Arc;

use super::Inquiry;
use super::information_set::InformationSet;
use crate::game::{Act, Driver, ReplayOrigin};
use crate::model::Word;
use crate::types::Lifetime;
use crate::vm::{Guess, HeapSize, Rng, RunResult};
use chance_history::{CardSwap, ChanceHistory};
use replay::SwapScope;

/// The first hypothesis may take as many instructions as all the rest, and at least this many.
const LEAST_FIRST_HYPOTHESIS_BUDGET: u64 = 3_000_000;
/// It may take this many where secret variables outlast a turn. Without a hypothesis their values
/// are borrowed from another deal, which may contradict what has been seen.
const BUDGET_WITH_SECRET_VARIABLES: u64 = 30_000_000;
/// The instructions allowed for each further hypothesis, which starts from a consistent one.
const FURTHER_HYPOTHESIS_BUDGET: u64 = 600_000;
/// The instructions allowed for a hypothesis from an origin that was dealt again. There may well be
/// none, and another deal is then more use.
const REDEALT_HYPOTHESIS_BUDGET: u64 = 200_000;
/// No budget here is more than this many times that of the search which follows.
const MOST_WORK_PER_SEARCH: u64 = 2;
/// What the host does for each step, in instructions, so that budgets follow the time taken.
const HOST_WORK_PER_STEP: u64 = 300;

/// How many replays a guess gets to settle, since each swap can upset what followed from a card.
const MOST_REPAIR_REPLAYS: usize = 4;
/// After this many tries with no progress, a suggested swap is taken only half the time, since the
/// mistake may lie elsewhere.
const STALLS_BEFORE_DOUBTING_SWAPS: u32 = 30;
/// A wrong turn early on can take more than one change to mend, so each run of this many tries with
/// no progress allows one more change at a time.
const STALLS_PER_EXTRA_CHANGE: u32 = 100;
/// A guess that is changed in too many ways at once loses the progress that it has made.
const MOST_EXTRA_CHANGES: u32 = 3;
/// A random walk tries several changes for each open chance event, since many are rejected.
const WALK_STEPS_PER_EVENT: usize = 4;
/// Each step of a random walk replays the game, so no more events than this lengthen the walk.
const MOST_EVENTS_WALKED: usize = 16;

/// A way that the game so far could have come about.
#[derive(Clone)]
pub struct Hypothesis {
    origin: Arc<ReplayOrigin>,
    guess: Guess,
    /// The acts under this guess, with its own copies of cards and its own secret answers.
    acts: Vec<Act>,
    progress: ReplayProgress,
    history: ChanceHistory,
    /// A swap that might get the game further.
    suggested_swap: Option<CardSwap>,
    is_fresh_deal: bool,
}

/// How far a replay agreed with the observations. More progress compares as greater.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct ReplayProgress {
    /// The steps that agreed in full.
    steps: usize,
    /// The observations that agreed in the step after those.
    observations: usize,
}

impl Hypothesis {
    /// Whether it came from another hypothesis by dealing again all that is unseen.
    pub fn is_fresh_deal(&self) -> bool {
        self.is_fresh_deal
    }

    /// Plays the game from its origin as this hypothesis has it.
    pub fn replay(&self, driver: &mut Driver) -> RunResult {
        driver.engine.chance().guess = Some(self.guess.clone());
        let result = self.repeat_acts(driver);

        let chance = driver.engine.chance();
        chance.guess = None;
        chance.shuffled.clear();
        result
    }

    fn repeat_acts(&self, driver: &mut Driver) -> RunResult {
        driver.start_from(&self.origin)?;
        for act in &self.acts {
            driver.repeat(act)?;
        }
        Ok(())
    }

    /// For each shuffle, the cards that have not been seen since.
    pub fn unseen_cards(&self) -> Vec<Vec<Word>> {
        let shuffles = self.history.shuffles_with_unseen_cards().into_iter();
        shuffles
            .map(|shuffle| self.history.unseen_since(shuffle))
            .collect()
    }

    /// For each shuffle, the cards that have neither been seen nor moved since.
    pub fn unmoved_cards(&self) -> Vec<Vec<Word>> {
        let shuffles = self.history.shuffles_with_unseen_cards().into_iter();
        shuffles
            .map(|shuffle| self.history.unmoved_since(shuffle))
            .collect()
    }
}

/// A local search among guesses, for those that agree with one seat's observations.
pub struct HypothesisSearch<'a> {
    tracer: &'a mut Driver,
    /// Where every replay starts.
    origin: Arc<ReplayOrigin>,
    /// The size of the heap before any replay.
    heap_size: HeapSize,
    observed: &'a InformationSet,
    inquiry: Inquiry<'a>,
    /// The steps of all the replays so far, for the budget.
    steps_played: u64,
}

impl<'a> HypothesisSearch<'a> {
    pub(super) fn new(
        tracer: &'a mut Driver,
        origin: Arc<ReplayOrigin>,
        observed: &'a InformationSet,
        inquiry: Inquiry<'a>,
    ) -> Self {
        HypothesisSearch {
            heap_size: tracer.engine.heap().size(),
            tracer,
            origin,
            observed,
            inquiry,
            steps_played: 0,
        }
    }

    /// Finds up to `count` hypotheses that agree with all that the seat has observed. There are
    /// none if the budget runs out before the first is found.
    pub fn find(&mut self, count: usize, rng: &mut Rng) -> Vec<Hypothesis> {
        let most = MOST_WORK_PER_SEARCH * self.inquiry.effort.work();
        let budget = most.min(count as u64 * FURTHER_HYPOTHESIS_BUDGET);
        let mut first_budget = budget.max(LEAST_FIRST_HYPOTHESIS_BUDGET);
        if remembers_secrets(self.tracer) {
            first_budget = BUDGET_WITH_SECRET_VARIABLES;
        }
        let Some(first) = self.find_first(first_budget.min(most), rng) else {
            return Vec::new();
        };

        let mut hypotheses = vec![first];
        let work_limit = self.work() + budget;
        while hypotheses.len() < count && self.work() < work_limit && !self.is_stopped() {
            let latest = &hypotheses[hypotheses.len() - 1];
            let next = self.find_another(latest, rng);
            hypotheses.push(next);
        }
        hypotheses
    }

    /// Finds up to `count` hypotheses, each from a different one of some origins.
    pub fn find_one_from_each(
        &mut self,
        origins: &[Arc<ReplayOrigin>],
        count: usize,
        rng: &mut Rng,
    ) -> Vec<Hypothesis> {
        let mut hypotheses = Vec::new();
        for origin in origins {
            if hypotheses.len() == count || self.is_stopped() {
                break;
            }
            self.origin = origin.clone();
            hypotheses.extend(self.find_first(REDEALT_HYPOTHESIS_BUDGET, rng));
        }
        hypotheses
    }

    fn is_stopped(&self) -> bool {
        (self.inquiry.is_stopped)()
    }

    /// The work done so far, in instructions.
    fn work(&self) -> u64 {
        self.tracer.engine.executed() + self.steps_played * HOST_WORK_PER_STEP
    }

    fn is_consistent(&self, hypothesis: &Hypothesis) -> bool {
        hypothesis.progress.steps == self.observed.steps.len()
    }

    /// Finds a consistent hypothesis: by swaps alone if they will do, and else by hill climbing.
    fn find_first(&mut self, budget: u64, rng: &mut Rng) -> Option<Hypothesis> {
        let work_limit = self.work() + budget;
        let repaired = self.repair(Guess::new(rng.seed()), rng);
        if self.is_consistent(&repaired) {
            return Some(repaired);
        }

        let mut best = self.evaluate(repaired.guess, rng);
        let mut stalls = 0;
        while !self.is_consistent(&best) {
            if self.work() >= work_limit || self.is_stopped() {
                return None;
            }
            let swap = swap_to_try(&best, stalls, rng);
            let mut guess = best.guess.clone();
            match swap {
                Some(swap) => swap.apply_to(&mut guess),
                None => change_at_random(&mut guess, &best.history, stalls, rng),
            }

            let neighbour = self.evaluate(guess, rng);
            if neighbour.progress > best.progress {
                stalls = 0;
            } else {
                stalls += 1;
            }
            if neighbour.progress >= best.progress {
                best = neighbour;
            } else if swap.is_some() {
                // The card may have lain elsewhere in that hand. A replay suggests a swap afresh.
                best = self.evaluate(best.guess, rng);
            }
        }
        Some(best)
    }

    /// Finds a consistent hypothesis from one that is known: with all that is unseen dealt again if
    /// that will do, and else by a random walk.
    fn find_another(&mut self, known: &Hypothesis, rng: &mut Rng) -> Hypothesis {
        let work_limit = self.work() + FURTHER_HYPOTHESIS_BUDGET;
        let mut guess = known.guess.clone();
        known.history.change_all_unseen(&mut guess, rng);
        let mut redealt = self.repair(guess, rng);
        if self.is_consistent(&redealt) {
            redealt.is_fresh_deal = true;
            return redealt;
        }
        self.random_walk(known.clone(), work_limit, rng)
    }

    /// Tries small changes one after another, and keeps each that leaves the hypothesis consistent.
    fn random_walk(
        &mut self,
        mut current: Hypothesis,
        work_limit: u64,
        rng: &mut Rng,
    ) -> Hypothesis {
        current.is_fresh_deal = false;
        let events = current.history.open_event_count().min(MOST_EVENTS_WALKED);
        for _ in 0..events * WALK_STEPS_PER_EVENT {
            let mut guess = current.guess.clone();
            current.history.change_any_event(&mut guess, rng);
            let neighbour = self.repair(guess, rng);
            if self.is_consistent(&neighbour) {
                current = neighbour;
            }
            if self.work() > work_limit || self.is_stopped() {
                break;
            }
        }
        current
    }

    /// Finds how far a guess gets when no card that an earlier step placed may be swapped.
    fn evaluate(&mut self, guess: Guess, rng: &mut Rng) -> Hypothesis {
        self.replay(guess, SwapScope::CurrentStep, rng).hypothesis
    }

    /// Mends a guess by swapping cards wherever the wrong one turns up.
    ///
    /// A late swap leaves in place whatever followed from the old cards, so only a replay with no
    /// late swap shows that a hypothesis is consistent.
    fn repair(&mut self, mut guess: Guess, rng: &mut Rng) -> Hypothesis {
        let mut replays = 0;
        loop {
            let outcome = self.replay(guess, SwapScope::AnyStep, rng);
            replays += 1;
            let mut hypothesis = outcome.hypothesis;
            if !outcome.has_late_swap || !self.is_consistent(&hypothesis) {
                return hypothesis;
            }
            if replays == MOST_REPAIR_REPLAYS {
                // The hypothesis is unproven, and so must not count as consistent.
                hypothesis.progress.steps -= 1;
                return hypothesis;
            }
            guess = hypothesis.guess;
        }
    }
}

/// Whether any secret variable outlasts a turn.
fn remembers_secrets(driver: &Driver) -> bool {
    let mut secrets = driver.build.rules.secret_stores();
    secrets.any(|store| store.holds.is_none() && store.lasts != Lifetime::Turn)
}

/// The swap that a hypothesis suggests, if it is to be tried after so many tries with no progress.
fn swap_to_try(hypothesis: &Hypothesis, stalls: u32, rng: &mut Rng) -> Option<CardSwap> {
    let swap = hypothesis.suggested_swap?;
    if stalls < STALLS_BEFORE_DOUBTING_SWAPS || rng.one_in(2) {
        Some(swap)
    } else {
        None
    }
}

/// Changes at least one chance event, and perhaps more the longer that the search has stalled.
fn change_at_random(guess: &mut Guess, history: &ChanceHistory, stalls: u32, rng: &mut Rng) {
    let most_extra = (stalls / STALLS_PER_EXTRA_CHANGE).min(MOST_EXTRA_CHANGES);
    let changes = 1 + rng.roll(most_extra + 1);
    for _ in 0..changes {
        history.change_suspect_event(guess, rng);
    }
}
