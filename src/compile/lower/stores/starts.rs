//! Gives variables and zones their starting values, as a match, a round or a turn starts, and when
//! a piece is made.

use crate::compile::ir::{Node, NodeKind, empty_set, nothing, truth, var, word};
use crate::compile::lower::Lowerer;
use crate::model::{Item, Type};
use crate::types::{Lifetime, Rules, StoreId};
use crate::vm::Routine;

/// What a zone may hold just before it is started.
#[derive(Clone, Copy)]
enum OldContents {
    /// Nothing need be removed, because the zone starts along with its round or its match.
    Empty,
    /// The zone starts in the middle of a round, so it must be emptied first.
    Leftovers,
}

impl Lowerer<'_> {
    /// Starts the stores that need no round to have started.
    pub fn start_match_stores(&mut self) -> Node {
        let mut steps = Vec::new();
        for &id in &self.rules.start_order.before_play {
            steps.push(self.initialise_store(id));
        }
        self.builder.sequence(steps)
    }

    /// Starts the stores of a round. One that lasts the match starts only with the first round.
    pub fn start_round_stores(&mut self) -> Node {
        let round = self.read(self.rules.core.round, &[]);
        let mut steps = Vec::new();
        for &id in &self.rules.start_order.each_round {
            let mut start = self.initialise_store(id);
            if self.rules.stores[id.index()].lasts == Lifetime::Match {
                let is_first_round = self.builder.equal(&round, &word(1));
                start = self.builder.when(&is_first_round, &start);
            }
            steps.push(start);
        }
        self.builder.sequence(steps)
    }

    /// Restarts the stores that last a turn.
    pub fn start_turn_stores(&mut self) -> Node {
        let mut steps = Vec::new();
        for id in stores_lasting_a_turn(self.rules) {
            steps.push(self.restart_store(id));
        }
        self.builder.sequence(steps)
    }

    /// Gives a store its starting value, unless that is a constant, which a fresh state holds.
    pub fn initialise_store(&mut self, id: StoreId) -> Node {
        let is_variable = self.rules.stores[id.index()].holds.is_none();
        if is_variable && self.constant_start(id).is_some() {
            return nothing();
        }
        self.restart_store(id)
    }

    /// Gives a store its starting value for every key.
    pub fn restart_store(&mut self, id: StoreId) -> Node {
        let store = &self.rules.stores[id.index()];
        let old = if store.lasts == Lifetime::Turn {
            OldContents::Leftovers
        } else {
            OldContents::Empty
        };
        let steps = self.for_all_keys(id, &|lowerer, keys| lowerer.start_at_keys(id, keys, old));
        self.located(store.site, &steps)
    }

    /// Gives a store its starting value wherever a newly made piece is one of its keys.
    pub fn start_store_for_piece(&mut self, id: StoreId, piece: &Node) -> Node {
        let steps = self.for_keys_with_piece(id, piece, &|lowerer, keys| {
            lowerer.start_at_keys(id, keys, OldContents::Leftovers)
        });
        self.located(self.rules.stores[id.index()].site, &steps)
    }

    /// Starts one entry of a variable, or one zone.
    fn start_at_keys(&mut self, id: StoreId, keys: &[Node], old: OldContents) -> Node {
        let start = self.starting_value(id, keys);
        if let Some(item) = self.rules.stores[id.index()].holds {
            let zone = self.read(id, keys);
            // A zone that is declared with no contents starts empty.
            let contents = start.unwrap_or_else(empty_set);
            return self.fill_zone(&zone, item, &contents, old);
        }
        match start {
            Some(value) => self.write(id, keys, &value),
            None => nothing(),
        }
    }

    /// Makes a zone hold `contents`. What is in a zone that lasts the match stays where it is,
    /// whichever zone would start with it.
    ///
    /// ```text
    /// for thing in the zone's leftovers { remove(thing) }
    /// for thing in contents { if thing's zone does not last the match { put(thing, zone) } }
    /// ```
    fn fill_zone(&self, zone: &Node, item: Item, contents: &Node, old: OldContents) -> Node {
        let builder = &self.builder;
        let name = builder.fresh(Type::One(item.sort()));
        let thing = var(name);

        let leftovers = match old {
            OldContents::Empty => empty_set(),
            OldContents::Leftovers => builder.load_at(self.plan.slots.contents, zone),
        };
        let remove = match item {
            Item::Piece => builder.routine(Routine::RemovePiece, [&thing]),
            Item::Card => builder.routine(Routine::RemoveCard, [&thing]),
        };
        let empty = builder.op(NodeKind::For(name), [&leftovers, &remove]);

        let can_move = builder.not(&self.is_in_lasting_zone(&thing, item));
        let put = match item {
            Item::Piece => builder.op(NodeKind::PutPiece, [&thing, zone]),
            Item::Card => builder.op(NodeKind::PutCard, [&thing, zone]),
        };
        let put_if_free = builder.when(&can_move, &put);
        let fill = builder.op(NodeKind::For(name), [contents, &put_if_free]);
        builder.sequence([empty, fill])
    }

    /// Whether a piece or a card is in a zone that lasts the match.
    fn is_in_lasting_zone(&self, thing: &Node, item: Item) -> Node {
        // A table's first entry is for the absent zone.
        let mut is_lasting = vec![truth(false); 1 + self.plan.components.zones.len()];
        for zone in self.plan.lasting_zones(self.rules) {
            is_lasting[1 + zone as usize] = truth(true);
        }
        self.builder
            .table(is_lasting, &self.zone_holding(thing, item))
    }

    /// A variable's starting value, if it is the same constant for every key.
    pub fn constant_start(&mut self, id: StoreId) -> Option<Node> {
        if let Some(known) = self.constant_starts.get(&id) {
            return known.clone();
        }
        let mut keys = Vec::new();
        for &(_, sort) in &self.rules.stores[id.index()].keys {
            keys.push(var(self.builder.fresh(Type::One(sort))));
        }

        // Other variables may not be folded in, since they can have changed by the time that this
        // one starts again. An unoptimised lowerer takes every variable to be written.
        let mut unoptimised = Lowerer::unoptimised(self.rules, self.plan);
        unoptimised.mode.renumbered = self.mode.renumbered;
        let start = unoptimised
            .starting_value(id, &keys)
            .filter(Node::is_constant);
        self.constant_starts.insert(id, start.clone());
        start
    }

    /// The value that a store is declared to start with at some keys, if it has one.
    fn starting_value(&mut self, id: StoreId, keys: &[Node]) -> Option<Node> {
        let start = self.rules.stores[id.index()].start.as_ref()?;
        Some(self.term(start, &self.env_of_store(id, keys)))
    }
}

/// The stores that start again with each turn, in the order in which they start.
pub fn stores_lasting_a_turn(rules: &Rules) -> impl Iterator<Item = StoreId> {
    let each_round = rules.start_order.each_round.iter().copied();
    each_round.filter(|id| rules.stores[id.index()].lasts == Lifetime::Turn)
}
