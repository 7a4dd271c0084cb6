//! Shortens a game that has shown something.

use crate::game::{Act, Deed, Driver, Record};
use crate::model::Cancel;
use crate::vm::{RunResult, Status};

/// Each try at a shorter game plays it again, so shortening stops after about this many acts.
const SHORTENING_ACTS: usize = 150_000;
/// An act lies in about this many of the stretches of one length that shortening tries to leave
/// out. To try a long stretch at every place would cost too much.
const STRETCH_OVERLAP: usize = 4;

/// An act from another game, if it can be made in this one. A move is made by whoever is on turn.
pub fn adapt_act(driver: &mut Driver, act: &Act) -> RunResult<Option<Act>> {
    let Some(decider) = driver.decider() else {
        return Ok(None);
    };
    let status = driver.engine.status();
    let is_between_rounds = status == Status::Amending;
    let starts_round = act.deed == Deed::NextRound;
    if starts_round != is_between_rounds {
        return Ok(None);
    }
    if starts_round {
        return Ok(Some(Act::next_round(decider)));
    }

    let act = driver.translated(act)?;
    let is_aside = act.is_aside(&driver.build.rules);
    if status == Status::Asking && !is_aside && !act.is_answer() {
        return Ok(None);
    }

    // Judging a move takes its texts on trust, so a move with texts must be on offer.
    if !act.texts.is_empty() && !act.is_answer() {
        let attempts = driver.offered(act.seat, driver.compiled.host.attempts)?;
        if !attempts.contains(&act.chosen) {
            return Ok(None);
        }
    }

    if driver.judge(act.seat, &act.chosen, drop)? == Some(act.deed) {
        return Ok(Some(act));
    }
    if !is_aside && driver.judge(decider, &act.chosen, drop)? == Some(act.deed) {
        return Ok(Some(Act {
            seat: decider,
            ..act
        }));
    }
    Ok(None)
}

/// Leaves out stretches of a game for as long as what is left still shows the same thing.
///
/// The first `opened` acts are always kept. `shows` plays a record as far as it can, and gives the
/// game up to where the thing happens.
pub fn shortened(
    mut record: Record,
    opened: usize,
    seats: usize,
    cancel: &Cancel,
    mut shows: impl FnMut(&Record) -> Option<Record>,
) -> Record {
    let mut acts_left = SHORTENING_ACTS;
    for length in stretch_lengths(record.acts.len(), seats) {
        let mut start = opened;
        while start + length <= record.acts.len() && acts_left > 0 {
            if cancel.is_cancelled() {
                return record;
            }
            let end = start + length;
            let mut candidate = record.clone();
            candidate.acts.drain(start..end);
            acts_left = acts_left.saturating_sub(end);

            match shows(&candidate) {
                Some(shorter) if shorter.acts.len() < record.acts.len() => record = shorter,
                _ => start += (length / STRETCH_OVERLAP).max(1),
            }
        }
    }
    record
}

/// How many acts to try leaving out at once, for each pass over a game.
///
/// Whole laps of the table leave the same player on turn, so they come first: half of the game,
/// then a quarter, and so on. Pairs and single acts follow, each of which may free another lap.
fn stretch_lengths(acts: usize, seats: usize) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut laps = acts.div_ceil(2 * seats);
    while laps > 1 {
        lengths.push(laps * seats);
        laps /= 2;
    }
    lengths.extend([seats, 2, seats, 1, seats]);
    lengths
}
