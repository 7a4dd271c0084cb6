//! Carries what is known forwards through some code: what has been stored, and which way each
//! condition has gone.
//!
//! ```text
//! turn = 1; if turn in {0, 1} { me = turn }  =>  turn = 1; me = 1
//! ```

use super::Builder;
use super::substitution::are_same_nodes;
use crate::compile::ir::{
    Node, NodeKind, StateParts, Var, empty_set, load, nothing, set, truth, var,
};
use crate::model::Bits;

/// Every node is looked for among the facts, so only this many are kept.
const MOST_FACTS: usize = 24;

/// Values that are known to be constants at some point of the code.
#[derive(Clone, Default)]
pub struct KnownValues(Vec<(Node, Node)>);

impl KnownValues {
    pub fn add(&mut self, value: Node, constant: Node) {
        if self.0.len() == MOST_FACTS {
            // The oldest are those that the code was specialised for, and the most useful.
            self.0.remove(MOST_FACTS / 2);
        }
        self.0.push((value, constant));
    }

    fn constant_for(&self, node: &Node) -> Option<&Node> {
        // Two comparisons may differ only in what they know of their operands' sort.
        let is_comparison = |node: &Node| matches!(node.kind, NodeKind::Equal(_));
        let is_same = |value: &Node| {
            value == node
                || is_comparison(node) && is_comparison(value) && value.children == node.children
        };
        let (_, constant) = self.0.iter().find(|(value, _)| is_same(value))?;
        Some(constant)
    }

    fn forget_readers_of(&mut self, written: StateParts) {
        self.0
            .retain(|(value, _)| value.effects.reads & written == 0);
    }

    /// A binding can stand inside a copy of itself, where its variable is another.
    fn forget_users_of(&mut self, name: Var) {
        self.0.retain(|(value, _)| !value.mentions(name));
    }

    /// Keeps what is known in both cases. Of a word that is another constant in each, it is known
    /// that it is one of the two.
    fn keep_shared_with(&mut self, other: &KnownValues) {
        self.0.retain_mut(|(value, constant)| {
            let Some(theirs) = other.constant_for(value) else {
                return false;
            };
            if theirs == constant {
                return true;
            }
            let (Some(one @ 0..64), Some(another @ 0..64)) = (constant.word(), theirs.word())
            else {
                return false;
            };
            *value = Node::new(
                NodeKind::Contains,
                vec![set(Bits::of([one, another])), value.clone()],
            );
            *constant = truth(true);
            true
        });
    }
}

