//! The rewrite rules for branches and statements, and the splitting of a condition at each `and`.

use super::builder::Builder;
use crate::compile::ir::{IDENTITY, Node, NodeKind, Slot, Var, load, nothing};
use crate::model::{Site, Word};
use crate::vm::{Bank, mix_next};

impl Builder<'_> {
    pub(super) fn simplify_if(
        &self,
        condition: &Node,
        then: &Node,
        otherwise: &Node,
    ) -> Option<Node> {
        // yes ? a : b  =>  a
        // no ? a : b  =>  b
        if let Some(holds) = condition.word() {
            let taken = if holds == 0 { otherwise } else { then };
            return Some(taken.clone());
        }
        // c ? a : a  =>  a
        if then == otherwise && condition.effects.is_pure() {
            return Some(then.clone());
        }
        // c ? yes : no  =>  c
        if then.is_true() && otherwise.is_false() {
            return Some(condition.clone());
        }
        // (not c) ? a : b  =>  c ? b : a
        if let Some(negated) = condition.as_negation() {
            return Some(self.if_else(negated, otherwise, then));
        }
        // kind_of[p] == King ? a : b  =>  kind_of[p] == King ? a[kind_of[p] := King] : b
        if self.optimised
            && let (NodeKind::Equal(_), [tested, known]) =
                (&condition.kind, &condition.children[..])
            && known.is_constant()
            && self.is_kind_read_again(tested, then)
        {
            let then = self.replace(then, &[(tested.clone(), known.clone())]);
            return Some(self.if_else(condition, &then, otherwise));
        }
        None
    }

    /// Whether `tested` is a piece's kind, which `arm` reads again and cannot have changed.
    fn is_kind_read_again(&self, tested: &Node, arm: &Node) -> bool {
        let is_kind = tested.kind == NodeKind::Load(self.slots.kind_of);
        let may_change =
            tested.effects.has_side_effects || tested.effects.reads & arm.effects.all_writes() != 0;
        is_kind && !may_change && has_kind_read(arm, tested)
    }

    /// The conditions that must all hold for this one to hold, in the order that they are asked.
    pub fn conjuncts_of(&self, condition: &Node) -> Vec<Node> {
        let mut found = Vec::new();
        self.conjuncts(condition, true, &mut found);
        found
    }

    /// Adds to `found` the conditions that must all hold for `condition` to come out as `wanted`.
    pub fn conjuncts(&self, condition: &Node, wanted: bool, found: &mut Vec<Node>) {
        let unwanted = Some(Word::from(!wanted));
        match (&condition.kind, &condition.children[..]) {
            // c ? a : unwanted  =>  c, a
            (NodeKind::If, [test, then, otherwise]) if otherwise.word() == unwanted => {
                self.conjuncts(test, true, found);
                self.conjuncts(then, wanted, found);
            }
            // c ? unwanted : b  =>  not c, b
            (NodeKind::If, [test, then, otherwise]) if then.word() == unwanted => {
                self.conjuncts(test, false, found);
                self.conjuncts(otherwise, wanted, found);
            }
            // let x = v in (a and b(x))  =>  a, let x = v in b(x)
            (NodeKind::Let(name), [value, body]) if self.can_split_let(value, body) => {
                self.conjuncts_of_let(*name, value, body, wanted, found);
            }
            // A constant that is as wanted requires nothing.
            (NodeKind::Word(constant), _) if *constant == Word::from(wanted) => {}
            _ if wanted => found.push(condition.clone()),
            _ => found.push(self.not(condition)),
        }
    }

    /// Whether a `Let` may have conjuncts that can be asked before its value is worked out.
    fn can_split_let(&self, value: &Node, body: &Node) -> bool {
        self.optimised
            && body.kind == NodeKind::If
            && value.effects.is_pure()
            && !value.effects.has_lookahead()
    }

    /// The conjuncts that come before the first use of a name stand outside its `Let`.
    fn conjuncts_of_let(
        &self,
        name: Var,
        value: &Node,
        body: &Node,
        wanted: bool,
        found: &mut Vec<Node>,
    ) {
        let mut tests = Vec::new();
        self.conjuncts(body, wanted, &mut tests);
        let before_use = tests.iter().take_while(|test| !test.mentions(name)).count();
        let (outside, inside) = tests.split_at(before_use);

        found.extend_from_slice(outside);
        let inside = self.all(inside);
        found.push(self.op(NodeKind::Let(name), [value, &inside]));
    }
}

/// Whether `read`, which reads a piece's kind, is anywhere in a tree.
fn has_kind_read(tree: &Node, read: &Node) -> bool {
    if tree == read {
        return true;
    }
    let may_hold_it = tree.size > read.size && tree.effects.reads & IDENTITY != 0;
    may_hold_it && tree.children.iter().any(|child| has_kind_read(child, read))
}

pub(super) fn simplify_store(slot: Slot, value: &Node) -> Option<Node> {
    // slot = slot  =>  nothing
    if *value == load(slot) {
        return Some(nothing());
    }
    None
}

pub(super) fn simplify_at(site: Site, inner: &Node) -> Option<Node> {
    // at(site, v)  =>  v, if v is pure and so can never be blamed
    // at(site, at(site, v))  =>  at(site, v)
    if inner.effects.is_pure() || inner.kind == NodeKind::At(site) {
        return Some(inner.clone());
    }
    None
}

/// (begin a hash; hash a constant)  =>  begin a hash
fn hash_ahead(first: &Node, second: &Node) -> Option<Node> {
    let (&NodeKind::BeginHash(hash), NodeKind::Hash) = (&first.kind, &second.kind) else {
        return None;
    };
    let value = match &second.children[0].kind {
        NodeKind::Word(word) => *word as u64,
        NodeKind::Set(members) if members.is_empty() => 0,
        _ => return None,
    };
    Some(Node::new(
        NodeKind::BeginHash(mix_next(hash, value)),
        Vec::new(),
    ))
}

/// Makes one flat sequence of the steps that matter.
pub(super) fn flatten_sequence(children: &[Node]) -> Node {
    let (statements, value) = match children.split_last() {
        Some((last, earlier)) if last.bank != Bank::Nothing => (earlier, Some(last)),
        _ => (children, None),
    };

    let mut steps = Vec::new();
    for statement in statements {
        // (pure; b)  =>  b
        if statement.effects.is_pure() {
            continue;
        }
        // ((a; b); c)  =>  (a; b; c)
        if statement.kind == NodeKind::Sequence {
            steps.extend_from_slice(&statement.children);
        } else if let Some(last) = steps.last_mut()
            && let Some(both) = hash_ahead(last, statement)
        {
            *last = both;
        } else {
            steps.push(statement.clone());
        }
        // (halt; b)  =>  halt
        if statement.always_halts {
            break;
        }
    }

    if let Some(value) = value {
        steps.push(value.clone());
    } else if steps.last().is_some_and(|last| last.bank != Bank::Nothing) {
        // A statement stays a statement, though it ends by working out a value for its fault.
        steps.push(nothing());
    }

    // (a)  =>  a
    if steps.len() == 1 {
        return steps.swap_remove(0);
    }
    Node::new(NodeKind::Sequence, steps)
}
