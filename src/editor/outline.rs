//! Walks the syntax tree, and lists its nodes as the parts of an outline.

use std::ops::Range;

use crate::model::{FileId, Span};
use crate::syntax;
use crate::syntax::{
    Annotation, Argument, Declaration, DeclarationKind, Expression, ExpressionKind, ForClause,
    HookKind, MovementDecl, Name, ParameterDecl, PlayersDecl, ShowDecl, Statement, StatementKind,
    StoreDecl, TestDecl, TestStep,
};

/// The parts of a text, whether or not it is a sound rule file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The nodes of the syntax tree, the comments and the blank lines. They are in the order in
    /// which they start, and each comes before those inside it.
    pub parts: Vec<OutlinePart>,
    /// The place and the message of each mistake in the syntax, in order.
    pub mistakes: Vec<(Range<usize>, String)>,
}

/// A stretch of a text, and what it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutlinePart {
    /// What the stretch is.
    pub kind: PartKind,
    /// Where it is.
    pub range: Range<usize>,
}

/// What a part of a text is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// A declaration at the top of a file, or a member of a rule.
    Declaration,
    /// A statement, a movement, or a line of a test other than `expect`.
    Statement,
    /// An expression that is more than a name.
    Expression,
    /// A name, with its accents composed. The range takes in any round brackets around it.
    Name(String),
    /// Text that was skipped for a mistake in it. It is empty where a `}` is missing.
    Error,
    /// A comment on a line of its own.
    Comment,
    /// A comment with code before it on its line.
    TrailingComment,
    /// A line with only spaces on it.
    BlankLine,
}

impl Outline {
    /// Parses a text, which may be half typed.
    pub fn of(text: &str) -> Outline {
        let tree = syntax::parse_tree(FileId::new(0), text);
        let mut outline = Outline::default();
        for declaration in &tree.declarations {
            outline.add_declaration(declaration);
        }
        for comment in tree.comments {
            if comment.trails_code {
                outline.add(PartKind::TrailingComment, comment.span);
            } else {
                outline.add(PartKind::Comment, comment.span);
            }
        }
        for line in tree.blank_lines {
            outline.add(PartKind::BlankLine, line);
        }
        // The sort is stable, so a node stays before those inside it.
        outline.parts.sort_by_key(|part| part.range.start);

        for problem in tree.problems {
            let place = problem
                .marks
                .first()
                .map_or(0..0, |&(span, _)| span.range());
            outline.mistakes.push((place, problem.message));
        }
        outline
    }

    fn add(&mut self, kind: PartKind, span: Span) {
        let range = span.range();
        self.parts.push(OutlinePart { kind, range });
    }
}

impl Outline {
    pub(super) fn add_declaration(&mut self, declaration: &Declaration) {
        let with_modifiers = declaration.span.to(declaration.whole);
        if let DeclarationKind::Error = declaration.kind {
            self.add(PartKind::Error, with_modifiers);
            return;
        }
        self.add(PartKind::Declaration, with_modifiers);
        self.add_names(declaration.kind.name());
        self.add_contents(&declaration.kind);
    }

    /// Adds all that a declaration holds but the name that it declares.
    fn add_contents(&mut self, kind: &DeclarationKind) {
        match kind {
            DeclarationKind::Game { .. }
            | DeclarationKind::Note(_)
            | DeclarationKind::Use(_)
            | DeclarationKind::PartOf(_)
            | DeclarationKind::Players(PlayersDecl::Numbered { .. })
            | DeclarationKind::Board(_)
            | DeclarationKind::Menu(_)
            | DeclarationKind::Error => {}
            DeclarationKind::Needs(names) | DeclarationKind::Repeal(names) => self.add_names(names),
            DeclarationKind::Reword(rewording) => self.add_names(&rewording.name),
            DeclarationKind::Players(PlayersDecl::Named(seats)) => {
                self.add_names(seats.iter().map(|(name, _)| name));
            }
            DeclarationKind::Piece(piece) => {
                for movement in &piece.movements {
                    self.add_movement(movement);
                }
                self.add_errors(&piece.errors);
            }
            DeclarationKind::Movement(piece, movement) => {
                self.add_names([piece]);
                self.add_movement(movement);
            }
            DeclarationKind::Enum {
                name,
                values,
                extends,
            } => {
                if *extends {
                    self.add_names([name]);
                }
                self.add_names(values.iter().map(|value| &value.name));
            }
            DeclarationKind::Extend {
                action, parameters, ..
            } => {
                self.add_names([action]);
                self.add_parameters(parameters);
            }
            DeclarationKind::Cards { copies, faces, .. } => {
                self.add_expression(copies);
                self.add_expressions(faces);
            }
            DeclarationKind::Zone(holds, store) => {
                self.add_names([holds]);
                self.add_store(store);
            }
            DeclarationKind::Var(store) => self.add_store(store),
            DeclarationKind::Option(option) => {
                self.add_annotation(&option.annotation);
                self.add_expressions(&option.default);
                self.add_expressions(&option.allowed);
            }
            DeclarationKind::Def(def) => {
                self.add_parameters(&def.parameters);
                self.add_annotation(&def.annotation);
                self.add_expression(&def.body);
                self.add_expressions(&def.guard);
            }
            DeclarationKind::Procedure(procedure) => {
                self.add_parameters(&procedure.parameters);
                self.add_block(&procedure.body);
            }
            DeclarationKind::Rule(rule) => {
                for member in &rule.members {
                    self.add_declaration(member);
                }
            }
            DeclarationKind::Hook(hook) => {
                if let HookKind::Waive(rule) = &hook.kind {
                    self.add_names([rule]);
                }
                self.add_names(&hook.targets);
                if let HookKind::Spell(texts) = &hook.kind {
                    self.add_expressions(texts);
                }
                self.add_expressions(&hook.guard);
                self.add_block(&hook.body);
            }
            DeclarationKind::When {
                condition,
                each,
                body,
            } => {
                self.add_expression(condition);
                self.add_for_clause(each.as_ref());
                self.add_block(body);
            }
            DeclarationKind::Hide(hide) => {
                self.add_expression(&hide.things);
                self.add_expressions(&hide.guard);
            }
            DeclarationKind::Show(ShowDecl {
                text,
                place,
                each,
                guard,
                ..
            }) => {
                self.add_expression(text);
                self.add_expressions(place);
                self.add_for_clause(each.as_ref());
                self.add_expressions(guard);
            }
            DeclarationKind::Test(test) => self.add_test(test),
        }
    }

