//! Puts values in place of variables. The tree is simplified as it is rebuilt, so substitution is
//! also how the optimiser specialises code.

use std::borrow::Cow;

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, Var, var};

/// A value of up to this many nodes is cheap enough to work out at each of its uses.
const LARGEST_REPEATED_VALUE: usize = 12;

/// The most nodes that repeating one value may add. The copies repeat the value's own variables, so
/// a chain of `let`s would otherwise double the code at each link.
const MOST_REPEATED_NODES: usize = 128;

/// Inlining may not make a tree this deep, because the compiler walks trees by recursion.
const INLINED_DEPTH_LIMIT: usize = 200;

impl Builder<'_> {
    pub(super) fn simplify_let(&self, name: Var, value: &Node, body: &Node) -> Option<Node> {
        // let x = v in body  =>  body[x := v]
        if self.can_inline(name, value, body) {
            return Some(self.substitute(body, name, value));
        }
        None
    }

    /// Whether `value` can stand for `name` throughout `body`. If so, the copy is paid for.
    fn can_inline(&self, name: Var, value: &Node, body: &Node) -> bool {
        if value.is_atom() {
            return true;
        }
        if !value.effects.is_pure() {
            return false;
        }
        if !body.mentions(name) {
            return true;
        }

        let may_change = value.effects.reads & body.effects.all_writes() != 0;
        if may_change || value.depth + body.depth >= INLINED_DEPTH_LIMIT {
            return false;
        }
        let uses = weigh_uses(body, name, 1);
        let is_cheap = value.size <= LARGEST_REPEATED_VALUE && !value.effects.is_costly;
        let growth = (uses - 1) * (value.size - 1);
        if uses > 1 && (!is_cheap || growth > MOST_REPEATED_NODES) {
            return false;
        }
        self.afford(value.size + growth)
    }

    /// Puts `value` in place of each use of `name`.
    pub fn substitute(&self, node: &Node, name: Var, value: &Node) -> Node {
        self.replace(node, &[(var(name), value.clone())])
    }

    /// For each `(old, new)` of `changes`, puts `new` wherever `old` is in the tree, and simplifies
    /// the nodes above it. Where two changes match, the first wins.
    pub fn replace(&self, node: &Node, changes: &[(Node, Node)]) -> Node {
        if !changes.iter().any(|(old, _)| may_contain(node, old)) {
            return node.clone();
        }
        if let Some((_, new)) = changes.iter().find(|(old, _)| old == node) {
            return new.clone();
        }
        let Some((first, rest)) = node.children.split_first() else {
            return node.clone();
        };

        // The first child stands outside any binding. If it settles an `If`, one arm is enough.
        let first = self.replace(first, changes);
        if let (NodeKind::If, [then, otherwise]) = (&node.kind, rest)
            && let Some(holds) = first.word()
        {
            let taken = if holds == 0 { otherwise } else { then };
            return self.replace(taken, changes);
        }

        let mut kind = node.kind.clone();
        let mut changes = Cow::from(changes);
        self.avoid_capture(&mut kind, &mut changes);

        let mut children = Vec::with_capacity(node.children.len());
        children.push(first);
        for child in rest {
            children.push(self.replace(child, &changes));
        }

        if kind == node.kind && are_same_nodes(&children, &node.children) {
            return node.clone();
        }
        self.make(kind, children)
    }

    /// Renames the variable that `kind` binds, if it would capture one that `changes` mentions.
    fn avoid_capture(&self, kind: &mut NodeKind, changes: &mut Cow<[(Node, Node)]>) {
        let (NodeKind::Let(name)
        | NodeKind::Fold(_, name)
        | NodeKind::For(name)
        | NodeKind::Spread(name)) = kind
        else {
            return;
        };
        let would_capture = changes
            .iter()
            .any(|(old, new)| old.mentions(*name) || new.mentions(*name));
        if would_capture {
            let renamed = self.fresh(name.ty);
            changes.to_mut().insert(0, (var(*name), var(renamed)));
            *name = renamed;
        }
    }

    /// Binds each name to its value, as nested `Let`s would, but goes through the body only once
    /// if it can.
    pub fn bind(&self, names: &[Var], values: &[Node], body: &Node) -> Node {
        let can_reorder = values.iter().all(|value| !value.effects.has_side_effects);
        let mut changes = Vec::with_capacity(names.len());
        let mut lets = Vec::new();
        for (&name, value) in names.iter().zip(values) {
            if value.is_atom() || (can_reorder && self.can_inline(name, value, body)) {
                changes.push((var(name), value.clone()));
            } else {
                // A new name cannot capture a later value that mentions one of the old names.
                let renamed = self.fresh(name.ty);
                changes.push((var(name), var(renamed)));
                lets.push((renamed, value));
            }
        }

        let mut body = self.replace(body, &changes);
        for (name, value) in lets.into_iter().rev() {
            body = self.op(NodeKind::Let(name), [value, &body]);
        }
        body
    }
}

/// Counts the uses of a variable, at `weight` each. A use in a loop counts as two.
fn weigh_uses(node: &Node, name: Var, weight: usize) -> usize {
    if !node.mentions(name) {
        return 0;
    }
    if let NodeKind::Var(_) = node.kind {
        return weight;
    }

    let mut total = 0;
    for (index, child) in node.children.iter().enumerate() {
        let is_repeated = match node.kind {
            // The source of a loop is worked out only once.
            NodeKind::Fold(..) | NodeKind::For(_) | NodeKind::Spread(_) => index > 0,
            NodeKind::While => true,
            _ => false,
        };
        let child_weight = if is_repeated { 2 } else { weight };
        total += weigh_uses(child, name, child_weight);
    }
    total
}

/// A quick test that spares most of a search: a tree must mention all that a subtree does.
fn may_contain(tree: &Node, subtree: &Node) -> bool {
    subtree.free_vars.is_subset(&tree.free_vars)
}

pub(super) fn are_same_nodes(new: &[Node], old: &[Node]) -> bool {
    new.iter().zip(old).all(|(new, old)| new.is_same_node(old))
}
