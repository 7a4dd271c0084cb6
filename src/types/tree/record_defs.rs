//! The defs of std/core by which a game says how its positions and its moves are written down.

use super::Def;
use crate::model::{Sort, Type};

/// A def that only the reading and writing of moves, FEN and PGN asks for. Play needs none of them,
/// so a save whose std/core lacks them still opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RecordDef {
    FenFields,
    FenMarked,
    SquareNumber,
    IsChecked,
    VariantNames,
    MoveMarks,
}

impl RecordDef {
    pub const ALL: [RecordDef; 6] = [
        RecordDef::FenFields,
        RecordDef::FenMarked,
        RecordDef::SquareNumber,
        RecordDef::IsChecked,
        RecordDef::VariantNames,
        RecordDef::MoveMarks,
    ];

    /// Its name in std/core.
    pub fn name(self) -> &'static str {
        match self {
            RecordDef::FenFields => "fen_fields",
            RecordDef::FenMarked => "fen_marked",
            RecordDef::SquareNumber => "square_number",
            RecordDef::IsChecked => "is_checked",
            RecordDef::VariantNames => "variant_names",
            RecordDef::MoveMarks => "move_marks",
        }
    }

    /// Whether a def has the parameter and the type that the engine expects of this one.
    pub fn fits(self, def: &Def) -> bool {
        let (parameter, result) = match self {
            RecordDef::FenFields => (Some(Type::NUMBER), Type::List(Sort::Text)),
            RecordDef::FenMarked => (None, Type::Set(Sort::Piece)),
            RecordDef::SquareNumber => (Some(Type::CELL), Type::NUMBER),
            RecordDef::IsChecked => (Some(Type::PLAYER), Type::TRUTH),
            RecordDef::MoveMarks => (None, Type::List(Sort::Text)),
            RecordDef::VariantNames => (Some(Type::TEXT), Type::List(Sort::Text)),
        };
        let parameters = def.parameters.iter().map(|parameter| parameter.ty);
        parameters.eq(parameter) && def.body.ty == result
    }
}
