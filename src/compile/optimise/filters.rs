//! Turns a test of one member into the set of all members that pass it.

use super::builder::Builder;
use crate::compile::ir::{Form, Node, Var, full, load, set, vacant, var};
use crate::model::{BitSet, Bits, NONE, Sort, Word};

impl Builder<'_> {
    /// The members of `among` for which `test` holds, if sets alone can work that out.
    pub fn sieve(&self, member: Var, among: &Node, test: &Node) -> Option<Node> {
        if !self.optimised || !test.does.is_harmless() || among.does.acts {
            return None;
        }
        // Cells are narrowed step by step, because finding the cells of a set of pieces costs by their number.
        if let Some((pieces, negated)) = self.occupant_test(member, test) {
            let holding = self.cells_of(&pieces, among);
            return Some(if negated {
                self.minus(among, &holding)
            } else {
                holding
            });
        }
        Some(self.meet(among, &self.mask(member, test)?))
    }

    /// For "the piece on this cell is (not) one of these", those pieces.
    fn occupant_test(&self, cell: Var, test: &Node) -> Option<(Node, bool)> {
        match (&test.form, &test.parts[..]) {
            (Form::If, [inner, yes, no]) if (yes.word(), no.word()) == (Some(0), Some(1)) => self
                .occupant_test(cell, inner)
                .map(|(pieces, negated)| (pieces, !negated)),
            (Form::Has, [pieces, piece])
                if !pieces.mentions(cell) && *piece == self.at(self.slots.occupant, &var(cell)) =>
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
                .sieve(member, &among, test)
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
            return Some(self.choose(test, &full(), &vacant()));
        }
        if let Some(results) = self.tabulate(test, member) {
            return Some(passing(&results, |result| result.word() != Some(0)));
        }
        let independent = |node: &Node| !node.mentions(member);
        match (&test.form, &test.parts[..]) {
            (Form::If, [condition, then, otherwise]) => {
                let (then, otherwise) = (self.mask(member, then)?, self.mask(member, otherwise)?);
                if independent(condition) {
                    return Some(self.choose(condition, &then, &otherwise));
                }
                let holds = self.mask(member, condition)?;
                Some(match (then.is_full(), otherwise.is_full()) {
                    (true, _) => self.union(&holds, &otherwise),
                    (_, true) => self.minus(&full(), &self.minus(&holds, &then)),
                    _ if holds.size > 200 => return None,
                    _ => self.union(&self.meet(&holds, &then), &self.minus(&otherwise, &holds)),
                })
            }
            (Form::Let(name), [value, body]) if independent(value) => {
                Some(self.op(Form::Let(*name), [value, &self.mask(member, body)?]))
            }
            (Form::Let(name), [value, body])
                if body.does.imagines == 0 && self.afford(value.size * body.size) =>
            {
                self.mask(member, &self.put_for(body, *name, value))
            }
            (Form::Has, [members, value]) if independent(members) => {
                self.giving_one_of(member, value, members)
            }
            (Form::Equal(size), [value, wanted] | [wanted, value]) if independent(wanted) => {
                self.giving(member, value, wanted, *size)
            }
            _ => None,
        }
    }

    /// The members for which `value` is `wanted`, which may be absent. `size` is how many values there are, if known.
    fn giving(&self, member: Var, value: &Node, wanted: &Node, size: usize) -> Option<Node> {
        if *value == var(member) {
            return Some(self.single(wanted));
        }
        if size > 0
            && let Some(results) = self.tabulate(value, member)
        {
            let sets = (NONE..size as Word)
                .map(|each| passing(&results, |result| result.word() == Some(each)));
            return Some(self.table(sets, wanted));
        }
        if let (Form::If, [condition, then, otherwise]) = (&value.form, &value.parts[..]) {
            let [then, otherwise] =
                [then, otherwise].map(|arm| self.op(Form::Equal(size), [arm, wanted]));
            return self.mask(
                member,
                &Node::new(Form::If, vec![condition.clone(), then, otherwise]),
            );
        }
        let present = self.giving_one_of(member, value, &self.single(wanted))?;
        if wanted.word().is_some_and(|wanted| wanted != NONE) {
            return Some(present);
        }
        let absent = self.minus(&full(), &self.giving_one_of(member, value, &full())?);
        Some(self.choose(&self.is_none(wanted), &absent, &present))
    }

    /// The members for which `value` is in `wanted`.
    fn giving_one_of(&self, member: Var, value: &Node, wanted: &Node) -> Option<Node> {
        if *value == var(member) {
            return Some(wanted.clone());
        }
        let (Form::Load(slot), [inner]) = (&value.form, &value.parts[..]) else {
            return None;
        };
        let slots = self.slots;
        let holders =
            |array, sort| self.op(Form::Gather(array), [&self.meet(wanted, &self.every(sort))]);
        let inverse = match *slot {
            it if it == slots.occupant => self.cells_of(wanted, &load(slots.occupied)),
            it if it == slots.cell_of => self.pieces_on(&self.occupied(wanted)),
            it if (it == slots.kind_of || it == slots.owner_of) && wanted.is_full() => full(),
            it if it == slots.kind_of && !wanted.is_constant() => {
                self.op(Form::Gather(slots.kind_pieces), [wanted])
            }
            it if it == slots.kind_of => holders(slots.kind_pieces, Sort::Kind),
            it if it == slots.owner_of && !wanted.is_constant() => {
                self.op(Form::Gather(slots.owner_pieces), [wanted])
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
