//! Recognises the patterns of nodes that rewrite rules look for.

use super::kind::{NodeKind, Slot, Var};
use super::node::{FULL_SET, Node};
use crate::model::{Bits, Word};

impl Node {
    /// The value, if the node is a constant word.
    pub fn word(&self) -> Option<Word> {
        match self.kind {
            NodeKind::Word(word) => Some(word),
            _ => None,
        }
    }

    /// The members, if the node is a constant set.
    pub fn set(&self) -> Option<Bits> {
        match &self.kind {
            NodeKind::Set(members) => Some(**members),
            _ => None,
        }
    }

    /// Whether the node is a constant word or set.
    pub fn is_constant(&self) -> bool {
        matches!(self.kind, NodeKind::Word(_) | NodeKind::Set(_))
    }

    /// Whether the node is a constant or a variable, and so costs nothing to use many times.
    pub fn is_atom(&self) -> bool {
        self.is_constant() || matches!(self.kind, NodeKind::Var(_))
    }

    /// Whether the node is just this variable.
    pub fn is_var(&self, var: Var) -> bool {
        self.kind == NodeKind::Var(var)
    }

    /// Whether the node is the constant `yes`.
    pub fn is_true(&self) -> bool {
        self.word() == Some(1)
    }

    /// Whether the node is the constant `no`.
    pub fn is_false(&self) -> bool {
        self.word() == Some(0)
    }

    /// Whether the node is the constant set with no members.
    pub fn is_empty_set(&self) -> bool {
        matches!(&self.kind, NodeKind::Set(members) if members.is_empty())
    }

    /// Whether the node is the mask that `full_set` makes.
    pub fn is_full_set(&self) -> bool {
        matches!(&self.kind, NodeKind::Set(members) if **members == FULL_SET)
    }

    /// Whether the node itself is a lookahead. `Effects::has_lookahead` covers the whole tree.
    pub fn is_lookahead(&self) -> bool {
        matches!(self.kind, NodeKind::Lookahead { .. })
    }

    /// Whether the node is the statement that does nothing.
    pub fn is_nothing(&self) -> bool {
        self.kind == NodeKind::Sequence && self.children.is_empty()
    }

    /// The index, if the node reads an entry of this array.
    pub fn index_into(&self, array: Slot) -> Option<&Node> {
        match (&self.kind, &self.children[..]) {
            (NodeKind::Load(slot), [index]) if *slot == array => Some(index),
            _ => None,
        }
    }

    /// The condition and the two arms, if the node is an `If`.
    pub fn as_if(&self) -> Option<(&Node, &Node, &Node)> {
        match (&self.kind, &self.children[..]) {
            (NodeKind::If, [condition, then, otherwise]) => Some((condition, then, otherwise)),
            _ => None,
        }
    }

    /// The condition `c`, if the node is `not c`.
    pub fn as_negation(&self) -> Option<&Node> {
        match self.as_if()? {
            (condition, then, otherwise) if then.is_false() && otherwise.is_true() => {
                Some(condition)
            }
            _ => None,
        }
    }

    /// The member `x`, if the node is `{x}`.
    pub fn as_singleton(&self) -> Option<&Node> {
        match (&self.kind, &self.children[..]) {
            (NodeKind::Singleton, [member]) => Some(member),
            _ => None,
        }
    }

    /// The two sets, if the node is their difference.
    pub fn as_difference(&self) -> Option<(&Node, &Node)> {
        match (&self.kind, &self.children[..]) {
            (NodeKind::Difference, [a, b]) => Some((a, b)),
            _ => None,
        }
    }

    /// The set `a`, if the node is `a + part` or `part + a`.
    pub fn as_union_with(&self, part: &Node) -> Option<&Node> {
        match (&self.kind, &self.children[..]) {
            (NodeKind::Union, [a, b] | [b, a]) if b == part => Some(a),
            _ => None,
        }
    }

    /// The set `a`, if the node is `full - a`.
    pub fn as_complement(&self) -> Option<&Node> {
        match self.as_difference()? {
            (whole, removed) if whole.is_full_set() => Some(removed),
            _ => None,
        }
    }

    /// The cells, if the node is the pieces on some cells.
    pub fn as_pieces_on(&self) -> Option<&Node> {
        match (&self.kind, &self.children[..]) {
            (NodeKind::PiecesOn, [cells]) => Some(cells),
            _ => None,
        }
    }
}
