//! The variables that a tree uses, but does not bind.
//!
//! A node has nearly the same ones as its children. So they are kept in a Patricia trie, most of
//! which it shares with them. With a list for each node, a block of many `let`s would take room for
//! the square of their number.

use std::rc::Rc;

use super::kind::NodeKind;
use super::node::Node;

/// A leaf has a bit for each of 2 to this power ids.
const LEAF_LEVEL: u32 = u64::BITS.ilog2();

/// The ids of some variables.
#[derive(Clone, Debug)]
pub enum VarIds {
    Empty,
    /// At least one bit is set.
    Leaf(IdRange, u64),
    /// The ids in the lower half of the range, and those in the upper. Neither half is empty.
    Branch(IdRange, Rc<[VarIds; 2]>),
}

/// The ids that differ from `start` only in their lowest `level` bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IdRange {
    start: u32,
    level: u32,
}

impl IdRange {
    fn around(id: u32, level: u32) -> IdRange {
        let start = id.unbounded_shr(level).unbounded_shl(level);
        IdRange { start, level }
    }

    fn covers(self, id: u32) -> bool {
        IdRange::around(id, self.level) == self
    }

    /// Which half an id is in: 0 for the lower, and 1 for the upper.
    fn half_of(self, id: u32) -> usize {
        (id >> (self.level - 1)) as usize & 1
    }
}

fn bit_of(id: u32) -> u64 {
    1 << (id % u64::BITS)
}

impl VarIds {
    /// The free variables of a node of this kind, with these children.
    pub(super) fn of(kind: &NodeKind, children: &[Node]) -> VarIds {
        if let NodeKind::Var(var) = kind {
            return VarIds::Leaf(IdRange::around(var.id, LEAF_LEVEL), bit_of(var.id));
        }
        let Some((first, rest)) = children.split_first() else {
            return VarIds::Empty;
        };

        let mut free = VarIds::Empty;
        for child in rest {
            free = free.union(&child.free_vars);
        }
        // The first child, a value or a source, stands outside the binding.
        if let Some(bound) = kind.binder() {
            free = free.without(bound.id);
        }
        free.union(&first.free_vars)
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, VarIds::Empty)
    }

    pub fn contains(&self, id: u32) -> bool {
        match self {
            VarIds::Empty => false,
            VarIds::Leaf(range, bits) => range.covers(id) && bits & bit_of(id) != 0,
            VarIds::Branch(range, halves) => halves[range.half_of(id)].contains(id),
        }
    }

    pub fn is_subset(&self, other: &VarIds) -> bool {
        self.all(&mut |id| other.contains(id))
    }

    /// Whether every id passes a test. They are tried in ascending order.
    pub fn all(&self, passes: &mut impl FnMut(u32) -> bool) -> bool {
        match self {
            VarIds::Empty => true,
            VarIds::Leaf(range, bits) => {
                let mut left = *bits;
                while left != 0 && passes(range.start + left.trailing_zeros()) {
                    left &= left - 1;
                }
                left == 0
            }
            VarIds::Branch(_, halves) => halves[0].all(passes) && halves[1].all(passes),
        }
    }

    pub fn to_vec(&self) -> Vec<u32> {
        let mut ids = Vec::new();
        self.all(&mut |id| {
            ids.push(id);
            true
        });
        ids
    }

    fn range(&self) -> Option<IdRange> {
        match self {
            VarIds::Empty => None,
            VarIds::Leaf(range, _) | VarIds::Branch(range, _) => Some(*range),
        }
    }

    /// Whether two sets are plainly the same, without a look into their branches.
    fn is_same(&self, other: &VarIds) -> bool {
        match (self, other) {
            (VarIds::Leaf(range, bits), VarIds::Leaf(other_range, other_bits)) => {
                range == other_range && bits == other_bits
            }
            (VarIds::Branch(_, halves), VarIds::Branch(_, others)) => Rc::ptr_eq(halves, others),
            _ => false,
        }
    }

    fn union(&self, other: &VarIds) -> VarIds {
        let Some(range) = self.range() else {
            return other.clone();
        };
        let Some(other_range) = other.range() else {
            return self.clone();
        };
        if other_range.level > range.level {
            return other.union(self);
        }
        if self.is_same(other) {
            return self.clone();
        }
        if !range.covers(other_range.start) {
            let level = (range.start ^ other_range.start).ilog2() + 1;
            let mut halves = [self.clone(), other.clone()];
            if other_range.start < range.start {
                halves.reverse();
            }
            return VarIds::Branch(IdRange::around(range.start, level), Rc::new(halves));
        }

        match (self, other) {
            (VarIds::Leaf(_, bits), VarIds::Leaf(_, more)) => VarIds::Leaf(range, bits | more),
            (VarIds::Branch(_, halves), VarIds::Branch(_, more)) if range == other_range => {
                let merged = [halves[0].union(&more[0]), halves[1].union(&more[1])];
                self.with_halves(merged)
            }
            (VarIds::Branch(_, halves), _) => {
                let half = range.half_of(other_range.start);
                let mut merged = (**halves).clone();
                merged[half] = halves[half].union(other);
                self.with_halves(merged)
            }
            _ => unreachable!("a branch is on a higher level than any leaf"),
        }
    }

    fn without(&self, id: u32) -> VarIds {
        match self {
            VarIds::Leaf(range, bits) if range.covers(id) => match bits & !bit_of(id) {
                0 => VarIds::Empty,
                left => VarIds::Leaf(*range, left),
            },
            VarIds::Branch(range, halves) if range.covers(id) => {
                let half = range.half_of(id);
                let mut left = (**halves).clone();
                left[half] = halves[half].without(id);
                self.with_halves(left)
            }
            _ => self.clone(),
        }
    }

    /// This branch with other halves. If they are the ones that it has, it is shared.
    fn with_halves(&self, halves: [VarIds; 2]) -> VarIds {
        let VarIds::Branch(range, old) = self else {
            unreachable!("only a branch has halves");
        };
        match halves {
            [VarIds::Empty, only] | [only, VarIds::Empty] => only,
            [low, high] if low.is_same(&old[0]) && high.is_same(&old[1]) => self.clone(),
            _ => VarIds::Branch(*range, Rc::new(halves)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed};
    use proptest::{prop_assert_eq, proptest};

    use super::{IdRange, LEAF_LEVEL, VarIds, bit_of};

    fn trie_of(ids: &[u32]) -> VarIds {
        let mut trie = VarIds::Empty;
        for &id in ids {
            trie = trie.union(&VarIds::Leaf(IdRange::around(id, LEAF_LEVEL), bit_of(id)));
        }
        trie
    }

    fn config() -> Config {
        Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn a_trie_is_a_set(
            first in vec(0..600u32, 0..20),
            second in vec(0..600u32, 0..20),
            removed in vec(0..600u32, 0..300),
        ) {
            let mut trie = trie_of(&first).union(&trie_of(&second));
            let mut model: BTreeSet<_> = first.iter().chain(&second).copied().collect();
            for id in removed {
                prop_assert_eq!(trie.contains(id), model.remove(&id));
                trie = trie.without(id);
            }
            prop_assert_eq!(trie.is_empty(), model.is_empty());
            prop_assert_eq!(trie.to_vec(), Vec::from_iter(model));
        }
    }
}
