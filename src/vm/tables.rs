//! Movement worked out in advance, for every cell and every seat's view.
//!
//! A board of up to 64 squares has tables of single words, however wide the game's cards or pieces make its sets.

use std::collections::HashMap;

use super::{Entry, Pattern, Program};
use crate::model::*;

/// With more leaps than this, shifting a whole set is no quicker than visiting its members.
const MOST_SHIFTS: usize = 8;

/// For each cell: its single leaps, all that it could reach, its rising rays, and its falling ones.
/// The first row is for an absent cell.
struct Rows<S> {
    sets: Vec<S>,
    rising: usize,
    stride: usize,
}

impl<S: BitSet> Rows<S> {
    fn new(board: &Board, lines: &Pattern, squares: usize) -> Rows<S> {
        let is_rising = |&&(Offset(x, y), _): &&(Offset, Word)| y > 0 || y == 0 && x > 0;
        let (single, rays): (Vec<_>, Vec<_>) = lines.iter().partition(|&&(_, range)| range == 1);
        let (rising, falling): (Vec<_>, Vec<_>) = rays.into_iter().partition(is_rising);
        let stride = 2 + rising.len() + falling.len();
        let mut sets = vec![S::EMPTY; stride];
        for from in (0..squares).map(Cell::new) {
            let ray = |&(leap, range): &(Offset, Word)| S::of(board.ray(from, leap).take(range.max(0) as usize).map(Cell::word));
            let (start, leaps) = (sets.len(), single.iter().copied().map(ray).fold(S::EMPTY, S::union));
            sets.extend([leaps, leaps].into_iter().chain(rising.iter().chain(&falling).copied().map(ray)));
            sets[start + 1] = sets[start..].iter().copied().fold(S::EMPTY, S::union);
        }
        Rows { sets, rising: rising.len(), stride }
    }

    #[inline(always)]
    fn from(&self, cell: Word, occupied: S) -> S {
        let start = (cell + 1) as usize * self.stride;
        let [single, _, rays @ ..] = &self.sets[start..start + self.stride] else { return S::EMPTY };
        let (rising, falling) = rays.split_at(self.rising);
        let up = rising.iter().fold(*single, |all, ray| all.union(ray.up_to(occupied)));
        falling.iter().fold(up, |all, ray| all.union(ray.down_to(occupied)))
    }

    #[inline(always)]
    fn at_most(&self, cell: Word) -> S {
        self.sets[(cell + 1) as usize * self.stride + 1]
    }
}

#[inline(always)]
fn widened<const N: usize>([word]: [u64; 1]) -> [u64; N] {
    std::array::from_fn(|at| if at == 0 { word } else { 0 })
}

/// One pattern in one view.
pub struct Reach<const N: usize> {
    is_narrow: bool,
    narrow: Rows<[u64; 1]>,
    wide: Rows<[u64; N]>,
    /// The same, if it is a few single leaps.
    shifts: Vec<Shift<N>>,
}

impl<const N: usize> Reach<N> {
    fn new(board: &Board, lines: &Pattern) -> Reach<N> {
        let (is_narrow, is_few) =
            (board.squares() <= 64, lines.len() <= MOST_SHIFTS && lines.iter().all(|&(_, range)| range == 1));
        Reach {
            narrow: Rows::new(board, lines, if is_narrow { board.squares() } else { 0 }),
            wide: Rows::new(board, lines, if is_narrow { 0 } else { board.squares() }),
            shifts: lines.iter().filter(|_| is_few).map(|&(leap, _)| Shift::new(board, leap)).collect(),
            is_narrow,
        }
    }

    #[inline(always)]
    pub fn from(&self, cell: Word, occupied: [u64; N]) -> [u64; N] {
        if N == 1 || self.is_narrow { widened(self.narrow.from(cell, [occupied[0]])) } else { self.wide.from(cell, occupied) }
    }

    #[inline(always)]
    pub fn of_all(&self, cells: [u64; N], occupied: [u64; N]) -> [u64; N] {
        match self.shifts.is_empty() {
            true => cells.members().fold([0; N], |all, cell| all.union(self.from(cell, occupied))),
            false => self.shifts.iter().fold([0; N], |all, shift| all.union(shift.of(cells))),
        }
    }

