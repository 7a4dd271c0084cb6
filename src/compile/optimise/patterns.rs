//! What can be done with a pattern of leaps on this game's board. On a flat board, anything can.

use super::builder::Builder;
use crate::model::{Bits, Cell, NONE, Offset, Word};
use crate::vm::Pattern;

impl Builder<'_> {
    /// Whether a leap moves a whole set by one shift, whichever seat makes it.
    pub fn is_shift(&self, leap: Offset) -> bool {
        let components = self.components;
        let board = &components.board;
        if board.is_flat() {
            return true;
        }
        let is_shift_for =
            |seat| board.is_shift(board.tiling.turn(leap, components.orientation(seat)));
        let mut known = self.known_shifts.borrow_mut();
        let entry = known.entry(leap);
        *entry.or_insert_with(|| (NONE..components.players.len() as Word).all(is_shift_for))
    }

    /// Whether a pattern has a slide that goes round an edge or a bend, and so must be walked.
    pub fn winds(&self, pattern: &Pattern) -> bool {
        let mut lines = pattern.iter();
        lines.any(|&(leap, range)| range > 1 && !self.is_shift(leap))
    }

    /// Whether the opposite leaps lead back from every cell that a pattern leads to.
    pub fn is_reversible(&self, pattern: &Pattern) -> bool {
        let board = &self.components.board;
        let mut lines = pattern.iter();
        lines.all(|&(leap, range)| board.is_reversible(leap, range))
    }

    /// Whether a leap lands anywhere. On a board of lines, many do not.
    pub(super) fn leads_anywhere(&self, leap: Offset) -> bool {
        let components = self.components;
        let lands = |seat| {
            self.landings(&vec![(leap, 1)], components.board.cells, seat) != Some(Bits::EMPTY)
        };
        !components.board.has_lines() || (NONE..components.players.len() as Word).any(lands)
    }

    /// Where a pattern leads from some cells in a seat's view, if it is all single leaps.
    pub(super) fn landings(&self, pattern: &Pattern, cells: Bits, seat: Word) -> Option<Bits> {
        let board = &self.components.board;
        let mut landings = Bits::EMPTY;
        for &(leap, range) in pattern {
            if range != 1 {
                return None;
            }
            let leap = board.tiling.turn(leap, self.components.orientation(seat));
            for from in cells
                .intersection(board.cells)
                .members()
                .filter_map(Cell::from_word)
            {
                board.for_each_ray(from, leap, |ray| {
                    landings.insert(ray.next().map_or(NONE, Cell::word))
                });
            }
        }
        Some(landings)
    }

    /// Whether a pattern is unchanged when it is turned to any seat's view.
    pub fn is_same_for_every_seat(&self, pattern: &Pattern) -> bool {
        let tiling = self.components.board.tiling;
        self.components.players.iter().all(|player| {
            let mut lines = pattern.iter();
            lines.all(|&(leap, range)| {
                pattern.contains(&(tiling.turn(leap, player.orientation), range))
            })
        })
    }
}
