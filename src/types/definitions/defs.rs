//! Defs, such as `def double(n) = n * 2`. All versions of a def have the parameters and the type of
//! the first.

use crate::model::{Problem, Sort, Type};
use crate::syntax::{DefDecl, Expression};
use crate::types::checker::{Checked, Checker, Context, Declared, Fail, PendingParameter, Within};
use crate::types::whole_game::CallGraphNode;
use crate::types::{Def, DefId, LocalId, Term};

/// The sorts that are tried, in order, for parameters whose type nothing says.
const GUESSED_SORTS: [Sort; 5] = [
    Sort::Number,
    Sort::Piece,
    Sort::Card,
    Sort::Player,
    Sort::Cell,
];

impl Checker<'_> {
    /// The first version of a def.
    pub fn oldest_version(&self, id: DefId) -> DefId {
        self.defs[id.index()].oldest
    }

    /// The parameters of a def, which are checked when they are first asked for.
    pub fn def_parameters(&mut self, id: DefId) -> Checked<Vec<PendingParameter>> {
        let id = self.oldest_version(id);
        let draft = &self.defs[id.index()];
        let Some(Declared { syntax, member }) = draft.declared else {
            return draft.parameters.done().cloned().ok_or(Fail::Echo);
        };
        let parameters = self.check_on_demand(
            &syntax.name,
            Context::new(member.scope, Within::Def(id)),
            |checker| &mut checker.defs[id.index()].parameters,
            |checker| checker.check_passed_parameters(&syntax.parameters),
        )?;
        Ok(parameters.clone())
    }

    /// The fewest and the most arguments that a def takes.
    pub fn def_arity(&self, id: DefId) -> (usize, usize) {
        let Some(declared) = self.defs[self.oldest_version(id).index()].declared else {
            // Of the defs that the checker makes, only a face has a name, and it takes one card.
            return (1, 1);
        };
        let parameters = &declared.syntax.parameters;
        let required = parameters
            .iter()
            .filter(|parameter| parameter.value.is_none());
        (required.count(), parameters.len())
    }

    /// The type of a def's value. A written type is enough, and that lets a def call itself.
    pub fn def_type(&mut self, id: DefId) -> Checked<Type> {
        let id = self.oldest_version(id);
        if let Some(Declared { syntax, member }) = self.defs[id.index()].declared {
            let frame = Context::new(member.scope, Within::Value);
            let written = self.in_frame(frame, |checker| checker.written_type_of_def(syntax))?;
            if let Some(ty) = written {
                return Ok(ty);
            }
            self.check_def(id)?;
        }
        let def = self.defs[id.index()].checked.done().ok_or(Fail::Echo)?;
        Ok(def.body.ty)
    }

    fn written_type_of_def(&self, syntax: &DefDecl) -> Checked<Option<Type>> {
        if syntax.region.is_some() {
            return Ok(Some(Type::CELLS));
        }
        self.annotated_type(&syntax.annotation)
    }

    /// A parameter whose type a def waits for. Faulty parameters are nothing to wait for.
    pub(super) fn untyped_parameter_of_def(&mut self, id: DefId) -> Option<LocalId> {
        let parameters = self.def_parameters(id).ok()?;
        self.first_untyped(&parameters)
    }

    /// Checks one version of a def, unless that has been done.
    pub fn check_def(&mut self, id: DefId) -> Checked<()> {
        let Some(declared) = self.defs[id.index()].declared else {
            return Ok(());
        };
        self.check_on_demand(
            &declared.syntax.name,
            Context::new(declared.member.scope, Within::Def(id)),
            |checker| &mut checker.defs[id.index()].checked,
            |checker| checker.check_def_version(id, declared),
        )?;
        Ok(())
    }

    fn check_def_version(&mut self, id: DefId, declared: Declared<DefDecl>) -> Checked<Def> {
        let syntax = declared.syntax;
        let mut pending = self.def_parameters(id)?;
        self.rename_parameters(&mut pending, &syntax.name, &syntax.parameters)?;
        self.frame.add_parameters(&pending);
        self.guess_parameter_types(&pending, &syntax.body);
        let parameters = self.settle_parameters(&pending)?;

        let older = self.defs[id.index()].older;
        let body = match older {
            Some(older) => self.check_replacing_def_body(syntax, older)?,
            None => self.check_first_def_body(syntax)?,
        };
        let guard = self.guard(&syntax.guard)?;
        Ok(Def {
            name: syntax.name.text.clone(),
            parameters,
            body,
            site: declared.site(),
            replaces: older.map(|older| (older, guard)),
        })
    }

    fn check_first_def_body(&mut self, syntax: &DefDecl) -> Checked<Term> {
        if let Some(guard) = &syntax.guard {
            let problem = Problem::at(guard.span, "a new `def` needs a value in every case")
                .hint("write `if ... { ... } else { ... }`");
            return Err(problem.into());
        }
        let written = self.written_type_of_def(syntax)?;
        self.check_named_value(&syntax.body, written, &syntax.name.text)
    }

    fn check_replacing_def_body(&mut self, syntax: &DefDecl, older: DefId) -> Checked<Term> {
        // The older version holds wherever this one does not, so it counts as called.
        let caller = self.frame.within;
        self.call_graph
            .note_call(caller, CallGraphNode::Def(older), syntax.name.span);
        let ty = self.def_type(older)?;
        self.check(&syntax.body, ty)
    }

    /// Gives all the parameters whose type no call has said the first sort with which the body
    /// makes sense. If there is no such sort, they stay unknown.
    fn guess_parameter_types(&mut self, parameters: &[PendingParameter], body: &Expression) {
        let unknown: Vec<LocalId> = parameters
            .iter()
            .map(|parameter| parameter.local)
            .filter(|local| self.local_types[local.index()].is_none())
            .collect();
        if unknown.is_empty() {
            return;
        }
        for sort in GUESSED_SORTS {
            self.set_local_types(&unknown, Some(Type::One(sort)));
            if self.infer(body, None).is_ok() {
                return;
            }
        }
        self.set_local_types(&unknown, None);
    }

    fn set_local_types(&mut self, locals: &[LocalId], ty: Option<Type>) {
        for local in locals {
            self.local_types[local.index()] = ty;
        }
        self.newly_typed.extend(locals);
    }
}
