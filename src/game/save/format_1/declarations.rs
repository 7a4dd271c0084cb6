//! Declarations and statements whose meaning has been corrected, rewritten to mean what they did.

use super::Stage;
use crate::link::Member;
use crate::model::{RuleId, Sort, Span, Type};
use crate::syntax::{
    Argument, DeclarationKind, Expression, ForClause, MovementDecl, Name, ParameterDecl, Role,
    ShowDecl, Statement, StatementKind,
};
use crate::types::{self, Procedure, TermKind, all_steps, passes_on};

impl<'s> Stage<'s> {
    pub(super) fn declaration(&mut self, member: &Member) {
        let form = &member.declaration.kind;
        for expression in expressions_of(form) {
            self.expression(expression);
        }
        match form {
            DeclarationKind::Var(storage) | DeclarationKind::Zone(_, storage) => {
                self.start(member, storage)
            }
            DeclarationKind::Hook(hook) => self.block(&hook.body),
            DeclarationKind::Procedure(procedure) => {
                self.block(&procedure.body);
                self.replacement(member, procedure.role);
            }
            DeclarationKind::Piece(_) if self.is_suspendable(member) => {
                self.move_out_of_rule(member)
            }
            DeclarationKind::When {
                condition,
                each,
                body,
            } => {
                self.block(body);
                self.when(member, condition, each.as_ref());
            }
            _ => {}
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Let(name, annotation, value) => {
                    self.expression(value);
                    if annotation.is_none() {
                        self.binding(name, value);
                    }
                }
                StatementKind::If(arms, otherwise) => {
                    for (condition, body) in arms {
                        self.expression(condition);
                        self.block(body);
                    }
                    self.block(otherwise);
                }
                StatementKind::For(each, guard, body) => {
                    sources_of(each)
                        .chain(guard)
                        .for_each(|part| self.expression(part));
                    self.block(body);
                }
                StatementKind::While(value, body) | StatementKind::Repeat(value, body) => {
                    self.expression(value);
                    self.block(body);
                }
                StatementKind::Assign(place, operator, value) => {
                    self.expression(place);
                    self.expression(value);
                    if let Some(operator) = operator {
                        self.assignment(place, *operator, value);
                    }
                }
                StatementKind::Call(name, arguments) => {
                    arguments
                        .iter()
                        .for_each(|argument| self.expression(&argument.value));
                    if name.text == "previous" {
                        self.previous(statement, name, arguments);
                    }
                }
                StatementKind::Error => {}
            }
        }
    }

    /// A `let` followed a zone that was not named outright.
    fn binding(&mut self, name: &Name, value: &Expression) {
        let Some(term) = self.term(value) else { return };
        let is_named_outright = matches!(*term.kind, TermKind::Store(id, _) if self.rules.stores[id.index()].holds.is_some());
        if matches!(term.ty, Type::One(Sort::Zone(_))) && !is_named_outright {
            self.patch(
                name.span,
                &format!("$0: {}", self.rules.components.type_name(term.ty)),
                &[name.span],
            );
        }
    }

    /// `previous` worked out every derived parameter again, as it now does after the first
    /// parameter is given anew.
    fn previous(&mut self, statement: &Statement, name: &Name, arguments: &[Argument]) {
        let Some(procedure) = self.procedure_at(statement.span) else {
            return;
        };
        let Some(first) = procedure.parameters.first() else {
            return;
        };
        let is_given = |argument: &Argument| {
            argument
                .label
                .as_ref()
                .map_or(!first.is_derived(), |label| label.text == first.name)
        };
        if !procedure
            .parameters
            .iter()
            .any(|parameter| parameter.is_derived())
            || arguments.iter().any(is_given)
        {
            return;
        }
        let value = match self.declared_value(first.site.span) {
            Some(derived) => self.set.sources.text(derived.span),
            None => &first.name,
        };
        let given = format!("{}: {value}", first.name);
        match arguments.last().map(|last| last.value.span) {
            Some(last)
                if self.set.sources.text(Span {
                    start: name.span.end,
                    end: name.span.end + 1,
                    ..name.span
                }) == "(" =>
            {
                self.patch(last, &format!("$0, {given}"), &[last]);
            }
            Some(only) => self.patch(
                name.span.to(only),
                &format!("previous($0, {given})"),
                &[only],
            ),
            None => {
                let with_brackets = Span {
                    end: name.span.end + 2,
                    ..name.span
                };
                let whole = if self.set.sources.text(with_brackets).ends_with("()") {
                    with_brackets
                } else {
                    name.span
                };
                self.patch(whole, &format!("previous({given})"), &[]);
            }
        }
    }

    /// The procedure that a statement in a body or an `instead` belongs to. One that belongs to
    /// several is left alone.
    fn procedure_at(&self, statement: Span) -> Option<&'s Procedure> {
        let has_it = |procedure: &&Procedure| {
            let hooks = procedure.bodies.iter().chain(&procedure.insteads);
            hooks
                .flat_map(|hook| all_steps(&hook.body))
                .any(|step| step.site.span == statement)
        };
        let procedures = Vec::from_iter(self.rules.procedures.iter().filter(has_it));
        let [only] = procedures[..] else { return None };
        Some(only)
    }

    /// What the parameter of an action that is declared there follows from.
    fn declared_value(&self, place: Span) -> Option<&'s Expression> {
        let parameters =
            self.set
                .members
                .iter()
                .flat_map(|member| match &member.declaration.kind {
                    DeclarationKind::Procedure(procedure) if procedure.role != Role::Procedure => {
                        &procedure.parameters[..]
                    }
                    DeclarationKind::Extend { parameters, .. } => parameters,
                    _ => &[],
                });
        parameters
            .filter(|parameter| parameter.name.span == place)
            .find_map(|parameter| parameter.value.as_ref())
    }

    fn is_suspendable(&self, member: &Member) -> bool {
        let is_fixed = |rule: RuleId| self.set.rules[rule.index()].fixed;
        self.rules.assigned.contains(&self.rules.core.suspended)
            && member.scope.rule.is_some_and(|rule| !is_fixed(rule))
    }

    /// While its rule was suspended, a replaced action was forbidden, and a replaced procedure went
    /// on working.
    fn replacement(&mut self, member: &Member, role: Role) {
        let Some(name) = member.declaration.kind.name() else {
            return;
        };
        let Some(rule) = member.scope.rule else {
            return;
        };
        if !member.declaration.replaces || !self.is_suspendable(member) {
            return;
        }
        if role == Role::Procedure {
            let bodies = self
                .rules
                .procedures
                .iter()
                .flat_map(|procedure| &procedure.bodies);
            if bodies
                .filter(|body| body.site.span == member.declaration.span)
                .all(|body| !passes_on(&body.body))
            {
                self.move_out_of_rule(member);
            }
            return;
        }
        let (action, rule) = (&name.text, &self.set.rules[rule.index()].name);
        let ban = format!("forbid {action} if any(\"{{it_}}\" == \"{rule}\" for it_ in suspended)");
        let guard = format!(
            "\nfixed rule {rule}_{action}_{}_ \"While {rule} is suspended, nobody may {action}.\" {{ {ban} }}",
            name.span.start
        );
        self.append(member, &guard);
    }

    /// What stands outside any rule is never suspended.
    fn move_out_of_rule(&mut self, member: &Member) {
        let whole = member.declaration.whole;
        let with_keywords = Span {
            start: member.declaration.span.start.min(whole.start),
            ..whole
        };
        if self.patches.has(&self.set.sources, with_keywords) {
            return;
        }
        let text = self.patches.applied_to(&self.set.sources, with_keywords);
        self.patch(with_keywords, "", &[]);
        self.append(member, &format!("\n{text}"));
    }

    /// Adds declarations at the end of a member's file.
    pub(super) fn append(&mut self, member: &Member, text: &str) {
        let file = member.scope.file;
        let whole = Span::new(file, 0, self.set.sources.get(file).text.len());
        self.patch(whole, &format!("$0{text}\n"), &[whole]);
    }

    fn when(&mut self, member: &Member, condition: &Expression, each: Option<&ForClause>) {
        let Some(when) = self
            .rules
            .whens
            .iter()
            .find(|when| when.site.span == member.declaration.span)
        else {
            return;
        };
        // One whose `me` made no difference was looked at once, and not for every player.
        if self.is_about_me(when) && !self.constants.reads_me(when) {
            for part in each.into_iter().flat_map(sources_of).chain([condition]) {
                self.patch(part.span, "seen_from(first(players), $0)", &[part.span]);
            }
        }
        // Suspending its rule counted as the condition being false.
        if self.is_suspendable(member) {
            self.patch(
                condition.span,
                "this_rule not in suspended and ($0)",
                &[condition.span],
            );
        }
    }

    fn is_about_me(&self, when: &types::When) -> bool {
        self.rules
            .is_about_me(when, self.rules.set_sorts.contains(&Sort::Rule))
    }
}

