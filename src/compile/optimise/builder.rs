//! Builds the core form, folding what is known as it goes.

use std::cell::Cell;
use std::rc::Rc;

use crate::compile::ir::{
    Bank, IDENTITY, Node, NodeKind, Slot, Var, load, nothing, set, truth, var, word,
};
use crate::compile::lower::FunctionId;
use crate::compile::plan::{Plan, Slots};
use crate::model::{self, BitSet, Bits, Components, NONE, Sort, Type, Word};
use crate::vm::{Routine, RoutineValue};

pub struct Builder<'a> {
    pub components: &'a Components,
    pub slots: &'a Slots,
    /// Without it, only constants are folded.
    pub optimised: bool,
    /// The function that does what `Form::Attackers` does, for a game in which not every attack is a fixed pattern.
    pub attackers: Cell<Option<FunctionId>>,
    vars: Cell<u32>,
    /// Nodes that may still be copied by inlining and unrolling, so that no file makes them grow without end.
    budget: Cell<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(plan: &'a Plan, optimised: bool) -> Builder<'a> {
        Builder {
            components: &plan.components,
            slots: &plan.slots,
            optimised,
            attackers: Cell::new(None),
            vars: Cell::new(0),
            budget: Cell::new(400_000),
        }
    }

    pub fn fresh(&self, ty: Type) -> Var {
        Var {
            id: self.vars.replace(self.vars.get() + 1),
            ty,
        }
    }

    pub fn afford(&self, nodes: usize) -> bool {
        self.budget
            .get()
            .checked_sub(nodes)
            .map(|left| self.budget.set(left))
            .is_some()
    }

    pub fn make(&self, form: NodeKind, parts: Vec<Node>) -> Node {
        self.simplify(&form, &parts)
            .unwrap_or_else(|| Node::new(form, parts))
    }

    pub fn op<const N: usize>(&self, form: NodeKind, parts: [&Node; N]) -> Node {
        self.make(form, parts.map(Node::clone).into())
    }

    pub fn routine<const N: usize>(&self, routine: Routine, parts: [&Node; N]) -> Node {
        self.op(NodeKind::Routine(routine), parts)
    }

    pub fn load_at(&self, slot: Slot, index: &Node) -> Node {
        self.op(NodeKind::Load(slot), [index])
    }

    pub fn store(&self, slot: Slot, value: &Node) -> Node {
        self.op(NodeKind::Store(slot), [value])
    }

    pub fn if_else(&self, condition: &Node, then: &Node, otherwise: &Node) -> Node {
        self.op(NodeKind::If, [condition, then, otherwise])
    }

    pub fn when(&self, condition: &Node, then: &Node) -> Node {
        self.if_else(condition, then, &nothing())
    }

    /// The value, or `otherwise` where working it out is a fault.
    pub fn catching(&self, value: &Node, otherwise: &Node) -> Node {
        self.op(NodeKind::Catch, [value, otherwise])
    }

    pub fn not(&self, condition: &Node) -> Node {
        self.if_else(condition, &truth(false), &truth(true))
    }

    pub fn and(&self, a: &Node, b: &Node) -> Node {
        self.if_else(a, b, &truth(false))
    }

    pub fn or(&self, a: &Node, b: &Node) -> Node {
        self.if_else(a, &truth(true), b)
    }

    pub fn equal(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Equal(0), [a, b])
    }

    /// Whether two values of any type are the very same. Each is worked out twice.
    pub fn alike(&self, a: &Node, b: &Node, ty: Type) -> Node {
        match ty {
            Type::Set(_) => {
                self.not(&self.any(&self.union(&self.difference(a, b), &self.difference(b, a))))
            }
            _ => self.equal(a, b),
        }
    }

    pub fn is_none(&self, value: &Node) -> Node {
        self.equal(value, &word(NONE))
    }

    pub fn sequence(&self, steps: impl IntoIterator<Item = Node>) -> Node {
        self.make(NodeKind::Sequence, steps.into_iter().collect())
    }

    /// Joins many in a balanced tree, keeping their order.
    pub fn join(&self, nodes: &[Node], none: Node, join: fn(&Self, &Node, &Node) -> Node) -> Node {
        match nodes {
            [] => none,
            [only] => only.clone(),
            _ => {
                let (left, right) = nodes.split_at(nodes.len() / 2);
                join(
                    self,
                    &self.join(left, none.clone(), join),
                    &self.join(right, none, join),
                )
            }
        }
    }

    pub fn all(&self, conditions: &[Node]) -> Node {
        self.join(conditions, truth(true), Self::and)
    }

    pub fn any_of(&self, conditions: &[Node]) -> Node {
        self.join(conditions, truth(false), Self::or)
    }

    /// The conditions that must all hold for this one to hold (or, if not `holds`, to fail).
    pub fn conjuncts(&self, condition: &Node, holds: bool, found: &mut Vec<Node>) {
        let fails = Some(Word::from(!holds));
        match (&condition.kind, &condition.children[..]) {
            (NodeKind::If, [test, then, otherwise])
                if then.word() == fails || otherwise.word() == fails =>
            {
                let passes = otherwise.word() == fails;
                self.conjuncts(test, passes, found);
                self.conjuncts(if passes { then } else { otherwise }, holds, found);
            }
            // Those that come before a name is needed can stand outside it.
            (NodeKind::Let(name), [value, body])
                if self.optimised
                    && body.kind == NodeKind::If
                    && value.effects.is_pure()
                    && value.effects.lookahead_writes == 0 =>
            {
                let mut inner = Vec::new();
                self.conjuncts(body, holds, &mut inner);
                let (first, _) = inner.split_at(
                    inner
                        .iter()
                        .position(|part| part.mentions(*name))
                        .unwrap_or(inner.len()),
                );
                found.extend_from_slice(first);
                found.push(self.op(
                    NodeKind::Let(*name),
                    [value, &self.all(&inner[first.len()..])],
                ));
            }
            _ if condition.word() == Some(holds.into()) => {}
            _ => found.push(if holds {
                condition.clone()
            } else {
                self.not(condition)
            }),
        }
    }

    /// Works a value out once, for `body` to use as often as it likes.
    pub fn let_in(&self, value: &Node, ty: Type, body: impl FnOnce(&Node) -> Node) -> Node {
        if value.is_constant() {
            return body(value);
        }
        let name = self.fresh(ty);
        self.op(NodeKind::Let(name), [value, &body(&var(name))])
    }

    /// Whether `value` can stand for `name` throughout `body`.
    fn can_inline(&self, name: Var, value: &Node, body: &Node) -> bool {
        fn uses(node: &Node, name: Var, in_loop: bool) -> usize {
            match node.kind {
                _ if !node.mentions(name) => 0,
                NodeKind::Var(_) => 1 + usize::from(in_loop),
                _ => {
                    let loops = |at| {
                        matches!(
                            (&node.kind, at),
                            (NodeKind::Fold(..) | NodeKind::For(_), 1..) | (NodeKind::While, _)
                        )
                    };
                    node.children
                        .iter()
                        .enumerate()
                        .map(|(at, part)| uses(part, name, in_loop || loops(at)))
                        .sum()
                }
            }
        }
        let undisturbed =
            value.effects.reads & (body.effects.writes | body.effects.lookahead_writes) == 0;
        let small = value.size <= 12 && !value.effects.costly;
        match value.kind {
            NodeKind::Word(_) | NodeKind::Set(_) | NodeKind::Var(_) => true,
            _ if !value.effects.is_pure() => false,
            _ if !body.mentions(name) => true,
            _ => {
                undisturbed
                    && value.depth + body.depth < 200
                    && (small || uses(body, name, false) == 1)
                    && self.afford(value.size)
            }
        }
    }

    /// Replaces each of some nodes, and simplifies what holds them.
    pub fn replace(&self, node: &Node, changes: &[(Node, Node)]) -> Node {
        if !changes
            .iter()
            .any(|(old, _)| old.free_vars.iter().all(|id| node.free_vars.contains(id)))
        {
            return node.clone();
        }
        if let Some((_, new)) = changes.iter().find(|(old, _)| old == node) {
            return new.clone();
        }
        let Some((first, rest)) = node.children.split_first() else {
            return node.clone();
        };
        let first = self.replace(first, changes);
        if let (NodeKind::If, Some(holds)) = (&node.kind, first.word()) {
            return self.replace(&rest[usize::from(holds == 0)], changes);
        }
        let (mut form, mut changes) = (node.kind.clone(), std::borrow::Cow::from(changes));
        // A new name, where the old one would capture something.
        if let NodeKind::Let(name) | NodeKind::Fold(_, name) | NodeKind::For(name) = &mut form
            && changes
                .iter()
                .any(|(old, new)| old.mentions(*name) || new.mentions(*name))
        {
            let old = std::mem::replace(name, self.fresh(name.ty));
            changes.to_mut().insert(0, (var(old), var(*name)));
        }
        let mut parts = Vec::with_capacity(node.children.len());
        parts.push(first);
        rest.iter()
            .for_each(|part| parts.push(self.replace(part, &changes)));
        if form == node.kind
            && parts
                .iter()
                .zip(&node.children)
                .all(|(new, old)| new.is_same_node(old))
        {
            node.clone()
        } else {
            self.make(form, parts)
        }
    }

    /// As a `Let` for each name in turn would, but going through the body only once if it can.
    pub fn bind(&self, names: &[Var], values: &[Node], body: &Node) -> Node {
        let is_calm = values.iter().all(|value| !value.effects.has_side_effects);
        let mut kept = Vec::new();
        let stand_in = |(&name, value): (&Var, &Node)| {
            if value.is_atom() || is_calm && self.can_inline(name, value, body) {
                return (var(name), value.clone());
            }
            // Under a new name, so that a value which mentions one of the old is not captured.
            let new = self.fresh(name.ty);
            kept.push((new, value.clone()));
            (var(name), var(new))
        };
        let body = self.replace(
            body,
            &Vec::from_iter(names.iter().zip(values).map(stand_in)),
        );
        kept.iter().rev().fold(body, |body, (name, value)| {
            self.op(NodeKind::Let(*name), [value, &body])
        })
    }

    pub fn substitute(&self, node: &Node, name: Var, value: &Node) -> Node {
        self.replace(node, &[(var(name), value.clone())])
    }

    /// The value of a node for each value of `name`, absent first, if it depends on nothing else.
    pub fn tabulate(&self, node: &Node, name: Var) -> Option<Vec<Node>> {
        let Type::One(sort) = name.ty else {
            return None;
        };
        let size = self.components.size(sort);
        if !self.optimised
            || size == 0
            || node.free_vars[..] != [name.id]
            || node.effects.reads != 0
            || !node.effects.is_pure()
            || !self.afford(size * node.size / 8)
        {
            return None;
        }
        let first = if sort.can_be_absent() { NONE } else { 0 };
        (NONE..size as Word)
            .map(|value| {
                Some(self.substitute(node, name, &word(value.max(first)))).filter(Node::is_constant)
            })
            .collect()
    }

    pub fn table(&self, values: impl IntoIterator<Item = Node>, index: &Node) -> Node {
        self.op(
            NodeKind::Table(values.into_iter().collect::<Rc<_>>()),
            [index],
        )
    }

    pub fn every(&self, sort: Sort) -> Node {
        set(self.components.every(sort))
    }

    fn simplify(&self, form: &NodeKind, parts: &[Node]) -> Option<Node> {
        let words = || Some((parts[0].word()?, parts[1].word()?));
        match (form, parts) {
            (NodeKind::Add, [a, b]) if b.word() == Some(0) => Some(a.clone()),
            (NodeKind::Add, _) => words().and_then(|(a, b)| a.checked_add(b)).map(word),
            (NodeKind::Subtract, _) => words().and_then(|(a, b)| a.checked_sub(b)).map(word),
            (NodeKind::Less, _) => self.less(&parts[0], &parts[1]),
            (NodeKind::Equal(_), [a, b]) => self.same(form, a, b),
            (NodeKind::If, [condition, then, otherwise]) => self.branch(condition, then, otherwise),
            (NodeKind::Let(name), [value, body]) => self
                .can_inline(*name, value, body)
                .then(|| self.substitute(body, *name, value)),
            (NodeKind::Table(values), [index]) => match index.word() {
                Some(index) => values.get((index + 1) as usize).cloned(),
                None => (index.effects.is_pure() && values.iter().all(|value| *value == values[0]))
                    .then(|| values[0].clone()),
            },
            (NodeKind::Routine(Routine::Multiply), [zero, other] | [other, zero])
                if zero.word() == Some(0) && other.effects.is_pure() =>
            {
                Some(word(0))
            }
            (NodeKind::Routine(Routine::Multiply), [one, other] | [other, one])
                if one.word() == Some(1) =>
            {
                Some(other.clone())
            }
            (NodeKind::Store(slot), [value]) => (*value == load(*slot)).then(nothing),
            (NodeKind::At(_), [inner]) => {
                (inner.effects.is_pure() || inner.kind == *form).then(|| inner.clone())
            }
            (NodeKind::Catch, [value, _]) => (!value.effects.is_risky()).then(|| value.clone()),
            (NodeKind::While, [condition, _]) => (condition.word() == Some(0)).then(nothing),
            (NodeKind::Sequence, _) => Some(flatten(parts)),
            (NodeKind::Fold(fold, name), [source, guard, value]) => {
                self.fold(*fold, *name, source, guard, value)
            }
            (NodeKind::For(name), [source, body]) => self.repeat(*name, source, body),
            (NodeKind::Routine(routine), _) => self
                .fold_routine(*routine, parts)
                .or_else(|| self.tabulate_routine(*routine, parts)),
            _ => self.simplify_sets(form, parts),
        }
    }

    fn less(&self, a: &Node, b: &Node) -> Option<Node> {
        match (&a.kind, &b.kind) {
            (NodeKind::Word(a), NodeKind::Word(b)) => Some(truth(a < b)),
            (NodeKind::Word(0), NodeKind::Count) => Some(self.any(&b.children[0])),
            (NodeKind::Count, NodeKind::Word(1)) => Some(self.not(&self.any(&a.children[0]))),
            _ => None,
        }
    }

    fn same(&self, form: &NodeKind, a: &Node, b: &Node) -> Option<Node> {
        match (&a.kind, b.word()) {
            _ if a == b && a.effects.is_pure() => Some(truth(true)),
            (NodeKind::Word(_), Some(_)) => Some(truth(false)),
            (NodeKind::Word(_), None) => Some(self.op(form.clone(), [b, a])),
            (NodeKind::Count, Some(0)) | (NodeKind::First, Some(NONE)) => {
                Some(self.not(&self.any(&a.children[0])))
            }
            (NodeKind::If, Some(_)) if a.children[1..].iter().any(Node::is_constant) => {
                let [then, otherwise] =
                    [1, 2].map(|at| self.op(form.clone(), [&a.children[at], b]));
                Some(self.if_else(&a.children[0], &then, &otherwise))
            }
            _ => None,
        }
    }

    fn branch(&self, condition: &Node, then: &Node, otherwise: &Node) -> Option<Node> {
        let answers = |a: &Node, b: &Node| (a.word(), b.word());
        match (&condition.kind, &condition.children[..]) {
            (NodeKind::Word(holds), _) => Some(if *holds != 0 { then } else { otherwise }.clone()),
            _ if then == otherwise && condition.effects.is_pure() => Some(then.clone()),
            _ if answers(then, otherwise) == (Some(1), Some(0)) => Some(condition.clone()),
            (NodeKind::If, [inner, yes, no]) if answers(yes, no) == (Some(0), Some(1)) => {
                Some(self.if_else(inner, otherwise, then))
            }
            (NodeKind::Equal(_), [subject, known])
                if self.optimised && known.is_constant() && self.is_asked_again(subject, then) =>
            {
                Some(self.if_else(
                    condition,
                    &self.replace(then, &[(subject.clone(), known.clone())]),
                    otherwise,
                ))
            }
            _ => None,
        }
    }

    /// Whether a value reads a piece's kind, which has just been tested and cannot have changed.
    fn is_asked_again(&self, subject: &Node, value: &Node) -> bool {
        fn holds(node: &Node, subject: &Node) -> bool {
            node == subject
                || node.size > subject.size
                    && node.effects.reads & IDENTITY != 0
                    && node.children.iter().any(|part| holds(part, subject))
        }
        let is_settled = !subject.effects.has_side_effects
            && (value.effects.writes | value.effects.lookahead_writes) & subject.effects.reads == 0;
        subject.kind == NodeKind::Load(self.slots.kind_of) && is_settled && holds(value, subject)
    }

    fn fold_routine(&self, routine: Routine, parts: &[Node]) -> Option<Node> {
        if let (Routine::Join, [list, more]) = (routine, parts) {
            let items = self
                .items(more)
                .filter(|items| list.depth + items.len() < 32)?;
            return Some(items.iter().fold(list.clone(), |list, item| {
                self.routine(Routine::Append, [&list, item])
            }));
        }
        let blockable = match routine {
            Routine::Slide => parts[2].word() != Some(1),
            Routine::Ride => parts[3].word() != Some(1),
            _ => false,
        };
        if blockable || !parts.iter().all(Node::is_constant) {
            return None;
        }
        let words = std::array::from_fn(|at| parts.get(at).and_then(Node::word).unwrap_or(0));
        let sets =
            std::array::from_fn(|at| parts.get(at).and_then(Node::set).unwrap_or(Bits::EMPTY));
        match routine
            .pure(self.components, words, sets, Bits::EMPTY)?
            .ok()?
        {
            RoutineValue::Word(result) => Some(word(result)),
            RoutineValue::Set(result) => Some(set(result)),
            RoutineValue::Nothing => None,
        }
    }

    /// Geometry with fixed arguments becomes a table.
    fn tabulate_routine(&self, routine: Routine, parts: &[Node]) -> Option<Node> {
        let pattern = |leaps: Vec<model::Offset>, range: &Node, from: &Node, seat: &Node| {
            let range = range.word()?.clamp(0, model::limits::MEMBERS as Word);
            let mut lines: Vec<_> = leaps
                .into_iter()
                .map(|leap| (leap, range))
                .filter(|_| range > 0)
                .collect();
            lines.sort_unstable();
            Some(self.op(NodeKind::Reach(Rc::new(lines)), [from, seat]))
        };
        match (routine, parts) {
            _ if !self.optimised => None,
            (Routine::Slide, [from, directions, range, seat]) => {
                pattern(model::Offset::compass(directions.set()?), range, from, seat)
            }
            (Routine::Ride, [from, a, b, range]) => pattern(
                model::Offset::leaps(a.word()?, b.word()?),
                range,
                from,
                &word(NONE),
            ),
            (Routine::Line, [number, axis, seat]) if number.is_constant() => {
                let lines = (NONE..self.components.players.len() as Word)
                    .map(|seat| self.routine(routine, [number, axis, &word(seat)]));
                Some(self.table(lines, seat))
            }
            _ => None,
        }
    }
}

