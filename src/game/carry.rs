//! Carries the state over to another program, by name.

use std::collections::{HashMap, HashSet};

use crate::compile::{Compiled, StateArray};
use crate::model::{Bits, Components, NONE, Sort, Type, Word};
use crate::vm::{Engine, Heap, SetAddress, WordAddress};

/// Whether the pieces and cards of one game mean the same in the other.
pub fn same_table(old: &Components, new: &Components) -> bool {
    let names = |components: &Components| {
        Vec::from_iter(components.cards.iter().map(|card| card.name.clone()))
    };
    old.players == new.players
        && old.board == new.board
        && names(old) == names(new)
        && old.piece_room <= new.piece_room
}

pub struct Carrier<'a> {
    from: &'a Engine,
    old: &'a Components,
    new: &'a Components,
    /// For each sort, the new value of each name.
    names: HashMap<Sort, HashMap<String, Word>>,
}

/// `left_behind` are the places, among the new program's arrays, of those that take nothing from
/// the old.
pub fn carry(
    from: &Engine,
    old: &Compiled,
    to: &mut Engine,
    new: &Compiled,
    left_behind: &HashSet<usize>,
) {
    let mut carrier = Carrier::new(from, old, new);
    let whole = same_table(carrier.old, carrier.new);
    let shape = |array: &StateArray, components: &Components| {
        let types = array
            .keys
            .iter()
            .map(|&key| Type::One(key))
            .chain([array.ty]);
        (
            array.name.clone(),
            Vec::from_iter(types.map(|ty| components.type_name(ty))),
        )
    };
    let olds: HashMap<_, _> = old
        .arrays
        .iter()
        .map(|array| (shape(array, carrier.old), array))
        .collect();
    for (at, array) in new.arrays.iter().enumerate() {
        let is_carried =
            !array.name.is_empty() && (whole || array.lasts_match) && !left_behind.contains(&at);
        if is_carried && let Some(old) = olds.get(&shape(array, carrier.new)) {
            carrier.array(old, array, to);
        }
    }
    to.inherit(from.carryover());
}

impl<'a> Carrier<'a> {
    pub fn new(from: &'a Engine, old: &'a Compiled, new: &'a Compiled) -> Carrier<'a> {
        Carrier {
            from,
            old: &old.program.components,
            new: &new.program.components,
            names: HashMap::new(),
        }
    }

    fn array(&mut self, old: &StateArray, new: &StateArray, to: &mut Engine) {
        if old.is_packed {
            return to.write_set(
                SetAddress(new.address),
                self.set(
                    old.keys[0],
                    new.keys[0],
                    self.from.set(SetAddress(old.address)),
                ),
            );
        }
        for index in 0..old.length(self.old) {
            let mut keys = old
                .keys_at(self.old, index)
                .into_iter()
                .zip(&old.keys)
                .zip(&new.keys);
            let place = keys.try_fold(0, |place, ((key, &was), &is)| {
                Some(self.one(was, is, key))
                    .filter(|&key| key != NONE)
                    .map(|key| place * self.new.size(is) as Word + key)
            });
            let (Some(place), index, was, is) =
                (place, index as Word, old.ty.sort(), new.ty.sort())
            else {
                continue;
            };
            if old.ty.is_set() {
                to.write_set(
                    SetAddress(new.address).at(place),
                    self.set(was, is, self.from.set(SetAddress(old.address).at(index))),
                );
                continue;
            }
            let word = self.from.word(WordAddress(old.address).at(index));
            let items = if matches!(old.ty, Type::List(_)) {
                self.from.heap().items(word)
            } else {
                vec![word]
            };
            let mut carried = |item| match was {
                Sort::Text if item != NONE => {
                    to.heap_mut()
                        .typed_text(&self.from.heap().show(self.old, Type::TEXT, item))
                }
                _ => self.one(was, is, item),
            };
            let items: Vec<_> = items.into_iter().map(&mut carried).collect();
            let word = if matches!(old.ty, Type::List(_)) {
                to.heap_mut()
                    .extend(Heap::EMPTY_LIST, items)
                    .unwrap_or(Heap::EMPTY_LIST)
            } else {
                items[0]
            };
            to.write_word(WordAddress(new.address).at(place), word);
        }
    }

    fn set(&mut self, was: Sort, is: Sort, members: Bits) -> Bits {
        Bits::of(members.members().map(|member| self.one(was, is, member)))
    }

    /// The new program's value of the same name, or none.
    pub fn one(&mut self, was: Sort, is: Sort, value: Word) -> Word {
        let keeps_number = match was {
            Sort::Kind | Sort::Rule | Sort::Action | Sort::Zone(_) | Sort::Enum(_) => false,
            _ => {
                !was.is_finite()
                    || self.old.size(was) <= self.new.size(is)
                        && (was != Sort::Card || self.old.cards.len() == self.new.cards.len())
            }
        };
        if keeps_number || value == NONE {
            return value;
        }
        let new = self.new;
        let names = self.names.entry(is).or_insert_with(|| {
            (0..new.size(is) as Word)
                .map(|value| (new.name(is, value), value))
                .collect()
        });
        // Two kinds can share a name, where a game hides one of std's.
        let name = self.old.name(was, value);
        if (value as usize) < new.size(is) && new.name(is, value) == name {
            value
        } else {
            names.get(&name).copied().unwrap_or(NONE)
        }
    }
}
