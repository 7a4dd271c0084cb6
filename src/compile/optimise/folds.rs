//! The rewrite rules for loops, which replace a loop with set operations or give it less to do.
//!
//! `count(piece for piece in pieces if piece.kind == Pawn)` ends as `count(kind_cells[Pawn])`.

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, Var, empty_set, load, nothing, truth, var, word};
use crate::model::{NONE, Sort, Type};
use crate::types::Fold;
use crate::vm::Bank;

/// A source with this many nodes is not narrowed by where its pieces can go. A source that has
/// been narrowed once is no longer so small, so the rule cannot apply again and again.
const NARROWABLE_SOURCE_LIMIT: usize = 12;

/// The fields and the children of a `NodeKind::Fold`.
#[derive(Clone, Copy)]
pub(super) struct FoldLoop<'n> {
    pub fold: Fold,
    pub member: Var,
    pub source: &'n Node,
    pub guard: &'n Node,
    pub value: &'n Node,
}

impl FoldLoop<'_> {
    /// Whether no member can add anything to the result.
    fn finds_nothing(&self) -> bool {
        let is_value_neutral = match self.fold {
            Fold::Any => self.value.is_false(),
            Fold::Union => self.value.is_empty_set(),
            Fold::Sum | Fold::Max | Fold::Min | Fold::First | Fold::Gather => false,
        };
        self.guard.is_false() || is_value_neutral
    }

    /// Whether the result depends on the order of the members.
    fn is_ordered(&self) -> bool {
        matches!(self.fold, Fold::First | Fold::Gather)
    }

    pub fn has_lookahead(&self) -> bool {
        self.guard.effects.has_lookahead() || self.value.effects.has_lookahead()
    }
}

/// What a fold gives when nothing passes its guard.
pub fn neutral(fold: Fold) -> Node {
    match fold {
        Fold::Union => empty_set(),
        Fold::First => word(NONE),
        Fold::Any | Fold::Sum | Fold::Max | Fold::Min | Fold::Gather => word(0),
    }
}

/// Whether a loop's source is a set that is gone through from its lowest member.
pub fn is_plain_set(source: &Node) -> bool {
    source.bank == Bank::Set && source.kind != NodeKind::StartingWith
}

