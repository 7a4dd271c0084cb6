//! What the rules declare, whatever the position. None of it is secret.

use serde::{Deserialize, Serialize};

use crate::model::{KindLook, Seat, Tiling};

/// An action or an aside of the rules'.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionView {
    /// Its name.
    pub name: String,
    /// How it is written, as in `play <card>`.
    pub pattern: String,
    /// What it does. It may be empty.
    pub sentence: String,
    /// Whether anyone may make it at any time.
    pub is_aside: bool,
    /// Whether the rules `advise` bots of it, which makes it a race.
    pub is_urgent: bool,
    /// Whether it ends with any words that the player types. No view lists it then.
    pub takes_text: bool,
}

/// An `option` of the rules'.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionView {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub sentence: String,
    /// Its value, as [`Setup::set`](crate::Setup::set) takes it.
    pub value: String,
    /// Every value of its type, though the option may allow fewer. A number has none.
    pub values: Vec<String>,
}

/// A rule that is in force.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleView {
    /// Its name.
    pub name: String,
    /// What players are told of it.
    pub sentence: String,
    /// Whether it was laid on top of the game, by the setup or in play.
    pub is_added: bool,
    /// The round in or after which it was added, if that was in play.
    pub round: Option<i32>,
    /// The seat that the game asked for it, if one was asked.
    pub author: Option<Seat>,
    /// Its declaration, if it was added.
    pub code: Option<String>,
    /// What it was found to do, if it was read back as it was added at a table.
    pub reading: Option<String>,
}

/// What a rule does, in words that are made from its code and from sampled play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReadingBack {
    /// The name of the rule.
    pub rule: String,
    /// What sets it off, about how often, and an example.
    pub text: String,
}

/// A kind of piece that the game can have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KindView {
    /// Its name, such as `Rook`.
    pub name: String,
    /// Its letter, as a capital.
    pub letter: char,
    /// How the rules ask for it to be drawn.
    pub look: KindLook,
}

/// How a kind of piece moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MovementDiagram {
    /// The kind.
    pub kind: KindView,
    /// The cells round a lone piece of the first seat's, from the top left. A kind that cannot move
    /// has no rows.
    pub rows: Vec<Vec<DiagramCell>>,
    /// Whether the piece can go beyond the edge of the diagram.
    pub goes_further: bool,
    /// The shape of the cells. Hexagons are every other entry of a row, with the next row set off
    /// by one, and the entries between them are `Outside`.
    pub tiling: Tiling,
}

/// One cell of a [`MovementDiagram`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagramCell {
    /// It is beyond the board.
    Outside,
    /// The piece stands here.
    Piece,
    /// The piece cannot reach it.
    Unreached,
    /// The piece goes here if it is empty.
    Moves,
    /// The piece takes here.
    Takes,
    /// The piece does both.
    Goes,
}

/// A number that everyone sees, of which there is one for each value of an enumeration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CounterView {
    /// The name of the variable.
    pub variable: String,
    /// The values of the enumeration, in order.
    pub keys: Vec<String>,
}
