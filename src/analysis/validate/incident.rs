//! The things that can happen in a sampled game, and that an author should hear of.

use crate::game::Record;
use crate::model::Site;
use crate::types::StoreId;
use crate::vm::Fault;

/// Something that went wrong in play, or may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Incident {
    /// The rules met a fault, such as a loop with no end.
    Fault,
    /// Nobody could move, and no rule said what happens.
    DeadEnd,
    /// One player made `LONG_TURN` moves in a row.
    EndlessTurn,
    /// The `warn` at that place found something amiss.
    Warned(Site),
    /// The hook at `ending` gave the round to a player whom that at `remover` had just put out.
    OutPlayerWon {
        remover: Site,
        ending: Site,
    },
    Clash(Clash),
}

/// A way in which one rule undoes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clash {
    /// Within one act, a rule set a variable that another had just changed.
    Overwritten {
        earlier: Site,
        later: Site,
        store: StoreId,
    },
    /// An `instead` kept an older hook from running.
    Overruled { older: Site, newer: Site },
    /// A ban stopped a move that a waiver was meant to allow.
    Contradicted { waiver: Site, ban: Site },
}

impl Clash {
    /// The two lines that clash.
    pub fn sites(self) -> [Site; 2] {
        match self {
            Clash::Overwritten { earlier, later, .. } => [earlier, later],
            Clash::Overruled { older, newer } => [older, newer],
            Clash::Contradicted { waiver, ban } => [waiver, ban],
        }
    }
}

/// What a sample keeps of one incident.
pub struct Sighting {
    /// The shortest game that showed the incident, up to where it did.
    pub record: Record,
    /// How many games showed it.
    pub games: u64,
    /// For `Incident::Fault`, the fault that ended `record`.
    pub fault: Option<Box<Fault>>,
}
