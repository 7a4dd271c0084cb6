//! Lists an action's moves as sets.
//!
//! Each ban is split into tests, and each test is asked where it costs least:
//!
//! - A test that mentions no argument, such as `me == turn`, is asked once, before any offer.
//! - A test that set operations can express, such as `card.suit == Hearts`, narrows a range.
//! - Any other test is asked of each whole move. For candidates, that waits until one is drawn.

mod bounded;
mod by_kind;
mod exact;
mod hoisting;
mod offering;
mod pins;
mod plain_moves;

use super::conditions::Conditions;
use super::legality::{Pick, picked_values};
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, nothing, truth, var};
use crate::model::{ActionId, Site, Type};
use crate::types::{Fold, ProcedureId};
use hoisting::{hoist_common_values, mark_move_invariants};
use offering::Offering;

/// A range is narrowed only while it stays shallower than this. Each ban deepens it, and the passes
/// that follow recurse over it.
const NARROWED_RANGE_DEPTH_LIMIT: usize = 150;

/// Which of an action's moves are to be offered.
#[derive(Clone, Copy, PartialEq)]
pub enum WantedMoves {
    /// The legal moves, among others that a check will refuse once they are drawn.
    Candidates,
    /// Exactly the legal moves.
    Legal,
    /// The legal moves that the rules advise a bot to make.
    Advised,
    /// Every move whose arguments are in range, legal or not. A range that faults has none.
    Attempts,
}

/// The code that lists one action's moves.
pub struct ActionOffers {
    /// Offers the moves.
    pub code: Node,
    /// Whether the offered move that is in the host's arguments is legal. This is the constant
    /// `yes` unless candidates were wanted.
    pub check: Node,
    /// Notes which pieces are pinned, if the check can then be spared for others.
    pub pins: Node,
}

/// The tests that have not become part of a pick's range, by when they are asked.
#[derive(Default)]
struct PlacedTests {
    /// Asked once, before anything is offered.
    up_front: Vec<Node>,
    /// Asked of each whole move.
    per_move: Vec<Node>,
}