impl Builder<'_> {
    /// Simplifies code by what is known before it, and leaves in `known` what is known after it.
    pub fn propagate(&self, node: &Node, known: &mut KnownValues) -> Node {
        if let Some(constant) = known.constant_for(node) {
            return constant.clone();
        }
        let simpler = match (&node.kind, &node.children[..]) {
            (_, []) if node.effects.writes == 0 => return node.clone(),
            (NodeKind::Sequence | NodeKind::At(_), steps) => {
                let steps = steps.iter().map(|step| self.propagate(step, known));
                self.remade(node, steps.collect())
            }
            (NodeKind::If, [_, _, _]) => self.propagate_through_if(node, known),
            (&NodeKind::Let(name), [_, _]) => self.propagate_through_let(node, name, known),
            (&NodeKind::Store(slot), [value]) => {
                let value = self.propagate(value, known);
                if known.constant_for(&load(slot)) == Some(&value) {
                    return nothing();
                }
                known.forget_readers_of(slot.parts);
                if value.is_constant() {
                    known.add(load(slot), value.clone());
                }
                self.remade(node, vec![value])
            }
            (NodeKind::Lookahead { .. }, [steps, value]) => {
                let mut ahead = known.clone();
                let new_steps = self.propagate(steps, &mut ahead);
                // The steps may stop anywhere if they end the round.
                if steps.effects.may_halt {
                    ahead = known.clone();
                    ahead.forget_readers_of(steps.effects.writes);
                }
                self.remade(node, vec![new_steps, self.propagate(value, &mut ahead)])
            }
            _ => self.propagate_into_children(node, known),
        };
        known
            .constant_for(&simpler)
            .filter(|_| simpler.effects.is_pure())
            .cloned()
            .unwrap_or(simpler)
    }

    /// Serves for any node whose children may run in any order, and any number of times.
    fn propagate_into_children(&self, node: &Node, known: &mut KnownValues) -> Node {
        let binder = node.kind.binder();
        let mut children = Vec::with_capacity(node.children.len());
        let mut rest = &node.children[..];
        // A loop's source is worked out first, and once.
        if binder.is_some()
            && let Some((source, body)) = rest.split_first()
        {
            children.push(self.propagate(source, known));
            rest = body;
        }

        for child in rest {
            known.forget_readers_of(child.effects.writes);
        }
        for child in rest {
            if binder.is_none() && child.effects.writes == 0 {
                children.push(self.propagate(child, known));
                continue;
            }
            let mut within = known.clone();
            if let Some(member) = binder {
                within.forget_users_of(member);
            }
            children.push(self.propagate(child, &mut within));
        }
        known.forget_readers_of(node.effects.writes);
        self.remade(node, children)
    }

    fn propagate_through_let(&self, node: &Node, name: Var, known: &mut KnownValues) -> Node {
        let value = self.propagate(&node.children[0], known);
        known.forget_users_of(name);
        let mut body = node.children[1].clone();
        if value.is_constant() {
            body = self.substitute(&body, name, &value);
            return self.propagate(&body, known);
        }

        // What is known of the piece on a cell stays known by its name, though it then moves.
        if value.index_into(self.slots.occupant).is_some() {
            for (fact, constant) in known.0.clone() {
                if fact.children.first() == Some(&value) && matches!(fact.kind, NodeKind::Load(_)) {
                    known.add(self.op(fact.kind.clone(), [&var(name)]), constant);
                }
            }
        }
        body = self.propagate(&body, known);
        known.forget_users_of(name);
        self.remade(node, vec![value, body])
    }

    fn propagate_through_if(&self, node: &Node, known: &mut KnownValues) -> Node {
        let condition = self.propagate(&node.children[0], known);
        let arms = &node.children[1..];
        if let Some(holds) = condition.word() {
            return self.propagate(&arms[usize::from(holds == 0)], known);
        }

        let mut if_true = self.known_if(&condition, true, known);
        let mut if_false = self.known_if(&condition, false, known);
        let then = self.propagate(&arms[0], &mut if_true);
        let otherwise = self.propagate(&arms[1], &mut if_false);
        if then.always_halts {
            *known = if_false;
        } else if otherwise.always_halts {
            *known = if_true;
        } else {
            known.forget_readers_of(node.effects.writes);
            if_true.keep_shared_with(&if_false);
            if node.effects.writes != 0 {
                *known = if_true;
            }
        }
        self.remade(node, vec![condition, then, otherwise])
    }

    /// What is known once a condition has come out one way.
    pub fn known_if(&self, condition: &Node, outcome: bool, known: &KnownValues) -> KnownValues {
        let mut known = known.clone();
        if condition.effects.has_side_effects {
            return known;
        }
        let mut tests = Vec::new();
        self.conjuncts(condition, outcome, &mut tests);
        for test in tests.iter().filter(|test| !test.effects.is_costly) {
            match (&test.kind, &test.children[..]) {
                (NodeKind::Equal(_), [value, constant]) if constant.is_constant() => {
                    known.add(value.clone(), constant.clone());
                }
                _ if let Some(failed) = test.as_negation() => {
                    match (&failed.kind, &failed.children[..]) {
                        (NodeKind::Any, [set]) if matches!(set.kind, NodeKind::Load(_)) => {
                            known.add(set.clone(), empty_set())
                        }
                        _ => known.add(failed.clone(), truth(false)),
                    }
                }
                _ => known.add(test.clone(), truth(true)),
            }
        }
        known
    }

    /// A node with other children, simplified. A `Let` or an `At` that is still there was left on
    /// purpose, and stays while it has anything to do.
    fn remade(&self, node: &Node, children: Vec<Node>) -> Node {
        if are_same_nodes(&children, &node.children) {
            return node.clone();
        }
        match (&node.kind, &children[..]) {
            (NodeKind::At(_) | NodeKind::Once, [inner])
                if !inner.effects.is_costly && inner.effects.is_pure() =>
            {
                inner.clone()
            }
            (&NodeKind::Let(name), [value, body]) if !value.is_atom() && body.mentions(name) => {
                Node::new(node.kind.clone(), children)
            }
            (NodeKind::At(_), [inner]) if inner.effects.is_costly => {
                Node::new(node.kind.clone(), children)
            }
            _ => self.make(node.kind.clone(), children),
        }
    }
}
