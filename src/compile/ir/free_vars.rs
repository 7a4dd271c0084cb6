//! The variables that a tree uses, but does not bind.
//!
//! A node mostly has the same ones as a child, or all but the newest, so it shares that child's
//! list. Otherwise a block of many `let`s would take room for the square of their number.

use std::ops::Deref;
use std::rc::Rc;

use super::kind::NodeKind;
use super::node::Node;

/// The ids of some variables, in ascending order.
#[derive(Clone, Debug, Default)]
pub struct VarIds {
    /// Only the first `length` of these count.
    ids: Option<Rc<[u32]>>,
    length: usize,
}

impl Deref for VarIds {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        match &self.ids {
            Some(ids) => &ids[..self.length],
            None => &[],
        }
    }
}

impl VarIds {
    /// The free variables of a node of this kind, with these children.
    pub(super) fn of(kind: &NodeKind, children: &[Node]) -> VarIds {
        if let NodeKind::Var(var) = kind {
            return VarIds::from_sorted(&[var.id]);
        }
        let Some(bound) = kind.binder() else {
            return VarIds::of_all(children);
        };

        // The first child, a value or a source, stands outside the binding.
        let inside = VarIds::of_all(&children[1..]).without(bound.id);
        let outside = &children[0].free_vars;
        VarIds::union([&inside, outside].into_iter())
    }

    pub fn contains(&self, id: u32) -> bool {
        self.binary_search(&id).is_ok()
    }

    pub fn is_subset(&self, other: &VarIds) -> bool {
        self.iter().all(|&id| other.contains(id))
    }

    fn from_sorted(ids: &[u32]) -> VarIds {
        VarIds {
            ids: Some(ids.into()),
            length: ids.len(),
        }
    }

    fn of_all(nodes: &[Node]) -> VarIds {
        VarIds::union(nodes.iter().map(|node| &node.free_vars))
    }

    fn union<'v>(lists: impl Iterator<Item = &'v VarIds> + Clone) -> VarIds {
        let Some(longest) = lists.clone().max_by_key(|list| list.length) else {
            return VarIds::default();
        };
        let mut ids = Vec::new();
        for list in lists {
            if list.as_ptr() != longest.as_ptr() {
                ids.extend(list.iter().filter(|&&id| !longest.contains(id)));
            }
        }
        if ids.is_empty() {
            return longest.clone();
        }

        // The stable sort merges runs that are already in order, and so takes linear time here.
        ids.extend_from_slice(longest);
        ids.sort();
        ids.dedup();
        VarIds::from_sorted(&ids)
    }

    fn without(mut self, id: u32) -> VarIds {
        let Ok(index) = self.binary_search(&id) else {
            return self;
        };
        if index + 1 == self.length {
            self.length = index;
            return self;
        }
        let mut ids = self.to_vec();
        ids.remove(index);
        VarIds::from_sorted(&ids)
    }
}
