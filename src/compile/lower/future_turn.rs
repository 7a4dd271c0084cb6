//! `on_turn_of`: what a player's next turn would find, if nobody moved before it.
//!
//! The answer comes from a lookahead that passes the turn round to that player. Of all that happens
//! between turns, it runs only the hooks and restarts that have a say in the condition.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::functions::FunctionKey;
use super::stores::stores_lasting_a_turn;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, load, truth, var, word};
use crate::model::Type;
use crate::types::{
    Builtin, Hook, Primitive, Rules, StepKind, StoreId, Target, Term, TermKind, Uses,
};

/// Each `on_turn_of` has its own copy of up to this many changes. More are made by one function.
const MOST_COPIED_CHANGES: usize = 8;

/// Something that happens as one turn gives way to the next, and that can be run on its own.
#[derive(Clone, Copy)]
enum TurnChange<'r> {
    /// An `after end_turn` hook runs.
    AfterEnd(&'r Hook),
    /// A store that lasts a turn takes its starting value again.
    Restart(StoreId),
    /// An `after start_turn` hook runs.
    AfterStart(&'r Hook),
}

/// What some code that runs between turns depends on, and what it alters.
struct TurnFootprint<'r> {
    /// How a lookahead can run the code. There is no way if it rolls, asks or uses `on_turn_of`
    /// itself, nor if it is a `when` or decides how the turn passes.
    change: Option<TurnChange<'r>>,
    reads: HashSet<StoreId>,
    writes: HashSet<StoreId>,
}

impl<'r> TurnFootprint<'r> {
    fn new(
        rules: &Rules,
        change: Option<TurnChange<'r>>,
        uses: &Uses,
        mut writes: HashSet<StoreId>,
    ) -> TurnFootprint<'r> {
        // The question itself says whose turn it is.
        writes.remove(&rules.core.turn);
        writes.remove(&rules.core.turn_continues);
        TurnFootprint {
            change: if is_foreseeable(uses) { change } else { None },
            reads: stores_read(uses),
            writes,
        }
    }

    fn of_hook(rules: &Rules, change: Option<TurnChange<'r>>, hook: &Hook) -> TurnFootprint<'r> {
        // A move that the hook only asks about bears on what it reads, but writes nothing.
        let uses = rules.uses(&hook.guard, &hook.body);
        let real_uses = rules.uses_without_lookahead(&hook.guard, &hook.body);
        TurnFootprint::new(rules, change, &uses, stores_written(rules, &real_uses))
    }

    fn of_whens(rules: &Rules) -> TurnFootprint<'r> {
        let uses = rules.uses_of_whens();
        TurnFootprint::new(rules, None, &uses, stores_written(rules, &uses))
    }

    fn of_restart(rules: &Rules, id: StoreId) -> TurnFootprint<'r> {
        let uses = rules.uses(&rules.stores[id.index()].start, &[]);
        let change = Some(TurnChange::Restart(id));
        TurnFootprint::new(rules, change, &uses, HashSet::from([id]))
    }
}

