//! Looks at each `when`, and runs the body of any whose condition has become true.
//!
//! A `when` remembers whether its condition held at the last look, so that it fires only on a
//! change. One that goes through a set remembers the members for which it held, and one that is
//! about `me` remembers separately for each seat.

use crate::compile::Note;
use crate::compile::ir::{Node, NodeKind, Slot, Var, load, nothing, truth, var, word};
use crate::compile::lower::{Env, Lowerer};
use crate::compile::optimise::Builder;
use crate::model::{Sort, Type};
use crate::types::{Fold, When};

/// The lowered pieces of a `when`.
struct WhenCode {
    /// Whether its rule is not suspended.
    in_force: Node,
    /// Whether it is in force and its condition holds.
    holds: Node,
    /// The condition as it is asked while the rule is suspended. The rule still forgets a condition
    /// that is no longer true, but nothing that it asks is a fault.
    still_holds: Node,
    body: Node,
    /// Whether the body always ends the round.
    always_halts: bool,
}

/// Where a `when` remembers what held at the last look.
struct WhenMemory {
    slot: Slot,
    /// The seat, for a `when` that is about `me`, and otherwise 0.
    key: Node,
}

impl WhenMemory {
    fn load(&self, builder: &Builder) -> Node {
        builder.load_at(self.slot, &self.key)
    }

    fn store(&self, builder: &Builder, value: &Node) -> Node {
        builder.op(NodeKind::Store(self.slot), [&self.key, value])
    }
}

impl Lowerer<'_> {
    /// Looks at every `when`, newest first.
    pub fn judge_whens(&mut self) -> Node {
        let mut steps = Vec::new();
        for (index, when) in self.rules.whens.iter().enumerate().rev() {
            let lower = |lowerer: &mut Self| lowerer.judge_when(index);
            steps.push(self.keep_warnings_harmless(&when.body, &lower));
        }
        self.builder.sequence(steps)
    }

    fn judge_when(&mut self, index: usize) -> Node {
        let when = &self.rules.whens[index];
        let slot = self.plan.whens[index];
        if self.rules.is_about_me(when, self.suspends) {
            return self.look_for_each_seat(when, slot);
        }
        let memory = WhenMemory { slot, key: word(0) };
        self.look_at_when(when, &memory, &load(self.plan.slots.me), nothing())
    }

    /// Looks at a `when` that is about `me` for each player, starting with the one who moved.
    ///
    /// ```text
    /// let mover = me
    /// for seat in players starting with mover { look, and if it fires { me = seat; body } }
    /// me = mover
    /// ```
    fn look_for_each_seat(&mut self, when: &When, slot: Slot) -> Node {
        let me = self.plan.slots.me;
        let seat = self.builder.fresh(Type::PLAYER);
        let key = var(seat);
        let memory = WhenMemory { slot, key };
        let set_me = self.builder.store(me, &var(seat));
        let look = self.look_at_when(when, &memory, &var(seat), set_me);

        let builder = &self.builder;
        let players = builder.every(Sort::Player);
        let look_in_turn = builder.let_in(&load(me), Type::PLAYER, |mover| {
            let seats = Node::new(NodeKind::StartingWith, vec![players.clone(), mover.clone()]);
            let each_seat = builder.op(NodeKind::For(seat), [&seats, &look]);
            builder.sequence([each_seat, builder.store(me, mover)])
        });

        // The order matters only once the condition holds for somebody, and the optimiser can do
        // more with a question that has no order.
        let Some(holds) = pure_precondition(builder, &look) else {
            return look_in_turn;
        };
        let holds_for_any = builder.fold_of(Fold::Any, seat, &players, &truth(true), &holds);
        self.located(when.site, &builder.when(&holds_for_any, &look_in_turn))
    }

    /// One look at a `when`, on behalf of `me`. If it fires, `prologue` runs before its body.
    fn look_at_when(
        &mut self,
        when: &When,
        memory: &WhenMemory,
        me: &Node,
        prologue: Node,
    ) -> Node {
        let env = Env::outside(self).as_seat(me).in_rule(when.site.rule);
        let look = match &when.each {
            Some(iteration) => {
                let each = self.iteration(iteration, &env);
                let code = self.when_code(when, &each.env, prologue);
                code.fire_for_new_members(&self.builder, memory, each.member, &each.source)
            }
            None => {
                let code = self.when_code(when, &env, prologue);
                code.fire_if_newly_true(&self.builder, memory)
            }
        };
        self.located(when.site, &look)
    }

    fn when_code(&mut self, when: &When, env: &Env, prologue: Node) -> WhenCode {
        let in_force = self.in_force(when.site);
        let condition = self.term(&when.condition, env);
        let mut holds = self.builder.and(&in_force, &condition);
        let still_holds = self.builder.catching(&condition, &truth(true));
        let steps = self.steps(&when.body, env);
        let always_halts = steps.always_halts;

        // A covered condition is noted whenever it holds. Any other counts as applying only when
        // it has become true since the last look.
        let mut body = Vec::new();
        if self.is_covered(when.site) {
            let watch = self.watch_parts(when.site, Some(&when.condition), env);
            let noted = self.with_coverage(when.site, holds);
            holds = self.builder.sequence([watch, noted]);
        } else {
            body.push(self.note(Note::Passed(when.site), &[]));
        }
        body.extend([prologue, steps]);
        let body = self.credited(when.site, self.builder.sequence(body));

        WhenCode {
            in_force,
            holds,
            still_holds,
            body,
            always_halts,
        }
    }
}

