//! `can`: whether a player would have a legal move.
//!
//! `me can move where victim != none` becomes a search through the picks, one loop inside another:
//!
//! ```text
//! any from in range(from): tests on from and any to in range(to): tests on from and to
//! ```

use super::{BanQuestion, Pick, picked_values};
use crate::compile::ir::{Node, NodeKind, truth, word};
use crate::compile::lower::conditions::Conditions;
use crate::compile::lower::functions::FunctionKey;
use crate::compile::lower::{Env, Lowerer};
use crate::model::NONE;
use crate::types::{Fold, ProcedureId, Term};

/// Each `can` has its own copy of up to this many bans, which the optimiser fits to its question.
/// More are asked by one function, which every `can` calls.
const MOST_COPIED_BANS: usize = 32;

impl Lowerer<'_> {
    /// Whether the player has a legal move of one of the actions, were it their turn. Each action
    /// comes with the condition that its `where` puts on the move.
    pub fn can(
        &mut self,
        player: &Node,
        actions: &[(ProcedureId, Option<Term>)],
        env: &Env,
    ) -> Node {
        let mut each_action = Vec::new();
        for (id, wanted) in actions {
            let picks = self.picks(*id, player);
            let conditions = self.can_conditions(*id, &picks, player, wanted, env);
            let in_bulk = self.has_move_in_bulk(*id, &picks, &conditions);
            each_action.push(in_bulk.unwrap_or_else(|| self.has_passing_move(&picks, conditions)));
        }
        let can = self.builder.any_of(&each_action);
        self.without_just_moved(can)
    }

    /// The conditions that a move must meet to count: the one after `where`, and the bans.
    fn can_conditions(
        &mut self,
        id: ProcedureId,
        picks: &[Pick],
        player: &Node,
        wanted: &Option<Term>,
        env: &Env,
    ) -> Conditions {
        let procedure = &self.rules.procedures[id.index()];
        let arguments = picked_values(picks);
        let mut inner = env.clone();
        inner.mover = Some(player.clone());
        let scope = self.condition_scope(&procedure.parameters, &arguments, &inner);
        let is_wanted = self.condition(wanted, &scope.env);
        let is_wanted = scope.around(&self.builder, is_wanted);

        let mut conditions = Conditions::default();
        conditions.require(&self.builder, procedure.site, &is_wanted, true);
        let question = BanQuestion {
            action: id,
            arguments: &arguments,
            mover: player,
            asker: Some(&env.asker),
            keeps_bans_apart: picks.iter().any(Pick::may_fault),
        };
        if procedure.bans.len() <= MOST_COPIED_BANS || question.keeps_bans_apart {
            self.require_allowed(&question, &mut conditions);
        } else {
            let mut given = arguments;
            given.extend([player.clone(), env.asker.clone()]);
            let is_allowed = self.call(FunctionKey::Allowed(id), given);
            conditions.require(&self.builder, procedure.site, &is_allowed, true);
        }
        self.guard_picks(picks, &mut conditions);
        conditions
    }

    /// The body of the function that asks all of an action's bans for `can`. It is given the move's
    /// arguments, then the mover, and then the asking rule.
    pub fn allowed_body(&mut self, id: ProcedureId, given: &[Node]) -> Node {
        let count = self.rules.procedures[id.index()].picked().count();
        let question = BanQuestion {
            action: id,
            arguments: &given[..count],
            mover: &given[count],
            asker: Some(&given[count + 1]),
            keeps_bans_apart: false,
        };
        let mut conditions = Conditions::default();
        self.require_allowed(&question, &mut conditions);
        conditions.all(&self.builder)
    }

    /// Whether some choice of the picks meets the conditions. Each test is made as soon as all
    /// that it mentions has been picked, if it can be moved at all.
    fn has_passing_move(&self, picks: &[Pick], conditions: Conditions) -> Node {
        let builder = &self.builder;
        let mut search = conditions.risky(builder);
        let mut unplaced: Vec<_> = conditions.safe.into_iter().map(|(_, test)| test).collect();

        // Even an unoptimised program must ask a ban before a later pick that can fault.
        let must_hoist = picks.iter().any(Pick::may_fault);
        let can_hoist = |test: &Node| {
            must_hoist
                || builder.optimised && test.effects.is_pure() && !test.effects.has_lookahead()
        };

        // The search is built from the innermost loop outwards.
        for pick in picks.iter().rev() {
            let belongs_here = |test: &mut Node| test.mentions(pick.name) || !can_hoist(test);
            let mut tests: Vec<_> = unplaced.extract_if(.., belongs_here).collect();
            tests.push(search);
            search = self.holds_for_some_value(pick, &builder.all(&tests));
        }
        builder.and(&builder.all(&unplaced), &search)
    }

    /// Builds `if guard { any name in range: test } else { test, with name absent }`.
    fn holds_for_some_value(&self, pick: &Pick, test: &Node) -> Node {
        let builder = &self.builder;
        if pick.is_bounded {
            return self.holds_within(pick.name, &pick.range, test);
        }
        let if_present = builder.fold_of(Fold::Any, pick.name, &pick.range, &truth(true), test);
        if pick.is_always_present() {
            return if_present;
        }
        let if_absent = builder.substitute(test, pick.name, &word(NONE));
        builder.if_else(&pick.guard, &if_present, &if_absent)
    }

    /// Clears `just_moved` while an answer is worked out, if the answer might read it. The
    /// question is about a turn of the player's own, so no other has just ended.
    fn without_just_moved(&mut self, answer: Node) -> Node {
        let just_moved = self.rules.core.just_moved;
        let slot = self.plan.arrays[just_moved.index()].slot();
        let may_read_it = answer.effects.reads & slot.parts != 0;
        if !self.timing.whens_read_just_moved || !may_read_it {
            return answer;
        }
        let clear = self.write(just_moved, &[], &word(NONE));
        Node::new(NodeKind::Lookahead { is_trial: false }, vec![clear, answer])
    }
}
