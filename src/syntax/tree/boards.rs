//! The syntax tree of a board: its drawing, and the clauses that follow that.

use super::Name;
use crate::model::{BoardLook, Span, Tiling, Wraps};

/// A board, such as `board hex { ... }`.
#[derive(Clone, Debug, Default)]
pub struct BoardDecl {
    pub tiling: Tiling,
    pub wraps: Wraps,
    pub has_piles: bool,
    pub look: Option<BoardLook>,
    /// The rows as they are drawn, top first. None is empty.
    pub rows: Vec<Vec<DrawnSymbol>>,
    pub clauses: Vec<BoardClause>,
}

/// One character of a drawing.
#[derive(Clone, Copy, Debug)]
pub struct DrawnSymbol {
    pub symbol: char,
    pub span: Span,
    /// How many characters come before it on its line.
    pub indent: i32,
    /// How many of those are tabs.
    pub tabs: i32,
}

/// A line such as `line a1 d1 g1`.
#[derive(Clone, Debug)]
pub struct BoardClause {
    pub kind: BoardClauseKind,
    /// The words after the first. There is at least one.
    pub labels: Vec<Name>,
    pub span: Span,
}

/// The word that a clause starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardClauseKind {
    Line,
    Link,
    Names,
    Columns,
    Rows,
    Pile,
}
