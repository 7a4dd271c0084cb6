//! Finds one instruction that does the work of a whole statement, such as a loop over some pieces.

use super::Emitter;
use crate::compile::ir::{Node, NodeKind, Var};
use crate::compile::optimise::is_plain_set;
use crate::vm::{DirtyFlags, Op, Routine, WordAddress};

impl Emitter<'_, '_> {
    /// Emits a statement as one instruction if there is one for it, and says whether it did.
    pub fn emit_fused_statement(&mut self, statement: &Node) -> bool {
        let op = match (&statement.kind, &statement.children[..]) {
            (&NodeKind::For(member), [source, body]) => {
                self.fuse_loop(member, source, unlocated(body))
            }
            (&NodeKind::Let(piece), [made, body]) => self.fuse_making(piece, made, body),
            (NodeKind::Store(_), [_, _]) => self.fuse_addition(statement),
            _ => None,
        };
        if let Some(op) = op {
            self.push(op);
        }
        op.is_some()
    }

    /// Fuses a loop that does the same to each member, in a way that cannot be a fault.
    fn fuse_loop(&mut self, member: Var, source: &Node, body: &Node) -> Option<Op> {
        let [thing, rest @ ..] = &body.children[..] else {
            return None;
        };
        if !is_plain_set(source) || source.effects.has_side_effects || !thing.is_var(member) {
            return None;
        }
        let is_fixed = |value: &Node| {
            let may_change = value.effects.reads & body.effects.writes != 0;
            !value.mentions(member) && value.effects.is_pure() && !may_change
        };
        let cells = source
            .as_pieces_on()
            .filter(|_| self.lowerer.plan.slots.piles.is_none());

        match (&body.kind, rest) {
            (NodeKind::PutCard, [zone]) if is_fixed(zone) => Some(Op::PutCards {
                cards: self.emit_set(source),
                zone: self.emit_word(zone),
            }),
            (NodeKind::TrialRemove, []) => Some(Op::TrialClear {
                cells: self.emit_set(cells?),
            }),
            (NodeKind::Routine(Routine::RemovePiece), []) => Some(Op::ClearCells {
                cells: self.emit_set(cells?),
            }),
            (NodeKind::Routine(Routine::SetOwner), [owner]) if is_fixed(owner) => {
                Some(Op::ClaimCells {
                    cells: self.emit_set(cells?),
                    owner: self.emit_word(owner),
                })
            }
            _ => None,
        }
    }

    /// Fuses `let piece = make(kind, owner) { put(piece, cell) }`.
    fn fuse_making(&mut self, piece: Var, made: &Node, body: &Node) -> Option<Op> {
        let (NodeKind::Routine(Routine::Make), [kind, owner]) = (&made.kind, &made.children[..])
        else {
            return None;
        };
        let (NodeKind::PutOnCell, [thing, cell]) = (&body.kind, &body.children[..]) else {
            return None;
        };
        let may_change = cell.effects.reads & made.effects.writes != 0;
        let are_pure = [kind, owner, cell]
            .iter()
            .all(|value| value.effects.is_pure());
        if !thing.is_var(piece) || cell.mentions(piece) || may_change || !are_pure {
            return None;
        }
        Some(Op::MakeOnCell {
            kind: self.emit_word(kind),
            owner: self.emit_word(owner),
            cell: self.emit_word(cell),
        })
    }

    /// Fuses `array[index] = array[index] + amount`.
    fn fuse_addition(&mut self, store: &Node) -> Option<Op> {
        let (&NodeKind::Store(slot), [index, sum]) = (&store.kind, &store.children[..]) else {
            return None;
        };
        let (NodeKind::Add, [old, amount]) = (&sum.kind, &sum.children[..]) else {
            return None;
        };
        let has_side_effects = index.effects.has_side_effects || amount.effects.has_side_effects;
        if old.index_into(slot) != Some(index) || index.is_constant() || has_side_effects {
            return None;
        }
        let index = self.emit_word(index);
        let amount = self.emit_word(amount);
        self.record_next_as_write(slot);
        Some(Op::AddToEntry {
            array: WordAddress(slot.address),
            index,
            amount,
            flags: DirtyFlags(0),
        })
    }
}

/// A statement without the sites that it would be blamed on.
fn unlocated(statement: &Node) -> &Node {
    match (&statement.kind, &statement.children[..]) {
        (NodeKind::At(_), [inner]) => unlocated(inner),
        _ => statement,
    }
}
