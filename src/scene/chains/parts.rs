//! The part of a move that is no single tap. assets/messages.js has the same types.

use serde::Serialize;

use crate::scene::PickKey;

/// A part stands between two taps of a chain. The later one is open only while the part fits.
#[derive(Hash, Serialize)]
pub struct Part {
    /// How many taps come before it.
    pub at: usize,
    #[serde(flatten)]
    pub wanted: Wanted,
}

/// What is written before a part, and what after it.
pub type Surround = [String; 2];

#[derive(Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Wanted {
    /// Just these things are selected.
    These {
        keys: Vec<PickKey>,
    },
    /// Some things of one group are selected. Each comes with how it is written.
    Several {
        around: Surround,
        least: usize,
        most: usize,
        groups: Vec<Vec<(PickKey, String)>>,
    },
    Amount {
        around: Surround,
        label: String,
        least: i32,
        most: i32,
        /// The legal amounts in order, where they are known and have gaps between them.
        #[serde(skip_serializing_if = "Option::is_none")]
        legal: Option<Vec<i32>>,
    },
    Words {
        around: Surround,
    },
}

impl Wanted {
    /// Whatever can be selected for it.
    pub fn keys(&self) -> Vec<&PickKey> {
        match self {
            Wanted::These { keys } => keys.iter().collect(),
            Wanted::Several { groups, .. } => groups.iter().flatten().map(|(key, _)| key).collect(),
            Wanted::Amount { .. } | Wanted::Words { .. } => Vec::new(),
        }
    }
}
