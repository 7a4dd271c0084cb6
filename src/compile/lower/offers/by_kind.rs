//! Offers moves from one cell to another with separate code for each kind of piece.
//!
//! Once the kind is known, only its own movement is left in the range of the second cell. That is
//! often simple enough for `paths` to move all the pieces of the kind at once.

use super::offering::Offering;
use crate::compile::ir::{Node, NodeKind, empty_set, load, truth, var, word};
use crate::compile::lower::legality::Pick;
use crate::compile::lower::paths::{BulkMoves, offer_in_bulk};
use crate::compile::optimise::Builder;
use crate::model::{KindId, Type};

/// The index of the pick for the cell that a piece leaves.
pub(super) const FROM: usize = 0;
/// The index of the pick for the cell that a piece goes to.
pub(super) const TO: usize = 1;

/// Most of a range folds away once the kind is known, so each kind's copy of it is charged to the
/// budget at its size divided by this.
const SPECIALISED_SHRINKAGE: usize = 4;

impl Offering<'_, '_> {
    /// Offers every move, kind by kind, if the moves are those of pieces and the budget allows.
    /// `pinned` gets the cells of the pinned pieces, if some moves are offered as sure unless pinned.
    pub fn by_kind(&self, pinned: &mut Option<Node>) -> Option<Node> {
        let builder = self.builder;
        let mut unconditional = Vec::new();
        let mut conditional = Vec::new();

        for (kind, moves) in self.split_by_kind()? {
            let code = moves.offer_one_kind(kind, pinned);
            if code.kind == NodeKind::If {
                conditional.push(code);
            } else {
                unconditional.push(code);
            }
        }

        // What always runs comes first, so that the rest can use what it has worked out.
        Some(builder.sequence(unconditional.into_iter().chain(conditional)))
    }

    /// The moves of each kind, if the moves are those of pieces and the budget allows.
    pub(super) fn split_by_kind(&self) -> Option<Vec<(KindId, Self)>> {
        let builder = self.builder;
        if !builder.optimised || !self.moves_a_piece() {
            return None;
        }
        let from = &self.picks[FROM];
        let piece = builder.load_at(builder.slots.occupant, &var(from.name));
        let common_facts = builder.facts_about(from.name, &from.range);
        let kinds = self.kinds_in_play();
        if !builder.afford(kinds.len() * self.picks[TO].range.size / SPECIALISED_SHRINKAGE) {
            return None;
        }

        let mut split = Vec::new();
        for kind in kinds {
            let mut facts = common_facts.clone();
            facts.push((
                builder.load_at(builder.slots.kind_of, &piece),
                word(kind.word()),
            ));
            split.push((kind, self.specialised_to(kind, &facts)));
        }
        Some(split)
    }

    /// Whether every move starts with an occupied cell and then another cell.
    pub(super) fn moves_a_piece(&self) -> bool {
        let [from, to, ..] = &self.picks[..] else {
            return false;
        };
        let is_cell = |pick: &Pick| pick.range_type == Type::CELLS && pick.is_always_present();
        let occupied = load(self.builder.slots.occupied);
        is_cell(from) && is_cell(to) && self.builder.is_subset(&from.range, &occupied)
    }

    fn kinds_in_play(&self) -> Vec<KindId> {
        let kinds = self.builder.components.kinds.iter().enumerate();
        kinds
            .filter(|(_, kind)| kind.in_play)
            .map(|(index, _)| KindId::new(index))
            .collect()
    }

    /// The moves of the pieces of one kind, simplified by what `facts` say about such a piece.
    fn specialised_to(&self, kind: KindId, facts: &[(Node, Node)]) -> Self {
        let builder = self.builder;
        let mut specialised = self.clone();
        for pick in &mut specialised.picks {
            pick.range = builder.replace(&pick.range, facts);
            pick.guard = builder.replace(&pick.guard, facts);
        }
        let kinds_cells = builder.load_at(builder.slots.kind_cells, &word(kind.word()));
        specialised.picks[FROM].range = builder.intersection(&self.picks[FROM].range, &kinds_cells);
        specialised.check = self.check_given(facts);
        specialised.kind = Some(kind);
        specialised
    }

    /// The check, simplified by some facts. A lookahead costs the same whatever they say, and is
    /// not worth going through again.
    fn check_given(&self, facts: &[(Node, Node)]) -> Node {
        if self.check.effects.lookahead_writes != 0 {
            return self.check.clone();
        }
        self.builder.replace(&self.check, facts)
    }

    /// Offers the moves of one kind. Ways to move that are open only at times, such as castling,
    /// get code of their own, which leaves the usual case simple.
    ///
    /// ```text
    /// if any piece is of this kind {
    ///     if any rare condition holds { offer every way } else { offer the usual ways in bulk }
    /// }
    /// ```
    fn offer_one_kind(&self, kind: KindId, pinned: &mut Option<Node>) -> Node {
        let builder = self.builder;
        let mut rare_conditions = Vec::new();
        let usual_targets = without_rare_ways(builder, &self.picks[TO].range, &mut rare_conditions);
        let Some(usual) = self.offer_usual_ways(kind, usual_targets, &rare_conditions, pinned)
        else {
            let code = self
                .spared_by_pins(kind, &[], pinned)
                .in_bulk_or_by_pick(kind);
            return self.skipped_without_pieces(&code, &code);
        };

        let every_way = self.in_rare_case(&rare_conditions).in_bulk_or_by_pick(kind);
        let is_rare_case = builder.any_of(&rare_conditions);
        let code = builder.if_else(&is_rare_case, &every_way, &usual);
        self.skipped_without_pieces(&code, &usual)
    }

