//! The rewrite rules for the cells that lie between one cell and each of some others.

use super::Builder;
use super::folds::FoldLoop;
use crate::compile::ir::{Node, NodeKind, Var, full_set};
use crate::types::Fold;
use crate::vm::Routine;

impl Builder<'_> {
    /// union(between(c, x) for x in s if between(c, x) - t is empty)  =>  flanked(c, s, t)
    pub(super) fn rewrite_as_flanked(&self, whole: FoldLoop) -> Option<Node> {
        let between = whole.value;
        let (NodeKind::Routine(Routine::Between), [a, b]) = (&between.kind, &between.children[..])
        else {
            return None;
        };
        let (cell, end) = if b.is_var(whole.member) {
            (a, b)
        } else {
            (b, a)
        };
        let is_fixed = |node: &Node| !node.mentions(whole.member) && !node.effects.has_lookahead();
        let is_from_one_cell = end.is_var(whole.member) && is_fixed(cell);
        if whole.fold != Fold::Union || !is_from_one_cell || !self.components.board.is_grid() {
            return None;
        }

        let mut through = full_set();
        for test in self.conjuncts_of(whole.guard) {
            // An empty line adds nothing in any case.
            if test == self.any(between) {
                continue;
            }
            let strays = test.as_negation().filter(|any| any.kind == NodeKind::Any)?;
            let strays = &strays.children[0];
            through = match (&strays.kind, &strays.children[..]) {
                (NodeKind::Difference, [line, allowed]) if line == between && is_fixed(allowed) => {
                    self.intersection(&through, allowed)
                }
                (NodeKind::Intersection, [line, barred] | [barred, line])
                    if line == between && is_fixed(barred) =>
                {
                    self.difference(&through, barred)
                }
                _ => return None,
            };
        }
        Some(self.op(NodeKind::Flanked, [cell, whole.source, &through]))
    }

    /// mask(any(flanked(x, s, t)))  =>  flanking(s, t)
    pub(super) fn mask_of_flanking(&self, member: Var, cells: &Node) -> Option<Node> {
        let (NodeKind::Flanked, [cell, ends, through]) = (&cells.kind, &cells.children[..]) else {
            return None;
        };
        let board = &self.components.board;
        let has_gaps = (board.cells.count() as usize) < board.square_count();
        if has_gaps || !cell.is_var(member) || ends.mentions(member) || through.mentions(member) {
            return None;
        }
        Some(self.op(NodeKind::Flanking, [ends, through]))
    }
}
