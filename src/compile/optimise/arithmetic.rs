//! The rewrite rules for words: sums, comparisons and tables.

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, truth, word};
use crate::model::NONE;

pub(super) fn simplify_add(a: &Node, b: &Node) -> Option<Node> {
    // a + 0  =>  a
    if b.word() == Some(0) {
        return Some(a.clone());
    }
    // 1 + 2  =>  3, unless it overflows, which is a fault for play to meet
    let sum = a.word()?.checked_add(b.word()?)?;
    Some(word(sum))
}

pub(super) fn simplify_subtract(a: &Node, b: &Node) -> Option<Node> {
    // 3 - 2  =>  1, unless it overflows, which is a fault for play to meet
    let difference = a.word()?.checked_sub(b.word()?)?;
    Some(word(difference))
}

pub(super) fn simplify_table(values: &[Node], index: &Node) -> Option<Node> {
    // table(absent, a, b)[1]  =>  b
    if let Some(index) = index.word() {
        return values.get((index + 1) as usize).cloned();
    }
    // table(a, a, a)[i]  =>  a
    if index.effects.is_pure() && values.iter().all(|value| *value == values[0]) {
        return Some(values[0].clone());
    }
    None
}

impl Builder<'_> {
    pub(super) fn simplify_less(&self, a: &Node, b: &Node) -> Option<Node> {
        match (&a.kind, &b.kind) {
            // 1 < 2  =>  yes
            (NodeKind::Word(a), NodeKind::Word(b)) => Some(truth(a < b)),
            // 0 < count(s)  =>  any(s)
            (NodeKind::Word(0), NodeKind::Count) => Some(self.any(&b.children[0])),
            // count(s) < 1  =>  not any(s)
            (NodeKind::Count, NodeKind::Word(1)) => Some(self.not(&self.any(&a.children[0]))),
            _ => None,
        }
    }

    /// `size` is the field of `NodeKind::Equal`, which the new comparisons keep.
    pub(super) fn simplify_equal(&self, size: usize, a: &Node, b: &Node) -> Option<Node> {
        // a == a  =>  yes
        if a == b && a.effects.is_pure() {
            return Some(truth(true));
        }

        match (&a.kind, &a.children[..], b.word()) {
            // 1 == 2  =>  no
            (NodeKind::Word(_), _, Some(_)) => Some(truth(false)),
            // 1 == b  =>  b == 1, so that other rules look for a constant only on the right
            (NodeKind::Word(_), _, None) => Some(self.op(NodeKind::Equal(size), [b, a])),
            // count(s) == 0  =>  not any(s)
            // first(s) == none  =>  not any(s)
            (NodeKind::Count, [members], Some(0)) | (NodeKind::First, [members], Some(NONE)) => {
                Some(self.not(&self.any(members)))
            }
            // (c ? 1 : x) == 2  =>  c ? 1 == 2 : x == 2
            (NodeKind::If, [condition, then, otherwise], Some(_))
                if then.is_constant() || otherwise.is_constant() =>
            {
                let then = self.op(NodeKind::Equal(size), [then, b]);
                let otherwise = self.op(NodeKind::Equal(size), [otherwise, b]);
                Some(self.if_else(condition, &then, &otherwise))
            }
            _ => None,
        }
    }
}
