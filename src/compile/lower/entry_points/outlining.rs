//! Moves the long searches that few moves make into functions of their own.
//!
//! "The player on turn can move" is most of the code that plays a move of chess, and seldom runs.
//! Without it, that code is short enough to be copied for each case.

use rustc_hash::FxHashMap;

use crate::compile::ir::{Node, NodeKind};
use crate::compile::lower::{Function, FunctionId, Lowerer};
use crate::model::Type;
use crate::types::Fold;

/// A shorter search would gain more from being specialised than its copies cost.
const SHORTEST_OUTLINED_SEARCH: usize = 150;
/// A procedure is inlined if it has no more nodes than this, once its searches are out.
const LONGEST_INLINED_PROCEDURE: usize = 400;

/// What each search, and each call, has been replaced with.
pub type Outlined = FxHashMap<Node, Node>;

impl Lowerer<'_> {
    pub(super) fn with_searches_outlined(&mut self, node: &Node, outlined: &mut Outlined) -> Node {
        if !node.effects.has_lookahead() || node.is_lookahead() {
            return node.clone();
        }
        if let Some(known) = outlined.get(node) {
            return known.clone();
        }

        let is_search =
            matches!(node.kind, NodeKind::Fold(Fold::Any, _)) && node.free_vars.is_empty();
        let replacement = if is_search && node.size >= SHORTEST_OUTLINED_SEARCH {
            self.as_call(node)
        } else if let Some(body) = self.body_of_plain_call(node) {
            let body = self.with_searches_outlined(&body, outlined);
            if body.size <= LONGEST_INLINED_PROCEDURE {
                body
            } else {
                node.clone()
            }
        } else {
            let children = node
                .children
                .iter()
                .map(|child| self.with_searches_outlined(child, outlined));
            Node::new(node.kind.clone(), children.collect())
        };
        outlined.insert(node.clone(), replacement.clone());
        replacement
    }

    /// The body of a procedure that is given nothing, and is known not to call itself.
    fn body_of_plain_call(&self, node: &Node) -> Option<Node> {
        let (NodeKind::Call { function, .. }, []) = (&node.kind, &node.children[..]) else {
            return None;
        };
        let body = self.functions[function.index()].body.clone();
        body.filter(|body| !body.effects.has_unknown_call())
    }

    fn as_call(&mut self, search: &Node) -> Node {
        let function = FunctionId::new(self.functions.len());
        self.functions.push(Function {
            name: "look for a move".into(),
            parameters: Vec::new(),
            result: Some(Type::TRUTH),
            body: Some(search.clone()),
        });
        let call = NodeKind::Call {
            function,
            result_bank: search.bank,
            effects: search.effects,
            ends_round: false,
        };
        Node::new(call, Vec::new())
    }
}
