//! What makes a move legal: each argument is in its range, and no ban forbids it.
//!
//! Ranges and bans are lowered here in terms of one variable for each argument. The code that
//! offers moves, answers `can` or explains a refusal then binds those variables in its own way.

mod afterwards;
mod can;
mod explain;
mod waivers;

use super::conditions::Conditions;
use super::functions::FunctionKey;
use super::shared_hooks::{BlockJob, HookBlock, HookPart, hook_parts};
use super::{Env, Lowerer};
use crate::compile::ir::{Node, Var, truth, var, word};
use crate::model::{Site, Sort, Type, Word};
use crate::types::{Ban, ParameterSource, Procedure, ProcedureId, Term};
use crate::vm::{BoundsKind, Heap};
pub use waivers::BanOwner;

/// A parameter that a player picks, as the optimiser sees it.
#[derive(Clone)]
pub struct Pick {
    /// The variable that stands for the value picked.
    pub name: Var,
    /// The set or list to pick from, in terms of the earlier picks.
    pub range: Node,
    pub range_type: Type,
    /// Whether `range` is the bounds of what is picked, and not a collection.
    pub is_bounded: bool,
    /// Whether there is anything to pick, in terms of the earlier picks. Where the guard fails,
    /// the parameter is absent.
    pub guard: Node,
}

impl Pick {
    /// Whether the range or the guard can fault. If so, a ban on the earlier picks must be asked
    /// first, since it may keep this one from the fault.
    pub fn may_fault(&self) -> bool {
        self.range.effects.may_fault || self.guard.effects.may_fault
    }

    /// Whether the guard is known to hold.
    pub fn is_always_present(&self) -> bool {
        self.guard.word() == Some(1)
    }
}

/// The arguments of a move whose picks are still variables.
pub fn picked_values(picks: &[Pick]) -> Vec<Node> {
    picks.iter().map(|pick| var(pick.name)).collect()
}

/// A move that an action's bans are asked about.
struct BanQuestion<'q> {
    action: ProcedureId,
    arguments: &'q [Node],
    mover: &'q Node,
    /// If `can` asks, the rule whose ban that `can` stands in.
    asker: Option<&'q Node>,
    /// Whether each ban must be a condition by itself, because it may keep a pick from a fault.
    keeps_bans_apart: bool,
}

/// Whether a ban and its waivers note that their conditions hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BanNotes {
    Silent,
    Coverage,
}

