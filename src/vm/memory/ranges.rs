//! Which slots to copy, to save some part of memory and bring it back.
//!
//! A game that can make pieces without end has room for 1,024 of them, and may use a few dozen.
//! So the engine's entries for pieces are copied only as far as pieces have been used, and the
//! later words of a set only if the set is that wide.

use std::array;
use std::ops::Range;

use super::banks::{FIXED_PLANES, SetBank, WordBank};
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

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.sets[..])
    }
}

/// Slots that follow one another in a bank. Adding its narrow fields cannot overflow.
#[derive(Clone, Copy, Default)]
struct SlotRun {
    start: u16,
    length: u16,
}

impl SlotRun {
    fn new(range: Range<usize>) -> SlotRun {
        SlotRun {
            start: range.start as u16,
            length: range.len() as u16,
        }
    }

    #[inline(always)]
    fn range(self) -> Range<usize> {
        usize::from(self.start)..usize::from(self.start) + usize::from(self.length)
    }

    #[inline(always)]
    fn push<T: Copy>(self, bank: &[T], packed: &mut Vec<T>) {
        if self.length > 0 {
            packed.extend_from_slice(&bank[self.range()]);
        }
    }

    /// Fills the slots from the end of `packed`, and gives what comes before that.
    #[inline(always)]
    fn fill<'p, T: Copy>(self, bank: &mut [T], packed: &'p [T]) -> &'p [T] {
        if self.length == 0 {
            return packed;
        }
        let (earlier, values) = packed.split_at(packed.len() - usize::from(self.length));
        bank[self.range()].copy_from_slice(values);
        earlier
    }
}

/// Some runs of the word bank, and one run of each plane of the set bank.
///
/// A recursive function copies its frame at every call, so the usual runs need no loop.
#[derive(Clone, Default)]
pub struct SlotRanges {
    words: SlotRun,
    /// The runs that come after gaps for unused pieces.
    further_words: Vec<SlotRun>,
    fixed_planes: [SlotRun; FIXED_PLANES],
    further_planes: Vec<SlotRun>,
}

impl SlotRanges {
    /// The registers of a frame.
    pub fn of_frame(program: &Program, frame: Frame) -> SlotRanges {
        let words = vec![SlotRun::new(frame.start.words..frame.end.words)];
        let width = |address| program.set_widths.of(address);
        SlotRanges::new(words, plane_runs(frame.start.sets..frame.end.sets, &width))
    }

    /// The state up to `end`, while no more than `piece_blocks` blocks of pieces have been used.
    pub fn of_state(program: &Program, end: Extent, piece_blocks: usize) -> SlotRanges {
        let pieces = piece_blocks * PIECE_BLOCK;
        let mut words = Vec::new();
        let mut start = 0;
        for gap in unused_piece_words(program, pieces) {
            words.push(SlotRun::new(start..gap.start));
            start = gap.end;
        }
        words.push(SlotRun::new(start..end.words));

        let width = |address| width_in_use(program, address, pieces);
        SlotRanges::new(words, plane_runs(0..end.sets, &width))
    }

    fn new(mut words: Vec<SlotRun>, mut planes: Vec<SlotRun>) -> SlotRanges {
        planes.resize(planes.len().max(FIXED_PLANES), SlotRun::default());
        SlotRanges {
            words: words.remove(0),
            further_words: words,
            fixed_planes: array::from_fn(|plane| planes[plane]),
            further_planes: planes.split_off(FIXED_PLANES),
        }
    }

    /// Adds the slots' values to the end of `packed`.
    #[inline(always)]
    pub fn push(&self, words: &WordBank, sets: &SetBank, packed: &mut Packed) {
        self.words.push(&*words.0, &mut packed.words);
        for run in &self.further_words {
            run.push(&*words.0, &mut packed.words);
        }
        for plane in 0..FIXED_PLANES {
            self.fixed_planes[plane].push(sets.plane(plane), &mut packed.sets);
        }
        for (index, run) in self.further_planes.iter().enumerate() {
            run.push(sets.plane(FIXED_PLANES + index), &mut packed.sets);
        }
    }

    /// Fills the slots from the end of `packed`, and gives how much of it comes before that.
    #[inline(always)]
    pub fn fill(&self, words: &mut WordBank, sets: &mut SetBank, packed: &Packed) -> Extent {
        let mut earlier_words = &packed.words[..];
        for run in self.further_words.iter().rev() {
            earlier_words = run.fill(&mut *words.0, earlier_words);
        }
        earlier_words = self.words.fill(&mut *words.0, earlier_words);

        let mut earlier_sets = &packed.sets[..];
        for (index, run) in self.further_planes.iter().enumerate().rev() {
            earlier_sets = run.fill(sets.plane_mut(FIXED_PLANES + index), earlier_sets);
        }
        for plane in (0..FIXED_PLANES).rev() {
            earlier_sets = self.fixed_planes[plane].fill(sets.plane_mut(plane), earlier_sets);
        }
        Extent {
            words: earlier_words.len(),
            sets: earlier_sets.len(),
        }
    }

    /// Fills the slots from the end of `packed`, and takes those values off it.
    #[inline(always)]
    pub fn pop(&self, words: &mut WordBank, sets: &mut SetBank, packed: &mut Packed) {
        let left = self.fill(words, sets, packed);
        packed.words.truncate(left.words);
        packed.sets.truncate(left.sets);
    }
}

/// For each plane, the shortest run that has every one of some sets which reaches into that plane.
fn plane_runs(sets: Range<usize>, width: &dyn Fn(SetAddress) -> Width) -> Vec<SlotRun> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for index in sets {
        for plane in 0..width(SetAddress(index as u16)).words() {
            match ranges.get_mut(plane) {
                Some(range) => range.end = index + 1,
                None => ranges.push(index..index + 1),
            }
        }
    }
    ranges.into_iter().map(SlotRun::new).collect()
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
        || layout.piles.is_some_and(|piles| piles.pieces == address)
    {
        width.min(Width::fitting(pieces))
    } else if is_in(layout.contents, components.zones.len()) {
        width.min(Width::fitting(pieces.max(components.cards.len())))
    } else {
        width
    }
}
