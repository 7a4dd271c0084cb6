//! Lowers steps, the statements of the language, to the IR.

mod assignments;
mod blocks;
mod primitives;

use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, nothing, truth};
use crate::model::Site;
use crate::types::{Iteration, Step, StepKind, Term};
use crate::vm::Bank;

impl Lowerer<'_> {
    fn step(&mut self, step: &Step, env: &Env) -> Node {
        let site = step.site;
        if let Some(note) = self.stand_in_for(site) {
            return note;
        }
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
        let branch = self.builder.if_else(&holds, &then, &otherwise);
        let watch = self.watch_parts(site, Some(condition), env);
        self.builder.sequence([watch, branch])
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