fn sources_of(each: &ForClause) -> impl Iterator<Item = &Expression> {
    [&each.source].into_iter().chain(&each.first)
}

/// The expressions of a declaration, without those of its statements.
pub fn expressions_of(form: &DeclarationKind) -> Vec<&Expression> {
    fn of_parameters(parameters: &[ParameterDecl]) -> impl Iterator<Item = &Expression> {
        parameters
            .iter()
            .flat_map(|it| it.value.iter().chain(&it.range).chain(&it.guard))
    }
    fn of_movement(movement: &MovementDecl) -> impl Iterator<Item = &Expression> {
        movement.guard.iter().chain([&movement.cells])
    }
    match form {
        DeclarationKind::Piece(piece) => piece.movements.iter().flat_map(of_movement).collect(),
        DeclarationKind::Movement(_, movement) => of_movement(movement).collect(),
        DeclarationKind::Extend { parameters, .. } => of_parameters(parameters).collect(),
        DeclarationKind::Procedure(procedure) => of_parameters(&procedure.parameters).collect(),
        DeclarationKind::Var(storage) | DeclarationKind::Zone(_, storage) => {
            storage.start.iter().chain(&storage.seen_by).collect()
        }
        DeclarationKind::Def(def) => of_parameters(&def.parameters)
            .chain([&def.body])
            .chain(&def.guard)
            .collect(),
        DeclarationKind::Hook(hook) => hook.guard.iter().collect(),
        DeclarationKind::When {
            condition, each, ..
        } => each
            .iter()
            .flat_map(sources_of)
            .chain([condition])
            .collect(),
        DeclarationKind::Show(ShowDecl {
            text, each, guard, ..
        }) => each
            .iter()
            .flat_map(sources_of)
            .chain(guard)
            .chain([text])
            .collect(),
        _ => Vec::new(),
    }
}
