//! Lowers defs and calls of them.
//!
//! A def sees its caller's `me`, `here`, `this_rule` and asking rule. That context is passed as
//! four more arguments, after the def's own.

use super::fixed_points::as_spread;
use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, default_value};
use crate::model::{Sort, Type};
use crate::types::{Def, DefId};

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
        let context = [&env.me, &env.here, &env.rule, &env.asker];
        arguments.extend(context.into_iter().cloned());
        self.call(FunctionKey::Def(id), arguments)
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
        match self.def_as_table(&value, parameters) {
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

    /// A table of a def's values, if they depend on just one parameter and on no state.
    fn def_as_table(&self, value: &Node, parameters: &[Node]) -> Option<Node> {
        if value.size <= LARGEST_UNTABULATED_BODY {
            return None;
        }
        for parameter in parameters {
            if let NodeKind::Var(name) = parameter.kind
                && let Some(results) = self.builder.tabulate(value, name)
            {
                return Some(self.builder.table(results, parameter));
            }
        }
        None
    }
}
