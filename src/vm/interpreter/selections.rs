//! Reads the bounds that a program has put on the heap, and runs the routines that go through them.

use super::Equivalence;
use crate::model::{Bits, Components, NONE, Word, limits};
use crate::vm::bounds::{Bounds, BoundsKind, Lookalikes, Picked, Selections};
use crate::vm::fault::FaultKind;
use crate::vm::memory::{Heap, Memory};

/// What a player with no words of their own says, when any words will do.
const STOCK_WORDS: &str = "something";

/// Reading one thing of a bounds takes about as long as this many instructions.
const FUEL_FOR_A_THING: i64 = 20;

impl Memory {
    /// The bounds that a list stands for. [`BoundsKind`] has the layout.
    pub fn bounds(&mut self, components: &Components, list: Word) -> Result<Bounds, FaultKind> {
        let entries = self.heap.items(list);
        let entry = |index: usize| entries.get(index).copied().unwrap_or(0);
        let least = entry(1);
        let most = entry(2);
        let kind = BoundsKind::ALL[entry(0) as usize];
        match kind {
            BoundsKind::Amount => return Ok(Bounds::Amount { least, most }),
            BoundsKind::Words => return Ok(Bounds::Words),
            BoundsKind::Several | BoundsKind::SeveralOrAll => {}
        }

        let things = self.heap.items(entry(4));
        if things.len() > limits::SELECTABLE {
            return Err(FaultKind::TooManyToSelect);
        }
        let sizes = [least, most].map(|size| size.max(0) as usize);
        let table_size = things.len() * sizes[1].min(things.len());
        self.fuel -= FUEL_FOR_A_THING * things.len() as i64 + table_size as i64;

        let equivalence = Equivalence::from_word(entry(3));
        let keys = self.heap.items(entry(5));
        let mut described = Vec::with_capacity(things.len());
        for (index, &thing) in things.iter().enumerate() {
            let name = self.name_among_several(components, equivalence, thing);
            described.push((keys.get(index), name, thing));
        }
        described.sort_by_key(|&(key, name, _)| (key, name));
        let groups = described
            .chunk_by(|one, other| one.0 == other.0)
            .map(|group| {
                let alike = group.chunk_by(|one, other| one.1 == other.1);
                alike
                    .map(|alike| Lookalikes {
                        name: alike[0].1,
                        members: alike.iter().map(|&(.., thing)| thing).collect(),
                    })
                    .collect()
            });
        let makes_do = kind == BoundsKind::SeveralOrAll;
        Ok(Bounds::Several(Selections::new(
            groups.collect(),
            sizes,
            makes_do,
        )))
    }

    /// What a thing has in common with its lookalikes, in the order in which they are written.
    fn name_among_several(
        &self,
        components: &Components,
        equivalence: Equivalence,
        thing: Word,
    ) -> (bool, Word) {
        match equivalence {
            _ if thing == NONE => (false, thing),
            Equivalence::CardName => (false, components.first_copy(thing as usize) as Word),
            Equivalence::PieceName if self.place_of(thing) == NONE => (true, self.kind_of(thing)),
            Equivalence::PieceName => {
                let cell = self.place_of(thing);
                let level = self.pile(cell).into_iter().position(|piece| piece == thing);
                (
                    false,
                    cell * limits::MEMBERS as Word + level.unwrap_or(0) as Word,
                )
            }
            Equivalence::Identity | Equivalence::Sound | Equivalence::Spelling => (false, thing),
        }
    }

    /// The value within some bounds that is written as this one is, if there is one. It may have
    /// other copies of the same cards, in another order.
    pub fn fit(
        &mut self,
        components: &Components,
        bounds: Word,
        value: Word,
    ) -> Result<Option<Word>, FaultKind> {
        let selections = match self.bounds(components, bounds)? {
            Bounds::Amount { least, most } => {
                return Ok((least..=most).contains(&value).then_some(value));
            }
            Bounds::Words => return Ok((value != NONE).then_some(value)),
            Bounds::Several(_) if value == NONE => return Ok(None),
            Bounds::Several(selections) => selections,
        };
        let equivalence = Equivalence::from_word(self.heap.items(bounds)[3]);
        let mut names = Vec::new();
        for thing in self.heap.items(value) {
            names.push(self.name_among_several(components, equivalence, thing));
        }
        let Some(selection) = selections.fit(&names) else {
            return Ok(None);
        };
        self.heap.extend(Heap::EMPTY_LIST, selection).map(Some)
    }

    /// The word by which a move holds what has been picked.
    pub fn word_for(&mut self, picked: Picked) -> Result<Word, FaultKind> {
        match picked {
            Picked::Amount(amount) => Ok(amount),
            Picked::Several(things) => self.heap.extend(Heap::EMPTY_LIST, things),
            Picked::StockWords => Ok(self.heap.typed_text(STOCK_WORDS)),
        }
    }

    /// A set needs no room on the heap, however many of them a `can` goes through.
    pub(super) fn nth_set_within(
        &mut self,
        components: &Components,
        bounds: Word,
        number: Word,
    ) -> Result<Bits, FaultKind> {
        match self.bounds(components, bounds)?.nth(number as u32 - 1) {
            Picked::Several(things) => Ok(Bits::of(things)),
            Picked::Amount(_) | Picked::StockWords => Ok(Bits::EMPTY),
        }
    }
}
