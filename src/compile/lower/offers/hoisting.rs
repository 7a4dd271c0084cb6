//! Keeps the code that offers and checks moves from working out a costly value more than once.

use crate::compile::ir::{Node, NodeKind, Var, var};
use crate::compile::optimise::Builder;
use crate::model::{Sort, Type};
use crate::vm::Bank;

/// The search for common values goes no further down once it has found this many, because each
/// value that it meets is compared with all of them.
const MOST_COMMON_VALUES: usize = 32;

/// A costly value that depends on no variable, and so could be worked out first.
struct CommonValue {
    value: Node,
    /// Whether it appears twice, or in a loop.
    is_repeated: bool,
}

/// A value that has been moved to the top, and the variable that stands for it.
struct HoistedValue {
    value: Node,
    name: Var,
}

/// Wraps in `Once` each costly part of a check that is the same for every move, such as whether any
/// capture is possible.
pub fn mark_move_invariants(builder: &Builder, check: &Node) -> Node {
    if !builder.optimised || !check.effects.is_costly {
        return check.clone();
    }
    // A loop must see these sources as they are, to go through them without making a list.
    if matches!(check.kind, NodeKind::Numbers | NodeKind::StartingWith) {
        return check.clone();
    }
    if check.free_vars.is_empty() && !check.effects.has_side_effects {
        return Node::new(NodeKind::Once, vec![check.clone()]);
    }
    // Inside a lookahead, the state itself depends on the move.
    if check.is_lookahead() {
        return check.clone();
    }

    let children = check
        .children
        .iter()
        .map(|child| mark_move_invariants(builder, child))
        .collect();
    Node::new(check.kind.clone(), children)
}

/// Works out first each costly value that the code would otherwise work out repeatedly.
///
/// ```text
/// offer(a - costly); offer(b - costly)  =>  let c = costly; offer(a - c); offer(b - c)
/// ```
pub fn hoist_common_values(builder: &Builder, code: Node) -> Node {
    if !builder.optimised {
        return code;
    }
    let mut found = Vec::new();
    find_common_values(&code, false, &mut found);

    let mut hoisted = Vec::new();
    for CommonValue { value, is_repeated } in found {
        // A loop counts through a range of numbers for nothing, but naming one would make a list.
        if !is_repeated || value.kind == NodeKind::Numbers {
            continue;
        }
        // The value's sort is not known. Numbers have no bound, so no width is taken from them.
        let ty = if value.bank == Bank::Set {
            Type::Set(Sort::Number)
        } else {
            Type::NUMBER
        };
        let name = builder.fresh(ty);
        hoisted.push(HoistedValue { value, name });
    }

    // `Node::new` does not simplify, which could put the values straight back.
    let mut code = replace_hoisted(&code, &hoisted);
    for HoistedValue { value, name } in hoisted {
        code = Node::new(NodeKind::Let(name), vec![value, code]);
    }
    code
}

/// Adds to `found` the outermost values in a node that could be worked out first.
fn find_common_values(node: &Node, is_in_loop: bool, found: &mut Vec<CommonValue>) {
    let is_value = node.bank != Bank::Nothing;
    let can_move = node.free_vars.is_empty() && node.effects.is_pure();
    if is_value && can_move && node.effects.is_costly {
        match found.iter_mut().find(|known| known.value == *node) {
            Some(known) => known.is_repeated = true,
            None => found.push(CommonValue {
                value: node.clone(),
                is_repeated: is_in_loop,
            }),
        }
        return;
    }
    // A value inside a lookahead is about another state.
    if node.is_lookahead() || found.len() >= MOST_COMMON_VALUES {
        return;
    }

    // What only one arm of an `if` needs is left there.
    let always_run = if node.kind == NodeKind::If {
        &node.children[..1]
    } else {
        &node.children[..]
    };
    let is_loop = matches!(
        node.kind,
        NodeKind::For(_) | NodeKind::Fold(..) | NodeKind::Spread(_)
    );
    for (index, child) in always_run.iter().enumerate() {
        // A loop's first child is its source, which is worked out only once.
        let is_loop_body = is_loop && index > 0;
        find_common_values(child, is_in_loop || is_loop_body, found);
    }
}

/// Puts each hoisted value's variable in its place, except inside a lookahead.
fn replace_hoisted(node: &Node, hoisted: &[HoistedValue]) -> Node {
    if let Some(known) = hoisted.iter().find(|known| known.value == *node) {
        return var(known.name);
    }
    if node.is_lookahead() || !node.effects.is_costly {
        return node.clone();
    }
    let children = node
        .children
        .iter()
        .map(|child| replace_hoisted(child, hoisted))
        .collect();
    Node::new(node.kind.clone(), children)
}
