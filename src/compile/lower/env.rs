//! The environment in which a term is lowered: what its locals, `me` and the like stand for.

use std::rc::Rc;

use super::Lowerer;
use super::functions::FunctionKey;
use crate::compile::ir::{Node, load, word};
use crate::model::{NONE, RuleId, Site};
use crate::types::LocalId;

/// A local and its value, in a chain that environments share.
pub struct LocalBinding {
    local: LocalId,
    value: Node,
    outer: Option<Rc<LocalBinding>>,
}

/// What the names in a term stand for. An environment never changes, and is cheap to extend.
#[derive(Clone)]
pub struct Env {
    /// The locals in scope, innermost first.
    pub locals: Option<Rc<LocalBinding>>,
    pub me: Node,
    /// The cell that a line of movement starts from.
    pub here: Node,
    /// What `this_rule` stands for.
    pub rule: Node,
    /// The rule whose ban is being worked out, which `can` leaves out.
    pub asker: Node,
    /// Who would make the move that `can` asks about, where that is not `me`.
    pub mover: Option<Node>,
    /// What `previous` calls in a procedure, and the hook that it steps out of meanwhile.
    pub previous: Option<(FunctionKey, Site)>,
}

impl Env {
    /// The environment outside every rule, with no locals, in which `me` is read from the state.
    pub fn outside(lowerer: &Lowerer) -> Env {
        Env {
            locals: None,
            me: load(lowerer.plan.slots.me),
            here: word(NONE),
            rule: word(NONE),
            asker: word(NONE),
            mover: None,
            previous: None,
        }
    }

    /// This environment, with one more local bound.
    pub fn with(&self, local: LocalId, value: &Node) -> Env {
        let binding = LocalBinding {
            local,
            value: value.clone(),
            outer: self.locals.clone(),
        };
        Env {
            locals: Some(Rc::new(binding)),
            ..self.clone()
        }
    }

    /// This environment, with each local bound to the value in the same place.
    pub fn with_all<'n>(
        &self,
        locals: impl IntoIterator<Item = LocalId>,
        values: impl IntoIterator<Item = &'n Node>,
    ) -> Env {
        let mut env = self.clone();
        for (local, value) in locals.into_iter().zip(values) {
            env = env.with(local, value);
        }
        env
    }

    /// This environment, with another seat for `me`.
    pub fn as_seat(&self, me: &Node) -> Env {
        Env {
            me: me.clone(),
            ..self.clone()
        }
    }

    /// This environment, inside a rule. Code that belongs to no rule works for its caller's.
    pub fn in_rule(&self, rule: Option<RuleId>) -> Env {
        let mut env = self.clone();
        if let Some(rule) = rule {
            env.rule = word(rule.word());
        }
        env
    }

    /// The value of a local, if it is bound.
    pub fn get(&self, local: LocalId) -> Option<&Node> {
        let mut binding = self.locals.as_deref()?;
        while binding.local != local {
            binding = binding.outer.as_deref()?;
        }
        Some(&binding.value)
    }
}
