//! What a program tells its host.

use super::Lowerer;
use super::functions::FunctionKey;
use crate::compile::Purpose;
use crate::compile::ir::{Bank, Node, NodeKind, Slot, empty_set, load, nothing, word};
use crate::compile::optimise::Builder;
use crate::model::{EnumId, Item, NONE, Site, Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::Routine;

/// Each follows its values, which are listed here in order. An audience is the set of seats that see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    /// A hook starts.
    Enter(Site),
    Leave,
    /// Kind, owner, the cell and zone that it leaves, the cell and zone that it goes to, audience.
    PieceMoved,
    /// The card, the zone that it leaves, the zone that it goes to, audience.
    CardMoved,
    /// Its cell, its old kind and owner, its new kind and owner, audience.
    PieceChanged,
    /// The card, its new face, audience.
    FaceChanged(EnumId),
    /// The zone.
    Shuffled,
    /// The keys, the new value, the old one, audience.
    Stored(StoreId),
    /// The text, audience.
    Announced,
    /// The text.
    Warned(Site),
    /// The number of the round.
    RoundStarted,
    /// The winners.
    Won,
    /// Nobody could move, and no rule said what happens.
    DeadEnd,
    RoundEnded,

    /// A condition holds.
    Passed(Site),
    /// A gauged condition fails, at that one of its parts.
    Missed(Site, usize),
    /// A variable changes, while conditions are gauged. The keys.
    Wrote {
        site: Site,
        store: StoreId,
        blind: bool,
    },
    /// An `instead` keeps an older hook from running.
    Overruled {
        older: Site,
        newer: Site,
    },
    /// A seat, and the list of its traits.
    Traits,

    /// The move's argument at that place is not one that can be picked.
    OutOfRange(usize),
    Banned(Site),

    /// The keys, audience.
    Audience(StoreId),
    /// A `show` has worked out what it goes through.
    LinesListed,
    /// The text.
    Shown,
    /// The value that was asked for.
    Value,
}

impl Note {
    /// The first purpose that needs it.
    fn purpose(self) -> Purpose {
        use Note::{
            Announced, Audience, CardMoved, FaceChanged, LinesListed, PieceChanged, PieceMoved,
            Shown, Shuffled, Stored,
        };
        match self {
            PieceMoved | CardMoved | PieceChanged | FaceChanged(_) | Shuffled | Stored(_)
            | Announced | LinesListed | Shown => Purpose::Tracing,
            Audience(_) => Purpose::Searching,
            _ => Purpose::Coverage,
        }
    }
}

