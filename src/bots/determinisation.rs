//! Determinisations: complete positions that a seat cannot tell from the true one.
//!
//! In a card game, a determinisation has the seat's own hand and the pile as they really are, and
//! a guess at the other hands and the deck. Bots think on these, and so never see a secret.

use super::fingerprints::Fingerprinter;
use super::inference::{self, Hypothesis};
use super::information_set::InformationSet;
use crate::game::{Deed, Driver, Record};
use crate::model::{Seat, Word, limits};
use crate::types::Lifetime;
use crate::vm::{Guess, Rng, RunResult, State, Status};

/// It takes this many hypotheses, each after the first a fresh deal of the unseen cards, to
/// suggest that any deal would agree with the observations.
const HYPOTHESES_TO_TRUST_ANY_DEAL: usize = 5;
/// How many questions of a set-up are answered at most, since the rules might ask for ever.
const MOST_SET_UP_ANSWERS: usize = limits::MEMBERS;

/// The determinisations for one decision.
enum Determinisations {
    /// Nothing is hidden, so the true position is the only one.
    PerfectInformation(State),
    /// Each is reached by playing the game again under one of these hypotheses.
    Inferred(Vec<Hypothesis>),
    /// Inference found nothing, so what is hidden from the seat is dealt again, once for each seed.
    Redealt { seat: Seat, seeds: Vec<u64> },
}

/// Makes determinisations, and puts a driver in any one of them.
pub struct Determiniser {
    /// Stands at the determinisation that was last entered.
    pub driver: Driver,
    /// Runs the tracing program, from which observations are made.
    tracer: Driver,
    /// Deals another game, from which to borrow the values of secret variables.
    donor: Driver,
    /// The true game; or only its start, if the determinisations are inferred.
    record: Record,
    determinisations: Determinisations,
    /// In the determinisation that was last entered, groups of cards that could as well be in each
    /// other's places.
    interchangeable: Vec<Vec<Word>>,
}

impl Determiniser {
    /// Takes a driver of the searching program, and one of the tracing program.
    pub fn new(driver: Driver, tracer: Driver) -> Determiniser {
        let build = driver.build.clone();
        let donor = Driver::new(build, driver.compiled.clone(), Record::default());
        Determiniser {
            driver,
            tracer,
            donor,
            record: Record::default(),
            determinisations: Determinisations::PerfectInformation(State::default()),
            interchangeable: Vec::new(),
        }
    }

    /// A determiniser for the same rules, with machines of its own.
    pub fn another(&self) -> Determiniser {
        Determiniser::new(self.driver.another(), self.tracer.another())
    }

    /// How many determinisations are ready.
    pub fn count(&self) -> usize {
        match &self.determinisations {
            Determinisations::PerfectInformation(_) => 1,
            Determinisations::Inferred(hypotheses) => hypotheses.len(),
            Determinisations::Redealt { seeds, .. } => seeds.len(),
        }
    }

    /// Whether nothing is hidden, so that the one determinisation is the true position.
    pub fn has_perfect_information(&self) -> bool {
        matches!(
            self.determinisations,
            Determinisations::PerfectInformation(_)
        )
    }

    /// Whether each determinisation has been checked against all that the seat has observed.
    #[cfg(test)]
    pub fn has_inferred(&self) -> bool {
        matches!(self.determinisations, Determinisations::Inferred(_))
    }

    /// Makes ready up to `count` determinisations of the true game, for that seat.
    pub fn prepare(
        &mut self,
        true_record: &Record,
        seat: Seat,
        fingerprinter: &Fingerprinter,
        count: usize,
        rng: &mut Rng,
    ) -> RunResult {
        self.record = true_record.clone();
        self.driver.replay(true_record)?;
        if !may_hide_something(&self.driver) {
            self.determinisations = Determinisations::PerfectInformation(self.driver.state());
            return Ok(());
        }

        let seeds = (0..count).map(|_| rng.seed()).collect();
        self.determinisations = Determinisations::Redealt { seat, seeds };
        // A game can be played again under a guess only from a moment that had no secrets.
        if starts_with_secrets(&self.driver, true_record) {
            return Ok(());
        }

        let tracer = &mut self.tracer;
        let observed = InformationSet::gather(tracer, true_record, seat, fingerprinter)?;
        let start = Record {
            seed: 0,
            carried: true_record.carried.clone(),
            acts: Vec::new(),
        };
        let hypotheses = inference::infer(tracer, &start, &observed, fingerprinter, count, rng);
        if !hypotheses.is_empty() {
            self.record = start;
            self.determinisations = Determinisations::Inferred(hypotheses);
        }
        Ok(())
    }

