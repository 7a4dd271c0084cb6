//! Operations on lists that must say which of their members count as the same.

use std::collections::{HashMap, HashSet};

use super::memory::Memory;
use super::{FaultKind, Heap};
use crate::model::{BitSet, Components, NONE, Type, Word, loosely};

/// What makes two values the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Equivalence {
    Identity,
    /// Texts that compare as equal.
    Sound,
    /// Texts that are the same letter for letter.
    Spelling,
    CardName,
    /// A piece is named by its cell, or by its kind if it has none.
    PieceName,
}

impl Equivalence {
    const ALL: [Equivalence; 5] = [
        Equivalence::Identity,
        Equivalence::Sound,
        Equivalence::Spelling,
        Equivalence::CardName,
        Equivalence::PieceName,
    ];

    pub fn word(self) -> Word {
        self as Word
    }

    pub(super) fn from_word(word: Word) -> Equivalence {
        Equivalence::ALL[word as usize]
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Value(Word),
    Name(String),
    Kind(Word),
}

impl<const N: usize> Memory<N> {
    fn key(&mut self, components: &Components, likeness: Equivalence, value: Word) -> Key {
        let key = match likeness {
            _ if value == NONE => Key::Value(NONE),
            Equivalence::Sound => {
                Key::Name(loosely(&self.heap.show(components, Type::TEXT, value)))
            }
            Equivalence::Spelling => Key::Name(self.heap.show(components, Type::TEXT, value)),
            Equivalence::CardName => Key::Name(components.cards[value as usize].name.clone()),
            Equivalence::PieceName if self.cell_of(value) == NONE => {
                Key::Kind(self.words[self.layout.kind_of.at(value)])
            }
            Equivalence::PieceName | Equivalence::Identity => Key::Value(value),
        };
        self.fuel -= if let Key::Name(name) = &key {
            1 + name.len() as i64
        } else {
            1
        };
        key
    }

    /// Keeps the first of each lot of values that are the same.
    fn firsts(
        &mut self,
        components: &Components,
        likeness: Equivalence,
        mut values: Vec<Word>,
    ) -> Vec<Word> {
        let mut seen = HashSet::new();
        values.retain(|&value| seen.insert(self.key(components, likeness, value)));
        values
    }

    pub(super) fn distinct(
        &mut self,
        components: &Components,
        list: Word,
        likeness: Equivalence,
    ) -> Result<Word, FaultKind> {
        let firsts = self.firsts(components, likeness, self.heap.items(list));
        self.heap.extend(Heap::EMPTY_LIST, firsts)
    }

    pub(super) fn distinct_pieces(
        &mut self,
        components: &Components,
        pieces: [u64; N],
    ) -> [u64; N] {
        BitSet::of(self.firsts(
            components,
            Equivalence::PieceName,
            pieces.members().collect(),
        ))
    }

    /// Each entry of `taken` takes one entry out of the list: the first that is the same.
    pub(super) fn without(
        &mut self,
        components: &Components,
        list: Word,
        taken: Word,
        likeness: Equivalence,
    ) -> Result<Word, FaultKind> {
        let mut owed = HashMap::<Key, usize>::new();
        for value in self.heap.items(taken) {
            *owed
                .entry(self.key(components, likeness, value))
                .or_default() += 1;
        }
        let mut kept = Vec::new();
        for value in self.heap.items(list) {
            match owed.get_mut(&self.key(components, likeness, value)) {
                Some(count @ 1..) => *count -= 1,
                _ => kept.push(value),
            }
        }
        self.heap.extend(Heap::EMPTY_LIST, kept)
    }

    /// The entry some steps round a list from a value. One that is not in the list stands between its end and its start.
    pub(super) fn next_in_list(&mut self, from: Word, list: Word, steps: Word) -> Word {
        let items = self.heap.items(list);
        self.fuel -= items.len() as i64;
        if from == NONE || items.is_empty() {
            return NONE;
        }
        let start = match items.iter().position(|&item| item == from) {
            Some(place) => place as i64,
            None if steps == 0 => return from,
            None if steps > 0 => -1,
            None => 0,
        };
        items[(start + i64::from(steps)).rem_euclid(items.len() as i64) as usize]
    }
}
