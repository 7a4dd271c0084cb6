//! Turns a test of one member into the set of all members that pass it.
//!
//! The pieces of `s` for which `piece.kind == Pawn` are `s & kind_pieces[Pawn]`, with no loop.
//! In the rules here, `mask(t)` is the set of each `x` that passes the test `t`.

use std::mem;

use super::builder::Builder;
use crate::compile::ir::{Node, NodeKind, Slot, Var, empty_set, full_set, load, set};
use crate::model::{Bits, NONE, Sort, Word};

/// A set is not narrowed to this depth, because the compiler walks trees by recursion.
const NARROWED_DEPTH_LIMIT: usize = 100;

/// The largest mask that may be used twice. Nested branches would double it again and again.
const LARGEST_REPEATED_MASK: usize = 200;

/// A test of whether the piece on a cell is one of some pieces.
struct OccupantTest<'n> {
    pieces: &'n Node,
    is_negated: bool,
}

impl Builder<'_> {
    /// The members of `among` for which `test` holds, if set operations alone can work that out.
    pub fn filter_by_sets(&self, member: Var, among: &Node, test: &Node) -> Option<Node> {
        if !self.optimised || !test.effects.is_pure() || among.effects.has_side_effects {
            return None;
        }

        // Finding the cells of some pieces costs by the cell, so only `among` is looked at.
        if let Some(occupant_test) = self.as_occupant_test(member, test) {
            let holding = self.cells_of(occupant_test.pieces, among);
            if occupant_test.is_negated {
                return Some(self.difference(among, &holding));
            }
            return Some(holding);
        }

        let mask = self.mask_of(member, test)?;
        Some(self.intersection(among, &mask))
    }

    /// Recognises `occupant[cell] in pieces`, and its negation.
    fn as_occupant_test<'n>(&self, cell: Var, test: &'n Node) -> Option<OccupantTest<'n>> {
        if let Some(negated) = test.as_negation() {
            let inner = self.as_occupant_test(cell, negated)?;
            return Some(OccupantTest {
                is_negated: !inner.is_negated,
                ..inner
            });
        }

        let (NodeKind::Contains, [pieces, piece]) = (&test.kind, &test.children[..]) else {
            return None;
        };
        if pieces.mentions(cell) || !piece.index_into(self.slots.occupant)?.is_var(cell) {
            return None;
        }
        Some(OccupantTest {
            pieces,
            is_negated: false,
        })
    }

    /// Filters `among` by each test that set operations can make, and leaves the rest in `tests`.
    pub fn filter_by_each(&self, member: Var, among: &Node, tests: &mut Vec<Node>) -> Node {
        let mut among = among.clone();
        for test in mem::take(tests) {
            match self.filter_by_sets(member, &among, &test) {
                Some(narrowed) if narrowed.depth < NARROWED_DEPTH_LIMIT => among = narrowed,
                _ => tests.push(test),
            }
        }
        among
    }

    /// A set that has `member` just when `test` holds. It may or may not have values that the
    /// member cannot take.
    fn mask_of(&self, member: Var, test: &Node) -> Option<Node> {
        // mask(c)  =>  c ? full : {}, if c is the same for every member
        if !test.mentions(member) {
            return Some(self.if_else(test, &full_set(), &empty_set()));
        }
        // mask(t(x))  =>  a constant, if t depends on nothing else
        if let Some(results) = self.tabulate(test, member) {
            return Some(values_where(&results, &|result| !result.is_false()));
        }

        match (&test.kind, &test.children[..]) {
            (NodeKind::If, [condition, then, otherwise]) => {
                self.mask_of_if(member, condition, then, otherwise)
            }
            (NodeKind::Let(name), [value, body]) => self.mask_of_let(member, *name, value, body),
            (NodeKind::At(_), [inner]) => self.mask_of(member, inner),
            (NodeKind::Any, [cells]) => self.mask_of_flanking(member, cells),
            (NodeKind::Contains, [wanted, value]) if !wanted.mentions(member) => {
                self.mask_of_contains(member, value, wanted)
            }
            (NodeKind::Equal(size), [value, wanted] | [wanted, value])
                if !wanted.mentions(member) =>
            {
                self.mask_of_equal(member, value, wanted, *size)
            }
            _ => None,
        }
    }

    fn mask_of_if(
        &self,
        member: Var,
        condition: &Node,
        then: &Node,
        otherwise: &Node,
    ) -> Option<Node> {
        let then = self.mask_of(member, then)?;
        let otherwise = self.mask_of(member, otherwise)?;
        // mask(c ? a : b)  =>  c ? mask(a) : mask(b), if c is the same for every member
        if !condition.mentions(member) {
            return Some(self.if_else(condition, &then, &otherwise));
        }

        let holds = self.mask_of(member, condition)?;
        // mask(c ? yes : b)  =>  mask(c) + mask(b)
        if then.is_full_set() {
            return Some(self.union(&holds, &otherwise));
        }
        // mask(c ? a : yes)  =>  full - (mask(c) - mask(a))
        if otherwise.is_full_set() {
            let failing = self.difference(&holds, &then);
            return Some(self.difference(&full_set(), &failing));
        }
        if holds.size > LARGEST_REPEATED_MASK {
            return None;
        }
        // mask(c ? a : b)  =>  (mask(c) & mask(a)) + (mask(b) - mask(c))
        let by_then = self.intersection(&holds, &then);
        let by_otherwise = self.difference(&otherwise, &holds);
        Some(self.union(&by_then, &by_otherwise))
    }

    fn mask_of_let(&self, member: Var, name: Var, value: &Node, body: &Node) -> Option<Node> {
        // mask(let y = v in t)  =>  let y = v in mask(t), if v is the same for every member
        if !value.mentions(member) {
            let body = self.mask_of(member, body)?;
            return Some(self.op(NodeKind::Let(name), [value, &body]));
        }

        // Inside a lookahead, the value might come out differently.
        if body.effects.has_lookahead() || !self.afford(value.size * body.size) {
            return None;
        }
        // mask(let y = v in t)  =>  mask(t[y := v])
        let inlined = self.substitute(body, name, value);
        self.mask_of(member, &inlined)
    }

    /// The members for which `value` equals `wanted`, which may be absent. `size` is how many
    /// values there are, or 0 if that is not known.
    fn mask_of_equal(&self, member: Var, value: &Node, wanted: &Node, size: usize) -> Option<Node> {
        // mask(x == w)  =>  {w}
        if value.is_var(member) {
            return Some(self.singleton(wanted));
        }
        // mask(f(x) == w)  =>  table(mask(f(x) == none), mask(f(x) == 0), ..)[w]
        if size > 0
            && let Some(results) = self.tabulate(value, member)
        {
            let masks = (NONE..size as Word)
                .map(|answer| values_where(&results, &|result| result.word() == Some(answer)));
            return Some(self.table(masks, wanted));
        }
        // mask((c ? a : b) == w)  =>  mask(c ? a == w : b == w)
        if let Some((condition, then, otherwise)) = value.as_if() {
            let then = self.op(NodeKind::Equal(size), [then, wanted]);
            let otherwise = self.op(NodeKind::Equal(size), [otherwise, wanted]);
            let test = Node::new(NodeKind::If, vec![condition.clone(), then, otherwise]);
            return self.mask_of(member, &test);
        }

        // mask(v == w)  =>  mask(v in {w}), if w cannot be absent
        let if_present = self.mask_of_contains(member, value, &self.singleton(wanted))?;
        if wanted.word().is_some_and(|wanted| wanted != NONE) {
            return Some(if_present);
        }
        // mask(v == w)  =>  w == none ? full - mask(v in full) : mask(v in {w})
        let with_a_value = self.mask_of_contains(member, value, &full_set())?;
        let if_absent = self.difference(&full_set(), &with_a_value);
        Some(self.if_else(&self.is_none(wanted), &if_absent, &if_present))
    }

    /// The members for which `value` is in the set `wanted`.
    fn mask_of_contains(&self, member: Var, value: &Node, wanted: &Node) -> Option<Node> {
        // mask(x in w)  =>  w
        if value.is_var(member) {
            return Some(wanted.clone());
        }
        // mask(first(shift({c}, leap)) in w)  =>  mask(c in shift(w, -leap))
        if let (NodeKind::First, [landing]) = (&value.kind, &value.children[..])
            && let (NodeKind::Shift(leap), [start, seat]) = (&landing.kind, &landing.children[..])
            && !seat.mentions(member)
        {
            let starts = self.op(NodeKind::Shift(leap.reversed()), [wanted, seat]);
            return self.mask_of_contains(member, start.as_singleton()?, &starts);
        }

        // mask(array[i] in w)  =>  mask(i in preimage(array, w))
        let (NodeKind::Load(array), [index]) = (&value.kind, &value.children[..]) else {
            return None;
        };
        let indices = self.preimage(*array, wanted)?;
        self.mask_of_contains(member, index, &indices)
    }

    /// The indices at which an array holds one of `wanted`, if the engine keeps its inverse.
    fn preimage(&self, array: Slot, wanted: &Node) -> Option<Node> {
        let slots = self.slots;
        if array == slots.occupant {
            Some(self.cells_of(wanted, &load(slots.occupied)))
        } else if array == slots.cell_of {
            Some(self.pieces_on(&self.occupied(wanted)))
        } else if array == slots.kind_of {
            Some(self.pieces_with(slots.kind_pieces, Sort::Kind, wanted))
        } else if array == slots.owner_of {
            Some(self.pieces_with(slots.owner_pieces, Sort::Player, wanted))
        } else {
            None
        }
    }

    /// The pieces with one of the `wanted` kinds or owners, from an array with that sort of key.
    fn pieces_with(&self, array: Slot, key: Sort, wanted: &Node) -> Node {
        // Every piece has a kind, and in most games an owner.
        let can_lack = key == Sort::Player && self.components.has_neutral_pieces;
        if wanted.is_full_set() && !can_lack {
            return full_set();
        }
        if !wanted.is_constant() {
            return self.gather(array, wanted);
        }
        // A constant mask may have members that lie past the end of the array.
        let keys = self.intersection(wanted, &self.every(key));
        self.gather(array, &keys)
    }
}

/// The set of the values whose tabulated result passes. The first result is for the absent value.
fn values_where(results: &[Node], passes: &dyn Fn(&Node) -> bool) -> Node {
    let passing = (NONE..)
        .zip(results)
        .filter(|(_, result)| passes(result))
        .map(|(value, _)| value);
    set(Bits::of(passing))
}
