//! Movement worked out in advance, for every cell and every seat's view.

use std::collections::HashMap;

use super::{Entry, Pattern, Program};
use crate::model::*;

/// One pattern in one view.
struct Reach<S> {
    /// For each cell: its single leaps, all that it could reach, its rising rays, and its falling ones.
    /// The first row is for an absent cell.
    rows: Vec<S>,
    rising: usize,
    stride: usize,
}

impl<S: BitSet> Reach<S> {
    fn new(board: &Board, lines: &Pattern) -> Reach<S> {
        let is_rising = |&&(Offset(x, y), _): &&(Offset, Word)| y > 0 || y == 0 && x > 0;
        let (single, rays): (Vec<_>, Vec<_>) = lines.iter().partition(|&&(_, range)| range == 1);
        let (rising, falling): (Vec<_>, Vec<_>) = rays.into_iter().partition(is_rising);
        let stride = 2 + rising.len() + falling.len();
        let mut rows = vec![S::EMPTY; stride];
        for from in (0..board.squares()).map(Cell::new) {
            let ray = |&(leap, range): &(Offset, Word)| S::of(board.ray(from, leap).take(range.max(0) as usize).map(Cell::word));
            rows.push(single.iter().copied().map(ray).fold(S::EMPTY, S::union));
            rows.push(lines.iter().map(ray).fold(S::EMPTY, S::union));
            rows.extend(rising.iter().chain(&falling).copied().map(ray));
        }
        Reach { rows, rising: rising.len(), stride }
    }

    #[inline(always)]
    fn row(&self, cell: Word) -> &[S] {
        let start = (cell + 1) as usize * self.stride;
        &self.rows[start..start + self.stride]
    }

    #[inline(always)]
    fn from(&self, cell: Word, occupied: S) -> S {
        let [single, _, rays @ ..] = self.row(cell) else { return S::EMPTY };
        let (rising, falling) = rays.split_at(self.rising);
        let up = rising.iter().fold(*single, |all, ray| all.union(ray.up_to(occupied)));
        falling.iter().fold(up, |all, ray| all.union(ray.down_to(occupied)))
    }
}

/// A handle on one pattern in one view.
#[derive(Clone, Copy)]
pub struct Reaching<'a, S>(&'a Reach<S>);

impl<S: BitSet> Reaching<'_, S> {
    #[inline(always)]
    pub fn from(self, cell: Word, occupied: S) -> S {
        self.0.from(cell, occupied)
    }

    /// What it would reach on an empty board.
    #[inline(always)]
    pub fn at_most(self, cell: Word) -> S {
        self.0.row(cell).get(1).copied().unwrap_or(S::EMPTY)
    }
}

/// A leap of a whole set.
#[derive(Clone, Copy)]
pub struct Shift<S> {
    /// The cells from which it lands on the board.
    pub from: S,
    pub by: Word,
}

pub struct Tables<S> {
    reaches: Vec<Reach<S>>,
    /// For each pattern, then each view: nobody's first.
    reach_of: Vec<u32>,
    shifts: Vec<Shift<S>>,
    views: usize,
    /// Each attack, and whether it looks the same from every seat.
    pub attacks: Vec<(KindId, Entry, bool)>,
}

impl<S: BitSet> Tables<S> {
    pub fn new(program: &Program) -> Tables<S> {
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
        let shift = |leap: Offset| Shift {
            from: S::of(board.cells().filter(|&cell| board.ray(cell, leap).next().is_some()).map(Cell::word)),
            by: leap.1 * board.width + leap.0,
        };
        let attack = |&(kind, pattern): &(KindId, Entry)| {
            let in_each_view = &reach_of[pattern.0 as usize * views.len()..][..views.len()];
            (kind, pattern, in_each_view.iter().all(|&reach| reach == in_each_view[0]))
        };
        Tables {
            shifts: program.shifts.iter().flat_map(|&leap| views.iter().map(move |view| shift(view.apply(leap)))).collect(),
            attacks: program.attacks.iter().map(attack).collect(),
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
    pub fn reach(&self, pattern: Entry, seat: Word) -> Reaching<'_, S> {
        Reaching(&self.reaches[self.reach_of[self.place(pattern, seat)] as usize])
    }

    #[inline(always)]
    pub fn shift(&self, shift: Entry, seat: Word) -> Shift<S> {
        self.shifts[self.place(shift, seat)]
    }
}