impl Lowerer<'_> {
    /// The picks that `me` makes for a move of an action, in order.
    pub fn picks(&mut self, id: ProcedureId, me: &Node) -> Vec<Pick> {
        let mut picks = Vec::new();
        let parameters = &self.rules.procedures[id.index()].parameters;
        for (index, parameter) in parameters.iter().enumerate() {
            if !parameter.is_derived() {
                let earlier = picked_values(&picks);
                picks.push(self.pick(id, index, &earlier, me));
            }
        }
        picks
    }

    /// The pick for the parameter at `index`, given the values of the picks before it.
    fn pick(&mut self, id: ProcedureId, index: usize, earlier: &[Node], me: &Node) -> Pick {
        let procedure = &self.rules.procedures[id.index()];
        let parameter = &procedure.parameters[index];
        let name = self.builder.fresh(parameter.ty);
        let ParameterSource::Picked { range, guard } = &parameter.source else {
            // A text to be typed cannot be listed, so its range is the empty list.
            return Pick {
                name,
                range: word(Heap::EMPTY_LIST),
                range_type: Type::List(Sort::Text),
                is_bounded: false,
                guard: truth(true),
            };
        };

        let env = Env::outside(self).as_seat(me).in_rule(parameter.site.rule);
        let earlier_parameters = &procedure.parameters[..index];
        let scope = self.condition_scope(earlier_parameters, earlier, &env);
        let is_bounded = procedure.bounded_parameter() == Some(index);
        let options = if is_bounded {
            self.bounds(range, BoundsKind::Several, &scope.env)
        } else {
            self.term(range, &scope.env)
        };
        let options = scope.around(&self.builder, options);

        // What a rule has added to an action is left out while that rule is suspended.
        let is_added = index >= procedure.own_parameters;
        let in_force = if is_added && !is_bounded && parameter.ty.sort().can_be_absent() {
            self.in_force(parameter.site)
        } else {
            truth(true)
        };
        let scope = self.condition_scope(earlier_parameters, earlier, &env);
        let holds = self.condition(guard, &scope.env);
        let holds = scope.around(&self.builder, holds);

        Pick {
            name,
            range: options,
            range_type: range.ty,
            is_bounded,
            guard: self.builder.and(&in_force, &holds),
        }
    }

    /// The conditions under which no ban forbids `me` the move that these picks make.
    pub fn ban_conditions(&mut self, id: ProcedureId, picks: &[Pick], me: &Node) -> Conditions {
        let mut conditions = Conditions::default();
        let question = BanQuestion {
            action: id,
            arguments: &picked_values(picks),
            mover: me,
            asker: None,
            keeps_bans_apart: picks.iter().any(Pick::may_fault),
        };
        self.require_allowed(&question, &mut conditions);
        self.guard_picks(picks, &mut conditions);
        conditions
    }

    /// The conditions under which each pick's options can be worked out. Where bans are not asked,
    /// these keep the picks from the faults that the bans would have.
    pub fn fault_free_conditions(&self, id: ProcedureId, picks: &[Pick]) -> Conditions {
        let builder = &self.builder;
        let site = self.rules.procedures[id.index()].site;
        let mut conditions = Conditions::default();
        for pick in picks.iter().filter(|pick| pick.may_fault()) {
            let with_range = builder.let_in(&pick.range, pick.range_type, |_| truth(true));
            let worked_out = builder.if_else(&pick.guard, &with_range, &truth(true));
            let is_fault_free = builder.catching(&worked_out, &truth(false));
            conditions.safe.push((site, is_fault_free));
        }
        conditions
    }

    /// Lets every ban keep a later pick from a fault. Whether a ban seems risky depends on how much
    /// the optimiser has proved, so it must make no difference.
    fn guard_picks(&self, picks: &[Pick], conditions: &mut Conditions) {
        if let Some(last_risky) = picks.iter().rposition(Pick::may_fault) {
            let later: Vec<_> = picks[last_risky..].iter().map(|pick| pick.name).collect();
            conditions.ask_early_unless_on(&self.builder, &later);
        }
    }

    /// Requires that an action is not suspended, and that none of its bans forbids a move.
    fn require_allowed(&mut self, question: &BanQuestion, conditions: &mut Conditions) {
        let procedure = &self.rules.procedures[question.action.index()];
        let turn_order = self.rules.core.turn_order;
        let shared_at = |index: usize| {
            let ban = &procedure.bans[index];
            if question.keeps_bans_apart || ban.site.rule == turn_order {
                return None;
            }
            ban.shared
        };

        let is_suspended = self.is_action_suspended(procedure);
        self.require_unless_left_out(question, procedure.site, &is_suspended, conditions);
        for part in hook_parts(procedure.bans.len(), &shared_at) {
            match part {
                HookPart::Own(index) => {
                    let mut given = question.arguments.to_vec();
                    given.push(question.mover.clone());
                    let is_forbidden = self.call(FunctionKey::Ban(question.action, index), given);
                    let site = procedure.bans[index].site;
                    self.require_unless_left_out(question, site, &is_forbidden, conditions);
                }
                HookPart::Shared(block) => {
                    let allows = self.call_block_of_bans(BlockJob::AskBans, block, question);
                    conditions.require(&self.builder, procedure.site, &allows, true);
                }
            }
        }
    }

    /// Requires that the ban at `site` does not forbid the move, unless `can` leaves that ban out.
    fn require_unless_left_out(
        &self,
        question: &BanQuestion,
        site: Site,
        is_forbidden: &Node,
        conditions: &mut Conditions,
    ) {
        let Some(asker) = question.asker else {
            conditions.require(&self.builder, site, is_forbidden, false);
            return;
        };
        // `can` takes it to be the player's turn.
        if site.rule != self.rules.core.turn_order {
            let allows = self.allows_asker(site, is_forbidden, asker);
            conditions.require(&self.builder, site, &allows, true);
        }
    }

    /// Whether the ban at `site` lets a move through. A ban that asks `can` leaves out its own
    /// rule's bans.
    fn allows_asker(&self, site: Site, is_forbidden: &Node, asker: &Node) -> Node {
        let builder = &self.builder;
        let is_askers_own = match site.rule {
            Some(rule) => builder.equal(asker, &word(rule.word())),
            None => truth(false),
        };
        builder.or(&is_askers_own, &builder.not(is_forbidden))
    }

    /// Calls the function for a block of shared bans, about one move.
    fn call_block_of_bans(
        &mut self,
        job: BlockJob,
        block: HookBlock,
        question: &BanQuestion,
    ) -> Node {
        let procedure = &self.rules.procedures[question.action.index()];
        let env = Env::outside(self).as_seat(question.mover);
        let scope = self.condition_scope(&procedure.parameters, question.arguments, &env);
        let mut env = self.with_group_locals(procedure, &scope.env);
        if let Some(asker) = question.asker {
            env.asker = asker.clone();
        }
        let call = self.call_block(job, block, &env);
        scope.around(&self.builder, call)
    }

    /// Whether a shared ban lets the move through. `env` is that of its block.
    pub fn shared_ban_allows(&mut self, ban: &Ban, env: &Env) -> Node {
        let is_forbidden = self.ban_stands(None, ban, &env.in_ban(ban.site), BanNotes::Silent);
        self.allows_asker(ban.site, &is_forbidden, &env.asker)
    }

    /// Whether none of an action's bodies is in force. A suspended rule's own actions go with it,
    /// but one that it has only replaced is as it was before.
    fn is_action_suspended(&mut self, procedure: &Procedure) -> Node {
        let mut in_force = Vec::new();
        for body in &procedure.bodies {
            in_force.push(self.in_force(body.site));
        }
        self.builder.not(&self.builder.any_of(&in_force))
    }

    /// The body of the function for one ban, which is given the move's arguments and then `me`.
    pub fn ban_body(&mut self, id: ProcedureId, ban: usize, given: &[Node]) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let count = procedure.picked().count();
        let arguments = &given[..count];
        let me = &given[count];
        let ban = &procedure.bans[ban];
        self.ban_forbids(procedure, ban, arguments, me, BanNotes::Silent)
    }

    /// Whether a ban forbids `me` the move with these arguments.
    fn ban_forbids(
        &mut self,
        procedure: &Procedure,
        ban: &Ban,
        arguments: &[Node],
        me: &Node,
        notes: BanNotes,
    ) -> Node {
        let env = Env::outside(self).as_seat(me).in_ban(ban.site);
        let scope = self.condition_scope(&procedure.parameters, arguments, &env);

        let env = self.with_group_locals(procedure, &scope.env);
        let forbids = self.ban_stands(procedure.action, ban, &env, notes);
        scope.around(&self.builder, forbids)
    }

    fn ban_or_waiver_applies(
        &mut self,
        site: Site,
        guard: &Option<Term>,
        env: &Env,
        notes: BanNotes,
    ) -> Node {
        let mut applies = self.applies(site, guard, &env.in_rule(site.rule));
        if notes == BanNotes::Coverage {
            applies = self.with_coverage(site, applies);
        }
        self.located(site, &applies)
    }

    /// Reads one of the arguments that the host has set for an entry point.
    pub fn host_argument(&self, index: usize) -> Node {
        self.builder
            .load_at(self.plan.slots.arguments, &word(index as Word))
    }

    /// Reads the first `count` of the host's arguments.
    pub fn host_arguments(&self, count: usize) -> Vec<Node> {
        (0..count).map(|index| self.host_argument(index)).collect()
    }

    /// Binds each pick in `body` to the argument that the host has given for it.
    pub fn bind_picks_to_host_arguments(&self, picks: &[Pick], body: &Node) -> Node {
        let names: Vec<_> = picks.iter().map(|pick| pick.name).collect();
        let mut arguments = Vec::new();
        for (index, name) in names.iter().enumerate() {
            arguments.push(self.argument_value(&self.host_argument(index), name.ty));
        }
        self.builder.bind(&names, &arguments, body)
    }
}
