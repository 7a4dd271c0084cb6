//! Lowers steps, the statements of the language, to the IR.

mod assignments;
mod primitives;

use std::{mem, slice};

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, Var, nothing, truth, var};
use crate::model::Site;
use crate::types::{Iteration, Step, StepKind, Term};
use crate::vm::Bank;

/// A `let` in a block, which waits for the rest of the block to be lowered.
struct PendingLet {
    /// The steps between the `let` before and this one.
    preceding: Vec<Node>,
    name: Var,
    value: Node,
}

impl Lowerer<'_> {
    /// Lowers a block. A `let` runs to the end of its block, and in the IR it encloses its uses:
    ///
    /// ```text
    /// a; let x = v; b(x); c  =>  a; let x = v { b(x) }; c
    /// ```
    pub fn steps(&mut self, steps: &[Step], env: &Env) -> Node {
        let mut env = env.clone();
        let mut pending = Vec::new();
        let mut lowered = Vec::new();
        for step in steps {
            let StepKind::Let(local, term) = &step.kind else {
                let code = self.step(step, &env);
                lowered.push(self.located(step.site, &code));
                continue;
            };

            let name = self.builder.fresh(term.ty);
            let value = self.term(term, &env);
            let value = self.located(step.site, &value);
            if value.is_atom() {
                env = env.with(*local, &value);
            } else {
                env = env.with(*local, &var(name));
                pending.push(PendingLet {
                    preceding: mem::take(&mut lowered),
                    name,
                    value,
                });
            }
        }

        let mut block = self.builder.sequence(lowered);
        for binding in pending.into_iter().rev() {
            block = self.close_let(binding, block);
        }
        block
    }

    /// Puts a `let`, and the steps that precede it, in front of the rest of its block. What comes
    /// after the name's last use stands outside the `let`, which keeps long blocks shallow.
    fn close_let(&self, binding: PendingLet, rest: Node) -> Node {
        let rest = if rest.kind == NodeKind::Sequence {
            &rest.children[..]
        } else {
            slice::from_ref(&rest)
        };
        let last_use = rest.iter().rposition(|step| step.mentions(binding.name));
        let inside_count = last_use.map_or(0, |index| index + 1);
        let (inside, outside) = rest.split_at(inside_count);

        let body = self.builder.sequence(inside.to_vec());
        let scope = NodeKind::Let(binding.name);
        let mut steps = binding.preceding;
        steps.push(self.builder.op(scope, [&binding.value, &body]));
        steps.extend_from_slice(outside);
        self.builder.sequence(steps)
    }

    fn step(&mut self, step: &Step, env: &Env) -> Node {
        let site = step.site;
        match &step.kind {
            StepKind::Let(..) => {
                debug_assert!(false, "a `let` is lowered along with its block");
                nothing()
            }
            StepKind::If(condition, then, otherwise) => {
                self.if_step(site, condition, then, otherwise, env)
            }
            StepKind::For(iteration, body) => self.for_step(site, iteration, body, env),
            StepKind::While(condition, body) => {
                let holds = self.term(condition, env);
                let body = self.steps(body, env);
                self.builder.op(NodeKind::While, [&holds, &body])
            }
            StepKind::Set(target, value) => self.assignment(site, target, value, env),
            StepKind::Call(id, arguments) => {
                let arguments = self.terms(arguments, env);
                self.call_procedure(*id, arguments)
            }
            StepKind::Previous(arguments) => self.previous(arguments, env),
            StepKind::Effect(primitive, terms) => {
                self.let_terms_in(terms, env, |lowerer, values| {
                    lowerer.primitive(site, *primitive, terms, values)
                })
            }
        }
    }

    fn if_step(
        &mut self,
        site: Site,
        condition: &Term,
        then: &[Step],
        otherwise: &[Step],
        env: &Env,
    ) -> Node {
        let mut holds = self.term(condition, env);
        if self.is_covered(site) {
            holds = self.with_coverage(site, holds);
        }
        let then = self.steps(then, env);
        let otherwise = self.steps(otherwise, env);
        self.builder.if_else(&holds, &then, &otherwise)
    }

    fn for_step(&mut self, site: Site, iteration: &Iteration, body: &[Step], env: &Env) -> Node {
        let each = self.iteration(iteration, env);
        // A loop's `where` has become an `if` at the loop's own site, which is covered instead.
        let has_guard = body.first().is_some_and(|step| step.site == site);
        let body = self.steps(body, &each.env);

        if self.is_covered(site) && !has_guard {
            let is_plain_set =
                each.source.bank == Bank::Set && each.source.kind != NodeKind::StartingWith;
            let may_run = if is_plain_set {
                self.builder.any(&each.source)
            } else {
                truth(true)
            };
            self.record_possibility(site, &may_run);
        }
        self.builder
            .op(NodeKind::For(each.member), [&each.source, &body])
    }
}
