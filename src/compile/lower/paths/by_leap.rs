//! Asks a test of every move along one leap at once.
//!
//! Once the leap is known, so is the distance, and so are the cells that a move passes over. So
//! "something stands between `from` and `to`" is a shift of the occupied cells.

use super::shifts::ShiftedSets;
use crate::compile::ir::{Node, NodeKind, Var, empty_set, var, word};
use crate::compile::optimise::Builder;
use crate::model::Offset;
use crate::vm::Routine;

/// A test of a move, in terms of the cell that it leaves and the cell that it goes to.
pub struct MoveTest<'t> {
    pub from: Var,
    pub to: Var,
    pub test: &'t Node,
}

impl ShiftedSets {
    /// The moves that pass a test, if set operations can do its whole job.
    pub fn passing(&self, builder: &Builder, test: &MoveTest) -> Option<ShiftedSets> {
        if test.test.is_true() {
            return Some(self.clone());
        }
        let is_safe = test.test.effects.is_pure() && !test.test.effects.has_lookahead();
        let copied = self.targets.len() * test.test.size;
        if !is_safe || !builder.components.board.is_flat() || !builder.afford(copied) {
            return None;
        }

        let mut passing = self.clone();
        for (&leap, cells) in &mut passing.targets {
            let mut tests = builder.conjuncts_of(&self.for_leap(builder, test, leap));
            *cells = builder.filter_by_each(test.to, cells, &mut tests);
            if !tests.is_empty() {
                return None;
            }
        }
        Some(passing)
    }

    /// The test for the moves along one leap, in terms of `to` alone.
    fn for_leap(&self, builder: &Builder, test: &MoveTest, leap: Offset) -> Node {
        let tiling = builder.components.board.tiling;
        let from = var(test.from);
        let to = var(test.to);
        let back_from_target = |leap: Offset| {
            builder.op(
                NodeKind::Shift(leap.reversed()),
                [&builder.singleton(&to), &self.seat],
            )
        };

        let mut passed = empty_set();
        if let Some((step, length)) = tiling.as_straight(leap) {
            for steps in 1..length {
                passed = builder.union(&passed, &back_from_target(step.times(steps)));
            }
        }
        let mut facts = Vec::new();
        for ends in [[&from, &to], [&to, &from]] {
            facts.push((builder.routine(Routine::Between, ends), passed.clone()));
            facts.push((
                builder.routine(Routine::Distance, ends),
                word(tiling.distance(leap)),
            ));
        }
        facts.push((from, builder.op(NodeKind::First, [&back_from_target(leap)])));
        builder.replace(test.test, &facts)
    }
}
