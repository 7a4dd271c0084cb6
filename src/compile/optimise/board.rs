//! The rewrite rules for sets of cells, and of the pieces that stand on them.
//!
//! A set of pieces is slow to make, so a question about `pieces_on(cells)` is turned into one about
//! the cells. The engine keeps the cells of each kind and each owner, which answer most of those.

use std::rc::Rc;

use super::builder::Builder;
use super::folds::is_plain_set;
use crate::compile::ir::{Node, NodeKind, Slot, empty_set, load, set, word};
use crate::model::{NONE, Sort};
use crate::types::Fold;
use crate::vm::Pattern;

/// A rule may work the cells to look among out twice only if they have fewer nodes than this.
const REPEATED_CELLS_LIMIT: usize = 16;

/// Up to this many loads are quicker than the loop that a `Gather` runs.
const MOST_UNROLLED_LOADS: u32 = 3;

impl Builder<'_> {
    pub(super) fn rewrite_on_board(&self, kind: &NodeKind, children: &[Node]) -> Option<Node> {
        match (kind, children) {
            (NodeKind::Union, [a, b]) => self.rewrite_board_union(a, b),
            (NodeKind::Intersection, [a, b]) => self.rewrite_board_intersection(a, b),
            (NodeKind::CellsOf, [pieces, among]) => self.rewrite_cells_of(pieces, among),
            // occupant[none]  =>  none
            (NodeKind::Load(array), [cell]) if *array == self.slots.occupant => {
                (cell.word()? == NONE).then(|| word(NONE))
            }
            (NodeKind::Gather(array), [indices]) => self.rewrite_gather(*array, indices),
            (NodeKind::Reach(pattern), [from, seat]) => self.rewrite_reach(pattern, from, seat),

            // occupied - owner_cells[White]  =>  owner_cells[Black], if nobody else can have a piece
            (NodeKind::Difference, [cells, removed]) if *cells == load(self.slots.occupied) => {
                let seat @ (0 | 1) = removed.index_into(self.slots.owner_cells)?.word()? else {
                    return None;
                };
                let is_duel =
                    self.components.players.len() == 2 && !self.components.has_neutral_pieces;
                is_duel.then(|| self.load_at(self.slots.owner_cells, &word(1 - seat)))
            }
            // pieces_on(c) - b  =>  pieces_on(c - cells_of(b, c))
            (NodeKind::Difference, [pieces, removed]) => {
                let cells = pieces.as_pieces_on()?;
                let removed = self.cells_of(removed, cells);
                Some(self.pieces_on(&self.difference(cells, &removed)))
            }
            // any(pieces_on(c))  =>  any(c & occupied), and likewise for count
            (NodeKind::Any | NodeKind::Count, [pieces]) => {
                let cells = self.occupied(pieces.as_pieces_on()?);
                Some(self.op(kind.clone(), [&cells]))
            }
            // p in pieces_on(c)  =>  cell_of[p] in c
            (NodeKind::Contains, [pieces, piece]) => {
                let cells = pieces.as_pieces_on()?;
                let cell = self.load_at(self.slots.cell_of, piece);
                Some(self.contains(cells, &cell))
            }
            _ => None,
        }
    }

    fn rewrite_board_union(&self, a: &Node, b: &Node) -> Option<Node> {
        // pieces_on(a) + pieces_on(b)  =>  pieces_on(a + b)
        if let Some(a) = a.as_pieces_on()
            && let Some(b) = b.as_pieces_on()
        {
            return Some(self.pieces_on(&self.union(a, b)));
        }
        // empty + (occupied - x)  =>  every cell - x, in either order, if x is all occupied
        for (one, other) in [(a, b), (b, a)] {
            if let Some((whole, removed)) = other.as_difference()
                && *one == load(self.slots.empty)
                && *whole == load(self.slots.occupied)
                && self.is_subset(removed, whole)
            {
                return Some(self.difference(&self.every(Sort::Cell), removed));
            }
        }
        // reach(p, from, seat) + reach(q, from, seat)  =>  reach(p + q, from, seat)
        if let (NodeKind::Reach(one), NodeKind::Reach(other)) = (&a.kind, &b.kind)
            && a.children == b.children
        {
            let merged = merge_patterns(one, other);
            return Some(self.make(NodeKind::Reach(merged), a.children.clone()));
        }
        None
    }

    /// Moves an intersection into whichever side is slow to find, so that less is searched.
    fn rewrite_board_intersection(&self, a: &Node, b: &Node) -> Option<Node> {
        let rules = [
            Self::narrow_pieces_on,
            Self::narrow_filter,
            Self::narrow_attackers_of_each,
            Self::narrow_attackers,
        ];
        for rule in rules {
            for (found, wanted) in [(a, b), (b, a)] {
                if let Some(narrowed) = rule(self, found, wanted) {
                    return Some(narrowed);
                }
            }
        }
        None
    }

    /// pieces_on(c) & wanted  =>  pieces_on(cells_of(wanted, c))
    fn narrow_pieces_on(&self, found: &Node, wanted: &Node) -> Option<Node> {
        let cells = self.cells_of(wanted, found.as_pieces_on()?);
        Some(self.pieces_on(&cells))
    }

    /// union({x} for x in s if g) & wanted  =>  union({x} for x in s & wanted if g)
    fn narrow_filter(&self, found: &Node, wanted: &Node) -> Option<Node> {
        let (&NodeKind::Fold(Fold::Union, member), [source, guard, value]) =
            (&found.kind, &found.children[..])
        else {
            return None;
        };
        if !value.as_singleton()?.is_var(member) || !is_plain_set(source) {
            return None;
        }
        let source = self.intersection(source, wanted);
        Some(self.filter(member, &source, guard))
    }

    /// union(attackers(..) for x in s) & wanted  =>  union(attackers(..) & wanted for x in s)
    fn narrow_attackers_of_each(&self, found: &Node, wanted: &Node) -> Option<Node> {
        let (&NodeKind::Fold(Fold::Union, member), [source, guard, value]) =
            (&found.kind, &found.children[..])
        else {
            return None;
        };
        if !self.is_attackers(value) || wanted.mentions(member) {
            return None;
        }
        let value = self.intersection(value, wanted);
        Some(self.fold_of(Fold::Union, member, source, guard, &value))
    }

    /// attackers(cell, among) & wanted  =>  attackers(cell, among & wanted)
    fn narrow_attackers(&self, found: &Node, wanted: &Node) -> Option<Node> {
        if !self.is_attackers(found) {
            return None;
        }
        let cell = &found.children[0];
        let among = self.intersection(&found.children[1], wanted);
        Some(self.op(found.kind.clone(), [cell, &among]))
    }

    /// Finds the cells of some pieces from sets of cells, without going through the pieces.
    fn rewrite_cells_of(&self, pieces: &Node, among: &Node) -> Option<Node> {
        match (&pieces.kind, &pieces.children[..]) {
            // cells_of(pieces_on(c), among)  =>  among & c & occupied
            (NodeKind::PiecesOn, [cells]) => Some(self.occupied(&self.intersection(among, cells))),
            // cells_of(kind_pieces[k], among)  =>  among & kind_cells[k], and likewise by owner
            (NodeKind::Load(array), [index]) => {
                let cells = self.load_at(self.cells_array_for(*array)?, index);
                Some(self.intersection(among, &cells))
            }
            // cells_of(gather(kind_pieces, s), among)  =>  among & gather(kind_cells, s)
            (NodeKind::Gather(array), [indices]) => {
                let cells = self.gather(self.cells_array_for(*array)?, indices);
                Some(self.intersection(among, &cells))
            }
            // cells_of({p}, among)  =>  among & {cell_of[p]}
            (NodeKind::Singleton, [piece]) => {
                let cell = self.load_at(self.slots.cell_of, piece);
                Some(self.intersection(among, &self.singleton(&cell)))
            }
            // cells_of(every piece, among)  =>  among & occupied
            (NodeKind::Set(_), _) if self.is_subset(&self.every(Sort::Piece), pieces) => {
                Some(self.occupied(among))
            }
            // cells_of(a & b, among)  =>  cells_of(b, cells_of(a, among)), whichever can go first
            (NodeKind::Intersection, [a, b]) => {
                for (first, second) in [(a, b), (b, a)] {
                    if let Some(narrowed) = self.rewrite_cells_of(first, among) {
                        return Some(self.cells_of(second, &narrowed));
                    }
                }
                None
            }
            // cells_of(a + b, among)  =>  cells_of(a, among) + cells_of(b, among), and so for -
            (NodeKind::Union | NodeKind::Difference, [a, b])
                if among.size < REPEATED_CELLS_LIMIT =>
            {
                let a = self.rewrite_cells_of(a, among)?;
                let b = self.cells_of(b, among);
                Some(self.op(pieces.kind.clone(), [&a, &b]))
            }
            _ => None,
        }
    }

    /// The array of cells that the engine keeps in step with an array of pieces, if it keeps one.
    fn cells_array_for(&self, pieces_array: Slot) -> Option<Slot> {
        if pieces_array == self.slots.kind_pieces {
            Some(self.slots.kind_cells)
        } else if pieces_array == self.slots.owner_pieces {
            Some(self.slots.owner_cells)
        } else {
            None
        }
    }

    fn rewrite_gather(&self, array: Slot, indices: &Node) -> Option<Node> {
        if array == self.slots.owner_cells
            && !self.components.has_neutral_pieces
            && let Some(cells) = self.rewrite_cells_of_most_players(indices)
        {
            return Some(cells);
        }

        match (&indices.kind, &indices.children[..]) {
            // gather(array, {i})  =>  array[i]
            (NodeKind::Singleton, [index]) => Some(self.load_at(array, index)),
            // gather(array, {1, 2})  =>  array[1] + array[2]
            (NodeKind::Set(members), _) if members.count() <= MOST_UNROLLED_LOADS => {
                let mut gathered = empty_set();
                for index in members.members() {
                    let entry = self.load_at(array, &word(index));
                    gathered = self.union(&gathered, &entry);
                }
                Some(gathered)
            }
            _ => None,
        }
    }

    /// Finds the cells of all players but a few by taking those few from the occupied cells.
    fn rewrite_cells_of_most_players(&self, players: &Node) -> Option<Node> {
        let everyone = self.every(Sort::Player);
        // gather(owner_cells, everyone)  =>  occupied
        if *players == everyone {
            return Some(load(self.slots.occupied));
        }

        // gather(everyone - a)  =>  gather(everyone) - gather(a)
        // gather((everyone - a) - {p})  =>  gather(everyone - a) - gather({p})
        let (most, removed) = players.as_difference()?;
        let is_one_fewer = removed.kind == NodeKind::Singleton
            && most
                .as_difference()
                .is_some_and(|(whole, _)| *whole == everyone);
        if *most != everyone && !is_one_fewer {
            return None;
        }
        let most = self.gather(self.slots.owner_cells, most);
        let removed = self.gather(self.slots.owner_cells, removed);
        Some(self.difference(&most, &removed))
    }

    fn rewrite_reach(&self, pattern: &Rc<Pattern>, from: &Node, seat: &Node) -> Option<Node> {
        // reach(no leap that lands, from, seat)  =>  {}
        if !pattern.iter().any(|&(leap, _)| self.leads_anywhere(leap)) {
            return Some(empty_set());
        }
        // reach(p, {a1, b1}, White)  =>  a constant, if nothing can block p
        if let Some(cells) = from.set()
            && let Some(seat) = seat.word()
            && let Some(landings) = self.landings(pattern, cells, seat)
        {
            return Some(set(landings));
        }
        // reach(p, from, seat)  =>  reach(p, from, none), if p is the same from every seat
        if seat.word() != Some(NONE) && self.is_same_for_every_seat(pattern) {
            return Some(self.op(NodeKind::Reach(pattern.clone()), [from, &word(NONE)]));
        }
        None
    }
}

/// The leaps of two patterns. A leap that is in both keeps the longer range.
fn merge_patterns(one: &Pattern, other: &Pattern) -> Rc<Pattern> {
    let mut merged = one.clone();
    merged.extend_from_slice(other);
    merged.sort_unstable_by_key(|&(leap, range)| (leap, -range));
    merged.dedup_by_key(|&mut (leap, _)| leap);
    Rc::new(merged)
}
