//! Tries every move on the same deals, where cards are hidden and points are kept over a match.
//!
//! The luck of a deal swamps the difference that one move makes, so a tree that gives each move
//! deals of its own learns little. Here the luck is the same for all the moves, and cancels out.

use std::collections::BTreeMap;

use crate::bots::Inquiry;
use crate::bots::determinisation::Determiniser;
use crate::bots::evaluation::list_candidates;
use crate::bots::fingerprints::MoveFingerprint;
use crate::bots::greedy::{Greedy, lead_over_rivals};
use crate::bots::savepoint::Savepoint;
use crate::bots::whereabouts::Whereabouts;
use crate::game::Driver;
use crate::model::Seat;
use crate::vm::{Move, Rng, RunResult};

/// Longer trials see more, but differ more by luck, and so need more deals. If the budget will not
/// run even to the last of these, a tree makes better use of it.
const LENGTHS: [TrialLength; 3] = [
    TrialLength {
        turns_each: 16,
        fewest_deals: 48,
    },
    TrialLength {
        turns_each: 4,
        fewest_deals: 24,
    },
    TrialLength {
        turns_each: 2,
        fewest_deals: 12,
    },
];
/// Each trial of a determinisation has its unseen cards mixed afresh.
const MOST_TRIALS_OF_A_DETERMINISATION: usize = 8;

#[derive(Clone, Copy)]
struct TrialLength {
    /// A trial goes on until the round ends, or everyone has had about this many turns.
    turns_each: usize,
    fewest_deals: u64,
}

/// The leads that a move has led to, less those of the other moves on the same deals.
#[derive(Default)]
struct Advantage {
    total: f64,
    deals: u32,
}

/// The seat's moves, best first, unless they are too many or too slow to be tried so.
pub(super) fn rank_moves(
    determiniser: &mut Determiniser,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Option<Vec<MoveFingerprint>>> {
    let whereabouts = Whereabouts::survey(determiniser, rng)?;
    for length in LENGTHS {
        if let Some(ranked) = rank_by_trials(determiniser, &whereabouts, inquiry, length, rng)? {
            return Ok(Some(ranked));
        }
    }
    Ok(None)
}

fn rank_by_trials(
    determiniser: &mut Determiniser,
    whereabouts: &Whereabouts,
    inquiry: Inquiry,
    length: TrialLength,
    rng: &mut Rng,
) -> RunResult<Option<Vec<MoveFingerprint>>> {
    let start = determiniser.driver.engine.executed();
    let budget = inquiry.effort.work();
    let mut advantages = BTreeMap::<MoveFingerprint, Advantage>::new();
    for deal in 0..determiniser.count() * MOST_TRIALS_OF_A_DETERMINISATION {
        whereabouts.enter_mixed(determiniser, deal % determiniser.count(), rng)?;
        determiniser.reshuffle(rng)?;
        let allowed = if deal == 0 {
            budget / length.fewest_deals
        } else {
            budget
        };
        let driver = &mut determiniser.driver;
        let Some(leads) = try_each_move(driver, inquiry, length, start + allowed, rng) else {
            break;
        };

        let mean = leads.iter().map(|&(_, lead)| lead).sum::<f64>() / leads.len() as f64;
        for (fingerprint, lead) in leads {
            let advantage = advantages.entry(fingerprint).or_default();
            advantage.total += lead - mean;
            advantage.deals += 1;
        }
    }

    let mean = |advantage: &Advantage| advantage.total / f64::from(advantage.deals);
    let mut ranked = Vec::from_iter(advantages);
    rng.shuffle(&mut ranked);
    ranked.sort_by(|(_, one), (_, other)| mean(other).total_cmp(&mean(one)));
    let ranked: Vec<_> = ranked
        .into_iter()
        .map(|(fingerprint, _)| fingerprint)
        .collect();
    Ok((!ranked.is_empty()).then_some(ranked))
}

/// The lead that each move leads to on one deal, unless the work passes a limit first. A move on
/// which the rules fault is left out.
fn try_each_move(
    driver: &mut Driver,
    inquiry: Inquiry,
    length: TrialLength,
    work_limit: u64,
    rng: &mut Rng,
) -> Option<Vec<(MoveFingerprint, f64)>> {
    let mut moves = Vec::new();
    list_candidates(driver, &mut moves).ok()?;
    let position = Savepoint::of(&driver.engine);
    let seed = rng.seed();

    let mut leads = Vec::new();
    for chosen in &moves {
        if driver.engine.executed() > work_limit || (inquiry.is_stopped)() {
            return None;
        }
        position.restore(&mut driver.engine);
        let fingerprint = inquiry.fingerprinter.of_move(driver, chosen);
        let mut lots = Rng::for_bots(seed);
        if let Ok(lead) = lead_after(driver, chosen, inquiry.seat, length, &mut lots) {
            leads.push((fingerprint, lead as f64));
        }
    }
    Some(leads)
}

/// Makes a move, lets everyone play on greedily for a while, and gives a seat's lead.
fn lead_after(
    driver: &mut Driver,
    chosen: &Move,
    seat: Seat,
    length: TrialLength,
    rng: &mut Rng,
) -> RunResult<i64> {
    let round = driver.round();
    let mut greedy = Greedy::default();
    driver.engine.play(chosen)?;
    for _ in 1..length.turns_each * driver.components().players.len() {
        if driver.victors(round).is_some() {
            break;
        }
        match greedy.choose(driver, rng)? {
            Some(reply) => driver.engine.play(&reply)?,
            None => break,
        }
    }
    lead_over_rivals(driver, seat)
}
