//! Turns a def that grows a set until it stops growing into a `Spread`.
//!
//! ```text
//! def group(found) = if any(more(found) - found) { group(found + more(found)) } else { found }
//! ```
//!
//! That def then calls nothing, so it can be inlined, and is often one instruction.

use super::FunctionId;
use crate::compile::ir::{Node, NodeKind, Var, var};
use crate::compile::optimise::Builder;
use crate::types::Fold;

/// A `let` is seen through only if its value and its body come to no more nodes than this.
const LARGEST_OPENED_LET: usize = 200;

/// A def's value as a `Spread`, if it is such a def.
pub fn as_spread(
    builder: &Builder,
    function: FunctionId,
    parameters: &[Node],
    value: &Node,
) -> Option<Node> {
    if let (&NodeKind::Let(name), [named, body]) = (&value.kind, &value.children[..]) {
        let can_open = named.effects.is_pure()
            && !named.effects.has_lookahead()
            && value.size <= LARGEST_OPENED_LET;
        let opened = can_open.then(|| builder.substitute(body, name, named))?;
        return as_spread(builder, function, parameters, &opened);
    }

    let (grows, again, otherwise) = value.as_if()?;
    let calls_itself =
        matches!(again.kind, NodeKind::Call { function: called, .. } if called == function);
    let (&NodeKind::Var(found), NodeKind::Any) = (&otherwise.kind, &grows.kind) else {
        return None;
    };
    let mut changed = parameters
        .iter()
        .zip(&again.children)
        .filter(|(old, new)| old != new);
    let (parameter, grown) = changed.next()?;
    if !builder.optimised || !calls_itself || parameter != otherwise || changed.next().is_some() {
        return None;
    }

    let more = grown.as_union_with(parameter)?;
    let is_safe = more.effects.is_pure() && !more.effects.has_lookahead();
    if !is_safe
        || !is_memberwise(more, found)
        || !is_new_part(builder, &grows.children[0], more, parameter)
    {
        return None;
    }
    let frontier = builder.fresh(found.ty);
    let more = builder.substitute(more, found, &var(frontier));
    Some(builder.op(NodeKind::Spread(frontier), [parameter, &more]))
}

/// Whether a set is `more - found`, however that is bracketed.
fn is_new_part(builder: &Builder, set: &Node, more: &Node, found: &Node) -> bool {
    if let (NodeKind::Intersection, [a, b]) = (&more.kind, &more.children[..])
        && *set == builder.intersection(a, &builder.difference(b, found))
    {
        return true;
    }
    *set == builder.difference(more, found)
}

/// Whether what a node gives for a set is the union of what it gives for each member.
fn is_memberwise(node: &Node, set: Var) -> bool {
    let only_first = |first: &Node, rest: &[Node]| {
        is_memberwise(first, set) && !rest.iter().any(|it| it.mentions(set))
    };
    match (&node.kind, &node.children[..]) {
        (NodeKind::Var(name), _) => *name == set,
        (NodeKind::Union, [a, b]) => is_memberwise(a, set) && is_memberwise(b, set),
        (NodeKind::Intersection, [a, b]) if !a.mentions(set) => is_memberwise(b, set),
        (
            NodeKind::Intersection
            | NodeKind::Difference
            | NodeKind::Reach(_)
            | NodeKind::Gather(_)
            | NodeKind::Fold(Fold::Union, _),
            [first, rest @ ..],
        ) => only_first(first, rest),
        _ => false,
    }
}
