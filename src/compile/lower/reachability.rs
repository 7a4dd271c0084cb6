//! Finds the functions that a program can run, and the variables that those functions write.

use std::collections::HashSet;

use super::Lowerer;
use super::entry_points::EntryPoint;
use super::functions::FunctionId;
use crate::compile::ir::{Effects, Node, NodeKind, Slot};

/// A function that a program can run.
pub struct ReachableFunction {
    pub id: FunctionId,
    /// The function that each of its calls goes to, in order and with repeats.
    pub callees: Vec<FunctionId>,
}

impl Lowerer<'_> {
    /// The `roots`, and then every function that they can reach, each with what it calls.
    pub fn reachable(&self, roots: &[FunctionId]) -> Vec<ReachableFunction> {
        let mut seen: HashSet<_> = roots.iter().copied().collect();
        let mut queue = roots.to_vec();
        let mut found = Vec::new();
        while let Some(&caller) = queue.get(found.len()) {
            let callees = self.callees_of(caller);
            for &callee in &callees {
                let is_new = seen.insert(callee);
                if is_new {
                    queue.push(callee);
                }
            }
            found.push(ReachableFunction {
                id: caller,
                callees,
            });
        }
        found
    }

    /// Of the variables and faces that would otherwise be constants, those that the code writes.
    pub fn written_arrays(&self, roots: &[(EntryPoint, FunctionId)]) -> HashSet<Slot> {
        let roots: Vec<_> = roots.iter().map(|&(_, id)| id).collect();
        let mut written = HashSet::new();
        for function in self.reachable(&roots) {
            let may_write = |effects: &Effects| effects.all_writes() != 0;
            self.visit_function(function.id, may_write, &mut |node| {
                if let NodeKind::Store(slot) = node.kind {
                    written.insert(slot);
                }
            });
        }

        let mut would_be_constant = self.plan.faces.clone();
        for (store, start) in &self.constant_starts {
            if start.is_some() {
                would_be_constant.push(self.plan.arrays[store.index()].slot());
            }
        }
        would_be_constant
            .into_iter()
            .filter(|slot| written.contains(slot))
            .collect()
    }

    /// The function of each call in a body, in order and with repeats.
    fn callees_of(&self, caller: FunctionId) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        let may_call = |effects: &Effects| effects.is_costly;
        self.visit_function(caller, may_call, &mut |node| {
            if let NodeKind::Call { function, .. } = node.kind {
                callees.push(function);
            }
        });
        callees
    }

    fn visit_function(
        &self,
        id: FunctionId,
        is_wanted: fn(&Effects) -> bool,
        visitor: &mut dyn FnMut(&Node),
    ) {
        let body = &self.functions[id.index()].body;
        debug_assert!(
            body.is_some(),
            "`define_waiting` gives every function a body"
        );
        if let Some(body) = body {
            body.visit_where(is_wanted, visitor);
        }
    }
}
