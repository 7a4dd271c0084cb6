//! The operations that the engine provides, and the names by which rules call them.
//!
//! Calls are checked against the rows of [`SIGNATURES`]. docs/architecture.md has all the steps for
//! adding one.
//!
//! A function whose type depends on its arguments has no signature. It is a special form, which is
//! named in `engine_names.rs` and checked in `expressions/special_forms.rs`.

pub use super::engine_names::{PRIMITIVE_NAMES, is_builtin, value_names};
use crate::model::{Item, Sort, Type};

/// An operation of the engine's. Each comment starts with the arguments, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    // Numbers, comparisons and logic.
    /// `(a, b)`: the sum of two numbers.
    Add,
    /// `(a, b)`: the number `a`, less `b`.
    Subtract,
    /// `(a, b)`: the product of two numbers.
    Multiply,
    /// `(a, b)`: `a` divided by `b`, rounded down. Dividing by zero is a fault.
    Divide,
    /// `(a, b)`: what is left over when `a` is divided by `b`.
    Remainder,
    /// `(a, b)`: whether `a` comes before `b`, of two numbers, two values of an enumeration, or two
    /// lists of either.
    Less,
    /// `(a, b)`: whether two values of one type are equal. Texts compare without case, spaces or
    /// punctuation, and a card equals only the same copy.
    Equal,
    /// `(a, b)`: whether two cards have the same name, as the copies of a card do.
    SameName,
    /// `(condition)`: whether the condition fails.
    Not,
    /// `(a, b)`: whether both hold. `b` is worked out only if `a` holds.
    And,
    /// `(a, b)`: whether either holds. `b` is worked out only if `a` fails.
    Or,
    /// `(value, fallback)`: the value, or the fallback if the value is absent.
    OrElse,

    // Sets. Some of these take a list too.
    /// `(value)`: the set of just that value, which is empty if the value is absent.
    Singleton,
    /// `(card)`: the set of that card and every other that has its name.
    Copies,
    /// `(a, b)`: the members of either set.
    Union,
    /// `(a, b)`: the intersection of two sets.
    Intersection,
    /// `(a, b)`: the members of the set `a` that are not in `b`.
    Difference,
    /// `(set, value)`: whether the value is in the set.
    Has,
    /// `(collection)`: whether a set or a list holds anything.
    Any,
    /// `(collection)`: how many members a set has, or how many entries a list has.
    Count,
    /// `(value, set, steps)`: the member of the set that is so many steps round from the value.
    Next,
    /// `(value, list, steps)`: the entry of the list that is so many steps round from the value.
    NextInList,
    /// `(from, to)`: the values from one to the other, both included. Numbers make a list, values
    /// of an enumeration a set, and cells the rectangle with those corners.
    Range,
    /// `(value)`: the place of a seat, or of a value in its enumeration, counted from 1.
    Position,
    /// `(collection)`: one member of a set or a list, picked by chance.
    Random,
    /// `(union)`: given a union over the members of a set, that set with all that the union gives,
    /// and with all that it gives for those in turn.
    Spread,

    // Lists and texts.
    /// `(list, value)`: the list, with the value added at its end.
    Append,
    /// `(front, back)`: the entries of one list, and then those of another.
    Join,
    /// `(list, removed)`: the list, less one entry for each entry of the list `removed`.
    Without,
    /// `(list, removed)`: a list of cards, less one copy of each card in the list `removed`. Any
    /// copy with that name will do.
    WithoutNamed,
    /// `(list, place)`: the entry at that place, counted from 1 or back from -1. Past the end of
    /// the list, it is a blank.
    Nth,
    /// `(list, keys)`: the list in the order of its entries' keys, which are numbers, values of an
    /// enumeration, or lists of either. `keys` is a `Gather` over the same list.
    Sorted,
    /// `(list)`: the list from its end to its start.
    Reversed,
    /// `(text, part)`: whether the text contains the part, letter for letter.
    Contains,
    /// `(text)`: the list of the numbers in the text.
    NumbersIn,
    /// `(text)`: the list of the text's letters and digits, each as a text of its own.
    LettersIn,

    // Choices.
    /// `(things, least, most, keys)`: the bounds of a choice of several things from a set or a list.
    /// Unless the list `keys` is empty, it has a key for each, and those chosen must have the same.
    /// It stands only as the options of a pick or a question.
    Some,
    /// `(questions)`: given a `Gather` of one question, the list of the answers when they are all
    /// asked at once.
    Jointly,

    // Zones.
    /// `(zone)`: the set of the cards or pieces in the zone.
    Contents,
    /// `(zone)`: the list of the cards or pieces in the zone, top first.
    Stacked,
    /// `(zone)`: the card or piece on top of the zone, if it holds any.
    Top,
    /// `(thing)`: the zone that a card or a piece is in, if any.
    ZoneOf,

    // Pieces.
    /// `(cell)`: the piece on the cell, or on top of its pile, if any.
    Occupant,
    /// `(piece)`: the cell that the piece stands on, if it is on the board.
    CellOf,
    /// `(piece)`: the kind of the piece.
    KindOf,
    /// `(piece)`: the player who owns the piece.
    OwnerOf,
    /// `(player)`: the cells that the player's pieces stand on.
    CellsHeld,
    /// `(player)`: the player's pieces on the board.
    PiecesHeld,
    /// `()`: all the pieces on the board.
    Pieces,
    /// `()`: the cells that have no piece on them.
    Empty,
    /// `()`: the cells that have a piece on them.
    Occupied,
    /// `(cell)`: the list of the pieces on the cell, from the bottom.
    Pile,

    // Geometry. Directions, rows and columns are as `me` sees them.
    /// `(directions, up_to, from)`: the cells along each direction from the cells `from`, for at
    /// most `up_to` steps, as far as and including the first that is occupied.
    Slide,
    /// `(a, b, up_to, from)`: the cells reached from the cells `from` by at most `up_to` leaps in a
    /// line, each of `a` cells one way and `b` the other. The first occupied cell is the last.
    Ride,
    /// `(number)`: the cells of that row. A negative number counts from the far side.
    Row,
    /// `(number)`: the cells of that column. A negative number counts from the far side.
    Column,
    /// `(cell)`: the number of the cell's row.
    RowOf,
    /// `(cell)`: the number of the cell's column.
    ColumnOf,
    /// `(a, b)`: how many steps lead from one cell to the other, or 9999 if either is absent.
    Distance,
    /// `(a, b)`: the cells between two cells that are in line.
    Between,
    /// `()`: the directions that leave a cell by a side, and not by a corner.
    ThroughSides,
    /// `(cell)`: the cell that is to `me` what this one is to someone at the bottom of the drawing.
    FromMySide,
    /// `(corners)`: the list of the cells from each of some cells to the next.
    Path,
    /// `(route, cell)`: the cell's place in a list of cells, counted from 1, or else 0.
    PlaceOn,
    /// `(shape, cell, pose)`: the cells that a shape covers in one of its poses, when the first of
    /// them is that cell. There are none if it does not fit.
    Laid,
    /// `()`: whether a cell can hold several pieces.
    HasPiles,
    /// `()`: whether any of the board's edges are joined.
    HasJoinedEdges,

    // Movement, whatever stands on the cells and whatever is forbidden.
    /// `(piece)`: the cells that the piece's `moves` and `goes` lines give.
    Moves,
    /// `(piece)`: the cells that the `moves` and `goes` lines of the piece's own kind give, without
    /// the lines that rules add.
    OwnMoves,
    /// `(piece)`: the cells that the piece's `takes` and `goes` lines give.
    Attacks,
    /// `(cell)`: the pieces whose `takes` and `goes` lines give that cell.
    Attackers,

    // The game and its rules.
    /// `(player, condition)`: whether the condition may hold as that player's next turn starts, if
    /// nobody moves first.
    OnTurnOf,
    /// `(kind, player)`: the cells on which the board is drawn with that player's pieces of that
    /// kind, whatever position the game began from.
    StartCells,
    /// `(kind)`: how many moves such a piece has, on average, on a board that is a quarter full.
    UsualMoves,
    /// `()`: whether the game began from a FEN, or from a test's `start` lines.
    PositionGiven,
    /// `()`: whether the match is over.
    Over,
    /// `()`: whether a question is waiting for its answer.
    Asking,
    /// `()`: the rules that came by `--with` or in play, but for any that replace the game's own.
    AddedRules,
    /// `()`: the rules that are only a sentence.
    BareRules,
}

