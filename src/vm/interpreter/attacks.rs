//! The instructions that work backwards from a cell to the pieces that attack it.

use super::dispatch::Cpu;
use super::evasions::FoundAttack;
use crate::model::{BitSet, Word};
use crate::vm::bytecode::{SetAddress, WordAddress};

impl<const W: usize> Cpu<'_, W> {
    /// Those of `among` that might attack a cell, if nothing stood in the way.
    #[inline(always)]
    fn suspects_of(&self, target: Word, among: BitSet<W>) -> BitSet<W> {
        let possible = self.code.geometry.possible_attackers(self.memory, target);
        possible.intersection(among)
    }

    #[inline(always)]
    fn attackers_of(&self, target: Word, among: BitSet<W>, occupied: BitSet<W>) -> BitSet<W> {
        let mut attackers = BitSet::EMPTY;
        for from in self.suspects_of(target, among).members() {
            let reached = self
                .code
                .geometry
                .attacking_cells(self.memory, from, target, occupied);
            attackers = attackers.union(reached.intersection(BitSet::EMPTY.with(from)));
        }
        attackers
    }

    #[inline(always)]
    pub fn suspects(&mut self, to: SetAddress, cell: WordAddress, among: SetAddress) {
        self.write_set(to, self.suspects_of(self.word(cell), self.set(among)));
    }

    #[inline(always)]
    pub fn attackers(&mut self, to: SetAddress, cell: WordAddress, among: SetAddress) {
        self.write_set(
            to,
            self.attackers_of(self.word(cell), self.set(among), self.occupied()),
        );
    }

    #[inline(always)]
    pub fn attackers_after(
        &mut self,
        to: SetAddress,
        from: WordAddress,
        onto: WordAddress,
        guarded: SetAddress,
        among: SetAddress,
    ) {
        let from = self.word(from);
        let onto = self.word(onto);
        let occupied = self.occupied().without(from).with(onto);
        let among = self.set(among).without(onto);

        let mut attackers = BitSet::EMPTY;
        for cell in self.set(guarded).without(onto).members() {
            let target = if cell == from { onto } else { cell };
            attackers = attackers.union(self.attackers_of(target, among, occupied));
            self.memory.playout.found_attack = Some(FoundAttack {
                attacker: attackers.lowest(),
                target: cell,
            });
        }
        self.write_set(to, attackers);
    }

    #[inline(always)]
    pub fn pinned(&mut self, to: SetAddress, cell: WordAddress, among: SetAddress) {
        let target = self.word(cell);
        let mut pinned = BitSet::EMPTY;
        for from in self.suspects_of(target, self.set(among)).members() {
            pinned = pinned.union(self.code.geometry.pinned_by(self.memory, from, target));
        }
        self.write_set(to, pinned);
    }
}
