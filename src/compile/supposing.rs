//! Cuts an imagined move down to what its value depends on. If that is only where pieces stand, the machine can take the
//! move back piece by piece, and need not copy the state.

use super::builder::Builder;
use super::node::*;
use crate::vm::Routine;

impl Builder<'_> {
    /// The value that `steps` lead to.
    pub fn supposed(&self, steps: &Node, value: &Node) -> Option<Node> {
        let cut = self.cut(steps, &mut (value.does.reads | BOARD | IDENTITY)).filter(|_| !value.does.acts)?;
        Some(Node::new(Form::Imagine { lightly: true }, vec![cut, value.clone()]))
    }

    /// Without the steps that change nothing `needed` later, to which it adds what the others need.
    /// There is none if they do more than move pieces and change their kinds.
    fn cut(&self, step: &Node, needed: &mut Parts) -> Option<Node> {
        let is_idle = !step.does.acts || step.does.writes & *needed == 0 && !step.does.halts;
        if is_idle && !step.does.may_fault {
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
        let mut steps = steps.iter().rev().map(|step| self.cut(step, needed)).collect::<Option<Vec<_>>>()?;
        steps.reverse();
        let cut = match (&step.form, values) {
            _ if values.iter().any(|value| value.does.acts) => return None,
            _ if !steps.is_empty() => self.make(step.form.clone(), [values, &steps].concat()),
            _ if is_idle => self.sequence(values.iter().cloned().chain([nothing()])),
            (Form::Do(Routine::SetKind), [piece, kind]) => self.routine(Routine::SupposeKind, [piece, kind]),
            _ if *needed & ZONES != 0 => return None,
            (Form::PutOnCell, [piece, cell]) => self.op(Form::SupposePut, [piece, cell]),
            (Form::PutPiece, [piece, zone]) => self.when(&self.not(&self.is_none(zone)), &self.op(Form::SupposeGone, [piece])),
            (Form::Do(Routine::RemovePiece), [piece]) => self.op(Form::SupposeGone, [piece]),
            _ => return None,
        };
        *needed |= cut.does.reads;
        Some(cut)
    }
}
