//! Scores a position without looking ahead: by the rules' `standing`, and more finely by how freely
//! each side can move.

use super::{AlphaBeta, Horizon, LONGEST_LINE, rival_of};
use crate::bots::evaluation::{give_turn_to, standing};
use crate::model::Seat;
use crate::vm::RunResult;

/// How good a position is for one seat. It is as bad for the other.
pub type Score = i32;

/// The score of a win at the root. Each decision on the way to one takes 1 off.
pub const WIN: Score = 1_000_000_000;
/// The score of a lead of 1 in standing.
pub const STANDING_UNIT: Score = 100;
/// No lead is as good as a win.
const LARGEST_LEAD: i64 = WIN as i64 / 2;
/// What a piece adds by having so many moves. Its first few matter most.
const FREEDOM: [Score; 16] = [0, 7, 13, 19, 24, 28, 32, 35, 38, 40, 42, 44, 46, 47, 48, 49];

pub fn is_decisive(score: Score) -> bool {
    score.abs() >= WIN - 2 * LONGEST_LINE as Score
}

/// Whether the rules forbid so many of a player's moves that some threat must be being met.
pub fn is_forced(legal: usize, candidates: usize) -> bool {
    3 * legal <= candidates
}

impl AlphaBeta<'_> {
    /// How far a seat is ahead in standing.
    pub(super) fn lead(&mut self, seat: Seat) -> RunResult<Score> {
        let own = i64::from(standing(self.driver, seat)?);
        let rivals = i64::from(standing(self.driver, rival_of(seat))?);
        let lead = (own - rivals) * i64::from(STANDING_UNIT);
        Ok(lead.clamp(-LARGEST_LEAD, LARGEST_LEAD) as Score)
    }

    /// The score for the seat on turn, whose moves it leaves on offer.
    pub(super) fn estimate_and_offer(&mut self, horizon: Horizon) -> RunResult<Score> {
        let lead = self.lead(horizon.seat)?;
        give_turn_to(self.driver, rival_of(horizon.seat));
        let rivals_freedom = self.freedom();
        give_turn_to(self.driver, horizon.seat);
        // The rules may count on whose turn it is, and so the fault may be none of theirs.
        if rivals_freedom.is_err() {
            self.driver.engine.unwind();
        }
        let freedom = self.freedom()?;
        Ok(lead + freedom - rivals_freedom.unwrap_or(freedom))
    }

    fn freedom(&mut self) -> RunResult<Score> {
        let sizes = self.driver.engine.offer_sizes()?;
        Ok(sizes.map(|size| FREEDOM[size.min(FREEDOM.len() - 1)]).sum())
    }
}
