//! Whether a `when` is about `me`, and so is looked at for every player.
//!
//! That goes by the words of its condition and not by its value, so `when me == me` is about `me`.

use std::collections::HashSet;

use super::{Builtin, DefId, Rules, Term, TermKind, When};

impl Rules {
    /// Whether the condition of a `when`, or a def that it uses, depends on who `me` is.
    /// `suspends` says whether a rule's replacement can give way to what it replaced.
    pub fn is_about_me(&self, when: &When, suspends: bool) -> bool {
        let mut pending = when.terms();
        let mut followed = HashSet::new();
        while let Some(term) = pending.pop() {
            match &*term.kind {
                TermKind::Me => return true,
                TermKind::Builtin(builtin, _) if is_in_my_view(*builtin) => return true,
                // The value inside `seen_from` has a `me` of its own.
                TermKind::SeenFrom(player, _) => pending.push(player),
                TermKind::Call(id, arguments) => {
                    pending.extend(arguments);
                    self.add_versions_in_force(*id, suspends, &mut followed, &mut pending);
                }
                _ => pending.extend(term.children()),
            }
        }
        false
    }

    /// Adds to `pending` the terms of each version of a def that can be in force, unless that
    /// version has been followed already.
    fn add_versions_in_force<'r>(
        &'r self,
        mut id: DefId,
        suspends: bool,
        followed: &mut HashSet<DefId>,
        pending: &mut Vec<&'r Term>,
    ) {
        while followed.insert(id) {
            let def = self.def(id);
            pending.push(&def.body);
            let Some((older, guard)) = &def.replaces else {
                return;
            };
            if let Some(guard) = guard {
                pending.push(guard);
            }

            let can_give_way = guard.is_some() || (suspends && self.can_suspend(def.site));
            if !can_give_way {
                return;
            }
            id = *older;
        }
    }
}

/// Whether a builtin deals in directions, rows or columns, which are as `me` sees them.
fn is_in_my_view(builtin: Builtin) -> bool {
    matches!(
        builtin,
        Builtin::Slide
            | Builtin::FromMySide
            | Builtin::Row
            | Builtin::Column
            | Builtin::RowOf
            | Builtin::ColumnOf
    )
}