impl Lowerer<'_> {
    /// Lowers the listing of the moves that `me` has of one action.
    ///
    /// ```text
    /// if the up-front tests hold {
    ///     let the costly values that several offers share
    ///     offer the moves
    /// }
    /// ```
    pub fn offer(
        &mut self,
        id: ProcedureId,
        action: ActionId,
        me: &Node,
        wanted: WantedMoves,
    ) -> ActionOffers {
        let mut picks = self.picks(id, me);
        let arguments = picked_values(&picks);
        let conditions = if wanted == WantedMoves::Attempts {
            self.fault_free_conditions(id, &picks)
        } else {
            self.ban_conditions(id, &picks, me)
        };

        if let Some(bounded) = picks.iter().position(|pick| pick.is_bounded) {
            return self.offer_by_bounds(id, action, picks, conditions, bounded);
        }
        let mut tests = self.place_conditions(conditions, &mut picks);
        for pick in &mut picks {
            pick.range = self.distinct(&pick.range, pick.range_type);
        }
        if wanted == WantedMoves::Advised {
            tests
                .per_move
                .push(self.is_move_advised(id, &arguments, me));
        }

        let per_move = self.builder.all(&tests.per_move);
        let mut offering = if wanted == WantedMoves::Candidates {
            Offering::checked_when_drawn(&self.builder, action, picks, per_move)
        } else {
            Offering::tested_when_offered(&self.builder, action, picks, per_move)
        };
        let mut pinned = None;
        let offers = match offering.exactly() {
            Some(exact) => {
                offering.check = truth(true);
                exact
            }
            None => offering
                .by_kind(&mut pinned)
                .unwrap_or_else(|| offering.by_pick()),
        };

        let pins = pinned.map_or_else(nothing, |cells| {
            self.builder.op(NodeKind::NotePinned(action), [&cells])
        });
        let check = mark_move_invariants(&self.builder, &offering.check_without_trial());
        let check = self.bind_picks_to_host_arguments(&offering.picks, &check);

        let is_open = self.builder.all(&tests.up_front);
        let offers = hoist_common_values(&self.builder, offers);
        let code = self.builder.when(&is_open, &offers);
        let code = self.located(self.rules.procedures[id.index()].site, &code);
        ActionOffers { code, check, pins }
    }

    /// Whether some move meets the conditions, if shifts of whole sets can tell.
    pub(super) fn has_move_in_bulk(
        &self,
        id: ProcedureId,
        picks: &[Pick],
        conditions: &Conditions,
    ) -> Option<Node> {
        let action = self.rules.procedures[id.index()].action?;
        let is_plain = |pick: &Pick| pick.range_type == Type::CELLS && pick.range.effects.is_pure();
        if !self.builder.optimised
            || picks.len() != 2
            || !picks.iter().all(is_plain)
            || !conditions.are_safe()
        {
            return None;
        }
        let mut picks = picks.to_vec();
        let tests = self.place_conditions(conditions.clone(), &mut picks);
        let check = self.builder.all(&tests.per_move);
        let has_any =
            Offering::checked_when_drawn(&self.builder, action, picks, check).has_any_move()?;
        Some(
            self.builder
                .and(&self.builder.all(&tests.up_front), &has_any),
        )
    }

    /// Narrows the picks' ranges by the conditions that suit that, and gives the tests left over.
    fn place_conditions(&self, conditions: Conditions, picks: &mut [Pick]) -> PlacedTests {
        let risky = conditions.risky(&self.builder);
        let mut tests = PlacedTests::default();
        for (site, test) in conditions.safe {
            self.place_safe_test(site, test, picks, &mut tests);
        }

        // Only one of several copies is offered, and it must be one that the bans let through.
        // A copy about which they fault is kept, so that asking them again meets the fault.
        if let Some(index) = last_pick_mentioned(picks, &risky) {
            let pick = &mut picks[index];
            if self.may_hold_lookalikes(&pick.range, pick.range_type) {
                let passes_or_faults = self.builder.catching(&risky, &truth(true));
                pick.range = self.range_filtered_by_loop(pick, &passes_or_faults);
            }
        }
        tests.per_move.push(risky);
        tests
    }

    /// Finds the place for a test that cannot fault: a pick's range, or one of the lists of tests.
    fn place_safe_test(&self, site: Site, test: Node, picks: &mut [Pick], tests: &mut PlacedTests) {
        let Some(index) = last_pick_mentioned(picks, &test) else {
            tests.up_front.push(self.located(site, &test));
            return;
        };
        if let Some(narrowed) = self.range_filtered_by_sets(&picks[index], &test) {
            picks[index].range = narrowed;
            return;
        }

        // A test cannot wait for the whole move if it may keep a later pick from a fault. Nor can
        // it if it may tell copies apart, since the one that is offered must be one that passes.
        let guards_a_fault = picks[index + 1..].iter().any(Pick::may_fault);
        let pick = &mut picks[index];
        let can_wait = !guards_a_fault && !self.may_hold_lookalikes(&pick.range, pick.range_type);
        if can_wait {
            let located = Node::new(NodeKind::At(site), vec![test]);
            tests.per_move.push(located);
            return;
        }

        pick.range = self.range_filtered_by_loop(pick, &test);
        // An absent argument does not come from the range, so its move has yet to be tested.
        if !pick.is_always_present() {
            tests.per_move.push(test);
        }
    }

    /// What is left of a pick's range after a test, if set operations can do the test's whole job.
    fn range_filtered_by_sets(&self, pick: &Pick, test: &Node) -> Option<Node> {
        if !pick.range_type.is_set() || !pick.is_always_present() {
            return None;
        }
        let narrowed = self.builder.filter_by_sets(pick.name, &pick.range, test)?;
        if narrowed.depth >= NARROWED_RANGE_DEPTH_LIMIT {
            return None;
        }
        Some(narrowed)
    }

    /// What is left of a pick's range after each member has been tested.
    fn range_filtered_by_loop(&self, pick: &Pick, test: &Node) -> Node {
        let builder = &self.builder;
        if pick.range_type.is_set() {
            builder.filter(pick.name, &pick.range, test)
        } else {
            builder.fold_of(Fold::Gather, pick.name, &pick.range, test, &var(pick.name))
        }
    }

    /// Whether any of an action's advice applies to the move with these arguments.
    pub fn is_move_advised(&mut self, id: ProcedureId, arguments: &[Node], me: &Node) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let env = Env::outside(self).as_seat(me);
        let scope = self.condition_scope(&procedure.parameters, arguments, &env);

        let mut applies = Vec::new();
        for advice in &procedure.advice {
            let env = scope.env.in_rule(advice.site.rule);
            applies.push(self.applies(advice.site, &advice.guard, &env));
        }
        scope.around(&self.builder, self.builder.any_of(&applies))
    }
}

/// The index of the pick after which a test can first be asked.
fn last_pick_mentioned(picks: &[Pick], test: &Node) -> Option<usize> {
    picks.iter().rposition(|pick| test.mentions(pick.name))
}
