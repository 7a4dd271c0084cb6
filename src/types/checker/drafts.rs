//! Declarations that have their names, and are waiting to be checked.
//!
//! Each is checked when it is first needed, so that they can stand in any order: in
//! `def a = b + 1`, the use of `b` has `b` checked, wherever it is declared.

use super::{Checked, Checker, Context, Fail};
use crate::link::{Member, Scope};
use crate::model::{ActionId, Problem, Site, limits};
use crate::syntax::{DefDecl, Expression, Name, ParameterDecl, ProcedureDecl, Role};
use crate::types::{Def, DefId, LocalId, Parameter, ParameterSource, Procedure};

/// The result of a check that is made at most once, when it is first needed.
pub enum Lazy<T> {
    Waiting,
    /// The check is under way, so whatever needs its result now is part of a cycle.
    Started,
    Done(T),
    /// The check has failed, and its error has been reported.
    Failed,
}

impl<T> Lazy<T> {
    /// The result, if the check has succeeded.
    pub fn done(&self) -> Option<&T> {
        match self {
            Lazy::Done(value) => Some(value),
            Lazy::Waiting | Lazy::Started | Lazy::Failed => None,
        }
    }

    /// Moves the result out, if the check has succeeded.
    pub fn into_done(self) -> Option<T> {
        match self {
            Lazy::Done(value) => Some(value),
            Lazy::Waiting | Lazy::Started | Lazy::Failed => None,
        }
    }
}

/// The syntax of one kind of declaration, and the member of the rule set that it comes from.
pub struct Declared<'a, S> {
    pub syntax: &'a S,
    pub member: &'a Member,
}

// A derived `Copy` would ask that the syntax be `Copy` too.
impl<S> Copy for Declared<'_, S> {}

impl<S> Clone for Declared<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Declared<'_, S> {
    /// The declaration's first line, with the rule that it belongs to.
    pub fn site(self) -> Site {
        Site {
            span: self.member.declaration.span,
            rule: self.member.scope.rule,
        }
    }
}

/// The declaration of a variable, a zone or an option, and what checking it gave.
pub struct Draft<'a, S, T> {
    pub syntax: &'a S,
    pub member: &'a Member,
    pub checked: Lazy<T>,
}

impl<'a, S, T> Draft<'a, S, T> {
    pub fn new(syntax: &'a S, member: &'a Member) -> Self {
        Draft {
            syntax,
            member,
            checked: Lazy::Waiting,
        }
    }
}

/// One version of a `def`.
pub struct DefDraft<'a> {
    /// A def that the checker made, for a card's face or a parameter's default, has no declaration.
    pub declared: Option<Declared<'a, DefDecl>>,
    /// The version that this one replaces.
    pub older: Option<DefId>,
    /// The first version, which may be this one.
    pub oldest: DefId,
    /// Which version this is, counting from 1.
    pub version: usize,
    /// Only the first version's parameters are checked, since all versions share them.
    pub parameters: Lazy<Vec<PendingParameter>>,
    pub checked: Lazy<Def>,
}

/// A `to`, an `action` or an `aside`, in all its versions.
pub struct ProcedureDraft<'a> {
    /// The first declaration, and then each replacement.
    pub versions: Vec<Declared<'a, ProcedureDecl>>,
    pub extensions: Vec<ExtensionDraft<'a>>,
    /// Set for an action or an aside.
    pub action: Option<ActionId>,
    pub parameters: Lazy<Vec<PendingParameter>>,
    pub checked: Option<Procedure>,
}

impl<'a> ProcedureDraft<'a> {
    /// The name, which all versions share.
    pub fn name(&self) -> &'a str {
        &self.versions[0].syntax.name.text
    }

    /// The role, which all versions share.
    pub fn role(&self) -> Role {
        self.versions[0].syntax.role
    }

    pub fn newest_version(&self) -> Declared<'a, ProcedureDecl> {
        self.versions[self.versions.len() - 1]
    }

    /// The version whose parameters count: a `to` keeps its first, and an action takes its newest.
    pub fn leading_version(&self) -> Declared<'a, ProcedureDecl> {
        if self.action.is_some() {
            self.newest_version()
        } else {
            self.versions[0]
        }
    }
}

/// An `extend`, which adds parameters to an action.
#[derive(Clone, Copy)]
pub struct ExtensionDraft<'a> {
    pub parameters: &'a [ParameterDecl],
    /// How the added parameters are written in a move.
    pub written: Option<&'a Name>,
    pub scope: Scope,
}

/// A `cards` declaration.
#[derive(Clone, Copy)]
pub struct PackDraft<'a> {
    pub copies: &'a Expression,
    pub faces: &'a [Expression],
    pub member: &'a Member,
}

/// A parameter whose type may still have to be learnt from a call. The type is that of its local.
#[derive(Clone)]
pub struct PendingParameter {
    pub name: String,
    pub local: LocalId,
    pub source: ParameterSource,
    pub site: Site,
}

impl From<&Parameter> for PendingParameter {
    fn from(parameter: &Parameter) -> PendingParameter {
        PendingParameter {
            name: parameter.name.clone(),
            local: parameter.local,
            source: parameter.source.clone(),
            site: parameter.site,
        }
    }
}

impl Checker<'_> {
    /// Gives the result that `state` selects. The first time, `check` works it out in `frame`, and
    /// any error is reported then and never again.
    pub fn check_on_demand<T>(
        &mut self,
        name: &Name,
        frame: Context,
        state: impl Fn(&mut Self) -> &mut Lazy<T>,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<&T> {
        match state(self) {
            Lazy::Done(_) | Lazy::Failed => {}
            Lazy::Started => return Err(defined_by_itself(name)),
            Lazy::Waiting => {
                if self.dependency_depth >= limits::DEFINITION_DEPTH {
                    return Err(too_many_dependencies(name));
                }
                *state(self) = Lazy::Started;

                self.dependency_depth += 1;
                let result = self.in_frame(frame, check);
                self.dependency_depth -= 1;

                *state(self) = match self.report(result) {
                    Some(value) => Lazy::Done(value),
                    None => Lazy::Failed,
                };
            }
        }
        state(self).done().ok_or(Fail::Echo)
    }
}

fn defined_by_itself(name: &Name) -> Fail {
    let message = format!("`{}` is defined in terms of itself", name.text);
    let hint = "a `def` may call itself if its type is written, \
                as in `def steps(n: number): number = ...`";
    Problem::at(name.span, message).hint(hint).into()
}

fn too_many_dependencies(name: &Name) -> Fail {
    let message = format!(
        "`{}` is over the limit of {} definitions that depend on each other",
        name.text,
        limits::DEFINITION_DEPTH
    );
    Problem::at(name.span, message).into()
}
