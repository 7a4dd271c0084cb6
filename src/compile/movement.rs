//! Where pieces move and what they attack, gathered from every rule.

use std::rc::Rc;

use super::builder::Builder;
use super::functions::Key;
use super::lower::{Env, Lowerer};
use super::node::*;
use crate::model::*;
use crate::types::{Movement, Verb};

impl<'a> Lowerer<'a> {
    /// Each line of movement of a kind that is in play, for `moves` or for `attacks`.
    fn lines(&self, key: Key) -> Vec<&'a Movement> {
        let left_out = if key == Key::Moves { Verb::Takes } else { Verb::Moves };
        let in_play = |movement: &Movement| movement.kind.is_none_or(|kind| self.plan.components.kinds[kind.index()].in_play);
        self.rules.movements.iter().filter(|movement| movement.verb != left_out && in_play(movement)).collect()
    }

    pub fn line(&mut self, movement: &Movement, piece: &Node, here: &Node, owner: &Node) -> Node {
        let env = Env { here: here.clone(), ..Env::outside(self).as_seat(owner) };
        let env = env.in_rule(movement.site.rule).with(self.rules.mover, piece);
        let (applies, cells) = (self.applies(movement.site, &movement.guard, &env), self.term(&movement.cells, &env));
        self.located(movement.site, &self.b.choose(&applies, &cells, &vacant()))
    }

    pub fn movement_body(&mut self, key: Key, piece: &Node) -> Node {
        let slots = self.plan.slots;
        let [kind, here, owner] = [slots.kind_of, slots.cell_of, slots.owner_of].map(|array| self.b.at(array, piece));
        let mut by_kind = std::collections::BTreeMap::<_, Vec<_>>::new();
        for movement in self.lines(key) {
            by_kind.entry(movement.kind).or_default().push(self.line(movement, piece, &here, &owner));
        }
        let b = &self.b;
        let mut joined = |wanted| b.join(&by_kind.remove(&wanted).unwrap_or_default(), vacant(), Builder::union);
        let for_all = b.choose(&b.is_none(piece), &vacant(), &joined(None));
        // A chain of cases, which is balanced so that it stays shallow.
        let kinds = Vec::from_iter((0..self.plan.components.kinds.len()).map(KindId::new));
        let mut chain = |kinds: &[KindId]| {
            kinds
                .iter()
                .rev()
                .fold(vacant(), |later, &wanted| b.choose(&b.equal(&kind, &word(wanted.word())), &joined(Some(wanted)), &later))
        };
        b.union(&b.join(&Vec::from_iter(kinds.chunks(16).map(&mut chain)), vacant(), Builder::union), &for_all)
    }

    /// The cells of the pieces that attack a cell. A fixed pattern is looked up backwards from that cell; any other line is tried for each piece.
    pub fn attackers_body(&mut self, cell: &Node) -> Node {
        let slots = self.plan.slots;
        let (from, seat) = (self.b.fresh(Type::CELL), self.b.fresh(Type::PLAYER));
        let piece = self.b.at(slots.occupant, &var(from));
        let mut found = Vec::new();
        for movement in self.lines(Key::Attacks) {
            let mut parts = vec![self.line(movement, &piece, &var(from), &var(seat))];
            while let Some(part) = parts.pop() {
                match (&part.form, &part.parts[..], movement.kind) {
                    (Form::Union, both, _) => parts.extend_from_slice(both),
                    (Form::Reach(pattern), [start, view], Some(kind))
                        if *start == self.b.single(&var(from)) && [var(seat), word(NONE)].contains(view) =>
                    {
                        self.attacks
                            .push((kind, Rc::new(pattern.iter().map(|&(leap, range)| (leap.reversed(), range)).collect())));
                    }
                    (.., kind) => {
                        let b = &self.b;
                        let suspects = kind.map_or(load(slots.occupied), |kind| b.at(slots.kind_cells, &word(kind.word())));
                        let reached = b.op(Form::Let(seat), [&b.at(slots.owner_of, &piece), &part]);
                        let facts = Vec::from_iter(kind.map(|kind| (b.at(slots.kind_of, &piece), word(kind.word()))));
                        found.push(b.filter(from, &suspects, &b.replace(&b.has(&reached, cell), &facts)));
                    }
                }
            }
        }
        if !self.attacks.is_empty() {
            found.push(self.b.op(Form::Attackers, [cell, &load(slots.occupied)]));
        }
        self.b.join(&found, vacant(), Builder::union)
    }
}
