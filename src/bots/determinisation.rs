//! Determinisations: complete positions that a seat cannot tell from the true one.
//!
//! In a card game, a determinisation has the seat's own hand and the pile as they really are, and
//! a guess at the other hands and the deck. Bots think on these, and so never see a secret.
//!
//! Inference plays the game again from the last landmark that is older than every secret, and only
//! if that is recent. So a decision costs no more for being late in the match.

use super::Inquiry;
use super::follower::{Follower, Landmark};
use super::inference::{Hypothesis, HypothesisSearch};
use super::information_set::InformationSet;
use super::redealing::{has_secret_variables, redeal, redealt_origin, reseed};
use crate::game::{Driver, Record};
use crate::model::{Seat, Word};
use crate::types::Lifetime;
use crate::vm::{HeapSize, Rng, RunResult, State, Status};

/// It takes this many hypotheses, each after the first a fresh deal of the unseen cards, to
/// suggest that any deal would agree with the observations.
const HYPOTHESES_TO_TRUST_ANY_DEAL: usize = 5;
/// Inference goes back over no more acts than this, since it plays them all for each hypothesis.
/// It is about twice the longest rounds of the bundled games that have secrets.
const MOST_ACTS_INFERRED: usize = 200;
/// Inference goes back into earlier rounds only over so many acts, since most of what those show
/// no longer matters.
const MOST_ACTS_INFERRED_ACROSS_ROUNDS: usize = 80;
/// How often the secrets before a question are dealt again. The variables that are borrowed for a
/// deal may not agree with what followed.
const MOST_REDEALT_ORIGINS: usize = 8;

/// The determinisations for one decision.
enum Determinisations {
    /// Nothing is hidden now, so the true position is the only one.
    TruePosition,
    /// Each is reached by playing the game again under one of these hypotheses.
    Inferred(Vec<Hypothesis>),
    /// What is hidden from the seat is dealt again, once for each seed.
    Redealt { seat: Seat, seeds: Vec<u64> },
    /// They have been guessed whole, and the driver has their heap.
    Guessed(Vec<State>),
}

/// Makes determinisations, and puts a driver in any one of them.
pub struct Determiniser {
    /// Stands at the determinisation that was last entered, with the follower's heap and history.
    pub driver: Driver,
    follower: Follower,
    /// Runs the tracing program, from which observations are made.
    tracer: Driver,
    /// Deals another game, from which to borrow the values of secret variables.
    donor: Driver,
    true_state: State,
    /// How much of the heap the determinisations start from.
    kept_heap: HeapSize,
    determinisations: Determinisations,
    /// In the determinisation that was last entered, groups of cards that could as well be in each
    /// other's places.
    interchangeable: Vec<Vec<Word>>,
    /// The seat that must decide.
    seat: Seat,
}

impl Determiniser {
    /// Takes a driver of the searching program, and one of the tracing program.
    pub fn new(driver: Driver, tracer: Driver) -> Determiniser {
        let build = driver.build.clone();
        let donor = Driver::new(build, driver.compiled.clone(), Record::default());
        Determiniser {
            follower: Follower::new(driver.another()),
            driver,
            tracer,
            donor,
            true_state: State::default(),
            kept_heap: HeapSize::default(),
            determinisations: Determinisations::TruePosition,
            interchangeable: Vec::new(),
            seat: Seat::new(0),
        }
    }

    /// A determiniser for the same rules, with machines of its own.
    pub fn another(&self) -> Determiniser {
        Determiniser::new(self.driver.another(), self.tracer.another())
    }

    /// Must come before a record that is not just the last one with more acts.
    pub fn forget_game(&mut self) {
        self.follower.forget_game();
    }

    /// How many determinisations are ready.
    pub fn count(&self) -> usize {
        match &self.determinisations {
            Determinisations::TruePosition => 1,
            Determinisations::Inferred(hypotheses) => hypotheses.len(),
            Determinisations::Redealt { seeds, .. } => seeds.len(),
            Determinisations::Guessed(states) => states.len(),
        }
    }

    /// Whether the one determinisation is the true position, in a game that has no secrets.
    pub fn has_perfect_information(&self) -> bool {
        matches!(self.determinisations, Determinisations::TruePosition)
            && !self.driver.build.has_secrets()
    }

    /// Whether each determinisation has been checked against what the seat has observed.
    #[cfg(test)]
    pub fn has_inferred(&self) -> bool {
        matches!(self.determinisations, Determinisations::Inferred(_))
    }

    /// How many instructions all its machines have ever run.
    pub fn executed(&self) -> u64 {
        let follower = &self.follower.driver;
        let drivers = [&self.driver, follower, &self.tracer, &self.donor];
        drivers.iter().map(|driver| driver.engine.executed()).sum()
    }

