//! Plays out the captures and the forced moves at the end of a line, so that no position is judged
//! in the middle of an exchange.

use super::judging::{STANDING_UNIT, Score, WIN, is_forced};
use super::{AlphaBeta, Horizon, Interruption, PlyRoom, Searched, rival_of};
use crate::vm::Status;

/// Forced moves are followed for no more decisions than this, since a chase may have no end.
const LONGEST_FORCED_LINE: i32 = 6;
/// Nor are captures followed for more than this.
const LONGEST_EXCHANGE: i32 = 10;
/// A capture is not tried if it would fall short even by gaining this much besides its victim.
const CAPTURE_MARGIN: Score = 3 * STANDING_UNIT / 2;

impl AlphaBeta<'_> {
    pub(super) fn quiesce(&mut self, horizon: Horizon, room: &mut PlyRoom) -> Searched {
        let may_be_forced = horizon.depth > -LONGEST_FORCED_LINE;
        if self.driver.engine.status() != Status::Moving {
            if may_be_forced {
                return self.try_every_move(horizon, room);
            }
            return Ok(self.lead(horizon.seat)?);
        }

        let estimate = self.estimate_and_offer(horizon)?;
        let legal = self.driver.engine.count_legal()?;
        let candidates = self.driver.engine.candidate_count();
        if legal == 0 || may_be_forced && (legal <= 2 || is_forced(legal, candidates)) {
            return self.try_every_move(horizon, room);
        }
        if estimate >= horizon.beta || horizon.depth <= -LONGEST_EXCHANGE {
            return Ok(estimate);
        }

        let rival = rival_of(horizon.seat).word();
        let picks_cell = |site: &_| self.orderer.picks_cell(site);
        self.driver
            .engine
            .list_attacks_on(rival, picks_cell, &mut room.moves)?;
        self.orderer.rate(self.driver, horizon, None, room);
        room.rated
            .retain(|rated| estimate + rated.victim_worth + CAPTURE_MARGIN > horizon.alpha);
        self.best_of_rated(horizon, estimate, room)
    }

    fn try_every_move(&mut self, horizon: Horizon, room: &mut PlyRoom) -> Searched {
        if !self.list_for(horizon, &mut room.moves)? {
            return self.score(horizon.next(0));
        }
        self.orderer.rate(self.driver, horizon, None, room);
        self.best_of_rated(horizon, -WIN, room)
    }

    /// The best score of the moves that have been rated, or `least` if that is better.
    fn best_of_rated(
        &mut self,
        mut horizon: Horizon,
        least: Score,
        room: &mut PlyRoom,
    ) -> Searched {
        if room.rated.is_empty() {
            return Ok(least);
        }
        room.position.save(&self.driver.engine);
        let mut best = least;
        for tried in 0..room.rated.len() {
            horizon.alpha = horizon.alpha.max(best);
            if horizon.alpha >= horizon.beta {
                break;
            }
            let rated = room.bring_forward(tried);
            let score = self.try_move(&room.moves[rated.index], &room.position, horizon.next(0))?;
            best = best.max(score.unwrap_or(best));
        }
        if best == -WIN {
            return Err(Interruption::Fault);
        }
        Ok(best)
    }
}
