//! Reading, writing and starting variables, zones and the faces of cards.

use super::{Env, Lowerer};
use crate::compile::ir::{
    IDENTITY, Node, NodeKind, Slot, default_value, empty_set, load, nothing, truth, var, word,
};
use crate::compile::{Note, Purpose};
use crate::model::{Card, EnumId, Item, NONE, Site, Sort, Type, Word};
use crate::types::{Lifetime, Rules, StoreId};
use crate::vm::Routine;

impl Lowerer<'_> {
    fn is_written(&self, slot: Slot) -> bool {
        self.written
            .as_ref()
            .is_none_or(|written| written.contains(&slot))
    }

    /// A variable's starting value, if it is the same constant for every key.
    pub fn constant_start(&mut self, id: StoreId) -> Option<Node> {
        if let Some(known) = self.constant_starts.get(&id) {
            return known.clone();
        }
        self.constant_starts.insert(id, None);
        let store = &self.rules.stores[id.index()];
        let keys: Vec<_> = store
            .keys
            .iter()
            .map(|&(_, sort)| var(self.builder.fresh(Type::One(sort))))
            .collect();
        // Other variables may not be folded in: they can have changed by the time that this one starts again.
        let mut plain = Lowerer::unoptimised(self.rules, self.plan);
        plain.mode.renumbered = self.mode.renumbered;
        let start = plain.start(id, &keys).filter(Node::is_constant);
        self.constant_starts.insert(id, start.clone());
        start
    }

    fn start(&mut self, id: StoreId, keys: &[Node]) -> Option<Node> {
        let store = &self.rules.stores[id.index()];
        let env = Env::outside(self)
            .in_rule(store.site.rule)
            .with_all(store.keys.iter().map(|&(local, _)| local), keys);
        Some(self.term(store.start.as_ref()?, &env))
    }

    fn index(&self, id: StoreId, keys: &[Node]) -> Option<Node> {
        match (keys, self.rules.stores[id.index()].keys.last()) {
            ([first, second], Some(&(_, sort))) => Some(self.builder.routine(
                Routine::Pair,
                [
                    first,
                    second,
                    &word(self.plan.components.size(sort) as Word),
                ],
            )),
            _ => keys.first().cloned(),
        }
    }

    /// The value of a variable that is never written.
    fn unchanging(&mut self, id: StoreId) -> Option<Node> {
        let store = &self.rules.stores[id.index()];
        if self.is_written(self.plan.arrays[id.index()].slot()) {
            return None;
        }
        // An absent key reads as blank.
        self.constant_start(id)
            .filter(|start| store.keys.is_empty() || *start == default_value(store.ty))
    }

    pub fn read(&mut self, id: StoreId, keys: &[Node]) -> Node {
        let (store, array) = (
            &self.rules.stores[id.index()],
            &self.plan.arrays[id.index()],
        );
        if store.holds.is_some() {
            let first = self.plan.first_zones.get(id.index()).copied().unwrap_or(0);
            return match (keys, &store.keys[..]) {
                ([key], &[(_, sort)]) => self.builder.table(
                    [NONE]
                        .into_iter()
                        .chain((first..).take(self.plan.components.size(sort)))
                        .map(word),
                    key,
                ),
                _ => word(first),
            };
        }
        match (self.unchanging(id), self.index(id, keys)) {
            (Some(value), _) => value,
            (_, Some(key)) if array.packed => self.builder.contains(&load(array.slot()), &key),
            (_, Some(index)) => self.builder.load_at(array.slot(), &index),
            (_, None) => load(array.slot()),
        }
    }

    pub fn read_guarded(&mut self, id: StoreId, keys: &[Node]) -> Node {
        let store = &self.rules.stores[id.index()];
        let value = self.read(id, keys);
        let is_secret = store.seen_by.is_some() || self.hidden_keys(id).iter().any(Option::is_some);
        self.guarded(value, is_secret && store.holds.is_none(), |it| {
            it.value_audience(id, keys)
        })
    }

    /// `keys` may be used twice.
    pub fn write(&mut self, id: StoreId, keys: &[Node], value: &Node) -> Node {
        if self.unchanging(id).as_ref() == Some(value) {
            return nothing();
        }
        let (b, array) = (&self.builder, &self.plan.arrays[id.index()]);
        let slot = array.slot();
        match self.index(id, keys) {
            Some(key) if array.packed => {
                let [with, without] = [NodeKind::Union, NodeKind::Difference]
                    .map(|form| b.store(slot, &b.op(form, [&load(slot), &b.singleton(&key)])));
                b.if_else(value, &with, &without)
            }
            Some(index) => b.op(NodeKind::Store(slot), [&index, value]),
            None => b.store(slot, value),
        }
    }

    pub fn write_noted(&mut self, site: Site, id: StoreId, keys: &[Node], value: &Node) -> Node {
        let ty = self.rules.stores[id.index()].ty;
        match self.mode.purpose {
            Purpose::Tracing => {}
            Purpose::Coverage if !self.mode.covered_files.is_empty() => {
                return self.written_over(site, id, keys, value);
            }
            _ => return self.write(id, keys, value),
        }
        self.pinned(value, ty, |it, value| {
            let old = it.read(id, keys);
            let audience = it.value_audience(id, keys);
            let unchanged = it.builder.alike(&old, value, ty);
            let note = it.note(
                Note::Stored(id),
                &keys
                    .iter()
                    .chain([value, &old, &audience])
                    .collect::<Vec<_>>(),
            );
            let steps = [note, it.write(id, keys, value)];
            it.builder
                .when(&it.builder.not(&unchanged), &it.builder.sequence(steps))
        })
    }

    pub fn audience_body(&mut self, id: StoreId, keys: &[Node]) -> Node {
        let store = &self.rules.stores[id.index()];
        let env = Env::outside(self)
            .in_rule(store.site.rule)
            .with_all(store.keys.iter().map(|&(local, _)| local), keys);
        let audience = store
            .seen_by
            .as_ref()
            .map_or(empty_set(), |seen_by| self.term(seen_by, &env));
        self.located(store.site, &audience)
    }

    pub fn printed_faces(&self, id: EnumId) -> impl Iterator<Item = Word> {
        let face = move |card: &Card| {
            card.faces
                .iter()
                .find(|&&(face, _)| face == id)
                .map_or(NONE, |&(_, value)| value)
        };
        self.plan.components.cards.iter().map(face)
    }

    pub fn face(&self, id: EnumId, card: &Node) -> Node {
        let slot = self.plan.faces[id.index()];
        if slot.parts != IDENTITY && self.is_written(slot) {
            return self.builder.load_at(slot, card);
        }
        self.builder.table(
            [NONE].into_iter().chain(self.printed_faces(id)).map(word),
            card,
        )
    }

    /// Runs `body` for every combination of a store's keys, or for those that include `piece`.
    pub fn for_keys(
        &mut self,
        id: StoreId,
        piece: Option<&Node>,
        body: impl Fn(&mut Self, &[Node]) -> Node,
    ) -> Node {
        let sorts: Vec<_> = self.rules.stores[id.index()]
            .keys
            .iter()
            .map(|&(_, sort)| sort)
            .collect();
        let fixed: Vec<_> = match piece {
            Some(_) => (0..sorts.len())
                .filter(|&at| sorts[at] == Sort::Piece)
                .map(Some)
                .collect(),
            None => vec![None],
        };
        let mut loops = Vec::new();
        for fixed in fixed {
            let names: Vec<_> = sorts
                .iter()
                .map(|&sort| self.builder.fresh(Type::One(sort)))
                .collect();
            let inner = body(self, &names.iter().copied().map(var).collect::<Vec<_>>());
            loops.push(
                names
                    .iter()
                    .enumerate()
                    .rev()
                    .fold(inner, |inner, (at, &name)| {
                        match piece.filter(|_| fixed == Some(at)) {
                            Some(piece) => self.builder.op(NodeKind::Let(name), [piece, &inner]),
                            None => self.builder.op(
                                NodeKind::For(name),
                                [&self.builder.every(name.ty.sort()), &inner],
                            ),
                        }
                    }),
            );
        }
        self.builder.sequence(loops)
    }

    /// Gives a store its starting value, for every key or for one new piece.
    pub fn restart(&mut self, id: StoreId, piece: Option<&Node>) -> Node {
        let store = &self.rules.stores[id.index()];
        let steps = self.for_keys(id, piece, |it, keys| {
            let start = it.start(id, keys);
            let Some(item) = store.holds else {
                return start.map_or(nothing(), |start| it.write(id, keys, &start));
            };
            let (zone, thing) = (it.read(id, keys), it.builder.fresh(Type::One(item.sort())));
            let (put, remove) = match item {
                Item::Piece => (NodeKind::PutPiece, Routine::RemovePiece),
                Item::Card => (NodeKind::PutCard, Routine::RemoveCard),
            };
            let b = &it.builder;
            let held = if store.lasts == Lifetime::Turn || piece.is_some() {
                b.load_at(it.plan.slots.contents, &zone)
            } else {
                empty_set()
            };
            let emptied = b.op(
                NodeKind::For(thing),
                [&held, &b.routine(remove, [&var(thing)])],
            );
            let is_lasting = it.is_in_lasting_zone(&var(thing), item);
            let filled = b.when(&b.not(&is_lasting), &b.op(put, [&var(thing), &zone]));
            b.sequence([
                emptied,
                b.op(
                    NodeKind::For(thing),
                    [&start.unwrap_or_else(empty_set), &filled],
                ),
            ])
        });
        self.located(store.site, &steps)
    }

    /// What lasts the match stays where it is, whichever zone would start with it.
    fn is_in_lasting_zone(&self, thing: &Node, item: Item) -> Node {
        let zone_of = if item == Item::Piece {
            self.plan.slots.piece_zone
        } else {
            self.plan.slots.card_zone
        };
        let mut lasting = vec![truth(false); 1 + self.plan.components.zones.len()];
        for zone in self.plan.lasting_zones(self.rules) {
            lasting[1 + zone as usize] = truth(true);
        }
        self.builder
            .table(lasting, &self.builder.load_at(zone_of, thing))
    }

    /// Gives a store its starting value, unless that is a constant, which the fresh state holds already.
    pub fn first_start(&mut self, id: StoreId) -> Node {
        let is_fresh =
            self.rules.stores[id.index()].holds.is_none() && self.constant_start(id).is_some();
        if is_fresh {
            nothing()
        } else {
            self.restart(id, None)
        }
    }

    pub fn start_match(&mut self) -> Node {
        let steps = Vec::from_iter(
            self.rules
                .start_order
                .before_play
                .iter()
                .map(|&id| self.first_start(id)),
        );
        self.builder.sequence(steps)
    }

    pub fn start_round(&mut self) -> Node {
        let round = self.read(self.rules.core.round, &[]);
        let mut steps = Vec::new();
        for &id in &self.rules.start_order.each_round {
            let start = self.first_start(id);
            let lasts_match = self.rules.stores[id.index()].lasts == Lifetime::Match;
            steps.push(if lasts_match {
                self.builder
                    .when(&self.builder.equal(&round, &word(1)), &start)
            } else {
                start
            });
        }
        self.builder.sequence(steps)
    }

    pub fn start_turn(&mut self) -> Node {
        let steps = Vec::from_iter(lasting_a_turn(self.rules).map(|id| self.restart(id, None)));
        self.builder.sequence(steps)
    }
}

/// In the order in which they start.
pub fn lasting_a_turn(rules: &Rules) -> impl Iterator<Item = StoreId> {
    rules
        .start_order
        .each_round
        .iter()
        .copied()
        .filter(|id| rules.stores[id.index()].lasts == Lifetime::Turn)
}
