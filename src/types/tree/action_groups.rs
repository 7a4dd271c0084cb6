//! Actions that share their hooks on `act`.
//!
//! A hook on `act` sees the parameters of each action, so it is usually checked and compiled once
//! for each. In a game with many of both, that is done once for a whole group of actions instead.
//! Each action still lists every hook that it has.

use super::{ActionGroupId, Ban, Hook, LocalId, ProcedureId};
use crate::model::{ActionId, Sort, Type};

/// Actions that look alike to every hook on `act`.
#[derive(Clone, Debug)]
pub struct ActionGroup {
    /// The local by which the shared hooks read `this_action`.
    pub this_action: LocalId,
    /// The parameters that every action of the group has, in order.
    pub parameters: Vec<GroupParameter>,
    pub insteads: Vec<SharedInstead>,
    pub afters: Vec<Hook>,
    pub bans: Vec<Ban>,
}

/// What the shared hooks read in place of each action's own parameter.
#[derive(Clone, Debug)]
pub struct GroupParameter {
    /// The name, if any hook on `act` has it. The actions need not agree on other names.
    pub name: Option<String>,
    pub local: LocalId,
    pub ty: Type,
}

/// An `instead` hook that a group shares.
#[derive(Clone, Debug)]
pub struct SharedInstead {
    pub hook: Hook,
    /// Where it passes on to, for each action for which that is not the shared hook before it.
    pub own_layers: Vec<OwnLayer>,
}

/// An action under some of its `instead` hooks.
#[derive(Clone, Copy, Debug)]
pub struct OwnLayer {
    pub procedure: ProcedureId,
    pub action: ActionId,
    pub instead_count: usize,
}

/// The place of a hook or a ban among those of its sort in a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SharedHook {
    pub group: ActionGroupId,
    pub index: usize,
}

impl ActionGroup {
    /// The locals that the shared hooks read: `this_action`, and then the parameters.
    pub fn locals(&self) -> Vec<LocalId> {
        let mut locals = vec![self.this_action];
        locals.extend(self.parameters.iter().map(|parameter| parameter.local));
        locals
    }

    /// The type of each of the locals.
    pub fn local_types(&self) -> Vec<Type> {
        let mut types = vec![Type::One(Sort::Action)];
        types.extend(self.parameters.iter().map(|parameter| parameter.ty));
        types
    }
}
