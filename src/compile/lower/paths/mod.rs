//! Offers the moves of all the pieces of one kind at once.
//!
//! The cells that a piece can go to are first taken apart into paths. A Pawn has four: one step
//! forward to an empty cell, two such steps from its first row, and a step along each diagonal to
//! an enemy. Short paths are offered by shifting the whole set of pieces. Slides and patterns with
//! many leaps are offered by one instruction that visits each piece.

mod path;
mod shifts;

use super::legality::Pick;
use crate::compile::ir::{Node, NodeKind, Offered};
use crate::compile::optimise::Builder;
use crate::model::{Offset, Word};
use path::{MovePath, common_seat, merge_paths, split_into_paths};
use shifts::ShiftedSets;

/// Moves from one cell to another, which may be simple enough to offer all at once.
pub struct BulkMoves<'m> {
    pub offered: Offered,
    /// The pick of the cell that the piece leaves.
    pub from: &'m Pick,
    /// The cells that the piece can go to, in terms of `from`.
    pub targets: &'m Node,
    /// The targets after which more must be picked, such as those where a Pawn promotes.
    pub needing_more: &'m Node,
}

/// Offers the moves with no loop over the pieces, if that can be done. `one_by_one` builds the code
/// to fall back on in a position where some move needs more picks.
pub fn offer_in_bulk(
    builder: &Builder,
    moves: &BulkMoves,
    one_by_one: &dyn Fn() -> Node,
) -> Option<Node> {
    let paths = split_into_paths(builder, moves.from.name, &moves.from.range, moves.targets)?;
    let paths = merge_paths(builder, paths);
    // No instruction offers a move that stays on its own cell.
    if paths.iter().any(|path| path.legs.is_empty()) {
        return None;
    }
    // Round an edge or along a line, two different leaps may lead to one cell.
    let legs = paths.iter().flat_map(|path| &path.legs);
    let mut leaps = legs.flat_map(|leg| leg.pattern.iter());
    if !leaps.all(|&(leap, _)| builder.is_shift(leap)) {
        return None;
    }
    let seat = common_seat(&paths)?;
    let is_always_complete = moves.needing_more.is_empty_set();

    match ShiftedSets::along(builder, &paths, seat) {
        Some(shifted) if is_always_complete => Some(shifted.offer(builder, moves.offered)),
        Some(shifted) => Some(shifted.offer_or_fall_back(builder, moves, one_by_one)),
        None if is_always_complete => offer_reaches(builder, moves.offered, &paths),
        None => None,
    }
}

/// Offers each path by one instruction that visits each piece. Every path must be a single leg, and
/// no two lines may overlap, or a move would be offered twice.
fn offer_reaches(builder: &Builder, offered: Offered, paths: &[MovePath]) -> Option<Node> {
    let mut lines = Vec::new();
    let mut offers = Vec::new();
    for path in paths {
        let [leg] = &path.legs[..] else {
            return None;
        };
        for &line in leg.pattern.iter() {
            if lines.iter().any(|&earlier| may_overlap(line, earlier)) {
                return None;
            }
            lines.push(line);
        }
        let offer = NodeKind::OfferReach(offered, leg.pattern.clone());
        offers.push(builder.op(offer, [&path.from, &leg.seat, &leg.mask]));
    }
    Some(builder.sequence(offers))
}

/// Whether two lines, each a leap and how often it can be repeated, might reach the same cell.
fn may_overlap((leap, range): (Offset, Word), (other_leap, other_range): (Offset, Word)) -> bool {
    let Offset(x, y) = leap;
    let Offset(other_x, other_y) = other_leap;
    let is_parallel = x * other_y == y * other_x;
    let is_same_way = is_parallel && x * other_x + y * other_y > 0;
    let either_repeats = range.max(other_range) > 1;
    leap == other_leap || (is_same_way && either_repeats)
}
