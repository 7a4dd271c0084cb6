//! Where pieces move and what they attack, gathered from every rule.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::functions::FunctionKey;
use super::{Env, Lowerer};
use crate::compile::ir::{Bank, Node, NodeKind, Var, empty_set, load, truth, var, word};
use crate::compile::optimise::Builder;
use crate::model::{BitSet, Bits, KindId, NONE, Sort, Type};
use crate::types::{Fold, Movement, Verb};
use crate::vm::Pattern;

impl<'a> Lowerer<'a> {
    /// Each line of movement of a kind that is in play, for `moves` or for `attacks`.
    fn lines(&self, key: FunctionKey) -> Vec<&'a Movement> {
        let left_out = if key == FunctionKey::Attacks {
            Verb::Moves
        } else {
            Verb::Takes
        };
        let counts =
            |movement: &Movement| key != FunctionKey::OwnMoves || movement.site.rule.is_none();
        let in_play = |movement: &Movement| {
            movement
                .kind
                .is_none_or(|kind| self.plan.components.kinds[kind.index()].in_play)
        };
        self.rules
            .movements
            .iter()
            .filter(|movement| movement.verb != left_out && in_play(movement) && counts(movement))
            .collect()
    }

    pub fn line(&mut self, movement: &Movement, piece: &Node, here: &Node, owner: &Node) -> Node {
        let env = Env {
            here: here.clone(),
            ..Env::outside(self).as_seat(owner)
        };
        let env = env
            .in_rule(movement.site.rule)
            .with(crate::types::Rules::mover(), piece);
        let (applies, cells) = (
            self.applies(movement.site, &movement.guard, &env),
            self.term(&movement.cells, &env),
        );
        let is_of_its_kinds = match &movement.among {
            Some(kinds) => {
                let kinds = self.term(kinds, &env);
                self.builder.contains(
                    &kinds,
                    &self.builder.load_at(self.plan.slots.kind_of, piece),
                )
            }
            None => truth(true),
        };
        self.located(
            movement.site,
            &self.builder.if_else(
                &self.builder.and(&is_of_its_kinds, &applies),
                &cells,
                &empty_set(),
            ),
        )
    }

    /// The kinds that a line can be for, as the rules stand before play. With none, it is for every kind.
    pub fn kinds_of(&self, movement: &Movement) -> Option<Bits> {
        let Some(among) = &movement.among else {
            return movement.kind.map(|kind| Bits::of([kind.word()]));
        };
        let mut plain = Lowerer::unoptimised(self.rules, self.plan);
        plain.suspends = false;
        plain.term(among, &Env::outside(&plain)).set()
    }

    pub fn movement_body(&mut self, key: FunctionKey, piece: &Node) -> Node {
        let slots = self.plan.slots;
        let [kind, here, owner] = [slots.kind_of, slots.cell_of, slots.owner_of]
            .map(|array| self.builder.load_at(array, piece));
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for movement in self.lines(key) {
            let line = self.line(movement, piece, &here, &owner);
            // A line for kinds that are known goes with each of them, where their own test can be left out.
            match movement
                .among
                .as_ref()
                .and_then(|among| self.term(among, &Env::outside(self)).set())
            {
                Some(kinds) => {
                    for member in kinds.members() {
                        let line = self.builder.replace(&line, &[(kind.clone(), word(member))]);
                        by_kind
                            .entry(KindId::from_word(member))
                            .or_default()
                            .push(line);
                    }
                }
                None => by_kind.entry(movement.kind).or_default().push(line),
            }
        }
        let b = &self.builder;
        let mut joined = |wanted| {
            b.join(
                &by_kind.remove(&wanted).unwrap_or_default(),
                empty_set(),
                Builder::union,
            )
        };
        let for_all = b.if_else(&b.is_none(piece), &empty_set(), &joined(None));
        // A chain of cases, which is balanced so that it stays shallow.
        let kinds = Vec::from_iter((0..self.plan.components.kinds.len()).map(KindId::new));
        let mut chain = |kinds: &[KindId]| {
            kinds.iter().rev().fold(empty_set(), |later, &wanted| {
                b.if_else(
                    &b.equal(&kind, &word(wanted.word())),
                    &joined(Some(wanted)),
                    &later,
                )
            })
        };
        b.union(
            &b.join(
                &Vec::from_iter(kinds.chunks(16).map(&mut chain)),
                empty_set(),
                Builder::union,
            ),
            &for_all,
        )
    }

    /// The cells of the pieces that attack a cell. Which are wanted is left for the optimiser to narrow.
    pub fn attackers(&mut self, cell: &Node) -> Node {
        let arguments = vec![cell.clone(), load(self.plan.slots.occupied)];
        let id = self.function(FunctionKey::Attackers);
        self.builder.attackers.set(Some(id));
        match &self.functions[id.index()].body {
            Some(body) if body.effects.costly => Node::new(
                NodeKind::Call(id, Bank::Set, body.effects, false),
                arguments,
            ),
            _ => self.call(FunctionKey::Attackers, arguments),
        }
    }

    /// A fixed pattern is looked up backwards from the cell. Other lines are followed backwards, or else tried for each piece.
    pub fn attackers_body(&mut self, cell: &Node, among: &Node) -> Node {
        let slots = self.plan.slots;
        let (from, seat) = (
            self.builder.fresh(Type::CELL),
            self.builder.fresh(Type::PLAYER),
        );
        let piece = self.builder.load_at(slots.occupant, &var(from));
        let mut irregular = BTreeMap::<_, Vec<_>>::new();
        for movement in self.lines(FunctionKey::Attacks) {
            let mut parts = vec![self.line(movement, &piece, &var(from), &var(seat))];
            while let Some(part) = parts.pop() {
                match (&part.kind, &part.children[..], movement.kind) {
                    (NodeKind::Union, both, _) => parts.extend_from_slice(both),
                    (NodeKind::Reach(pattern), [start, view], Some(kind))
                        if *start == self.builder.singleton(&var(from))
                            && [var(seat), word(NONE)].contains(view) =>
                    {
                        self.attacks.push((kind, reversed(pattern)));
                    }
                    (.., kind) => irregular.entry(kind).or_default().push(part),
                }
            }
        }
        let b = &self.builder;
        let mut found = Vec::from_iter(
            (!self.attacks.is_empty()).then(|| b.op(NodeKind::Attackers, [cell, among])),
        );
        // Following lines backwards is done for each seat, which is worth it only if there are several.
        let is_by_seat = irregular.values().flatten().count() >= self.plan.components.players.len();
        let among = if is_by_seat {
            b.intersection(among, &b.load_at(slots.owner_cells, &var(seat)))
        } else {
            among.clone()
        };
        let mut of_each_kind = empty_set();
        for (kind, lines) in irregular {
            let suspects = kind.map_or(among.clone(), |kind| {
                b.intersection(&among, &b.load_at(slots.kind_cells, &word(kind.word())))
            });
            let owner = b.load_at(slots.owner_of, &piece);
            let mut facts = vec![if is_by_seat {
                (owner, var(seat))
            } else {
                (var(seat), owner)
            }];
            facts.push((b.load_at(slots.cell_of, &piece), var(from)));
            facts.extend(kind.map(|kind| (b.load_at(slots.kind_of, &piece), word(kind.word()))));
            let origins = lines
                .iter()
                .map(|line| b.replace(line, &facts))
                .map(|line| {
                    let backwards = is_by_seat
                        .then(|| b.origins(from, &line, &b.singleton(cell)))
                        .flatten();
                    backwards.unwrap_or_else(|| b.filter(from, &suspects, &b.contains(&line, cell)))
                });
            let origins = b.join(&Vec::from_iter(origins), empty_set(), Builder::union);
            let origins = if is_by_seat {
                b.if_else(
                    &b.any(&suspects),
                    &b.intersection(&suspects, &origins),
                    &empty_set(),
                )
            } else {
                origins
            };
            of_each_kind = b.union(&of_each_kind, &origins);
        }
        found.push(match is_by_seat {
            true => b.fold_of(
                Fold::Union,
                seat,
                &b.every(Sort::Player),
                &b.any(&among),
                &of_each_kind,
            ),
            false => of_each_kind,
        });
        b.join(&found, empty_set(), Builder::union)
    }
}

