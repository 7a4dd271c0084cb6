//! Movement worked out in advance, for every cell and for the way that every seat faces.
//!
//! The tables are plain words, so that the code which builds them is compiled once. The
//! interpreter reads them as sets that are `B` words wide, where `B` is the board's width.

mod flanks;
mod numbering;
mod reach;
mod shift;
mod table;

use std::collections::HashMap;

use super::bytecode::{Op, Pattern, Program, SetAddress, TableIndex};
use super::memory::Memory;
use crate::model::{Axis, BitSet, Board, KindId, NONE, Offset, Orientation, Sort, Word};
use crate::vm::Layout;
use numbering::Numbering;
pub use reach::Reach;
use shift::Shift;
use table::{TableBuilder, row, squares};

/// Attackers are looked for among this many kinds in one go, with vector instructions.
const KINDS_IN_A_GROUP: usize = 8;

/// The eight directions and standing still, numbered so that opposites add up to 8.
const WAYS: usize = 9;

/// One way in which a kind attacks.
struct Attack {
    /// The cells of the seat that attacks this way, or all the occupied cells if every seat does.
    owner_cells: SetAddress,
    /// The way back from the attacked cell to the attacker.
    reversed: Reach,
}

pub struct Geometry {
    /// For each pattern, a row for nobody's orientation and one for each seat's.
    reaches: Vec<Reach>,
    /// For each shift, a row for nobody's orientation and one for each seat's.
    shifts: Vec<Shift>,
    orientation_count: usize,
    /// For each kind, the ways in which it attacks.
    attacks: Vec<Vec<Attack>>,
    /// For each group of kinds, where each kind could attack a cell from on an empty board. The
    /// index is by cell, then word, then kind.
    threats: Vec<Vec<[u64; KINDS_IN_A_GROUP]>>,
    positions: Vec<Offset>,
    // Each of the rest is empty unless the program has an instruction that reads it.
    /// For each cell, all the cells that lie each way from it, across any gaps.
    lines: Vec<u64>,
    /// For each axis, a row for nobody's orientation and one for each seat's.
    numberings: Vec<Numbering>,
    /// For each direction, one step in each of those orientations.
    steps: Vec<Shift>,
}

/// Makes one table for each pattern, however many seats and kinds move by it.
struct ReachCache<'a> {
    program: &'a Program,
    orientations: Vec<Orientation>,
    known: HashMap<Pattern, Reach>,
}

impl ReachCache<'_> {
    /// A pattern as each orientation turns it. Each is sorted, so that equal ones compare equal.
    fn turned(&self, pattern: &Pattern) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for orientation in &self.orientations {
            let mut turned = pattern.clone();
            for (leap, _) in &mut turned {
                *leap = self
                    .program
                    .components
                    .board
                    .tiling
                    .turn(*leap, *orientation);
            }
            turned.sort_unstable();
            patterns.push(turned);
        }
        patterns
    }

    /// Each leap as each orientation turns it.
    fn shifts(&self, leaps: &[Offset]) -> Vec<Shift> {
        let board = &self.program.components.board;
        let mut shifts = Vec::new();
        for &leap in leaps {
            for &orientation in &self.orientations {
                shifts.push(Shift::of_leap(board, board.tiling.turn(leap, orientation)));
            }
        }
        shifts
    }

    fn reach(&mut self, pattern: &Pattern) -> Reach {
        if let Some(reach) = self.known.get(pattern) {
            return reach.clone();
        }
        let reach = Reach::new(self.program, pattern);
        self.known.insert(pattern.clone(), reach.clone());
        reach
    }

    /// For each kind, the ways in which it attacks.
    fn attacks(&mut self, patterns: &[(KindId, Pattern)]) -> Vec<Vec<Attack>> {
        let layout = &self.program.layout;
        let mut attacks: Vec<Vec<Attack>> = Vec::new();
        for (kind, pattern) in patterns {
            if attacks.len() <= kind.index() {
                attacks.resize_with(kind.index() + 1, Vec::new);
            }
            let turned = self.turned(pattern);
            if turned.iter().all(|other| *other == turned[0]) {
                attacks[kind.index()].push(Attack {
                    owner_cells: Layout::OCCUPIED,
                    reversed: self.reach(&turned[0]),
                });
                continue;
            }
            for seat in self.program.components.seats() {
                attacks[kind.index()].push(Attack {
                    owner_cells: layout.owner_cells.at(seat.word()),
                    reversed: self.reach(&turned[row(seat.word())]),
                });
            }
        }
        attacks
    }
}

