//! The instructions that offer candidate moves.

use super::dispatch::{Cpu, Next};
use crate::vm::bytecode::{SetAddress, TableIndex, WordAddress};

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn offer(
        &mut self,
        offer: TableIndex,
        first: WordAddress,
        second: WordAddress,
        set: SetAddress,
        mask: SetAddress,
    ) -> Next {
        if !self.memory.offers.has_room_for(W) {
            return Next::SlowPath;
        }
        let arguments = [self.word(first), self.word(second)];
        let members = self.shared(set, mask);
        self.memory.offers.add(offer, arguments, members);
        Next::Step
    }

    #[inline(always)]
    pub fn offer_more(&mut self) {
        self.memory.describe_next_offer();
    }

    #[inline(always)]
    pub fn offer_shift(
        &mut self,
        offer: TableIndex,
        from: SetAddress,
        shift: TableIndex,
        seat: WordAddress,
        mask: SetAddress,
    ) -> Next {
        if !self.memory.offers.has_room_for(W) {
            return Next::SlowPath;
        }
        let seat = self.word(seat);
        if let Some(shift) = self.code.geometry.shift(shift, seat) {
            let landings = shift.apply(self.set(from)).intersection(self.set(mask));
            self.memory.offers.add_cells(offer, seat, landings);
        }
        Next::Step
    }

    #[inline(always)]
    pub fn offer_reach(
        &mut self,
        offer: TableIndex,
        from: SetAddress,
        among: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
        mask: SetAddress,
    ) -> Next {
        let origins = self.shared(from, among);
        if origins.is_empty() {
            return Next::Step;
        }
        // Every cell of the board may offer a set.
        if !self.memory.offers.has_room_for(64 * W * W) {
            return Next::SlowPath;
        }
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            let occupied = self.occupied();
            let mask = self.set(mask);
            self.memory.offers.add_each(
                offer,
                origins,
                #[inline(always)]
                |cell| reach.of_cell(cell, occupied).intersection(mask),
            );
        }
        Next::Step
    }
}
