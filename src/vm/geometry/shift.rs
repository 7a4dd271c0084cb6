//! Moves a whole set of cells at once.

use std::collections::BTreeMap;
use std::hint::cold_path;

use crate::model::{BitSet, Bits, Board, Offset, Word, limits};

const WORD_BITS: Word = u64::BITS as Word;
/// Few cells have this many more in line beside them, so looking further would spare little.
const MOST_STRIDES: usize = 3;

/// The cells of one word on which a shift lands, by the word that each comes from.
#[derive(Clone, Copy, Default)]
struct Landings {
    from_same: u64,
    from_lower: u64,
    from_higher: u64,
}

/// Adds one number to each of some cells.
///
/// Each word of a set is rotated by itself, and masks then pick the bits that have really landed.
/// That serves for both signs, and takes no branch.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Shift {
    /// What is added. It is first, to share a cache line with the first landings.
    pub distance: Word,
    /// The part of the distance that is whole words, which few shifts have.
    far: Word,
    landings: [Landings; limits::MEMBERS / 64],
    /// For each number of strides, the `Surroundings` that so many lead through, above and below.
    strides: [[u64; 2]; MOST_STRIDES + 1],
}

impl Shift {
    /// The shift for a leap that always lands where it is drawn to.
    pub fn of_leap(board: &Board, leap: Offset) -> Shift {
        let distance = board.frame.stride(leap);
        let targets = targets_by_distance(board, leap).remove(&distance);
        Shift::new(distance, targets.unwrap_or_default())
    }

    /// The shifts that together make any leap. Round an edge or along a line, it takes several.
    pub fn all_of_leap(board: &Board, leap: Offset) -> impl Iterator<Item = Shift> + use<> {
        let parts = targets_by_distance(board, leap).into_iter();
        parts.map(|(distance, targets)| Shift::new(distance, targets))
    }

    fn new(distance: Word, targets: Bits) -> Shift {
        let near = distance % WORD_BITS;
        let mut landings = [Landings::default(); limits::MEMBERS / 64];
        for target in targets.members() {
            let word = &mut landings[Bits::word_index(target)];
            let mask = match target % WORD_BITS - near {
                ..0 => &mut word.from_lower,
                0..WORD_BITS => &mut word.from_same,
                WORD_BITS.. => &mut word.from_higher,
            };
            *mask |= Bits::bit(target);
        }
        let mut strides = [[0; 2]; MOST_STRIDES + 1];
        for count in 1..=MOST_STRIDES {
            let above =
                1u64.unbounded_shl((count as u32 * distance.unsigned_abs()).wrapping_sub(1));
            let [nearer_above, nearer_below] = strides[count - 1];
            strides[count] = [nearer_above | above, nearer_below | above.reverse_bits()];
        }
        Shift {
            distance,
            far: distance - near,
            landings,
            strides,
        }
    }

    #[inline(always)]
    pub fn apply<const B: usize>(&self, mut cells: BitSet<B>) -> BitSet<B> {
        if B > 1 && self.far != 0 {
            cold_path();
            cells = cells.shifted(self.far);
        }
        for word in &mut cells.0 {
            *word = word.rotate_left(self.distance as u32);
        }

        let mut landed = BitSet::EMPTY;
        for index in 0..B {
            let landings = &self.landings[index];
            landed.0[index] = cells.0[index] & landings.from_same;
            if index > 0 {
                landed.0[index] |= cells.0[index - 1] & landings.from_lower;
            }
            if index + 1 < B {
                landed.0[index] |= cells.0[index + 1] & landings.from_higher;
            }
        }
        landed
    }

    /// The last cell of each run of `length` cells along this shift.
    #[inline(always)]
    pub fn run_ends<const B: usize>(&self, cells: BitSet<B>, length: usize) -> BitSet<B> {
        let mut ends = cells;
        for _ in 1..length {
            ends = self.apply(ends).intersection(cells);
        }
        ends
    }
}

/// Up to four shifts on a board of one word, side by side so that they need no loop.
#[derive(Clone, Copy)]
pub struct NarrowShifts {
    distances: [u32; 4],
    /// Where each can land. A spare one lands nowhere.
    landings: [u64; 4],
}

impl NarrowShifts {
    pub fn of(shifts: &[Shift]) -> Option<NarrowShifts> {
        let mut narrow = NarrowShifts {
            distances: [0; 4],
            landings: [0; 4],
        };
        for (index, shift) in shifts.iter().enumerate() {
            *narrow.distances.get_mut(index)? = shift.distance as u32;
            narrow.landings[index] = shift.landings[0].from_same;
        }
        Some(narrow)
    }

    /// Whether some cells have a run along any shift. Its length must be more than 1.
    #[inline(always)]
    pub fn has_run<const LENGTH: usize>(&self, cells: u64) -> bool {
        for index in 0..self.distances.len() {
            let landings = self.landings[index] & cells;
            let mut ends = cells;
            for _ in 1..LENGTH {
                ends = ends.rotate_left(self.distances[index]) & landings;
            }
            // With no branch, the shifts would be made as one vector, which is slower.
            if ends != 0 {
                cold_path();
                return true;
            }
        }
        false
    }
}

/// Which of the cells whose numbers are near one cell's may be in a set.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The next 64 numbers, from the lowest bit up.
    above: u64,
    /// The 64 numbers before, from the highest bit down.
    below: u64,
}

impl Surroundings {
    #[inline(always)]
    pub fn of<const B: usize>(cell: Word, cells: BitSet<B>) -> Surroundings {
        let home = BitSet::<B>::word_index(cell);
        // Past either end, the numbers go round. That takes no branch, and only adds false alarms.
        let word = |index: usize| u128::from(cells.0[index % B]);
        let bit = cell % WORD_BITS;
        Surroundings {
            above: ((word(home + 1) << WORD_BITS | word(home)) >> 1 >> bit) as u64,
            below: ((word(home) << WORD_BITS | word(home.wrapping_sub(1))) >> bit) as u64,
        }
    }

    /// A cell in a run has half of that run on one side of it. Few cells pass that test.
    #[inline(always)]
    pub fn may_be_in_run(self, shift: &Shift, length: usize) -> bool {
        let [above, below] = self.has_strides(shift, length / 2);
        if !(above | below) {
            return false;
        }
        // The run is longer than that, and so goes further on the same side or else on the other.
        let [next_above, next_below] = self.has_strides(shift, 1);
        let [further_above, further_below] = self.has_strides(shift, length / 2 + 1);
        length <= 2 || (next_above & next_below) | further_above | further_below
    }

    /// Whether so many strides, or as many as are looked at, stay in the set: above, and below.
    #[inline(always)]
    fn has_strides(self, shift: &Shift, count: usize) -> [bool; 2] {
        let [above, below] = shift.strides[count.min(MOST_STRIDES)];
        [self.above & above == above, self.below & below == below]
    }
}

/// The cells on which one leap can land, by what it adds to the number of a cell to get there.
fn targets_by_distance(board: &Board, leap: Offset) -> BTreeMap<Word, Bits> {
    let mut targets = BTreeMap::<Word, Bits>::new();
    for from in board.cells() {
        board.for_each_ray(from, leap, |ray| {
            if let Some(to) = ray.next() {
                let distance = to.word() - from.word();
                targets.entry(distance).or_default().insert(to.word());
            }
        });
    }
    targets
}
