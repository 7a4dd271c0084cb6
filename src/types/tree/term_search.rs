//! Finds which of many terms lead to a term of some sort, and goes through each def only once.

use super::{Rules, Term, TermKind};

/// A sort of term, and the defs in which there is one.
pub struct TermSearch<'r> {
    rules: &'r Rules,
    is_wanted: fn(&Term) -> bool,
    /// For each def, whether it, an older version, or a def that they use has such a term.
    is_in_def: Vec<bool>,
}

impl<'r> TermSearch<'r> {
    pub fn new(rules: &'r Rules, is_wanted: fn(&Term) -> bool) -> TermSearch<'r> {
        let mut users = vec![Vec::new(); rules.defs.len()];
        let mut pending = Vec::new();
        for (index, def) in rules.defs.iter().enumerate() {
            let mut terms = def.body.all();
            if let Some((older, guard)) = &def.replaces {
                users[older.index()].push(index);
                terms.extend(guard.iter().flat_map(Term::all));
            }
            for term in terms {
                if let TermKind::Call(id, _) = *term.kind {
                    users[id.index()].push(index);
                }
                if is_wanted(term) {
                    pending.push(index);
                }
            }
        }

        let mut is_in_def = vec![false; rules.defs.len()];
        while let Some(index) = pending.pop() {
            if !is_in_def[index] {
                is_in_def[index] = true;
                pending.extend(&users[index]);
            }
        }
        TermSearch {
            rules,
            is_wanted,
            is_in_def,
        }
    }

    /// Whether there is a wanted term among those that [`Rules::all_used_by`] gives for this one.
    pub fn is_found_from(&self, outermost: &Term) -> bool {
        let terms = self.rules.terms_within(outermost);
        terms.into_iter().any(|term| match *term.kind {
            TermKind::Call(id, _) if self.is_in_def[id.index()] => true,
            _ => (self.is_wanted)(term),
        })
    }
}
