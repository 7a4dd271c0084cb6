//! Typed indices, and the plain word that the machine keeps them in.

use serde::{Deserialize, Serialize};

/// A number, a truth, or the index of something, as the machine holds it.
pub type Word = i32;

/// The absent value.
pub const NONE: Word = -1;

/// The owner that rules ask for with `nobody`. The piece's owner is then `NONE`, but to ask for
/// that does nothing.
pub const NOBODY: Word = -2;

/// Declares index types, which keep an index into one list from being used on another.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        #[allow(dead_code, reason = "not every kind of id travels through the machine")]
        impl $name {
            /// The id of the entry at that index.
            #[inline]
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The id that the machine holds as that word. `NONE` is no id.
            #[inline]
            pub(crate) fn from_word(word: $crate::model::Word) -> Option<Self> {
                u32::try_from(word).ok().map(Self)
            }

            /// The index of the entry in its list.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The id as the machine holds it.
            #[inline]
            pub(crate) const fn word(self) -> $crate::model::Word {
                self.0 as $crate::model::Word
            }
        }
    )*};
}
pub(crate) use ids;

ids! {
    /// A rule file or a typed text, among `Sources`.
    FileId,
    /// A named rule that is in force.
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    RuleId,
    /// An action or an aside.
    ActionId,
    /// An enumeration, such as `suit`.
    EnumId,
    /// A kind of piece.
    KindId,
    /// A player's place at the table, counted from 0.
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    Seat,
    /// A square of the frame around the board, counted from the bottom left along the rows.
    Cell,
    /// A text with holes.
    TemplateId,
}
