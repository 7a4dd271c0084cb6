//! The bot that looks one move ahead.

use super::evaluation::{is_out, list_candidates, play_and_settle, standing};
use super::savepoint::Savepoint;
use crate::game::Driver;
use crate::model::{Seat, Word, limits};
use crate::vm::{Move, Rng, RunResult, Status};

/// The score of winning alone, which outranks any standing.
const WIN: i64 = 1 << 40;
/// The score of a win that every seat of the largest table shares.
const LEAST_WIN: i64 = WIN / limits::SEATS as i64;
/// The score of being put out of a round that goes on: worse than any standing, but not yet a loss.
const PUT_OUT: i64 = -WIN / 2;
/// The score of a move on which the rules fault. It is neutral, so the fault is left for play to
/// meet.
const FAULT: i64 = 0;

/// Chooses greedy moves. Its fields are buffers, kept so that a choice need not allocate.
#[derive(Default)]
pub struct Greedy {
    before: Savepoint,
    moves: Vec<Move>,
}

impl Greedy {
    /// The move that leaves the decider furthest ahead, with ties drawn by lot.
    ///
    /// The choice uses whatever the driver holds, so the caller must hide any secrets first.
    pub fn choose(&mut self, driver: &mut Driver, rng: &mut Rng) -> RunResult<Option<Move>> {
        self.choose_by(driver, rng, |score| score)
    }

    /// Any move that does not win the round for the decider, if there is one.
    pub fn choose_not_to_win(
        &mut self,
        driver: &mut Driver,
        rng: &mut Rng,
    ) -> RunResult<Option<Move>> {
        self.choose_by(driver, rng, |score| -i64::from(score >= LEAST_WIN))
    }

    /// The move whose score has the highest `rating`.
    fn choose_by(
        &mut self,
        driver: &mut Driver,
        rng: &mut Rng,
        rating: fn(i64) -> i64,
    ) -> RunResult<Option<Move>> {
        list_candidates(driver, &mut self.moves)?;
        if self.moves.len() < 2 {
            return Ok(self.moves.pop());
        }
        let Some(seat) = driver.decider() else {
            return Ok(self.moves.pop());
        };

        self.before.save(&driver.engine);
        rng.shuffle(&mut self.moves);
        let round = driver.round();
        let mut best_move = None;
        let mut best_score = i64::MIN;
        for chosen in &self.moves {
            let score = play_and_score(driver, chosen, seat, round, rng).unwrap_or(FAULT);
            let score = rating(score);
            self.before.restore(&mut driver.engine);
            if score > best_score {
                best_move = Some(*chosen);
                best_score = score;
            }
        }
        Ok(best_move)
    }
}

/// Makes a move, and says how good the position is then for a seat.
fn play_and_score(
    driver: &mut Driver,
    chosen: &Move,
    seat: Seat,
    round: Word,
    rng: &mut Rng,
) -> RunResult<i64> {
    play_and_settle(driver, chosen, rng)?;
    score_for(driver, seat, round)
}

/// How good the position is for a seat in that round, which may have ended.
pub fn score_for(driver: &mut Driver, seat: Seat, round: Word) -> RunResult<i64> {
    if let Some(victors) = driver.victors(round) {
        let score = match victors.count() {
            0 => 0,
            sharers if victors.contains(seat.word()) => WIN / i64::from(sharers),
            _ => -WIN,
        };
        return Ok(score);
    }
    if driver.engine.status() == Status::Moving && is_out(driver, seat) {
        return Ok(PUT_OUT);
    }
    lead_over_rivals(driver, seat)
}

/// How far a seat is ahead of each other seat, added up. A seat that plays alone has its standing.
pub fn lead_over_rivals(driver: &mut Driver, seat: Seat) -> RunResult<i64> {
    let rivals = driver.components().players.len() as i64 - 1;
    let mut lead = 0;
    for other in driver.components().seats() {
        let weight = if other == seat { rivals.max(1) } else { -1 };
        lead += weight * i64::from(standing(driver, other)?);
    }
    Ok(lead)
}