impl WhenCode {
    /// The look at a `when` that has a single condition.
    ///
    /// ```text
    /// if in force {
    ///     if holds { if not held { held = yes; body } } else { held = no }
    /// } else if not still_holds { held = no }
    /// ```
    fn fire_if_newly_true(&self, builder: &Builder, memory: &WhenMemory) -> Node {
        // A `when` that always ends the round cannot have held before.
        if self.always_halts {
            return builder.when(&self.holds, &self.body);
        }
        let remember = memory.store(builder, &truth(true));
        let forget = memory.store(builder, &truth(false));

        let is_new = builder.equal(&memory.load(builder), &truth(false));
        let fire = builder.sequence([remember, self.body.clone()]);
        let fire_if_new = builder.when(&is_new, &fire);
        let if_in_force = builder.if_else(&self.holds, &fire_if_new, &forget);
        let if_suspended = builder.when(&builder.not(&self.still_holds), &forget);
        builder.if_else(&self.in_force, &if_in_force, &if_suspended)
    }

    /// The look at a `when` that has a condition for each member of a set.
    ///
    /// ```text
    /// if in force {
    ///     let now = {member in source where holds}
    ///     let new = now - held
    ///     held = now
    ///     for member in new { body }
    /// } else { held = {member in source & held where still_holds} }
    /// ```
    fn fire_for_new_members(
        &self,
        builder: &Builder,
        memory: &WhenMemory,
        member: Var,
        source: &Node,
    ) -> Node {
        let held = memory.load(builder);
        let members = without_order(source);
        let ty = Type::Set(member.ty.sort());

        let holding = builder.filter(member, members, &self.holds);
        let if_in_force = builder.let_in(&holding, ty, |now| {
            builder.let_in(&builder.difference(now, &held), ty, |new| {
                let remember = memory.store(builder, now);
                let new = in_order_of(source, new);
                let fire = builder.op(NodeKind::For(member), [&new, &self.body]);
                builder.sequence([remember, fire])
            })
        });

        let members_or_held = builder.catching(members, &held);
        let held_members = builder.intersection(&members_or_held, &held);
        let still_held = builder.filter(member, &held_members, &self.still_holds);
        let if_suspended = memory.store(builder, &still_held);
        builder.if_else(&self.in_force, &if_in_force, &if_suspended)
    }
}

/// The set that a loop's source goes through, whichever member it starts with.
fn without_order(source: &Node) -> &Node {
    if source.kind == NodeKind::StartingWith {
        &source.children[0]
    } else {
        source
    }
}

/// A source that goes through `members`, starting where `source` does.
fn in_order_of(source: &Node, members: &Node) -> Node {
    if source.kind != NodeKind::StartingWith {
        return members.clone();
    }
    let first = &source.children[1];
    Node::new(NodeKind::StartingWith, vec![members.clone(), first.clone()])
}

/// The condition of a statement that is no more than `if condition { .. }`, if it is pure.
fn pure_precondition(builder: &Builder, statement: &Node) -> Option<Node> {
    let inner = match statement.kind {
        NodeKind::At(_) => &statement.children[0],
        _ => statement,
    };
    let (NodeKind::If, [condition, then, otherwise]) = (&inner.kind, &inner.children[..]) else {
        return None;
    };
    if !condition.effects.is_pure() {
        return None;
    }
    // The builder turns `if not c { .. }` round, so either arm may be the empty one.
    if otherwise.is_nothing() {
        return Some(condition.clone());
    }
    then.is_nothing().then(|| builder.not(condition))
}
