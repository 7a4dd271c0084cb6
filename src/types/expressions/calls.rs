//! Calls of defs, variables, faces and builtin functions.
//!
//! Given several things where its first parameter wants one, a call gathers its results:
//! `me.pieces.cell` becomes `{piece.cell for piece in me.pieces}`.

use super::collections::CheckedComprehension;
use super::evaluate_once::OnceBindings;
use super::{Callable, SpannedTerm, element_sort, match_arguments};
use crate::model::{EnumId, Problem, Sort, Span, Type, Word, limits};
use crate::syntax::{Argument, Container, Expression, ExpressionKind, Name};
use crate::types::checker::{Checked, Checker, Fail, Meaning, PendingParameter, Within};
use crate::types::tree::builtins::{BuiltinParameter, DefaultArgument, SIGNATURES, Signature};
use crate::types::whole_game::CallGraphNode;
use crate::types::{Builtin, DefId, ParameterSource, StoreId, Term, TermKind};

/// What a call is of: all that is needed to build its term, once its arguments have been checked.
#[derive(Clone, Copy)]
enum Callee {
    /// A def, and where the call names it.
    Def(DefId, Span),
    /// A variable or a zone, and its type.
    Store(StoreId, Type),
    Builtin(&'static Signature),
    /// The face of a card, which is the only argument.
    Face(EnumId),
}

impl Checker<'_> {
    /// Checks `name(arguments)`, or `first.name(others)`, which is the same thing.
    pub fn call(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        guide: Option<Type>,
    ) -> Checked<Term> {
        if name.text == "previous" {
            return self.previous_def(name, arguments);
        }
        let Some(callable) = self.callable(name, arguments.len())? else {
            return Err(self.not_callable(name, arguments.len()));
        };
        match callable {
            Callable::Declared(_, symbol) => self.call_declared(symbol.meaning, name, arguments),
            Callable::Builtin(signature) => self.call_builtin(signature, name, arguments),
            Callable::Special(special) => self.special_form(special, name, arguments, guide),
            Callable::Face(id) => self.call_face(id, &arguments[0].value),
        }
    }

    fn call_declared(
        &mut self,
        meaning: Meaning,
        name: &Name,
        arguments: &[Argument],
    ) -> Checked<Term> {
        match meaning {
            Meaning::Def(id) => self.call_def(id, name, arguments),
            Meaning::Store(id) => {
                let (keys, ty) = self.store_signature(id)?;
                let given = match_arguments(name, &keys, arguments)?;
                self.apply(Callee::Store(id, ty), name, &keys, &given)
            }
            Meaning::Option(id) => {
                let ty = self.option_type(id)?;
                Ok(Term::new(TermKind::Option(id), ty))
            }
            Meaning::Pack(index) => Ok(Term::new(TermKind::Pack(index), Type::Set(Sort::Card))),
            _ => {
                debug_assert!(false, "only a declaration that has a value is callable");
                Err(Fail::Echo)
            }
        }
    }

    fn call_face(&mut self, id: EnumId, argument: &Expression) -> Checked<Term> {
        let wanted = Type::One(Sort::Card);
        let card = self.infer(argument, Some(wanted))?;
        let card = SpannedTerm::new(card, argument.span);
        self.call_or_gather(Callee::Face(id), card, wanted, Vec::new())
    }

    fn call_def(&mut self, id: DefId, name: &Name, arguments: &[Argument]) -> Checked<Term> {
        let parameters = self.def_parameters(id)?;
        let given = match_arguments(name, &parameters, arguments)?;
        self.apply(Callee::Def(id, name.span), name, &parameters, &given)
    }

    /// Builds a call of a def from arguments that have been checked, and adds it to the call graph.
    pub fn build_def_call(&mut self, id: DefId, arguments: Vec<Term>, span: Span) -> Checked<Term> {
        self.call_graph
            .note_call(self.frame.within, CallGraphNode::Def(id), span);
        let ty = self.def_type(id)?;
        if ty.sort() == Sort::Kind && !self.frame.scope.std {
            self.bring_kinds_into_play(id);
        }
        Ok(Term::new(TermKind::Call(id, arguments), ty))
    }

