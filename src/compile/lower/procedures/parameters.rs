//! Gives a procedure's parameters their values.
//!
//! A derived parameter, such as a move's `victim`, is not among the arguments. It is worked out
//! from the parameters before it, by a `let` round the code that uses it.

use crate::compile::ir::{Node, NodeKind, Var, default_value, var};
use crate::compile::lower::{Env, Lowerer};
use crate::compile::optimise::Builder;
use crate::types::{Parameter, ParameterSource, ProcedureId};

/// Values for some parameters. Code that is lowered with them must then be passed to `around`.
pub struct ParameterScope {
    /// Names each of the parameters.
    pub env: Env,
    /// The value of each of the parameters, in order.
    pub values: Vec<Node>,
    /// The variables that those values mention, outermost first.
    bindings: Vec<(Var, Node)>,
    /// Whether a parameter that is not used is left out, even if working it out has an effect.
    is_lazy: bool,
}

impl ParameterScope {
    fn new(env: Env) -> ParameterScope {
        ParameterScope {
            env,
            values: Vec::new(),
            bindings: Vec::new(),
            is_lazy: false,
        }
    }

    fn add(&mut self, parameter: &Parameter, value: Node) {
        self.env = self.env.with(parameter.local, &value);
        self.values.push(value);
    }

    /// Adds a parameter whose value is worked out once, into the variable `name`.
    fn add_named(&mut self, parameter: &Parameter, name: Var, value: Node) {
        self.bindings.push((name, value));
        self.add(parameter, var(name));
    }

    /// Puts the scope's `let`s round the code that was lowered in it.
    pub fn around(self, builder: &Builder, mut body: Node) -> Node {
        for (name, value) in self.bindings.iter().rev() {
            if !self.is_lazy || body.mentions(*name) {
                body = builder.op(NodeKind::Let(*name), [value, &body]);
            }
        }
        body
    }
}

/// The argument for each parameter, with `None` for each that is derived.
pub(super) fn match_arguments(parameters: &[Parameter], arguments: &[Node]) -> Vec<Option<Node>> {
    let mut arguments = arguments.iter();
    let mut matched = Vec::new();
    for parameter in parameters {
        if parameter.is_derived() {
            matched.push(None);
        } else {
            matched.push(arguments.next().cloned());
        }
    }
    matched
}

/// Stands in for an argument that a caller should have supplied.
fn missing_argument(parameter: &Parameter) -> Node {
    debug_assert!(false, "`{}` should have an argument", parameter.name);
    default_value(parameter.ty)
}

impl Lowerer<'_> {
    /// The scope for running a procedure. Each parameter that has no `known` value is derived.
    pub(super) fn call_scope(
        &mut self,
        parameters: &[Parameter],
        known: Vec<Option<Node>>,
    ) -> ParameterScope {
        let mut scope = ParameterScope::new(Env::outside(self));
        for (parameter, known) in parameters.iter().zip(known) {
            let value = if let Some(value) = known {
                value
            } else if let ParameterSource::Derived(term) = &parameter.source {
                self.term(term, &scope.env)
            } else {
                missing_argument(parameter)
            };

            if value.is_atom() {
                scope.add(parameter, value);
            } else {
                let name = self.builder.fresh(parameter.ty);
                scope.add_named(parameter, name, value);
            }
        }
        scope
    }

    /// The scope for a range, a guard or a ban, which sees these of an action's parameters.
    ///
    /// A derived parameter that cannot be worked out is blank, so that a ban can forbid the move
    /// before that is a fault.
    pub fn condition_scope(
        &mut self,
        parameters: &[Parameter],
        arguments: &[Node],
        env: &Env,
    ) -> ParameterScope {
        let mut scope = ParameterScope::new(env.clone());
        // A condition reads no secret through a parameter that it does not use, nor waits for the
        // picks that such a one is derived from.
        scope.is_lazy = true;
        let mut arguments = arguments.iter();
        for parameter in parameters {
            if let ParameterSource::Derived(term) = &parameter.source {
                let name = self.builder.fresh(parameter.ty);
                let value = self.term(term, &scope.env);
                let value = self.builder.catching(&value, &default_value(parameter.ty));
                scope.add_named(parameter, name, value);
            } else if let Some(argument) = arguments.next() {
                scope.add(parameter, argument.clone());
            } else {
                scope.add(parameter, missing_argument(parameter));
            }
        }
        scope
    }

    /// Names a procedure's parameters, given a value for every one.
    pub(super) fn env_of_parameters(&self, id: ProcedureId, values: &[Node]) -> Env {
        let procedure = &self.rules.procedures[id.index()];
        let locals = procedure.parameters.iter().map(|parameter| parameter.local);
        let env = Env::outside(self).with_all(locals, values);
        self.with_group_locals(procedure, &env)
    }
}
