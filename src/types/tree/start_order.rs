//! The order in which variables and zones take their starting values: as declared, but each after
//! those that it reads.
//!
//! Given `var lives = size * 2` and then `var size = 3`, `size` starts first.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::mem::take;

use super::{Builtin, Lifetime, Rules, StoreId, Term, TermKind};
use crate::model::{Item, Sort};

/// The stores to start, in order. A store can be in both lists.
#[derive(Debug, Default)]
pub struct StartOrder {
    /// The stores that last the match and need no round to have started, with the unchanging
    /// values that they read.
    pub before_play: Vec<StoreId>,
    /// The stores that start with a round. One among them that lasts the match starts only with
    /// the first round.
    pub each_round: Vec<StoreId>,
}

impl StartOrder {
    /// Every store once, in the order in which they first start.
    pub fn all(&self) -> Vec<StoreId> {
        let mut seen = BTreeSet::new();
        let mut stores = Vec::new();
        for &id in self.before_play.iter().chain(&self.each_round) {
            if seen.insert(id) {
                stores.push(id);
            }
        }
        stores
    }
}

/// What the sort knows of one store.
struct StartState {
    /// Whether its starting value is the same whenever it is worked out.
    is_constant: bool,
    lasts_match: bool,
    /// Whether it, or a store that it reads, has no value until a round has started.
    needs_round: bool,
    /// The stores whose starting values read it.
    readers: Vec<StoreId>,
    /// How many of the stores that it reads have yet to start.
    waits_for: usize,
}

/// Of the stores that are ready to start, the one with the least rank goes first. Constants move
/// up, since that cannot change what the rng gives the others. Next come those that last the match.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StartRank {
    varies: bool,
    ends_before_match: bool,
    id: StoreId,
}

impl StartState {
    /// The store's entry in a heap that gives the least rank first.
    fn heap_entry(&self, id: StoreId) -> Reverse<StartRank> {
        Reverse(StartRank {
            varies: !self.is_constant,
            ends_before_match: !self.lasts_match,
            id,
        })
    }
}

impl Rules {
    /// Sorts the stores topologically, by what their starting values read.
    pub fn order_starts(&self) -> StartOrder {
        let mut states = self.start_states();
        let mut ready = BinaryHeap::new();
        for (id, state) in self.store_ids().zip(&states) {
            if state.waits_for == 0 {
                ready.push(state.heap_entry(id));
            }
        }

        let mut order = StartOrder::default();
        while let Some(Reverse(StartRank { id, .. })) = ready.pop() {
            let readers = take(&mut states[id.index()].readers);
            let lasts_match = states[id.index()].lasts_match;
            let needs_round = states[id.index()].needs_round;
            let has_lasting_reader = readers.iter().any(|id| states[id.index()].lasts_match);

            let is_before_play = !needs_round && (lasts_match || has_lasting_reader);
            if is_before_play {
                order.before_play.push(id);
            }
            if !is_before_play || !lasts_match {
                order.each_round.push(id);
            }

            for reader in readers {
                let state = &mut states[reader.index()];
                state.needs_round |= needs_round;
                state.waits_for -= 1;
                if state.waits_for == 0 {
                    ready.push(state.heap_entry(reader));
                }
            }
        }

        // Values that read each other have no better order than that of their declarations.
        let in_cycles = self
            .store_ids()
            .filter(|id| states[id.index()].waits_for > 0);
        order.each_round.extend(in_cycles);
        order
    }

    /// The state of each store before any has started.
    fn start_states(&self) -> Vec<StartState> {
        let mut states = Vec::new();
        for id in self.store_ids() {
            let is_constant = self.has_constant_start(id);
            let lasts_match = self.stores[id.index()].lasts == Lifetime::Match;
            states.push(StartState {
                is_constant,
                lasts_match,
                needs_round: !lasts_match && !is_constant,
                readers: Vec::new(),
                waits_for: 0,
            });
        }
        for id in self.store_ids() {
            for read in self.read_by_start(id) {
                states[read.index()].readers.push(id);
                states[id.index()].waits_for += 1;
            }
        }
        states
    }

    /// The other variables and zones that a store's starting value reads.
    pub fn read_by_start(&self, id: StoreId) -> BTreeSet<StoreId> {
        let mut read = BTreeSet::new();
        for term in self.uses(&self.stores[id.index()].start, &[]).terms {
            if let TermKind::Store(other, _) = *term.kind {
                read.insert(other);
            } else if let Some(item) = gives_any_zone_of(term) {
                let holds_item = |zone: &StoreId| self.stores[zone.index()].holds == Some(item);
                read.extend(self.store_ids().filter(holds_item));
            }
        }
        read.remove(&id);
        read
    }

    /// Whether a variable's starting value is the same whenever it is worked out. The board counts
    /// as changing, since a zone can start with pieces from it.
    fn has_constant_start(&self, id: StoreId) -> bool {
        let store = &self.stores[id.index()];
        let uses = self.uses(&store.start, &[]);
        let reads_state = uses.terms.iter().any(|term| {
            matches!(*term.kind, TermKind::Store(..))
                || matches!(term.ty.sort(), Sort::Piece | Sort::Zone(_))
        });
        store.holds.is_none() && !reads_state && !uses.is_unforeseeable()
    }
}

/// If a term can give zones without naming them, as `card.zone` does, what those zones hold.
fn gives_any_zone_of(term: &Term) -> Option<Item> {
    match (&*term.kind, term.ty.sort()) {
        (TermKind::Builtin(Builtin::ZoneOf, _) | TermKind::Every, Sort::Zone(item)) => Some(item),
        _ => None,
    }
}
