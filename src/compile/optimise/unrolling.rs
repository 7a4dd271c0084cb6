//! Writes out a fold whose members are known: `sum(f(x) for x in [a, b])  =>  f(a) + f(b)`.

use std::slice;

use super::builder::Builder;
use super::folds::{FoldLoop, neutral};
use crate::compile::ir::{Node, NodeKind, Var, empty_set, var, word};
use crate::model::{Sort, Type, Word, limits};
use crate::types::Fold;
use crate::vm::{Bank, Heap, Routine};

/// A loop over up to all twelve directions is written out, so that movement becomes tables.
const MOST_DIRECTION_PASSES: usize = 12;

/// A short list is written out, which saves making it on the heap.
const MOST_LIST_PASSES: usize = 4;

/// A loop over a set is left alone at first, because set operations may do better.
const MOST_SET_PASSES: usize = 1;

/// A guard and value of up to this many nodes cost little more than the loop round them.
const LARGEST_TINY_BODY: usize = 16;

/// A loop with a tiny body is written out for up to this many members, if nothing else helps.
const MOST_TINY_PASSES: usize = 12;

/// A loop over so few seats is written out, since much that is looked up by seat is then constant.
const MOST_SEAT_PASSES: usize = 2;
const LARGEST_BODY_FOR_SEATS: usize = 40;
/// A guard and value of this many nodes are not copied, unless every copy becomes a constant.
const COPIED_BODY_LIMIT: usize = 200;

/// Up to this many sets are joined one by one. More make a balanced tree, which stays shallow.
const LONGEST_UNION_CHAIN: usize = 12;

/// One pass through a loop: its guard and value for one member.
struct LoopPass {
    guard: Node,
    value: Node,
}

impl LoopPass {
    /// Whether it is known what the pass adds to the result.
    fn is_constant(&self) -> bool {
        self.guard.is_false() || (self.guard.is_constant() && self.value.is_constant())
    }
}

