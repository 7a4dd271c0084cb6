//! A position, with everything in it by name.
//!
//! It says nothing of how any program lays its state out, so it serves both for a save and for a
//! change of rules. The names and the shapes of these types are part of the format of saves.

use std::collections::HashSet;
use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Restorer;
use crate::compile::{PieceNeeds, StateArray};
use crate::game::log::{Continuity, PieceIds};
use crate::game::play::PieceNumbers;
use crate::game::rules::ValueName;
use crate::game::{Build, Driver, Error, ErrorKind, PieceId};
use crate::model::{Components, Item, Sort, Type, Word, limits};
use crate::vm::{ChanceUsed, Phase};

/// All of a position but any question that is waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) phase: Phase,
    /// Who won the last round to end.
    pub(super) victors: Vec<ValueName>,
    /// Whether the first shuffle, which the setup can stack, has been made.
    pub(super) has_shuffled: bool,
    pub(super) chance: ChanceUsed,
    piece_room: usize,
    #[serde(default, skip_serializing_if = "Not::not")]
    has_neutral_pieces: bool,
    next_piece_id: u64,
    /// Every piece that has been made in this round. Elsewhere its name is its index here.
    pub(super) pieces: Vec<NamedPiece>,
    /// The zones that are not empty.
    pub(super) piece_zones: Vec<NamedZone>,
    pub(super) card_zones: Vec<NamedZone>,
    /// For each type that keys a variable, the names of its values.
    pub(super) key_lists: Vec<Arc<[String]>>,
    pub(super) variables: Vec<NamedVariable>,
    /// The hash of each position that `repeats` has counted.
    pub(super) past_positions: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NamedPiece {
    pub kind: ValueName,
    pub owner: ValueName,
    pub cell: ValueName,
    /// How many pieces it lies on.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub level: Word,
    pub id: Option<PieceId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NamedZone {
    pub name: String,
    /// The first is on top.
    pub holds: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NamedVariable {
    pub name: String,
    /// The types of its keys, and then its own.
    pub types: Vec<String>,
    /// For each of its keys, an index into the snapshot's `key_lists`.
    pub keys: Vec<usize>,
    /// A value for each combination of keys, with the last key varying fastest.
    pub values: Vec<ValueRun>,
}

/// How often a value stands in a row, and the value: the members of a set, the entries of a list,
/// or one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ValueRun(pub usize, pub Vec<ValueName>);

/// The key lists of a snapshot that is being made.
#[derive(Default)]
struct KeyLists {
    sorts: Vec<Sort>,
    lists: Vec<Arc<[String]>>,
}

impl Snapshot {
    pub fn of(driver: &Driver, piece_ids: &PieceIds) -> Snapshot {
        let engine = &driver.engine;
        let names = driver.build.names();
        let layout = &driver.compiled.program.layout;

        let mut pieces = Vec::new();
        for number in 0..engine.pieces_made() {
            let piece = engine.piece(number);
            pieces.push(NamedPiece {
                kind: names.name(Sort::Kind, piece.kind),
                owner: names.name(Sort::Player, piece.owner),
                cell: names.name(Sort::Cell, piece.cell),
                level: piece.level,
                id: piece_ids.get(number),
            });
        }
        let victors = engine.set(layout.victors).members();
        let mut key_lists = KeyLists::default();
        let mut variables = Vec::new();
        for array in driver
            .compiled
            .arrays
            .iter()
            .filter(|array| array.is_variable())
        {
            variables.push(NamedVariable {
                name: array.name.clone(),
                types: type_names(driver.components(), array),
                keys: array
                    .keys
                    .iter()
                    .map(|&sort| key_lists.index_of(driver, sort))
                    .collect(),
                values: value_runs(driver, array),
            });
        }
        Snapshot {
            phase: engine.phase(),
            victors: victors.map(|seat| names.name(Sort::Player, seat)).collect(),
            has_shuffled: engine.word(layout.shuffled) != 0,
            chance: engine.chance_used(),
            piece_room: driver.components().piece_room,
            has_neutral_pieces: driver.components().has_neutral_pieces,
            next_piece_id: piece_ids.next(),
            pieces,
            piece_zones: named_zones(driver, Item::Piece),
            card_zones: named_zones(driver, Item::Card),
            key_lists: key_lists.lists,
            variables,
            past_positions: engine.past_positions(),
        }
    }

    /// What the rules must allow for, to hold these pieces.
    pub fn piece_needs(&self) -> PieceNeeds {
        PieceNeeds {
            room: self.piece_room.min(limits::MEMBERS),
            has_neutral: self.has_neutral_pieces,
        }
    }

    pub fn continuity(&self) -> Continuity {
        let ids = self.pieces.iter().map(|piece| piece.id).collect();
        Continuity::settled(PieceIds::new(ids, self.next_piece_id))
    }

    /// A driver that stands at this position, which must be wholly one of those rules.
    pub fn driver(&self, build: Arc<Build>, seed: u64) -> Result<Driver, Error> {
        self.renumbered_driver(build, seed, PieceNumbers::default())
    }

    /// A driver that stands at this position, with other numbers for its pieces.
    pub fn renumbered_driver(
        &self,
        build: Arc<Build>,
        seed: u64,
        numbers: PieceNumbers,
    ) -> Result<Driver, Error> {
        if !self.has_distinct_ids() {
            return Err(Error::plain(
                ErrorKind::Save,
                "two of its pieces have one id",
            ));
        }
        let mut driver = Driver::tracing(build.clone());
        let mut restorer = Restorer::new(self, &mut driver);
        restorer.piece_numbers = numbers;
        restorer.restore_course(seed);
        restorer
            .restore_table()
            .map_err(|fault| build.fault(&fault))?;
        restorer.restore_variables(|_, _| true);
        if let Some(name) = restorer.first_misfit {
            let message = format!("its position and its rules disagree about `{name}`");
            return Err(Error::plain(ErrorKind::Save, message));
        }
        Ok(driver)
    }

    /// Whether no two pieces have the same id, and none has one that is yet to be given out.
    fn has_distinct_ids(&self) -> bool {
        let mut seen = HashSet::new();
        let mut ids = self.pieces.iter().filter_map(|piece| piece.id);
        ids.all(|id| id.number() < self.next_piece_id && seen.insert(id))
    }

    /// This position with every piece out of play whose kind some rules do not have.
    pub fn without_kinds_missing_from(&self, build: &Build) -> Snapshot {
        let names = build.names();
        let mut position = self.clone();
        for (number, piece) in position.pieces.iter_mut().enumerate() {
            let kind = piece.kind.as_ref();
            if kind.is_some_and(|kind| names.value(Sort::Kind, kind).is_some()) {
                continue;
            }
            piece.cell = None;
            let name = number.to_string();
            for zone in &mut position.piece_zones {
                zone.holds.retain(|held| *held != name);
            }
        }
        position
    }
}

fn is_zero(level: &Word) -> bool {
    *level == 0
}

fn named_zones(driver: &Driver, item: Item) -> Vec<NamedZone> {
    let names = driver.build.names();
    let mut zones = Vec::new();
    for (zone, info) in (0..).zip(&driver.components().zones) {
        let held = driver.engine.stacked(zone);
        if info.holds != item || held.is_empty() {
            continue;
        }
        let things = held.into_iter();
        zones.push(NamedZone {
            name: names.name(Sort::Zone(item), zone).unwrap_or_default(),
            holds: things
                .filter_map(|thing| names.name(item.sort(), thing))
                .collect(),
        });
    }
    zones
}

impl KeyLists {
    fn index_of(&mut self, driver: &Driver, sort: Sort) -> usize {
        if let Some(index) = self.sorts.iter().position(|&known| known == sort) {
            return index;
        }
        let mut names = driver.build.names().all(sort);
        let count = key_count(driver, sort);
        if count < names.len() {
            names = names[..count].into();
        }
        self.sorts.push(sort);
        self.lists.push(names);
        self.lists.len() - 1
    }
}

/// A piece that has yet to be made is no key, since it gets its values when it is made.
fn key_count(driver: &Driver, sort: Sort) -> usize {
    match sort {
        Sort::Piece => driver.engine.pieces_made() as usize,
        _ => driver.components().size(sort),
    }
}

fn value_runs(driver: &Driver, array: &StateArray) -> Vec<ValueRun> {
    let components = driver.components();
    let names = driver.build.names();
    let heap = driver.engine.heap();

    let mut runs: Vec<ValueRun> = Vec::new();
    for place in 0..array.length(components) {
        let mut keys = array.keys.iter().zip(array.keys_at(components, place));
        if keys.any(|(&sort, key)| key as usize >= key_count(driver, sort)) {
            continue;
        }
        let value = array.read(&driver.engine, place as Word);
        let members = match array.ty {
            Type::One(_) => vec![value.word()],
            Type::Set(_) => value.set().members().collect(),
            Type::List(_) => heap.items(value.word()),
        };
        let write = |member| names.write(components, heap, array.ty.sort(), member);
        let named: Vec<ValueName> = members.into_iter().map(write).collect();
        match runs.last_mut() {
            Some(ValueRun(times, last)) if *last == named => *times += 1,
            _ => runs.push(ValueRun(1, named)),
        }
    }
    runs
}

/// The types of an array's keys, and then its own.
pub(super) fn type_names(components: &Components, array: &StateArray) -> Vec<String> {
    let key_types = array.keys.iter().map(|&sort| Type::One(sort));
    let types = key_types.chain([array.ty]);
    types.map(|ty| components.type_name(ty)).collect()
}
