//! The laws of sets, and of sets of pieces that stand on the board.
//!
//! A set of pieces is slow to make, so questions about `PiecesOn(cells)` are turned into questions about the cells.

use std::rc::Rc;

use super::builder::Builder;
use crate::compile::ir::{
    Bank, Form, Node, Slot, Var, full, load, nothing, set, truth, vacant, var, word,
};
use crate::model::{BitSet, Bits, NONE, Player, Sort, Word};
use crate::types::Fold;

impl Builder<'_> {
    pub fn union(&self, a: &Node, b: &Node) -> Node {
        self.op(Form::Union, [a, b])
    }

    pub fn meet(&self, a: &Node, b: &Node) -> Node {
        self.op(Form::Meet, [a, b])
    }

    pub fn minus(&self, a: &Node, b: &Node) -> Node {
        self.op(Form::Minus, [a, b])
    }

    pub fn single(&self, member: &Node) -> Node {
        self.op(Form::Single, [member])
    }

    pub fn has(&self, members: &Node, member: &Node) -> Node {
        self.op(Form::Has, [members, member])
    }

    pub fn any(&self, members: &Node) -> Node {
        self.op(Form::Any, [members])
    }

    pub fn pieces_on(&self, cells: &Node) -> Node {
        self.op(Form::PiecesOn, [cells])
    }

    pub fn cells_of(&self, pieces: &Node, among: &Node) -> Node {
        self.op(Form::CellsOf, [pieces, among])
    }

    pub fn occupied(&self, cells: &Node) -> Node {
        self.meet(cells, &load(self.slots.occupied))
    }

    fn finds_attackers(&self, node: &Node) -> bool {
        node.form == Form::Attackers
            || matches!(node.form, Form::Call(id, ..) if Some(id) == self.attackers.get())
    }

    /// The index of the set, in an array of cells by kind or by owner, that these cells are known to lie within.
    fn shared_by(cells: &Node, array: Slot) -> Option<&Node> {
        match (&cells.form, &cells.parts[..]) {
            (Form::Meet, [a, b]) => Self::shared_by(a, array).or_else(|| Self::shared_by(b, array)),
            (Form::Minus, [a, _]) | (Form::CellsOf, [_, a]) => Self::shared_by(a, array),
            _ => cells.index_into(array),
        }
    }

    /// What is known of the piece on `cell`, which is one of `cells`: each value, and a simpler one for it.
    pub fn facts_about(&self, cell: Var, cells: &Node) -> Vec<(Node, Node)> {
        let (slots, piece) = (self.slots, self.at(self.slots.occupant, &var(cell)));
        let shared = [
            (slots.owner_cells, slots.owner_of),
            (slots.kind_cells, slots.kind_of),
        ];
        let shared = shared.into_iter().filter_map(|(sets, array)| {
            Some((
                self.at(array, &piece),
                Self::shared_by(cells, sets)?.clone(),
            ))
        });
        let stands = self
            .is_within(cells, &load(slots.occupied))
            .then(|| (self.at(slots.cell_of, &piece), var(cell)));
        stands.into_iter().chain(shared).collect()
    }

    /// Whether the first set is known to lie within the second.
    pub fn is_within(&self, inner: &Node, outer: &Node) -> bool {
        let slots = self.slots;
        let holds_pieces = || *outer == load(slots.occupied);
        inner == outer
            || outer.is_full()
            || match (&inner.form, &inner.parts[..]) {
                (Form::Set(inner), _) => {
                    inner.vacant() || outer.set().is_some_and(|outer| inner.minus(outer).vacant())
                }
                _ if !self.optimised || inner.depth > 12 => false,
                (Form::Meet, [a, b]) => self.is_within(a, outer) || self.is_within(b, outer),
                (Form::Minus, [a, _]) => self.is_within(a, outer),
                (Form::Union, [a, b]) | (Form::If, [_, a, b]) => {
                    self.is_within(a, outer) && self.is_within(b, outer)
                }
                (form, [_, among]) if *form == Form::CellsOf || self.finds_attackers(inner) => {
                    holds_pieces() || self.is_within(among, outer)
                }
                (Form::Load(slot) | Form::Gather(slot), _) => {
                    [slots.kind_cells, slots.owner_cells].contains(slot) && holds_pieces()
                }
                _ => false,
            }
    }

    pub fn simplify_sets(&self, form: &Form, parts: &[Node]) -> Option<Node> {
        if parts.iter().any(|part| !part.does.is_harmless()) {
            return None;
        }
        self.plain_law(form, parts).or_else(|| {
            self.optimised.then(|| {
                self.set_law(form, parts)
                    .or_else(|| self.board_law(form, parts))
            })?
        })
    }

    fn plain_law(&self, form: &Form, parts: &[Node]) -> Option<Node> {
        let both = |join: fn(Bits, Bits) -> Bits| Some(set(join(parts[0].set()?, parts[1].set()?)));
        match (form, parts) {
            (Form::Union, [a, b]) if self.is_within(b, a) => Some(a.clone()),
            (Form::Union, [a, b]) if self.is_within(a, b) => Some(b.clone()),
            (Form::Union, _) => both(Bits::union),
            (Form::Meet, [a, b]) if self.is_within(a, b) => Some(a.clone()),
            (Form::Meet, [a, b]) if self.is_within(b, a) => Some(b.clone()),
            (Form::Meet, _) => both(Bits::meet),
            (Form::Minus, [a, b]) if self.is_within(a, b) => Some(vacant()),
            (Form::Minus, [a, b]) if b.is_vacant() => Some(a.clone()),
            (Form::Minus, _) => both(Bits::minus),
            (Form::Single, [member]) => Some(set(Bits::of([member.word()?]))),
            (Form::Has, [members, _]) if members.is_vacant() => Some(truth(false)),
            (Form::Has, [members, member]) => Some(truth(members.set()?.has(member.word()?))),
            (Form::Any, [members]) => Some(truth(!members.set()?.vacant())),
            (Form::Count, [members]) => Some(word(members.set()?.count() as Word)),
            (Form::First, [members]) => Some(word(members.set()?.lowest())),
            (Form::Next, [from, members, steps]) => {
                Some(word(members.set()?.round_from(from.word()?, steps.word()?)))
            }
            (
                Form::Reach(_) | Form::Shift(_) | Form::PiecesOn | Form::CellsOf | Form::Gather(_),
                [from, ..],
            ) if from.is_vacant() => Some(vacant()),
            (Form::CellsOf | Form::Attackers, [_, among]) if among.is_vacant() => Some(vacant()),
            (Form::Offer { .. }, [_, offered])
            | (Form::OfferShift(..) | Form::OfferReach(..), [offered, ..])
                if offered.is_vacant() =>
            {
                Some(nothing())
            }
            _ => None,
        }
    }

    fn set_law(&self, form: &Form, parts: &[Node]) -> Option<Node> {
        let complement = |node: &Node| {
            (node.form == Form::Minus && node.parts[0].is_full()).then(|| node.parts[1].clone())
        };
        let is_switch = |node: &Node| {
            node.form == Form::If
                && node.parts[1..]
                    .iter()
                    .all(|arm| arm.is_full() || arm.is_vacant())
        };
        match (form, parts) {
            (Form::Meet, [a, b]) if let Some(b) = complement(b) => Some(self.minus(a, &b)),
            (Form::Meet, [a, b]) if let Some(a) = complement(a) => Some(self.minus(b, &a)),
            (Form::Minus, [a, b]) if let Some(b) = complement(b) => Some(self.meet(a, &b)),
            (Form::Meet | Form::Minus, [a, b]) if is_switch(b) => {
                let [then, otherwise] = [1, 2].map(|at| self.op(form.clone(), [a, &b.parts[at]]));
                Some(self.choose(&b.parts[0], &then, &otherwise))
            }
            (Form::Minus, [a, b]) if b.form == Form::Minus && self.is_within(a, &b.parts[0]) => {
                Some(self.meet(a, &b.parts[1]))
            }
            (Form::Minus, [a, b])
                if let Some(a) = complement(a)
                    .filter(|a| [a, b].iter().all(|part| part.form != Form::Single)) =>
            {
                Some(Node::new(Form::Minus, vec![full(), self.union(&a, b)]))
            }
            (Form::Minus, [a, b]) if b.form == Form::Union && b.parts[1].form == Form::Single => {
                Some(self.minus(&self.minus(a, &b.parts[0]), &b.parts[1]))
            }
            (Form::Has, [members, member]) => match (&members.form, &members.parts[..]) {
                (Form::Set(only), _) if only.count() == 1 => {
                    Some(self.equal(member, &word(only.lowest())))
                }
                (Form::Union, [a, b]) if b.form == Form::Single && member.size < 8 => {
                    Some(self.or(&self.has(a, member), &self.has(b, member)))
                }
                (Form::If, [condition, then, otherwise]) if otherwise.is_vacant() => {
                    Some(self.and(condition, &self.has(then, member)))
                }
                (Form::Single, [only]) if member.size < 8 => {
                    Some(self.and(&self.equal(member, only), &self.not(&self.is_none(member))))
                }
                _ => None,
            },
            (Form::Any, [members]) => match (&members.form, &members.parts[..]) {
                (Form::Single, [only]) => Some(self.not(&self.is_none(only))),
                (Form::Meet, [one, other] | [other, one]) if one.form == Form::Single => {
                    Some(self.has(other, &one.parts[0]))
                }
                (Form::If, [condition, a, b]) => {
                    Some(self.choose(condition, &self.any(a), &self.any(b)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn board_law(&self, form: &Form, parts: &[Node]) -> Option<Node> {
        let slots = self.slots;
        let on = |node: &Node| (node.form == Form::PiecesOn).then(|| node.parts[0].clone());
        match (form, parts) {
            (Form::Meet, [a, b] | [b, a]) if let Some(cells) = on(a) => {
                Some(self.pieces_on(&self.cells_of(b, &cells)))
            }
            (Form::Minus, [a, b]) if let Some(cells) = on(a) => {
                Some(self.pieces_on(&self.minus(&cells, &self.cells_of(b, &cells))))
            }
            (Form::Union, [a, b]) if let (Some(a), Some(b)) = (on(a), on(b)) => {
                Some(self.pieces_on(&self.union(&a, &b)))
            }
            (Form::Any | Form::Count, [pieces]) => {
                Some(self.op(form.clone(), [&self.occupied(&on(pieces)?)]))
            }
            (Form::Meet, [found, wanted] | [wanted, found])
                if let (&Form::Fold(Fold::Union, member), [source, guard, value]) =
                    (&found.form, &found.parts[..])
                    && *value == self.single(&var(member))
                    && source.bank == Bank::Set
                    && source.form != Form::StartingWith =>
            {
                Some(self.filter(member, &self.meet(source, wanted), guard))
            }
            (Form::Meet, [found, wanted] | [wanted, found])
                if let (&Form::Fold(Fold::Union, member), [source, guard, value]) =
                    (&found.form, &found.parts[..])
                    && self.finds_attackers(value)
                    && !wanted.mentions(member) =>
            {
                Some(self.op(
                    found.form.clone(),
                    [source, guard, &self.meet(value, wanted)],
                ))
            }
            (Form::Has, [pieces, piece]) => {
                Some(self.has(&on(pieces)?, &self.at(slots.cell_of, piece)))
            }
            (Form::CellsOf, [pieces, among]) => self.cells_by_sets(pieces, among),
            (Form::Meet, [a, b] | [b, a]) if self.finds_attackers(a) => {
                Some(self.op(a.form.clone(), [&a.parts[0], &self.meet(&a.parts[1], b)]))
            }
            (Form::Gather(slot), [indices]) => self.gather(*slot, indices),
            (Form::Union, [a, b] | [b, a])
                if *a == load(slots.empty)
                    && b.form == Form::Minus
                    && b.parts[0] == load(slots.occupied)
                    && self.is_within(&b.parts[1], &b.parts[0]) =>
            {
                Some(self.minus(&self.every(Sort::Cell), &b.parts[1]))
            }
            (Form::Union, [a, b]) => match (&a.form, &b.form) {
                (Form::Reach(one), Form::Reach(other)) if a.parts == b.parts => {
                    let mut lines: Vec<_> = one.iter().chain(other.iter()).copied().collect();
                    lines.sort_unstable_by_key(|&(leap, range)| (leap, -range));
                    lines.dedup_by_key(|&mut (leap, _)| leap);
                    Some(self.make(Form::Reach(Rc::new(lines)), a.parts.clone()))
                }
                _ => None,
            },
            (Form::Reach(pattern), _) if pattern.is_empty() => Some(vacant()),
            (Form::Reach(pattern), [from, seat]) if seat.word() != Some(NONE) => {
                let alike = |player: &Player| {
                    pattern
                        .iter()
                        .all(|&(leap, range)| pattern.contains(&(player.view.apply(leap), range)))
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
        match (&pieces.form, &pieces.parts[..]) {
            (Form::PiecesOn, [cells]) => Some(self.occupied(&self.meet(among, cells))),
            (Form::Load(slot), [index]) => {
                Some(self.meet(among, &self.at(by_cell(*slot)?.1, index)))
            }
            (Form::Gather(slot), [indices]) => {
                Some(self.meet(among, &self.op(Form::Gather(by_cell(*slot)?.1), [indices])))
            }
            (Form::Single, [piece]) => {
                Some(self.meet(among, &self.single(&self.at(slots.cell_of, piece))))
            }
            (Form::Set(_), _) if self.is_within(&self.every(Sort::Piece), pieces) => {
                Some(self.occupied(among))
            }
            (Form::Meet, [a, b] | [b, a]) if let Some(narrowed) = self.cells_by_sets(a, among) => {
                Some(self.cells_of(b, &narrowed))
            }
            (Form::Union | Form::Minus, [a, b]) if among.size < 16 => Some(self.op(
                pieces.form.clone(),
                [&self.cells_by_sets(a, among)?, &self.cells_of(b, among)],
            )),
            _ => None,
        }
    }

    fn gather(&self, slot: Slot, indices: &Node) -> Option<Node> {
        let is_everyone =
            |node: &Node| slot == self.slots.owner_cells && *node == self.every(Sort::Player);
        let gather = |indices| self.op(Form::Gather(slot), [indices]);
        match (&indices.form, &indices.parts[..]) {
            _ if is_everyone(indices) => Some(load(self.slots.occupied)),
            (Form::Minus, [all, others]) if is_everyone(all) => {
                Some(self.minus(&gather(all), &gather(others)))
            }
            (Form::Minus, [most, one])
                if slot == self.slots.owner_cells
                    && one.form == Form::Single
                    && most.form == Form::Minus
                    && is_everyone(&most.parts[0]) =>
            {
                Some(self.minus(&gather(most), &gather(one)))
            }
            (Form::Single, [index]) => Some(self.at(slot, index)),
            (Form::Set(few), _) if few.count() <= 3 => {
                Some(few.members().fold(vacant(), |all, index| {
                    self.union(&all, &self.at(slot, &word(index)))
                }))
            }
            _ => None,
        }
    }
}
