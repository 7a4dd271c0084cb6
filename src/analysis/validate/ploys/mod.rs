//! Ploys: what a player can do besides moving on their turn.
//!
//! A ploy is an aside that the rules do not advise, a typed word, a move out of turn, or an attempt
//! at what is forbidden. Bots use none of them, but a person who has just written a rule will.

mod discovery;
mod findings;
mod trial;
mod words;

use std::sync::Arc;

use crate::game::{Act, Deed, Driver};
use crate::model::{ActionId, FileId, Seat, limits};
use crate::vm::{Rng, RunResult};
use trial::{PloyTrial, try_ploy};
use words::Vocabulary;

/// A seat that gains by so many ploys between two moves could evidently go on for ever.
pub const SPREE: u8 = 6;
/// Between two moves, a seat makes at most so many ploys that are of no evident use.
const MOST_VENTURES: u8 = 3;
/// Of all that a seat could try at one moment, only so many things are, picked at random.
const MOST_CANDIDATES: usize = 150;

/// All the ploys of one action that are legal, or all that are forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PloyKind {
    pub action: ActionId,
    pub is_forbidden: bool,
}

impl PloyKind {
    fn of(act: &Act) -> Option<PloyKind> {
        Some(PloyKind {
            action: act.chosen.action?,
            is_forbidden: act.deed != Deed::Legal,
        })
    }
}

/// The ploys that are worth trying under some rules.
#[derive(Default)]
pub struct Ploys {
    kinds: Vec<PloyKind>,
    /// The asides that take typed words, and that the judged rules listen to.
    typed_asides: Vec<ActionId>,
    vocabulary: Vocabulary,
    judged_files: Vec<FileId>,
}

impl Ploys {
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.typed_asides.is_empty()
    }
}

/// A ploy that has done its player good.
#[derive(Clone, Copy)]
pub struct PloyGain {
    /// How many acts the game had once the ploy was made.
    pub acts: usize,
    /// How many ploys the same seat has gained by since the last move, counting this one.
    pub in_a_row: u8,
}

/// Chooses the ploys of one game.
pub struct PloyPlayer {
    ploys: Arc<Ploys>,
    rng: Rng,
    /// For each seat, how many ploys it has gained by since the last move.
    gains: [u8; limits::SEATS],
    /// For each seat, how many ploys of no evident use it has made since the last move.
    ventures: [u8; limits::SEATS],
    /// The gain of the ploy that was chosen last, until somebody takes it.
    pub latest_gain: Option<PloyGain>,
}

impl PloyPlayer {
    pub fn new(ploys: Arc<Ploys>, seed: u64) -> PloyPlayer {
        PloyPlayer {
            ploys,
            rng: Rng::for_game(!seed),
            gains: [0; limits::SEATS],
            ventures: [0; limits::SEATS],
            latest_gain: None,
        }
    }

    /// Lets every seat use ploys again, since play has moved on.
    pub fn start_afresh(&mut self) {
        self.gains.fill(0);
        self.ventures.fill(0);
    }

    /// A ploy of any seat. They are asked in a random order, so that no role wins every race.
    pub fn anyones_ploy(&mut self, driver: &mut Driver) -> RunResult<Option<Act>> {
        let ploys = self.ploys.clone();
        let mut seats: Vec<Seat> = driver.components().seats().collect();
        self.rng.shuffle(&mut seats);
        for seat in seats {
            let mut trials = ploys.try_words(driver, seat, &mut self.rng)?;
            let is_wanted = |action| ploys.kinds.iter().any(|kind| kind.action == action);
            for act in open_ploys(driver, seat, &is_wanted, &mut self.rng)? {
                if PloyKind::of(&act).is_some_and(|kind| ploys.kinds.contains(&kind)) {
                    trials.push(try_ploy(driver, act, &ploys.judged_files, &mut self.rng));
                }
            }
            if let Some(act) = self.best_of(trials, driver) {
                return Ok(Some(act));
            }
        }
        Ok(None)
    }

    /// A typed word that only those who have read the code could know.
    pub fn secret_ploy(&mut self, driver: &mut Driver, seat: Seat) -> RunResult<Option<Act>> {
        let mut trials = self.ploys.try_words(driver, seat, &mut self.rng)?;
        trials.retain(|trial| self.ploys.vocabulary.is_secret(&trial.act, driver));
        Ok(self.best_of(trials, driver))
    }

    /// The ploy that gains most. Failing any, one that sets a judged rule off and costs nothing,
    /// since its use may show only later.
    fn best_of(&mut self, mut trials: Vec<PloyTrial>, driver: &Driver) -> Option<Act> {
        trials.retain(|trial| trial.gain > 0 || trial.gain == 0 && trial.has_run_judged_code);
        let best = trials.into_iter().max_by_key(|trial| trial.gain)?;
        let seat = best.act.seat.index();
        if self.gains[seat] == SPREE {
            return None;
        }

        if best.gain > 0 {
            self.gains[seat] += 1;
            self.latest_gain = Some(PloyGain {
                acts: driver.record.acts.len() + 1,
                in_a_row: self.gains[seat],
            });
        } else if self.ventures[seat] == MOST_VENTURES {
            return None;
        } else {
            self.ventures[seat] += 1;
        }
        Some(best.act)
    }
}

/// What a seat could try with the wanted actions, other than a legal move on its turn and what
/// takes typed words.
fn open_ploys(
    driver: &mut Driver,
    seat: Seat,
    is_wanted: &dyn Fn(ActionId) -> bool,
    rng: &mut Rng,
) -> RunResult<Vec<Act>> {
    let mut attempts = driver.offered(seat, driver.compiled.host.attempts)?;
    let rules = &driver.build.rules;
    attempts.retain(|attempt| {
        let takes_words = rules
            .action(attempt.action)
            .is_some_and(|action| action.takes_typed_words());
        attempt.action.is_some_and(is_wanted) && !takes_words
    });
    rng.shuffle(&mut attempts);
    attempts.truncate(MOST_CANDIDATES);

    let is_on_turn = driver.decider() == Some(seat);
    let mut acts = Vec::new();
    for chosen in attempts {
        let Some(deed) = driver.judge(seat, &chosen, drop)? else {
            continue;
        };
        let is_plain_move = deed == Deed::Legal && is_on_turn && !driver.is_aside(&chosen);
        if !is_plain_move {
            acts.push(driver.act(seat, deed, chosen));
        }
    }
    Ok(acts)
}
