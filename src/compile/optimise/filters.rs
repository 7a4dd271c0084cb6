//! Turns a test of one member into the set of all members that pass it.

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, Var, empty_set, full_set, load, set, var};
use crate::model::{BitSet, Bits, NONE, Sort, Word};

impl Builder<'_> {
    /// The members of `among` for which `test` holds, if sets alone can work that out.
    pub fn filter_by_sets(&self, member: Var, among: &Node, test: &Node) -> Option<Node> {
        if !self.optimised || !test.effects.is_pure() || among.effects.has_side_effects {
            return None;
        }
        // Cells are narrowed step by step, because finding the cells of a set of pieces costs by their number.
        if let Some((pieces, negated)) = self.occupant_test(member, test) {
            let holding = self.cells_of(&pieces, among);
            return Some(if negated {
                self.difference(among, &holding)
            } else {
                holding
            });
        }
        Some(self.intersection(among, &self.mask(member, test)?))
    }

    /// For "the piece on this cell is (not) one of these", those pieces.
    fn occupant_test(&self, cell: Var, test: &Node) -> Option<(Node, bool)> {
        match (&test.kind, &test.children[..]) {
            (NodeKind::If, [inner, yes, no]) if (yes.word(), no.word()) == (Some(0), Some(1)) => {
                self.occupant_test(cell, inner)
                    .map(|(pieces, negated)| (pieces, !negated))
            }
            (NodeKind::Contains, [pieces, piece])
                if !pieces.mentions(cell)
                    && *piece == self.load_at(self.slots.occupant, &var(cell)) =>
            {
                Some((pieces.clone(), false))
            }
            _ => None,
        }
    }

    /// Narrows `among` by each of the tests that can be sieved, and leaves the others in `tests`.
    pub fn narrow(&self, member: Var, mut among: Node, tests: &mut Vec<Node>) -> Node {
        tests.retain(|test| {
            match self
                .filter_by_sets(member, &among, test)
                .filter(|narrowed| narrowed.depth < 100)
            {
                Some(narrowed) => {
                    among = narrowed;
                    false
                }
                None => true,
            }
        });
        among
    }

    /// A set that has `member` just when `test` holds. What it has of things that cannot be members is left open.
    fn mask(&self, member: Var, test: &Node) -> Option<Node> {
        if !test.mentions(member) {
            return Some(self.if_else(test, &full_set(), &empty_set()));
        }
        if let Some(results) = self.tabulate(test, member) {
            return Some(passing(&results, |result| result.word() != Some(0)));
        }
        let independent = |node: &Node| !node.mentions(member);
        match (&test.kind, &test.children[..]) {
            (NodeKind::If, [condition, then, otherwise]) => {
                let (then, otherwise) = (self.mask(member, then)?, self.mask(member, otherwise)?);
                if independent(condition) {
                    return Some(self.if_else(condition, &then, &otherwise));
                }
                let holds = self.mask(member, condition)?;
                Some(match (then.is_full_set(), otherwise.is_full_set()) {
                    (true, _) => self.union(&holds, &otherwise),
                    (_, true) => self.difference(&full_set(), &self.difference(&holds, &then)),
                    _ if holds.size > 200 => return None,
                    _ => self.union(
                        &self.intersection(&holds, &then),
                        &self.difference(&otherwise, &holds),
                    ),
                })
            }
            (NodeKind::Let(name), [value, body]) if independent(value) => {
                Some(self.op(NodeKind::Let(*name), [value, &self.mask(member, body)?]))
            }
            (NodeKind::Let(name), [value, body])
                if body.effects.lookahead_writes == 0 && self.afford(value.size * body.size) =>
            {
                self.mask(member, &self.substitute(body, *name, value))
            }
            (NodeKind::Contains, [members, value]) if independent(members) => {
                self.giving_one_of(member, value, members)
            }
            (NodeKind::Equal(size), [value, wanted] | [wanted, value]) if independent(wanted) => {
                self.giving(member, value, wanted, *size)
            }
            _ => None,
        }
    }

    /// The members for which `value` is `wanted`, which may be absent. `size` is how many values there are, if known.
    fn giving(&self, member: Var, value: &Node, wanted: &Node, size: usize) -> Option<Node> {
        if *value == var(member) {
            return Some(self.singleton(wanted));
        }
        if size > 0
            && let Some(results) = self.tabulate(value, member)
        {
            let sets = (NONE..size as Word)
                .map(|each| passing(&results, |result| result.word() == Some(each)));
            return Some(self.table(sets, wanted));
        }
        if let (NodeKind::If, [condition, then, otherwise]) = (&value.kind, &value.children[..]) {
            let [then, otherwise] =
                [then, otherwise].map(|arm| self.op(NodeKind::Equal(size), [arm, wanted]));
            return self.mask(
                member,
                &Node::new(NodeKind::If, vec![condition.clone(), then, otherwise]),
            );
        }
        let present = self.giving_one_of(member, value, &self.singleton(wanted))?;
        if wanted.word().is_some_and(|wanted| wanted != NONE) {
            return Some(present);
        }
        let absent = self.difference(
            &full_set(),
            &self.giving_one_of(member, value, &full_set())?,
        );
        Some(self.if_else(&self.is_none(wanted), &absent, &present))
    }

    /// The members for which `value` is in `wanted`.
    fn giving_one_of(&self, member: Var, value: &Node, wanted: &Node) -> Option<Node> {
        if *value == var(member) {
            return Some(wanted.clone());
        }
        let (NodeKind::Load(slot), [inner]) = (&value.kind, &value.children[..]) else {
            return None;
        };
        let slots = self.slots;
        let holders = |array, sort| {
            self.op(
                NodeKind::Gather(array),
                [&self.intersection(wanted, &self.every(sort))],
            )
        };
        let inverse = match *slot {
            it if it == slots.occupant => self.cells_of(wanted, &load(slots.occupied)),
            it if it == slots.cell_of => self.pieces_on(&self.occupied(wanted)),
            it if (it == slots.kind_of || it == slots.owner_of) && wanted.is_full_set() => {
                full_set()
            }
            it if it == slots.kind_of && !wanted.is_constant() => {
                self.op(NodeKind::Gather(slots.kind_pieces), [wanted])
            }
            it if it == slots.kind_of => holders(slots.kind_pieces, Sort::Kind),
            it if it == slots.owner_of && !wanted.is_constant() => {
                self.op(NodeKind::Gather(slots.owner_pieces), [wanted])
            }
            it if it == slots.owner_of => holders(slots.owner_pieces, Sort::Player),
            _ => return None,
        };
        self.giving_one_of(member, inner, &inverse)
    }
}

/// The values whose result passes. The first result is for the absent value.
fn passing(results: &[Node], passes: impl Fn(&Node) -> bool) -> Node {
    set(Bits::of(
        (NONE..)
            .zip(results)
            .filter(|(_, result)| passes(result))
            .map(|(value, _)| value),
    ))
}
