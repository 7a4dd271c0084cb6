//! The order in which variables and zones take their starting values: as declared, but each after those that it reads.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::{Builtin, Lifetime, Rules, StoreId, TermKind};
use crate::model::{Sort, Type};

#[derive(Debug, Default)]
pub struct StartOrder {
    /// Those that last the match and need no round to have started, with the unchanging values that they read.
    pub before_play: Vec<StoreId>,
    /// The others. One among them that lasts the match starts only with the first round.
    pub each_round: Vec<StoreId>,
}

impl StartOrder {
    /// Each once.
    pub fn all(&self) -> Vec<StoreId> {
        let mut seen = BTreeSet::new();
        self.before_play
            .iter()
            .chain(&self.each_round)
            .copied()
            .filter(|&id| seen.insert(id))
            .collect()
    }
}

impl Rules {
    /// The variables and zones that a starting value reads.
    pub fn read_by_start(&self, id: StoreId) -> BTreeSet<StoreId> {
        let mut read = BTreeSet::new();
        for term in self.uses(&self.stores[id.index()].start, &[]).terms {
            match (&*term.kind, term.ty) {
                (TermKind::Store(other, _), _) => _ = read.insert(*other),
                (
                    TermKind::Builtin(Builtin::ZoneOf, _) | TermKind::Every,
                    Type::One(Sort::Zone(item)) | Type::Set(Sort::Zone(item)),
                ) => {
                    read.extend(
                        self.store_ids()
                            .filter(|other| self.stores[other.index()].holds == Some(item)),
                    );
                }
                _ => {}
            }
        }
        read.remove(&id);
        read
    }

    pub fn store_ids(&self) -> impl Iterator<Item = StoreId> + use<> {
        (0..self.stores.len()).map(StoreId::new)
    }

    /// Whether a variable's starting value is the same whenever it is worked out. The board counts as changing,
    /// since a zone can start with pieces from it.
    fn starts_alike(&self, id: StoreId) -> bool {
        let store = &self.stores[id.index()];
        let uses = self.uses(&store.start, &[]);
        let reads_state = uses.terms.iter().any(|term| {
            matches!(*term.kind, TermKind::Store(..))
                || matches!(term.ty.sort(), Sort::Piece | Sort::Zone(_))
        });
        store.holds.is_none() && !reads_state && !uses.is_unforeseeable()
    }

    pub fn order_starts(&self) -> StartOrder {
        let alike = Vec::from_iter(self.store_ids().map(|id| self.starts_alike(id)));
        let mut readers = vec![Vec::new(); self.stores.len()];
        let mut waits_for = vec![0; self.stores.len()];
        for id in self.store_ids() {
            for read in self.read_by_start(id) {
                readers[read.index()].push(id);
                waits_for[id.index()] += 1;
            }
        }
        let lasts_match = |id: StoreId| self.stores[id.index()].lasts == Lifetime::Match;
        // A reader waits, and nothing moves up that could change what the dice give the others.
        let rank = |id: StoreId| Reverse((!alike[id.index()], !lasts_match(id), id));
        let mut ready = BinaryHeap::from_iter(
            self.store_ids()
                .filter(|id| waits_for[id.index()] == 0)
                .map(rank),
        );
        let mut needs_round = Vec::from_iter(
            self.store_ids()
                .map(|id| !lasts_match(id) && !alike[id.index()]),
        );
        let mut order = StartOrder::default();
        while let Some(Reverse((_, _, id))) = ready.pop() {
            let is_before_play = !needs_round[id.index()]
                && (lasts_match(id) || readers[id.index()].iter().any(|&it| lasts_match(it)));
            if is_before_play {
                order.before_play.push(id);
            }
            if !is_before_play || !lasts_match(id) {
                order.each_round.push(id);
            }
            for &reader in &readers[id.index()] {
                needs_round[reader.index()] |= needs_round[id.index()];
                waits_for[reader.index()] -= 1;
                if waits_for[reader.index()] == 0 {
                    ready.push(rank(reader));
                }
            }
        }
        // Values that read each other have no better order than the one in which they are declared.
        let in_circles = self.store_ids().filter(|id| waits_for[id.index()] > 0);
        order.each_round.extend(in_circles);
        order
    }
}
