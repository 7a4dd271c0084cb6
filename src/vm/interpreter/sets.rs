//! The instructions that work on sets of any sort, and that loop over their members.

use super::dispatch::{Cpu, Next};
use crate::model::{BitSet, Bits, NONE, Word};
use crate::vm::bytecode::{DirtyFlags, Label, SetAddress, TableIndex, WordAddress};

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn copy_set(&mut self, to: SetAddress, from: SetAddress) {
        self.write_set(to, self.set(from));
    }

    #[inline(always)]
    fn set_entry(&self, array: SetAddress, index: WordAddress) -> BitSet<W> {
        self.set(array.at(self.word(index)))
    }

    #[inline(always)]
    pub fn load_set(&mut self, to: SetAddress, array: SetAddress, index: WordAddress) {
        self.write_set(to, self.set_entry(array, index));
    }

    #[inline(always)]
    pub fn load_masked(
        &mut self,
        to: SetAddress,
        array: SetAddress,
        index: WordAddress,
        mask: SetAddress,
    ) {
        self.write_set(
            to,
            self.set_entry(array, index).intersection(self.set(mask)),
        );
    }

    #[inline(always)]
    pub fn subtract_entry(
        &mut self,
        to: SetAddress,
        array: SetAddress,
        index: WordAddress,
        set: SetAddress,
    ) {
        self.write_set(to, self.set(set).difference(self.set_entry(array, index)));
    }

    #[inline(always)]
    pub fn store_set(
        &mut self,
        array: SetAddress,
        index: WordAddress,
        from: SetAddress,
        flags: DirtyFlags,
    ) {
        let index = self.word(index);
        let value = self.set(from);
        if index != NONE && self.set(array.at(index)).differs_from(value) {
            self.write_set(array.at(index), value);
            self.memory.mark_dirty(flags);
        }
    }

    #[inline(always)]
    pub fn union(&mut self, to: SetAddress, a: SetAddress, b: SetAddress) {
        self.write_set(to, self.set(a).union(self.set(b)));
    }

    /// What is in both of two sets.
    #[inline(always)]
    pub fn shared(&self, a: SetAddress, b: SetAddress) -> BitSet<W> {
        self.set(a).intersection(self.set(b))
    }

    #[inline(always)]
    pub fn intersection(&mut self, to: SetAddress, a: SetAddress, b: SetAddress) {
        self.write_set(to, self.shared(a, b));
    }

    #[inline(always)]
    pub fn difference(&mut self, to: SetAddress, a: SetAddress, b: SetAddress) {
        self.write_set(to, self.set(a).difference(self.set(b)));
    }

    /// Copies a set, and gives the word of the copy that has a member, unless that is out of range.
    #[inline(always)]
    fn copy_to_change(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        member: Word,
    ) -> Option<&mut u64> {
        self.copy_set(to, from);
        if Bits::word_index(member) >= W {
            return None;
        }
        Some(&mut self.memory.sets.plane_of::<W>(member)[to.index()])
    }

    #[inline(always)]
    pub fn insert(&mut self, to: SetAddress, set: SetAddress, member: WordAddress) {
        let member = self.word(member);
        if W == 1 {
            // Whether the member is absent is hard to predict, and this way takes no branch.
            self.write_set(to, self.set(set).with(member));
        } else if let Some(word) = self.copy_to_change(to, set, member) {
            *word |= Bits::bit(member);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, to: SetAddress, set: SetAddress, member: WordAddress) {
        let member = self.word(member);
        if W == 1 {
            self.write_set(to, self.set(set).without(member));
        } else if let Some(word) = self.copy_to_change(to, set, member) {
            *word &= !Bits::bit(member);
        }
    }

    #[inline(always)]
    pub fn range(&mut self, to: SetAddress, first: WordAddress, last: WordAddress) {
        self.write_set(to, BitSet::range(self.word(first), self.word(last)));
    }

    #[inline(always)]
    pub fn count(&mut self, to: WordAddress, set: SetAddress) {
        self.write_word(to, self.set(set).count() as Word);
    }

    #[inline(always)]
    pub fn first(&mut self, to: WordAddress, set: SetAddress) {
        self.write_word(to, self.set(set).lowest());
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        to: WordAddress,
        from: WordAddress,
        set: SetAddress,
        steps: WordAddress,
    ) -> Next {
        let steps = self.word(steps);
        // Play goes round the table one way or the other, and seldom by more than a seat.
        if steps == 1 {
            self.write_word(to, self.set(set).next_cyclic(self.word(from)));
        } else if steps == -1 {
            self.write_word(to, self.set(set).previous_cyclic(self.word(from)));
        } else if W == 1 {
            let members = self.memory.sets.read::<1>(set);
            self.write_word(to, members.step_by_rank(self.word(from), steps));
        } else {
            return Next::SlowPath;
        }
        Next::Step
    }

    #[inline(always)]
    #[allow(
        clippy::too_many_arguments,
        reason = "they are the fields of the instruction"
    )]
    pub fn having(
        &mut self,
        to: SetAddress,
        array: WordAddress,
        start: WordAddress,
        stride: TableIndex,
        among: SetAddress,
        least: WordAddress,
        most: WordAddress,
    ) {
        let start = self.word(start);
        // If the array's other key is absent, every member reads the slot before it.
        let stride = if start == NONE {
            0
        } else {
            Word::from(stride.0)
        };
        let least = self.word(least);
        let most = self.word(most);

        let mut having = self.set(among);
        for (index, word) in having.0.iter_mut().enumerate() {
            for bit in BitSet([*word]).members() {
                let member = 64 * index as Word + bit;
                let entry = self.word(array.at(start + member * stride));
                let is_unwanted = (entry < least) | (entry > most);
                *word ^= u64::from(is_unwanted) << bit;
            }
        }
        self.write_set(to, having);
    }

    #[inline(always)]
    pub fn gather(&mut self, to: SetAddress, array: SetAddress, indices: SetAddress) {
        let mut gathered = BitSet::EMPTY;
        for index in self.set(indices).members() {
            gathered = gathered.union(self.set(array.at(index)));
        }
        self.write_set(to, gathered);
    }

    #[inline(always)]
    fn contains(&self, set: SetAddress, member: WordAddress) -> bool {
        self.memory.sets.contains::<W>(set, self.word(member))
    }

    #[inline(always)]
    pub fn if_contains(&self, set: SetAddress, member: WordAddress, label: Label) -> Next {
        Next::jump_if(self.contains(set, member), label)
    }

    #[inline(always)]
    pub fn if_lacks(&self, set: SetAddress, member: WordAddress, label: Label) -> Next {
        Next::jump_if(!self.contains(set, member), label)
    }

    #[inline(always)]
    pub fn if_overlap(&self, a: SetAddress, b: SetAddress, label: Label) -> Next {
        Next::jump_if(!self.shared(a, b).is_empty(), label)
    }

    #[inline(always)]
    pub fn if_disjoint(&self, a: SetAddress, b: SetAddress, label: Label) -> Next {
        Next::jump_if(self.shared(a, b).is_empty(), label)
    }

    #[inline(always)]
    pub fn if_subset(&self, a: SetAddress, b: SetAddress, label: Label) -> Next {
        Next::jump_if(self.set(a).difference(self.set(b)).is_empty(), label)
    }

    #[inline(always)]
    pub fn if_not_subset(&self, a: SetAddress, b: SetAddress, label: Label) -> Next {
        Next::jump_if(!self.set(a).difference(self.set(b)).is_empty(), label)
    }

    #[inline(always)]
    pub fn if_entry_contains(
        &self,
        array: SetAddress,
        index: WordAddress,
        member: WordAddress,
        label: Label,
    ) -> Next {
        self.if_contains(array.at(self.word(index)), member, label)
    }

    #[inline(always)]
    pub fn if_entry_lacks(
        &self,
        array: SetAddress,
        index: WordAddress,
        member: WordAddress,
        label: Label,
    ) -> Next {
        self.if_lacks(array.at(self.word(index)), member, label)
    }

    #[inline(always)]
    pub fn if_entry_empty(&self, array: SetAddress, index: WordAddress, label: Label) -> Next {
        Next::jump_if(self.set_entry(array, index).is_empty(), label)
    }

    #[inline(always)]
    pub fn if_one(&self, set: SetAddress, label: Label) -> Next {
        Next::jump_if(self.set(set).is_single(), label)
    }

    #[inline(always)]
    pub fn if_not_one(&self, set: SetAddress, label: Label) -> Next {
        Next::jump_if(!self.set(set).is_single(), label)
    }

    #[inline(always)]
    pub fn for_first(
        &mut self,
        to: WordAddress,
        rest: SetAddress,
        set: SetAddress,
        label: Label,
    ) -> Next {
        let members = self.set(set);
        if members.is_empty() {
            return Next::Jump(label);
        }
        self.write_word(to, members.lowest());
        self.write_set(rest, members.without_lowest());
        Next::Step
    }

    #[inline(always)]
    pub fn for_next(&mut self, to: WordAddress, rest: SetAddress, label: Label) -> Next {
        // Only the word that has the lowest member is written, and later words are not even read.
        for index in 0..W {
            let word = &mut self.memory.sets.plane_mut(index)[rest.index()];
            if *word != 0 {
                let member = 64 * index as u32 + word.trailing_zeros();
                *word &= *word - 1;
                self.write_word(to, member as Word);
                return Next::JumpBack(label);
            }
        }
        Next::Step
    }

    #[inline(always)]
    pub fn for_next_round(
        &mut self,
        to: WordAddress,
        set: SetAddress,
        left: WordAddress,
        label: Label,
    ) -> Next {
        let steps_left = self.word(left);
        if steps_left <= 0 {
            return Next::Step;
        }
        let next = self.set(set).next_cyclic(self.word(to));
        self.write_word(left, steps_left - 1);
        self.write_word(to, next);
        Next::JumpBack(label)
    }

    #[inline(always)]
    pub fn for_next_cyclic(&mut self, to: WordAddress, rest: SetAddress, label: Label) -> Next {
        let last = self.word(to);
        let members = self.set(rest).without(last);
        self.write_set(rest, members);
        if members.is_empty() {
            return Next::Step;
        }
        self.write_word(to, members.next_cyclic(last));
        Next::JumpBack(label)
    }
}
