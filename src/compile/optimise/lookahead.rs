//! Cuts an imagined move down to what its value depends on. If that is only where pieces stand, the machine can take the
//! move back piece by piece, and need not copy the state.

use super::builder::Builder;
use crate::compile::ir::{
    BOARD, Effects, IDENTITY, Node, NodeKind, StateParts, ZONES, is_small, nothing, truth,
};
use crate::types::Fold;
use crate::vm::Routine;

impl Builder<'_> {
    /// The value that `steps` lead to.
    pub fn trial_lookahead(&self, steps: &Node, value: &Node) -> Option<Node> {
        let cut = self
            .cut(steps, &mut (value.effects.reads | BOARD | IDENTITY))
            .filter(|_| !value.effects.has_side_effects)?;
        Some(Node::new(
            NodeKind::Lookahead { is_trial: true },
            vec![cut, value.clone()],
        ))
    }

    /// Most moves are settled by a condition's first tests, which may not need the whole move though the rest does.
    pub fn trial_of_first_tests(&self, steps: &Node, condition: &Node) -> Option<Node> {
        let first_tests = self.first_tests(condition);
        if first_tests.is_constant() || first_tests.is_same_node(condition) {
            return None;
        }
        self.trial_lookahead(steps, &first_tests)
    }

    /// What a condition asks before it imagines anything of its own. Where this fails, so does the condition.
    fn first_tests(&self, condition: &Node) -> Node {
        // A definition that calls itself is taken to read everything, and may imagine too.
        let is_plain = |part: &Node| {
            part.effects.lookahead_writes == 0 && part.effects.reads != Effects::OF_ANY_DEF.reads
        };
        let parts = match (&condition.kind, &condition.children[..]) {
            _ if is_plain(condition) => return condition.clone(),
            (NodeKind::At(_), [inner]) => vec![self.first_tests(inner)],
            (NodeKind::Let(_), [value, body]) if is_plain(value) => {
                vec![value.clone(), self.first_tests(body)]
            }
            (NodeKind::If, [test, then, otherwise]) if is_plain(test) => {
                vec![
                    test.clone(),
                    self.first_tests(then),
                    self.first_tests(otherwise),
                ]
            }
            (NodeKind::If, [test, _, otherwise]) if otherwise.word() == Some(0) => {
                return self.first_tests(test);
            }
            (NodeKind::Fold(Fold::Any, _), [source, guard, value])
                if is_plain(source) && is_plain(guard) =>
            {
                vec![source.clone(), guard.clone(), self.first_tests(value)]
            }
            _ => return truth(true),
        };
        self.make(condition.kind.clone(), parts)
    }

    /// Without the steps that change nothing `needed` later, to which it adds what the others need.
    /// There is none if they do more than move pieces and change their kinds.
    fn cut(&self, step: &Node, needed: &mut StateParts) -> Option<Node> {
        let is_idle = !step.effects.has_side_effects
            || step.effects.writes & *needed == 0 && !step.effects.may_halt;
        if is_idle && !must_be_tried(step) {
            return Some(nothing());
        }
        // A value that is worked out only for its fault is kept as it is.
        if !step.effects.has_side_effects {
            *needed |= step.effects.reads;
            return Some(step.clone());
        }
        let given = match step.kind {
            NodeKind::Sequence | NodeKind::At(_) => 0,
            NodeKind::If | NodeKind::Let(_) | NodeKind::For(_) => 1,
            _ => step.children.len(),
        };
        let (values, steps) = step.children.split_at(given);
        if let NodeKind::For(_) = step.kind {
            *needed |= step.effects.reads;
        }
        let mut steps = steps
            .iter()
            .rev()
            .map(|step| self.cut(step, needed))
            .collect::<Option<Vec<_>>>()?;
        steps.reverse();
        let cut = match (&step.kind, values) {
            _ if values.iter().any(|value| value.effects.has_side_effects) => return None,
            _ if !steps.is_empty() => self.make(step.kind.clone(), [values, &steps].concat()),
            _ if is_idle => self.sequence(values.iter().cloned().chain([nothing()])),
            (NodeKind::Routine(Routine::SetKind), [piece, kind]) => {
                self.routine(Routine::TrialSetKind, [piece, kind])
            }
            _ if *needed & ZONES != 0 => return None,
            (NodeKind::PutOnCell, [piece, cell]) => self.op(NodeKind::TrialPut, [piece, cell]),
            (NodeKind::PutPiece, [piece, zone]) => self.when(
                &self.not(&self.is_none(zone)),
                &self.op(NodeKind::TrialRemove, [piece]),
            ),
            (NodeKind::Routine(Routine::RemovePiece), [piece]) => {
                self.op(NodeKind::TrialRemove, [piece])
            }
            _ => return None,
        };
        *needed |= cut.effects.reads;
        Some(cut)
    }
}

/// Whether an imagined step is kept for its fault. One that only steps a count is not: the move itself finds that at its limit.
fn must_be_tried(step: &Node) -> bool {
    match (&step.kind, &step.children[..]) {
        _ if !step.effects.may_fault => false,
        (NodeKind::Add | NodeKind::Subtract, [count, by]) if is_small(by) => {
            must_be_tried(count) || must_be_tried(by)
        }
        (form, parts) => form.own_effects(parts).may_fault || parts.iter().any(must_be_tried),
    }
}