fn is_foreseeable(uses: &Uses) -> bool {
    let asks_about_a_later_turn = uses
        .terms
        .iter()
        .any(|term| term.is_builtin(Builtin::OnTurnOf));
    !asks_about_a_later_turn && !uses.is_unforeseeable()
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

/// A step that moves any piece or card is taken to write every zone.
fn stores_written(rules: &Rules, uses: &Uses) -> HashSet<StoreId> {
    let is_zone = |id: &StoreId| rules.stores[id.index()].holds.is_some();
    let mut stores = HashSet::new();
    for step in &uses.steps {
        match step.kind {
            StepKind::Set(Target::Var(id, _), _) => {
                stores.insert(id);
            }
            StepKind::Effect(
                Primitive::Put | Primitive::Remove | Primitive::Make | Primitive::Shuffle,
                _,
            ) => stores.extend(rules.store_ids().filter(is_zone)),
            _ => {}
        }
    }
    stores
}

/// All the code that runs between turns. What a lookahead can run is in the order that it happens.
fn footprints_between_turns(rules: &Rules) -> Vec<TurnFootprint<'_>> {
    let end_turn = &rules.procedures[rules.core.end_turn.index()];
    let start_turn = &rules.procedures[rules.core.start_turn.index()];

    let mut footprints = Vec::new();
    for procedure in [end_turn, start_turn] {
        for hook in procedure.bodies.iter().chain(&procedure.insteads) {
            footprints.push(TurnFootprint::of_hook(rules, None, hook));
        }
    }
    for hook in &end_turn.afters {
        let change = Some(TurnChange::AfterEnd(hook));
        footprints.push(TurnFootprint::of_hook(rules, change, hook));
    }
    footprints.push(TurnFootprint::of_whens(rules));
    for id in stores_lasting_a_turn(rules) {
        footprints.push(TurnFootprint::of_restart(rules, id));
    }
    for hook in &start_turn.afters {
        let change = Some(TurnChange::AfterStart(hook));
        footprints.push(TurnFootprint::of_hook(rules, change, hook));
    }
    footprints
}

/// What runs between turns, worked out once for every `on_turn_of` of a program.
pub struct Foresight<'r> {
    footprints: Vec<TurnFootprint<'r>>,
    /// The indices of the footprints that write each store.
    writers: HashMap<StoreId, Vec<usize>>,
    /// Each list of changes that some condition needs.
    change_lists: Vec<Vec<TurnChange<'r>>>,
    /// The index of the list for a condition that reads these stores, of those that can change.
    known: HashMap<BTreeSet<StoreId>, Option<usize>>,
}

