//! Players that are not people.

use crate::game::{Error, Game};
use crate::vm::{Dice, Move, Status};

/// Picks uniformly among the legal moves.
pub struct RandomBot(Dice);

impl RandomBot {
    pub fn new(seed: u64) -> RandomBot {
        RandomBot(Dice::for_bots(seed))
    }

    pub fn choose(&mut self, game: &Game) -> Option<Move> {
        (!game.legal.is_empty()).then(|| game.legal[self.0.roll(game.legal.len() as u32) as usize])
    }

    /// Decides for whoever must decide now.
    pub fn play(&mut self, game: &mut Game) -> Result<(), Error> {
        match game.decider().zip(self.choose(game)) {
            Some((seat, chosen)) => game.make(seat, chosen),
            None if game.engine.status() == Status::Amending => game.declare(""),
            None => Ok(()),
        }
    }
}
