//! Lowers defs and calls of them.
//!
//! A def sees its caller's `me`, `here`, `this_rule` and asking rule. That context is passed as
//! four more arguments, after the def's own.

use super::fixed_points::as_spread;
use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::Purpose;
use crate::compile::ir::{Node, NodeKind, default_value};
use crate::model::{Sort, Type};
use crate::types::{Def, DefId};
use crate::vm::Routine;

/// The types of the context: `me`, `here`, `rule` and `asker`, as `Env` has them.
pub const DEF_CONTEXT: [Type; 4] = [
    Type::PLAYER,
    Type::CELL,
    Type::One(Sort::Rule),
    Type::One(Sort::Rule),
];

/// A body of up to this many nodes is as quick to work out as to look up in a table.
const LARGEST_UNTABULATED_BODY: usize = 4;

impl Lowerer<'_> {
    /// Calls a def with its own arguments, in the context that `env` gives.
    pub fn call_def(&mut self, id: DefId, mut arguments: Vec<Node>, env: &Env) -> Node {
        let own_count = arguments.len();
        let context = [&env.me, &env.here, &env.rule, &env.asker];
        arguments.extend(context.into_iter().cloned());
        let has_constants = arguments[..own_count].iter().any(Node::is_constant);
        let call = self.call(FunctionKey::Def(id), arguments);
        // Any other call is as much of a table as the def's own body was.
        let is_recursive = call.effects.has_unknown_call();
        if (has_constants || is_recursive)
            && let Some(lookup) = self.as_lookup(&call)
        {
            return lookup;
        }
        call
    }

    /// The body of a def's function. `parameters` are the def's own, and then the context.
    pub(super) fn def_body(&mut self, id: DefId, parameters: &[Node]) -> Node {
        let def = &self.rules.defs[id.index()];
        let (arguments, context) = parameters.split_at(def.parameters.len());
        let caller = Env {
            me: context[0].clone(),
            here: context[1].clone(),
            rule: context[2].clone(),
            asker: context[3].clone(),
            ..Env::outside(self)
        };

        let mut value = self.def_value(def, arguments, &caller);
        if value.effects.has_unknown_call() {
            let function = self.function(FunctionKey::Def(id));
            value = as_spread(&self.builder, function, parameters, &value).unwrap_or(value);
        }
        match self
            .as_simple_table(&value)
            .or_else(|| self.as_lookup(&value))
        {
            Some(table) => table,
            None => self.located(def.site, &value),
        }
    }

    /// A def's value. Where a replacement does not apply, that is the older version's value.
    fn def_value(&mut self, def: &Def, arguments: &[Node], caller: &Env) -> Node {
        let locals = def.parameters.iter().map(|parameter| parameter.local);
        let env = caller.in_rule(def.site.rule).with_all(locals, arguments);
        let Some((older, guard)) = &def.replaces else {
            return self.term(&def.body, &env);
        };

        // What can never be reached is not lowered, so it cannot make its callers look recursive.
        let applies = self.applies(def.site, guard, &env);
        let newer = if applies.is_false() {
            default_value(def.body.ty)
        } else {
            self.term(&def.body, &env)
        };
        let is_covered = self.is_covered(def.site);
        if applies.is_true() && !is_covered {
            return newer;
        }

        let older = self.call_def(*older, arguments.to_vec(), caller);
        if is_covered {
            let is_same = self.builder.identical(&newer, &older, def.body.ty);
            let differs = self.builder.not(&is_same);
            let has_effect = self.builder.and(&applies, &differs);
            self.record_possibility(def.site, &has_effect);
        }
        self.builder.if_else(&applies, &newer, &older)
    }

    /// A def's value as a table, if it depends on just one parameter and on no state.
    fn as_simple_table(&self, value: &Node) -> Option<Node> {
        let is_simple = value.free_vars.to_vec().len() == 1 && value.effects.reads == 0;
        if !is_simple || value.size <= LARGEST_UNTABULATED_BODY {
            return None;
        }
        self.builder.as_lookup(value, &self.functions)
    }

    /// A slow value as a lookup by whatever it depends on. The optimiser can do more with a quick
    /// one as it is. People notice the time that loading takes, so their program does without.
    fn as_lookup(&self, value: &Node) -> Option<Node> {
        if self.mode.purpose == Purpose::Tracing || !is_slow(value) {
            return None;
        }
        self.builder.as_lookup(value, &self.functions)
    }
}

/// Whether a value loops, calls, or works with the numbers of rows and columns.
fn is_slow(value: &Node) -> bool {
    let mut is_slow = value.effects.is_costly;
    if !is_slow && value.size > LARGEST_UNTABULATED_BODY {
        value.visit(&mut |node| {
            is_slow |= matches!(
                node.kind,
                NodeKind::Routine(Routine::Line | Routine::LineOf | Routine::Rectangle)
            );
        });
    }
    is_slow
}