impl Lowerer<'_> {
    pub fn note(&mut self, note: Note, values: &[&Node]) -> Node {
        if self.mode.purpose < note.purpose() {
            return nothing();
        }
        let id = *self.note_ids.entry(note).or_insert_with(|| {
            self.notes.push(note);
            self.notes.len() - 1
        });
        let mark = |value: &&Node| {
            self.builder.routine(
                if value.bank == Bank::Set {
                    Routine::TraceSet
                } else {
                    Routine::TraceWord
                },
                [value],
            )
        };
        self.builder.sequence(
            values
                .iter()
                .map(mark)
                .chain([self.builder.op(NodeKind::Note, [&word(id as Word)])]),
        )
    }

    /// A hook's body, between the notes that tell whose work it is.
    pub fn credited(&mut self, site: Site, body: Node) -> Node {
        let steps = [
            self.note(Note::Enter(site), &[]),
            body,
            self.note(Note::Leave, &[]),
        ];
        self.builder.sequence(steps)
    }

    pub fn audience(&mut self, store: StoreId, keys: &[Node]) -> Node {
        match self.rules.stores[store.index()].seen_by {
            Some(_) => {
                // A fault must not show a secret, nor stop a move that is only being told of.
                let audience = self.call(FunctionKey::Audience(store), keys.to_vec());
                self.builder.catching(&audience, &empty_set())
            }
            _ => self.builder.every(Sort::Player),
        }
    }

    /// Who sees into a zone. Nobody sees into an absent one.
    pub fn zone_audience(&mut self, zone: &Node) -> Node {
        if self.mode.purpose == Purpose::Tracing {
            self.call(FunctionKey::ZoneAudience, vec![zone.clone()])
        } else {
            empty_set()
        }
    }

    pub fn zone_audience_body(&mut self, zone: &Node) -> Node {
        let mut cases = Vec::new();
        for (id, store) in self
            .rules
            .stores
            .iter()
            .enumerate()
            .filter(|(_, store)| store.holds.is_some())
        {
            let first = self.plan.first_zones[id];
            let count = store
                .keys
                .first()
                .map_or(1, |&(_, sort)| self.plan.components.size(sort));
            let key = self.builder.op(NodeKind::Subtract, [zone, &word(first)]);
            let is_one = self.builder.and(
                &self
                    .builder
                    .not(&self.builder.op(NodeKind::Less, [&key, &word(0)])),
                &self
                    .builder
                    .op(NodeKind::Less, [&key, &word(count as Word)]),
            );
            let audience = self.audience(
                StoreId::new(id),
                &Vec::from_iter(store.keys.first().map(|_| key)),
            );
            cases.push(self.builder.if_else(&is_one, &audience, &empty_set()));
        }
        self.builder.join(&cases, empty_set(), Builder::union)
    }

    /// Reads a value, telling the host first if the watcher is not in its audience.
    pub fn guarded(
        &mut self,
        value: Node,
        is_secret: bool,
        audience: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        if self.mode.purpose < Purpose::Tracing || !is_secret {
            return value;
        }
        let (audience, b) = (audience(self), &self.builder);
        let watcher = load(self.plan.watcher);
        // Who sees a thing may itself depend on secrets, so nobody watches while that is worked out.
        let check = b.let_in(&watcher, Type::PLAYER, |seat| {
            let peek = b.when(
                &b.not(&b.contains(&audience, seat)),
                &b.routine(Routine::TraceSecretRead, []),
            );
            b.sequence([
                b.store(self.plan.watcher, &word(NONE)),
                peek,
                b.store(self.plan.watcher, seat),
            ])
        });
        b.sequence([b.when(&b.not(&b.is_none(&watcher)), &check), value])
    }

    fn has_secret_zone(&self, item: Item) -> bool {
        self.mode.purpose == Purpose::Tracing
            && self
                .rules
                .stores
                .iter()
                .any(|store| store.holds == Some(item) && store.seen_by.is_some())
    }

    /// Who sees a piece or a card: everyone, unless it is in a zone.
    fn thing_audience(&mut self, thing: &Node, item: Item) -> Node {
        let slots = self.plan.slots;
        let zone = self.builder.load_at(
            if item == Item::Piece {
                slots.piece_zone
            } else {
                slots.card_zone
            },
            thing,
        );
        let audience = self.zone_audience(&zone);
        self.builder.if_else(
            &self.builder.is_none(&zone),
            &self.builder.every(Sort::Player),
            &audience,
        )
    }

    /// Who may know a variable's value for some keys: those who see the variable, and each piece or card that it belongs to.
    /// What never changes about a card is known from the rules.
    pub fn value_audience(&mut self, store: StoreId, keys: &[Node]) -> Node {
        let mut audience = self.audience(store, keys);
        for (item, key) in self.hidden_keys(store).into_iter().zip(keys) {
            if let Some(item) = item {
                let onlookers = self.thing_audience(key, item);
                audience = self.builder.intersection(&audience, &onlookers);
            }
        }
        audience
    }

    /// For each of a variable's keys, what it is, if it is a thing that can be hidden.
    pub fn hidden_keys(&self, store: StoreId) -> Vec<Option<Item>> {
        let can_hide = |&item: &Item| {
            self.has_secret_zone(item)
                && (item == Item::Piece || self.rules.assigned.contains(&store))
        };
        self.rules.stores[store.index()]
            .keys
            .iter()
            .map(|(_, sort)| sort.item().filter(can_hide))
            .collect()
    }

    /// Reads a piece's kind or owner, which is as secret as the zone that it is in.
    pub fn guarded_piece(&mut self, piece: &Node, feature: Slot) -> Node {
        if !self.has_secret_zone(Item::Piece) {
            return self.builder.load_at(feature, piece);
        }
        self.pinned(piece, Type::PIECE, |it, piece| {
            let value = it.builder.load_at(feature, piece);
            it.guarded(value, true, |it| it.thing_audience(piece, Item::Piece))
        })
    }

    pub fn guarded_zone(
        &mut self,
        zone: &Node,
        item: Item,
        read: impl FnOnce(&Self, &Node) -> Node,
    ) -> Node {
        let is_secret = self.has_secret_zone(item);
        self.pinned(zone, Type::One(Sort::Zone(item)), |it, zone| {
            let value = read(it, zone);
            it.guarded(value, is_secret, |it| {
                let audience = it.zone_audience(zone);
                it.builder.if_else(
                    &it.builder.is_none(zone),
                    &it.builder.every(Sort::Player),
                    &audience,
                )
            })
        })
    }
}
