//! Offers the moves of all the pieces of one kind at once: by shifting their whole set, or by one instruction that visits each.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::legality::Pick;
use crate::compile::ir::{
    Node, NodeKind, Offered, Var, empty_set, full_set, load, truth, var, word,
};
use crate::compile::optimise::Builder;
use crate::model::{NONE, Offset, Type, Word};
use crate::vm::Pattern;

/// One way to move: from these cells, along each leg in turn.
#[derive(Clone, PartialEq)]
struct Path {
    from: Node,
    legs: Vec<Leg>,
}

#[derive(Clone, PartialEq)]
struct Leg {
    pattern: Rc<Pattern>,
    seat: Node,
    /// Where it may end.
    mask: Node,
}

/// With more distinct leaps than this, visiting each piece is quicker.
const MOST_SHIFTS: usize = 5;

impl Builder<'_> {
    /// `targets` is in terms of `from`. Should any of them be `needy`, the moves are offered `one_by_one` instead.
    pub fn all_at_once(
        &self,
        of: Offered,
        from: &Pick,
        targets: &Node,
        needy: &Node,
        one_by_one: impl FnOnce() -> Node,
    ) -> Option<Node> {
        let paths = self.merged(self.paths(from.name, &from.range, targets)?);
        if paths.iter().any(|path| path.legs.is_empty()) {
            return None;
        }
        if let Some((seat, shifts)) = self.shifts(&paths) {
            if needy.is_empty_set() {
                return Some(self.sequence(shifts.iter().map(|(&leap, cells)| {
                    self.op(NodeKind::OfferShift(of, leap), [cells, &seat])
                })));
            }
            // Each set is named first, so that it is worked out once for the test and the offer.
            let names = Vec::from_iter(
                shifts
                    .values()
                    .map(|cells| (cells.clone(), self.fresh(Type::CELLS))),
            );
            let are_needy = Vec::from_iter(
                names
                    .iter()
                    .map(|&(_, name)| self.any(&self.intersection(&var(name), needy))),
            );
            let offers = shifts.keys().zip(&names).map(|(&leap, &(_, name))| {
                self.op(NodeKind::OfferShift(of, leap), [&var(name), &seat])
            });
            let code = self.if_else(
                &self.any_of(&are_needy),
                &one_by_one(),
                &self.sequence(offers),
            );
            return Some(names.iter().rev().fold(code, |code, (cells, name)| {
                Node::new(NodeKind::Let(*name), vec![cells.clone(), code])
            }));
        }
        let lines: Vec<_> = paths
            .iter()
            .flat_map(|path| path.legs[0].pattern.iter())
            .collect();
        let overlap = |(at, &&(a, a_range)): (usize, &&(Offset, Word))| {
            let parallel = |b: Offset| a.0 * b.1 == a.1 * b.0 && a.0 * b.0 + a.1 * b.1 > 0;
            lines[..at]
                .iter()
                .any(|&&(b, b_range)| a == b || parallel(b) && a_range.max(b_range) > 1)
        };
        let seats: Vec<_> = paths
            .iter()
            .map(|path| &path.legs[0].seat)
            .filter(|seat| seat.word() != Some(NONE))
            .collect();
        if !needy.is_empty_set()
            || paths.iter().any(|path| path.legs.len() > 1)
            || lines.iter().enumerate().any(overlap)
            || seats.iter().any(|seat| *seat != seats[0])
        {
            return None;
        }
        Some(self.sequence(paths.iter().map(|Path { from, legs }| {
            self.op(
                NodeKind::OfferReach(of, legs[0].pattern.clone()),
                [from, &legs[0].seat, &legs[0].mask],
            )
        })))
    }

    /// The paths that together give `targets`, if it is made of nothing else.
    fn paths(&self, origin: Var, among: &Node, targets: &Node) -> Option<Vec<Path>> {
        let shared = |node: &Node| !node.mentions(origin) && node.effects.is_pure();
        let masked = |inner: &Node, mask: &Node| {
            let mut paths = self.paths(origin, among, inner)?;
            for path in &mut paths {
                let end = path
                    .legs
                    .last_mut()
                    .map_or(&mut path.from, |leg| &mut leg.mask);
                *end = self.op(targets.kind.clone(), [end, mask]);
            }
            Some(paths)
        };
        match (&targets.kind, &targets.children[..]) {
            _ if targets.is_empty_set() || among.is_empty_set() => Some(Vec::new()),
            (NodeKind::Singleton, [cell]) if *cell == var(origin) => Some(vec![Path {
                from: among.clone(),
                legs: Vec::new(),
            }]),
            (NodeKind::Reach(pattern), [start, seat]) if shared(seat) => {
                let mut paths = self.paths(origin, among, start)?;
                paths.iter_mut().for_each(|path| {
                    path.legs.push(Leg {
                        pattern: pattern.clone(),
                        seat: seat.clone(),
                        mask: full_set(),
                    })
                });
                Some(paths)
            }
            (NodeKind::Intersection | NodeKind::Difference, [inner, mask]) if shared(mask) => {
                masked(inner, mask)
            }
            (NodeKind::Intersection, [mask, inner]) if shared(mask) => masked(inner, mask),
            (NodeKind::Union, [a, b]) => {
                Some([self.paths(origin, among, a)?, self.paths(origin, among, b)?].concat())
            }
            (NodeKind::If, [condition, then, otherwise]) => {
                let [passing, failing] = [condition.clone(), self.not(condition)]
                    .map(|test| self.filter_by_sets(origin, among, &test));
                Some(
                    [
                        self.paths(origin, &passing?, then)?,
                        self.paths(origin, &failing?, otherwise)?,
                    ]
                    .concat(),
                )
            }
            (NodeKind::Let(name), [value, body])
                if targets.effects.is_pure()
                    && targets.effects.lookahead_writes == 0
                    && self.afford(value.size * body.size) =>
            {
                self.paths(origin, among, &self.substitute(body, *name, value))
            }
            _ => None,
        }
    }

    /// Joins paths that differ only in where they may end.
    fn merged(&self, paths: Vec<Path>) -> Vec<Path> {
        let mut merged: Vec<Path> = Vec::new();
        let route = |path: &Path| {
            let mut route = path.clone();
            route
                .legs
                .last_mut()
                .into_iter()
                .for_each(|leg| leg.mask = full_set());
            route
        };
        for path in paths {
            let twin = merged
                .iter_mut()
                .find(|other| route(other) == route(&path))
                .and_then(|twin| twin.legs.last_mut());
            match (twin, path.legs.last()) {
                (Some(kept), Some(leg)) => kept.mask = self.union(&kept.mask, &leg.mask),
                _ => merged.push(path),
            }
        }
        merged
    }

    /// The seat whose view they share, and the cells reached by each whole leap.
    fn shifts(&self, paths: &[Path]) -> Option<(Node, BTreeMap<Offset, Node>)> {
        let mut seats = paths
            .iter()
            .flat_map(|path| &path.legs)
            .map(|leg| &leg.seat)
            .filter(|seat| seat.word() != Some(NONE));
        let seat = seats.next().cloned().unwrap_or(word(NONE));
        if seats.any(|other| *other != seat) {
            return None;
        }
        let mut singles = Vec::new();
        for path in paths {
            singles.extend(self.single_leaps(path, &seat)?);
        }
        let singles = self.merged(singles);
        let covers = |wide: &Path, narrow: &Path| {
            wide != narrow && wide.legs == narrow.legs && self.is_subset(&narrow.from, &wide.from)
        };
        let mut shifts = BTreeMap::new();
        for (at, path) in singles.iter().enumerate() {
            if singles
                .iter()
                .enumerate()
                .any(|(other, wide)| covers(wide, path) && (other < at || !covers(path, wide)))
            {
                continue;
            }
            // A way that is open only at times is not worked out at others.
            let (is_open, from) = match (&path.from.kind, &path.from.children[..]) {
                (NodeKind::If, [condition, from, otherwise]) if otherwise.is_empty_set() => {
                    (condition.clone(), from)
                }
                _ => (truth(true), &path.from),
            };
            let (whole, cells) = path.legs.iter().fold(
                (Offset(0, 0), from.clone()),
                |(Offset(x, y), cells), leg| {
                    let leap = leg.pattern[0].0;
                    (
                        Offset(x + leap.0, y + leap.1),
                        self.intersection(
                            &self.op(NodeKind::Shift(leap), [&cells, &seat]),
                            &leg.mask,
                        ),
                    )
                },
            );
            let cells = self.if_else(&is_open, &cells, &empty_set());
            let all = shifts.entry(whole).or_insert_with(empty_set);
            *all = self.union(all, &cells);
        }
        (shifts.len() <= MOST_SHIFTS).then_some((seat, shifts))
    }

    /// A path as several whose every leg is one leap, unless they would be many.
    fn single_leaps(&self, path: &Path, seat: &Node) -> Option<Vec<Path>> {
        let mut paths = vec![Path {
            from: path.from.clone(),
            legs: Vec::new(),
        }];
        for leg in &path.legs {
            let mut longer = Vec::new();
            for &(leap, range) in leg.pattern.iter() {
                if range > 2 || paths.len() * leg.pattern.len() > 2 * MOST_SHIFTS {
                    return None;
                }
                let one = |mask: &Node| Leg {
                    pattern: Rc::new(vec![(leap, 1)]),
                    seat: seat.clone(),
                    mask: mask.clone(),
                };
                let routes = [
                    vec![one(&leg.mask)],
                    vec![one(&load(self.slots.empty)), one(&leg.mask)],
                ];
                for route in &routes[..range as usize] {
                    longer.extend(paths.iter().map(|path| Path {
                        from: path.from.clone(),
                        legs: [&path.legs[..], route].concat(),
                    }));
                }
            }
            paths = longer;
        }
        Some(paths)
    }
}
