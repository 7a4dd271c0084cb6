//! Finds a win in one and avoids a loss in one. A sampled search can miss either, and a player
//! would never forgive that.

use crate::bots::Inquiry;
use crate::bots::determinisation::Determiniser;
use crate::bots::evaluation::{give_turn_to, is_out, play_and_settle};
use crate::bots::fingerprints::MoveFingerprint;
use crate::bots::savepoint::Savepoint;
use crate::game::Driver;
use crate::model::{Seat, Word};
use crate::vm::{Listing, Move, Rng, RunResult, Status};

/// How often a move must win, each time with fresh luck, before it is taken to be sure to.
const TRIALS_OF_A_WIN: usize = 16;
/// In how many determinisations a move is tried for safety. Each try plays every reply.
const TRIALS_OF_SAFETY: usize = 4;
/// The instructions allowed for finding a safe move follow the level, within these bounds.
const LEAST_WORK_ON_SAFETY: u64 = 400_000;
const MOST_WORK_ON_SAFETY: u64 = 20_000_000;

/// A move that wins at once. A win that is shared with fewer seats sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WinningMove {
    victor_count: u32,
    fingerprint: MoveFingerprint,
}

/// A move that wins the round at once in every determinisation, and with any luck, that is tried.
pub(super) fn winning_move(
    determiniser: &mut Determiniser,
    inquiry: Inquiry,
    rng: &mut Rng,
) -> RunResult<Option<MoveFingerprint>> {
    let seat = inquiry.seat;
    let mut unbeaten: Vec<WinningMove> = Vec::new();
    for trial in 0..TRIALS_OF_A_WIN {
        let driver = determiniser.enter(trial % determiniser.count(), rng)?;
        let round = driver.round();

        let mut wins = Vec::new();
        for chosen in legal_moves_or_none(driver) {
            if (inquiry.is_stopped)() {
                return Ok(None);
            }
            let fingerprint = inquiry.fingerprinter.of_move(driver, &chosen);
            if trial > 0 && !unbeaten.iter().any(|win| win.fingerprint == fingerprint) {
                continue;
            }
            if let Some(victor_count) = victor_count_if_won(driver, &chosen, seat, round, rng) {
                wins.push(WinningMove {
                    victor_count,
                    fingerprint,
                });
            }
        }

        if wins.is_empty() {
            return Ok(None);
        }
        unbeaten = wins;
    }
    Ok(unbeaten.iter().min().map(|win| win.fingerprint))
}

/// How many seats win, if a move wins the round for this one. A win that every seat shares is no
/// win, unless the game is for one player.
fn victor_count_if_won(
    driver: &mut Driver,
    chosen: &Move,
    seat: Seat,
    round: Word,
    rng: &mut Rng,
) -> Option<u32> {
    let ending = after_trial_move(driver, chosen, rng, |driver, _| driver.victors(round));
    let victors = ending.flatten()?;
    let everyone = driver.components().players.len().max(2) as u32;
    if victors.contains(seat.word()) && victors.count() < everyone {
        Some(victors.count())
    } else {
        None
    }
}

/// The first of the ranked moves, or else of the rest, that is not sure to let another player win
/// or put this one out with their next move.
pub(super) fn first_safe_move(
    determiniser: &mut Determiniser,
    inquiry: Inquiry,
    ranked: &[MoveFingerprint],
    rng: &mut Rng,
) -> RunResult<Option<MoveFingerprint>> {
    let driver = determiniser.enter(0, rng)?;
    let mut candidates = ranked.to_vec();
    for chosen in legal_moves_or_none(driver) {
        let fingerprint = inquiry.fingerprinter.of_move(driver, &chosen);
        if !ranked.contains(&fingerprint) {
            candidates.push(fingerprint);
        }
    }

    let work_limit = driver.engine.executed()
        + inquiry
            .effort
            .work()
            .clamp(LEAST_WORK_ON_SAFETY, MOST_WORK_ON_SAFETY);
    for candidate in candidates {
        for index in 0..determiniser.count().min(TRIALS_OF_SAFETY) {
            if (inquiry.is_stopped)() {
                return Ok(None);
            }
            let driver = determiniser.enter(index, rng)?;
            let round = driver.round();
            let legal = legal_moves_or_none(driver);
            let is_candidate =
                |chosen: &Move| inquiry.fingerprinter.of_move(driver, chosen) == candidate;
            let Some(chosen) = legal.into_iter().find(is_candidate) else {
                continue;
            };
            if driver.engine.executed() > work_limit {
                return Ok(None);
            }
            if is_safe(driver, &chosen, inquiry, round, rng) {
                return Ok(Some(candidate));
            }
        }
    }
    Ok(None)
}

