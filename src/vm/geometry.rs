//! Movement worked out in advance, for every cell and for the way that every seat faces.
//!
//! The tables are plain words, so that the code which builds them is compiled once. The
//! interpreter reads them as sets that are `B` words wide, where `B` is the board's width.

use std::collections::HashMap;
use std::sync::Arc;

use super::bytecode::{Op, Pattern, Program, SetAddress, TableIndex};
use super::memory::Memory;
use crate::model::{BitSet, Bits, Board, Cell, NONE, Offset, Orientation, Word};

/// With more leaps than this, shifting a whole set is no quicker than visiting its members.
const MOST_SHIFTS: usize = 8;

/// Rays come two rising and two falling together, so that a Rook's or a Bishop's need no loop.
const RAYS_IN_A_BUNDLE: usize = 4;

/// Attackers are looked for among this many kinds in one go, with vector instructions.
const KINDS_IN_A_GROUP: usize = 8;

/// The eight directions and standing still, numbered so that opposites add up to 8.
const WAYS: usize = 9;

/// A cell's or a seat's row in a table, whose first row is for `NONE`.
#[inline(always)]
fn row(value: Word) -> usize {
    (value + 1) as u32 as usize
}

/// Builds a table that has some sets of cells for each cell.
struct TableBuilder {
    words: Vec<u64>,
    width: usize,
    sets_in_a_row: usize,
}

impl TableBuilder {
    fn new(program: &Program, sets_in_a_row: usize) -> TableBuilder {
        let width = program.board_width().words();
        let rows = 1 + program.components.board.square_count();
        TableBuilder {
            words: vec![0; rows * sets_in_a_row * width],
            width,
            sets_in_a_row,
        }
    }

    fn insert(&mut self, from: Cell, set: usize, member: Cell) {
        let first_word = (row(from.word()) * self.sets_in_a_row + set) * self.width;
        self.words[first_word + Bits::word_index(member.word())] |= Bits::bit(member.word());
    }

    /// Adds, to one set of every row, the cells that repeating a leap lands on.
    fn insert_rays(&mut self, board: &Board, set: usize, leap: Offset, range: Word) {
        for from in squares(board) {
            for cell in board.ray(from, leap).take(range.max(0) as usize) {
                self.insert(from, set, cell);
            }
        }
    }
}

fn squares(board: &Board) -> impl Iterator<Item = Cell> {
    (0..board.square_count()).map(Cell::new)
}

/// Where one pattern leads, as one seat faces.
#[derive(Clone)]
pub struct Reach {
    /// For each cell, the set that single leaps land on.
    leaps: Arc<[u64]>,
    /// Each has, for each cell, one bundle of rays across an empty board.
    bundles: Vec<Arc<[u64]>>,
    /// The pattern as shifts of a whole set. There are none unless it is a few single leaps.
    shifts: Vec<Shift>,
}

impl Reach {
    fn new(program: &Program, pattern: &Pattern) -> Reach {
        let board = &program.components.board;
        let mut single_leaps = Vec::new();
        let mut rising = Vec::new();
        let mut falling = Vec::new();
        for &(leap, range) in pattern {
            let Offset(x, y) = leap;
            if range == 1 {
                single_leaps.push(leap);
            } else if y > 0 || y == 0 && x > 0 {
                rising.push((leap, range));
            } else {
                falling.push((leap, range));
            }
        }

        let mut leaps = TableBuilder::new(program, 1);
        for &leap in &single_leaps {
            leaps.insert_rays(board, 0, leap, 1);
        }

        let mut bundles = Vec::new();
        for first in (0..rising.len().max(falling.len())).step_by(2) {
            let rays = [
                rising.get(first),
                rising.get(first + 1),
                falling.get(first),
                falling.get(first + 1),
            ];
            let mut bundle = TableBuilder::new(program, RAYS_IN_A_BUNDLE);
            for (set, ray) in rays.into_iter().enumerate() {
                if let Some(&(leap, range)) = ray {
                    bundle.insert_rays(board, set, leap, range);
                }
            }
            bundles.push(bundle.words.into());
        }

        let mut shifts = Vec::new();
        if bundles.is_empty() && single_leaps.len() <= MOST_SHIFTS {
            for &leap in &single_leaps {
                shifts.push(Shift::new(board, leap));
            }
        }
        Reach {
            leaps: leaps.words.into(),
            bundles,
            shifts,
        }
    }

    /// The cells reached from one cell. A ray includes the first occupied cell, and ends there.
    #[inline(always)]
    pub fn of_cell<const B: usize>(&self, cell: Word, occupied: BitSet<B>) -> BitSet<B> {
        let (leaps, _) = self.leaps.as_chunks::<B>();
        let mut reached = match leaps.get(row(cell)) {
            Some(&landings) => BitSet(landings),
            None => BitSet::EMPTY,
        };
        for bundle in &self.bundles {
            let (rays, _) = bundle.as_chunks::<B>();
            let (rows, _) = rays.as_chunks::<RAYS_IN_A_BUNDLE>();
            if let Some(&[rising_a, rising_b, falling_a, falling_b]) = rows.get(row(cell)) {
                reached = reached.union(BitSet(rising_a).up_to(occupied));
                reached = reached.union(BitSet(rising_b).up_to(occupied));
                reached = reached.union(BitSet(falling_a).down_to(occupied));
                reached = reached.union(BitSet(falling_b).down_to(occupied));
            }
        }
        reached
    }