    /// Puts the driver in the determinisation with that index, with fresh luck for what is to come.
    pub fn enter(&mut self, index: usize, rng: &mut Rng) -> RunResult<&mut Driver> {
        let driver = &mut self.driver;
        self.interchangeable.clear();
        match &mut self.determinisations {
            Determinisations::PerfectInformation(state) => {
                if driver.engine.heap().is_roomy() {
                    driver.engine.restore(state);
                } else {
                    // Playouts leave lists and texts behind, which only a replay clears away.
                    driver.replay(&self.record)?;
                    *state = driver.state();
                }
            }
            Determinisations::Inferred(hypotheses) => {
                let hypothesis = &hypotheses[index];
                hypothesis.replay(driver, &self.record)?;
                self.interchangeable = if would_any_deal_do(driver, hypotheses) {
                    hypothesis.unseen_cards()
                } else {
                    hypothesis.unmoved_cards()
                };
            }
            Determinisations::Redealt { seat, seeds } => {
                driver.replay(&self.record)?;
                let mut dealing_rng = Rng::for_bots(seeds[index]);
                redeal(driver, &mut self.donor, *seat, &mut dealing_rng)?;
            }
        }
        reseed(driver, rng);
        Ok(driver)
    }

    /// Makes a further determinisation out of the one that was last entered, at little cost.
    pub fn reshuffle(&mut self, rng: &mut Rng) {
        reseed(&mut self.driver, rng);
        for cards in &self.interchangeable {
            let mut shuffled = cards.clone();
            rng.shuffle(&mut shuffled);
            self.driver.exchange_cards(cards, &shuffled);
        }
    }

    /// Turns any driver's position into a determinisation quickly, with no inference.
    pub fn redeal(&mut self, driver: &mut Driver, seat: Seat, rng: &mut Rng) -> RunResult {
        redeal(driver, &mut self.donor, seat, rng)
    }
}

/// Even in a game with no secrets, a waiting question may hold a roll that has not been shown.
fn may_hide_something(driver: &Driver) -> bool {
    let is_asking = driver.engine.status() == Status::Asking;
    let may_hold_a_roll = is_asking && driver.engine.has_used_chance();
    driver.build.has_secrets() || may_hold_a_roll
}

/// Whether a record starts from a carried-over state whose secrets still matter.
fn starts_with_secrets(driver: &Driver, record: &Record) -> bool {
    if record.carried.is_none() {
        return false;
    }
    let stores = &driver.build.rules.stores;
    let has_lasting_secrets = stores
        .iter()
        .any(|store| store.seen_by.is_some() && store.lasts == Lifetime::Match);
    let first_deed = record.acts.first().map(|act| act.deed);
    let starts_between_rounds = first_deed == Some(Deed::NextRound);
    has_lasting_secrets || !starts_between_rounds
}

/// Whether unseen cards may change places even after they have been dealt. They may if every
/// fresh deal has agreed with the observations, and nothing has been worked out from the cards.
fn would_any_deal_do(driver: &Driver, hypotheses: &[Hypothesis]) -> bool {
    hypotheses.len() >= HYPOTHESES_TO_TRUST_ANY_DEAL
        && hypotheses[1..].iter().all(Hypothesis::is_fresh_deal)
        && !has_secret_variables(driver)
        && driver.engine.status() == Status::Moving
}

fn has_secret_variables(driver: &Driver) -> bool {
    let stores = &driver.build.rules.stores;
    stores
        .iter()
        .any(|store| store.seen_by.is_some() && store.holds.is_none())
}

/// Replaces the game's rng, so that a bot cannot foresee the true rolls and shuffles.
fn reseed(driver: &mut Driver, rng: &mut Rng) {
    driver.engine.chance().state.rng = Rng::for_game(rng.seed());
}

/// Deals again all that a seat cannot see, and borrows secret variables from the donor's game.
fn redeal(driver: &mut Driver, donor: &mut Driver, seat: Seat, rng: &mut Rng) -> RunResult {
    reseed(driver, rng);
    if has_secret_variables(driver) {
        set_up_donor(donor, rng)?;
    }
    if driver.build.has_secrets() {
        driver.forget_secrets(seat, donor, rng)?;
    }
    Ok(())
}

/// Starts a new game, and answers the questions of its set-up at random.
fn set_up_donor(donor: &mut Driver, rng: &mut Rng) -> RunResult {
    // Under a guess, the donor's deck is not stacked as the true one may be.
    let chance = donor.engine.chance();
    chance.guess = Some(Guess::new(rng.seed()));
    chance.shuffled.clear();
    donor.restart(0)?;

    for _ in 0..MOST_SET_UP_ANSWERS {
        if donor.engine.status() != Status::Asking {
            break;
        }
        let answers_given = donor.engine.play_out(rng, 1)?;
        if answers_given == 0 {
            break;
        }
    }
    Ok(())
}
