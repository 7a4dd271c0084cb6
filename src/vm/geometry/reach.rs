//! Where a pattern of leaps leads, from one cell or from a whole set.

use std::sync::Arc;

use super::shift::{NarrowShifts, Shift, Surroundings};
use super::table::{TableBuilder, row};
use crate::model::{BitSet, Board, Cell, Word};
use crate::vm::bytecode::{Pattern, Program};
use std::hint::select_unpredictable;

/// With more shifts than this, moving a whole set is no quicker than visiting its members.
const MOST_SHIFTS: usize = 12;

/// Rays come two rising and two falling together, so that a Rook's or a Bishop's need no loop.
const RAYS_IN_A_BUNDLE: usize = 4;

/// Where one pattern leads, as one seat faces.
#[derive(Clone)]
pub struct Reach {
    /// For each cell, the set that single leaps land on.
    leaps: Arc<[u64]>,
    /// Each has, for each cell, one bundle of rays across an empty board.
    bundles: Vec<Arc<[u64]>>,
    /// The pattern as shifts of a whole set. There are none unless it is a few single leaps.
    shifts: Arc<[Shift]>,
    /// The same again, if they are few. They are of use only on a board of one word.
    pub narrow_shifts: Option<NarrowShifts>,
    /// For each cell, the rays along which cell numbers do not keep rising or falling. It is empty
    /// if there are none, and only `walked_from` follows them.
    winding: Arc<[Vec<Vec<Cell>>]>,
}

