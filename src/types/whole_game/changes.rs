//! `changed(...)`: whether a file that builds on this one has changed something that a rule here
//! relies on.
//!
//! A rule that knows how Pawns move can ask `changed(Pawn)`, and stand aside in a variant where
//! they move otherwise. The answer depends on the text of the rules alone, so it is a constant.

use std::collections::{HashMap, HashSet};

use crate::model::{FileId, KindId, Problem, Site, Type};
use crate::syntax::{Argument, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Class, Meaning};
use crate::types::{
    DefId, Primitive, Procedure, ProcedureId, Role, Rules, StepKind, StoreId, Target, Term,
    TermKind,
};

/// Something that `changed` can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// The files that have a say in each subject.
type FilesBySubject = HashMap<ChangeSubject, HashSet<FileId>>;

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
        if self.change_queries.is_empty() {
            return Vec::new();
        }
        let mut affecting = files_with_steps(rules);
        let mut completed = HashSet::new();
        for query in &self.change_queries {
            for &subject in query.subjects.iter().chain(&query.exceptions) {
                if completed.insert(subject) {
                    let files = self.files_declaring(subject, rules);
                    affecting.entry(subject).or_default().extend(files);
                }
            }
        }
        let queries = self.change_queries.iter();
        queries
            .map(|query| self.has_changed(query, &affecting))
            .collect()
    }

    /// Whether a file that the asking one does not build on has a say in one of the subjects.
    fn has_changed(&self, query: &ChangeQuery, affecting: &FilesBySubject) -> bool {
        let files_affecting = |subjects: &[ChangeSubject]| -> HashSet<FileId> {
            subjects
                .iter()
                .flat_map(|subject| &affecting[subject])
                .copied()
                .collect()
        };
        let foundations = self.set.foundations(query.file);
        let excused = files_affecting(&query.exceptions);
        files_affecting(&query.subjects)
            .iter()
            .any(|file| !foundations.contains(file) && !excused.contains(file))
    }

    /// The files whose declarations have a say in a subject.
    fn files_declaring(&self, subject: ChangeSubject, rules: &Rules) -> Vec<FileId> {
        let sites = match subject {
            ChangeSubject::Kind(kind) => {
                let mut sites = movement_sites(kind, rules);
                sites.push(self.kinds[kind.index()].site());
                sites
            }
            ChangeSubject::Def(id) => rules.versions(id).map(|def| def.site).collect(),
            ChangeSubject::Variable(id) => vec![rules.stores[id.index()].site],
            ChangeSubject::Procedure(id) => defining_sites(&rules.procedures[id.index()]),
            ChangeSubject::Actions => rules
                .procedures
                .iter()
                .filter(|procedure| procedure.role == Role::Action)
                .flat_map(defining_sites)
                .collect(),
            ChangeSubject::Pieces => Vec::new(),
        };
        sites.iter().map(|site| site.span.file).collect()
    }
}

/// The files whose steps have a say in each subject: they assign to it, call it or move it.
fn files_with_steps(rules: &Rules) -> FilesBySubject {
    let mut files = FilesBySubject::new();
    for fragment in rules.fragments() {
        let mut add = |subject| {
            files
                .entry(subject)
                .or_default()
                .insert(fragment.site.span.file);
        };
        match fragment.step {
            Some(StepKind::Set(Target::Var(id, _), _)) => add(ChangeSubject::Variable(*id)),
            Some(StepKind::Call(id, arguments)) if !is_draw(rules, *id, arguments) => {
                add(ChangeSubject::Procedure(*id));
                if rules.procedures[id.index()].role == Role::Action {
                    add(ChangeSubject::Actions);
                }
            }
            Some(step) if is_change_of_pieces(step) => add(ChangeSubject::Pieces),
            _ => {}
        }
    }
    files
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
