//! Computes before a loop what every iteration would compute alike.
//!
//! The loop's body is not rewritten. It finds the values in their registers, as it would any common
//! subexpression.

use super::Emitter;
use super::nodes::is_test;
use crate::compile::ir::{Node, NodeKind};
use crate::vm::Bank;

/// The most values that are hoisted out of one loop. Each holds a register while the loop runs.
const MOST_HOISTED: usize = 16;

impl Emitter<'_, '_> {
    /// Emits the invariants of a loop, at a point where it is sure to run at least once.
    pub fn emit_loop_invariants(&mut self, whole_loop: &Node) {
        if !self.lowerer.builder.optimised {
            return;
        }
        let mut invariants = Vec::new();
        for child in &whole_loop.children[1..] {
            find_invariants(child, whole_loop, &mut invariants);
            // A fold's value is computed only where its guard holds.
            if !child.is_constant() {
                break;
            }
        }
        for invariant in invariants.into_iter().take(MOST_HOISTED) {
            self.emit_value(invariant);
        }
    }
}

/// Collects the largest invariants in `node` that are computed whenever it is.
fn find_invariants<'n>(node: &'n Node, whole_loop: &Node, found: &mut Vec<&'n Node>) {
    if is_worth_a_register(node) && is_invariant(node, whole_loop) {
        found.push(node);
        return;
    }
    let always_computed = match node.kind {
        NodeKind::Lookahead { .. } | NodeKind::Catch | NodeKind::While => &[],
        NodeKind::If | NodeKind::Fold(..) | NodeKind::For(_) | NodeKind::Spread(_) => {
            &node.children[..1]
        }
        _ => &node.children[..],
    };
    for child in always_computed {
        find_invariants(child, whole_loop, found);
    }
}

/// Whether a node has a value that would be put in a register anyway.
fn is_worth_a_register(node: &Node) -> bool {
    let becomes_jumps = node.kind == NodeKind::If || is_test(&node.kind);
    let is_part_of_its_user = matches!(
        node.kind,
        NodeKind::Singleton | NodeKind::StartingWith | NodeKind::Numbers
    );
    node.bank != Bank::Nothing && !becomes_jumps && !is_part_of_its_user
}

/// Whether a node has the same value in every iteration, and can safely be computed early.
pub fn is_invariant(node: &Node, whole_loop: &Node) -> bool {
    node.free_vars.is_subset(&whole_loop.free_vars)
        && node.effects.is_pure()
        && node.effects.lookahead_writes == 0
        && node.effects.reads & whole_loop.effects.writes == 0
}
