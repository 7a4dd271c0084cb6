//! Players that are not people.

use crate::game::{Error, Game};
use crate::link::house_rules;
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

    /// Decides for whoever must decide now. `try_out` finds fault with a game, for when that means adding a rule.
    pub fn play(&mut self, game: &mut Game, try_out: fn(&Game) -> Result<(), Error>) -> Result<(), Error> {
        match game.decider().zip(self.choose(game)) {
            Some((seat, chosen)) => game.make(seat, chosen),
            None if game.engine.status() == Status::Amending => self.add_rule(game, try_out),
            None => Ok(()),
        }
    }

    /// Adds a bundled house rule that is sound at this table, if one is left.
    fn add_rule(&mut self, game: &mut Game, try_out: fn(&Game) -> Result<(), Error>) -> Result<(), Error> {
        let mut names = house_rules();
        self.0.shuffle(&mut names);
        for text in names.into_iter().map(|name| format!("use {name}")) {
            if game.trial(&text).and_then(|trial| try_out(&trial)).and_then(|()| game.declare(&text)).is_ok() {
                return Ok(());
            }
        }
        game.declare("")
    }
}