/// The functions that rules call by name. Each row has a builtin, its name, its parameters in
/// order, and the type of its result.
///
/// Rows may share a name if they take different numbers of arguments, or if each takes one argument
/// of a different sort. An argument that suits none of them is held against the first.
pub static SIGNATURES: &[Signature] = &[
    // Texts.
    Builtin::NumbersIn.named("numbers", &[TEXT], Type::List(Sort::Number)),
    Builtin::LettersIn.named("letters", &[TEXT], Type::List(Sort::Text)),
    // Zones.
    Builtin::Top.named("top", &[CARD_ZONE], Type::One(Sort::Card)),
    Builtin::Top.named("top", &[PIECE_ZONE], Type::PIECE),
    Builtin::Occupant.named("top", &[CELL], Type::PIECE),
    Builtin::ZoneOf.named("zone", &[CARD], Type::One(Sort::Zone(Item::Card))),
    Builtin::ZoneOf.named("zone", &[PIECE], Type::One(Sort::Zone(Item::Piece))),
    // Pieces.
    Builtin::Occupant.named("piece", &[CELL], Type::PIECE),
    Builtin::CellOf.named("cell", &[PIECE], Type::CELL),
    Builtin::KindOf.named("kind", &[PIECE], Type::One(Sort::Kind)),
    Builtin::OwnerOf.named("owner", &[PIECE], Type::PLAYER),
    Builtin::CellsHeld.named("cells", &[PLAYER], Type::CELLS),
    Builtin::PiecesHeld.named("pieces", &[PLAYER], Type::Set(Sort::Piece)),
    Builtin::Pieces.named("pieces", &[], Type::Set(Sort::Piece)),
    Builtin::Empty.named("empty", &[], Type::CELLS),
    Builtin::Occupied.named("occupied", &[], Type::CELLS),
    Builtin::Pile.named("pile", &[CELL], Type::List(Sort::Piece)),
    // Geometry.
    Builtin::Slide.named("slide", &[DIRECTIONS, UP_TO, FROM], Type::CELLS),
    Builtin::Ride.named("ride", &[NUMBER_A, NUMBER_B, UP_TO, FROM], Type::CELLS),
    Builtin::Row.named("row", &[NUMBER], Type::CELLS),
    Builtin::Column.named("column", &[NUMBER], Type::CELLS),
    Builtin::RowOf.named("row", &[CELL], Type::NUMBER),
    Builtin::ColumnOf.named("column", &[CELL], Type::NUMBER),
    Builtin::Distance.named("distance", &[CELL_A, CELL_B], Type::NUMBER),
    Builtin::Between.named("between", &[CELL_A, CELL_B], Type::CELLS),
    Builtin::ThroughSides.named("through_sides", &[], Type::Set(Sort::Direction)),
    Builtin::FromMySide.named("from_my_side", &[CELL], Type::CELL),
    Builtin::Path.named("path", &[CORNERS], Type::List(Sort::Cell)),
    Builtin::PlaceOn.named("place_on", &[ROUTE, CELL], Type::NUMBER),
    Builtin::Laid.named("laid", &[SHAPE, CELL, POSE], Type::CELLS),
    Builtin::HasPiles.named("has_piles", &[], Type::TRUTH),
    Builtin::HasJoinedEdges.named("has_joined_edges", &[], Type::TRUTH),
    // Movement.
    Builtin::Moves.named("moves", &[PIECE], Type::CELLS),
    Builtin::OwnMoves.named("own_moves", &[PIECE], Type::CELLS),
    Builtin::Attacks.named("attacks", &[PIECE], Type::CELLS),
    Builtin::Attackers.named("attackers", &[CELL], Type::Set(Sort::Piece)),
    // The game and its rules.
    Builtin::OnTurnOf.named("on_turn_of", &[PLAYER, CONDITION], Type::TRUTH),
    Builtin::StartCells.named("start_cells", &[KIND, PLAYER], Type::CELLS),
    Builtin::UsualMoves.named("usual_moves", &[KIND], Type::NUMBER),
    Builtin::PositionGiven.named("position_given", &[], Type::TRUTH),
    Builtin::Over.named("over", &[], Type::TRUTH),
    Builtin::Asking.named("asking", &[], Type::TRUTH),
    Builtin::AddedRules.named("added_rules", &[], Type::Set(Sort::Rule)),
    Builtin::BareRules.named("bare_rules", &[], Type::Set(Sort::Rule)),
];

