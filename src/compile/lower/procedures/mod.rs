//! Places the hooks into their procedures.
//!
//! A procedure is built in layers. The innermost is its body, followed by its `after` hooks. Each
//! `instead` hook wraps the layers that are older than it:
//!
//! ```text
//! if the newest `instead` applies { its steps }
//! else if the one before applies { its steps }
//! else { the body; each `after` hook that applies }
//! ```
//!
//! A body that replaces another wraps it in the same way. `previous` calls the next layer down.

mod parameters;
mod shared_insteads;
mod whens;

use super::functions::FunctionKey;
use super::shared_hooks::{BlockJob, HookPart, hook_parts};
use super::{Env, Lowerer};
use crate::compile::Note;
use crate::compile::ir::{Node, NodeKind, nothing};
use crate::model::Site;
use crate::types::{Hook, ProcedureId, Step, Term, is_only_warnings};

impl Lowerer<'_> {
    /// Calls a procedure with all its hooks. The arguments leave out the derived parameters.
    pub fn call_procedure(&mut self, id: ProcedureId, arguments: Vec<Node>) -> Node {
        self.call(FunctionKey::Procedure(id), arguments)
    }

    /// The body of a procedure's function. The derived parameters are worked out once, before any
    /// hook runs.
    pub fn procedure_body(&mut self, id: ProcedureId, arguments: &[Node]) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let known = parameters::match_arguments(&procedure.parameters, arguments);
        let scope = self.call_scope(&procedure.parameters, known);
        let body = self.hooked_body(id, procedure.insteads.len(), &scope.values);
        scope.around(&self.builder, body)
    }

    /// A procedure under its oldest `instead_count` `instead` hooks. `values` has one for every
    /// parameter.
    pub fn hooked_body(&mut self, id: ProcedureId, instead_count: usize, values: &[Node]) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let env = self.env_of_parameters(id, values);
        if instead_count == 0 {
            return self.body_and_after_hooks(id, values, &env);
        }

        let index = instead_count - 1;
        if let Some(shared) = procedure.insteads[index].shared {
            let given = self.group_values(shared.group, &env);
            return self.call(
                FunctionKey::SharedInstead(shared.group, shared.index),
                given,
            );
        }

        let note_overruled = self.note_overruled(procedure, index, &env);
        let older = FunctionKey::Hooked(id, index);
        let instead = self.overriding_hook(&procedure.insteads[index], older, values, &env);
        self.builder.sequence([note_overruled, instead])
    }

    /// The innermost layer of a procedure. For `win`, the engine sets the winners before the
    /// `after` hooks run, and halts the round once they have.
    fn body_and_after_hooks(&mut self, id: ProcedureId, values: &[Node], env: &Env) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let is_win = id == self.rules.core.win;
        let newest = procedure.bodies.len() - 1;

        let mut steps = vec![self.body_version(id, newest, values, env)];
        if is_win {
            let winners = &values[0];
            steps.push(self.write(self.rules.core.winners, &[], winners));
            steps.push(self.note(Note::Won, &[winners]));
        }
        let afters = &procedure.afters;
        for part in hook_parts(afters.len(), &|index| afters[index].shared) {
            steps.push(match part {
                HookPart::Own(index) => self.harmless_after_hook(&afters[index], env),
                HookPart::Shared(block) => self.call_block(BlockJob::RunAfters, block, env),
            });
        }
        if is_win {
            steps.push(Node::new(NodeKind::Halt, Vec::new()));
        }
        self.builder.sequence(steps)
    }

    /// The function for a body that a newer one has replaced. `values` has one for every parameter.
    pub fn old_body(&mut self, id: ProcedureId, version: usize, values: &[Node]) -> Node {
        let env = self.env_of_parameters(id, values);
        self.body_version(id, version, values, &env)
    }

    /// One of a procedure's bodies, of which version 0 is the oldest.
    fn body_version(
        &mut self,
        id: ProcedureId,
        version: usize,
        values: &[Node],
        env: &Env,
    ) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let body = &procedure.bodies[version];
        if version > 0 {
            let older = FunctionKey::OldBody(id, version - 1);
            return self.overriding_hook(body, older, values, env);
        }

        let steps = self.steps(&body.body, &env.in_rule(body.site.rule));
        // A rule's own action is that rule at work. Its other procedures work for their callers.
        if procedure.action.is_some() && body.site.rule.is_some() {
            self.credited(body.site, steps)
        } else {
            steps
        }
    }

    /// Runs an `instead` hook or a replacement body if it applies, and otherwise the older layer.
    fn overriding_hook(
        &mut self,
        hook: &Hook,
        older: FunctionKey,
        values: &[Node],
        env: &Env,
    ) -> Node {
        let mut env = env.clone();
        env.previous = Some((older, hook.site));
        self.hook_or_else(hook, &env, &|lowerer| lowerer.call(older, values.to_vec()))
    }

    /// Runs an `after` hook if it applies.
    pub fn after_hook(&mut self, hook: &Hook, env: &Env) -> Node {
        self.hook_or_else(hook, env, &|_| nothing())
    }

    /// Runs an `after` hook if it applies, unless it only warns and nobody would hear.
    pub fn harmless_after_hook(&mut self, hook: &Hook, env: &Env) -> Node {
        self.keep_warnings_harmless(&hook.body, &|lowerer| lowerer.after_hook(hook, env))
    }

    /// Builds `if the hook applies { its steps } else { otherwise }`.
    fn hook_or_else(
        &mut self,
        hook: &Hook,
        env: &Env,
        lower_otherwise: &dyn Fn(&mut Self) -> Node,
    ) -> Node {
        let env = env.in_rule(hook.site.rule);
        let applies = self.applies(hook.site, &hook.guard, &env);
        if let Some(note) = self.stand_in_for(hook.site) {
            let note = self.builder.when(&applies, &note);
            let otherwise = lower_otherwise(self);
            return self.builder.sequence([note, otherwise]);
        }
        let steps = self.steps(&hook.body, &env);
        let steps = self.credited(hook.site, steps);
        // What can never be reached is not lowered.
        let otherwise = if applies.word() == Some(1) {
            nothing()
        } else {
            lower_otherwise(self)
        };

        let applies = self.with_coverage(hook.site, applies);
        let code = self.builder.if_else(&applies, &steps, &otherwise);
        let watch = self.watch_parts(hook.site, hook.guard.as_ref(), &env);
        self.located(hook.site, &self.builder.sequence([watch, code]))
    }

    /// Lowers `previous`, which passes on to the older hook or body. `arguments` has a term for
    /// each parameter that is given anew. Only the derived parameters that follow one of those are
    /// worked out again.
    pub fn previous(&mut self, arguments: &[Option<Term>], env: &Env) -> Node {
        if let Some((
            older @ (FunctionKey::SharedInstead(id, _) | FunctionKey::BelowInstead(id, _)),
            site,
        )) = env.previous
        {
            return self.pass_on(older, self.group_values(id, env), site);
        }
        let Some((older @ (FunctionKey::Hooked(id, _) | FunctionKey::OldBody(id, _)), site)) =
            env.previous
        else {
            // The oldest body that the checker has kept has nothing to pass on to.
            return nothing();
        };
        let parameters = &self.rules.procedures[id.index()].parameters;

        let mut known = Vec::new();
        let mut has_changed = false;
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if let Some(term) = argument {
                has_changed = true;
                known.push(Some(self.term(term, env)));
            } else if has_changed && parameter.is_derived() {
                known.push(None);
            } else {
                known.push(env.get(parameter.local));
            }
        }

        let scope = self.call_scope(parameters, known);
        let steps = self.pass_on(older, scope.values.clone(), site);
        scope.around(&self.builder, steps)
    }

    /// Calls an older layer from the hook at `site`, to whose credit that layer's work is not.
    fn pass_on(&mut self, older: FunctionKey, values: Vec<Node>, site: Site) -> Node {
        let leave = self.note(Note::Leave, &[]);
        let call = self.call(older, values);
        let enter_again = self.note(Note::Enter(site), &[]);
        self.builder.sequence([leave, call, enter_again])
    }

    /// Lowers a hook or a `when` that has these steps. One that only warns is left out where
    /// nobody would hear it, so it may not stop play by a fault where somebody would.
    fn keep_warnings_harmless(
        &mut self,
        steps: &[Step],
        lower: &dyn Fn(&mut Self) -> Node,
    ) -> Node {
        if !is_only_warnings(steps) {
            return lower(self);
        }
        if !self.mode.warns {
            return nothing();
        }
        let code = lower(self);
        self.builder.catching(&code, &nothing())
    }
}
