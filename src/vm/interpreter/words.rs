//! The instructions that work on words, and those that count repeated positions.

use std::mem;

use super::dispatch::{Cpu, Next};
use super::foldable::{divide, remainder};
use crate::model::{NONE, Word};
use crate::vm::Layout;
use crate::vm::bytecode::{DirtyFlags, Label, SetAddress, WordAddress};
use crate::vm::fault::FaultKind;
use crate::vm::memory::mix;

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn copy(&mut self, to: WordAddress, from: WordAddress) {
        self.write_word(to, self.word(from));
    }

    #[inline(always)]
    pub fn copy_two(
        &mut self,
        to: WordAddress,
        from: WordAddress,
        next_to: WordAddress,
        next_from: WordAddress,
    ) {
        let words = &mut *self.memory.words.0;
        words[to.index()] = words[from.index()];
        words[next_to.index()] = words[next_from.index()];
    }

    #[inline(always)]
    pub fn add(&mut self, to: WordAddress, a: WordAddress, b: WordAddress) -> Next {
        self.write_checked(to, self.word(a).checked_add(self.word(b)))
    }

    #[inline(always)]
    pub fn subtract(&mut self, to: WordAddress, a: WordAddress, b: WordAddress) -> Next {
        self.write_checked(to, self.word(a).checked_sub(self.word(b)))
    }

    #[inline(always)]
    pub fn multiply(&mut self, to: WordAddress, a: WordAddress, b: WordAddress) -> Next {
        self.write_checked(to, self.word(a).checked_mul(self.word(b)))
    }

    #[inline(always)]
    pub fn divide(
        &mut self,
        to: WordAddress,
        a: WordAddress,
        b: WordAddress,
    ) -> Result<(), FaultKind> {
        self.write_word(to, divide(self.word(a), self.word(b))?);
        Ok(())
    }

    #[inline(always)]
    pub fn remainder(
        &mut self,
        to: WordAddress,
        a: WordAddress,
        b: WordAddress,
    ) -> Result<(), FaultKind> {
        self.write_word(to, remainder(self.word(a), self.word(b))?);
        Ok(())
    }

    #[inline(always)]
    fn write_checked(&mut self, to: WordAddress, result: Option<Word>) -> Next {
        let Some(result) = result else {
            return Next::Fail(FaultKind::Overflow);
        };
        self.write_word(to, result);
        Next::Step
    }

    #[inline(always)]
    pub fn pair(&mut self, to: WordAddress, a: WordAddress, b: WordAddress, size: WordAddress) {
        self.write_word(to, pair_index(self.word(a), self.word(b), self.word(size)));
    }

    #[inline(always)]
    fn entry(&self, array: WordAddress, index: WordAddress) -> Word {
        self.word(array.at(self.word(index)))
    }

    #[inline(always)]
    pub fn load(&mut self, to: WordAddress, array: WordAddress, index: WordAddress) {
        self.write_word(to, self.entry(array, index));
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        array: WordAddress,
        index: WordAddress,
        from: WordAddress,
        flags: DirtyFlags,
    ) {
        let index = self.word(index);
        let value = self.word(from);
        if index != NONE && self.word(array.at(index)) != value {
            self.write_word(array.at(index), value);
            self.memory.mark_dirty(flags);
        }
    }

    #[inline(always)]
    pub fn add_to_entry(
        &mut self,
        array: WordAddress,
        index: WordAddress,
        amount: WordAddress,
        flags: DirtyFlags,
    ) -> Next {
        let index = self.word(index);
        let Some(sum) = self.word(array.at(index)).checked_add(self.word(amount)) else {
            return Next::Fail(FaultKind::Overflow);
        };
        if index != NONE {
            self.memory.mark_dirty(flags);
            self.write_word(array.at(index), sum);
        }
        Next::Step
    }

    #[inline(always)]
    pub fn if_equal(&self, a: WordAddress, b: WordAddress, label: Label) -> Next {
        Next::jump_if(self.word(a) == self.word(b), label)
    }

    #[inline(always)]
    pub fn if_unequal(&self, a: WordAddress, b: WordAddress, label: Label) -> Next {
        Next::jump_if(self.word(a) != self.word(b), label)
    }

    #[inline(always)]
    pub fn if_less(&self, a: WordAddress, b: WordAddress, label: Label) -> Next {
        Next::jump_if(self.word(a) < self.word(b), label)
    }

    #[inline(always)]
    pub fn if_not_less(&self, a: WordAddress, b: WordAddress, label: Label) -> Next {
        Next::jump_if(self.word(a) >= self.word(b), label)
    }

    #[inline(always)]
    pub fn if_entry_is(
        &self,
        array: WordAddress,
        index: WordAddress,
        value: WordAddress,
        label: Label,
    ) -> Next {
        Next::jump_if(self.entry(array, index) == self.word(value), label)
    }

    #[inline(always)]
    pub fn if_entry_is_not(
        &self,
        array: WordAddress,
        index: WordAddress,
        value: WordAddress,
        label: Label,
    ) -> Next {
        Next::jump_if(self.entry(array, index) != self.word(value), label)
    }

    #[inline(always)]
    pub fn begin_hash(&mut self, bits: SetAddress) {
        self.memory.position_hash = self.memory.sets.read::<1>(bits).0[0];
    }

    #[inline(always)]
    pub fn hash_word(&mut self, word: WordAddress) {
        self.memory.add_to_position_hash(self.word(word) as u64);
    }

    #[inline(always)]
    pub fn hash_set(&mut self, set: SetAddress) {
        self.memory.add_to_position_hash(self.set(set).0[0]);
        // A set must hash the same at every width, since a rule that is added in play can widen it.
        for index in 1..W {
            let word = self.set(set).0[index];
            if word != 0 {
                let hash = self.memory.position_hash.wrapping_add(index as u64);
                self.memory.position_hash = mix(hash, word);
            }
        }
    }

    #[inline(always)]
    pub fn record_position(
        &mut self,
        to: WordAddress,
        salt: WordAddress,
        turn: WordAddress,
    ) -> Next {
        let length = self.word(self.memory.layout.history_length);
        if !self.memory.history.is_ready(length as usize) {
            return Next::SlowPath;
        }
        self.add_to_history(to, salt, turn);
        Next::Step
    }

    #[inline(always)]
    pub fn peek_at_position(&mut self, to: WordAddress, salt: WordAddress, turn: WordAddress) {
        let length = self.word(self.memory.layout.history_length);
        let hash = self.take_position_hash(salt, turn);
        self.write_word(
            to,
            1 + self.memory.history.times_among_first(length as usize, hash),
        );
    }

    /// The hash of the position, with all that has been added since it was last taken.
    #[inline(always)]
    fn take_position_hash(&mut self, salt: WordAddress, turn: WordAddress) -> u64 {
        let layout = self.memory.layout;
        // Positions count as the same only within one round, for one `repeats`, on one seat's turn.
        let round = self.word(layout.round) as u64;
        let occasion = round << 40 ^ (self.word(salt) as u64) << 8 ^ self.word(turn) as u64;
        let named_values = mem::take(&mut self.memory.position_hash);
        let placement = self.memory.sets.read::<1>(Layout::HASH).0[0];
        mix(named_values, occasion).wrapping_add(placement)
    }

    #[inline(always)]
    pub fn add_to_history(&mut self, to: WordAddress, salt: WordAddress, turn: WordAddress) {
        let layout = self.memory.layout;
        let hash = self.take_position_hash(salt, turn);
        let times = self.memory.history.record(hash);
        self.write_word(to, times);
        self.write_word(
            layout.history_length,
            self.word(layout.history_length).wrapping_add(1),
        );
    }
}

/// The index into an array for two keys, of which the second has `size` values.
#[inline(always)]
pub fn pair_index(first: Word, second: Word, size: Word) -> Word {
    if first.min(second) == NONE {
        NONE
    } else {
        first * size + second
    }
}
