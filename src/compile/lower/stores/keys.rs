//! The keys of a store: the index that they make, and loops over all their combinations.

use crate::compile::ir::{Node, NodeKind, var, word};
use crate::compile::lower::{Env, Lowerer};
use crate::model::{Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::Routine;

/// Lowers the body of a loop, given a value for each of a store's keys.
type LowerForKeys<'f, 'a> = &'f dyn Fn(&mut Lowerer<'a>, &[Node]) -> Node;

/// A key that has one value, and needs no loop.
#[derive(Clone, Copy)]
struct FixedKey<'n> {
    index: usize,
    value: &'n Node,
}

impl<'a> Lowerer<'a> {
    /// The index into a variable's array for its one or two keys. A variable with no keys has none.
    pub(super) fn array_index(&self, id: StoreId, keys: &[Node]) -> Option<Node> {
        if let [first, second] = keys
            && let Some(&(_, second_sort)) = self.rules.stores[id.index()].keys.last()
        {
            let stride = word(self.plan.components.size(second_sort) as Word);
            return Some(
                self.builder
                    .routine(Routine::Pair, [first, second, &stride]),
            );
        }
        keys.first().cloned()
    }

    /// Names a store's keys, for its starting value or its `seen by`.
    pub fn env_of_store(&self, id: StoreId, keys: &[Node]) -> Env {
        let store = &self.rules.stores[id.index()];
        let locals = store.keys.iter().map(|&(local, _)| local);
        Env::outside(self)
            .in_rule(store.site.rule)
            .with_all(locals, keys)
    }

    /// A statement that runs a body for every combination of a store's keys.
    pub fn for_all_keys(&mut self, id: StoreId, lower_body: LowerForKeys<'_, 'a>) -> Node {
        let loops = self.loops_over_keys(id, None, lower_body);
        self.builder.sequence([loops])
    }

    /// A statement that runs a body for each combination of a store's keys that includes `piece`.
    pub(super) fn for_keys_with_piece(
        &mut self,
        id: StoreId,
        piece: &Node,
        lower_body: LowerForKeys<'_, 'a>,
    ) -> Node {
        let mut steps = Vec::new();
        for (index, &(_, sort)) in self.rules.stores[id.index()].keys.iter().enumerate() {
            if sort == Sort::Piece {
                let fixed = FixedKey {
                    index,
                    value: piece,
                };
                steps.push(self.loops_over_keys(id, Some(fixed), lower_body));
            }
        }
        self.builder.sequence(steps)
    }

    /// Builds `for first in its sort { for second in its sort { body } }`, with a `let` in place
    /// of the loop for a key that is fixed.
    fn loops_over_keys(
        &mut self,
        id: StoreId,
        fixed: Option<FixedKey>,
        lower_body: LowerForKeys<'_, 'a>,
    ) -> Node {
        let mut names = Vec::new();
        for &(_, sort) in &self.rules.stores[id.index()].keys {
            names.push(self.builder.fresh(Type::One(sort)));
        }
        let keys: Vec<_> = names.iter().copied().map(var).collect();

        let mut code = lower_body(self, &keys);
        for (index, &name) in names.iter().enumerate().rev() {
            if let Some(fixed) = fixed
                && fixed.index == index
            {
                code = self.builder.op(NodeKind::Let(name), [fixed.value, &code]);
            } else {
                let values = self.builder.every(name.ty.sort());
                code = self.builder.op(NodeKind::For(name), [&values, &code]);
            }
        }
        code
    }
}
