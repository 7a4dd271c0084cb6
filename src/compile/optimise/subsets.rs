//! Works out which sets lie within which, and what that tells of the pieces on a set of cells.

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, Slot, Var, load, var};

/// A deeper set than this is not searched, because the search is made for every set operation.
const DEEPEST_SEARCHED_SET: usize = 12;

impl Builder<'_> {
    /// Whether `inner` is known to lie within `outer`. It may do so without that being known.
    pub fn is_subset(&self, inner: &Node, outer: &Node) -> bool {
        if inner == outer || outer.is_full_set() || inner.is_empty_set() {
            return true;
        }
        if let NodeKind::Set(members) = &inner.kind {
            return outer
                .set()
                .is_some_and(|outer| members.difference(outer).is_empty());
        }
        if !self.optimised || inner.depth > DEEPEST_SEARCHED_SET {
            return false;
        }

        if outer.kind == NodeKind::Union && outer.children.contains(inner) {
            return true;
        }
        let is_outer_occupied = || *outer == load(self.slots.occupied);
        match (&inner.kind, &inner.children[..]) {
            (NodeKind::Intersection, [a, b]) => {
                self.is_subset(a, outer) || self.is_subset(b, outer)
            }
            (NodeKind::Difference, [a, _]) => self.is_subset(a, outer),
            (NodeKind::Union, [a, b]) | (NodeKind::If, [_, a, b]) => {
                self.is_subset(a, outer) && self.is_subset(b, outer)
            }
            (NodeKind::Shift(_), [from, seat]) if outer.kind == inner.kind => {
                *seat == outer.children[1] && self.is_subset(from, &outer.children[0])
            }
            // Both of these pick occupied cells out of `among`.
            (kind, [_, among]) if *kind == NodeKind::CellsOf || self.is_attackers(inner) => {
                is_outer_occupied() || self.is_subset(among, outer)
            }
            (NodeKind::Load(array) | NodeKind::Gather(array), _) => {
                let has_cells_of_pieces =
                    *array == self.slots.kind_cells || *array == self.slots.owner_cells;
                has_cells_of_pieces && is_outer_occupied()
            }
            _ => false,
        }
    }

    /// Whether a node finds a cell's attackers, by the instruction or by the game's function for
    /// it. Either way, its children are `[cell, among]`.
    pub(super) fn is_attackers(&self, node: &Node) -> bool {
        match node.kind {
            NodeKind::Attackers => true,
            NodeKind::Call { function, .. } => self.attackers.get() == Some(function),
            _ => false,
        }
    }

    /// The player who is known to own every piece on some cells.
    pub fn owner_of_cells<'n>(&self, cells: &'n Node) -> Option<&'n Node> {
        index_of_superset(cells, self.slots.owner_cells)
    }

    /// The kind that every piece on some cells is known to be.
    pub fn kind_of_cells<'n>(&self, cells: &'n Node) -> Option<&'n Node> {
        index_of_superset(cells, self.slots.kind_cells)
    }

    /// What is known of the piece on `cell`, which is one of `cells`, as changes for `replace`.
    pub fn facts_about(&self, cell: Var, cells: &Node) -> Vec<(Node, Node)> {
        let slots = self.slots;
        let piece = self.load_at(slots.occupant, &var(cell));
        let mut facts = Vec::new();

        // cell_of[occupant[cell]]  =>  cell, for an occupied cell
        if self.is_subset(cells, &load(slots.occupied)) {
            facts.push((self.load_at(slots.cell_of, &piece), var(cell)));
        }
        // owner_of[occupant[cell]]  =>  owner, for a cell of owner_cells[owner]
        if let Some(owner) = index_of_superset(cells, slots.owner_cells) {
            facts.push((self.load_at(slots.owner_of, &piece), owner.clone()));
        }
        // kind_of[occupant[cell]]  =>  kind, for a cell of kind_cells[kind]
        if let Some(kind) = index_of_superset(cells, slots.kind_cells) {
            facts.push((self.load_at(slots.kind_of, &piece), kind.clone()));
        }
        facts
    }
}

/// An index `i` for which `cells` is known to lie within `array[i]`.
fn index_of_superset(cells: &Node, array: Slot) -> Option<&Node> {
    match (&cells.kind, &cells.children[..]) {
        (NodeKind::Intersection, [a, b]) => {
            index_of_superset(a, array).or_else(|| index_of_superset(b, array))
        }
        (NodeKind::Difference, [superset, _]) | (NodeKind::CellsOf, [_, superset]) => {
            index_of_superset(superset, array)
        }
        _ => cells.index_into(array),
    }
}
