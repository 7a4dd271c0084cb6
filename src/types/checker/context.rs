//! Where the code in hand stands: its file and rule, what kind of code it is, and its locals.

use std::mem;

use super::locals::Locals;
use super::{Checked, Checker, Fail, PendingParameter};
use crate::link::Scope;
use crate::model::{FileId, Site, Span, Type};
use crate::types::{ActionGroupId, DefId, LocalId, ProcedureId, Term, TermKind};

/// The scope of std/core, which is the first file to be read.
pub const CORE: Scope = Scope {
    file: FileId::new(0),
    rule: None,
    std: true,
    added: false,
};

/// What kind of code is being checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Within {
    Def(DefId),
    Movement,
    /// A condition on an action that has not been taken yet.
    Ban(ProcedureId),
    /// The body of a procedure, or of an `instead` or `after` hook on it.
    Procedure(ProcedureId),
    /// A `forbid act` that a group of actions shares.
    SharedBan(ActionGroupId),
    /// An `instead of act` or an `after act` that a group of actions shares.
    SharedHook(ActionGroupId),
    /// Statements that belong to no procedure, and starting values.
    Effects,
    /// Any other expression.
    Value,
}

/// All that the meaning of some code depends on, besides its text.
#[derive(Clone)]
pub struct Context {
    pub scope: Scope,
    pub within: Within,
    pub locals: Locals,
    /// Whether there is an older version to pass on to.
    pub has_previous: bool,
}

impl Context {
    /// A context with no locals.
    pub fn new(scope: Scope, within: Within) -> Context {
        Context {
            scope,
            within,
            locals: Locals::default(),
            has_previous: false,
        }
    }

    /// Gives this context with the parameters among its locals.
    pub fn with_parameters(mut self, parameters: &[PendingParameter]) -> Context {
        self.add_parameters(parameters);
        self
    }

    /// Lets the code see these parameters.
    pub fn add_parameters(&mut self, parameters: &[PendingParameter]) {
        for parameter in parameters {
            self.locals.push(&parameter.name, parameter.local);
        }
    }
}

impl Checker<'_> {
    /// Does `work` in another context, and then returns to the present one.
    pub fn in_frame<T>(&mut self, frame: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    /// Does `work`, and then forgets the names that it has bound.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer_count = self.frame.locals.count();
        let result = work(self);
        self.frame.locals.truncate(outer_count);
        result
    }

    /// Does `work` as another kind of code, which sees these parameters as well as the present
    /// locals.
    pub fn nested_within<T>(
        &mut self,
        within: Within,
        parameters: &[PendingParameter],
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = mem::replace(&mut self.frame.within, within);
        let result = self.nested(|checker| {
            checker.frame.add_parameters(parameters);
            work(checker)
        });
        self.frame.within = outer;
        result
    }

    /// Makes a local that has no name.
    pub fn new_local(&mut self, ty: Option<Type>) -> LocalId {
        let local = LocalId::new(self.local_types.len());
        self.local_types.push(ty);
        local
    }

    /// Makes a local that the code from here on sees by this name.
    pub fn bind(&mut self, name: &str, ty: Option<Type>) -> LocalId {
        let local = self.new_local(ty);
        self.frame.locals.push(name, local);
        local
    }

    /// The term that reads a local. A local lacks a type only because of another error.
    pub fn local_term(&self, local: LocalId) -> Checked<Term> {
        let ty = self.local_types[local.index()].ok_or(Fail::Echo)?;
        Ok(Term::new(TermKind::Local(local), ty))
    }

    /// A place in the code in hand, with the rule that it belongs to.
    pub fn site(&self, span: Span) -> Site {
        Site {
            span,
            rule: self.frame.scope.rule,
        }
    }
}
