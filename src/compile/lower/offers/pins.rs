//! Spares most moves the trial that a ban on leaving a piece open to attack would make.
//!
//! What would be attacked after a plain move can be worked out with nothing moved. And a plain move
//! by another piece can expose a King only if the King is attacked already, or if that piece alone
//! stands in an attacker's way. So where all the moves are wanted, only those are checked.

use super::by_kind::{FROM, TO};
use super::offering::Offering;
use super::plain_moves::PlainMove;
use crate::compile::ir::{BOARD, IDENTITY, Node, NodeKind, load, truth, var, word};
use crate::compile::optimise::{Builder, KnownValues};
use crate::model::{KindId, NONE};
use crate::types::Fold;

/// A trial move that asks only whether some pieces are safe from the mover's enemies.
struct SafetyTrial {
    /// The cells of those pieces, before the move.
    guarded: Node,
    /// The cells of the enemies.
    among: Node,
    /// Whether it asks only about the first of the pieces.
    is_of_first: bool,
    /// What must hold for the move to be a plain one.
    provisos: Vec<Node>,
}

impl Offering<'_, '_> {
    /// The check, with no trial for a plain move if that is all that it needs.
    pub(super) fn check_without_trial(&self) -> Node {
        let builder = self.builder;
        if !builder.optimised || !self.check.effects.has_lookahead() || !self.moves_a_piece() {
            return self.check.clone();
        }
        let mut tests = builder.conjuncts_of(&self.check);
        let Some(mut trial) = tests.pop().and_then(|last| self.as_safety_trial(&last)) else {
            return self.check.clone();
        };
        if trial.is_of_first {
            let count = builder.op(NodeKind::Count, [&trial.guarded]);
            trial.provisos.push(builder.equal(&count, &word(1)));
        }

        let [from, to] = [FROM, TO].map(|pick| var(self.picks[pick].name));
        let attackers = builder.op(
            NodeKind::AttackersAfter,
            [&from, &to, &trial.guarded, &trial.among],
        );
        tests.push(builder.not(&builder.any(&attackers)));

        let is_plain = builder.all(&trial.provisos);
        let mut known = builder.known_if(&is_plain, true, &KnownValues::default());
        let plain_check = builder.propagate(&builder.all(&tests), &mut known);
        builder.if_else(&is_plain, &plain_check, &self.check)
    }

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

    /// The cells from which a move by a piece of one kind may fail the check.
    fn pinned_cells(&self, kind: KindId, rare_conditions: &[Node]) -> Option<Node> {
        let builder = self.builder;
        let effects = self.check.effects;
        if !has_trial(&self.check) || effects.has_side_effects || !builder.afford(self.check.size) {
            return None;
        }

        let piece = builder.load_at(builder.slots.occupant, &var(self.picks[FROM].name));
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
        let trial = self.as_safety_trial(&builder.propagate(&self.check, &mut known))?;

        let guarded_kind = builder.kind_of_cells(&trial.guarded)?.word()?;
        if !trial.provisos.is_empty() || guarded_kind == kind.word() {
            return None;
        }
        // With a fresh variable, no two kinds would come to the same node.
        let cell = self.picks[TO].name;
        let pinned = builder.op(NodeKind::Pinned, [&var(cell), &trial.among]);
        Some(builder.fold_of(Fold::Union, cell, &trial.guarded, &truth(true), &pinned))
    }

    fn as_safety_trial(&self, test: &Node) -> Option<SafetyTrial> {
        let builder = self.builder;
        let (steps, is_safe) = builder.as_trial(test)?;
        let (guarded, among, is_of_first) = as_attack(builder, &builder.not(&is_safe))?;

        let owner = builder.owner_of_cells(&self.picks[FROM].range)?;
        let own_cells = builder.load_at(builder.slots.owner_cells, owner);
        let are_enemies = among == builder.difference(&load(builder.slots.occupied), &own_cells);
        let are_closed = guarded.free_vars.is_empty() && among.free_vars.is_empty();
        if test.effects.may_fault
            || !are_enemies
            || !are_closed
            || !follows_pieces(builder, &guarded)
        {
            return None;
        }

        let the_move = PlainMove {
            builder,
            from: self.picks[FROM].name,
            to: self.picks[TO].name,
        };
        let provisos = the_move.provisos_for(steps)?;
        Some(SafetyTrial {
            guarded,
            among,
            is_of_first,
            provisos,
        })
    }
}

/// Recognises the question whether any of some cells is attacked from among some others, or whether
/// the first of the pieces on them is.
fn as_attack(builder: &Builder, danger: &Node) -> Option<(Node, Node, bool)> {
    let attack_on = |is_attacked: &Node| match (&is_attacked.kind, &is_attacked.children[..]) {
        (NodeKind::Any, [attackers]) if attackers.kind == NodeKind::Attackers => {
            Some((attackers.children[0].clone(), attackers.children[1].clone()))
        }
        _ => None,
    };
    if let (&NodeKind::Fold(Fold::Any, cell), [guarded, guard, value]) =
        (&danger.kind, &danger.children[..])
    {
        let (target, among) = attack_on(&builder.and(guard, value))?;
        return target.is_var(cell).then(|| (guarded.clone(), among, false));
    }
    let (target, among) = attack_on(danger)?;
    let first = target
        .index_into(builder.slots.cell_of)
        .filter(|piece| piece.kind == NodeKind::First)?;
    Some((first.children[0].as_pieces_on()?.clone(), among, true))
}

/// Whether a set is the cells of some pieces, wherever those are moved to.
fn follows_pieces(builder: &Builder, cells: &Node) -> bool {
    if cells.kind == NodeKind::Intersection {
        return cells
            .children
            .iter()
            .all(|part| follows_pieces(builder, part));
    }
    let slots = builder.slots;
    let key = cells
        .index_into(slots.kind_cells)
        .or(cells.index_into(slots.owner_cells));
    key.is_some_and(|key| key.effects.reads & (BOARD | IDENTITY) == 0)
}

fn has_trial(check: &Node) -> bool {
    let mut has_trial = false;
    if check.effects.has_lookahead() {
        check.visit(&mut |node| has_trial |= node.kind == NodeKind::Lookahead { is_trial: true });
    }
    has_trial
}
