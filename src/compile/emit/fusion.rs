//! Finds one instruction that does the work of a node and of some of its children.
//!
//! For example, the union of a set and a singleton is one `Insert`. Each `fuse_` function emits the
//! operands, and gives the instruction for its caller to push.

use super::{Emitter, intern};
use crate::compile::ir::{Node, NodeKind, full_set, load};
use crate::model::Offset;
use crate::vm::{Op, SetAddress, WordAddress};

/// The cells of `mask` that are one leap from a cell of `from`, in a seat's view.
#[derive(Clone, Copy)]
pub struct MaskedShift<'n> {
    pub leap: Offset,
    pub from: &'n Node,
    pub seat: &'n Node,
    pub mask: &'n Node,
}

fn is_singleton(node: &Node) -> bool {
    node.kind == NodeKind::Singleton
}

impl Emitter<'_, '_> {
    /// The leap by which a node moves a whole set, if that is all that it does.
    pub fn single_leap(&self, node: &Node) -> Option<Offset> {
        let leap = match &node.kind {
            NodeKind::Shift(leap) => *leap,
            // From a single cell, looking the pattern up is quicker than making a set to shift.
            NodeKind::Reach(_) if is_singleton(&node.children[0]) => return None,
            NodeKind::Reach(pattern) if let [(leap, 1)] = pattern[..] => leap,
            _ => return None,
        };
        self.lowerer.builder.is_shift(leap).then_some(leap)
    }

    /// The fused instruction for a node. If there is none, nothing has been emitted.
    pub fn fuse(&mut self, node: &Node, to: u16) -> Option<Op> {
        // A fused instruction may compute its operands in another order.
        if node.effects.has_side_effects {
            return None;
        }
        let to_set = SetAddress(to);
        if let Some(runs) = self.as_runs(node) {
            return Some(self.fuse_runs(&runs, to_set));
        }
        if let Some(hops) = self.as_hops(node) {
            return Some(self.fuse_hops(&hops, to_set));
        }
        match (&node.kind, &node.children[..]) {
            (NodeKind::Union, [set, single] | [single, set]) if is_singleton(single) => {
                Some(Op::Insert {
                    to: to_set,
                    set: self.emit_set(set),
                    member: self.emit_word(&single.children[0]),
                })
            }
            (NodeKind::Difference, [set, single]) if is_singleton(single) => Some(Op::Remove {
                to: to_set,
                set: self.emit_set(set),
                member: self.emit_word(&single.children[0]),
            }),
            (NodeKind::Difference, [set, read]) => self.fuse_subtract_entry(set, read, to_set),
            (NodeKind::Intersection, [left, right]) => {
                if let Some(shift) = self.as_masked_shift(node) {
                    return Some(self.fuse_shift(shift, to_set));
                }
                for (found, mask) in [(left, right), (right, left)] {
                    if let Some(op) = self.fuse_reach(found, mask, to_set) {
                        return Some(op);
                    }
                }
                if let Some(op) = self.fuse_masked_load(left, right, to_set) {
                    return Some(op);
                }
                self.fuse_masked_load(right, left, to_set)
            }
            (NodeKind::Load(slot), [piece]) if *slot == self.lowerer.plan.slots.cell_of => {
                self.fuse_cell_of_first_piece(piece, WordAddress(to))
            }
            (NodeKind::Reach(_), _) => self.fuse_reach(node, &full_set(), to_set),

            _ => None,
        }
    }

    /// A node as a shift and a mask, unless the node or the shift has been computed already.
    pub fn as_masked_shift<'n>(&mut self, node: &'n Node) -> Option<MaskedShift<'n>> {
        if self.is_available(node) {
            return None;
        }
        let (NodeKind::Intersection, [left, right]) = (&node.kind, &node.children[..]) else {
            return None;
        };
        for (shifted, mask) in [(left, right), (right, left)] {
            if let Some(leap) = self.single_leap(shifted)
                && !self.is_available(shifted)
            {
                return Some(MaskedShift {
                    leap,
                    from: &shifted.children[0],
                    seat: &shifted.children[1],
                    mask,
                });
            }
        }
        None
    }

    fn fuse_shift(&mut self, masked: MaskedShift, to: SetAddress) -> Op {
        Op::Shift {
            to,
            from: self.emit_set(masked.from),
            shift: intern(&mut self.program.shifts, masked.leap),
            seat: self.emit_word(masked.seat),
            mask: self.emit_set(masked.mask),
        }
    }

    /// Fuses a read of a constant table with a mask.
    fn fuse_masked_load(&mut self, read: &Node, mask: &Node, to: SetAddress) -> Option<Op> {
        if !matches!(read.kind, NodeKind::Table(_)) {
            return None;
        }
        let entry = self.as_unread_entry(read)?;
        Some(Op::LoadMasked {
            to,
            array: SetAddress(entry.array),
            index: self.emit_word(entry.index),
            mask: self.emit_set(mask),
        })
    }

    /// Fuses a read of an array with taking what it gives away from a set.
    fn fuse_subtract_entry(&mut self, set: &Node, read: &Node, to: SetAddress) -> Option<Op> {
        let entry = self.as_unread_entry(read)?;
        Some(Op::SubtractEntry {
            to,
            array: SetAddress(entry.array),
            index: self.emit_word(entry.index),
            set: self.emit_set(set),
        })
    }

    /// Finds the cell of the first piece on some occupied cells, without making a set of pieces.
    fn fuse_cell_of_first_piece(&mut self, piece: &Node, to: WordAddress) -> Option<Op> {
        let (NodeKind::First, [pieces]) = (&piece.kind, &piece.children[..]) else {
            return None;
        };
        let (NodeKind::PiecesOn, [cells]) = (&pieces.kind, &pieces.children[..]) else {
            return None;
        };
        let occupied = load(self.lowerer.plan.slots.occupied);
        if !self.lowerer.builder.is_subset(cells, &occupied) {
            return None;
        }
        let (cells, among) = self.emit_as_intersection(cells);
        Some(Op::FirstOn { to, cells, among })
    }

    /// Fuses the following of a pattern with a mask. From one cell, it makes no set of that cell.
    fn fuse_reach(&mut self, reach: &Node, mask: &Node, to: SetAddress) -> Option<Op> {
        let (NodeKind::Reach(pattern), [start, seat]) = (&reach.kind, &reach.children[..]) else {
            return None;
        };
        let is_shift = self.single_leap(reach).is_some();
        if is_shift || self.lowerer.builder.winds(pattern) || self.is_available(reach) {
            return None;
        }

        let pattern = intern(&mut self.program.patterns, pattern.to_vec());
        let seat = self.emit_word(seat);
        let mask = self.emit_set(mask);
        if let Some(cell) = start.as_singleton() {
            let from = self.emit_word(cell);
            return Some(Op::Reach {
                to,
                from,
                pattern,
                seat,
                mask,
            });
        }
        let from = self.emit_set(start);
        Some(Op::ReachAll {
            to,
            from,
            pattern,
            seat,
            mask,
        })
    }
}
