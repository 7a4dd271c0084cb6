//! The language's types.

use super::EnumId;

/// What a zone can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Piece,
    Card,
}

impl Item {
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
    /// Whether its values can be listed, and so can make up a set.
    pub fn is_finite(self) -> bool {
        !matches!(self, Sort::Number | Sort::Text)
    }

    pub fn can_be_absent(self) -> bool {
        !matches!(self, Sort::Number | Sort::Truth)
    }

    pub fn item(self) -> Option<Item> {
        match self {
            Sort::Piece => Some(Item::Piece),
            Sort::Card => Some(Item::Card),
            _ => None,
        }
    }
}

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

    pub fn sort(self) -> Sort {
        let (Type::One(sort) | Type::Set(sort) | Type::List(sort)) = self;
        sort
    }

    pub fn is_set(self) -> bool {
        matches!(self, Type::Set(_))
    }

    /// The natural collection of that sort: a set where there can be one.
    pub fn several(sort: Sort) -> Type {
        if sort.is_finite() {
            Type::Set(sort)
        } else {
            Type::List(sort)
        }
    }
}
