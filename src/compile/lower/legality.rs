//! Whether a move is legal, and why not.

use super::conditions::Conditions;
use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, Var, default_value, load, nothing, truth, var, word};
use crate::compile::{Note, Purpose};
use crate::model::{NONE, Site, Sort, Type, Word};
use crate::types::{Ban, Fold, ParameterSource, Procedure, ProcedureId, Role, Term};

/// A parameter that a player picks, as the optimiser sees it.
#[derive(Clone)]
pub struct Pick {
    pub name: Var,
    pub range: Node,
    pub range_type: Type,
    /// Where it fails, the parameter is absent.
    pub guard: Node,
}

impl Pick {
    /// A ban on what has been picked before it is then asked first, and keeps it from the fault.
    pub fn may_fault(&self) -> bool {
        self.range.effects.may_fault || self.guard.effects.may_fault
    }
}

impl Lowerer<'_> {
    /// Each range and guard is in terms of the picks before it. A text to be typed has an empty list for its range.
    pub fn picks(&mut self, id: ProcedureId, me: &Node) -> Vec<Pick> {
        let mut picks: Vec<Pick> = Vec::new();
        for (at, parameter) in self.rules.procedures[id.index()]
            .parameters
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_derived())
        {
            let earlier: Vec<_> = picks.iter().map(|pick| var(pick.name)).collect();
            let env = Env::outside(self).as_seat(me).in_rule(parameter.site.rule);
            let name = self.builder.fresh(parameter.ty);
            picks.push(match &parameter.source {
                ParameterSource::Picked { range, guard } => Pick {
                    name,
                    range: self
                        .with_parameters(id, at, &earlier, &env, |it, env| it.term(range, env)),
                    range_type: range.ty,
                    guard: {
                        // What a rule has added to an action is left out while that rule is suspended.
                        let is_added = at >= self.rules.procedures[id.index()].own_parameters
                            && parameter.ty.sort().can_be_absent();
                        let in_force = if is_added {
                            self.in_force(parameter.site)
                        } else {
                            truth(true)
                        };
                        let holds = self.with_parameters(id, at, &earlier, &env, |it, env| {
                            it.condition(guard, env)
                        });
                        self.builder.and(&in_force, &holds)
                    },
                },
                _ => Pick {
                    name,
                    range: word(0),
                    range_type: Type::List(Sort::Text),
                    guard: truth(true),
                },
            });
        }
        picks
    }

    pub fn ban_body(&mut self, id: ProcedureId, ban: usize, given: &[Node]) -> Node {
        let ban = &self.rules.procedures[id.index()].bans[ban];
        given.split_last().map_or(truth(false), |(me, given)| {
            self.forbids(id, ban, given, me, |_, _, holds| holds)
        })
    }

    /// `watch` is given each condition, with its place.
    fn forbids(
        &mut self,
        id: ProcedureId,
        ban: &Ban,
        given: &[Node],
        me: &Node,
        watch: fn(&mut Self, Site, Node) -> Node,
    ) -> Node {
        let env = Env::outside(self).as_seat(me).in_rule(ban.site.rule);
        self.with_all_parameters(
            id,
            given,
            &Env {
                asker: env.rule.clone(),
                ..env
            },
            |it, env| {
                let mut part = |site: Site, guard| {
                    let applies = it.applies(site, guard, &env.in_rule(site.rule));
                    let applies = watch(it, site, applies);
                    it.located(site, &applies)
                };
                let forbidden = part(ban.site, &ban.guard);
                let waivers: Vec<_> = ban
                    .waivers
                    .iter()
                    .map(|(site, guard)| part(*site, guard))
                    .collect();
                it.builder
                    .and(&forbidden, &it.builder.not(&it.builder.any_of(&waivers)))
            },
        )
    }

    /// A suspended rule's own actions go with it, but one that it has only replaced is as it was before.
    fn has_body_in_force(&mut self, procedure: &Procedure) -> Node {
        let in_force = Vec::from_iter(procedure.bodies.iter().map(|body| self.in_force(body.site)));
        self.builder.any_of(&in_force)
    }

    /// Each ban's site, and whether it forbids the move.
    pub fn bans(&mut self, id: ProcedureId, given: &[Node], me: &Node) -> Vec<(Site, Node)> {
        let procedure = &self.rules.procedures[id.index()];
        let in_force = self.has_body_in_force(procedure);
        let mut bans = vec![(procedure.site, self.builder.not(&in_force))];
        for (at, ban) in procedure.bans.iter().enumerate() {
            bans.push((
                ban.site,
                self.call(
                    FunctionKey::Ban(id, at),
                    [given, std::slice::from_ref(me)].concat(),
                ),
            ));
        }
        bans
    }

    /// Whether the player has a legal move of one of those actions, were it their turn.
    pub fn can(
        &mut self,
        player: &Node,
        actions: &[(ProcedureId, Option<Term>)],
        env: &Env,
    ) -> Node {
        let mut possible = Vec::new();
        for (id, condition) in actions {
            let picks = self.picks(*id, player);
            let given: Vec<_> = picks.iter().map(|pick| var(pick.name)).collect();
            let inner = Env {
                mover: Some(player.clone()),
                ..env.clone()
            };
            let wanted = self
                .with_all_parameters(*id, &given, &inner, |it, env| it.condition(condition, env));
            let mut conditions = Conditions::default();
            conditions.require(
                &self.builder,
                self.rules.procedures[id.index()].site,
                &wanted,
                true,
            );
            for (site, forbidden) in self.bans(*id, &given, player) {
                let is_own = site.rule.map_or(truth(false), |rule| {
                    self.builder.equal(&env.asker, &word(rule.word()))
                });
                if site.rule != self.rules.core.turn_order {
                    conditions.require(
                        &self.builder,
                        site,
                        &self.builder.or(&is_own, &self.builder.not(&forbidden)),
                        true,
                    );
                }
            }
            let risky = conditions.risky(&self.builder);
            let mut tests = Vec::from_iter(conditions.safe.into_iter().map(|(_, test)| test));
            // Each test is made as soon as all that it mentions has been picked.
            let tests_early = self.builder.optimised || picks.iter().any(Pick::may_fault);
            let may_move_up = |test: &Node| {
                tests_early && test.effects.is_pure() && test.effects.lookahead_writes == 0
            };
            let legal = picks.iter().rev().fold(risky, |later, pick| {
                let here =
                    tests.extract_if(.., |test| test.mentions(pick.name) || !may_move_up(test));
                let legal = self.builder.all(&Vec::from_iter(here.chain([later])));
                let some =
                    self.builder
                        .fold_of(Fold::Any, pick.name, &pick.range, &truth(true), &legal);
                match pick.guard.word() {
                    Some(1) => some,
                    _ => self.builder.if_else(
                        &pick.guard,
                        &some,
                        &self.builder.substitute(&legal, pick.name, &word(NONE)),
                    ),
                }
            });
            possible.push(self.builder.and(&self.builder.all(&tests), &legal));
        }
        let can = self.builder.any_of(&possible);
        // The question is about a turn of the player's own, so no other has just ended.
        let just_moved = self.rules.core.just_moved;
        let is_misled = self.timing.whens_look_back
            && can.effects.reads & self.plan.arrays[just_moved.index()].slot().parts != 0;
        if !is_misled {
            return can;
        }
        let forget = self.write(just_moved, &[], &word(NONE));
        Node::new(NodeKind::Lookahead { is_trial: false }, vec![forget, can])
    }

    pub fn afterwards(&mut self, action: ProcedureId, value: &Term, env: &Env) -> Node {
        let parameters = self.rules.procedures[action.index()].picked();
        let given = parameters
            .map(|parameter| {
                env.get(parameter.local)
                    .cloned()
                    .unwrap_or_else(|| default_value(parameter.ty))
            })
            .collect();
        let (me, mover, the_move) = (
            self.plan.slots.me,
            env.mover.clone().unwrap_or(env.me.clone()),
            self.call_procedure(action, given),
        );
        let counted = self.record_imagined(value);
        // Whether the turn goes on is for this move to say.
        let afresh = self.write(self.rules.core.turn_continues, &[], &truth(false));
        let the_move = self.builder.sequence([afresh, the_move, counted]);
        let is_condition = value.ty == Type::TRUTH;
        self.pinned(&env.me, Type::PLAYER, |it, seat| {
            let (value, b) = (it.term(value, &env.as_seat(seat)), &it.builder);
            // Only a whole move shows every secret that it reads.
            let may_suppose = b.optimised
                && it.mode.purpose < Purpose::Tracing
                && mover.effects.reads & the_move.effects.writes == 0;
            let imagined = || {
                let steps = b.sequence([b.store(me, &mover), the_move.clone()]);
                Node::new(
                    NodeKind::Lookahead { is_trial: false },
                    vec![steps, value.clone()],
                )
            };
            if !may_suppose {
                return imagined();
            }
            let movers_move = b.replace(&the_move, &[(load(me), mover.clone())]);
            if let Some(supposed) = b.trial_lookahead(&movers_move, &value) {
                return supposed;
            }
            if is_condition && let Some(may_hold) = b.trial_of_first_tests(&movers_move, &value) {
                return b.and(&may_hold, &imagined());
            }
            imagined()
        })
    }

    /// The host's arguments.
    pub fn arguments(&self, count: usize) -> Vec<Node> {
        (0..count)
            .map(|at| {
                self.builder
                    .load_at(self.plan.slots.arguments, &word(at as Word))
            })
            .collect()
    }

    /// Names each pick for the argument that the host has given.
    pub fn given_arguments(&self, picks: &[Pick], body: Node) -> Node {
        self.builder.bind(
            &Vec::from_iter(picks.iter().map(|pick| pick.name)),
            &self.arguments(picks.len()),
            &body,
        )
    }

    /// Notes each ban whose condition holds, then the waivers that lift it, or else that it stands.
    fn reasons(&mut self, id: ProcedureId, given: &[Node], me: &Node) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let in_force = self.has_body_in_force(procedure);
        let note = self.note(Note::Banned(procedure.site), &[]);
        let mut reasons = vec![self.builder.when(&self.builder.not(&in_force), &note)];
        for ban in &procedure.bans {
            let forbidden = self.forbids(id, ban, given, me, Self::gated);
            // Listing the moves has already met any fault that counts.
            let forbidden = self.builder.catching(&forbidden, &truth(false));
            let note = self.note(Note::Banned(ban.site), &[]);
            reasons.push(self.located(ban.site, &self.builder.when(&forbidden, &note)));
        }
        // Asides are listed only when they are asked for, so their faults are met here.
        if procedure.role == Role::Aside {
            let mut conditions = Conditions::default();
            for (site, forbidden) in self.bans(id, given, me) {
                conditions.require(&self.builder, site, &forbidden, false);
            }
            let safe = self.builder.all(&Vec::from_iter(
                conditions.safe.iter().map(|(_, test)| test.clone()),
            ));
            reasons.push(self.builder.when(
                &self.builder.and(&safe, &conditions.risky(&self.builder)),
                &nothing(),
            ));
        }
        self.builder.sequence(reasons)
    }

    /// Notes the first argument that is out of range, or else every ban.
    pub fn explain(&mut self, id: ProcedureId) -> Node {
        let me = load(self.plan.slots.me);
        let picks = self.picks(id, &me);
        let given: Vec<_> = picks.iter().map(|pick| var(pick.name)).collect();
        let mut body = self.reasons(id, &given, &me);
        for (at, pick) in picks
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, pick)| pick.name.ty != Type::TEXT)
        {
            let (note, b, other) = (
                self.note(Note::OutOfRange(at), &[]),
                &self.builder,
                self.builder.fresh(pick.name.ty),
            );
            let within = b.fold_of(
                Fold::Any,
                other,
                &pick.range,
                &truth(true),
                &b.equal(&var(other), &given[at]),
            );
            let mut fits = b.if_else(&pick.guard, &within, &b.is_none(&given[at]));
            // The moves were listed, so a range that faults belongs to an action that a ban has ruled out.
            if self.rules.procedures[id.index()].role == Role::Action {
                fits = b.catching(&fits, &truth(true));
            }
            body = b.if_else(&fits, &body, &note);
        }
        let body = self.given_arguments(&picks, body);
        self.located(self.rules.procedures[id.index()].site, &body)
    }
}
