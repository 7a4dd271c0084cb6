//! The syntax tree: a rule file as it was written, with no name looked up and no type known.
//!
//! docs/language.md says what each construct means.

mod declarations;
mod expressions;
mod statements;
mod test_blocks;

use crate::model::Span;
pub use declarations::{
    Annotation, Container, Declaration, DeclarationKind, DefDecl, EnumValue, HookDecl, HookKind,
    Lifetime, MovementDecl, OptionDecl, ParameterDecl, PieceDecl, PlayersDecl, ProcedureDecl, Role,
    RuleDecl, StoreDecl, Verb,
};
pub use expressions::{Argument, Expression, ExpressionKind, ForClause, Operator};
pub use statements::{Statement, StatementKind};
pub use test_blocks::{TestDecl, TestRefusal, TestSetting, TestSettingKind, TestStep};

/// A word, a path or the inside of a quoted text, with its place.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}
