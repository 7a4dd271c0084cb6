//! The instructions that find cells, and that make and move pieces and cards.

use super::dispatch::{Cpu, Next};
use crate::model::{BitSet, NONE, Word};
use crate::vm::Layout;
use crate::vm::bytecode::{Label, SetAddress, TableIndex, WordAddress};
use crate::vm::geometry::Reach;

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn occupied(&self) -> BitSet<W> {
        self.set(Layout::OCCUPIED)
    }

    #[inline(always)]
    pub fn reach(
        &mut self,
        to: SetAddress,
        from: WordAddress,
        pattern: TableIndex,
        seat: WordAddress,
        mask: SetAddress,
    ) {
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            let reached = reach.of_cell(self.word(from), self.occupied());
            self.write_set(to, reached.intersection(self.set(mask)));
        }
    }

    #[inline(always)]
    pub fn reach_all(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
        mask: SetAddress,
    ) {
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            let from = self.set(from);
            // Each cell is as much work as an instruction, and a bot's budget must know that.
            if reach.goes_cell_by_cell() {
                self.memory.executed += u64::from(from.count());
            }
            let reached = reach.of_cells(from, self.occupied());
            self.write_set(to, reached.intersection(self.set(mask)));
        }
    }

    #[inline(always)]
    pub fn flood(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
        within: SetAddress,
    ) {
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            self.write_set(to, reach.flood(self.set(from), self.set(within)));
        }
    }

    #[inline(always)]
    pub fn run_ends(
        &mut self,
        to: SetAddress,
        cells: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
        length: TableIndex,
    ) {
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            self.write_set(to, reach.run_ends(self.set(cells), length.index()));
        }
    }

    #[inline(always)]
    pub fn if_no_run(
        &mut self,
        cells: SetAddress,
        cleared: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
        length: TableIndex,
        label: Label,
    ) -> Next {
        let seat = self.word(seat);
        let Some(reach) = self.code.geometry.reach(pattern, seat) else {
            return Next::Jump(label);
        };
        let cells = self.set(cells);
        // One word is as quick to search whole.
        if W == 1 {
            // Each of the usual lengths is written out.
            let has_run = match (&reach.narrow_shifts, length.index()) {
                (Some(shifts), 4) => shifts.has_run::<4>(cells.0[0]),
                (Some(shifts), 3) => shifts.has_run::<3>(cells.0[0]),
                (Some(shifts), 5) => shifts.has_run::<5>(cells.0[0]),
                _ => return Next::SlowPath,
            };
            return Next::jump_if(!has_run, label);
        }
        let cleared = cleared.at(seat);
        // Any run has a cell that was not there when the last search found none.
        match cells.difference(self.set(cleared)).only_member() {
            Some(added) if !reach.may_be_in_run(added, cells, length.index()) => {}
            _ => return Next::SlowPath,
        }
        self.write_set(cleared, cells);
        Next::Jump(label)
    }

    /// Searches the whole of a set for a run, and remembers the set if it has none.
    pub fn search_for_run(
        &mut self,
        cells: SetAddress,
        cleared: SetAddress,
        reach: &Reach,
        length: TableIndex,
    ) -> bool {
        let cells = self.set(cells);
        if cells.difference(self.set(cleared)).is_empty() {
            return false;
        }
        let has_run = !reach.run_ends(cells, length.index()).is_empty();
        if !has_run {
            self.write_set(cleared, cells);
        }
        has_run
    }

    #[inline(always)]
    pub fn walk(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
    ) {
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            self.write_set(to, reach.walked_from(self.set(from), self.occupied()));
        }
    }

    #[inline(always)]
    pub fn shift(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        shift: TableIndex,
        seat: WordAddress,
        mask: SetAddress,
    ) {
        if let Some(shift) = self.code.geometry.shift(shift, self.word(seat)) {
            self.write_set(to, shift.apply(self.set(from)).intersection(self.set(mask)));
        }
    }

    #[inline(always)]
    pub fn hop(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        pattern: TableIndex,
        seat: WordAddress,
        over: SetAddress,
        mask: SetAddress,
    ) {
        if let Some(reach) = self.code.geometry.reach(pattern, self.word(seat)) {
            let landings = reach.hops(self.set(from), self.set(over));
            self.write_set(to, landings.intersection(self.set(mask)));
        }
    }

    #[inline(always)]
    pub fn distance(&mut self, to: WordAddress, a: WordAddress, b: WordAddress) {
        self.write_word(to, self.code.geometry.distance(self.word(a), self.word(b)));
    }

    #[inline(always)]
    pub fn line(
        &mut self,
        to: SetAddress,
        number: WordAddress,
        axis: WordAddress,
        seat: WordAddress,
    ) {
        if let Some(numbering) = self
            .code
            .geometry
            .numbering(self.word(axis), self.word(seat))
        {
            self.write_set(to, numbering.line(self.word(number)));
        }
    }

    #[inline(always)]
    pub fn line_of(
        &mut self,
        to: WordAddress,
        cell: WordAddress,
        axis: WordAddress,
        seat: WordAddress,
    ) {
        if let Some(numbering) = self
            .code
            .geometry
            .numbering(self.word(axis), self.word(seat))
        {
            self.write_word(to, numbering.number_of(self.word(cell)));
        }
    }

    #[inline(always)]
    pub fn slide(
        &mut self,
        to: SetAddress,
        from: SetAddress,
        directions: SetAddress,
        range: WordAddress,
        seat: WordAddress,
    ) {
        let mut reached = BitSet::EMPTY;
        for direction in self.memory.sets.read::<1>(directions).members() {
            let Some(step) = self.code.geometry.step(direction, self.word(seat)) else {
                break;
            };
            let mut moving = self.set(from);
            let mut steps_left = self.word(range);
            while steps_left > 0 && !moving.is_empty() {
                moving = step.apply(moving);
                reached = reached.union(moving);
                moving = moving.difference(self.occupied());
                steps_left -= 1;
            }
        }
        self.write_set(to, reached);
    }

    #[inline(always)]
    pub fn between(&mut self, to: SetAddress, a: WordAddress, b: WordAddress) {
        self.write_set(to, self.code.geometry.between(self.word(a), self.word(b)));
    }

    #[inline(always)]
    pub fn flanked(
        &mut self,
        to: SetAddress,
        from: WordAddress,
        ends: SetAddress,
        through: SetAddress,
    ) {
        let flanked =
            self.code
                .geometry
                .flanked(self.word(from), self.set(ends), self.set(through));
        self.write_set(to, flanked);
    }

    #[inline(always)]
    pub fn flanking(&mut self, to: SetAddress, ends: SetAddress, through: SetAddress) {
        self.write_set(
            to,
            self.code
                .geometry
                .flanking(self.set(ends), self.set(through)),
        );
    }

    #[inline(always)]
    pub fn pieces_on(&mut self, to: SetAddress, cells: SetAddress) {
        let mut pieces = BitSet::EMPTY;
        for cell in self.set(cells).members() {
            pieces.insert(self.memory.occupant(cell));
        }
        self.write_set(to, pieces);
    }

    #[inline(always)]
    pub fn first_on(&mut self, to: WordAddress, cells: SetAddress, among: SetAddress) {
        let cells = self.shared(cells, among);
        let mut first = cells.lowest();
        for cell in cells.without_lowest().members() {
            if self.memory.occupant(cell) < self.memory.occupant(first) {
                first = cell;
            }
        }
        self.write_word(to, first);
    }

    #[inline(always)]
    pub fn cells_of(&mut self, to: SetAddress, pieces: SetAddress, cells: SetAddress) {
        let mut holding = BitSet::EMPTY;
        for cell in self.set(cells).members() {
            let is_held = self
                .memory
                .sets
                .contains::<W>(pieces, self.memory.occupant(cell));
            holding.insert(if is_held { cell } else { NONE });
        }
        self.write_set(to, holding);
    }

    #[inline(always)]
    pub fn make(&mut self, to: WordAddress, kind: WordAddress, owner: WordAddress) -> Next {
        let kind = self.word(kind);
        let owner = self.word(owner);
        if !self.can_make_quickly(kind, owner) {
            return Next::SlowPath;
        }
        let piece = self.memory.make_fresh_piece::<W>(kind, owner, NONE);
        self.write_word(to, piece);
        Next::Step
    }

    #[inline(always)]
    pub fn make_on_cell(
        &mut self,
        kind: WordAddress,
        owner: WordAddress,
        cell: WordAddress,
    ) -> Next {
        let kind = self.word(kind);
        let owner = self.word(owner);
        let cell = self.word(cell);
        if !self.can_make_quickly(kind, owner) || !self.memory.is_empty_cell::<W>(cell) {
            return Next::SlowPath;
        }
        self.memory.make_fresh_piece::<W>(kind, owner, cell);
        Next::Step
    }

    #[inline(always)]
    pub fn can_make_quickly(&self, kind: Word, owner: Word) -> bool {
        kind != NONE && owner > NONE && self.memory.has_fresh_piece(&self.code.program)
    }

    #[inline(always)]
    pub fn clear_cells(&mut self, cells: SetAddress) {
        self.memory.clear_cells(self.set(cells));
    }

    #[inline(always)]
    pub fn claim_cells(&mut self, cells: SetAddress, owner: WordAddress) -> Next {
        let owner = self.word(owner);
        if owner <= NONE {
            return Next::SlowPath;
        }
        self.memory.claim_cells(self.set(cells), owner);
        Next::Step
    }

    #[inline(always)]
    pub fn put_on_cell(&mut self, piece: WordAddress, cell: WordAddress) -> Next {
        let piece = self.word(piece);
        let to = self.word(cell);
        if !self.memory.is_empty_cell::<W>(to) {
            return Next::SlowPath;
        }
        let from = self.memory.cell_of(piece);
        if from != NONE {
            self.memory.relocate::<W>(piece, from, to);
        } else if piece != NONE && self.memory.is_nowhere(piece) {
            self.memory.relocate::<W>(piece, NONE, to);
        } else {
            return Next::SlowPath;
        }
        Next::Step
    }

    #[inline(always)]
    pub fn put_card(&mut self, card: WordAddress, zone: WordAddress) {
        self.memory.put_card::<W>(self.word(card), self.word(zone));
    }

    #[inline(always)]
    pub fn put_cards(&mut self, cards: SetAddress, zone: WordAddress) {
        self.memory.put_cards::<W>(cards, self.word(zone));
    }

    #[inline(always)]
    pub fn put_piece(&mut self, piece: WordAddress, zone: WordAddress) {
        self.memory
            .put_piece::<W>(self.word(piece), self.word(zone));
    }
}