    /// The code for when no rare condition holds. It is worth having only if there are such
    /// conditions, and the moves that are left can be offered in bulk.
    fn offer_usual_ways(
        &self,
        kind: KindId,
        usual_targets: Node,
        rare_conditions: &[Node],
        pinned: &mut Option<Node>,
    ) -> Option<Node> {
        if rare_conditions.is_empty() {
            return None;
        }
        let none_holds: Vec<_> = rare_conditions
            .iter()
            .map(|condition| (condition.clone(), truth(false)))
            .collect();
        let mut usual = self.clone();
        usual.picks[TO].range = usual_targets;
        usual.check = self.check_given(&none_holds);
        usual
            .spared_by_pins(kind, rare_conditions, pinned)
            .in_bulk(kind)
    }

    /// The moves for when some rare condition holds. If there is only one, it is known to hold,
    /// except after a lookahead's move.
    fn in_rare_case(&self, rare_conditions: &[Node]) -> Self {
        let mut rare = self.clone();
        let targets = &self.picks[TO].range;
        if let [only] = rare_conditions
            && targets.effects.lookahead_writes == 0
        {
            let it_holds = [(only.clone(), truth(true))];
            rare.picks[TO].range = self.builder.replace(targets, &it_holds);
        }
        rare
    }

    /// Skips one kind's code while no piece is of that kind, unless the test would gain nothing:
    /// `usual_case` is just a visit to each piece, or the game has no other kind.
    pub(super) fn skipped_without_pieces(&self, code: &Node, usual_case: &Node) -> Node {
        let builder = self.builder;
        let is_one_visit = matches!(usual_case.kind, NodeKind::OfferReach(..) | NodeKind::For(_));
        let is_worth_a_test = !is_one_visit && builder.components.kinds.len() > 1;
        if !is_worth_a_test && !code.effects.may_fault {
            return code.clone();
        }
        builder.when(&builder.any(&self.picks[FROM].range), code)
    }

    fn in_bulk_or_by_pick(&self, kind: KindId) -> Node {
        self.in_bulk(kind).unwrap_or_else(|| self.by_pick())
    }

    /// Offers the moves of all the pieces at once, if their movement is simple enough.
    fn in_bulk(&self, kind: KindId) -> Option<Node> {
        let from = &self.picks[FROM];
        let needing_more = self.values_needing_more(TO)?;
        if needing_more.mentions(from.name) {
            return None;
        }
        let moves = BulkMoves {
            offered: self.offered(),
            kind,
            from,
            to: &self.picks[TO],
            needing_more: &needing_more,
        };
        offer_in_bulk(self.builder, &moves, &|cells| {
            let mut some_pieces = self.clone();
            some_pieces.picks[FROM].range = cells.clone();
            some_pieces.by_pick()
        })
    }
}

/// A set of cells as it is when no rare condition holds. A condition counts as rare if it is the
/// same for every piece, and some part of the set is empty without it. Each is added to `rare`.
fn without_rare_ways(builder: &Builder, cells: &Node, rare: &mut Vec<Node>) -> Node {
    match (&cells.kind, &cells.children[..]) {
        (NodeKind::If, [condition, _, otherwise]) if otherwise.is_empty_set() => {
            let Some(test) = conjunct_common_to_all_pieces(builder, condition) else {
                return cells.clone();
            };
            if !rare.contains(&test) {
                rare.push(test);
            }
            empty_set()
        }
        (NodeKind::At(_), [inner]) => builder.op(
            cells.kind.clone(),
            [&without_rare_ways(builder, inner, rare)],
        ),
        (NodeKind::Union | NodeKind::Intersection | NodeKind::Difference, [left, right]) => {
            let left = without_rare_ways(builder, left, rare);
            let right = without_rare_ways(builder, right, rare);
            builder.op(cells.kind.clone(), [&left, &right])
        }
        _ => cells.clone(),
    }
}

/// The first part of a condition that must hold, and that can be asked before any piece is picked.
fn conjunct_common_to_all_pieces(builder: &Builder, condition: &Node) -> Option<Node> {
    let mut conjuncts = Vec::new();
    builder.conjuncts(condition, true, &mut conjuncts);
    // A fault in the first would be met for any piece at all, but a later one may never be asked.
    let can_be_asked = |index: usize, test: &Node| {
        test.effects.is_pure() || index == 0 && !test.effects.has_side_effects
    };
    let index = (0..conjuncts.len()).find(|&index| {
        conjuncts[index].free_vars.is_empty() && can_be_asked(index, &conjuncts[index])
    })?;
    let are_earlier_pure = conjuncts[..index].iter().all(|test| test.effects.is_pure());
    are_earlier_pure.then(|| conjuncts.swap_remove(index))
}
