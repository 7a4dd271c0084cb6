//! `on_turn_of`: what a player's next turn would find, if nobody moved before it.

use std::collections::HashSet;

use super::stores::lasting_a_turn;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, load, truth, var, word};
use crate::model::Type;
use crate::types::{
    Builtin, Hook, Primitive, Rules, StepKind, StoreId, Target, Term, TermKind, Uses,
};

/// Something that happens as one turn gives way to the next.
#[derive(Clone, Copy)]
enum Change<'r> {
    AfterEnd(&'r Hook),
    Restart(StoreId),
    AfterStart(&'r Hook),
    /// A `when`, or a hook that decides how the turn passes. It cannot be run on its own.
    Other,
}

/// A change, with what it depends on and what it alters.
struct Traced<'r> {
    change: Change<'r>,
    reads: HashSet<StoreId>,
    writes: HashSet<StoreId>,
    can_be_run: bool,
}

impl<'r> Traced<'r> {
    /// `done` leaves out the moves that it only asks about, and `used` does not.
    fn new(rules: &Rules, change: Change<'r>, used: &Uses, done: &Uses) -> Traced<'r> {
        let mut writes = HashSet::new();
        for step in &done.steps {
            match step.kind {
                StepKind::Set(Target::Var(id, _), _) => writes.extend([id]),
                StepKind::Effect(
                    Primitive::Put | Primitive::Remove | Primitive::Make | Primitive::Shuffle,
                    _,
                ) => writes.extend(zones(rules)),
                _ => {}
            }
        }
        if let Change::Restart(id) = change {
            writes.insert(id);
        }
        // The question itself says whose turn it is.
        writes.remove(&rules.core.turn);
        writes.remove(&rules.core.turn_continues);
        let asks_again = used
            .terms
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Builtin(Builtin::OnTurnOf, _)));
        let can_be_run =
            !matches!(change, Change::Other) && !asks_again && !used.is_unforeseeable();
        Traced {
            change,
            reads: stores_read(used),
            writes,
            can_be_run,
        }
    }

    fn of_hook(rules: &Rules, change: Change<'r>, hook: &Hook) -> Traced<'r> {
        Traced::new(
            rules,
            change,
            &rules.uses(&hook.guard, &hook.body),
            &rules.uses_for_real(&hook.guard, &hook.body),
        )
    }
}

fn zones(rules: &Rules) -> impl Iterator<Item = StoreId> {
    rules
        .store_ids()
        .filter(|id| rules.stores[id.index()].holds.is_some())
}

fn stores_read(uses: &Uses) -> HashSet<StoreId> {
    let mut stores = HashSet::new();
    for term in &uses.terms {
        if let TermKind::Store(id, _) = *term.kind {
            stores.insert(id);
        }
    }
    stores
}

/// In the order in which they happen.
fn changes_between_turns(rules: &Rules) -> Vec<Traced<'_>> {
    let end_turn = &rules.procedures[rules.core.end_turn.index()];
    let start_turn = &rules.procedures[rules.core.start_turn.index()];
    let mut changes = Vec::new();
    for procedure in [end_turn, start_turn] {
        for hook in procedure.bodies.iter().chain(&procedure.insteads) {
            changes.push(Traced::of_hook(rules, Change::Other, hook));
        }
    }
    for hook in &end_turn.afters {
        changes.push(Traced::of_hook(rules, Change::AfterEnd(hook), hook));
    }
    let whens = rules.uses_of_whens();
    changes.push(Traced::new(rules, Change::Other, &whens, &whens));
    for id in lasting_a_turn(rules) {
        let start = rules.uses(&rules.stores[id.index()].start, &[]);
        changes.push(Traced::new(
            rules,
            Change::Restart(id),
            &start,
            &rules.uses([], &[]),
        ));
    }
    for hook in &start_turn.afters {
        changes.push(Traced::of_hook(rules, Change::AfterStart(hook), hook));
    }
    changes
}

/// The changes that have a say in the condition. There are none to be had if one of those cannot be run.
fn changes_behind<'r>(rules: &'r Rules, condition: &Term) -> Option<Vec<Change<'r>>> {
    let mut changes = changes_between_turns(rules);
    let mut needed = stores_read(&rules.uses([condition], &[]));
    needed.insert(rules.core.suspended);
    while let Some(traced) = changes
        .iter()
        .find(|it| !it.writes.is_disjoint(&needed) && !it.reads.is_subset(&needed))
    {
        needed.extend(&traced.reads);
    }
    changes.retain(|traced| !traced.writes.is_disjoint(&needed));
    if changes.iter().any(|traced| !traced.can_be_run) {
        return None;
    }
    Some(changes.iter().map(|traced| traced.change).collect())
}

impl Lowerer<'_> {
    /// What cannot be foreseen may hold. That includes a turn beyond the one asked about, or the asking might never end.
    pub fn on_turn_of(&mut self, player: &Term, condition: &Term, env: &Env) -> Node {
        let core = self.rules.core;
        let player = self.term(player, env);
        let Some(changes) = changes_behind(self.rules, condition) else {
            return self.builder.sequence([player, truth(true)]);
        };
        let me = self.plan.slots.me;
        let foreseeing = self.plan.slots.foreseeing;
        self.pinned(&player, Type::PLAYER, |it, player| {
            let arrive = it.pinned(&load(me), Type::PLAYER, |it, mover| {
                let steps = [
                    it.builder.store(foreseeing, &truth(true)),
                    it.pass_turns(player, &changes),
                    it.builder.store(me, mover),
                    it.write(core.turn, &[], player),
                    it.write(core.turn_continues, &[], &truth(false)),
                ];
                it.builder.sequence(steps)
            });
            let holds = it.term(condition, env);
            let foreseen = Node::new(NodeKind::Lookahead { is_trial: false }, vec![arrive, holds]);
            it.builder.or(&load(foreseeing), &foreseen)
        })
    }

    /// Ends this turn, and each after it, until the player's has started.
    fn pass_turns(&mut self, player: &Node, changes: &[Change]) -> Node {
        let turn = self.read(self.rules.core.turn, &[]);
        let playing = self.read(self.rules.core.playing, &[]);
        let seat = self.builder.fresh(Type::PLAYER);
        let next = self
            .builder
            .op(NodeKind::Next, [&var(seat), &playing, &word(1)]);
        let pass = self.pinned(&next, Type::PLAYER, |it, next| {
            it.pass_turn(&var(seat), next, changes)
        });
        self.builder.let_in(&turn, Type::PLAYER, |first| {
            let is_on_the_way = self.builder.or(
                &self.builder.equal(&var(seat), first),
                &self.builder.not(&self.builder.equal(&turn, player)),
            );
            let seats = Node::new(NodeKind::StartingWith, vec![playing.clone(), first.clone()]);
            self.builder.op(
                NodeKind::For(seat),
                [&seats, &self.builder.when(&is_on_the_way, &pass)],
            )
        })
    }

    fn pass_turn(&mut self, seat: &Node, next: &Node, changes: &[Change]) -> Node {
        let me = self.plan.slots.me;
        let mut ending = vec![
            self.builder.store(me, seat),
            self.write(self.rules.core.turn, &[], next),
        ];
        let mut starting = vec![self.builder.store(me, next)];
        for &change in changes {
            match change {
                Change::AfterEnd(hook) => ending.push(self.lone_hook(hook)),
                Change::Restart(id) => starting.push(self.restart(id, None)),
                Change::AfterStart(hook) => starting.push(self.lone_hook(hook)),
                Change::Other => {}
            }
        }
        self.builder.sequence(ending.into_iter().chain(starting))
    }
}
