//! A node of the IR, with what is known of its whole tree, and the functions that make leaves.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::effects::Effects;
use super::free_vars::VarIds;
use super::kind::{NodeKind, Slot, Var};
use super::magnitude::magnitude;
use crate::model::{Bits, Type, Word};
use crate::vm::{Bank, Heap};

/// Every possible member. This set only ever serves as a mask.
pub(super) const FULL_SET: Bits = Bits::FULL;

/// A node's kind and children, and facts about its tree that are worked out once, as it is made.
#[derive(Debug)]
pub struct NodeData {
    pub kind: NodeKind,
    pub children: Vec<Node>,
    pub bank: Bank,
    pub effects: Effects,
    /// Whether running the node is sure to end the round.
    pub always_halts: bool,
    /// The variables that the tree uses, but does not bind.
    pub free_vars: VarIds,
    /// How far from zero the value can be, if it is a number.
    pub magnitude: u64,
    /// The number of nodes in the tree. A shared node counts once for each use.
    pub size: usize,
    /// The height of the tree, which is 0 for a leaf.
    pub depth: usize,
    pub hash: u64,
}

/// A tree of the IR, which is cheap to clone. Two trees are equal if they have the same structure.
#[derive(Clone, Debug)]
pub struct Node(Rc<NodeData>);

impl Deref for Node {
    type Target = NodeData;

    #[inline]
    fn deref(&self) -> &NodeData {
        &self.0
    }
}

impl PartialEq for Node {
    #[inline]
    fn eq(&self, other: &Node) -> bool {
        if self.is_same_node(other) {
            return true;
        }
        self.0.hash == other.0.hash && self.kind == other.kind && self.children == other.children
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Node {
    /// Builds a node as it stands. `Builder::make` simplifies first.
    pub fn new(kind: NodeKind, children: Vec<Node>) -> Node {
        let mut size: usize = 1;
        let mut depth = 0;
        for child in &children {
            size = size.saturating_add(child.size);
            depth = depth.max(child.depth + 1);
        }

        let mut hasher = FxHasher::default();
        kind.hash(&mut hasher);
        children.hash(&mut hasher);

        Node(Rc::new(NodeData {
            bank: kind.bank(&children),
            effects: Effects::of(&kind, &children),
            always_halts: always_halts(&kind, &children),
            free_vars: VarIds::of(&kind, &children),
            magnitude: magnitude(&kind, &children),
            size,
            depth,
            hash: hasher.finish(),
            kind,
            children,
        }))
    }

    /// Whether two nodes are the very same one, and not only equal.
    pub fn is_same_node(&self, other: &Node) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Whether a variable is free in the tree.
    pub fn mentions(&self, var: Var) -> bool {
        self.free_vars.contains(var.id)
    }

    /// Whether the value depends on this variable, and on no other variable or state.
    pub fn depends_only_on(&self, var: Var) -> bool {
        self.mentions(var) && self.free_vars.all(&mut |id| id == var.id) && self.effects.reads == 0
    }

    /// Shows `visitor` every node of the tree, each before its children.
    pub fn visit(&self, visitor: &mut dyn FnMut(&Node)) {
        self.visit_where(|_| true, visitor);
    }

    /// Shows `visitor` the nodes of the tree, skipping each subtree whose effects are not wanted.
    pub fn visit_where(&self, is_wanted: fn(&Effects) -> bool, visitor: &mut dyn FnMut(&Node)) {
        if !is_wanted(&self.effects) {
            return;
        }
        visitor(self);
        for child in &self.children {
            child.visit_where(is_wanted, visitor);
        }
    }
}

fn always_halts(kind: &NodeKind, children: &[Node]) -> bool {
    match (kind, children) {
        (NodeKind::Halt, _) => true,
        (NodeKind::Call { ends_round, .. }, _) => *ends_round,
        (NodeKind::Sequence | NodeKind::Let(_) | NodeKind::At(_), [.., last]) => last.always_halts,
        (NodeKind::If, [_, then, otherwise]) => then.always_halts && otherwise.always_halts,
        _ => false,
    }
}

/// A constant word.
pub fn word(word: Word) -> Node {
    Node::new(NodeKind::Word(word), Vec::new())
}

/// A constant truth, which is the word 0 or 1.
pub fn truth(holds: bool) -> Node {
    word(holds.into())
}

/// A constant set.
pub fn set(members: Bits) -> Node {
    Node::new(NodeKind::Set(Box::new(members)), Vec::new())
}

/// The set with no members.
pub fn empty_set() -> Node {
    set(Bits::EMPTY)
}

/// The mask that lets every member through, including those that the game does not have.
pub fn full_set() -> Node {
    set(FULL_SET)
}

/// The statement that does nothing.
pub fn nothing() -> Node {
    Node::new(NodeKind::Sequence, Vec::new())
}

/// A use of a variable.
pub fn var(var: Var) -> Node {
    Node::new(NodeKind::Var(var), Vec::new())
}

/// A read of a slot that is not an array.
pub fn load(slot: Slot) -> Node {
    Node::new(NodeKind::Load(slot), Vec::new())
}

/// The blank value of a type: no, 0, none or empty.
pub fn default_value(ty: Type) -> Node {
    match ty {
        Type::Set(_) => empty_set(),
        Type::One(_) | Type::List(_) => word(Heap::blank(ty)),
    }
}