impl Builder<'_> {
    /// The members of a set or list, if they are known.
    pub fn known_members(&self, source: &Node) -> Option<Vec<Node>> {
        match (&source.kind, &source.children[..]) {
            (NodeKind::Set(members), _) => Some(members.members().map(word).collect()),
            (NodeKind::Word(Heap::EMPTY_LIST), _) => Some(Vec::new()),
            (NodeKind::Numbers, [low, high]) => numbers_between(low.word()?, high.word()?),
            (NodeKind::Routine(Routine::Append), [rest, last]) => {
                let mut items = self.known_members(rest)?;
                items.push(last.clone());
                Some(items)
            }
            _ => None,
        }
    }

    /// Writes out a loop that has few members, or whose every pass is constant.
    pub(super) fn unroll_if_short(&self, whole: FoldLoop) -> Option<Node> {
        let most_passes = if whole.member.ty.sort() == Sort::Direction {
            MOST_DIRECTION_PASSES
        } else if whole.source.bank == Bank::Word {
            MOST_LIST_PASSES
        } else {
            MOST_SET_PASSES
        };
        self.unroll(whole, most_passes)
    }

    /// Writes out a longer loop, if its body is tiny.
    pub(super) fn unroll_if_tiny(&self, whole: FoldLoop) -> Option<Node> {
        let FoldLoop { guard, value, .. } = whole;
        let is_costly = guard.effects.is_costly || value.effects.is_costly;
        let size = guard.size + value.size;
        if whole.member.ty == Type::PLAYER
            && size <= LARGEST_BODY_FOR_SEATS
            && !whole.has_lookahead()
            && let Some(unrolled) = self.unroll(whole, MOST_SEAT_PASSES)
        {
            return Some(unrolled);
        }
        // One instruction picks members by their entries, with no branch for each.
        let is_filter = whole.fold == Fold::Union && self.is_entry_test(whole.member, guard);
        if is_costly || is_filter || size > LARGEST_TINY_BODY {
            return None;
        }
        self.unroll(whole, MOST_TINY_PASSES)
    }

    fn unroll(&self, whole: FoldLoop, most_passes: usize) -> Option<Node> {
        // fold(v for x in {y} if g)  =>  fold(v for x in [y] if x != none and g)
        if let Some(only) = whole.source.as_singleton() {
            let is_present = self.is_present(&var(whole.member));
            let guard = &self.and(&is_present, whole.guard);
            return self.unroll_over(
                FoldLoop { guard, ..whole },
                slice::from_ref(only),
                most_passes,
            );
        }
        let items = self.known_members(whole.source)?;
        self.unroll_over(whole, &items, most_passes)
    }

    fn unroll_over(&self, whole: FoldLoop, items: &[Node], most_passes: usize) -> Option<Node> {
        let FoldLoop {
            member,
            guard,
            value,
            ..
        } = whole;
        let body_size = guard.size + value.size;
        let is_short =
            items.len() <= 1 || (items.len() <= most_passes && body_size < COPIED_BODY_LIMIT);
        let may_be_constant = is_settled_by(guard, member)
            && is_settled_by(value, member)
            && items.iter().all(Node::is_constant);
        if !is_short && !may_be_constant {
            return None;
        }
        if !self.afford(items.len() * body_size) {
            return None;
        }

        let mut passes = Vec::with_capacity(items.len());
        for item in items {
            passes.push(LoopPass {
                guard: self.op(NodeKind::Let(member), [item, guard]),
                value: self.op(NodeKind::Let(member), [item, value]),
            });
        }
        // A pass whose guard fails adds the neutral value.
        let mut terms = Vec::with_capacity(passes.len());
        for pass in &passes {
            terms.push(self.if_else(&pass.guard, &pass.value, &neutral(whole.fold)));
        }

        if !is_short && !passes.iter().all(LoopPass::is_constant) {
            return None;
        }
        match whole.fold {
            Fold::Any => Some(self.any_of(&terms)),
            Fold::Union => Some(self.unrolled_union(&terms)),
            Fold::Sum => Some(self.join(&terms, word(0), Self::add)),
            Fold::First => Some(self.unrolled_first(&passes)),
            Fold::Max | Fold::Min => self.unrolled_extreme(whole, &passes),
            Fold::Gather => None,
        }
    }

    /// union(v for x in [a, b, c])  =>  (v(a) + v(b)) + v(c)
    fn unrolled_union(&self, sets: &[Node]) -> Node {
        if sets.len() > LONGEST_UNION_CHAIN {
            return self.join(sets, empty_set(), Self::union);
        }
        let mut union = empty_set();
        for set in sets {
            union = self.union(&union, set);
        }
        union
    }

    /// first(v for x in [a, b] if g)  =>  g(a) ? v(a) : g(b) ? v(b) : none
    fn unrolled_first(&self, passes: &[LoopPass]) -> Node {
        let mut first = neutral(Fold::First);
        for pass in passes.iter().rev() {
            first = self.if_else(&pass.guard, &pass.value, &first);
        }
        first
    }

    /// Writes out a `Max` or a `Min`, of constants or of just two values.
    fn unrolled_extreme(&self, whole: FoldLoop, passes: &[LoopPass]) -> Option<Node> {
        let is_max = whole.fold == Fold::Max;

        // max(1, 3, 2)  =>  3
        if passes.iter().all(LoopPass::is_constant) {
            let numbers = passes
                .iter()
                .filter(|pass| !pass.guard.is_false())
                .filter_map(|pass| pass.value.word());
            let extreme = if is_max { numbers.max() } else { numbers.min() };
            return Some(extreme.map_or(neutral(whole.fold), word));
        }

        // max(a, b)  =>  a < b ? b : a
        // min(a, b)  =>  b < a ? b : a
        let [first, second] = passes else {
            return None;
        };
        if !whole.guard.is_true() {
            return None;
        }
        let pick = |a: &Node, b: &Node| {
            let operands = if is_max { [a, b] } else { [b, a] };
            let is_second_better = self.op(NodeKind::Less, operands);
            self.if_else(&is_second_better, b, a)
        };
        Some(self.let_in(&first.value, Type::NUMBER, |a| {
            self.let_in(&second.value, Type::NUMBER, |b| pick(a, b))
        }))
    }
}

/// The numbers from `low` to `high`, unless there are more of them than a set could hold.
fn numbers_between(low: Word, high: Word) -> Option<Vec<Node>> {
    let count = i64::from(high) - i64::from(low) + 1;
    if count > limits::MEMBERS as i64 {
        return None;
    }
    Some((low..=high).map(word).collect())
}

/// Whether a node reads no state, and mentions no variable but `member`.
fn is_settled_by(node: &Node, member: Var) -> bool {
    node.effects.reads == 0 && node.free_vars.all(&mut |id| id == member.id)
}
