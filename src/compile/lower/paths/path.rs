//! Takes the cells that a piece can go to apart into paths, which no longer mention the piece.

use std::rc::Rc;

use crate::compile::ir::{Node, NodeKind, Var, full_set, var, word};
use crate::compile::optimise::Builder;
use crate::model::NONE;
use crate::vm::Pattern;

/// One way to move: from any of some cells, along each leg in turn.
#[derive(Clone, PartialEq)]
pub struct MovePath {
    pub from: Node,
    pub legs: Vec<PathLeg>,
}

/// One step, leap or slide of a path.
#[derive(Clone, PartialEq)]
pub struct PathLeg {
    pub pattern: Rc<Pattern>,
    /// The seat whose view says which way is forward. It is absent if that makes no difference.
    pub seat: Node,
    /// The cells on which the leg may end.
    pub mask: Node,
}

impl MovePath {
    /// The path that stays on the cell where it starts.
    pub fn starting_on(from: &Node) -> MovePath {
        MovePath {
            from: from.clone(),
            legs: Vec::new(),
        }
    }

    /// The set that limits where the path ends.
    fn end_mask(&mut self) -> &mut Node {
        match self.legs.last_mut() {
            Some(leg) => &mut leg.mask,
            None => &mut self.from,
        }
    }

    /// Whether two paths have legs, and differ at most in where the last may end.
    fn has_same_route(&self, other: &MovePath) -> bool {
        let Some((last, earlier)) = self.legs.split_last() else {
            return false;
        };
        let Some((other_last, other_earlier)) = other.legs.split_last() else {
            return false;
        };
        self.from == other.from
            && earlier == other_earlier
            && last.pattern == other_last.pattern
            && last.seat == other_last.seat
    }
}

/// The paths that together give `targets` for each value of `origin` in `starts`. It gives `None`
/// if `targets` is made of anything but paths.
pub fn split_into_paths(
    builder: &Builder,
    origin: Var,
    starts: &Node,
    targets: &Node,
) -> Option<Vec<MovePath>> {
    if targets.is_empty_set() || starts.is_empty_set() {
        return Some(Vec::new());
    }

    let split = |starts: &Node, targets: &Node| split_into_paths(builder, origin, starts, targets);
    let is_invariant = |node: &Node| !node.mentions(origin) && node.effects.is_pure();
    match (&targets.kind, &targets.children[..]) {
        (NodeKind::Singleton, [cell]) if *cell == var(origin) => {
            Some(vec![MovePath::starting_on(starts)])
        }
        (NodeKind::Reach(pattern), [inner, seat]) if is_invariant(seat) => {
            Some(with_leg(split(starts, inner)?, pattern, seat))
        }
        (NodeKind::Intersection | NodeKind::Difference, [inner, mask]) if is_invariant(mask) => {
            Some(masked(builder, split(starts, inner)?, &targets.kind, mask))
        }
        (NodeKind::Intersection, [mask, inner]) if is_invariant(mask) => {
            Some(masked(builder, split(starts, inner)?, &targets.kind, mask))
        }
        (NodeKind::Union, [left, right]) => {
            let mut paths = split(starts, left)?;
            paths.extend(split(starts, right)?);
            Some(paths)
        }
        // A condition on the piece divides the cells that the paths start from.
        (NodeKind::If, [condition, then, otherwise]) => {
            let negation = builder.not(condition);
            let passing = builder.filter_by_sets(origin, starts, condition);
            let failing = builder.filter_by_sets(origin, starts, &negation);
            let mut paths = split(&passing?, then)?;
            paths.extend(split(&failing?, otherwise)?);
            Some(paths)
        }
        (NodeKind::Let(name), [value, body]) => {
            let can_inline = targets.effects.is_pure() && targets.effects.lookahead_writes == 0;
            if !can_inline || !builder.afford(value.size * body.size) {
                return None;
            }
            split(starts, &builder.substitute(body, *name, value))
        }
        _ => None,
    }
}

/// Adds to each path a leg that may end anywhere.
fn with_leg(mut paths: Vec<MovePath>, pattern: &Rc<Pattern>, seat: &Node) -> Vec<MovePath> {
    for path in &mut paths {
        path.legs.push(PathLeg {
            pattern: pattern.clone(),
            seat: seat.clone(),
            mask: full_set(),
        });
    }
    paths
}

/// Limits where each path ends, by an intersection with `mask` or a difference from it.
fn masked(
    builder: &Builder,
    mut paths: Vec<MovePath>,
    operation: &NodeKind,
    mask: &Node,
) -> Vec<MovePath> {
    for path in &mut paths {
        let end = path.end_mask();
        *end = builder.op(operation.clone(), [end, mask]);
    }
    paths
}

/// Joins the paths that differ only in where they may end.
pub fn merge_paths(builder: &Builder, paths: Vec<MovePath>) -> Vec<MovePath> {
    let mut merged: Vec<MovePath> = Vec::new();
    for mut path in paths {
        match merged.iter_mut().find(|kept| kept.has_same_route(&path)) {
            Some(kept) => {
                let end = kept.end_mask();
                *end = builder.union(end, path.end_mask());
            }
            None => merged.push(path),
        }
    }
    merged
}

/// The seat in whose view every leg is, which is absent if no leg needs one. It gives `None` if the
/// legs name different seats.
pub fn common_seat(paths: &[MovePath]) -> Option<Node> {
    let mut seats = paths
        .iter()
        .flat_map(|path| &path.legs)
        .map(|leg| &leg.seat)
        .filter(|seat| seat.word() != Some(NONE));
    let Some(first) = seats.next() else {
        return Some(word(NONE));
    };
    if seats.any(|other| other != first) {
        return None;
    }
    Some(first.clone())
}
