//! Offers the moves of all the pieces of one kind at once.
//!
//! The cells that a piece can go to are first taken apart into paths. A Pawn has four: one step
//! forward to an empty cell, two such steps from its first row, and a step along each diagonal to
//! an enemy. Short paths are offered by shifting the whole set of pieces. Slides and patterns with
//! many leaps are offered by one instruction that visits each piece.

mod by_leap;
mod path;
mod shifts;

use super::legality::Pick;
use crate::compile::ir::{Node, NodeKind, Offered};
use crate::compile::optimise::Builder;
use crate::model::{KindId, Offset, Word};
pub use by_leap::MoveTest;
use path::{MovePath, common_seat, merge_paths, split_into_paths};
pub use shifts::ShiftedSets;

/// With more distinct leaps than this, one instruction that visits each piece is quicker.
const MOST_SHIFTS_BEFORE_VISITING: usize = 5;
/// So it is for a kind of which each player starts with no more than this many.
const FEW_PIECES: usize = 2;

/// Moves from one cell to another, which may be simple enough to deal with all at once.
pub struct BulkMoves<'m> {
    pub offered: Offered,
    pub kind: KindId,
    /// The picks of the cell that the piece leaves, and of the cell that it goes to.
    pub from: &'m Pick,
    pub to: &'m Pick,
    /// The targets after which more must be picked, such as those where a Pawn promotes.
    pub needing_more: &'m Node,
}

/// The paths of some moves, and the seat in whose view they are.
fn paths_of(builder: &Builder, from: &Pick, to: &Pick) -> Option<(Vec<MovePath>, Node)> {
    let paths = split_into_paths(builder, from.name, &from.range, &to.range)?;
    let paths = merge_paths(builder, paths);
    // No instruction offers a move that stays on its own cell.
    if paths.iter().any(|path| path.legs.is_empty()) {
        return None;
    }
    let seat = common_seat(&paths)?;
    Some((paths, seat))
}

/// The moves as one set for each leap, if they are short and every leap is a shift.
pub fn shifted_sets(builder: &Builder, from: &Pick, to: &Pick) -> Option<ShiftedSets> {
    let (paths, seat) = paths_of(builder, from, to)?;
    if !are_shifts(builder, &paths) {
        return None;
    }
    ShiftedSets::along(builder, &paths, seat)
}

fn are_shifts(builder: &Builder, paths: &[MovePath]) -> bool {
    let legs = paths.iter().flat_map(|path| &path.legs);
    let mut leaps = legs.flat_map(|leg| leg.pattern.iter());
    leaps.all(|&(leap, _)| builder.is_shift(leap))
}

/// Offers the moves with no loop over the pieces, if that can be done. `one_by_one` builds the code
/// for the pieces on some cells, whose moves may need more picks.
pub fn offer_in_bulk(
    builder: &Builder,
    moves: &BulkMoves,
    one_by_one: &dyn Fn(&Node) -> Node,
) -> Option<Node> {
    let (paths, seat) = paths_of(builder, moves.from, moves.to)?;
    let is_always_complete = moves.needing_more.is_empty_set();
    // Round an edge or along a line, two paths may lead to one cell.
    if !are_shifts(builder, &paths) {
        let is_one_set = is_always_complete && paths.len() == 1;
        return offer_reaches(builder, moves.offered, &paths).filter(|_| is_one_set);
    }

    let shifted = ShiftedSets::along(builder, &paths, seat);
    if !is_always_complete {
        let near = shifted?.leading_to(builder, moves.needing_more)?;
        let far = Pick {
            range: builder.difference(&moves.from.range, &near),
            ..moves.from.clone()
        };
        let offer_far = shifted_sets(builder, &far, moves.to)?.offer(builder, moves.offered);
        let near = builder.intersection(&moves.from.range, &near);
        let offer_near = builder.when(&builder.any(&near), &one_by_one(&near));
        return Some(builder.sequence([offer_far, offer_near]));
    }
    let shifts = shifted
        .as_ref()
        .map_or(usize::MAX, |sets| sets.targets.len());
    let has_many_shifts = shifts > MOST_SHIFTS_BEFORE_VISITING;
    let has_few_pieces = are_few(builder, moves.kind);
    if (has_many_shifts || has_few_pieces && shifts > 1)
        && let Some(visits) = offer_reaches(builder, moves.offered, &paths)
    {
        return Some(visits);
    }
    if has_many_shifts && has_few_pieces {
        return None;
    }
    Some(shifted?.offer(builder, moves.offered))
}

fn are_few(builder: &Builder, kind: KindId) -> bool {
    let components = builder.components;
    let starting = components
        .placements
        .iter()
        .filter(|it| it.kind == kind)
        .count();
    (1..=FEW_PIECES * components.players.len()).contains(&starting)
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
        if builder.winds(&leg.pattern) {
            return None;
        }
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
