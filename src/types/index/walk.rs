//! Goes through a file's syntax, keeps track of the locals, and notes what each name means.

use super::{CURSOR_WORD, DefinitionId, DefinitionKind, Indexer};
use crate::link::Scope;
use crate::model::{FileId, RuleId, Span, Type};
use crate::syntax::{
    Annotation, Argument, Declaration, DeclarationKind, Expression, ExpressionKind, ForClause,
    HookKind, Name, Operator, PlayersDecl, Statement, StatementKind,
};
use crate::types::checker::{Class, Context, Within};
use crate::types::expressions::element_sort;

impl Indexer<'_> {
    pub(super) fn walk_top_level(&mut self, declaration: &Declaration, file: FileId) {
        let set = self.checker.set;
        let rule = set
            .rules
            .iter()
            .position(|rule| rule.whole == declaration.whole);
        let scope = Scope {
            file,
            rule: rule.map(RuleId::new),
            std: set.is_std(file),
            added: false,
        };
        self.checker.frame = Context::new(scope, Within::Effects);
        self.walk_declaration(declaration);
    }

    pub(super) fn mention(&mut self, span: Span, meaning: Option<DefinitionId>) {
        self.index.mentions.extend(meaning.map(|id| (span, id)));
    }

    fn mention_of_class(&mut self, name: &Name, class: Class) {
        self.mention(name.span, self.of_class(&name.text, class));
    }

    /// Does some walking, and then forgets the locals that it has met.
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        walk(self);
        self.locals.truncate(outer);
    }

    fn walk_declaration(&mut self, declaration: &Declaration) {
        self.locals.clear();
        let declared = self.declared_by(declaration);
        if let Some(name) = declaration.kind.name() {
            self.mention(name.span, declared);
        }
        self.walk_head(declaration);
        self.walk_parameters(declaration, declared);

        let mut later = declaration.expressions();
        let of_parameters = declaration
            .parameters()
            .iter()
            .flat_map(|parameter| parameter.expressions());
        later.drain(..of_parameters.count());
        for expression in later {
            self.walk_expression(expression);
        }
        for statement in declaration.statements() {
            self.walk_statement(statement);
        }
        for member in declaration.members() {
            self.walk_declaration(member);
        }
    }

    /// Notes the names that stand outside a declaration's code, and the locals that the code sees
    /// besides its own parameters.
    fn walk_head(&mut self, declaration: &Declaration) {
        match &declaration.kind {
            DeclarationKind::Needs(rules) | DeclarationKind::Repeal(rules) => {
                for rule in rules {
                    self.mention_of_class(rule, Class::Rule);
                }
            }
            DeclarationKind::Reword(rewording) => {
                if let Some(name) = &rewording.name {
                    let classes = [Class::Rule, Class::Procedure, Class::Kind, Class::Value];
                    let mut found = classes
                        .map(|class| self.of_class(&name.text, class))
                        .into_iter();
                    self.mention(name.span, found.find_map(|definition| definition));
                }
            }
            DeclarationKind::Players(PlayersDecl::Named(seats)) => {
                for (seat, _) in seats {
                    self.mention_of_class(seat, Class::Value);
                }
            }
            DeclarationKind::Enum { name, values, .. } => {
                self.mention_of_class(name, Class::Enum);
                for value in values {
                    self.mention(
                        value.name.span,
                        self.by_place.get(&value.name.span).copied(),
                    );
                }
            }
            DeclarationKind::Movement(kinds, _) => {
                let kind = self.of_class(&kinds.text, Class::Kind);
                self.mention(
                    kinds.span,
                    kind.or_else(|| self.of_class(&kinds.text, Class::Value)),
                );
            }
            DeclarationKind::Extend { action, .. } => self.enter_procedures(action),
            DeclarationKind::Hook(hook) => {
                if let HookKind::Waive(rule) = &hook.kind {
                    self.mention_of_class(rule, Class::Rule);
                }
                for target in &hook.targets {
                    self.mention_of_class(target, Class::Procedure);
                }
                for target in self.targets_of(hook) {
                    self.see_parameters_of(target);
                }
            }
            DeclarationKind::When {
                each: Some(each), ..
            } => self.enter_loop(each),
            DeclarationKind::Show(show) => show.each.iter().for_each(|each| self.enter_loop(each)),
            DeclarationKind::Var(store) => self.walk_annotation(&store.annotation),
            DeclarationKind::Option(option) => self.walk_annotation(&option.annotation),
            DeclarationKind::Def(def) => self.walk_annotation(&def.annotation),
            DeclarationKind::Test(test) => self.walk_test_words(test),
            DeclarationKind::Menu(menu) => self.walk_menu_words(menu),
            _ => {}
        }
        if !declaration.movements().is_empty() {
            let piece = self.moving_piece();
            self.locals.push(piece);
        }
    }

    /// A replacement's parameters have the types of the first version's.
    fn walk_parameters(&mut self, declaration: &Declaration, declared: Option<DefinitionId>) {
        let shared = declared
            .map(|id| self.index.get(id).parameters.clone())
            .unwrap_or_default();
        for (index, parameter) in declaration.parameters().iter().enumerate() {
            let ty = shared
                .get(index)
                .and_then(|shared| self.index.get(shared.id).ty);
            let id = self.parameter(parameter, ty);
            self.mention(parameter.name.span, Some(id));
            self.walk_annotation(&parameter.annotation);
            for expression in parameter.expressions() {
                self.walk_expression(expression);
            }
            self.locals.push(id);
        }
        match &declaration.kind {
            DeclarationKind::Procedure(procedure) => {
                self.walk_template(procedure.written.as_ref());
                // The body of an action also sees what rules have added to it.
                let added = shared.iter().skip(procedure.parameters.len());
                self.locals.extend(added.map(|parameter| parameter.id));
            }
            DeclarationKind::Extend { written, .. } => self.walk_template(written.as_ref()),
            _ => {}
        }
    }

    fn walk_annotation(&mut self, annotation: &Option<Annotation>) {
        if let Some(annotation) = annotation {
            self.mention_of_class(&annotation.name, Class::Enum);
        }
    }

    fn enter_procedures(&mut self, name: &Name) {
        self.mention_of_class(name, Class::Procedure);
        for procedure in self.procedures_named(name) {
            self.see_parameters_of(procedure);
        }
    }

    fn see_parameters_of(&mut self, procedure: DefinitionId) {
        let parameters = &self.index.definitions[procedure.index()].parameters;
        self.locals
            .extend(parameters.iter().map(|parameter| parameter.id));
    }

    /// Lets what follows see a loop's variable. The loop's own expressions have been walked, or will be.
    fn enter_loop(&mut self, each: &ForClause) {
        let ty = self
            .type_of(&each.source)
            .map(|source| Type::One(element_sort(source)));
        self.bind(&each.name, ty);
    }

    fn walk_loop(&mut self, each: &ForClause) {
        for expression in each.expressions() {
            self.walk_expression(expression);
        }
        self.enter_loop(each);
    }

    fn bind(&mut self, name: &Name, ty: Option<Type>) {
        let id = self.local_at(name);
        self.set_type(id, ty);
        self.mention(name.span, Some(id));
        self.locals.push(id);
    }

    fn walk_statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Let(name, annotation, value) => {
                self.walk_annotation(annotation);
                self.walk_expression(value);
                let written = self.checker.annotated_type(annotation).ok().flatten();
                let ty = written.or_else(|| self.type_of(value));
                self.bind(name, ty);
            }
            StatementKind::For(each, guard, body) => self.scoped(|indexer| {
                indexer.walk_loop(each);
                guard
                    .iter()
                    .for_each(|guard| indexer.walk_expression(guard));
                indexer.walk_block(body);
            }),
            StatementKind::Call(name, arguments) if name.text == CURSOR_WORD => {
                self.note_cursor(receiver_of(name, arguments), true);
            }
            StatementKind::Call(name, arguments) => {
                let procedure = self.of_class(&name.text, Class::Procedure);
                let callee = procedure.or_else(|| self.anything_named(&name.text));
                self.walk_call(name, callee, arguments);
            }
            _ => {
                for expression in statement.expressions() {
                    self.walk_expression(expression);
                }
                for block in statement.blocks() {
                    self.walk_block(block);
                }
            }
        }
    }

    fn walk_block(&mut self, block: &[Statement]) {
        self.scoped(|indexer| {
            block
                .iter()
                .for_each(|statement| indexer.walk_statement(statement))
        });
    }

    fn walk_expression(&mut self, expression: &Expression) {
        match &*expression.kind {
            ExpressionKind::Name(text) => self.walk_name(text, expression.span, false),
            ExpressionKind::Call(name, arguments) if name.text == CURSOR_WORD => {
                self.note_cursor(receiver_of(name, arguments), false);
            }
            ExpressionKind::Call(name, arguments) => {
                let callee = self.function_named(name, arguments.len());
                self.walk_call(
                    name,
                    callee.or_else(|| self.anything_named(&name.text)),
                    arguments,
                );
            }
            ExpressionKind::Binary(Operator::Is, thing, quality) => {
                self.walk_expression(thing);
                match &*quality.kind {
                    ExpressionKind::Name(text) => self.walk_name(text, quality.span, true),
                    _ => self.walk_expression(quality),
                }
            }
            ExpressionKind::Comprehension {
                value, each, guard, ..
            } => self.scoped(|indexer| {
                indexer.walk_loop(each);
                indexer.walk_expression(value);
                guard
                    .iter()
                    .for_each(|guard| indexer.walk_expression(guard));
            }),
            ExpressionKind::Can {
                player,
                action,
                condition,
            } => self.scoped(|indexer| {
                indexer.walk_expression(player);
                indexer.enter_procedures(action);
                condition
                    .iter()
                    .for_each(|condition| indexer.walk_expression(condition));
            }),
            other => other
                .children()
                .into_iter()
                .for_each(|child| self.walk_expression(child)),
        }
    }

    /// `span` takes in any round brackets around the name.
    fn walk_name(&mut self, text: &str, span: Span, follows_is: bool) {
        if text == CURSOR_WORD {
            self.note_cursor(None, false);
            return;
        }
        let name = Name {
            text: text.into(),
            span: self.without_brackets(span),
        };
        if self.mention_locals(text, name.span) {
            return;
        }
        let meaning = self.value_named(&name, self.meanings.terms.get(&span), follows_is);
        self.mention(name.span, meaning);
    }

    /// Notes the local of a name, and says whether there is one. In a hook on several procedures, the
    /// name means the parameter of each.
    pub(super) fn mention_locals(&mut self, name: &str, span: Span) -> bool {
        let mut namesakes = self
            .locals
            .iter()
            .rev()
            .copied()
            .filter(|&id| self.index.get(id).name == name);
        let Some(innermost) = namesakes.next() else {
            return false;
        };
        let mut meant = vec![innermost];
        if self.procedure_parameters.contains(&innermost) {
            meant.extend(namesakes.filter(|id| self.procedure_parameters.contains(id)));
        }
        self.index
            .mentions
            .extend(meant.into_iter().map(|id| (span, id)));
        true
    }

    fn without_brackets(&self, span: Span) -> Span {
        let text = &self.checker.set.sources.get(span.file).text[span.range()];
        let is_padding =
            |character: char| character.is_whitespace() || matches!(character, '(' | ')');
        let start = span.start as usize + text.len() - text.trim_start_matches(is_padding).len();
        Span::new(
            span.file,
            start,
            start + text.trim_matches(is_padding).len(),
        )
    }

    fn walk_call(&mut self, name: &Name, callee: Option<DefinitionId>, arguments: &[Argument]) {
        self.mention(name.span, callee);
        for argument in arguments {
            if let Some(label) = &argument.label {
                self.mention_label(label, callee);
            }
            self.walk_expression(&argument.value);
        }
    }

    /// The labels of `previous` are the parameters of whatever it stands in.
    fn mention_label(&mut self, label: &Name, callee: Option<DefinitionId>) {
        let Some(callee) = callee.map(|id| self.index.get(id)) else {
            return;
        };
        if callee.kind == DefinitionKind::Builtin && callee.name == "previous" {
            self.mention_locals(&label.text, label.span);
            return;
        }
        let mut parameters = callee.parameters.iter().map(|parameter| parameter.id);
        let named = parameters.find(|&id| self.index.get(id).name == label.text);
        self.mention(label.span, named);
    }
}

/// What stands before the dot, if a call is written `a.f`.
fn receiver_of<'e>(name: &Name, arguments: &'e [Argument]) -> Option<&'e Expression> {
    let first = &arguments.first()?.value;
    (first.span.start < name.span.start).then_some(first)
}
