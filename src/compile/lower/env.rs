//! The environment in which a term is lowered: what its locals, `me` and the like stand for.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::functions::FunctionKey;
use crate::compile::ir::{Node, load, word};
use crate::model::{NONE, RuleId, Site};
use crate::types::LocalId;

/// The values of a block's `let`s, which are added as the block is lowered.
pub type BlockLets = Rc<RefCell<FxHashMap<LocalId, Node>>>;

/// Some locals and their values, in a chain that environments share.
pub struct LocalBinding {
    values: BoundValues,
    outer: Option<Rc<LocalBinding>>,
}

enum BoundValues {
    One(LocalId, Node),
    /// A whole block is one link, so that the chain stays short however many `let`s it has.
    Block(BlockLets),
}

/// What the names in a term stand for. An environment is cheap to extend.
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
        self.with_values(BoundValues::One(local, value.clone()))
    }

    /// This environment, which also sees whatever is added to the `let`s that come with it.
    pub fn with_block(&self) -> (Env, BlockLets) {
        let lets = BlockLets::default();
        (self.with_values(BoundValues::Block(lets.clone())), lets)
    }

    fn with_values(&self, values: BoundValues) -> Env {
        let binding = LocalBinding {
            values,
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

    /// This environment, inside the ban at `site`, whose rule is then the one that asks.
    pub fn in_ban(&self, site: Site) -> Env {
        let mut env = self.in_rule(site.rule);
        env.asker = env.rule.clone();
        env
    }

    /// The value of a local, if it is bound.
    pub fn get(&self, local: LocalId) -> Option<Node> {
        let mut binding = self.locals.as_deref()?;
        loop {
            match &binding.values {
                BoundValues::One(bound, value) if *bound == local => return Some(value.clone()),
                BoundValues::Block(lets) if let Some(value) = lets.borrow().get(&local) => {
                    return Some(value.clone());
                }
                BoundValues::One(..) | BoundValues::Block(_) => {}
            }
            binding = binding.outer.as_deref()?;
        }
    }
}
