//! The syntax tree of a `test` block: its settings, and then its steps.

use super::{Expression, Name, Statement};
use crate::model::Span;

/// A test: `test "Title" { settings steps }`.
#[derive(Clone, Debug)]
pub struct TestDecl {
    pub title: String,
    pub settings: Vec<TestSetting>,
    pub steps: Vec<TestStep>,
    /// The text among the settings and steps that was skipped for a mistake in it.
    pub errors: Vec<Span>,
}

impl TestDecl {
    /// The place of each setting and each step, in order.
    pub fn line_spans(&self) -> impl Iterator<Item = Span> {
        let settings = self.settings.iter().map(|setting| setting.line.span);
        settings.chain(self.steps.iter().map(TestStep::span))
    }
}

/// A line before a test's first step that sets its game up, such as `players 3`.
#[derive(Clone, Debug)]
pub struct TestSetting {
    /// The whole line as it is written, for the transcript.
    pub line: Name,
    pub kind: TestSettingKind,
}

/// What a setting says. All but `Start` are like the command-line option of the same name.
///
/// A faulty value is kept in the tree, since it fails only its own test, when that is run.
#[derive(Clone, Debug)]
pub enum TestSettingKind {
    With(String),
    /// The count is absent if it is not a whole number.
    Players(Option<usize>),
    /// The seed is absent if it is not a whole number.
    Seed(Option<u64>),
    /// Cards that go under those of any earlier `stack` line.
    Stack(String),
    Fen(String),
    /// One seat's pieces, as in `white Ka1 Pb2`.
    Start(String),
    /// The option is absent if the line has no `=`.
    Set {
        option: Option<String>,
        value: String,
    },
}

/// A line of a test after its settings.
#[derive(Clone, Debug)]
pub enum TestStep {
    Expect(Expression),
    /// `expect 20 moves`, or `expect moves: a1; b2`, with the place of the line.
    ExpectMoves(ExpectedMoves, Span),
    Given(Statement),
    Refuse(TestRefusal),
    /// Moves, answers or asides, which must be legal. Only the game can read its notation.
    Moves(Name),
}

impl TestStep {
    /// The place that a message about this step points at.
    pub fn span(&self) -> Span {
        match self {
            TestStep::Expect(Expression { span, .. })
            | TestStep::ExpectMoves(_, span)
            | TestStep::Given(Statement { span, .. })
            | TestStep::Refuse(TestRefusal { span, .. })
            | TestStep::Moves(Name { span, .. }) => *span,
        }
    }
}

/// An attempt that must be refused: `refuse e1g1 by castling`.
#[derive(Clone, Debug)]
pub struct TestRefusal {
    pub attempt: String,
    /// The rule that must refuse the attempt, if one is named.
    pub rule: Option<String>,
    /// The place of the whole line.
    pub span: Span,
}

/// What a test expects of the moves that are legal.
#[derive(Clone, Debug)]
pub enum ExpectedMoves {
    Count(usize),
    /// All of them, in any order, each as the game writes it.
    List(Vec<String>),
}
