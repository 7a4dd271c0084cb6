//! The parameters, `let`s and loop variables that some code can see.

use std::collections::HashMap;

use crate::types::LocalId;

/// A stack of named locals, in which a name is found without a search.
#[derive(Clone, Default)]
pub struct Locals {
    /// Each name, innermost last, with the local that it meant before.
    bound: Vec<(String, Option<LocalId>)>,
    innermost: HashMap<String, LocalId>,
}

impl Locals {
    pub fn push(&mut self, name: &str, local: LocalId) {
        let hidden = self.innermost.insert(name.into(), local);
        self.bound.push((name.into(), hidden));
    }

    /// The innermost local of that name.
    pub fn get(&self, name: &str) -> Option<LocalId> {
        self.innermost.get(name).copied()
    }

    pub fn count(&self) -> usize {
        self.bound.len()
    }

    /// Forgets all but the outermost `count`.
    pub fn truncate(&mut self, count: usize) {
        for (name, hidden) in self.bound.drain(count..).rev() {
            match hidden {
                Some(local) => self.innermost.insert(name, local),
                None => self.innermost.remove(&name),
            };
        }
    }

    /// Every name, innermost last.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bound.iter().map(|(name, _)| name.as_str())
    }
}
