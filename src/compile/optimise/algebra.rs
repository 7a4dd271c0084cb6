//! The laws of sets, and of sets of pieces that stand on the board.
//!
//! A set of pieces is slow to make, so questions about `PiecesOn(cells)` are turned into questions about the cells.

use std::rc::Rc;

use super::builder::Builder;
use crate::compile::ir::{
    Bank, Node, NodeKind, Slot, Var, empty_set, full_set, load, nothing, set, truth, var, word,
};
use crate::model::{BitSet, Bits, NONE, Player, Sort, Word};
use crate::types::Fold;

impl Builder<'_> {
    pub fn union(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Union, [a, b])
    }

    pub fn intersection(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Intersection, [a, b])
    }

    pub fn difference(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Difference, [a, b])
    }

    pub fn singleton(&self, member: &Node) -> Node {
        self.op(NodeKind::Singleton, [member])
    }

    pub fn contains(&self, members: &Node, member: &Node) -> Node {
        self.op(NodeKind::Contains, [members, member])
    }

    pub fn any(&self, members: &Node) -> Node {
        self.op(NodeKind::Any, [members])
    }

    pub fn pieces_on(&self, cells: &Node) -> Node {
        self.op(NodeKind::PiecesOn, [cells])
    }

    pub fn cells_of(&self, pieces: &Node, among: &Node) -> Node {
        self.op(NodeKind::CellsOf, [pieces, among])
    }

    pub fn occupied(&self, cells: &Node) -> Node {
        self.intersection(cells, &load(self.slots.occupied))
    }

    fn finds_attackers(&self, node: &Node) -> bool {
        node.kind == NodeKind::Attackers
            || matches!(node.kind, NodeKind::Call(id, ..) if Some(id) == self.attackers.get())
    }

    /// The index of the set, in an array of cells by kind or by owner, that these cells are known to lie within.
    fn shared_by(cells: &Node, array: Slot) -> Option<&Node> {
        match (&cells.kind, &cells.children[..]) {
            (NodeKind::Intersection, [a, b]) => {
                Self::shared_by(a, array).or_else(|| Self::shared_by(b, array))
            }
            (NodeKind::Difference, [a, _]) | (NodeKind::CellsOf, [_, a]) => {
                Self::shared_by(a, array)
            }
            _ => cells.index_into(array),
        }
    }

    /// What is known of the piece on `cell`, which is one of `cells`: each value, and a simpler one for it.
    pub fn facts_about(&self, cell: Var, cells: &Node) -> Vec<(Node, Node)> {
        let (slots, piece) = (self.slots, self.load_at(self.slots.occupant, &var(cell)));
        let shared = [
            (slots.owner_cells, slots.owner_of),
            (slots.kind_cells, slots.kind_of),
        ];
        let shared = shared.into_iter().filter_map(|(sets, array)| {
            Some((
                self.load_at(array, &piece),
                Self::shared_by(cells, sets)?.clone(),
            ))
        });
        let stands = self
            .is_subset(cells, &load(slots.occupied))
            .then(|| (self.load_at(slots.cell_of, &piece), var(cell)));
        stands.into_iter().chain(shared).collect()
    }

    /// Whether the first set is known to lie within the second.
    pub fn is_subset(&self, inner: &Node, outer: &Node) -> bool {
        let slots = self.slots;
        let holds_pieces = || *outer == load(slots.occupied);
        inner == outer
            || outer.is_full_set()
            || match (&inner.kind, &inner.children[..]) {
                (NodeKind::Set(inner), _) => {
                    inner.vacant()
                        || outer
                            .set()
                            .is_some_and(|outer| inner.difference(outer).vacant())
                }
                _ if !self.optimised || inner.depth > 12 => false,
                (NodeKind::Intersection, [a, b]) => {
                    self.is_subset(a, outer) || self.is_subset(b, outer)
                }
                (NodeKind::Difference, [a, _]) => self.is_subset(a, outer),
                (NodeKind::Union, [a, b]) | (NodeKind::If, [_, a, b]) => {
                    self.is_subset(a, outer) && self.is_subset(b, outer)
                }
                (form, [_, among]) if *form == NodeKind::CellsOf || self.finds_attackers(inner) => {
                    holds_pieces() || self.is_subset(among, outer)
                }
                (NodeKind::Load(slot) | NodeKind::Gather(slot), _) => {
                    [slots.kind_cells, slots.owner_cells].contains(slot) && holds_pieces()
                }
                _ => false,
            }
    }

    pub fn simplify_sets(&self, form: &NodeKind, parts: &[Node]) -> Option<Node> {
        if parts.iter().any(|part| !part.effects.is_pure()) {
            return None;
        }
        self.plain_law(form, parts).or_else(|| {
            self.optimised.then(|| {
                self.set_law(form, parts)
                    .or_else(|| self.board_law(form, parts))
            })?
        })
    }

    fn plain_law(&self, form: &NodeKind, parts: &[Node]) -> Option<Node> {
        let both = |join: fn(Bits, Bits) -> Bits| Some(set(join(parts[0].set()?, parts[1].set()?)));
        match (form, parts) {
            (NodeKind::Union, [a, b]) if self.is_subset(b, a) => Some(a.clone()),
            (NodeKind::Union, [a, b]) if self.is_subset(a, b) => Some(b.clone()),
            (NodeKind::Union, _) => both(Bits::union),
            (NodeKind::Intersection, [a, b]) if self.is_subset(a, b) => Some(a.clone()),
            (NodeKind::Intersection, [a, b]) if self.is_subset(b, a) => Some(b.clone()),
            (NodeKind::Intersection, _) => both(Bits::intersection),
            (NodeKind::Difference, [a, b]) if self.is_subset(a, b) => Some(empty_set()),
            (NodeKind::Difference, [a, b]) if b.is_empty_set() => Some(a.clone()),
            (NodeKind::Difference, _) => both(Bits::difference),
            (NodeKind::Singleton, [member]) => Some(set(Bits::of([member.word()?]))),
            (NodeKind::Contains, [members, _]) if members.is_empty_set() => Some(truth(false)),
            (NodeKind::Contains, [members, member]) => {
                Some(truth(members.set()?.contains(member.word()?)))
            }
            (NodeKind::Any, [members]) => Some(truth(!members.set()?.vacant())),
            (NodeKind::Count, [members]) => Some(word(members.set()?.count() as Word)),
            (NodeKind::First, [members]) => Some(word(members.set()?.lowest())),
            (NodeKind::Next, [from, members, steps]) => {
                Some(word(members.set()?.round_from(from.word()?, steps.word()?)))
            }
            (
                NodeKind::Reach(_)
                | NodeKind::Shift(_)
                | NodeKind::PiecesOn
                | NodeKind::CellsOf
                | NodeKind::Gather(_),
                [from, ..],
            ) if from.is_empty_set() => Some(empty_set()),
            (NodeKind::CellsOf | NodeKind::Attackers, [_, among]) if among.is_empty_set() => {
                Some(empty_set())
            }
            (NodeKind::Offer { .. }, [_, offered])
            | (NodeKind::OfferShift(..) | NodeKind::OfferReach(..), [offered, ..])
                if offered.is_empty_set() =>
            {
                Some(nothing())
            }
            _ => None,
        }
    }

    fn set_law(&self, form: &NodeKind, parts: &[Node]) -> Option<Node> {
        let complement = |node: &Node| {
            (node.kind == NodeKind::Difference && node.children[0].is_full_set())
                .then(|| node.children[1].clone())
        };
        let is_switch = |node: &Node| {
            node.kind == NodeKind::If
                && node.children[1..]
                    .iter()
                    .all(|arm| arm.is_full_set() || arm.is_empty_set())
        };
        match (form, parts) {
            (NodeKind::Intersection, [a, b]) if let Some(b) = complement(b) => {
                Some(self.difference(a, &b))
            }
            (NodeKind::Intersection, [a, b]) if let Some(a) = complement(a) => {
                Some(self.difference(b, &a))
            }
            (NodeKind::Difference, [a, b]) if let Some(b) = complement(b) => {
                Some(self.intersection(a, &b))
            }
            (NodeKind::Intersection | NodeKind::Difference, [a, b]) if is_switch(b) => {
                let [then, otherwise] =
                    [1, 2].map(|at| self.op(form.clone(), [a, &b.children[at]]));
                Some(self.if_else(&b.children[0], &then, &otherwise))
            }
            (NodeKind::Difference, [a, b])
                if b.kind == NodeKind::Difference && self.is_subset(a, &b.children[0]) =>
            {
                Some(self.intersection(a, &b.children[1]))
            }
            (NodeKind::Difference, [a, b])
                if let Some(a) = complement(a)
                    .filter(|a| [a, b].iter().all(|part| part.kind != NodeKind::Singleton)) =>
            {
                Some(Node::new(
                    NodeKind::Difference,
                    vec![full_set(), self.union(&a, b)],
                ))
            }
            (NodeKind::Difference, [a, b])
                if b.kind == NodeKind::Union && b.children[1].kind == NodeKind::Singleton =>
            {
                Some(self.difference(&self.difference(a, &b.children[0]), &b.children[1]))
            }
            (NodeKind::Contains, [members, member]) => match (&members.kind, &members.children[..])
            {
                (NodeKind::Set(only), _) if only.count() == 1 => {
                    Some(self.equal(member, &word(only.lowest())))
                }
                (NodeKind::Union, [a, b]) if b.kind == NodeKind::Singleton && member.size < 8 => {
                    Some(self.or(&self.contains(a, member), &self.contains(b, member)))
                }
                (NodeKind::If, [condition, then, otherwise]) if otherwise.is_empty_set() => {
                    Some(self.and(condition, &self.contains(then, member)))
                }
                (NodeKind::Singleton, [only]) if member.size < 8 => {
                    Some(self.and(&self.equal(member, only), &self.not(&self.is_none(member))))
                }
                _ => None,
            },
            (NodeKind::Any, [members]) => match (&members.kind, &members.children[..]) {
                (NodeKind::Singleton, [only]) => Some(self.not(&self.is_none(only))),
                (NodeKind::Intersection, [one, other] | [other, one])
                    if one.kind == NodeKind::Singleton =>
                {
                    Some(self.contains(other, &one.children[0]))
                }
                (NodeKind::If, [condition, a, b]) => {
                    Some(self.if_else(condition, &self.any(a), &self.any(b)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn board_law(&self, form: &NodeKind, parts: &[Node]) -> Option<Node> {
        let slots = self.slots;
        let on = |node: &Node| (node.kind == NodeKind::PiecesOn).then(|| node.children[0].clone());
        match (form, parts) {
            (NodeKind::Intersection, [a, b] | [b, a]) if let Some(cells) = on(a) => {
                Some(self.pieces_on(&self.cells_of(b, &cells)))
            }
            (NodeKind::Difference, [a, b]) if let Some(cells) = on(a) => {
                Some(self.pieces_on(&self.difference(&cells, &self.cells_of(b, &cells))))
            }
            (NodeKind::Union, [a, b]) if let (Some(a), Some(b)) = (on(a), on(b)) => {
                Some(self.pieces_on(&self.union(&a, &b)))
            }
            (NodeKind::Any | NodeKind::Count, [pieces]) => {
                Some(self.op(form.clone(), [&self.occupied(&on(pieces)?)]))
            }
            (NodeKind::Intersection, [found, wanted] | [wanted, found])
                if let (&NodeKind::Fold(Fold::Union, member), [source, guard, value]) =
                    (&found.kind, &found.children[..])
                    && *value == self.singleton(&var(member))
                    && source.bank == Bank::Set
                    && source.kind != NodeKind::StartingWith =>
            {
                Some(self.filter(member, &self.intersection(source, wanted), guard))
            }
            (NodeKind::Intersection, [found, wanted] | [wanted, found])
                if let (&NodeKind::Fold(Fold::Union, member), [source, guard, value]) =
                    (&found.kind, &found.children[..])
                    && self.finds_attackers(value)
                    && !wanted.mentions(member) =>
            {
                Some(self.op(
                    found.kind.clone(),
                    [source, guard, &self.intersection(value, wanted)],
                ))
            }
            (NodeKind::Contains, [pieces, piece]) => {
                Some(self.contains(&on(pieces)?, &self.load_at(slots.cell_of, piece)))
            }
            (NodeKind::CellsOf, [pieces, among]) => self.cells_by_sets(pieces, among),
            (NodeKind::Intersection, [a, b] | [b, a]) if self.finds_attackers(a) => Some(self.op(
                a.kind.clone(),
                [&a.children[0], &self.intersection(&a.children[1], b)],
            )),
            (NodeKind::Gather(slot), [indices]) => self.gather(*slot, indices),
            (NodeKind::Union, [a, b] | [b, a])
                if *a == load(slots.empty)
                    && b.kind == NodeKind::Difference
                    && b.children[0] == load(slots.occupied)
                    && self.is_subset(&b.children[1], &b.children[0]) =>
            {
                Some(self.difference(&self.every(Sort::Cell), &b.children[1]))
            }
            (NodeKind::Union, [a, b]) => match (&a.kind, &b.kind) {
                (NodeKind::Reach(one), NodeKind::Reach(other)) if a.children == b.children => {
                    let mut lines: Vec<_> = one.iter().chain(other.iter()).copied().collect();
                    lines.sort_unstable_by_key(|&(leap, range)| (leap, -range));
                    lines.dedup_by_key(|&mut (leap, _)| leap);
                    Some(self.make(NodeKind::Reach(Rc::new(lines)), a.children.clone()))
                }
                _ => None,
            },
            (NodeKind::Reach(pattern), _) if pattern.is_empty() => Some(empty_set()),
            (NodeKind::Reach(pattern), [from, seat]) if seat.word() != Some(NONE) => {
                let alike = |player: &Player| {
                    pattern.iter().all(|&(leap, range)| {
                        pattern.contains(&(player.orientation.apply(leap), range))
                    })
                };
                self.components
                    .players
                    .iter()
                    .all(alike)
                    .then(|| self.op(form.clone(), [from, &word(NONE)]))
            }
            _ => None,
        }
    }

    /// The cells of some pieces, from the sets that the engine keeps by kind and by owner.
    fn cells_by_sets(&self, pieces: &Node, among: &Node) -> Option<Node> {
        let slots = self.slots;
        let by_cell = |slot: Slot| {
            [
                (slots.kind_pieces, slots.kind_cells),
                (slots.owner_pieces, slots.owner_cells),
            ]
            .into_iter()
            .find(|&(by_piece, _)| by_piece == slot)
        };
        match (&pieces.kind, &pieces.children[..]) {
            (NodeKind::PiecesOn, [cells]) => Some(self.occupied(&self.intersection(among, cells))),
            (NodeKind::Load(slot), [index]) => {
                Some(self.intersection(among, &self.load_at(by_cell(*slot)?.1, index)))
            }
            (NodeKind::Gather(slot), [indices]) => Some(self.intersection(
                among,
                &self.op(NodeKind::Gather(by_cell(*slot)?.1), [indices]),
            )),
            (NodeKind::Singleton, [piece]) => {
                Some(self.intersection(among, &self.singleton(&self.load_at(slots.cell_of, piece))))
            }
            (NodeKind::Set(_), _) if self.is_subset(&self.every(Sort::Piece), pieces) => {
                Some(self.occupied(among))
            }
            (NodeKind::Intersection, [a, b] | [b, a])
                if let Some(narrowed) = self.cells_by_sets(a, among) =>
            {
                Some(self.cells_of(b, &narrowed))
            }
            (NodeKind::Union | NodeKind::Difference, [a, b]) if among.size < 16 => Some(self.op(
                pieces.kind.clone(),
                [&self.cells_by_sets(a, among)?, &self.cells_of(b, among)],
            )),
            _ => None,
        }
    }

    fn gather(&self, slot: Slot, indices: &Node) -> Option<Node> {
        let is_everyone =
            |node: &Node| slot == self.slots.owner_cells && *node == self.every(Sort::Player);
        let gather = |indices| self.op(NodeKind::Gather(slot), [indices]);
        match (&indices.kind, &indices.children[..]) {
            _ if is_everyone(indices) => Some(load(self.slots.occupied)),
            (NodeKind::Difference, [all, others]) if is_everyone(all) => {
                Some(self.difference(&gather(all), &gather(others)))
            }
            (NodeKind::Difference, [most, one])
                if slot == self.slots.owner_cells
                    && one.kind == NodeKind::Singleton
                    && most.kind == NodeKind::Difference
                    && is_everyone(&most.children[0]) =>
            {
                Some(self.difference(&gather(most), &gather(one)))
            }
            (NodeKind::Singleton, [index]) => Some(self.load_at(slot, index)),
            (NodeKind::Set(few), _) if few.count() <= 3 => {
                Some(few.members().fold(empty_set(), |all, index| {
                    self.union(&all, &self.load_at(slot, &word(index)))
                }))
            }
            _ => None,
        }
    }
}
