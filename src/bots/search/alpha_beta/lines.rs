//! Searches a position to a depth: the first move in full, and the rest only to show that they are
//! worse.

use super::judging::{Score, WIN, is_decisive, is_forced};
use super::transpositions::Finding;
use super::{AlphaBeta, Horizon, Interruption, LONGEST_LINE, PlyRoom, Searched, rival_of};
use crate::bots::evaluation::{give_turn_to, list_candidates};
use crate::bots::savepoint::Savepoint;
use crate::vm::{Move, Status};

/// With this many moves to choose from, one of them is nearly always better than passing would be.
const FEWEST_MOVES_TO_TRY_PASSING: usize = 16;
/// So many moves are searched to the full depth. The later ones are first tried less deeply.
const UNREDUCED_MOVES: usize = 3;

impl AlphaBeta<'_> {
    /// The score of the driver's position, which it may leave.
    pub(super) fn score(&mut self, horizon: Horizon) -> Searched {
        if let Some(score) = self.score_if_ended(horizon) {
            return Ok(score);
        }
        if self.driver.engine.chance_used() != self.luck_at_root {
            return Err(Interruption::Luck);
        }
        if self.driver.decider() == Some(rival_of(horizon.seat)) {
            return Ok(-self.score_for_decider(horizon.for_rival())?);
        }
        self.score_for_decider(horizon)
    }

    fn score_for_decider(&mut self, horizon: Horizon) -> Searched {
        self.spend()?;
        if horizon.ply >= LONGEST_LINE {
            return Ok(self.lead(horizon.seat)?);
        }
        let mut room = self.spare_rooms.pop().unwrap_or_default();
        let score = if horizon.depth > 0 {
            self.search(horizon, &mut room)
        } else {
            self.quiesce(horizon, &mut room)
        };
        self.spare_rooms.push(room);
        score
    }

    /// Lists the moves, and says whether the seat still has the decision. It may have been stuck.
    pub(super) fn list_for(&mut self, horizon: Horizon, moves: &mut Vec<Move>) -> Searched<bool> {
        list_candidates(self.driver, moves)?;
        self.moves_listed += moves.len() as u64;
        Ok(self.driver.decider() == Some(horizon.seat)
            && self.driver.round() == self.round
            && self.driver.engine.chance_used() == self.luck_at_root
            && !moves.is_empty())
    }

    fn search(&mut self, mut horizon: Horizon, room: &mut PlyRoom) -> Searched {
        let key = self.table.key_of(self.driver, self.inquiry.fingerprinter);
        let known = key.and_then(|key| self.table.find(key));
        if let Some(score) = known.and_then(|finding| finding.settles(horizon)) {
            return Ok(score);
        }
        if !self.list_for(horizon, &mut room.moves)? {
            return self.score(horizon.next(0));
        }
        room.position.save(&self.driver.engine);

        let asked = horizon;
        let is_forced = is_forced(room.moves.len(), self.driver.engine.candidate_count());
        if is_forced && room.moves.len() > 1 || room.moves.len() == 1 {
            horizon.depth += i32::from(horizon.ply < LONGEST_LINE / 4);
        } else if self.can_afford_to_pass(horizon, room)? {
            return Ok(horizon.beta);
        }

        let earlier_best = known.map(|finding| finding.best_move as usize);
        self.orderer.rate(self.driver, horizon, earlier_best, room);
        let mut best: Option<(Score, usize)> = None;
        for tried in 0..room.rated.len() {
            let rated = room.bring_forward(tried);
            let mut reduction = 0;
            if rated.is_quiet() && !is_forced {
                reduction = reduction_for(horizon, tried);
            }
            let chosen = &room.moves[rated.index];
            let score =
                self.score_of_move(chosen, &room.position, horizon, best.is_none(), reduction)?;
            let Some(score) = score else {
                continue;
            };

            if best.is_none_or(|(best_score, _)| score > best_score) {
                best = Some((score, rated.index));
            }
            horizon.alpha = horizon.alpha.max(score);
            if score >= horizon.beta {
                self.orderer.note_refutation(horizon, &room.rated[..=tried]);
                break;
            }
        }

        let (score, best_move) = best.ok_or(Interruption::Fault)?;
        if let Some(key) = key {
            self.table
                .insert(key, Finding::new(asked, score, best_move));
        }
        Ok(score)
    }

    /// The score of a move from a position. There is none if the rules fault on it.
    pub(super) fn score_of_move(
        &mut self,
        chosen: &Move,
        position: &Savepoint,
        horizon: Horizon,
        is_first: bool,
        reduction: i32,
    ) -> Searched<Option<Score>> {
        let is_better = |score: Option<Score>| score.is_some_and(|score| score > horizon.alpha);
        if reduction > 0 {
            let score = self.try_move(chosen, position, horizon.narrowed().next(reduction))?;
            if !is_better(score) {
                return Ok(score);
            }
        }
        if !is_first && !horizon.is_narrow() {
            let score = self.try_move(chosen, position, horizon.narrowed().next(0))?;
            if !is_better(score) {
                return Ok(score);
            }
        }
        self.try_move(chosen, position, horizon.next(0))
    }

    pub(super) fn try_move(
        &mut self,
        chosen: &Move,
        position: &Savepoint,
        then: Horizon,
    ) -> Searched<Option<Score>> {
        position.restore(&mut self.driver.engine);
        if self.driver.engine.play(chosen).is_err() {
            return Ok(None);
        }
        unless_faulty(self.score(then))
    }

    /// Whether the seat is so far ahead that it would stay so if the rival moved twice running.
    fn can_afford_to_pass(&mut self, horizon: Horizon, room: &PlyRoom) -> Searched<bool> {
        let may_pass = horizon.is_narrow()
            && horizon.depth >= 2
            && !is_decisive(horizon.beta)
            && room.moves.len() >= FEWEST_MOVES_TO_TRY_PASSING
            && self.passed_to != Some(horizon.ply)
            && self.driver.engine.status() == Status::Moving
            && !self.driver.is_mid_turn();
        if !may_pass || self.estimate_and_offer(horizon)? < horizon.beta {
            return Ok(false);
        }

        let then = horizon.next(2 + horizon.depth / 4);
        let passed_before = self.passed_to.replace(then.ply);
        give_turn_to(self.driver, rival_of(horizon.seat));
        let score = self.score(Horizon {
            depth: then.depth.max(0),
            ..then
        });
        self.passed_to = passed_before;
        room.position.restore(&mut self.driver.engine);
        Ok(unless_faulty(score)?.is_some_and(|score| score >= horizon.beta))
    }

    fn score_if_ended(&self, horizon: Horizon) -> Option<Score> {
        let victors = self.driver.victors(self.round)?;
        let win = WIN - horizon.ply as Score;
        Some(match victors.only_member() {
            Some(victor) if victor == horizon.seat.word() => win,
            Some(_) => -win,
            None => 0,
        })
    }
}

/// How much less deeply to try a quiet move, after so many others. It leaves a depth of at least 0.
fn reduction_for(horizon: Horizon, tried: usize) -> i32 {
    if tried < UNREDUCED_MOVES || horizon.depth < 3 {
        return 0;
    }
    let reduction = 1 + (horizon.depth.ilog2() * tried.ilog2() / 5) as i32;
    (reduction - i32::from(!horizon.is_narrow())).min(horizon.depth - 2)
}

fn unless_faulty(score: Searched) -> Searched<Option<Score>> {
    match score {
        Err(Interruption::Fault) => Ok(None),
        other => other.map(Some),
    }
}
