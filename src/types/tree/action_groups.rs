//! Actions that share their hooks on `act`.
//!
//! A hook on `act` sees the parameters of each action, so it is usually checked and compiled once
//! for each. In a game with many of both, that is done once for a whole group of actions instead.
//! Each action still lists every hook that it has.

use super::{ActionGroupId, Ban, Hook, LocalId};
use crate::model::Type;

/// Actions that look alike to every hook on `act`.
#[derive(Clone, Debug)]
pub struct ActionGroup {
    /// The local by which the shared hooks read `this_action`.
    pub this_action: LocalId,
    /// The parameters that some hook names, which every action of the group has.
    pub parameters: Vec<GroupParameter>,
    pub insteads: Vec<Hook>,
    pub afters: Vec<Hook>,
    pub bans: Vec<Ban>,
}

/// What the shared hooks read in place of each action's own parameter of that name.
#[derive(Clone, Debug)]
pub struct GroupParameter {
    pub name: String,
    pub local: LocalId,
    pub ty: Type,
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
}