impl Reach {
    pub fn new(program: &Program, pattern: &Pattern) -> Reach {
        let board = &program.components.board;
        let mut single_leaps = Vec::new();
        let mut rising = Vec::new();
        let mut falling = Vec::new();
        let mut winding = Vec::new();
        for &(leap, range) in pattern {
            if range == 1 {
                single_leaps.push(leap);
            } else if !board.is_shift(leap) {
                winding.push((leap, range));
            } else if board.frame.stride(leap) > 0 {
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
                shifts.extend(Shift::all_of_leap(board, leap));
            }
        }
        if shifts.len() > MOST_SHIFTS {
            shifts.clear();
        }

        Reach {
            leaps: leaps.words.into(),
            bundles,
            narrow_shifts: NarrowShifts::of(&shifts),
            shifts: shifts.into(),
            winding: winding_rays(board, &winding).into(),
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

    /// Each cell that alone blocks a way from `cell` to `goal`, or every cell if some way is open.
    #[inline(always)]
    pub fn sole_blockers<const B: usize>(
        &self,
        cell: Word,
        goal: Word,
        occupied: BitSet<B>,
    ) -> BitSet<B> {
        let goal = BitSet::EMPTY.with(goal);

        let (leaps, _) = self.leaps.as_chunks::<B>();
        let landings = leaps.get(row(cell)).map_or(BitSet::EMPTY, |&it| BitSet(it));
        let mut found = sole_blocker(landings.intersection(goal), goal, occupied);
        for bundle in &self.bundles {
            let (rays, _) = bundle.as_chunks::<B>();
            let (rows, _) = rays.as_chunks::<RAYS_IN_A_BUNDLE>();
            if let Some(&[rising_a, rising_b, falling_a, falling_b]) = rows.get(row(cell)) {
                found = found.union(sole_blocker(BitSet(rising_a).up_to(goal), goal, occupied));
                found = found.union(sole_blocker(BitSet(rising_b).up_to(goal), goal, occupied));
                found = found.union(sole_blocker(
                    BitSet(falling_a).down_to(goal),
                    goal,
                    occupied,
                ));
                found = found.union(sole_blocker(
                    BitSet(falling_b).down_to(goal),
                    goal,
                    occupied,
                ));
            }
        }
        found
    }

    /// The cells of each ray from `cell` that is open as far as `goal`, with that.
    pub fn open_ways<const B: usize>(
        &self,
        cell: Word,
        goal: Word,
        occupied: BitSet<B>,
    ) -> BitSet<B> {
        let if_open = |way: BitSet<B>| select_unpredictable(way.contains(goal), way, BitSet::EMPTY);
        let (leaps, _) = self.leaps.as_chunks::<B>();
        let landings = leaps.get(row(cell)).map_or(BitSet::EMPTY, |&it| BitSet(it));
        let mut ways = landings.intersection(BitSet::EMPTY.with(goal));
        for bundle in &self.bundles {
            let (rays, _) = bundle.as_chunks::<B>();
            let (rows, _) = rays.as_chunks::<RAYS_IN_A_BUNDLE>();
            if let Some(&[rising_a, rising_b, falling_a, falling_b]) = rows.get(row(cell)) {
                ways = ways.union(if_open(BitSet(rising_a).up_to(occupied)));
                ways = ways.union(if_open(BitSet(rising_b).up_to(occupied)));
                ways = ways.union(if_open(BitSet(falling_a).down_to(occupied)));
                ways = ways.union(if_open(BitSet(falling_b).down_to(occupied)));
            }
        }
        ways
    }

    #[inline(always)]
    pub fn goes_cell_by_cell(&self) -> bool {
        self.shifts.is_empty()
    }

    /// The cells reached from any of a set.
    #[inline(always)]
    pub fn of_cells<const B: usize>(&self, cells: BitSet<B>, occupied: BitSet<B>) -> BitSet<B> {
        let mut reached = BitSet::EMPTY;
        if self.goes_cell_by_cell() {
            for cell in cells.members() {
                reached = reached.union(self.of_cell(cell, occupied));
            }
        } else {
            for shift in self.shifts.iter() {
                reached = reached.union(shift.apply(cells));
            }
        }
        reached
    }

    /// Some cells, and all of `within` that single leaps lead to from them, one after another.
    #[inline(always)]
    pub fn flood<const B: usize>(&self, mut reached: BitSet<B>, within: BitSet<B>) -> BitSet<B> {
        let mut left = within.difference(reached);
        let mut frontier = reached;
        while !left.is_empty() && !frontier.is_empty() {
            let found = self.of_cells(frontier, BitSet::EMPTY);
            frontier = found.intersection(left);
            left = left.difference(found);
            reached = reached.union(frontier);
        }
        reached
    }

    /// Where some cells land by going twice along one of the leaps, which are all shifts, by way of
    /// one of `over`.
    #[inline(always)]
    pub fn hops<const B: usize>(&self, cells: BitSet<B>, over: BitSet<B>) -> BitSet<B> {
        let mut landings = BitSet::EMPTY;
        for shift in self.shifts.iter() {
            landings = landings.union(shift.apply(shift.apply(cells).intersection(over)));
        }
        landings
    }

    /// The last cell of each run of `length` cells along one of the leaps, which are all shifts.
    #[inline(always)]
    pub fn run_ends<const B: usize>(&self, cells: BitSet<B>, length: usize) -> BitSet<B> {
        let mut all_ends = BitSet::EMPTY;
        for shift in self.shifts.iter() {
            all_ends = all_ends.union(shift.run_ends(cells, length));
        }
        all_ends
    }

    /// Whether one of some cells may be in a run of them. Few that are not pass this test.
    #[inline(always)]
    pub fn may_be_in_run<const B: usize>(
        &self,
        cell: Word,
        cells: BitSet<B>,
        length: usize,
    ) -> bool {
        let around = Surroundings::of(cell, cells);
        for shift in self.shifts.iter() {
            if around.may_be_in_run(shift, length) {
                return true;
            }
        }
        false
    }

    /// The cells reached from any of a set, along winding rays too.
    #[inline(never)]
    pub fn walked_from<const B: usize>(&self, cells: BitSet<B>, occupied: BitSet<B>) -> BitSet<B> {
        let mut reached = self.of_cells(cells, occupied);
        for from in cells.members() {
            for ray in self.winding.get(from as usize).into_iter().flatten() {
                for cell in ray {
                    reached.insert(cell.word());
                    if occupied.contains(cell.word()) {
                        break;
                    }
                }
            }
        }
        reached
    }

    /// One word of the set that is reached from a cell across an empty board.
    pub fn unblocked_word(&self, cell: Word, word: usize, width: usize) -> u64 {
        let mut reached = self.leaps[row(cell) * width + word];
        for bundle in &self.bundles {
            for ray in 0..RAYS_IN_A_BUNDLE {
                reached |= bundle[(row(cell) * RAYS_IN_A_BUNDLE + ray) * width + word];
            }
        }
        reached
    }
}

/// For each square, the cells of each ray in order.
fn winding_rays(board: &Board, pattern: &Pattern) -> Vec<Vec<Vec<Cell>>> {
    if pattern.is_empty() {
        return Vec::new();
    }
    let mut table = vec![Vec::new(); board.square_count()];
    for from in board.cells() {
        for &(leap, range) in pattern {
            board.for_each_ray(from, leap, |ray| {
                table[from.index()].push(ray.take(range.max(0) as usize).collect());
            });
        }
    }
    table
}

/// What `Reach::sole_blockers` gives, for one way. There is nothing unless that leads to `goal`.
#[inline(always)]
fn sole_blocker<const B: usize>(way: BitSet<B>, goal: BitSet<B>, occupied: BitSet<B>) -> BitSet<B> {
    let blockers = way.intersection(occupied.difference(goal));
    let leads_there = !way.intersection(goal).is_empty();
    let matters = leads_there & blockers.without_lowest().is_empty();
    let found = select_unpredictable(blockers.is_empty(), BitSet::FULL, blockers);
    select_unpredictable(matters, found, BitSet::EMPTY)
}