/// A move on which the rules fault is not safe.
fn is_safe(
    driver: &mut Driver,
    chosen: &Move,
    inquiry: Inquiry,
    round: Word,
    rng: &mut Rng,
) -> bool {
    let is_dangerous = after_trial_move(driver, chosen, rng, |driver, rng| {
        is_in_danger(driver, inquiry, round, rng)
    });
    is_dangerous == Some(false)
}

/// Whether a seat has lost, or can be beaten by one move of a rival. The driver is left anywhere.
fn is_in_danger(driver: &mut Driver, inquiry: Inquiry, round: Word, rng: &mut Rng) -> bool {
    let seat = inquiry.seat;
    let Some(next) = driver.decider() else {
        return has_lost(driver, seat, round);
    };
    if next == seat || driver.victors(round).is_some() || is_out(driver, seat) {
        return has_lost(driver, seat, round);
    }

    let position = Savepoint::of(&driver.engine);
    let is_moving = driver.engine.status() == Status::Moving;
    // Rivals who move later are taken as if it were their turn now. A question is only for `next`.
    let moves_later = |rival| is_moving && rival != seat && !is_out(driver, rival);
    let seats = driver.components().seats();
    let rivals: Vec<Seat> = seats
        .filter(|&rival| rival == next || moves_later(rival))
        .collect();

    for rival in rivals {
        position.restore(&mut driver.engine);
        if is_moving {
            give_turn_to(driver, rival);
        }
        let replies = legal_moves_or_none(driver);
        // A rival with no move may have lost the turn while the moves were listed.
        if driver.decider() != Some(rival) {
            continue;
        }
        for reply in &replies {
            let is_beaten = after_trial_move(driver, reply, rng, |driver, _| {
                is_beaten(driver, seat, round, rival == next)
            });
            if is_beaten == Some(true) || (inquiry.is_stopped)() {
                return true;
            }
        }
    }
    false
}

/// Whether a rival's reply has beaten a seat. A win by a rival who does not move next counts only
/// if it puts the seat out, since those who move in between can be left to stop it.
fn is_beaten(driver: &Driver, seat: Seat, round: Word, is_rival_next: bool) -> bool {
    if driver.victors(round).is_none() {
        return is_out(driver, seat);
    }
    has_lost(driver, seat, round) && (is_rival_next || is_out(driver, seat))
}

fn has_lost(driver: &Driver, seat: Seat, round: Word) -> bool {
    let Some(victors) = driver.victors(round) else {
        return false;
    };
    !victors.is_empty() && !victors.contains(seat.word())
}

/// Makes a move, inspects the position, and undoes the move. Gives nothing if the rules fault.
fn after_trial_move<T>(
    driver: &mut Driver,
    chosen: &Move,
    rng: &mut Rng,
    inspect: impl FnOnce(&mut Driver, &mut Rng) -> T,
) -> Option<T> {
    let before = Savepoint::of(&driver.engine);
    let finding = match play_and_settle(driver, chosen, rng) {
        Ok(()) => Some(inspect(driver, rng)),
        Err(_) => None,
    };
    before.restore(&mut driver.engine);
    finding
}

/// A position in which the rules fault has no tactics. The fault is left for play to meet.
fn legal_moves_or_none(driver: &mut Driver) -> Vec<Move> {
    let mut moves = Vec::new();
    match driver.engine.list(&mut moves, Listing::Short) {
        Ok(()) => moves,
        Err(_) => Vec::new(),
    }
}
