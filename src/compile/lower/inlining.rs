//! Lowers calls. A function that is small enough is copied to where it is called, and the builder
//! then specialises the copy to its arguments.

use super::Lowerer;
use super::functions::{Function, FunctionId, FunctionKey};
use crate::compile::Purpose;
use crate::compile::ir::{Effects, Node, NodeKind, default_value};
use crate::model::Type;
use crate::vm::Bank;

/// A body with fewer nodes than this is no bigger than a call, and is inlined free of charge.
const TINY_BODY_LIMIT: usize = 8;

/// The size limit for inlining what ends the round, which runs too seldom to be worth much.
const HALTING_BODY_LIMIT: usize = 30;

/// The size limit for inlining a statement in a tracing program. People notice the time that
/// loading takes, and not a call.
const TRACING_STATEMENT_LIMIT: usize = 150;

/// The size limit for inlining a statement, which saves little more than the call.
const STATEMENT_LIMIT: usize = 800;

/// The size limit for inlining a value. It is high, because the optimiser must see through values.
const VALUE_LIMIT: usize = 4000;

/// A body this deep is not inlined, because the compiler walks trees by recursion.
const BODY_DEPTH_LIMIT: usize = 100;

/// How many levels of a def that calls itself are written out, before it is left as a call.
const MOST_UNWOUND_CALLS: usize = 12;

impl Lowerer<'_> {
    /// Calls a function, or gives a copy of its body.
    pub fn call(&mut self, key: FunctionKey, arguments: Vec<Node>) -> Node {
        let id = self.function(key);
        let call = self.inline_or_call(id, arguments);

        let is_recursive_value = call.bank != Bank::Nothing && call.effects.has_unknown_call();
        if self.builder.optimised
            && is_recursive_value
            && let Some(unwound) = self.unwind_recursion(&call, MOST_UNWOUND_CALLS)
        {
            return unwound;
        }
        call
    }

    fn inline_or_call(&self, id: FunctionId, arguments: Vec<Node>) -> Node {
        let function = &self.functions[id.index()];
        let Some(body) = &function.body else {
            return call_without_body(id, function.result_bank(), arguments);
        };

        let ends_round = body.always_halts;
        let size_limit = if ends_round {
            HALTING_BODY_LIMIT
        } else {
            self.inlining_limit(function.result_bank())
        };
        if self.afford_inlining(body, size_limit) {
            return self.builder.bind(&function.parameters, &arguments, body);
        }

        // An argument that the body never uses need not be worked out.
        let mut passed = Vec::with_capacity(arguments.len());
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            if body.mentions(parameter) || !argument.effects.is_pure() {
                passed.push(argument);
            } else {
                passed.push(default_value(parameter.ty));
            }
        }
        let kind = NodeKind::Call {
            function: id,
            result_bank: function.result_bank(),
            effects: body.effects,
            ends_round,
        };
        Node::new(kind, passed)
    }

    fn inlining_limit(&self, result: Bank) -> usize {
        match result {
            Bank::Nothing if self.mode.purpose == Purpose::Tracing => TRACING_STATEMENT_LIMIT,
            Bank::Nothing => STATEMENT_LIMIT,
            Bank::Word | Bank::Set => VALUE_LIMIT,
        }
    }

    /// Pays for a copy of a body, if it is small enough, and says whether it may be inlined.
    fn afford_inlining(&self, body: &Node, size_limit: usize) -> bool {
        if body.size < TINY_BODY_LIMIT {
            return true;
        }
        if body.size >= size_limit || body.depth >= BODY_DEPTH_LIMIT {
            return false;
        }
        self.builder.afford(body.size)
    }

    /// Writes a def that calls itself out to its end, where a constant number says how far that
    /// is. Gives `None` unless every such call in the tree goes within `levels`.
    fn unwind_recursion(&self, node: &Node, levels: usize) -> Option<Node> {
        if !node.effects.has_unknown_call() {
            return Some(node.clone());
        }
        let mut children = Vec::with_capacity(node.children.len());
        for child in &node.children {
            children.push(self.unwind_recursion(child, levels)?);
        }
        let NodeKind::Call { function: id, .. } = node.kind else {
            return Some(self.builder.make(node.kind.clone(), children));
        };

        let function = &self.functions[id.index()];
        if function.body.is_none() || !is_given_constant_number(function, &children) {
            return None;
        }
        let inlined = self.inline_or_call(id, children);
        if inlined == *node || levels == 0 {
            return None;
        }
        self.unwind_recursion(&inlined, levels - 1)
    }
}

/// Calls a function that is still being lowered, or waits to be, and so may do anything.
fn call_without_body(id: FunctionId, result: Bank, arguments: Vec<Node>) -> Node {
    let effects = match result {
        Bank::Nothing => Effects::OF_ANY_PROCEDURE,
        Bank::Word | Bank::Set => Effects::OF_ANY_DEF,
    };
    let kind = NodeKind::Call {
        function: id,
        result_bank: result,
        effects,
        ends_round: false,
    };
    Node::new(kind, arguments)
}

fn is_given_constant_number(function: &Function, arguments: &[Node]) -> bool {
    let mut pairs = function.parameters.iter().zip(arguments);
    pairs.any(|(parameter, argument)| parameter.ty == Type::NUMBER && argument.is_constant())
}