    /// A game that names one of std's sets of kinds has named each kind in it.
    fn bring_kinds_into_play(&mut self, id: DefId) {
        let oldest = self.oldest_version(id);
        let Some(def) = self.defs[oldest.index()].checked.done() else {
            return;
        };
        for term in def.body.all() {
            if let TermKind::Word(kind @ 0..) = *term.kind
                && term.ty.sort() == Sort::Kind
            {
                self.components.kinds[kind as usize].in_play = true;
            }
        }
    }

    /// Checks `previous` in a def: a call of the older version, with the same arguments unless
    /// others are given.
    pub fn previous_def(&mut self, name: &Name, arguments: &[Argument]) -> Checked<Term> {
        let older = match self.frame.within {
            Within::Def(id) => self.defs[id.index()].older,
            _ => None,
        };
        let Some(older) = older else {
            let message = "`previous` has a value only in a `replace def`";
            return Err(Problem::at(name.span, message).into());
        };
        if !arguments.is_empty() {
            return self.call_def(older, name, arguments);
        }

        let mut same_arguments = Vec::new();
        for parameter in self.def_parameters(older)? {
            same_arguments.push(self.local_term(parameter.local)?);
        }
        self.build_def_call(older, same_arguments, name.span)
    }

    /// `signature` is the first that accepts the call.
    fn call_builtin(
        &mut self,
        signature: &'static Signature,
        name: &Name,
        arguments: &[Argument],
    ) -> Checked<Term> {
        if let [only] = arguments
            && overloads_of(signature).count() > 1
        {
            return self.call_overloaded(signature, &only.value);
        }

        let mut parameters = Vec::new();
        for parameter in signature.parameters {
            parameters.push(self.builtin_parameter(parameter, name.span));
        }
        let given = match_arguments(name, &parameters, arguments)?;

        let mut pairs = signature.parameters.iter().zip(&given);
        let starts_from_here = pairs.any(|(parameter, argument)| {
            argument.is_none() && parameter.default == Some(DefaultArgument::Here)
        });
        if starts_from_here {
            self.call_graph.note_here(self.frame.within, name.span);
        }
        self.apply(Callee::Builtin(signature), name, &parameters, &given)
    }

    /// Picks a signature by the sort of the only argument, as between `row(2)` and `row(e4)`. If
    /// none suits, the error speaks of the first.
    fn call_overloaded(
        &mut self,
        first: &'static Signature,
        argument: &Expression,
    ) -> Checked<Term> {
        // The `7` of `top(7)` can only be a cell's name, but that of `row(7)` is a number.
        let takes = |ty| overloads_of(first).any(|overload| overload.parameters[0].ty == ty);
        let is_number = matches!(*argument.kind, ExpressionKind::Number(_));
        let names_cell = is_number && takes(Type::CELL) && !takes(Type::NUMBER);
        let value = self.infer(argument, names_cell.then_some(Type::CELL))?;
        let suited = overloads_of(first).find(|overload| {
            let wanted = overload.parameters[0].ty.sort();
            wanted == value.ty.sort() || wanted == element_sort(value.ty)
        });
        let signature = suited.unwrap_or(first);

        let wanted = signature.parameters[0].ty;
        let value = SpannedTerm::new(value, argument.span);
        self.call_or_gather(Callee::Builtin(signature), value, wanted, Vec::new())
    }

    /// Describes a builtin's parameter as a def's would be, so that arguments are matched alike.
    fn builtin_parameter(&mut self, parameter: &BuiltinParameter, span: Span) -> PendingParameter {
        let source = match parameter.default {
            None => ParameterSource::ByCaller(None),
            Some(DefaultArgument::Unlimited) => {
                ParameterSource::Derived(Term::word(limits::MEMBERS as Word, Sort::Number))
            }
            Some(DefaultArgument::One) => ParameterSource::Derived(Term::word(1, Sort::Number)),
            Some(DefaultArgument::Here) => {
                let here = Term::new(TermKind::Here, Type::CELL);
                ParameterSource::Derived(Term::builtin(Builtin::Singleton, [here], parameter.ty))
            }
        };
        PendingParameter {
            name: parameter.name.into(),
            local: self.new_local(Some(parameter.ty)),
            source,
            site: self.site(span),
        }
    }

