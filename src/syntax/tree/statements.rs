//! The syntax tree of statements, which stand in the braces of procedures and hooks.

use super::{Annotation, Argument, Expression, ForClause, Name, Operator};
use crate::model::Span;

/// One statement of a block.
#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// The first line, which is what a message points at.
    pub span: Span,
    /// The whole statement, with its blocks.
    pub whole: Span,
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum StatementKind {
    Let(Name, Option<Annotation>, Expression),
    /// Each condition of an `else if` chain with its block, and then the block of `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    /// A loop with its clause, the condition after `if`, and its block.
    For(ForClause, Option<Expression>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Repeat(Expression, Vec<Statement>),
    /// Assigns to the first expression. `+=`, `-=` and `&=` have an operator, and `=` has none.
    Assign(Expression, Option<Operator>, Expression),
    /// A call of a procedure, written `win(me)` or `win me`.
    Call(Name, Vec<Argument>),
    /// Text that was skipped for a mistake in it. It is empty where a block lacks its `}`.
    Error,
}