impl Builder<'_> {
    pub(super) fn simplify_for(&self, member: Var, source: &Node, body: &Node) -> Option<Node> {
        // for x in {} { body }  =>  nothing
        // for x in s { pure }  =>  nothing
        if source.is_empty_set() || (body.effects.is_pure() && source.effects.is_pure()) {
            return Some(nothing());
        }
        // for x in [v] { body }  =>  let x = v in body
        match &self.known_members(source)?[..] {
            [only] => Some(self.op(NodeKind::Let(member), [only, body])),
            _ => None,
        }
    }

    pub(super) fn simplify_fold(&self, whole: FoldLoop) -> Option<Node> {
        let FoldLoop {
            source,
            guard,
            value,
            ..
        } = whole;
        let has_side_effects = guard.effects.has_side_effects || value.effects.has_side_effects;
        if has_side_effects || !source.effects.is_pure() {
            return None;
        }

        // sum(v for x in s if no)  =>  0, and likewise for each fold
        if whole.finds_nothing() && !guard.effects.may_fault {
            return Some(neutral(whole.fold));
        }
        if let Some(unrolled) = self.unroll_if_short(whole) {
            return Some(unrolled);
        }
        if !self.optimised {
            return None;
        }
        if let Some(rewritten) = self.rewrite_fold_over_set(whole) {
            return Some(rewritten);
        }
        self.unroll_if_tiny(whole)
    }

    fn remake_fold(&self, whole: FoldLoop) -> Node {
        self.fold_of(
            whole.fold,
            whole.member,
            whole.source,
            whole.guard,
            whole.value,
        )
    }

    fn rewrite_fold_over_set(&self, whole: FoldLoop) -> Option<Node> {
        // Which fault is met, if any, depends on the order in which members are tried.
        let may_fault = whole.guard.effects.may_fault || whole.value.effects.may_fault;
        if may_fault || !is_plain_set(whole.source) {
            return None;
        }

        // fold(.. in (c ? s : {}))  =>  c ? fold(.. in s) : fold(.. in {}), in either order
        if let Some((condition, then, otherwise)) = whole.source.as_if()
            && (then.is_empty_set() || otherwise.is_empty_set())
        {
            let over = |source| self.remake_fold(FoldLoop { source, ..whole });
            let then = over(then);
            let otherwise = over(otherwise);
            return Some(self.if_else(condition, &then, &otherwise));
        }
        // Cells come in another order than pieces, and a lookahead may change what stands on one.
        if let Some(cells) = whole.source.as_pieces_on()
            && !whole.is_ordered()
            && !whole.has_lookahead()
        {
            return Some(self.fold_over_cells(whole, cells));
        }
        if let Some(flanked) = self.rewrite_as_flanked(whole) {
            return Some(flanked);
        }
        self.filter_source(whole)
    }

    /// fold(v(p) for p in pieces_on(c))  =>  fold(v(occupant[x]) for x in c & occupied)
    fn fold_over_cells(&self, whole: FoldLoop, cells: &Node) -> Node {
        let cell = self.fresh(Type::CELL);
        let piece = var(whole.member);
        let changes = [
            (self.load_at(self.slots.cell_of, &piece), var(cell)),
            (piece, self.load_at(self.slots.occupant, &var(cell))),
        ];

        let source = self.occupied(cells);
        let guard = self.replace(whole.guard, &changes);
        let value = self.replace(whole.value, &changes);
        self.fold_of(whole.fold, cell, &source, &guard, &value)
    }

    /// Moves the tests that set operations can make into the source.
    fn filter_source(&self, whole: FoldLoop) -> Option<Node> {
        // any(v for x in s if g)  =>  any(yes for x in s if g and v)
        let is_value_a_test = whole.fold == Fold::Any;
        let mut tests = self.conjuncts_of(whole.guard);
        if is_value_a_test {
            self.conjuncts(whole.value, true, &mut tests);
        }
        if tests.is_empty() {
            return self.rewrite_unguarded_fold(whole);
        }

        let test_count = tests.len();
        let source = self.filter_by_each(whole.member, whole.source, &mut tests);
        if tests.len() == test_count {
            return self.specialise_to_pieces(whole);
        }

        // fold(v for x in s if a and b)  =>  fold(v for x in s & mask(a) if b)
        let guard = self.all(&tests);
        let value = if is_value_a_test {
            truth(true)
        } else {
            whole.value.clone()
        };
        Some(self.fold_of(whole.fold, whole.member, &source, &guard, &value))
    }

    fn rewrite_unguarded_fold(&self, whole: FoldLoop) -> Option<Node> {
        let FoldLoop {
            member,
            source,
            value,
            ..
        } = whole;
        match whole.fold {
            // any(yes for x in s)  =>  any(s)
            Fold::Any => Some(self.any(source)),
            // sum(1 for x in s)  =>  count(s)
            Fold::Sum if value.word() == Some(1) => Some(self.op(NodeKind::Count, [source])),
            // first(x for x in s)  =>  first(s)
            Fold::First if value.is_var(member) => Some(self.op(NodeKind::First, [source])),
            Fold::Union => self.image(member, source, value),
            Fold::Sum | Fold::First | Fold::Max | Fold::Min | Fold::Gather => None,
        }
    }

    /// Simplifies a loop over some pieces' cells, by what those pieces have in common.
    fn specialise_to_pieces(&self, whole: FoldLoop) -> Option<Node> {
        let facts = self.facts_about(whole.member, whole.source);
        if facts.is_empty() || !self.afford(whole.guard.size) {
            return None;
        }

        // fold(.. x in kind_cells[k] if g)  =>  fold(.. if g[kind_of[occupant[x]] := k])
        let guard = &self.replace_outside_lookaheads(whole.guard, &facts);
        if guard.size < whole.guard.size {
            return Some(self.remake_fold(FoldLoop { guard, ..whole }));
        }

        // fold(.. x in s if any(.. in t(x)))  =>  fold(.. x in s & mask(any(t(x))) if any(..))
        let with_targets = self.cells_with_targets(whole)?;
        let source = self.intersection(whole.source, &with_targets);
        let children = vec![source, whole.guard.clone(), whole.value.clone()];
        Some(Node::new(
            NodeKind::Fold(whole.fold, whole.member),
            children,
        ))
    }

    /// If the guard searches some targets of each cell, the cells that have any target at all.
    fn cells_with_targets(&self, whole: FoldLoop) -> Option<Node> {
        let tests = self.conjuncts_of(whole.guard);
        if whole.source.size >= NARROWABLE_SOURCE_LIMIT {
            return None;
        }
        for test in &tests {
            if let (NodeKind::Fold(Fold::Any, _), [targets, ..]) = (&test.kind, &test.children[..])
                && let Some(cells) = self.origins(whole.member, targets, &self.every(Sort::Cell))
            {
                return Some(cells);
            }
        }
        None
    }

    /// Uses facts about the position as it stands, which need not hold after a lookahead's steps.
    fn replace_outside_lookaheads(&self, node: &Node, facts: &[(Node, Node)]) -> Node {
        if !node.effects.has_lookahead() {
            return self.replace(node, facts);
        }
        if matches!(
            node.kind,
            NodeKind::Lookahead { .. } | NodeKind::Call { .. }
        ) {
            return node.clone();
        }

        let mut children = Vec::with_capacity(node.children.len());
        for child in &node.children {
            children.push(self.replace_outside_lookaheads(child, facts));
        }
        self.make(node.kind.clone(), children)
    }

    /// The union of the set `value` over a whole source, where an instruction gives it. In these
    /// rules, `image(v)` is `union(v for x in s)`.
    fn image(&self, member: Var, source: &Node, value: &Node) -> Option<Node> {
        let slots = self.slots;
        // A mask is then worked out even for an empty source, where a lookahead must not run.
        let is_mask = |mask: &Node| !mask.mentions(member) && !mask.effects.has_lookahead();
        match (&value.kind, &value.children[..]) {
            // image({x})  =>  s
            (NodeKind::Singleton, [only]) if only.is_var(member) => Some(source.clone()),
            // image({occupant[c]})  =>  pieces_on(image({c}))
            (NodeKind::Singleton, [only]) if let Some(cell) = only.index_into(slots.occupant) => {
                let cells = self.image(member, source, &self.singleton(cell))?;
                Some(self.pieces_on(&cells))
            }
            // image({cell_of[p]})  =>  cells_of(image({p}), occupied)
            (NodeKind::Singleton, [only]) if let Some(piece) = only.index_into(slots.cell_of) => {
                let pieces = self.image(member, source, &self.singleton(piece))?;
                Some(self.cells_of(&pieces, &load(slots.occupied)))
            }
            // image(array[x])  =>  gather(array, s)
            (NodeKind::Load(array), [index]) if index.is_var(member) => {
                Some(self.gather(*array, source))
            }
            // image(pieces_on(c))  =>  pieces_on(union(c for x in s))
            (NodeKind::PiecesOn, [cells]) => {
                let all_cells = self.fold_of(Fold::Union, member, source, &truth(true), cells);
                Some(self.pieces_on(&all_cells))
            }
            // image(reach(p, from, seat))  =>  reach(p, image(from), seat)
            (NodeKind::Reach(_), [from, seat]) if !seat.mentions(member) => {
                let all_starts = self.image(member, source, from)?;
                Some(self.op(value.kind.clone(), [&all_starts, seat]))
            }
            // image(v & m)  =>  image(v) & m, in either order, and likewise for v - m
            (NodeKind::Intersection | NodeKind::Difference, [inner, mask]) if is_mask(mask) => {
                let all = self.image(member, source, inner)?;
                Some(self.op(value.kind.clone(), [&all, mask]))
            }
            (NodeKind::Intersection, [mask, inner]) if is_mask(mask) => {
                let all = self.image(member, source, inner)?;
                Some(self.intersection(&all, mask))
            }
            // image(a + b)  =>  image(a) + image(b)
            (NodeKind::Union, [a, b]) if source.is_atom() => {
                let of_a = self.image(member, source, a)?;
                let of_b = self.image(member, source, b)?;
                Some(self.union(&of_a, &of_b))
            }
            _ => None,
        }
    }
}
