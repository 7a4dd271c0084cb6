//! A rule file as it was written.

use crate::model::{Orientation, Span};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub replaces: bool,
    pub fixed: bool,
    /// Its first line.
    pub span: Span,
    /// All of it, from after any `replace` or `fixed`.
    pub whole: Span,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Game {
        title: String,
        summary: String,
    },
    Note(String),
    Use(Name),
    /// The game that this file means nothing without.
    PartOf(Name),
    Needs(Vec<Name>),
    Repeal(Vec<Name>),
    Players(PlayersDecl),
    Board(Vec<Vec<(char, Span)>>),
    Piece(PieceDecl),
    /// More movement for a kind that is declared elsewhere.
    Movement(Name, MovementDecl),
    Enum {
        name: Name,
        values: Vec<EnumValue>,
        extends: bool,
    },
    /// More parameters for an action that is declared elsewhere.
    Extend {
        action: Name,
        parameters: Vec<ParameterDecl>,
        written: Option<Name>,
    },
    Cards {
        name: Name,
        copies: Expression,
        faces: Vec<Expression>,
    },
    Zone(Name, StoreDecl),
    Var(StoreDecl),
    Option(OptionDecl),
    Def(DefDecl),
    Procedure(ProcedureDecl),
    Rule(RuleDecl),
    Hook(HookDecl),
    When {
        condition: Expression,
        each: Option<ForClause>,
        body: Vec<Statement>,
    },
    Show {
        text: Expression,
        each: Option<ForClause>,
        guard: Option<Expression>,
    },
    Test(TestDecl),
}

impl DeclarationKind {
    /// The name that it declares, if it declares one.
    pub fn name(&self) -> Option<&Name> {
        match self {
            DeclarationKind::Piece(PieceDecl { name, .. })
            | DeclarationKind::Enum {
                name,
                extends: false,
                ..
            }
            | DeclarationKind::Cards { name, .. }
            | DeclarationKind::Zone(_, StoreDecl { name, .. })
            | DeclarationKind::Var(StoreDecl { name, .. })
            | DeclarationKind::Option(OptionDecl { name, .. })
            | DeclarationKind::Def(DefDecl { name, .. })
            | DeclarationKind::Procedure(ProcedureDecl { name, .. })
            | DeclarationKind::Rule(RuleDecl { name, .. }) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum PlayersDecl {
    Named(Vec<(Name, Orientation)>),
    Numbered {
        fewest: i32,
        most: i32,
        usually: i32,
    },
}

#[derive(Clone, Debug)]
pub struct PieceDecl {
    pub name: Name,
    pub letter: Name,
    pub other_letters: Vec<Name>,
    pub movements: Vec<MovementDecl>,
}

#[derive(Clone, Debug)]
pub struct MovementDecl {
    pub verb: Verb,
    pub cells: Expression,
    pub guard: Option<Expression>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Goes,
    Moves,
    Takes,
}

#[derive(Clone, Debug)]
pub struct EnumValue {
    pub name: Name,
    pub short: Vec<String>,
}

/// A variable or a zone.
#[derive(Clone, Debug)]
pub struct StoreDecl {
    pub name: Name,
    pub keys: Vec<ParameterDecl>,
    pub annotation: Option<Annotation>,
    pub start: Option<Expression>,
    pub seen_by: Option<Expression>,
    pub lasts: Lifetime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    Turn,
    Round,
    Match,
}

#[derive(Clone, Debug)]
pub struct OptionDecl {
    pub name: Name,
    pub annotation: Option<Annotation>,
    pub default: Option<Expression>,
    pub allowed: Option<Expression>,
    pub sentence: String,
}

#[derive(Clone, Debug)]
pub struct DefDecl {
    pub name: Name,
    pub parameters: Vec<ParameterDecl>,
    pub annotation: Option<Annotation>,
    pub body: Expression,
    /// In a replacement: where it applies.
    pub guard: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct ProcedureDecl {
    pub role: Role,
    pub name: Name,
    pub parameters: Vec<ParameterDecl>,
    pub written: Option<Name>,
    pub sentence: String,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Procedure,
    Action,
    Aside,
}

#[derive(Clone, Debug)]
pub struct ParameterDecl {
    pub name: Name,
    pub annotation: Option<Annotation>,
    /// After `=`.
    pub value: Option<Expression>,
    /// After `in`.
    pub range: Option<Expression>,
    pub guard: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    /// `set of zone of card` has two, outermost first.
    pub containers: Vec<Container>,
    pub name: Name,
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Set,
    List,
    Zone,
}

#[derive(Clone, Debug)]
pub struct RuleDecl {
    pub name: Name,
    pub sentence: String,
    pub members: Vec<Declaration>,
}

#[derive(Clone, Debug)]
pub struct HookDecl {
    pub kind: HookKind,
    pub targets: Vec<Name>,
    pub guard: Option<Expression>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub enum HookKind {
    Forbid,
    Waive(Name),
    Advise,
    Instead,
    After,
}

#[derive(Clone, Debug)]
pub struct TestDecl {
    pub title: String,
    pub steps: Vec<TestStep>,
}

#[derive(Clone, Debug)]
pub enum TestStep {
    Expect(Expression),
    Given(Statement),
    /// A setting or some moves.
    Line(Name),
}

impl TestStep {
    pub fn span(&self) -> Span {
        match self {
            TestStep::Expect(Expression { span, .. })
            | TestStep::Given(Statement { span, .. })
            | TestStep::Line(Name { span, .. }) => *span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Its first line.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Let(Name, Option<Annotation>, Expression),
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    For(ForClause, Option<Expression>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Repeat(Expression, Vec<Statement>),
    /// With an operator for `+=` and its like.
    Assign(Expression, Option<Operator>, Expression),
    Call(Name, Vec<Argument>),
}

/// `for name in source starting with first`.
#[derive(Clone, Debug)]
pub struct ForClause {
    pub name: Name,
    pub source: Expression,
    pub first: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Box<ExpressionKind>,
    pub span: Span,
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Number(i32),
    Name(String),
    /// One more part than holes.
    Text(Vec<String>, Vec<Expression>),
    Collection(Container, Vec<Expression>),
    /// `value for each if guard`, in braces, in square brackets, or as an argument.
    Comprehension {
        into: Option<Container>,
        value: Expression,
        each: ForClause,
        guard: Option<Expression>,
    },
    /// `a.f(b)` is `f(a, b)`.
    Call(Name, Vec<Argument>),
    Index(Expression, Expression),
    Not(Expression),
    Negative(Expression),
    Binary(Operator, Expression, Expression),
    If(Vec<(Expression, Expression)>, Expression),
    Can {
        player: Expression,
        action: Name,
        condition: Option<Expression>,
    },
    /// With no options, the question is yes or no.
    Choose {
        player: Expression,
        secretly: bool,
        prompt: Option<Expression>,
        options: Option<Expression>,
    },
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    In,
    TermKind,
    Equal,
    Less,
    More,
    Range,
    Plus,
    Minus,
    Both,
    Times,
    Over,
    Remainder,
}
