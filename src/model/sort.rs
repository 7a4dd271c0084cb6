//! The language's types.
//!
//! A type is a sort, alone or in a collection: `set of card` is `Type::Set(Sort::Card)`.
//! Collections do not nest.

use super::EnumId;

/// What a zone can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Piece,
    Card,
}

impl Item {
    /// The sort of the things that such a zone holds.
    pub fn sort(self) -> Sort {
        match self {
            Item::Piece => Sort::Piece,
            Item::Card => Sort::Card,
        }
    }
}

/// The type of a single value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Number,
    Truth,
    Text,
    Player,
    Piece,
    /// A kind of piece, such as the Rook.
    Kind,
    Card,
    Cell,
    Direction,
    Rule,
    Action,
    Zone(Item),
    Enum(EnumId),
}

impl Sort {
    /// Whether the sort's values can be listed, and so can make up a set.
    pub fn is_finite(self) -> bool {
        !matches!(self, Sort::Number | Sort::Text)
    }

    /// Whether `none` is a value of the sort.
    pub fn can_be_absent(self) -> bool {
        !matches!(self, Sort::Number | Sort::Truth)
    }

    /// The sort as something that a zone holds, if a zone can hold it.
    pub fn item(self) -> Option<Item> {
        match self {
            Sort::Piece => Some(Item::Piece),
            Sort::Card => Some(Item::Card),
            _ => None,
        }
    }
}

/// The type of an expression: one value, or a set or a list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    One(Sort),
    Set(Sort),
    List(Sort),
}

impl Type {
    pub const NUMBER: Type = Type::One(Sort::Number);
    pub const TRUTH: Type = Type::One(Sort::Truth);
    pub const TEXT: Type = Type::One(Sort::Text);
    pub const PLAYER: Type = Type::One(Sort::Player);
    pub const PIECE: Type = Type::One(Sort::Piece);
    pub const CELL: Type = Type::One(Sort::Cell);
    pub const PLAYERS: Type = Type::Set(Sort::Player);
    pub const CELLS: Type = Type::Set(Sort::Cell);

    /// The sort of the value, or of the collection's members.
    pub fn sort(self) -> Sort {
        match self {
            Type::One(sort) | Type::Set(sort) | Type::List(sort) => sort,
        }
    }

    /// Whether the type is a set of any sort.
    pub fn is_set(self) -> bool {
        matches!(self, Type::Set(_))
    }

    /// The natural collection of a sort: a set where there can be one, and otherwise a list.
    pub fn several(sort: Sort) -> Type {
        if sort.is_finite() {
            Type::Set(sort)
        } else {
            Type::List(sort)
        }
    }
}
