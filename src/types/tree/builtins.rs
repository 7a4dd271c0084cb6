//! The operations that the engine provides, and the names of those with a plain signature.

use crate::model::{Item, Sort, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    Equal,
    /// Whether two cards have the same name.
    Twins,
    Not,
    And,
    Or,
    /// The first value, or the second if that is absent.
    OrElse,

    Single,
    /// A card, and every other that has its name.
    Copies,
    Union,
    Meet,
    Minus,
    Has,
    Any,
    Count,
    Next,
    NextInList,
    /// From one value to another, both included: a set, or a list of numbers.
    Range,
    /// The place of a value in its enumeration, from 1.
    Position,
    Random,

    Append,
    Join,
    /// A list, less one entry for each entry of another.
    Without,
    /// As `Without`, where any copy of a card will do.
    WithoutNamed,
    Nth,
    Contains,
    NumbersIn,
    LettersIn,

    Contents,
    /// A zone as a list, top first.
    Stacked,
    Top,
    ZoneOf,

    Occupant,
    CellOf,
    KindOf,
    OwnerOf,
    CellsHeld,
    PiecesHeld,
    Pieces,
    Empty,
    Occupied,
    Slide,
    Ride,
    Row,
    Column,
    RowOf,
    ColumnOf,
    Distance,
    Between,
    Moves,
    OwnMoves,
    OnTurnOf,
    Attacks,
    Attackers,
    StartCells,
    PositionGiven,
    Over,
    Asking,
    AddedRules,
    BareRules,
}

#[derive(Clone, Copy)]
pub enum Omitted {
    Never,
    Unlimited,
    Here,
}

pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Type, Omitted)],
    pub result: Type,
    pub builtin: Builtin,
}

const PIECES: Type = Type::Set(Sort::Piece);
const CARD_ZONE: Type = Type::One(Sort::Zone(Item::Card));
const PIECE_ZONE: Type = Type::One(Sort::Zone(Item::Piece));

type Slot = (&'static str, Type, Omitted);
const PIECE: Slot = ("piece", Type::PIECE, Omitted::Never);
const CARD: Slot = ("card", Type::One(Sort::Card), Omitted::Never);
const CELL: Slot = ("cell", Type::CELL, Omitted::Never);
const PLAYER: Slot = ("player", Type::PLAYER, Omitted::Never);
const NUMBER: Slot = ("number", Type::NUMBER, Omitted::Never);
const TEXT: Slot = ("text", Type::TEXT, Omitted::Never);
const DIRECTIONS: Slot = ("directions", Type::Set(Sort::Direction), Omitted::Never);
const UP_TO: Slot = ("up_to", Type::NUMBER, Omitted::Unlimited);
const FROM: Slot = ("from", Type::CELLS, Omitted::Here);

const fn sign(
    name: &'static str,
    parameters: &'static [Slot],
    result: Type,
    builtin: Builtin,
) -> Signature {
    Signature {
        name,
        parameters,
        result,
        builtin,
    }
}

pub static SIGNATURES: &[Signature] = &[
    sign("piece", &[CELL], Type::PIECE, Builtin::Occupant),
    sign("cell", &[PIECE], Type::CELL, Builtin::CellOf),
    sign("kind", &[PIECE], Type::One(Sort::Kind), Builtin::KindOf),
    sign("owner", &[PIECE], Type::PLAYER, Builtin::OwnerOf),
    sign("zone", &[CARD], CARD_ZONE, Builtin::ZoneOf),
    sign("zone", &[PIECE], PIECE_ZONE, Builtin::ZoneOf),
    sign(
        "top",
        &[("zone", CARD_ZONE, Omitted::Never)],
        CARD.1,
        Builtin::Top,
    ),
    sign(
        "top",
        &[("zone", PIECE_ZONE, Omitted::Never)],
        Type::PIECE,
        Builtin::Top,
    ),
    sign("cells", &[PLAYER], Type::CELLS, Builtin::CellsHeld),
    sign("pieces", &[PLAYER], PIECES, Builtin::PiecesHeld),
    sign("pieces", &[], PIECES, Builtin::Pieces),
    sign("empty", &[], Type::CELLS, Builtin::Empty),
    sign("occupied", &[], Type::CELLS, Builtin::Occupied),
    sign(
        "slide",
        &[DIRECTIONS, UP_TO, FROM],
        Type::CELLS,
        Builtin::Slide,
    ),
    sign(
        "ride",
        &[NUMBER, NUMBER, UP_TO, FROM],
        Type::CELLS,
        Builtin::Ride,
    ),
    sign("row", &[NUMBER], Type::CELLS, Builtin::Row),
    sign("row", &[CELL], Type::NUMBER, Builtin::RowOf),
    sign("column", &[NUMBER], Type::CELLS, Builtin::Column),
    sign("column", &[CELL], Type::NUMBER, Builtin::ColumnOf),
    sign("distance", &[CELL, CELL], Type::NUMBER, Builtin::Distance),
    sign("between", &[CELL, CELL], Type::CELLS, Builtin::Between),
    sign("moves", &[PIECE], Type::CELLS, Builtin::Moves),
    sign("own_moves", &[PIECE], Type::CELLS, Builtin::OwnMoves),
    sign("attacks", &[PIECE], Type::CELLS, Builtin::Attacks),
    sign("attackers", &[CELL], PIECES, Builtin::Attackers),
    sign(
        "start_cells",
        &[("kind", Type::One(Sort::Kind), Omitted::Never), PLAYER],
        Type::CELLS,
        Builtin::StartCells,
    ),
    sign("position_given", &[], Type::TRUTH, Builtin::PositionGiven),
    sign(
        "on_turn_of",
        &[PLAYER, ("condition", Type::TRUTH, Omitted::Never)],
        Type::TRUTH,
        Builtin::OnTurnOf,
    ),
    sign(
        "numbers",
        &[TEXT],
        Type::List(Sort::Number),
        Builtin::NumbersIn,
    ),
    sign(
        "letters",
        &[TEXT],
        Type::List(Sort::Text),
        Builtin::LettersIn,
    ),
    sign("over", &[], Type::TRUTH, Builtin::Over),
    sign("asking", &[], Type::TRUTH, Builtin::Asking),
    sign("bare_rules", &[], Type::Set(Sort::Rule), Builtin::BareRules),
    sign(
        "added_rules",
        &[],
        Type::Set(Sort::Rule),
        Builtin::AddedRules,
    ),
];

/// Functions whose types depend on their arguments.
pub const SPECIAL: [&str; 15] = [
    "any",
    "all",
    "count",
    "sum",
    "max",
    "min",
    "first",
    "next",
    "number",
    "every",
    "random",
    "seen_from",
    "afterwards",
    "repeats",
    "changed",
];

pub const CONSTANTS: [&str; 13] = [
    "me",
    "here",
    "this_rule",
    "this_action",
    "previous",
    "none",
    "yes",
    "no",
    "true",
    "false",
    "players",
    "cells",
    "cards",
];

pub const EFFECTS: [&str; 6] = ["put", "remove", "make", "shuffle", "announce", "warn"];

pub fn value_names() -> impl Iterator<Item = &'static str> {
    SIGNATURES
        .iter()
        .map(|signature| signature.name)
        .chain(SPECIAL)
        .chain(CONSTANTS)
}

pub fn is_builtin(name: &str) -> bool {
    value_names().chain(EFFECTS).any(|known| known == name)
}
