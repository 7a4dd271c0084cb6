//! What the database holds, besides the games themselves.

use std::time::Duration;

use houserules::Error;

use crate::web::links::{EarlierGameId, TableId, Token, Version};

/// A table's links and settings.
#[derive(Clone)]
pub struct TableRecord {
    /// The changes that everyone has been told of.
    pub version: Version,
    pub settings: TableSettings,
    pub links: TableLinks,
}

#[derive(Clone, Copy)]
pub struct TableSettings {
    pub is_face_up: bool,
    /// How long a bot waits before it acts.
    pub pace: Duration,
}

#[derive(Clone, PartialEq)]
pub struct TableLinks {
    pub invitation: Token,
    pub watch: Token,
    /// One for each seat, in order. Nobody is given a bot's.
    pub seats: Vec<SeatLink>,
}

#[derive(Clone, PartialEq)]
pub struct SeatLink {
    pub token: Token,
    /// Whether anyone has sat down, by the invitation or by using the link.
    pub is_taken: bool,
    /// The ticket of the form that took the seat, so that sending it twice takes only one.
    pub ticket: Option<Token>,
    /// The changes that only this seat has been told of. They are counted apart, since how often a
    /// seat has been asked in secret can be a secret too.
    pub unheard: u64,
}

/// A line of the host's list.
pub struct TableSummary {
    pub id: TableId,
    pub title: String,
    pub players: String,
    pub is_over: bool,
    /// How long ago it last changed.
    pub age: Duration,
}

/// Something that a player has said.
#[derive(Clone)]
pub struct Remark {
    pub speaker: Talker,
    /// With no listener, it is for everyone.
    pub listener: Option<Talker>,
    pub text: String,
}

/// A seat, with what its player was called at the time.
#[derive(Clone)]
pub struct Talker {
    pub seat_index: usize,
    pub name: String,
}

/// A game that a table is putting aside.
pub struct EarlierGame {
    pub description: String,
    pub is_over: bool,
    pub save: String,
}

pub struct EarlierGameSummary {
    pub id: EarlierGameId,
    pub description: String,
    pub is_over: bool,
}

impl Default for TableSettings {
    fn default() -> TableSettings {
        TableSettings {
            is_face_up: false,
            // A little longer than at a terminal, since pieces take time to slide.
            pace: Duration::from_millis(800),
        }
    }
}

impl TableLinks {
    /// New links, but none yet for a seat.
    pub fn fresh() -> Result<TableLinks, Error> {
        Ok(TableLinks {
            invitation: Token::fresh()?,
            watch: Token::fresh()?,
            seats: Vec::new(),
        })
    }

    /// Adds or drops links, so that there is one for each of so many seats.
    pub fn fit(&mut self, seat_count: usize) -> Result<(), Error> {
        self.seats.truncate(seat_count);
        while self.seats.len() < seat_count {
            self.seats.push(SeatLink {
                token: Token::fresh()?,
                is_taken: false,
                ticket: None,
                unheard: 0,
            });
        }
        Ok(())
    }
}

impl SeatLink {
    /// Frees the seat, and makes its old link lead nowhere.
    pub fn renew(&mut self) -> Result<(), Error> {
        self.token = Token::fresh()?;
        self.is_taken = false;
        self.ticket = None;
        Ok(())
    }
}