    /// The cells reached from any of a set.
    #[inline(always)]
    pub fn of_cells<const B: usize>(&self, cells: BitSet<B>, occupied: BitSet<B>) -> BitSet<B> {
        let mut reached = BitSet::EMPTY;
        if self.shifts.is_empty() {
            for cell in cells.members() {
                reached = reached.union(self.of_cell(cell, occupied));
            }
        } else {
            for shift in &self.shifts {
                reached = reached.union(shift.apply(cells));
            }
        }
        reached
    }

    /// One word of the set that is reached from a cell across an empty board.
    fn unblocked_word(&self, cell: Word, word: usize, width: usize) -> u64 {
        let mut reached = self.leaps[row(cell) * width + word];
        for bundle in &self.bundles {
            for ray in 0..RAYS_IN_A_BUNDLE {
                reached |= bundle[(row(cell) * RAYS_IN_A_BUNDLE + ray) * width + word];
            }
        }
        reached
    }
}

/// A leap of a whole set.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shift {
    /// What the leap adds to the number of a cell. It is first, to share a cache line with the
    /// first word of `origins`.
    pub distance: Word,
    /// The cells from which the leap lands on the board.
    origins: Bits,
}

impl Shift {
    fn new(board: &Board, leap: Offset) -> Shift {
        let Offset(x, y) = leap;
        let lands = |&cell: &Cell| board.ray(cell, leap).next().is_some();
        Shift {
            distance: y * board.width + x,
            origins: Bits::of(board.cells().filter(lands).map(Cell::word)),
        }
    }

    #[inline(always)]
    pub fn apply<const B: usize>(&self, cells: BitSet<B>) -> BitSet<B> {
        let moving = cells.intersection(self.origins.resized());
        if B == 1 {
            // A rotation serves for both signs, and none of the moving cells can go round the end.
            return BitSet([moving.0[0].rotate_left(self.distance as u32); B]);
        }
        moving.shifted(self.distance)
    }
}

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
    /// For each cell, all the cells that lie each way from it, across any gaps. Only `Between`
    /// needs it, so it is empty in a program that has none.
    lines: Vec<u64>,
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
                *leap = orientation.apply(*leap);
            }
            turned.sort_unstable();
            patterns.push(turned);
        }
        patterns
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
    fn attacks(&mut self) -> Vec<Vec<Attack>> {
        let layout = &self.program.layout;
        let mut attacks: Vec<Vec<Attack>> = Vec::new();
        for (kind, pattern) in &self.program.attacks {
            if attacks.len() <= kind.index() {
                attacks.resize_with(kind.index() + 1, Vec::new);
            }
            let turned = self.turned(pattern);
            if turned.iter().all(|other| *other == turned[0]) {
                attacks[kind.index()].push(Attack {
                    owner_cells: layout.occupied,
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
            for steps in 1..board.width.max(board.height) {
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
        let mut shifts = Vec::new();
        for &leap in &program.shifts {
            for orientation in &cache.orientations {
                shifts.push(Shift::new(board, orientation.apply(leap)));
            }
        }
        let attacks = cache.attacks();
        let groups = attacks.chunks(KINDS_IN_A_GROUP);
        let threats = groups.map(|kinds| threat_table(program, kinds)).collect();

        let mut lines = Vec::new();
        if program
            .code
            .iter()
            .any(|op| matches!(op, Op::Between { .. }))
        {
            lines = line_table(program);
        }
        Geometry {
            reaches,
            shifts,
            orientation_count: cache.orientations.len(),
            attacks,
            threats,
            positions: squares(board).map(|cell| board.position(cell)).collect(),
            lines,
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

    /// The cells of the pieces that would attack `target`, whoever's they were, if nothing stood in
    /// the way.
    #[inline(always)]
    pub fn possible_attackers<const B: usize>(&self, memory: &Memory, target: Word) -> BitSet<B> {
        let mut found = BitSet::<B>::EMPTY;
        let mut first_kind = memory.layout.kind_cells;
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

    /// Whether the piece on `from` attacks `target` by a fixed pattern.
    #[inline(always)]
    pub fn attacks<const B: usize>(&self, memory: &Memory, from: Word, target: Word) -> bool {
        let kind = memory.kind_of(memory.occupant(from));
        let Some(attacks) = self.attacks.get(kind as usize) else {
            return false;
        };
        for attack in attacks {
            if memory.sets.contains::<B>(attack.owner_cells, from) {
                let occupied = memory.sets.read::<B>(memory.layout.occupied);
                if attack.reversed.of_cell(target, occupied).contains(from) {
                    return true;
                }
            }
        }
        false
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
