//! Whether a `when` is about `me`, and so is looked at for every player. That goes by its words, and not by its value.

use std::collections::HashSet;

use super::{Builtin, Rules, Term, TermKind, When};

impl Rules {
    /// `suspends` says whether a rule's replacement can give way to what it replaced.
    pub fn is_about_me(&self, when: &When, suspends: bool) -> bool {
        let mut waiting = Vec::<&Term>::from_iter(
            when.each
                .iter()
                .flat_map(|each| each.terms())
                .chain([&when.condition]),
        );
        let mut followed = HashSet::new();
        let mut defs = Vec::new();
        loop {
            while let Some(id) = defs.pop() {
                if !followed.insert(id) {
                    continue;
                }
                let def = self.def(id);
                waiting.push(&def.body);
                if let Some((older, guard)) = &def.replaces {
                    waiting.extend(guard);
                    if guard.is_some() || suspends && self.can_suspend(def.site) {
                        defs.push(*older);
                    }
                }
            }
            let Some(term) = waiting.pop() else {
                return false;
            };
            match &*term.kind {
                // Directions, rows and columns are as `me` sees them.
                TermKind::Me
                | TermKind::Builtin(
                    Builtin::Slide
                    | Builtin::Row
                    | Builtin::Column
                    | Builtin::RowOf
                    | Builtin::ColumnOf,
                    _,
                ) => {
                    return true;
                }
                TermKind::SeenFrom(player, _) => waiting.push(player),
                TermKind::Call(id, arguments) => {
                    waiting.extend(arguments);
                    defs.push(*id);
                }
                _ => waiting.extend(term.parts()),
            }
        }
    }
}