impl<'r> Foresight<'r> {
    fn new(rules: &'r Rules) -> Foresight<'r> {
        let footprints = footprints_between_turns(rules);
        let mut writers = HashMap::<StoreId, Vec<usize>>::new();
        for (index, footprint) in footprints.iter().enumerate() {
            for &store in &footprint.writes {
                writers.entry(store).or_default().push(index);
            }
        }
        Foresight {
            footprints,
            writers,
            change_lists: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// The index of the list of changes that have a say in a condition, or `None` if a lookahead
    /// cannot run one of them.
    fn changes_affecting(&mut self, rules: &Rules, condition: &Term) -> Option<usize> {
        let mut read = BTreeSet::from_iter(stores_read(&rules.uses([condition], &[])));
        read.insert(rules.core.suspended);
        read.retain(|store| self.writers.contains_key(store));
        if let Some(&known) = self.known.get(&read) {
            return known;
        }

        let mut index = None;
        if let Some(changes) = self.changes_to(&read) {
            index = Some(self.change_lists.len());
            self.change_lists.push(changes);
        }
        self.known.insert(read, index);
        index
    }

    fn changes_to(&self, stores: &BTreeSet<StoreId>) -> Option<Vec<TurnChange<'r>>> {
        let mut pending: Vec<_> = stores.iter().copied().collect();
        let mut needed = stores.clone();
        let mut writers = BTreeSet::new();
        // Whatever writes a needed store makes the stores that it reads needed too.
        while let Some(store) = pending.pop() {
            for &writer in self.writers.get(&store).into_iter().flatten() {
                if !writers.insert(writer) {
                    continue;
                }
                for &read in &self.footprints[writer].reads {
                    if needed.insert(read) {
                        pending.push(read);
                    }
                }
            }
        }
        let changes = writers.iter().map(|&writer| self.footprints[writer].change);
        changes.collect()
    }
}

impl<'a> Lowerer<'a> {
    fn foresight(&mut self) -> &mut Foresight<'a> {
        self.foresight
            .get_or_insert_with(|| Foresight::new(self.rules))
    }

    /// Whether a condition may hold as a player's next turn starts.
    ///
    /// What cannot be foreseen may hold. That includes a turn beyond the one asked about, or the
    /// asking might never end.
    ///
    /// ```text
    /// foreseeing or lookahead { reach the player's turn } then condition
    /// ```
    pub fn on_turn_of(&mut self, player: &Term, condition: &Term, env: &Env) -> Node {
        let player = self.term(player, env);
        let rules = self.rules;
        let Some(changes) = self.foresight().changes_affecting(rules, condition) else {
            return self.builder.sequence([player, truth(true)]);
        };

        let slots = self.plan.slots;
        self.let_in(&player, Type::PLAYER, |lowerer, player| {
            let reach_turn = lowerer.let_in(&load(slots.me), Type::PLAYER, |lowerer, old_me| {
                lowerer.reach_turn_of(player, old_me, changes)
            });
            let holds = lowerer.term(condition, env);
            let lookahead = NodeKind::Lookahead { is_trial: false };
            let foreseen = Node::new(lookahead, vec![reach_turn, holds]);
            lowerer.builder.or(&load(slots.foreseeing), &foreseen)
        })
    }

    /// Brings play to the start of a player's next turn, and then puts `me` back as it was.
    fn reach_turn_of(&mut self, player: &Node, old_me: &Node, changes: usize) -> Node {
        let core = self.rules.core;
        let slots = self.plan.slots;
        let steps = [
            self.builder.store(slots.foreseeing, &truth(true)),
            self.pass_turns_until(player, changes),
            self.builder.store(slots.me, old_me),
            self.write(core.turn, &[], player),
            self.write(core.turn_continues, &[], &truth(false)),
        ];
        self.builder.sequence(steps)
    }

    /// Ends this turn, and each after it, until the player's has started.
    ///
    /// ```text
    /// let first = turn
    /// for seat in playing starting with first {
    ///     if seat == first or turn != player { pass the turn to next(seat, playing) }
    /// }
    /// ```
    fn pass_turns_until(&mut self, player: &Node, changes: usize) -> Node {
        let turn = self.read(self.rules.core.turn, &[]);
        let playing = self.read(self.rules.core.playing, &[]);
        let seat = self.builder.fresh(Type::PLAYER);
        let next = self
            .builder
            .op(NodeKind::Next, [&var(seat), &playing, &word(1)]);
        let pass = self.let_in(&next, Type::PLAYER, |lowerer, next| {
            if lowerer.foresight().change_lists[changes].len() <= MOST_COPIED_CHANGES {
                return lowerer.pass_foreseen_turn(&var(seat), next, changes);
            }
            lowerer.call(
                FunctionKey::PassForeseenTurn(changes),
                vec![var(seat), next.clone()],
            )
        });

        let builder = &self.builder;
        builder.let_in(&turn, Type::PLAYER, |first| {
            let is_first = builder.equal(&var(seat), first);
            let has_not_arrived = builder.not(&builder.equal(&turn, player));
            let must_pass = builder.or(&is_first, &has_not_arrived);
            let seats = Node::new(NodeKind::StartingWith, vec![playing.clone(), first.clone()]);
            let body = builder.when(&must_pass, &pass);
            builder.op(NodeKind::For(seat), [&seats, &body])
        })
    }

    /// Ends one seat's turn and starts the next's, by running only the given changes. The body of
    /// `end_turn` and its `instead` hooks are left out, so the turn always goes to the next seat.
    pub(super) fn pass_foreseen_turn(&mut self, seat: &Node, next: &Node, changes: usize) -> Node {
        let me = self.plan.slots.me;
        let mut ending = vec![
            self.builder.store(me, seat),
            self.write(self.rules.core.turn, &[], next),
        ];
        let mut starting = vec![self.builder.store(me, next)];
        for change in self.foresight().change_lists[changes].clone() {
            match change {
                TurnChange::AfterEnd(hook) => {
                    ending.push(self.after_hook(hook, &Env::outside(self)));
                }
                TurnChange::Restart(id) => starting.push(self.restart_store(id)),
                TurnChange::AfterStart(hook) => {
                    starting.push(self.after_hook(hook, &Env::outside(self)));
                }
            }
        }
        self.builder.sequence(ending.into_iter().chain(starting))
    }
}
