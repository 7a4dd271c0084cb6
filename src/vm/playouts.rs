//! Random play, in which every legal move is as likely as any other.
//!
//! Only the candidate that is drawn is checked. Drawing again after a refusal keeps that uniform.

use super::memory::CandidateMove;
use super::moves::LoadedMove;
use super::{Engine, Listing, Move, Rng, RunResult, Status};

/// After this many misses, the candidates are counted after all.
const MOST_THROWS: usize = 6;

/// What a playout has learnt from its last draw. It makes no move likelier than another.
#[derive(Default)]
struct DrawHistory {
    /// Whether the offered sets were so full that a member picked blindly is likely to be in one.
    is_crowded: bool,
}

impl Engine {
    /// One of the legal moves, each as likely as any other.
    pub fn pick(&mut self, rng: &mut Rng) -> RunResult<Option<Move>> {
        let Some(loaded) = self.load_random_move(rng, &mut DrawHistory::default())? else {
            return Ok(None);
        };
        Ok(Some(Move {
            action: loaded.action,
            arguments: *self.memory.arguments(),
        }))
    }

    /// Plays uniformly random moves until the round ends or `most` are made, and counts them.
    pub fn play_out(&mut self, rng: &mut Rng, most: usize) -> RunResult<usize> {
        let round = self.memory.layout.round;
        let this_round = self.word(round);
        let mut history = DrawHistory::default();
        let mut made = 0;
        while made < most {
            let Some(loaded) = self.load_random_move(rng, &mut history)? else {
                break;
            };
            // Dealing with a stuck player can end the round, and start the next.
            if self.word(round) != this_round {
                break;
            }
            self.play_loaded(loaded)?;
            made += 1;
        }
        self.memory.trace.clear();
        Ok(made)
    }

    /// Picks a legal move at random. There is none once play has stopped.
    #[inline(always)]
    fn load_random_move(
        &mut self,
        rng: &mut Rng,
        history: &mut DrawHistory,
    ) -> RunResult<Option<LoadedMove>> {
        let mut times_stuck = 0;
        let is_plain = !(self.program.has_bounded_moves | self.program.draws_from_list);
        while self.status() == Status::Moving && is_plain {
            self.offer_candidates()?;
            if history.is_crowded
                && let Some(loaded) = self.load_by_throwing(rng)?
            {
                return Ok(Some(loaded));
            }
            if let Some(loaded) = self.load_by_counting(rng, history)? {
                return Ok(Some(loaded));
            }
            times_stuck += 1;
            self.deal_with_stuck(times_stuck)?;
        }
        self.load_other_random_move(rng)
    }

    /// Picks blindly among all that the offered sets could hold, until it hits a legal move.
    #[inline(always)]
    fn load_by_throwing(&mut self, rng: &mut Rng) -> RunResult<Option<LoadedMove>> {
        for _ in 0..MOST_THROWS {
            let offers = &self.memory.offers;
            if let Some(candidate) = offers.at_place(rng.roll(offers.places().max(1)))
                && let Some(loaded) = self.load_if_legal(candidate)?
            {
                return Ok(Some(loaded));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn load_by_counting(
        &mut self,
        rng: &mut Rng,
        history: &mut DrawHistory,
    ) -> RunResult<Option<LoadedMove>> {
        let mut left = self.memory.offers.count();
        history.is_crowded = 2 * left > self.memory.offers.places();
        while left > 0 {
            let candidate = self.memory.offers.find(rng.roll(left));
            if let Some(loaded) = self.load_if_legal(candidate)? {
                return Ok(Some(loaded));
            }
            self.memory.offers.withdraw(candidate);
            left -= 1;
        }
        Ok(None)
    }

    #[inline(always)]
    fn load_if_legal(&mut self, candidate: CandidateMove) -> RunResult<Option<LoadedMove>> {
        let site = self.load_candidate(candidate);
        let action = Some(site.action);
        Ok(self.is_legal(site)?.then_some(LoadedMove { action }))
    }

    /// Picks an answer, or a move in a game where some are offered by their bounds.
    #[inline(never)]
    fn load_other_random_move(&mut self, rng: &mut Rng) -> RunResult<Option<LoadedMove>> {
        let mut chosen = None;
        let mut times_stuck = 0;
        if self.program.draws_from_list {
            let mut moves = Vec::new();
            self.list(&mut moves, Listing::Found)?;
            chosen = rng.pick(&moves).copied();
        }
        while self.status() == Status::Moving && chosen.is_none() {
            self.offer_candidates()?;
            chosen = self.draw_among_bounded(rng)?;
            if chosen.is_some() {
                break;
            }
            times_stuck += 1;
            self.deal_with_stuck(times_stuck)?;
        }
        if chosen.is_none() {
            chosen = self.random_answer(rng)?.map(Move::answer);
        }

        let Some(Move { action, arguments }) = chosen else {
            return Ok(None);
        };
        *self.memory.arguments() = arguments;
        Ok(Some(LoadedMove { action }))
    }
}
