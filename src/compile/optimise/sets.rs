//! The rewrite rules that hold for sets of any sort.

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, empty_set, full_set, nothing, set, truth, word};
use crate::model::{Bits, Word};

/// A rule may work a member out twice only if it has fewer nodes than this.
const REPEATED_MEMBER_LIMIT: usize = 8;

impl Builder<'_> {
    /// Tries the rules for operations on sets, from the most general to those about the board.
    pub(super) fn simplify_sets(&self, kind: &NodeKind, children: &[Node]) -> Option<Node> {
        // These rules drop, repeat and reorder children.
        if children.iter().any(|child| !child.effects.is_pure()) {
            return None;
        }
        if let Some(folded) = self.fold_known_sets(kind, children) {
            return Some(folded);
        }
        if !self.optimised {
            return None;
        }
        if let Some(rewritten) = self.rewrite_by_algebra(kind, children) {
            return Some(rewritten);
        }
        self.rewrite_on_board(kind, children)
    }

    /// The rules for sets that are constant, empty, or known to lie within each other. Even an
    /// unoptimised program uses these.
    fn fold_known_sets(&self, kind: &NodeKind, children: &[Node]) -> Option<Node> {
        match (kind, children) {
            (NodeKind::Union, [a, b]) => self.fold_union(a, b),
            (NodeKind::Intersection, [a, b]) => self.fold_intersection(a, b),
            (NodeKind::Difference, [a, b]) => self.fold_difference(a, b),
            (NodeKind::Contains, [members, member]) => fold_contains(members, member),

            // {1}  =>  a constant set
            (NodeKind::Singleton, [member]) => Some(set(Bits::of([member.word()?]))),
            // any({1, 2})  =>  yes
            (NodeKind::Any, [members]) => Some(truth(!members.set()?.is_empty())),
            // count({1, 2})  =>  2
            (NodeKind::Count, [members]) => Some(word(members.set()?.count() as Word)),
            // first({1, 2})  =>  1
            (NodeKind::First, [members]) => Some(word(members.set()?.lowest())),
            // next(2, {1, 2}, 1)  =>  1
            (NodeKind::Next, [from, members, steps]) => {
                let next = members.set()?.step_cyclic(from.word()?, steps.word()?);
                Some(word(next))
            }

            _ => fold_empty_operand(kind, children),
        }
    }

    fn fold_union(&self, a: &Node, b: &Node) -> Option<Node> {
        // a + b  =>  a, if b lies within a
        if self.is_subset(b, a) {
            return Some(a.clone());
        }
        // a + b  =>  b, if a lies within b
        if self.is_subset(a, b) {
            return Some(b.clone());
        }
        // {1} + {2}  =>  {1, 2}
        Some(set(a.set()?.union(b.set()?)))
    }

    fn fold_intersection(&self, a: &Node, b: &Node) -> Option<Node> {
        // a & b  =>  a, if a lies within b
        if self.is_subset(a, b) {
            return Some(a.clone());
        }
        // a & b  =>  b, if b lies within a
        if self.is_subset(b, a) {
            return Some(b.clone());
        }
        // {1, 2} & {2, 3}  =>  {2}
        Some(set(a.set()?.intersection(b.set()?)))
    }

    fn fold_difference(&self, a: &Node, b: &Node) -> Option<Node> {
        // a - b  =>  {}, if a lies within b
        if self.is_subset(a, b) {
            return Some(empty_set());
        }
        // a - {}  =>  a
        if b.is_empty_set() {
            return Some(a.clone());
        }
        // {1, 2} - {2, 3}  =>  {1}
        Some(set(a.set()?.difference(b.set()?)))
    }

    fn rewrite_by_algebra(&self, kind: &NodeKind, children: &[Node]) -> Option<Node> {
        match (kind, children) {
            (NodeKind::Union, [a, b]) => self.rewrite_union(a, b),
            (NodeKind::Intersection, [a, b]) => self.rewrite_intersection(a, b),
            (NodeKind::Difference, [a, b]) => self.rewrite_difference(a, b),
            (NodeKind::Contains, [members, member]) => self.rewrite_contains(members, member),
            (NodeKind::Any, [members]) => self.rewrite_any(members),
            _ => None,
        }
    }

    fn rewrite_union(&self, left: &Node, right: &Node) -> Option<Node> {
        // table(a, b)[i] + table(c, d)[i]  =>  table(a + c, b + d)[i]
        if let (NodeKind::Table(lefts), NodeKind::Table(rights)) = (&left.kind, &right.kind)
            && left.children == right.children
            && lefts.len() == rights.len()
            && self.afford(lefts.len())
        {
            let joined = lefts
                .iter()
                .zip(rights.iter())
                .map(|(a, b)| self.union(a, b));
            return Some(self.table(joined, &left.children[0]));
        }
        // (a & x) + (a & y)  =>  a & (x + y)
        let (NodeKind::Intersection, [a, x]) = (&left.kind, &left.children[..]) else {
            return None;
        };
        let (NodeKind::Intersection, [b, y]) = (&right.kind, &right.children[..]) else {
            return None;
        };
        (a == b).then(|| self.intersection(a, &self.union(x, y)))
    }

    fn rewrite_intersection(&self, a: &Node, b: &Node) -> Option<Node> {
        // a & (full - x)  =>  a - x
        if let Some(removed) = b.as_complement() {
            return Some(self.difference(a, removed));
        }
        // (full - x) & b  =>  b - x
        if let Some(removed) = a.as_complement() {
            return Some(self.difference(b, removed));
        }
        // a & (c ? full : {})  =>  c ? a : {}
        self.distribute_over_switch(NodeKind::Intersection, a, b)
    }

    fn rewrite_difference(&self, a: &Node, b: &Node) -> Option<Node> {
        // a - (full - x)  =>  a & x
        if let Some(kept) = b.as_complement() {
            return Some(self.intersection(a, kept));
        }
        // a - (c ? full : {})  =>  c ? {} : a
        if let Some(branch) = self.distribute_over_switch(NodeKind::Difference, a, b) {
            return Some(branch);
        }
        // a - (x - y)  =>  a & y, if a lies within x
        if let Some((whole, kept)) = b.as_difference()
            && self.is_subset(a, whole)
        {
            return Some(self.intersection(a, kept));
        }
        // (b + x) - b  =>  x - b, in either order
        if let Some(added) = a.as_union_with(b) {
            return Some(self.difference(added, b));
        }
        // (full - x) - b  =>  full - (x + b), unless the next rule would take a singleton out again
        if let Some(removed) = a.as_complement()
            && removed.kind != NodeKind::Singleton
            && b.kind != NodeKind::Singleton
        {
            let removed = self.union(removed, b);
            return Some(Node::new(NodeKind::Difference, vec![full_set(), removed]));
        }
        // a - (x + {y})  =>  (a - x) - {y}, because one instruction removes a member
        if let (NodeKind::Union, [most, last]) = (&b.kind, &b.children[..])
            && last.kind == NodeKind::Singleton
        {
            let rest = self.difference(a, most);
            return Some(self.difference(&rest, last));
        }
        None
    }

    /// Moves an operation into both arms of `switch`, if that is an `If` whose arms are each
    /// full, empty or a complement. The operation then folds away in each arm.
    fn distribute_over_switch(&self, operation: NodeKind, a: &Node, switch: &Node) -> Option<Node> {
        let (condition, then, otherwise) = switch.as_if()?;
        let is_full_or_empty = |arm: &Node| arm.is_full_set() || arm.is_empty_set();
        let can_repeat = a.size < REPEATED_MEMBER_LIMIT;
        let is_simple =
            |arm: &Node| is_full_or_empty(arm) || can_repeat && arm.as_complement().is_some();
        if !is_simple(then) || !is_simple(otherwise) {
            return None;
        }
        let then = self.op(operation.clone(), [a, then]);
        let otherwise = self.op(operation, [a, otherwise]);
        Some(self.if_else(condition, &then, &otherwise))
    }

    fn rewrite_contains(&self, members: &Node, member: &Node) -> Option<Node> {
        let can_repeat = member.size < REPEATED_MEMBER_LIMIT;
        match (&members.kind, &members.children[..]) {
            // x in {3}  =>  x == 3
            (NodeKind::Set(only), _) if only.count() == 1 => {
                Some(self.equal(member, &word(only.lowest())))
            }
            // x in a + {y}  =>  x in a or x in {y}
            (NodeKind::Union, [most, last]) if last.kind == NodeKind::Singleton && can_repeat => {
                let is_in_most = self.contains(most, member);
                let is_in_last = self.contains(last, member);
                Some(self.or(&is_in_most, &is_in_last))
            }
            // x in (c ? a : {})  =>  c and x in a
            (NodeKind::If, [condition, then, otherwise]) if otherwise.is_empty_set() => {
                Some(self.and(condition, &self.contains(then, member)))
            }
            // x in {y}  =>  x == y and x != none
            (NodeKind::Singleton, [only]) if can_repeat => {
                let is_equal = self.equal(member, only);
                let is_present = self.is_present(member);
                Some(self.and(&is_equal, &is_present))
            }
            _ => None,
        }
    }

    fn rewrite_any(&self, members: &Node) -> Option<Node> {
        match (&members.kind, &members.children[..]) {
            // any({x})  =>  x != none
            (NodeKind::Singleton, [only]) => Some(self.is_present(only)),
            // any({x} & a)  =>  x in a, in either order
            (NodeKind::Intersection, [one, other] | [other, one])
                if let Some(only) = one.as_singleton() =>
            {
                Some(self.contains(other, only))
            }
            // any(c ? a : b)  =>  c ? any(a) : any(b)
            (NodeKind::If, [condition, then, otherwise]) => {
                let then = self.any(then);
                let otherwise = self.any(otherwise);
                Some(self.if_else(condition, &then, &otherwise))
            }
            _ => None,
        }
    }
}

