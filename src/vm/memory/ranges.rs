//! Which slots to copy, to save some part of memory and bring it back.
//!
//! A game that can make pieces without end has room for 1,024 of them, and may use a few dozen.
//! So the engine's entries for pieces are copied only as far as pieces have been used, and the
//! later words of a set only if the set is that wide.

use std::ops::Range;

use super::banks::{SetBank, WordBank};
use crate::model::{Sort, Word};
use crate::vm::bytecode::{Extent, Frame, Program, SetAddress, Width};

/// Pieces are counted in blocks of this many, which is one word of a set.
pub const PIECE_BLOCK: usize = 64;

/// Copying this many words takes about as long as starting another copy after them.
const SHORTEST_GAP: usize = 128;

/// The values of some slots, end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed {
    words: Vec<Word>,
    sets: Vec<u64>,
}

impl Packed {
    pub fn clear(&mut self) {
        self.words.clear();
        self.sets.clear();
    }
}

/// Some ranges of the word bank, and at most one range of each plane of the set bank.
#[derive(Clone, Default)]
pub struct SlotRanges {
    words: Vec<Range<usize>>,
    planes: Vec<(usize, Range<usize>)>,
    /// How many values the ranges hold in all.
    total: Extent,
}

impl SlotRanges {
    /// The registers of a frame.
    pub fn of_frame(program: &Program, frame: Frame) -> SlotRanges {
        let mut ranges = SlotRanges::default();
        ranges.add_words(frame.start.words..frame.end.words);
        let width = |address| program.set_widths.of(address);
        ranges.add_sets(frame.start.sets..frame.end.sets, &width);
        ranges
    }

    /// The state up to `end`, while no more than `piece_blocks` blocks of pieces have been used.
    pub fn of_state(program: &Program, end: Extent, piece_blocks: usize) -> SlotRanges {
        let pieces = piece_blocks * PIECE_BLOCK;
        let mut ranges = SlotRanges::default();

        let mut start = 0;
        for gap in unused_piece_words(program, pieces) {
            ranges.add_words(start..gap.start);
            start = gap.end;
        }
        ranges.add_words(start..end.words);

        let width = |address| width_in_use(program, address, pieces);
        ranges.add_sets(0..end.sets, &width);
        ranges
    }

    fn add_words(&mut self, range: Range<usize>) {
        self.total.words += range.len();
        self.words.push(range);
    }

    /// Adds, for each plane, the shortest range that has every set which reaches into that plane.
    fn add_sets(&mut self, sets: Range<usize>, width: &dyn Fn(SetAddress) -> Width) {
        for index in sets {
            for plane in 0..width(SetAddress(index as u16)).words() {
                match self.planes.get_mut(plane) {
                    Some((_, range)) => range.end = index + 1,
                    None => self.planes.push((plane, index..index + 1)),
                }
            }
        }
        self.total.sets = self.planes.iter().map(|(_, range)| range.len()).sum();
    }

    /// Adds the slots' values to the end of `packed`.
    #[inline]
    pub fn push(&self, words: &WordBank, sets: &SetBank, packed: &mut Packed) {
        for range in &self.words {
            packed.words.extend_from_slice(&words.0[range.clone()]);
        }
        for (plane, range) in &self.planes {
            packed
                .sets
                .extend_from_slice(&sets.plane(*plane)[range.clone()]);
        }
    }

    /// Fills the slots from the end of `packed`.
    #[inline]
    pub fn fill(&self, words: &mut WordBank, sets: &mut SetBank, packed: &Packed) {
        let mut start = packed.words.len() - self.total.words;
        for range in &self.words {
            let end = start + range.len();
            words.0[range.clone()].copy_from_slice(&packed.words[start..end]);
            start = end;
        }
        let mut start = packed.sets.len() - self.total.sets;
        for (plane, range) in &self.planes {
            let end = start + range.len();
            sets.plane_mut(*plane)[range.clone()].copy_from_slice(&packed.sets[start..end]);
            start = end;
        }
    }

    /// Fills the slots from the end of `packed`, and takes those values off it.
    #[inline]
    pub fn pop(&self, words: &mut WordBank, sets: &mut SetBank, packed: &mut Packed) {
        self.fill(words, sets, packed);
        packed.words.truncate(packed.words.len() - self.total.words);
        packed.sets.truncate(packed.sets.len() - self.total.sets);
    }
}

/// The entries, in the engine's arrays, of all but the first `pieces` pieces, lowest first.
fn unused_piece_words(program: &Program, pieces: usize) -> Vec<Range<usize>> {
    let room = program.components.piece_room;
    let mut gaps = Vec::new();
    if pieces + SHORTEST_GAP <= room {
        for array in program.layout.piece_arrays() {
            gaps.push(array.index() + pieces..array.index() + room);
        }
    }
    gaps.sort_by_key(|gap| gap.start);
    gaps
}

/// How much of a set of the state can have members, while only the first `pieces` pieces are used.
fn width_in_use(program: &Program, address: SetAddress, pieces: usize) -> Width {
    let layout = &program.layout;
    let components = &program.components;
    // The slot before each array is counted with it.
    let is_in = |array: SetAddress, length: usize| {
        (array.index() - 1..array.index() + length).contains(&address.index())
    };
    let width = program.set_widths.of(address);
    if is_in(layout.kind_pieces, components.size(Sort::Kind))
        || is_in(layout.owner_pieces, components.size(Sort::Player))
    {
        width.min(Width::fitting(pieces))
    } else if is_in(layout.contents, components.zones.len()) {
        width.min(Width::fitting(pieces.max(components.cards.len())))
    } else {
        width
    }
}