    /// What it would reach on an empty board.
    #[inline(always)]
    pub fn at_most(&self, cell: Word) -> [u64; N] {
        if N == 1 || self.is_narrow { widened(self.narrow.at_most(cell)) } else { self.wide.at_most(cell) }
    }
}

/// A leap of a whole set.
#[derive(Clone, Copy)]
pub struct Shift<const N: usize> {
    /// The cells from which it lands on the board.
    from: [u64; N],
    pub by: Word,
    is_narrow: bool,
}

impl<const N: usize> Shift<N> {
    fn new(board: &Board, leap: Offset) -> Shift<N> {
        Shift {
            from: BitSet::of(board.cells().filter(|&cell| board.ray(cell, leap).next().is_some()).map(Cell::word)),
            by: leap.1 * board.width + leap.0,
            is_narrow: board.squares() <= 64,
        }
    }

    #[inline(always)]
    pub fn of(&self, cells: [u64; N]) -> [u64; N] {
        match N == 1 || self.is_narrow {
            // Nothing that is left can go round the end.
            true => widened([(cells[0] & self.from[0]).rotate_left(self.by as u32)]),
            false => cells.meet(self.from).shifted(self.by),
        }
    }
}

/// One way in which a kind attacks, for one seat or for all.
#[derive(Clone, Copy)]
pub struct Attack {
    pub kind: KindId,
    pub seat: Option<Seat>,
    /// Reversed.
    reach: u32,
}

pub struct Tables<const N: usize> {
    reaches: Vec<Reach<N>>,
    /// For each pattern, then each view: nobody's first.
    reach_of: Vec<u32>,
    shifts: Vec<Shift<N>>,
    views: usize,
    pub attacks: Vec<Attack>,
    positions: Vec<Offset>,
}

impl<const N: usize> Tables<N> {
    pub fn new(program: &Program) -> Tables<N> {
        let Components { board, players, .. } = &program.components;
        let views: Vec<_> = (NONE..players.len() as Word).map(|seat| program.components.view(seat)).collect();
        let (mut reaches, mut reach_of, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for pattern in &program.patterns {
            for view in &views {
                let mut lines: Pattern = pattern.iter().map(|&(leap, range)| (view.apply(leap), range)).collect();
                lines.sort_unstable();
                reach_of.push(*known.entry(lines).or_insert_with_key(|lines| {
                    reaches.push(Reach::new(board, lines));
                    reaches.len() as u32 - 1
                }));
            }
        }
        let attacks = |&(kind, pattern): &(KindId, Entry)| {
            let in_each_view = &reach_of[pattern.0 as usize * views.len()..][..views.len()];
            match in_each_view.iter().all(|&reach| reach == in_each_view[0]) {
                true => vec![Attack { kind, seat: None, reach: in_each_view[0] }],
                false => program
                    .components
                    .seats()
                    .zip(&in_each_view[1..])
                    .map(|(seat, &reach)| Attack { kind, seat: Some(seat), reach })
                    .collect(),
            }
        };
        Tables {
            shifts: program
                .shifts
                .iter()
                .flat_map(|&leap| views.iter().map(move |view| Shift::new(board, view.apply(leap))))
                .collect(),
            attacks: program.attacks.iter().flat_map(attacks).collect(),
            positions: (0..board.squares()).map(|cell| board.position(Cell::new(cell))).collect(),
            views: views.len(),
            reaches,
            reach_of,
        }
    }

    #[inline(always)]
    fn place(&self, entry: Entry, seat: Word) -> usize {
        entry.0 as usize * self.views + (seat + 1) as usize
    }

    #[inline(always)]
    pub fn reach(&self, pattern: Entry, seat: Word) -> &Reach<N> {
        &self.reaches[self.reach_of[self.place(pattern, seat)] as usize]
    }

    #[inline(always)]
    pub fn reach_back(&self, attack: Attack) -> &Reach<N> {
        &self.reaches[attack.reach as usize]
    }

    #[inline(always)]
    pub fn shift(&self, shift: Entry, seat: Word) -> &Shift<N> {
        &self.shifts[self.place(shift, seat)]
    }

    #[inline(always)]
    pub fn distance(&self, a: Word, b: Word) -> Word {
        let both = self.positions.get(a as usize).zip(self.positions.get(b as usize));
        both.map_or(0, |(a, b)| (a.0 - b.0).abs().max((a.1 - b.1).abs()))
    }
}
