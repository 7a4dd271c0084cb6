//! What makes a move legal: each argument is in its range, and no ban forbids it.
//!
//! Ranges and bans are lowered here in terms of one variable for each argument. The code that
//! offers moves, answers `can` or explains a refusal then binds those variables in its own way.

mod afterwards;
mod can;
mod explain;

use super::conditions::Conditions;
use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, Var, truth, var, word};
use crate::model::{Site, Sort, Type, Word};
use crate::types::{Ban, ParameterSource, Procedure, ProcedureId, Term};
use crate::vm::Heap;

/// A parameter that a player picks, as the optimiser sees it.
#[derive(Clone)]
pub struct Pick {
    /// The variable that stands for the value picked.
    pub name: Var,
    /// The set or list to pick from, in terms of the earlier picks.
    pub range: Node,
    pub range_type: Type,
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

/// Whether a ban and its waivers note that their conditions hold.
#[derive(Clone, Copy, PartialEq)]
enum BanNotes {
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
                guard: truth(true),
            };
        };

        let env = Env::outside(self).as_seat(me).in_rule(parameter.site.rule);
        let earlier_parameters = &procedure.parameters[..index];
        let scope = self.condition_scope(earlier_parameters, earlier, &env);
        let options = self.term(range, &scope.env);
        let options = scope.around(&self.builder, options);

        // What a rule has added to an action is left out while that rule is suspended.
        let is_added = index >= procedure.own_parameters;
        let in_force = if is_added && parameter.ty.sort().can_be_absent() {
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
            guard: self.builder.and(&in_force, &holds),
        }
    }

    /// Each ban's site, and whether it forbids `me` the move with these arguments. The first
    /// stands for the action itself, which is forbidden while it is suspended.
    fn bans(&mut self, id: ProcedureId, arguments: &[Node], me: &Node) -> Vec<(Site, Node)> {
        let procedure = &self.rules.procedures[id.index()];
        let mut bans = vec![(procedure.site, self.is_action_suspended(procedure))];
        for (index, ban) in procedure.bans.iter().enumerate() {
            let mut given = arguments.to_vec();
            given.push(me.clone());
            let is_forbidden = self.call(FunctionKey::Ban(id, index), given);
            bans.push((ban.site, is_forbidden));
        }
        bans
    }

    /// The conditions under which no ban forbids `me` the move with these arguments.
    pub fn ban_conditions(&mut self, id: ProcedureId, arguments: &[Node], me: &Node) -> Conditions {
        let mut conditions = Conditions::default();
        for (site, is_forbidden) in self.bans(id, arguments, me) {
            conditions.require(&self.builder, site, &is_forbidden, false);
        }
        conditions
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

    /// Whether a ban applies to a move, and none of its waivers does.
    fn ban_forbids(
        &mut self,
        procedure: &Procedure,
        ban: &Ban,
        arguments: &[Node],
        me: &Node,
        notes: BanNotes,
    ) -> Node {
        let mut env = Env::outside(self).as_seat(me).in_rule(ban.site.rule);
        env.asker = env.rule.clone();
        let scope = self.condition_scope(&procedure.parameters, arguments, &env);

        let applies = self.ban_or_waiver_applies(ban.site, &ban.guard, &scope.env, notes);
        let mut waivers = Vec::new();
        for (site, guard) in &ban.waivers {
            waivers.push(self.ban_or_waiver_applies(*site, guard, &scope.env, notes));
        }

        let is_waived = self.builder.any_of(&waivers);
        let forbids = self.builder.and(&applies, &self.builder.not(&is_waived));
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
        let arguments = self.host_arguments(picks.len());
        self.builder.bind(&names, &arguments, body)
    }
}
