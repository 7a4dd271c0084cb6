//! Moves a whole set of cells at once.

use std::collections::BTreeMap;
use std::hint::cold_path;

use crate::model::{BitSet, Bits, Board, Offset, Word, limits};

const WORD_BITS: Word = u64::BITS as Word;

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
#[repr(C)]
pub struct Shift {
    /// What is added. It is first, to share a cache line with the first landings.
    pub distance: Word,
    /// The part of the distance that is whole words, which few shifts have.
    far: Word,
    landings: [Landings; limits::MEMBERS / 64],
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
        Shift {
            distance,
            far: distance - near,
            landings,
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
