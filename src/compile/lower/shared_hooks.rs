//! Lowers the bans and `after` hooks that a group of actions shares, once for the whole group.
//!
//! An action's own hooks can stand anywhere among the shared ones, so each action has its own
//! stretches of those. A stretch is made of *blocks*, whose length is a power of two and divides
//! their start. Each block is a function, so all the actions together need only a few for each
//! hook.

use super::conditions::Conditions;
use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, word};
use crate::model::{NONE, Sort, Type};
use crate::types::{ActionGroupId, Procedure, Rules, SharedHook};

/// A block of up to this many hooks lowers them itself. A longer one calls its two halves.
const LONGEST_PLAIN_BLOCK: usize = 16;

/// Some of a group's hooks of one sort, which follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HookBlock {
    group: ActionGroupId,
    start: usize,
    length: usize,
}

/// What a block's function does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockJob {
    /// Runs each `after` hook that applies.
    RunAfters,
    /// Gives whether no ban forbids the move, apart from the asking rule's own.
    AskBans,
    /// Notes each ban that forbids the move.
    NoteBans,
}

/// One of a procedure's hooks by its index, or a block of them.
pub enum HookPart {
    Own(usize),
    Shared(HookBlock),
}

impl HookBlock {
    /// A block's function is given the group's locals, then the mover, and then the asking rule.
    pub(super) fn parameter_types(self, rules: &Rules) -> Vec<Type> {
        let mut types = rules.action_groups[self.group.index()].local_types();
        types.extend([Type::PLAYER, Type::One(Sort::Rule)]);
        types
    }
}

impl BlockJob {
    pub(super) fn result_type(self) -> Option<Type> {
        match self {
            BlockJob::AskBans => Some(Type::TRUTH),
            BlockJob::RunAfters | BlockJob::NoteBans => None,
        }
    }
}

/// The longest block that ends with the last of the first `count` hooks, if that one is shared.
/// `shared_at` says where the group has the hook with an index.
fn block_ending_at(
    count: usize,
    shared_at: &dyn Fn(usize) -> Option<SharedHook>,
) -> Option<HookBlock> {
    let last = shared_at(count.checked_sub(1)?)?;
    let end = last.index + 1;
    let longest = count.min(1 << end.trailing_zeros());

    let mut in_a_row = 1;
    while in_a_row < longest
        && shared_at(count - 1 - in_a_row).is_some_and(|hook| hook.index == last.index - in_a_row)
    {
        in_a_row += 1;
    }
    let length = 1 << in_a_row.ilog2();
    Some(HookBlock {
        group: last.group,
        start: end - length,
        length,
    })
}

/// Splits `count` hooks into blocks and hooks of the procedure's own, oldest first.
pub fn hook_parts(
    mut count: usize,
    shared_at: &dyn Fn(usize) -> Option<SharedHook>,
) -> Vec<HookPart> {
    let mut parts = Vec::new();
    while count > 0 {
        if let Some(block) = block_ending_at(count, shared_at) {
            count -= block.length;
            parts.push(HookPart::Shared(block));
        } else {
            count -= 1;
            parts.push(HookPart::Own(count));
        }
    }
    parts.reverse();
    parts
}

impl Lowerer<'_> {
    /// An environment that names a procedure's parameters, with the locals of its group added.
    pub(super) fn with_group_locals(&self, procedure: &Procedure, env: &Env) -> Env {
        let Some(group) = procedure.group else {
            return env.clone();
        };
        let Some(action) = procedure.action else {
            return env.clone();
        };
        let group = &self.rules.action_groups[group.index()];
        let mut env = env.with(group.this_action, &word(action.word()));
        for (shared, own) in group.parameters.iter().zip(&procedure.parameters) {
            if let Some(value) = env.get(own.local) {
                env = env.with(shared.local, &value);
            }
        }
        env
    }

    /// The values that an environment has for a group's locals.
    pub(super) fn group_values(&self, id: ActionGroupId, env: &Env) -> Vec<Node> {
        let mut values = Vec::new();
        for local in self.rules.action_groups[id.index()].locals() {
            let value = env.get(local);
            debug_assert!(value.is_some(), "the group's locals have been bound");
            values.extend(value);
        }
        values
    }

    /// Calls a block's function. `env` has the group's locals, the mover and the asking rule.
    pub(super) fn call_block(&mut self, job: BlockJob, block: HookBlock, env: &Env) -> Node {
        let mut arguments = self.group_values(block.group, env);
        match job {
            BlockJob::AskBans | BlockJob::NoteBans => {
                arguments.extend([env.me.clone(), env.asker.clone()]);
            }
            // A hook that runs reads `me` from the state, since an earlier one may have changed it.
            BlockJob::RunAfters => arguments.extend([word(NONE), word(NONE)]),
        }
        self.call(FunctionKey::Block(job, block), arguments)
    }

    /// The body of a block's function.
    pub(super) fn block_body(&mut self, job: BlockJob, block: HookBlock, given: &[Node]) -> Node {
        let group = &self.rules.action_groups[block.group.index()];
        let locals = group.locals();
        let context = &given[locals.len()..];
        let mut env = Env::outside(self).with_all(locals, given);
        if matches!(job, BlockJob::AskBans | BlockJob::NoteBans) {
            env.me = context[0].clone();
            env.asker = context[1].clone();
        }

        let parts = self.parts_of_block(job, block, &env);
        let builder = &self.builder;
        match job {
            BlockJob::RunAfters | BlockJob::NoteBans => {
                builder.sequence(parts.into_iter().map(|(_, code)| code))
            }
            BlockJob::AskBans => {
                let mut conditions = Conditions::default();
                for (index, allows) in parts {
                    conditions.require(builder, group.bans[index].site, &allows, true);
                }
                conditions.all(builder)
            }
        }
    }

    /// The code for each hook or each half of a block, oldest first, with the index that it starts
    /// at.
    fn parts_of_block(&mut self, job: BlockJob, block: HookBlock, env: &Env) -> Vec<(usize, Node)> {
        let mut parts = Vec::new();
        if block.length > LONGEST_PLAIN_BLOCK {
            let length = block.length / 2;
            for start in [block.start, block.start + length] {
                let half = HookBlock {
                    start,
                    length,
                    ..block
                };
                parts.push((start, self.call_block(job, half, env)));
            }
            return parts;
        }

        let group = &self.rules.action_groups[block.group.index()];
        for index in block.start..block.start + block.length {
            let code = match job {
                BlockJob::RunAfters => self.harmless_after_hook(&group.afters[index], env),
                BlockJob::AskBans => self.shared_ban_allows(&group.bans[index], env),
                BlockJob::NoteBans => self.note_shared_ban(&group.bans[index], env),
            };
            parts.push((index, code));
        }
        parts
    }
}
