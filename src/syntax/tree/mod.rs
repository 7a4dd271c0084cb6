//! The syntax tree: a rule file as it was written, with no name looked up and no type known.
//!
//! docs/language/ says what each construct means.

mod boards;
mod declarations;
mod expressions;
mod menus;
mod statements;
mod test_blocks;
mod walk;

use crate::model::{Problem, Span};
pub use boards::{BoardClause, BoardClauseKind, BoardDecl, DrawnSymbol};
pub use declarations::{
    Annotation, Container, Declaration, DeclarationKind, DefDecl, EnumValue, HideDecl, HookDecl,
    HookKind, Lifetime, MovementDecl, OptionDecl, ParameterDecl, PieceDecl, PlayersDecl,
    ProcedureDecl, RewordDecl, Role, RuleDecl, ShowDecl, StoreDecl, Verb,
};
pub use expressions::{Argument, Expression, ExpressionKind, ForClause, Operator};
pub use menus::{MenuDecl, PhraseDecl, WordingPart};
pub use statements::{Statement, StatementKind};
pub use test_blocks::{
    ExpectedMoves, TestDecl, TestRefusal, TestSetting, TestSettingKind, TestStep,
};

/// All that a file says, and all that is wrong with its syntax.
#[derive(Clone, Debug)]
pub struct SyntaxTree {
    pub declarations: Vec<Declaration>,
    /// In order. A comment belongs to no node, and is placed among them by its span.
    pub comments: Vec<Comment>,
    /// Each line that has only spaces on it, without its line end.
    pub blank_lines: Vec<Span>,
    pub problems: Vec<Problem>,
}

/// A comment, from its `//` to the last character of its line that is no space.
#[derive(Clone, Copy, Debug)]
pub struct Comment {
    pub span: Span,
    /// Whether code stands before it on its line.
    pub trails_code: bool,
}

/// A word, a path or the inside of a quoted text, with its place.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}
