//! `changed(...)`: whether a file that builds on this one has changed something that a rule here relies on.

use std::collections::HashSet;

use crate::model::{FileId, KindId, Problem, Site, Type};
use crate::syntax::{Argument, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Class, Meaning};
use crate::types::{
    DefId, Primitive, ProcedureId, Role, Rules, StepKind, StoreId, Target, Term, TermKind,
};

#[derive(Clone, Copy, Debug)]
enum Subject {
    /// How it moves.
    Kind(KindId),
    Def(DefId),
    Variable(StoreId),
    Procedure(ProcedureId),
    /// `act`: every action, and which actions there are.
    Actions,
    /// `pieces`: which there are, and where.
    Pieces,
}

/// One `changed(...)`.
#[derive(Debug)]
pub struct Inquiry {
    file: FileId,
    subjects: Vec<Subject>,
    /// A file that changes one of these has allowed for all its changes.
    exceptions: Vec<Subject>,
}

impl Checker<'_> {
    pub fn changed(&mut self, arguments: &[Argument]) -> Checked<Term> {
        let mut inquiry = Inquiry {
            file: self.frame.scope.file,
            subjects: Vec::new(),
            exceptions: Vec::new(),
        };
        for Argument { label, value } in arguments {
            let ExpressionKind::Name(text) = &*value.kind else {
                let problem = Problem::at(value.span, "`changed` takes only names");
                return Err(problem
                    .hint("name a kind, a definition, a variable, a procedure or an action")
                    .into());
            };
            let subject = self.subject(&Name {
                text: text.clone(),
                span: value.span,
            })?;
            match label {
                None => inquiry.subjects.push(subject),
                Some(label) if label.text == "except" => inquiry.exceptions.push(subject),
                Some(label) => {
                    return Err(Problem::at(
                        label.span,
                        "the only label that `changed` knows is `except`",
                    )
                    .into());
                }
            }
        }
        self.inquiries.push(inquiry);
        Ok(Term::new(
            TermKind::Changed(self.inquiries.len() - 1),
            Type::TRUTH,
        ))
    }

    fn subject(&self, name: &Name) -> Checked<Subject> {
        let declared = self
            .visible(&name.text)
            .into_iter()
            .find_map(|(_, symbol)| match symbol.meaning {
                Meaning::Kind(id) => Some(Subject::Kind(id)),
                Meaning::Def(id) => Some(Subject::Def(id)),
                Meaning::Store(id) => Some(Subject::Variable(id)),
                Meaning::Procedure(id) => Some(Subject::Procedure(id)),
                _ => None,
            });
        match (name.text.as_str(), declared) {
            ("act", _) => Ok(Subject::Actions),
            ("pieces", _) => Ok(Subject::Pieces),
            (_, Some(subject)) => Ok(subject),
            (_, None) => Err(self
                .unknown(name, "name", |class| class != Class::Rule)
                .into()),
        }
    }

    /// The answer to each `changed`, which depends on the text of the rules alone.
    pub fn answer_inquiries(&self, rules: &Rules) -> Vec<bool> {
        self.inquiries
            .iter()
            .map(|inquiry| self.answer(inquiry, rules))
            .collect()
    }

    fn answer(&self, inquiry: &Inquiry, rules: &Rules) -> bool {
        let changers = |subjects: &[Subject]| -> HashSet<FileId> {
            subjects
                .iter()
                .flat_map(|&subject| self.places(subject, rules))
                .map(|site| site.span.file)
                .collect()
        };
        let foundations = self.set.foundations(inquiry.file);
        let excused = changers(&inquiry.exceptions);
        changers(&inquiry.subjects)
            .iter()
            .any(|file| !foundations.contains(file) && !excused.contains(file))
    }

    /// Every place that has a say in something.
    fn places(&self, subject: Subject, rules: &Rules) -> Vec<Site> {
        let steps_that = |wanted: &dyn Fn(&StepKind) -> bool| {
            Vec::from_iter(
                rules
                    .lines()
                    .into_iter()
                    .filter(|line| line.step.is_some_and(wanted))
                    .map(|line| line.site),
            )
        };
        match subject {
            Subject::Kind(kind) => self.places_of_kind(kind, rules),
            Subject::Def(id) => rules.versions(id).map(|def| def.site).collect(),
            Subject::Variable(id) => {
                let mut places = steps_that(
                    &|does| matches!(does, StepKind::Set(Target::Var(other, _), _) if *other == id),
                );
                places.push(rules.stores[id.index()].site);
                places
            }
            Subject::Procedure(id) => {
                let calls = |does: &StepKind| matches!(does, StepKind::Call(other, arguments) if *other == id && !is_draw(rules, id, arguments));
                [steps_that(&calls), places_of_procedure(id, rules)].concat()
            }
            Subject::Actions => {
                let actions = rules
                    .actions
                    .iter()
                    .filter(|id| rules.procedures[id.index()].role == Role::Action);
                actions
                    .flat_map(|&id| self.places(Subject::Procedure(id), rules))
                    .collect()
            }
            Subject::Pieces => steps_that(&|does| match does {
                StepKind::Effect(Primitive::Put | Primitive::Remove, arguments) => {
                    arguments[0].ty == Type::PIECE
                }
                StepKind::Effect(Primitive::Make, _)
                | StepKind::Set(Target::Kind(_) | Target::Owner(_), _) => true,
                _ => false,
            }),
        }
    }

    /// Its declaration, the definitions that this uses, and the lines that rules add to it.
    fn places_of_kind(&self, kind: KindId, rules: &Rules) -> Vec<Site> {
        let mut places = vec![Site {
            span: self.kinds[kind.index()].1.declaration.span,
            rule: None,
        }];
        for movement in rules
            .movements
            .iter()
            .filter(|movement| movement.kind.is_none_or(|it| it == kind))
        {
            places.push(movement.site);
            if movement.site.rule.is_some() {
                continue;
            }
            for term in rules.all_used_by(&movement.cells) {
                if let TermKind::Call(id, _) = *term.kind {
                    places.extend(rules.versions(id).map(|def| def.site));
                }
            }
        }
        places
    }
}

/// An `after` hook leaves the procedure itself as it was.
fn places_of_procedure(id: ProcedureId, rules: &Rules) -> Vec<Site> {
    let procedure = &rules.procedures[id.index()];
    let mut places = Vec::from_iter(
        procedure
            .bodies
            .iter()
            .chain(&procedure.insteads)
            .map(|hook| hook.site),
    );
    places.extend(procedure.parameters.iter().map(|parameter| parameter.site));
    for ban in &procedure.bans {
        places.push(ban.site);
        places.extend(ban.waivers.iter().map(|&(site, _)| site));
    }
    places
}

/// `win nobody` is no way to win.
fn is_draw(rules: &Rules, called: ProcedureId, arguments: &[Term]) -> bool {
    let is_nobody = |term: &Term| match *term.kind {
        TermKind::Call(id, _) => {
            matches!(*rules.def(id).body.kind, TermKind::Blank) && rules.def(id).replaces.is_none()
        }
        _ => matches!(*term.kind, TermKind::Blank),
    };
    called == rules.core.win && arguments.iter().all(is_nobody)
}
