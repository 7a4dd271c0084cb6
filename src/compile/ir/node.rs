//! The core form: a small tree language with no names, types or hooks left in it.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;

use super::kind::{Bank, Effects, FLOW, NodeKind, Slot, Var};
use super::magnitude::magnitude;
use crate::model::{BitSet, Bits, NONE, Type, Word, limits};

#[derive(Debug)]
pub struct NodeData {
    pub kind: NodeKind,
    pub children: Vec<Node>,
    pub bank: Bank,
    pub effects: Effects,
    /// The ids of its free variables, in order.
    pub free_vars: SmallVec<[u32; 4]>,
    /// How far from zero it can be, if it is a number.
    pub magnitude: u64,
    pub size: usize,
    pub depth: usize,
    pub hash: u64,
}

#[derive(Clone, Debug)]
pub struct Node(Rc<NodeData>);

impl std::ops::Deref for Node {
    type Target = NodeData;

    fn deref(&self) -> &NodeData {
        &self.0
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.is_same_node(other)
            || self.0.hash == other.0.hash
                && self.kind == other.kind
                && self.children == other.children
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
    pub fn new(form: NodeKind, parts: Vec<Node>) -> Node {
        let mut does = parts
            .iter()
            .fold(form.own_effects(&parts), |all, part| all.and(part.effects));
        if let NodeKind::Lookahead { .. } = form {
            does = Effects {
                writes: 0,
                lookahead_writes: does.lookahead_writes | does.writes | FLOW,
                has_side_effects: parts[1].effects.has_side_effects,
                may_halt: false,
                costly: true,
                ..does
            };
        }
        if form == NodeKind::Catch {
            does.may_fault = parts[1].effects.may_fault;
        }
        let mut free = SmallVec::<[u32; 4]>::new();
        for (at, part) in parts.iter().enumerate() {
            let bound = form.binder().filter(|_| at > 0).map(|var| var.id);
            for &id in part.free_vars.iter().filter(|&&id| Some(id) != bound) {
                if let Err(place) = free.binary_search(&id) {
                    free.insert(place, id);
                }
            }
        }
        if let NodeKind::Var(var) = form {
            free.push(var.id);
        }
        let mut hasher = rustc_hash::FxHasher::default();
        (&form, &parts).hash(&mut hasher);
        Node(Rc::new(NodeData {
            bank: form.bank(&parts),
            magnitude: magnitude(&form, &parts),
            size: parts
                .iter()
                .fold(1, |size, part| part.size.saturating_add(size)),
            depth: parts.iter().map(|part| part.depth + 1).max().unwrap_or(0),
            hash: hasher.finish(),
            effects: does,
            free_vars: free,
            kind: form,
            children: parts,
        }))
    }

    pub fn word(&self) -> Option<Word> {
        match self.kind {
            NodeKind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn set(&self) -> Option<Bits> {
        match &self.kind {
            NodeKind::Set(set) => Some(**set),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, NodeKind::Word(_) | NodeKind::Set(_))
    }

    pub fn is_atom(&self) -> bool {
        self.is_constant() || matches!(self.kind, NodeKind::Var(_))
    }

    /// Whether it is the very same node, and not only an equal one.
    pub fn is_same_node(&self, other: &Node) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_empty_set(&self) -> bool {
        matches!(&self.kind, NodeKind::Set(set) if set.vacant())
    }

    pub fn is_full_set(&self) -> bool {
        matches!(&self.kind, NodeKind::Set(set) if **set == FULL)
    }

    pub fn is_lookahead(&self) -> bool {
        matches!(self.kind, NodeKind::Lookahead { .. })
    }

    pub fn is_nothing(&self) -> bool {
        self.kind == NodeKind::Sequence && self.children.is_empty()
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.free_vars.contains(&var.id)
    }

    /// The index, if this reads that array.
    pub fn index_into(&self, slot: Slot) -> Option<&Node> {
        self.children
            .first()
            .filter(|_| self.kind == NodeKind::Load(slot))
    }

    pub fn visit(&self, see: &mut impl FnMut(&Node)) {
        self.visit_where(|_| true, see);
    }

    /// Leaves out each part that does nothing of interest.
    pub fn visit_where(&self, is_of_interest: fn(&Effects) -> bool, see: &mut impl FnMut(&Node)) {
        if is_of_interest(&self.effects) {
            see(self);
            self.children
                .iter()
                .for_each(|part| part.visit_where(is_of_interest, see));
        }
    }
}

/// Every possible member. It only ever serves as a mask.
const FULL: Bits = [u64::MAX; limits::MEMBERS / 64];

pub fn word(word: Word) -> Node {
    Node::new(NodeKind::Word(word), Vec::new())
}

pub fn truth(holds: bool) -> Node {
    word(holds.into())
}

pub fn set(members: Bits) -> Node {
    Node::new(NodeKind::Set(Box::new(members)), Vec::new())
}

pub fn empty_set() -> Node {
    set(Bits::EMPTY)
}

pub fn full_set() -> Node {
    set(FULL)
}

pub fn nothing() -> Node {
    Node::new(NodeKind::Sequence, Vec::new())
}

pub fn var(var: Var) -> Node {
    Node::new(NodeKind::Var(var), Vec::new())
}

pub fn load(slot: Slot) -> Node {
    Node::new(NodeKind::Load(slot), Vec::new())
}

/// No, 0, none or empty.
pub fn default_value(ty: Type) -> Node {
    match ty {
        Type::Set(_) => empty_set(),
        Type::One(sort) if sort.can_be_absent() => word(NONE),
        _ => word(0),
    }
}
