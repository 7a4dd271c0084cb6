//! Counts how often positions have stood, for `repeats`.

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, load, nothing, var, word};
use crate::model::{Item, Sort, Type};
use crate::types::{Term, TermKind};

impl Lowerer<'_> {
    /// Counts the position for every `repeats`.
    pub fn record(&mut self) -> Node {
        let steps = Vec::from_iter((0..self.rules.repeats.len()).map(|id| self.record_one(id)));
        self.builder.sequence(steps)
    }

    /// Counts the position for each `repeats` that is new, and so has counted nothing yet.
    pub fn record_first(&mut self) -> Node {
        let mut steps = Vec::new();
        for (id, &(count, _)) in self.plan.repeats.iter().enumerate() {
            let record = self.record_one(id);
            steps.push(
                self.builder
                    .when(&self.builder.equal(&load(count), &word(0)), &record),
            );
        }
        self.builder.sequence(steps)
    }

    /// Counts the position in place of the one that was last counted.
    pub fn record_instead(&mut self) -> Node {
        let remembered = self.plan.slots.remembered;
        let fewer = self.builder.op(
            NodeKind::Subtract,
            [&load(remembered), &word(self.rules.repeats.len() as i32)],
        );
        let record = self.record();
        let has_counted = self
            .builder
            .not(&self.builder.op(NodeKind::Less, [&fewer, &word(0)]));
        if record.is_nothing() {
            return nothing();
        }
        self.builder.when(
            &has_counted,
            &self
                .builder
                .sequence([self.builder.store(remembered, &fewer), record]),
        )
    }

    fn record_one(&mut self, id: usize) -> Node {
        let (rule, terms) = &self.rules.repeats[id];
        let (count, salt) = self.plan.repeats[id];
        let values = self.terms(terms, &Env::outside(self).in_rule(*rule));
        // Even a constant is mixed in, since another program that shares the history may not know it for one.
        let mut steps = Vec::from_iter(
            values
                .iter()
                .map(|value| self.builder.op(NodeKind::Hash, [value])),
        );
        if terms.is_empty() && !self.rules.has_pieces() {
            steps.push(self.mix_all_stores());
        }
        let turn = self.read(self.rules.core.turn, &[]);
        steps.push(
            self.builder.store(
                count,
                &self
                    .builder
                    .op(NodeKind::RecordPosition, [&word(salt), &turn]),
            ),
        );
        self.builder.sequence(steps)
    }

    /// With no pieces, a position is what every zone and variable holds.
    fn mix_all_stores(&mut self) -> Node {
        let rules = self.rules;
        let mut steps = Vec::new();
        for id in rules
            .store_ids()
            .filter(|id| !rules.stores[id.index()].core && rules.stores[id.index()].holds.is_none())
        {
            steps.push(self.for_keys(id, None, |it, keys| {
                let value = it.read(id, keys);
                it.builder.op(NodeKind::Hash, [&value])
            }));
        }
        let slots = self.plan.slots;
        let zone = self.builder.fresh(Type::One(Sort::Zone(Item::Card)));
        let zones = self.builder.op(
            NodeKind::Numbers,
            [&word(0), &word(self.plan.components.zones.len() as i32 - 1)],
        );
        let held = [slots.contents, slots.top].map(|array| {
            self.builder
                .op(NodeKind::Hash, [&self.builder.load_at(array, &var(zone))])
        });
        steps.push(
            self.builder
                .op(NodeKind::For(zone), [&zones, &self.builder.sequence(held)]),
        );
        self.builder.sequence(steps)
    }

    /// After an imagined move, brings up to date each `repeats` that a value reads. The turn is passed on for that alone.
    pub fn record_imagined(&mut self, value: &Term) -> Node {
        let rules = self.rules;
        if rules.repeats.is_empty() {
            return nothing();
        }
        let mut read =
            Vec::from_iter(rules.all_used_by(value).into_iter().filter_map(
                |term| match *term.kind {
                    TermKind::Repeats(id) => Some(id),
                    _ => None,
                },
            ));
        read.sort_unstable();
        read.dedup();
        let mut steps = Vec::new();
        for id in read {
            let count = self.plan.repeats[id].0;
            let turn_over = [self.imagined_end_of_turn(), self.record_one(id)];
            let times = Node::new(
                NodeKind::Lookahead { is_trial: false },
                vec![self.builder.sequence(turn_over), load(count)],
            );
            steps.push(self.builder.store(count, &times));
        }
        self.builder.sequence(steps)
    }

    /// An imagined move can neither roll nor ask, so where ending a turn would, the turn only passes.
    fn imagined_end_of_turn(&mut self) -> Node {
        let core = self.rules.core;
        let pass_on = if self
            .rules
            .uses_of_procedure(core.end_turn)
            .is_unforeseeable()
        {
            let next = self.call_def(core.next_player, Vec::new(), &Env::outside(self));
            self.write(core.turn, &[], &next)
        } else {
            self.call_procedure(core.end_turn, Vec::new())
        };
        let continues = self.read(core.turn_continues, &[]);
        self.builder.when(&self.builder.not(&continues), &pass_on)
    }
}
