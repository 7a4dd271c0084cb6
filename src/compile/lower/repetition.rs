//! Counts how often positions have stood, for `repeats`.

use super::{Env, Lowerer};
use crate::compile::ir::{Form, Node, load, nothing, var, word};
use crate::model::{Item, Sort, Type};
use crate::types::{Is, Term};

impl Lowerer<'_> {
    /// Counts the position for every `repeats`.
    pub fn record(&mut self) -> Node {
        let steps = Vec::from_iter((0..self.rules.repeats.len()).map(|id| self.record_one(id)));
        self.b.sequence(steps)
    }

    /// Counts the position for each `repeats` that is new, and so has counted nothing yet.
    pub fn record_first(&mut self) -> Node {
        let mut steps = Vec::new();
        for (id, &(count, _)) in self.plan.repeats.iter().enumerate() {
            let record = self.record_one(id);
            steps.push(self.b.when(&self.b.equal(&load(count), &word(0)), &record));
        }
        self.b.sequence(steps)
    }

    /// Counts the position in place of the one that was last counted.
    pub fn record_instead(&mut self) -> Node {
        let remembered = self.plan.slots.remembered;
        let fewer = self.b.op(
            Form::Subtract,
            [&load(remembered), &word(self.rules.repeats.len() as i32)],
        );
        let record = self.record();
        let has_counted = self.b.not(&self.b.op(Form::Less, [&fewer, &word(0)]));
        if record.is_nothing() {
            return nothing();
        }
        self.b.when(
            &has_counted,
            &self.b.sequence([self.b.store(remembered, &fewer), record]),
        )
    }

    fn record_one(&mut self, id: usize) -> Node {
        let (rule, terms) = &self.rules.repeats[id];
        let (count, salt) = self.plan.repeats[id];
        let values = self.terms(terms, &Env::outside(self).in_rule(*rule));
        // Even a constant is mixed in, since another program that shares the history may not know it for one.
        let mut steps = Vec::from_iter(values.iter().map(|value| self.b.op(Form::Mix, [value])));
        if terms.is_empty() && !self.rules.has_pieces() {
            steps.push(self.mix_all_stores());
        }
        let turn = self.read(self.rules.core.turn, &[]);
        steps.push(
            self.b
                .store(count, &self.b.op(Form::Record, [&word(salt), &turn])),
        );
        self.b.sequence(steps)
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
                it.b.op(Form::Mix, [&value])
            }));
        }
        let slots = self.plan.slots;
        let zone = self.b.fresh(Type::One(Sort::Zone(Item::Card)));
        let zones = self.b.op(
            Form::Numbers,
            [&word(0), &word(self.plan.components.zones.len() as i32 - 1)],
        );
        let held = [slots.contents, slots.top]
            .map(|array| self.b.op(Form::Mix, [&self.b.at(array, &var(zone))]));
        steps.push(self.b.op(Form::For(zone), [&zones, &self.b.sequence(held)]));
        self.b.sequence(steps)
    }

    /// After an imagined move, brings up to date each `repeats` that a value reads. The turn is passed on for that alone.
    pub fn record_imagined(&mut self, value: &Term) -> Node {
        let rules = self.rules;
        if rules.repeats.is_empty() {
            return nothing();
        }
        let mut read =
            Vec::from_iter(rules.all_used_by(value).into_iter().filter_map(
                |term| match *term.is {
                    Is::Repeats(id) => Some(id),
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
                Form::Imagine { lightly: false },
                vec![self.b.sequence(turn_over), load(count)],
            );
            steps.push(self.b.store(count, &times));
        }
        self.b.sequence(steps)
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
        self.b.when(&self.b.not(&continues), &pass_on)
    }
}
