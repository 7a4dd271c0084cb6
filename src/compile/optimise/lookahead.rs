//! Cuts an imagined move down to what its value depends on. If that is only where pieces stand, the machine can take the
//! move back piece by piece, and need not copy the state.

use super::builder::Builder;
use crate::compile::ir::{
    BOARD, Behaviour, Form, IDENTITY, Node, Parts, ZONES, is_small, nothing, truth,
};
use crate::types::Fold;
use crate::vm::Routine;

impl Builder<'_> {
    /// The value that `steps` lead to.
    pub fn supposed(&self, steps: &Node, value: &Node) -> Option<Node> {
        let cut = self
            .cut(steps, &mut (value.does.reads | BOARD | IDENTITY))
            .filter(|_| !value.does.acts)?;
        Some(Node::new(
            Form::Imagine { lightly: true },
            vec![cut, value.clone()],
        ))
    }

    /// Most moves are settled by a condition's first tests, which may not need the whole move though the rest does.
    pub fn supposed_first_tests(&self, steps: &Node, condition: &Node) -> Option<Node> {
        let first_tests = self.first_tests(condition);
        if first_tests.is_constant() || first_tests.is(condition) {
            return None;
        }
        self.supposed(steps, &first_tests)
    }

    /// What a condition asks before it imagines anything of its own. Where this fails, so does the condition.
    fn first_tests(&self, condition: &Node) -> Node {
        // A definition that calls itself is taken to read everything, and may imagine too.
        let is_plain =
            |part: &Node| part.does.imagines == 0 && part.does.reads != Behaviour::OF_ANY_DEF.reads;
        let parts = match (&condition.form, &condition.parts[..]) {
            _ if is_plain(condition) => return condition.clone(),
            (Form::At(_), [inner]) => vec![self.first_tests(inner)],
            (Form::Let(_), [value, body]) if is_plain(value) => {
                vec![value.clone(), self.first_tests(body)]
            }
            (Form::If, [test, then, otherwise]) if is_plain(test) => {
                vec![
                    test.clone(),
                    self.first_tests(then),
                    self.first_tests(otherwise),
                ]
            }
            (Form::If, [test, _, otherwise]) if otherwise.word() == Some(0) => {
                return self.first_tests(test);
            }
            (Form::Fold(Fold::Any, _), [source, guard, value])
                if is_plain(source) && is_plain(guard) =>
            {
                vec![source.clone(), guard.clone(), self.first_tests(value)]
            }
            _ => return truth(true),
        };
        self.make(condition.form.clone(), parts)
    }

    /// Without the steps that change nothing `needed` later, to which it adds what the others need.
    /// There is none if they do more than move pieces and change their kinds.
    fn cut(&self, step: &Node, needed: &mut Parts) -> Option<Node> {
        let is_idle = !step.does.acts || step.does.writes & *needed == 0 && !step.does.halts;
        if is_idle && !must_be_tried(step) {
            return Some(nothing());
        }
        // A value that is worked out only for its fault is kept as it is.
        if !step.does.acts {
            *needed |= step.does.reads;
            return Some(step.clone());
        }
        let given = match step.form {
            Form::Sequence | Form::At(_) => 0,
            Form::If | Form::Let(_) | Form::For(_) => 1,
            _ => step.parts.len(),
        };
        let (values, steps) = step.parts.split_at(given);
        if let Form::For(_) = step.form {
            *needed |= step.does.reads;
        }
        let mut steps = steps
            .iter()
            .rev()
            .map(|step| self.cut(step, needed))
            .collect::<Option<Vec<_>>>()?;
        steps.reverse();
        let cut = match (&step.form, values) {
            _ if values.iter().any(|value| value.does.acts) => return None,
            _ if !steps.is_empty() => self.make(step.form.clone(), [values, &steps].concat()),
            _ if is_idle => self.sequence(values.iter().cloned().chain([nothing()])),
            (Form::Do(Routine::SetKind), [piece, kind]) => {
                self.routine(Routine::SupposeKind, [piece, kind])
            }
            _ if *needed & ZONES != 0 => return None,
            (Form::PutOnCell, [piece, cell]) => self.op(Form::SupposePut, [piece, cell]),
            (Form::PutPiece, [piece, zone]) => self.when(
                &self.not(&self.is_none(zone)),
                &self.op(Form::SupposeGone, [piece]),
            ),
            (Form::Do(Routine::RemovePiece), [piece]) => self.op(Form::SupposeGone, [piece]),
            _ => return None,
        };
        *needed |= cut.does.reads;
        Some(cut)
    }
}

/// Whether an imagined step is kept for its fault. One that only steps a count is not: the move itself finds that at its limit.
fn must_be_tried(step: &Node) -> bool {
    match (&step.form, &step.parts[..]) {
        _ if !step.does.may_fault => false,
        (Form::Add | Form::Subtract, [count, by]) if is_small(by) => {
            must_be_tried(count) || must_be_tried(by)
        }
        (form, parts) => form.behaviour(parts).may_fault || parts.iter().any(must_be_tried),
    }
}
