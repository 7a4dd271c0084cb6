//! A guess at which variables play changes.
//!
//! The compiler takes the others for constants, and tries again if the code that it makes turns out
//! to write one. A wrong guess therefore costs only time.

use std::collections::HashSet;

use super::{Procedure, ProcedureId, Role, Rules, Step, StepKind, StoreId, Target, Term, TermKind};

impl Rules {
    /// The variables that play is likely to change. What an option may switch off is left out.
    /// `by_asides` says whether play includes asides and refused moves.
    pub fn likely_changed(&self, by_asides: bool) -> HashSet<StoreId> {
        let mut pending: Vec<&Step> = self.whens.iter().flat_map(|when| &when.body).collect();
        let mut followed = HashSet::new();
        for id in self.procedures_called_by_engine(by_asides) {
            followed.insert(id);
            pending.extend(likely_steps(&self.procedures[id.index()]));
        }

        let mut changed = HashSet::new();
        while let Some(step) = pending.pop() {
            match &step.kind {
                StepKind::If(condition, then, otherwise) if !reads_option(condition) => {
                    pending.extend(then);
                    pending.extend(otherwise);
                }
                StepKind::For(_, body) | StepKind::While(_, body) => pending.extend(body),
                StepKind::Call(id, _) if !followed.contains(id) => {
                    followed.insert(*id);
                    pending.extend(likely_steps(&self.procedures[id.index()]));
                }
                StepKind::Set(Target::Var(id, _), value) if !self.is_starting_value(*id, value) => {
                    changed.insert(*id);
                }
                _ => {}
            }
        }
        changed
    }

    /// The procedures that run in the course of play, though no rule calls them.
    fn procedures_called_by_engine(&self, with_asides: bool) -> Vec<ProcedureId> {
        let core = &self.core;
        let mut called = vec![
            core.start_round,
            core.end_round,
            core.start_turn,
            core.end_turn,
            core.stuck,
        ];
        if with_asides {
            called.push(core.refused);
        }
        for (index, procedure) in self.procedures.iter().enumerate() {
            let is_played = match procedure.role {
                Role::Action => true,
                Role::Aside => with_asides,
                Role::Procedure => false,
            };
            if is_played {
                called.push(ProcedureId::new(index));
            }
        }
        called
    }

    /// Whether a term is plainly what a variable starts as.
    fn is_starting_value(&self, id: StoreId, term: &Term) -> bool {
        let Some(start) = &self.stores[id.index()].start else {
            return matches!(*term.kind, TermKind::Blank);
        };
        match (&*term.kind, &*start.kind) {
            (TermKind::Word(new), TermKind::Word(old)) => new == old,
            (TermKind::Blank, TermKind::Blank) => true,
            _ => false,
        }
    }
}

/// The outermost steps that a call can run, but for hooks that an option may switch off.
fn likely_steps(procedure: &Procedure) -> impl Iterator<Item = &Step> {
    procedure
        .hooks_run_by_call()
        .filter(|hook| !hook.guard.as_ref().is_some_and(reads_option))
        .flat_map(|hook| hook.body.iter())
}

fn reads_option(condition: &Term) -> bool {
    condition
        .all()
        .iter()
        .any(|term| matches!(*term.kind, TermKind::Option(_)))
}
