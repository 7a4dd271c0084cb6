//! All the declarations of one name. Every rule can have its own, so there may be thousands.

use std::collections::BTreeMap;
use std::mem;

use super::{Meaning, Symbol};
use crate::model::RuleId;

/// Up to this many declarations are all looked at, whichever rules they belong to.
const MOST_SEARCHED: usize = 32;

#[derive(Default)]
pub struct Namesakes {
    symbols: Vec<Symbol>,
    /// The indices of the symbols that are private to each rule, and under `None`, of the others.
    by_rule: BTreeMap<Option<RuleId>, Vec<usize>>,
}

impl Namesakes {
    pub fn all(&self) -> &[Symbol] {
        &self.symbols
    }

    pub fn push(&mut self, symbol: Symbol) {
        let indices = self.by_rule.entry(symbol.scope.rule).or_default();
        indices.push(self.symbols.len());
        self.symbols.push(symbol);
    }

    /// Adds a symbol that comes before the others wherever they are as close.
    pub fn push_first(&mut self, symbol: Symbol) {
        let older = mem::take(self);
        self.push(symbol);
        for symbol in older.symbols {
            self.push(symbol);
        }
    }

    /// Has the symbols that mean `old` mean `new`.
    pub fn redefine(&mut self, old: &Symbol, new: Meaning, is_fixed: bool) {
        for &index in self.by_rule.get(&old.scope.rule).into_iter().flatten() {
            let symbol = &mut self.symbols[index];
            if symbol.meaning == old.meaning {
                symbol.meaning = new;
                symbol.fixed |= is_fixed;
            }
        }
    }

    /// The symbols that are private to a rule, or else those that are private to none.
    pub fn of_rule(&self, rule: Option<RuleId>) -> impl Iterator<Item = &Symbol> {
        let indices = self.by_rule.get(&rule).into_iter().flatten();
        indices.map(|&index| &self.symbols[index])
    }

    /// The symbols that code in `rule` may mean. Where there are many, one of the rule's own hides
    /// all those of other rules.
    pub fn candidates(&self, rule: Option<RuleId>) -> Vec<&Symbol> {
        let has_its_own = rule.is_some() && self.by_rule.contains_key(&rule);
        if has_its_own && self.symbols.len() > MOST_SEARCHED {
            return self.of_rule(rule).chain(self.of_rule(None)).collect();
        }
        self.symbols.iter().collect()
    }
}
