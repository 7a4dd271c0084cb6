//! Lists the conditions on which rules act, so that coverage can say which of them have held.
//!
//! `after play { if card.rank == Jack { skip } }` has two: the hook, and the `if` within it.

use std::slice;

use crate::model::{ActionId, KindId, RuleId, Site};
use crate::types::{Def, Procedure, Rules, Step, StepKind, TermKind, all_steps, is_only_warnings};

/// The kind of line that a condition stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConditionKind {
    /// An `after`, an `instead`, a `when`, or an `if` within one.
    Guard,
    Ban,
    Waiver,
    /// A line of movement, with its kind of piece if it is for just one.
    Movement(Option<KindId>),
    /// An action or an aside, which applies when it is legal.
    Action(ActionId),
    /// A `replace def`, which applies if it can differ from the older definition.
    Replacement,
    /// A `for`, which applies if it can have something to go through.
    Loop,
}

impl ConditionKind {
    /// Whether play tells when such a condition holds. The rest are judged only by reading them.
    pub fn is_noted(self) -> bool {
        !matches!(self, ConditionKind::Replacement | ConditionKind::Loop)
    }
}

/// A line of the rules that acts only when some condition holds.
#[derive(Clone, Copy, Debug)]
pub struct RuleCondition {
    pub site: Site,
    pub kind: ConditionKind,
    /// For an `if` or a `for`, the hook or the procedure's body that it stands in.
    pub within: Option<Site>,
    /// Whether the hook that it stands in has just one statement.
    is_only_step: bool,
    /// Whether the statements that it guards include a `win`.
    pub ends_round: bool,
    /// Whether its rule listens to what people type, which no bot does.
    pub hears_typing: bool,
}

impl RuleCondition {
    fn new(site: Site, kind: ConditionKind) -> RuleCondition {
        RuleCondition {
            site,
            kind,
            within: None,
            is_only_step: false,
            ends_round: false,
            hears_typing: false,
        }
    }

    /// Whether `hook` does nothing unless this condition holds.
    pub fn is_all_of(&self, hook: Site) -> bool {
        self.is_only_step && self.within == Some(hook)
    }
}

/// Every condition of the rules, each once, in the order of the files.
pub fn rule_conditions(rules: &Rules) -> Vec<RuleCondition> {
    let mut collector = ConditionCollector {
        rules,
        conditions: Vec::new(),
        typing_rules: Vec::new(),
    };
    for procedure in &rules.procedures {
        collector.add_procedure(procedure);
    }
    for when in &rules.whens {
        collector.add_hook(when.site, &when.body);
    }
    for movement in &rules.movements {
        if !movement.is_fallback {
            collector.add(movement.site, ConditionKind::Movement(movement.kind));
        }
    }
    for def in &rules.defs {
        if is_real_replacement(def) {
            collector.add(def.site, ConditionKind::Replacement);
        }
    }
    collector.finish()
}

/// The conditions that a walk over the rules has found so far.
struct ConditionCollector<'r> {
    rules: &'r Rules,
    conditions: Vec<RuleCondition>,
    /// The rules that declare, hook or ban an action that takes typed words.
    typing_rules: Vec<RuleId>,
}

impl ConditionCollector<'_> {
    fn add(&mut self, site: Site, kind: ConditionKind) {
        self.conditions.push(RuleCondition::new(site, kind));
    }

    fn add_procedure(&mut self, procedure: &Procedure) {
        let first_index = self.conditions.len();

        // The oldest body runs on no condition of its own, but each replacement is like a hook.
        let replacements = procedure.bodies.iter().skip(1);
        let hooks = procedure.insteads.iter().chain(&procedure.afters);
        for hook in replacements.chain(hooks) {
            self.add_hook(hook.site, &hook.body);
        }
        if let Some(oldest) = procedure.bodies.first() {
            self.add_statements(oldest.site, &oldest.body);
        }

        if let Some(action) = procedure.action {
            self.add(procedure.site, ConditionKind::Action(action));
        }
        for ban in &procedure.bans {
            self.add(ban.site, ConditionKind::Ban);
            for &(waiver, _) in &ban.waivers {
                self.add(waiver, ConditionKind::Waiver);
            }
        }

        if procedure.takes_typed_words() {
            for condition in &mut self.conditions[first_index..] {
                condition.hears_typing = true;
                if let Some(rule) = condition.site.rule {
                    self.typing_rules.push(rule);
                }
            }
        }
    }

    fn add_hook(&mut self, site: Site, body: &[Step]) {
        // A hook that only warns is as it should be if it never runs.
        if is_only_warnings(body) {
            return;
        }
        self.conditions.push(RuleCondition {
            ends_round: self.has_win(body),
            ..RuleCondition::new(site, ConditionKind::Guard)
        });
        self.add_statements(site, body);
    }

    /// Adds each `if` and `for` in the body of `hook`, at any depth.
    fn add_statements(&mut self, hook: Site, body: &[Step]) {
        for step in all_steps(body) {
            // A statement that only warns is as it should be if nothing is ever amiss.
            if is_only_warnings(slice::from_ref(step)) {
                continue;
            }
            let (kind, guarded) = match &step.kind {
                StepKind::If(_, then, _) if !then.is_empty() => (ConditionKind::Guard, then),
                StepKind::For(_, steps) if !has_own_if(step.site, steps) => {
                    (ConditionKind::Loop, steps)
                }
                _ => continue,
            };
            self.conditions.push(RuleCondition {
                within: Some(hook),
                is_only_step: body.len() == 1,
                ends_round: self.has_win(guarded),
                ..RuleCondition::new(step.site, kind)
            });
        }
    }

    fn has_win(&self, steps: &[Step]) -> bool {
        let win = self.rules.core.win;
        all_steps(steps)
            .iter()
            .any(|step| matches!(step.kind, StepKind::Call(id, _) if id == win))
    }

    fn finish(self) -> Vec<RuleCondition> {
        let mut conditions = self.conditions;
        for condition in &mut conditions {
            if let Some(rule) = condition.site.rule
                && self.typing_rules.contains(&rule)
            {
                condition.hears_typing = true;
            }
        }

        // A hook on several procedures has been found once for each.
        conditions.sort_by_key(|condition| condition.site);
        conditions.dedup_by_key(|condition| condition.site);
        conditions
    }
}

/// Whether a loop is written `for x in xs if c`. That `if` shares its site, and stands for it.
fn has_own_if(loop_site: Site, body: &[Step]) -> bool {
    body.first().is_some_and(|first| first.site == loop_site)
}

/// Whether a definition replaces another, and is meant to change it. `replace def x = previous`
/// says on purpose that the older definition still holds.
fn is_real_replacement(def: &Def) -> bool {
    let Some((older, _)) = &def.replaces else {
        return false;
    };
    let TermKind::Call(called, arguments) = &*def.body.kind else {
        return true;
    };
    let passes_parameters_on = arguments
        .iter()
        .all(|argument| matches!(*argument.kind, TermKind::Local(_)));
    called != older || !passes_parameters_on
}