fn fold_contains(members: &Node, member: &Node) -> Option<Node> {
    // x in {}  =>  no
    if members.is_empty_set() {
        return Some(truth(false));
    }
    // 1 in {1, 2}  =>  yes
    Some(truth(members.set()?.contains(member.word()?)))
}

/// The rules for operations that come to nothing when they are given an empty set.
fn fold_empty_operand(kind: &NodeKind, children: &[Node]) -> Option<Node> {
    match (kind, children) {
        // pieces_on({})  =>  {}, and likewise for each image of a set
        (
            NodeKind::Reach(_)
            | NodeKind::Shift(_)
            | NodeKind::PiecesOn
            | NodeKind::CellsOf
            | NodeKind::Gather(_),
            [from, ..],
        ) if from.is_empty_set() => Some(empty_set()),
        // cells_of(pieces, {})  =>  {}
        // attackers(cell, {})  =>  {}
        (NodeKind::CellsOf | NodeKind::Attackers, [_, among]) if among.is_empty_set() => {
            Some(empty_set())
        }
        // offer({})  =>  nothing
        (NodeKind::Offer { .. }, [.., offered])
        | (NodeKind::OfferShift(..) | NodeKind::OfferReach(..), [offered, ..])
            if offered.is_empty_set() =>
        {
            Some(nothing())
        }
        _ => None,
    }
}