    /// Makes up to `count` determinisations of the true game ready, and says whether there are any.
    /// There are none if it is stopped, or if a question may hold a secret that cannot be guessed.
    pub fn prepare(
        &mut self,
        true_record: &Record,
        inquiry: Inquiry,
        count: usize,
        rng: &mut Rng,
    ) -> RunResult<bool> {
        self.seat = inquiry.seat;
        self.follower.reclaim_from(&mut self.driver.engine);
        if !self.follower.catch_up(true_record, inquiry.is_stopped)? {
            return Ok(false);
        }
        let table = &self.follower.driver.engine;
        table.save(&mut self.true_state);
        self.kept_heap = table.heap().size();
        let is_asking = table.status() == Status::Asking;

        if !self.may_hide_something() {
            self.follower.lend_to(&mut self.driver.engine, None);
            self.determinisations = Determinisations::TruePosition;
            return Ok(true);
        }

        let seeds = (0..count).map(|_| rng.seed()).collect();
        let landmark = self.landmark_before_secrets();
        if let Some(landmark) = &landmark
            && (is_asking || !inquiry.effort.is_beginner())
        {
            self.follower
                .lend_to(&mut self.driver.engine, Some(landmark));
            let find = |search: &mut HypothesisSearch| search.find(count, rng);
            let hypotheses = self.infer(landmark, inquiry, find)?;
            if !hypotheses.is_empty() {
                self.determinisations = Determinisations::Inferred(hypotheses);
                return Ok(true);
            }
            // The guesses have written over the true history.
            self.follower.reclaim_from(&mut self.driver.engine);
        }

        // Dealing again would leave in place any secret that only the question holds. But where the
        // rules hide nothing, a roll that no guess can match is one that has been shown.
        if is_asking && (landmark.is_none() || self.driver.build.has_secrets()) {
            return self.prepare_for_question(inquiry, count, rng);
        }

        self.follower.lend_to(&mut self.driver.engine, None);
        let seat = inquiry.seat;
        self.determinisations = Determinisations::Redealt { seat, seeds };
        Ok(true)
    }

    /// Takes positions of the driver's for the determinisations.
    pub fn take_guesses(&mut self, seat: Seat, states: Vec<State>) {
        self.seat = seat;
        self.kept_heap = self.driver.engine.heap().size();
        self.determinisations = Determinisations::Guessed(states);
    }

    /// Deals again where the waiting question was not yet asked, and infers only from there.
    fn prepare_for_question(
        &mut self,
        inquiry: Inquiry,
        count: usize,
        rng: &mut Rng,
    ) -> RunResult<bool> {
        let landmark = self.follower.before_question();
        let Some(landmark) = self.if_recent(landmark, MOST_ACTS_INFERRED) else {
            return Ok(false);
        };

        self.follower
            .lend_to(&mut self.driver.engine, Some(&landmark));
        let mut origins = Vec::new();
        for _ in 0..MOST_REDEALT_ORIGINS {
            let driver = &mut self.driver;
            let origin =
                redealt_origin(&landmark.origin, driver, &mut self.donor, inquiry.seat, rng);
            origins.push(origin?);
        }
        // The origins may hold lists that were borrowed for secret variables.
        self.kept_heap = self.driver.engine.heap().size();

        let hypotheses = self.infer(&landmark, inquiry, |search| {
            search.find_one_from_each(&origins, count, rng)
        })?;
        let has_any = !hypotheses.is_empty();
        self.determinisations = Determinisations::Inferred(hypotheses);
        Ok(has_any)
    }

    /// Searches for hypotheses on the tracer, which has the driver's heap and history meanwhile.
    fn infer(
        &mut self,
        landmark: &Landmark,
        inquiry: Inquiry,
        find: impl FnOnce(&mut HypothesisSearch) -> Vec<Hypothesis>,
    ) -> RunResult<Vec<Hypothesis>> {
        let tracer = &mut self.tracer;
        tracer.engine.swap_heap_and_history(&mut self.driver.engine);
        let true_acts = self.follower.acts_since(landmark);
        let observed = InformationSet::gather(tracer, &landmark.origin, true_acts, inquiry);
        let hypotheses = observed.map(|observed| {
            let origin = landmark.origin.clone();
            find(&mut HypothesisSearch::new(
                tracer, origin, &observed, inquiry,
            ))
        });
        tracer.engine.swap_heap_and_history(&mut self.driver.engine);
        hypotheses
    }

    /// Even in a game with no secret zone or variable, a waiting question may hold a secret answer,
    /// or a roll that has not been shown.
    fn may_hide_something(&self) -> bool {
        let table = &self.follower.driver;
        if has_secret_stores(table) {
            return true;
        }
        let is_asking = table.engine.status() == Status::Asking;
        is_asking && (table.build.has_secrets() || self.follower.has_used_chance_since_settled())
    }

