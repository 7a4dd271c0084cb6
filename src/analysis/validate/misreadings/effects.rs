//! Reads the judged hooks for the statements that are meant to change the game.

use std::slice;

use crate::analysis::validate::Case;
use crate::model::Site;
use crate::types::{Primitive, ProcedureId, Step, StepKind, Target, TermKind, all_steps};

/// A judged hook or `when`, and what it does.
pub struct HookEffects {
    pub site: Site,
    pub statements: Vec<EffectStatement>,
    /// Whether it does something that play here would not show, such as telling the players things.
    pub has_unseen_effect: bool,
    /// Whether it is an `instead`, which has an effect just by standing in.
    pub stands_in: bool,
    /// Whether it has an `if` among its statements.
    pub branches: bool,
    /// Whether it waits for a move of some kind, which nobody writes as a mere precaution.
    pub awaits_a_move: bool,
    /// Whether it runs as a round or a turn starts or ends, which is when rules tidy up.
    pub is_routine: bool,
}

/// A statement that is meant to change the game. A loop with no `if` in it counts as one.
#[derive(Clone, Copy)]
pub struct EffectStatement {
    pub site: Site,
    pub kind: EffectKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EffectKind {
    /// It gives a constant to a variable of the game or of an older rule, as `direction = 1` does.
    /// That may be waiting for another rule to change the variable.
    Reset,
    /// It is any other assignment.
    Assignment,
    /// It calls a procedure, or moves something.
    Deed,
}

impl Case<'_> {
    /// Each judged hook once, in the order of the files. Those that wait for typed words are left
    /// out, since bots type none.
    pub(super) fn judged_hooks(&self) -> Vec<HookEffects> {
        let rules = &self.game.build().rules;
        let mut hooks = Vec::new();
        let core = &rules.core;
        let routine = [
            core.start_round,
            core.end_round,
            core.start_turn,
            core.end_turn,
        ];
        for (index, procedure) in rules.procedures.iter().enumerate() {
            if procedure.takes_typed_words() {
                continue;
            }
            let insteads = procedure.insteads.iter().map(|hook| (hook, true));
            let afters = procedure.afters.iter().map(|hook| (hook, false));
            for (hook, stands_in) in insteads.chain(afters) {
                if self.is_judged(hook.site) {
                    hooks.push(HookEffects {
                        stands_in,
                        awaits_a_move: procedure.action.is_some() && hook.guard.is_some(),
                        is_routine: routine.contains(&ProcedureId::new(index)),
                        ..self.effects_of(hook.site, &hook.body)
                    });
                }
            }
        }
        for when in &rules.whens {
            if self.is_judged(when.site) {
                hooks.push(self.effects_of(when.site, &when.body));
            }
        }
        hooks.sort_by_key(|hook| hook.site);
        hooks.dedup_by_key(|hook| hook.site);
        hooks
    }

    fn effects_of(&self, site: Site, body: &[Step]) -> HookEffects {
        let mut hook = HookEffects {
            site,
            statements: Vec::new(),
            has_unseen_effect: false,
            stands_in: false,
            branches: false,
            awaits_a_move: false,
            is_routine: false,
        };
        self.add_effects(body, &mut hook);
        hook
    }

    fn add_effects(&self, steps: &[Step], hook: &mut HookEffects) {
        let rules = &self.game.build().rules;
        for step in steps {
            let kind = match &step.kind {
                StepKind::Let(..) | StepKind::Previous(_) => continue,
                StepKind::If(_, then, otherwise) => {
                    hook.branches = true;
                    self.add_effects(then, hook);
                    self.add_effects(otherwise, hook);
                    continue;
                }
                StepKind::For(_, body) | StepKind::While(_, body) if !self.is_plain(body) => {
                    self.add_effects(body, hook);
                    continue;
                }
                StepKind::Call(..) | StepKind::Effect(..) if self.tells(step) => {
                    hook.has_unseen_effect = true;
                    continue;
                }
                // What it suspends may be rules that are yet to be added.
                StepKind::Set(Target::Var(id, _), _) if *id == rules.core.suspended => {
                    hook.has_unseen_effect = true;
                    continue;
                }
                StepKind::Set(Target::Var(id, _), value) => {
                    let store = &rules.stores[id.index()];
                    let is_constant = matches!(*value.kind, TermKind::Word(_) | TermKind::Blank);
                    if is_constant && !self.is_judged(store.site) {
                        EffectKind::Reset
                    } else {
                        EffectKind::Assignment
                    }
                }
                StepKind::Set(..)
                | StepKind::Call(..)
                | StepKind::Effect(..)
                | StepKind::For(..)
                | StepKind::While(..) => EffectKind::Deed,
            };
            hook.statements.push(EffectStatement {
                site: step.site,
                kind,
            });
        }
    }

    /// Whether a loop's body does the same plain things each time.
    fn is_plain(&self, body: &[Step]) -> bool {
        all_steps(body).into_iter().all(|step| match step.kind {
            StepKind::If(..) | StepKind::Previous(_) | StepKind::Set(..) => false,
            _ => !self.tells(step),
        })
    }

    /// Whether a statement is there to say something: it comes to a judged `announce`, or to
    /// nothing but announcements.
    fn tells(&self, step: &Step) -> bool {
        let rules = &self.game.build().rules;
        let steps = rules
            .uses_without_lookahead([], slice::from_ref(step))
            .steps;
        let mut has_telling = false;
        let mut has_change = false;
        for step in steps {
            match step.kind {
                StepKind::Effect(Primitive::Announce | Primitive::Narrate | Primitive::Warn, _) => {
                    if self.is_judged(step.site) {
                        return true;
                    }
                    has_telling = true;
                }
                StepKind::Effect(..) | StepKind::Set(..) => has_change = true,
                _ => {}
            }
        }
        has_telling && !has_change
    }
}
