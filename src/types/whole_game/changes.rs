//! `changed(...)`: whether a file that builds on this one has changed something that a rule here
//! relies on.
//!
//! A rule that knows how Pawns move can ask `changed(Pawn)`, and stand aside in a variant where
//! they move otherwise. The answer depends on the text of the rules alone, so it is a constant.

use std::collections::HashSet;

use crate::model::{FileId, KindId, Problem, Site, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Class, Meaning};
use crate::types::{
    DefId, Primitive, Procedure, ProcedureId, Role, Rules, StepKind, StoreId, Target, Term,
    TermKind,
};

/// Something that `changed` can ask about.
#[derive(Clone, Copy, Debug)]
enum ChangeSubject {
    /// How a kind of piece moves.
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
pub struct ChangeQuery {
    /// The file that asks.
    file: FileId,
    subjects: Vec<ChangeSubject>,
    /// A file that changes one of these has allowed for all its changes.
    exceptions: Vec<ChangeSubject>,
}

impl Checker<'_> {
    /// Checks a `changed(...)`, which is answered once the whole game is known.
    pub fn check_changed(&mut self, arguments: &[Argument]) -> Checked<Term> {
        let mut query = ChangeQuery {
            file: self.frame.scope.file,
            subjects: Vec::new(),
            exceptions: Vec::new(),
        };
        for argument in arguments {
            let subject = self.change_subject(&argument.value)?;
            match &argument.label {
                None => query.subjects.push(subject),
                Some(label) if label.text == "except" => query.exceptions.push(subject),
                Some(label) => {
                    let message = "the only label that `changed` knows is `except`";
                    return Err(Problem::at(label.span, message).into());
                }
            }
        }

        let index = self.change_queries.len();
        self.change_queries.push(query);
        Ok(Term::new(TermKind::Changed(index), Type::TRUTH))
    }

    fn change_subject(&self, argument: &Expression) -> Checked<ChangeSubject> {
        let ExpressionKind::Name(text) = &*argument.kind else {
            let problem = Problem::at(argument.span, "`changed` takes only names")
                .hint("name a kind, a definition, a variable, a procedure or an action");
            return Err(problem.into());
        };
        if text == "act" {
            return Ok(ChangeSubject::Actions);
        }
        if text == "pieces" {
            return Ok(ChangeSubject::Pieces);
        }

        for (_, symbol) in self.visible(text) {
            match symbol.meaning {
                Meaning::Kind(id) => return Ok(ChangeSubject::Kind(id)),
                Meaning::Def(id) => return Ok(ChangeSubject::Def(id)),
                Meaning::Store(id) => return Ok(ChangeSubject::Variable(id)),
                Meaning::Procedure(id) => return Ok(ChangeSubject::Procedure(id)),
                _ => {}
            }
        }

        let name = Name {
            text: text.clone(),
            span: argument.span,
        };
        let unknown = self.diagnose_unknown_name(&name, "name", &|class| class != Class::Rule);
        Err(unknown.into())
    }

    /// The answer to each `changed`, in the order in which they were checked.
    pub(super) fn answer_change_queries(&self, rules: &Rules) -> Vec<bool> {
        self.change_queries
            .iter()
            .map(|query| self.has_changed(query, rules))
            .collect()
    }

    /// Whether a file that the asking one does not build on has a say in one of the subjects.
    fn has_changed(&self, query: &ChangeQuery, rules: &Rules) -> bool {
        let foundations = self.set.foundations(query.file);
        let excused = self.files_affecting(&query.exceptions, rules);
        let affecting = self.files_affecting(&query.subjects, rules);
        affecting
            .iter()
            .any(|file| !foundations.contains(file) && !excused.contains(file))
    }

    fn files_affecting(&self, subjects: &[ChangeSubject], rules: &Rules) -> HashSet<FileId> {
        subjects
            .iter()
            .flat_map(|&subject| self.sites_affecting(subject, rules))
            .map(|site| site.span.file)
            .collect()
    }