fn reversed(pattern: &Pattern) -> Rc<Pattern> {
    Rc::new(
        pattern
            .iter()
            .map(|&(leap, range)| (leap.reversed(), range))
            .collect(),
    )
}

impl Builder<'_> {
    /// The values of `from` for which `cells` has one of `wanted`, if sets alone can work that out.
    pub fn origins(&self, from: Var, cells: &Node, wanted: &Node) -> Option<Node> {
        let is_shared = |node: &Node| !node.mentions(from);
        match (&cells.kind, &cells.children[..]) {
            _ if !self.optimised || !cells.effects.is_pure() || wanted.size > 200 => None,
            _ if cells.is_empty_set() => Some(empty_set()),
            (NodeKind::Singleton, [cell]) if *cell == var(from) => Some(wanted.clone()),
            (NodeKind::Reach(pattern), [start, seat]) if is_shared(seat) => self.origins(
                from,
                start,
                &self.op(NodeKind::Reach(reversed(pattern)), [wanted, seat]),
            ),
            (NodeKind::Intersection | NodeKind::Difference, [inner, mask]) if is_shared(mask) => {
                self.origins(from, inner, &self.op(cells.kind.clone(), [wanted, mask]))
            }
            (NodeKind::Intersection, [mask, inner]) if is_shared(mask) => {
                self.origins(from, inner, &self.intersection(wanted, mask))
            }
            (NodeKind::Union, [a, b]) => Some(self.union(
                &self.origins(from, a, wanted)?,
                &self.origins(from, b, wanted)?,
            )),
            (NodeKind::If, [condition, then, otherwise]) if otherwise.is_empty_set() => {
                self.filter_by_sets(from, &self.origins(from, then, wanted)?, condition)
            }
            _ => None,
        }
    }
}