    /// The last landmark from before which nothing is still hidden, unless it is too far back.
    fn landmark_before_secrets(&self) -> Option<Landmark> {
        let follower = &self.follower;
        if !has_secret_stores(&self.driver) {
            return self.if_recent(follower.before_question(), MOST_ACTS_INFERRED);
        }
        if has_lasting_secrets(&self.driver) && follower.has_seen_new_round() {
            return self.if_recent(follower.set_up(), MOST_ACTS_INFERRED_ACROSS_ROUNDS);
        }
        self.if_recent(follower.round_start(), MOST_ACTS_INFERRED)
    }

    fn if_recent(&self, landmark: Option<&Landmark>, most_acts: usize) -> Option<Landmark> {
        let landmark = landmark?;
        if self.follower.acts_since(landmark).len() > most_acts {
            return None;
        }
        Some(landmark.clone())
    }

    /// Puts the driver in the determinisation with that index, with fresh luck for what is to come.
    /// The lists and texts of the last one are dropped.
    pub fn enter(&mut self, index: usize, rng: &mut Rng) -> RunResult<&mut Driver> {
        let driver = &mut self.driver;
        driver.engine.heap_mut().truncate(self.kept_heap);
        self.interchangeable.clear();
        match &self.determinisations {
            Determinisations::TruePosition => driver.engine.restore(&self.true_state),
            Determinisations::Guessed(states) => driver.engine.restore(&states[index]),
            Determinisations::Inferred(hypotheses) => {
                let hypothesis = &hypotheses[index];
                hypothesis.replay(driver)?;
                self.interchangeable = if would_any_deal_do(driver, hypotheses) {
                    hypothesis.unseen_cards()
                } else {
                    hypothesis.unmoved_cards()
                };
            }
            Determinisations::Redealt { seat, seeds } => {
                driver.engine.restore(&self.true_state);
                let mut dealing_rng = Rng::for_bots(seeds[index]);
                redeal(driver, &mut self.donor, *seat, &mut dealing_rng)?;
            }
        }
        reseed(driver, rng);
        driver.engine.guess_other_answers(self.seat.word(), rng)?;
        Ok(driver)
    }

    /// For each shuffle, the cards whose places the determinisation that was last entered has only
    /// guessed at. There are none if anything has been worked out from those places.
    pub fn guessed_cards(&self, index: usize) -> Vec<Vec<Word>> {
        match &self.determinisations {
            Determinisations::Inferred(hypotheses) if !depends_on_deal(&self.driver) => {
                hypotheses[index].unseen_cards()
            }
            _ => Vec::new(),
        }
    }

    /// Makes a further determinisation out of the one that was last entered, at little cost.
    pub fn reshuffle(&mut self, rng: &mut Rng) -> RunResult {
        reseed(&mut self.driver, rng);
        // The options of a joint question have been worked out from the cards as they lie.
        let is_joint = !self.driver.engine.undecided().is_empty();
        if is_joint {
            return self
                .driver
                .engine
                .guess_other_answers(self.seat.word(), rng);
        }
        for cards in &self.interchangeable {
            let mut shuffled = cards.clone();
            rng.shuffle(&mut shuffled);
            self.driver.exchange_cards(cards, &shuffled);
        }
        Ok(())
    }

    /// Turns any driver's position into a determinisation quickly, with no inference.
    pub fn redeal(&mut self, driver: &mut Driver, seat: Seat, rng: &mut Rng) -> RunResult {
        redeal(driver, &mut self.donor, seat, rng)
    }
}

fn has_secret_stores(driver: &Driver) -> bool {
    driver.build.rules.secret_stores().next().is_some()
}

fn has_lasting_secrets(driver: &Driver) -> bool {
    let mut secrets = driver.build.rules.secret_stores();
    secrets.any(|store| store.lasts == Lifetime::Match)
}

/// Whether unseen cards may change places even after they have been dealt. They may if every
/// fresh deal has agreed with the observations, and nothing has been worked out from the cards.
fn would_any_deal_do(driver: &Driver, hypotheses: &[Hypothesis]) -> bool {
    hypotheses.len() >= HYPOTHESES_TO_TRUST_ANY_DEAL
        && hypotheses[1..].iter().all(Hypothesis::is_fresh_deal)
        && !depends_on_deal(driver)
}

/// Whether a variable or a waiting question may hold something that follows from unseen cards.
fn depends_on_deal(driver: &Driver) -> bool {
    has_secret_variables(driver) || driver.engine.status() != Status::Moving
}
