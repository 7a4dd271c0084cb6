//! What pages are given of a table, besides its scene.

use houserules::view::EntryKind;
use houserules::{BotKind, Error, OfferedRule, RuleBuilder, RuleVote, Seat, Strategy};
use serde::Deserialize;

use crate::scene::{Chains, Scene, Sweep};
use crate::web::address::Address;
use crate::web::store::TableLinks;

/// A table as one player or watcher has it before them.
pub struct Tableau<'t> {
    pub scene: &'t Scene<'t>,
    pub chains: &'t Chains,
    pub sweep: &'t Sweep,
    pub stage: Stage,
    /// One for each seat.
    pub presences: Vec<Presence>,
    pub proposal: Option<Proposed<'t>>,
    pub desk: RuleDesk,
    pub alert: Option<&'t Alert>,
}

/// What a viewer is shown of a rule that has not been added yet.
#[derive(Default)]
pub struct RuleDesk {
    /// It is there for the seat that is asked for a rule, in a game with menus.
    pub builder: Option<RuleBuilder>,
    pub offers: Vec<OfferedRule>,
    pub vote: Option<RuleVote>,
}

/// A table from the outside, for its host and its guests.
pub struct Lobby<'l> {
    /// What a watcher sees.
    pub scene: Scene<'l>,
    pub summary: &'l str,
    /// One for each seat.
    pub presences: Vec<Presence>,
    pub links: &'l TableLinks,
    pub address: &'l Address,
}

pub enum Stage {
    Playing,
    Over {
        /// Who has won, and why.
        ending: Option<String>,
        steps: usize,
    },
    Reviewing(Review),
}

/// One moment of a finished game.
pub struct Review {
    pub step: usize,
    pub steps: usize,
    /// What led to it.
    pub told: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Bot(Strategy),
    /// The seat is for a person, and nobody has come.
    Empty,
    Here,
    Away,
}

/// What one player can ask the others to allow.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Undo,
    PlayAgain,
}

pub struct Proposed<'p> {
    pub asker: Seat,
    pub request: Request,
    /// What an undo would take back.
    pub undone: Option<&'p EntryKind>,
    pub undecided: &'p [Seat],
}

/// What is shown to everyone, over the table.
pub enum Alert {
    /// The author's files have been read again.
    RulesSaved(String),
    /// They cannot be, so the table keeps the rules that it had.
    RulesBroken(Error),
    /// A bot's move has been refused.
    NotStored(Error),
    BotMovedAtRandom(Error),
    /// The reason is left out where it could tell a secret.
    BotsStuck(Option<Error>),
}

impl Alert {
    /// Whether the next move takes it away.
    pub fn is_passing(&self) -> bool {
        !matches!(self, Alert::RulesBroken(_))
    }
}

/// The level of a bot, unless it plays in some other way than a level does.
pub fn level_of(strategy: Strategy) -> Option<usize> {
    if strategy.kind != BotKind::Search {
        return None;
    }
    strategy.as_level()
}