// The parameters that the signatures are made of.
const CARD: BuiltinParameter = required("card", Type::One(Sort::Card));
const CARD_ZONE: BuiltinParameter = required("zone", Type::One(Sort::Zone(Item::Card)));
const CELL: BuiltinParameter = required("cell", Type::CELL);
const CELL_A: BuiltinParameter = required("a", Type::CELL);
const CELL_B: BuiltinParameter = required("b", Type::CELL);
const CONDITION: BuiltinParameter = required("condition", Type::TRUTH);
const CORNERS: BuiltinParameter = required("corners", Type::List(Sort::Cell));
const DIRECTIONS: BuiltinParameter = required("directions", Type::Set(Sort::Direction));
const FROM: BuiltinParameter = optional("from", Type::CELLS, DefaultArgument::Here);
const KIND: BuiltinParameter = required("kind", Type::One(Sort::Kind));
const NUMBER: BuiltinParameter = required("number", Type::NUMBER);
const NUMBER_A: BuiltinParameter = required("a", Type::NUMBER);
const NUMBER_B: BuiltinParameter = required("b", Type::NUMBER);
const PIECE: BuiltinParameter = required("piece", Type::PIECE);
const PIECE_ZONE: BuiltinParameter = required("zone", Type::One(Sort::Zone(Item::Piece)));
const PLAYER: BuiltinParameter = required("player", Type::PLAYER);
const POSE: BuiltinParameter = optional("pose", Type::NUMBER, DefaultArgument::One);
const ROUTE: BuiltinParameter = required("route", Type::List(Sort::Cell));
const SHAPE: BuiltinParameter = required("shape", Type::CELLS);
const TEXT: BuiltinParameter = required("text", Type::TEXT);
const UP_TO: BuiltinParameter = optional("up_to", Type::NUMBER, DefaultArgument::Unlimited);

