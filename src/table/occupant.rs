//! Who sits at a seat.

use crate::bots::{BotKind, Strategy};
use crate::game::{Error, SavedBot, SavedSeat};
use crate::model::{clean, limits, single_spaced};

/// A person or a bot, who may have a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Occupant {
    name: Option<String>,
    strategy: Option<Strategy>,
}

impl Occupant {
    /// A person with no name.
    pub fn person() -> Occupant {
        Occupant {
            name: None,
            strategy: None,
        }
    }

    /// A bot with no name.
    pub fn bot(strategy: Strategy) -> Occupant {
        Occupant {
            name: None,
            strategy: Some(strategy),
        }
    }

    /// Gives the occupant a name, of one line and at most 40 characters.
    pub fn named(mut self, name: &str) -> Result<Occupant, Error> {
        let name = single_spaced(&clean(name));
        let limit = limits::NAME_CHARACTERS;
        if name.is_empty() {
            return Err(Error::of_input("a name cannot be empty"));
        }
        if name.chars().count() > limit {
            let message = format!("this name is over the limit of {limit} characters");
            return Err(Error::of_input(message));
        }
        self.name = Some(name);
        Ok(self)
    }

    /// The occupant's name, if they have one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How the occupant plays, if it is a bot.
    pub fn strategy(&self) -> Option<Strategy> {
        self.strategy
    }

    pub(super) fn saved(&self) -> SavedSeat {
        let bot = self.strategy.map(|strategy| SavedBot {
            kind: strategy.kind.name().into(),
            playouts: strategy.playouts,
        });
        let name = self.name.clone();
        SavedSeat { name, bot }
    }

    pub(super) fn from_saved(seat: SavedSeat) -> Result<Occupant, Error> {
        let mut occupant = Occupant::person();
        if let Some(bot) = seat.bot {
            let Some(kind) = BotKind::ALL
                .iter()
                .copied()
                .find(|kind| kind.name() == bot.kind)
            else {
                return Err(Error::of_input(format!("there is no bot `{}`", bot.kind)));
            };
            occupant = Occupant::bot(Strategy::new(kind).playouts(bot.playouts));
        }
        match seat.name {
            Some(name) => occupant.named(&name),
            None => Ok(occupant),
        }
    }
}