fn threat_table(program: &Program, kinds: &[Vec<Attack>]) -> Vec<[u64; KINDS_IN_A_GROUP]> {
    let width = program.board_width().words();
    let mut table = Vec::new();
    for cell in NONE..program.components.board.square_count() as Word {
        for word in 0..width {
            let mut threats = [0; KINDS_IN_A_GROUP];
            for (kind, attacks) in kinds.iter().enumerate() {
                for attack in attacks {
                    threats[kind] |= attack.reversed.unblocked_word(cell, word, width);
                }
            }
            table.push(threats);
        }
    }
    table
}

/// The index among the nine ways of a step, each of whose parts is -1, 0 or 1.
#[inline(always)]
fn way(right: i32, up: i32) -> usize {
    (4 + right + 3 * up) as usize
}

fn line_table(program: &Program) -> Vec<u64> {
    let board = &program.components.board;
    let mut table = TableBuilder::new(program, WAYS);
    for from in squares(board) {
        let Offset(x, y) = board.position(from);
        for (right, up) in [
            (-1, -1),
            (0, -1),
            (1, -1),
            (-1, 0),
            (1, 0),
            (-1, 1),
            (0, 1),
            (1, 1),
        ] {
            for steps in 1..board.frame.width.max(board.frame.height) {
                if let Some(cell) = board.cell(Offset(x + steps * right, y + steps * up)) {
                    table.insert(from, way(right, up), cell);
                }
            }
        }
    }
    table.words
}

impl Geometry {
    pub fn new(program: &Program) -> Geometry {
        let components = &program.components;
        let board = &components.board;
        let seats = NONE..components.players.len() as Word;
        let mut cache = ReachCache {
            program,
            orientations: seats.map(|seat| components.orientation(seat)).collect(),
            known: HashMap::new(),
        };

        let mut reaches = Vec::new();
        for pattern in &program.patterns {
            for turned in cache.turned(pattern) {
                reaches.push(cache.reach(&turned));
            }
        }
        let attacks = cache.attacks(&program.attacks);
        let all_attacks = cache.attacks(&[&program.attacks[..], &program.loose_attacks].concat());
        let groups = all_attacks.chunks(KINDS_IN_A_GROUP);
        let threats = groups.map(|kinds| threat_table(program, kinds)).collect();

        let has = |is_wanted: fn(&Op) -> bool| program.code.iter().any(is_wanted);
        let mut lines = Vec::new();
        if has(|op| matches!(op, Op::Between { .. } | Op::Flanked { .. })) {
            lines = line_table(program);
        }
        let mut numberings = Vec::new();
        if has(|op| matches!(op, Op::Line { .. } | Op::LineOf { .. })) {
            for axis in Axis::BOTH {
                let seen = |&orientation| Numbering::new(board, axis, orientation);
                numberings.extend(cache.orientations.iter().map(seen));
            }
        }
        let mut steps = Vec::new();
        if has(|op| matches!(op, Op::Slide { .. } | Op::Flanking { .. })) {
            steps = cache.shifts(&board.tiling.steps(components.every(Sort::Direction)));
        }

        Geometry {
            reaches,
            shifts: cache.shifts(&program.shifts),
            orientation_count: cache.orientations.len(),
            attacks,
            threats,
            positions: squares(board).map(|cell| board.position(cell)).collect(),
            lines,
            numberings,
            steps,
        }
    }

    #[inline(always)]
    pub fn reach(&self, pattern: TableIndex, seat: Word) -> Option<&Reach> {
        self.reaches
            .get(pattern.index() * self.orientation_count + row(seat))
    }

    #[inline(always)]
    pub fn shift(&self, shift: TableIndex, seat: Word) -> Option<&Shift> {
        self.shifts
            .get(shift.index() * self.orientation_count + row(seat))
    }

    #[inline(always)]
    pub fn numbering(&self, axis: Word, seat: Word) -> Option<&Numbering> {
        self.numberings
            .get(axis as usize * self.orientation_count + row(seat))
    }

