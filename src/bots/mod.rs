//! Players that are not people.
//!
//! A bot must not see what its seat cannot, so a decision is made in stages:
//!
//! 1. `information_set` collects what the seat has observed since a moment that `follower` has
//!    kept.
//! 2. `inference` finds shuffles, rolls and secret answers that agree with those observations.
//! 3. `determinisation` turns each such hypothesis into a complete position.
//! 4. `search` or `greedy` chooses a move by playing on from those positions.
//!
//! Where moves go unheard or rules are secret, `blind` stands in for the first two.
//!
//! `Mind` runs the stages for one decision, and `BotMemory` keeps a `Mind` in step with a game.

mod blind;
mod bot;
mod determinisation;
mod effort;
mod evaluation;
mod fingerprints;
mod follower;
mod greedy;
mod inference;
mod information_set;
#[cfg(test)]
mod long_match_tests;
mod memory;
mod mind;
mod redealing;
mod savepoint;
mod search;
#[cfg(test)]
mod tests;
mod whereabouts;

pub use bot::{Bot, Strategy};
use effort::Effort;
pub use effort::LEVELS;
pub use greedy::{Greedy, score_for};
pub use memory::{BotMemory, Briefing, legal_move, own_move, rng_for};
pub use mind::Mind;
pub use savepoint::Savepoint;
use serde::{Deserialize, Serialize};

use crate::model::Seat;
use fingerprints::Fingerprinter;

/// Says whether a decision is no longer wanted. Once it has said so, it must go on saying so.
pub type IsStopped<'s> = &'s dyn Fn() -> bool;

/// What every stage of one decision needs to know.
#[derive(Clone, Copy)]
struct Inquiry<'i> {
    /// The seat that must decide.
    seat: Seat,
    effort: Effort,
    fingerprinter: &'i Fingerprinter,
    is_stopped: IsStopped<'i>,
}

/// How a bot chooses its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BotKind {
    /// Plays any legal move, each as likely as another.
    Random,
    /// Looks one move ahead.
    Greedy,
    /// Looks far ahead, by the search that suits the game.
    Search,
}

impl BotKind {
    /// Every kind.
    pub const ALL: &[BotKind] = &[BotKind::Random, BotKind::Greedy, BotKind::Search];

    /// The word for this kind on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            BotKind::Random => "random",
            BotKind::Greedy => "greedy",
            BotKind::Search => "search",
        }
    }
}

/// Who plays each seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lineup {
    /// The kinds in seat order. The last kind also plays all the seats after its own.
    pub kinds: Vec<BotKind>,
    /// How many playouts a searching bot makes for each decision.
    pub playouts: u32,
}

impl Lineup {
    /// The kind of the bot with that index. A lineup that names no kinds has only searching bots.
    pub fn kind_at(&self, index: usize) -> BotKind {
        let named = self.kinds.get(index).or(self.kinds.last());
        named.copied().unwrap_or(BotKind::Search)
    }
}
