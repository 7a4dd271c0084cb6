//! Recognises a hop: one leap onto some cells, and the same leap again. A jump in draughts is one,
//! and so is a Pawn's double step. One instruction hops in several directions.

use super::{Emitter, intern};
use crate::compile::ir::{Node, NodeKind, full_set};
use crate::model::Offset;
use crate::vm::{Op, SetAddress};

/// The machine keeps a pattern as shifts only if it has few leaps. A grid has this many directions.
const MOST_HOP_LEAPS: usize = 8;

/// The cells of `mask` that hops along some leaps lead to.
pub struct Hops {
    /// All but the leaps: `from`, `seat`, `over` and `mask`.
    operands: [Node; 4],
    leaps: Vec<Offset>,
}

impl Emitter<'_, '_> {
    /// Recognises `step(d, step(d, from) & over) & mask`, and a union of such sets.
    pub fn as_hops(&self, node: &Node) -> Option<Hops> {
        match (&node.kind, &node.children[..]) {
            (NodeKind::Union, [a, b]) => {
                let mut hops = self.as_hops(a)?;
                let others = self.as_hops(b)?;
                hops.leaps.extend(others.leaps);
                (hops.operands == others.operands && hops.leaps.len() <= MOST_HOP_LEAPS)
                    .then_some(hops)
            }
            (NodeKind::Intersection, [a, b]) => {
                let (mut hops, mask) = match self.as_hops(a) {
                    Some(hops) => (hops, b),
                    None => (self.as_hops(b)?, a),
                };
                let [.., old_mask] = &mut hops.operands;
                *old_mask = self.lowerer.builder.intersection(old_mask, mask);
                Some(hops)
            }
            _ => self.as_one_hop(node),
        }
    }

    fn as_one_hop(&self, second: &Node) -> Option<Hops> {
        let leap = self.single_leap(second)?;
        let [halfway, seat] = &second.children[..] else {
            return None;
        };
        let (NodeKind::Intersection, [a, b]) = (&halfway.kind, &halfway.children[..]) else {
            return None;
        };
        let is_first_leap = |node: &Node| node.kind == second.kind && node.children[1] == *seat;
        let (first, over) = [(a, b), (b, a)]
            .into_iter()
            .find(|(first, _)| is_first_leap(first))?;

        let operands = [
            first.children[0].clone(),
            seat.clone(),
            over.clone(),
            full_set(),
        ];
        Some(Hops {
            operands,
            leaps: vec![leap],
        })
    }

    pub fn fuse_hops(&mut self, hops: &Hops, to: SetAddress) -> Op {
        let [from, seat, over, mask] = &hops.operands;
        let pattern = hops.leaps.iter().map(|&leap| (leap, 1)).collect();
        Op::Hop {
            to,
            from: self.emit_set(from),
            pattern: intern(&mut self.program.patterns, pattern),
            seat: self.emit_word(seat),
            over: self.emit_set(over),
            mask: self.emit_set(mask),
        }
    }
}
