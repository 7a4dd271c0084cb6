//! Typed indices, and the plain word that the machine keeps them in.

/// A number, a truth, or the index of something, as the machine holds it.
pub type Word = i32;

/// The absent value.
pub const NONE: Word = -1;

/// Declares index types.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        #[allow(dead_code, reason = "not every kind of id travels through the machine")]
        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn from_word(word: $crate::model::Word) -> Option<Self> {
                u32::try_from(word).ok().map(Self)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }

            pub const fn word(self) -> $crate::model::Word {
                self.0 as $crate::model::Word
            }
        }
    )*};
}
pub(crate) use ids;

ids! {
    FileId,
    RuleId,
    /// An action or an aside.
    ActionId,
    EnumId,
    /// A kind of piece.
    KindId,
    Seat,
    /// A square of the rectangle around the board, counted from a1 along the rows.
    Cell,
    TemplateId,
}
