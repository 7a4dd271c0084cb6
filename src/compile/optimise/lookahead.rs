//! Cuts a lookahead down to the steps that its value depends on.
//!
//! If those steps only make, move and change pieces, they become a trial move: the machine
//! takes it back piece by piece, and need not copy the state.

use super::builder::Builder;
use crate::compile::ir::{
    BOARD, IDENTITY, Node, NodeKind, StateParts, ZONES, is_small, load, nothing, truth, var,
};
use crate::model::{Item, Type};
use crate::types::Fold;
use crate::vm::{Bank, Routine};

impl Builder<'_> {
    /// Takes the assignments off the end of a lookahead's steps, and names their values instead.
    ///
    /// (steps; x = v) then f(x)  =>  steps then let y = v in f(y)
    pub fn sink_last_stores(&self, steps: &Node, value: &Node) -> (Node, Node) {
        let mut earlier = match steps.kind {
            NodeKind::Sequence => steps.children.clone(),
            _ => vec![steps.clone()],
        };
        let mut value = value.clone();
        while self.optimised
            && !steps.effects.may_halt
            && let Some(last) = earlier.last()
            && let Some(sunk) = self.sink_store(last, &value)
        {
            value = sunk;
            earlier.pop();
        }
        (self.sequence(earlier), value)
    }

    fn sink_store(&self, step: &Node, value: &Node) -> Option<Node> {
        match (&step.kind, &step.children[..]) {
            (NodeKind::At(_), [inner]) => self.sink_store(inner, value),
            (&NodeKind::Store(slot), [stored])
                if slot.bank == Bank::Word && stored.effects.is_pure() =>
            {
                let name = self.fresh(Type::NUMBER);
                let renamed = self.replace(value, &[(load(slot), var(name))]);
                // A function that the value calls would still read the variable itself.
                let touched = renamed.effects.reads | renamed.effects.all_writes();
                (touched & slot.parts == 0)
                    .then(|| self.op(NodeKind::Let(name), [stored, &renamed]))
            }
            _ => None,
        }
    }

    /// The value that `steps` lead to, if a trial move is enough to work it out.
    pub fn trial_lookahead(&self, steps: &Node, value: &Node) -> Option<Node> {
        let (steps, value) = self.sink_last_stores(steps, value);
        let mut needed = value.effects.reads | BOARD | IDENTITY;
        let trial_move = self.cut_to_trial(&steps, &mut needed)?;
        if value.effects.has_side_effects {
            return None;
        }
        let kind = NodeKind::Lookahead { is_trial: true };
        Some(Node::new(kind, vec![trial_move, value]))
    }

    /// Conditions that must all hold, with one trial move for those that would make the same.
    pub fn merge_trials(&self, conditions: &[Node]) -> Vec<Node> {
        let mut merged: Vec<Node> = Vec::new();
        for condition in conditions {
            match merged
                .last()
                .and_then(|last| self.and_in_one_trial(last, condition))
            {
                Some(both) => {
                    merged.pop();
                    merged.push(both);
                }
                None => merged.push(condition.clone()),
            }
        }
        merged
    }

    /// (steps then a) and (steps then b)  =>  steps then (a and b)
    fn and_in_one_trial(&self, first: &Node, second: &Node) -> Option<Node> {
        let (NodeKind::At(site), [_]) = (&first.kind, &first.children[..]) else {
            return None;
        };
        let (steps, a) = self.as_trial(first)?;
        let (other_steps, b) = self.as_trial(second)?;
        // A fault in the first would not count if the second failed.
        if steps != other_steps || a.effects.is_risky() {
            return None;
        }
        let kind = NodeKind::Lookahead { is_trial: true };
        let trial = Node::new(kind, vec![steps.clone(), self.and(&a, &b)]);
        Some(Node::new(NodeKind::At(*site), vec![trial]))
    }

    /// A condition as the steps of a trial move, and what must hold after them.
    pub fn as_trial<'n>(&self, condition: &'n Node) -> Option<(&'n Node, Node)> {
        if let Some(negated) = condition.as_negation() {
            let (steps, value) = self.as_trial(negated)?;
            return Some((steps, self.not(&value)));
        }
        match (&condition.kind, &condition.children[..]) {
            (NodeKind::Lookahead { is_trial: true }, [steps, value]) => {
                Some((steps, value.clone()))
            }
            (NodeKind::At(_), [inner]) => {
                let (steps, value) = self.as_trial(inner)?;
                Some((steps, self.op(condition.kind.clone(), [&value])))
            }
            _ => None,
        }
    }

    /// A trial move that asks only the first tests of a condition. Those settle most moves, and
    /// may not need the whole move though the rest of the condition does.
    pub fn trial_of_first_tests(&self, steps: &Node, condition: &Node) -> Option<Node> {
        let first_tests = self.first_tests(condition);
        if first_tests.is_constant() || first_tests.is_same_node(condition) {
            return None;
        }
        self.trial_lookahead(steps, &first_tests)
    }

    /// What a condition asks before any lookahead of its own. Where the result fails, so does the
    /// condition. In these rules, `tests(c)` is the result for `c`.
    fn first_tests(&self, condition: &Node) -> Node {
        if !may_look_ahead(condition) {
            return condition.clone();
        }

        let children = match (&condition.kind, &condition.children[..]) {
            // tests(at(site, c))  =>  at(site, tests(c))
            (NodeKind::At(_), [inner]) => vec![self.first_tests(inner)],
            // tests(let x = v in c)  =>  let x = v in tests(c)
            (NodeKind::Let(_), [value, body]) if !may_look_ahead(value) => {
                vec![value.clone(), self.first_tests(body)]
            }
            // tests(c ? a : b)  =>  c ? tests(a) : tests(b)
            (NodeKind::If, [test, then, otherwise]) if !may_look_ahead(test) => {
                let then = self.first_tests(then);
                let otherwise = self.first_tests(otherwise);
                vec![test.clone(), then, otherwise]
            }
            // tests(a and b)  =>  tests(a), if a looks ahead
            (NodeKind::If, [test, _, otherwise]) if otherwise.is_false() => {
                return self.first_tests(test);
            }
            // tests(any(c for x in s if g))  =>  any(tests(c) for x in s if g)
            (NodeKind::Fold(Fold::Any, _), [source, guard, value])
                if !may_look_ahead(source) && !may_look_ahead(guard) =>
            {
                vec![source.clone(), guard.clone(), self.first_tests(value)]
            }
            // Any other condition may hold.
            _ => return truth(true),
        };
        self.make(condition.kind.clone(), children)
    }

    /// Makes a step part of a trial move, leaving out whatever changes nothing that is `needed`
    /// later. What the rest reads is added to `needed`, so steps must be cut from last to first.
    /// Gives `None` if the rest does more than move pieces and change their kinds.
    fn cut_to_trial(&self, step: &Node, needed: &mut StateParts) -> Option<Node> {
        let effects = step.effects;
        let is_needed =
            effects.has_side_effects && (effects.writes & *needed != 0 || effects.may_halt);
        if !is_needed && !is_kept_for_fault(step) {
            return Some(nothing());
        }
        // A value that is worked out only for its fault is kept as it is.
        if !effects.has_side_effects {
            *needed |= effects.reads;
            return Some(step.clone());
        }

        // Each pass of a loop may read what the pass before it wrote.
        if let NodeKind::For(_) = step.kind {
            *needed |= effects.reads;
        }
        let (operands, inner_steps) = step.children.split_at(operand_count(step));
        let is_making = matches!((&step.kind, operands), (NodeKind::Let(_), [made]) if made.kind == NodeKind::Routine(Routine::Make));
        let mut cut_steps = Vec::with_capacity(inner_steps.len());
        for inner_step in inner_steps.iter().rev() {
            cut_steps.push(self.cut_to_trial(inner_step, needed)?);
        }
        cut_steps.reverse();

        // let p = make(kind, owner) in steps  =>  let p = trial_make(kind, owner) in steps
        if is_making {
            let made = self.as_trial_step(&operands[0].kind, &operands[0].children, *needed)?;
            *needed |= made.effects.reads;
            return Some(self.make(step.kind.clone(), [vec![made], cut_steps].concat()));
        }
        if operands
            .iter()
            .any(|operand| operand.effects.has_side_effects)
        {
            return None;
        }
        let cut = if !cut_steps.is_empty() {
            self.make(step.kind.clone(), [operands, &cut_steps].concat())
        } else if is_needed {
            self.as_trial_step(&step.kind, operands, *needed)?
        } else {
            // Only the faults of the operands matter.
            self.sequence(operands.iter().cloned().chain([nothing()]))
        };
        *needed |= cut.effects.reads;
        Some(cut)
    }

    /// The version of a simple step that a trial move can undo, if there is one.
    fn as_trial_step(
        &self,
        kind: &NodeKind,
        operands: &[Node],
        needed: StateParts,
    ) -> Option<Node> {
        // set_kind(piece, kind)  =>  trial_set_kind(piece, kind)
        if let (NodeKind::Routine(Routine::SetKind), [piece, new_kind]) = (kind, operands) {
            return Some(self.routine(Routine::TrialSetKind, [piece, new_kind]));
        }
        // A trial move does not keep the zones or the piles up to date.
        let has_zones_of_pieces = self
            .components
            .zones
            .iter()
            .any(|zone| zone.holds == Item::Piece);
        if needed & ZONES != 0 && has_zones_of_pieces || self.slots.piles.is_some() {
            return None;
        }

        match (kind, operands) {
            (NodeKind::Routine(Routine::Make), _)
                if operands.iter().all(|it| !it.effects.has_side_effects) =>
            {
                Some(self.make(NodeKind::TrialMake, operands.to_vec()))
            }
            // put(piece, cell)  =>  trial_put(piece, cell)
            (NodeKind::PutOnCell, [piece, cell]) => {
                Some(self.op(NodeKind::TrialPut, [piece, cell]))
            }
            // put(piece, zone)  =>  if zone != none { trial_remove(piece) }
            (NodeKind::PutPiece, [piece, zone]) => {
                let has_zone = self.is_present(zone);
                let remove = self.op(NodeKind::TrialRemove, [piece]);
                Some(self.when(&has_zone, &remove))
            }
            // remove(piece)  =>  trial_remove(piece)
            (NodeKind::Routine(Routine::RemovePiece), [piece]) => {
                Some(self.op(NodeKind::TrialRemove, [piece]))
            }
            _ => None,
        }
    }
}

/// Whether a node has a lookahead, or calls a def that is still being lowered and so may have one.
fn may_look_ahead(node: &Node) -> bool {
    node.effects.has_lookahead() || node.effects.has_unknown_call()
}

/// How many of a step's first children are values. The rest are steps within it.
fn operand_count(step: &Node) -> usize {
    match step.kind {
        NodeKind::Sequence | NodeKind::At(_) => 0,
        NodeKind::If | NodeKind::Let(_) | NodeKind::For(_) => 1,
        _ => step.children.len(),
    }
}

/// Whether a lookahead must run a step for the sake of its fault. A step that only adds to a count
/// need not run: the move itself finds that count at its limit.
fn is_kept_for_fault(step: &Node) -> bool {
    if !step.effects.may_fault {
        return false;
    }
    let is_counting = match (&step.kind, &step.children[..]) {
        (NodeKind::Add | NodeKind::Subtract, [_, amount]) => is_small(amount),
        _ => false,
    };
    if !is_counting && step.kind.own_effects(&step.children).may_fault {
        return true;
    }
    step.children.iter().any(is_kept_for_fault)
}