/// Drops what does nothing, and what comes after the round has ended.
fn flatten(parts: &[Node]) -> Node {
    let mut steps: Vec<Node> = Vec::new();
    let value = parts.last().filter(|last| last.bank != Bank::Nothing);
    for part in parts
        .iter()
        .take(parts.len() - usize::from(value.is_some()))
        .filter(|part| !part.effects.is_pure())
    {
        match part.kind {
            NodeKind::Sequence => steps.extend(part.children.iter().cloned()),
            _ => steps.push(part.clone()),
        }
        if always_halts(part) {
            break;
        }
    }
    steps.extend(value.cloned());
    // A statement stays a statement, though it ends by working out a value for its fault.
    if value.is_none() && steps.last().is_some_and(|last| last.bank != Bank::Nothing) {
        steps.push(nothing());
    }
    if steps.len() == 1 {
        steps.swap_remove(0)
    } else {
        Node::new(NodeKind::Sequence, steps)
    }
}

pub fn always_halts(node: &Node) -> bool {
    match node.kind {
        NodeKind::Halt | NodeKind::Call(.., true) => true,
        NodeKind::Sequence | NodeKind::Let(_) | NodeKind::At(_) => {
            node.children.last().is_some_and(always_halts)
        }
        NodeKind::If => node.children[1..].iter().all(always_halts),
        _ => false,
    }
}
