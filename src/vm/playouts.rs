//! Random play, in which every legal move is as likely as any other.
//!
//! The interpreter plays plain moves by itself. What is left for the host is a question, a player
//! who is stuck, and a move that is offered by its bounds.

use super::interpreter::begin_move;
use super::{Engine, Listing, Move, MoveTag, Rng, RunResult, Status};
use std::mem;

impl Engine {
    /// One of the legal moves, each as likely as any other. There is none once play has stopped.
    pub fn pick(&mut self, rng: &mut Rng) -> RunResult<Option<Move>> {
        let mut times_stuck = 0;
        while self.has_plain_moves() {
            self.offer_candidates()?;
            if let Some(chosen) = self.draw_candidate(rng)? {
                return Ok(Some(chosen));
            }
            times_stuck += 1;
            self.deal_with_stuck(times_stuck)?;
        }
        self.pick_otherwise(rng)
    }

    /// Plays uniformly random moves until the round ends or `most` are made, and counts them.
    pub fn play_out(&mut self, rng: &mut Rng, most: usize) -> RunResult<usize> {
        let round = self.memory.layout.round;
        let this_round = self.word(round);

        let mut left = most;
        let mut times_stuck = 0;
        while left > 0 && self.word(round) == this_round {
            if !self.has_plain_moves() {
                // Dealing with a stuck player can end the round, and start the next.
                match self.pick_otherwise(rng)? {
                    Some(chosen) if self.word(round) == this_round => self.play(&chosen)?,
                    _ => break,
                }
                left -= 1;
                times_stuck = 0;
                continue;
            }

            self.play_plain_moves(rng, left)?;
            if self.memory.playout.moves_left < left {
                left = self.memory.playout.moves_left;
                times_stuck = 0;
            }
            if self.memory.playout.is_stuck {
                times_stuck += 1;
                self.deal_with_stuck(times_stuck)?;
            }
        }
        self.memory.trace.clear();
        Ok(most - left)
    }

    /// Does what `play_out` does, and adds the tag of each plain move to `tags`.
    pub fn play_out_tagging(
        &mut self,
        rng: &mut Rng,
        most: usize,
        tags: &mut Vec<MoveTag>,
    ) -> RunResult<usize> {
        self.memory.playout.tags = Some(mem::take(tags));
        let played = self.play_out(rng, most);
        *tags = self.memory.playout.tags.take().unwrap_or_default();
        played
    }

    fn has_plain_moves(&self) -> bool {
        let program = &self.program;
        self.status() == Status::Moving && !program.has_bounded_moves && !program.draws_from_list
    }

    /// Has the interpreter play up to so many moves, while the round lasts and no question is asked.
    fn play_plain_moves(&mut self, rng: &mut Rng, most: usize) -> RunResult {
        self.memory.playout.begin(rng.seed(), most);
        let offer = begin_move(&mut self.memory, &self.code);
        let result = self.run(offer);
        self.memory.playout.then = None;
        result
    }

    /// One of the legal moves on offer. Drawing again after a refusal keeps each as likely.
    fn draw_candidate(&mut self, rng: &mut Rng) -> RunResult<Option<Move>> {
        for left in (1..=self.memory.offers.count()).rev() {
            let candidate = self.memory.offers.find(rng.roll(left));
            let site = *self.memory.load_candidate(&self.code, candidate);
            if self.is_legal(site)? {
                return Ok(Some(self.loaded_move(&site)));
            }
            self.memory.offers.withdraw(candidate);
        }
        Ok(None)
    }

    /// Picks an answer, or a move in a game where some are offered by their bounds.
    fn pick_otherwise(&mut self, rng: &mut Rng) -> RunResult<Option<Move>> {
        if self.program.draws_from_list {
            let mut moves = Vec::new();
            self.list(&mut moves, Listing::Found)?;
            if let Some(&chosen) = rng.pick(&moves) {
                return Ok(Some(chosen));
            }
        }
        let mut times_stuck = 0;
        while self.status() == Status::Moving {
            self.offer_candidates()?;
            if let Some(chosen) = self.draw_among_bounded(rng)? {
                return Ok(Some(chosen));
            }
            times_stuck += 1;
            self.deal_with_stuck(times_stuck)?;
        }
        Ok(self.random_answer(rng)?.map(Move::answer))
    }
}
