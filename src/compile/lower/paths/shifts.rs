//! Moves a whole set of pieces along short paths, by shifting it as a bitboard.
//!
//! The single steps of all the Pawns are `shift(pawns, forward) & empty`. The machine finds where
//! each move started by going back along the leap, so there is one set for each whole leap.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::path::{MovePath, PathLeg, merge_paths};
use crate::compile::ir::{Node, NodeKind, Offered, empty_set, load, truth};
use crate::compile::optimise::Builder;
use crate::model::{Offset, Word};
use crate::vm::Pattern;

/// With more distinct leaps than this, even a loop over the pieces is quicker.
const MOST_SHIFTS: usize = 12;
/// A path that branches into more than this is unlikely to merge into few enough shifts.
const MOST_BRANCHES: usize = 10;
/// The longest slide that is written out as single leaps. Two is enough for a Pawn's first move.
const LONGEST_SHIFTED_SLIDE: Word = 2;

/// The cells that some pieces can go to, as one set for each leap that takes them there.
#[derive(Clone)]
pub struct ShiftedSets {
    /// The seat in whose view the leaps are.
    pub(super) seat: Node,
    pub(super) targets: BTreeMap<Offset, Node>,
}

impl ShiftedSets {
    /// The sets for some paths, unless they would need too many shifts.
    pub fn along(builder: &Builder, paths: &[MovePath], seat: Node) -> Option<ShiftedSets> {
        let mut branches = Vec::new();
        for path in paths {
            branches.extend(split_into_single_leaps(builder, path, &seat)?);
        }
        let branches = merge_paths(builder, branches);

        let mut targets = BTreeMap::new();
        for (index, branch) in branches.iter().enumerate() {
            if is_redundant(builder, &branches, index) {
                continue;
            }
            let reached = cells_reached(builder, branch, &seat);
            let cells = targets.entry(whole_leap(branch)).or_insert_with(empty_set);
            *cells = builder.union(cells, &reached);
        }

        if targets.len() > MOST_SHIFTS {
            return None;
        }
        Some(ShiftedSets { seat, targets })
    }

    /// Whether any of the sets has a member.
    pub fn has_any(&self, builder: &Builder) -> Node {
        let sets: Vec<_> = self.targets.values().cloned().collect();
        builder.any(&builder.join(&sets, empty_set(), Builder::union))
    }

    /// Offers each set.
    pub fn offer(&self, builder: &Builder, offered: Offered) -> Node {
        let mut offers = Vec::new();
        for (&leap, cells) in &self.targets {
            offers.push(builder.op(NodeKind::OfferShift(offered, leap), [cells, &self.seat]));
        }
        builder.sequence(offers)
    }

    /// The cells from which one of the leaps lands among some others.
    pub fn leading_to(&self, builder: &Builder, cells: &Node) -> Option<Node> {
        let backwards: Pattern = self
            .targets
            .keys()
            .map(|leap| (leap.reversed(), 1))
            .collect();
        if !builder.is_reversible(&backwards) || self.targets.contains_key(&Offset(0, 0)) {
            return None;
        }
        Some(builder.op(NodeKind::Reach(Rc::new(backwards)), [cells, &self.seat]))
    }
}

/// A path as several branches whose every leg is one leap, unless they would be many.
fn split_into_single_leaps(
    builder: &Builder,
    path: &MovePath,
    seat: &Node,
) -> Option<Vec<MovePath>> {
    let mut branches = vec![MovePath::starting_on(&path.from)];
    for leg in &path.legs {
        let is_too_long = leg
            .pattern
            .iter()
            .any(|&(_, range)| range > LONGEST_SHIFTED_SLIDE);
        if is_too_long || branches.len() * leg.pattern.len() > MOST_BRANCHES {
            return None;
        }

        let mut longer = Vec::new();
        for route in routes_of_leg(builder, leg, seat) {
            for branch in &branches {
                let mut branch = branch.clone();
                branch.legs.extend_from_slice(&route);
                longer.push(branch);
            }
        }
        branches = longer;
    }
    Some(branches)
}

/// Each way to go along a leg, as single leaps. A slide passes only over empty cells.
fn routes_of_leg(builder: &Builder, leg: &PathLeg, seat: &Node) -> Vec<Vec<PathLeg>> {
    let mut routes = Vec::new();
    for &(leap, range) in leg.pattern.iter() {
        let leap_onto = |mask: Node| PathLeg {
            pattern: Rc::new(vec![(leap, 1)]),
            seat: seat.clone(),
            mask,
        };
        for cells_passed in 0..range as usize {
            let mut route = vec![leap_onto(load(builder.slots.empty)); cells_passed];
            route.push(leap_onto(leg.mask.clone()));
            routes.push(route);
        }
    }
    routes
}

/// Whether another branch makes all the moves of the one at `index`. Of two that each make all the
/// other's moves, the earlier is kept.
fn is_redundant(builder: &Builder, branches: &[MovePath], index: usize) -> bool {
    let includes = |wide: &MovePath, narrow: &MovePath| {
        wide != narrow && wide.legs == narrow.legs && builder.is_subset(&narrow.from, &wide.from)
    };
    let branch = &branches[index];
    branches.iter().enumerate().any(|(other_index, other)| {
        includes(other, branch) && (other_index < index || !includes(branch, other))
    })
}

/// Builds `shift(shift(from, first leap) & first mask, second leap) & second mask`, and so on.
fn cells_reached(builder: &Builder, branch: &MovePath, seat: &Node) -> Node {
    // A way that is open only at times is not worked out at others.
    let mut is_open = truth(true);
    let mut cells = branch.from.clone();
    if let (NodeKind::If, [condition, from, otherwise]) =
        (&branch.from.kind, &branch.from.children[..])
        && otherwise.is_empty_set()
    {
        is_open = condition.clone();
        cells = from.clone();
    }

    for leg in &branch.legs {
        let shifted = builder.op(NodeKind::Shift(only_leap(leg)), [&cells, seat]);
        cells = builder.intersection(&shifted, &leg.mask);
    }
    builder.if_else(&is_open, &cells, &empty_set())
}

/// The offset from where a branch starts to where it ends.
fn whole_leap(branch: &MovePath) -> Offset {
    let mut whole = Offset(0, 0);
    for leg in &branch.legs {
        whole = whole.plus(only_leap(leg));
    }
    whole
}

/// The leap of a leg that `routes_of_leg` has made.
fn only_leap(leg: &PathLeg) -> Offset {
    let (leap, _) = leg.pattern[0];
    leap
}