/// How rules call a builtin.
pub struct Signature {
    pub builtin: Builtin,
    pub name: &'static str,
    pub parameters: &'static [BuiltinParameter],
    pub result: Type,
}

/// One parameter in a [`Signature`].
pub struct BuiltinParameter {
    /// The label that an argument may have, as in `from: e4`. Errors show it too.
    pub name: &'static str,
    pub ty: Type,
    /// What stands in for the argument, if it may be left out.
    pub default: Option<DefaultArgument>,
}

/// What a builtin is given for an argument that is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultArgument {
    /// More steps than any board has room for.
    Unlimited,
    /// The number 1.
    One,
    /// The set of just the cell `here`.
    Here,
}

impl Builtin {
    /// Whether it can tell where pieces stand, or what they are.
    pub fn reads_board(self) -> bool {
        matches!(
            self,
            Builtin::Occupant
                | Builtin::CellOf
                | Builtin::KindOf
                | Builtin::OwnerOf
                | Builtin::CellsHeld
                | Builtin::PiecesHeld
                | Builtin::Pieces
                | Builtin::Empty
                | Builtin::Occupied
                | Builtin::Pile
                | Builtin::Slide
                | Builtin::Ride
                | Builtin::Moves
                | Builtin::OwnMoves
                | Builtin::Attacks
                | Builtin::Attackers
        )
    }
    const fn named(
        self,
        name: &'static str,
        parameters: &'static [BuiltinParameter],
        result: Type,
    ) -> Signature {
        Signature {
            builtin: self,
            name,
            parameters,
            result,
        }
    }
}

const fn required(name: &'static str, ty: Type) -> BuiltinParameter {
    BuiltinParameter {
        name,
        ty,
        default: None,
    }
}

const fn optional(name: &'static str, ty: Type, default: DefaultArgument) -> BuiltinParameter {
    BuiltinParameter {
        name,
        ty,
        default: Some(default),
    }
}

impl Signature {
    /// Whether this is a function of that name, which can take that many arguments.
    pub fn accepts(&self, name: &str, argument_count: usize) -> bool {
        if self.name != name {
            return false;
        }
        let is_required = |parameter: &&BuiltinParameter| parameter.default.is_none();
        let fewest = self.parameters.iter().filter(is_required).count();
        (fewest..=self.parameters.len()).contains(&argument_count)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_parameter_of_a_builtin_has_a_label_of_its_own() {
        for signature in SIGNATURES {
            let mut labels = HashSet::new();
            for parameter in signature.parameters {
                assert!(labels.insert(parameter.name), "{}", signature.name);
            }
        }
    }

    #[test]
    fn the_manual_names_every_builtin() {
        let manual = include_str!("../../../docs/language/builtins.md");
        let code = manual.split('`').skip(1).step_by(2);
        let is_between_words = |character: char| !character.is_alphanumeric() && character != '_';
        let words: Vec<_> = code.flat_map(|code| code.split(is_between_words)).collect();
        for signature in SIGNATURES {
            assert!(words.contains(&signature.name), "{}", signature.name);
        }
    }
}