    /// Every place that has a say in a subject.
    fn sites_affecting(&self, subject: ChangeSubject, rules: &Rules) -> Vec<Site> {
        match subject {
            ChangeSubject::Kind(kind) => {
                let mut sites = movement_sites(kind, rules);
                sites.push(self.kinds[kind.index()].site());
                sites
            }
            ChangeSubject::Def(id) => rules.versions(id).map(|def| def.site).collect(),
            ChangeSubject::Variable(id) => variable_sites(id, rules),
            ChangeSubject::Procedure(id) => procedure_sites(id, rules),
            ChangeSubject::Actions => rules
                .actions
                .iter()
                .filter(|id| rules.procedures[id.index()].role == Role::Action)
                .flat_map(|&id| procedure_sites(id, rules))
                .collect(),
            ChangeSubject::Pieces => step_sites(rules, &is_change_of_pieces),
        }
    }
}

/// A kind's lines of movement, and the defs that are used by those lines that belong to no rule.
fn movement_sites(kind: KindId, rules: &Rules) -> Vec<Site> {
    let mut sites = Vec::new();
    for movement in &rules.movements {
        if movement.kind.is_some_and(|other| other != kind) {
            continue;
        }
        sites.push(movement.site);
        if movement.site.rule.is_some() {
            continue;
        }
        for term in rules.all_used_by(&movement.cells) {
            if let TermKind::Call(id, _) = *term.kind {
                sites.extend(rules.versions(id).map(|def| def.site));
            }
        }
    }
    sites
}

/// A variable's declaration, and every assignment to it.
fn variable_sites(id: StoreId, rules: &Rules) -> Vec<Site> {
    let is_assignment = |step: &StepKind| match step {
        StepKind::Set(Target::Var(assigned, _), _) => *assigned == id,
        _ => false,
    };
    let mut sites = step_sites(rules, &is_assignment);
    sites.push(rules.stores[id.index()].site);
    sites
}

/// All that defines a procedure, and every call of it.
fn procedure_sites(id: ProcedureId, rules: &Rules) -> Vec<Site> {
    let is_call = |step: &StepKind| match step {
        StepKind::Call(callee, arguments) => *callee == id && !is_draw(rules, id, arguments),
        _ => false,
    };
    let mut sites = step_sites(rules, &is_call);
    sites.extend(defining_sites(&rules.procedures[id.index()]));
    sites
}

/// The places that define a procedure. An `after` hook is not one, since it leaves the procedure
/// itself as it was.
fn defining_sites(procedure: &Procedure) -> Vec<Site> {
    let mut sites = Vec::new();
    sites.extend(procedure.bodies.iter().map(|body| body.site));
    sites.extend(procedure.insteads.iter().map(|hook| hook.site));
    sites.extend(procedure.parameters.iter().map(|parameter| parameter.site));
    for ban in &procedure.bans {
        sites.push(ban.site);
        sites.extend(ban.waivers.iter().map(|&(site, _)| site));
    }
    sites
}

fn step_sites(rules: &Rules, is_wanted: &dyn Fn(&StepKind) -> bool) -> Vec<Site> {
    rules
        .fragments()
        .into_iter()
        .filter(|line| line.step.is_some_and(is_wanted))
        .map(|line| line.site)
        .collect()
}

fn is_change_of_pieces(step: &StepKind) -> bool {
    match step {
        StepKind::Effect(Primitive::Put | Primitive::Remove, arguments) => {
            arguments[0].ty == Type::PIECE
        }
        StepKind::Effect(Primitive::Make, _) => true,
        StepKind::Set(Target::Kind(_) | Target::Owner(_), _) => true,
        _ => false,
    }
}

/// Whether a call is `win nobody`, which is no way to win.
fn is_draw(rules: &Rules, callee: ProcedureId, arguments: &[Term]) -> bool {
    callee == rules.core.win && arguments.iter().all(|winners| is_nobody(rules, winners))
}

/// Whether a term is the empty set, either as it is written or by way of a def such as `nobody`.
fn is_nobody(rules: &Rules, term: &Term) -> bool {
    match *term.kind {
        TermKind::Blank => true,
        TermKind::Call(id, _) => {
            let def = rules.def(id);
            matches!(*def.body.kind, TermKind::Blank) && def.replaces.is_none()
        }
        _ => false,
    }
}
