//! Sets a driver up from a snapshot, by name.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Snapshot;
use super::snapshot::{NamedPiece, NamedVariable, NamedZone, ValueRun, type_names};
use crate::compile::StateArray;
use crate::game::play::PieceNumbers;
use crate::game::rules::ValueName;
use crate::game::{Build, Driver};
use crate::model::{Bits, Item, NONE, Sort, Type, Word};
use crate::vm::{BANK, Heap, PieceState, RunResult, TraceItem};

/// Restores the parts of a position that a driver's rules have names for.
pub struct Restorer<'r> {
    snapshot: &'r Snapshot,
    driver: &'r mut Driver,
    build: Arc<Build>,
    pub piece_numbers: PieceNumbers,
    /// The first name that only one of the two has. A change of rules expects those, and a save
    /// does not.
    pub first_misfit: Option<String>,
}

impl<'r> Restorer<'r> {
    /// The driver must not have started.
    pub fn new(snapshot: &'r Snapshot, driver: &'r mut Driver) -> Restorer<'r> {
        Restorer {
            snapshot,
            build: driver.build.clone(),
            driver,
            piece_numbers: PieceNumbers::default(),
            first_misfit: None,
        }
    }

    fn note_misfit(&mut self, name: &str) {
        self.first_misfit.get_or_insert_with(|| name.into());
    }

    /// The value of a name. One that means nothing here is absent, or else 0.
    fn value(&mut self, sort: Sort, name: &ValueName) -> Word {
        let heap = self.driver.engine.heap_mut();
        if let Some(value) = self.build.names().read(heap, sort, name) {
            return self.piece_numbers.value(&self.build, sort, value);
        }
        self.note_misfit(name.as_deref().unwrap_or("none"));
        if sort.can_be_absent() { NONE } else { 0 }
    }

    fn named(&mut self, sort: Sort, name: &str) -> Option<Word> {
        let value = self.build.names().value(sort, name);
        if value.is_none() {
            self.note_misfit(name);
        }
        Some(self.piece_numbers.value(&self.build, sort, value?))
    }

    fn set(&mut self, sort: Sort, names: &[ValueName]) -> Bits {
        let mut members: Vec<Word> = names.iter().map(|name| self.value(sort, name)).collect();
        members.retain(|&member| member != NONE);
        Bits::of(members)
    }

    /// Restores how far the match has come, with its luck and its past.
    pub fn restore_course(&mut self, seed: u64) {
        let snapshot = self.snapshot;
        let layout = self.build.compiled.program.layout;
        let victors = self.set(Sort::Player, &snapshot.victors);
        self.driver.record.seed = seed;

        let engine = &mut self.driver.engine;
        engine.write_word(layout.phase, snapshot.phase as Word);
        engine.write_word(layout.shuffled, snapshot.has_shuffled.into());
        engine.write_set(layout.victors, victors);
        engine.set_chance(seed, snapshot.chance);
        engine.set_past_positions(&snapshot.past_positions);
    }

    /// Puts every piece and card where it was.
    pub fn restore_table(&mut self) -> RunResult {
        let snapshot = self.snapshot;
        let pieces = snapshot.pieces.iter();
        let pieces: Vec<_> = pieces.map(|piece| self.piece_state(piece)).collect();
        let pieces = self.piece_numbers.reorder(pieces);
        self.driver.engine.set_pieces(&pieces)?;

        for (item, named) in zones_of(snapshot) {
            let Some(zone) = self.zone(item, named) else {
                continue;
            };
            let mut things = Vec::new();
            for name in &named.holds {
                match self.named(item.sort(), name) {
                    Some(piece) if item == Item::Piece && piece as usize >= pieces.len() => {
                        self.note_misfit(name);
                    }
                    thing => things.extend(thing),
                }
            }
            self.driver.engine.restack(zone, &things);
        }
        Ok(())
    }

    fn piece_state(&mut self, piece: &NamedPiece) -> PieceState {
        let mut state = PieceState {
            kind: self.value(Sort::Kind, &piece.kind),
            owner: self.value(Sort::Player, &piece.owner),
            cell: self.value(Sort::Cell, &piece.cell),
            level: piece.level,
        };
        if state.owner == NONE && !self.build.components().has_neutral_pieces {
            self.note_misfit("a piece's owner");
            state.cell = NONE;
        }
        state
    }

    fn zone(&mut self, item: Item, named: &NamedZone) -> Option<Word> {
        let zone = self.named(Sort::Zone(item), &named.name)?;
        if self.build.components().zones[zone as usize].holds != item {
            self.note_misfit(&named.name);
            return None;
        }
        Some(zone)
    }

    /// For rules with other cards or another board: gives each zone that lasts the match things
    /// of the same names as it held.
    pub fn refill_lasting_zones(&mut self) {
        let mut placed_cards = HashSet::new();
        for (item, named) in zones_of(self.snapshot) {
            let Some(zone) = self.zone(item, named) else {
                continue;
            };
            if !self.build.compiled.program.lasting_zones.contains(&zone) {
                continue;
            }
            let mut things = Vec::new();
            for name in &named.holds {
                things.extend(match item {
                    Item::Card => self.free_copy(name, &mut placed_cards),
                    Item::Piece => self.like_piece(name),
                });
            }
            self.driver.engine.restack(zone, &things);
        }
    }

    /// The card of that name, or else a copy of it that has no place yet.
    fn free_copy(&mut self, name: &str, placed: &mut HashSet<Word>) -> Option<Word> {
        let card = self.named(Sort::Card, name)?;
        if placed.insert(card) {
            return Some(card);
        }
        let cards = &self.build.components().cards;
        for (copy, other) in (0..).zip(cards) {
            if other.name == cards[card as usize].name && placed.insert(copy) {
                return Some(copy);
            }
        }
        None
    }

    /// Makes a piece with the kind and the owner of one of the snapshot's.
    fn like_piece(&mut self, name: &str) -> Option<Word> {
        let number: usize = name.parse().ok()?;
        let piece = self.piece_state(self.snapshot.pieces.get(number)?);
        self.driver.engine.make_piece(piece.kind, piece.owner)
    }

    /// Restores each variable that has the same name and types, and that `is_wanted` by its index
    /// among the program's arrays.
    pub fn restore_variables(&mut self, is_wanted: impl Fn(usize, &StateArray) -> bool) {
        let build = self.build.clone();
        let variables = self.snapshot.variables.iter();
        let mut saved: HashMap<_, _> = variables.map(|named| (&named.name, named)).collect();

        for (index, array) in build.compiled.arrays.iter().enumerate() {
            if !array.is_variable() || !is_wanted(index, array) {
                continue;
            }
            match saved.remove(&array.name) {
                Some(named) if named.types == type_names(build.components(), array) => {
                    self.restore_variable(array, named);
                }
                _ => self.note_misfit(&array.short_name),
            }
        }
        if let Some(name) = saved.into_keys().min() {
            self.note_misfit(name);
        }
    }

    fn restore_variable(&mut self, array: &StateArray, named: &NamedVariable) {
        let runs = named.values.iter();
        let value_count = runs.fold(0, |count, run| run.0.saturating_add(count));
        let places = self.places(array, named);
        let Some(places) = places.filter(|places| places.len() == value_count) else {
            return self.note_misfit(&named.name);
        };

        let mut places = places.into_iter();
        for ValueRun(times, names) in &named.values {
            let value = self.whole_value(array, names);
            for place in places.by_ref().take(*times).flatten() {
                array.write(&mut self.driver.engine, place, &value);
            }
        }
    }

    /// For each of a variable's saved values, its place in the array, unless one of its keys is
    /// gone. It gives nothing if the saved keys could not be those of any array.
    fn places(&mut self, array: &StateArray, named: &NamedVariable) -> Option<Vec<Option<Word>>> {
        if named.keys.len() != array.keys.len() {
            return None;
        }
        let mut places = vec![Some(0)];
        for (&sort, &list) in array.keys.iter().zip(&named.keys) {
            let names = self.snapshot.key_lists.get(list)?;
            if places.len() * names.len() > BANK {
                return None;
            }
            let size = self.build.components().size(sort) as Word;
            let keys: Vec<_> = names.iter().map(|name| self.named(sort, name)).collect();
            let mut longer = Vec::new();
            for place in places {
                longer.extend(keys.iter().map(|&key| Some(place? * size + key?)));
            }
            places = longer;
        }
        Some(places)
    }

    fn whole_value(&mut self, array: &StateArray, names: &[ValueName]) -> TraceItem {
        match array.ty {
            Type::One(sort) => TraceItem::Word(self.value(sort, names.first().unwrap_or(&None))),
            Type::Set(sort) => TraceItem::Set(Box::new(self.set(sort, names))),
            Type::List(sort) => {
                let entries: Vec<_> = names.iter().map(|name| self.value(sort, name)).collect();
                let list = self
                    .driver
                    .engine
                    .heap_mut()
                    .extend(Heap::EMPTY_LIST, entries);
                if list.is_err() {
                    self.note_misfit(&array.short_name);
                }
                TraceItem::Word(list.unwrap_or(Heap::EMPTY_LIST))
            }
        }
    }
}

fn zones_of(snapshot: &Snapshot) -> impl Iterator<Item = (Item, &NamedZone)> {
    let of_pieces = snapshot.piece_zones.iter().map(|zone| (Item::Piece, zone));
    let of_cards = snapshot.card_zones.iter().map(|zone| (Item::Card, zone));
    of_pieces.chain(of_cards)
}
