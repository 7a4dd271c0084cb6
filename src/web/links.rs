//! Links, which are all the authority that there is, and the ids of what they lead to.

use std::fmt;

use houserules::Error;
use serde::{Deserialize, Serialize};

/// The secret part of a link: 128 bits from the system's generator, in hexadecimal.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Token(pub String);

impl Token {
    pub fn fresh() -> Result<Token, Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(no_randomness)?;
        Ok(Token(format!("{:032x}", u128::from_be_bytes(bytes))))
    }

    /// A text that has the shape of one.
    pub fn parse(text: &str) -> Option<Token> {
        let has_shape = text.len() == 32 && text.chars().all(|it| it.is_ascii_hexdigit());
        has_shape.then(|| Token(text.into()))
    }
}

fn no_randomness(error: getrandom::Error) -> Error {
    Error::of_input(format!("the system gave no random number: {error}"))
}

/// What a link lets its holder do.
#[derive(Clone, Copy, PartialEq)]
pub enum Door {
    /// Make tables, and run them.
    Host,
    /// Take an empty seat.
    Join,
    /// See what is public.
    Watch,
    /// Play one seat.
    Seat,
}

impl Door {
    /// The first step of such a link's path. The database has it too.
    pub fn name(self) -> &'static str {
        match self {
            Door::Host => "host",
            Door::Join => "join",
            Door::Watch => "watch",
            Door::Seat => "seat",
        }
    }
}

/// A table's number on this server.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(transparent)]
pub struct TableId(pub i64);

/// The number of a game that a table has put aside.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub struct EarlierGameId(pub i64);

/// How many changes a viewer has been told of.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Version(pub u64);

impl fmt::Display for TableId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
