//! Words that the rules have written.

use serde::{Deserialize, Serialize};

use crate::model::Seat;

/// A text of the rules'. Whatever a front end may call by another name is kept apart in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Phrase {
    /// Its parts, in order.
    pub parts: Vec<PhrasePart>,
}

/// One part of a [`Phrase`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PhrasePart {
    /// Words, as they stand.
    Words(String),
    /// A player.
    Seat(Seat),
    /// A card, by its name.
    Card(String),
    /// A rule, by its name.
    Rule(String),
}

impl From<String> for Phrase {
    fn from(words: String) -> Phrase {
        let parts = vec![PhrasePart::Words(words)];
        Phrase { parts }
    }
}