    /// Checks what is `given` for each parameter, and builds the call.
    fn apply(
        &mut self,
        callee: Callee,
        name: &Name,
        parameters: &[PendingParameter],
        given: &[Option<&Expression>],
    ) -> Checked<Term> {
        // Only a first argument that is written, for a parameter of known type, can be gathered.
        if let [Some(first), others @ ..] = given
            && let Some(wanted) = self.local_types[parameters[0].local.index()]
        {
            let value = self.infer(first, Some(wanted))?;
            let value = SpannedTerm::new(value, first.span);
            let others = self.check_arguments(name, &parameters[1..], others)?;
            return self.call_or_gather(callee, value, wanted, others);
        }
        let arguments = self.check_arguments(name, parameters, given)?;
        self.build_call(callee, arguments)
    }

    /// Builds a call whose first argument has yet to be converted to the type `wanted`.
    fn call_or_gather(
        &mut self,
        callee: Callee,
        first: SpannedTerm,
        wanted: Type,
        others: Vec<Term>,
    ) -> Checked<Term> {
        let found = first.term.ty;
        let is_several_for_one = found != wanted && wanted == Type::One(element_sort(found));
        if is_several_for_one {
            return self.gather_calls(callee, first, others);
        }
        let mut arguments = vec![self.convert(first.term, wanted, first.span)?];
        arguments.extend(others);
        self.build_call(callee, arguments)
    }

    /// Builds a call for each member of `several`, and gathers the results.
    fn gather_calls(
        &mut self,
        callee: Callee,
        several: SpannedTerm,
        others: Vec<Term>,
    ) -> Checked<Term> {
        let found = several.term.ty;
        let span = several.span;
        let mut bindings = OnceBindings::default();
        let mut arguments = Vec::new();
        for other in others {
            arguments.push(self.evaluate_argument_once(other, &mut bindings));
        }

        let source = self.as_collection(several.term, span)?;
        let each = self.loop_over(source);
        arguments.insert(0, each.member());
        let mut value = self.build_call(callee, arguments)?;

        // `others(me).hand` is the cards in those zones, but `cards.zone` is the zones themselves.
        let is_zone = matches!(value.ty, Type::One(Sort::Zone(_)));
        if is_zone && !matches!(callee, Callee::Builtin(_)) {
            value = self.as_collection(value, span)?;
        }
        if value.ty == Type::TRUTH {
            let problem = self.mismatch(found, each.member().ty, span);
            let hint = "ask about each with `any(... for ... in ...)` or `all(...)`";
            return Err(problem.hint(hint).into());
        }

        let results = CheckedComprehension {
            each,
            guard: None,
            value,
        };
        let gathered = self.gather(results, Container::Set, span)?;
        Ok(bindings.around(gathered))
    }

    fn build_call(&mut self, callee: Callee, mut arguments: Vec<Term>) -> Checked<Term> {
        match callee {
            Callee::Def(id, span) => self.build_def_call(id, arguments, span),
            Callee::Store(id, ty) => Ok(Term::new(TermKind::Store(id, arguments), ty)),
            Callee::Builtin(signature) => {
                let kind = TermKind::Builtin(signature.builtin, arguments);
                Ok(Term::new(kind, signature.result))
            }
            Callee::Face(id) => Ok(Term::face(id, arguments.remove(0))),
        }
    }
}

/// Every signature that has the same name as this one, and can take a single argument.
fn overloads_of(signature: &Signature) -> impl Iterator<Item = &'static Signature> {
    SIGNATURES
        .iter()
        .filter(|other| other.accepts(signature.name, 1))
}
