//! Which of the things that a move can pick are drawn, and so need no button.

use std::collections::{HashMap, HashSet};

use houserules::Seat;
use houserules::view::{Choice, SeatView, Value, ZoneContents};

use super::columns::columns_of;
use super::zones::keeps_its_place;
use super::{PickKey, Scene};

/// The things that one viewer has before them.
pub struct OnTheTable<'s> {
    me: Option<Seat>,
    view: &'s SeatView,
    pub held_cards: HashSet<String>,
    seen_cards: HashSet<&'s str>,
    held_kinds: HashSet<&'s str>,
    /// For each zone that is no seat's, the one that is tapped for it.
    piles: HashMap<&'s str, &'s str>,
    /// For each value of an enumeration, the zone that has it as its key.
    keyed_piles: HashMap<&'s str, &'s str>,
    counters: HashSet<&'s str>,
    cells: HashSet<&'s str>,
}

impl<'s> OnTheTable<'s> {
    pub fn new(scene: &'s Scene) -> OnTheTable<'s> {
        let counters = scene.drawn_counters().into_iter().flat_map(|it| &it.keys);
        let cells = scene.view.board.cells.iter();
        let mut table = OnTheTable {
            me: scene.me,
            view: scene.view,
            held_cards: HashSet::new(),
            seen_cards: HashSet::new(),
            held_kinds: HashSet::new(),
            piles: HashMap::new(),
            keyed_piles: HashMap::new(),
            counters: counters.map(String::as_str).collect(),
            cells: cells.map(|cell| cell.name.as_str()).collect(),
        };
        for zone in &scene.view.zones {
            let is_own = scene.me.is_some() && zone.owner() == scene.me;
            match &zone.contents {
                ZoneContents::Cards(names) => {
                    table.seen_cards.extend(names.iter().map(String::as_str));
                    if is_own {
                        table.held_cards.extend(names.iter().cloned());
                    }
                }
                ZoneContents::Pieces(pieces) if is_own => {
                    let own = pieces.iter().filter(|piece| piece.owner == scene.me);
                    table
                        .held_kinds
                        .extend(own.map(|piece| piece.kind.as_str()));
                }
                _ => {}
            }
            if zone.owner().is_none() {
                table.piles.insert(&zone.name, &zone.name);
            }
            if let Some(Value::Named(key)) = &zone.key
                && keeps_its_place(scene, zone)
            {
                table.keyed_piles.entry(key).or_insert(&zone.name);
            }
        }
        for column in columns_of(scene.view) {
            for zone in &column.zones {
                table.piles.insert(&zone.name, &column.front.name);
            }
            if let Value::Named(key) = column.key {
                table.keyed_piles.insert(key, &column.front.name);
            }
        }
        table
    }

    pub fn key_of(&self, value: &Value) -> Option<PickKey> {
        let is_held = |kind: &String| self.held_kinds.contains(&**kind);
        match value {
            Value::Cell(name) | Value::Piece(_, Some(name)) => Some(PickKey::cell(name)),
            Value::Piece(piece, None) if piece.owner == self.me && is_held(&piece.kind) => {
                Some(PickKey::kind(&piece.kind))
            }
            Value::Kind(name) if is_held(name) => Some(PickKey::kind(name)),
            Value::Card(name) if self.seen_cards.contains(&**name) => Some(PickKey::card(name)),
            Value::Zone(name) => Some(PickKey::zone(self.piles.get(&**name)?)),
            Value::Named(name) if self.cells.contains(&**name) => Some(PickKey::cell(name)),
            Value::Named(name) if self.counters.contains(&**name) => Some(PickKey::counter(name)),
            Value::Named(name) => Some(PickKey::zone(self.keyed_piles.get(&**name)?)),
            _ => None,
        }
    }

    /// The key of a thing, if it stands for nothing else, and so many copies can each be tapped.
    pub fn key_of_each(&self, value: &Value, copies: usize) -> Option<PickKey> {
        let drawn = match value {
            Value::Card(name) => self.tappable_copies(name),
            Value::Piece(_, Some(cell)) => usize::from(self.view.cell(cell)?.pieces.len() == 1),
            // Like pieces in a zone stand once.
            Value::Piece(_, None) | Value::Kind(_) => 0,
            _ => 1,
        };
        if copies > drawn {
            return None;
        }
        self.key_of(value)
    }

    /// A twin of a card that the viewer holds cannot be tapped.
    fn tappable_copies(&self, card: &str) -> usize {
        let is_held = self.held_cards.contains(card);
        let mut copies = 0;
        for zone in &self.view.zones {
            if let ZoneContents::Cards(names) = &zone.contents
                && (zone.owner() == self.me || !is_held)
            {
                copies += names.iter().filter(|name| *name == card).count();
            }
        }
        copies
    }

    /// For each argument of an action, whether all that can be picked for it is on the table. A
    /// kind that comes later is what something becomes, and no piece in hand.
    pub fn drawn_arguments(&self, choices: &[&Choice]) -> Vec<bool> {
        let count = choices.first().map_or(0, |choice| choice.arguments.len());
        let mut drawn = vec![true; count];
        for choice in choices {
            for (index, argument) in choice.arguments.iter().enumerate().take(count) {
                drawn[index] &= match &argument.value {
                    Value::Absent => true,
                    Value::Kind(_) if index > 0 => false,
                    value => self.key_of(value).is_some(),
                };
            }
        }
        drawn
    }
}
