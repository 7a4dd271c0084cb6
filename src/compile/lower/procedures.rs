//! Places the hooks into their procedures.

use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::Note;
use crate::compile::ir::{Node, NodeKind, default_value, load, nothing, truth, var, word};
use crate::compile::optimise::always_halts;
use crate::model::{Sort, Type};
use crate::types::{Fold, Hook, ParameterSource, ProcedureId, Step, Term, only_warn};

impl Lowerer<'_> {
    pub fn call_procedure(&mut self, id: ProcedureId, arguments: Vec<Node>) -> Node {
        self.call(FunctionKey::Procedure(id), arguments)
    }

    /// The parameters that follow from the others are worked out once, before any hook runs.
    pub fn procedure_body(&mut self, id: ProcedureId, given: &[Node]) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let mut given = given.iter().cloned();
        let values = procedure.parameters.iter().map(|parameter| {
            if parameter.is_derived() {
                None
            } else {
                given.next()
            }
        });
        self.with_derived(id, values.collect(), &Env::outside(self), |it, all| {
            it.hooked(id, procedure.insteads.len(), all)
        })
    }

    /// Gives `body` a value for every parameter, working out each that has none.
    fn with_derived(
        &mut self,
        id: ProcedureId,
        values: Vec<Option<Node>>,
        env: &Env,
        body: impl FnOnce(&mut Self, &[Node]) -> Node,
    ) -> Node {
        let mut env = env.clone();
        let mut all = Vec::new();
        let mut bindings = Vec::new();
        for (parameter, value) in self.rules.procedures[id.index()]
            .parameters
            .iter()
            .zip(values)
        {
            let mut value = match (value, &parameter.source) {
                (Some(value), _) => value,
                (None, ParameterSource::Derived(term)) => self.term(term, &env),
                (None, _) => default_value(parameter.ty),
            };
            if !value.is_atom() {
                let name = self.builder.fresh(parameter.ty);
                bindings.push((name, std::mem::replace(&mut value, var(name))));
            }
            env = env.with(parameter.local, &value);
            all.push(value);
        }
        let body = body(self, &all);
        bindings.iter().rev().fold(body, |body, (name, value)| {
            self.builder.op(NodeKind::Let(*name), [value, &body])
        })
    }

    /// Passes on to the older hook or body. Only what follows an argument that is given anew is worked out again.
    pub fn previous(&mut self, arguments: &[Option<Term>], env: &Env) -> Node {
        let Some((older @ (FunctionKey::Hooked(id, _) | FunctionKey::OldBody(id, _)), site)) =
            env.previous
        else {
            return nothing();
        };
        let mut values = Vec::new();
        let mut has_changed = false;
        for (parameter, argument) in self.rules.procedures[id.index()]
            .parameters
            .iter()
            .zip(arguments)
        {
            has_changed |= argument.is_some();
            values.push(match argument {
                Some(term) => Some(self.term(term, env)),
                None if has_changed && parameter.is_derived() => None,
                None => env.get(parameter.local).cloned(),
            });
        }
        self.with_derived(id, values, &Env::outside(self), |it, all| {
            let steps = [
                it.note(Note::Leave, &[]),
                it.call(older, all.to_vec()),
                it.note(Note::Enter(site), &[]),
            ];
            it.builder.sequence(steps)
        })
    }

    fn naming_parameters(&self, id: ProcedureId, all: &[Node]) -> Env {
        Env::outside(self).with_all(
            self.rules.procedures[id.index()]
                .parameters
                .iter()
                .map(|it| it.local),
            all,
        )
    }

    /// Names the first `count` parameters for a condition, working out those that follow from the ones given.
    /// One that cannot be worked out is blank, so that a ban can forbid the move before that is a fault.
    pub fn with_parameters(
        &mut self,
        id: ProcedureId,
        count: usize,
        given: &[Node],
        env: &Env,
        body: impl FnOnce(&mut Self, &Env) -> Node,
    ) -> Node {
        let (mut env, mut given, mut derived) = (env.clone(), given.iter(), Vec::new());
        for parameter in &self.rules.procedures[id.index()].parameters[..count] {
            let value = match &parameter.source {
                ParameterSource::Derived(term) => {
                    let name = self.builder.fresh(parameter.ty);
                    let value = self.term(term, &env);
                    derived.push((
                        name,
                        self.builder.catching(&value, &default_value(parameter.ty)),
                    ));
                    var(name)
                }
                _ => given
                    .next()
                    .cloned()
                    .unwrap_or_else(|| default_value(parameter.ty)),
            };
            env = env.with(parameter.local, &value);
        }
        let body = body(self, &env);
        derived.iter().rev().fold(body, |body, (name, value)| {
            self.builder.op(NodeKind::Let(*name), [value, &body])
        })
    }

    pub fn with_all_parameters(
        &mut self,
        id: ProcedureId,
        given: &[Node],
        env: &Env,
        body: impl FnOnce(&mut Self, &Env) -> Node,
    ) -> Node {
        self.with_parameters(
            id,
            self.rules.procedures[id.index()].parameters.len(),
            given,
            env,
            body,
        )
    }

    /// Runs a hook if it applies, and else `otherwise`.
    fn hook(&mut self, hook: &Hook, env: &Env, otherwise: impl FnOnce(&mut Self) -> Node) -> Node {
        let env = env.in_rule(hook.site.rule);
        let (applies, body) = (
            self.applies(hook.site, &hook.guard, &env),
            self.steps(&hook.body, &env),
        );
        let body = self.credited(hook.site, body);
        let otherwise = if applies.word() == Some(1) {
            nothing()
        } else {
            otherwise(self)
        };
        let applies = self.gated(hook.site, applies);
        self.located(
            hook.site,
            &self.builder.if_else(&applies, &body, &otherwise),
        )
    }

    /// An `after` hook of a procedure that has no parameters, without the procedure.
    pub fn lone_hook(&mut self, hook: &Hook) -> Node {
        self.hook(hook, &Env::outside(self), |_| nothing())
    }

    /// `all` has a value for every parameter.
    pub fn hooked(&mut self, id: ProcedureId, insteads: usize, all: &[Node]) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let env = self.naming_parameters(id, all);
        if let Some(older) = insteads.checked_sub(1) {
            let previous = FunctionKey::Hooked(id, older);
            let hook = &procedure.insteads[older];
            let overruled = self.overruled(procedure, older, &env);
            let env = Env {
                previous: Some((previous, hook.site)),
                ..env
            };
            let hooked = self.hook(hook, &env, |it| it.call(previous, all.to_vec()));
            return self.builder.sequence([overruled, hooked]);
        }
        let mut steps = vec![self.body(id, procedure.bodies.len() - 1, all, &env)];
        let ends_round = id == self.rules.core.win;
        if ends_round {
            steps.extend([
                self.write(self.rules.core.winners, &[], &all[0]),
                self.note(Note::Won, &[&all[0]]),
            ]);
        }
        for hook in &procedure.afters {
            steps.push(
                self.unless_only_warning(&hook.body, |it| it.hook(hook, &env, |_| nothing())),
            );
        }
        if ends_round {
            steps.push(Node::new(NodeKind::Halt, Vec::new()));
        }
        self.builder.sequence(steps)
    }

    fn body(&mut self, id: ProcedureId, version: usize, given: &[Node], env: &Env) -> Node {
        let body = &self.rules.procedures[id.index()].bodies[version];
        match version
            .checked_sub(1)
            .map(|older| FunctionKey::OldBody(id, older))
        {
            Some(older) => self.hook(
                body,
                &Env {
                    previous: Some((older, body.site)),
                    ..env.clone()
                },
                |it| it.call(older, given.to_vec()),
            ),
            None => {
                let steps = self.steps(&body.body, &env.in_rule(body.site.rule));
                // A rule's own action is that rule at work. Its other procedures work for whoever calls them.
                let is_action = self.rules.procedures[id.index()].action.is_some();
                if is_action && body.site.rule.is_some() {
                    self.credited(body.site, steps)
                } else {
                    steps
                }
            }
        }
    }

    pub fn old_body(&mut self, id: ProcedureId, version: usize, all: &[Node]) -> Node {
        self.body(id, version, all, &self.naming_parameters(id, all))
    }

    /// A hook that only warns is left out where nobody would hear it, so it may not stop play by a fault either.
    fn unless_only_warning(
        &mut self,
        body: &[Step],
        lower: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        if !only_warn(body) {
            return lower(self);
        }
        if !self.mode.warns {
            return nothing();
        }
        let hook = lower(self);
        self.builder.catching(&hook, &nothing())
    }

    /// Every `when`, newest first.
    pub fn judge(&mut self) -> Node {
        let steps: Vec<_> = (0..self.rules.whens.len())
            .rev()
            .map(|id| self.unless_only_warning(&self.rules.whens[id].body, |it| it.when(id)))
            .collect();
        self.builder.sequence(steps)
    }

    /// A condition about `me` is looked at for each player in turn, starting with the one who moved.
    fn when(&mut self, id: usize) -> Node {
        let (when, me) = (&self.rules.whens[id], self.plan.slots.me);
        if !self.rules.is_about_me(when, self.suspends) {
            return self.watch(id, &word(0), &load(me), &nothing());
        }
        let seat = self.builder.fresh(Type::PLAYER);
        let step = self.watch(
            id,
            &var(seat),
            &var(seat),
            &self.builder.store(me, &var(seat)),
        );
        let (b, players) = (&self.builder, self.builder.every(Sort::Player));
        let each = b.let_in(&load(me), Type::PLAYER, |mover| {
            let in_turn = Node::new(NodeKind::StartingWith, vec![players.clone(), mover.clone()]);
            b.sequence([
                b.op(NodeKind::For(seat), [&in_turn, &step]),
                b.store(me, mover),
            ])
        });
        // The order matters only once the condition holds for somebody.
        let test = if let NodeKind::At(_) = step.kind {
            &step.children[0]
        } else {
            &step
        };
        match &test.children[..] {
            [holds, _, otherwise]
                if test.kind == NodeKind::If
                    && otherwise.is_nothing()
                    && holds.effects.is_pure() =>
            {
                self.located(
                    when.site,
                    &b.when(
                        &b.fold_of(Fold::Any, seat, &players, &truth(true), holds),
                        &each,
                    ),
                )
            }
            _ => each,
        }
    }

    /// One look at a `when`. `key` picks what it remembers, and `first` runs before its body.
    fn watch(&mut self, id: usize, key: &Node, me: &Node, first: &Node) -> Node {
        let when = &self.rules.whens[id];
        let env = Env::outside(self).as_seat(me).in_rule(when.site.rule);
        let each = when.each.as_ref().map(|each| self.each(each, &env));
        let inner = each.as_ref().map_or(&env, |(.., inner)| inner);
        let in_force = self.in_force(when.site);
        let condition = self.term(&when.condition, inner);
        let holds = self.builder.and(&in_force, &condition);
        // A suspended rule still forgets a condition that is no longer true, but nothing that it asks is a fault.
        let still_holds = self.builder.catching(&condition, &truth(true));
        let body = self.steps(&when.body, inner);
        // One that always ends the round cannot have held before.
        let remembers = !always_halts(&body);
        // One that has not become true since it was last looked at does not count as applying.
        let (holds, passed) = match self.is_gauged(when.site) {
            true => (self.gated(when.site, holds), nothing()),
            false => (holds, self.note(Note::Passed(when.site), &[])),
        };
        let body = self.credited(
            when.site,
            self.builder.sequence([passed, first.clone(), body]),
        );
        let (b, slot) = (&self.builder, self.plan.whens[id]);
        let (held, remember) = (b.load_at(slot, key), |now: &Node| {
            b.op(NodeKind::Store(slot), [key, now])
        });
        let step = match &each {
            None if remembers => {
                let looked_at = b.if_else(
                    &holds,
                    &b.when(
                        &b.equal(&held, &word(0)),
                        &b.sequence([remember(&word(1)), body]),
                    ),
                    &remember(&word(0)),
                );
                b.if_else(
                    &in_force,
                    &looked_at,
                    &b.when(&b.not(&still_holds), &remember(&word(0))),
                )
            }
            None => b.when(&holds, &body),
            Some((member, source, _)) => {
                let (all, first) = if source.kind == NodeKind::StartingWith {
                    (&source.children[0], source.children.get(1))
                } else {
                    (source, None)
                };
                let ty = Type::Set(member.ty.sort());
                let looked_at = b.let_in(&b.filter(*member, all, &holds), ty, |now| {
                    b.let_in(&b.difference(now, &held), ty, |new| {
                        let new = first.map_or(new.clone(), |first| {
                            Node::new(NodeKind::StartingWith, vec![new.clone(), first.clone()])
                        });
                        b.sequence([remember(now), b.op(NodeKind::For(*member), [&new, &body])])
                    })
                });
                let still_held = b.filter(
                    *member,
                    &b.intersection(&b.catching(all, &held), &held),
                    &still_holds,
                );
                b.if_else(&in_force, &looked_at, &remember(&still_held))
            }
        };
        self.located(when.site, &step)
    }
}
