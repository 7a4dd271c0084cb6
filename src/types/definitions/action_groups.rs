//! Sorts the actions into groups, so that a hook on `act` is checked once for each group.
//!
//! Two actions are in one group if their parameters have the same types, and the same names
//! wherever any such hook has the name.

use std::collections::{BTreeSet, HashMap};

use super::hooks::ANY_ACTION;
use crate::model::{Sort, Type};
use crate::syntax::{DeclarationKind, HookDecl, HookKind};
use crate::types::checker::{Checked, Checker, PREVIOUS_WITH_ARGUMENTS, names_in_hook};
use crate::types::{ActionGroup, GroupParameter, ProcedureId, Role};

/// Up to this many actions, or hooks on `act`, each action has its own copy of each hook. The
/// optimiser does more with those.
const MOST_UNSHARED: usize = 16;

/// A hook with one of these names depends on more of its action than the parameters.
const UNSHAREABLE_NAMES: [&str; 3] = ["afterwards", PREVIOUS_WITH_ARGUMENTS, "repeats"];

/// The groups of actions. A game that does not need them has none.
#[derive(Default)]
pub struct Grouping {
    is_settled: bool,
    pub groups: Vec<ActionGroup>,
    /// The actions of each group.
    pub members: Vec<Vec<ProcedureId>>,
}

/// All that a hook can tell about a parameter, apart from its value.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ParameterShape {
    name: Option<String>,
    ty: Type,
    holds_named_cards: bool,
}

impl Checker<'_> {
    /// Whether a hook is on `act`, and on nothing else.
    pub(super) fn is_on_every_action(&self, hook: &HookDecl) -> bool {
        matches!(&hook.targets[..], [only] if matches!(self.is_any_action(only), Ok(true)))
    }

    /// Whether a hook is to be checked for each group of actions, and not for each action.
    pub(super) fn can_share(&mut self, hook: &HookDecl) -> Checked<bool> {
        let is_for_all = hook.targets.is_empty() || self.is_on_every_action(hook);
        if !is_for_all || shareable_names(hook).is_none() {
            return Ok(false);
        }
        if !self.grouping.is_settled {
            self.grouping.is_settled = true;
            self.group_actions()?;
        }
        Ok(!self.grouping.groups.is_empty())
    }

    fn group_actions(&mut self) -> Checked<()> {
        let is_action = |&index: &usize| self.procedures[index].role() == Role::Action;
        let indices = (0..self.procedures.len()).filter(is_action);
        let actions: Vec<_> = indices.map(ProcedureId::new).collect();
        if actions.len() <= MOST_UNSHARED {
            return Ok(());
        }

        let mut hook_count = 0;
        let mut names = BTreeSet::new();
        for member in &self.set.members {
            if let DeclarationKind::Hook(hook) = &member.declaration.kind
                && let Some(mentioned) = shareable_names(hook)
            {
                hook_count += 1;
                names.extend(mentioned);
            }
        }
        if hook_count <= MOST_UNSHARED {
            return Ok(());
        }

        let mut shapes = Vec::new();
        for &action in &actions {
            shapes.push(self.shapes_of_parameters(action, &names)?);
        }
        let mut group_indices = HashMap::new();
        for (action, shape) in actions.into_iter().zip(&shapes) {
            let index = *group_indices
                .entry(shape)
                .or_insert_with(|| self.add_group(shape));
            self.grouping.members[index].push(action);
        }
        Ok(())
    }

    /// The shapes of an action's parameters, to hooks that have only these names.
    fn shapes_of_parameters(
        &mut self,
        action: ProcedureId,
        names: &BTreeSet<&str>,
    ) -> Checked<Vec<ParameterShape>> {
        let mut shapes = Vec::new();
        for parameter in self.procedure_parameters(action)? {
            let mut name = None;
            if names.contains(parameter.name.as_str()) {
                name = Some(parameter.name);
            }
            shapes.push(ParameterShape {
                name,
                ty: self.local_term(parameter.local)?.ty,
                holds_named_cards: self.named_cards.contains(&parameter.local),
            });
        }
        Ok(shapes)
    }

    /// Adds a group that has no actions yet, and gives its index.
    fn add_group(&mut self, shapes: &[ParameterShape]) -> usize {
        let mut parameters = Vec::new();
        for shape in shapes {
            let local = self.new_local(Some(shape.ty));
            if shape.holds_named_cards {
                self.named_cards.insert(local);
            }
            parameters.push(GroupParameter {
                name: shape.name.clone(),
                local,
                ty: shape.ty,
            });
        }
        let group = ActionGroup {
            this_action: self.new_local(Some(Type::One(Sort::Action))),
            parameters,
            insteads: Vec::new(),
            afters: Vec::new(),
            bans: Vec::new(),
        };
        self.grouping.groups.push(group);
        self.grouping.members.push(Vec::new());
        self.grouping.groups.len() - 1
    }
}

/// The names in a hook, if it is one that actions can share.
fn shareable_names(hook: &HookDecl) -> Option<BTreeSet<&str>> {
    let is_on_act = match (&hook.kind, &hook.targets[..]) {
        (HookKind::Advise | HookKind::Spell(_), _) => false,
        (HookKind::Waive(_), []) => true,
        (_, [only]) => only.text == ANY_ACTION,
        _ => false,
    };
    if !is_on_act {
        return None;
    }
    let names = names_in_hook(hook);
    if UNSHAREABLE_NAMES.iter().any(|name| names.contains(name)) {
        return None;
    }
    Some(names)
}
