//! Scores a position without looking ahead: by the rules' `standing`, and more finely by how freely
//! each side can move, and how well the leader is pressing the lead home.

use super::{AlphaBeta, Horizon, LONGEST_LINE, rival_of};
use crate::bots::evaluation::{give_turn_to, standing};
use crate::model::Seat;
use crate::vm::{Layout, RunResult};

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

/// With no more pieces than this on the board, the leader must go after the others to win.
const MOST_PIECES_IN_AN_ENDGAME: u32 = 16;
/// What it is worth to the leader to bring all their pieces one step nearer to the rival's.
const PURSUIT_STEP: Score = 8;
/// Any further off than this is as bad.
const LONGEST_PURSUIT: i32 = 8;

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
        let lead = lead + self.pressure(horizon.seat, lead);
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

    /// What a lead gains as pieces are exchanged, and in an endgame as the leader closes in.
    fn pressure(&self, seat: Seat, lead: Score) -> Score {
        let pieces = self.driver.engine.count_in(Layout::OCCUPIED);
        if lead == 0 || pieces == 0 {
            return 0;
        }
        let exchanged = self.pieces_at_root.saturating_sub(pieces) as Score;
        let mut pressure =
            lead.abs().min(3 * STANDING_UNIT) * exchanged / self.pieces_at_root.max(1) as Score;
        if self.pieces_at_root <= MOST_PIECES_IN_AN_ENDGAME {
            pressure += self.pursuit(if lead > 0 { seat } else { rival_of(seat) });
        }
        pressure * lead.signum()
    }

    /// How near a seat's pieces are, on average, to the nearest of the rival's.
    fn pursuit(&self, seat: Seat) -> Score {
        let board = &self.driver.components().board;
        let cells_of = |seat: Seat| self.driver.engine.cells_of(seat.word());
        let mut nearness = 0;
        let mut hunters = 0;
        for hunter in cells_of(seat) {
            let distances = cells_of(rival_of(seat)).map(|quarry| board.distance(hunter, quarry));
            nearness += LONGEST_PURSUIT - distances.fold(LONGEST_PURSUIT, i32::min);
            hunters += 1;
        }
        PURSUIT_STEP * nearness / hunters.max(1)
    }

    fn freedom(&mut self) -> RunResult<Score> {
        let sizes = self.driver.engine.offer_sizes()?;
        Ok(sizes.map(|size| FREEDOM[size.min(FREEDOM.len() - 1)]).sum())
    }
}
