//! The layers for the `instead` hooks that a group of actions shares.
//!
//! Each such hook is one layer for the whole group, and is told which action it is running for. It
//! passes on to the shared hook before it, except for an action that has a layer of its own
//! between.

use crate::compile::ir::{Node, NodeKind, nothing, word};
use crate::compile::lower::functions::FunctionKey;
use crate::compile::lower::{Env, Lowerer};
use crate::model::Word;
use crate::types::ActionGroupId;

impl Lowerer<'_> {
    /// The body of the function for one shared hook. `given` has the values of the group's locals.
    pub fn shared_instead(&mut self, id: ActionGroupId, index: usize, given: &[Node]) -> Node {
        let group = &self.rules.action_groups[id.index()];
        let env = Env::outside(self).with_all(group.locals(), given);
        let instead = &group.insteads[index];
        let older = if index > 0 && instead.own_layers.is_empty() {
            FunctionKey::SharedInstead(id, index - 1)
        } else {
            FunctionKey::BelowInstead(id, index)
        };
        self.overriding_hook(&instead.hook, older, given, &env)
    }

    /// The body of the function that calls the layer below a shared hook, whichever that is.
    pub fn below_instead(&mut self, id: ActionGroupId, index: usize, given: &[Node]) -> Node {
        let action = &given[0];
        let values = &given[1..];
        let mut cases = Vec::new();
        for layer in &self.rules.action_groups[id.index()].insteads[index].own_layers {
            let key = FunctionKey::Hooked(layer.procedure, layer.instead_count);
            cases.push((layer.action.word(), self.call(key, values.to_vec())));
        }

        // Below the oldest shared hook, every action has a layer of its own.
        if index == 0 {
            return self.choose_case(action, &cases);
        }
        let shared = self.call(FunctionKey::SharedInstead(id, index - 1), given.to_vec());
        let mut tests = Vec::new();
        for &(case, _) in &cases {
            tests.push(self.builder.equal(action, &word(case)));
        }
        let has_own_layer = self.builder.any_of(&tests);
        let own = self.choose_case(action, &cases);
        self.builder.if_else(&has_own_layer, &own, &shared)
    }

    /// Runs the case for `action` by a binary search. The cases are in ascending order.
    fn choose_case(&self, action: &Node, cases: &[(Word, Node)]) -> Node {
        match cases {
            [] => nothing(),
            [(_, only)] => only.clone(),
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let (middle, _) = upper[0];
                let is_lower = self.builder.op(NodeKind::Less, [action, &word(middle)]);
                let lower = self.choose_case(action, lower);
                let upper = self.choose_case(action, upper);
                self.builder.if_else(&is_lower, &lower, &upper)
            }
        }
    }
}
