//! Whether a waiver lifts a ban.
//!
//! A waiver lifts all the bans that a rule has on an action. So where there are many waivers, one
//! function asks them for all those bans.

use super::BanNotes;
use crate::compile::ir::{Node, truth};
use crate::compile::lower::functions::FunctionKey;
use crate::compile::lower::{Env, Lowerer};
use crate::model::{ActionId, RuleId, Type};
use crate::types::{ActionGroupId, Ban, LocalId, Rules};

/// Each ban has its own copy of up to this many waivers, which the optimiser fits to it.
const MOST_COPIED_WAIVERS: usize = 8;

/// What has a list of bans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BanOwner {
    Action(ActionId),
    Group(ActionGroupId),
}

impl BanOwner {
    fn bans(self, rules: &Rules) -> &[Ban] {
        match self {
            BanOwner::Action(id) => &rules.procedures[rules.actions[id.index()].index()].bans,
            BanOwner::Group(id) => &rules.action_groups[id.index()].bans,
        }
    }

    /// The locals that its waivers can read, with their types.
    pub fn locals(self, rules: &Rules) -> Vec<(LocalId, Type)> {
        let mut locals = Vec::new();
        let group = match self {
            BanOwner::Action(id) => {
                let procedure = &rules.procedures[rules.actions[id.index()].index()];
                for parameter in &procedure.parameters {
                    locals.push((parameter.local, parameter.ty));
                }
                procedure.group
            }
            BanOwner::Group(id) => Some(id),
        };
        if let Some(id) = group {
            let group = &rules.action_groups[id.index()];
            locals.extend(group.locals().into_iter().zip(group.local_types()));
        }
        locals
    }
}

impl Lowerer<'_> {
    /// Whether a ban's condition holds, and none of its waivers' does. A shared ban needs no
    /// action.
    pub(super) fn ban_stands(
        &mut self,
        action: Option<ActionId>,
        ban: &Ban,
        env: &Env,
        notes: BanNotes,
    ) -> Node {
        let applies = self.ban_or_waiver_applies(ban.site, &ban.guard, env, notes);
        let owner = match ban.shared {
            Some(shared) => Some(BanOwner::Group(shared.group)),
            None => action.map(BanOwner::Action),
        };
        let is_waived = match (owner, ban.site.rule) {
            (Some(owner), Some(rule)) if ban.waivers.len() > MOST_COPIED_WAIVERS => {
                let locals = owner.locals(self.rules).into_iter();
                let mut given: Vec<_> = locals.filter_map(|(local, _)| env.get(local)).collect();
                given.push(env.me.clone());
                self.call(FunctionKey::Waived(owner, rule, notes), given)
            }
            _ => self.is_waived(ban, env, notes),
        };
        let stands = self.builder.and(&applies, &self.builder.not(&is_waived));
        if notes == BanNotes::Silent {
            return stands;
        }
        let watch = self.watch_ban(ban, env);
        self.builder.sequence([watch, stands])
    }

    /// The body of the function for the waivers of a rule's bans. It is given the values of the
    /// owner's locals, and then `me`.
    pub fn waived_body(
        &mut self,
        owner: BanOwner,
        rule: RuleId,
        notes: BanNotes,
        given: &[Node],
    ) -> Node {
        // Any of the rule's bans has the whole list.
        let mut bans = owner.bans(self.rules).iter();
        let Some(ban) = bans.find(|ban| ban.site.rule == Some(rule)) else {
            debug_assert!(false, "only a ban of the rule calls this function");
            return truth(false);
        };
        let locals = owner.locals(self.rules);
        let me = &given[locals.len()];
        let env = Env::outside(self).as_seat(me).in_ban(ban.site);
        let env = env.with_all(locals.into_iter().map(|(local, _)| local), given);
        self.is_waived(ban, &env, notes)
    }

    fn is_waived(&mut self, ban: &Ban, env: &Env, notes: BanNotes) -> Node {
        let mut waivers = Vec::new();
        for (site, guard) in &ban.waivers {
            waivers.push(self.ban_or_waiver_applies(*site, guard, env, notes));
        }
        self.builder.any_of(&waivers)
    }
}
