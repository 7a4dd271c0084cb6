//! Lowers blocks. A `let` runs to the end of its block, and in the IR it encloses its uses:
//!
//! ```text
//! a; let x = v; b(x); c  =>  a; let x = v { b(x) }; c
//! ```
//!
//! What comes after a name's last use stands outside its `let`, which keeps long blocks shallow.

use rustc_hash::FxHashMap;

use crate::compile::ir::{Node, NodeKind, Var, var};
use crate::compile::lower::{Env, Lowerer};
use crate::types::{Step, StepKind};

/// A `let` whose last use is more steps away than this is not put in place of its uses, because
/// that would go through all of those steps again for each such `let`.
const LONGEST_INLINED_SCOPE: usize = 100;

/// One step of a block, once it is lowered.
enum LoweredStep {
    Let(Var, Node),
    Statement(Node),
}

/// The end of a block, which is built from its last step to its first.
#[derive(Default)]
struct BlockEnd {
    /// Each statement, last first, with the index of the first step that it comes from.
    statements: Vec<(usize, Node)>,
    /// The index of the last step that uses each variable, by the variable's id.
    last_uses: FxHashMap<u32, usize>,
}

impl BlockEnd {
    fn note_uses(&mut self, index: usize, node: &Node) {
        for id in node.free_vars.to_vec() {
            self.last_uses.entry(id).or_insert(index);
        }
    }

    fn prepend(&mut self, index: usize, statement: Node) {
        if statement.kind != NodeKind::Sequence {
            self.statements.push((index, statement));
            return;
        }
        for child in statement.children.iter().rev() {
            self.statements.push((index, child.clone()));
        }
    }

    /// Takes the first statements away, up to the last that mentions `name`.
    fn take_scope(&mut self, name: Var, last_use: usize) -> Vec<Node> {
        let mut start = self
            .statements
            .partition_point(|&(index, _)| index > last_use);
        while let Some((_, statement)) = self.statements.get(start)
            && !statement.mentions(name)
        {
            start += 1;
        }
        let scope = self.statements.drain(start..).rev();
        scope.map(|(_, statement)| statement).collect()
    }
}

impl Lowerer<'_> {
    /// Lowers a block.
    pub fn steps(&mut self, steps: &[Step], env: &Env) -> Node {
        let lowered = self.lower_each_step(steps, env);

        let mut end = BlockEnd::default();
        for (index, step) in lowered.into_iter().enumerate().rev() {
            let statement = match step {
                LoweredStep::Statement(statement) => {
                    end.note_uses(index, &statement);
                    statement
                }
                LoweredStep::Let(name, value) => {
                    end.note_uses(index, &value);
                    self.close_let(index, name, value, &mut end)
                }
            };
            end.prepend(index, statement);
        }
        let statements = end.statements.into_iter().rev();
        self.builder
            .sequence(statements.map(|(_, statement)| statement))
    }

    fn lower_each_step(&mut self, steps: &[Step], env: &Env) -> Vec<LoweredStep> {
        let (env, lets) = env.with_block();
        let mut lowered = Vec::new();
        for step in steps {
            let StepKind::Let(local, term) = &step.kind else {
                let code = self.step(step, &env);
                lowered.push(LoweredStep::Statement(self.located(step.site, &code)));
                continue;
            };

            let name = self.builder.fresh(term.ty);
            let value = self.term(term, &env);
            let value = self.located(step.site, &value);
            if value.is_atom() {
                lets.borrow_mut().insert(*local, value);
            } else {
                lets.borrow_mut().insert(*local, var(name));
                lowered.push(LoweredStep::Let(name, value));
            }
        }
        lowered
    }

    /// The `let` at `index`, round the statements that it takes from the front of `end`.
    fn close_let(&self, index: usize, name: Var, value: Node, end: &mut BlockEnd) -> Node {
        let last_use = end.last_uses.get(&name.id).copied().unwrap_or(index);
        let body = self.builder.sequence(end.take_scope(name, last_use));
        if last_use - index > LONGEST_INLINED_SCOPE {
            return Node::new(NodeKind::Let(name), vec![value, body]);
        }
        self.builder.op(NodeKind::Let(name), [&value, &body])
    }
}
