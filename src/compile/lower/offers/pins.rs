//! Spares most moves the ban on leaving a piece open to attack.
//!
//! A plain move by another piece can expose a King only if the King is attacked already, or if that
//! piece alone stands in an attacker's way. So those pieces are found once, as moves are offered,
//! and only their moves are tried.

use super::by_kind::{FROM, TO};
use super::offering::Offering;
use super::plain_moves::PlainMove;
use crate::compile::ir::{BOARD, IDENTITY, Node, NodeKind, load, truth, var, word};
use crate::compile::optimise::{Builder, KnownValues};
use crate::model::{KindId, NONE};
use crate::types::Fold;

/// The piece that a plain move is made with.
struct Mover<'m, 'a> {
    builder: &'m Builder<'a>,
    kind: KindId,
    owner: &'m Node,
}

impl Offering<'_, '_> {
    /// These moves of one kind, with no check for a piece that is not pinned, if that is sound while
    /// none of `rare_conditions` holds. All kinds must share one set of pinned cells.
    pub(super) fn spared_by_pins(
        &self,
        kind: KindId,
        rare_conditions: &[Node],
        pinned: &mut Option<Node>,
    ) -> Self {
        let mut moves = self.clone();
        if let Some(cells) = self.pinned_cells(kind, rare_conditions) {
            moves.fails_only_if_pinned = *pinned.get_or_insert_with(|| cells.clone()) == cells;
        }
        moves
    }

    /// The cells from which a move may fail the check.
    fn pinned_cells(&self, kind: KindId, rare_conditions: &[Node]) -> Option<Node> {
        let builder = self.builder;
        let from = &self.picks[FROM];
        let effects = self.check.effects;
        if !effects.has_lookahead() || effects.has_side_effects || !builder.afford(self.check.size)
        {
            return None;
        }

        let piece = builder.load_at(builder.slots.occupant, &var(from.name));
        let mut known = KnownValues::default();
        known.add(
            builder.load_at(builder.slots.kind_of, &piece),
            word(kind.word()),
        );
        for later in &self.picks[TO + 1..] {
            known.add(var(later.name), word(NONE));
        }
        for condition in rare_conditions {
            known = builder.known_if(condition, false, &known);
        }
        let check = builder.propagate(&self.check, &mut known);

        let (steps, is_safe) = builder.as_trial(&check)?;
        let the_move = PlainMove {
            builder,
            from: from.name,
            to: self.picks[TO].name,
        };
        if check.effects.may_fault || !the_move.is_all_done_by(steps) {
            return None;
        }
        let owner = builder.owner_of_cells(&from.range)?;
        let pinned = Mover {
            builder,
            kind,
            owner,
        }
        .pinned_for(&builder.not(&is_safe))?;
        pinned.free_vars.is_empty().then_some(pinned)
    }
}

impl Mover<'_, '_> {
    /// The cells that the mover must leave for some danger to hold after its move.
    fn pinned_for(&self, danger: &Node) -> Option<Node> {
        let builder = self.builder;
        match (&danger.kind, &danger.children[..]) {
            (NodeKind::At(_), [inner]) => self.pinned_for(inner),
            (&NodeKind::Fold(Fold::Any, cell), [guarded, guard, value])
                if self.never_gains(guarded) =>
            {
                let is_attacked = builder.and(guard, value);
                let (NodeKind::Any, [attackers]) = (&is_attacked.kind, &is_attacked.children[..])
                else {
                    return None;
                };
                let (NodeKind::Attackers, [target, among]) =
                    (&attackers.kind, &attackers.children[..])
                else {
                    return None;
                };
                if !target.is_var(cell) || !self.never_gains(among) {
                    return None;
                }
                let pinned = builder.op(NodeKind::Pinned, [target, among]);
                Some(builder.fold_of(Fold::Union, cell, guarded, &truth(true), &pinned))
            }
            _ => None,
        }
    }

    /// Whether a set of cells has no new member after the move.
    fn never_gains(&self, cells: &Node) -> bool {
        let slots = self.builder.slots;
        if cells.effects.reads & (BOARD | IDENTITY) == 0 {
            return true;
        }
        if let Some(kind) = cells.index_into(slots.kind_cells) {
            return kind.word().is_some_and(|kind| kind != self.kind.word());
        }
        // These can gain only the cell that is moved to.
        let is_of_a_player = |cells: &Node| {
            let player = cells.index_into(slots.owner_cells);
            player.is_some_and(|player| player.effects.reads & (BOARD | IDENTITY) == 0)
        };
        match (&cells.kind, &cells.children[..]) {
            (NodeKind::Intersection, [a, b] | [b, a]) if is_of_a_player(b) => self.never_gains(a),
            (NodeKind::Intersection | NodeKind::Union, [a, b]) => {
                self.never_gains(a) && self.never_gains(b)
            }
            (NodeKind::Difference, [all, own]) => {
                *all == load(slots.occupied)
                    && own.index_into(slots.owner_cells) == Some(self.owner)
            }
            _ => false,
        }
    }
}