    fn add_movement(&mut self, movement: &MovementDecl) {
        self.add(PartKind::Statement, movement.span);
        self.add_expression(&movement.cells);
        self.add_expressions(&movement.guard);
    }

    fn add_store(&mut self, store: &StoreDecl) {
        self.add_parameters(&store.keys);
        self.add_annotation(&store.annotation);
        self.add_expressions(&store.start);
        self.add_expressions(&store.seen_by);
    }

    fn add_parameters(&mut self, parameters: &[ParameterDecl]) {
        for parameter in parameters {
            self.add_names([&parameter.name]);
            self.add_annotation(&parameter.annotation);
            self.add_expressions(&parameter.value);
            self.add_expressions(&parameter.range);
            self.add_expressions(&parameter.guard);
        }
    }

    fn add_annotation(&mut self, annotation: &Option<Annotation>) {
        if let Some(annotation) = annotation {
            self.add_names([&annotation.name]);
        }
    }

    fn add_test(&mut self, test: &TestDecl) {
        for setting in &test.settings {
            self.add(PartKind::Statement, setting.line.span);
        }
        for step in &test.steps {
            match step {
                TestStep::Expect(condition) => self.add_expression(condition),
                TestStep::Given(statement) => self.add_statement(statement),
                TestStep::ExpectMoves(..) | TestStep::Refuse(_) | TestStep::Moves(_) => {
                    self.add(PartKind::Statement, step.span());
                }
            }
        }
        self.add_errors(&test.errors);
    }

    fn add_block(&mut self, block: &[Statement]) {
        for statement in block {
            self.add_statement(statement);
        }
    }

    fn add_statement(&mut self, statement: &Statement) {
        let kind = match statement.kind {
            StatementKind::Error => PartKind::Error,
            _ => PartKind::Statement,
        };
        self.add(kind, statement.whole);
        match &statement.kind {
            StatementKind::Let(name, annotation, value) => {
                self.add_names([name]);
                self.add_annotation(annotation);
                self.add_expression(value);
            }
            StatementKind::If(arms, otherwise) => {
                for (condition, block) in arms {
                    self.add_expression(condition);
                    self.add_block(block);
                }
                self.add_block(otherwise);
            }
            StatementKind::For(each, guard, block) => {
                self.add_for_clause(Some(each));
                self.add_expressions(guard);
                self.add_block(block);
            }
            StatementKind::While(value, block) | StatementKind::Repeat(value, block) => {
                self.add_expression(value);
                self.add_block(block);
            }
            StatementKind::Assign(place, _, value) => self.add_expressions([place, value]),
            StatementKind::Call(name, arguments) => {
                self.add_names([name]);
                self.add_labels(arguments);
                self.add_expressions(arguments.iter().map(|argument| &argument.value));
            }
            StatementKind::Error => {}
        }
    }

    fn add_for_clause(&mut self, clause: Option<&ForClause>) {
        if let Some(clause) = clause {
            self.add_names([&clause.name]);
            self.add_expression(&clause.source);
            self.add_expressions(&clause.first);
        }
    }

    fn add_expressions<'t>(&mut self, expressions: impl IntoIterator<Item = &'t Expression>) {
        for expression in expressions {
            self.add_expression(expression);
        }
    }

    fn add_expression(&mut self, expression: &Expression) {
        let kind = match &*expression.kind {
            ExpressionKind::Name(name) => PartKind::Name(name.clone()),
            _ => PartKind::Expression,
        };
        self.add(kind, expression.span);
        match &*expression.kind {
            ExpressionKind::Call(name, arguments) => {
                self.add_names([name]);
                self.add_labels(arguments);
            }
            ExpressionKind::Comprehension { each, .. } => self.add_names([&each.name]),
            ExpressionKind::Can { action, .. } => self.add_names([action]),
            _ => {}
        }
        self.add_expressions(expression.kind.children());
    }

    fn add_labels(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            self.add_names(&argument.label);
        }
    }

    fn add_names<'t>(&mut self, names: impl IntoIterator<Item = &'t Name>) {
        for name in names {
            self.add(PartKind::Name(name.text.clone()), name.span);
        }
    }

    fn add_errors(&mut self, spans: &[Span]) {
        for &span in spans {
            self.add(PartKind::Error, span);
        }
    }
}
