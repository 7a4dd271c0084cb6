//! Counts how often positions have stood, for `repeats`.
//!
//! Each `repeats` in the rules has a count of its own. To count a position, the code mixes the
//! values that the `repeats` names into a hash, and the machine looks that up in its history.

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, load, nothing, var, word};
use crate::model::{Item, Sort, Type, Word};
use crate::types::{Rules, Term, TermKind};
use crate::vm::Routine;

impl Lowerer<'_> {
    /// Counts the position for every `repeats`.
    pub fn count_position(&mut self) -> Node {
        let mut steps = Vec::new();
        for index in 0..self.rules.repeats.len() {
            steps.push(self.count_position_for(index));
        }
        self.builder.sequence(steps)
    }

    /// Counts the position for each `repeats` that is new, and so has counted nothing yet.
    pub fn count_first_position(&mut self) -> Node {
        let mut steps = Vec::new();
        for (index, &(times, _)) in self.plan.repeats.iter().enumerate() {
            let count = self.count_position_for(index);
            let is_new = self.builder.equal(&load(times), &word(0));
            steps.push(self.builder.when(&is_new, &count));
        }
        self.builder.sequence(steps)
    }

    /// Counts the position in place of the one that was last counted.
    ///
    /// ```text
    /// if remembered >= entries { remembered -= entries; count the position }
    /// ```
    pub fn recount_position(&mut self) -> Node {
        let count = self.count_position();
        if count.is_nothing() {
            return nothing();
        }

        // A position has one entry in the history for each `repeats`.
        let entries = word(self.rules.repeats.len() as Word);
        let remembered = self.plan.slots.history_length;
        let builder = &self.builder;
        let fewer = builder.op(NodeKind::Subtract, [&load(remembered), &entries]);
        let has_counted = builder.not(&builder.op(NodeKind::Less, [&fewer, &word(0)]));
        let forget_last = builder.store(remembered, &fewer);
        builder.when(&has_counted, &builder.sequence([forget_last, count]))
    }

    /// Counts the position for one `repeats`, and stores how often it has now stood.
    fn count_position_for(&mut self, index: usize) -> Node {
        let (times, salt) = self.plan.repeats[index];
        let hashing = self.hash_position_for(index);
        let turn = self.read(self.rules.core.turn, &[]);
        let times_now = self
            .builder
            .op(NodeKind::RecordPosition, [&word(salt), &turn]);
        self.builder
            .sequence([hashing, self.builder.store(times, &times_now)])
    }

    /// Mixes in all that one `repeats` looks at, besides the pieces and the turn.
    fn hash_position_for(&mut self, index: usize) -> Node {
        let (rule, terms) = &self.rules.repeats[index];
        // Even a constant is mixed in, since another program that shares the history may not know
        // it for one.
        let mut steps = vec![self.builder.op(NodeKind::BeginHash(0), [])];
        let env = Env::outside(self).in_rule(*rule);
        for term in terms {
            let value = self.term(term, &env);
            steps.push(self.mix_into_hash(&value, term.ty));
        }
        // In a game with no pieces, a position is what every variable and zone holds.
        if terms.is_empty() && !self.rules.has_pieces() {
            steps.push(self.hash_variables());
            steps.push(self.hash_zones());
        }
        self.builder.sequence(steps)
    }

    /// Mixes in every value of every variable, except those of std/core.
    fn hash_variables(&mut self) -> Node {
        let mut steps = Vec::new();
        for id in self.rules.store_ids() {
            let store = &self.rules.stores[id.index()];
            if store.is_core || store.holds.is_some() {
                continue;
            }
            steps.push(self.for_all_keys(id, &|lowerer, keys| {
                let value = lowerer.read(id, keys);
                lowerer.mix_into_hash(&value, store.ty)
            }));
        }
        self.builder.sequence(steps)
    }

    /// Mixes in what each zone holds, and what is on top of it.
    fn hash_zones(&self) -> Node {
        let builder = &self.builder;
        let slots = self.plan.slots;
        let zone = builder.fresh(Type::One(Sort::Zone(Item::Card)));
        let last_zone = word(self.plan.components.zones.len() as Word - 1);
        let zones = builder.op(NodeKind::Numbers, [&word(0), &last_zone]);

        let contents = builder.load_at(slots.contents, &var(zone));
        let top = builder.load_at(slots.top, &var(zone));
        let hash_contents = builder.op(NodeKind::Hash, [&contents]);
        let hash_top = builder.op(NodeKind::Hash, [&top]);
        let body = builder.sequence([hash_contents, hash_top]);
        builder.op(NodeKind::For(zone), [&zones, &body])
    }

    /// A list or a text is mixed in by what it holds, since its word differs from heap to heap.
    fn mix_into_hash(&self, value: &Node, ty: Type) -> Node {
        let kind = match ty {
            Type::TEXT => NodeKind::Routine(Routine::HashText),
            Type::List(Sort::Text) => NodeKind::Routine(Routine::HashTexts),
            Type::List(_) => NodeKind::Routine(Routine::HashList),
            Type::One(_) | Type::Set(_) => NodeKind::Hash,
        };
        self.builder.op(kind, [value])
    }

    /// After a lookahead's move, brings up to date each `repeats` that `value` reads.
    ///
    /// A position includes whose turn it is, but `value` must not see the turn pass. So the turn
    /// is passed inside a further lookahead, and only the count is kept.
    ///
    /// ```text
    /// times = lookahead { end the turn } then how often the position would have stood
    /// ```
    pub fn count_lookahead_position(&mut self, value: &Term) -> Node {
        if self.rules.repeats.is_empty() {
            return nothing();
        }
        let mut steps = Vec::new();
        for index in repeats_read_by(self.rules, value) {
            let (times, salt) = self.plan.repeats[index];
            let end_turn = self.end_turn_in_lookahead();
            let hashing = self.hash_position_for(index);
            let turn = self.read(self.rules.core.turn, &[]);
            let count = self
                .builder
                .op(NodeKind::PeekAtPosition, [&hashing, &word(salt), &turn]);

            let (end_turn, count) = self.builder.sink_last_stores(&end_turn, &count);
            let times_then = if end_turn.is_nothing() {
                count
            } else {
                Node::new(
                    NodeKind::Lookahead { is_trial: false },
                    vec![end_turn, count],
                )
            };
            steps.push(self.builder.store(times, &times_then));
        }
        self.builder.sequence(steps)
    }

    /// Runs the whole of `end_turn`, unless the turn continues. A lookahead can neither roll nor
    /// ask, so where `end_turn` would, the turn only passes.
    fn end_turn_in_lookahead(&mut self) -> Node {
        let core = self.rules.core;
        let uses = self.rules.uses_of_procedure(core.end_turn);
        let end_turn = if uses.is_unforeseeable() {
            let next = self.call_def(core.next_player, Vec::new(), &Env::outside(self));
            self.write(core.turn, &[], &next)
        } else {
            self.call_procedure(core.end_turn, Vec::new())
        };
        let continues = self.read(core.turn_continues, &[]);
        self.builder.when(&self.builder.not(&continues), &end_turn)
    }
}

/// The index of each `repeats` that a value reads, in order and once each.
fn repeats_read_by(rules: &Rules, value: &Term) -> Vec<usize> {
    let mut indices = Vec::new();
    for term in rules.all_used_by(value) {
        if let TermKind::Repeats(index) = *term.kind {
            indices.push(index);
        }
    }
    indices.sort_unstable();
    indices.dedup();
    indices
}
