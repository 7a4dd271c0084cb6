//! Cards and moves as a player can tell them apart: twin cards are alike, and so are equal texts.

use crate::game::Runner;
use crate::model::{BitSet, Bits, Components, NONE, Sort, Type, Word};
use crate::vm::{Move, hashed, mix};

pub struct Names {
    /// For each card, the first with its name.
    first_twins: Vec<Word>,
}

impl Names {
    pub fn new(components: &Components) -> Names {
        Names {
            first_twins: components.first_copies().collect(),
        }
    }

    pub fn card(&self, card: Word) -> Word {
        self.first_twins.get(card as usize).copied().unwrap_or(NONE)
    }

    pub fn twins(&self, card: Word) -> impl Iterator<Item = Word> {
        (0..self.first_twins.len() as Word)
            .filter(move |&other| self.card(other) == self.card(card))
    }

    pub fn value(&self, runner: &Runner, ty: Type, value: Word) -> u64 {
        match ty {
            Type::One(Sort::Card) => self.card(value) as u64,
            Type::TEXT | Type::List(_) => {
                hashed(&runner.engine.heap().show(runner.components(), ty, value))
            }
            _ => value as u64,
        }
    }

    pub fn set(&self, sort: Sort, members: &Bits) -> u64 {
        let name = |member| {
            mix(
                1,
                if sort == Sort::Card {
                    self.card(member)
                } else {
                    member
                } as u64,
            )
        };
        members.members().map(name).fold(0, u64::wrapping_add)
    }

    /// The same in every world that has the move.
    pub fn of(&self, runner: &Runner, chosen: &Move) -> u64 {
        let start = chosen.action.map_or(0, |action| action.index() as u64 + 1);
        runner
            .types_of(chosen)
            .zip(chosen.arguments)
            .fold(start, |name, (ty, value)| {
                mix(name.rotate_left(9), self.value(runner, ty, value))
            })
    }
}
