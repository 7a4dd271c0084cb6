//! What can be done with a pattern of leaps on this game's board. On a flat board, anything can.

use super::builder::Builder;
use crate::model::{NONE, Offset, Word};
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

    /// Whether a pattern is unchanged when it is turned to any seat's view.
    pub(super) fn is_same_for_every_seat(&self, pattern: &Pattern) -> bool {
        let tiling = self.components.board.tiling;
        self.components.players.iter().all(|player| {
            let mut lines = pattern.iter();
            lines.all(|&(leap, range)| {
                pattern.contains(&(tiling.turn(leap, player.orientation), range))
            })
        })
    }
}
