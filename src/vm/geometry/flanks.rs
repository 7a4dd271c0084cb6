//! Lines of cells that are closed at both ends, on a grid.

use super::table::row;
use super::{Geometry, WAYS, way};
use crate::model::{BitSet, NONE, Word};

const GRID_DIRECTIONS: usize = 8;

impl Geometry {
    /// The cells between `from` and each of `ends`, where all that is between them is in `through`.
    #[inline(always)]
    pub fn flanked<const B: usize>(
        &self,
        from: Word,
        ends: BitSet<B>,
        through: BitSet<B>,
    ) -> BitSet<B> {
        let (lines, _) = self.lines.as_chunks::<B>();
        let (rows, _) = lines.as_chunks::<WAYS>();
        let Some(lines) = rows.get(row(from)) else {
            return BitSet::EMPTY;
        };

        let blockers = BitSet::FULL.difference(through);
        let mut flanked = BitSet::EMPTY;
        for falling in 0..way(0, 0) {
            // What is open each way is flanked, but for the part from the furthest end onwards.
            let open = BitSet(lines[falling]).down_to(blockers);
            flanked = flanked.union(open.difference(open.up_to(ends)));
            let open = BitSet(lines[WAYS - 1 - falling]).up_to(blockers);
            flanked = flanked.union(open.difference(open.down_to(ends)));
        }
        flanked
    }

    /// The cells from which some are flanked. The board must have no gaps.
    #[inline(always)]
    pub fn flanking<const B: usize>(&self, ends: BitSet<B>, through: BitSet<B>) -> BitSet<B> {
        // Every direction is followed in one loop, since it is hard to predict where a loop ends.
        let mut fronts = [BitSet::EMPTY; GRID_DIRECTIONS];
        for (direction, front) in (0..).zip(&mut fronts) {
            if let Some(step) = self.step(direction, NONE) {
                *front = step.apply(ends).intersection(through);
            }
        }

        let mut flanking = BitSet::EMPTY;
        loop {
            let mut still_going = BitSet::EMPTY;
            for (direction, front) in (0..).zip(&mut fronts) {
                if let Some(step) = self.step(direction, NONE) {
                    let beyond = step.apply(*front);
                    flanking = flanking.union(beyond);
                    *front = beyond.intersection(through);
                    still_going = still_going.union(*front);
                }
            }
            if still_going.is_empty() {
                return flanking;
            }
        }
    }
}
