//! Loops that need not be loops.

use super::builder::Builder;
use crate::compile::ir::{Bank, Node, NodeKind, Var, empty_set, load, nothing, truth, var, word};
use crate::model::{BitSet, NONE, Sort, Type, limits};
use crate::types::Fold;
use crate::vm::{Heap, Routine};

impl Builder<'_> {
    pub fn fold_of(
        &self,
        fold: Fold,
        member: Var,
        source: &Node,
        guard: &Node,
        value: &Node,
    ) -> Node {
        self.op(NodeKind::Fold(fold, member), [source, guard, value])
    }

    pub fn filter(&self, member: Var, source: &Node, test: &Node) -> Node {
        self.fold_of(
            Fold::Union,
            member,
            source,
            test,
            &self.singleton(&var(member)),
        )
    }

    /// The members of a set or list, if they are known.
    pub fn items(&self, source: &Node) -> Option<Vec<Node>> {
        match (&source.kind, &source.children[..]) {
            (NodeKind::Set(members), _) => Some(members.members().map(word).collect()),
            (NodeKind::Word(Heap::EMPTY_LIST), _) => Some(Vec::new()),
            (NodeKind::Numbers, [low, high]) => {
                let numbers = low.word()?..=high.word()?;
                (numbers.clone().nth(limits::MEMBERS).is_none())
                    .then(|| numbers.map(word).collect())
            }
            (NodeKind::Routine(Routine::Append), [rest, last]) => {
                Some([self.items(rest)?, vec![last.clone()]].concat())
            }
            _ => None,
        }
    }

    /// A `for` statement.
    pub fn repeat(&self, member: Var, source: &Node, body: &Node) -> Option<Node> {
        if source.is_empty_set() || body.effects.is_pure() && source.effects.is_pure() {
            return Some(nothing());
        }
        let only = self.items(source).filter(|items| items.len() == 1)?;
        Some(self.op(NodeKind::Let(member), [&only[0], body]))
    }

    pub fn fold(
        &self,
        fold: Fold,
        member: Var,
        source: &Node,
        guard: &Node,
        value: &Node,
    ) -> Option<Node> {
        if !source.effects.is_pure()
            || guard.effects.has_side_effects
            || value.effects.has_side_effects
        {
            return None;
        }
        let finds_nothing = guard.word() == Some(0)
            || fold == Fold::Any && value.word() == Some(0)
            || fold == Fold::Union && value.is_empty_set();
        if finds_nothing && !guard.effects.may_fault {
            return Some(neutral(fold));
        }
        // Directions are written out so that movement becomes tables.
        let few = if member.ty.sort() == Sort::Direction {
            8
        } else if source.bank == Bank::Word {
            4
        } else {
            1
        };
        self.unroll(fold, member, source, guard, value, few)
            .or_else(|| {
                let is_tiny =
                    guard.size + value.size <= 16 && !guard.effects.costly && !value.effects.costly;
                let unrolled =
                    || is_tiny.then(|| self.unroll(fold, member, source, guard, value, 12))?;
                self.optimised.then(|| {
                    self.by_sets(fold, member, source, guard, value)
                        .or_else(unrolled)
                })?
            })
    }

    /// Writes out a loop of a `few` rounds, or one whose every round is constant.
    fn unroll(
        &self,
        fold: Fold,
        member: Var,
        source: &Node,
        guard: &Node,
        value: &Node,
        few: usize,
    ) -> Option<Node> {
        let (items, guard) = match (&source.kind, &source.children[..]) {
            (NodeKind::Singleton, [only]) => (
                vec![only.clone()],
                self.and(&self.not(&self.is_none(&var(member))), guard),
            ),
            _ => (self.items(source)?, guard.clone()),
        };
        let size = guard.size + value.size;
        let is_static = [&guard, value].iter().all(|part| {
            part.effects.reads == 0 && part.free_vars.iter().all(|&id| id == member.id)
        });
        let is_short = items.len() <= 1 || items.len() <= few && size < 200;
        if !(is_short || is_static && items.iter().all(Node::is_constant))
            || !self.afford(items.len() * size)
        {
            return None;
        }
        let given = |item: &Node, body: &Node| self.op(NodeKind::Let(member), [item, body]);
        let rounds: Vec<_> = items
            .iter()
            .map(|item| (given(item, &guard), given(item, value)))
            .collect();
        let is_constant = rounds.iter().all(|(guard, value)| {
            guard.word() == Some(0) || guard.is_constant() && value.is_constant()
        });
        let guarded: Vec<_> = rounds
            .iter()
            .map(|(guard, value)| self.if_else(guard, value, &neutral(fold)))
            .collect();
        let passed = || {
            rounds
                .iter()
                .filter(|(guard, _)| guard.word() != Some(0))
                .map(|(_, value)| value)
        };
        match fold {
            _ if !is_short && !is_constant => None,
            Fold::Any => Some(self.any_of(&guarded)),
            Fold::Union if items.len() <= 12 => Some(
                guarded
                    .iter()
                    .fold(empty_set(), |all, more| self.union(&all, more)),
            ),
            Fold::Union => Some(self.join(&guarded, empty_set(), Self::union)),
            Fold::Sum => {
                Some(self.join(&guarded, word(0), |it, a, b| it.op(NodeKind::Add, [a, b])))
            }
            Fold::First if is_constant => Some(passed().next().cloned().unwrap_or(neutral(fold))),
            Fold::First => Some(
                rounds
                    .iter()
                    .rev()
                    .fold(neutral(fold), |later, (guard, value)| {
                        self.if_else(guard, value, &later)
                    }),
            ),
            Fold::Max if is_constant => {
                Some(word(passed().filter_map(Node::word).max().unwrap_or(0)))
            }
            Fold::Min if is_constant => {
                Some(word(passed().filter_map(Node::word).min().unwrap_or(0)))
            }
            Fold::Max | Fold::Min if rounds.len() == 2 && guard.word() == Some(1) => {
                Some(self.let_in(&rounds[0].1, Type::NUMBER, |a| {
                    self.let_in(&rounds[1].1, Type::NUMBER, |b| {
                        self.if_else(
                            &self.op(
                                NodeKind::Less,
                                if fold == Fold::Max { [a, b] } else { [b, a] },
                            ),
                            b,
                            a,
                        )
                    })
                }))
            }
            _ => None,
        }
    }

    fn by_sets(
        &self,
        fold: Fold,
        member: Var,
        source: &Node,
        guard: &Node,
        value: &Node,
    ) -> Option<Node> {
        if source.bank != Bank::Set || source.kind == NodeKind::StartingWith {
            return None;
        }
        // Which fault is met, if any, depends on the order in which members are tried.
        if guard.effects.may_fault || value.effects.may_fault {
            return None;
        }
        if let (NodeKind::If, [condition, arms @ ..]) = (&source.kind, &source.children[..])
            && arms.iter().any(Node::is_empty_set)
        {
            let [then, otherwise] =
                [0, 1].map(|arm| self.fold_of(fold, member, &arms[arm], guard, value));
            return Some(self.if_else(condition, &then, &otherwise));
        }
        let in_any_order = !matches!(fold, Fold::First | Fold::Gather);
        if source.kind == NodeKind::PiecesOn
            && in_any_order
            && guard.effects.lookahead_writes | value.effects.lookahead_writes == 0
        {
            let cell = self.fresh(Type::CELL);
            let changes = [
                (self.load_at(self.slots.cell_of, &var(member)), var(cell)),
                (var(member), self.load_at(self.slots.occupant, &var(cell))),
            ];
            return Some(self.fold_of(
                fold,
                cell,
                &self.occupied(&source.children[0]),
                &self.replace(guard, &changes),
                &self.replace(value, &changes),
            ));
        }
        let mut tests = Vec::new();
        self.conjuncts(guard, true, &mut tests);
        if fold == Fold::Any {
            self.conjuncts(value, true, &mut tests);
        }
        let before = tests.len();
        let narrowed = self.narrow(member, source.clone(), &mut tests);
        if tests.len() < before {
            let value = if fold == Fold::Any {
                truth(true)
            } else {
                value.clone()
            };
            return Some(self.fold_of(fold, member, &narrowed, &self.all(&tests), &value));
        }
        match fold {
            _ if !tests.is_empty() => self.knowing_the_piece(fold, member, source, guard, value),
            Fold::Any => Some(self.any(source)),
            Fold::Sum if value.word() == Some(1) => Some(self.op(NodeKind::Count, [source])),
            Fold::First if *value == var(member) => Some(self.op(NodeKind::First, [source])),
            Fold::Union => self.image(member, source, value),
            _ => None,
        }
    }

    /// A search among some pieces' cells, with what those pieces have in common put in, and left out where it must fail.
    fn knowing_the_piece(
        &self,
        fold: Fold,
        cell: Var,
        source: &Node,
        guard: &Node,
        value: &Node,
    ) -> Option<Node> {
        let facts = self.facts_about(cell, source);
        let known = Some(guard)
            .filter(|_| !facts.is_empty() && self.afford(guard.size))
            .map(|it| self.as_things_stand(it, &facts))?;
        if known.size < guard.size {
            return Some(self.fold_of(fold, cell, source, &known, value));
        }
        let mut tests = Vec::new();
        self.conjuncts(guard, true, &mut tests);
        // A source that has been narrowed once is no longer small.
        tests.retain(|_| source.size < 12);
        let has_somewhere = |test: &Node| match (&test.kind, &test.children[..]) {
            (NodeKind::Fold(Fold::Any, _), [targets, ..]) => {
                self.origins(cell, targets, &self.every(Sort::Cell))
            }
            _ => None,
        };
        let hopeful = self.intersection(source, &tests.iter().find_map(has_somewhere)?);
        Some(Node::new(
            NodeKind::Fold(fold, cell),
            vec![hopeful, guard.clone(), value.clone()],
        ))
    }

    /// Replaces values, but not after an imagined move.
    fn as_things_stand(&self, node: &Node, facts: &[(Node, Node)]) -> Node {
        match node.effects.lookahead_writes {
            0 => self.replace(node, facts),
            _ if node.is_lookahead() || matches!(node.kind, NodeKind::Call(..)) => node.clone(),
            _ => self.make(
                node.kind.clone(),
                node.children
                    .iter()
                    .map(|part| self.as_things_stand(part, facts))
                    .collect(),
            ),
        }
    }

    /// The union of a set's values over a whole source, where one instruction gives it.
    fn image(&self, member: Var, source: &Node, value: &Node) -> Option<Node> {
        let is_member = |node: &Node| *node == var(member);
        let slots = self.slots;
        match (&value.kind, &value.children[..]) {
            (NodeKind::Singleton, [one]) if is_member(one) => Some(source.clone()),
            (NodeKind::Singleton, [one]) if let Some(cell) = one.index_into(slots.occupant) => {
                Some(self.pieces_on(&self.image(member, source, &self.singleton(cell))?))
            }
            (NodeKind::Singleton, [one]) if let Some(piece) = one.index_into(slots.cell_of) => {
                Some(self.cells_of(
                    &self.image(member, source, &self.singleton(piece))?,
                    &load(slots.occupied),
                ))
            }
            (NodeKind::Load(slot), [index]) if is_member(index) => {
                Some(self.op(NodeKind::Gather(*slot), [source]))
            }
            (NodeKind::PiecesOn, [cells]) => Some(self.pieces_on(&self.fold_of(
                Fold::Union,
                member,
                source,
                &truth(true),
                cells,
            ))),
            (NodeKind::Reach(_), [from, seat]) if !seat.mentions(member) => Some(self.op(
                value.kind.clone(),
                [&self.image(member, source, from)?, seat],
            )),
            _ => None,
        }
    }
}

/// What a fold gives when nothing passes its guard.
pub fn neutral(fold: Fold) -> Node {
    match fold {
        Fold::Union => empty_set(),
        Fold::First => word(NONE),
        Fold::Any | Fold::Sum | Fold::Max | Fold::Min | Fold::Gather => word(0),
    }
}
