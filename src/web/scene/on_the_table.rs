//! Which of the things that a move can pick are drawn, and so need no button.

use std::collections::HashSet;

use houserules::Seat;
use houserules::view::{Choice, Value, ZoneContents};

use super::{PickKey, Scene};

/// The things that one viewer has before them.
pub struct OnTheTable<'s> {
    me: Option<Seat>,
    pub held_cards: HashSet<String>,
    seen_cards: HashSet<&'s str>,
    held_kinds: HashSet<&'s str>,
    piles: HashSet<&'s str>,
    counters: HashSet<&'s str>,
    cells: HashSet<&'s str>,
}

impl<'s> OnTheTable<'s> {
    pub fn new(scene: &'s Scene) -> OnTheTable<'s> {
        let counters = scene.drawn_counters().into_iter().flat_map(|it| &it.keys);
        let cells = scene.view.board.cells.iter();
        let mut table = OnTheTable {
            me: scene.me,
            held_cards: HashSet::new(),
            seen_cards: HashSet::new(),
            held_kinds: HashSet::new(),
            piles: HashSet::new(),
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
                table.piles.insert(&zone.name);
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
            Value::Zone(name) if self.piles.contains(&**name) => Some(PickKey::zone(name)),
            Value::Named(name) if self.cells.contains(&**name) => Some(PickKey::cell(name)),
            Value::Named(name) if self.counters.contains(&**name) => Some(PickKey::counter(name)),
            _ => None,
        }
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