    #[inline(always)]
    pub fn step(&self, direction: Word, seat: Word) -> Option<&Shift> {
        self.steps
            .get(direction as usize * self.orientation_count + row(seat))
    }

    /// The cells of the pieces that would attack `target`, whoever's they were, if nothing stood in
    /// the way.
    #[inline(always)]
    pub fn possible_attackers<const B: usize>(&self, memory: &Memory, target: Word) -> BitSet<B> {
        let mut found = BitSet::<B>::EMPTY;
        let mut first_kind = Layout::KIND_CELLS;
        for table in &self.threats {
            let (rows, _) = table.as_chunks::<B>();
            if let Some(threats) = rows.get(row(target)) {
                for (word, threats) in threats.iter().enumerate() {
                    let standing = &memory.sets.plane(word)[first_kind.index()..];
                    for kind in 0..KINDS_IN_A_GROUP {
                        found.0[word] |= threats[kind] & standing[kind];
                    }
                }
            }
            first_kind = first_kind.at(KINDS_IN_A_GROUP as Word);
        }
        found
    }

    /// The cells from which the piece that is on `from` would attack `target` by a fixed pattern.
    #[inline(always)]
    pub fn attacking_cells<const B: usize>(
        &self,
        memory: &Memory,
        from: Word,
        target: Word,
        occupied: BitSet<B>,
    ) -> BitSet<B> {
        let mut cells = BitSet::EMPTY;
        for attack in self.attacks_of(memory, from) {
            let origins = attack.reversed.of_cell(target, occupied);
            cells = cells.union(origins.intersection(memory.sets.read(attack.owner_cells)));
        }
        cells
    }

    /// The cells by which the piece on `from` attacks `target`, its own included. There are none
    /// if it does not.
    pub fn ways_of_attack<const B: usize>(
        &self,
        memory: &Memory,
        from: Word,
        target: Word,
    ) -> BitSet<B> {
        let occupied = memory.sets.read::<B>(Layout::OCCUPIED);
        let mut ways = BitSet::EMPTY;
        for attack in self.attacks_of(memory, from) {
            if memory.sets.contains::<B>(attack.owner_cells, from) {
                ways = ways.union(attack.reversed.open_ways(target, from, occupied));
            }
        }
        ways
    }

    #[inline(always)]
    fn attacks_of(&self, memory: &Memory, cell: Word) -> &[Attack] {
        let kind = memory.kind_of(memory.occupant(cell));
        self.attacks.get(kind as usize).map_or(&[], Vec::as_slice)
    }

    /// The cell of any one piece that keeps the piece on `from` from attacking `target`. If it
    /// attacks already, that is every cell.
    #[inline(always)]
    pub fn pinned_by<const B: usize>(
        &self,
        memory: &Memory,
        from: Word,
        target: Word,
    ) -> BitSet<B> {
        let occupied = memory.sets.read::<B>(Layout::OCCUPIED);
        let mut pinned = BitSet::EMPTY;
        for attack in self.attacks_of(memory, from) {
            if memory.sets.contains::<B>(attack.owner_cells, from) {
                pinned = pinned.union(attack.reversed.sole_blockers(target, from, occupied));
            }
        }
        pinned
    }

    /// The cells between two that are in line. There are none if either is absent.
    #[inline(always)]
    pub fn between<const B: usize>(&self, a: Word, b: Word) -> BitSet<B> {
        let Some(Offset(right, up)) = self.offset(a, b) else {
            return BitSet::EMPTY;
        };
        let forwards = way(right.signum(), up.signum());
        let backwards = WAYS - 1 - forwards;
        let (lines, _) = self.lines.as_chunks::<B>();
        let beyond_a = BitSet(lines[row(a) * WAYS + forwards]);
        let before_b = BitSet(lines[row(b) * WAYS + backwards]);
        beyond_a.intersection(before_b)
    }

    #[inline(always)]
    pub fn distance(&self, a: Word, b: Word) -> Word {
        match self.offset(a, b) {
            Some(Offset(right, up)) => right.abs().max(up.abs()),
            None => Board::FAR,
        }
    }

    #[inline(always)]
    fn offset(&self, from: Word, to: Word) -> Option<Offset> {
        let from = self.positions.get(from as usize)?;
        let to = self.positions.get(to as usize)?;
        Some(Offset(to.0 - from.0, to.1 - from.1))
    }
}
