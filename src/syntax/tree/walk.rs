//! The expressions and statements that stand directly within a declaration or a statement.

use super::{
    Declaration, DeclarationKind, Expression, ForClause, HookKind, MovementDecl, ParameterDecl,
    Statement, StatementKind, TestStep,
};

impl Declaration {
    /// Its outermost expressions, without those of its statements or of a rule's members.
    pub fn expressions(&self) -> Vec<&Expression> {
        let mut found = Vec::new();
        for parameter in self.parameters() {
            found.extend(parameter.expressions());
        }
        for movement in self.movements() {
            found.push(&movement.cells);
            found.extend(&movement.guard);
        }
        match &self.kind {
            DeclarationKind::Cards { copies, faces, .. } => {
                found.push(copies);
                found.extend(faces);
            }
            DeclarationKind::Zone(_, store) | DeclarationKind::Var(store) => {
                found.extend(store.start.iter().chain(&store.seen_by));
            }
            DeclarationKind::Option(option) => {
                found.extend(option.default.iter().chain(&option.allowed));
            }
            DeclarationKind::Def(def) => {
                found.push(&def.body);
                found.extend(&def.guard);
            }
            DeclarationKind::Procedure(procedure) => found.extend(&procedure.seen_by),
            DeclarationKind::Hook(hook) => {
                if let HookKind::Spell(texts) = &hook.kind {
                    found.extend(texts);
                }
                found.extend(&hook.guard);
            }
            DeclarationKind::When {
                condition, each, ..
            } => {
                found.push(condition);
                found.extend(each.iter().flat_map(ForClause::expressions));
            }
            DeclarationKind::Show(show) => {
                found.push(&show.text);
                found.extend(&show.place);
                found.extend(show.each.iter().flat_map(ForClause::expressions));
                found.extend(&show.guard);
            }
            DeclarationKind::Hide(hide) => {
                found.push(&hide.things);
                found.extend(&hide.guard);
            }
            DeclarationKind::Test(test) => {
                for step in &test.steps {
                    if let TestStep::Expect(condition) = step {
                        found.push(condition);
                    }
                }
            }
            DeclarationKind::Game { .. }
            | DeclarationKind::Note(_)
            | DeclarationKind::Use(_)
            | DeclarationKind::PartOf(_)
            | DeclarationKind::Needs(_)
            | DeclarationKind::Repeal(_)
            | DeclarationKind::Reword(_)
            | DeclarationKind::Players(_)
            | DeclarationKind::Board(_)
            | DeclarationKind::Piece(_)
            | DeclarationKind::Movement(..)
            | DeclarationKind::Enum { .. }
            | DeclarationKind::Extend { .. }
            | DeclarationKind::Rule(_)
            | DeclarationKind::Menu(_)
            | DeclarationKind::Error => {}
        }
        found
    }

    /// The parameters or the keys that it declares.
    pub fn parameters(&self) -> &[ParameterDecl] {
        match &self.kind {
            DeclarationKind::Extend { parameters, .. } => parameters,
            DeclarationKind::Zone(_, store) | DeclarationKind::Var(store) => &store.keys,
            DeclarationKind::Def(def) => &def.parameters,
            DeclarationKind::Procedure(procedure) => &procedure.parameters,
            _ => &[],
        }
    }

    /// Its lines of movement.
    pub fn movements(&self) -> &[MovementDecl] {
        match &self.kind {
            DeclarationKind::Piece(piece) => &piece.movements,
            DeclarationKind::Movement(_, movement) => std::slice::from_ref(movement),
            _ => &[],
        }
    }

    /// The statements between its braces, or those that a test gives.
    pub fn statements(&self) -> Vec<&Statement> {
        match &self.kind {
            DeclarationKind::Procedure(procedure) => procedure.body.iter().collect(),
            DeclarationKind::Hook(hook) => hook.body.iter().collect(),
            DeclarationKind::When { body, .. } => body.iter().collect(),
            DeclarationKind::Test(test) => {
                let given = test.steps.iter().filter_map(|step| match step {
                    TestStep::Given(statement) => Some(statement),
                    _ => None,
                });
                given.collect()
            }
            _ => Vec::new(),
        }
    }

    /// The members of a rule.
    pub fn members(&self) -> &[Declaration] {
        match &self.kind {
            DeclarationKind::Rule(rule) => &rule.members,
            _ => &[],
        }
    }
}

impl ParameterDecl {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.value.iter().chain(&self.range).chain(&self.guard)
    }
}

impl ForClause {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        [&self.source].into_iter().chain(&self.first)
    }
}

impl Statement {
    /// Its outermost expressions, without those of the statements within it.
    pub fn expressions(&self) -> Vec<&Expression> {
        match &self.kind {
            StatementKind::Let(_, _, value)
            | StatementKind::While(value, _)
            | StatementKind::Repeat(value, _) => vec![value],
            StatementKind::If(arms, _) => arms.iter().map(|(condition, _)| condition).collect(),
            StatementKind::For(each, guard, _) => each.expressions().chain(guard).collect(),
            StatementKind::Assign(target, _, value) => vec![target, value],
            StatementKind::Call(_, arguments) => {
                arguments.iter().map(|argument| &argument.value).collect()
            }
            StatementKind::Error => Vec::new(),
        }
    }

    /// The blocks that stand directly within it.
    pub fn blocks(&self) -> Vec<&[Statement]> {
        match &self.kind {
            StatementKind::If(arms, otherwise) => {
                let blocks = arms.iter().map(|(_, block)| block).chain([otherwise]);
                blocks.map(Vec::as_slice).collect()
            }
            StatementKind::For(_, _, block)
            | StatementKind::While(_, block)
            | StatementKind::Repeat(_, block) => vec![block],
            StatementKind::Let(..)
            | StatementKind::Assign(..)
            | StatementKind::Call(..)
            | StatementKind::Error => Vec::new(),
        }
    }
}
