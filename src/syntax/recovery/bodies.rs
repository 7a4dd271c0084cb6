//! What stands between a pair of braces, and how its items join the tree.

use crate::model::Span;
use crate::syntax::{
    Declaration, DeclarationKind, HookDecl, MovementDecl, ProcedureDecl, Rule, Statement,
    StatementKind, TestSetting, TestStep,
};

/// A file, or the inside of a pair of braces, that is being read.
pub struct Body {
    pub kind: BodyKind,
    /// The offset of its `{`. A file has none.
    pub brace: Option<usize>,
    /// The indentation of the line on which its declaration or statement starts.
    pub indent: usize,
    /// The number of bodies that are open, with this one and without the file.
    pub depth: usize,
    /// Whether the body round this one holds declarations.
    pub is_among_declarations: bool,
}

/// What a body belongs to, which decides what it holds.
#[derive(Clone, Copy, PartialEq)]
pub enum BodyKind {
    File,
    Rule,
    Block,
    Piece,
    Test,
}

/// One thing in a body. A mistake spoils one of these.
pub enum BodyItem {
    Declaration(Box<Declaration>),
    Statement(Statement),
    Movement(MovementDecl),
    Setting(TestSetting),
    Step(TestStep),
    Error(Span),
}

impl Body {
    /// The body that is a whole file.
    pub const FILE: Body = Body {
        kind: BodyKind::File,
        brace: None,
        indent: 0,
        depth: 0,
        is_among_declarations: false,
    };
}

impl BodyKind {
    /// The kind of body that an item of this one has, if it starts with a keyword that has any.
    pub fn after_keyword(self, word: &str) -> Option<BodyKind> {
        if !self.holds_declarations() {
            let has_block = matches!(word, "if" | "else" | "for" | "while" | "repeat");
            return has_block.then_some(BodyKind::Block);
        }
        match word {
            "rule" => Some(BodyKind::Rule),
            "piece" => Some(BodyKind::Piece),
            "test" => Some(BodyKind::Test),
            "to" | "action" | "aside" | "after" | "instead" | "when" => Some(BodyKind::Block),
            _ => None,
        }
    }

    /// Whether this is a file or a rule.
    pub fn holds_declarations(self) -> bool {
        matches!(self, BodyKind::File | BodyKind::Rule)
    }

    /// The grammar rule for the head of an item, if items can have bodies of their own.
    pub fn head_rule(self) -> Option<Rule> {
        match self {
            BodyKind::File | BodyKind::Rule => Some(Rule::declaration_head),
            BodyKind::Block => Some(Rule::statement_head),
            BodyKind::Piece | BodyKind::Test => None,
        }
    }

    /// The grammar rule for the item after `last`.
    pub fn item_rule(self, last: Option<&BodyItem>) -> Rule {
        match self {
            BodyKind::File => Rule::top_declaration,
            BodyKind::Rule => Rule::declaration,
            BodyKind::Block => Rule::statement,
            BodyKind::Piece => Rule::movement,
            BodyKind::Test => match last {
                None | Some(BodyItem::Setting(_)) => Rule::first_test_line,
                Some(_) => Rule::test_step,
            },
        }
    }

    /// The grammar rule for any number of items and then the body's end.
    pub fn rest_rule(self) -> Rule {
        match self {
            BodyKind::File => Rule::file,
            BodyKind::Rule => Rule::members,
            BodyKind::Block => Rule::statements,
            BodyKind::Piece => Rule::movements,
            BodyKind::Test => Rule::test_lines,
        }
    }
}

/// Gives its body to a declaration that was built from its head alone.
pub fn fill_declaration(kind: &mut DeclarationKind, items: Vec<BodyItem>) {
    match kind {
        DeclarationKind::Rule(rule) => rule.members = declarations(items),
        DeclarationKind::Procedure(ProcedureDecl { body, .. })
        | DeclarationKind::Hook(HookDecl { body, .. })
        | DeclarationKind::When { body, .. } => *body = statements(items),
        DeclarationKind::Piece(piece) => {
            for item in items {
                match item {
                    BodyItem::Movement(movement) => piece.movements.push(movement),
                    BodyItem::Error(span) => piece.errors.push(span),
                    _ => debug_assert!(false, "a piece holds only movements"),
                }
            }
        }
        DeclarationKind::Test(test) => {
            for item in items {
                match item {
                    BodyItem::Setting(setting) => test.settings.push(setting),
                    BodyItem::Step(step) => test.steps.push(step),
                    BodyItem::Error(span) => test.errors.push(span),
                    _ => debug_assert!(false, "a test holds only settings and steps"),
                }
            }
        }
        _ => debug_assert!(false, "no other declaration has a head"),
    }
}

/// The block of a statement that was built from its head alone.
pub fn first_block(kind: &mut StatementKind) -> Option<&mut Vec<Statement>> {
    match kind {
        StatementKind::If(arms, _) => Some(&mut arms.first_mut()?.1),
        StatementKind::For(_, _, block)
        | StatementKind::While(_, block)
        | StatementKind::Repeat(_, block) => Some(block),
        _ => None,
    }
}

/// The items of a file or a rule.
pub fn declarations(items: Vec<BodyItem>) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for item in items {
        match item {
            BodyItem::Declaration(declaration) => declarations.push(*declaration),
            BodyItem::Error(span) => declarations.push(Declaration {
                kind: DeclarationKind::Error,
                replaces: false,
                fixed: false,
                span,
                whole: span,
            }),
            _ => debug_assert!(false, "a file or a rule holds only declarations"),
        }
    }
    declarations
}

/// The items of a block.
pub fn statements(items: Vec<BodyItem>) -> Vec<Statement> {
    let mut statements = Vec::new();
    for item in items {
        match item {
            BodyItem::Statement(statement) => statements.push(statement),
            BodyItem::Error(span) => statements.push(Statement {
                kind: StatementKind::Error,
                span,
                whole: span,
            }),
            _ => debug_assert!(false, "a block holds only statements"),
        }
    }
    statements
}
